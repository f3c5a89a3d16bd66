//! `claudegen edit`.

use serde_json::json;

use crate::support::Sandbox;

const SKILL: &str = ".claude/skills/ship/SKILL.md";
const SHIP: &str = "\u{feff}---\r\n# ours\r\nname: ship\r\ndescription: Ship it  # short\r\n\
    allowed-tools: Read, Grep\r\n---\r\n\r\nRun scripts/go.sh first.\r\n";

fn with_skill() -> Sandbox {
    Sandbox::new()
        .with(SKILL, SHIP)
        .with(".claude/skills/ship/scripts/go.sh", "#!/bin/sh\n")
}

/// Makes the edit, and shows that one undo takes all of it back.
#[track_caller]
fn edit_undoably(sandbox: &Sandbox, arguments: &str) {
    let before = sandbox.snapshot();
    let command = format!("edit {arguments} --yes");
    sandbox.ok(&format!("edit {arguments} --dry-run"));
    assert_eq!(sandbox.snapshot(), before);
    let report = sandbox.ok(&format!("{command} --format json")).json();
    assert_eq!(report["written"], true);
    sandbox.ok("undo --yes");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.ok(&command);
}

#[test]
fn a_field_changes_and_every_other_byte_stays() {
    let sandbox = with_skill();
    edit_undoably(
        &sandbox,
        "ship --description 'Cut: a release' --allowed-tools Read,Glob",
    );
    let changed = SHIP.replace("Ship it", "\"Cut: a release\"");
    assert_eq!(sandbox.read(SKILL), changed.replace("Grep", "Glob"));
    sandbox.ok("edit ship --unset allowed-tools --model opus --yes");
    let expected = changed.replace("allowed-tools: Read, Grep", "model: opus");
    assert_eq!(sandbox.read(SKILL), expected);
    sandbox.ok("edit ship --from 'Tag it.' --yes");
    assert_eq!(
        sandbox.read(SKILL),
        expected.replace("Run scripts/go.sh first", "Tag it")
    );
}

#[test]
fn a_trigger_is_shown_and_tested_once() {
    let sandbox = with_skill();
    edit_undoably(
        &sandbox,
        "ship --trigger 'push it out' --not-trigger 'ship a parcel'",
    );
    assert!(sandbox.read(SKILL).contains("push it out"));
    assert_eq!(
        sandbox.read_json(".claude/skills/ship/evals/trigger-evals.json"),
        json!([
            {"query": "push it out", "should_trigger": true},
            {"query": "ship a parcel", "should_trigger": false},
        ])
    );
    sandbox
        .ok("edit ship --trigger 'push it out' --yes")
        .says("already");
}

#[test]
fn references_follow_a_new_name_and_lookalikes_stay() {
    let settings = r#"{"skillOverrides": {"NAME": "on", "shipping": "off"},
        "permissions": {"allow": ["Skill(NAME)", "Skill(shipping)",
        "Bash(.claude/skills/NAME/scripts/go.sh)"]}}"#;
    let memory = "Run /NAME. Not /shipping, src/ship, /ship/it or GET /ship. Or `/NAME 2`.\n";
    let agent = "---\nname: a\ndescription: Helps\nskills:\n  - NAME # main\n---\nWe ship.\n";
    let files = [
        (".claude/settings.json", settings),
        ("CLAUDE.md", memory),
        (".claude/agents/a.md", agent),
    ];
    let sandbox = with_skill().with("~/.claude/CLAUDE.md", "Run /ship.\n");
    for (file, text) in files {
        sandbox.write(file, text.replace("NAME", "ship"));
    }
    edit_undoably(&sandbox, "ship --rename release");
    for (file, text) in files {
        assert_eq!(sandbox.read(file), text.replace("NAME", "release"));
    }
    let moved = sandbox.read(".claude/skills/release/SKILL.md");
    assert_eq!(moved, SHIP.replace("name: ship", "name: release"));
    assert!(!sandbox.has(".claude/skills/ship"));
    assert_eq!(sandbox.read("~/.claude/CLAUDE.md"), "Run /ship.\n");
}

#[test]
fn subagents_styles_and_servers_are_renamed_where_they_are_used() {
    let settings = r#"{"outputStyle": "STYLE", "enabledMcpjsonServers": ["SERVER"],
        "permissions": {"ask": ["Agent(AGENT)", "mcp__SERVER__query", "mcp__db2"]}}"#;
    let fill = |text: &str, [style, server, agent]: [&str; 3]| {
        let text = text.replace("STYLE", style);
        text.replace("SERVER", server).replace("AGENT", agent)
    };
    let files = [
        (".claude/settings.json", settings),
        (
            SKILL,
            "---\ndescription: Ships\ncontext: fork\nagent: AGENT\n---\nGo.\n",
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"SERVER": {"command": "sh"}, "db2": {"command": "sh"}}}"#,
        ),
    ];
    let sandbox = Sandbox::new()
        .with(
            ".claude/agents/scout.md",
            "---\nname: scout\ndescription: Looks\n---\nLook.\n",
        )
        .with(".claude/evals/agents/scout.json", "[]")
        .with(".claude/output-styles/terse.md", "Be brief.\n");
    for (file, text) in files {
        sandbox.write(file, fill(text, ["terse", "db", "scout"]));
    }
    for change in [
        "terse --rename curt",
        "db --rename pg",
        "scout --rename spy",
    ] {
        edit_undoably(&sandbox, change);
    }
    for (file, text) in files {
        assert_eq!(sandbox.read(file), fill(text, ["curt", "pg", "spy"]));
    }
    assert!(sandbox.has(".claude/evals/agents/spy.json"));
    sandbox.ok("edit pg --env A=1 --yes");
    let server = &sandbox.read_json(".mcp.json")["mcpServers"]["pg"];
    assert_eq!(*server, json!({"command": "sh", "env": {"A": "1"}}));
}

#[cfg(unix)]
#[test]
fn another_scope_takes_the_whole_folder_with_its_modes() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = with_skill().with("~/.claude/CLAUDE.md", "Hello.\n");
    let script = sandbox.path(".claude/skills/ship/scripts/go.sh");
    fs::set_permissions(script, fs::Permissions::from_mode(0o750)).unwrap();
    edit_undoably(&sandbox, "ship --scope user");
    let moved = fs::metadata(sandbox.path("~/.claude/skills/ship/scripts/go.sh")).unwrap();
    assert_eq!(moved.permissions().mode() & 0o777, 0o750);
    assert_eq!(sandbox.read("~/.claude/skills/ship/SKILL.md"), SHIP);
    assert!(!sandbox.has(".claude/skills/ship"));

    sandbox.write("shared/SKILL.md", SHIP);
    symlink(
        sandbox.path("shared"),
        sandbox.path("~/.claude/skills/linked"),
    )
    .unwrap();
    sandbox
        .run("edit linked --rename other --yes")
        .exits(1)
        .says("is a link");
}

#[test]
fn a_skill_becomes_a_subagent_and_back_with_its_script_and_tests() {
    let sandbox = with_skill();
    sandbox.ok("edit ship --trigger 'push it out' --disallowed-tools Write --yes");
    sandbox
        .ok("edit ship --kind subagent --dry-run")
        .says("`allowed-tools`");
    edit_undoably(&sandbox, "ship --kind subagent --tools Read,Bash");
    let agent = sandbox.read(".claude/agents/ship.md");
    assert!(
        agent.contains("disallowedTools") && agent.contains("push it out"),
        "{agent}"
    );
    assert!(
        agent.contains("Run .claude/agent-files/ship/scripts/go.sh"),
        "{agent}"
    );
    assert!(sandbox.has(".claude/agent-files/ship/scripts/go.sh"));
    assert!(sandbox.has(".claude/evals/agents/ship.json"));

    edit_undoably(&sandbox, "ship --kind skill");
    let skill = sandbox.read(SKILL);
    assert!(
        skill.contains("${CLAUDE_SKILL_DIR}/scripts/go.sh"),
        "{skill}"
    );
    assert!(
        skill.contains(r#"disallowed-tools: ["Write", "Edit", "NotebookEdit"]"#),
        "{skill}"
    );
    assert!(sandbox.has(".claude/skills/ship/scripts/go.sh"));
    assert!(sandbox.has(".claude/skills/ship/evals/trigger-evals.json"));
}

#[test]
fn a_guard_gains_and_loses_bans_and_is_still_removed_whole() {
    let sandbox = Sandbox::new();
    sandbox.ok("new hook data --no-edit data/ --reason 'it is generated' --yes");
    let file = ".claude/guards.yaml";
    let commented = sandbox
        .read(file)
        .replace("  data:\n", "  data:\n    # ask first\n");
    sandbox.write(file, commented.replace('\n', "\r\n"));

    edit_undoably(&sandbox, "data --no-run 'git push' --no-edit logs/");
    sandbox.ok("test data");
    assert!(
        sandbox
            .read(".claude/evals/hooks/data.json")
            .contains("git push")
    );
    assert!(sandbox.read(".claude/settings.json").contains("git push"));
    assert_eq!(
        sandbox.read("CLAUDE.md").matches("it is generated").count(),
        1
    );

    edit_undoably(&sandbox, "data --rename frozen --unset no-edit=logs/");
    sandbox.ok("test frozen");
    assert!(
        sandbox
            .read(file)
            .contains("  frozen:\r\n    # ask first\r\n")
    );
    assert!(!sandbox.read(".claude/settings.json").contains("logs"));

    sandbox.ok("edit frozen --scope local --yes");
    sandbox.ok("test frozen");
    assert!(sandbox.guards().is_empty());
    sandbox.ok("edit frozen --rename cold --yes");
    sandbox
        .ok("remove cold --yes")
        .never_says("may be your own");
    let left = sandbox
        .snapshot()
        .into_values()
        .flatten()
        .collect::<String>();
    assert!(
        ["git push", "data", "frozen", "cold"]
            .iter()
            .all(|it| !left.contains(it)),
        "{left}"
    );
}

#[test]
fn hooks_in_settings_are_changed_where_they_stand() {
    let guard = json!({"type": "command", "command": "claudegen",
        "args": ["guard", "--name", "old", "--no-run", "git push"], "timeout": 7});
    let own = json!({"type": "command", "command": "echo done"});
    let hooks = json!({
        "PreToolUse": [{"matcher": "Bash", "hooks": [guard]}],
        "Stop": [{"hooks": [own]}],
    });
    let file = ".claude/settings.json";
    let sandbox = Sandbox::new().with(file, format!("{:#}", json!({"hooks": hooks})));
    edit_undoably(&sandbox, "old --no-run 'npm publish'");
    sandbox.ok("test old");
    edit_undoably(&sandbox, "stop --timeout 9");
    let hooks = &sandbox.read_json(file)["hooks"];
    assert_eq!(hooks["PreToolUse"][0]["hooks"][0]["timeout"], 7);
    assert_eq!(hooks["Stop"][0]["hooks"][0]["timeout"], 9);
}

#[test]
fn what_claudegen_wrote_is_still_its_own_after_an_edit() {
    let sandbox = Sandbox::new();
    sandbox.ok("new skill notes --from 'Write the release notes from the git log' --yes");
    sandbox.ok("edit notes --test-only 'what changed lately' --model opus --yes");
    sandbox.ok("edit notes --rename news --yes");
    sandbox.ok("remove news --yes");
    assert!(!sandbox.has(".claude/skills"));
}

#[test]
fn what_cannot_be_done_is_refused_with_the_way_forward() {
    let user_only = "---\ndescription: Deploys\ndisable-model-invocation: true\n---\nGo.\n";
    let sandbox = with_skill().with(".claude/skills/deploy/SKILL.md", user_only);
    let before = sandbox.snapshot();
    for (arguments, code, message) in [
        ("ship", 2, "--rename NEW"),
        ("shipp --model opus", 1, "did you mean ship?"),
        (
            "ship --rename deploy",
            1,
            "already has a skill called deploy",
        ),
        ("ship --no-run ls", 1, "--no-run can't be changed"),
        ("ship --model gpt", 1, "--model can't be used"),
        ("ship --kind rule", 1, "can't become a rule"),
        ("ship --scope local", 1, "no skill in local scope"),
        (
            "deploy --kind subagent",
            1,
            "--unset disable-model-invocation",
        ),
    ] {
        sandbox
            .run(&format!("edit {arguments} --yes"))
            .exits(code)
            .says(message);
    }
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_trigger_can_be_relabelled_and_taken_out() {
    let sandbox = with_skill();
    let tests = ".claude/skills/ship/evals/trigger-evals.json";
    sandbox.ok("edit /ship --trigger 'push it' --yes");
    sandbox.ok("edit .claude/skills/ship --trigger 'send it' --yes");
    assert!(sandbox.read(SKILL).contains(r#"push it\" or \"send it"#));
    edit_undoably(&sandbox, "ship --not-trigger 'send it'");
    edit_undoably(&sandbox, "ship --unset 'trigger=push it'");
    assert_eq!(sandbox.read(SKILL), SHIP);
    let left = json!([{"query": "send it", "should_trigger": false}]);
    assert_eq!(sandbox.read_json(tests), left);
}

#[test]
fn a_memory_line_changes_where_it_stands_and_can_still_be_removed() {
    let own = "\u{feff}## Style\r\n\r\n- Be brief.\r\n";
    let sandbox = Sandbox::new().with("CLAUDE.md", own);
    sandbox.ok("new memory tabs --from 'Use tabs.' --heading Style --yes");
    let text = sandbox.read("CLAUDE.md") + "- Be kind.\r\n";
    sandbox.write("CLAUDE.md", &text);
    edit_undoably(&sandbox, "tabs --from 'Use spaces.' --rename spaces");
    assert_eq!(sandbox.read("CLAUDE.md"), text.replace("tabs", "spaces"));
    sandbox.ok("edit spaces --from 'Use spaces!' --yes");
    sandbox.ok("edit spaces --from 'Use spaces.' --yes");
    edit_undoably(&sandbox, "spaces --scope user");
    assert_eq!(sandbox.read("CLAUDE.md"), format!("{own}- Be kind.\r\n"));
    assert!(sandbox.read("~/.claude/CLAUDE.md").contains("Use spaces."));
    sandbox.ok("remove spaces --scope user --yes");
    assert!(!sandbox.has("~/.claude/CLAUDE.md"));
}

#[test]
fn an_everyday_hook_s_arguments_change_and_its_tests_follow() {
    let sandbox = Sandbox::new();
    let settings = ".claude/settings.json";
    sandbox.ok("new hook fmt --blueprint on-edit --run 'black {file}' --paths '*.py' --yes");
    sandbox.ok("new hook gate --run 'make test' --before 'git commit' --yes");
    let before = sandbox.read(settings);
    edit_undoably(&sandbox, "fmt --run 'gofmt -w {file}' --paths '*.go'");
    edit_undoably(&sandbox, "gate --before 'git push'");
    let expected = before
        .replace("black", "gofmt -w")
        .replace("*.py", "*.go")
        .replace("git commit", "git push");
    assert_eq!(sandbox.read(settings), expected);
    sandbox.ok("edit gate --timeout 30 --yes");
    let gate = &sandbox.read_json(settings)["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(gate["args"].as_array().unwrap().last().unwrap(), "30");
    assert_eq!(gate["timeout"], 40);
    sandbox.ok("test");
    sandbox.ok("check");
    for (arguments, message) in [
        ("fmt --run 'a \"'", "no command"),
        ("fmt --before ls", "can't be changed"),
    ] {
        let command = format!("edit {arguments} --yes");
        sandbox.run(&command).exits(1).says(message);
    }
    sandbox.ok("remove fmt --yes");
    assert!(!sandbox.read(settings).contains("gofmt"));
}

#[test]
fn a_hook_leaves_the_entry_that_it_shares() {
    let handler = |line| json!({"type": "command", "command": line});
    let group = |matcher, hooks| json!({"matcher": matcher, "hooks": hooks});
    let both = group("Bash", json!([handler("echo a"), handler("echo b")]));
    let settings = json!({"hooks": {"PreToolUse": [both]}});
    let sandbox = Sandbox::new().with(".claude/settings.json", format!("{settings:#}"));
    edit_undoably(
        &sandbox,
        "pre-tool-use --matcher Edit --event PostToolUse --run 'echo c'",
    );
    let expected = json!({"hooks": {
        "PreToolUse": [group("Bash", json!([handler("echo b")]))],
        "PostToolUse": [group("Edit", json!([handler("echo c")]))],
    }});
    assert_eq!(
        sandbox.read(".claude/settings.json"),
        format!("{expected:#}")
    );
}

#[test]
fn a_skill_in_a_subfolder_is_edited_there() {
    let file = "web/.claude/skills/ship/SKILL.md";
    let sandbox = Sandbox::new().with(file, SHIP);
    edit_undoably(&sandbox, "ship --rename go --test-only 'push it'");
    assert!(sandbox.has("web/.claude/skills/go/evals/trigger-evals.json") && !sandbox.has(file));
}

#[test]
fn a_skill_s_own_hook_finds_its_script_in_the_new_scope() {
    let text = "---\ndescription: Ships\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n\
        \x20         command: sh $CLAUDE_PROJECT_DIR/.claude/skills/ship/scripts/go.sh\n---\nGo.\n";
    let sandbox = with_skill().with(SKILL, text);
    edit_undoably(&sandbox, "ship --scope user");
    let moved = sandbox.read(&format!("~/{SKILL}"));
    assert_eq!(moved, text.replace("$CLAUDE_PROJECT_DIR", "$HOME"));
    sandbox.ok("edit ship --scope project --yes");
    assert_eq!(sandbox.read(SKILL), text);
}

#[test]
fn what_was_edited_in_place_can_still_be_removed_whole() {
    for (new, edit, name) in [
        ("mcp db --command db-mcp", "db --env A=1", "db"),
        ("mcp db --command db-mcp", "db --rename pg", "pg"),
        (
            "hook gate --run 'make test' --before 'git push'",
            "gate --run ls",
            "gate",
        ),
        (
            "hook gate --run 'make test' --before 'git push'",
            "gate --rename g",
            "g",
        ),
        (
            "hook data --no-edit data/ --timeout 5",
            "data --no-run ls",
            "data",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("new {new} --yes"));
        edit_undoably(&sandbox, edit);
        sandbox.ok(&format!("remove {name} --yes"));
        for left in sandbox.snapshot().into_values().flatten() {
            let is_bare = !left.contains("command") && !left.contains("data");
            assert!(is_bare, "{edit}: {left}");
        }
    }
}
