//! Where a path starts and ends in a text, and what the text around it does with it.

use super::paths::ROOT;
use crate::check::script_among;

pub(super) const LONGEST_PATH: usize = 255;

pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

pub(super) fn starts_a_word(text: &str, at: usize) -> bool {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || "/.-_~${}\\".contains(c);
    !text[..at]
        .trim_end_matches(['"', '\''])
        .ends_with(is_inside)
        && !text[at..].starts_with(char::is_whitespace)
}

/// Where a path at the start of the text may end, longest first: it may hold spaces, or close a
/// sentence.
pub(super) fn ends_of_path(text: &str) -> impl Iterator<Item = usize> {
    let text = &text[..text.floor_char_boundary(LONGEST_PATH)];
    let text = text
        .split(['\n', '\r', '"', '\'', '`', ';', '|', '&', '<', '>'])
        .next()
        .unwrap_or_default();
    let may_end = move |end: &usize| {
        let after = text[*end..].trim_start_matches(['/', '.']);
        *end > 0
            && !text[..*end].ends_with(['/', '.'])
            && !after.starts_with(|c: char| c.is_alphanumeric() || "-_$*{".contains(c))
    };
    text.char_indices()
        .map(|(at, _)| at)
        .chain([text.len()])
        .rev()
        .filter(may_end)
}

/// Whether the file is the program of the command that `before` leads up to, or the script of its
/// interpreter.
pub(super) fn is_run(before: &str, name: &str) -> bool {
    let command = before
        .rsplit([';', '&', '|', '('])
        .next()
        .unwrap_or_default()
        .replace(['"', '\''], " ");
    let words = command
        .split_whitespace()
        .skip_while(|word| ["if", "then", "do", "!"].contains(word) || word.contains('='));
    let words: Vec<_> = words
        .map(str::to_owned)
        .chain([format!("./{name}")])
        .collect();
    script_among(&words).is_some_and(|script| script.index + 1 == words.len())
}

/// The variable in double quotes, since a plugin's folder may have a space in it.
pub(super) fn quoted_root(before: &str) -> String {
    let open = last_line(before)
        .chars()
        .filter(|c| "\"'".contains(*c))
        .fold(None, |open, quote| match open {
            None => Some(quote),
            Some(open) => (open != quote).then_some(open),
        });
    match open {
        None => format!("\"{ROOT}\""),
        Some('"') => ROOT.to_owned(),
        Some(_) => format!("'\"{ROOT}\"'"),
    }
}
