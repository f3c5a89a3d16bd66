use super::*;
use crate::testing::setup_of;

const SKILL: &str = "---\ndescription: Cut a release\n---\nTag it and push.";

#[test]
fn each_part_has_its_load_time() {
    let setup = setup_of([
        ("CLAUDE.md", "Use tabs. @notes.md @gone.md @types/node"),
        ("notes.md", "x"),
        (".claude/rules/api.md", "---\npaths: src/api/**\n---\nx"),
        (".claude/skills/release/SKILL.md", SKILL),
        (
            ".claude/agents/audit.md",
            "---\nname: audit\ndescription: Audits\n---\nx",
        ),
        (".claude/output-styles/terse.md", "x"),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}"#,
        ),
    ]);
    let report = Report::of(&setup);
    let parts = |load| {
        report
            .loaded(load)
            .map(|item| item.part)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        parts(Load::Always),
        [
            Part::Memory,
            Part::SubagentDescription,
            Part::SkillDescription,
            Part::Import
        ]
    );
    assert_eq!(parts(Load::WithFile), [Part::Rule]);
    assert_eq!(parts(Load::OnTask), [Part::Skill]);
    assert_eq!(parts(Load::OwnContext), [Part::Subagent]);
    assert_eq!(
        parts(Load::Never),
        [Part::OutputStyle, Part::Hook, Part::Import]
    );
}

#[test]
fn an_addition_is_the_difference() {
    let before = [("CLAUDE.md", "Use tabs.")];
    let added = Addition::between(
        &setup_of(before),
        &setup_of([before[0], (".claude/skills/release/SKILL.md", SKILL)]),
    );
    assert_eq!(
        added.to_string(),
        "It adds about 7 tokens to every session, and loads about 5 tokens on a task."
    );
}

#[test]
fn a_file_meets_only_its_own_rules_and_hooks() {
    let own =
        |args: &str| format!(r#"{{"type": "command", "command": "claudegen", "args": [{args}]}}"#);
    let guard = own(r#""guard", "--no-edit", "data/**""#);
    let on_edit = own(r#""hook", "on-edit", "--paths", "*.ts""#);
    let settings = format!(
        r#"{{"permissions": {{"allow": ["Read"],
                "deny": ["Edit(/data/**)", "Write(/src/**)", "Bash(rm *)"]}},
            "hooks": {{"PreToolUse": [{{"hooks": [{guard},
                {{"type": "command", "command": "x", "if": "Edit(*.ts)"}}]}}],
                      "PostToolUse": [{{"matcher": "Write", "hooks": [{on_edit}]}}]}}}}"#
    );
    let setup = setup_of([(".claude/settings.json", settings)]);
    let found = |name| {
        let found = Applicable::to(&setup, &setup.places.root.join(name));
        let rules = found
            .permissions
            .iter()
            .map(|it| format!("{} {}", it.rule, it.tools.join(",")));
        rules
            .chain(
                found
                    .hooks
                    .iter()
                    .map(|it| format!("{} {}", it.event, it.tools.join(","))),
            )
            .collect::<Vec<_>>()
    };
    assert_eq!(
        found("data/a.json"),
        [
            "Edit(/data/**) Edit,Write",
            "Read Read",
            "PreToolUse Edit,Write"
        ]
    );
    assert_eq!(
        found("src/a.ts"),
        ["Read Read", "PreToolUse Edit", "PostToolUse Write"]
    );
}
