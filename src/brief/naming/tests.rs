use super::*;
use crate::brief::description::{LONGEST, describe};
use crate::brief::outline::Clause;

/// The topic of a text whose roles are given, so that no test depends on the tagger.
pub fn topic(kind: Kind, parts: &[(Role, &str)]) -> Topic {
    let mut clauses = Clauses::of_kind("", kind);
    clauses.list.clear();
    for (role, words) in parts {
        let start = clauses.text.len();
        clauses.text += words;
        clauses.list.push(Clause {
            role: *role,
            span: start..clauses.text.len(),
            is_marker: false,
            apartness: 1.0,
        });
    }
    clauses.tongue = Tongue::of(&clauses.text);
    Topic::of(&clauses, &Outline::of(&clauses, kind), kind)
}

#[test]
fn each_kind_is_named_its_own_way() {
    for (kind, role, typed, name) in [
        (
            Kind::Skill,
            Role::Task,
            "adding a new webhook",
            "add-webhook",
        ),
        (
            Kind::Skill,
            Role::Task,
            "Send the build to TestFlight",
            "send-build-testflight",
        ),
        (Kind::Skill, Role::Task, "加感測器驅動", "add-sensor-driver"),
        (
            Kind::Skill,
            Role::Task,
            "para traducir el contrato",
            "translate-contract",
        ),
        (Kind::Skill, Role::Occasion, "a segfault", "debug-segfault"),
        (Kind::Skill, Role::StartPhrase, "\"ship it\"", "ship-it"),
        (
            Kind::Subagent,
            Role::Task,
            "find circular imports",
            "circular-import-finder",
        ),
        (
            Kind::Subagent,
            Role::Task,
            "scan the views for leaks",
            "leak-scanner",
        ),
        (Kind::Rule, Role::Files, "all *.sh files", "shell-scripts"),
        (
            Kind::Rule,
            Role::Files,
            "anything under src/billing",
            "billing",
        ),
        (Kind::OutputStyle, Role::Ban, "no hedging", "no-hedging"),
    ] {
        assert_eq!(topic(kind, &[(role, typed)]).name().unwrap().as_str(), name);
    }
}

#[test]
fn a_description_says_what_and_when_without_the_complaint_or_the_steps() {
    let parts = [
        (Role::Frame, "I keep telling it that "),
        (Role::Joiner, "when "),
        (Role::Task, "adding a webhook, "),
        (Role::Step, "run make hooks"),
    ];
    assert_eq!(
        describe(&topic(Kind::Skill, &parts)),
        "Adds a webhook. Use when the user asks to add, create or set up a webhook."
    );
}

#[test]
fn a_start_phrase_is_in_the_description() {
    let parts = [
        (Role::StartPhrase, "\"call it a day\" "),
        (Role::Step, "run the tests, "),
        (Role::Step, "commit"),
    ];
    let description = describe(&topic(Kind::Skill, &parts));
    assert!(
        description.ends_with("Use when the user says \"call it a day\"."),
        "{description}"
    );
}

#[test]
fn a_long_task_gets_a_short_description() {
    let task = format!("check the {}tables", "very wide, ".repeat(60));
    let description = describe(&topic(Kind::Subagent, &[(Role::Task, &task)]));
    assert!((1..LONGEST).contains(&description.chars().count()));
}

#[test]
fn a_style_is_labelled_by_its_manners() {
    let parts = [(Role::Convention, "be terse, "), (Role::Ban, "no emoji")];
    assert_eq!(
        describe(&topic(Kind::OutputStyle, &parts)),
        "Short replies, no emoji"
    );
}

#[test]
fn a_subagent_is_named_for_its_purpose_rather_than_its_means() {
    for (first, second, name) in [
        (
            "go over the emails ",
            "for broken placeholders",
            "broken-placeholder-reviewer",
        ),
        (
            "look at the diff, ",
            "remove stray comments",
            "stray-comment-remover",
        ),
    ] {
        let topic = topic(Kind::Subagent, &[(Role::Task, first), (Role::Step, second)]);
        assert_eq!(topic.name().unwrap().as_str(), name);
        let last_word = second.rsplit(' ').next().unwrap();
        assert!(describe(&topic).contains(last_word));
    }
}

#[test]
fn a_title_among_the_chatter_is_the_task() {
    let parts = [
        (Role::Frame, "Warehouse stocktake, and I'm sick of it: "),
        (Role::Step, "print the stocktake sheets"),
    ];
    let name = topic(Kind::Skill, &parts).name().unwrap();
    assert_eq!(name.as_str(), "warehouse-stocktake");
}

#[test]
fn one_stray_word_chooses_no_subject() {
    for typed in [
        "update the sort keys",
        "squash the migrations",
        "review the diff for typography",
    ] {
        assert_eq!(
            topic(Kind::Subagent, &[(Role::Task, typed)]).subject,
            None,
            "{typed}"
        );
    }
}
