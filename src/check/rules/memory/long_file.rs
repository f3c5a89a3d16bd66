//! A CLAUDE.md is over 200 lines long, or a skill over 500.

use super::instructions;
use crate::check::rules::prelude::*;
use crate::claude::facts::limits::{MEMORY_LINES, SKILL_BODY_LINES};

pub const RULE: Rule = Rule {
    name: "long-file",
    severity: Severity::Hint,
    summary: "A CLAUDE.md is over 200 lines long, or a skill over 500.",
    explanation: "\
Claude follows a long CLAUDE.md less well, and pays for it in every session. A
skill's whole body stays in context once it has started, and only its first
5,000 tokens come back after compaction.",
    bad: &[file("CLAUDE.md", "A line.\n").repeated(201)],
    good: &[file("CLAUDE.md", "A line.\n")],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let count = |text: &str| memchr::memchr_iter(b'\n', text.trim().as_bytes()).count() + 1;
    for file in instructions(cx) {
        let lines = count(&file.text);
        if lines > MEMORY_LINES {
            let message = format!(
                "this has {lines} lines, and past {MEMORY_LINES} Claude follows it less well"
            );
            report
                .file(&file.path, message)
                .help("`claudegen split` moves what only some tasks need");
        }
    }
    for skill in cx.subjects(Role::INVOCABLE) {
        let lines = count(skill.body());
        if lines > SKILL_BODY_LINES {
            let message = format!(
                "the body has {lines} lines, over the {SKILL_BODY_LINES} that are advised, \
                 and all of it loads at once"
            );
            report
                .file(&skill.path, message)
                .help("move detail to `references/` and link to it");
        }
    }
}
