//! Reading guards files, sound and broken, and reading back what is written.

use proptest::prelude::*;

use super::*;
use crate::runtime::guard::{Flag, Policy};

const STORED: &str = include_str!("../../../../tests/stored/guards-1.yaml");

fn parse(text: &str) -> GuardsFile {
    GuardsFile::parse(PathBuf::new(), text.to_owned())
}

fn names(file: &GuardsFile) -> Vec<&str> {
    file.entries.iter().map(Entry::name).collect()
}

#[test]
fn the_first_version_keeps_its_meaning_however_it_is_saved() {
    let data = "--name data --no-edit 'data/*.json' --except 'node scripts/migrate.js' \
        --except 'pnpm run migrate' --reason 'It is live'";
    let commits = "--name commits --ask-run 'git commit' --ask-run 'git push' --strict";
    let entries = [
        Entry {
            sentence: Some("never edit data/*.json".into()),
            policy: Policy::of(data),
        },
        Entry {
            sentence: None,
            policy: Policy::of(commits),
        },
    ];
    let from_windows = format!("\u{feff}{}", STORED.replace('\n', "\r\n"));
    for text in [STORED, &from_windows] {
        let file = parse(text);
        assert_eq!(file.faults, []);
        assert_eq!(file.entries, entries);
        assert_eq!(file.text_of("data"), Some(entries[0].render()));
    }
}

#[test]
fn a_fault_names_its_line_and_costs_no_other_guard() {
    for (lines, holds, told) in [
        (
            "no-run: 'open",
            false,
            "line 5: in the guard `b`, it is not valid YAML",
        ),
        (
            "no-edit: *.lock",
            false,
            "line 5: in the guard `b`, it is not valid YAML",
        ),
        (
            "\tno-run: x",
            false,
            "line 5: in the guard `b`, it is indented with a tab",
        ),
        (
            "no-rnu: x",
            false,
            "line 5: in the guard `b`, this version doesn't know",
        ),
        (
            "reason: x",
            false,
            "line 4: in the guard `b`, it has nothing to guard",
        ),
        (
            "no-run: 7",
            false,
            "line 5: in the guard `b`, `no-run` can't be used",
        ),
        (
            "no-run: x\n    newer: y",
            true,
            "line 6: in the guard `b`, this version",
        ),
        ("no-read: '[a'", true, "not a valid glob"),
        ("no-run: x\n=======", true, "it is not valid YAML"),
    ] {
        let file = parse(&format!(
            "guards:\n  a:\n    no-run: x\n  b:\n    {lines}\n  c:\n    no-run: x\n"
        ));
        let expected: &[&str] = if holds { &["a", "b", "c"] } else { &["a", "c"] };
        assert_eq!(names(&file), expected, "{lines}");
        let faults: Vec<_> = file.faults.iter().map(|it| file.describe(it)).collect();
        assert!(faults.len() == 1 && faults[0].contains(told), "{faults:?}");
    }
}

#[test]
fn a_file_of_the_wrong_shape_is_a_fault() {
    let guard = "  a:\n    no-run: x\n";
    for (text, problem) in [
        (String::new(), Problem::NoSection),
        ("guards:\n- name: a\n".into(), Problem::NoSection),
        (format!("version: 2\nguards:\n{guard}"), Problem::Version),
        (format!("guards:\n{guard}{guard}"), Problem::Repeated),
        ("guards:\nb: 1\n".into(), Problem::UnknownKey("b".into())),
    ] {
        let problems: Vec<_> = parse(&text)
            .faults
            .into_iter()
            .map(|it| it.problem)
            .collect();
        assert_eq!(problems, [problem], "{text}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn any_text_is_read_back(
        text in "[!-~畫][ -~\n\t\u{85}\u{2028}]{0,9}",
        name in "[a-z0-9]{1,4}",
    ) {
        let mut policy = Policy::default();
        for flag in Flag::all().chain(Flag::all()) {
            policy.set(flag, &text);
        }
        policy.name = Some(name.clone());
        let entry = Entry { sentence: Some(text), policy };
        let added = edit(&name, None, Some(entry.render())).apply(STORED).unwrap().unwrap();
        let file = parse(&added.text);
        prop_assert!(file.entries[2].means_the_same_as(&entry));
        prop_assert_eq!(&file.entries[2].sentence, &entry.sentence);
    }

    #[test]
    fn no_text_makes_it_panic(text in "(guards:|a:|no-run: x|[ \t\r\n#'畫\u{feff}-]){0,16}") {
        let file = parse(&text);
        for fault in &file.faults {
            prop_assert!(text.get(fault.span.clone()).is_some());
        }
    }
}
