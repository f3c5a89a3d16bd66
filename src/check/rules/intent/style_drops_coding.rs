//! An output style leaves out Claude Code's coding instructions.

use crate::check::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "style-drops-coding",
    severity: Severity::Hint,
    summary: "An output style leaves out Claude Code's coding instructions.",
    explanation: "\
Unless a style has `keep-coding-instructions: true`, Claude Code may leave out
its own instructions on scoping changes, writing comments and verifying work.
Write `false` to show that this is meant.",
    bad: &[
        file(".claude/output-styles/brief.md", "Be brief.\n"),
        file(".claude/settings.json", r#"{"outputStyle": "brief"}"#),
    ],
    good: &[
        file(".claude/settings.json", r#"{"outputStyle": "brief"}"#),
        file(
            ".claude/output-styles/brief.md",
            "---\nkeep-coding-instructions: true\n---\nBe brief.\n",
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for style in cx
        .subjects(&[Role::Style])
        .filter(|style| style.field("keep-coding-instructions").is_none())
    {
        report
            .at(
                style,
                &style.span_of_key(&[]),
                "with this style, Claude Code may leave out its own coding instructions",
            )
            .help("add `keep-coding-instructions: true`, or `false` if Claude won't be coding");
    }
}
