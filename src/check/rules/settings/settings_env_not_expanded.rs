//! A value under `env` that counts on the shell to expand it.

use crate::check::rules::prelude::*;
use crate::format::tree::Node;
use crate::format::variables;

pub const RULE: Rule = Rule {
    name: "settings-env-not-expanded",
    severity: Severity::Warning,
    summary: "A value under `env` holds a variable or `~`, which nothing expands.",
    explanation: "\
Values under `env` are used as written. `${HOME}/x` stays that text, and
`$PATH:bin` replaces the real `PATH`.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"env": {"BUILD_CACHE": "${HOME}/.cache/shop"}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"env": {"BUILD_CACHE": "/var/cache/shop"}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        for variable in file.at(&["env"]).into_iter().flat_map(Node::read_members) {
            let value = variable.node.as_str().unwrap_or_default();
            let Some(literal) = shell_syntax(value) else {
                continue;
            };
            let message = format!(
                "values under `env` are not expanded, so `{}` holds the literal text `{literal}`",
                variable.key
            );
            report.at(file, &variable.node.span, message).help(
                "write the value out, or export it to `$CLAUDE_ENV_FILE` from a SessionStart hook",
            );
        }
    }
}

/// What only a shell would expand in the value.
fn shell_syntax(value: &str) -> Option<&str> {
    if let Some(variable) = variables::find(value).find(|it| it.is_deliberate()) {
        Some(&value[variable.span])
    } else if value.starts_with("~/") || value.contains(":~/") {
        Some("~")
    } else if value.contains("$(") {
        Some("$(…)")
    } else {
        None
    }
}
