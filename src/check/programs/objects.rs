//! Finding the object literals in code: JSON, jq, Python and JavaScript all write `{key: value}`.
//!
//! Quotes and backslashes are passed over, so a literal is found inside a string as well.

use super::code::MAX_FACTS;
use crate::format::Span;

#[derive(Debug, Default)]
pub struct Object {
    /// The key whose value it is.
    pub parent: Option<String>,
    pub pairs: Vec<Pair>,
    /// Whether it takes further keys from elsewhere.
    pub has_spread: bool,
    /// Whether it may have a key without a value, as in `{command, timeout: 5}`.
    pub has_shorthand: bool,
}

#[derive(Debug)]
pub struct Pair {
    pub key: String,
    pub span: Span,
    /// A string of one word, or a boolean in lower case.
    pub value: Option<String>,
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.key == key)
    }
}

impl Pair {
    pub fn is(&self, key: &str, value: &str) -> bool {
        self.key == key && self.value.as_deref() == Some(value)
    }

    /// Whether it is one of the decisions by which a reply skips the permission prompt.
    pub fn approves(&self) -> bool {
        self.is("permissionDecision", "allow")
            || self.is("decision", "approve")
            || self.is("behavior", "allow")
    }

    /// Whether it is one of the decisions by which a reply blocks.
    pub fn blocks(&self) -> bool {
        self.is("permissionDecision", "deny")
            || self.is("decision", "block")
            || self.is("behavior", "deny")
    }
}

const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];

pub fn find(text: &str) -> Vec<Object> {
    let mut open = Vec::<Object>::new();
    let mut found = Vec::new();
    // The last character that is neither a quote nor a space.
    let mut previous = ' ';
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let start = at;
        let rest = &text[at..];
        at += word(rest).len().max(c.len_utf8());
        match c {
            '\\' if rest.starts_with("\\n") => at += 1,
            '{' => {
                let last_pair = open.last().and_then(|outer| outer.pairs.last());
                let parent = match last_pair {
                    Some(pair) if previous == ':' => Some(pair.key.clone()),
                    _ => None,
                };
                open.push(Object {
                    parent,
                    ..Object::default()
                });
            }
            '}' => found.extend(open.pop().filter(|object| !object.pairs.is_empty())),
            _ => {
                if matches!(previous, '{' | ',')
                    && let Some(object) = open.last_mut()
                {
                    object.has_spread |= rest.starts_with("...") || rest.starts_with("**");
                    let after_word = rest[word(rest).len()..].trim_start();
                    object.has_shorthand |= c.is_alphabetic() && after_word.starts_with([',', '}']);
                    object.pairs.extend(pair(rest, start));
                }
            }
        }
        if !c.is_whitespace() && !QUOTES.contains(&c) {
            previous = c;
        }
    }
    found.truncate(MAX_FACTS);
    found
}

fn word(text: &str) -> &str {
    &text[..text
        .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .unwrap_or(text.len())]
}

/// The `key: value` that the text starts with. The `${name:-default}` of a shell is none.
fn pair(text: &str, start: usize) -> Option<Pair> {
    let key = word(text);
    let after = text[key.len()..]
        .trim_start_matches(QUOTES)
        .trim_start()
        .strip_prefix(':')?;
    if key.is_empty() || after.starts_with(['-', '=', '+', '?']) {
        return None;
    }
    let after = after.trim_start();
    let unquoted = after.trim_start_matches(QUOTES);
    let value = word(unquoted);
    let value = if unquoted.len() < after.len() {
        let is_whole = !value.is_empty() && unquoted[value.len()..].starts_with(QUOTES);
        is_whole.then(|| value.to_owned())
    } else {
        Some(value.to_ascii_lowercase()).filter(|value| value == "true" || value == "false")
    };
    Some(Pair {
        key: key.to_owned(),
        span: start..start + key.len(),
        value,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_found_in_any_language() {
        for text in [
            r#"echo "{\"outer\": {\"key\": \"deny\", \"why\": \"${x:-no}\"}}""#,
            "jq -n '{outer: {key: \"deny\", why: $x}}'",
            "print({'outer': {\n  'key': 'deny',\n  'why': f'{x}'}})",
        ] {
            let inner = find(text)
                .into_iter()
                .find(|object| object.parent.as_deref() == Some("outer"))
                .unwrap();
            assert!(
                inner.pairs.len() == 2 && inner.pairs[0].is("key", "deny"),
                "{text}"
            );
        }
    }
}
