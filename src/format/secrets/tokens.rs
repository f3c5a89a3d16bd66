//! Tokens that are known by how they begin.

use super::{Found, Span, leading, value};

/// Beginnings that nothing else has. They count wherever they stand.
#[rustfmt::skip]
const DISTINCT: &[&str] = &[
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glptt-",
    "xoxb-", "xoxp-", "xoxa-", "xoxs-", "xoxr-", "xoxc-", "xoxe-", "xapp-", "sk-ant-", "sk-proj-",
    "sk_live_", "sk_test_", "rk_live_", "whsec_", "lin_api_", "sntrys_", "sntryu_", "figd_",
    "dop_v1_", "doo_v1_", "shpat_", "shpss_", "shpca_", "ctx7sk-", "tvly-", "GOCSPX-", "dckr_pat_",
    "glsa_", "pplx-", "PMAK-", "NRAK-", "sq0atp-", "sq0csp-", "tskey-", "sb_secret_", "xkeysib-",
    "AGE-SECRET-KEY-",
];
/// Beginnings that a name could have too. They count at the start of a word, before random text.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "sk-", "AKIA", "ASIA", "AIza", "ya29.", "eyJ", "npm_", "pypi-", "hf_", "ntn_", "secret_",
    "sbp_", "SG.", "gsk_", "ATATT", "xai-", "r8_", "hvs.", "dp.pt.", "dp.st.", "nvapi-", "lsv2_",
];
/// Beginnings of tokens that have dots inside.
const DOTTED: &[&str] = &["eyJ", "SG.", "ya29.", "glpat-"];
const SHORTEST_BODY: usize = 12;
/// A body this long is real even if it counts up like an example's.
const FULL_BODY: usize = 24;

/// The shortest prefix and the shortest body.
const SHORTEST_TOKEN: usize = 3 + SHORTEST_BODY;

/// For each byte that a prefix starts with, a bit for each byte that may come second.
static SECOND_BYTES: [u128; 128] = with_starts_of(COMMON, with_starts_of(DISTINCT, [0; 128]));

const fn with_starts_of(mut prefixes: &[&str], mut table: [u128; 128]) -> [u128; 128] {
    while let [prefix, rest @ ..] = prefixes {
        let bytes = prefix.as_bytes();
        table[bytes[0] as usize] |= 1 << bytes[1];
        prefixes = rest;
    }
    table
}

pub fn find(text: &str) -> Vec<Found> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    // How far each prefix's latest token reached. Nothing is read twice for one prefix.
    let mut examined = [0; DISTINCT.len() + COMMON.len()];
    for start in long_runs(bytes).flat_map(|run| run.start..=run.end - SHORTEST_TOKEN) {
        if SECOND_BYTES[usize::from(bytes[start])] & (1 << bytes[start + 1]) == 0 {
            continue;
        }
        for (prefix, examined) in DISTINCT.iter().chain(COMMON).zip(&mut examined) {
            if start < *examined
                || prefix.as_bytes()[0] != bytes[start]
                || !text[start..].starts_with(prefix)
                || (COMMON.contains(prefix) && !starts_word(&text[..start]))
            {
                continue;
            }
            let has_dots = DOTTED.contains(prefix);
            let rest = &text[start + prefix.len()..];
            let run = leading(rest, |c| {
                c.is_ascii_alphanumeric() || c == '-' || c == '_' || (has_dots && c == '.')
            });
            *examined = start + prefix.len() + run.len();
            // What ends a sentence or closes Markdown emphasis is not part of it.
            let body = run.trim_end_matches(['.', '_']);
            let is_cut_short = rest[body.len()..].starts_with("...");
            if is_body(prefix, body) {
                found.push(Found {
                    span: start..start + prefix.len() + body.len(),
                    is_stock: is_example(prefix, body, is_cut_short),
                });
            }
        }
    }
    found
}

/// The runs of characters that are long enough for a token. Most of prose is skipped unread.
fn long_runs(bytes: &[u8]) -> impl Iterator<Item = Span> {
    let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'_' | b'.');
    let mut start = 0;
    std::iter::from_fn(move || {
        while let Some(gap) = bytes
            .get(start..start + SHORTEST_TOKEN)?
            .iter()
            .rposition(is_gap)
        {
            start += gap + 1;
        }
        let rest = &bytes[start..];
        let run = start..start + rest.iter().position(is_gap).unwrap_or(rest.len());
        start = run.end;
        Some(run)
    })
}

/// An escape such as `\n` or `%3D` ends a word, although its last character is a letter.
fn starts_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] | [] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
    }
}

fn is_body(prefix: &str, body: &str) -> bool {
    if body.len() < SHORTEST_BODY || value::asks_to_be_replaced(body) {
        return false;
    }
    if matches!(prefix, "AKIA" | "ASIA") {
        return body.len() >= 16 && !body.contains(|c: char| c.is_lowercase() || c == '_');
    }
    let is_one_word = !body.contains(['-', '_']);
    let has_digit = body.contains(|c: char| c.is_ascii_digit());
    let is_distinct = DISTINCT.contains(&prefix);
    value::is_random(body, SHORTEST_BODY)
        || (is_distinct && (has_digit || (is_one_word && body.len() >= FULL_BODY)))
}

fn is_example(prefix: &str, body: &str, is_cut_short: bool) -> bool {
    // A web token without its signature opens nothing.
    let is_unsigned = prefix == "eyJ" && body.matches('.').count() < 2;
    let counts_up = body.contains("123456") || body.contains("abc123");
    is_unsigned || (body.len() < FULL_BODY && (is_cut_short || counts_up))
}
