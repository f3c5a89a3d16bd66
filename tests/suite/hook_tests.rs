//! `claudegen test` on hooks written by hand.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::Sandbox;

const CASES: &str = r#"[
  {"tool": "Bash", "input": {"command": "git push"}, "expect": "block"},
  {"tool": "Bash", "input": {"command": "ls"}, "expect": "pass"}
]"#;

fn project(event: &str, matcher: &str, mut handler: Value) -> Sandbox {
    handler["type"] = handler.get("type").cloned().unwrap_or(json!("command"));
    let settings = json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}});
    Sandbox::new()
        .with(".claude/settings.json", settings.to_string())
        .with(".claude/evals/hooks/push.json", CASES)
}

#[test]
fn a_foreign_command_runs_only_with_consent_and_a_skip_is_no_pass() {
    let sandbox = project(
        "PreToolUse",
        "Bash",
        json!({"command": "touch ran; grep -q push && exit 2; exit 0"}),
    );
    let report = sandbox
        .run("test --format json")
        .exits(1)
        .says("touch ran")
        .json();
    assert_eq!(
        (
            &report["suites"][0]["cases"][1]["verdict"],
            sandbox.has("ran")
        ),
        (&json!("skipped"), false)
    );
    sandbox.ok("test push --yes").says("touch ran");
    sandbox.run("test").exits(1);
}

#[test]
fn a_hook_that_blocks_nothing_fails_with_the_reason() {
    let denial = r#"echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'"#;
    for (event, matcher, handler, reason) in [
        (
            "PreToolUse",
            "Bash",
            json!({"command": "echo BLOCKED"}),
            "only logs",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "exit 1"}),
            "only exit 2 blocks",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "./missing.sh"}),
            "could not be started",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": denial}),
            "hookEventName",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "sleep 60", "timeout": 0.05}),
            "timeout",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "exit 2", "async": true}),
            "in the background",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "exit 2", "if": "Bash(npm *)"}),
            "doesn't meet",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"command": "exit 2", "timeout": "5"}),
            "ignores all of",
        ),
        (
            "PreToolUse",
            "bash",
            json!({"command": "exit 2"}),
            "doesn't match",
        ),
        (
            "PostToolUse",
            "Bash",
            json!({"command": "exit 2"}),
            "has already run",
        ),
        (
            "PreToolUse",
            "Bash",
            json!({"type": "prompt", "prompt": "ok?"}),
            "can't be replayed",
        ),
    ] {
        project(event, matcher, handler)
            .run("test --yes")
            .exits(1)
            .says(reason);
    }
}

#[test]
fn a_hook_that_cannot_block_is_started_only_when_asked_for() {
    let sandbox = project(
        "SessionStart",
        "",
        json!({"command": "touch ran; echo hello"}),
    );
    sandbox.write(
        ".claude/evals/hooks/push.json",
        r#"[{"event": "SessionStart", "expect": "tell", "says": "hello"}]"#,
    );
    sandbox
        .ok("test --yes")
        .says("wired hook push")
        .says("0 suites passed")
        .says("--all-hooks");
    assert_eq!(
        sandbox.ok("test --format json").json()["suites"][0]["replayed"],
        false
    );
    assert!(!sandbox.has("ran"));
    sandbox.ok("test --yes --all-hooks");
    assert!(sandbox.has("ran"));
}

#[test]
fn a_hook_gets_the_env_of_the_settings_and_only_its_names_are_shown() {
    let sandbox = project(
        "PreToolUse",
        "Bash",
        json!({"command": r#"grep -q "$BANNED" && exit "$CODE"; exit 0"#}),
    )
    .with(
        "~/.claude/settings.json",
        r#"{"env": {"BANNED": "nothing", "CODE": 2}}"#,
    )
    .with(
        ".claude/settings.local.json",
        r#"{"env": {"BANNED": "git push"}}"#,
    );
    sandbox.ok("test --yes").says("env: BANNED, CODE\n");
}

#[test]
fn a_broken_file_of_cases_fails_and_says_where() {
    let sandbox = project("PreToolUse", "Bash", json!({"command": "exit 2"}));
    sandbox.write(
        ".claude/evals/hooks/push.json",
        "\u{feff}[\r\n{\"tool\": \"Bash\"}]",
    );
    sandbox.run("test").exits(1).says("line 2").says("expect");
}
