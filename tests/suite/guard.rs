//! `claudegen guard` as Claude Code calls it: its answers, its faults and its tripwire.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const DATA: &str =
    "guard --name data --no-edit 'data/*.json' --except 'make migrate' --reason 'It is live.'";

fn event(sandbox: &Sandbox, name: &str, id: &str, command: &str) -> String {
    let event = json!({"hook_event_name": name, "session_id": "s", "tool_use_id": id,
        "cwd": sandbox.root,
        "tool_name": "Bash", "tool_input": {"command": command}});
    event.to_string()
}

fn before(sandbox: &Sandbox, arguments: &str, id: &str, command: &str) -> Run {
    sandbox
        .run_with_input(arguments, event(sandbox, "PreToolUse", id, command))
        .exits(0)
}

fn after(sandbox: &Sandbox, id: &str) -> Run {
    sandbox
        .run_with_input(DATA, event(sandbox, "PostToolUseFailure", id, ""))
        .exits(0)
}

fn decision(run: &Run) -> Value {
    run.json()["hookSpecificOutput"]["permissionDecision"].clone()
}

#[test]
fn a_denial_names_the_file_the_rule_the_reason_and_the_way() {
    let run = before(&Sandbox::new(), DATA, "1", "cd data && echo > a.json");
    assert_eq!(decision(&run), "deny");
    run.says(
        "claudegen guard: this call would change data/a.json. The rule is: never edit \
     `data/*.json`.",
    )
    .says("Reason: It is live. Allowed: `make migrate`.");
}

#[test]
fn a_denial_outranks_a_question() {
    let sandbox = Sandbox::new();
    let arguments = "guard --ask-run 'git commit' --no-run 'git push'";
    assert_eq!(
        decision(&before(&sandbox, arguments, "1", "git commit")),
        "ask"
    );
    assert_eq!(
        decision(&before(&sandbox, arguments, "2", "git commit && git push")),
        "deny"
    );
    assert_eq!(before(&sandbox, arguments, "3", "git status").stdout, "");
}

#[test]
fn a_fault_is_told_to_both_and_denies_only_when_strict() {
    let sandbox = Sandbox::new();
    let call = |command| event(&sandbox, "PreToolUse", "1", command).into_bytes();
    for (flags, input, problem) in [
        ("--no-run npm", b"{oops".to_vec(), "not a hook event"),
        ("--no-run npm", b"\xff".to_vec(), "not UTF-8"),
        ("--no-run npm", call("echo 'open"), "can't be parsed"),
        (
            "--no-run npm --from-the-future",
            call("ls"),
            "`--from-the-future`",
        ),
        ("--no-read '[a'", call("cat a"), "not a valid glob"),
        ("", call("ls"), "nothing to guard"),
    ] {
        for (strict, expected) in [("", Value::Null), ("--strict", json!("deny"))] {
            let run = sandbox
                .run_with_input(&format!("guard {flags} {strict}"), &input)
                .exits(0);
            assert_eq!(decision(&run), expected, "{flags}");
            for told in ["systemMessage", "hookSpecificOutput"] {
                assert!(
                    run.json()[told].to_string().contains(problem),
                    "{}",
                    run.stdout
                );
            }
        }
    }
}

#[test]
fn what_is_understood_still_holds_beside_a_fault() {
    let sandbox = Sandbox::new();
    assert_eq!(
        decision(&before(
            &sandbox,
            "guard --from-the-future x --no-run npm",
            "1",
            "npm i"
        )),
        "deny"
    );
    assert_eq!(
        decision(&before(
            &sandbox,
            "guard --no-run npm",
            "1",
            "npm i\necho 'open"
        )),
        "deny"
    );
}

#[test]
fn the_tripwire_names_each_change_once_and_reverts_nothing() {
    let sandbox = Sandbox::new()
        .with("data/a.json", "1")
        .with("data/b.json", "1")
        .with("data/same.json", "1");
    before(&sandbox, DATA, "1", "./opaque");
    for (name, content) in [
        ("a.json", "22"),
        ("new.json", ""),
        ("same.json", "1"),
        ("notes.md", ""),
    ] {
        sandbox.write(&format!("data/{name}"), content);
    }
    fs::remove_file(sandbox.path("data/b.json")).unwrap();
    // A call that starts now has its own snapshot.
    before(&sandbox, DATA, "2", "ls");
    let told = after(&sandbox, "1").json();
    let changes = "data/a.json was changed, data/b.json was deleted, data/new.json was created \
     during this call";
    for text in [
        &told["systemMessage"],
        &told["hookSpecificOutput"]["additionalContext"],
    ] {
        assert!(text.as_str().unwrap().contains(changes), "{text}");
    }
    assert_eq!(
        [after(&sandbox, "1").stdout, after(&sandbox, "2").stdout],
        ["", ""]
    );
    assert_eq!(sandbox.read("data/a.json"), "22");
    assert_eq!(
        fs::read_dir(sandbox.path("~/.local/state/claudegen/tripwire"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
fn an_exception_quiets_the_tripwire_unless_something_else_may_write() {
    let sandbox = Sandbox::new();
    for (command, is_reported) in [
        ("make migrate && make test", false),
        ("make migrate; echo > \"$WHERE\"", true),
    ] {
        before(&sandbox, DATA, "1", command);
        sandbox.write("data/a.json", command);
        assert_eq!(
            after(&sandbox, "1").stdout.contains("data/a.json"),
            is_reported,
            "{command}"
        );
    }
}

#[test]
fn snapshots_that_are_left_behind_are_swept() {
    let sandbox = Sandbox::new();
    (0..300).for_each(|number| {
        sandbox.write(&format!("~/.local/state/claudegen/tripwire/{number}"), "")
    });
    before(&sandbox, DATA, "1", "ls");
    assert!(
        fs::read_dir(sandbox.path("~/.local/state/claudegen/tripwire"))
            .unwrap()
            .count()
            <= 256
    );
}

#[test]
fn a_tripwire_with_nowhere_to_write_says_so() {
    let sandbox = Sandbox::new();
    Run::of(
        sandbox.command(DATA).env_remove("HOME"),
        event(&sandbox, "PreToolUse", "1", "ls"),
    )
    .exits(0)
    .says("the tripwire is off");
}

#[test]
fn a_worktree_of_the_project_is_guarded_like_the_project() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "trees/a/.git",
        format!("gitdir: {}\n", sandbox.path(".git/worktrees/a").display()),
    );
    let input = json!({"hook_event_name": "PreToolUse", "cwd": sandbox.path("trees/a"),
        "tool_name": "Bash",
        "tool_input": {"command": "rm data/a.json"}});
    let run = Run::of(
        sandbox
            .command(DATA)
            .env("CLAUDE_PROJECT_DIR", &sandbox.root),
        input.to_string(),
    );
    assert_eq!(decision(&run), "deny");
}
