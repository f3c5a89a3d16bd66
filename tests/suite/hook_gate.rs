//! A command that was only read from prose runs by itself only if it is harmless and ordered.

use serde_json::json;

use crate::support::{Run, Sandbox};

const SETTINGS: &str = ".claude/settings.json";

fn project() -> Sandbox {
    let scripts = json!({"scripts": {
        "test": "jest",
        "lint": "eslint .",
        "check": "tsc && npm run sync",
        "sync": "git push",
    }});
    Sandbox::new().with("package.json", scripts.to_string())
}

fn new_hook(sandbox: &Sandbox, text: &str, flags: &str) -> Run {
    let text = shlex::try_quote(text).unwrap();
    sandbox.run(&format!("new hook --from {text} {flags} --yes"))
}

/// The values of one flag in all the hooks that were written.
fn values_of(flag: &str, sandbox: &Sandbox) -> Vec<String> {
    if !sandbox.has(SETTINGS) {
        return Vec::new();
    }
    let settings = sandbox.read_json(SETTINGS);
    let events = settings["hooks"].as_object().unwrap().values();
    let mut values = Vec::new();
    for group in events.flat_map(|groups| groups.as_array().unwrap()) {
        let args = group["hooks"][0]["args"].as_array();
        for pair in args.map_or(&[][..], Vec::as_slice).windows(2) {
            if pair[0] == flag {
                values.push(pair[1].as_str().unwrap().to_owned());
            }
        }
    }
    for pair in sandbox.guards().concat().windows(2) {
        if pair[0] == flag {
            values.push(pair[1].clone());
        }
    }
    values
}

#[test]
fn what_a_text_bans_or_keeps_for_the_person_never_runs() {
    for text in [
        "when you finish, leave npm publish to me",
        "I'll run terraform apply myself after you're done",
        "never npm publish when you finish",
        "stop running git commit after every edit",
        "git push is my job, so just say when you are finished",
        "you keep running git push when you're done and I hate it",
        "don't run the tests when you finish",
        "no need to lint after each edit",
        "skip the tests before you commit",
        "I run npm test myself when you're done",
        "don't run prettier after every edit",
        "never run git pull at the start of a session",
        "don't add the current branch to every prompt",
        "on every prompt remind Claude not to run git status",
        "notify me when you're done so that I can run git push",
        "完成后不要运行测试",
        "做完之后告诉我，npm publish 我自己来",
        "每次編輯後不要執行 prettier",
        "終わったら git push しないで",
        "끝나면 git push 하지 마세요",
        "no ejecutes git push cuando termines",
        "ne lance pas npm test quand tu as fini",
        "führe git push nicht aus, wenn du fertig bist",
        "не запускай npm publish, когда закончишь",
    ] {
        for flags in ["", "--blueprint before-stop", "--blueprint session-context"] {
            let sandbox = project();
            new_hook(&sandbox, text, flags);
            assert_eq!(values_of("--run", &sandbox), [""; 0], "{text} {flags}");
        }
    }
}

#[test]
fn a_ban_becomes_a_guard() {
    for (text, command) in [
        (
            "don't run git push, just tell me when you're done",
            "git push",
        ),
        ("不要自动 git push，等我确认", "git push"),
        (
            "never run npm publish. Tell me when you finish",
            "npm publish",
        ),
        (
            "do not run terraform apply, let me know once you are done",
            "terraform apply",
        ),
    ] {
        let sandbox = project();
        new_hook(&sandbox, text, "").exits(0);
        let guarded = [
            values_of("--no-run", &sandbox),
            values_of("--ask-run", &sandbox),
        ];
        assert_eq!(guarded.concat(), [command], "{text}");
        assert_eq!(values_of("--run", &sandbox), [""; 0], "{text}");
    }
}

#[test]
fn an_order_for_what_is_not_harmless_takes_the_flag() {
    for (text, command) in [
        ("run git push when you finish", "git push"),
        (
            "run `npm run test-and-deploy` before you finish",
            "npm run test-and-deploy",
        ),
        ("run `npm run check` before you finish", "npm run check"),
        (
            "run `git status > status.txt` before you finish",
            "git status > status.txt",
        ),
        (
            "run `find . -name x -delete` before every git commit",
            "find . -name x -delete",
        ),
        ("run git pull at the start of every session", "git pull"),
        ("run `git fetch` on every prompt", "git fetch"),
    ] {
        let sandbox = project();
        let before = sandbox.snapshot();
        new_hook(&sandbox, text, "")
            .exits(2)
            .says("by itself")
            .says("--run");
        assert_eq!(sandbox.snapshot(), before, "{text}");
        new_hook(&sandbox, text, &format!("--run '{command}'")).exits(0);
        assert_eq!(values_of("--run", &sandbox), [command]);
    }
}

#[test]
fn a_plain_order_for_a_check_needs_no_flag() {
    for (text, command) in [
        ("run the tests before you finish", "npm run test"),
        ("don't finish until npm test passes", "npm test"),
        ("don't forget to run make lint before git push", "make lint"),
        (
            "run npm test before you finish, and never run git push",
            "npm test",
        ),
        (
            "add the current branch to every prompt",
            "git branch --show-current",
        ),
        ("提交前运行 npm test", "npm test"),
        ("每次编辑后运行 ruff format", "ruff format {file}"),
    ] {
        let sandbox = project();
        new_hook(&sandbox, text, "").exits(0);
        assert_eq!(values_of("--run", &sandbox), [command], "{text}");
    }
}

#[test]
fn a_file_that_the_text_bans_is_not_shown() {
    for (text, shown) in [
        ("never show .env at the start of a session", &[][..]),
        (
            "show TODO.md at the start of every session, and never read .env",
            &["TODO.md"],
        ),
    ] {
        let sandbox = project();
        new_hook(&sandbox, text, "");
        assert_eq!(values_of("--file", &sandbox), shown, "{text}");
    }
}

#[test]
fn a_person_s_own_blueprint_passes_the_same_gate() {
    for manifest in [
        "hook: { action: before-stop, events: { Stop: '' }, needs: { run: Which } }",
        "hook: { events: { Stop: '' } }\nfields: { command: { answer: text } }",
        "settings: { hooks: { Stop: [hooks: [{ type: command, command: { answer: text } }]] } }",
    ] {
        let file = ".claude/blueprints/hook/mine/blueprint.yaml";
        let sandbox = project().with(file, format!("summary: Mine\n{manifest}\n"));
        new_hook(&sandbox, "git push", "--blueprint mine")
            .exits(2)
            .says("by itself");
        assert!(!sandbox.has(SETTINGS));
    }
}

#[test]
fn a_guard_blueprint_from_the_first_release_is_still_a_guard() {
    let file = ".claude/blueprints/hook/guard/blueprint.yaml";
    let sandbox = project().with(file, "summary: Mine\nwhen:\n  - { stance: deny }\n");
    new_hook(&sandbox, "never edit data/*.json", "").exits(0);
    assert_eq!(values_of("--no-edit", &sandbox)[0], "data/*.json");
}

#[test]
fn check_reports_a_hook_that_pushes_by_itself() {
    let sandbox = project();
    sandbox.ok("new hook sync --blueprint before-stop --run 'npm test && env A=1 git push' --yes");
    sandbox
        .run("check")
        .says("pushes by itself")
        .says("claudegen remove sync");
}
