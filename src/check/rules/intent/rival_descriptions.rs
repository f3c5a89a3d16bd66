//! Two descriptions cover the same ground.

use crate::check::rules::prelude::*;
use crate::claude::client::listing::Entry;
use crate::claude::facts::Kind;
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
            "---\ndescription: Drafts release notes from merged pull requests.\n---\n\
             List the commits.\n",
        ),
        file(
            ".claude/skills/notes/SKILL.md",
            "---\ndescription: Draft the release notes from the merged pull requests.\n---\n\
             List the commits.\n",
        ),
    ],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts release notes from merged pull requests.\n---\n\
             List the commits.\n",
        ),
        file(
            ".claude/skills/notes/SKILL.md",
            "---\ndescription: Turns a meeting transcript into action items.\n---\n\
             List the commits.\n",
        ),
    ],
    check,
};

/// The similarity from which a pair is a warning.
/// Skills' descriptions are shorter, and share less by habit.
const CLOSE_SKILLS: f32 = 0.58;
const CLOSE_SUBAGENTS: f32 = 0.7;
/// Two short descriptions are alike by chance when they share fewer words than this.
const SHARED_WORDS: usize = 3;

fn check(cx: &Context, report: &mut Report) {
    let listing = cx.listing();
    let can_compete = listing.skills.len() > 1 || listing.agents.len() > 1;
    if !can_compete
        || cx
            .subjects(&[Role::Skill, Role::Command, Role::Agent])
            .next()
            .is_none()
    {
        return;
    }
    // A skill that hands its job to a subagent is meant to be like it.
    for pair in rivals::pairs(listing)
        .iter()
        .filter(|pair| pair.first.kind == pair.second.kind)
    {
        let (own, other) = if cx.reports(&pair.second.document.path) {
            (pair.second, pair.first)
        } else {
            (pair.first, pair.second)
        };
        let is_same = own.text == other.text;
        if pair.shared.len() < SHARED_WORDS && !is_same {
            continue;
        }
        let close = if own.kind == Kind::Skill {
            CLOSE_SKILLS
        } else {
            CLOSE_SUBAGENTS
        };
        let is_close = is_same
            || (pair.similarity >= close
                && pair.shared.len() > SHARED_WORDS
                && !are_variants(own, other));
        let subject = Subject {
            role: Role::Skill,
            document: own.document,
        };
        let name = &own.name;
        let other_name = &other.name;
        let shared = pair.shared.join(", ");
        report
            .at(
                subject,
                &subject.span_of_key(&["description"]),
                format!(
                    "`{name}` and `{other_name}` are described alike ({shared}), \
                     so Claude may pick either"
                ),
            )
            .severity(if is_close {
                Severity::Warning
            } else {
                Severity::Hint
            })
            .help(format!(
                "say in each what sets it apart, or merge it with {}",
                cx.show(&other.document.path)
            ));
    }
}

/// Whether the names differ in one word of several, as those of a family that is alike on purpose
/// do.
fn are_variants(one: &Entry, other: &Entry) -> bool {
    let [one, other] = [one, other].map(|entry| {
        entry
            .short_name()
            .split(['-', '_', ':'])
            .collect::<Vec<_>>()
    });
    one.len() == other.len()
        && one.len() > 2
        && one.iter().zip(&other).filter(|(a, b)| a != b).count() == 1
}
