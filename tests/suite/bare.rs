//! `claudegen` with no arguments, as a client that drops a hook's `args` starts it.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const CAUSE: &str = "2.1.139";

fn answer(event: &Value) -> Run {
    let project = Sandbox::new();
    let before = project.snapshot();
    let run = project.run_with_input("", event.to_string()).exits(0);
    assert!(run.stderr.contains(CAUSE));
    assert_eq!(project.snapshot(), before);
    run
}

#[test]
fn claude_code_gets_a_notice_and_no_decision() {
    for name in ["SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"] {
        let reply = answer(&json!({"hook_event_name": name, "prompt": "never edit a"})).json();
        assert_eq!(reply.as_object().unwrap().len(), 1);
        assert!(reply["systemMessage"].as_str().unwrap().contains(CAUSE));
    }
}

#[test]
fn nothing_is_printed_where_the_client_may_use_it_as_it_is() {
    for name in ["PreCompact", "WorktreeCreate", "FromALaterRelease"] {
        assert_eq!(answer(&json!({"hook_event_name": name})).stdout, "");
    }
}

#[test]
fn copilot_gets_a_progress_line_for_each_shape_of_event() {
    for event in [
        json!({"hook_event_name": "PreToolUse", "timestamp": "2026-01-04T14:35:56.127Z"}),
        json!({"hookName": "permissionRequest", "sessionId": "s", "timestamp": 1}),
        json!({"timestamp": 1, "cwd": "/", "toolName": "bash", "toolArgs": "{}"}),
    ] {
        let reply = answer(&event).json();
        assert_eq!(reply["type"], "progress");
        assert!(reply["message"].as_str().unwrap().contains(CAUSE));
    }
}

#[test]
fn other_input_is_still_a_misuse() {
    for input in ["", "never edit data/", "{}", "{oops"] {
        let run = Sandbox::new().run_with_input("", input);
        run.exits(2).says("--from");
    }
}

#[test]
fn a_pipe_that_stays_open_is_not_waited_for() {
    let project = Sandbox::new();
    for (input, is_hook, code) in [
        ("", false, 2),
        (r#"{"hook_event_name": "Stop"}"#, false, 0),
        (r#"{"hook_event_na"#, true, 0),
    ] {
        let mut command = project.command("");
        if is_hook {
            command.env("CLAUDE_PROJECT_DIR", &project.root);
        }
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        pipe.write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(code), "{input}");
    }
}
