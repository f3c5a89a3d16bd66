//! A marketplace can't be added, or lists a plugin that can't be installed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{is_bad_name, parsed, paths_under};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Scope, plugin};
use crate::claude::project::{JsonFile, Layout};
use crate::format::json;
use crate::format::tree::Node;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "invalid-marketplace",
    severity: Severity::Error,
    summary: "A marketplace can't be added, or lists a plugin that can't be installed.",
    explanation: "\
`marketplace.json` needs `name`, `owner.name` and `plugins`, each with a `name`
and a `source`. A local source starts with `./`, from the folder that holds
`.claude-plugin/`. A remote one is an object such as `{\"source\": \"github\",
\"repo\": \"owner/name\"}`. A plugin's own `version` wins over its entry's.",
    bad: &[
        file(
            ".claude-plugin/marketplace.json",
            r#"{"name": "team", "owner": {"name": "Team"},
 "plugins": [{"name": "tools", "source": "tools"}]}"#,
        ),
        file(
            "tools/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
    ],
    good: &[
        file(
            "tools/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
        file(
            ".claude-plugin/marketplace.json",
            r#"{"name": "team", "owner": {"name": "Team"},
 "plugins": [{"name": "tools", "source": "./tools"}]}"#,
        ),
    ],
    check,
};

const REFUSED: &str = "so Claude Code refuses the marketplace";
const UNINSTALLABLE: &str = "so this plugin can't be installed";

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites().filter(|site| site.layout == Layout::Plugin) {
        let path = site.root.join(plugin::CATALOGUE);
        let Some(file) = JsonFile::load(&cx.setup.files, site, Scope::Project, path) else {
            continue;
        };
        let Some(root) = parsed(report, &file, REFUSED) else {
            continue;
        };
        check_shape(report, &file, root);
        let entries = root.get("plugins").map_or(&[][..], Node::items);
        check_names(report, &file, root, entries);
        for entry in entries {
            let Some(source) = entry.get("source") else {
                continue;
            };
            if source.is_map() {
                check_remote(report, &file, source);
            } else if let Some(folder) = local_folder(cx, report, &file, source) {
                check_paths(cx, report, &file, entry, &folder);
                check_against_manifest(cx, report, &file, entry, &folder);
            }
        }
    }
}

fn check_shape(report: &mut Report, file: &JsonFile, root: &Node) {
    for mismatch in plugin::CATALOGUE_SHAPE.mismatches("", root) {
        let effect = if mismatch.path.starts_with("plugins[") {
            UNINSTALLABLE
        } else {
            REFUSED
        };
        let problem = mismatch
            .problem()
            .replace("`` lacks", "the marketplace lacks");
        report
            .at(file, &mismatch.node.span, format!("{problem}, {effect}"))
            .help(format!("give it {}", mismatch.wanted.describe()));
    }
}

fn check_names(report: &mut Report, file: &JsonFile, root: &Node, entries: &[Node]) {
    let plugin_names = || entries.iter().filter_map(|entry| entry.get("name"));
    for name in plugin_names().chain(root.get("name")) {
        if is_bad_name(name) {
            let message =
                "this name is empty or holds a space, `:`, `@` or `/`, which Claude Code refuses";
            report
                .at(file, &name.span, message)
                .help("write it in kebab-case");
        }
    }
    let owner = root
        .get("owner")
        .map_or("", |owner| &file.text[owner.span.clone()]);
    if let Some(name) = root.get("name")
        && plugin::RESERVED_MARKETPLACES.contains(&name.as_str().unwrap_or_default())
        && !owner.to_lowercase().contains("anthropic")
    {
        let message = format!("this name is reserved for Anthropic, {REFUSED}");
        report.at(file, &name.span, message).help("choose another");
    }
    let mut seen = FxHashSet::default();
    for name in plugin_names() {
        if !seen.insert(name.as_str()) {
            let message = format!("an earlier plugin has the same name, {UNINSTALLABLE}");
            report
                .at(file, &name.span, message)
                .help("give each its own");
        }
    }
}

fn check_remote(report: &mut Report, file: &JsonFile, source: &Node) {
    let kind = source.get("source").and_then(Node::as_str);
    let Some((_, required)) = plugin::SOURCES.iter().find(|(name, _)| Some(*name) == kind) else {
        let kinds: Vec<_> = plugin::SOURCES.iter().map(|(name, _)| *name).collect();
        let kinds = kinds.join(", ");
        let message = format!("this source's `source` is none of {kinds}, {UNINSTALLABLE}");
        report
            .at(file, &source.span, message)
            .help("use one of those; `url` is for any git repository");
        return;
    };
    let is_hash = |sha: &str| sha.len() == 40 && sha.chars().all(|c| c.is_ascii_hexdigit());
    if let Some(key) = required.iter().find(|key| source.get(key).is_none()) {
        let message = format!("this source lacks `{key}`, {UNINSTALLABLE}");
        report
            .at(file, &source.span, message)
            .help(format!("add `{key}`"));
    } else if let Some(sha) = source.get("sha")
        && !sha.as_str().is_some_and(is_hash)
    {
        let message = format!("`sha` must be a full 40-character commit hash, {UNINSTALLABLE}");
        report
            .at(file, &sha.span, message)
            .help("write it in full, or use `ref`");
    }
}

/// The folder that a path names, if it is a sound one.
fn local_folder(
    cx: &Context,
    report: &mut Report,
    file: &JsonFile,
    source: &Node,
) -> Option<PathBuf> {
    let written = source.as_str()?;
    let is_bare_name = !written.contains('/') && written != ".";
    let base = match file.at(&["metadata", "pluginRoot"]) {
        Some(base) if is_bare_name => base.as_str(),
        _ => None,
    };
    let folder = disk::normalise(&file.site.root.join(base.unwrap_or_default()).join(written));
    let (cause, mend) = if written.split('/').any(|part| part == "..") {
        (
            "holds `..`",
            "write it from the folder that holds `.claude-plugin/`",
        )
    } else if base.is_none() && !written.starts_with("./") && written != "." {
        (
            "doesn't start with `./`",
            "start a local path with `./`, or give a remote source as an object",
        )
    } else if !cx.exists(&folder) {
        (
            "doesn't exist",
            "write it from the folder that holds `.claude-plugin/`",
        )
    } else {
        return Some(folder);
    };
    report
        .at(
            file,
            &source.span,
            format!("the source `{written}` {cause}, {UNINSTALLABLE}"),
        )
        .help(mend);
    None
}

fn check_paths(cx: &Context, report: &mut Report, file: &JsonFile, entry: &Node, folder: &Path) {
    for (key, _) in plugin::PATH_KEYS {
        for node in paths_under(entry, key) {
            let path = node.as_str().unwrap_or_default();
            if path.starts_with("./") && !cx.exists(&disk::normalise(&folder.join(path))) {
                let message =
                    format!("this path under `{key}` doesn't exist, so nothing loads from it");
                report
                    .at(file, &node.span, message)
                    .help("write it from the plugin's `source`");
            }
        }
    }
}

fn check_against_manifest(
    cx: &Context,
    report: &mut Report,
    file: &JsonFile,
    entry: &Node,
    folder: &Path,
) {
    let Ok(manifest) = json::parse(&cx.text(&folder.join(plugin::MANIFEST))) else {
        return;
    };
    if let Some(listed) = entry.get("version")
        && let Some(own) = manifest.get("version").and_then(Node::as_str)
        && listed.as_str() != Some(own)
    {
        let message =
            format!("the plugin's own manifest says {own} and wins, so this `version` is ignored");
        report
            .at(file, &listed.span, message)
            .severity(Severity::Hint)
            .help("keep the version in plugin.json alone");
    }
    let has_parts = |node: &Node| {
        plugin::PATH_KEYS
            .iter()
            .any(|(key, _)| node.get(key).is_some())
    };
    if let Some(strict) = entry.get("strict")
        && strict.as_bool() == Some(false)
        && has_parts(entry)
        && has_parts(&manifest)
    {
        let message = "with `strict: false`, both this entry and plugin.json name components, \
                       so the plugin fails to load";
        report
            .at(file, &strict.span, message)
            .help("name them in one place, or remove `strict`");
    }
}
