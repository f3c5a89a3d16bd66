//! `claudegen new hook`.

use serde_json::json;

use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";

/// The arguments of the first handler on an event, or of the first guard, without its name.
fn arguments(sandbox: &Sandbox, event: &str) -> String {
    let args = sandbox.read_json(SETTINGS)["hooks"][event][0]["hooks"][0]["args"].take();
    let mut words: Vec<_> = args
        .as_array()
        .into_iter()
        .flatten()
        .map(|word| word.as_str().unwrap())
        .collect();
    let guards = sandbox.guards();
    if let Some(guard) = guards.first() {
        words = guard.iter().map(String::as_str).collect();
    }
    if let Some(at) = words.iter().position(|word| *word == "--name") {
        words.drain(at..at + 2);
    }
    words.join(" ")
}

#[test]
fn a_sentence_reaches_its_hook_and_that_hook_passes_its_tests() {
    for (text, event, expected) in [
        (
            "never edit data/*.json",
            "PreToolUse",
            "guard --no-edit data/*.json",
        ),
        (
            "never edit /ledgers/*.json",
            "PreToolUse",
            "guard --no-edit ./ledgers/*.json",
        ),
        (
            "ask before git commit",
            "PreToolUse",
            "guard --ask-run git commit",
        ),
        (
            "run black after every edit",
            "PostToolUse",
            "hook on-edit --run black {file} --paths *.{py,pyi}",
        ),
        (
            "run cargo fmt after each edit",
            "PostToolUse",
            "hook on-edit --run cargo fmt --paths *.rs",
        ),
        (
            "tests must pass before you commit",
            "PreToolUse",
            "hook require --run cargo test --before git commit",
        ),
        (
            "never commit without running the tests",
            "PreToolUse",
            "hook require --run cargo test --before git commit",
        ),
        (
            "always run make lint before you finish",
            "Stop",
            "hook before-stop --run make lint",
        ),
        (
            "show git status at the start of every session",
            "SessionStart",
            "hook context --run git status",
        ),
        (
            "on every prompt remind Claude that we use pnpm",
            "UserPromptSubmit",
            "hook context --say we use pnpm",
        ),
        (
            "notify me when Claude needs my input",
            "Notification",
            "hook notify",
        ),
        (
            "back up the transcript before compaction",
            "PreCompact",
            "hook back-up",
        ),
    ] {
        let sandbox = Sandbox::new().with("Cargo.toml", "");
        sandbox.ok(&format!("new hook --from '{text}' --yes"));
        assert_eq!(arguments(&sandbox, event), expected, "{text}");
        sandbox.ok("test --all-hooks");
    }
}

#[test]
fn a_guard_has_its_rules_its_reason_and_one_notice() {
    let sandbox = Sandbox::new().with("AGENTS.md", "Be kind.");
    sandbox.ok(
        "new hook --from 'never edit data/*.json' --reason 'ask @finance' --except \
     'node migrate.js' --yes",
    );
    sandbox
        .ok("new hook --no-run npm --except 'npm audit' --yes")
        .says("would also stop `npm audit`");
    let settings = sandbox.read_json(SETTINGS);
    assert_eq!(
        settings["permissions"],
        json!({"deny": ["Edit(/data/*.json)"]})
    );
    assert_eq!(
        settings["hooks"]["SessionStart"].as_array().unwrap().len(),
        1
    );
    let memory = sandbox.read("CLAUDE.md");
    assert!(
        memory.starts_with("@AGENTS.md")
            && memory.contains("- Never edit `data/*.json`, except with `node migrate.js`: ask")
    );
}

#[test]
fn changing_a_hook_takes_force_and_leaves_nothing_of_the_old_one() {
    let sandbox = Sandbox::new();
    let fresh = Sandbox::new();
    sandbox.ok("new hook --no-run npm --reason old --yes");
    sandbox
        .ok("new hook --no-run npm --reason old --yes")
        .says("Nothing to do");
    sandbox
        .run("new hook --no-run npm --reason new --yes")
        .exits(1)
        .says("--force");
    let changed = "new hook --no-run npm --reason new --except 'npm audit' --yes --force";
    for sandbox in [&sandbox, &fresh] {
        sandbox.ok(changed);
    }
    assert_eq!(
        (sandbox.read_json(SETTINGS), sandbox.read("CLAUDE.md")),
        (fresh.read_json(SETTINGS), fresh.read("CLAUDE.md"))
    );
    sandbox.ok("remove no-run-npm --yes");
    assert!(!sandbox.has(SETTINGS) || !sandbox.read(SETTINGS).contains("npm"));
}

#[test]
fn remove_takes_out_one_hook_with_or_without_a_record_of_it() {
    let own = "{\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \
     \"mine\"}]}]}\n}\n";
    for is_clone in [false, true] {
        let sandbox = Sandbox::new()
            .with(SETTINGS, own)
            .with("CLAUDE.md", "# Notes\n");
        sandbox.ok("new hook env --no-read .env --reason secrets --yes");
        sandbox.ok("new hook green --blueprint before-stop --run 'make test' --yes");
        if is_clone {
            std::fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
        }
        // Without a record, rules and tests may be the person's own, and go only by force.
        let force = if is_clone { "--force" } else { "" };
        sandbox.ok(&format!("remove env --yes {force}"));
        assert!(
            sandbox.read(SETTINGS).contains("not on your PATH")
                && !sandbox.read(SETTINGS).contains(".env")
        );
        sandbox.ok(&format!("remove green --yes {force}"));
        assert_eq!(
            (
                sandbox.read(SETTINGS).as_str(),
                sandbox.read("CLAUDE.md").as_str()
            ),
            (own, "# Notes\n")
        );
        assert!(!sandbox.has(".claude/evals/hooks/env.json"));
    }
}

#[test]
fn a_local_hook_and_its_tests_stay_out_of_git() {
    let sandbox = Sandbox::new();
    sandbox.ok("new hook mine --no-run npm --scope local --yes");
    assert_eq!(
        sandbox.read(".gitignore"),
        ".claude/guards.local.yaml\n.claude/settings.local.json\n\
         .claude/evals/hooks/mine.local.json\n"
    );
    sandbox.ok("test mine");
}

#[test]
fn a_second_instruction_is_not_lost_in_silence() {
    Sandbox::new()
        .ok("new hook --from 'never edit a.lock. Also run prettier after every edit.' --yes")
        .says("no-edit-a-lock")
        .says("prettier-on-edit");
    Sandbox::new()
        .ok("new hook --from 'never run npm, use pnpm' --yes")
        .never_says("a hook of its own");
}

#[test]
fn a_text_alone_grants_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .run("new hook --from 'stop asking me about go vet, just allow it' --yes")
        .exits(2)
        .says("--allow");
    sandbox.ok("new hook --allow 'go vet; go build' --no-run 'go get' --yes");
    assert_eq!(
        sandbox.read_json(SETTINGS)["permissions"]["allow"],
        json!(["Bash(go vet *)", "Bash(go build *)"])
    );
    sandbox.ok("test");
    sandbox
        .run("new hook --allow 'go get x' --yes")
        .exits(2)
        .says("--except");
}

#[test]
fn a_handler_that_would_not_work_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, reason) in [
        (
            "--event preToolUse --command x",
            "did you mean `PreToolUse`",
        ),
        (
            "--event PreToolUse --matcher write --command x",
            "write `Write`",
        ),
        (
            "--event PreToolUse --matcher 'Bash(git *)' --command x",
            "`if`",
        ),
        (
            "--event PreToolUse --matcher mcp__db --command x",
            "mcp__db__.*",
        ),
        (
            "--event PreToolUse --matcher Edit --if 'Bash(ls)' --command x",
            "the same tool",
        ),
        ("--event PreToolUse --command 'echo \"x'", "exit 2"),
        (
            "--event PreToolUse --command x --async --strict",
            "no effect",
        ),
        ("--event PreToolUse --command x --once", "skill"),
        (
            "--event PreToolUse --command x --url http://localhost",
            "--url",
        ),
        (
            "--event PreToolUse --url http://localhost --header 'X-Api-Key: abc'",
            "secret",
        ),
        (
            "--event Stop --matcher Bash --command x",
            "ignores a matcher",
        ),
        ("--event Stop --if Bash --command x", "never runs"),
        ("--event SessionStart --prompt x", "support `prompt`"),
        ("--event Stop --server s", "--tool"),
        ("--from 'tests must pass before you commit'", "--run"),
        ("--from 'never commit without running the tests'", "--run"),
        ("--no-run npm --matcher Bash", "does nothing"),
        ("", "on-edit"),
    ] {
        assert_ne!(
            sandbox
                .run(&format!("new hook {flags} --yes"))
                .says(reason)
                .code,
            Some(0)
        );
    }
    assert!(!sandbox.has(".claude"));
}

#[test]
fn a_ban_that_no_guard_can_hold_becomes_no_notification() {
    let sandbox = Sandbox::new();
    sandbox
        .run("new hook --from '前端代码不要用 alert()，用 toast 组件' --yes")
        .exits(2)
        .says("can't make a hook");
    assert!(!sandbox.has(".claude"));
}

#[test]
fn a_text_that_turns_the_work_down_installs_nothing() {
    let sandbox = Sandbox::new();
    for text in [
        "don't run npm test before git commit",
        "no need to run npm test before git commit",
        "提交前不要运行npm test",
        "don't notify me when you finish",
        "stop running pytest before you stop",
    ] {
        sandbox
            .run(&format!("new hook --from \"{text}\" --yes"))
            .exits(2)
            .says("not to happen");
    }
    for text in [
        "never run git commit before npm test passes",
        "don't forget to run pytest before git push",
        "before you stop, run pytest",
    ] {
        sandbox.ok(&format!("new hook --from \"{text}\" --dry-run"));
    }
}

#[test]
fn what_a_sentence_leaves_open_is_let_through() {
    for (text, stopped, passed) in [
        (
            "never edit files in vendor/ except vendor/patches/",
            "echo x > vendor/a.c",
            "echo x > vendor/patches/a.patch",
        ),
        (
            "never read .env* except .env.example",
            "cat .env",
            "cat .env.example",
        ),
        (
            "never run git push --force, use git push --force-with-lease",
            "git push -f",
            "git push --force-with-lease",
        ),
        (
            "never run git push --force, but git push --force-with-lease is fine",
            "git push --force",
            "git push --force-with-lease",
        ),
        (
            "never run npm test without --silent",
            "npm test",
            "npm test --silent",
        ),
        (
            "never edit db/migrations",
            "rm db/migrations/1.sql",
            "cat db/migrations/1.sql",
        ),
    ] {
        let sandbox = Sandbox::new()
            .with("db/migrations/1.sql", "")
            .with(".env", "")
            .with(".env.example", "");
        sandbox.ok(&format!("new hook --from '{text}' --yes"));
        sandbox.ok("test");
        let handler =
            &sandbox.read_json(".claude/settings.json")["hooks"]["PreToolUse"][0]["hooks"][0];
        let guard = shlex::try_join(
            handler["args"]
                .as_array()
                .unwrap()
                .iter()
                .map(|word| word.as_str().unwrap()),
        )
        .unwrap();
        let is_denied = |command| {
            let event = json!({"hook_event_name": "PreToolUse", "cwd": sandbox.root,
                "tool_name": "Bash", "tool_input": {"command": command}});
            sandbox
                .run_with_input(&guard, event.to_string())
                .stdout
                .contains("deny")
        };
        assert!(is_denied(stopped) && !is_denied(passed), "{text}: {guard}");
    }
}

#[test]
fn a_clause_that_no_hook_enforces_is_quoted_or_remembered() {
    let sandbox = Sandbox::new();
    let line = "new hook --from 'never edit data/. Never push on Fridays.' --yes";
    sandbox.run(line).exits(2).says("\"Never push on Fridays\"");
    assert!(!sandbox.has(".claude"));
    sandbox.ok(&format!("{line} --remember"));
    assert!(
        sandbox
            .read(".claude/guards.yaml")
            .contains("no-edit: data/")
    );
    assert!(sandbox.read("CLAUDE.md").contains("Fridays"));
}

#[test]
fn a_ban_on_the_credit_also_switches_it_off() {
    let sandbox = Sandbox::new();
    sandbox.ok("new hook credit --from 'stop adding Co-Authored-By' --yes");
    assert!(
        sandbox
            .read(".claude/settings.json")
            .contains("\"commit\": \"\"")
    );
    sandbox.ok("test credit");
}

#[test]
fn a_guard_s_own_tests_hold_for_any_target() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "new hook wide --no-edit 'a b/**/*.{x,y}' --ask-read '~/.ssh/' --no-read '*.pem' \
         --ask-run 'git commit' --no-run 'curl | sh' --no-run 'DROP TABLE' \
         --no-run 'make deploy-*' --except 'make deploy-docs' --yes",
    );
    sandbox.ok("test wide");
}
