//! Skills' descriptions don't all fit in the listing.

use crate::check::rules::prelude::*;
use crate::format::terminal;

pub const RULE: Rule = Rule {
    name: "listing-over-budget",
    severity: Severity::Warning,
    summary: "Skills' descriptions don't all fit in the listing.",
    explanation: "\
The listing gets 1% of the model's context, and the bundled skills take their
share first. Past that, whole descriptions are dropped and Claude sees only
names. The least used go first, so the skills named are an estimate.",
    bad: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
        file(
            ".claude/settings.json",
            r#"{"skillListingBudgetFraction": 0.001}"#,
        ),
    ],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
        file(
            ".claude/settings.json",
            r#"{"skillListingBudgetFraction": 0.02}"#,
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let listing = cx.listing();
    let Some(first) = listing
        .over_budget()
        .find(|entry| cx.reports(&entry.document.path))
    else {
        return;
    };
    let skill = Subject {
        role: Role::Skill,
        document: first.document,
    };
    let message = format!(
        "the skill listing needs {} characters and its budget is {}, \
         so Claude sees only the name of {}, this one included",
        listing.budget.wanted,
        listing.budget.limit,
        terminal::count(listing.over_budget().count(), "skill"),
    );
    report
        .at(skill, &skill.span_of_key(&["description"]), message)
        .help(format!(
            "shorten descriptions, make rarely used skills user-only, \
         or set `skillListingBudgetFraction` to {}",
            listing.budget.fraction_needed()
        ));
}
