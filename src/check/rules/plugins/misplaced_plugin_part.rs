//! A part of a plugin isn't where Claude Code looks for it.

use crate::check::rules::prelude::*;
use crate::claude::facts::plugin;
use crate::claude::project::{Layout, Site};

pub const RULE: Rule = Rule {
    name: "misplaced-plugin-part",
    severity: Severity::Error,
    summary: "A part of a plugin isn't where Claude Code looks for it.",
    explanation: "\
`.claude-plugin/` holds only `plugin.json` and `marketplace.json`, and those two
belong nowhere else. Skills, commands, subagents, hooks and servers go at the
plugin's root.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "team-tools"}"#),
        file(
            ".claude-plugin/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
    ],
    good: &[
        file(".claude-plugin/plugin.json", r#"{"name": "team-tools"}"#),
        file(
            "skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
    ],
    check,
};

/// Where people put a manifest by mistake.
const WRONG_FOLDERS: &[&str] = &[
    "",
    ".claude",
    ".claude-plugins",
    "claude-plugin",
    ".claude_plugin",
];

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites() {
        if site.layout == Layout::Plugin {
            check_parts(cx, report, site);
        }
        let parts = ["skills", "commands", "agents", "hooks/hooks.json"];
        if parts.iter().any(|part| cx.exists(&site.root.join(part))) {
            check_manifest(cx, report, site, "plugin.json", "name");
        }
        check_manifest(cx, report, site, "marketplace.json", "plugins");
    }
}

/// Reports the parts that lie inside `.claude-plugin/`.
fn check_parts(cx: &Context, report: &mut Report, site: &Site) {
    for (name, entry) in cx.list(&site.root.join(".claude-plugin")) {
        let place = format!(".claude-plugin/{name}");
        let names_it = |manifest| cx.text(&site.root.join(manifest)).contains(&place);
        if !plugin::PARTS.contains(&&*name)
            || names_it(plugin::MANIFEST)
            || names_it(plugin::CATALOGUE)
        {
            continue;
        }
        let files = if entry.is_folder {
            cx.setup.files.walk(&entry.path)
        } else {
            vec![entry.path]
        };
        let main = files.iter().find(|path| {
            path.extension()
                .is_some_and(|it| it == "md" || it == "json")
        });
        let Some(path) = main.or(files.first()) else {
            continue;
        };
        let to = if name == "hooks.json" {
            "hooks/hooks.json"
        } else {
            &name
        };
        let inside = path.strip_prefix(site.root.join(".claude-plugin"));
        let is_copy = inside.is_ok_and(|inside| cx.exists(&site.root.join(inside)));
        let severity = if is_copy {
            Severity::Hint
        } else if cx.exists(&site.root.join(to)) {
            Severity::Warning
        } else {
            Severity::Error
        };
        let message = format!(
            "Claude Code reads a plugin's `{name}` from its root, so nothing loads from `{place}`"
        );
        report
            .file(path, message)
            .severity(severity)
            .help(format!("move it to `{to}`, beside `.claude-plugin/`"));
    }
}

/// Reports a manifest outside `.claude-plugin/`. Holding `key` tells it from other products' files.
fn check_manifest(cx: &Context, report: &mut Report, site: &Site, name: &str, key: &str) {
    if cx.exists(&site.root.join(".claude-plugin").join(name)) {
        return;
    }
    for folder in WRONG_FOLDERS {
        let path = site.root.join(folder).join(name);
        let text = cx.text(&path);
        let has_foreign_schema = text.contains("\"$schema\"") && !text.contains("claude");
        if text.contains(&format!("\"{key}\"")) && !has_foreign_schema {
            let message = format!(
                "Claude Code reads `{name}` only from `.claude-plugin/`, so it ignores this one"
            );
            report
                .file(&path, message)
                .severity(Severity::Warning)
                .help(format!("move it to `.claude-plugin/{name}`"));
        }
    }
}
