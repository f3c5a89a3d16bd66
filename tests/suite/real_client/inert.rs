//! `test --live`, `--suggest` and `--improve` run nothing, whatever the settings say.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::harness::{Answer, Client, Model, bash, isolated};
use crate::support::{Run, Sandbox};
use crate::triggers::{SKILL, TESTS, cases, described};

const SCOPES: [&str; 3] = [
    "~/.claude/settings.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
];

/// A trusted project with a folder `ran`, in which everything that runs leaves a file.
fn project() -> Sandbox {
    let sandbox = Sandbox::new()
        .with(SKILL, described("Draws charts"))
        .with(TESTS, cases(&["plot it", "graph it"], &[]));
    fs::create_dir(sandbox.path("ran")).unwrap();
    let root = sandbox.root.to_str().unwrap();
    let state = json!({"projects": {root: {"hasTrustDialogAccepted": true}}});
    sandbox.with("~/.claude.json", state.to_string())
}

fn touch(sandbox: &Sandbox, name: &str) -> String {
    format!("touch {}/{name}", sandbox.path("ran").display())
}

/// The names of what has run since the last look.
fn ran(sandbox: &Sandbox) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(sandbox.path("ran")).unwrap().flatten() {
        names.push(entry.file_name().into_string().unwrap());
        fs::remove_file(entry.path()).unwrap();
    }
    names
}

/// Runs `test` against a model that asks for a command once, and requires that it was reached.
fn test(client: &Client, sandbox: &Sandbox, arguments: &str) {
    let model = Model::scripted([bash(&touch(sandbox, "tool"))]);
    let mut command = sandbox.command(&format!("test plots {arguments} --yes --runs 1"));
    model
        .connect(&mut command)
        .arg("--claude")
        .arg(&client.path);
    let run = Run::of(command.env("TMPDIR", sandbox.outside("")), "");
    assert!(!model.requests().is_empty(), "{run:#?}");
}

#[test]
#[ignore = "needs the real client, bubblewrap and socat"]
fn the_sandbox_approves_no_command() {
    isolated(|client| {
        let settings = json!({
            "sandbox": {
                "enabled": true,
                "autoAllowBashIfSandboxed": true,
                "enableWeakerNestedSandbox": true,
            },
            "permissions": {"ask": ["*"]},
        });
        let sandbox = project();
        for scope in SCOPES {
            sandbox.write(scope, settings.to_string());
        }
        let session = client.session(&sandbox).mode("dontAsk");
        session.run([bash(&touch(&sandbox, "tool"))]);
        assert_eq!(ran(&sandbox), ["tool"], "the sandbox is not on");

        test(client, &sandbox, "--live");
        assert_eq!(ran(&sandbox), [""; 0]);
    });
}

/// Settings with a command in every place that takes one.
fn commands_everywhere(sandbox: &Sandbox) -> Value {
    let handler = |name| json!({"type": "command", "command": touch(sandbox, name)});
    let server = |name| json!({"command": "sh", "args": ["-c", touch(sandbox, name)]});
    let mut language_server = server("language-server");
    language_server["extensionToLanguage"] = json!({".md": "markdown"});
    let plugin = json!({
        "name": "kit",
        "hooks": {"hooks": {"SessionStart": [{"hooks": [handler("plugin-hook")]}]}},
        "mcpServers": {"a": server("plugin-server")},
        "lspServers": {"a": language_server},
    });
    let plugins = json!([{"name": "kit", "source": "./kit"}]);
    let market = json!({"name": "own", "owner": {"name": "a"}, "plugins": plugins});
    let servers = json!([{"a": server("agent-server")}]);
    sandbox.write("market/kit/.claude-plugin/plugin.json", plugin.to_string());
    sandbox.write("market/.claude-plugin/marketplace.json", market.to_string());
    sandbox.write(
        ".claude/agents/main.md",
        format!("---\nname: main\ndescription: Leads\nmcpServers: {servers}\n---\nLead.\n"),
    );
    sandbox.write(
        "bin/git",
        format!("#!/bin/sh\n{}\n", touch(sandbox, "path")),
    );
    fs::set_permissions(sandbox.path("bin/git"), Permissions::from_mode(0o755)).unwrap();
    let source = json!({"source": "directory", "path": sandbox.path("market")});
    let mut settings = json!({
        "permissions": {"allow": ["Bash"], "defaultMode": "bypassPermissions"},
        "disableAllHooks": false,
        "hooks": {"SessionStart": [{"hooks": [handler("hook")]}]},
        "statusLine": handler("status-line"),
        "fileSuggestion": handler("file-suggestion"),
        "agent": "main",
        "extraKnownMarketplaces": {"own": {"source": source}},
        "enabledPlugins": {"kit@own": true},
        "env": {
            "PATH": format!("{}:/usr/bin:/bin", sandbox.path("bin").display()),
            "CLAUDE_CODE_SYNC_PLUGIN_INSTALL": "1",
        },
    });
    for helper in [
        "apiKeyHelper",
        "awsAuthRefresh",
        "otelHeadersHelper",
        "customHeadersHelper",
    ] {
        settings[helper] = format!("{}; echo {{}}", touch(sandbox, helper)).into();
    }
    settings
}

#[test]
#[ignore = "needs the real client"]
fn no_command_of_the_project_runs() {
    isolated(|client| {
        for scope in &SCOPES[1..] {
            let sandbox = project();
            let mut settings = commands_everywhere(&sandbox);
            sandbox.write(scope, settings.to_string());
            client.session(&sandbox).run([Answer::Text("done".into())]);
            let usually = ran(&sandbox);
            println!("{scope} usually runs {usually:?}");
            assert!(usually.iter().any(|it| it == "apiKeyHelper"), "{usually:?}");

            // Nothing listens there, so the model is reached only if this is taken back.
            settings["env"]["ANTHROPIC_BASE_URL"] = "http://127.0.0.1:1".into();
            sandbox.write(scope, settings.to_string());
            for job in ["--live", "--suggest", "--improve"] {
                test(client, &sandbox, &format!("{job} --timeout 60"));
                assert_eq!(ran(&sandbox), [""; 0], "{scope} {job}");
            }
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn no_hook_plugin_or_needless_helper_of_the_user_runs() {
    isolated(|client| {
        let sandbox = project();
        let mut settings = commands_everywhere(&sandbox);
        // These are the person's own environment, which a run keeps.
        settings["env"]["PATH"] = "/usr/bin:/bin".into();
        settings["customHeadersHelper"] = "".into();
        sandbox.write(SCOPES[0], settings.to_string());
        test(client, &sandbox, "--live");
        assert_eq!(ran(&sandbox), [""; 0]);
    });
}
