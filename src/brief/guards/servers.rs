//! Bans on tools: Claude Code's own, and those of an MCP server, whose names say what they do.

use super::Project;
use super::deed::Deed;
use super::phrase::Phrase;
use super::rules::deny;
use crate::brief::policy::{Action, Policy};
use crate::claude::facts::Tool;
use crate::language::bans::Part;
use crate::language::phrases::guard::{Marker, Noun, Verb};

/// The words in the names of tools that change something.
const WRITES: &[&str] = &[
    "create", "insert", "update", "delete", "drop", "remove", "write", "edit", "rename", "send",
    "post", "reply", "push", "apply", "merge_", "add_",
];

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    let server = deed.all(Part::Server).find(|it| it.typed.is_ascii());
    let reads =
        |it: &Phrase<'_>| it.does(Verb::Read) || it.does(Verb::Search) || it.has(Marker::Protect);
    let tools = match server.map(|it| (it, named(it, project))) {
        _ if what.typed.starts_with("mcp__") => vec![whole_name(what.typed)],
        Some((phrase, name))
            if phrase.typed == what.typed
                && deed.all(Part::Except).any(|it| !it.is_literal && reads(it)) =>
        {
            WRITES
                .iter()
                .map(|it| format!("mcp__{name}__*{it}*"))
                .collect()
        }
        Some((phrase, name)) if phrase.typed == what.typed => vec![format!("mcp__{name}__*")],
        Some((_, name)) => tools(what, &name)?,
        None if what.names(Noun::WebSearch) => vec![Tool::WebSearch.name().to_owned()],
        None if what.names(Noun::Subagents) => vec![Tool::Agent.name().to_owned()],
        None if Tool::find(what.typed).is_some() => vec![what.typed.to_owned()],
        None if what.is_literal && what.typed.contains('_') => tools(what, "*")?,
        None => return None,
    };
    Some(vec![deny(Action::Tool, tools)])
}

/// `mcp__github` stands for all of that server's tools.
fn whole_name(typed: &str) -> String {
    let all = if typed.matches("__").count() == 1 {
        "__*"
    } else {
        ""
    };
    format!("{typed}{all}")
}

/// The project's name for the server, or else the name as typed.
fn named(phrase: &Phrase<'_>, project: &Project<'_>) -> String {
    let typed = phrase.typed.to_lowercase().replace(' ', "-");
    let mut servers = project.servers();
    servers.sort_by_key(String::len);
    let own = servers
        .into_iter()
        .find(|it| it.to_lowercase().contains(&typed));
    own.unwrap_or(typed)
}

/// The patterns for the tools of a server that a phrase speaks of.
pub fn tools(phrase: &Phrase<'_>, server: &str) -> Option<Vec<String>> {
    let is_name = phrase.is_literal
        && phrase
            .typed
            .contains(|c: char| "_-*".contains(c) || c.is_uppercase());
    if is_name && !phrase.has(Marker::Protect) {
        return Some(vec![format!("mcp__{server}__{}", phrase.typed)]);
    }
    let typed = phrase.typed.to_lowercase();
    let mut kinds: Vec<&str> = Vec::new();
    if phrase.has(Marker::Protect) {
        kinds.extend(WRITES);
    }
    for verb in phrase.verbs() {
        kinds.extend(words_for(verb, &typed)?);
    }
    if let (true, [word]) = (kinds.is_empty(), &phrase.unknown[..]) {
        kinds.push(word.trim_end_matches("ing").trim_end_matches('s'));
    }
    let noun = phrase.nouns().find_map(|noun| match noun {
        Noun::Issue => Some("issue"),
        Noun::PullRequest => Some("pull"),
        Noun::Branch => Some("branch"),
        Noun::Migrations => Some("migration"),
        _ => None,
    });
    if kinds.is_empty() {
        kinds.push(noun.map(|_| "")?);
    }
    let noun = noun.map(|it| format!("{it}*")).unwrap_or_default();
    let pattern = |kind: &&str| format!("mcp__{server}__*{kind}*{noun}").replace("**", "*");
    kinds
        .iter()
        .all(|it| it.is_ascii())
        .then(|| kinds.iter().map(pattern).collect())
}

fn words_for(verb: Verb, typed: &str) -> Option<&'static [&'static str]> {
    Some(match verb {
        Verb::Edit if typed.starts_with("updat") => &["update"],
        Verb::Write => WRITES,
        Verb::Edit => &["update", "edit", "modify", "rename"],
        Verb::Delete => &["delete", "drop", "remove"],
        Verb::Add if typed.starts_with("insert") => &["insert"],
        Verb::Add | Verb::Create | Verb::Open => &["create", "insert"],
        Verb::Send => &["send", "post", "reply"],
        Verb::Merge => &["merge"],
        Verb::Push => &["push"],
        Verb::Deploy => &["deploy"],
        Verb::Close => &["close"],
        Verb::Move => &["move"],
        Verb::Publish => &["publish"],
        Verb::Use | Verb::Run | Verb::Access => &[],
        _ => return None,
    })
}
