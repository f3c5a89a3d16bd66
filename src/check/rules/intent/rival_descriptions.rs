//! Two descriptions cover the same ground.

use crate::check::rules::prelude::*;
use crate::trigger::rivals;

pub const RULE: Rule = Rule {
    name: "rival-descriptions",
    severity: Severity::Warning,
    summary: "Two descriptions cover the same ground.",
    explanation: "\
Claude chooses by description alone, so with two alike each triggers only some
of the time. The likeness is an estimate from the words that they share, and a
loose one is only a hint.",
    bad: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts release notes from merged pull requests.\n---\nList the commits.\n",
        ),
        file(
            ".claude/skills/notes/SKILL.md",
            "---\ndescription: Draft the release notes from the merged pull requests.\n---\nList the commits.\n",
        ),
    ],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts release notes from merged pull requests.\n---\nList the commits.\n",
        ),
        file(
            ".claude/skills/notes/SKILL.md",
            "---\ndescription: Turns a meeting transcript into action items.\n---\nList the commits.\n",
        ),
    ],
    check,
};

/// The similarity from which a pair is more than a hint.
const CLOSE: f32 = 0.75;

fn check(cx: &Context, report: &mut Report) {
    if cx.subjects(&[Role::Skill, Role::Command, Role::Agent]).next().is_none() {
        return;
    }
    for pair in rivals::pairs(cx.listing()) {
        let (own, other) =
            if cx.reports(&pair.second.document.path) { (pair.second, pair.first) } else { (pair.first, pair.second) };
        let subject = Subject { role: Role::Skill, document: own.document };
        let message = format!(
            "`{}` and `{}` are described alike ({}), so Claude will pick either",
            own.name,
            other.name,
            pair.shared.join(", ")
        );
        // A skill that hands its job to a subagent is meant to be like it.
        let is_close = pair.similarity >= CLOSE && own.kind == other.kind;
        report
            .at(subject, &subject.span_of_key(&["description"]), message)
            .severity(if is_close { Severity::Warning } else { Severity::Hint })
            .help(format!("say in each what sets it apart, or merge it with {}", cx.show(&other.document.path)));
    }
}
