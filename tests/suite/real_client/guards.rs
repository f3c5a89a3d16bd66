//! The client acts on each of the guard's answers: a question, a tripwire's report and a fault.

use serde_json::json;

use super::harness::{bash, call, isolated};
use crate::support::Sandbox;

const GUARDS: &str = ".claude/guards.yaml";

/// A write whose target only running it reveals.
const HIDDEN_EDIT: &str = "echo 2 > $(echo nosj.a/atad | rev)";

fn with_guard(arguments: &[&str]) -> Sandbox {
    let handler = json!({"type": "command", "command": "claudegen", "args": arguments});
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}});
    Sandbox::new().with(".claude/settings.json", settings.to_string())
}

#[test]
#[ignore = "needs the real client"]
fn the_tripwire_tells_claude_and_the_person_even_when_the_command_fails() {
    isolated(|client| {
        for ending in ["", "; exit 3"] {
            let sandbox = Sandbox::new().with("data/a.json", "1");
            sandbox.ok("new hook --from 'never edit data/*.json' --yes");
            let seen = client
                .session(&sandbox)
                .run([bash(&format!("{HIDDEN_EDIT}{ending}"))]);
            seen.model_saw("claudegen guard: data/a.json was changed");
            assert!(
                seen.notices().concat().contains("data/a.json was changed"),
                "{:#?}",
                seen.events
            );
            assert_eq!(sandbox.read("data/a.json"), "2\n");
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_sanctioned_command_runs_in_peace() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with("data/a.json", "1")
            .with("migrate.sh", "echo 2 > data/a.json");
        sandbox.ok("new hook --from 'never edit data/*.json' --except 'sh migrate.sh' --yes");
        let seen = client.session(&sandbox).run([bash("sh ./migrate.sh")]);
        seen.model_never_saw("claudegen guard:");
        assert_eq!(sandbox.read("data/a.json"), "2\n");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_question_that_nobody_answers_stops_the_call() {
    isolated(|client| {
        let sandbox = with_guard(&["guard", "--ask-run", "touch"]);
        client
            .session(&sandbox)
            .run([bash("sh -c 'touch made'")])
            .refused(0, "ask before running `touch`");
        assert!(!sandbox.has("made"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_newer_argument_is_told_and_the_rest_still_holds() {
    isolated(|client| {
        let sandbox = with_guard(&["guard", "--no-fly", "example.com", "--no-run", "touch"]);
        let seen = client
            .session(&sandbox)
            .run([bash("echo fine"), bash("touch made")]);
        assert_eq!(
            seen.refused(1, "never run `touch`")
                .model_saw("`--no-fly`")
                .ran(0),
            "fine"
        );
        assert!(seen.notices().concat().contains("update claudegen"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_command_that_cannot_be_parsed_is_told_or_when_strict_denied() {
    isolated(|client| {
        let deep = format!("{}echo fine{}", "( ".repeat(60), " )".repeat(60));
        let sandbox = with_guard(&["guard", "--no-run", "touch"]);
        let seen = client.session(&sandbox).run([bash(&deep)]);
        assert_eq!(seen.model_saw("nested more than").ran(0), "fine");
        assert!(seen.notices().concat().contains("could not fully check"));
        let sandbox = with_guard(&["guard", "--no-run", "touch", "--strict"]);
        client
            .session(&sandbox)
            .run([bash(&deep)])
            .refused(0, "It is strict");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_session_in_a_subfolder_is_guarded_from_the_projects_root() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with("data/a.json", "1")
            .with("web/data/a.json", "1");
        sandbox.ok("new hook --from 'never edit data/*.json' --yes");
        let calls = [
            bash("echo 2 > ../data/a.json"),
            bash("echo 2 > data/a.json"),
        ];
        let seen = client.session(&sandbox).start_in("web").run(calls);
        seen.refused(0, "never edit `data/*.json`");
        assert_eq!(sandbox.read("data/a.json"), "1");
        assert_eq!(sandbox.read("web/data/a.json"), "2\n");
    });
}

#[test]
#[ignore = "needs the real client"]
fn one_process_answers_for_three_scopes_and_tells_of_a_broken_file() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        for (scope, program) in [("project", "npm"), ("local", "yarn"), ("user", "bun")] {
            sandbox.ok(&format!(
                "new hook --no-run {program} --scope {scope} --yes"
            ));
        }
        sandbox.write(GUARDS, sandbox.read(GUARDS) + "  broken: 'open\n");
        let seen = client.session(&sandbox).run([bash("echo fine")]);
        let notices = seen.notices().concat();
        assert_eq!(notices.matches("guard `broken`").count(), 1, "{notices}");
        let calls = ["npm", "yarn", "bun"].map(|it| bash(&format!("sh -c '{it} i'")));
        let seen = client.session(&sandbox).run(calls);
        for call in 0..3 {
            seen.refused(call, "The rule is: never run");
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_guards_file_is_not_changed_unasked() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox.ok("new hook --no-run npm --yes");
        let written = sandbox.read(GUARDS);
        let local = sandbox.path(".claude/guards.local.yaml");
        for mode in ["bypassPermissions", "acceptEdits", "default"] {
            let calls = [
                bash("f=guards; echo > .claude/$f.yaml"),
                bash("rm .claude/guards.yaml"),
                call("Write", json!({"file_path": local, "content": "guards:"})),
            ];
            let session = client.session(&sandbox).mode(mode);
            let seen = session.args(["--allowedTools", "Bash,Write"]).run(calls);
            seen.refused(0, "the user's to change");
            assert!(sandbox.read(GUARDS) == written && !local.exists(), "{mode}");
        }
    });
}
