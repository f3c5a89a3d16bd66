//! The interview, driven through a terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::briefs::{self, TEXT};
use crate::support::{Run, Sandbox};

const ENTER: &str = "\r";
const MENU: &str = "What now?";
const CHECKLIST: &str =
    "Release checklist:\r1.\tRun the tests\r2. Bump the version\r3. git tag it and git push";

fn start(sandbox: &Sandbox, arguments: &str) -> PtySession {
    let mut command = sandbox.command(arguments);
    command.env("NO_COLOR", "1");
    spawn_command(command, Some(30_000)).unwrap()
}

#[track_caller]
fn answer(terminal: &mut PtySession, question: &str, keys: &str) {
    terminal.exp_string(question).unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
}

/// Picks the option of the menu that is this far below "Write it".
#[track_caller]
fn pick(terminal: &mut PtySession, position: usize) {
    let keys = "\x1b[B".repeat(position) + ENTER;
    answer(terminal, "Esc to cancel", &keys);
}

/// The keys that put this in place of a line that was filled in.
fn replacement(text: &str) -> String {
    format!("{}{text}\r", "\x7f".repeat(300))
}

#[test]
fn a_pasted_checklist_becomes_a_skill_and_a_command_that_does_the_same() {
    for paste in [
        CHECKLIST.to_owned(),
        format!("\x1b[200~{CHECKLIST}\x1b[201~"),
    ] {
        let sandbox = Sandbox::new();
        let mut terminal = start(&sandbox, "");
        answer(&mut terminal, "What do you keep retyping?", &paste);
        answer(&mut terminal, "git push", ENTER);
        terminal.exp_string("disable-model-invocation").unwrap();
        pick(&mut terminal, 1);
        answer(&mut terminal, "be called?", &replacement("ship"));
        answer(&mut terminal, "skills/ship/SKILL.md", "");
        answer(&mut terminal, MENU, ENTER);
        terminal.exp_string("To do the same from a script").unwrap();
        let command = terminal.exp_eof().unwrap();
        let skill = sandbox.read(".claude/skills/ship/SKILL.md");
        assert!(
            skill.contains("disable-model-invocation: true")
                && skill.contains(&CHECKLIST.replace('\r', "\n")),
            "{skill}"
        );

        let second = Sandbox::new();
        Run::of(second.program("bash").args(["-c", command.trim()]), "").exits(0);
        assert_eq!(second.read(".claude/skills/ship/SKILL.md"), skill);
    }
}

#[test]
fn only_what_is_still_needed_is_asked() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, "new rule api --from 'Use Zod.' --scope project");
    answer(&mut terminal, "Which files is it for?", "src/api/**\r");
    answer(&mut terminal, MENU, ENTER);
    terminal.exp_eof().unwrap();
    assert!(sandbox.read(".claude/rules/api.md").contains("src/api/**"));
}

#[test]
fn escape_or_ctrl_c_writes_nothing() {
    let memory = "new memory --from 'Use tabs.'";
    for (arguments, question, keys) in [
        ("", "retyping?", "\x1b"),
        ("", "retyping?", "half\x03"),
        (memory, MENU, "\x1b"),
        (memory, MENU, "\x03"),
    ] {
        let sandbox = Sandbox::new();
        let before = sandbox.snapshot();
        let mut terminal = start(&sandbox, arguments);
        answer(&mut terminal, question, keys);
        terminal.exp_string("Nothing was written").unwrap();
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn a_refusal_hands_the_answers_back() {
    let sandbox = Sandbox::new().with(".claude/rules/api.md", "Mine.\n");
    let mut terminal = start(&sandbox, "new rule api --from 'Use Zod.' --scope project");
    answer(&mut terminal, "Which files is it for?", "src/api/**\r");
    answer(&mut terminal, "Stop here", ENTER);
    terminal
        .exp_string("claudegen new rule api --from 'Use Zod.' --paths 'src/api/**' --yes")
        .unwrap();
    terminal.exp_string("To keep").unwrap();
}

#[test]
fn several_instructions_are_shown_together_and_undone_together() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    let mut terminal = start(
        &sandbox,
        "new --from 'Never edit data/*.json\nAnswer in at most three sentences.'",
    );
    terminal.exp_string("guards.yaml").unwrap();
    terminal.exp_string("output-styles").unwrap();
    answer(&mut terminal, MENU, ENTER);
    terminal.exp_eof().unwrap();
    assert!(sandbox.has(".claude/guards.yaml"));
    sandbox.ok("undo --yes");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn the_description_and_a_step_can_be_changed() {
    let sandbox = Sandbox::new();
    let mut terminal = start(&sandbox, &format!("new skill job --from '{TEXT}'"));
    pick(&mut terminal, 2);
    answer(
        &mut terminal,
        "what does it do?",
        &replacement("Adds a cron job."),
    );
    terminal
        .exp_string("description: Adds a cron job.")
        .unwrap();
    pick(&mut terminal, 3);
    answer(&mut terminal, "Opening:", ENTER);
    answer(&mut terminal, "Step 1:", &replacement("Write it in Rust."));
    for question in [
        "Step 2:",
        "Step 3:",
        "Step 4:",
        "Constraint 1:",
        "Constraint 2:",
        MENU,
    ] {
        answer(&mut terminal, question, ENTER);
    }
    terminal.exp_eof().unwrap();
    let skill = sandbox.read(".claude/skills/job/SKILL.md");
    assert!(
        skill.contains("1. Write it in Rust.\n2. Register"),
        "{skill}"
    );
    assert!(skill.contains("description: Adds a cron job.\n"), "{skill}");
}

#[test]
fn what_the_editor_saved_is_what_is_written() {
    let sandbox = Sandbox::new().with("~/editor", "echo 'Then rest.' >> \"$1\"");
    let mut command = sandbox.command(&format!("new skill job --from '{TEXT}'"));
    command
        .env("EDITOR", "false")
        .env("VISUAL", "sh ../home/editor");
    let mut terminal = spawn_command(command, Some(30_000)).unwrap();
    // Up from the first option is the last, and with no `claude` that is the editor.
    answer(&mut terminal, "Open it in your editor", "\x1b[A\r");
    terminal.exp_string("Then rest.").unwrap();
    assert!(!sandbox.has(".claude"));
    answer(&mut terminal, MENU, ENTER);
    terminal.exp_eof().unwrap();
    let skill = sandbox.read(".claude/skills/job/SKILL.md");
    assert!(skill.ends_with("Then rest.\n"), "{skill}");
}

#[test]
fn claude_is_offered_when_it_is_on_the_path() {
    let sandbox = briefs::answering(&[briefs::brief()]);
    let mut command = sandbox.command(&format!("new skill --from '{TEXT}'"));
    let path = format!("{}:/usr/bin:/bin", sandbox.path("~/bin").display());
    command.env("PATH", path);
    let mut terminal = spawn_command(command, Some(30_000)).unwrap();
    answer(&mut terminal, "Have Claude redraft it", "\x1b[A\r");
    terminal.exp_string("1 call to Claude").unwrap();
    answer(&mut terminal, MENU, ENTER);
    terminal.exp_eof().unwrap();
    assert!(sandbox.read(briefs::SKILL).contains("nightly work"));
}

#[test]
fn a_command_that_acts_is_shown_with_its_moment_and_takes_a_yes() {
    let arguments = "new hook --from 'run git push when you finish' --scope project";
    let question = "Run `git push` by itself each time Claude finishes?";
    let sandbox = Sandbox::new();

    let mut terminal = start(&sandbox, arguments);
    answer(&mut terminal, question, ENTER);
    terminal.exp_string("Nothing was written").unwrap();
    assert!(!sandbox.has(".claude"));

    let mut terminal = start(&sandbox, arguments);
    answer(&mut terminal, question, "y\r");
    answer(&mut terminal, MENU, ENTER);
    terminal.exp_string("--run 'git push' --yes").unwrap();
    assert!(sandbox.read(".claude/settings.json").contains("git push"));
}
