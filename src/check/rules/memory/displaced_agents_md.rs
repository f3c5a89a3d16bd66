//! A CLAUDE.md switches AGENTS.md off.

use std::path::Path;

use crate::change::plan::Edit;
use crate::check::rules::prelude::*;
use crate::claude::client::memory::Skip;
use crate::language::words;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "displaced-agents-md",
    severity: Severity::Warning,
    summary: "A CLAUDE.md switches AGENTS.md off.",
    explanation: "\
Claude Code reads AGENTS.md only while the project has no `CLAUDE.md`,
`.claude/CLAUDE.md` or `CLAUDE.local.md` with anything in it. An `@AGENTS.md`
line keeps both. That doesn't bring back the AGENTS.md of a subfolder, which
needs a CLAUDE.md of its own. Two files that are kept apart for different
products are only a hint.",
    bad: &[
        file("AGENTS.md", "Run `npm test` after a change.\n"),
        file("CLAUDE.local.md", "My database is on port 5433.\n"),
    ],
    good: &[
        file("AGENTS.md", "Run `npm test` after a change.\n"),
        file(
            "CLAUDE.local.md",
            "@AGENTS.md\n\nMy database is on port 5433.\n",
        ),
    ],
    check,
};

/// Two files that share this much of their wording are copies, kept for different tools.
const SAME_FROM: f32 = 0.7;

/// A CLAUDE.md of this many bytes stands on its own, whatever AGENTS.md holds.
const COMPLETE_FROM: usize = 600;

fn check(cx: &Context, report: &mut Report) {
    for skipped in &cx.memory().skipped {
        let Skip::Displaced { by } = &skipped.why else {
            continue;
        };
        let path = &skipped.path;
        if folder_of(path) == folder_of(by) {
            beside(cx, report, path, by);
        } else if folder_of(path).starts_with(folder_of(by)) {
            below(cx, report, path, by);
        } else if !cx.exists(&folder_of(path).join("CLAUDE.md")) {
            above(report, path, by);
        }
    }
}

/// The folder that a file of instructions is for.
fn folder_of(file: &Path) -> &Path {
    let mut folders = file.ancestors().skip(1);
    folders.find(|it| !it.ends_with(".claude")).unwrap_or(file)
}

fn import_line(path: &Path, by: &Path) -> String {
    format!("@{}", disk::relative(&by.with_file_name(""), path))
}

fn beside(cx: &Context, report: &mut Report, path: &Path, by: &Path) {
    if !cx.reports(path) && !cx.reports(by) {
        return;
    }
    let own = cx.text(path);
    let other = cx.text(by);
    // One that tells Claude to go and read the other has done most of the job.
    let is_pointed_to = other.contains("AGENTS.md");
    if own.trim().is_empty()
        || own.contains("CLAUDE.md") && !is_pointed_to
        || words::overlap_with(&own)(&other) >= SAME_FROM
    {
        return;
    }
    let is_complete = other.len() >= COMPLETE_FROM && !by.ends_with("CLAUDE.local.md");
    let line = import_line(path, by);
    let by_name = cx.show(by);
    let mend = format!("add the line `{line}` to {by_name}");
    let name = cx.show(path);
    let message = format!("because this file exists, Claude Code doesn't read {name}");
    let found = report.file(by, message).help(&mend);
    found.fix(Fix::edit(by, Edit::AddLine(line)));
    if is_pointed_to || is_complete {
        found.severity(Severity::Hint);
        return;
    }
    let message = format!("{by_name} displaces this file, so Claude Code doesn't read it");
    report.file(path, message).help(mend);
}

/// A subfolder's AGENTS.md, under a CLAUDE.md further up.
fn below(cx: &Context, report: &mut Report, path: &Path, by: &Path) {
    if !cx.reports(path) || cx.text(path).trim().is_empty() {
        return;
    }
    let message = "a CLAUDE.md further up switches off every AGENTS.md, \
                   so Claude Code never reads this one";
    let found = report
        .file(path, message)
        .help("add a CLAUDE.md beside it with the line `@AGENTS.md`");
    let memory = cx.memory();
    let from_top = disk::relative(folder_of(by), path);
    let is_pointed_to = memory.files.iter().any(|it| it.source.contains(&from_top));
    // Where the top AGENTS.md is kept from Claude as well, they are all for other products.
    let top = folder_of(by).join("AGENTS.md");
    let is_for_others =
        memory.skipped.iter().any(|it| it.path == top) && !cx.text(by).contains("AGENTS.md");
    if is_pointed_to || is_for_others {
        found.severity(Severity::Hint);
    } else {
        let own_memory = path.with_file_name("CLAUDE.md");
        let import = Edit::AddLine("@AGENTS.md".into());
        found.fix(Fix::edits(&own_memory, vec![import]));
    }
}

/// It loads all the same in a session that starts further up.
fn above(report: &mut Report, path: &Path, by: &Path) {
    let name = disk::relative(folder_of(by), path);
    let message = format!("because this file exists, a session started here doesn't read {name}");
    report
        .file(by, message)
        .severity(Severity::Hint)
        .help(format!("add the line `{}` to it", import_line(path, by)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn a_subfolder_needs_an_import_of_its_own() {
        let top = ("AGENTS.md", "Run the tests.");
        let nested = ("api/AGENTS.md", "Validate every request.");
        let import = ("CLAUDE.md", "@AGENTS.md");
        assert_finding(&RULE, &[top, nested], "");
        assert_finding(
            &RULE,
            &[top, nested, import],
            "warning: a CLAUDE.md further up",
        );
        assert_finding(
            &RULE,
            &[top, nested, import, ("api/CLAUDE.md", "@AGENTS.md")],
            "",
        );
    }

    #[test]
    fn a_claude_md_that_stands_on_its_own_is_only_a_hint() {
        let own = "Name tests after behaviour.\n".repeat(30);
        let files = [("AGENTS.md", "Use pnpm."), ("CLAUDE.md", &own)];
        assert_finding(&RULE, &files, "hint");
    }
}
