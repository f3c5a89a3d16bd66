//! `claudegen pack`, and working inside a plugin's own folder.

use std::io::Read;

use serde_json::json;

use crate::support::Sandbox;

const PACK: &str = "pack kit --out out/kit --yes";
const TOKEN: &str = concat!("ghp", "_a1B2c3D4e5F6g7H8i9J0k1L2");

/// A project with one of everything.
pub fn furnished() -> Sandbox {
    let note =
        json!({"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/.claude/hooks/note.sh"});
    let settings = json!({"env": {"KEY": TOKEN}, "permissions": {"allow": ["Bash(ls *)"]},
        "hooks": {"Stop": [{"hooks": [note]}]}});
    let sandbox = Sandbox::new()
        .with(".claude/settings.json", settings.to_string())
        .with(
            ".claude/settings.local.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "PRIVATE"}]}]}}"#,
        )
        .with(".claude/hooks/note.sh", ". \"$(dirname \"$0\")/lib.sh\"\n")
        .with(
            ".claude/hooks/lib.sh",
            "echo ran > \"$CLAUDE_PROJECT_DIR/noted\"\n",
        )
        .with(".claude/hooks/mine.sh", "PRIVATE")
        .with(".claude/commands/ops/hello.md", "Greet the team\n")
        .with(
            ".claude/skills/scan/SKILL.md",
            "---\ndescription: Use when: scanning\ncontext: fork\nagent: judge\n---\nSee \
             .claude/skills/scan/how.md.\n",
        )
        .with(".claude/skills/scan/how.md", "Slowly.")
        .with(".claude/skills/scan/.env", "PRIVATE")
        .with(".claude/skills/scan/ignored.txt", "PRIVATE")
        .with(
            ".claude/skills/scan/login.md",
            format!("Log in with {TOKEN}"),
        )
        .with(".claude/skills/loose.md", "Not a skill.")
        .with(".gitignore", "ignored.txt\n")
        .with("CLAUDE.local.md", "PRIVATE");
    for arguments in [
        "skill plot --from 'Plot a chart from a table.' --argument-hint '[table]' --trigger \
         'chart this table' --not-trigger 'fix the build'",
        "subagent judge --from 'Judge an essay.' --tools Read --skills plot --permission-mode plan",
        "hook data --no-edit 'data/*.json'",
        "output-style terse --from 'Answer in one sentence.'",
        "workflow survey --from 'Survey every module.'",
        "rule api --paths 'src/**' --from 'Validate every input.'",
        "memory --from 'Amounts are in cents.'",
    ] {
        sandbox.ok(&format!("new {arguments} --yes"));
    }
    sandbox
}

#[test]
fn everything_travels_or_is_listed_and_nothing_private_does() {
    let server = json!({"command": "sh", "args": ["tools/serve.sh"], "env": {"API_TOKEN": TOKEN}});
    let sandbox = furnished().with("tools/serve.sh", "cat").with(
        ".mcp.json",
        json!({"mcpServers": {"db": server}}).to_string(),
    );
    let before = sandbox.snapshot();
    let mut run = sandbox.ok(PACK).never_says(TOKEN);
    for left_out in [
        "deny Edit(/data/*.json)",
        "allow Bash(ls *)",
        "`env`",
        "rules/api.md",
        "CLAUDE.md",
        "CLAUDE.local.md",
        "settings.local.json",
        "hooks/mine.sh",
        "scan/.env",
        "skills/loose.md",
        "scan/ignored.txt",
        "scan/login.md",
        "`permissionMode`",
        "API_TOKEN",
    ] {
        assert!(
            run.stdout
                .split_once("Left out")
                .unwrap()
                .1
                .contains(left_out),
            "{left_out}: {}",
            run.stdout
        );
        run = run.never_says("error[");
    }
    for (path, text) in sandbox
        .snapshot()
        .iter()
        .filter(|(path, _)| path.starts_with(sandbox.path("out")))
    {
        assert!(
            !text
                .iter()
                .any(|text| text.contains("PRIVATE") || text.contains(TOKEN)),
            "{}",
            path.display()
        );
    }
    let hooks = sandbox.read_json("out/kit/hooks/hooks.json");
    assert_eq!(
        hooks["hooks"]["Stop"][0]["hooks"][0]["command"],
        "sh \"${CLAUDE_PLUGIN_ROOT}\"/hooks/note.sh"
    );
    assert_eq!(
        sandbox.read_json("out/kit/.mcp.json")["mcpServers"]["db"],
        json!({"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/files/tools/serve.sh"],
            "env": {"API_TOKEN": "${API_TOKEN}"}})
    );
    assert!(
        sandbox
            .read("out/kit/skills/scan/SKILL.md")
            .ends_with("See ${CLAUDE_PLUGIN_ROOT}/skills/scan/how.md.\n")
    );
    assert!(sandbox.has("out/kit/hooks/lib.sh") && sandbox.has("out/kit/workflows/survey.js"));
    assert_eq!(
        sandbox.ok(&format!("{PACK} --format json")).json()["written"],
        false
    );
    sandbox.ok("undo");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn packing_again_follows_the_project_and_keeps_what_was_edited() {
    let sandbox = furnished();
    sandbox.ok(&format!("{PACK} --marketplace --author Us"));
    sandbox.write(".claude/skills/scan/how.md", "Quickly.");
    sandbox
        .ok(&format!("{PACK} --only scan,hooks"))
        .says("--version");
    assert_eq!(sandbox.read("out/kit/skills/scan/how.md"), "Quickly.");
    assert!(
        !sandbox.has("out/kit/skills/plot")
            && sandbox.has("out/kit/.claude-plugin/marketplace.json")
    );
    assert_eq!(
        sandbox.read_json("out/kit/.claude-plugin/plugin.json")["author"]["name"],
        "Us"
    );
    sandbox.write("out/kit/skills/scan/how.md", "Edited in the plugin.");
    sandbox.run(PACK).exits(1).says("conflict");
}

#[test]
fn a_request_that_cannot_work_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(PACK).exits(1).says("nothing to pack");
    sandbox.write(".claude/commands/hello.md", "Greet the team");
    sandbox
        .run(&format!("{PACK} --only helo"))
        .exits(2)
        .says("choose from hello");
    sandbox
        .run("pack kit --out .claude/kit --yes")
        .exits(2)
        .says("a folder of its own");
    sandbox
        .run("pack kit --out . --yes")
        .exits(2)
        .says("a folder of its own");
    sandbox.write(".claude/settings.json", "{,}");
    sandbox
        .run(PACK)
        .exits(1)
        .says("ignores all of .claude/settings.json");
}

#[test]
fn new_and_test_work_inside_the_plugin() {
    let sandbox = furnished();
    sandbox.ok("pack kit --out ../kit --yes");
    sandbox
        .ok("-C ../kit new skill translate --from 'Translate a page to French.' --yes")
        .says("/kit:translate");
    sandbox.ok("-C ../kit new hook push --no-run 'git push' --yes");
    sandbox
        .ok("-C ../kit new workflow sweep --from 'Sweep every file.' --yes")
        .says("/kit:sweep");
    assert!(sandbox.has("../kit/skills/translate/SKILL.md") && !sandbox.has("../kit/.claude"));
    assert_eq!(
        sandbox
            .read("../kit/hooks/hooks.json")
            .matches("command -v")
            .count(),
        1
    );
    let report = sandbox.ok("-C ../kit test --format json").json();
    let mut names: Vec<_> = report["suites"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    assert_eq!(names, ["data", "judge", "plot", "push", "translate"]);
}

#[test]
fn an_archive_holds_the_skill_without_the_fields_that_upload_rejects() {
    let sandbox = furnished();
    sandbox
        .ok("pack plot --archive --out dist --yes")
        .says("`argument-hint`")
        .says("`when_to_use`");
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(sandbox.path("dist/plot.skill")).unwrap())
            .unwrap();
    let mut skill = String::new();
    archive
        .by_name("plot/SKILL.md")
        .unwrap()
        .read_to_string(&mut skill)
        .unwrap();
    assert!(
        archive.len() == 1
            && skill.contains("chart this table")
            && !skill.contains("argument-hint"),
        "{skill}"
    );
    assert_eq!(
        sandbox
            .ok("pack plot --out dist/plot.skill --yes --format json")
            .json()["written"],
        false
    );
}

#[test]
fn project_files_that_a_skill_names_are_listed() {
    let skill = "---\ndescription: Ship a release\n---\n\
        Run `scripts/x.sh`, then read @docs/guide.md.\n\
        See [more](../../../docs/more.md), scripts/own.sh and docs/missing.md, then test.\n";
    let sandbox = Sandbox::new()
        .with(".claude/skills/ship/SKILL.md", skill)
        .with(".claude/skills/ship/scripts/own.sh", "");
    for name in [
        "scripts/x.sh",
        "scripts/own.sh",
        "docs/guide.md",
        "docs/more.md",
        "test",
    ] {
        sandbox.write(name, "");
    }
    for command in [PACK, "pack ship --archive --out out --yes"] {
        let report = sandbox.ok(&format!("{command} --format json")).json();
        let listed: Vec<_> = report["left_out"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["what"])
            .collect();
        assert_eq!(
            listed,
            ["scripts/x.sh", "docs/guide.md", "docs/more.md"],
            "{command}"
        );
    }
}
