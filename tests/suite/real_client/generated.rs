//! The client loads and obeys what `new` writes for skills, subagents, servers, memory, rules and
//! styles.

use serde_json::json;

use super::harness::{Answer, Mcp, bash, call, isolated, read, write};
use crate::support::Sandbox;

const AWKWARD: &str = r#"Use when: a #1 --- "quoted" C:\dir {{ x }} 畫一張圖"#;

fn skill(name: &str) -> Answer {
    call("Skill", json!({"skill": name, "args": "first second"}))
}

fn delegate(name: &str) -> Answer {
    call(
        "Agent",
        json!({"subagent_type": name, "description": "go", "prompt": "go",
            "run_in_background": false}),
    )
}

#[test]
#[ignore = "needs the real client"]
fn descriptions_and_pasted_text_reach_the_model_as_text() {
    isolated(|client| {
        let sandbox = Sandbox::new().with("notes.md", "PRIVATE").with(
            "paste.txt",
            "echo $1 then\n!`touch ran`\n```!\ntouch ran\n```\nsee @notes.md",
        );
        sandbox.ok(&format!(
            "new skill odd --description 'S {AWKWARD}' --from-file paste.txt \
             --trigger 'plot it' --yes"
        ));
        sandbox.ok(&format!(
            "new subagent odder --description 'A {AWKWARD}' --from 'Translate.' --scope user --yes"
        ));
        sandbox.ok("new memory --from 'Never load @notes.md by yourself.' --yes");
        let seen = client.session(&sandbox).run([skill("odd")]);
        seen.model_saw(&format!(
            "- odd: S {AWKWARD} - Use when asked something like \"plot it\"."
        ))
        .model_saw(&format!("- odder: A {AWKWARD}"));
        seen.model_saw("echo $1 then")
            .model_saw("Never load `@notes.md`")
            .model_never_saw("PRIVATE");
        assert!(!sandbox.has("ran"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_user_only_skill_is_hidden_from_the_model_and_runs_for_the_person() {
    isolated(|client| {
        let sandbox = Sandbox::new().with(
            "list.txt",
            "1. Bump to $ARGUMENTS\n2. git tag it and git push",
        );
        sandbox.ok("new skill release --description 'Cuts a version' --from-file list.txt --yes");
        client
            .session(&sandbox)
            .run([skill("release")])
            .refused(0, "disable-model-invocation")
            .model_never_saw("Cuts a version");
        client
            .session(&sandbox)
            .prompt("/release 1.2.0")
            .run([])
            .model_saw("Bump to 1.2.0");
    });
}

#[test]
#[ignore = "needs the real client"]
fn what_is_typed_after_a_skill_reaches_its_placeholders() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let text = "triage issue 4410: read it with gh issue view 4410, then suggest labels";
        sandbox.ok(&format!("new skill triage --from '{text}' --yes"));
        client
            .session(&sandbox)
            .prompt("/triage 77")
            .run([])
            .model_saw("gh issue view <issue>")
            .model_saw("ask if unclear): 77")
            .model_never_saw("4410");
    });
}

#[test]
#[ignore = "needs the real client"]
fn reference_script_and_forked_skills_work() {
    isolated(|client| {
        let sandbox = Sandbox::new().with("tools/count it.sh", "#!/bin/sh\r\necho counted\r\n");
        sandbox.ok(
            "new skill codes --blueprint reference --description 'Tax codes' --from \
         'Germany is V19.' --yes",
        );
        sandbox.ok("new skill count --script 'tools/count it.sh' --from 'Count the rows.' --yes");
        sandbox.ok(
            "new skill scan --context fork --description 'Scans licences' --from 'Look at \
             every licence.' --yes",
        );
        let run_script = format!(
            "bash \"{}\"",
            sandbox
                .path(".claude/skills/count/scripts/count it.sh")
                .display()
        );
        let reference = read(sandbox.path(".claude/skills/codes/references/reference.md"));
        let seen = client.session(&sandbox).prompt("HISTORY").run([
            skill("codes"),
            reference,
            skill("count"),
            bash(&run_script),
            skill("scan"),
        ]);
        assert!(!seen.requests[1].text().contains("V19") && seen.ran(1).contains("V19"));
        assert_eq!(seen.model_saw(&run_script).ran(3), "counted");
        let fork = seen
            .requests
            .iter()
            .map(|request| request.text())
            .find(|text| text.contains("Look at every licence."))
            .unwrap();
        assert!(fork.contains("first second") && !fork.contains("HISTORY"));
    });
}

#[test]
#[ignore = "needs the real client"]
fn each_subagent_gets_its_task_and_only_its_tools() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        for (blueprint, tools) in [
            ("auditor", &["Glob", "Grep", "Read"][..]),
            ("runner", &["Bash", "Read"]),
            (
                "researcher",
                &["Glob", "Grep", "Read", "WebFetch", "WebSearch"],
            ),
            ("general", &[]),
        ] {
            sandbox.ok(&format!(
                "new subagent {blueprint} --blueprint {blueprint} \
             --description 'The {blueprint}' --from 'Task of {blueprint}' --yes"
            ));
            let seen = client
                .session(&sandbox)
                .run([delegate(blueprint), write(sandbox.path(blueprint), "")]);
            let own = seen
                .requests
                .iter()
                .find(|request| request.text().contains(&format!("Task of {blueprint}")))
                .unwrap();
            let mut offered = own.tools();
            offered.sort_unstable();
            assert!(tools.is_empty() || offered == tools, "{offered:?}");
            assert_eq!(sandbox.has(blueprint), tools.is_empty());
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn memory_rules_and_a_style_load_when_they_should() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with("AGENTS.md", "Amounts are in cents.")
            .with("src/api/a.ts", "")
            .with("src/b.ts", "");
        sandbox.ok("new memory --from 'Call me Captain.' --scope local --yes");
        sandbox.ok("new memory --from 'Prefer rebasing.' --scope user --yes");
        client
            .session(&sandbox)
            .run([])
            .model_saw("Amounts are in cents.")
            .model_saw("Call me Captain.")
            .model_saw("Prefer rebasing.");
        sandbox.ok("new memory --from 'Use 2-space indentation.' --yes");
        sandbox.ok(
            "new rule api --paths './src/api/**' --from 'Validate every input with Zod.' --yes",
        );
        sandbox.ok("new output-style terse --from 'Answer in at most three sentences.' --yes");
        let seen = client
            .session(&sandbox)
            .run(["src/b.ts", "src/api/a.ts"].map(|file| read(sandbox.path(file))));
        seen.model_saw("Amounts are in cents.")
            .model_saw("Use 2-space indentation.")
            .model_saw("Answer in at most three sentences.");
        assert_eq!(
            seen.requests
                .iter()
                .map(|request| request.text().contains("with Zod"))
                .collect::<Vec<_>>(),
            [false, false, true]
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn memory_keeps_the_agents_files_of_subfolders_on() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with("web/AGENTS.md", "Use React.")
            .with("web/a.ts", "");
        sandbox.ok("new memory --from 'Use tabs.' --yes");
        sandbox.ok("new memory --from 'Call me Captain.' --scope local --yes");
        let seen = client
            .session(&sandbox)
            .run([read(sandbox.path("web/a.ts"))]);
        seen.model_saw("Use tabs.")
            .model_saw("Call me Captain.")
            .model_saw("Use React.");
        assert_eq!(
            sandbox.read(".gitignore"),
            ".claude/rules/memory.local.md\n"
        );
    });
}

#[test]
#[ignore = "needs the real client"]
fn servers_connect_with_their_secrets_in_variables() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let remote = Mcp::http();
        let program = Mcp::stdio(&sandbox);
        sandbox.ok(&format!(
            "new mcp remote --url {} --header 'Authorization: Bearer literal' --with-skill --yes",
            remote.url
        ));
        sandbox.ok(&format!(
            "new mcp near --command {} --env TOKEN=literal --yes",
            program.display()
        ));
        for (name, how) in [
            (
                "mine",
                format!("--scope user --command {} --env TOKEN=x", program.display()),
            ),
            (
                "here",
                format!(
                    "--scope local --url {} --header Authorization=$TOKEN --timeout 5000",
                    remote.url
                ),
            ),
        ] {
            let printed = sandbox
                .ok(&format!("new mcp {name} {how} --yes --format json"))
                .json();
            client
                .run(
                    &sandbox,
                    printed["next"][0]["type"]
                        .as_str()
                        .unwrap()
                        .trim_start_matches("claude "),
                )
                .exits(0);
        }
        let echo = |server| call(&format!("mcp__{server}__echo"), json!({"text": "hi"}));
        let calls = ["remote", "near", "mine", "here"]
            .map(echo)
            .into_iter()
            .chain([skill("use-remote")]);
        let seen = client
            .session(&sandbox)
            .env("REMOTE_TOKEN", "r")
            .env("TOKEN", "t")
            .run(calls);
        assert_eq!(
            [0, 1, 2, 3].map(|index| seen.ran(index)),
            ["hi Bearer r", "hi t", "hi t", "hi t"]
        );
        seen.model_saw("`mcp__remote__`");
    });
}

#[test]
#[ignore = "needs the real client"]
fn the_client_reads_every_preset() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let presets = [
            "atlassian",
            "claude-docs",
            "context7",
            "figma",
            "github",
            "linear",
            "notion",
            "playwright",
            "postgres",
            "sentry",
            "stripe",
            "supabase",
        ];
        for preset in presets {
            sandbox.ok(&format!("new mcp {preset} --yes"));
        }
        // They are not approved, so the client lists them and connects to none.
        let listed = client.run(&sandbox, "mcp list").exits(0);
        assert_eq!(
            listed.stdout.matches("Pending approval").count(),
            presets.len(),
            "{}",
            listed.stdout
        );
    });
}
