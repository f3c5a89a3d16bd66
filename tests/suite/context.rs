//! `claudegen context`.

use crate::support::Sandbox;

#[test]
fn the_budget_counts_what_always_loads_and_what_a_file_brings() {
    let sandbox = Sandbox::new()
        .with("CLAUDE.md", "x".repeat(350))
        .with("web/CLAUDE.md", "x".repeat(70));
    sandbox
        .ok("context --budget 100")
        .says("About 100 tokens")
        .says("estimates")
        .says("again: web/CLAUDE.md");
    sandbox
        .run("context --budget 99")
        .exits(1)
        .says("over the budget of 99");
    sandbox
        .ok("context api/a.ts --budget 100")
        .never_says("web/CLAUDE.md");
    for path in ["web/a.ts", "web"] {
        let report = sandbox
            .run(&format!("context {path} --budget 100 --format json"))
            .exits(1)
            .json();
        assert_eq!(
            (&report["tokens"], &report["memory"][1]["file"]),
            (&120.into(), &"web/CLAUDE.md".into())
        );
    }
}

#[test]
fn it_names_the_skills_that_fall_off_the_listing() {
    let skill = format!("---\ndescription: {}\n---\nx", "word ".repeat(250));
    let sandbox = Sandbox::new()
        .with(".claude/skills/a/SKILL.md", &skill)
        .with(".claude/skills/b/SKILL.md", &skill);
    sandbox
        .ok("context")
        .says("On a 200k model")
        .says("by name alone: b.");
}

#[test]
fn a_file_shows_the_skills_and_guards_that_it_wakes() {
    let sandbox = Sandbox::new()
        .with(
            ".claude/skills/schema/SKILL.md",
            "---\ndescription: Schemas\npaths: '*.json'\n---\nx",
        )
        .with(
            "data/.claude/skills/seed/SKILL.md",
            "---\ndescription: Seeds\n---\nx",
        );
    sandbox.ok("new hook --no-edit 'data/*.json' --yes");
    sandbox
        .ok("context data/a.json")
        .says("skill schema")
        .says("skill seed")
        .says("deny  Edit(")
        .says("claudegen guard");
    sandbox
        .ok("context src/a.ts")
        .never_says("skill schema")
        .never_says("skill seed")
        .never_says("guard");
}
