//! `claudegen check`: what it looks at, what it prints, and what `--fix` changes.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Deserialize;

use crate::support::Sandbox;

const SKILL: &str = ".claude/skills/notes/SKILL.md";
const MISSPELT: &str = "---\ndescription: Drafts notes.\nuser_invocable: false\n---\nDraft them.\n";
const NAMELESS: &str = "---\ndescription: Reviews a diff.\n---\nReview it.\n";

/// Each error and warning as `file rule`.
fn alarms(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let report = sandbox
        .run(&format!("check --quiet --format json {arguments}"))
        .json();
    let text = |found: &serde_json::Value, key| found[key].as_str().unwrap().to_owned();
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(it, "file") + " " + &text(it, "rule"))
        .collect()
}

/// A model-written project, many of them after the public bug report in `source`.
#[derive(Deserialize)]
struct Project {
    id: String,
    /// The rules that raise an error or a warning: none for an unusual project that works.
    rules: BTreeSet<String>,
    files: BTreeMap<String, String>,
    #[serde(default)]
    executable: Vec<String>,
}

#[test]
#[cfg(target_os = "linux")]
fn names_each_reported_fault_and_passes_each_unusual_project() {
    use std::os::unix::fs::PermissionsExt;
    let lines = concat!(
        include_str!("../corpus/check/projects.jsonl"),
        include_str!("../corpus/check/field.jsonl"),
        include_str!("../corpus/check/variations.jsonl")
    );
    lines.par_lines().for_each(|line| {
        let (project, sandbox): (Project, _) =
            (serde_json::from_str(line).unwrap(), Sandbox::new());
        project
            .files
            .iter()
            .for_each(|(name, text)| sandbox.write(name, text));
        for name in &project.executable {
            std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        }
        let raised: BTreeSet<_> = alarms(&sandbox, "")
            .iter()
            .map(|it| it.rsplit(' ').next().unwrap().into())
            .collect();
        assert_eq!(raised, project.rules, "{}", project.id);
    });
}

#[test]
fn shows_the_line_the_effect_and_the_mend() {
    let run = Sandbox::new()
        .with(SKILL, MISSPELT)
        .run("check")
        .exits(1)
        .says("1 error. `--fix` mends 1.");
    let wanted = "\
error[misspelt-field]: Claude Code reads `user-invocable` and ignores `user_invocable`, \
so it stays in the `/` menu
 --> .claude/skills/notes/SKILL.md:3:1
3 | user_invocable: false
  | ^^^^^^^^^^^^^^
  = help: rename it to `user-invocable`

";
    assert_eq!(run.stdout, wanted);
}

#[test]
fn hints_alone_pass() {
    Sandbox::new().ok("check").says("Nothing found");
    Sandbox::new()
        .with(
            SKILL,
            MISSPELT.replace("_invocable: false", "-invocable: true"),
        )
        .ok("check")
        .says("hint[");
}

#[test]
fn sees_scopes_together_and_reports_those_asked_for() {
    let sandbox = Sandbox::new().with(SKILL, "Drafts the weekly notes from merged pull requests.");
    let sandbox = sandbox.with(&format!("~/{SKILL}"), MISSPELT);
    let own = format!("{SKILL} shadowed-name");
    let personal = format!("~/{SKILL} misspelt-field");
    assert_eq!(alarms(&sandbox, ""), [&*personal, &own]);
    assert_eq!(alarms(&sandbox, "--scope project"), [&*own]);
    assert_eq!(alarms(&sandbox, SKILL), [&*own]);
    assert_eq!(alarms(&sandbox, "--scope user"), [&*personal]);
    sandbox.run("check --fix --yes").says("--fix --scope user");
    assert_eq!(sandbox.read(&format!("~/{SKILL}")), MISSPELT);
}

#[test]
fn finds_plugins_nested_projects_and_dotfiles() {
    let listed = r#"{"name": "m", "owner": {"name": "O"},
        "plugins": [{"name": "bare", "source": "./plugins/bare"}]}"#;
    let sandbox = Sandbox::new()
        .with(".claude-plugin/marketplace.json", listed)
        .with("plugins/bare/skills/a/SKILL.md", MISSPELT)
        .with("plugins/bare/agents/takes-its-file-name.md", NAMELESS)
        .with(
            "plugins/own/.claude-plugin/plugin.json",
            r#"{"name": "own", "skills": "./more"}"#,
        )
        .with("plugins/own/more/a/SKILL.md", MISSPELT)
        .with("apps/網 站/.claude/agents/a.md", NAMELESS)
        .with("docs/CLAUDE.md", "@gone.md")
        .with(".gitignore", "build/")
        .with("build/.claude/agents/a.md", NAMELESS);
    let bare = "plugins/bare/skills/a/SKILL.md misspelt-field";
    let all = [
        "apps/網 站/.claude/agents/a.md agent-without-name",
        "docs/CLAUDE.md broken-import",
        bare,
        "plugins/own/more/a/SKILL.md misspelt-field",
    ];
    assert_eq!(alarms(&sandbox, ""), all);
    assert_eq!(alarms(&sandbox, "plugins/bare"), [bare]);

    let dotfiles = Sandbox::new()
        .with("claude/agents/a.md", NAMELESS)
        .with("loose/SKILL.md", MISSPELT);
    assert_eq!(
        alarms(&dotfiles, ""),
        ["claude/agents/a.md agent-without-name"]
    );
    assert_eq!(
        alarms(&dotfiles, "loose/SKILL.md"),
        ["loose/SKILL.md misspelt-field"]
    );
    dotfiles.run("check gone").exits(2).says("there is no gone");
}

#[test]
fn reads_dotfiles_as_stow_and_chezmoi_lay_them_out() {
    let settings = r#"{"permissions": {"deny": ["Read(/secrets/**)"]},
        "hooks": {"Stop": [{"hooks": [{"type": "command",
            "command": "~/.claude/hooks/done.sh"}]}]}}"#;
    let chezmoi = Sandbox::new().with("dot_claude/settings.json", settings);
    let chezmoi = chezmoi.with("dot_claude/hooks/executable_done.sh", "date\n");
    assert_eq!(
        alarms(&chezmoi, ""),
        ["dot_claude/settings.json permission-wrong-anchor"]
    );
    let stow = Sandbox::new().with("claude/.claude/settings.json", settings);
    let found = ["claude/.claude/settings.json permission-wrong-anchor"];
    assert_eq!(alarms(&stow, ""), found);
}

#[test]
#[cfg(unix)]
fn a_broken_settings_file_hides_no_script_and_one_run_mends_both() {
    let settings = r#"{"hooks": {"PreToolUse": [{"hooks": [ // The guard.
        {"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/guard.sh"},
    ]}]}}"#;
    let script = "#!/bin/sh\r\ngrep -q rm && exit 2\r\nexit 0\r\n";
    let sandbox = Sandbox::new()
        .with(".claude/settings.json", settings)
        .with("guard.sh", script);
    assert!(alarms(&sandbox, "").contains(&"guard.sh hook-script-cannot-start".into()));
    sandbox.ok("check --unsafe-fixes --yes");
    assert_eq!(sandbox.read("guard.sh"), script.replace('\r', ""));
}

#[test]
fn one_broken_file_hides_nothing() {
    let sandbox = Sandbox::new()
        .with(".claude/settings.json", "[".repeat(100_000))
        .with(".claude/skills/folder/SKILL.md/x", "")
        .with(".claude/agents/binary.md", [0xff, 0xfe, b'-', 0, b'-', 0])
        .with(SKILL, MISSPELT);
    let found = alarms(&sandbox, "").join("\n");
    for wanted in [
        "settings.json ",
        "folder/SKILL.md unreadable-file",
        "binary.md unreadable-file",
        "misspelt-field",
    ] {
        assert!(found.contains(wanted), "{wanted} in {found}");
    }
}

#[test]
fn rules_switch_off_by_flag_comment_and_project_file() {
    let is_silent = |sandbox: Sandbox, arguments| alarms(&sandbox, arguments).is_empty();
    let with = |from, to| Sandbox::new().with(SKILL, MISSPELT.replace(from, to));
    assert!(is_silent(with("", ""), "--ignore misspelt-field"));
    assert!(is_silent(
        with("false", "false # claudegen: ignore misspelt-field"),
        ""
    ));
    assert!(is_silent(
        with(
            "user_",
            "# claudegen: ignore long-file, misspelt-field\nuser_"
        ),
        ""
    ));
    assert!(is_silent(
        with(
            "them.",
            "them.\n<!-- claudegen: ignore-file misspelt-field -->"
        ),
        ""
    ));
    assert!(!is_silent(
        with("false", "false # claudegen: ignore long-file"),
        ""
    ));
    // These are the shapes that people have stored, so they must keep working.
    for (entry, silences) in [
        (r#""misspelt-field""#, true),
        (r#"{"file": ".claude/skills/notes"}"#, true),
        (
            r#"{"rule": "misspelt-field", "file": "*.md", "line": "user_invocable"}"#,
            true,
        ),
        (r#"{"rule": "misspelt-field", "line": "another"}"#, false),
    ] {
        let stored = format!("\u{feff}{{\"check\": {{\"ignore\": [{entry}]}}}}");
        assert_eq!(
            is_silent(with("", "").with(".claudegen.json", stored), ""),
            silences,
            "{entry}"
        );
    }
    with("", "")
        .with(
            ".claudegen.json",
            r#"{"check": {"ignore": ["mispelt-field"]}}"#,
        )
        .run("check")
        .says("did you mean");
    with("", "")
        .with(".claudegen.json", r#"{"check": {"ignor": []}}"#)
        .run("check")
        .exits(2)
        .says("ignor");
}

#[test]
fn fixes_repeat_keep_other_bytes_and_can_be_undone() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let sandbox = Sandbox::new().with(
        ".claude/skills/notes/SKILL.markdown",
        saved(&format!("\n{MISSPELT}")),
    );
    let before = sandbox.snapshot();
    sandbox.run("check --fix").exits(2).says("--yes");
    sandbox
        .run("check --fix --dry-run")
        .exits(1)
        .says("+ user-invocable: false");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.ok("check --fix --yes").says("Fixed 3 findings");
    assert_eq!(sandbox.read(SKILL), saved(&MISSPELT.replace('_', "-")));
    sandbox.ok("undo --yes");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_fix_that_grants_a_tool_needs_its_own_flag() {
    let text = MISSPELT.replace("user_invocable: false", "allowed_tools: Bash");
    let sandbox = Sandbox::new().with(SKILL, &text);
    sandbox
        .run("check --fix --yes")
        .exits(1)
        .says("--unsafe-fixes");
    assert_eq!(sandbox.read(SKILL), text);
    assert_eq!(
        sandbox
            .ok("check --unsafe-fixes --yes --format json")
            .json()["written"],
        true
    );
    assert_eq!(sandbox.read(SKILL), text.replace('_', "-"));
}

#[test]
fn prints_sarif_and_annotations() {
    let sandbox = Sandbox::new().with(".claude/skills/a, b/SKILL.md", MISSPELT);
    let log = sandbox.run("check --format sarif").exits(1).json();
    let run = &log["runs"][0];
    let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        run["tool"]["driver"]["rules"][0]["id"],
        run["results"][0]["ruleId"]
    );
    assert_eq!(
        place["artifactLocation"]["uri"],
        ".claude/skills/a%2C%20b/SKILL.md"
    );
    assert_eq!(place["region"]["startLine"], 3);
    let annotation = "::error file=.claude/skills/a%2C \
     b/SKILL.md,line=3,col=1,title=misspelt-field::Claude Code reads";
    assert_eq!(
        sandbox
            .run("check --format github")
            .says(annotation)
            .stdout
            .lines()
            .count(),
        1
    );
    sandbox.run("undo --format sarif").exits(2);
}

#[test]
fn older_clients_and_portability_are_opt_in() {
    let sandbox = Sandbox::new().with(
        SKILL,
        MISSPELT.replace("user_invocable: false", "disallowed-tools: Bash"),
    );
    sandbox
        .ok("check --client-version 2.1.152")
        .says("Nothing found");
    sandbox
        .run("check --client-version 2.1.100")
        .exits(1)
        .says("arrived in 2.1.152");
    sandbox
        .run("check --portable")
        .says("`disallowed-tools` is not in the Agent Skills spec");
}

#[test]
fn explains_its_rules() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("check --explain dead-glob")
        .says("**Bad**")
        .says("./src/api/**");
    sandbox.ok("check --list-rules").says("dead-glob");
    sandbox
        .run("check --explain dead-globs")
        .exits(2)
        .says("did you mean `dead-glob`");
}
