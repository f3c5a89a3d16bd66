//! A setting that the client named by `--client-version` lacks.

use super::settings_of;
use crate::check::rules::prelude::*;
use crate::claude::facts::Version;

pub const RULE: Rule = Rule {
    name: "settings-need-newer-client",
    severity: Severity::Warning,
    summary: "With `--client-version`: a setting is newer than that client.",
    explanation: "\
An older client passes over a key that it doesn't know yet, and rejects the
whole file for a value that it doesn't know yet.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"workflowSizeGuideline": "small"}"#,
    )],
    good: &[file(".claude/settings.json", r#"{"language": "japanese"}"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let Some(client) = cx.options.client_version else {
        return;
    };
    for file in cx.settings_files() {
        for setting in file.root.iter().flat_map(settings_of) {
            let (what, since, effect) = match (setting.path.as_str(), setting.member.node.as_str())
            {
                ("permissions.defaultMode", Some("manual")) => (
                    "manual",
                    Some(Version::MANUAL_MODE),
                    "rejects the whole file",
                ),
                (path, _) => (path, setting.key.and_then(|key| key.since), "ignores it"),
            };
            if let Some(since) = since.filter(|since| client < *since) {
                report
                    .at(
                        file,
                        &setting.member.key_span,
                        format!("`{what}` arrived in {since}, so Claude Code {client} {effect}"),
                    )
                    .help(format!("update Claude Code to {since} or later"));
            }
        }
    }
}
