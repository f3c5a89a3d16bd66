//! Writing frontmatter that Claude Code reads back exactly.

use std::fmt::Write;

use serde_json::{Map, Value};

/// The fields between their fences, or nothing when there are none.
pub fn render(fields: &Map<String, Value>) -> String {
    if fields.is_empty() {
        return String::new();
    }
    format!("---\n{}---\n", members(fields).join(""))
}

/// A value on one line, quoted unless it is plainly safe.
pub fn render_value(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::String(text) => quote(text),
        Value::Array(items) => {
            let item = |item: &Value| item.as_str().map_or_else(|| render_value(item), quote);
            format!(
                "[{}]",
                items.iter().map(item).collect::<Vec<_>>().join(", ")
            )
        }
        other => other.to_string().replace("---", "-\\u002d-"),
    }
}

fn members(fields: &Map<String, Value>) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, value) in fields {
        let key = render_value(&key.as_str().into());
        match nested(value) {
            Some(inner) => {
                lines.push(format!("{key}:\n"));
                lines.extend(inner.iter().map(|line| format!("  {line}")));
            }
            None => lines.push(format!("{key}: {}\n", render_value(value))),
        }
    }
    lines
}

/// The lines of a list or map that isn't empty.
fn nested(value: &Value) -> Option<Vec<String>> {
    let item = |item: &Value| {
        let lines = nested(item).unwrap_or_else(|| vec![render_value(item) + "\n"]);
        lines
            .into_iter()
            .enumerate()
            .map(|(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' }))
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => Some(members(fields)),
        Value::Array(items) if !items.is_empty() => Some(items.iter().flat_map(item).collect()),
        _ => None,
    }
}

fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && !text.contains("---")
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || " .,;_-/()'?，。、".contains(c))
        && !KEYWORDS
            .iter()
            .any(|keyword| text.eq_ignore_ascii_case(keyword))
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            // The client ends the frontmatter at any `---`, even inside quotes.
            '-' if quoted.ends_with("--") => quoted.push_str("\\u002d"),
            _ if c.is_control()
                || matches!(
                    c,
                    '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
                ) =>
            {
                let _ = write!(quoted, "\\u{:04x}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::format::frontmatter::{Frontmatter, State};

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_reads_back_whole(text in "(---|: | #|[\"'\\\\{}\n\t-]|no|1e3|.){0,12}") {
            let hooks = json!({"Stop": [{"a": text, "b": []}]});
            let fields = json!({"description": text, "paths": [text], "hooks": hooks});
            let parsed = Frontmatter::parse(&render(fields.as_object().unwrap()));
            prop_assert_eq!(parsed.state, State::Parsed);
            prop_assert_eq!(parsed.fields.to_json(), fields);
        }
    }
}
