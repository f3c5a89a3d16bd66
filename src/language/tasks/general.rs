//! A task without the values that change each time.

use super::nouns::{article, is, is_determiner};
use super::{Task, bare};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::writing::{Tongue, joined};

/// Stands for a value while the words around it are mended.
const VALUE: &str = "\u{fffc}";

/// "Backport a PR" for "backport PR 1234 to v9". Each value comes with what it is called.
pub fn generalised(text: &str, tongue: Tongue, values: &[(String, &str)]) -> String {
    let mut text = bare(text);
    let mut called = None;
    for (value, name) in values {
        let value = &bare(value);
        let is_in_path = text.contains(&format!("/{value}/"));
        if value.is_empty() || !text.contains(value) || is_in_path {
            continue;
        }
        let described = value
            .split_once(' ')
            .filter(|(first, _)| is_determiner(first));
        if described.is_none() && !TaskWord::Definite.starts(value) {
            called = called.or_else(|| noun_for(value, name));
            text = text.replacen(value, VALUE, 1);
        }
    }
    if tongue != Tongue::English {
        return without_values(&text, called.as_deref());
    }
    let mut words: Vec<String> = Vec::new();
    for word in text.split(' ') {
        if word.contains(VALUE) || (is_identifier(word) && words.len() > 1) {
            mend(&mut words, called.as_deref());
        } else {
            words.push(word.to_owned());
        }
    }
    words.join(" ")
}

/// "CVE" for "CVE-2026-1182", or else the argument's name, unless that is only the verb.
fn noun_for(value: &str, name: &str) -> Option<String> {
    match value.split_once('-') {
        Some((kind, rest)) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
            Some(kind.to_owned())
        }
        _ if name == "input" => Some(kind_of_input(value).to_owned()),
        _ if name.ends_with("ing") => None,
        _ => Some(name.replace('-', " ")),
    }
}

fn kind_of_input(value: &str) -> &'static str {
    match value.matches('.').count() {
        0 if value.starts_with('/') => "path",
        0 => "target",
        2.. if !value.contains('/') => "domain",
        _ => "file",
    }
}

/// Mends the words before a value that is left out.
fn mend(words: &mut Vec<String>, called: Option<&str>) {
    let Some(last) = words.last().cloned() else {
        return;
    };
    let so_far = Task::read(&format!("{} it", words.join(" ")), Tongue::English);
    let is_object = so_far.verb.is_some() && so_far.target.as_deref() == Some("it");
    if is_object {
        let noun = called.unwrap_or("target");
        words.extend([article(noun).to_owned(), noun.to_owned()]);
    } else if is(TaskWord::Preposition, &last) {
        words.pop();
    } else {
        let after_preposition = words.iter().rposition(|it| is(TaskWord::Preposition, it));
        let verb = so_far.starts_with_verb.then_some(0);
        if let Some(start) = after_preposition.or(verb).map(|at| at + 1)
            && start < words.len()
            && !words[start..].iter().any(|it| is_determiner(it))
        {
            words.insert(start, article(&words[start]).to_owned());
        }
    }
}

fn without_values(text: &str, called: Option<&str>) -> String {
    let mut rest = String::new();
    for piece in text.split(VALUE) {
        // What opens the phrase needs a noun after it.
        if TaskWord::Coverb.is(&rest) && !piece.trim_start().starts_with('的') {
            rest += called.unwrap_or_default();
        }
        let piece = piece.trim_matches([' ', '#']).trim_start_matches('的');
        rest = joined(&rest, piece);
    }
    let rest = rest.trim_end_matches(['到', '成', '至', ' ']);
    rest.trim_start_matches(['を', 'の']).to_owned()
}

/// "1234", "#12", "v1.2" and "OPS-412", but not "S3" or "404".
fn is_identifier(word: &str) -> bool {
    let word = word.trim_end_matches([',', ':']);
    let is_number = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_digit() || c == '.');
    match word.strip_prefix(['#', 'v']) {
        Some(rest) => is_number(rest),
        None => is_number(word) && word.len() > 3,
    }
}
