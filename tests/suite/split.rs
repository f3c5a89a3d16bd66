//! `claudegen split`.

use crate::support::Sandbox;

pub const FACTS: &str = "# Shop\n\n## Facts\n\n- Use pnpm.\n- Never edit `data/*.json`.\n";
pub const RELEASE: &str = "## Releasing\n\n1. Bump the version in package.json and in the chart.\n\
    2. Move the unreleased notes under a new heading in the changelog.\n\
    3. Run `git tag` with the version, and then `git push --tags`.\n\
    4. Watch the pipeline until it is green, and announce it.\n\
    5. Close the milestone, and move its open issues to the next one.\n";
const HANDLERS: &str = "## Handlers (`src/api/`)\n\n- Validate every input with Zod.\n\
    - Return the shared envelope, with a code that the client can match.\n\
    - Keep one route in each file, named after its path.\n";
pub const ROADMAP: &str = "## Roadmap\n\n\
    - Gift cards, once the ledger can hold a balance that belongs to no customer.\n\
    - A second warehouse, which needs stock to be counted for each place.\n\
    - Returns by post, with a label that the customer prints at home.\n\
    - Prices in other currencies, fixed each morning rather than at checkout.\n\
    - A wish list that two people can share, with a mark for what is bought.\n\
    - Delivery on a chosen day, for the towns that our own vans reach.\n\
    - Bundles, whose price follows the prices of the things in them.\n\
    - A notice by text message when a parcel is one stop away.\n";
const RELEASE_POINTER: &str = "## Releasing\n\n\
    To release or publish, use the skill [releasing](.claude/skills/releasing/SKILL.md).\n";
const HANDLERS_POINTER: &str = "## Handlers (`src/api/`)\n\n\
    Before changing `src/api/**`, read [handlers.md](.claude/rules/handlers.md).\n";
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
    let left = [FACTS, RELEASE_POINTER, HANDLERS_POINTER].join("\n");
    assert_eq!(sandbox.read("CLAUDE.md"), left);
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
    let left = [FACTS, RELEASE, HANDLERS_POINTER].join("\n");
    assert_eq!(sandbox.read("CLAUDE.md"), left);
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
    assert_eq!(
        sandbox.read("AGENTS.md"),
        [FACTS, RELEASE_POINTER].join("\n")
    );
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

#[test]
fn a_new_skill_has_a_description_and_fair_tests() {
    let sandbox = shop();
    sandbox.ok("split --yes");
    assert!(
        sandbox
            .read(SKILL)
            .contains("Use when the user wants to cut, tag or publish")
    );
    let cases = sandbox.read_json(".claude/skills/releasing/evals/trigger-evals.json");
    let cases = cases.as_array().unwrap();
    for wanted in [true, false] {
        assert!(
            cases
                .iter()
                .filter(|it| it["should_trigger"] == wanted)
                .count()
                >= 3
        );
    }
    sandbox.ok("test --strict");
}

#[test]
fn reference_goes_to_a_folder_that_git_keeps() {
    for (ignored, file) in [
        ("", ".claude/docs/roadmap.md"),
        (".claude/", ".agents/docs/roadmap.md"),
    ] {
        let sandbox = Sandbox::new()
            .with("CLAUDE.md", ROADMAP)
            .with(".gitignore", ignored);
        let report = sandbox.ok("split --yes --format json").json();
        assert_eq!(report["proposals"][0]["kind"], "reference");
        assert_eq!(report["proposals"][0]["to"], file);
        assert_eq!(sandbox.read(file), ROADMAP);
        assert!(sandbox.read("CLAUDE.md").contains(&format!("]({file})")));
    }
}

#[test]
fn a_file_that_is_there_is_neither_replaced_nor_in_the_way() {
    // Git writes a symlink as such a file where it can't make one.
    let sandbox = Sandbox::new()
        .with("CLAUDE.md", [RELEASE, ROADMAP].join("\n"))
        .with(".claude/skills", "../.agents/skills")
        .with(".claude/docs/roadmap.md", "Mine.\n");
    sandbox.ok("split --yes");
    assert_eq!(sandbox.read(".claude/docs/releasing.md"), RELEASE);
    assert_eq!(sandbox.read(".claude/docs/roadmap.md"), "Mine.\n");
    assert_eq!(sandbox.read(".claude/docs/roadmap-2.md"), ROADMAP);
}

#[test]
fn a_document_for_people_is_left_alone() {
    let sandbox = Sandbox::new()
        .with("CLAUDE.md", "@CONTRIBUTING.md\n")
        .with("CONTRIBUTING.md", RELEASE);
    sandbox.ok("split --yes");
    sandbox
        .run("split CONTRIBUTING.md --yes")
        .exits(1)
        .says("for people");
    #[cfg(unix)]
    {
        std::fs::remove_file(sandbox.path("CLAUDE.md")).unwrap();
        std::os::unix::fs::symlink("CONTRIBUTING.md", sandbox.path("CLAUDE.md")).unwrap();
        sandbox.run("split --yes").exits(1).says("for people");
    }
    assert_eq!(sandbox.read("CONTRIBUTING.md"), RELEASE);
}

/// `--with-claude`, with a shell script for a client. The real one is in `real_client`.
#[cfg(unix)]
mod with_claude {
    use serde_json::{Value, json};

    use super::{RELEASE, ROADMAP, SKILL};
    use crate::briefs::answering;
    use crate::support::{Run, Sandbox};

    /// Its sections are the release steps, a list that stays offline, and one with a secret.
    fn split(answers: &[Value]) -> (Sandbox, Value) {
        let principles = ROADMAP.replace("Roadmap", "Principles");
        let token = format!("ghp_{}", "aB3dE5gH7".repeat(4));
        let keys = ROADMAP.replace("Roadmap", &format!("Keys\n\nSign in with {token}."));
        let sandbox =
            answering(answers).with("CLAUDE.md", [RELEASE, &principles, &keys].join("\n"));
        let mut command = sandbox.command("split --with-claude --yes --format json --claude");
        let report = Run::of(command.arg(sandbox.path("~/bin/claude")), "")
            .exits(0)
            .json();
        assert!(!sandbox.read("~/sent-1").contains(&token));
        (sandbox, report)
    }

    #[test]
    fn its_verdicts_outweigh_the_evidence_but_lift_no_doubt() {
        let (sandbox, report) = split(&[json!({"move": [1, 2], "stay": [0]})]);
        assert_eq!(report["claude"]["used"], true);
        assert!(sandbox.has(".claude/docs/principles.md") && !sandbox.has(SKILL));
        assert_eq!(
            report["proposals"][1]["doubts"],
            json!(["it seems to hold a secret"])
        );
        assert!(sandbox.read("CLAUDE.md").contains("Sign in with"));
    }

    #[test]
    fn after_two_faulty_answers_the_sections_are_judged_offline() {
        let answers = [
            json!({"move": [7], "stay": []}),
            json!({"move": [1], "stay": [1]}),
        ];
        let (sandbox, report) = split(&answers);
        assert!(sandbox.read("~/sent-2").contains("there is no section 7"));
        assert_eq!(report["claude"]["used"], false);
        assert!(sandbox.has(SKILL) && !sandbox.has(".claude/docs"));
    }
}
