//! Classifying as a whole, with the embedded weights.

use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::{classify, classify_memory, label};
use crate::claude::facts::Kind;

#[test]
fn plain_requests_are_confident() {
    for (text, kind) in [
        ("never edit data/*.json", "hook"),
        ("never read .env", "hook"),
        ("never run git push --force", "hook"),
        ("never run npm, use pnpm", "hook"),
        ("ask before git commit", "hook"),
        ("run prettier after every edit", "hook"),
        ("tests before commit", "hook"),
        ("Never edit dist/. It is built from src/.", "hook"),
        ("不要改data/*.json", "hook"),
        ("I keep pasting our release checklist", "skill"),
        (
            "1. Bump the version\n2. Run the tests\n3. Tag and push",
            "skill",
        ),
        (
            "audit src against the README conventions, never edit",
            "subagent",
        ),
        ("I keep pasting Jira tickets", "mcp"),
        ("Use 2-space indentation.", "memory"),
        ("In src/api/**, validate every input with Zod.", "rule"),
        ("Answer in at most three sentences.", "output-style"),
        ("fix the login bug", "none"),
        ("write clean code", "none"),
    ] {
        let decision = classify(text);
        assert_eq!(
            (label(decision.kind), decision.confident),
            (kind, true),
            "{text}"
        );
    }
}

#[test]
fn a_language_that_it_does_not_know_is_never_confident() {
    for text in [
        "никогда не меняй data/*.json",
        "não edite nunca os arquivos em data/*.json",
        "non modificare mai i file in data/*.json",
        "wijzig nooit data/*.json",
        "đừng bao giờ chạy git push --force",
        "asla git push --force çalıştırma",
        "ห้ามแก้ไข data/*.json",
        "لا تعدل data/*.json",
        "älä koskaan muokkaa tiedostoa data/x.json",
        "nie uruchamiaj git push --force",
        "",
        "🙂 ...",
    ] {
        assert!(!classify(text).confident, "{text}");
    }
}

#[test]
fn several_instructions_are_answered_part_by_part() {
    let kinds = |text| {
        classify(text)
            .parts
            .iter()
            .map(|part| label(part.decision.kind))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        kinds("- never read .env\n- answer in French\n- we use pnpm"),
        ["hook", "output-style", "memory"]
    );
    assert_eq!(
        kinds("Never read .env. It holds live keys. Keep your answers short."),
        ["hook", "output-style"]
    );
    assert_eq!(
        kinds("不要改data/*.json。回答要簡短。"),
        ["hook", "output-style"]
    );
    assert_eq!(
        kinds("never edit data/*.json, and run prettier after every edit"),
        ["hook", "hook"]
    );
    assert_eq!(
        kinds("never edit data/*.json, answer in French"),
        ["hook", "output-style"]
    );
    assert!(kinds("don't run git push, just tell me when you're done").is_empty());
    assert!(kinds("Never read .env. Never run rm -rf.").is_empty());
    assert!(
        kinds("Audit the code for dead exports and report back. Never edit anything.").is_empty()
    );
}

#[test]
fn a_memory_file_leans_to_memory() {
    let memory = |decision: super::Decision| {
        decision
            .candidates
            .iter()
            .find(|it| it.kind == Some(Kind::Memory))
            .unwrap()
            .score
    };
    let text = "Handlers return typed errors.";
    assert!(memory(classify_memory(text)) > memory(classify(text)));
    assert_eq!(
        classify_memory("- Never run `git push --force`").kind,
        Some(Kind::Hook)
    );
}

#[test]
fn a_huge_text_is_read_only_as_far_as_it_must_be() {
    for piece in ["a/", "`", "不", "{"] {
        assert_eq!(classify(&piece.repeat(20_000)).candidates.len(), 8);
    }
}

#[test]
fn a_decomposed_text_reads_as_its_composed_twin() {
    for (text, path) in [
        ("never edit données/*.json", "données/*.json"),
        ("never edit tiếng/việt.md", "tiếng/việt.md"),
        ("never edit отчёт/мой.json", "отчёт/мой.json"),
        ("never edit डेटा/परीक्षण.json", "डेटा/परीक्षण.json"),
        ("never edit ข้อมูล/*.json", "ข้อมูล/*.json"),
        ("never edit ẹ̀kọ́/*.json", "ẹ̀kọ́/*.json"),
        ("docs/ガイド/*.md を編集しないで", "docs/ガイド/*.md"),
        ("docs/문서/*.md 수정하지 마", "docs/문서/*.md"),
    ] {
        let decision = classify(&text.nfd().collect::<String>());
        assert_eq!(decision.slots.paths, [path.nfc().collect::<String>()]);
        assert_eq!(decision, classify(text));
    }
}

const ANY_TEXT: &str = "(never|ask|except|before|if|done|use|not|edit|run|git|push|-f|folder|\
    because|a/b|\\.env|不要|以外|之前|ないで|말고|\u{301}|[ ,.:`\"*/(){}|\n-]| |\\PC){0,30}";

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_text_gets_eight_candidates_best_first(text in ANY_TEXT) {
        let decision = classify(&text);
        prop_assert_eq!(decision.kind, decision.candidates[0].kind);
        prop_assert!(decision.candidates.is_sorted_by(|one, next| one.score >= next.score));
        let total: f32 = decision.candidates.iter().map(|it| it.score).sum();
        prop_assert!((total - 1.0).abs() < 0.001);
    }
}
