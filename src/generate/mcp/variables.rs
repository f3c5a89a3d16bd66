//! Keeping secrets out of a server's entry, by reading them from variables.

use heck::ToShoutySnakeCase;
use serde_json::Value;

use crate::blueprint::Values;
use crate::text::name::Name;
use crate::text::{Span, lines, secrets};

/// Puts `${VARIABLE}` in the place of every literal secret, and returns the variables.
pub fn replace_secrets(entry: &mut Values, server: &Name) -> Vec<String> {
    let mut replacer = Replacer { server: server.as_str(), variables: Vec::new() };
    for (field, value) in entry {
        replacer.visit(field, field, value);
    }
    replacer.variables
}

/// The variables that the entry reads and gives no default for.
pub(super) fn required(entry: &Values) -> Vec<String> {
    let text = Value::from(entry.clone()).to_string();
    let names = text.split("${").skip(1).filter_map(|rest| rest.split_once('}')).map(|(name, _)| name);
    let names: indexmap::IndexSet<_> =
        names.filter(|name| !name.contains(":-") && !name.starts_with("CLAUDE_")).collect();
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
            Value::Object(members) => members.iter_mut().for_each(|(key, value)| self.visit(field, key, value)),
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
                for span in secret_spans(label, text).into_iter().rev() {
                    let variable = self.variable(field, label, span == (0..text.len()));
                    *text = lines::splice(text, span, &format!("${{{variable}}}"));
                }
            }
            _ => {}
        }
    }

    fn variable(&mut self, field: &str, label: &str, is_whole: bool) -> String {
        let base = match field {
            "env" if is_whole => label.to_owned(),
            _ => {
                format!("{}_TOKEN", self.server.trim_start_matches(|c: char| !c.is_alphabetic()).to_shouty_snake_case())
            }
        };
        let uses = self.variables.iter().filter(|variable| variable.starts_with(&base)).count();
        self.variables.push(if uses == 0 { base } else { format!("{base}_{}", uses + 1) });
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
        let is_literal = secrets::is_secret_name(name) && !credential.is_empty() && !credential.contains("${");
        is_literal.then(|| start + value.len() - credential.len()..start + value.len())
    };
    if let Some(span) = literal(label, 0, text) {
        return vec![span];
    }
    let mut start = 0;
    let assignments = text.split_inclusive(['?', '&']).filter_map(|part| {
        start += part.len();
        let (name, value) = part.split_once('=')?;
        literal(name, start - value.len(), value.trim_end_matches(['?', '&']))
    });
    let mut spans: Vec<_> = assignments.collect();
    let found = secrets::find(text)
        .into_iter()
        .filter(|found| spans.iter().all(|span| found.end <= span.start || span.end <= found.start));
    spans.extend(found.collect::<Vec<_>>());
    spans.sort_by_key(|span| span.start);
    spans
}

/// The client expands `${NAME}` and leaves `$NAME` as it is.
fn with_braces(text: &str) -> String {
    let is_variable = |name: &&str| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
    };
    let word = |word: &str| {
        word.strip_prefix('$').filter(is_variable).map_or_else(|| word.to_owned(), |name| format!("${{{name}}}"))
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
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
            "env": {"DB_PASSWORD": "${DB_PASSWORD}", "DB_URL": "postgres://app:${MY_DB_TOKEN_4}@db/x", "LEVEL": "debug"},
        });
        assert_eq!(entry, expected);
    }
}
