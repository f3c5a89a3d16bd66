//! A well-formed hook that the client never starts.

use super::{at_field, at_key, hook};
use crate::check::rules::prelude::*;
use crate::claude::client::{hooks, permissions, settings};
use crate::claude::project::Layout;
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-never-runs",
    severity: Severity::Error,
    summary: "A hook is well formed, but its type, its server or `disableAllHooks` keeps it from running.",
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
        let kind = hook.text("type").unwrap_or_default();
        if !event.handler_types.contains(&kind) {
            at_field(
                report,
                hook,
                "type",
                format!(
                    "{} doesn't support `{kind}` handlers, so this one never runs",
                    event.name
                ),
            )
            .help(format!("use one of {}", event.handler_types.join(", ")));
        }
        if kind == "command"
            && hook
                .text("command")
                .is_some_and(|command| command.trim().is_empty())
        {
            at_field(
                report,
                hook,
                "command",
                "this command is empty, so the hook does nothing",
            )
            .help("fill it in, or remove the hook");
        }
        if let Some(url) = hook
            .text("url")
            .filter(|url| kind == "http" && !is_allowed(cx, url))
        {
            at_field(
                report,
                hook,
                "url",
                "no pattern in `allowedHttpHookUrls` covers this address, so the hook never runs",
            )
            .severity(Severity::Warning)
            .help(format!(
                "add `{}` to that list",
                url.split('?').next().unwrap_or(url)
            ));
        }
        let is_in_frontmatter = !matches!(hook.group.source, hooks::Source::Settings(_));
        let is_only_at_start = ["compact", "clear", "resume"]
            .iter()
            .all(|source| !hook.group.matcher().matches(source));
        if is_in_frontmatter
            && event.name == "SessionStart"
            && (is_only_at_start || hook.group.matcher_text().is_empty())
        {
            at_key(
                report,
                hook.group.source,
                hook.group.member,
                "hooks in frontmatter become active only once it is invoked, which is after the session's start",
            )
            .severity(if matches!(hook.group.source, hooks::Source::Skill(_)) {
                Severity::Warning
            } else {
                Severity::Hint
            })
            .help("move this hook to settings");
        }
        let Some(given) = hook.text("server").filter(|_| kind == "mcp_tool") else {
            continue;
        };
        let servers: Vec<_> = cx
            .servers()
            .map(|(_, server)| server.key.as_str())
            .collect();
        if hook.group.source.site().layout == Layout::Plugin && servers.contains(&given) {
            at_field(
                report,
                hook,
                "server",
                format!("a plugin's server isn't called just `{given}`, so this hook finds none"),
            )
            .severity(Severity::Warning)
            .help(format!("write `plugin:PLUGIN:{given}`"));
        } else if !servers.is_empty() && !servers.contains(&given) && !given.contains(':') {
            let meant = spelling::nearest(given, servers.iter().copied());
            at_field(
                report,
                hook,
                "server",
                format!("`.mcp.json` has no server `{given}`, so this hook fails without blocking"),
            )
            .severity(Severity::Warning)
            .help(meant.map_or("name a configured server".into(), |meant| {
                format!("write `{meant}`")
            }));
        }
    }
    if let Some((hook, _)) = cx.hooks().next()
        && let Some((file, node)) = settings::effective(cx.setup, &["disableAllHooks"])
        && node.as_bool() == Some(true)
    {
        let message = format!(
            "`disableAllHooks` is on, so no hook runs, those in {} included",
            cx.show(hook.group.source.path())
        );
        report
            .at(file, &node.span, message)
            .severity(Severity::Warning)
            .help("remove it");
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
