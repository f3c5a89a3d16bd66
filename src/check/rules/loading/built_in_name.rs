//! A skill or command has the name of one of Claude Code's own.

use crate::check::rules::prelude::*;
use crate::claude::facts::names;

pub const RULE: Rule = Rule {
    name: "built-in-name",
    severity: Severity::Warning,
    summary: "A skill or command has the name of one of Claude Code's own.",
    explanation: "\
Under one name there is room for one command. A skill called `compact` or
`clear` takes the place of the built-in one or loses to it. Replacing a bundled
skill such as `code-review` or `verify` is supported, so that is only a hint.",
    bad: &[file(
        ".claude/commands/compact.md",
        "Shorten this function.\n",
    )],
    good: &[file(
        ".claude/commands/shorten.md",
        "Shorten this function.\n",
    )],
    check,
};

/// Built-in commands that people can't do without.
const ESSENTIAL: &[&str] = &[
    "clear",
    "compact",
    "config",
    "context",
    "exit",
    "help",
    "init",
    "login",
    "logout",
    "mcp",
    "memory",
    "model",
    "permissions",
    "resume",
    "rewind",
];

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        let name = skill.slug.as_str();
        if skill.is_in_plugin() || !names::BUILT_IN_COMMANDS.contains(&name) {
            continue;
        }
        let message = format!(
            "`/{name}` is also one of Claude Code's own commands, \
             and only one of the two answers to it"
        );
        let mend = format!(
            "rename this {}, unless it is meant to replace that one",
            skill.role
        );
        let found = report.file(&skill.path, message).help(mend);
        if !ESSENTIAL.contains(&name) {
            found.severity(Severity::Hint);
        }
    }
}
