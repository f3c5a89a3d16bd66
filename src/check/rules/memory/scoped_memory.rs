//! A CLAUDE.md has `paths`, which only rules and skills take.

use crate::check::rules::prelude::*;
use crate::claude::client::memory::Origin;
use crate::format::frontmatter::Frontmatter;

pub const RULE: Rule = Rule {
    name: "scoped-memory",
    severity: Severity::Warning,
    summary: "A CLAUDE.md has `paths`, which only rules and skills take.",
    explanation: "\
Claude Code drops the frontmatter of a CLAUDE.md and loads the rest, whatever
file is in hand.",
    bad: &[file(
        "CLAUDE.md",
        "---\npaths: [\"src/api/**\"]\n---\nValidate every request.\n",
    )],
    good: &[file(
        ".claude/rules/api.md",
        "---\npaths: [\"src/api/**\"]\n---\nValidate every request.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in super::instructions(cx).filter(|file| file.origin == Origin::ClaudeMd) {
        if let Some(field) = Frontmatter::parse(&file.source).fields.member("paths") {
            report
                .at(
                    file,
                    &field.key_span,
                    "`paths` is ignored in a CLAUDE.md, so this isn't limited to those files",
                )
                .help("move the file to `.claude/rules/`");
        }
    }
}
