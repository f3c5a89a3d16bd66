//! The interview, driven through a terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::support::{Run, Sandbox};

const ENTER: &str = "\r";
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
        answer(&mut terminal, "What should it become?", ENTER);
        answer(
            &mut terminal,
            "What should it be called?",
            &format!("{}ship\r", "\x7f".repeat(40)),
        );
        for question in [
            "what does it do?",
            "Should only you be able to start this?",
            "Who is it for?",
            "Go ahead?",
        ] {
            answer(&mut terminal, question, ENTER);
        }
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
    answer(&mut terminal, "Go ahead?", ENTER);
    terminal.exp_eof().unwrap();
    assert!(sandbox.read(".claude/rules/api.md").contains("src/api/**"));
}

#[test]
fn escape_ctrl_c_or_no_writes_nothing() {
    let memory = "new memory --from 'Use tabs.'";
    let confirmed = "new memory --from 'Use tabs.' --scope project";
    for (arguments, question, keys) in [
        ("", "retyping?", "\x1b"),
        ("", "retyping?", "half\x03"),
        (memory, "Who is it for?", "\x1b"),
        (confirmed, "Go ahead?", "\x03"),
        (confirmed, "Go ahead?", "n\r"),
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
    terminal
        .exp_string("claudegen new rule api --from 'Use Zod.' --paths 'src/api/**' --yes")
        .unwrap();
    terminal.exp_string("To keep").unwrap();
}

#[test]
fn several_instructions_are_taken_one_at_a_time() {
    let sandbox = Sandbox::new();
    let mut terminal = start(
        &sandbox,
        "new --from 'Never edit data/*.json\nAnswer in at most three sentences.'",
    );
    answer(&mut terminal, "one at a time?", ENTER);
    terminal
        .exp_string("1 of 2: Never edit data/*.json")
        .unwrap();
    answer(&mut terminal, "What should it become?", "\x03");
    terminal.exp_string("Nothing was written").unwrap();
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
    answer(&mut terminal, "Go ahead?", ENTER);
    terminal.exp_string("--run 'git push' --yes").unwrap();
    assert!(sandbox.read(".claude/settings.json").contains("git push"));
}
