//! `claudegen test --draft`, and the suites of a marketplace's plugins.

use serde_json::{Value, json};

use crate::support::Sandbox;

const CHARTS: &str = "---\ndescription: Builds sales charts from CSV exports. Use when plotting \
    weekly revenue, or comparing regional sales figures. Do not use for drawing street maps.\n\
    ---\nPlot it.\n";
const NOTES: &str = "---\ndescription: Writes release notes from merged pull requests.\n---\nGo.\n";
const SKILL: &str = ".claude/skills/charts/SKILL.md";
const TESTS: &str = ".claude/skills/charts/evals/trigger-evals.json";

fn queries(sandbox: &Sandbox, should_trigger: bool) -> Vec<String> {
    let cases = sandbox.read_json(TESTS);
    let all = cases.as_array().unwrap().iter();
    let labelled = all.filter(|case| case["should_trigger"] == should_trigger);
    labelled
        .map(|case| case["query"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn all_that_has_no_tests_gets_them_in_one_step() {
    let sandbox = Sandbox::new()
        .with(SKILL, CHARTS)
        .with(".claude/commands/notes.md", NOTES)
        .with(
            ".claude/skills/vague/SKILL.md",
            "---\ndescription: Helps.\n---\nGo.\n",
        );
    let planned = sandbox.ok("test --draft --dry-run --format json").json();
    assert_eq!(planned["written"], false);
    assert_eq!(planned["files"].as_array().unwrap().len(), 2);
    assert_eq!(planned["skipped"][0]["name"], "vague");
    sandbox.run("test --draft").exits(2).says("--yes");
    sandbox
        .run("test --draft chrats --yes")
        .exits(2)
        .says("charts?");
    assert!(!sandbox.has(TESTS));

    sandbox.ok("test --draft --yes");
    assert_eq!(sandbox.read(SKILL), CHARTS);
    assert!(queries(&sandbox, true).len() >= 3);
    assert!(
        queries(&sandbox, false)
            .iter()
            .any(|it| it.contains("street maps"))
    );
    sandbox.ok("test --strict").says("2 suites passed");
    let again = sandbox.ok("test --draft --yes --format json").json();
    assert_eq!(again["written"], false);
    sandbox.ok("undo --yes");
    assert!(!sandbox.has(TESTS) && !sandbox.has(".claude/evals/commands/notes.json"));
}

#[test]
fn history_gives_hits_and_misses_only_when_asked() {
    let sandbox = Sandbox::new().with(SKILL, CHARTS);
    let typed = |text: &str| {
        let message = json!({"content": text});
        let origin = json!({"kind": "human"});
        json!({"type": "user", "cwd": sandbox.root, "origin": origin, "message": message})
    };
    let call = |tool: &str, input: Value| {
        let block = json!({"type": "tool_use", "name": tool, "input": input});
        json!({"type": "assistant", "message": {"content": [block]}})
    };
    let skill = || call("Skill", json!({"skill": "charts"}));
    let command =
        || typed("<command-message>charts</command-message>\n<command-name>/charts</command-name>");
    let rows = [
        typed("graph March for me, password: hunter22"),
        skill(),
        typed("how did the north do against the south?"),
        command(),
        typed("rename the login handler"),
        call("Edit", json!({"file_path": "a.rs"})),
        command(),
        typed("yes, go ahead"),
        skill(),
    ];
    let root = sandbox.root.to_string_lossy();
    let folder = root.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let transcript = rows.map(|row| format!("{row}\n")).concat();
    sandbox.write(&format!("~/.claude/projects/{folder}/s.jsonl"), transcript);

    sandbox.ok("test --draft --yes");
    let drafted = queries(&sandbox, true);
    sandbox.ok("test --draft --from-history --yes");
    assert_eq!(
        queries(&sandbox, true)[drafted.len()..],
        [
            "how did the north do against the south?",
            "graph March for me, password: [secret]"
        ]
    );
}

#[cfg(unix)]
#[test]
fn claude_writes_the_prompts_or_else_the_offline_draft_is_used() {
    let answer = json!({"should_trigger": ["graph Q3"], "should_not_trigger": ["map the office"]});
    for (answer, is_used) in [(answer, true), (Value::Null, false)] {
        let sandbox = crate::briefs::answering(&[answer]).with(SKILL, CHARTS);
        let mut command = sandbox.command("test --draft --with-claude --yes --claude");
        command.arg(sandbox.path("~/bin/claude"));
        crate::support::Run::of(&mut command, "")
            .exits(0)
            .says("1 call");
        assert_eq!(queries(&sandbox, true) == ["graph Q3"], is_used);
    }
}

#[cfg(unix)]
#[test]
fn a_hook_gets_awkward_cases_without_being_run() {
    let script = "touch ran\ncmd=$(sed 's/.*\"command\":\"\\([^\"]*\\)\".*/\\1/')\n\
        if echo \"$cmd\" | grep -qE 'git\\s+reset --hard'; then\n  exit 2\nfi\n";
    let handler = json!({"type": "command", "command": "sh .claude/hooks/no-reset.sh"});
    let settings = json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}});
    let sandbox = Sandbox::new()
        .with(".claude/hooks/no-reset.sh", script)
        .with(".claude/settings.json", settings.to_string());
    sandbox.ok("test --draft no-reset --yes");
    assert!(!sandbox.has("ran"));

    // The script stops reading at the first quote, which only the awkward case shows.
    let report = sandbox.run("test --yes --format json").exits(1).json();
    let cases = report["suites"][0]["cases"].as_array().unwrap();
    let failed: Vec<_> = cases
        .iter()
        .filter(|it| it["verdict"] == "failed")
        .collect();
    assert_eq!((cases.len(), failed.len()), (6, 1), "{report:#}");
    assert_eq!(
        failed[0]["input"]["command"],
        "echo \"one moment\" && git reset --hard"
    );
}

#[test]
fn the_plugins_of_a_marketplace_need_no_manifest() {
    let plugins = json!([{"name": "a", "source": "./plugins/a"}, {"name": "top", "source": "./"}]);
    let sandbox = Sandbox::new()
        .with(
            ".claude-plugin/marketplace.json",
            json!({"plugins": plugins}).to_string(),
        )
        .with("plugins/a/skills/charts/SKILL.md", CHARTS)
        .with("skills/notes/SKILL.md", NOTES);
    sandbox.ok("test --draft --yes");
    sandbox.ok("test").says("2 suites passed");
    sandbox.ok("test charts --add graph-the-sales");
    let report = sandbox.ok("test charts --format json").json();
    let file = "plugins/a/skills/charts/evals/trigger-evals.json";
    assert_eq!(report["suites"][0]["file"], file);
    assert!(sandbox.read(file).contains("graph-the-sales"));
}
