//! Bans on the tools of an MCP server, whose names say what they do.

use super::Project;
use super::clauses::Clause;
use super::object::Object;
use super::rules::deny;
use super::tokens::{Item, Token};
use crate::brief::policy::{Action, Policy};
use crate::language::phrases::guard::{Marker, Noun, Verb};

const WRITES: &[&str] = &[
    "create", "insert", "update", "delete", "drop", "remove", "write", "edit", "rename", "send",
    "post", "push", "apply", "merge_", "add_",
];

/// The server that a text speaks of.
pub fn named(text: &str, tokens: &[Token], project: &Project<'_>) -> Option<String> {
    let word = |at: usize| Some(text[tokens.get(at)?.span.clone()].to_lowercase());
    let marker = tokens.iter().position(|it| it.is(Marker::Server));
    let servers = project.servers();
    for (at, token) in tokens.iter().enumerate() {
        let is_plain_word = matches!(token.item, Item::Word(_));
        let typed = word(at)?;
        if let Some(server) = servers.iter().find(|it| it.to_lowercase() == typed)
            && (marker.is_some()
                || (is_plain_word
                    && !tokens
                        .iter()
                        .any(|it| it.object().and_then(Object::text).is_some())))
        {
            return Some(server.clone());
        }
    }
    let at = marker?.checked_sub(1)?;
    let name = word(at)?;
    let is_name = matches!(tokens[at].item, Item::Word(_))
        || tokens[at].object().and_then(Object::text).is_some();
    let known = servers.iter().find(|it| it.to_lowercase().contains(&name));
    (is_name && name.is_ascii() && !name.contains(' ')).then(|| known.cloned().unwrap_or(name))
}

/// The parts of tools' names that a clause speaks of. Empty if it speaks of the whole server.
pub fn tools(text: &str, clause: &Clause, server: &str) -> Option<Vec<String>> {
    let mut named = Vec::new();
    let mut kinds: Vec<String> = Vec::new();
    let mut nouns = Vec::new();
    for token in &clause.tokens {
        let typed = text[token.span.clone()].to_lowercase();
        let words: &[&str] = match &token.item {
            _ if server.to_lowercase().contains(&typed) => &[],
            Item::Object(Object::Tool(name)) => {
                named.push(name.clone());
                &[]
            }
            Item::Object(Object::Code(name) | Object::Name(name)) | Item::Word(name)
                if name.contains(['_', '-']) || token.object().is_some() =>
            {
                named.push(format!("mcp__{server}__{name}"));
                &[]
            }
            Item::Marker(Marker::Protect) | Item::Verb(Verb::Write) => WRITES,
            Item::Verb(Verb::Edit) if typed.starts_with("updat") => &["update"],
            Item::Verb(Verb::Edit) if clause.tokens.iter().filter_map(Token::verb).count() > 1 => {
                &["update", "edit"]
            }
            Item::Verb(Verb::Edit) => WRITES,
            Item::Verb(Verb::Delete) => &["delete", "drop", "remove"],
            Item::Verb(Verb::Add) if typed.starts_with("insert") => &["insert"],
            Item::Verb(Verb::Add | Verb::Create | Verb::Open) => &["create", "insert"],
            Item::Verb(Verb::Send) => &["send", "post", "reply"],
            Item::Verb(Verb::Merge) => &["merge"],
            Item::Verb(Verb::Push) => &["push"],
            Item::Verb(Verb::Deploy) => &["deploy"],
            Item::Verb(Verb::Close) => &["close"],
            Item::Verb(Verb::Use | Verb::Run | Verb::Access) => &[],
            Item::Verb(_) | Item::Marker(Marker::When | Marker::Except | Marker::Outcome) => {
                return None;
            }
            Item::Object(Object::Noun(noun)) => {
                nouns.extend(match noun {
                    Noun::Issue => Some("issue"),
                    Noun::PullRequest => Some("pull"),
                    Noun::Branch => Some("branch"),
                    Noun::Migrations => Some("migration"),
                    Noun::Production => return None,
                    _ => None,
                });
                &[]
            }
            _ => &[],
        };
        kinds.extend(words.iter().map(|it| (*it).to_owned()));
    }
    if !named.is_empty() {
        return Some(named);
    }
    let is_server = |word: &str| server.to_lowercase().contains(&word.to_lowercase());
    let is_unknown = |it: &Token| matches!(&it.item, Item::Word(word) if !is_server(word));
    let has_unknown = clause.tokens.iter().any(is_unknown);
    if kinds.is_empty() && nouns.is_empty() && has_unknown {
        return None;
    }
    let mut parts = Vec::new();
    for kind in &kinds {
        parts.extend(nouns.iter().map(|noun| format!("{kind}*{noun}")));
    }
    if parts.is_empty() {
        parts = if kinds.is_empty() {
            nouns.iter().map(|it| (*it).to_owned()).collect()
        } else {
            kinds
        };
    }
    Some(
        parts
            .iter()
            .map(|it| format!("mcp__{server}__*{it}*"))
            .collect(),
    )
}

pub fn policy(tools: Vec<String>, server: &str) -> Policy {
    if tools.is_empty() {
        return deny(Action::Tool, [format!("mcp__{server}__*")]);
    }
    deny(Action::Tool, tools)
}

pub fn read_only(server: &str) -> Policy {
    deny(
        Action::Tool,
        WRITES.iter().map(|it| format!("mcp__{server}__*{it}*")),
    )
}
