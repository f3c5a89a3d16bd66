//! `claudegen deploy`.

use serde_json::json;

use crate::support::Sandbox;

const LIVE: &str = "~/.claude/settings.json";
const DEPLOY: &str = "deploy dots --yes";

fn hook(command: &str) -> serde_json::Value {
    json!({"matcher": "Bash", "hooks": [{"type": "command", "command": command}]})
}

/// A repository at `dots`, and live settings with a permission of their own.
pub fn dotfiles() -> Sandbox {
    let settings = json!({
        "model": "sonnet",
        "permissions": {"allow": ["Bash(ls *)"], "deny": ["Bash(touch *)"]},
        "hooks": {"PostToolUse": [hook("sh ~/.claude/scripts/note.sh")]},
    });
    Sandbox::new()
        .with(
            LIVE,
            "\u{feff}{\r\n\t\"permissions\": {\"allow\": [\"Bash(mkdir *)\", \"Bash(ls \
         *)\"]}\r\n}\r\n",
        )
        .with("~/.claude/skills/synced/web/SKILL.md", "theirs")
        .with("~/.claude/rules/mine.md", "Keep me.")
        .with("dots/settings.json", settings.to_string())
        .with("dots/CLAUDE.md", "Call me Captain.\n\n@style.md\n")
        .with("dots/style.md", "Prefer rebasing.\n")
        .with("dots/README.md", "My dotfiles")
        .with("dots/.credentials.json", "{}")
        .with("dots/scripts/note.sh", "echo ran > \"$HOME/noted\"\n")
        .with("dots/rules/tests.md", "Write the test first.\n")
        .with(
            "dots/skills/plot/SKILL.md",
            "---\ndescription: Plot a chart from a table\n---\n\
         Plot it.\n",
        )
        .with("dots/skills/synced/web/SKILL.md", "stale copy")
        .with(
            "dots/agents/judge.md",
            "---\nname: judge\ndescription: Judge an essay\n---\n\
         Judge.\n",
        )
}

#[test]
fn it_merges_deletes_nothing_and_is_undone() {
    let sandbox = dotfiles();
    let before = sandbox.snapshot();
    sandbox
        .ok("deploy dots --dry-run")
        .says("+ Call me Captain.");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.ok(DEPLOY).says("README.md").says("skills/synced");
    assert_eq!(
        sandbox.read_json(LIVE)["permissions"]["allow"],
        json!(["Bash(mkdir *)", "Bash(ls *)"])
    );
    assert!(sandbox.read(LIVE).starts_with("\u{feff}{\r\n\t"));
    assert_eq!(
        sandbox.read("~/.claude/skills/synced/web/SKILL.md"),
        "theirs"
    );
    let has = |name| sandbox.has(&format!("~/.claude/{name}"));
    assert_eq!(
        ["rules/mine.md", "style.md", "scripts/note.sh"].map(has),
        [true; 3]
    );
    assert_eq!(["README.md", ".credentials.json"].map(has), [false; 2]);
    assert_eq!(
        sandbox.ok("deploy dots --yes --format json").json()["written"],
        false
    );
    sandbox.ok("undo");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn what_differs_is_a_conflict_that_is_shown() {
    let sandbox = dotfiles()
        .with(LIVE, r#"{"model": "opus"}"#)
        .with("~/.claude/CLAUDE.md", "Call me Al.\n");
    let before = sandbox.snapshot();
    sandbox
        .run(DEPLOY)
        .exits(1)
        .says("`model` has another value")
        .says("- Call me Al.");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.ok("deploy dots --yes --keep").says("yours differs");
    assert!(sandbox.read_json(LIVE)["model"] == "opus" && sandbox.has("~/.claude/agents/judge.md"));
    sandbox.ok("deploy dots --yes --force");
    assert!(
        sandbox.read_json(LIVE)["model"] == "sonnet"
            && sandbox.read("~/.claude/CLAUDE.md").contains("Captain")
    );
}

#[test]
fn a_changed_repository_updates_what_it_put_there_unless_that_was_edited() {
    let sandbox = dotfiles();
    sandbox.ok(DEPLOY);
    std::fs::remove_file(sandbox.path("dots/agents/judge.md")).unwrap();
    for (model, command) in [("haiku", "date"), ("opus", "pwd"), ("haiku", "date")] {
        sandbox.write(
            "dots/settings.json",
            json!({"model": model, "hooks": {"PostToolUse": [hook(command)]}}).to_string(),
        );
        sandbox.write("dots/rules/tests.md", model);
        sandbox
            .ok(DEPLOY)
            .says("agents/judge.md")
            .says("Bash(touch *)");
        let live = sandbox.read_json(LIVE);
        assert_eq!(
            (&live["model"], &live["hooks"]["PostToolUse"]),
            (&json!(model), &json!([hook(command)]))
        );
        assert_eq!(sandbox.read("~/.claude/rules/tests.md"), model);
    }
    assert!(
        sandbox.has("~/.claude/agents/judge.md") && sandbox.read(LIVE).contains("Bash(touch *)")
    );
    sandbox.write("~/.claude/rules/tests.md", "Edited here.");
    sandbox.write("dots/rules/tests.md", "Edited there.");
    sandbox.run(DEPLOY).exits(1).says("conflict");
    sandbox.write(
        "other/skills/plot/SKILL.md",
        "---\ndescription: Another repository's\n---\nPlot.\n",
    );
    sandbox.run("deploy other --yes").exits(1).says("conflict");
}

#[test]
fn an_item_that_was_edited_or_removed_is_not_added_again() {
    let settings = |command, allow: &[&str]| {
        json!({"permissions": {"allow": allow},
        "hooks": {"PreToolUse": [hook(command)]}})
    };
    let deployed = settings("echo v1", &["Bash(ls *)"]);
    let mine = settings("echo mine", &[]);
    for history in [&["echo v1"][..], &["echo v1", "echo v2", "echo v1"]] {
        let sandbox = Sandbox::new();
        for command in history {
            sandbox.write(
                "dots/settings.json",
                settings(*command, &["Bash(ls *)"]).to_string(),
            );
            sandbox.ok(DEPLOY).never_says("as you have it");
        }
        assert_eq!(sandbox.read_json(LIVE), deployed);
        sandbox.write(LIVE, mine.to_string());
        for _ in 0..2 {
            sandbox
                .ok(DEPLOY)
                .says("you changed or removed it")
                .says("hooks.PreToolUse")
                .says("Bash(ls *)");
            assert_eq!(sandbox.read_json(LIVE), mine);
        }
        std::fs::remove_file(sandbox.path(LIVE)).unwrap();
        sandbox.ok(DEPLOY);
        assert_eq!(sandbox.read_json(LIVE), deployed);
    }
}

#[test]
fn a_repository_that_would_not_be_obeyed_is_refused() {
    for (file, text, problem) in [
        (
            "dots/settings.json",
            "{\"model\": \"opus\",}",
            "dots/settings.json",
        ),
        (
            "dots/agents/judge.md",
            "---\ndescription: Judge\n---\n",
            "agent-without-name",
        ),
        (LIVE, "{ // mine\n}", "~/.claude/settings.json"),
    ] {
        let sandbox = dotfiles().with(file, text);
        let before = sandbox.snapshot();
        sandbox
            .run("deploy dots --yes --force")
            .exits(1)
            .says(problem);
        assert_eq!(sandbox.snapshot(), before);
    }
    dotfiles()
        .run("deploy dots/scripts --yes")
        .exits(2)
        .says("holds no CLAUDE.md");
}

#[cfg(unix)]
#[test]
fn a_mirror_of_home_is_found_and_a_link_out_of_it_is_not_followed() {
    let sandbox = Sandbox::new()
        .with("home/.claude/rules/a.md", "Be brief.")
        .with("~/private", "PRIVATE");
    std::os::unix::fs::symlink(
        sandbox.path("~/private"),
        sandbox.path("home/.claude/rules/b.md"),
    )
    .unwrap();
    sandbox
        .ok("deploy home --yes")
        .says("leads out of the repository");
    assert!(sandbox.has("~/.claude/rules/a.md") && !sandbox.has("~/.claude/rules/b.md"));
}

#[test]
fn a_key_rule_or_file_that_was_removed_stays_out_until_it_is_restored() {
    let rule = "~/.claude/rules/tests.md";
    let settings = json!({
        "permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash(rm *)"]},
    });
    for was_there_already in [false, true] {
        let sandbox = Sandbox::new()
            .with("dots/settings.json", settings.to_string())
            .with("dots/rules/tests.md", "Test first.\n");
        if was_there_already {
            sandbox.write(LIVE, settings.to_string());
            sandbox.write(rule, "Test first.\n");
        }
        sandbox.ok(DEPLOY);
        sandbox.write(LIVE, "{}");
        std::fs::remove_file(sandbox.path(rule)).unwrap();
        for command in [DEPLOY, "deploy dots --yes --force"] {
            sandbox
                .ok(command)
                .says("defaultMode")
                .says("rules/tests.md");
            assert!(sandbox.read(LIVE) == "{}" && !sandbox.has(rule));
        }
        sandbox.ok("deploy dots --yes --restore");
        assert!(sandbox.read_json(LIVE) == settings && sandbox.has(rule));
    }
}

#[test]
fn what_was_removed_stays_out_when_the_repository_moves() {
    let settings = json!({"permissions": {"defaultMode": "plan", "allow": ["Bash(ls *)"]}});
    let sandbox = Sandbox::new()
        .with("dots/settings.json", settings.to_string())
        .with("dots/guards.yaml", "guards:\n  a:\n    no-run: npm\n")
        .with("dots/rules/same.md", "Write the test first.\n")
        .with("dots/rules/other.md", "Be brief.\n");
    sandbox.ok(DEPLOY);
    sandbox.ok("remove a --scope user --yes");
    sandbox.write(LIVE, "{}");
    std::fs::remove_dir_all(sandbox.path("~/.claude/rules")).unwrap();
    std::fs::rename(sandbox.path("dots"), sandbox.path("moved")).unwrap();
    sandbox.write("moved/rules/other.md", "Never seen before.\n");

    sandbox.ok("deploy moved --yes").says("--restore");
    assert_eq!(sandbox.read_json(LIVE), json!({}));
    let has = |name| sandbox.has(&format!("~/.claude/{name}"));
    assert_eq!(
        ["guards.yaml", "rules/same.md", "rules/other.md"].map(has),
        [false, false, true]
    );
    sandbox.ok("deploy moved --restore --yes");
    assert_eq!(
        sandbox.read_json(LIVE)["permissions"],
        settings["permissions"]
    );
}

#[test]
fn many_rules_are_undone_around_a_later_one() {
    let rules: Vec<_> = (0..500).map(|n| format!("Bash(tool{n} *)")).collect();
    let settings = json!({"permissions": {"allow": rules}});
    let sandbox = Sandbox::new().with("dots/settings.json", settings.to_string());
    sandbox.ok(DEPLOY);
    let middle = r#""Bash(tool250 *)""#;
    let edited = sandbox
        .read(LIVE)
        .replace(middle, &format!(r#""Read", {middle}"#));
    sandbox.write(LIVE, edited);
    sandbox.ok("undo");
    assert_eq!(
        sandbox.read_json(LIVE),
        json!({"permissions": {"allow": ["Read"]}})
    );
}
