//! `claudegen list`.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn item(report: &Value, name: &str) -> Value {
    let items = report["items"].as_array().unwrap();
    let found = items.iter().find(|item| item["name"] == name);
    found
        .unwrap_or_else(|| panic!("no {name} in {report:#}"))
        .clone()
}

#[test]
fn it_shows_every_kind_in_every_scope_without_secrets() {
    let handler = json!({"type": "command", "command": "sh .claude/hooks/tidy_up.sh"});
    let settings = json!({"hooks": {"Stop": [{"hooks": [handler]}]}});
    let url = "https://me:hunter2hunter2@example.com/mcp";
    let servers = json!({"mcpServers": {"db": {"type": "http", "url": url}}});
    let sandbox = Sandbox::new()
        .with(
            ".claude/skills/ship/SKILL.md",
            "---\ndescription: Ship it\n---\nGo.",
        )
        .with(".claude/commands/git/sync.md", "Sync the fork")
        .with(
            "~/.claude/agents/a.md",
            "---\nname: scout\ndescription: Looks\n---\nLook.",
        )
        .with(
            ".claude/rules/api.md",
            "---\npaths: [api/**]\n---\nUse zod.",
        )
        .with(".claude/output-styles/terse.md", "Be brief.")
        .with(
            ".claude/workflows/sweep.js",
            "export const meta = { description: 'Sweeps' }",
        )
        .with(".claude/settings.local.json", settings.to_string())
        .with(".mcp.json", servers.to_string())
        .with(
            "~/.claude.json",
            r#"{"mcpServers": {"own": {"command": "own-mcp"}}}"#,
        )
        .with("CLAUDE.md", "# App\n\nUse pnpm.\n");
    sandbox.ok("new hook data --no-edit data/ --yes");

    let report = sandbox
        .ok("list --format json")
        .never_says("hunter2")
        .json();
    for (name, kind, scope, summary) in [
        ("ship", "skill", "project", "Ship it"),
        ("git:sync", "skill", "project", "Sync the fork"),
        ("scout", "subagent", "user", "Looks"),
        ("api", "rule", "project", "Use zod"),
        ("terse", "output-style", "project", "Be brief"),
        ("sweep", "workflow", "project", "Sweeps"),
        ("tidy-up", "hook", "local", "Stop: sh"),
        ("data", "hook", "project", "data/"),
        ("db", "mcp", "project", "example.com"),
        ("own", "mcp", "user", "own-mcp"),
        ("CLAUDE.md", "memory", "project", "Use pnpm"),
    ] {
        let item = item(&report, name);
        assert_eq!([&item["kind"], &item["scope"]], [kind, scope], "{item}");
        assert!(
            item["summary"].as_str().unwrap().contains(summary),
            "{item}"
        );
        assert!(sandbox.has(item["file"].as_str().unwrap()), "{item}");
    }
    assert_eq!(report["items"].as_array().unwrap().len(), 11);
    assert_eq!(item(&report, "ship")["tests"], 0);
    assert!(item(&report, "data")["tests"].as_u64() > Some(0));
    assert!(item(&report, "ship")["tokens"]["always"].as_u64() > Some(0));
    sandbox
        .ok("list --scope user")
        .says("scout")
        .never_says("Ship it");
}

#[test]
fn last_use_comes_from_calls_and_commands_in_the_scopes_projects() {
    let skill = "---\ndescription: Does it\n---\nGo.";
    let sandbox = Sandbox::new()
        .with(".claude/skills/called/SKILL.md", skill)
        .with(".claude/skills/typed/SKILL.md", skill)
        .with(".claude/skills/idle/SKILL.md", skill)
        .with("~/.claude/skills/mine/SKILL.md", skill);
    let here = sandbox.root.to_str().unwrap();
    let row = |kind: &str, day: u8, cwd: &str, content: Value| {
        let time = format!("2027-01-0{day}T10:00:00.000Z");
        json!({"type": kind, "timestamp": time, "cwd": cwd, "message": {"content": content}})
    };
    let call = |name| json!([{"type": "tool_use", "name": "Skill", "input": {"skill": name}}]);
    let rows = [
        row("assistant", 3, here, call("called")),
        row("assistant", 1, here, call("called")),
        row(
            "user",
            2,
            here,
            json!("<command-name>/typed</command-name>"),
        ),
        row(
            "user",
            2,
            here,
            json!("what is <command-name>/idle</command-name>?"),
        ),
        row("assistant", 4, "/elsewhere", call("idle")),
        row("assistant", 4, "/elsewhere", call("mine")),
    ];
    let lines = rows.map(|row| row.to_string()).join("\r\n");
    sandbox.write(
        "~/.claude/projects/-p/a.jsonl",
        lines + "\n{\"Skill\": torn",
    );

    let report = sandbox.ok("list --format json").json();
    for (name, day) in [
        ("called", Some(3)),
        ("typed", Some(2)),
        ("idle", None),
        ("mine", Some(4)),
    ] {
        let time = day.map(|day| format!("2027-01-0{day}T10:00:00.000Z"));
        assert_eq!(item(&report, name)["last_used"], json!(time), "{name}");
    }
}

#[test]
fn it_shows_installed_plugins_skills_in_subfolders_and_named_lines() {
    let skill = "---\ndescription: Draws a chart\n---\nDraw.";
    let sandbox = Sandbox::new()
        .with("web/.claude/skills/ui/SKILL.md", skill)
        .with("~/cache/1.0/skills/plot/SKILL.md", skill)
        .with("~/cache/1.0/CLAUDE.md", "For its authors.")
        .with(
            "~/.claude/settings.json",
            r#"{"enabledPlugins": {"kit@own": true, "old@own": false}}"#,
        );
    let folder = sandbox.path("~/cache/1.0");
    let record = json!({"version": 2, "plugins": {
        "kit@own": [{"scope": "user", "installPath": folder}],
        "old@own": [{"scope": "local", "installPath": folder, "projectPath": sandbox.root}],
        "far@own": [{"scope": "project", "installPath": folder, "projectPath": "/elsewhere"}],
    }});
    sandbox.write(
        "~/.claude/plugins/installed_plugins.json",
        record.to_string(),
    );
    sandbox.ok("new memory tabs --from 'Indent with tabs.' --yes");

    let run = sandbox.ok("list --format json");
    let report = run.never_says("far:").never_says("its authors").json();
    let plot = item(&report, "kit:plot");
    assert_eq!([&plot["plugin"], &plot["scope"]], ["kit@own", "user"]);
    assert_eq!(plot["file"], "~/cache/1.0/skills/plot/SKILL.md");
    assert!(plot["tokens"]["always"].as_u64() > Some(0));
    assert_eq!(item(&report, "old:plot")["inactive"], "its plugin is off");
    assert_eq!(item(&report, "ui")["tokens"]["always"], 0);
    assert_eq!(item(&report, "tabs")["summary"], "Indent with tabs.");
    sandbox.ok("list").says("From the plugin kit@own");
    sandbox
        .run("edit kit:plot --model opus --yes")
        .exits(1)
        .says("next update");
}
