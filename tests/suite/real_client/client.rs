//! Facts about the client that claudegen relies on, shown with setups written by hand.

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
        let (sandbox, remote) = (Sandbox::new(), Mcp::http());
        let servers = json!({"mcpServers": {
            "remote": {"type": "http", "url": remote.url, "headers": {"Authorization": "Bearer ${KEY}"}},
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
        let hooks = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "http", "url": endpoint.url}]}]}});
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
