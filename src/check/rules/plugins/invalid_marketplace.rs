//! A marketplace can't be added, or lists a plugin that can't be installed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{is_bad_name, parsed};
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
            r#"{"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "tools", "source": "tools"}]}"#,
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
            r#"{"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "tools", "source": "./tools"}]}"#,
        ),
    ],
    check,
};

const REFUSED: &str = "so Claude Code refuses the marketplace";
const UNINSTALLABLE: &str = "so this plugin can't be installed";

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites().filter(|site| site.layout == Layout::Plugin) {
        let Some(file) = JsonFile::load(
            &cx.setup.files,
            site,
            Scope::Project,
            site.root.join(plugin::CATALOGUE),
        ) else {
            continue;
        };
        let Some(root) = parsed(report, &file, REFUSED) else {
            continue;
        };
        for mismatch in plugin::CATALOGUE_SHAPE.mismatches("", root) {
            let effect = if mismatch.path.starts_with("plugins[") {
                UNINSTALLABLE
            } else {
                REFUSED
            };
            let message = format!(
                "{}, {effect}",
                mismatch
                    .problem()
                    .replace("`` lacks", "the marketplace lacks")
            );
            report
                .at(&file, &mismatch.node.span, message)
                .help(format!("give it {}", mismatch.wanted.describe()));
        }
        let entries = root.get("plugins").map_or(&[][..], Node::items);
        for name in entries
            .iter()
            .chain([root])
            .filter_map(|it| it.get("name"))
            .filter(|name| is_bad_name(name))
        {
            report
                .at(
                    &file,
                    &name.span,
                    "this name is empty or holds a space, `:`, `@` or `/`, which Claude Code refuses",
                )
                .help("write it in kebab-case");
        }
        let is_anthropic = || {
            root.get("owner").is_some_and(|owner| {
                file.text[owner.span.clone()]
                    .to_lowercase()
                    .contains("anthropic")
            })
        };
        if let Some(name) = root.get("name").filter(|name| {
            name.as_str()
                .is_some_and(|name| plugin::RESERVED_MARKETPLACES.contains(&name))
                && !is_anthropic()
        }) {
            report
                .at(
                    &file,
                    &name.span,
                    format!("this name is reserved for Anthropic, {REFUSED}"),
                )
                .help("choose another");
        }
        let mut names = FxHashSet::default();
        for entry in entries {
            if let Some(name) = entry
                .get("name")
                .filter(|name| !names.insert(name.as_str()))
            {
                report
                    .at(
                        &file,
                        &name.span,
                        format!("an earlier plugin has the same name, {UNINSTALLABLE}"),
                    )
                    .help("give each its own");
            }
            match entry.get("source") {
                Some(source) if source.is_map() => remote(report, &file, source),
                Some(source) => local(cx, report, &file, source)
                    .iter()
                    .for_each(|folder| against_manifest(cx, report, &file, entry, folder)),
                None => {}
            }
        }
    }
}

fn remote(report: &mut Report, file: &JsonFile, source: &Node) {
    let kind = source.get("source").and_then(Node::as_str);
    let required = plugin::SOURCES
        .iter()
        .find(|(name, _)| Some(*name) == kind)
        .map(|(_, keys)| *keys);
    let is_hash = |sha: &str| sha.len() == 40 && sha.chars().all(|c| c.is_ascii_hexdigit());
    if let Some(key) = required
        .unwrap_or_default()
        .iter()
        .find(|key| source.get(key).is_none())
    {
        report
            .at(
                file,
                &source.span,
                format!("this source lacks `{key}`, {UNINSTALLABLE}"),
            )
            .help(format!("add `{key}`"));
    } else if required.is_none() {
        let kinds = plugin::SOURCES
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>()
            .join(", ");
        report
            .at(
                file,
                &source.span,
                format!("this source's `source` is none of {kinds}, {UNINSTALLABLE}"),
            )
            .help("use one of those; `url` is for any git repository");
    } else if let Some(sha) = source
        .get("sha")
        .filter(|sha| !sha.as_str().is_some_and(is_hash))
    {
        report
            .at(
                file,
                &sha.span,
                format!("`sha` must be a full 40-character commit hash, {UNINSTALLABLE}"),
            )
            .help("write it in full, or use `ref`");
    }
}

/// The folder that a path names, if it is a sound one.
fn local(cx: &Context, report: &mut Report, file: &JsonFile, source: &Node) -> Option<PathBuf> {
    let written = source.as_str()?;
    let base = file
        .at(&["metadata", "pluginRoot"])
        .and_then(Node::as_str)
        .filter(|_| !written.contains('/') && written != ".");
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

fn against_manifest(
    cx: &Context,
    report: &mut Report,
    file: &JsonFile,
    entry: &Node,
    folder: &Path,
) {
    for (key, _) in plugin::PATH_KEYS {
        let paths = entry
            .get(key)
            .into_iter()
            .flat_map(|node| std::iter::once(node).chain(node.items()));
        for node in paths.filter(|node| {
            node.as_str().is_some_and(|path| {
                path.starts_with("./") && !cx.exists(&disk::normalise(&folder.join(path)))
            })
        }) {
            report
                .at(
                    file,
                    &node.span,
                    format!("this path under `{key}` doesn't exist, so nothing loads from it"),
                )
                .help("write it from the plugin's `source`");
        }
    }
    let Ok(manifest) = json::parse(&cx.text(&folder.join(plugin::MANIFEST))) else {
        return;
    };
    if let Some((listed, own)) = entry
        .get("version")
        .zip(manifest.get("version").and_then(Node::as_str))
        .filter(|(listed, own)| listed.as_str() != Some(own))
    {
        let message =
            format!("the plugin's own manifest says {own} and wins, so this `version` is ignored");
        report
            .at(file, &listed.span, message)
            .severity(Severity::Warning)
            .help("keep the version in plugin.json alone");
    }
    let has_parts = |node: &Node| {
        plugin::PATH_KEYS
            .iter()
            .any(|(key, _)| node.get(key).is_some())
    };
    if let Some(strict) = entry.get("strict").filter(|strict| {
        strict.as_bool() == Some(false) && has_parts(entry) && has_parts(&manifest)
    }) {
        let message = "with `strict: false`, both this entry and plugin.json name components, so the plugin fails to load";
        report
            .at(file, &strict.span, message)
            .help("name them in one place, or remove `strict`");
    }
}
