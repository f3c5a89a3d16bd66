//! The client validates, installs and obeys a packed plugin, and obeys a deployed repository.

use serde_json::json;

use super::harness::{Answer, Mcp, Model, bash, call, isolated, write};
use crate::deploy::dotfiles;
use crate::pack::furnished;
use crate::support::{Run, Sandbox};

#[test]
#[ignore = "needs the real client"]
fn a_packed_plugin_works_where_its_project_is_gone() {
    isolated(|client| {
        let source = furnished();
        let user = Sandbox::new().with("data/a.json", "{}");
        source.write(
            "tools/serve.sh",
            std::fs::read(Mcp::stdio(&source)).unwrap(),
        );
        source.ok("new mcp db --command sh --arg tools/serve.sh --env TOKEN=literal --yes");
        source.ok(
            "new hook --event PreToolUse --matcher 'mcp__db__.*' --command 'touch asked' --yes",
        );
        let plugin = user.outside("my kit").display().to_string();
        source.ok(&format!("pack kit --out '{plugin}' --yes"));
        drop(source);
        client
            .run(&user, &format!("plugin validate --strict '{plugin}'"))
            .exits(0);

        let seen = client
            .session(&user)
            .args(["--plugin-dir", &plugin])
            .env("TOKEN", "theirs")
            .run([
                write(user.path("data/b.json"), "{}"),
                bash("echo x > data/a.json"),
                call("mcp__plugin_kit_db__echo", json!({"text": "hi"})),
                call("Skill", json!({"skill": "kit:scan"})),
            ]);
        seen.refused(0, "claudegen guard:")
            .refused(1, "claudegen guard:");
        assert_eq!(
            (user.read("data/a.json").as_str(), seen.ran(2)),
            ("{}", "hi theirs")
        );
        assert!(user.has("noted") && user.has("asked"));
        seen.model_saw("- kit:ops:hello: Greet the team")
            .model_saw("- kit:survey: Surveys every module.");
        let scan = format!("See {plugin}/skills/scan/how.md.");
        let fork = seen
            .requests
            .iter()
            .find(|request| request.text().contains(&scan))
            .unwrap();
        assert_eq!(fork.tools(), ["Read"]);

        let delegate = json!({"subagent_type": "kit:judge", "description": "go", "prompt": "go",
            "run_in_background": false});
        let styled = [
            "--plugin-dir",
            &plugin,
            "--settings",
            r#"{"outputStyle": "kit:terse"}"#,
        ];
        let seen = client
            .session(&user)
            .args(styled)
            .run([call("Agent", delegate)]);
        seen.model_saw("Answer in one sentence.")
            .model_saw("Plot a chart from a table.");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_skills_own_hooks_and_inline_commands_find_their_scripts() {
    isolated(|client| {
        let skill = "---\ndescription: Stamp a form\n\
            allowed-tools: Bash(sh .claude/skills/stamp/say.sh)\nhooks:\n  Stop:\n    \
            - hooks: [{type: command, command: 'sh ${CLAUDE_PLUGIN_ROOT}/stop.sh'}]\n---\n\
            Said: !`sh .claude/skills/stamp/say.sh`\n";
        let source = Sandbox::new()
            .with(".claude/skills/stamp/SKILL.md", skill)
            .with(".claude/skills/stamp/say.sh", "echo hello")
            .with(".claude/skills/stamp/stop.sh", "touch stopped");
        let user = Sandbox::new();
        let plugin = user.outside("kit").display().to_string();
        source.ok(&format!("pack kit --out {plugin} --yes"));
        let session = client
            .session(&user)
            .mode("default")
            .args(["--plugin-dir", &plugin]);
        session
            .prompt("/kit:stamp")
            .run([])
            .model_saw("Said: hello");
        assert!(user.has("stopped"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_marketplace_installs() {
    isolated(|client| {
        let source = furnished();
        let user = Sandbox::new();
        let plugin = user.outside("kit").display().to_string();
        source.ok(&format!("pack kit --out {plugin} --marketplace --yes"));
        for command in [
            &format!("validate --strict {plugin}"),
            &format!("marketplace add {plugin}"),
            "install kit@kit",
        ] {
            client.run(&user, &format!("plugin {command}")).exits(0);
        }
        client
            .session(&user)
            .run([write(user.path("data/b.json"), "{}")])
            .refused(0, "claudegen guard:")
            .model_saw("- kit:plot:");
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_eval_cases_tell_a_right_trigger_from_a_wrong_one() {
    isolated(|client| {
        let sandbox = furnished();
        sandbox.ok("pack kit --out kit --only plot,judge --yes");
        let suite = sandbox.read_json(".claude/evals/agents/judge.json");
        let cases = suite.as_array().unwrap().iter();
        let for_judge: Vec<_> = cases
            .filter(|case| case["should_trigger"] == true)
            .map(|case| case["query"].as_str().unwrap().to_owned())
            .collect();
        for (wrongly, code) in [(false, 0), (true, 1)] {
            let for_judge = for_judge.clone();
            let model = Model::answering(move |request| {
                let asks = |prompt: &str| {
                    request.0["messages"][0]
                        .to_string()
                        .contains(&format!("\"{prompt}"))
                };
                let delegate = json!({"subagent_type": "kit:judge", "description": "go",
                    "prompt": "go", "run_in_background": false});
                match request.0["messages"].to_string().contains("\"tool_use\"") {
                    false if asks("chart this table") || (wrongly && asks("fix the build")) => {
                        call("Skill", json!({"skill": "kit:plot"}))
                    }
                    false if for_judge.iter().any(|prompt| asks(prompt)) => call("Agent", delegate),
                    _ => Answer::Text("done".into()),
                }
            });
            let mut eval = sandbox.program(&client.path);
            eval.args(
                "plugin eval ./kit --no-publish --ablation none --trust-plugin --runs 1".split(' '),
            );
            Run::of(
                model.connect(&mut eval).env("TMPDIR", sandbox.outside("")),
                "",
            )
            .exits(code)
            .says("skill-plot-2");
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_deployed_repository_is_obeyed_beside_the_live_permissions() {
    isolated(|client| {
        let sandbox = dotfiles();
        sandbox.ok("deploy dots --yes");
        let seen = client
            .session(&sandbox)
            .mode("default")
            .run([bash("mkdir made"), bash("touch never")]);
        assert_eq!(
            ["made", "never", "~/noted"].map(|name| sandbox.has(name)),
            [true, false, true]
        );
        for text in [
            "Call me Captain.",
            "Prefer rebasing.",
            "Write the test first.",
            "Keep me.",
            "- plot:",
            "- judge:",
        ] {
            seen.model_saw(text);
        }
    });
}
