use proptest::prelude::*;

use super::*;

const TEXT: &str = "To add a job: write the task in jobs/, test it with bin/run-job --dry-run, \
                    and keep the timeout under 30 seconds. Never schedule it at midnight.";

fn read(text: &str, kind: Kind) -> Brief {
    Brief::read(&Clauses::of_kind(text, kind), kind, &Vec::new()).0
}

fn faults_after(from: &str, to: &str, left_out: &[&str]) -> Vec<Fault> {
    let mut brief = read(TEXT, Kind::Skill);
    assert!(brief.body.is_none() && brief.instructions().contains(from));
    for line in brief.steps.iter_mut().chain(&mut brief.constraints) {
        *line = line.replace(from, to);
    }
    brief.left_out = left_out.iter().map(ToString::to_string).collect();
    brief.verify(
        &Clauses::of_kind(TEXT, Kind::Skill),
        &vec!["docs/jobs.md".to_owned()],
    )
}

#[test]
fn each_departure_from_the_text_is_named() {
    let ban = "Never schedule it at midnight";
    for (from, to, fault) in [
        (
            " --dry-run",
            "",
            Fault::DroppedCode("bin/run-job --dry-run".into()),
        ),
        ("30", "300", Fault::DroppedNumber("30".into())),
        (
            "Never schedule",
            "Schedule",
            Fault::DroppedNegation(ban.into()),
        ),
        (
            "seconds",
            "seconds, then run `make deploy`",
            Fault::InventedCode("make deploy".into()),
        ),
        (
            "seconds",
            "seconds, as in ops/cron.yml",
            Fault::InventedCode("ops/cron.yml".into()),
        ),
        (
            "Test it",
            "Don't test it",
            Fault::InventedNegation("bin/run-job --dry-run".into()),
        ),
    ] {
        assert_eq!(faults_after(from, to, &[]), [fault]);
    }
    assert_eq!(faults_after(ban, "", &[ban]), [Fault::Excused(ban.into())]);
}

#[test]
fn other_words_and_the_projects_own_paths_are_no_fault() {
    assert_eq!(faults_after("Never schedule it", "Don't run it", &[]), []);
    assert_eq!(
        faults_after("seconds", "seconds (see `docs/jobs.md`)", &[]),
        []
    );
}

#[test]
fn a_brief_grants_nothing_that_the_text_rules_out() {
    let text = "list the unused exports. no shell, and never edit anything";
    let mut brief = read(text, Kind::Subagent);
    brief.abilities = vec![Ability::Shell, Ability::Web];
    let faults = brief.verify(&Clauses::of_kind(text, Kind::Subagent), &Vec::new());
    assert_eq!(faults, [Fault::RuledOut(Ability::Shell)]);
}

#[test]
fn a_condition_or_an_alternative_is_not_lost_with_the_chatter() {
    for (text, kept) in [
        (
            "I shouldn't have to say this but if a build fails don't edit the lock",
            "build fails",
        ),
        (
            "don't run make at the top, it takes forever, cd into the module first",
            "the module",
        ),
    ] {
        assert!(
            read(text, Kind::Memory).instructions().contains(kept),
            "{text}"
        );
    }
}

#[test]
fn a_command_in_a_chinese_ban_is_read() {
    let text = "發版：先 make build，有錯就停，沒有就 docker push，最後 make sync。";
    assert!(
        read(text, Kind::Skill)
            .instructions()
            .contains("docker push")
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn what_is_read_offline_is_always_sound(
        text in "(never |run |`make x`|src/a\\.rs|\\.c files| 12 |, |\\. |不要|畫|\n|<n>|`){1,9}",
        kind in prop::sample::select(vec![Kind::Skill, Kind::Subagent, Kind::Memory, Kind::Rule]),
    ) {
        let faults = read(&text, kind).verify(&Clauses::of_kind(&text, kind), &Vec::new());
        let is_loss = |fault: &Fault| !matches!(fault, Fault::InventedCode(_));
        prop_assert!(!faults.iter().any(is_loss), "{:?}", faults);
    }
}
