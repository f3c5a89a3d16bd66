//! A skill's description is longer than the listing shows.

use crate::check::rules::prelude::*;
use crate::claude::client::listing::Standing;
use crate::format::terminal;

pub const RULE: Rule = Rule {
    name: "description-cut",
    severity: Severity::Warning,
    summary: "A skill's description is longer than the listing shows.",
    explanation: "\
The listing shows 1,536 characters of `description` and `when_to_use` together,
unless `skillListingMaxDescChars` says otherwise. Claude never sees the rest,
which is often the part that says when to use the skill.",
    bad: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog. Use before a release.\n---\n\
             List the commits.\n",
        ),
        file(
            ".claude/settings.json",
            r#"{"skillListingMaxDescChars": 24}"#,
        ),
    ],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog. Use before a release.\n---\n\
             List the commits.\n",
        ),
        file(".claude/settings.json", r#"{}"#),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let is_shown = |standing: &Standing| {
        matches!(
            standing,
            Standing::Listed | Standing::OverBudget | Standing::Waiting { .. }
        )
    };
    for entry in cx
        .listing()
        .skills
        .iter()
        .filter(|entry| !entry.cut.is_empty() && is_shown(&entry.standing))
    {
        let skill = Subject {
            role: Role::Skill,
            document: entry.document,
        };
        let message = format!(
            "the listing cuts this description at {} characters, \
             so Claude never sees the last {}, from \"{}\"",
            entry.text.chars().count(),
            entry.cut.chars().count(),
            terminal::excerpt(&entry.cut, 30),
        );
        report
            .at(skill, &skill.span_of_key(&["description"]), message)
            .help("shorten it, and put what people would type first");
    }
}
