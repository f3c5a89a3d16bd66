//! Keeping secrets out of a server's entry, by reading them from variables.

use heck::ToShoutySnakeCase;
use serde_json::Value;

use crate::format::name::Name;
use crate::format::variables::{self, Form};
use crate::format::{Span, lines, secrets};
use crate::jobs::blueprints::Values;

const SHORTEST_KEY: usize = 28;

/// Puts `${VARIABLE}` in the place of every literal secret, and returns the variables.
pub fn replace_secrets(entry: &mut Values, server: &Name) -> Vec<String> {
    let mut replacer = Replacer {
        server: server.as_str(),
        variables: Vec::new(),
    };
    for (field, value) in entry {
        replacer.visit(field, field, value);
    }
    replacer.variables
}

/// The variables that the entry reads and gives no default for.
pub(super) fn required(entry: &Values) -> Vec<String> {
    let text = Value::from(entry.clone()).to_string();
    let is_always_set = |name: &str| name == "HOME" || name.starts_with("CLAUDE_");
    let plain = variables::find(&text).filter(|reference| reference.form == Form::Braced(""));
    let names: indexmap::IndexSet<_> = plain
        .map(|it| it.name)
        .filter(|name| !is_always_set(name))
        .collect();
    names.into_iter().map(str::to_owned).collect()
}

struct Replacer<'a> {
    server: &'a str,
    variables: Vec<String>,
}

impl Replacer<'_> {
    /// `label` is the header, variable or flag that the value belongs to.
    fn visit(&mut self, field: &str, label: &str, value: &mut Value) {
        match value {
            Value::Object(members) => {
                for (key, value) in members {
                    self.visit(field, key, value);
                }
            }
            Value::Array(items) => {
                let mut flag = String::new();
                for item in items {
                    self.visit(field, &flag, item);
                    flag = item
                        .as_str()
                        .filter(|word| word.starts_with('-') && !word.contains('='))
                        .unwrap_or_default()
                        .to_owned();
                }
            }
            Value::String(text) => {
                if field != "headersHelper" {
                    *text = with_braces(text);
                }
                self.drop_secret_defaults(label, text);
                for span in secret_spans(label, text).into_iter().rev() {
                    let variable = self.variable(field, label, span == (0..text.len()));
                    *text = lines::splice(text, span, &format!("${{{variable}}}"));
                }
            }
            _ => {}
        }
    }

    /// `${TOKEN:-abc}` gives the secret away as surely as `abc` does.
    fn drop_secret_defaults(&mut self, label: &str, text: &mut String) {
        let original = text.clone();
        for reference in variables::find(&original)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
        {
            let has_default =
                matches!(reference.form, Form::Braced(rest) if rest.len() > ":-".len());
            if has_default
                && [label, reference.name]
                    .into_iter()
                    .any(secrets::is_secret_name)
            {
                *text = lines::splice(text, reference.span, &format!("${{{}}}", reference.name));
                self.variables.push(reference.name.to_owned());
            }
        }
    }

    fn variable(&mut self, field: &str, label: &str, is_whole: bool) -> String {
        let base = match field {
            "env" if is_whole => label.to_owned(),
            _ => {
                format!(
                    "{}_TOKEN",
                    self.server
                        .trim_start_matches(|c: char| !c.is_alphabetic())
                        .to_shouty_snake_case()
                )
            }
        };
        let uses = self
            .variables
            .iter()
            .filter(|variable| variable.starts_with(&base))
            .count();
        self.variables.push(if uses == 0 {
            base
        } else {
            format!("{base}_{}", uses + 1)
        });
        self.variables[self.variables.len() - 1].clone()
    }
}

/// Under a secret's name any literal is one, however harmless it looks.
fn secret_spans(label: &str, text: &str) -> Vec<Span> {
    let literal = |name: &str, start: usize, value: &str| {
        let credential = ["Bearer ", "Basic ", "Token ", "token "]
            .iter()
            .find_map(|scheme| value.strip_prefix(scheme))
            .unwrap_or(value);
        let is_literal =
            secrets::is_secret_name(name) && !credential.is_empty() && !credential.contains("${");
        is_literal.then(|| start + value.len() - credential.len()..start + value.len())
    };
    let header = || {
        let (name, value) = text.split_once(':')?;
        if name.contains(' ') || name.contains("${") || value.starts_with("//") {
            return None;
        }
        let value = value.trim_start();
        literal(name, text.len() - value.len(), value)
    };
    if let Some(span) = literal(label, 0, text).or_else(header) {
        return vec![span];
    }
    let mut spans = Vec::new();
    let mut end = 0;
    for part in text.split_inclusive(['?', '&']) {
        end += part.len();
        if let Some((name, value)) = part.split_once('=') {
            spans.extend(literal(
                name,
                end - value.len(),
                value.trim_end_matches(['?', '&']),
            ));
        }
    }
    let found = secrets::find(text)
        .into_iter()
        .chain(key_in_address(text))
        .filter(|found| {
            spans
                .iter()
                .all(|span| found.end <= span.start || span.end <= found.start)
        });
    spans.extend(found.collect::<Vec<_>>());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

/// Some hosted servers are opened by a key in their path. An id, unlike a key, is all of one case.
fn key_in_address(text: &str) -> Option<Span> {
    let path = text.split_once("://")?.1.split_once('/')?.1;
    let is_key = |part: &&str| {
        let has = |test: fn(&u8) -> bool| part.as_bytes().iter().any(test);
        part.len() >= SHORTEST_KEY
            && [
                u8::is_ascii_lowercase,
                u8::is_ascii_uppercase,
                u8::is_ascii_digit,
            ]
            .into_iter()
            .all(has)
            && !part.contains(['$', '.', ' '])
    };
    let key = path.split('?').next()?.split('/').find(is_key)?;
    text.find(key).map(|start| start..start + key.len())
}

/// The client expands `${NAME}` and leaves `$NAME` as it is.
fn with_braces(text: &str) -> String {
    let starts_value = |start: usize| start == 0 || text[..start].ends_with([' ', '=', ':']);
    let bare = variables::find(text)
        .filter(|it| it.form == Form::Bare && it.is_deliberate() && starts_value(it.span.start));
    let mut braced = text.to_owned();
    for reference in Vec::from_iter(bare).into_iter().rev() {
        braced = lines::splice(&braced, reference.span, &format!("${{{}}}", reference.name));
    }
    braced
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_place_for_a_secret_gets_a_variable() {
        let mut entry = json!({
            "url": "https://x.test/mcp?key=abc&region=eu",
            "headers": {"Authorization": "Bearer plain", "X-Team": "$TEAM"},
            "args": ["--api-key", "short", "--port", "80"],
            "env": {"DB_PASSWORD": "open", "DB_URL": "postgres://app:pw@db/x", "LEVEL": "debug"},
        });
        replace_secrets(entry.as_object_mut().unwrap(), &"my-db".parse().unwrap());
        let expected = json!({
            "url": "https://x.test/mcp?key=${MY_DB_TOKEN}&region=eu",
            "headers": {"Authorization": "Bearer ${MY_DB_TOKEN_2}", "X-Team": "${TEAM}"},
            "args": ["--api-key", "${MY_DB_TOKEN_3}", "--port", "80"],
            "env": {
                "DB_PASSWORD": "${DB_PASSWORD}",
                "DB_URL": "postgres://app:${MY_DB_TOKEN_4}@db/x",
                "LEVEL": "debug",
            },
        });
        assert_eq!(entry, expected);
    }

    #[test]
    fn a_secret_is_found_in_a_default_a_path_and_a_header_among_the_arguments() {
        for (given, written) in [
            ("${API_KEY:-abc}", "${API_KEY}"),
            ("${REGION:-eu}", "${REGION:-eu}"),
            (
                "Authorization: Bearer abc",
                "Authorization: Bearer ${X_TOKEN}",
            ),
            ("--api-key=$MY_KEY", "--api-key=${MY_KEY}"),
            (
                "https://x.test/s/NjQ3ZDk4YTAtZjE2Yi00YzM5LWE3ZTEt/mcp",
                "https://x.test/s/${X_TOKEN}/mcp",
            ),
            (
                "https://x.test/0123456789abcdef0123456789abcdef",
                "https://x.test/0123456789abcdef0123456789abcdef",
            ),
        ] {
            let mut entry = json!({"args": [given]});
            replace_secrets(entry.as_object_mut().unwrap(), &"x".parse().unwrap());
            assert_eq!(entry["args"][0], written);
        }
    }
}
