//! A plugin holds something that plugins can't ship.

use crate::check::rules::prelude::*;
use crate::claude::facts::plugin;

pub const RULE: Rule = Rule {
    name: "not-shipped",
    severity: Severity::Warning,
    summary: "A plugin holds something that plugins can't ship.",
    explanation: "\
People who install a plugin don't get its CLAUDE.md or its `rules/`. Put
instructions in a skill, and limits in a hook. A CLAUDE.md on working on the
plugin itself is only a hint.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "team-tools"}"#),
        file("rules/api.md", "Validate every request.\n"),
    ],
    good: &[
        file(".claude-plugin/plugin.json", r#"{"name": "team-tools"}"#),
        file(
            "skills/api/SKILL.md",
            "---\ndescription: Conventions for request handlers.\n---\nValidate every request.\n",
        ),
    ],
    check,
};

/// Words that show instructions to be for the plugin's own developers.
const FOR_DEVELOPERS: &[&str] = &[
    "plugin",
    "this repo",
    "contribut",
    "marketplace",
    "skill",
    "agents.md",
];

fn check(cx: &Context, report: &mut Report) {
    for manifest in cx.setup.manifests() {
        let site = &manifest.site;
        let memory = site.root.join("CLAUDE.md");
        let text = cx.text(&memory).to_lowercase();
        let is_for_developers = FOR_DEVELOPERS.iter().any(|word| text.contains(word))
            || cx.exists(&site.root.join(".claude"));
        let is_project_memory = is_for_developers && cx.exists(&site.root.join(".git"));
        if !text.trim().is_empty() && !is_project_memory {
            report
                .file(
                    &memory,
                    "a plugin's CLAUDE.md is not loaded for the people who install it",
                )
                .severity(if is_for_developers {
                    Severity::Hint
                } else {
                    Severity::Warning
                })
                .help("put what they need in a skill");
        }
        let is_empty = plugin::PARTS
            .iter()
            .chain(&["SKILL.md"])
            .all(|part| !cx.exists(&site.root.join(part)))
            && plugin::PATH_KEYS
                .iter()
                .all(|(key, _)| manifest.at(&[key]).is_none());
        let in_project = Role::ALL
            .iter()
            .flat_map(|role| role.documents(cx.setup))
            .find(|it| it.site.root == site.root);
        if let Some(document) = in_project.filter(|_| is_empty) {
            report
                .file(
                    &document.path,
                    "a plugin ships nothing from `.claude/`, and this one has no parts elsewhere",
                )
                .help("move `skills/`, `agents/` and `commands/` up to the plugin's root");
        }
        let rules = cx.setup.files.walk(&site.root.join("rules"));
        let is_referred_to = || {
            Role::ALL
                .iter()
                .flat_map(|role| role.documents(cx.setup))
                .any(|it| it.site == *site && it.text.contains("rules/"))
        };
        if let Some(first) = rules
            .iter()
            .find(|path| path.extension().is_some_and(|ending| ending == "md"))
            .filter(|_| !is_referred_to())
        {
            report
                .file(first, "Claude Code loads no rules from a plugin")
                .help("make each a skill, which can have `paths` too");
        }
    }
}
