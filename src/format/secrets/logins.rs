//! A user and a password side by side, as in "login: admin / …" or `sqlplus scott/…@db`.

use super::words::{self, WORDS};
use super::{Found, runs, value};

/// How many words after "login" the pair may stand.
const REACH: usize = 5;
/// Programs that take the pair as an argument.
const CLIENTS: &[&str] = &["sqlplus", "expdp", "impdp"];

pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut words_left = 0_usize;
    let mut previous = "";
    let is_part =
        |c: char| !c.is_whitespace() && !matches!(c, '`' | '\'' | '"' | '：' | '，' | '。');
    for span in runs(text, is_part) {
        let word = text[span.clone()].trim_end_matches(['.', ',', ')', '*']);
        if words_left > 0
            && let Some(offset) = password_offset(previous, word)
        {
            let password = word[offset..].split('@').next().unwrap_or_default();
            if looks_chosen(password) {
                let end = if word.contains('/') {
                    offset + password.len()
                } else {
                    word.len()
                };
                found.extend(Found::password(span.start + offset, &word[offset..end]));
            }
        }
        words_left = words_left.saturating_sub(1);
        let name = word.trim_matches(['*', ':']);
        if words::is_among(&WORDS.login, name) || CLIENTS.contains(&name) {
            words_left = REACH;
        }
        previous = word;
    }
    found
}

fn password_offset(previous: &str, word: &str) -> Option<usize> {
    if previous == "/" {
        return Some(0);
    }
    let (user, _) = word.split_once([':', '/'])?;
    let is_user = !user.is_empty()
        && user
            .chars()
            .all(|c| c.is_alphanumeric() || "_@.".contains(c));
    is_user.then_some(user.len() + 1)
}

/// A path looks like such a pair, so only what passes the usual rules for a password counts.
fn looks_chosen(password: &str) -> bool {
    password.len() >= 8
        && value::is_mixed(password)
        && password.contains(char::is_uppercase)
        && password.contains(char::is_lowercase)
        && !password.contains(['/', '.', '(', ':', '='])
}
