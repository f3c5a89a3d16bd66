//! Finding credentials in text, so that they reach neither a screen nor a shared file.

use super::Span;

/// What stands in a secret's place.
pub const MASK: &str = "[secret]";

/// How well-known tokens begin.
#[rustfmt::skip]
const PREFIXES: &[&str] = &[
    "sk-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
    "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "npm_", "pypi-", "hf_", "lin_api_",
    "ntn_", "secret_", "sntrys_", "sntryu_", "figd_", "sbp_", "dop_v1_", "shpat_", "SG.", "ctx7sk-", "gsk_", "tvly-", "ATATT",
];

/// How the name of something secret ends, in lower case and without separators.
#[rustfmt::skip]
const SECRET_NAMES: &[&str] = &[
    "password", "passwd", "passphrase", "pwd", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey",
    "credential", "credentials", "authorization", "cookie", "密码", "密碼", "密钥", "金鑰", "パスワード",
];

const STOCK_PASSWORDS: &[&str] = &[
    "postgres", "password", "pass", "root", "test", "dev", "admin", "secret",
];

/// Whether a header, variable or flag with this name usually holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let lower = name.to_lowercase();
    let last_word = lower.rsplit(['-', '_', '.']).next().unwrap_or_default();
    let folded = lower.replace(['-', '_'], "");
    SECRET_NAMES.iter().any(|ending| folded.ends_with(ending))
        || matches!(last_word, "key" | "pat" | "pass" | "auth")
}

/// The spans of everything that looks like a credential, in order.
pub fn find(text: &str) -> Vec<Span> {
    let mut found = private_keys(text);
    // The name of a secret that was just passed, and whether `=` or `:` has followed it.
    let mut named: Option<bool> = None;
    let mut previous_end = 0;
    for span in tokens(text) {
        let (gap, token) = (&text[previous_end..span.start], &text[span.clone()]);
        let assigned = named
            .filter(|_| gap.len() <= 8 && !gap.contains(['\n', '<', '{', '(', '[', ',']))
            .map(|was| was || gap.contains(['=', ':', '：']));
        previous_end = span.end;
        if matches!(token.to_ascii_lowercase().as_str(), "bearer" | "basic") {
            named = Some(false);
        } else if matches!(token, "is" | "是" | "为" | "為" | "は") {
            named = assigned;
        } else if is_known_token(token)
            || assigned.is_some_and(|assigned| is_value(token, assigned))
        {
            found.push(span);
            named = None;
        } else {
            named =
                is_secret_name(token.trim_end_matches(['是', '为', '為', 'は'])).then_some(false);
        }
    }
    found.extend(url_passwords(text).chain(json_values(text)));
    found.sort_by_key(|span| span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        overlaps
    });
    found
}

/// Whether a configuration value, under this name, gives a credential away. A database's stock login doesn't.
pub fn is_in_value(name: &str, value: &str) -> bool {
    let is_stock = |span: &Span| STOCK_PASSWORDS.contains(&&value[span.clone()]);
    is_named_value(name, value) || find(value).iter().any(|span| !is_stock(span))
}

/// Whether the whole value is the secret that its name announces, rather than a reference, a path or a mode.
fn is_named_value(name: &str, value: &str) -> bool {
    let value = ["Bearer ", "Basic ", "Token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let is_reference = value.starts_with(['$', '%', '<', '{', '/', '.', '~', '-'])
        || ["${", "://", " ", ".json", ".pem"]
            .iter()
            .any(|mark| value.contains(mark))
        || (value.contains('_') && !value.contains(char::is_lowercase));
    if value.len() < 8 || is_reference || !is_secret_name(name) {
        return false;
    }
    let name = name.to_lowercase();
    let is_random = value.contains(|c: char| c.is_ascii_digit()) || value.len() >= 24;
    (is_random || name.contains("passw"))
        && !name.contains("public")
        && !is_placeholder(value)
        && !STOCK_PASSWORDS.contains(&value)
}

/// The secret strings among `"name": "value"` and `"--flag", "value"`, whatever characters they hold.
fn json_values(text: &str) -> Vec<Span> {
    let pieces = text.split('"').scan(0, |start, piece| {
        Some((std::mem::replace(start, *start + piece.len() + 1), piece))
    });
    let secret = |window: &[(usize, &str)]| match *window {
        [(_, name), (_, gap), (start, value)] => {
            let is_pair = gap.trim().trim_end_matches(['[', ' ']) == ":"
                || (gap.trim() == "," && name.starts_with('-'));
            (is_pair && is_named_value(name, value)).then_some(start..start + value.len())
        }
        _ => None,
    };
    pieces
        .collect::<Vec<_>>()
        .windows(3)
        .filter_map(secret)
        .collect()
}

/// The text with every credential replaced by [`MASK`].
pub fn mask(text: &str) -> String {
    replace(text, find(text))
}

/// Like [`mask`], for private text, where any long random-looking word is taken for a credential too.
pub fn mask_private(text: &str) -> String {
    let is_random = |word: &str| {
        let changes = word
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit());
        word.len() >= 20 && changes.count() >= 4
    };
    let masked = mask(text);
    let has_random_part = |token: &str| token.is_ascii() && token.split(['.', '/']).any(is_random);
    replace(
        &masked,
        tokens(&masked)
            .filter(|span| has_random_part(&masked[span.clone()]))
            .collect(),
    )
}

fn replace(text: &str, spans: Vec<Span>) -> String {
    let (mut masked, mut copied) = (String::new(), 0);
    for span in spans {
        masked.extend([&text[copied..span.start], MASK]);
        copied = span.end;
    }
    masked + &text[copied..]
}

/// Runs of the characters that names and credentials are made of, split where ASCII meets another script.
fn tokens(text: &str) -> impl Iterator<Item = Span> {
    let is_part = |c: char| c.is_alphanumeric() || "-_./+~!@#$%^*".contains(c);
    let mut rest = 0;
    std::iter::from_fn(move || {
        let start = rest + text[rest..].find(is_part)?;
        let is_ascii = text.as_bytes()[start].is_ascii();
        rest = text[start..]
            .find(|c: char| !is_part(c) || c.is_ascii() != is_ascii)
            .map_or(text.len(), |length| start + length);
        Some(start..start + text[start..rest].trim_end_matches('.').len())
    })
}

fn is_known_token(token: &str) -> bool {
    let is_random = |rest: &str| {
        rest.len() >= 12
            && rest
                .bytes()
                .any(|b| b.is_ascii_digit() || b.is_ascii_uppercase())
    };
    token.len() >= 16
        && PREFIXES
            .iter()
            .filter_map(|prefix| token.strip_prefix(prefix))
            .any(|rest| is_random(rest) && !is_placeholder(token))
}

fn is_placeholder(token: &str) -> bool {
    let lower = token.to_ascii_lowercase();
    token.starts_with('$')
        || ["your", "xxx", "***", "placeholder", "changeme", "redacted"]
            .iter()
            .any(|mark| lower.contains(mark))
}

/// Whether the token after a secret's name is its value, rather than prose, a path or code.
fn is_value(token: &str, assigned: bool) -> bool {
    let has = |test: fn(&u8) -> bool| token.as_bytes().iter().any(test);
    let is_reference = token.starts_with(['/', '.', '~', '-'])
        || token.contains("env.")
        || (token.contains('_') && !has(u8::is_ascii_lowercase));
    let is_mixed = has(u8::is_ascii_digit) && (has(u8::is_ascii_alphabetic) || token.len() >= 12);
    let is_long_blob = assigned && token.len() >= 20 && !token.contains(['.', '_', '/']);
    token.is_ascii()
        && !is_placeholder(token)
        && !is_reference
        && ((is_mixed && token.len() >= if assigned { 6 } else { 7 }) || is_long_blob)
}

fn private_keys(text: &str) -> Vec<Span> {
    let block = |start: usize| {
        let is_private = text[start..].lines().next()?.contains("PRIVATE KEY");
        let footer = text[start..]
            .find("-----END")
            .map(|footer| start + footer + "-----END".len());
        let end =
            footer.and_then(|footer| Some(footer + text[footer..].find("-----")? + "-----".len()));
        is_private.then(|| start..end.unwrap_or(text.len()))
    };
    text.match_indices("-----BEGIN")
        .take(64)
        .filter_map(|(start, _)| block(start))
        .collect()
}

fn url_passwords(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices("://")
        .filter_map(|(scheme_end, separator)| {
            let start = scheme_end + separator.len();
            let authority = text[start..]
                .split(|c: char| c == '/' || c.is_whitespace())
                .next()?;
            let (user, password) = authority.rsplit_once('@')?.0.split_once(':')?;
            let start = start + user.len() + 1;
            (!password.is_empty()
                && !is_placeholder(password)
                && !password.starts_with(['<', '[', '{']))
            .then(|| start..start + password.len())
        })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn credentials_are_masked() {
        let token = ["ghp", "a1B2c3D4e5F6g7H8i9J0"].join("_");
        for (text, masked) in [
            (format!("use {token}."), "use [secret]."),
            (format!("金鑰{token}請用"), "金鑰[secret]請用"),
            (
                "Authorization: Bearer abc123def456".into(),
                "Authorization: Bearer [secret]",
            ),
            (
                "DB_PASSWORD=hunter22 make".into(),
                "DB_PASSWORD=[secret] make",
            ),
            (
                "the password is hunter22".into(),
                "the password is [secret]",
            ),
            (
                r#""DB_PASSWORD": "correct&horse""#.into(),
                r#""DB_PASSWORD": "[secret]""#,
            ),
            (
                "postgres://app:pa55@db/x".into(),
                "postgres://app:[secret]@db/x",
            ),
            (
                "https://x.test/mcp?api_key=f00dfeed99".into(),
                "https://x.test/mcp?api_key=[secret]",
            ),
        ] {
            assert_eq!(mask(&text), masked);
        }
    }

    #[test]
    fn references_and_prose_are_left_alone() {
        for text in [
            "Bearer ${API_TOKEN}",
            "token: process.env.TOKEN2",
            "rotate the token every day",
            "API_KEY=your-key-123",
            "sk-learn-pipeline-helper",
            "the key is utf8",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn spans_are_ordered_and_inside_the_text(text in "(token|=|://|:|@|a1b2c3d4|密碼|\\.| |\n|-----BEGIN PRIVATE KEY){0,14}") {
            let spans = find(&text);
            prop_assert!(spans.iter().all(|span| text.get(span.clone()).is_some()));
            prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
        }
    }
}
