//! Respelling YAML that the client accepts and serde_yaml refuses. Every line stays a line.

use std::borrow::Cow;

/// Line breaks to YAML 1.1, and ordinary characters to the client.
const SEPARATORS: [char; 3] = ['\u{85}', '\u{2028}', '\u{2029}'];

pub(super) fn for_serde_yaml(source: &str) -> Cow<'_, str> {
    let has_separator = !source.is_ascii() && source.contains(SEPARATORS);
    if !has_separator && !source.contains(" \t") && !source.contains("\\u") {
        return Cow::Borrowed(source);
    }
    let mut respelt = String::new();
    let mut opens_block = false;
    for line in source.replace(SEPARATORS, " ").split_inclusive('\n') {
        let text = line.trim_start_matches(' ');
        if opens_block && text != line && text.starts_with('\t') {
            respelt.push_str(&line[..line.len() - text.len()]);
            respelt.push_str(text.trim_start_matches(['\t', ' ']));
        } else if line.contains('"') {
            respelt.push_str(&with_pairs_joined(line));
        } else {
            respelt.push_str(line);
        }
        opens_block = line
            .trim_end()
            .trim_end_matches(['-', '+'])
            .ends_with(['|', '>']);
    }
    Cow::Owned(respelt)
}

/// The line with each escaped surrogate pair, as JSON writes an emoji, as its character.
fn with_pairs_joined(line: &str) -> String {
    const PAIR_LENGTH: usize = r"\ud83d\ude00".len();
    let mut joined = String::new();
    let mut rest = line;
    while let Some(start) = rest.find('\\') {
        joined.push_str(&rest[..start]);
        rest = &rest[start..];
        let decoded = rest
            .get(..PAIR_LENGTH)
            .and_then(|pair| serde_json::from_str::<char>(&format!("\"{pair}\"")).ok());
        let length = match decoded {
            Some(character) => {
                joined.push(character);
                PAIR_LENGTH
            }
            None => {
                let length = if rest.starts_with(r"\\") { 2 } else { 1 };
                joined.push_str(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    joined + rest
}
