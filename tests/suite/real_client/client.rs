//! Facts about the client that claudegen relies on, shown with setups written by hand.

use claudegen::internals::{Tool, names};
use serde_json::json;

use super::harness::{Mcp, Server, bash, call, isolated, read, write};
use crate::support::Sandbox;

#[test]
#[ignore = "needs the real client"]
fn shared_settings_are_skipped_in_a_subdirectory() {
    isolated(|client| {
        let sandbox = Sandbox::new()
            .with(
                ".claude/settings.json",
                r#"{"permissions": {"deny": ["Edit(//**/*.lock)"]}}"#,
            )
            .with("CLAUDE.md", "Say it once.")
            .with("src/lib.rs", "");
        let calls = || {
            [
                read(sandbox.path("CLAUDE.md")),
                write(sandbox.path("src/a.lock"), ""),
            ]
        };
        client
            .session(&sandbox)
            .run(calls())
            .refused(1, "denied")
            .model_saw("Say it once.");
        client.session(&sandbox).start_in("src").run(calls()).ran(1);
    });
}

#[test]
#[ignore = "needs the real client"]
fn allow_rules_wait_until_the_folder_is_trusted() {
    isolated(|client| {
        let sandbox = Sandbox::new().with(
            ".claude/settings.json",
            r#"{"permissions": {"allow": ["Bash(perl *)"]}}"#,
        );
        let session = || client.session(&sandbox).mode("default");
        session().run([bash("perl -v")]).refused(0, "approval");
        session().trusted().run([bash("perl -v")]).ran(0);
    });
}

#[test]
#[ignore = "needs the real client"]
fn servers_get_their_variables_over_both_transports() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let remote = Mcp::http();
        let servers = json!({"mcpServers": {
            "remote": {"type": "http", "url": remote.url,
                "headers": {"Authorization": "Bearer ${KEY}"}},
            "local": {"command": Mcp::stdio(&sandbox), "env": {"TOKEN": "${KEY}"}},
        }});
        sandbox.write(".mcp.json", servers.to_string());
        let echo = |tool| call(tool, json!({"text": "hi"}));
        let seen = client
            .session(&sandbox)
            .env("KEY", "k")
            .run(["mcp__remote__echo", "mcp__local__echo"].map(echo));
        assert_eq!((seen.ran(0), seen.ran(1)), ("hi Bearer k", "hi k"));
        assert_eq!(seen.loaded("mcp_servers").len(), 2);
        client.run(&sandbox, "mcp list").exits(0).says("remote");
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_system_message_reaches_the_person_and_not_the_model() {
    isolated(|client| {
        let endpoint = Server::replying(json!({"systemMessage": "for your eyes"}));
        let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "http",
            "url": endpoint.url}]}]}});
        let sandbox = Sandbox::new().with("plugin/hooks/hooks.json", hooks.to_string());
        let seen = client
            .session(&sandbox)
            .args(["--plugin-dir", "plugin"])
            .prompt("hello")
            .run([]);
        assert!(
            seen.model_never_saw("for your eyes").notices()[0].contains("for your eyes"),
            "{:#?}",
            seen.events
        );
        assert_eq!(endpoint.received()[0].body["prompt"], "hello");
    });
}

#[test]
#[ignore = "needs the real client"]
fn every_tool_command_and_subagent_of_a_bare_session_is_in_the_tables() {
    isolated(|client| {
        let seen = client.session(&Sandbox::new()).run([]);
        for (list, known) in [
            ("tools", Tool::names().collect()),
            ("slash_commands", names::BUILT_IN_COMMANDS.to_vec()),
            ("agents", names::BUILT_IN_AGENTS.to_vec()),
        ] {
            let mut loaded = seen.loaded(list);
            assert!(!loaded.is_empty(), "{list}");
            loaded.retain(|name| !known.contains(name));
            assert!(loaded.is_empty(), "missing {list}: {loaded:?}");
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_former_name_works_in_rules_and_in_tools_but_not_under_a_wildcard() {
    isolated(|client| {
        let with_rule = |list: &str, rule: &str| {
            let settings = json!({"permissions": {list: [rule]}});
            Sandbox::new().with(".claude/settings.json", settings.to_string())
        };
        for (rule, is_denied) in [("KillShell", true), ("KillBash", true), ("Kill*", false)] {
            let seen = client.session(&with_rule("deny", rule)).run([]);
            assert_eq!(
                !seen.loaded("tools").contains(&"TaskStop"),
                is_denied,
                "{rule}"
            );
        }

        let asking = with_rule("ask", "ListPeers");
        let session = client.session(&asking).mode("default");
        session
            .run([call("ListAgents", json!({}))])
            .refused(0, "permission");

        let agent = "---\nname: a\ndescription: Stops tasks\ntools: KillBash\n---\nStop it.\n";
        let sandbox = Sandbox::new().with(".claude/agents/a.md", agent);
        let seen = client.session(&sandbox).args(["--agent", "a"]).run([]);
        assert_eq!(seen.loaded("tools"), ["TaskStop"]);
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_former_name_works_in_a_matcher_and_in_a_condition() {
    isolated(|client| {
        let touch = |file| json!({"type": "command", "command": format!("touch {file}")});
        let mut conditional = touch("by-condition");
        conditional["if"] = json!("ListPeers");
        let settings = json!({"hooks": {"PreToolUse": [
            {"matcher": "ListPeers", "hooks": [touch("by-name")]},
            {"matcher": "Peers$", "hooks": [touch("by-regex")]},
            {"hooks": [conditional]},
        ]}});
        let sandbox = Sandbox::new().with(".claude/settings.json", settings.to_string());
        client
            .session(&sandbox)
            .run([call("ListAgents", json!({}))]);
        for file in ["by-name", "by-regex", "by-condition"] {
            assert!(sandbox.has(file), "{file}");
        }
    });
}
