//! What `claudegen new` writes for each kind.

use serde_json::json;

use crate::support::Sandbox;

const CHECKLIST: &str =
    "1. Run the tests\n2. Bump the version\n3. git commit, then git tag and git push\n";

#[test]
fn a_skill_that_commits_is_user_only_unless_it_has_a_trigger() {
    let sandbox = Sandbox::new().with("checklist.txt", CHECKLIST);
    sandbox
        .ok("new skill release --description 'Cuts a version' --from-file checklist.txt --yes")
        .says("--disable-model-invocation=false");
    let expected = format!(
        "---\nname: release\ndescription: Cuts a version\ndisable-model-invocation: true\n---\n\
         \n# Release\n\n{CHECKLIST}"
    );
    assert_eq!(sandbox.read(".claude/skills/release/SKILL.md"), expected);
    assert!(!sandbox.has(".claude/skills/release/evals"));

    sandbox.ok("new skill ship --from-file checklist.txt --trigger 'ship it' --yes");
    assert!(
        !sandbox
            .read(".claude/skills/ship/SKILL.md")
            .contains("disable-model-invocation")
    );
}

#[test]
fn a_checklist_saved_on_windows_gives_the_same_skill() {
    let skill = |text: String| {
        let sandbox = Sandbox::new().with("list.txt", text);
        sandbox.ok("new skill release --from-file list.txt --yes");
        sandbox.read(".claude/skills/release/SKILL.md")
    };
    assert_eq!(
        skill(format!(
            "\u{feff}\r\n{}\r\n",
            CHECKLIST.replace('\n', "\r\n")
        )),
        skill(CHECKLIST.to_owned())
    );
}

#[test]
fn prompts_go_to_the_test_file_and_only_triggers_to_claude() {
    let sandbox = Sandbox::new();
    let command = "new skill plot --description 'Draws charts' --from 'Use matplotlib.' \
     --trigger 畫一張圖 --test-only 'graph this' --not-trigger 'fix login' --yes";
    sandbox.ok(command);
    let skill = sandbox.read(".claude/skills/plot/SKILL.md");
    assert!(
        skill.contains("畫一張圖") && !skill.contains("graph this") && !skill.contains("fix login"),
        "{skill}"
    );
    let case = |query, should_trigger| json!({"query": query, "should_trigger": should_trigger});
    let cases = json!([
        case("畫一張圖", true),
        case("graph this", true),
        case("fix login", false)
    ]);
    assert_eq!(
        sandbox.read_json(".claude/skills/plot/evals/trigger-evals.json"),
        cases
    );
}

#[test]
fn tests_run_at_once_and_a_rival_is_only_a_warning() {
    let sandbox = Sandbox::new();
    let skill = |name| {
        format!(
            "new skill {name} --description 'Draws revenue charts from CSV files' --from 'Use \
             matplotlib.' --yes"
        )
    };
    sandbox
        .ok(&skill("plot"))
        .says("pass  skill plot")
        .never_says("same ground");
    sandbox
        .ok(&format!("{} --test-only 'order a pizza'", skill("graph")))
        .says("same ground as the skill plot")
        .says("FAIL");
}

#[test]
fn a_long_text_continues_in_references_and_loses_no_line() {
    let text: String = (0..700).map(|line| format!("- step {line}\n")).collect();
    let sandbox = Sandbox::new();
    sandbox
        .run_with_input(
            "new skill long --blueprint procedure --description 'Walks many steps' --from - --yes",
            &text,
        )
        .exits(0);
    let body = sandbox.read(".claude/skills/long/SKILL.md");
    let rest = sandbox.read(".claude/skills/long/references/details.md");
    assert!(body.lines().count() < 500);
    assert!(
        body.lines()
            .chain(rest.lines())
            .filter(|line| line.starts_with("- step"))
            .eq(text.lines())
    );
}

#[test]
fn fields_are_completed_and_defaults_left_out() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "new skill scan --from 'Scan $target.' --agent Explore --arguments target \
         --user-invocable --shell bash --yes",
    );
    let skill = sandbox.read(".claude/skills/scan/SKILL.md");
    assert!(
        skill.contains("context: fork\nagent: Explore\n")
            && skill.contains("argument-hint: \"<target>\""),
        "{skill}"
    );
    assert!(
        !skill.contains("user-invocable") && !skill.contains("shell"),
        "{skill}"
    );
}

#[test]
fn an_auditor_is_read_only_unasked() {
    let sandbox = Sandbox::new();
    sandbox
        .ok(
            "new subagent auditor --from 'audit src against the README conventions, never \
         edit' --yes",
        )
        .says("Use the auditor subagent");
    assert!(
        sandbox
            .read(".claude/agents/auditor.md")
            .contains("tools: Read, Grep, Glob\nmodel: haiku\n")
    );
    assert_eq!(
        sandbox.read_json(".claude/evals/agents/auditor.json")[0]["should_trigger"],
        true
    );
}

#[test]
fn misuse_exits_2_names_the_way_forward_and_writes_nothing() {
    let sandbox = Sandbox::new().with("latin1.txt", b"caf\xe9");
    let before = sandbox.snapshot();
    for (command, message) in [
        ("", "--from"),
        ("new skill", "--from"),
        ("new skill a --from x", "--yes"),
        ("new skill ../escape --from x --yes", "`escape`"),
        (
            "new skill a --from x --tools Read --yes",
            "--allowed-tools and --disallowed-tools",
        ),
        ("new skill a --from x --effort huge --yes", "low, medium"),
        (
            "new skill a --from x --scope local --yes",
            "--scope project",
        ),
        ("new skill a --from x --blueprint nope --yes", "procedure"),
        (
            "new skill a --from x --disable-model-invocation --user-invocable=false --yes",
            "nobody could start",
        ),
        ("new skill a --from-file latin1.txt --yes", "UTF-8"),
        ("new subagent a --from x --tools Raed --yes", "`Read`"),
        (
            "new rule a --from x --paths 'a/[b' --yes",
            "not a valid glob",
        ),
        ("new skill a --from x --trigger '' --yes", "empty"),
        (
            "new skill a --from x --trigger go --not-trigger go --yes",
            "can't both",
        ),
        ("new mcp a --yes", "--url"),
        ("new mcp a --url example.com --yes", "https://"),
        ("new mcp a --command x --header A=b --yes", "no effect"),
        (
            "new --from 'I keep copying tickets from Redmine' --yes",
            "--url",
        ),
        (
            "new --from 'I keep pasting our release checklist' --yes",
            "--from-file",
        ),
    ] {
        sandbox.run(command).exits(2).says(message);
    }
    sandbox
        .run(&format!(
            "new skill a --from x --compatibility {} --yes",
            "a".repeat(501)
        ))
        .exits(2)
        .says("500");
    sandbox
        .run("new --from 'rename getUser to fetchUser' --yes")
        .exits(1)
        .says("Nothing was written");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn no_secret_is_written_or_echoed() {
    let sandbox = Sandbox::new();
    let token = ["ghp", "a1B2c3D4e5F6g7H8i9J0"].join("_");
    let server = format!(
        "new mcp tracker --url https://x.test/mcp --header 'Authorization: Bearer {token}' --yes"
    );
    sandbox.ok(&server).never_says(&token).says("TRACKER_TOKEN");
    let entry = json!({"type": "http", "url": "https://x.test/mcp",
        "headers": {"Authorization": "Bearer ${TRACKER_TOKEN}"}});
    assert_eq!(
        sandbox.read_json(".mcp.json"),
        json!({"mcpServers": {"tracker": entry}})
    );
    sandbox
        .ok(&format!("{server} --scope user"))
        .never_says(&token)
        .says("claude mcp add --scope user --transport http tracker");
    sandbox
        .run(&format!("new memory --from 'Log in with {token}' --yes"))
        .exits(1)
        .never_says(&token);
    assert!(!sandbox.has("CLAUDE.md") && !sandbox.has("~/.claude.json"));
}

#[test]
fn a_first_memory_file_keeps_agents_md_on() {
    let sandbox = Sandbox::new().with("AGENTS.md", "- Amounts are in cents.\n");
    sandbox
        .ok("new memory --from 'Amounts are in cents.' --yes")
        .says("identical");
    sandbox.ok("new memory --from 'Call me Captain.' --scope local --yes");
    sandbox.ok("new memory --from 'Use 2-space indentation.' --yes");
    assert!(sandbox.read("CLAUDE.local.md").starts_with("@AGENTS.md\n"));
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        "@AGENTS.md\n\n## Code style\n\n- Use 2-space indentation.\n"
    );
    assert_eq!(sandbox.read(".gitignore"), "CLAUDE.local.md\n");
}

#[test]
fn a_memory_file_above_the_repository_is_no_reason_to_switch_agents_md_off_for_teammates() {
    let sandbox = Sandbox::new()
        .with("AGENTS.md", "- Amounts are in cents.\n")
        .with("../CLAUDE.md", "- Mine.\n");
    sandbox.ok("new memory --from 'Use tabs.' --yes");
    assert!(sandbox.read("CLAUDE.md").starts_with("@AGENTS.md\n"));
}

#[test]
fn a_similar_line_in_another_scope_is_shown() {
    let sandbox = Sandbox::new().with("~/.claude/CLAUDE.md", "- Use 4-space indentation.\n");
    sandbox
        .ok("new memory --from 'Use 2-space indentation.' --yes")
        .says("~/.claude/CLAUDE.md:1");
}

#[test]
fn a_style_is_selected_unless_another_is_in_use() {
    let sandbox = Sandbox::new().with(".gitignore", "*.local.json\n");
    sandbox.ok("new output-style terse --from 'Answer in three sentences.' --yes");
    sandbox
        .ok("new output-style warm --from 'Be warm.' --yes")
        .says("--select");
    assert_eq!(
        sandbox.read_json(".claude/settings.local.json"),
        json!({"outputStyle": "terse"})
    );
    sandbox.ok("new output-style warm --from 'Be warm.' --select --yes");
    assert_eq!(
        sandbox.read_json(".claude/settings.local.json"),
        json!({"outputStyle": "warm"})
    );
    assert_eq!(sandbox.read(".gitignore"), "*.local.json\n");
}

#[test]
fn scopes_are_found_from_a_subdirectory_and_the_environment() {
    let sandbox = Sandbox::new().with("src/深 い/a.ts", "");
    sandbox.ok("-C 'src/深 い' new rule api --paths './src/**' --from 'Use Zod.' --yes");
    assert_eq!(
        sandbox.read(".claude/rules/api.md"),
        "---\npaths:\n  - \"src/**\"\n---\n\nUse Zod.\n"
    );
    let config = sandbox.outside("config");
    assert!(
        sandbox
            .command("new memory --from 'Use tabs.' --scope user --yes")
            .env("CLAUDE_CONFIG_DIR", &config)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(config.join("CLAUDE.md").exists() && !sandbox.has("~/.claude"));
}

#[test]
fn a_finished_file_keeps_its_harmless_fields_and_grants_nothing() {
    let head = "---\nname: fill\ndescription: Fills PDF forms\neffort: low\n";
    let sandbox = Sandbox::new().with("a.md", format!("{head}---\n\n# Forms\n"));
    sandbox.ok("new skill --from-file a.md --yes");
    assert_eq!(
        sandbox.read(".claude/skills/fill/SKILL.md"),
        sandbox.read("a.md")
    );

    sandbox.write(
        "b.md",
        format!("{head}allowed-tools: Bash\n---\n\n# Forms\n"),
    );
    sandbox
        .ok("new skill --name other --from-file b.md --yes")
        .says("sets nothing");
    let skill = sandbox.read(".claude/skills/other/SKILL.md");
    assert!(
        skill.starts_with("---\nname: other\ndescription: Fills PDF forms\neffort: low\n---\n"),
        "{skill}"
    );
}

#[test]
fn a_mention_of_any_file_that_exists_is_escaped() {
    let sandbox = Sandbox::new().with("notes", "private");
    sandbox.ok("new skill a --description Asks --from 'Ask @alice about @notes.' --yes");
    assert!(
        sandbox
            .read(".claude/skills/a/SKILL.md")
            .contains(r"Ask @alice about \@notes.")
    );
}

#[test]
fn a_prompt_that_changes_sides_is_tested_once() {
    let sandbox = Sandbox::new();
    sandbox.ok("new skill a --from 'Draw charts.' --trigger plot --yes");
    sandbox
        .run("new skill a --from 'Draw maps.' --yes")
        .exits(1)
        .says("To keep both");
    sandbox.ok("new skill a --from 'Draw maps.' --trigger map --not-trigger plot --force --yes");
    let cases = json!([{"query": "map", "should_trigger": true}, {"query": "plot",
        "should_trigger": false}]);
    assert_eq!(
        sandbox.read_json(".claude/skills/a/evals/trigger-evals.json"),
        cases
    );
}

#[test]
fn a_subagent_gets_the_tools_that_its_role_and_orders_need() {
    let sandbox = Sandbox::new();
    for (name, task, blueprint) in [
        (
            "a11y-auditor",
            "Hold the components against WCAG and list violations",
            "auditor",
        ),
        (
            "style-reviewer",
            "Find long functions and fix them",
            "general",
        ),
        (
            "deps",
            "run npm audit and review the results, never edit",
            "runner",
        ),
        (
            "safety",
            "run a security audit of src, never edit",
            "auditor",
        ),
    ] {
        let report = sandbox
            .ok(&format!(
                "new subagent {name} --from '{task}' --dry-run --format json"
            ))
            .json();
        assert_eq!(report["blueprint"], blueprint, "{task}");
    }
}

#[test]
fn a_server_command_means_what_it_would_in_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.ok("new mcp a --command 'DB_PASSWORD=abc LEVEL=2 sh ~/db.sh' --yes");
    sandbox.ok("new mcp b --yes -- sh -c 'exec db'");
    let env = json!({"DB_PASSWORD": "${DB_PASSWORD}", "LEVEL": "2"});
    let servers = json!({
        "a": {"type": "stdio", "command": "sh", "args": ["${HOME}/db.sh"], "env": env},
        "b": {"type": "stdio", "command": "sh", "args": ["-c", "exec db"]},
    });
    assert_eq!(sandbox.read_json(".mcp.json")["mcpServers"], servers);
}

#[test]
fn two_memory_lines_never_share_a_derived_name() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("new memory --from 'Use 2-space indentation.' --yes")
        .says("claudegen remove space-indentation\n");
    sandbox
        .ok("new memory --from 'Use 4-space indentation, in long files.' --yes")
        .says("remove space-indentation-2\n");
    sandbox.ok("remove space-indentation --yes");
    assert_eq!(
        sandbox.read("CLAUDE.md"),
        "## Code style\n\n- Use 4-space indentation, in long files.\n"
    );
}

#[test]
fn a_classified_line_is_kept_without_its_complaint() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "new --from 'I keep telling you that our backend is written in Go and uses Postgres' --yes",
    );
    assert!(
        sandbox
            .read("CLAUDE.md")
            .ends_with("\n- Our backend is written in Go and uses Postgres.\n")
    );
}
