//! A folder is one slip away from a name that Claude Code reads.

use std::path::Path;

use super::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::claude::project::{Layout, Site};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "misnamed-folder",
    severity: Severity::Error,
    summary: "A folder is one slip away from a name that Claude Code reads.",
    explanation: "\
Claude Code looks in `.claude/skills`, `agents`, `commands`, `rules` and
`output-styles`, spelt exactly so. Anything in `.claude/skill`,
`.claude/subagents` or `.Claude` is never read.",
    bad: &[file(
        ".claude/subagents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    check,
};

const FOLDERS: &[&str] = &["skills", "agents", "commands", "rules", "output-styles"];
const OTHER_NAMES: &[(&str, &str)] = &[
    ("subagents", "agents"),
    ("subagent", "agents"),
    ("sub-agents", "agents"),
    ("sub_agents", "agents"),
    ("slash-commands", "commands"),
    ("slash_commands", "commands"),
    ("styles", "output-styles"),
];
const SETUP_SLIPS: &[&str] = &[".claude", ".claud", ".cluade", ".claude-code"];
/// Beside one of these or a second part of a setup, a part is in a repository for sharing.
const SHARING_MARKS: &[&str] = &[".claude-plugin", "README.md", "CLAUDE.md", "settings.json"];

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites() {
        check_setup_folder(cx, report, site);
        if site.layout == Layout::Project {
            check_root(cx, report, site);
        }
    }
}

fn check_setup_folder(cx: &Context, report: &mut Report, site: &Site) {
    let top = site.setup_folder();
    let is_project = site.layout == Layout::Project;
    for (name, entry) in cx.list(&top) {
        if !entry.is_folder || FOLDERS.contains(&name.as_str()) {
            continue;
        }
        let near = spelling::nearest(&name, FOLDERS.iter().copied())
            .filter(|meant| name.to_lowercase().starts_with(&meant[..2]));
        if let Some(meant) = near {
            never_read(cx, report, &entry.path, &top.join(meant));
        } else if is_project
            && let Some((_, meant)) = OTHER_NAMES.iter().find(|(other, _)| *other == name)
        {
            never_read(cx, report, &entry.path, &top.join(meant));
        } else if is_project && name == ".claude" {
            never_read(cx, report, &entry.path, &top);
        }
    }
}

fn check_root(cx: &Context, report: &mut Report, site: &Site) {
    let entries = cx.list(&site.root);
    let is_mark = |name: &str| FOLDERS.contains(&name) || SHARING_MARKS.contains(&name);
    let is_alone = entries.iter().filter(|(name, _)| is_mark(name)).count() == 1;
    let is_described = |path: &Path| {
        path.extension().is_some_and(|ending| ending == "md")
            && cx.text(path).contains("\ndescription:")
    };
    for (name, entry) in entries {
        if is_alone
            && ["agents", "commands", "output-styles"].contains(&name.as_str())
            && let Some((_, file)) = cx
                .list(&entry.path)
                .iter()
                .find(|(_, it)| is_described(&it.path))
        {
            let message = format!(
                "in a project, Claude Code reads `.claude/{name}/`, so nothing in `{name}/` loads"
            );
            report
                .file(&file.path, message)
                .severity(Severity::Warning)
                .help("move the folder into `.claude/`");
        }
        if name != ".claude" && SETUP_SLIPS.contains(&name.to_lowercase().as_str()) {
            for folder in FOLDERS {
                let meant = site.setup_folder().join(folder);
                never_read(cx, report, &entry.path.join(folder), &meant);
            }
        }
    }
}

fn never_read(cx: &Context, report: &mut Report, folder: &Path, meant: &Path) {
    let files = cx.setup.files.walk(folder);
    let is_loaded = |path: &Path| {
        Role::ALL
            .iter()
            .flat_map(|role| role.documents(cx.setup))
            .any(|it| it.path == path)
    };
    let is_part = |path: &Path| {
        path.extension().is_some_and(|ending| ending == "md") && !is_documentation(path)
    };
    let Some(first) = files
        .iter()
        .find(|path| is_part(path))
        .filter(|path| !is_loaded(path))
    else {
        return;
    };
    let shown = cx.show(folder);
    let meant_shown = cx.show(meant);
    let found = report.file(
        first,
        format!("Claude Code reads `{meant_shown}/`, not `{shown}/`, so nothing here loads"),
    );
    found.help(format!("move what `{shown}/` holds to `{meant_shown}/`"));
    if cx.exists(meant) {
        // With the right folder there too, this one may be material that other files refer to.
        found.severity(Severity::Warning);
    } else if let ([only], Ok(inside)) = (&files[..], first.strip_prefix(folder)) {
        found.fix(Fix::move_to(meant.join(inside)).waking_if(could_wake(&cx.text(only))));
    }
}
