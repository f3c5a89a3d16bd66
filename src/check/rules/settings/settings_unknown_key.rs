//! A key that is misspelt, misplaced or borrowed from elsewhere.

use super::{Setting, could_wake, respell, settings_of};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Event, settings};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "settings-unknown-key",
    severity: Severity::Error,
    summary: "A settings key is misspelt, at the wrong level, \
              or belongs to another file or product.",
    explanation: "\
The client passes over a key that it doesn't know. A known slip is an error, a
near miss a warning, and any other key only a hint, since it may be newer than
claudegen.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permission": {"deny": ["Read(./.env)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)"]}}"#,
    )],
    check,
};

/// Keys that people expect to work, and where their content belongs.
#[rustfmt::skip]
const BORROWED: &[(&[&str], &str)] = &[
    (&["mcpServers", "mcp", "servers", "mcp_servers"],
        "move the servers to `.mcp.json`, or run `claude mcp add`"),
    (&["allowedTools", "allowed-tools", "allowed_tools", "allowedCommands", "autoApprove",
        "allowlist", "allowed", "whitelist"], "list the rules under `permissions.allow`"),
    (&["disallowedTools", "disallowed-tools", "deniedTools", "blockedTools", "blockedCommands",
        "denylist", "denied", "block", "blocked", "disallow", "blacklist"],
        "list the rules under `permissions.deny`"),
    (&["ignorePatterns", "ignore", "exclude", "excludePatterns"],
        "add a `Read(path)` rule for each to `permissions.deny`"),
    (&["permissionMode", "mode", "dangerouslySkipPermissions"], "set `permissions.defaultMode`"),
    (&["systemPrompt", "appendSystemPrompt", "customInstructions", "instructions", "rules"],
        "put the text in CLAUDE.md or an output style"),
    (&["environment", "envVars", "environmentVariables"], "name it `env`"),
    (&["defaultModel"], "name it `model`"),
    (&["effort", "reasoningEffort"], "name it `effortLevel`"),
    (&["plugins"], "list them under `enabledPlugins`"),
    (&["agents", "subagents", "skills", "commands", "customCommands"],
        "write each as a Markdown file under `.claude/`"),
    (&["disabledMcpServers", "enabledMcpServers"],
        "use `disabledMcpjsonServers` or `enabledMcpjsonServers`"),
    (&["autoUpdates"], "set `DISABLE_AUTOUPDATER` under `env`"),
    (&["apiKey"], "use `apiKeyHelper`, or set ANTHROPIC_API_KEY in your shell"),
];

/// Earlier releases wrote this into user settings by themselves.
const WRITTEN_BY_CLIENT: &str = "feedbackSurveyState";

/// The objects between which keys are most often mixed up.
const LEVELS: &[&[&str]] = &[
    &[],
    &["permissions"],
    &["sandbox"],
    &["sandbox", "network"],
    &["sandbox", "filesystem"],
];

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        for setting in file
            .root
            .iter()
            .flat_map(settings_of)
            .filter(|setting| setting.key.is_none())
        {
            let name = setting.member.key.as_str();
            // Other rules say more about events and about the keys of `.claude.json`.
            let is_elsewhere =
                Event::find(name).is_some() || settings::CLIENT_STATE_KEYS.contains(&name);
            if is_elsewhere
                || !name.starts_with(char::is_alphabetic)
                || matches!(name, "comment" | "description")
                || name == WRITTEN_BY_CLIENT
            {
                continue;
            }
            let (severity, mend, fix) = diagnose(&setting);
            let message = match severity {
                Severity::Hint => format!("`{}` is no setting that claudegen knows", setting.path),
                _ => format!(
                    "Claude Code reads no `{}` at this place, \
                     so it ignores the key and all it holds",
                    setting.path
                ),
            };
            let node = &setting.member.node;
            let is_empty = (node.is_map() || node.is_list())
                && node.members().is_empty()
                && node.items().is_empty();
            report
                .at(file, &setting.member.key_span, message)
                .severity(if is_empty { Severity::Hint } else { severity })
                .help(mend)
                .fix(fix);
        }
    }
}

fn diagnose(setting: &Setting) -> (Severity, String, Option<Fix>) {
    let name = setting.member.key.as_str();
    if let Some((_, mend)) = BORROWED.iter().find(|(names, _)| names.contains(&name)) {
        return (Severity::Error, (*mend).into(), None);
    }
    let mut places = LEVELS.iter().map(|level| [level, &[name][..]].concat());
    if let Some(place) = places.find(|place| settings::find(place).is_some()) {
        let mend = match place[..] {
            [_] => "move it to the top level".into(),
            _ => format!("move it to `{}`", place.join(".")),
        };
        return (Severity::Error, mend, None);
    }
    if let Some(meant) = spelling::nearest(name, setting.siblings.iter().map(|key| key.name)) {
        let is_same_word = name.replace(['-', '_'], "").eq_ignore_ascii_case(meant);
        let fix = setting.parent.get(meant).is_none().then(|| {
            let wakes = could_wake(&format!("{meant} {}", setting.member.node.to_json()));
            respell(&setting.member.key_span, meant).waking_if(wakes)
        });
        let severity = if is_same_word {
            Severity::Error
        } else {
            Severity::Warning
        };
        return (severity, format!("write `{meant}`"), fix);
    }
    if name.contains('_') && !name.contains(char::is_lowercase) {
        return (
            Severity::Warning,
            "move the variable under `env`".into(),
            None,
        );
    }
    (
        Severity::Hint,
        "remove it, unless a newer Claude Code or another tool reads it".into(),
        None,
    )
}
