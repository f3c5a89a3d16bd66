//! A part of a plugin isn't where Claude Code looks for it.

use crate::check::rules::prelude::*;
use crate::claude::facts::plugin;
use crate::claude::project::Layout;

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

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites() {
        let folder = site.root.join(".claude-plugin");
        let is_declared = |name: &str| {
            let names_it = |manifest| {
                cx.text(&site.root.join(manifest))
                    .contains(&format!(".claude-plugin/{name}"))
            };
            [plugin::MANIFEST, plugin::CATALOGUE]
                .into_iter()
                .any(names_it)
        };
        for (name, entry) in cx
            .list(&folder)
            .into_iter()
            .filter(|_| site.layout == Layout::Plugin)
        {
            if !plugin::PARTS.contains(&&*name) || is_declared(&name) {
                continue;
            }
            let inside = cx.setup.files.walk(&entry.path);
            let is_main = |path: &&std::path::PathBuf| {
                path.extension()
                    .is_some_and(|ending| ending == "md" || ending == "json")
            };
            let Some(path) = inside
                .iter()
                .find(is_main)
                .or(inside.first())
                .or((!entry.is_folder).then_some(&entry.path))
            else {
                continue;
            };
            let to = if name == "hooks.json" {
                "hooks/hooks.json"
            } else {
                &name
            };
            report
                .file(path, format!("Claude Code reads a plugin's `{name}` from its root, so nothing loads from `.claude-plugin/{name}`"))
                .severity(if cx.exists(&site.root.join(to)) { Severity::Warning } else { Severity::Error })
                .help(format!("move it to `{to}`, beside `.claude-plugin/`"));
        }
        for (name, marks) in [
            (
                "plugin.json",
                &["skills", "commands", "agents", "hooks/hooks.json"][..],
            ),
            ("marketplace.json", &[""]),
        ] {
            let places = [
                "",
                ".claude",
                ".claude-plugins",
                "claude-plugin",
                ".claude_plugin",
            ]
            .map(|place| site.root.join(place).join(name));
            for path in places
                .iter()
                .filter(|path| cx.exists(path) && !cx.exists(&folder.join(name)))
            {
                let is_ours = marks.iter().any(|mark| cx.exists(&site.root.join(mark)))
                    && cx.text(path).contains(if name == "plugin.json" {
                        "\"name\""
                    } else {
                        "\"plugins\""
                    });
                if is_ours {
                    report
                        .file(
                            path,
                            format!("Claude Code reads `{name}` only from `.claude-plugin/`, so it ignores this one"),
                        )
                        .severity(Severity::Warning)
                        .help(format!("move it to `.claude-plugin/{name}`"));
                }
            }
        }
    }
}
