//! Outlines of whole texts, with the embedded tagger.

use proptest::prelude::*;

use super::*;

fn outline(text: &str, kind: Kind) -> Outline {
    Outline::of(&Clauses::of_kind(text, kind), kind)
}

fn lines(outline: &Outline) -> String {
    let single = outline.finished.iter().chain(&outline.opening);
    let listed = [&outline.steps, &outline.constraints, &outline.report];
    let lines: Vec<_> = single
        .chain(listed.into_iter().flatten())
        .cloned()
        .collect();
    lines.join("\n")
}

#[test]
fn a_chatty_procedure_becomes_steps_and_constraints() {
    let text = "every time we add a cron job I have to tell it, write the task in jobs/, register \
                it in schedule.yml, test with bin/run-job --dry-run. no jobs at midnight btw";
    let outline = outline(text, Kind::Skill);
    assert_eq!(outline.opening.as_deref(), Some("To add a cron job:"));
    assert_eq!(
        outline.steps,
        [
            "Write the task in `jobs/`.",
            "Register it in `schedule.yml`.",
            "Test with `bin/run-job --dry-run`."
        ]
    );
    assert_eq!(outline.constraints, ["No jobs at midnight."]);
}

#[test]
fn a_negation_in_the_complaint_stays_with_its_instruction() {
    for text in [
        "I keep telling it not to use moment",
        "how many times have I told Claude to never use moment",
    ] {
        let line = lines(&outline(text, Kind::Memory));
        let is_ban = ["Don't use moment.", "Never use moment."].contains(&line.as_str());
        assert!(is_ban, "{text}: {line}");
    }
}

#[test]
fn a_value_becomes_an_argument_wherever_it_stands() {
    let text = "triage issue 4410: read it with gh issue view 4410, then suggest labels";
    let outline = outline(text, Kind::Skill);
    assert_eq!(outline.arguments[0].name, "issue");
    assert!(lines(&outline).contains("`gh issue view <issue>`"));
    assert!(!lines(&outline).contains("4410"));
}

#[test]
fn a_finished_checklist_stays_as_written() {
    let text = "# Closing the month\n\n1. export the ledger\n   - as csv\n2. dont round";
    assert_eq!(outline(text, Kind::Skill).finished.as_deref(), Some(text));
}

#[test]
fn an_order_is_never_taken_for_chatter_or_for_a_rule_s_files() {
    for (text, kind, kept) in [
        (
            "don't build at the root, it is slow, cd into the crate and do it there",
            Kind::Memory,
            "cd into the crate",
        ),
        (
            "in the backend use the repository classes, no raw SQL",
            Kind::Rule,
            "se the repository classes",
        ),
        (
            "Queue mail in the outbox so it rolls back with the order.",
            Kind::Memory,
            "rolls back with the order",
        ),
        (
            "pls make it remember exports use the mirror (MIRROR_URL), not the primary",
            Kind::Memory,
            "MIRROR_URL",
        ),
        (
            "add a caption to any figure that hasn't got one, then list them",
            Kind::Subagent,
            "that hasn't got one",
        ),
        (
            "找出外來語，像便當、壽司這種，改成中文說法",
            Kind::Subagent,
            "便當、壽司",
        ),
        (
            "语气平实一点，不说“厉害”“绝了”，先给结论",
            Kind::OutputStyle,
            "不说“厉害”",
        ),
        (
            "to update the snapshots: build it, then UPDATE=1 cargo test and read the diff",
            Kind::Skill,
            "UPDATE=1 cargo test",
        ),
        (
            "find slow queries, report only, hands off the schema",
            Kind::Subagent,
            "ands off the schema",
        ),
    ] {
        let written = lines(&outline(text, kind)).replace('`', "");
        assert!(written.contains(kept), "{text}: {written}");
    }
}

#[test]
fn marks_and_lists_survive_as_what_they_are() {
    for (text, kind, line) in [
        (
            "in Kotlin files don't use !!, prefer val",
            Kind::Rule,
            "Don't use `!!`.",
        ),
        (
            "things I keep retyping for the tests:\n* plain functions\n* no classes",
            Kind::Rule,
            "No classes.",
        ),
        (
            "to ship: run docker build -t api ., then docker push api",
            Kind::Skill,
            "Run `docker build -t api .`.",
        ),
        (
            "I want a helper that reads the logs and tells me why it crashed",
            Kind::Subagent,
            "Read the logs",
        ),
    ] {
        let written = lines(&outline(text, kind));
        assert!(written.contains(line), "{text}: {written}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_path_or_flag_is_never_lost(
        before in "(I keep telling it |ugh, |when I say \"x\" |run |1\\. |\\(|\\)|，|我每次都要說|\n\
         ){0,5}",
        literal in "(src/a\\.rs|--dry-run|`make x`)",
        after in "(, then | btw|\\. |, thanks| é| 2\\. |\\)|\"|。){0,5}",
        kind in prop::sample::select(vec![Kind::Skill, Kind::Subagent, Kind::Memory]),
    ) {
        let outline = outline(&format!("{before} {literal} {after}"), kind);
        let mut written = lines(&outline) + &outline.start_phrases.concat();
        written.extend(outline.arguments.iter().map(|it| it.name.as_str()));
        prop_assert!(written.contains(literal.trim_matches('`')), "{:?}", outline);
    }
}
