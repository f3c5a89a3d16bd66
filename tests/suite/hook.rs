//! `claudegen hook`, fed events as the client would.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

fn send(sandbox: &Sandbox, action: &str, mut event: Value) -> Run {
    event["cwd"] = json!(sandbox.path("elsewhere"));
    Run::of(
        sandbox
            .command(&format!("hook {action}"))
            .env("CLAUDE_PROJECT_DIR", &sandbox.root),
        event.to_string(),
    )
}

fn bash(command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash",
        "tool_input": {"command": command}})
}

#[test]
fn a_fault_is_told_to_the_person_and_never_exits_2() {
    let sandbox = Sandbox::new();
    let event = r#"{"hook_event_name": "Stop"}"#;
    for (arguments, input) in [
        ("hook", event),
        ("hook from-the-future", event),
        ("hook before-stop --run true --from-the-future", event),
        ("hook before-stop", event),
        ("hook back-up", "{oops"),
        ("hook back-up", ""),
        ("hook notify --run 'exit 2'", event),
    ] {
        let notice =
            sandbox.run_with_input(arguments, input).exits(1).json()["systemMessage"].take();
        assert!(
            notice.as_str().unwrap().starts_with("claudegen hook:"),
            "{arguments}"
        );
    }
}

#[cfg(unix)]
#[test]
fn on_edit_hands_over_matching_files_of_the_project_and_reports_failure() {
    let sandbox = Sandbox::new();
    let edit = |file| {
        json!({"hook_event_name": "PostToolUse", "tool_name": "Write",
        "tool_input": {"file_path": file}})
    };
    let action = "on-edit --run 'printf %s {file} >> seen' --paths '*.{ts,tsx}'";
    let odd = sandbox.path("src/it's \"$(touch pwned)\" 畫.tsx");
    for file in [sandbox.path("a.py"), sandbox.outside("a.ts"), odd.clone()] {
        assert_eq!(send(&sandbox, action, edit(file)).exits(0).stdout, "");
    }
    assert_eq!(
        (sandbox.read("seen"), sandbox.has("pwned")),
        (odd.display().to_string(), false)
    );
    let reply = send(
        &sandbox,
        "on-edit --run 'echo $((6*7)) >&2; exit 2'",
        edit(odd),
    )
    .exits(0)
    .says("42")
    .json();
    assert_eq!(reply["decision"], "block");
}

#[cfg(unix)]
#[test]
fn before_stop_blocks_once_and_then_tells_the_person() {
    let sandbox = Sandbox::new();
    let stop = |run, again| {
        let event = json!({"hook_event_name": "Stop", "stop_hook_active": again});
        send(&sandbox, &format!("before-stop --run {run}"), event).exits(0)
    };
    assert_eq!(stop("true", false).stdout, "");
    assert_eq!(stop("false", false).json()["decision"], "block");
    stop("false", true)
        .says("systemMessage")
        .never_says("block");
}

#[cfg(unix)]
#[test]
fn commands_run_in_the_linked_worktree_that_claude_is_in() {
    let sandbox = Sandbox::new().with("elsewhere/.git", "gitdir: /p/.git/worktrees/elsewhere\n");
    send(
        &sandbox,
        "before-stop --run 'touch ran'",
        json!({"hook_event_name": "Stop"}),
    )
    .exits(0);
    assert!(sandbox.has("elsewhere/ran"));
}

#[cfg(unix)]
#[test]
fn context_survives_a_failing_command() {
    let sandbox = Sandbox::new().with("TODO.md", "\u{feff}ship\r\nit\r\n");
    let action = "context --say hi --file TODO.md --file gone --run false --run 'echo $((6*7))'";
    let reply = send(&sandbox, action, json!({"hook_event_name": "SessionStart"}))
        .exits(0)
        .says("`false` failed");
    assert_eq!(
        reply.json()["hookSpecificOutput"]["additionalContext"],
        "hi\n\nTODO.md:\nship\nit\n\n$ echo $((6*7))\n42"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_desktop_the_terminal_notifies() {
    let sandbox = Sandbox::new();
    let event =
        json!({"hook_event_name": "Notification", "message": "needs\u{7}you", "cwd": sandbox.root});
    let reply = Run::of(
        sandbox.command("hook notify").env("PATH", &sandbox.root),
        event.to_string(),
    )
    .exits(0)
    .json();
    assert_eq!(
        reply["terminalSequence"],
        "\x1b]9;Claude Code in project: needs\\u{7}you\x07\x07"
    );
}

#[test]
fn approve_covers_only_lines_made_of_the_named_commands() {
    let sandbox = Sandbox::new();
    let is_approved = |line| {
        send(&sandbox, "approve --command 'go vet *'", bash(line))
            .exits(0)
            .stdout
            .contains("allow")
    };
    assert!(
        ["go vet", "go vet ./... 2>&1 && go vet x"]
            .into_iter()
            .all(is_approved)
    );
    for line in [
        "",
        "go vets",
        "go vet; rm x",
        "go vet $(rm x)",
        "go vet > x",
        "go vet >&x",
        "PATH=. go vet",
        "'go vet' x",
    ] {
        assert!(!is_approved(line), "{line}");
    }
}
