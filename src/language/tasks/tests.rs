use proptest::prelude::*;

use super::*;
use crate::language::writing::Tongue::{English, SimplifiedChinese, TraditionalChinese};

#[test]
fn an_english_task_is_said_in_the_third_person() {
    for (typed, does) in [
        ("Rotating the signing key:", "rotates the signing key"),
        ("how we add a webhook", "adds a webhook"),
        ("look over my branch before I push", "looks over the branch"),
        ("a new invoice template", "adds a new invoice template"),
        ("design review", "runs a design review"),
        ("adding a quest has five parts", "adds a quest"),
        ("pagination", "pagination"),
    ] {
        assert_eq!(Task::read(typed, English).does, does);
    }
}

#[test]
fn a_chinese_task_loses_its_remark_and_is_glossed() {
    let task = Task::read("幫我新增Kafka消費者每次都漏東西", TraditionalChinese);
    assert_eq!(task.phrase, "新增 Kafka 消費者");
    assert_eq!(task.verb.as_deref(), Some("add"));
    assert_eq!(task.object_words, ["kafka", "consumer"]);
    assert_eq!(bare("检查文档是否过时"), "检查文档是否过时");
}

#[test]
fn values_leave_a_task() {
    for (typed, value, general) in [
        ("revert PR 904", "904", "revert a PR"),
        ("patch CVE-2031-17", "CVE-2031-17", "patch a CVE"),
        ("release the app as 1.8.2", "1.8.2", "release the app"),
    ] {
        assert_eq!(
            generalised(typed, English, &[(value.to_owned(), "it")]),
            general
        );
    }
}

#[test]
fn a_subject_needs_its_verb() {
    let subject = |typed| Subject::of(&Task::read(typed, English)).map(Subject::name);
    assert_eq!(subject("add a feature flag"), Some("add-feature-flag"));
    assert_eq!(
        subject("retire a feature flag"),
        Some("remove-feature-flag")
    );
    assert_eq!(subject("write the release notes"), Some("release-notes"));
    assert_eq!(subject("deprecate an endpoint"), None);
}

#[test]
fn every_subject_is_whole_in_english_and_chinese() {
    for subject in Subject::all() {
        for tongue in [English, SimplifiedChinese, TraditionalChinese] {
            let sides = [Side::Does, Side::When, Side::Request, Side::NearMiss];
            let [does, when, requests, misses] = sides.map(|it| subject.wordings(it, tongue).len());
            let is_whole = does == 1 && when == 1 && requests >= 3 && misses >= 2;
            assert!(is_whole, "{} {tongue:?}", subject.name());
        }
    }
}

#[test]
fn simplified_wordings_have_mainland_words() {
    let written = sheet::in_script("「專案」的程式碼與 API 文件、檔案", SimplifiedChinese);
    assert_eq!(written, "“项目”的代码与 API 文档、文件");
}

#[test]
fn a_negation_turns_a_manner_round() {
    let manner = |typed| Manner::of(typed).map(Manner::name);
    assert_eq!(manner("use bullets"), Some("bullet-points"));
    assert_eq!(manner("no bullets"), Some("plain-prose"));
    assert_eq!(manner("use emoji"), None);
}

#[test]
fn a_complaint_can_name_the_task() {
    let within = task_within("it's sloppy about writing ansible roles.", English);
    assert_eq!(within.as_deref(), Some("write ansible roles"));
    assert_eq!(
        task_within("I keep having to type the same thing", English),
        None
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_words_are_read_without_a_panic(
        text in "(add|a|to|and|the|it|want|of|I|7|v1|把|加|的|İ|é|[ ,:(){}/.`']| ){0,14}",
        tongue in prop::sample::select(vec![English, SimplifiedChinese, Tongue::Spanish]),
    ) {
        let general = generalised(&text, tongue, &[("7".to_owned(), "number")]);
        let task = Task::read(&general, tongue);
        Frames::Verb.all(Side::Request, tongue, &Gaps::of(&task, tongue));
        task_within(&text, tongue);
        glossary::file_words(&text, tongue);
        prop_assert!(task.object_words.iter().all(|word| word.is_ascii()));
    }
}
