//! Blueprints in a project or in user scope, `claudegen blueprints`, and how a workflow's is
//! picked.

use std::path::Path;

use crate::support::Sandbox;

const MANIFEST: &str = ".claude/blueprints/skill/ours/blueprint.yaml";
const BODY: &str = ".claude/blueprints/skill/ours/body.tera";
const USE_IT: &str = "new skill a --blueprint ours --from 'Count the rows.' --yes";

fn with_blueprint(manifest: &str, body: &str) -> Sandbox {
    Sandbox::new()
        .with(MANIFEST, format!("summary: Ours\n{manifest}\n"))
        .with(BODY, body)
}

/// A project with the stored sample, as `save` writes each of its files.
pub fn with_stored_sample(save: fn(String) -> String) -> Sandbox {
    let sandbox = Sandbox::new();
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/blueprints-1");
    for entry in ignore::Walk::new(&top)
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let name = format!(
            ".claude/blueprints/{}",
            entry.path().strip_prefix(&top).unwrap().display()
        );
        sandbox.write(
            &name,
            save(
                std::fs::read_to_string(entry.path())
                    .unwrap()
                    .replace("\r\n", "\n"),
            ),
        );
    }
    sandbox
}

#[test]
fn the_stored_sample_works_however_it_was_saved() {
    for save in [
        |text| text,
        |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ] {
        let sandbox = with_stored_sample(save);
        sandbox
            .ok("blueprints")
            .says("(project) A runbook for one of our services");
        sandbox
            .run("new skill restart --from 'Runbook: restart the pods.' --yes")
            .exits(2)
            .says("--set service=VALUE");
        sandbox
            .ok(
                "new skill restart --from 'Runbook: {{ x }}' --set service=billing --set \
             contacts=ops --yes",
            )
            .says("It follows the blueprint in .claude/blueprints/skill/runbook.")
            .says("Link it from the on-call page.");
        let skill = sandbox.read(".claude/skills/restart/SKILL.md");
        let expected = "  service: billing\n---\n\n# Restart (billing, silver)\n\nRunbook: {{ \
         x }}\n\n- Ask ops\n";
        assert!(skill.ends_with(expected), "{skill}");
        assert_eq!(
            sandbox.read(".claude/skills/restart/references/levels.md"),
            "Copied as it is: {{ level }}\n"
        );
        assert_eq!(
            sandbox.read_json(".claude/settings.json")["permissions"]["ask"][0],
            "Bash(kubectl delete *)"
        );
        sandbox
            .ok("new hook --blueprint journal --yes")
            .says("the blueprint adds hooks.PostToolUse");
        assert!(
            sandbox
                .read(".claude/hooks/journal.sh")
                .ends_with("/journal.log\"\n")
        );
    }
}

#[test]
fn the_project_overrides_the_user_who_overrides_what_is_built_in() {
    let sandbox = Sandbox::new();
    for (scope, top) in [("user", "~/.claude"), ("project", ".claude")] {
        sandbox.ok(&format!(
            "blueprints eject skill/procedure --scope {scope} --yes"
        ));
        sandbox.write(
            &format!("{top}/blueprints/skill/procedure/body.tera"),
            format!("{scope}: {{{{ text }}}}"),
        );
        sandbox.ok(&format!(
            "new skill by-{scope} --from 'Count the rows.' --yes"
        ));
        assert!(
            sandbox
                .read(&format!(".claude/skills/by-{scope}/SKILL.md"))
                .ends_with(&format!("{scope}: Count the rows.\n"))
        );
        sandbox
            .ok("blueprints show procedure")
            .says(&format!("{scope}: {{{{ text }}}}"));
    }
    sandbox
        .run("blueprints eject skill procedure --yes")
        .exits(1)
        .says("conflict");
    sandbox
        .run("blueprints show general")
        .exits(2)
        .says("hook/general or subagent/general");
    sandbox.ok("blueprints eject auditor --as strict --yes");
    let manifest = sandbox.read(".claude/blueprints/subagent/strict/blueprint.yaml");
    assert!(
        manifest.contains("fields:") && !manifest.contains("cues"),
        "{manifest}"
    );
}

#[test]
fn a_fault_is_named_with_its_file_and_line() {
    for (manifest, body, place, problem) in [
        (
            "",
            "a\n{% if titel %}b{% endif %}",
            "body.tera, line 2",
            "did you mean `title`?",
        ),
        ("", "a\n\n{{ text", "body.tera, line 3", ""),
        ("", "a\n{{ text | shout }}", "body.tera, line 2", "shout"),
        (
            "fields:\n  model: { answer: modle }",
            "a",
            "blueprint.yaml, line 3",
            "`modle`",
        ),
        (
            "fields:\n  effort: utmost",
            "a",
            "blueprint.yaml, line 3",
            "one of low",
        ),
        (
            "fields:\n  tools: [Read]",
            "a",
            "blueprint.yaml, line 3",
            "no field `tools`",
        ),
        (
            "when:\n  - { given: nothing }",
            "a",
            "blueprint.yaml, line 3",
            "`nothing`",
        ),
        (
            "destination: /tmp",
            "a",
            "blueprint.yaml, line 2",
            "unknown field",
        ),
        (
            "questions:\n  - { key: name, ask: Where?, default: ../up }",
            "a",
            "blueprint.yaml, line 3",
            "taken",
        ),
    ] {
        let sandbox = with_blueprint(manifest, body);
        sandbox
            .run(USE_IT)
            .exits(1)
            .says(&format!("skill/ours/{place}: "))
            .says(problem);
        sandbox.run("blueprints").exits(1).says(place);
        sandbox.ok("new skill b --from 'Count the rows.' --yes");
    }
}

#[test]
fn a_broken_override_is_not_passed_over_for_the_original() {
    let sandbox = Sandbox::new().with(
        ".claude/blueprints/skill/procedure/blueprint.yaml",
        "summary: [",
    );
    sandbox
        .run("new skill a --from 'Count the rows.' --yes")
        .exits(1)
        .says("procedure/blueprint.yaml, line");
    sandbox
        .ok("new skill a --context fork --from 'Count the rows.' --yes")
        .says("passed over");
}

#[cfg(unix)]
#[test]
fn a_link_brings_in_no_file_from_elsewhere() {
    let sandbox = with_blueprint("", "{{ text }}").with(".env", "PRIVATE");
    std::os::unix::fs::symlink(
        sandbox.path(".env"),
        sandbox.path(".claude/blueprints/skill/ours/notes.md"),
    )
    .unwrap();
    sandbox
        .run(USE_IT)
        .exits(1)
        .says("leads out of the blueprint");
    sandbox
        .run("blueprints show ours")
        .exits(1)
        .never_says("PRIVATE");
}

#[test]
fn nothing_is_granted_or_run_unseen() {
    for grant in [
        "settings: { permissions: { allow: [Bash] } }",
        "fields: { allowed-tools: Bash }",
    ] {
        let sandbox = with_blueprint(grant, "{{ text }}");
        let before = sandbox.snapshot();
        sandbox.run(USE_IT).exits(1).says("Bash").says("--force");
        assert_eq!(sandbox.snapshot(), before);
        sandbox
            .ok(&format!("{USE_IT} --force"))
            .says("the blueprint adds");
    }
    let sandbox = with_blueprint("when: [{}]", "Now: !`date`\n{{ text }}");
    sandbox
        .run("new skill a --from 'Count the rows.' --yes")
        .exits(1)
        .says("!`date`")
        .says("--blueprint ours");
    sandbox.ok(USE_IT).says("!`date`");
}

#[test]
fn the_text_picks_a_workflows_pattern() {
    let sandbox = Sandbox::new();
    for (text, pattern) in [
        ("Triage each open ticket", "classify"),
        ("Read all our services and describe them", "fan-out"),
        ("Find bugs and adversarially verify them", "verify"),
        ("Generate three plans, judge them in pairs", "tournament"),
        ("Brainstorm slogans and discard the weak", "filter"),
        ("一直修到测试通过，直到没有错误", "loop"),
    ] {
        let drafted = sandbox
            .ok(&format!(
                "new workflow w --from '{text}' --dry-run --format json"
            ))
            .json();
        assert_eq!(drafted["blueprint"], pattern, "{text}");
    }
}

#[test]
fn every_command_in_the_skill_for_claude_works() {
    let sandbox = Sandbox::new().with("src/api/a.ts", "");
    sandbox.ok("new skill claudegen --yes");
    sandbox.ok("test claudegen --strict");
    let skill = sandbox.read(".claude/skills/claudegen/SKILL.md");
    let commands: Vec<_> = skill
        .lines()
        .filter_map(|line| line.trim().strip_prefix("claudegen "))
        .collect();
    assert!(commands.len() >= 7, "{skill}");
    let (_, here_document) = skill.split_once("<<'EOF'").unwrap();
    let (brief, _) = here_document.split_once("EOF").unwrap();
    for command in commands {
        let run = sandbox.run_with_input(command.trim_end_matches("<<'EOF'"), brief);
        assert!(run.exits(0).json().is_object(), "{command}");
    }
}
