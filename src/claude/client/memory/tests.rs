use proptest::prelude::*;

use super::*;
use crate::testing::setup_of;

fn names<'a>(setup: &Setup, files: impl IntoIterator<Item = &'a MemoryFile>) -> Vec<String> {
    files
        .into_iter()
        .map(|file| setup.places.show(&file.path))
        .collect()
}

fn skipped(setup: &Setup) -> Vec<(String, Skip)> {
    Memory::of(setup)
        .skipped
        .into_iter()
        .map(|file| (setup.places.show(&file.path), file.why))
        .collect()
}

#[test]
fn imports_go_four_hops_and_never_round() {
    let setup = setup_of([
        ("CLAUDE.md", "See @1.md. @gone.md @logo.png @~/mine.md"),
        ("1.md", "@2.md @CLAUDE.md"),
        ("2.md", "@3.md"),
        ("3.md", "@4.md"),
        ("4.md", "@5.md"),
        ("5.md", "five"),
        ("logo.png", "x"),
        ("~/mine.md", "x"),
    ]);
    assert_eq!(
        names(&setup, Memory::of(&setup).at_start()),
        ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]
    );
    let reasons: Vec<_> = skipped(&setup).into_iter().map(|(_, why)| why).collect();
    assert_eq!(
        reasons,
        [Skip::TooDeep, Skip::Missing, Skip::NotText, Skip::Outside]
    );
}

#[test]
fn a_file_wakes_its_folders_and_rules() {
    let setup = setup_of([
        (
            "~/.claude/rules/mine.md",
            "---\npaths: '*.{ts,tsx}'\n---\nx",
        ),
        (".claude/rules/all.md", "---\npaths: '**'\n---\nx"),
        (".claude/rules/api.md", "---\npaths: API/**\n---\nx"),
        (".claude/rules/dot.md", "---\npaths: ./src/**\n---\nx"),
        ("src/CLAUDE.md", "x"),
        ("lib/CLAUDE.md", "x"),
    ]);
    assert_eq!(
        names(&setup, Memory::of(&setup).at_start()),
        [".claude/rules/all.md"]
    );
    assert_eq!(
        names(
            &setup,
            &Memory::with_file(&setup, &setup.places.root.join("src/api/x.ts")).files
        ),
        [
            "~/.claude/rules/mine.md",
            ".claude/rules/all.md",
            ".claude/rules/api.md",
            "src/CLAUDE.md"
        ]
    );
}

#[test]
fn agents_md_is_a_fallback() {
    for (other, text, loaded) in [
        ("~/.claude/CLAUDE.md", "x", true),
        ("CLAUDE.md", " \n<!-- nothing -->\n", true),
        ("CLAUDE.md", "@AGENTS.md", true),
        ("CLAUDE.local.md", "x", false),
    ] {
        let setup = setup_of([("AGENTS.md", "x"), (other, text)]);
        assert_eq!(
            names(&setup, &Memory::of(&setup).files).contains(&"AGENTS.md".into()),
            loaded,
            "{other} {text}"
        );
        assert_eq!(skipped(&setup).is_empty(), loaded);
    }
}

#[test]
fn an_excluded_file_names_its_pattern() {
    let setup = setup_of([
        ("CLAUDE.md", "x"),
        (
            ".claude/settings.json",
            r#"{"claudeMdExcludes": ["**/CLAUDE.md"]}"#,
        ),
    ]);
    assert_eq!(
        skipped(&setup),
        [(
            "CLAUDE.md".into(),
            Skip::Excluded {
                pattern: "**/CLAUDE.md".into()
            }
        )]
    );
}

#[test]
fn only_comment_blocks_are_stripped() {
    let text = "a <!-- 1 -->\n\n<!-- 2\n\n3 -->\n<!-- 4 --> b\n\n```\n<!-- 5 -->\n```\n";
    assert_eq!(
        content::without_comments(text),
        "a <!-- 1 -->\n\n b\n\n```\n<!-- 5 -->\n```"
    );
}

#[test]
fn auto_memory_is_cut_by_lines_and_by_size() {
    assert_eq!(
        auto::loaded_part(&"note\n".repeat(300)).lines().count(),
        200
    );
    assert_eq!(auto::loaded_part(&"畫".repeat(10_000)).len(), 24_999);
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn stripping_keeps_what_is_outside_comments(
        text in "(<!-- x -->|<!--x\n\n-->|畫|\n|\r\n|```|- |> | |\t){0,16}",
    ) {
        let stripped = content::without_comments(&text);
        prop_assert_eq!(stripped.matches('畫').count(), text.matches('畫').count());
    }
}
