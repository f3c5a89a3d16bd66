//! A setting in a file from which the client does not take it.

use super::settings_of;
use crate::check::rules::prelude::*;
use crate::claude::client::settings::is_read_in;
use crate::claude::facts::shape::Reach;
use crate::claude::facts::{Scope, settings};
use crate::claude::project::JsonFile;
use crate::format::Span;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "settings-wrong-scope",
    severity: Severity::Error,
    summary: "A setting stands in a file or scope from which the client does not take it.",
    explanation: "\
Some keys are read only from managed settings, from user settings or from
`~/.claude.json`, so that a cloned repository can't set them. Anywhere else they
have no effect.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"defaultMode": "auto"}}"#,
    )],
    good: &[file(
        "~/.claude/settings.json",
        r#"{"permissions": {"defaultMode": "auto"}}"#,
    )],
    check,
};

const USER_FILE: &str = "~/.claude/settings.json";

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        for (span, what, place) in misplaced(file) {
            let message = format!(
                "{what} has no effect in {} settings: Claude Code reads it only from {place}",
                file.scope
            );
            report
                .at(file, span, message)
                .help(format!("move it to {place}"));
        }
    }
}

/// Each misplaced thing: its span, its name, and where it would work.
fn misplaced(file: &JsonFile) -> Vec<(&Span, String, &'static str)> {
    let mut found = Vec::new();
    for setting in file.root.iter().flat_map(settings_of) {
        let place = match setting
            .key
            .map(|key| key.reach)
            .filter(|reach| !is_read_in(*reach, file.scope))
        {
            Some(Reach::Managed) => "managed settings",
            Some(Reach::Personal) => "user or local settings",
            Some(_) => USER_FILE,
            None if settings::CLIENT_STATE_KEYS.contains(&setting.path.as_str()) => {
                "~/.claude.json"
            }
            None => continue,
        };
        found.push((
            &setting.member.key_span,
            format!("`{}`", setting.path),
            place,
        ));
    }
    let is_user = file.scope == Scope::User;
    if !is_user
        && let Some(node) = file.at(&["permissions", "defaultMode"])
        && let Some(mode) = node
            .as_str()
            .filter(|mode| settings::USER_ONLY_MODES.contains(mode))
    {
        found.push((&node.span, format!("the `defaultMode` {mode}"), USER_FILE));
    }
    for variable in file.at(&["env"]).into_iter().flat_map(Node::read_members) {
        let place = match variable.key.as_str() {
            name if settings::RESERVED_VARIABLES.contains(&name) => "the environment it starts in",
            name if settings::USER_ONLY_VARIABLES.contains(&name) && !is_user => USER_FILE,
            _ => continue,
        };
        found.push((&variable.key_span, format!("`{}`", variable.key), place));
    }
    found
}
