//! `claudegen test --live` with a shell script for a client. The real one is in `real_client`.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Run, Sandbox};
use crate::triggers::{SKILL, described, plots};

const ANSWERS: &str = r#"echo '{"type":"assistant","message":{"content":[]}}'
echo '{"type":"result","subtype":"success","total_cost_usd":1}'"#;

fn with_client(script: &str) -> Sandbox {
    let sandbox = plots().with(
        "client",
        format!("#!/bin/sh\necho $$ >> ~/calls\n{script}\n"),
    );
    fs::set_permissions(sandbox.path("client"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

#[test]
fn nothing_is_called_without_a_yes() {
    let sandbox = with_client(ANSWERS);
    sandbox
        .run("test --live --claude ./client")
        .exits(2)
        .says("12 calls")
        .says("--yes");
    sandbox
        .run("test plots --improve --dry-run --claude ./client")
        .exits(2);
    assert!(!sandbox.has("~/calls"));
}

#[test]
fn nothing_is_called_where_managed_settings_would_let_tools_run() {
    let sandbox = with_client(ANSWERS).with(
        "~/.claude/remote-settings.json",
        r#"{"allowManagedPermissionRulesOnly": true}"#,
    );
    for job in ["--live", "--suggest"] {
        sandbox
            .run(&format!("test plots {job} --yes --claude ./client"))
            .exits(1)
            .says("allowManagedPermissionRulesOnly");
    }
    assert!(!sandbox.has("~/calls"));
}

#[test]
fn a_yes_to_the_calls_replays_no_hook() {
    let sandbox = with_client(ANSWERS);
    sandbox.ok("new --from 'never edit data/*.json' --yes");
    let kinds = |arguments: &str| {
        sandbox
            .run(&format!("test --yes --format json {arguments}"))
            .stdout
    };
    assert!(kinds("").contains(r#""kind": "hook""#));
    assert!(!kinds("--live --claude ./client").contains(r#""kind": "hook""#));
}

#[test]
fn the_cap_stops_the_calls_and_the_rest_are_errors() {
    let sandbox = with_client(ANSWERS);
    let report = sandbox
        .run("test --live --yes --claude ./client --jobs 1 --max-cost 2 --format json")
        .exits(1)
        .json();
    assert_eq!(
        (
            &report["live"]["cost_usd"],
            sandbox.read("~/calls").lines().count()
        ),
        (&2.0.into(), 2)
    );
    let cases = &report["suites"][0]["cases"];
    assert_eq!(
        [
            &cases[1]["verdict"],
            &cases[2]["verdict"],
            &cases[2]["offline"]["verdict"]
        ],
        ["no-match", "error", "match"]
    );
}

#[test]
fn a_client_that_gives_no_answer_is_never_a_miss() {
    let waits = with_client(ANSWERS).with(SKILL, described("Draws charts\npaths: '*.csv'"));
    for (sandbox, client, reason) in [
        (plots(), "./nowhere", "install Claude Code"),
        (
            with_client("echo unknown option >&2; exit 1"),
            "./client",
            "unknown option",
        ),
        (
            with_client("sleep 600"),
            "./client --timeout 1",
            "raise --timeout",
        ),
        (waits, "./client", "lets no tool run"),
    ] {
        let run = sandbox
            .run(&format!(
                "test --live --yes --runs 1 --format json --claude {client}"
            ))
            .exits(1)
            .says(reason);
        assert_eq!(run.json()["suites"][0]["cases"][0]["verdict"], "error");
    }
}

#[test]
fn an_interrupt_leaves_no_process_behind() {
    let sandbox = with_client("sleep 600 & echo $! >> ~/calls; wait");
    let mut command = sandbox.command("test --live --yes --jobs 2 --claude ./client");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let pause = |_: &u32| std::thread::sleep(Duration::from_millis(10));
    let eventually = |holds: &dyn Fn() -> bool| (0..3_000).inspect(pause).any(|_| holds());
    assert!(eventually(
        &|| sandbox.has("~/calls") && sandbox.read("~/calls").lines().count() == 4
    ));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let ids = sandbox.read("~/calls").trim().replace('\n', ",");
    let states = || Run::of(sandbox.program("ps").args(["-o", "stat=", "-p", &ids]), "").stdout;
    assert!(eventually(&|| states()
        .lines()
        .all(|state| state.trim().starts_with('Z'))));
}
