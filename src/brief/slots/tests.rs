//! The slots of every text in tests/corpus/slots, where each line is `text => what it must say`.

use proptest::prelude::*;
use serde::Serialize;

use super::{Moment, Mood, Policy, Slots};

fn spelt(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap().replace('"', "")
}

fn or_nothing(summary: String) -> String {
    if summary.is_empty() {
        "nothing".to_owned()
    } else {
        summary
    }
}

/// Fails with every line whose text `summary` doesn't sum up as the line says.
#[track_caller]
fn check(table: &str, summary: impl Fn(&Slots, &str) -> String) {
    let wrong = |(text, wanted): (&str, &str)| {
        let got = summary(&Slots::of(&text.replace("\\n", "\n")), wanted);
        (got != wanted).then(|| format!("{text}\n  wanted {wanted}\n     got {got}\n"))
    };
    let wrong: String = table
        .lines()
        .skip(1)
        .map(|line| line.rsplit_once(" => ").unwrap())
        .filter_map(wrong)
        .collect();
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[test]
fn policies_and_moments_have_the_right_polarity_and_targets() {
    let policy = |policy: &Policy| {
        format!(
            "{} {} {}",
            spelt(policy.stance),
            spelt(policy.action),
            policy.targets.join(" | ")
        )
    };
    let summary = |slots: &Slots, _: &str| {
        let when = match slots.moment {
            Some(Moment::BeforeCommand) => {
                format!("before {}", slots.gated_command.as_deref().unwrap())
            }
            Some(moment) => spelt(moment),
            None => {
                return or_nothing(
                    slots
                        .policies
                        .iter()
                        .map(policy)
                        .collect::<Vec<_>>()
                        .join("; "),
                );
            }
        };
        format!("{when} {}", slots.commands.join(" | "))
            .trim_end()
            .to_owned()
    };
    check(
        include_str!("../../../tests/corpus/slots/batch-1.txt"),
        summary,
    );
    check(
        include_str!("../../../tests/corpus/slots/batch-2.txt"),
        summary,
    );
    check(
        include_str!("../../../tests/corpus/slots/batch-3.txt"),
        summary,
    );
}

#[test]
fn only_a_plain_order_is_ordered() {
    let summary = |slots: &Slots, wanted: &str| {
        let judged = |expectation: &str| {
            let (wanted, command) = expectation.split_once(' ').unwrap();
            let mood = slots.moods.of_command(command);
            if wanted == "unordered" && mood != Mood::Ordered {
                expectation.to_owned()
            } else {
                format!("{} {command}", spelt(mood))
            }
        };
        let moods: Vec<_> = wanted.split("; ").map(judged).collect();
        moods.join("; ")
    };
    check(
        include_str!("../../../tests/corpus/slots/moods.txt"),
        summary,
    );
}

#[test]
fn work_named_in_words_has_a_mood_too() {
    for (text, word, mood) in [
        ("run the tests before you stop", "tests", Mood::Ordered),
        (
            "lint the python files after every edit",
            "lint",
            Mood::Ordered,
        ),
        (
            "never commit without running the tests",
            "tests",
            Mood::Ordered,
        ),
        ("don't stop until the tests pass", "tests", Mood::Ordered),
        ("tests before commit", "tests", Mood::Ordered),
        ("测试通过才能提交", "测试", Mood::Ordered),
        (
            "show me the branch at session start",
            "branch",
            Mood::Ordered,
        ),
        (
            "don't run the tests or the build when done",
            "build",
            Mood::Declined,
        ),
        (
            "when done, don't run the tests, lint or build",
            "lint",
            Mood::Declined,
        ),
        (
            "tell me when you're done, I'll run the tests myself",
            "tests",
            Mood::Reserved,
        ),
        ("做完不用跑测试", "测试", Mood::Declined),
    ] {
        let offset = text.find(word).unwrap();
        assert_eq!(Slots::of(text).moods.at(offset), mood, "{text}");
    }
}

#[test]
fn a_ban_with_a_moment_beside_it_is_a_ban() {
    let slots = Slots::of("don't run git push, just tell me when you're done");
    assert_eq!(slots.policies[0].targets, ["git push"]);
    assert_eq!(slots.moment, None);
}

#[test]
fn cues_are_found_in_every_language() {
    check(
        include_str!("../../../tests/corpus/slots/cues.txt"),
        |slots, wanted| {
            let signed = |name: &str| {
                let name = name.trim_start_matches(['+', '-']);
                format!(
                    "{}{name}",
                    if slots.cues.iter().any(|cue| spelt(cue) == name) {
                        '+'
                    } else {
                        '-'
                    }
                )
            };
            wanted.split(' ').map(signed).collect::<Vec<_>>().join(" ")
        },
    );
}

#[test]
fn globs_cover_where_a_text_applies() {
    check(
        include_str!("../../../tests/corpus/slots/globs.txt"),
        |slots, _| or_nothing(slots.globs.join(" | ")),
    );
}

#[test]
fn a_reason_is_what_follows_or_what_is_offered_instead() {
    for (text, reason) in [
        ("never run npm, use pnpm", Some("use pnpm")),
        ("use pnpm, not npm", Some("use pnpm")),
        (
            "never edit dist/ because it is built from src/.",
            Some("it is built from src/"),
        ),
        (
            "不要改data/*.json，用scripts/migrate.py",
            Some("用scripts/migrate.py"),
        ),
        (
            "never edit data/*.json, and run prettier after every edit",
            None,
        ),
        ("never read .env", None),
    ] {
        assert_eq!(Slots::of(text).reason.as_deref(), reason, "{text}");
    }
}

#[test]
fn steps_services_and_names_are_picked_out() {
    assert_eq!(
        Slots::of("To release: bump the version, tag it, then publish").steps,
        ["bump the version", "tag it", "publish"]
    );
    assert_eq!(
        Slots::of("\u{feff}1. 更新版本号\r\n2. 打标签\r\n").steps,
        ["更新版本号", "打标签"]
    );
    assert_eq!(
        Slots::of("每天都要貼Jira的工單").service.as_deref(),
        Some("jira")
    );
    assert_eq!(
        Slots::of("I keep pasting our release checklist")
            .name
            .unwrap()
            .as_str(),
        "release-checklist"
    );
    assert_eq!(
        Slots::of("never edit data/*.json except data/local.json").exceptions,
        ["data/local.json"]
    );
}

const BANS: &[&str] = &[
    "never edit {}.",
    "不要修改{}，谢谢",
    "**NEVER** edit `{}`!",
    "{}は編集禁止",
    "don't touch \"{}\", ok?",
];

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_path_comes_out_as_typed_whatever_surrounds_it(
        path in "[a-z]{2,6}/([a-z_]{1,6}/|\\*\\*/)?(\\*|[a-z]{1,6})\\.(json|ts|py)",
        wording in prop::sample::select(BANS),
    ) {
        prop_assert_eq!(Slots::of(&wording.replace("{}", &path)).paths, [path]);
    }
}
