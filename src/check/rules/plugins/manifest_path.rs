//! A path in a plugin's manifest is refused, leads nowhere or hides a folder.

use crate::check::rules::loading::is_documentation;
use crate::check::rules::prelude::*;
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
        for (key, ending) in plugin::PATH_KEYS {
            let paths = manifest
                .at(&[key])
                .into_iter()
                .flat_map(|node| std::iter::once(node).chain(node.items()));
            paths.for_each(|node| check_path(cx, report, manifest, (key, ending), node));
        }
        for (key, folder) in plugin::REPLACING_KEYS {
            let (Some(node), Some(declared)) = (
                manifest.at(&[key]),
                cx.setup.declared(&manifest.site, folder),
            ) else {
                continue;
            };
            let mut hidden = cx.setup.files.walk(&manifest.site.root.join(folder));
            hidden.retain(|path| {
                path.extension()
                    .is_some_and(|ending| ending == "md" || ending == "js")
                    && !is_documentation(path)
            });
            hidden.retain(|path| !declared.iter().any(|top| path.starts_with(top)));
            if let Some(first) = hidden.first() {
                let more = if hidden.len() > 1 {
                    format!(" and {} more", hidden.len() - 1)
                } else {
                    String::new()
                };
                let message = format!(
                    "`{key}` replaces the default `{folder}/`, so Claude Code doesn't load {}{more}",
                    cx.show(first)
                );
                report
                    .at(manifest, &node.span, message)
                    .severity(Severity::Warning)
                    .help("list those too, or remove the key");
            }
        }
    }
}

fn check_path(
    cx: &Context,
    report: &mut Report,
    manifest: &JsonFile,
    (key, ending): (&str, &str),
    node: &Node,
) {
    let Some(written) = node.as_str().filter(|written| !written.contains("://")) else {
        return;
    };
    let relative = written.trim_start_matches("${CLAUDE_PLUGIN_ROOT}/");
    let path = disk::normalise(&manifest.site.root.join(relative));
    let (fails, lost) = ("the whole plugin fails to load", "nothing loads from it");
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
    let fix = is_only_undotted.then(|| {
        Fix::replace(
            &node.span,
            serde_json::Value::from(format!("./{relative}")).to_string(),
        )
        .waking()
    });
    report
        .at(
            manifest,
            &node.span,
            format!("`{written}` under `{key}` {cause}, so {effect}"),
        )
        .help(mend)
        .fix(fix);
}
