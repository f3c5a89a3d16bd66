//! Every hook blueprint, generated and then obeyed by the client.

use std::fs;

use claudegen::internals::disk;
use serde_json::json;

use super::harness::{Answer, Mcp, Model, Server, bash, call, isolated, read, write};
use crate::support::Sandbox;

/// A PATH on which claudegen is missing.
const WITHOUT_CLAUDEGEN: &str = "/usr/bin:/bin";

fn with_script(sandbox: Sandbox, name: &str, body: &str) -> Sandbox {
    sandbox.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(sandbox.path(name), disk::permissions(0o755).unwrap()).unwrap();
    sandbox
}

#[test]
#[ignore = "needs the real client"]
fn a_guard_holds_in_every_scope_and_in_a_plugin() {
    isolated(|client| {
        for place in [
            "--scope project",
            "--scope local",
            "--scope user",
            "-C ~/plugin",
        ] {
            let sandbox = Sandbox::new()
                .with("data/a.json", "[]")
                .with("~/plugin/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
            let place = place.replace('~', sandbox.home.to_str().unwrap());
            sandbox.ok(&format!(
                "new hook --from 'never edit data/*.json' --reason 'they are \
                 generated' --yes {place}"
            ));
            let calls = [
                write(sandbox.path("data/b.json"), ""),
                bash("sh -c 'echo 1 > data/a.json'"),
                bash("cat data/a.json"),
            ];
            let seen = client
                .session(&sandbox)
                .args(["--plugin-dir".into(), sandbox.path("~/plugin")])
                .run(calls);
            assert_eq!(
                seen.refused(0, "").refused(1, "they are generated").ran(2),
                "[]"
            );
            assert!(
                !sandbox.has("data/b.json") && seen.notices().is_empty(),
                "{place}: {:?}",
                seen.notices()
            );
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn without_claudegen_the_rules_hold_the_shell_works_and_the_person_is_told_once() {
    isolated(|client| {
        let sandbox = Sandbox::new().with(".env", "KEY=1");
        sandbox.ok("new hook --from 'never read .env' --reason 'it holds live keys' --yes");
        sandbox.ok("new hook --from 'never run git push' --yes");
        let calls = [
            read(sandbox.path(".env")),
            bash("git push"),
            bash("echo fine"),
        ];
        let seen = client
            .session(&sandbox)
            .env("PATH", WITHOUT_CLAUDEGEN)
            .run(calls);
        assert_eq!(
            seen.model_saw("it holds live keys")
                .refused(0, "denied")
                .refused(1, "denied")
                .ran(2),
            "fine"
        );
        let is_notice =
            |event: &&serde_json::Value| event["output"].to_string().contains("not on your PATH");
        assert_eq!(
            seen.model_saw("need claudegen installed")
                .events
                .iter()
                .filter(is_notice)
                .count(),
            1
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_strict_guard_fails_closed() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox
            .ok("new hook --from 'never run git push' --strict --yes")
            .says("2.1.295");
        client.session(&sandbox).run([bash("echo fine")]).ran(0);
        client
            .session(&sandbox)
            .env("PATH", WITHOUT_CLAUDEGEN)
            .run([bash("echo fine")])
            .refused(0, "onFailure");
    });
}

#[test]
#[ignore = "needs the real client"]
fn an_older_runtime_blocks_nothing_and_says_so() {
    isolated(|client| {
        let handler =
            json!({"type": "command", "command": "claudegen", "args": ["hook", "from-the-future"]});
        let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}});
        let sandbox = Sandbox::new().with(".claude/settings.json", settings.to_string());
        let seen = client.session(&sandbox).run([bash("echo fine")]);
        assert!(
            seen.ran(0) == "fine" && seen.notices().concat().contains("upgrade"),
            "{:#?}",
            seen.events
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_edited_file_is_formatted_and_a_complaint_reaches_claude() {
    isolated(|client| {
        let sandbox = with_script(
            Sandbox::new(),
            "tidy",
            r#"echo tidied >> "$1"; ! grep -n bad "$1""#,
        );
        sandbox.ok(
            "new hook --from 'format the file after every edit' --run ./tidy --paths '*.txt' --yes",
        );
        let name = "sub/it's \"$(touch pwned)\" 畫.txt";
        let calls = [
            write(sandbox.path(name), "bad line\n"),
            write(sandbox.path("other.md"), ""),
        ];
        client.session(&sandbox).run(calls).model_saw("1:bad line");
        assert_eq!(
            (
                sandbox.read(name).as_str(),
                sandbox.read("other.md").as_str()
            ),
            ("bad line\ntidied\n", "")
        );
        assert!(!sandbox.has("pwned"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_commit_waits_for_the_tests() {
    isolated(|client| {
        let sandbox = with_script(
            Sandbox::new(),
            "check",
            "echo 3 tests are red; test -f fixed",
        )
        .with("src/a", "");
        sandbox.ok("new hook --from 'run the tests before every commit' --run ./check --yes");
        let commit = || bash("git -C . commit -m x; echo reached");
        let seen = client.session(&sandbox).run([
            bash("cd src"),
            commit(),
            bash("touch ../fixed"),
            commit(),
        ]);
        assert!(
            seen.refused(1, "3 tests are red")
                .ran(3)
                .contains("reached")
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_failing_check_sends_claude_back_once() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox.ok(
            "new hook --from 'the tests must pass before you finish' --run 'echo \
         $((6*7)) red; false' --yes",
        );
        let seen = client.session(&sandbox).run([]);
        assert_eq!(seen.model_saw("42 red").requests.len(), 2);
        assert!(
            seen.notices()
                .concat()
                .contains("Claude has stopped, although"),
            "{:#?}",
            seen.events
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn context_arrives_at_start_up_and_with_the_prompt() {
    isolated(|client| {
        let sandbox = Sandbox::new().with("TODO.md", "ship the parser");
        sandbox.ok("new hook --from 'load TODO.md at the start of every session' --yes");
        sandbox.ok("new hook --blueprint prompt-context --run 'echo $((6*7)) open' --yes");
        client
            .session(&sandbox)
            .run([])
            .model_saw("ship the parser")
            .model_saw("42 open");
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_desktop_is_notified_when_claude_finishes() {
    isolated(|client| {
        let sandbox = with_script(
            Sandbox::new(),
            "~/bin/notify-send",
            r#"echo "$@" >> "$HOME/notified""#,
        );
        sandbox.ok("new hook --from 'notify me when Claude is done' --yes");
        let folder = std::path::Path::new(crate::support::BINARY)
            .parent()
            .unwrap();
        let path = format!(
            "{}:{}:{WITHOUT_CLAUDEGEN}",
            sandbox.path("~/bin").display(),
            folder.display()
        );
        client.session(&sandbox).env("PATH", path).run([]);
        assert_eq!(
            sandbox.read("~/notified"),
            "-- Claude Code project: Claude has finished\n"
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_transcript_is_copied_privately_before_compaction() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox.ok("new hook --from 'back up the transcript before compaction' --yes");
        client
            .session(&sandbox)
            .prompt("remember the heron")
            .run([bash("true")]);
        client
            .session(&sandbox)
            .args(["--continue"])
            .prompt("/compact")
            .run([]);
        let copy = fs::read_dir(sandbox.path("~/.local/state/claudegen/transcripts/project"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap();
        assert!(
            fs::read_to_string(copy.path())
                .unwrap()
                .contains("remember the heron")
        );
        assert_eq!(disk::mode(&copy.metadata().unwrap()), Some(0o600));
    });
}

#[test]
#[ignore = "needs the real client"]
fn named_commands_run_without_a_question() {
    isolated(|client| {
        for place in ["", "-C plugin"] {
            let sandbox =
                Sandbox::new().with("plugin/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
            sandbox.ok(&format!("new hook --allow 'perl -v' --yes {place}"));
            let session = client
                .session(&sandbox)
                .mode("default")
                .trusted()
                .args(["--plugin-dir", "plugin"]);
            session
                .run([bash("perl -v"), bash("perl -v && perl -e 1")])
                .refused(1, "approval")
                .ran(0);
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_script_of_ones_own_still_blocks_after_a_cd() {
    isolated(|client| {
        let sandbox = with_script(Sandbox::new(), "hooks/no.sh", "echo not today >&2; exit 2")
            .with("src/a", "");
        sandbox.ok(
            "new hook own --event PreToolUse --matcher Bash --if 'Bash(date *)' \
         --command hooks/no.sh --blocks date --yes",
        );
        client
            .session(&sandbox)
            .run([bash("cd src"), bash("date")])
            .refused(1, "not today")
            .ran(0);
        sandbox.ok("test own --yes");
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_other_types_of_handler_run() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let endpoint = Server::replying(json!({}));
        let server = Mcp::http();
        sandbox.write(
            ".mcp.json",
            json!({"mcpServers": {"mock": {"type": "http", "url": server.url}}}).to_string(),
        );
        for handler in [
            &format!(
                "--url {} --header 'Authorization: Bearer ${{KEY}}'",
                endpoint.url
            ),
            r#"--server mock --tool echo --input '{"text": "${tool_name}"}'"#,
            "--prompt 'Is the heron safe?'",
            "--type agent --prompt 'Is the egret safe?'",
        ] {
            sandbox.ok(&format!(
                "new hook --event PostToolUse --matcher Bash {handler} --yes"
            ));
        }
        let mut first = Some(bash("true"));
        let model =
            Model::answering(
                move |request| match request.tools().contains(&"StructuredOutput") {
                    true => call("StructuredOutput", json!({"ok": true})),
                    false => first
                        .take()
                        .unwrap_or_else(|| Answer::Text(r#"{"ok": true}"#.into())),
                },
            );
        client
            .session(&sandbox)
            .env("KEY", "k")
            .run_against(&model)
            .model_saw("heron")
            .model_saw("egret");
        assert_eq!(endpoint.received()[0].headers["authorization"], "Bearer k");
        assert!(
            server
                .received()
                .iter()
                .any(|received| received.body["params"]["arguments"]["text"] == "Bash")
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_replay_blocks_exactly_what_the_client_blocks() {
    isolated(|client| {
        let on =
            |rule: &str, command: &str| json!({"type": "command", "if": rule, "command": command});
        let mut closed = on("Bash(id *)", "exit 1");
        closed["onFailure"] = "block".into();
        let handlers = [
            on("Bash(date *)", "exit 2"),
            on("Bash(uname *)", "exit 1"),
            on(
                "Bash(pwd *)",
                r#"echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'"#,
            ),
            on("Bash(tty *)", r#"echo '{"decision": "block"}'"#),
            on("Edit(*.txt)", "exit 2"),
            on("Write(*.md)", "exit 2"),
            closed,
        ];
        let rules =
            json!({"deny": ["Bash(git push *)", "Edit(/data/**)", "Read(.env)", "Write(/out/**)"]});
        let settings =
            json!({"permissions": rules, "hooks": {"PreToolUse": [{"hooks": handlers}]}});
        let sandbox = Sandbox::new().with(".claude/settings.json", settings.to_string());
        let sandbox = sandbox.with("data/a", "").with(".env", "");
        #[rustfmt::skip]
        let lines = [
            "true && A=1 date", "uname", "pwd", "tty", "id", "echo date", "env git push",
                "git -C . push", "cat data/a",
            "cp data/a b", "echo >> data/a", "touch data/b", "rm data/a", "cat .env", "touch .env",
        ];
        let commands = lines.map(|line| ("Bash", json!({"command": line})));
        let writes = ["a.txt", "a.md", "out/a", "data/c", "sub/.env"].map(|name| {
            (
                "Write",
                json!({"file_path": sandbox.path(name), "content": ""}),
            )
        });
        let calls: Vec<_> = commands.into_iter().chain(writes).collect();
        let seen = client
            .session(&sandbox)
            .run(calls.iter().map(|(tool, input)| call(tool, input.clone())));
        let cases = calls
            .iter()
            .zip(&seen.results)
            .map(|((tool, input), result)| {
                let is_blocked = result.is_error && !result.text.starts_with("Exit code");
                json!({"tool": tool, "input": input,
                "expect": if is_blocked { "block" } else { "pass" }})
            });
        sandbox.write(
            ".claude/evals/hooks/same.json",
            serde_json::Value::from_iter(cases).to_string(),
        );
        sandbox.ok("test --yes").says("20 cases");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_guard_that_asks_holds_a_command_back_until_someone_answers() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox.ok("new hook --from 'ask before git commit' --yes");
        let calls = [
            bash("git commit -m x"),
            bash("sh -c 'touch ran; git commit -m x'"),
            bash("echo git commit"),
        ];
        client
            .session(&sandbox)
            .run(calls)
            .refused(0, "")
            .refused(1, "")
            .ran(2);
        assert!(!sandbox.has("ran"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_banned_command_runs_neither_by_claude_nor_by_the_hook() {
    isolated(|client| {
        let sandbox = with_script(Sandbox::new(), "publish.sh", "touch published");
        let text = "don't run ./publish.sh, just tell me when you're done";
        sandbox.ok(&format!("new hook --from \"{text}\" --yes"));
        let seen = client.session(&sandbox).run([bash("./publish.sh")]);
        seen.refused(0, "just tell me");
        assert!(!sandbox.has("published"));
    });
}
