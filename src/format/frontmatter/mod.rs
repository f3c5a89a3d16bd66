//! Frontmatter as Claude Code reads it: YAML, plus one attempt at repair.

mod dialect;
mod write;

pub use write::{render, render_value};

use super::Span;
use super::lines;
use super::tree::{Node, Value};
use super::yaml::{self, YamlError};

/// Longer frontmatter counts as broken. Real files hold a few hundred bytes.
pub const MAX_BYTES: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Frontmatter {
    pub state: State,
    /// A map, empty unless the YAML was read. Every node has the span of its top-level value.
    pub fields: Node,
    /// The YAML between the fences. It ends at the first `---`, even in the middle of a line.
    pub yaml: Span,
    pub body_start: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    /// The file doesn't open with `---`, or never closes it.
    Absent,
    Parsed,
    /// Invalid YAML that the client mends by quoting values.
    Repaired,
    /// The client drops every field. `offset` is the start of the line at fault.
    Broken {
        offset: usize,
        problem: String,
    },
}

impl Frontmatter {
    pub fn parse(text: &str) -> Self {
        let mut fields = Node {
            value: Value::Map(Vec::new()),
            span: 0..0,
        };
        let Some(span) = fenced(text) else {
            return Self {
                state: State::Absent,
                fields,
                yaml: 0..0,
                body_start: lines::content_start(text),
            };
        };
        let source = &text[span.clone()];
        let state = match read(source) {
            Ok((node, state)) => {
                fields.value = if node.is_map() {
                    node.value
                } else {
                    fields.value
                };
                state
            }
            Err(YamlError { line, problem }) => {
                let start = lines::with_spans(source)
                    .take(line)
                    .last()
                    .map_or(0, |(line, _)| line.start);
                State::Broken {
                    offset: span.start + start,
                    problem,
                }
            }
        };
        locate(&mut fields, source, span.start);
        let after = &text[span.end + "---".len()..];
        let is_alone = after
            .lines()
            .next()
            .is_none_or(|rest| rest.trim().is_empty());
        let body_start = if is_alone {
            lines::next_line_start(text, span.end)
        } else {
            text.len() - after.len()
        };
        Self {
            state,
            fields,
            yaml: span,
            body_start,
        }
    }

    /// A field as text. The client shows a number or a boolean as it would be written.
    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.fields.get(key)?)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        parse_bool(&self.text(key)?)
    }

    /// A field given as a list or as one comma-separated string.
    pub fn list(&self, key: &str) -> Option<Vec<String>> {
        self.split(key, |c| c == ',')
    }

    /// Like [`Self::list`], for tools and argument names, which spaces separate as well.
    pub fn words(&self, key: &str) -> Option<Vec<String>> {
        self.split(key, |c| c == ',' || c.is_whitespace())
    }

    fn split(&self, key: &str, is_separator: fn(char) -> bool) -> Option<Vec<String>> {
        let node = self.fields.get(key)?;
        let values = scalar(node)
            .into_iter()
            .chain(node.items().iter().filter_map(scalar));
        Some(
            values
                .flat_map(|value| split_list(&value, is_separator))
                .collect(),
        )
    }
}

/// A boolean in any spelling that the client takes.
pub fn parse_bool(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Splits at separators outside parentheses and braces, so `Bash(git add *)` and `*.{ts,tsx}` stay
/// whole.
pub fn split_list(text: &str, is_separator: fn(char) -> bool) -> Vec<String> {
    let mut depth = 0_usize;
    let items = text.split(|c| {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_separator(c)
    });
    items
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

fn scalar(node: &Node) -> Option<String> {
    match &node.value {
        Value::Text(text) => Some(text.clone()),
        Value::Bool(value) => Some(value.to_string()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null | Value::List(_) | Value::Map(_) => None,
    }
}

fn fenced(text: &str) -> Option<Span> {
    let (first, _) = lines::without_bom(text).split_once('\n')?;
    if first.trim_end() != "---" {
        return None;
    }
    let start = lines::next_line_start(text, 0);
    Some(start..start + text[start..].find("---")?)
}

fn read(source: &str) -> Result<(Node, State), YamlError> {
    if source.len() > MAX_BYTES {
        return Err(YamlError {
            line: 1,
            problem: format!("longer than {} KiB", MAX_BYTES / 1024),
        });
    }
    let source = &*dialect::for_serde_yaml(source);
    let (node, state) = match yaml::from_str::<Node>(source) {
        Ok(node) => (node, State::Parsed),
        Err(_) => {
            let repaired: Vec<_> = source.lines().map(repair).collect();
            (yaml::from_str(&repaired.join("\n"))?, State::Repaired)
        }
    };
    // serde_yaml takes prose for one long string, and lets a quoted value wrap to the margin. The
    // client does neither.
    match source.lines().position(is_stray) {
        Some(index) => Err(YamlError {
            line: index + 1,
            problem: "expected `key: value`".to_owned(),
        }),
        None => Ok((node, state)),
    }
}

/// Whether a line starts at the margin and yet is no field, list item or comment.
pub fn is_stray(line: &str) -> bool {
    line.starts_with(|c: char| !c.is_whitespace() && !"#-.{}]?:".contains(c))
        && key_and_value(line).is_none()
}

/// Splits a top-level `key: value` line.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = !key.is_empty() && !key.starts_with([' ', '\t', '#']) && !key.starts_with("- ");
    (is_key && value.chars().next().is_none_or(|c| c.is_ascii_whitespace()))
        .then(|| (key, value.trim()))
}

/// Turns leading tabs into spaces, and quotes a one-line value that YAML would trip over.
///
/// Like the client, it also quotes the `|` or `>` that opens a block, so a file with a block is
/// never mended.
fn repair(line: &str) -> String {
    let is_quoted = |value: &str| {
        ['"', '\'']
            .iter()
            .any(|&quote| value.starts_with(quote) && value.ends_with(quote))
    };
    let is_risky = |value: &str| {
        value.contains([
            '{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`',
        ]) || value.contains(": ")
    };
    let is_plain = |key: &str| {
        key.chars()
            .all(|c| c.is_ascii_alphabetic() || c == '-' || c == '_')
    };
    let line = &line.replace(|c: char| c.is_control() && c != '\t', " ");
    let is_list = |value: &str| value.starts_with('[') && yaml::from_str::<Node>(value).is_ok();
    match key_and_value(line) {
        Some((key, value))
            if is_plain(key) && is_risky(value) && !is_quoted(value) && !is_list(value) =>
        {
            format!("{key}: {}", serde_json::Value::from(value))
        }
        _ => {
            let rest = line.trim_start_matches('\t');
            "  ".repeat(line.len() - rest.len()) + rest
        }
    }
}

/// Gives each field the place where it was written, which serde_yaml doesn't report.
fn locate(fields: &mut Node, source: &str, shift: usize) {
    let mut written: Vec<(&str, Span, Span)> = Vec::new();
    for (span, line) in lines::with_spans(source) {
        let start = span.start + shift;
        let end = start + line.trim_end().len();
        match (key_and_value(line), written.last_mut()) {
            (Some((key, value)), _) => written.push((
                key,
                start..start + line.find(':').unwrap_or(0),
                end - value.len()..end,
            )),
            (None, Some((_, _, value))) if !line.trim().is_empty() && !line.starts_with('#') => {
                value.end = end
            }
            (None, _) => {}
        }
    }
    fields.span = shift..shift + source.len();
    let Value::Map(members) = &mut fields.value else {
        return;
    };
    let mut rest = written.as_slice();
    for member in members {
        let index = rest.iter().position(|(key, ..)| *key == member.key);
        let (key_span, span) = index.map_or((shift..shift, shift..shift), |index| {
            (rest[index].1.clone(), rest[index].2.clone())
        });
        rest = &rest[index.map_or(0, |index| index + 1)..];
        member.key_span = key_span;
        spread(&mut member.node, &span);
    }
}

fn spread(node: &mut Node, span: &Span) {
    node.span = span.clone();
    match &mut node.value {
        Value::List(items) => {
            for item in items {
                spread(item, span);
            }
        }
        Value::Map(members) => {
            for member in members {
                member.key_span = span.clone();
                spread(&mut member.node, span);
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn description(yaml: &str) -> Option<String> {
        Frontmatter::parse(&format!("---\n{yaml}\n---\nBody")).text("description")
    }

    #[test]
    fn repairs_and_cuts_what_the_client_does() {
        for (yaml, seen) in [
            ("description: Use when: asked", Some("Use when: asked")),
            (
                "description: `x` first\nargument-hint: [a] [b]",
                Some("`x` first"),
            ),
            ("description: Fix issue #12", Some("Fix issue")),
            ("description: one --- two", Some("one")),
            ("description: a\ndescription: b", Some("b")),
            ("description: ok\nmetadata:\n\ta: b", Some("ok")),
            ("description: Use when: asked\n  and more", None),
            ("description: \"Deploy\" the app", None),
            ("description: \"one --- two\"", None),
            ("description: ok\nstray prose", None),
            ("description: >\n  folded\nargument-hint: [a] [b]", None),
            ("description: \"one\ntwo\"", None),
            ("description: ok\nkey2: a: b", None),
            ("description: ok\ntags: [\n  a,\n]", Some("ok")),
            ("description: a\u{7}b", Some("a b")),
            (r#"description: "a \ud83d\ude00""#, Some("a 😀")),
            (r"description: a \ud83d\ude00", Some(r"a \ud83d\ude00")),
            ("description: a\u{2028}b", Some("a b")),
            ("description: |\n  \ta\n  b", Some("a\nb\n")),
            ("base: &b\n  description: a\n<<: *b", Some("a")),
        ] {
            assert_eq!(description(yaml).as_deref(), seen, "{yaml}");
        }
    }

    #[test]
    fn finds_fields_and_body_in_a_file_saved_on_windows() {
        let text = "\u{feff}--- \r\nname: a\r\ntools:\r\n  - Read\r\n  - Bash(git add *), Grep\r\n\
            ---\r\nBody";
        let parsed = Frontmatter::parse(text);
        assert_eq!(
            parsed.words("tools").unwrap(),
            ["Read", "Bash(git add *)", "Grep"]
        );
        assert_eq!(
            &text[parsed.fields.member("tools").unwrap().key_span.clone()],
            "tools"
        );
        assert_eq!(&text[parsed.fields.get("name").unwrap().span.clone()], "a");
        assert_eq!(&text[parsed.body_start..], "Body");
    }

    #[test]
    fn a_leading_blank_line_or_no_closing_fence_means_none() {
        for text in ["\n---\nname: a\n---\n", "---\nname: a\n"] {
            assert_eq!(Frontmatter::parse(text).state, State::Absent);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn spans_are_always_inside_the_text(yaml in "[a-c畫:\"'\\[\\]{}#*&|> \t\r\n-]{0,40}") {
            let text = format!("---\n{yaml}\n---\n");
            let parsed = Frontmatter::parse(&text);
            prop_assert!(text.get(parsed.body_start..).is_some());
            for member in parsed.fields.members() {
                prop_assert!(text.get(member.key_span.clone()).is_some());
                prop_assert!(text.get(member.node.span.clone()).is_some());
            }
        }
    }
}
