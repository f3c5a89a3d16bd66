//! A CLAUDE.md is over 200 lines long, or a skill over 500.

use super::instructions;
use crate::check::rules::prelude::*;
use crate::claude::facts::limits;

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
    for file in instructions(cx).filter(|file| count(&file.text) > limits::MEMORY_LINES) {
        report
            .file(
                &file.path,
                format!(
                    "this has {} lines, and past {} Claude follows it less well",
                    count(&file.text),
                    limits::MEMORY_LINES
                ),
            )
            .help("`claudegen split` moves what only some tasks need");
    }
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| count(skill.body()) > limits::SKILL_BODY_LINES)
    {
        report
            .file(
                &skill.path,
                format!(
                    "the body has {} lines, over the {} that are advised, and all of it loads at once",
                    count(skill.body()),
                    limits::SKILL_BODY_LINES
                ),
            )
            .help("move detail to `references/` and link to it");
    }
}
