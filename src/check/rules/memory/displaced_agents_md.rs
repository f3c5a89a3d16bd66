//! A CLAUDE.md switches AGENTS.md off.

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
line keeps both.",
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

fn check(cx: &Context, report: &mut Report) {
    for skipped in &cx.memory().skipped {
        let Skip::Displaced { by } = &skipped.why else {
            continue;
        };
        let own = cx.text(&skipped.path);
        let other = cx.text(by);
        if own.trim().is_empty()
            || own.contains("CLAUDE.md") && !other.contains("AGENTS.md")
            || words::overlap_with(&own)(&other) >= SAME_FROM
        {
            continue;
        }
        let Some((folder, inside)) = by
            .ancestors()
            .skip(1)
            .find_map(|folder| Some((folder, skipped.path.strip_prefix(folder).ok()?)))
        else {
            continue;
        };
        let up = by
            .strip_prefix(folder)
            .map_or(0, |below| below.components().count() - 1);
        let line = format!("@{}{}", "../".repeat(up), disk::slashed(inside));
        let name = cx.show(&skipped.path);
        let by_name = cx.show(by);
        // One that tells Claude to go and read the other has done most of the job.
        let severity = if other.contains("AGENTS.md") {
            Severity::Hint
        } else {
            Severity::Warning
        };
        let mend = format!("add the line `{line}` to {by_name}");
        report
            .file(
                by,
                format!("because this file exists, Claude Code doesn't read {name}"),
            )
            .severity(severity)
            .help(&mend)
            .fix(Fix::edit(by, Edit::AddLine(line)));
        if severity == Severity::Warning {
            report
                .file(
                    &skipped.path,
                    format!("{by_name} displaces this file, so Claude Code doesn't read it"),
                )
                .help(mend);
        }
    }
}
