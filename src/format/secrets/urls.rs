//! Credentials in an address: its user, its password, a webhook's key or a signature.

use super::{Found, leading, runs, value};

/// What marks an address whose path alone lets anyone post, and the shortest key there.
#[rustfmt::skip]
const WEBHOOKS: &[(&str, usize)] = &[
    ("hooks.slack.com/", 16), ("/api/webhooks/", 16), ("webhook.office.com/", 16),
    ("outlook.office.com/webhook", 16), ("hooks.zapier.com/", 6), ("api.telegram.org/bot", 16),
    ("maker.ifttt.com/", 16), ("hc-ping.com/", 16), ("events.pagerduty.com/", 16),
    ("://hook.", 16), ("://hooks.", 16), ("/hook/", 20), ("/hooks/", 20), ("/webhook/", 20),
    ("/webhooks/", 20), ("/deploy/prj_", 10),
];
/// Query parameters that are a secret in an address, though not as names elsewhere.
const SIGNATURES: &[&str] = &["sig=", "signature=", "X-Amz-Signature=", "code="];

pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut examined = 0;
    for (scheme_end, separator) in text.match_indices("://") {
        let start = scheme_end + separator.len();
        let authority = leading(&text[start..], |c| {
            !"/\"`".contains(c) && !c.is_whitespace()
        });
        found.extend(in_login(start, authority));
        if scheme_end < examined {
            continue;
        }
        let address = leading(&text[scheme_end..], |c| {
            c.is_ascii_graphic() && !"\"'`<>()|*".contains(c)
        });
        examined = scheme_end + address.len();
        found.extend(in_webhook(scheme_end, address));
        found.extend(in_query(scheme_end, address));
    }
    found
}

fn in_login(start: usize, authority: &str) -> Vec<Found> {
    let Some((login, _host)) = authority.rsplit_once('@') else {
        return Vec::new();
    };
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let mut found = Vec::new();
    if is_key(user, 20) {
        found.push(Found::secret(start..start + user.len()));
    }
    // GitHub's fixed password for a token that is given as the user.
    if password != "x-oauth-basic" {
        found.extend(Found::password(start + user.len() + 1, password));
    }
    found
}

/// From the first part of the path that looks like a key, to the path's end.
fn in_webhook(start: usize, address: &str) -> Option<Found> {
    let path = leading(address, |c| c != '?' && c != '#').trim_end_matches(['.', ',', '_', '/']);
    let (mark_end, shortest) = WEBHOOKS
        .iter()
        .find_map(|(mark, shortest)| Some((path.find(mark)? + mark.len(), *shortest)))?;
    let rest = &path[mark_end..];
    let key = runs(rest, |c| c != '/').find(|part| is_key(&rest[part.clone()], shortest))?;
    Some(Found::secret(
        start + mark_end + key.start..start + path.len(),
    ))
}

fn in_query(start: usize, address: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for span in runs(address, |c| c != '?' && c != '&').skip(1) {
        let parameter = &address[span.clone()];
        let signature = SIGNATURES
            .iter()
            .find_map(|name| parameter.strip_prefix(name));
        if let Some(signature) = signature.filter(|signature| is_key(signature, 20)) {
            let end = start + span.end;
            found.push(Found::secret(end - signature.len()..end));
        }
    }
    found
}

fn is_key(part: &str, shortest: usize) -> bool {
    value::is_random(part, shortest) && !value::is_placeholder(part) && !part.contains('.')
}
