//! Which permission rules and `if` conditions one tool call meets.

use std::path::Path;

use super::hook_io::{Decision, ToolCall};
use super::permissions::{self, Anchors, Entry, Rule, wildcard_matches};
use super::settings;
use crate::claude::facts::tools;
use crate::claude::project::Setup;
use crate::program::shell::{self, RedirectKind, Simple};
use crate::system::disk;

/// Programs that the client looks past, to the command that they start.
const WRAPPERS: &[&str] = &[
    "builtin", "command", "env", "nice", "noglob", "nohup", "stdbuf", "time", "timeout", "xargs",
];

/// The programs whose file arguments the client holds against path rules, and the tools of those rules.
const FILE_PROGRAMS: &[(&[&str], &[&str])] = &[
    (&["cat", "head", "tail", "sed"], &["Read"]),
    (&["rm", "tee", "touch"], &["Edit"]),
    (&["mv"], &["Read", "Edit"]),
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
    // One command is enough to deny a line or to ask about it, but allowing it takes a rule for each.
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
    if let Some(file) = call.file() {
        let applies = match rule.tool {
            "Edit" => tools::EDITING.contains(&call.name),
            "Read" => {
                call.name == "Read" || (decision == Decision::Deny && call.name != "NotebookEdit")
            }
            _ => false,
        };
        return applies && rule.covers_path(file, decision, anchors);
    }
    let is_value = |key: &str, pattern: &str| {
        let value = call.input.get(key).map(|value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        });
        value.is_some_and(|value| wildcard_matches(pattern, &value))
    };
    rule.names_tool(call.name)
        && match (call.name, specifier.split_once(':')) {
            ("WebFetch", Some(("domain", domain))) => {
                let host = call
                    .text("url")
                    .and_then(|url| url.split_once("://")?.1.split(['/', ':', '?']).next());
                host.is_some_and(|host| {
                    wildcard_matches(&domain.to_lowercase(), &host.to_lowercase())
                })
            }
            (_, Some((key, value))) if call.input.contains_key(key.trim()) => {
                decision != Decision::Allow
                    && key.trim() != "command"
                    && is_value(key.trim(), value.trim())
            }
            _ => ["skill", "subagent_type"]
                .iter()
                .any(|key| is_value(key, specifier.trim_end_matches(" *"))),
        }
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
    let covers = |name: &String| {
        rule.covers_path(
            &disk::normalise(&anchors.start.join(name)),
            decision,
            anchors,
        )
    };
    decision != Decision::Allow
        && rule.specifier.is_some()
        && files(command, &words, rule.tool).iter().any(covers)
}

/// The command's words without its wrappers. Only a rule that refuses also sees through a path to the program.
fn unwrapped(command: &Simple, decision: Decision) -> Vec<String> {
    let mut words = command.arguments();
    if words
        .first()
        .is_some_and(|first| WRAPPERS.contains(&first.as_str()))
    {
        let is_wrapping = |word: &&String| {
            WRAPPERS.contains(&word.as_str())
                || word.contains('=')
                || word.starts_with(|c: char| c == '-' || c.is_numeric())
        };
        words.drain(..words.iter().take_while(is_wrapping).count());
    }
    if let Some(program) = words
        .first_mut()
        .filter(|it| decision != Decision::Allow && Path::new(it).has_root())
    {
        *program = shell::program_name(program).to_owned();
    }
    words
}

/// The files of a command that rules for `tool` are held against.
fn files(command: &Simple, words: &[String], tool: &str) -> Vec<String> {
    let program = words.first().map_or("", String::as_str);
    let operands = words
        .iter()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .cloned();
    let is_listed = FILE_PROGRAMS
        .iter()
        .any(|(programs, tools)| programs.contains(&program) && tools.contains(&tool));
    let mut files: Vec<_> = match (program, tool) {
        ("cp", "Edit") => operands.rev().take(1).collect(),
        ("sed", "Edit") if words.iter().any(|word| word.starts_with("-i")) => operands.collect(),
        _ => operands.filter(|_| is_listed).collect(),
    };
    let written = command
        .redirects
        .iter()
        .filter(|it| matches!(it.kind, RedirectKind::Write | RedirectKind::Append));
    files.extend(
        written
            .filter(|_| tool == "Edit")
            .map(|redirect| redirect.target.text()),
    );
    files
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rules_decide_as_they_do_in_the_client() {
        let rules = json!({"permissions": {"allow": ["Bash(go *)"], "ask": ["WebFetch(domain:*.example.com)"],
            "deny": ["Bash(git push *)", "Edit(/data/**)", "Read(.env)", "Write(/out/**)"]}});
        let setup =
            crate::testing::setup_of([(".claude/settings.json", rules.to_string().as_str())]);
        let (deny, file) = (
            Some(Decision::Deny),
            |name| json!({"file_path": setup.places.root.join(name)}),
        );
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
