//! A path rule whose one leading slash starts from another folder than was meant.

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::claude::client::permissions::{Anchor, Anchors};
use crate::claude::facts::{Scope, Tool};
use crate::format::glob;

pub const RULE: Rule = Rule {
    name: "permission-wrong-anchor",
    severity: Severity::Warning,
    summary: "A path rule starts with one slash, and so not where it was meant to.",
    explanation: "\
One leading slash anchors a path at the project's root, and in user settings at
`~/.claude`. An absolute path takes two: `//etc/**`. A path in whichever project
is open takes none.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(/etc/**)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(//etc/**)"]}}"#,
    )],
    check,
};

/// Folders at the top of a file system that hardly ever stand at the top of a project.
const SYSTEM_FOLDERS: &[&str] = &[
    "etc",
    "home",
    "Users",
    "usr",
    "var",
    "opt",
    "root",
    "mnt",
    "srv",
    "proc",
    "sys",
    "private",
    "Volumes",
    "Library",
    "workspace",
    "workspaces",
    "tmp",
];

/// What `~/.claude` holds, and a rule in user settings may well mean.
const CONFIG_ENTRIES: &[&str] = &[
    "skills",
    "agents",
    "commands",
    "hooks",
    "rules",
    "plans",
    "projects",
    "plugins",
    "settings.json",
    "CLAUDE.md",
    ".credentials.json",
];

fn check(cx: &Context, report: &mut Report) {
    for (entry, rule) in well_formed(cx) {
        if !matches!(rule.built_in(), Some(Tool::Read | Tool::Edit)) {
            continue;
        }
        let Some(path) = rule.path().filter(|path| path.anchor == Anchor::Source) else {
            continue;
        };
        let pattern = path.pattern;
        let first = pattern.split('/').next().unwrap_or_default();
        let anchor = Anchors::of(entry.file, &cx.setup.places).source;
        if !glob::has_wildcard(first) && cx.setup.files.exists(&anchor.join(first)) {
            continue;
        }
        let is_user = entry.file.scope == Scope::User;
        let is_this_project =
            format!("/{pattern}").starts_with(&*cx.setup.places.root.to_string_lossy());
        let start = if is_user {
            "~/.claude"
        } else {
            "the project's root"
        };
        let (intent, meant) = if SYSTEM_FOLDERS.contains(&first) || is_this_project {
            ("the root of the file system", format!("//{pattern}"))
        } else if is_user && !CONFIG_ENTRIES.contains(&first) {
            ("the open project", format!("./{pattern}"))
        } else {
            continue;
        };
        let problem = format!("one leading slash anchors it at {start}, not at {intent}");
        Flaw::meaning(problem, format!("{}({meant})", rule.tool)).report(report, &entry);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn the_anchor_depends_on_the_file_and_on_what_is_there() {
        let rule = |path| format!(r#"{{"permissions": {{"deny": ["Edit({path})"]}}}}"#);
        assert_finding(
            &RULE,
            &[("~/.claude/settings.json", &rule("/secrets/**"))],
            "at ~/.claude",
        );
        assert_finding(
            &RULE,
            &[(".claude/settings.json", &rule("/secrets/**"))],
            "",
        );
        assert_finding(
            &RULE,
            &[
                (".claude/settings.json", &rule("/etc/**")),
                ("etc/app.conf", ""),
            ],
            "",
        );
    }
}
