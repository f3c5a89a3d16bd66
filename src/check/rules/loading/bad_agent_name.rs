//! A subagent's name is one that Claude Code refuses.

use crate::check::rules::prelude::*;
use crate::claude::client::listing::{Skip, Standing};
use crate::format::name::Name;

pub const RULE: Rule = Rule {
    name: "bad-agent-name",
    severity: Severity::Error,
    summary: "A subagent's name is one that Claude Code refuses.",
    explanation: "\
Claude Code skips a subagent whose name holds a colon, which it keeps for
plugins, starts with a hyphen, or is over 256 characters long. Capitals and
spaces are unusual but work.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: code:reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: code-reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for entry in cx
        .listing()
        .agents
        .iter()
        .filter(|entry| entry.standing == Standing::Skipped(Skip::BadName))
    {
        let Some(node) = entry.document.frontmatter.fields.get("name") else {
            continue;
        };
        let cause = match &entry.name {
            name if name.contains(':') => "holds `:`, which is kept for plugins",
            name if name.starts_with('-') => "starts with `-`",
            _ => "is too long",
        };
        let better =
            Name::from_words(&entry.name).map_or("reviewer".to_owned(), |name| name.to_string());
        report
            .at(
                entry.document,
                &node.span,
                format!("the name {cause}, so Claude Code skips this subagent"),
            )
            .help(format!("use a name such as `{better}`"));
    }
}
