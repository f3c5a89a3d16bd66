//! A plugin holds something that plugins can't ship.

use crate::check::rules::prelude::*;
use crate::claude::facts::plugin;
use crate::claude::project::{Document, JsonFile, Site};
use crate::system::git;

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
        check_memory(cx, report, &manifest.site);
        check_project_folder(cx, report, manifest);
        check_rules(cx, report, &manifest.site);
    }
}

fn documents<'a>(cx: &'a Context) -> impl Iterator<Item = &'a Document> {
    Role::ALL.iter().flat_map(|role| role.documents(cx.setup))
}

fn check_memory(cx: &Context, report: &mut Report, site: &Site) {
    let memory = site.root.join("CLAUDE.md");
    let text = cx.text(&memory).to_lowercase();
    let is_for_developers = FOR_DEVELOPERS.iter().any(|word| text.contains(word))
        || cx.exists(&site.root.join(".claude"));
    let is_project_memory = is_for_developers && git::is_root(&site.root);
    if text.trim().is_empty() || is_project_memory {
        return;
    }
    let severity = if is_for_developers {
        Severity::Hint
    } else {
        Severity::Warning
    };
    let message = "a plugin's CLAUDE.md is not loaded for the people who install it";
    report
        .file(&memory, message)
        .severity(severity)
        .help("put what they need in a skill");
}

/// Reports a plugin whose only parts are in its `.claude` folder.
fn check_project_folder(cx: &Context, report: &mut Report, manifest: &JsonFile) {
    let root = &manifest.site.root;
    let mut parts = plugin::PARTS.iter().chain(&["SKILL.md"]);
    let has_parts = parts.any(|part| cx.exists(&root.join(part)))
        || plugin::PATH_KEYS
            .iter()
            .any(|(key, _)| manifest.at(&[key]).is_some());
    // A marketplace beside the manifest says itself what is shipped.
    if has_parts || cx.exists(&root.join(plugin::CATALOGUE)) {
        return;
    }
    let project_folder = root.join(".claude");
    if let Some(document) = documents(cx).find(|it| it.path.starts_with(&project_folder)) {
        let message = "a plugin ships nothing from `.claude/`, and this one has no parts elsewhere";
        report
            .file(&document.path, message)
            .help("move `skills/`, `agents/` and `commands/` up to the plugin's root");
    }
}

fn check_rules(cx: &Context, report: &mut Report, site: &Site) {
    let files = cx.setup.files.walk(&site.root.join("rules"));
    let mut rules = files
        .iter()
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    let Some(first) = rules.next() else {
        return;
    };
    let is_referred_to = documents(cx).any(|it| it.site == *site && it.text.contains("rules/"));
    if !is_referred_to && !cx.serves_other_products(site) {
        report
            .file(first, "Claude Code loads no rules from a plugin")
            .help("make each a skill, which can have `paths` too");
    }
}
