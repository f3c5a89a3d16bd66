//! Hook scripts in a project that declares no hook.

use super::{hook, script};
use crate::check::programs::Language;
use crate::check::rules::prelude::*;
use crate::claude::facts::events::EVENTS;
use crate::claude::project::Layout;
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-script-unregistered",
    severity: Severity::Warning,
    summary: "`.claude/hooks` holds a hook script, but no hook is declared.",
    explanation: "\
Unlike git, Claude Code runs nothing for being in a `hooks` folder. A script
runs only when a hook in settings names it.",
    bad: &[script!(
        "jq -r .tool_input.file_path | xargs prettier --write"
    )],
    good: &[
        hook!("PostToolUse", "Edit|Write"),
        script!(r#"jq -r .tool_input.file_path | xargs prettier --write"#),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    // With any hook about, even a broken one, a script may be its helper or be switched off on purpose.
    let is_hook_file = |name: &str| name.ends_with(".json") || name.starts_with("settings");
    if cx.hook_sources().any(|source| source.node().is_some())
        || cx.hook_files().any(|file| file.text.contains("hooks"))
    {
        return;
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        let entries = cx.list(&site.setup_folder().join("hooks"));
        let strays = cx
            .list(&site.setup_folder())
            .into_iter()
            .filter(|(name, _)| name != "settings.json");
        if entries
            .iter()
            .cloned()
            .chain(strays)
            .any(|(name, _)| is_hook_file(&name))
        {
            continue;
        }
        let is_hook = |name: &str, path| {
            let is_named_after_event = spelling::nearest(
                name.split('.').next().unwrap_or(name),
                EVENTS.iter().map(|event| event.name),
            )
            .is_some();
            Language::of_file(name).is_some()
                && (is_named_after_event || cx.text(path).contains("tool_input"))
        };
        if let Some((_, entry)) = entries
            .iter()
            .find(|(name, entry)| is_hook(name, &entry.path))
        {
            report
                .file(
                    &entry.path,
                    "no hook in settings names this script, so Claude Code never runs it",
                )
                .help("declare it under `hooks` in .claude/settings.json");
        }
    }
}
