//! `new --with-claude` through the real client.

use serde_json::json;

use super::harness::{Client, Model, bash, call, isolated};
use crate::briefs::{SKILL, TEXT, brief, changed};
use crate::support::{Run, Sandbox};

const ANSWER: &str = "StructuredOutput";

fn with_claude(client: &Client, sandbox: &Sandbox, model: &Model, text: &str) -> Run {
    let mut command = sandbox.command("new skill --with-claude --yes --format json");
    command.args(["--from", text, "--claude"]).arg(&client.path);
    model
        .connect(&mut command)
        .env("TMPDIR", sandbox.outside(""));
    Run::of(&mut command, "").exits(0)
}

#[test]
#[ignore = "needs the real client"]
fn one_request_with_no_tools_fills_the_brief() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", "PROJECT-MEMORY")
            .with("~/.claude/CLAUDE.md", "USER-MEMORY");
        let hook = format!("touch {}", sandbox.path("ran").display());
        let settings = json!({"hooks": {"SessionStart": [
            {"hooks": [{"type": "command", "command": hook}]},
        ]}});
        for file in [".claude/settings.json", "~/.claude/settings.json"] {
            sandbox.write(file, settings.to_string());
        }
        let model = Model::scripted([call(ANSWER, brief())]);
        let run = with_claude(client, &sandbox, &model, TEXT);
        assert_eq!(run.json()["claude"]["used"], true, "{run:#?}");
        assert!(sandbox.read(SKILL).contains("nightly work") && !sandbox.has("ran"));

        let requests = model.requests();
        assert_eq!(requests.len(), 1);
        assert_eq!(requests[0].tools(), [ANSWER]);
        let sent = requests[0].text();
        assert!(sent.contains(TEXT) && !sent.contains("-MEMORY"), "{sent}");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_faulty_answer_is_asked_for_again() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let faulty = changed("constraints", json!([]));
        let model = Model::scripted([call(ANSWER, faulty), call(ANSWER, brief())]);
        let run = with_claude(client, &sandbox, &model, TEXT);
        assert_eq!(run.json()["claude"]["calls"], 2, "{run:#?}");
        assert!(model.requests()[1].text().contains("departs from the text"));
        assert!(sandbox.read(SKILL).contains("midnight"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn no_command_runs_and_no_file_is_attached() {
    isolated(|client| {
        let sandbox = Sandbox::new().with("notes.txt", "PRIVATE-NOTES");
        let notes = sandbox.path("notes.txt");
        let text = format!("{TEXT}. read @{} first", notes.display());
        let model = Model::scripted([bash(&format!("rm {}", notes.display()))]);
        with_claude(client, &sandbox, &model, &text).says("the offline draft is used");
        assert!(sandbox.has("notes.txt") && !model.requests().is_empty());
        for request in model.requests() {
            assert!(!request.text().contains("PRIVATE-NOTES"));
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn without_a_login_the_offline_draft_is_used() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("new skill job --with-claude --yes");
        command.args(["--from", TEXT, "--claude"]).arg(&client.path);
        let model = Model::scripted([]);
        model.connect(&mut command).env_remove("ANTHROPIC_API_KEY");
        Run::of(command.env("TMPDIR", sandbox.outside("")), "")
            .exits(0)
            .says("the offline draft is used")
            .says("/login");
        assert!(sandbox.has(".claude/skills/job/SKILL.md"));
    });
}
