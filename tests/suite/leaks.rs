//! Nothing private reaches a package, a shared file or the screen.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::support::Sandbox;

const SKILL: &str = "---\nname: s\ndescription: Query billing. Use for invoices.\n---\nRun it.\n";
const CANARY: &str = "CANARY";

/// Made up, and put together here so that no scanner takes this file for a leak.
fn token() -> String {
    ["ghp", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].join("_")
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn new_writes_no_secret_in_any_spelling() {
    let token = token();
    let password = ["S3cr3t", "Passw0rd"].concat();
    for arguments in [
        format!("new memory --from 'Use **{token}** for GitHub'"),
        format!("new memory --from 'The password for staging is {password}'"),
        format!("new memory --from 'Connect with mysql -uroot -p{password}'"),
        format!(
            "new hook n --event Stop --url https://hooks.slack.com/services/T01/B04/{}",
            &token[4..]
        ),
        format!("new mcp a --yes -- uvx --from git+https://{token}@github.com/acme/srv srv"),
    ] {
        let sandbox = Sandbox::new();
        let yes = if arguments.contains("--yes") {
            ""
        } else {
            "--yes"
        };
        let run = sandbox.run(&format!("{arguments} {yes}"));
        assert_ne!(run.code, Some(2), "{run:?}");
        let written = format!("{:?}", sandbox.snapshot());
        run.never_says(&token[4..]).never_says(&password);
        assert!(
            !written.contains(&token[4..]) && !written.contains(&password),
            "{arguments}"
        );
    }
}

#[test]
fn pack_leaves_private_files_out_of_plugin_and_archive() {
    let sandbox = Sandbox::new()
        .with(
            ".claude/skills/s/SKILL.md",
            format!("{SKILL}auth: oauth2Client\n"),
        )
        .with(".claude/skills/s/.env.example", "TOKEN=")
        .with(".claude/skills/s/tokens.md", "Design tokens")
        .with("~/.config/git/ignore", "notes.md\n");
    let line = format!("GITHUB_TOKEN={}", token());
    let mut private = vec![
        ("wide.txt", utf16(&format!("\u{feff}{line}"))),
        ("unmarked.txt", utf16(&line)),
        ("latin.txt", [b"caf\xe9 ", line.as_bytes()].concat()),
    ];
    for name in [
        ".token",
        ".pgpass",
        ".a.json.swp",
        "a.md~",
        "#a.md#",
        "a.md.bak",
        "credentials.json",
        ".aws/config",
        "id_rsa",
        "notes.md",
        "closed.txt",
    ] {
        private.push((name, CANARY.into()));
    }
    for (name, content) in &private {
        sandbox.write(&format!(".claude/skills/s/{name}"), content);
    }
    let closed = sandbox.path(".claude/skills/s/closed.txt");
    fs::set_permissions(closed, Permissions::from_mode(0o600)).unwrap();

    let report = sandbox
        .ok("pack kit --out ../kit --yes --format json")
        .json();
    sandbox.ok("pack s --archive --out ../dist --yes");
    let archive = fs::read(sandbox.outside("dist/s.skill")).unwrap();
    let archive = String::from_utf8_lossy(&archive);
    for (name, _) in &private {
        assert!(
            !sandbox.outside("kit/skills/s").join(name).exists(),
            "{name}"
        );
        assert!(!archive.contains(name), "{name}");
        assert!(report["left_out"].to_string().contains(name), "{name}");
    }
    for name in ["SKILL.md", ".env.example", "tokens.md"] {
        assert!(
            sandbox.outside("kit/skills/s").join(name).exists(),
            "{name}"
        );
        assert!(archive.contains(name), "{name}");
    }

    sandbox.ok("pack kit --out ../kit --yes --not-secret .claude/skills/s/closed.txt");
    assert!(sandbox.outside("kit/skills/s/closed.txt").exists());
}

/// A project whose one hook fails its one test, so that `test` explains what the hook did.
fn with_failing_test(handler: Value) -> Sandbox {
    let settings = json!({"hooks": {"UserPromptSubmit": [{"hooks": [handler]}]}});
    let cases =
        json!([{"event": "UserPromptSubmit", "input": {"prompt": "hi"}, "expect": "silent"}]);
    Sandbox::new()
        .with(".claude/settings.json", settings.to_string())
        .with(".claude/evals/hooks/a.json", cases.to_string())
}

#[test]
fn test_prints_no_private_file_that_the_settings_name() {
    let sandbox = with_failing_test(json!({}))
        .with("~/private.txt", CANARY)
        .with(".gitignore", "ignored.md\n")
        .with("ignored.md", CANARY)
        .with(".env", CANARY)
        .with(".git/config", format!("# {CANARY}"))
        .with("keys.md", format!("{CANARY} {}", token()))
        .with("TODO.md", "Ship the charts");
    let outside = sandbox.path("~/private.txt");
    symlink(&outside, sandbox.path("link.md")).unwrap();
    let mut arguments = vec!["hook", "context"];
    for file in [
        "../home/private.txt",
        outside.to_str().unwrap(),
        "link.md",
        "ignored.md",
        ".env",
        ".git/config",
        "keys.md",
        "TODO.md",
    ] {
        arguments.extend(["--file", file]);
    }
    let handler = json!({"type": "command", "command": "claudegen", "args": arguments});
    let settings = json!({"hooks": {"UserPromptSubmit": [{"hooks": [handler]}]}});
    sandbox.write(".claude/settings.json", settings.to_string());
    for format in ["text", "json", "junit"] {
        let run = sandbox.run(&format!("test --format {format}"));
        run.exits(1).says("Ship").never_says(CANARY);
    }
}

#[test]
fn test_prints_no_token_of_a_hook() {
    let token = token();
    // The name of a hook is cut short, here in the middle of the token.
    let command = format!("echo 'a text that is long enough, and then some' {token}");
    let sandbox = with_failing_test(json!({"type": "command", "command": command}));
    for arguments in ["--format text", "--format json", "--format junit"] {
        for yes in ["", "--yes"] {
            let run = sandbox.run(&format!("test {arguments} {yes}"));
            run.exits(1).says("[secret]").never_says(&token[..7]);
        }
    }
}

#[test]
fn test_reads_no_cases_through_a_link_out_of_the_project() {
    let sandbox = with_failing_test(json!({})).with("~/a.json", json!([CANARY]).to_string());
    symlink(
        sandbox.path("~/a.json"),
        sandbox.path(".claude/evals/hooks/b.json"),
    )
    .unwrap();
    sandbox.run("test").exits(1).never_says(CANARY);
}

fn set_mode(project: &Sandbox, name: &str, mode: u32) {
    fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
}

fn mode_of(project: &Sandbox, name: &str) -> u32 {
    let metadata = fs::metadata(project.path(name)).unwrap();
    metadata.permissions().mode() & 0o777
}

#[test]
fn what_comes_out_of_a_private_file_is_as_private() {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ls"}]}]}});
    let memory = "# Billing\n\n## Release process\n\n\
        When cutting a release, follow these steps:\n\n\
        1. Bump the version in package.json.\n\
        2. Update the changelog with every merged change since the last tag.\n\
        3. Run the full build and the smoke tests against staging.\n\
        4. Create the tag and push it to the origin remote.\n\
        5. Publish the package to the registry and announce it in the channel.\n";
    let project = Sandbox::new()
        .with("CLAUDE.md", memory)
        .with(".claude/settings.json", hooks.to_string())
        .with(".mcp.json", r#"{"mcpServers": {"a": {"command": "npx"}}}"#);
    project.ok("new hook a --no-run npm --yes");
    for name in [
        "CLAUDE.md",
        ".mcp.json",
        ".claude/settings.json",
        ".claude/guards.yaml",
    ] {
        set_mode(&project, name, 0o600);
    }
    project.ok("pack t --out out --yes");
    project.ok("deploy .claude --yes");
    project.ok("split --accept release-process --yes");
    for name in [
        "out/.mcp.json",
        "out/hooks/hooks.json",
        "out/guards.yaml",
        "~/.claude/guards.yaml",
        ".claude/skills/release-process/SKILL.md",
    ] {
        assert_eq!(mode_of(&project, name), 0o600, "{name}");
    }
}

#[test]
fn undo_brings_a_private_folder_back_private() {
    let project = Sandbox::new().with(".claude/skills/s/SKILL.md", SKILL);
    set_mode(&project, ".claude/skills/s", 0o700);
    project.ok("remove s --force --yes");
    assert!(!project.has(".claude/skills"));
    project.ok("undo");
    assert_eq!(mode_of(&project, ".claude/skills/s"), 0o700);
}

#[test]
fn a_prompt_with_a_token_is_neither_added_to_the_tests_nor_repeated() {
    let project = Sandbox::new().with(".claude/skills/s/SKILL.md", SKILL);
    let before = project.snapshot();
    let prompt = format!("'always use {} for invoices'", token());
    let added = project.run(&format!("test s --add {prompt}"));
    added.exits(1).says("seems to hold a secret");
    assert_eq!(project.snapshot(), before);
    project
        .ok(&format!("classify {prompt}"))
        .never_says(&token());
}

#[test]
fn check_quotes_no_file_that_a_link_leads_out_to() {
    for name in [".mcp.json", ".claude/settings.json", ".claude/guards.yaml"] {
        let project = Sandbox::new().with(".claude/skills/s/SKILL.md", SKILL);
        project.write("~/private", CANARY);
        symlink(project.path("~/private"), project.path(name)).unwrap();
        project.run("check").exits(1).says(name).never_says(CANARY);
    }
}

#[test]
fn check_reports_a_token_in_markdown_only_where_it_is_shared() {
    let text = format!(
        "{SKILL}Use {}, or the password Tr0ub4dor in tests.\n",
        token()
    );
    for (name, findings) in [
        ("CLAUDE.md", 1),
        (".claude/skills/s/SKILL.md", 1),
        (".claude/rules/a.md", 1),
        (".claude/rules/ignored.md", 0),
        ("CLAUDE.local.md", 0),
        ("~/.claude/CLAUDE.md", 0),
    ] {
        let project = Sandbox::new()
            .with(".gitignore", "ignored.md\n")
            .with(name, &text);
        let run = project.run("check").never_says(&token());
        let found = run.stdout.matches("[literal-secret]").count();
        assert_eq!(found, findings, "{name}");
    }
}

#[test]
fn a_yes_to_a_hook_ends_when_its_script_is_rewritten() {
    let project = with_failing_test(json!({"type": "command", "command": "sh note.sh"}))
        .with("note.sh", "touch first\n");
    let mut terminal =
        rexpect::session::spawn_command(project.command("test"), Some(30_000)).unwrap();
    terminal
        .exp_string("Run it, now and in later tests?")
        .unwrap();
    terminal.send("y\r").unwrap();
    terminal.flush().unwrap();
    terminal.exp_eof().unwrap();
    fs::remove_file(project.path("first")).unwrap();

    project.ok("test");
    assert!(project.has("first"));
    project.write("note.sh", "touch second\n");
    project.run("test").says("needs to run this hook");
    assert!(!project.has("second"));
}
