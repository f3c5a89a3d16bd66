use super::*;
use crate::brief::Ability::{Edit, Shell, Web};
use crate::claude::facts::Kind;

#[test]
fn a_subagent_gets_enough_and_no_more() {
    for (text, abilities) in [
        (
            "look over my branch for API breaks, just tell me, don't fix",
            &[Shell][..],
        ),
        (
            "write tests for the parser, run make test, don't modify src/main",
            &[Edit, Shell],
        ),
        (
            "fix the typos in docs/, and don't change anything else",
            &[Edit],
        ),
        (
            "check the upstream issues for this error and suggest a fix",
            &[Web],
        ),
        ("review my diff. it must not run any commands", &[]),
        ("read the logs and write a summary of the errors", &[]),
        ("read the interviews in research/ and list the themes", &[]),
        ("檢查有沒有把個資寫進 log，不准修改", &[]),
        ("把型別錯誤全部修好，邏輯不要改", &[Edit, Shell]),
        ("把 print 全换成 logger，不要上网", &[Edit]),
    ] {
        assert_eq!(
            Needs::of(&Clauses::of_kind(text, Kind::Subagent)).abilities,
            abilities,
            "{text}"
        );
    }
}

#[test]
fn a_security_audit_is_no_routine() {
    let is_routine = |text| Needs::of(&Clauses::of_kind(text, Kind::Subagent)).is_routine;
    assert!(is_routine("run the test suite and tell me what failed"));
    assert!(!is_routine("scan the logs for leaked secrets"));
    assert!(!is_routine("check that every route looks at who is asking"));
}

#[test]
fn only_what_reaches_others_sends() {
    for (text, is_sent) in [
        ("bump the version, run npm test, then npm publish", true),
        (
            "chase late invoices: list them, draft a note, email each client",
            true,
        ),
        ("run the linter, then commit with a short message", false),
        (
            "write the release notes from the commits. never push",
            false,
        ),
        (
            "reset my local db: docker compose up -d, npx prisma migrate deploy",
            false,
        ),
        (
            "1. Run the tests.\n2. Commit, tag the commit and push the tag.",
            true,
        ),
        ("发版：改版本号，打包，上传到 PyPI", true),
    ] {
        assert_eq!(
            sends(&Clauses::of_kind(text, Kind::Skill)),
            is_sent,
            "{text}"
        );
    }
}

#[test]
fn only_a_whole_ban_takes_a_command_away() {
    for (text, banned) in [
        (
            "triage the bug: reproduce it, suggest labels, but don't comment on the issue",
            &["gh issue comment", "gh pr comment"][..],
        ),
        (
            "save my work: run the formatter, commit. Do not push.",
            &["git push"],
        ),
        (
            "open a PR: commit, push the branch. never push to main",
            &[],
        ),
        ("save my work: commit. don't push unless I say so", &[]),
    ] {
        assert_eq!(banned_commands(&Clauses::of(text)), banned, "{text}");
    }
}
