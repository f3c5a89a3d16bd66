//! The guards file, from `new hook` to `remove`, and as the handler reads it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const GUARDS: &str = ".claude/guards.yaml";
const SETTINGS: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";
const BY_HAND: &str = "\n  # Ours.\n  mine:\n    no-run: yarn # Slow.\n";

fn guarded() -> Sandbox {
    let sandbox = Sandbox::new().with("data/a.json", "1");
    sandbox.ok("new hook data --from 'never edit data/*.json' --yes");
    sandbox.ok("new hook npm --no-run npm --yes");
    sandbox
}

/// As the client calls the handler in a session that started in `folder`.
fn call_in(sandbox: &Sandbox, folder: &str, event: &str, tool: &str, input: Value) -> Run {
    let cwd = sandbox.path(folder);
    let event = json!({
        "hook_event_name": event,
        "session_id": "s",
        "tool_use_id": "1",
        "cwd": cwd,
        "tool_name": tool,
        "tool_input": input,
    });
    let mut command = sandbox.command("guard --from-files");
    Run::of(command.env("CLAUDE_PROJECT_DIR", cwd), event.to_string()).exits(0)
}

fn before(sandbox: &Sandbox, command: &str) -> Run {
    call_in(
        sandbox,
        "",
        "PreToolUse",
        "Bash",
        json!({"command": command}),
    )
}

fn after(sandbox: &Sandbox) -> Run {
    call_in(sandbox, "", "PostToolUse", "Bash", json!({}))
}

fn decision(run: &Run) -> String {
    let reply: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
    let decision = reply["hookSpecificOutput"]["permissionDecision"].as_str();
    decision.unwrap_or("pass").to_owned()
}

/// How many groups the file has before a call, after it and after its failure.
fn handlers(sandbox: &Sandbox, settings: &str) -> [usize; 3] {
    let hooks = &sandbox.read_json(settings)["hooks"];
    ["PreToolUse", "PostToolUse", "PostToolUseFailure"]
        .map(|event| hooks[event].as_array().map_or(0, Vec::len))
}

fn forget_records(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
}

#[test]
fn guards_share_one_handler_which_goes_with_the_last() {
    for order in [["data", "npm"], ["npm", "data"]] {
        let sandbox = guarded();
        assert!(sandbox.read(GUARDS).ends_with(
            "guards:\n  data:\n    from: \"never edit data/*.json\"\n    \
             no-edit: \"data/*.json\"\n\n  npm:\n    no-run: npm\n"
        ));
        assert_eq!(sandbox.read(".gitignore"), format!("{LOCAL}\n"));
        sandbox
            .ok("new hook npm --no-run npm --yes")
            .says("Nothing to do");
        sandbox.ok("check");
        sandbox.ok("test");
        sandbox.ok(&format!("remove {} --yes", order[0]));
        assert_eq!(handlers(&sandbox, SETTINGS), [1; 3]);
        assert_eq!(handlers(&sandbox, LOCAL), [1; 3]);
        sandbox.ok(&format!("remove {} --yes", order[1]));
        assert!(!sandbox.has(SETTINGS) || !sandbox.read(SETTINGS).contains("hooks"));
        for file in [GUARDS, LOCAL, ".gitignore"] {
            assert!(!sandbox.has(file), "{file}: {}", sandbox.read(file));
        }
    }
}

#[test]
fn a_guard_added_by_hand_holds_at_once_and_outlasts_undo_and_remove() {
    for taking_back in ["undo", "remove data --yes"] {
        let sandbox = Sandbox::new();
        sandbox.ok("new hook data --no-edit data/ --yes");
        sandbox.write(GUARDS, sandbox.read(GUARDS) + BY_HAND);
        assert_eq!(decision(&before(&sandbox, "yarn add x")), "deny");
        sandbox.ok(taking_back);
        let text = sandbox.read(GUARDS);
        assert!(text.ends_with(&format!("guards:{BY_HAND}")), "{text}");
        assert_eq!(handlers(&sandbox, SETTINGS), [1; 3], "{taking_back}");
        assert_eq!(handlers(&sandbox, LOCAL), [1; 3], "{taking_back}");
        assert!(sandbox.has(".gitignore") && !sandbox.read(SETTINGS).contains("data"));
        sandbox.ok("remove mine --yes");
        assert!(!sandbox.has(SETTINGS) && !sandbox.has(LOCAL));
    }
}

#[test]
fn the_handler_fails_closed_while_any_guard_is_strict() {
    let sandbox = guarded();
    let lenient = sandbox.read(SETTINGS);
    sandbox.ok("new hook env --no-read .env --strict --yes");
    for settings in [SETTINGS, LOCAL] {
        assert_eq!(handlers(&sandbox, settings), [1; 3]);
        assert!(sandbox.read(settings).contains("onFailure"));
    }
    sandbox.ok("remove env --yes");
    assert_eq!(sandbox.read(SETTINGS), lenient);
}

#[test]
fn one_call_answers_for_every_scope_from_any_folder() {
    let sandbox = guarded().with("web/.claude/skills/.keep", "");
    sandbox.ok("new hook mine --ask-run 'git push' --scope local --yes");
    sandbox.ok("new hook all --no-read .env --scope user --yes");
    for (command, expected) in [
        ("rm ../data/a.json", "deny"),
        ("touch data/a.json", "pass"),
        ("git push", "ask"),
        ("git push && npm i", "deny"),
        ("cat .env", "deny"),
    ] {
        let run = call_in(
            &sandbox,
            "web",
            "PreToolUse",
            "Bash",
            json!({"command": command}),
        );
        assert_eq!(decision(&run), expected, "{command}");
    }
}

#[test]
fn changing_the_guards_asks_the_person() {
    let sandbox = guarded();
    for (command, expected) in [
        ("sed -i /npm/d .claude/guards.yaml", "ask"),
        ("cd .claude && : > guards.local.yaml", "ask"),
        ("echo > ~/.claude/guards.yaml", "ask"),
        ("rm -rf .claude", "ask"),
        ("claudegen remove npm --yes", "ask"),
        ("claudegen remove some-skill --yes", "pass"),
        ("cat .claude/guards.yaml", "pass"),
    ] {
        assert_eq!(decision(&before(&sandbox, command)), expected, "{command}");
    }
    let write = json!({"file_path": sandbox.path(GUARDS), "content": ""});
    let run = call_in(&sandbox, "", "PreToolUse", "Write", write);
    assert_eq!(decision(&run), "ask");
}

#[test]
fn a_call_that_also_empties_the_guards_file_hides_nothing() {
    let sandbox = guarded();
    before(&sandbox, "./opaque");
    sandbox.write(GUARDS, "guards:\n");
    sandbox.write("data/a.json", "22");
    after(&sandbox)
        .says("data/a.json was changed")
        .says("guards.yaml was changed");
}

#[test]
fn the_tripwire_sees_new_folders_beside_those_that_it_remembers() {
    let sandbox = guarded().with("a/b/old.lock", "1").with("a/c/x.txt", "");
    sandbox.ok("new hook locks --no-edit '*.lock' --yes");
    sandbox.ok("new hook modules --no-edit node_modules/pinned/ --yes");
    // A folder is remembered only once it has been at rest.
    for folder in ["", "a", "a/b", "a/c"] {
        let folder = fs::File::open(sandbox.path(folder));
        let _ = folder.and_then(|it| it.set_modified(std::time::UNIX_EPOCH));
    }
    before(&sandbox, "./opaque");
    assert_eq!(after(&sandbox).stdout, "");
    before(&sandbox, "./opaque");
    for file in ["a/b/old.lock", "a/c/d/new.lock", "node_modules/x/y.lock"] {
        sandbox.write(file, "22");
    }
    after(&sandbox)
        .says("a/b/old.lock was changed, a/c/d/new.lock was created during")
        .never_says("y.lock")
        .never_says("data/");
}

#[test]
fn a_broken_guard_is_told_and_the_others_hold() {
    let sandbox = guarded();
    sandbox.write(
        GUARDS,
        sandbox.read(GUARDS).replace("no-edit: \"", "no-edit: *"),
    );
    for (command, expected) in [("npm i", "deny"), ("ls", "pass")] {
        let run = before(&sandbox, command);
        assert_eq!(decision(&run), expected);
        let notice = run.json()["systemMessage"].to_string();
        assert!(
            notice.contains("guards.yaml, line 6: in the guard `data`"),
            "{notice}"
        );
    }
    sandbox.run("check").exits(1).says("guards-file-broken");
    sandbox
        .run("pack kit --out ../kit --yes")
        .exits(1)
        .says("line 6");
    sandbox.ok("remove data --yes");
    assert_eq!(before(&sandbox, "ls").stdout, "");
}

#[test]
fn a_missing_file_is_told_even_beside_other_guards() {
    let sandbox = guarded();
    sandbox.ok("new hook all --no-read .env --scope user --yes");
    fs::remove_file(sandbox.path(GUARDS)).unwrap();
    for _ in 0..2 {
        let notice = before(&sandbox, "ls").json()["systemMessage"].to_string();
        assert!(notice.contains("guards.yaml is missing"), "{notice}");
    }
    sandbox.run("check").exits(1).says("guards-file-missing");
    // As on a branch that has no guards.
    fs::remove_file(sandbox.path(SETTINGS)).unwrap();
    before(&sandbox, "ls").says("settings.local.json starts the guards");
    assert_eq!(before(&sandbox, "ls").stdout, "");
}

#[test]
fn check_gives_a_file_its_handlers() {
    let sandbox = Sandbox::new().with(GUARDS, format!("guards:{BY_HAND}"));
    sandbox.run("check").exits(1).says("guards-handler-missing");
    sandbox.ok("check --unsafe-fixes --yes");
    assert_eq!(handlers(&sandbox, SETTINGS), [1; 3]);
}

#[test]
fn a_plugin_gets_the_chosen_guards_and_a_handler_for_its_own_file() {
    let sandbox = guarded();
    sandbox
        .ok("pack kit --only data --out kit --yes")
        .says("the packed guard's hook enforces these");
    let packed = sandbox.read("kit/guards.yaml");
    assert!(packed.contains("data/*.json") && !packed.contains("npm"));
    assert_eq!(handlers(&sandbox, "kit/hooks/hooks.json"), [1; 3]);
    assert!(
        sandbox
            .read("kit/hooks/hooks.json")
            .contains("${CLAUDE_PLUGIN_ROOT}/guards.yaml")
    );
    sandbox.ok("-C kit test");
    sandbox.ok("-C kit new hook curl --no-run curl --yes");
    assert_eq!(handlers(&sandbox, "kit/hooks/hooks.json"), [1; 3]);
    sandbox.ok("-C kit test curl");
}

#[test]
fn deploy_merges_guards_by_name() {
    const LIVE: &str = "~/.claude/guards.yaml";
    let sandbox = Sandbox::new();
    let deploy = |command: &str, flags: &str| {
        sandbox.write(
            "dots/guards.yaml",
            format!("guards:\n  team:\n    no-run: {command}\n"),
        );
        sandbox.run(&format!("deploy dots --yes {flags}"))
    };
    sandbox.ok("new hook mine --no-run yarn --scope user --yes");
    let own = sandbox.read(LIVE);
    for command in ["npm", "npx"] {
        deploy(command, "").exits(0);
        let expected = format!("{own}\n  team:\n    no-run: {command}\n");
        assert_eq!(sandbox.read(LIVE), expected);
    }
    assert_eq!(handlers(&sandbox, "~/.claude/settings.json"), [1; 3]);
    sandbox.write(LIVE, sandbox.read(LIVE).replace("npx", "bun"));
    deploy("pnpm", "").exits(1);
    deploy("pnpm", "--keep").exits(0);
    assert!(sandbox.read(LIVE).contains("bun"));
    sandbox.write(LIVE, &own);
    deploy("pnpm", "").exits(0).says("--restore");
    assert_eq!(sandbox.read(LIVE), own);
}

#[test]
fn inline_guards_of_the_first_release_keep_working_beside_the_file() {
    let released = include_str!("../stored/inline-guards-1/settings.json");
    let tests = include_str!("../stored/inline-guards-1/data.json");
    let sandbox = Sandbox::new()
        .with(SETTINGS, released)
        .with(".claude/evals/hooks/data.json", tests);
    sandbox.ok("new hook npm --no-run npm --yes");
    assert!(sandbox.read(SETTINGS) == released && !sandbox.has(GUARDS));
    sandbox.ok("new hook env --no-read .env --yes");
    sandbox.ok("check");
    sandbox.ok("test");
    sandbox.ok("context data/a.json").says("--name data");
    sandbox.ok("context .env").says("for env");
    sandbox.ok("pack kit --out kit --yes");
    assert!(sandbox.read("kit/hooks/hooks.json").contains("data/*.json"));
    forget_records(&sandbox);
    sandbox.ok("remove env --yes --force");
    assert_eq!(sandbox.read(SETTINGS), released);

    sandbox.ok("new hook npm --no-run npm --reason slow --yes --force");
    assert!(sandbox.read(GUARDS).contains("slow") && !sandbox.read(SETTINGS).contains("no-run"));
    sandbox.ok("remove data --yes --force");
    assert!(!sandbox.read(SETTINGS).contains("data/"));
    assert_eq!(handlers(&sandbox, SETTINGS), [1; 3]);
}
