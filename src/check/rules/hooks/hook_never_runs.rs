//! A well-formed hook that the client never starts.

use super::{at_field, at_key, hook};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::client::{permissions, settings};
use crate::claude::facts::{Event, HandlerType};
use crate::claude::project::Layout;
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-never-runs",
    severity: Severity::Error,
    summary: "A hook is well formed, but its type, \
              its server or `disableAllHooks` keeps it from running.",
    explanation: "\
`prompt` and `agent` handlers run only on the tool, prompt, stop and task
events, and `SessionStart` and `Setup` take only `command` and `mcp_tool`.
`disableAllHooks` switches off the hooks of every scope,
and `allowedHttpHookUrls` every HTTP hook that it doesn't cover.",
    bad: &[hook!(
        "SessionStart",
        "startup",
        r#""type": "prompt", "prompt": "Summarise the open work.""#
    )],
    good: &[hook!(
        "SessionStart",
        "startup",
        r#""type": "command", "command": "git status --short""#
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, event) in cx.hooks() {
        let Some(kind) = hook.handler_type() else {
            continue;
        };
        if !event.handler_types().contains(&kind) {
            let message =
                format!("{event} doesn't support `{kind}` handlers, so this one never runs");
            let supported: Vec<_> = event.handler_types().iter().map(|it| it.name()).collect();
            at_field(report, hook, "type", message)
                .help(format!("use one of {}", supported.join(", ")));
        }
        if event == Event::SessionStart {
            check_start_in_frontmatter(report, hook);
        }
        if let hooks::Source::Skill(skill) = hook.group.source
            && skill.frontmatter.text("context").as_deref() == Some("fork")
        {
            let message = "a skill's hooks don't run in its fork";
            at_key(report, hook.group.source, hook.group.member, message)
                .severity(Severity::Warning)
                .help("declare them in the subagent that `agent` names");
        }
        let text = |key| hook.text(key).unwrap_or_default();
        match kind {
            HandlerType::Command if text("command").trim().is_empty() => {
                let message = "this command is empty, so the hook does nothing";
                at_field(report, hook, "command", message).help("fill it in, or remove the hook");
            }
            HandlerType::Prompt | HandlerType::Agent
                if matches!(event, Event::PermissionRequest | Event::PermissionDenied) =>
            {
                let message = format!("{event} drops the answer of a `{kind}` handler");
                at_field(report, hook, "type", message)
                    .severity(Severity::Warning)
                    .help("move it to PreToolUse, or use a `command` handler");
            }
            HandlerType::Http => check_url(cx, report, hook, text("url")),
            HandlerType::McpTool => check_server(cx, report, hook, text("server")),
            _ => {}
        }
    }
    if let Some((hook, _)) = cx.hooks().next()
        && let Some((file, node)) = settings::effective(cx.setup, &["disableAllHooks"])
        && node.as_bool() == Some(true)
    {
        let shown = cx.show(hook.group.source.path());
        let message =
            format!("`disableAllHooks` is on, so no hook runs, those in {shown} included");
        report
            .at(file, &node.span, message)
            .severity(Severity::Warning)
            .help("remove it");
    }
}

fn check_start_in_frontmatter(report: &mut Report, hook: Hook) {
    let group = hook.group;
    let severity = match group.source {
        hooks::Source::Settings(_) => return,
        hooks::Source::Skill(_) => Severity::Warning,
        hooks::Source::Agent(_) => Severity::Hint,
    };
    let matcher = group.matcher();
    let runs_later = ["compact", "clear", "resume"]
        .iter()
        .any(|source| matcher.matches(source));
    if runs_later && !group.matcher_text().is_empty() {
        return;
    }
    let message = "hooks in frontmatter become active only once it is invoked, \
                   which is after the session's start";
    at_key(report, group.source, group.member, message)
        .severity(severity)
        .help("move this hook to settings");
}

fn check_url(cx: &Context, report: &mut Report, hook: Hook, url: &str) {
    if is_allowed(cx, url) {
        return;
    }
    let message = "no pattern in `allowedHttpHookUrls` covers this address, so the hook never runs";
    let address = url.split('?').next().unwrap_or(url);
    at_field(report, hook, "url", message)
        .severity(Severity::Warning)
        .help(format!("add `{address}` to that list"));
}

fn check_server(cx: &Context, report: &mut Report, hook: Hook, given: &str) {
    let servers: Vec<_> = cx.servers().map(|(_, it)| it.key.as_str()).collect();
    let is_declared = servers.contains(&given);
    if is_declared && hook.group.source.site().layout == Layout::Plugin {
        let message =
            format!("a plugin's server isn't called just `{given}`, so this hook finds none");
        at_field(report, hook, "server", message)
            .severity(Severity::Warning)
            .help(format!("write `plugin:PLUGIN:{given}`"));
    } else if !is_declared && !servers.is_empty() && !given.contains(':') {
        let message =
            format!("`.mcp.json` has no server `{given}`, so this hook fails without blocking");
        let mend = match spelling::nearest(given, servers.iter().copied()) {
            Some(meant) => format!("write `{meant}`"),
            None => "name a configured server".to_owned(),
        };
        at_field(report, hook, "server", message)
            .severity(Severity::Warning)
            .help(mend);
    }
}

/// The lists of all scopes add up, and with none every address is allowed.
fn is_allowed(cx: &Context, url: &str) -> bool {
    let lists: Vec<_> = cx
        .settings_files()
        .filter_map(|file| file.at(&["allowedHttpHookUrls"]))
        .collect();
    let mut patterns = lists
        .iter()
        .flat_map(|list| list.items())
        .filter_map(|pattern| pattern.as_str());
    lists.is_empty()
        || patterns.any(|pattern| {
            permissions::wildcard_matches(&pattern.to_lowercase(), &url.to_lowercase())
        })
}
