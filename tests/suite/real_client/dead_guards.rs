//! `check` raises an alarm on each guard that the client lets the guarded command past.

use serde_json::{Value, json};

use super::harness::{bash, isolated};
use crate::support::Sandbox;

/// Each case is a settings file that is meant to stop `echo hi`, and whether it does.
fn assert_agreement(cases: impl IntoIterator<Item = (Value, bool)>) {
    isolated(|client| {
        for (settings, blocks) in cases {
            let sandbox = Sandbox::new().with(".claude/settings.json", settings.to_string());
            let seen = client.session(&sandbox).run([bash("echo hi")]);
            let found = sandbox.run("check --format json").json();
            let findings = found["diagnostics"].as_array().unwrap();
            println!("{settings}\n{found}");
            if blocks {
                seen.refused(0, "");
                assert!(
                    findings
                        .iter()
                        .all(|it| !it["message"].as_str().unwrap().contains("whole file"))
                );
            } else {
                seen.ran(0);
                assert!(findings.iter().any(|it| it["severity"] != "hint"));
            }
        }
    });
}

fn guard(matcher: &str, handler: Value) -> Value {
    json!({"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]}})
}

#[test]
#[ignore = "needs the real client"]
fn only_some_faults_switch_off_the_whole_file() {
    let untyped = json!([{"hooks": [{"command": "true"}]}]);
    let cases = [
        ("model", json!(null), false),
        ("statusLine", json!({"command": "date"}), false),
        ("fallbackModel", json!("sonnet"), false),
        ("hooks", json!([{"event": "Stop"}]), false),
        ("hooks", json!({"PreToolUse": untyped}), false),
        ("hook", json!({"PreToolUse": untyped}), false),
        (
            "hooks",
            json!({"Stop": untyped, "preToolUse": untyped}),
            true,
        ),
        ("effortLevel", json!("max"), true),
        ("env", json!({"PORT": 80}), true),
    ];
    assert_agreement(cases.map(|(key, value, blocks)| {
        (
            json!({"permissions": {"deny": ["Bash(echo hi)"]}, key: value}),
            blocks,
        )
    }));
}

#[test]
#[ignore = "needs the real client"]
fn a_rule_in_a_foreign_syntax_denies_nothing() {
    let cases = [
        ("Bash(echo:*)", true),
        ("Bash (echo hi)", false),
        ("Bash(echo h.*)", false),
        ("Bash(echo {hi,ho})", false),
        ("Bash(ec*:*)", false),
        ("Bash(command:echo *)", false),
    ];
    assert_agreement(
        cases.map(|(rule, blocks)| (json!({"permissions": {"deny": [rule]}}), blocks)),
    );
}

#[test]
#[ignore = "needs the real client"]
fn a_guard_blocks_by_status_2_or_by_a_reply_alone_on_stdout() {
    let reply = |decision| {
        json!({"hookSpecificOutput": {"hookEventName": "PreToolUse",
        "permissionDecision": decision}})
    };
    let deny = reply("deny");
    let cases = [
        (format!("echo '{deny}'; exit 1"), true),
        (format!("echo '{deny}' >&2"), false),
        (format!("echo Checking it; echo '{deny}'"), false),
        (format!("echo '{}'", reply("block")), false),
        (r#"echo '{"decision": "deny"}'"#.into(), false),
        ("grep -q echo && (exit 2); exit 0".into(), false),
        (
            r#"echo "$CLAUDE_TOOL_INPUT" | grep -q echo && exit 2"#.into(),
            false,
        ),
        (r#"true "${CLAUDE_PLUGIN_ROOT}"; exit 2"#.into(), false),
    ];
    assert_agreement(cases.map(|(command, blocks)| {
        (
            guard("Bash", json!({"type": "command", "command": command})),
            blocks,
        )
    }));
}

#[test]
#[ignore = "needs the real client"]
fn a_matcher_and_an_if_are_dead_when_check_says_so() {
    let cases = [
        ("Bash(.*)", "", true),
        ("Bash(echo *)", "", false),
        ("Bash Edit", "", false),
        ("Bash", "Bash(echo:*)", true),
        ("Bash", "Bash(echo hi), Bash(ls)", false),
        ("Bash", "*", false),
    ];
    assert_agreement(cases.map(|(matcher, condition, blocks)| {
        (
            guard(
                matcher,
                json!({"type": "command", "command": "exit 2", "if": condition}),
            ),
            blocks,
        )
    }));
}
