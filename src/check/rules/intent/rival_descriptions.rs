//! Two descriptions cover the same ground.

use crate::check::rules::prelude::*;
use crate::claude::client::listing::Entry;
use crate::claude::facts::Kind;
use crate::language::words;
use crate::trigger::rivals;

pub const RULE: Rule = Rule {
    name: "rival-descriptions",
    severity: Severity::Warning,
    summary: "Two descriptions cover the same ground.",
    explanation: "\
Claude chooses by description alone, so with two alike each triggers only some
of the time. The likeness is an estimate from the words that they share. A
loose one is only a hint, and so is one that looks deliberate: between commands,
or between members of a family with like names.",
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
const CLOSE_SKILLS: f32 = 0.7;
const CLOSE_SUBAGENTS: f32 = 0.8;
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
        let is_close = is_same || (pair.similarity >= close && pair.shared.len() > SHARED_WORDS);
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
            .severity(if is_close && !is_deliberate(own, other) {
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

/// Whether the author knows of both: their names share a word, one speaks of the other, or one is
/// a command, which people pick by name.
fn is_deliberate(one: &Entry, other: &Entry) -> bool {
    let name_terms =
        |entry: &Entry| words::terms(&entry.short_name().replace(['-', '_', ':'], " "));
    let other_terms = name_terms(other);
    let is_command =
        |entry: &Entry| entry.kind == Kind::Skill && !entry.document.path.ends_with("SKILL.md");
    let speaks_of = |one: &Entry, other: &Entry| one.document.text.contains(other.short_name());
    name_terms(one)
        .iter()
        .any(|term| other_terms.contains(term))
        || is_command(one)
        || is_command(other)
        || speaks_of(one, other) && other.short_name().contains('-')
        || speaks_of(other, one) && one.short_name().contains('-')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn variants_and_commands_are_alike_on_purpose() {
        let text = "---\ndescription: Drafts release notes from merged pull requests.\n---\nGo.\n";
        for (other, wanted) in [
            (".claude/skills/digest/SKILL.md", "warning"),
            (".claude/skills/changelog-short/SKILL.md", "hint"),
            (".claude/commands/digest.md", "hint"),
        ] {
            let files = [(".claude/skills/changelog/SKILL.md", text), (other, text)];
            assert_finding(&RULE, &files, wanted);
        }
    }
}
