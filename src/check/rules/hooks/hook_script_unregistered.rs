//! Hook scripts in a project that declares no hook.

use std::path::Path;

use super::{hook, script};
use crate::check::programs::Language;
use crate::check::rules::prelude::*;
use crate::claude::facts::Event;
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
    // With any hook about, even a broken one, a script may be its helper or be off on purpose.
    if cx.hook_sources().any(|source| source.node().is_some())
        || cx.hook_files().any(|file| file.text.contains("hooks"))
    {
        return;
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        let scripts = cx.list(&site.setup_folder().join("hooks"));
        let mut beside = cx.list(&site.setup_folder());
        beside.retain(|(name, _)| name != "settings.json");
        if scripts
            .iter()
            .chain(&beside)
            .any(|(name, _)| may_declare_hooks(name))
        {
            continue;
        }
        if let Some((_, entry)) = scripts
            .iter()
            .find(|(name, it)| is_hook(cx, name, &it.path))
        {
            let message = "no hook in settings names this script, so Claude Code never runs it";
            report
                .file(&entry.path, message)
                .help("declare it under `hooks` in .claude/settings.json");
        }
    }
}

fn may_declare_hooks(file_name: &str) -> bool {
    file_name.ends_with(".json") || file_name.starts_with("settings")
}

fn is_hook(cx: &Context, name: &str, path: &Path) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    let is_named_after_event = spelling::nearest(stem, Event::names()).is_some();
    Language::of_file(name).is_some()
        && (is_named_after_event || cx.text(path).contains("tool_input"))
}
