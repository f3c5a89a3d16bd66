//! Skills' descriptions don't all fit in the listing.

use crate::check::rules::prelude::*;
use crate::claude::client::listing::{Listing, Window};
use crate::format::terminal;

pub const RULE: Rule = Rule {
    name: "listing-over-budget",
    severity: Severity::Warning,
    summary: "Skills' descriptions don't all fit in the listing.",
    explanation: "\
The listing gets 1% of the model's context, and the bundled skills take their
share first. Past that, whole descriptions are dropped and Claude sees only
names. The least used go first, so the skills named are an estimate. The context
follows `model` and `env` in settings. What only a 200k model loses is a hint.",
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
    if listing.over_budget().next().is_some() {
        report_loss(cx, report, listing, Severity::Warning);
        return;
    }
    // A plugin's share of the listing depends on what else its users have.
    let has_own_skills = cx.subjects(Role::INVOCABLE).any(|it| !it.is_in_plugin());
    if has_own_skills && listing.budget.wanted > listing.budget.limit_in(Window::Small) {
        let small = Listing::in_window(cx.setup, Window::Small);
        report_loss(cx, report, &small, Severity::Hint);
    }
}

fn report_loss(cx: &Context, report: &mut Report, listing: &Listing, severity: Severity) {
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
        "the skill listing needs {} characters and its budget on a {} model is {}, \
         so Claude sees only the name of {}, this one included",
        listing.budget.wanted,
        listing.budget.window.name(),
        listing.budget.limit,
        terminal::count(listing.over_budget().count(), "skill"),
    );
    report
        .at(skill, &skill.span_of_key(&["description"]), message)
        .severity(severity)
        .help(format!(
            "shorten descriptions, make rarely used skills user-only, \
         or set `skillListingBudgetFraction` to {}",
            listing.budget.fraction_needed()
        ));
}
