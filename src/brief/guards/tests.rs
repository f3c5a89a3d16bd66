use std::fs;

use proptest::prelude::*;

use super::*;
use crate::claude::project::{Files, Places, Setup};
use crate::format::terminal::command_line;

const FILES: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{"scripts": {"dev": "vite", "test": "vitest run", "test:e2e": "playwright test"}}"#,
    ),
    (
        ".mcp.json",
        r#"{"mcpServers": {"slack": {"command": "x"}}}"#,
    ),
    ("pnpm-lock.yaml", ""),
    ("CHANGELOG.md", ""),
    ("data/users.csv", ""),
    ("db/migrations/001.sql", ""),
    ("dist/app.js", ""),
    ("src/index.ts", ""),
    ("src/server/db.ts", ""),
    ("src/ui/page.tsx", ""),
    ("tests/app.test.ts", ""),
];

fn in_project(test: impl FnOnce(&Project<'_>)) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in FILES {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let places = Places::new(folder.path().to_owned(), None, None);
    test(&Project::of(&Setup::discover(&places, Files::default())));
}

/// A reading as the corpus writes it.
fn lines(hooks: Hooks) -> Vec<String> {
    let mut lines = Vec::new();
    for Guard { mut policy, .. } in hooks.guards {
        policy.name = None;
        policy.reason = None;
        lines.push(command_line(policy.arguments()));
    }
    lines.extend(hooks.chores.iter().map(|it| format!("chore {it}")));
    lines.extend(hooks.left_over.iter().map(|it| format!("left over: {it}")));
    lines
}

#[test]
fn each_sentence_of_the_corpus_is_read_as_it_is_meant() {
    let corpus = include_str!("../../../tests/corpus/guard/sentences.txt");
    in_project(|project| {
        let mut misread = String::new();
        for case in corpus.split("\n\n").filter(|it| !it.starts_with('#')) {
            let mut rows = case.lines().map(str::trim);
            let sentence = rows.next().unwrap();
            let found = lines(read(sentence, project));
            if found != rows.collect::<Vec<_>>() {
                misread += &format!("{sentence}\n  {}\n\n", found.join("\n  "));
            }
        }
        assert!(misread.is_empty(), "\n{misread}");
    });
}

#[test]
fn what_is_offered_must_pass() {
    in_project(|project| {
        let hooks = read("never run python directly, use uv run", project);
        let offered = Call::Bash("uv run python".to_owned());
        assert_eq!(hooks.guards[0].passes, [offered]);
        assert_eq!(hooks.guards[0].policy.reason.as_deref(), Some("use uv run"));
    });
}

const PIECES: &[&str] = &[
    "never ", "no ", "edit ", "run ", "git ", "push ", "-f ", "src/ ", "or ", "and ", "only ",
    "except ", "to ", "in ", "it ", "is ", "ask ", "before ", "MCP ", "# ", "e.g.", ", ", ". ",
    ": ", "(", ")", "`", "'", "\"", "**", "-", "/", "é", "不要", "改", "里", "的", "，", "、",
    "\n",
];

#[test]
fn any_text_gives_valid_policies() {
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 0..14);
    in_project(|project| {
        proptest!(crate::testing::seeded(), |(pieces in pieces)| {
            for guard in read(&pieces.concat(), project).guards {
                prop_assert_eq!(guard.policy.validate(), Ok(()));
            }
        });
    });
}
