use super::*;
use crate::brief::description::describe;
use crate::brief::naming::tests::topic;
use crate::claude::facts::Kind;
use crate::language::roles::Role;

fn skill(task: &str) -> Topic {
    topic(Kind::Skill, &[(Role::Task, task)])
}

/// A judge for which a prompt reaches a description that shares one of these words with it.
fn sharing(words: &[&str]) -> impl FnMut(&str, &[&str]) -> Vec<Score> {
    move |description, prompts| {
        let score = |prompt: &&str| {
            let is_shared = words
                .iter()
                .any(|it| description.contains(it) && prompt.contains(it));
            Score {
                reaches: is_shared,
                fires: is_shared,
                ..Score::default()
            }
        };
        prompts.iter().map(score).collect()
    }
}

#[test]
fn every_kind_of_topic_gets_a_suite() {
    for (role, typed) in [
        (Role::Task, "add a cron job"),
        (Role::Task, "drain a node"),
        (Role::Task, "pagination"),
        (Role::Occasion, "the worker hangs"),
        (Role::StartPhrase, "ship it"),
        (Role::Task, "整理讀書筆記"),
        (Role::Task, "清洗问卷数据"),
        (Role::Task, "請求書を作る"),
        (Role::Task, "para traducir el contrato"),
    ] {
        let prompts = Prompts::of(&topic(Kind::Skill, &[(role, typed)]), &[]).trimmed();
        assert!(prompts.should_trigger.len() >= 4, "{prompts:?}");
        assert!(prompts.should_not_trigger.len() >= 3, "{prompts:?}");
    }
}

#[test]
fn a_siblings_request_is_a_near_miss_unless_it_is_the_same_task() {
    let siblings = [
        "Removes a webhook. Use when it is unused.",
        "Adds a webhook.",
        "Runs the \"tidy up\" routine.",
    ];
    let misses = Prompts::of(&skill("add a webhook"), &siblings)
        .trimmed()
        .should_not_trigger;
    assert!(
        misses.contains(&"can you remove a webhook?".to_owned()),
        "{misses:?}"
    );
    assert!(
        !misses
            .iter()
            .any(|it| it.contains("can you add") || it.contains("tidy")),
        "{misses:?}"
    );
}

#[test]
fn revising_adds_a_missing_word_and_drops_what_stays_unfair() {
    let topic = skill("add a cron job");
    let prompts = Prompts {
        should_trigger: ["add a cronjob", "a cron job please", "do it nightly"]
            .map(Into::into)
            .into(),
        should_not_trigger: ["list each cron job", "what day is it?"]
            .map(Into::into)
            .into(),
    };
    let judge = sharing(&["cron job", "cronjob"]);
    let (description, fair) = revise(&topic, describe(&topic), prompts, judge);
    assert!(description.ends_with("mentions cronjob."), "{description}");
    assert_eq!(fair.should_trigger, ["add a cronjob", "a cron job please"]);
    assert_eq!(fair.should_not_trigger, ["what day is it?"]);
}

#[test]
fn a_description_that_its_prompts_reach_stays() {
    let topic = skill("drain a node");
    let prompts = Prompts::of(&topic, &[]);
    let (description, _) = revise(&topic, describe(&topic), prompts, sharing(&["node"]));
    assert_eq!(description, describe(&topic));
}
