//! Claude has only a title to choose a skill by.

use crate::check::rules::loading::stray_fields;
use crate::check::rules::prelude::*;
use crate::format::frontmatter::State;
use crate::format::terminal;
use crate::language::words;

pub const RULE: Rule = Rule {
    name: "skill-without-description",
    severity: Severity::Warning,
    summary: "Claude has only a title to choose a skill by.",
    explanation: "\
Without a `description`, the listing shows the first line of the body. When that
is a bare heading, Claude has next to nothing to match a request against.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "# Changelog\n\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

/// A first line with this many terms can stand in for a description.
const ENOUGH_TERMS: usize = 5;

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(&[Role::Skill]) {
        let is_given = |key| {
            skill
                .field(key)
                .is_some_and(|field| !skill.written(field).trim_matches(['"', '\'']).is_empty())
        };
        let is_lost = || {
            matches!(skill.frontmatter.state, State::Broken { .. }) || stray_fields(skill).is_some()
        };
        if is_given("description")
            || is_given("when_to_use")
            || skill.frontmatter.flag("disable-model-invocation") == Some(true)
            || is_lost()
        {
            continue;
        }
        if skill.is_in_plugin() {
            report
                .at(
                    skill,
                    &skill.span_of_key(&["description"]),
                    "a plugin's skill with no `description` isn't listed, \
                     so Claude never starts it",
                )
                .help("add a `description` that says what it does and when to use it");
            continue;
        }
        let line = skill
            .body()
            .lines()
            .map(|line| line.trim_matches(['#', ' ']))
            .find(|line| !line.is_empty())
            .unwrap_or("Skill");
        let message = format!(
            "there is no `description`, so all that Claude chooses this skill by is \"{}\"",
            terminal::excerpt(line, 60)
        );
        report
            .at(skill, &skill.span_of_key(&["description"]), message)
            .severity(if words::terms(line).len() < ENOUGH_TERMS {
                Severity::Warning
            } else {
                Severity::Hint
            })
            .help("add a `description` that says what it does and when to use it");
    }
}
