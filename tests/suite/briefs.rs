//! `new --brief`, and `new --with-claude` with a shell script for a client.
//! The real one is in `real_client`.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

pub const TEXT: &str = "every time we add a cron job I have to tell it, write the task in jobs/, \
    register it in schedule.yml, test with bin/run-job --dry-run. never schedule it at midnight";
pub const SKILL: &str = ".claude/skills/schedule-job/SKILL.md";
const AUDIT: &str = "search the code for unused exports and list them. never edit anything";

/// A faithful brief for [`TEXT`].
pub fn brief() -> Value {
    json!({
        "kind": "skill",
        "name": "schedule-job",
        "description": "Adds a scheduled job. Use when the user wants a cron job, or nightly work.",
        "steps": [
            "Write the task in `jobs/`.",
            "Register it in `schedule.yml`.",
            "Test it with `bin/run-job --dry-run`.",
        ],
        "constraints": ["Never schedule it at midnight."],
        "should_trigger": ["I need a cron job that emails the digest"],
        "should_not_trigger": ["fix the login bug"],
    })
}

pub fn changed(key: &str, value: Value) -> Value {
    let mut brief = brief();
    brief[key] = value;
    brief
}

/// Installs `~/bin/claude`, which keeps what it is sent and runs the script.
fn with_script(sandbox: Sandbox, script: &str) -> Sandbox {
    let record = "echo >> ~/calls; n=$(wc -l < ~/calls | tr -d ' '); cat > ~/sent-$n";
    sandbox.write("~/bin/claude", format!("#!/bin/sh\n{record}\n{script}\n"));
    fs::set_permissions(sandbox.path("~/bin/claude"), Permissions::from_mode(0o755)).unwrap();
    sandbox
}

/// A client that gives these answers, one a call.
pub fn answering(answers: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (answer, number) in answers.iter().zip(1..) {
        let result = json!({"type": "result", "structured_output": answer, "total_cost_usd": 0.02});
        sandbox.write(&format!("~/answer-{number}"), result.to_string());
    }
    with_script(sandbox, "cat ~/answer-$n")
}

fn with_claude(sandbox: &Sandbox, arguments: &str, text: &str) -> Run {
    let mut command = sandbox.command(&format!("new {arguments} --with-claude --yes"));
    command.args(["--from", text, "--claude"]);
    Run::of(command.arg(sandbox.path("~/bin/claude")), "")
}

fn calls(sandbox: &Sandbox) -> usize {
    sandbox.read("~/calls").lines().count()
}

#[test]
fn the_brief_that_classify_shows_writes_what_the_text_would() {
    for text in [
        TEXT,
        AUDIT,
        "never edit data/*.json",
        "we use pnpm, not npm",
    ] {
        let sandbox = Sandbox::new();
        let reading = sandbox
            .ok(&format!("classify '{text}' --format json"))
            .json();
        let kind = reading["kind"].as_str().unwrap();
        let files = |arguments: &str| {
            let arguments = format!("new {kind} {arguments} --dry-run --format json");
            let run = sandbox.run_with_input(&arguments, reading["brief"].to_string());
            run.exits(0).json()["files"].clone()
        };
        let from_text = files(&format!("--from '{text}'"));
        assert_eq!(files(&format!("--brief - --from '{text}'")), from_text);
        assert_eq!(files("--brief -"), from_text);
    }
}

#[test]
fn a_bad_brief_is_refused_by_its_key() {
    let sandbox = Sandbox::new();
    for (brief, fault) in [
        (changed("steps", json!(["a", 2])), "steps[1]: invalid type"),
        (changed("stpes", json!([])), "unknown field `stpes`"),
        (
            changed("name", json!("../x")),
            "name: \"../x\" can't be a name",
        ),
        (
            changed("abilities", json!(["root"])),
            "abilities[0]: unknown",
        ),
        (
            changed("description", json!("")),
            "description: a skill needs",
        ),
        (
            changed("body", json!("Do it.")),
            "body: it takes the place of `steps`",
        ),
        (json!({"kind": "skill"}), "missing field `name`"),
        (json!({"kind": "memory", "name": "a"}), "instructs nothing"),
        (json!([]), "must be a JSON object"),
    ] {
        let run = sandbox.run_with_input("new --brief - --yes", brief.to_string());
        run.exits(2).says(fault);
    }
    assert!(!sandbox.has(".claude"));
}

#[test]
fn a_brief_is_held_to_the_text_that_comes_with_it() {
    let unfaithful = changed("constraints", json!(["Then run `make deploy`."]));
    let sandbox = Sandbox::new().with("brief.json", format!("\u{feff}{unfaithful:#}"));
    sandbox
        .run(&format!("new --brief brief.json --from '{TEXT}' --yes"))
        .exits(2)
        .says("midnight")
        .says("`make deploy` is neither in the text nor in the project");
    sandbox.ok("new --brief brief.json --yes");
    assert!(sandbox.read(SKILL).contains("make deploy"));
}

#[test]
fn claude_is_sent_the_text_the_project_and_the_siblings_without_secrets() {
    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let sandbox = answering(&[brief()])
        .with("package.json", r#"{"scripts": {"lint": "eslint ."}}"#)
        .with(
            ".claude/skills/plots/SKILL.md",
            format!("---\ndescription: Draws charts with {token}\n---\nDraw.\n"),
        );
    let text = format!("ugh, I even leaked {token} once. {TEXT}");
    with_claude(&sandbox, "skill", &text).never_says(&token);
    let sent = sandbox.read("~/sent-1");
    for part in ["schedule.yml", "run lint", "Draws charts"] {
        assert!(sent.contains(part), "{sent}");
    }
    assert!(!sent.contains(&token), "{sent}");
}

#[test]
fn a_faulty_answer_gets_one_retry_that_names_the_fault() {
    let faulty = changed("constraints", json!([]));
    let sandbox = answering(&[faulty.clone(), brief()]);
    let run = with_claude(&sandbox, "skill --format json", TEXT).exits(0);
    let run = run.says("Sending Claude your text").says("cost of $0.0400");
    assert_eq!(run.json()["claude"]["used"], true);
    assert!(sandbox.read("~/sent-2").contains("departs from the text"));
    assert!(sandbox.read(SKILL).contains("nightly work"));

    let mut excused = faulty.clone();
    excused["not_understood"] = json!(["never schedule it at midnight"]);
    let sandbox = answering(&[faulty, excused, brief()]);
    with_claude(&sandbox, "skill job", TEXT)
        .exits(0)
        .says("the offline draft is used");
    assert_eq!(calls(&sandbox), 2);
    let skill = sandbox.read(".claude/skills/job/SKILL.md");
    assert!(skill.contains("midnight"), "{skill}");
}

#[test]
fn without_an_answer_the_offline_draft_is_used() {
    let logged_out = r#"echo '{"is_error":true,"result":"Not logged in"}'; exit 1"#;
    for (script, flags, reason) in [
        (logged_out, "", "Not logged in"),
        (
            "sleep 600",
            "--claude-timeout 1",
            "--claude-timeout allows more",
        ),
        ("echo garbage", "", "without a result"),
    ] {
        let sandbox = with_script(Sandbox::new(), script);
        with_claude(&sandbox, &format!("skill job {flags}"), TEXT)
            .exits(0)
            .says("the offline draft is used")
            .says(reason);
        assert!(sandbox.has(".claude/skills/job/SKILL.md"));
    }
    with_claude(&Sandbox::new(), "skill", TEXT)
        .exits(0)
        .says("can't be started");
}

#[test]
fn an_answer_grants_no_more_than_the_offline_draft() {
    let agent = |opening: &str| {
        json!({
            "kind": "subagent",
            "name": "exports",
            "opening": opening,
            "constraints": ["Never edit anything."],
            "abilities": ["shell", "web", "edit"],
        })
    };
    let task = "Search the code for unused exports and list them.";
    let sandbox = answering(&[agent(&format!("{task} Use payments.")), agent(task)]).with(
        ".mcp.json",
        r#"{"mcpServers": {"payments": {"command": "true"}}}"#,
    );
    with_claude(&sandbox, "subagent", AUDIT)
        .exits(0)
        .says("the ability `web`");
    assert!(sandbox.read("~/sent-2").contains("mcp__payments"));
    let file = sandbox.read(".claude/agents/exports.md");
    assert!(file.contains("tools: Read, Grep, Glob\n"), "{file}");

    let text = "to release: bump the version, then run npm publish";
    let steps = ["Bump the version.", "Run `npm publish`."];
    let sandbox = answering(&[json!({"kind": "skill", "name": "ship", "steps": steps})]);
    with_claude(&sandbox, "skill", text).exits(0);
    let skill = sandbox.read(".claude/skills/ship/SKILL.md");
    assert!(skill.contains("disable-model-invocation: true"), "{skill}");
}

#[test]
fn an_answer_adds_no_inline_command_or_import() {
    let mut live = brief();
    live["steps"][2] = json!("Test it with !`bin/run-job --dry-run`");
    let sandbox = answering(&[live.clone()]);
    with_claude(&sandbox, "skill", TEXT).exits(0);
    assert!(sandbox.read(SKILL).contains(r"\!`bin/run-job"));

    let sandbox = answering(&[live.clone(), live]);
    with_claude(&sandbox, "skill --expand", TEXT)
        .exits(0)
        .says("an inline command or import");
    assert!(!sandbox.has(SKILL));
}

#[test]
fn an_answer_replaces_no_file_and_plants_no_secret() {
    let sandbox = answering(&[brief()]).with(SKILL, "Mine.\n");
    let run = with_claude(&sandbox, "skill --force --format json", TEXT).exits(0);
    assert_eq!(run.json()["claude"]["used"], true);
    assert_eq!(sandbox.read(SKILL), "Mine.\n");

    let token = format!("ghp_{}", "a1B2c3D4e5F6".repeat(3));
    let leaky = changed("description", json!(format!("Adds a job, as {token}")));
    let sandbox = answering(&[leaky.clone(), leaky]);
    with_claude(&sandbox, "skill", TEXT)
        .exits(0)
        .says("the offline draft is used")
        .never_says(&token);
    assert!(!sandbox.read("~/sent-2").contains(&token));
}

#[test]
fn a_ban_stays_a_guard() {
    let sandbox = answering(&[brief()]);
    with_claude(&sandbox, "", "never edit data/*.json")
        .exits(0)
        .says("Claude was not called");
    assert!(sandbox.has(".claude/guards.yaml") && !sandbox.has("~/calls"));
}

#[test]
fn help_has_the_flags_of_the_kind_that_was_named() {
    let sandbox = Sandbox::new();
    let common = sandbox.ok("new --help").says("--with-claude");
    assert!(common.stdout.lines().count() < 60, "{}", common.stdout);
    for (arguments, own, other) in [
        ("new skill --help", "--argument-hint", "--no-edit"),
        ("-C . new --from x hook -h", "--no-edit", "--argument-hint"),
    ] {
        sandbox.ok(arguments).says(own).never_says(other);
    }
}
