//! The client runs each workflow pattern and a team's blueprints, and Claude can use claudegen
//! itself.

use serde_json::{Value, json};

use super::harness::{Answer, Model, Request, bash, call, isolated, write};
use crate::support::Sandbox;
use crate::team_blueprints::with_stored_sample;

const AWKWARD: &str =
    "Look at `a` ${b} \"c\" 'd' C:\\new */ Date.now() import('x') {{ e }}\n畫一張圖";

/// A value that fits a schema. Lists hold three different items.
fn fitting(schema: &Value, flag: bool) -> Value {
    match schema["type"].as_str().unwrap() {
        "object" => schema["properties"]
            .as_object()
            .unwrap()
            .iter()
            .map(|(key, it)| (key, fitting(it, flag)))
            .collect(),
        "array" => json!(["one", "two", "three"]),
        "boolean" => flag.into(),
        "number" => 7.into(),
        _ => schema["enum"][0].as_str().unwrap_or("because").into(),
    }
}

/// Starts the workflow, and answers each of its subagents, with `flag` for every yes-or-no
/// question.
fn playing_along(name: &str, flag: bool) -> Model {
    let mut start = Some(call("Workflow", json!({"name": name, "args": ["INPUT"]})));
    Model::answering(move |request: &Request| {
        let mut tools = request.0["tools"].as_array().into_iter().flatten();
        let has_answered = request.0["messages"].to_string().contains("\"tool_use\"");
        match tools
            .find(|tool| tool["name"] == "StructuredOutput")
            .filter(|_| !has_answered)
        {
            Some(tool) => call("StructuredOutput", fitting(&tool["input_schema"], flag)),
            None => start
                .take_if(|_| request.tools().contains(&"Workflow"))
                .unwrap_or(Answer::Text("WORK".into())),
        }
    })
}

#[test]
#[ignore = "needs the real client"]
fn every_workflow_pattern_runs_to_its_result_with_the_text_intact() {
    isolated(|client| {
        for (pattern, flag, agents, result) in [
            (
                "classify",
                true,
                7,
                r#""item":"three","category":"one","reason":"because","outcome":"WORK""#,
            ),
            ("fan-out", true, 5, r#""summary":"WORK","failed":[]"#),
            ("verify", true, 10, r#""refuted":[],"unverified":[]"#),
            ("verify", false, 10, r#""confirmed":[]"#),
            ("tournament", true, 6, r#""winner":{"approach":"three""#),
            ("filter", true, 6, r#""dropped":[],"unreviewed":[]"#),
            ("loop", true, 2, r#""done":true"#),
            ("loop", false, 4, r#""stopped":"no progress""#),
        ] {
            let sandbox = Sandbox::new().with("task.txt", AWKWARD);
            sandbox.ok(&format!(
                "new workflow ours --blueprint {pattern} --from-file task.txt --yes"
            ));
            let session = client
                .session(&sandbox)
                .env("CLAUDE_CODE_WORKFLOW_PREFIX_STAGGER_MS", "0");
            let seen = session.run_against(&playing_along("ours", flag));
            assert!(seen.loaded("slash_commands").contains(&"ours"), "{pattern}");
            // The client indents a subagent's prompt.
            for line in AWKWARD.lines() {
                seen.model_saw(line);
            }
            seen.model_saw(r#"For this run: ["INPUT"]"#);
            seen.model_saw(result)
                .model_saw(&format!("<agent_count>{agents}</agent_count>"));
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn what_a_teams_blueprints_write_is_obeyed() {
    isolated(|client| {
        let sandbox = with_stored_sample(|text| text);
        sandbox.ok(
            "new skill restart --blueprint runbook --from 'Restart the pods.' --set \
         service=billing --yes",
        );
        sandbox.ok("new hook --blueprint journal --yes");
        client
            .session(&sandbox)
            .prompt("/restart")
            .run([bash("echo hello")])
            .model_saw("# Restart (billing, silver)");
        assert!(sandbox.read("journal.log").contains("echo hello"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn claude_can_use_claudegen_and_is_told_what_it_gets_wrong_by_hand() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        sandbox.ok("new skill claudegen --yes");
        sandbox.ok("new hook --blueprint check --yes");
        let seen = client.session(&sandbox).run([
            call("Skill", json!({"skill": "claudegen"})),
            bash("claudegen new memory --from 'Amounts are in cents.' --yes --format json"),
            write(
                sandbox.path("src/a.md"),
                "---\ndescription: Reviews code\n---\n",
            ),
            write(
                sandbox.path(".claude/agents/a.md"),
                "---\ndescription: Reviews code\n---\nReview.\n",
            ),
            bash("echo '{\"mcpServers\": {},}' > .mcp.json"),
        ]);
        seen.model_saw("claudegen check --format json");
        assert!(
            sandbox.read("CLAUDE.md").contains("in cents")
                && !seen.requests[3].text().contains("claudegen hook:")
        );
        seen.model_saw(".claude/agents/a.md:1: error[agent-without-name]")
            .model_saw(".mcp.json:1: error[");
    });
}
