//! A folder is one slip away from a name that Claude Code reads.

use std::path::{Path, PathBuf};

use super::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::claude::project::Layout;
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
#[rustfmt::skip]
const OTHER_NAMES: &[(&str, &str)] = &[
    ("subagents", "agents"), ("subagent", "agents"), ("sub-agents", "agents"), ("sub_agents", "agents"),
    ("slash-commands", "commands"), ("slash_commands", "commands"), ("styles", "output-styles"),
];

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites() {
        let top = site.setup_folder();
        for (name, entry) in cx
            .list(&top)
            .into_iter()
            .filter(|(name, entry)| entry.is_folder && !FOLDERS.contains(&&**name))
        {
            let other = OTHER_NAMES
                .iter()
                .find(|(other, _)| *other == name && site.layout == Layout::Project);
            let meant = spelling::nearest(&name, FOLDERS.iter().copied())
                .filter(|meant| name.to_lowercase().starts_with(&meant[..2]));
            if let Some(meant) = meant.or(other.map(|(_, meant)| *meant)) {
                never_read(cx, report, &entry.path, &top.join(meant));
            } else if name == ".claude" && site.layout == Layout::Project {
                never_read(cx, report, &entry.path, &top);
            }
        }
        let at_root = if site.layout == Layout::Project {
            cx.list(&site.root)
        } else {
            Vec::new()
        };
        // Beside a README or other parts of a setup, it would be a repository for sharing them.
        let is_mark = |name: &str| {
            FOLDERS.contains(&name)
                || [".claude-plugin", "README.md", "CLAUDE.md", "settings.json"].contains(&name)
        };
        let is_alone = at_root.iter().filter(|(name, _)| is_mark(name)).count() == 1;
        for (name, entry) in at_root {
            let is_described = |path: &PathBuf| {
                path.extension().is_some_and(|ending| ending == "md")
                    && cx.text(path).contains("\ndescription:")
            };
            if is_alone
                && ["agents", "commands", "output-styles"].contains(&&*name)
                && let Some(path) = cx
                    .list(&entry.path)
                    .into_iter()
                    .map(|(_, entry)| entry.path)
                    .find(is_described)
            {
                report
                    .file(
                        &path,
                        format!("in a project, Claude Code reads `.claude/{name}/`, so nothing in `{name}/` loads"),
                    )
                    .severity(Severity::Warning)
                    .help("move the folder into `.claude/`");
            }
            let is_slip = name != ".claude"
                && [".claude", ".claud", ".cluade", ".claude-code"]
                    .contains(&&*name.to_lowercase());
            for folder in FOLDERS.iter().filter(|_| is_slip) {
                never_read(cx, report, &entry.path.join(folder), &top.join(folder));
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
    let (shown, meant_shown) = (cx.show(folder), cx.show(meant));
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
