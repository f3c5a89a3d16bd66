//! Credentials in an address: its user, its password, a webhook's key or a signature.

use memchr::memchr_iter;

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

const AFTER_SCHEME: &str = "://";
/// What stands between the login and the host in an address of Go's MySQL driver.
const NETWORKS: &[&str] = &["@tcp(", "@unix("];

/// Each key that is a user, part of a webhook's path or a signature.
pub fn find_keys(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for (start, login) in logins(text) {
        let user = leading(login, |c| c != ':');
        if is_key(user, 20) {
            found.push(Found::secret(start..start + user.len()));
        }
    }
    let mut examined = 0;
    for scheme_end in scheme_ends(text) {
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

pub fn find_passwords(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for (start, login) in logins(text).chain(driver_logins(text)) {
        // This one is GitHub's fixed password for a token that is given as the user.
        if let Some((user, password)) = login.split_once(':')
            && password != "x-oauth-basic"
        {
            found.extend(Found::password(start + user.len() + 1, password));
        }
    }
    found
}

fn scheme_ends(text: &str) -> impl Iterator<Item = usize> {
    memchr_iter(b':', text.as_bytes()).filter(|at| text[*at..].starts_with(AFTER_SCHEME))
}

/// Each `user:password` or `user` of a URL, with its offset.
fn logins(text: &str) -> impl Iterator<Item = (usize, &str)> {
    scheme_ends(text).filter_map(|at| {
        let start = at + AFTER_SCHEME.len();
        let authority = leading(&text[start..], is_in_authority);
        let (login, _host) = authority.rsplit_once('@')?;
        Some((start, login))
    })
}

/// The same for addresses such as `user:password@tcp(host)/database`.
fn driver_logins(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_mark = |at: &usize| NETWORKS.iter().any(|mark| text[*at..].starts_with(mark));
    let marks = memchr_iter(b'@', text.as_bytes()).filter(is_mark);
    marks.filter_map(|end| {
        let mut words = text[..end].rsplit(|c| c == '(' || !is_in_authority(c));
        let login = words.next()?;
        Some((end - login.len(), login))
    })
}

fn is_in_authority(c: char) -> bool {
    !"/\"`".contains(c) && !c.is_whitespace()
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
