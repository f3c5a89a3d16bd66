//! A path in a plugin's manifest is refused, leads nowhere or hides a folder.

use super::paths_under;
use crate::check::rules::loading::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::facts::plugin;
use crate::claude::project::JsonFile;
use crate::format::tree::Node;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "manifest-path",
    severity: Severity::Error,
    summary: "A path in a plugin's manifest is refused, leads nowhere or hides a folder.",
    explanation: "\
Every path starts with `./` and stays inside the plugin. `agents` takes Markdown
files and not folders, `hooks` takes JSON files, and `skills` takes folders.
`commands`, `agents`, `workflows` and `outputStyles` replace their default
folder, so whatever is only there is no longer loaded.",
    bad: &[
        file(
            ".claude-plugin/plugin.json",
            r#"{"name": "team-tools", "agents": "./agents/"}"#,
        ),
        file(
            "agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
        ),
    ],
    good: &[
        file(
            "agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
        ),
        file(".claude-plugin/plugin.json", r#"{"name": "team-tools"}"#),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for manifest in cx.setup.manifests() {
        let Ok(root) = &manifest.root else {
            continue;
        };
        for (key, ending) in plugin::PATH_KEYS {
            for node in paths_under(root, key) {
                check_path(cx, report, manifest, key, ending, node);
            }
        }
        for (key, folder) in plugin::REPLACING_KEYS {
            check_hidden(cx, report, manifest, key, folder);
        }
    }
}

/// Reports the files of a default folder that the key which replaces it leaves out.
fn check_hidden(cx: &Context, report: &mut Report, manifest: &JsonFile, key: &str, folder: &str) {
    let Some(node) = manifest.at(&[key]) else {
        return;
    };
    let Some(declared) = cx.setup.declared(&manifest.site, folder) else {
        return;
    };
    // A refused path has a finding of its own.
    if node.as_str().is_some_and(|path| !path.starts_with("./")) {
        return;
    }
    let mut hidden = cx.setup.files.walk(&manifest.site.root.join(folder));
    hidden.retain(|path| {
        let is_part = path.extension().is_some_and(|it| it == "md" || it == "js");
        is_part && !is_documentation(path) && !declared.iter().any(|top| path.starts_with(top))
    });
    let lost = match &hidden[..] {
        [] => return,
        [only] => cx.show(only).to_string(),
        [first, rest @ ..] => format!("{} and {} more", cx.show(first), rest.len()),
    };
    let message =
        format!("`{key}` replaces the default `{folder}/`, so Claude Code doesn't load {lost}");
    // A list that picks from the default folder leaves the rest out on purpose.
    let default = manifest.site.root.join(folder);
    let is_a_choice = declared.iter().any(|path| path.starts_with(&default));
    report
        .at(manifest, &node.span, message)
        .severity(if is_a_choice {
            Severity::Hint
        } else {
            Severity::Warning
        })
        .help("list those too, or remove the key");
}

fn check_path(
    cx: &Context,
    report: &mut Report,
    manifest: &JsonFile,
    key: &str,
    ending: &str,
    node: &Node,
) {
    let Some(written) = node.as_str().filter(|written| !written.contains("://")) else {
        return;
    };
    let relative = written.trim_start_matches("${CLAUDE_PLUGIN_ROOT}/");
    let path = disk::normalise(&manifest.site.root.join(relative));
    let fails = "the whole plugin fails to load";
    let lost = "nothing loads from it";
    let (cause, effect, mend) = if !written.starts_with("./") && (key, written) != ("skills", ".") {
        (
            "doesn't start with `./`".to_owned(),
            fails,
            "write it from the plugin's root, starting with `./`",
        )
    } else if !written.ends_with(ending) {
        (
            format!("is not a `{ending}` file"),
            fails,
            "list each file, or remove the key to use the default place",
        )
    } else if !path.starts_with(&manifest.site.root) {
        (
            "is outside the plugin".to_owned(),
            lost,
            "move it into the plugin",
        )
    } else if !cx.exists(&path) {
        (
            "doesn't exist".to_owned(),
            lost,
            "give the path from the plugin's root, with no wildcard",
        )
    } else if key == "skills" && written.ends_with(".md") {
        (
            "is a file, not a folder".to_owned(),
            lost,
            "name the folder that holds it",
        )
    } else {
        return;
    };
    let is_only_undotted =
        !written.starts_with(['.', '/']) && written.ends_with(ending) && cx.exists(&path);
    let message = format!("`{written}` under `{key}` {cause}, so {effect}");
    let finding = report.at(manifest, &node.span, message);
    finding.help(mend);
    // The default folder is read as well, so this skill loads all the same.
    let holder = path.ancestors().nth(2);
    if effect == lost && cx.exists(&path) && holder == Some(&manifest.site.root.join("skills")) {
        finding.severity(Severity::Hint);
    }
    if is_only_undotted {
        finding.fix(respell(&node.span, &format!("./{relative}")).waking());
    }
}
