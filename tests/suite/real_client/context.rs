//! The files that `context` lists are the files that the client sends.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::harness::{Observed, isolated, read};
use crate::support::Sandbox;

/// Each file ends with a mark that holds its name.
fn marked(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new().with("src/api/x.ts", "x");
    let folder = sandbox
        .root
        .to_str()
        .unwrap()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    for (name, text) in files {
        let name = name.replace("PROJECT", &folder);
        let shown = name.strip_prefix("../").map_or(name.clone(), |it| {
            sandbox.root.with_file_name(it).display().to_string()
        });
        sandbox.write(&name, format!("{text}\n\nMARK[{shown}]\n"));
    }
    sandbox
}

fn sent(seen: &Observed, request: usize) -> BTreeSet<String> {
    let text = seen.requests[request].text();
    text.split("MARK[")
        .skip(1)
        .map(|rest| rest.split(']').next().unwrap().to_owned())
        .collect()
}

fn files(items: &Value, is_wanted: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    items
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| is_wanted(item))
        .map(|item| item["file"].as_str().unwrap().into())
        .collect()
}

fn always(sandbox: &Sandbox, folder: &str) -> BTreeSet<String> {
    files(
        &sandbox
            .ok(&format!("context -C {folder} --format json"))
            .json()["items"],
        |item| item["load"] == "always",
    )
}

const TANGLED: &[(&str, &str)] = &[
    ("~/.claude/CLAUDE.md", "@~/mine.md"),
    ("~/mine.md", ""),
    ("~/theirs.md", ""),
    ("~/.claude/rules/all.md", ""),
    ("~/.claude/rules/ts.md", "---\npaths: '*.{ts,tsx}'\n---"),
    ("~/.claude/projects/PROJECT/memory/MEMORY.md", "@topic.md"),
    ("~/.claude/projects/PROJECT/memory/topic.md", ""),
    ("../CLAUDE.md", "@above.md"),
    ("../above.md", ""),
    ("../.claude/rules/up.md", ""),
    (
        "CLAUDE.md",
        "See @1.md. `@code.md` @logo.png @~/theirs.md @src/own.md\n\n<!-- @comment.md -->",
    ),
    ("1.md", "@2.md @CLAUDE.md"),
    ("2.md", "@3.md"),
    ("3.md", "@4.md"),
    ("4.md", "@5.md"),
    ("5.md", ""),
    ("code.md", ""),
    ("comment.md", ""),
    ("logo.png", ""),
    ("AGENTS.md", ""),
    ("CLAUDE.local.md", ""),
    (".claude/CLAUDE.md", ""),
    (".claude/output-styles/terse.md", ""),
    (".claude/output-styles/unused.md", ""),
    (".claude/rules/deep/plain.md", ""),
    (".claude/rules/excluded.md", ""),
    (".claude/rules/broken.md", "---\npaths:\n  - **/*.py\n---"),
    (
        ".claude/rules/api.md",
        "---\npaths: API/**\n---\n@../../of-rule.md",
    ),
    (".claude/rules/dot.md", "---\npaths: ./src/**\n---"),
    (".claude/rules/other.mdc", ""),
    ("of-rule.md", ""),
    ("src/CLAUDE.md", "@notes.md"),
    ("src/notes.md", ""),
    ("src/own.md", ""),
    ("src/api/AGENTS.md", ""),
    ("src/api/.claude/rules/near.md", "---\npaths: /x.ts\n---"),
    ("lib/CLAUDE.md", ""),
];

const FALLBACK: &[(&str, &str)] = &[
    ("~/.claude/CLAUDE.md", ""),
    ("AGENTS.md", "@more.md"),
    ("more.md", ""),
    (".claude/AGENTS.md", ""),
    ("src/AGENTS.md", ""),
    ("src/CLAUDE.md", ""),
    ("src/api/AGENTS.md", ""),
];

#[test]
#[ignore = "needs the real client"]
fn the_loaded_files_are_those_that_the_client_sends() {
    isolated(|client| {
        let approving = marked(TANGLED);
        let project = json!({"hasClaudeMdExternalIncludesApproved": true});
        approving.write(
            "~/.claude.json",
            json!({"projects": {approving.root.to_str().unwrap(): project}}).to_string(),
        );
        for sandbox in [marked(TANGLED), approving, marked(FALLBACK)] {
            sandbox.write(
                ".claude/settings.json",
                r#"{"claudeMdExcludes": ["**/excluded.md"], "outputStyle": "terse"}"#,
            );
            let seen = client
                .session(&sandbox)
                .run([read(sandbox.path("src/api/x.ts"))]);
            let mut expected = always(&sandbox, ".");
            assert_eq!(sent(&seen, 0), expected);
            expected.extend(files(
                &sandbox.ok("context src/api/x.ts --format json").json()["memory"],
                |_| true,
            ));
            assert_eq!(sent(&seen, 1), expected);
            assert_eq!(
                sent(&client.session(&sandbox).start_in("src").run([]), 0),
                always(&sandbox, "src")
            );
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn what_is_said_to_be_lost_in_compaction_is_lost() {
    isolated(|client| {
        let sandbox = marked(&[
            ("CLAUDE.md", ""),
            ("src/CLAUDE.md", ""),
            (".claude/rules/ts.md", "---\npaths: '*.ts'\n---"),
        ]);
        let before = client
            .session(&sandbox)
            .run([read(sandbox.path("src/api/x.ts"))]);
        let resumed = || client.session(&sandbox).args(["--continue"]);
        assert_eq!(sent(&resumed().run([]), 0), sent(&before, 1));
        resumed().prompt("/compact").run([]);
        let after = resumed().run([]);
        let report = sandbox.ok("context --format json").json();
        let lost = files(&report["items"], |item| item["after_compaction"] == "lost");
        assert_eq!(&sent(&before, 1) - &sent(&after, 0), lost);
    });
}
