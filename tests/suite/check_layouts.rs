//! `claudegen check` on repositories whose setups aren't read where they stand, and on repeats.

use crate::support::Sandbox;

const MISSPELT: &str = "---\ndescription: Drafts notes.\nuser_invocable: false\n---\nDraft them.\n";
const SOUND: &str = "---\ndescription: Drafts notes.\n---\nDraft them.\n";
const AUTO_MODE: &str = r#"{"permissions": {"defaultMode": "auto"}}"#;

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        sandbox.write(name, text);
    }
    sandbox
}

/// Each of the rule's findings as `severity file`.
fn findings(files: &[(&str, &str)], rule: &str) -> Vec<String> {
    let report = project(files).run("check --format json").json();
    let all = report["diagnostics"].as_array().unwrap();
    let text = |found: &serde_json::Value, key| found[key].as_str().unwrap().to_owned();
    all.iter()
        .filter(|found| found["rule"] == rule)
        .map(|found| text(found, "severity") + " " + &text(found, "file"))
        .collect()
}

#[test]
fn skills_at_the_top_are_a_guess_beside_a_program() {
    let skill = ("skills/a/SKILL.md", MISSPELT);
    let program = ("Cargo.toml", "");
    let readme = ("README.md", "Copy them to `~/.claude/skills`.");
    let graded = |files: &[_]| findings(files, "misspelt-field");
    assert_eq!(graded(&[skill]), ["error skills/a/SKILL.md"]);
    assert_eq!(graded(&[skill, program]), ["hint skills/a/SKILL.md"]);
    assert_eq!(
        graded(&[skill, program, readme]),
        ["error skills/a/SKILL.md"]
    );
    project(&[skill, program]).run("check skills/a").exits(1);

    let servers = (".mcp.json", r#"{"mcpServers": {"a": {"command": "npx"}}}"#);
    assert_eq!(findings(&[skill, servers], "mcp-file-not-read"), [""; 0]);
}

#[test]
fn dotfiles_are_user_settings() {
    let graded = |files: &[_]| findings(files, "settings-wrong-scope");
    assert_eq!(
        graded(&[("home/.claude/settings.json", AUTO_MODE)]),
        [""; 0]
    );
    let at_top = (".claude/settings.json", AUTO_MODE);
    assert_eq!(graded(&[at_top]), ["error .claude/settings.json"]);
    assert_eq!(
        graded(&[at_top, (".zshrc", "")]),
        ["hint .claude/settings.json"]
    );
}

#[test]
fn chezmoi_names_are_read_as_what_they_become() {
    let skill = "home/exact_dot_claude/exact_skills/a/SKILL.md";
    let found = findings(&[(skill, MISSPELT)], "misspelt-field");
    assert_eq!(found, [format!("error {skill}")]);
    let settings = "private_dot_claude/private_settings.json";
    let found = findings(&[(settings, "{,}")], "invalid-json");
    assert_eq!(found, [format!("error {settings}")]);
}

#[test]
fn what_an_install_may_supply_is_a_hint() {
    for file in ["dot_claude/CLAUDE.md", "templates/web/CLAUDE.md"] {
        let found = findings(&[(file, "@shared/git.md")], "broken-import");
        assert_eq!(found, [format!("hint {file}")]);
    }
    let ignored = [("CLAUDE.md", "@notes/me.md"), (".gitignore", "notes/")];
    assert_eq!(findings(&ignored, "broken-import"), ["hint CLAUDE.md"]);
}

#[test]
fn a_plugin_may_leave_drafts_out_of_its_list() {
    let manifest = r#"{"name": "kit", "skills": ["./skills/done/a"]}"#;
    let files = [
        (".claude-plugin/plugin.json", manifest),
        ("skills/done/a/SKILL.md", SOUND),
        ("skills/later/b/SKILL.md", SOUND),
    ];
    let found = findings(&files, "misplaced-skill");
    assert_eq!(found, ["hint skills/later/b/SKILL.md"]);
}

#[test]
fn in_a_plugin_a_command_hides_the_skill_unless_it_is_user_only() {
    let graded = |command| {
        let files = [
            (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
            ("skills/a/SKILL.md", SOUND),
            ("commands/a.md", command),
        ];
        findings(&files, "shadowed-name")
    };
    assert_eq!(
        graded("---\ndescription: Logs in.\n---\nGo."),
        ["error skills/a/SKILL.md"]
    );
    assert_eq!(
        graded("---\ndisable-model-invocation: true\n---\nGo."),
        [""; 0]
    );
}

#[test]
#[cfg(unix)]
fn a_file_with_two_names_is_reported_once() {
    let sandbox = project(&[
        ("skills/a/SKILL.md", MISSPELT),
        (".claude/CLAUDE.md", "Hi."),
    ]);
    std::os::unix::fs::symlink("../skills", sandbox.path(".claude/skills")).unwrap();
    sandbox.run("check").exits(1).says("1 error. ");
}

#[test]
fn a_repeated_fault_is_said_once_and_mended_everywhere() {
    let names = ["a", "b", "c", "d"].map(|name| format!(".claude/skills/{name}/SKILL.md"));
    let sandbox = project(&names.each_ref().map(|name| (name.as_str(), MISSPELT)));
    let only = "--quiet --ignore rival-descriptions";
    sandbox
        .run(&format!("check {only}"))
        .says("3 more like it")
        .says("1 error, in 4 places");
    let report = sandbox.run(&format!("check {only} --format json")).json();
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1);
    assert_eq!(report["diagnostics"][0]["repeats"][2]["file"], names[3]);
    sandbox
        .run(&format!("check {only} --all"))
        .says("4 errors.");
    sandbox.ok(&format!("check {only} --fix --yes"));
}

#[test]
fn a_nested_agents_md_gets_an_import_beside_it() {
    let sandbox = project(&[
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("AGENTS.md", "Run the tests.\n"),
        ("api/AGENTS.md", "Validate every request.\n"),
        ("codex/AGENTS.md", "Be brief.\n"),
    ]);
    sandbox.run("check").exits(1).says("1 warning, 1 hint.");
    sandbox.ok("check --fix --yes");
    assert_eq!(sandbox.read("api/CLAUDE.md"), "@AGENTS.md\n");
    assert!(!sandbox.path("codex/CLAUDE.md").exists());
}
