//! `claudegen split`.

use crate::support::Sandbox;

pub const FACTS: &str = "# Shop\n\n## Facts\n\n- Use pnpm.\n- Never edit `data/*.json`.\n";
pub const RELEASE: &str = "## Releasing\n\n1. Bump the version in package.json and in the chart.\n\
    2. Move the unreleased notes under a new heading in the changelog.\n\
    3. Run `git tag` with the version, and then `git push --tags`.\n\
    4. Watch the pipeline until it is green, and announce it.\n";
const HANDLERS: &str =
    "## Handlers (`src/api/`)\n\n- Validate every input with Zod.\n- Return the shared envelope.\n";
const SKILL: &str = ".claude/skills/releasing/SKILL.md";

pub fn shop() -> Sandbox {
    Sandbox::new()
        .with("CLAUDE.md", [FACTS, RELEASE, HANDLERS].join("\n"))
        .with("src/api/users.ts", "")
}

#[test]
fn confident_moves_are_made_once_and_undone_exactly() {
    let sandbox = shop();
    let before = sandbox.snapshot();
    sandbox.ok("split --dry-run").says("saves about");
    sandbox.run("split").exits(2).says("--yes");
    assert_eq!(sandbox.snapshot(), before);

    sandbox.ok("split --yes").says("--accept no-edit-data-json");
    assert_eq!(sandbox.read("CLAUDE.md"), FACTS);
    assert!(
        sandbox.read(SKILL).contains(RELEASE)
            && !sandbox.read(SKILL).contains("disable-model-invocation")
    );
    assert!(sandbox.read(".claude/rules/handlers.md").contains(HANDLERS));
    assert!(!sandbox.has(".claude/settings.json"));
    sandbox.ok("check");
    sandbox.ok("test");
    sandbox.ok("split --yes").says("Nothing was moved");

    sandbox.ok("undo --yes");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn an_order_for_the_whole_repository_does_not_go_into_a_rule_unasked() {
    let section = "## API conventions (src/api/**)\n\n- Validate every input in src/api with Zod.\n\
        - Return the shared envelope from src/api handlers.\n\
        - Keep one route per file in src/api.\n";
    for (line, stays) in [
        ("NEVER commit secrets anywhere in the repo", true),
        ("**Never** log secrets.", true),
        ("Don't leave TODOs in the whole\n  repo.", true),
        ("ALWAYS put the licence header in all files.", true),
        ("NEVER return a bare array.", false),
        ("Handlers commit their own transaction.", false),
    ] {
        let memory = format!("# Shop\n\n{section}- {line}\n");
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", memory)
            .with("src/api/users.ts", "");
        sandbox.ok("split --yes");
        assert_eq!(
            (
                sandbox.read("CLAUDE.md").contains(line),
                sandbox.has(".claude/rules")
            ),
            (stays, !stays),
            "{line}"
        );
    }
}

#[test]
fn flags_take_and_leave_proposals() {
    let sandbox = shop();
    sandbox.run("split --yes --accept nothing").exits(2);
    let report = sandbox
        .ok("split --yes --skip releasing --accept no-edit-data-json --format json")
        .json();
    let accepted: Vec<_> = report["proposals"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["accepted"] == true)
        .collect();
    assert_eq!(accepted, [false, true, true]);
    assert_eq!(sandbox.read("CLAUDE.md"), [FACTS, RELEASE].join("\n"));
    assert!(
        sandbox
            .read(".claude/guards.yaml")
            .contains("Never edit data/*.json")
    );
    sandbox.ok("split --dry-run").never_says("guard");
}

#[test]
fn an_agents_file_is_split_only_when_it_is_named() {
    let sandbox = Sandbox::new().with("AGENTS.md", [FACTS, RELEASE].join("\n"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    sandbox.ok("split --yes").says("other tools read this");
    assert!(!sandbox.has(SKILL));
    sandbox.ok("split AGENTS.md --yes");
    assert_eq!(sandbox.read("AGENTS.md"), FACTS);
}

#[test]
fn private_text_stays_private() {
    let sandbox = shop()
        .with(".gitignore", "CLAUDE.md\n")
        .with("CLAUDE.local.md", RELEASE)
        .with("~/.claude/CLAUDE.md", RELEASE);
    sandbox.ok("split --yes").says("git ignores this file");
    sandbox
        .run("split CLAUDE.local.md --yes")
        .exits(1)
        .says("no local scope");
    sandbox.ok("split --scope user --yes");
    assert!(sandbox.has(&format!("~/{SKILL}")) && !sandbox.has(".claude"));
}

#[test]
fn a_file_that_is_missing_or_no_text_is_refused() {
    Sandbox::new()
        .run("split --yes")
        .exits(1)
        .says("no CLAUDE.md");
    Sandbox::new()
        .with("CLAUDE.md", b"\xff\xfe\x00\xd8")
        .run("split --yes")
        .exits(1)
        .says("UTF-8");
    Sandbox::new()
        .with("CLAUDE.md/x", "")
        .run("split --yes")
        .exits(1)
        .says("not a file");
}

#[test]
fn committed_text_does_not_move_to_where_git_ignores_it() {
    for (list, pattern) in [
        (".gitignore", ".claude/"),
        (".gitignore", "SKILL.md"),
        (".claude/.gitignore", "skills/*"),
        (".git/info/exclude", "/.claude/skills/releasing"),
        ("~/.config/git/ignore", ".claude"),
    ] {
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", RELEASE)
            .with(list, pattern);
        sandbox.ok("split --yes").says("would leave the repository");
        assert_eq!(sandbox.read("CLAUDE.md"), RELEASE, "{list}: {pattern}");
        sandbox.ok("split --yes --accept releasing");
        assert!(sandbox.has(SKILL));
    }
}

#[test]
fn a_folder_that_git_is_told_to_keep_takes_the_move() {
    let sandbox = shop().with(".gitignore", ".claude/*\n!.claude/skills/\n");
    sandbox.ok("split --yes");
    assert!(sandbox.has(SKILL));
}

#[test]
fn a_secret_does_not_move_from_an_ignored_file_to_a_shared_one() {
    let text = format!("{RELEASE}\nSign in with ghp_{}.\n", "aB3dE5gH7".repeat(4));
    let sandbox = Sandbox::new()
        .with("CLAUDE.md", text)
        .with(".gitignore", "CLAUDE.md\n");
    let split = "split --yes --accept releasing";
    sandbox.run(split).exits(1).says("is shared");
    sandbox.write(".gitignore", "");
    sandbox.ok(split);
}
