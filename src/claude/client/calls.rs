//! Which permission rules and `if` conditions one tool call meets.

use std::path::Path;

use super::hook_io::{Decision, ToolCall};
use super::permissions::{self, Anchors, Entry, Rule, wildcard_matches};
use super::settings;
use crate::claude::facts::Tool;
use crate::claude::project::Setup;
use crate::program::shell::{self, RedirectKind, Simple};
use crate::system::disk;

/// Programs that the client looks past, to the command that they start.
const WRAPPERS: &[&str] = &[
    "builtin", "command", "env", "nice", "noglob", "nohup", "stdbuf", "time", "timeout", "xargs",
];

/// The programs whose file arguments the client holds against path rules, and the tools of those
/// rules.
const FILE_PROGRAMS: &[(&[&str], &[Tool])] = &[
    (&["cat", "head", "tail", "sed"], &[Tool::Read]),
    (&["rm", "tee", "touch"], &[Tool::Edit]),
    (&["mv"], &[Tool::Read, Tool::Edit]),
];

/// The rule that decides a call before any question is put to the person, if one does.
pub fn deciding_rule<'a>(setup: &'a Setup, call: ToolCall<'_>) -> Option<Entry<'a>> {
    let entries: Vec<_> = settings::accepted(setup)
        .flat_map(permissions::entries)
        .collect();
    let parts = commands(call);
    let covers = |entry: &Entry<'_>, command: Option<&Simple>| {
        let anchors = Anchors::of(entry.file, &setup.places);
        entry.rule().is_ok_and(|rule| match command {
            Some(command) => covers_simple(&rule, entry.decision, call, command, &anchors),
            None => covers_call(&rule, entry.decision, call, &anchors),
        })
    };
    let units: Vec<_> = if parts.is_empty() {
        vec![None]
    } else {
        parts.iter().map(Some).collect()
    };
    let strictest = |unit| {
        entries
            .iter()
            .filter(|entry| covers(entry, unit))
            .max_by_key(|entry| entry.decision)
    };
    let found: Vec<_> = units.into_iter().map(strictest).collect();
    // One command is enough to deny a line or to ask about it, but allowing it takes a rule for
    // each.
    let entry = found.iter().flatten().max_by_key(|entry| entry.decision)?;
    (entry.decision != Decision::Allow || found.iter().all(Option::is_some)).then_some(**entry)
}

/// Whether a handler with this `if` runs. It goes by the tool's own name, and runs when in doubt.
pub fn meets_condition(rule: &Rule<'_>, call: ToolCall<'_>, anchors: &Anchors) -> bool {
    if !rule.names_tool(call.name) {
        return false;
    }
    match (call.command(), call.file()) {
        (Some(line), _) => {
            let parts = commands(call);
            let names_arguments = rule
                .specifier
                .is_some_and(|it| it.trim_end_matches([' ', '*', ':']).contains(' '));
            parts.is_empty()
                || (names_arguments && line.contains(['$', '`']))
                || parts.iter().any(|command| {
                    rule.covers_command(&unwrapped(command, Decision::Deny).join(" "))
                })
        }
        (_, Some(file)) => rule.covers_path(file, Decision::Allow, anchors),
        _ => covers_call(rule, Decision::Deny, call, anchors),
    }
}

fn commands(call: ToolCall<'_>) -> Vec<Simple> {
    let script = call
        .command()
        .and_then(|line| shell::parse(line).ok())
        .unwrap_or_default();
    script.simple_commands().into_iter().cloned().collect()
}

/// Whether a rule in the list for `decision` covers a call that is no shell command.
pub fn covers_call(
    rule: &Rule<'_>,
    decision: Decision,
    call: ToolCall<'_>,
    anchors: &Anchors,
) -> bool {
    let Some(specifier) = rule.specifier else {
        return rule.names_tool(call.name);
    };
    let Some(file) = call.file() else {
        return rule.names_tool(call.name) && covers_input(specifier, decision, call);
    };
    let applies = match (rule.built_in(), call.tool()) {
        (Some(Tool::Edit), Some(tool)) => tool.is_editing(),
        (Some(Tool::Read), Some(Tool::Read)) => true,
        (Some(Tool::Read), tool) => decision == Decision::Deny && tool != Some(Tool::NotebookEdit),
        _ => false,
    };
    applies && rule.covers_path(file, decision, anchors)
}

/// Whether a specifier that is neither a command nor a path covers the call's input.
fn covers_input(specifier: &str, decision: Decision, call: ToolCall<'_>) -> bool {
    let has_value = |key: &str, pattern: &str| match call.input.get(key) {
        Some(serde_json::Value::String(text)) => wildcard_matches(pattern, text),
        Some(other) => wildcard_matches(pattern, &other.to_string()),
        None => false,
    };
    match specifier.split_once(':') {
        Some(("domain", domain)) if call.tool() == Some(Tool::WebFetch) => {
            let Some(host) = call.text("url").and_then(host_of) else {
                return false;
            };
            wildcard_matches(&domain.to_lowercase(), &host.to_lowercase())
        }
        Some((key, value)) if call.input.contains_key(key.trim()) => {
            let key = key.trim();
            decision != Decision::Allow && key != "command" && has_value(key, value.trim())
        }
        _ => {
            let name = specifier.trim_end_matches(" *");
            has_value("skill", name) || has_value("subagent_type", name)
        }
    }
}

fn host_of(url: &str) -> Option<&str> {
    let (_, rest) = url.split_once("://")?;
    rest.split(['/', ':', '?']).next()
}

fn covers_simple(
    rule: &Rule<'_>,
    decision: Decision,
    call: ToolCall<'_>,
    command: &Simple,
    anchors: &Anchors,
) -> bool {
    let words = unwrapped(command, decision);
    if rule.names_tool(call.name) {
        return rule.covers_command(&words.join(" ")) || covers_call(rule, decision, call, anchors);
    }
    if decision == Decision::Allow || rule.specifier.is_none() {
        return false;
    }
    let Some(tool) = rule.built_in() else {
        return false;
    };
    files(command, &words, tool).iter().any(|name| {
        let path = disk::normalise(&anchors.start.join(name));
        rule.covers_path(&path, decision, anchors)
    })
}

/// The command's words without its wrappers. Only a rule that refuses also sees through a path to
/// the program.
fn unwrapped(command: &Simple, decision: Decision) -> Vec<String> {
    let mut words = command.arguments();
    let is_wrapper = |word: &String| WRAPPERS.contains(&word.as_str());
    if words.first().is_some_and(is_wrapper) {
        let is_wrapping = |word: &&String| {
            is_wrapper(word)
                || word.contains('=')
                || word.starts_with(|c: char| c == '-' || c.is_numeric())
        };
        words.drain(..words.iter().take_while(is_wrapping).count());
    }
    if decision != Decision::Allow
        && let Some(program) = words.first_mut()
        && Path::new(program).has_root()
    {
        *program = shell::program_name(program).to_owned();
    }
    words
}

/// The files of a command that rules for `tool` are held against.
fn files(command: &Simple, words: &[String], tool: Tool) -> Vec<String> {
    let program = words.first().map_or("", String::as_str);
    let operands = words
        .iter()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .cloned();
    let is_listed = FILE_PROGRAMS
        .iter()
        .any(|(programs, tools)| programs.contains(&program) && tools.contains(&tool));
    let is_in_place = words.iter().any(|word| word.starts_with("-i"));
    let mut files: Vec<_> = match (program, tool) {
        ("cp", Tool::Edit) => operands.rev().take(1).collect(),
        ("sed", Tool::Edit) if is_in_place => operands.collect(),
        _ if is_listed => operands.collect(),
        _ => Vec::new(),
    };
    if tool == Tool::Edit {
        for redirect in &command.redirects {
            if matches!(redirect.kind, RedirectKind::Write | RedirectKind::Append) {
                files.push(redirect.target.text());
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rules_decide_as_they_do_in_the_client() {
        let rules = json!({"permissions": {
            "allow": ["Bash(go *)"],
            "ask": ["WebFetch(domain:*.example.com)"],
            "deny": ["Bash(git push *)", "Edit(/data/**)", "Read(.env)", "Write(/out/**)"],
        }});
        let setup =
            crate::testing::setup_of([(".claude/settings.json", rules.to_string().as_str())]);
        let deny = Some(Decision::Deny);
        let file = |name| json!({"file_path": setup.places.root.join(name)});
        let line = |command| json!({"command": command});
        for (name, input, expected) in [
            ("Bash", line("a && A=1 env /usr/bin/git push"), deny),
            ("Monitor", line("echo $(git push)"), deny),
            ("Bash", line("git -C . push; sh -c 'git push'"), None),
            ("Bash", line("go vet && go build"), Some(Decision::Allow)),
            ("Bash", line("go vet && make"), None),
            ("Bash", line("echo >> data/a"), deny),
            ("Bash", line("cp data/a b; rm .env"), None),
            ("Write", file("sub/.env"), deny),
            ("Write", file("out/a"), None),
            ("Read", file("data/a"), None),
            (
                "WebFetch",
                json!({"url": "https://a.example.com/x"}),
                Some(Decision::Ask),
            ),
        ] {
            let call = ToolCall {
                name,
                input: input.as_object().unwrap(),
            };
            assert_eq!(
                deciding_rule(&setup, call).map(|entry| entry.decision),
                expected,
                "{name} {input}"
            );
        }
    }
}
