//! The review that every command passes before it writes.

use crate::support::Sandbox;

const REFUSED: &str = "Claude Code would not obey this";

fn token() -> String {
    format!("ghp_{}", "aB3dE5gH7".repeat(4))
}

#[test]
fn a_hook_that_reads_a_field_its_event_lacks_is_refused_unless_forced() {
    let project = Sandbox::new();
    let new = "new hook h --event PreToolUse --matcher Bash --yes --command \
               'jq -r .tool_input.file_path | grep -q secret && exit 2 || exit 0'";
    project.run(new).exits(1).says(REFUSED);
    assert!(!project.has(".claude"));
    project.ok(&format!("{new} --force")).says("warning:");
}

#[test]
fn what_the_person_may_write_next_is_only_a_warning() {
    let project = Sandbox::new().with(
        ".claude/skills/notes/SKILL.md",
        "---\ndescription: Takes notes.\n---\nTake notes.\n",
    );
    for (new, warning) in [
        (
            "new hook fmt --event PostToolUse --matcher Edit \
             --command '\"$CLAUDE_PROJECT_DIR\"/fmt.sh'",
            "does not exist",
        ),
        ("new mcp notes --command ./server.js", "does not exist"),
        (
            "new subagent editor --from 'Edit the notes.' --skills notes2",
            "no skill `notes2`",
        ),
    ] {
        project.ok(&format!("{new} --yes")).says(warning);
    }
}

#[test]
fn an_error_that_writing_more_would_not_mend_is_refused() {
    let project = Sandbox::new().with(
        ".claude/skills/ship/SKILL.md",
        "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip it.\n",
    );
    let before = project.snapshot();
    for new in [
        "new subagent shipper --from 'Ship the build.' --skills ship",
        "new subagent shipper --from 'Ship the build.' --skills Ship",
        "new skill survey --from 'Survey the code.' --context fork --agent explore",
    ] {
        project.run(&format!("{new} --yes")).exits(1).says(REFUSED);
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
fn a_new_secret_is_refused_only_in_a_shared_file() {
    let project = Sandbox::new();
    let new = format!("new memory --from 'The CI token is {}' --yes", token());
    project.run(&new).exits(1).says("seems to hold a secret");
    project.ok(&format!("{new} --scope local"));
    project.ok(&format!("{new} --scope user"));
    assert!(!project.has("CLAUDE.md"));
}

#[test]
fn a_fix_that_uncovers_further_errors_is_still_made() {
    let settings = r#"{"permissions": {"deny": ["Bash(rm"],}}"#;
    let project = Sandbox::new().with(".claude/settings.json", settings);
    project.run("check --unsafe-fixes --yes").says("Fixed");
    assert!(!project.read(".claude/settings.json").contains(",}"));
}
