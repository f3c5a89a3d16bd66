//! `undo` and `remove` in a project that has moved on: later edits, other branches, clones.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

const SETTINGS: &str = ".claude/settings.json";
const ADD_LINE: &str = "new memory tabs --from 'Use tabs.' --yes";
const SKILL: &str = "---\ndescription: Plot a chart from a table\n---\nPlot it.\n";
const RELEASE: &str = "\n## How to release\n\n\
    1. Bump the version in package.json.\n\
    2. Write the changelog entry for it.\n\
    3. Run `npm test` and wait for it to pass.\n\
    4. Tag the commit with the version.\n\
    5. Run `npm publish` from a clean checkout.\n\
    6. Announce the release in the team channel.\n";

fn steps(sandbox: &Sandbox) -> usize {
    let list = sandbox.ok("undo --list --format json").json();
    list["steps"].as_array().unwrap().len()
}

fn append(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(name, sandbox.read(name) + text);
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let mut git = sandbox.program("git");
    git.args(["-c", "user.name=t", "-c", "user.email=t@example.test"]);
    Run::of(git.args(arguments.split(' ')), "").exits(0);
}

fn forget_records(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
}

/// The folder of our records on a project, or on user scope.
fn records_of(sandbox: &Sandbox, folder: &std::path::Path) -> PathBuf {
    let hash = xxhash_rust::xxh3::xxh3_64(folder.as_os_str().as_encoded_bytes());
    sandbox.path(&format!("~/.local/state/claudegen/projects/{hash:016x}"))
}

#[test]
fn undo_in_a_package_never_takes_back_a_step_of_the_root() {
    for is_folder_deleted in [false, true] {
        let sandbox = Sandbox::new().with("web/.claude/settings.json", "{}");
        sandbox.ok(ADD_LINE);
        sandbox.ok("-C web new hook data --no-edit a.ts --yes");
        sandbox.ok("-C web remove data --yes");
        if is_folder_deleted {
            fs::remove_dir(sandbox.path("web/.claude")).unwrap();
        }
        sandbox.ok("-C web undo").says("remove hook data");
        assert!(sandbox.read("web/.claude/settings.json").contains("guard"));
        assert!(sandbox.has("CLAUDE.md"));
    }
}

#[test]
fn on_another_branch_undo_keeps_the_step_and_that_branchs_lines() {
    let sandbox = Sandbox::new().with("CLAUDE.md", "# Notes\n");
    for command in [
        "init -b main",
        "add .",
        "commit -m notes",
        "switch -c feature",
    ] {
        git(&sandbox, command);
    }
    sandbox.ok(ADD_LINE);
    let written = sandbox.read("CLAUDE.md");
    git(&sandbox, "commit -am tabs");
    git(&sandbox, "switch main");
    for theirs in ["# Notes\n", "# Mine\n\n- Use tabs.\n", &written] {
        sandbox.write("CLAUDE.md", theirs);
        sandbox.run("undo").exits(1).says("the branch feature");
        assert_eq!(sandbox.read("CLAUDE.md"), theirs);
    }
    // A branch that starts where the step's own is has the step too.
    git(&sandbox, "switch -f -c next feature");
    sandbox.ok("undo");
    assert_eq!(sandbox.read("CLAUDE.md"), "# Notes\n");
}

#[test]
fn one_detached_checkout_is_not_taken_for_another() {
    let sandbox = Sandbox::new().with("CLAUDE.md", "# Notes\n");
    for command in ["init -b main", "add .", "commit -m a", "switch --detach"] {
        git(&sandbox, command);
    }
    sandbox.ok(ADD_LINE);
    let theirs = sandbox.read("CLAUDE.md") + "- Be brief.\n";
    git(&sandbox, "switch -f main");
    sandbox.write("CLAUDE.md", &theirs);
    git(&sandbox, "commit -am b");
    git(&sandbox, "switch --detach");
    sandbox.run("undo").exits(1).says("switch back");
    assert_eq!(sandbox.read("CLAUDE.md"), theirs);
}

#[test]
fn a_step_that_is_stashed_away_is_not_dropped() {
    let sandbox = Sandbox::new();
    sandbox.ok(ADD_LINE);
    fs::remove_file(sandbox.path("CLAUDE.md")).unwrap();
    sandbox.run("undo").exits(1).says("--skip");
    assert_eq!(steps(&sandbox), 1);
}

#[test]
fn a_split_is_undone_around_later_lines() {
    let sandbox = Sandbox::new().with("CLAUDE.md", format!("# Notes\n\nUse tabs.\n{RELEASE}"));
    sandbox.ok("split --accept how-release --yes");
    let split = sandbox.read("CLAUDE.md");
    let edited = split.replace(
        "# Notes\n\nUse tabs.\n",
        "# Team notes\n\nUse tabs.\nBe brief.\n",
    );
    sandbox.write("CLAUDE.md", edited);
    sandbox.ok("undo");
    let merged = format!("# Team notes\n\nUse tabs.\nBe brief.\n{RELEASE}");
    assert_eq!(sandbox.read("CLAUDE.md"), merged);
    assert!(!sandbox.has(".claude"));
}

#[test]
fn a_fix_is_undone_around_later_lines_but_not_over_them() {
    let file = ".claude/skills/plot/SKILL.md";
    let misspelt = SKILL.replace("description", "descripton");
    let sandbox = Sandbox::new().with(file, &misspelt);
    sandbox.ok("check --fix --unsafe-fixes --yes");
    sandbox.write(file, SKILL.replace("chart", "graph"));
    sandbox.run("undo").exits(1).says("--skip");
    sandbox.write(file, format!("{SKILL}Label the axes.\n"));
    sandbox.ok("undo");
    assert_eq!(sandbox.read(file), misspelt + "Label the axes.\n");
}

#[test]
fn a_local_file_that_stays_is_still_ignored() {
    for command in ["undo", "remove box --scope local --yes"] {
        for remaining in ["CLAUDE.local.md", "web/CLAUDE.local.md"] {
            let sandbox = Sandbox::new().with("CLAUDE.local.md", "");
            sandbox.ok("new memory box --scope local --from 'My box is dev-7.' --yes");
            append(&sandbox, "CLAUDE.local.md", "- Mine.\n");
            fs::create_dir(sandbox.path("web")).unwrap();
            fs::rename(sandbox.path("CLAUDE.local.md"), sandbox.path(remaining)).unwrap();
            sandbox.run(command);
            assert!(sandbox.read(".gitignore").contains("CLAUDE.local.md"));
            assert!(sandbox.read(remaining).contains("Mine"));
        }
    }
}

#[test]
fn remove_without_a_record_leaves_rules_that_may_be_the_persons_own() {
    let own = json!({"permissions": {"deny": ["Read(.env)"]}});
    let sandbox = Sandbox::new().with(SETTINGS, own.to_string());
    sandbox.ok("new hook env --no-read .env --yes");
    forget_records(&sandbox);
    sandbox.ok("remove env --yes").says("Read(.env)");
    let settings = sandbox.read_json(SETTINGS);
    assert_eq!(settings["permissions"]["deny"][0], "Read(.env)");
    assert_eq!(settings.get("hooks"), None);
}

#[test]
fn replacing_a_guard_leaves_the_persons_own_rule() {
    let own = json!({"permissions": {"deny": ["Read(.env)"]}});
    let sandbox = Sandbox::new().with(SETTINGS, own.to_string());
    sandbox.ok("new hook private --no-read .env --no-run npm --yes");
    sandbox.ok("new hook private --no-read keys.txt --yes --force");
    let settings = sandbox.read(SETTINGS);
    assert!(settings.contains("Read(.env)") && !settings.contains("npm"));
}

#[test]
fn remove_deletes_edited_tests_only_by_force() {
    for (command, tests) in [
        ("new hook a --no-run npm", ".claude/evals/hooks/a.json"),
        (
            "new subagent a --from 'Translate strings.'",
            ".claude/evals/agents/a.json",
        ),
        (
            "new skill a --from 'Draw it.' --trigger draw",
            ".claude/skills/a/evals/trigger-evals.json",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --yes"));
        append(&sandbox, tests, " ");
        sandbox.ok("remove a --yes").says(tests);
        assert!(sandbox.has(tests));
        sandbox.ok("undo");
        sandbox.ok("remove a --yes --force");
        assert!(!sandbox.has(".claude"));
    }
}

#[test]
fn the_records_keep_no_copy_of_what_is_packed() {
    let sandbox = Sandbox::new().with(".claude/skills/plot/SKILL.md", SKILL);
    let size = |name| {
        let record = records_of(&sandbox, &sandbox.root).join(name);
        fs::metadata(record).unwrap().len()
    };
    let asset = |round| [0, 0xff, round].repeat(100_000);
    for round in 0..3 {
        sandbox.write(".claude/skills/plot/logo.bin", asset(round));
        sandbox.ok("pack kit --out out --yes");
    }
    assert!(size("ledger.json") < 10_000 && size("journal/1.json") < 10_000);
    assert!(size("journal/3.json") < 420_000);
    sandbox.ok("undo");
    let restored = fs::read(sandbox.path("out/skills/plot/logo.bin")).unwrap();
    assert!(restored == asset(1));
}

/// A project as release 0.1.0 left it after `pack`, `deploy`, two `new` and a `split`.
#[derive(Deserialize)]
struct Released {
    before: BTreeMap<String, FileBytes>,
    after: BTreeMap<String, FileBytes>,
    records: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FileBytes {
    Text(String),
    Binary(Vec<u8>),
}

impl FileBytes {
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Binary(bytes) => bytes,
        }
    }
}

fn released() -> (Sandbox, Released) {
    let state: Released = serde_json::from_str(include_str!("../stored/state-1.json")).unwrap();
    let sandbox = Sandbox::new();
    for (name, file) in &state.after {
        sandbox.write(name, file.bytes());
    }
    for (name, record) in &state.records {
        let is_users = name == "user-ledger.json";
        let about = if is_users {
            sandbox.path("~/.claude")
        } else {
            sandbox.root.clone()
        };
        let path = records_of(&sandbox, &about).join(name);
        let text = record
            .to_string()
            .replace("<ROOT>", json!(sandbox.root).to_string().trim_matches('"'))
            .replace("<HOME>", json!(sandbox.home).to_string().trim_matches('"'));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    (sandbox, state)
}

#[test]
fn every_step_of_the_first_format_is_undone() {
    let (sandbox, state) = released();
    sandbox.write(
        "CLAUDE.md",
        format!("Later.\n{}", sandbox.read("CLAUDE.md")),
    );
    assert_eq!(steps(&sandbox), 5);
    for _ in 0..5 {
        sandbox.ok("undo");
    }
    sandbox.write(
        "CLAUDE.md",
        sandbox.read("CLAUDE.md").strip_prefix("Later.\n").unwrap(),
    );
    for name in state.after.keys() {
        let held = fs::read(sandbox.path(name)).ok();
        assert_eq!(
            held.as_deref(),
            state.before.get(name).map(FileBytes::bytes),
            "{name}"
        );
    }
    let ledger = fs::read_to_string(records_of(&sandbox, &sandbox.root).join("ledger.json"));
    assert_eq!(ledger.unwrap(), r#"{"format":"2","parts":[]}"#);
}

#[test]
fn a_ledger_of_the_first_format_still_knows_what_is_ours() {
    let (sandbox, _) = released();
    sandbox.ok("remove helper --yes");
    sandbox.ok("remove env --yes");
    assert!(!sandbox.has(".claude/agents") && !sandbox.has(".claude/evals"));
    assert_eq!(
        sandbox.read_json(SETTINGS),
        json!({"permissions": {"deny": ["Read(.env)"]}})
    );

    sandbox.write(".claude/skills/plot/logo.bin", b"\0\xfe");
    sandbox
        .ok("pack kit --out out --yes")
        .says("update out/skills/plot/logo.bin");

    sandbox.write("~/.claude/settings.json", "{}");
    sandbox.write("dots/rules/tests.md", "Test last.\n");
    sandbox.ok("deploy dots --yes").says("`model`");
    assert_eq!(sandbox.read("~/.claude/rules/tests.md"), "Test last.\n");
    assert_eq!(sandbox.read("~/.claude/settings.json"), "{}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    use super::*;

    /// A file's mode, owner and group.
    fn access(sandbox: &Sandbox, name: &str) -> [u32; 3] {
        let file = fs::metadata(sandbox.path(name)).unwrap();
        [file.mode() & 0o777, file.uid(), file.gid()]
    }

    fn make_private(sandbox: &Sandbox, name: &str) {
        let path = sandbox.path(name);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        // Only root can give a file away. For others, the owner to keep is themselves.
        let _ = chown(path, Some(1234), Some(1234));
    }

    #[test]
    fn links_owners_and_modes_survive_an_update_a_deletion_and_their_undo() {
        for is_linked in [false, true] {
            for (file, command) in [
                ("CLAUDE.md", ADD_LINE),
                (".claude/rules/a.md", "remove a --yes --force"),
            ] {
                let sandbox = Sandbox::new().with(file, "# Notes\n");
                make_private(&sandbox, file);
                let before = access(&sandbox, file);
                if is_linked {
                    fs::hard_link(sandbox.path(file), sandbox.path("twin")).unwrap();
                }
                let inode = |name| fs::metadata(sandbox.path(name)).unwrap().ino();
                for command in [command, "undo"] {
                    sandbox.ok(command);
                    if command == "undo" || sandbox.has(file) {
                        assert_eq!(access(&sandbox, file), before, "{command}");
                        assert!(!is_linked || inode(file) == inode("twin"), "{command}");
                    }
                }
                assert_eq!(sandbox.read(file), "# Notes\n");
            }
        }
    }

    #[test]
    fn the_copy_of_a_private_file_is_private() {
        for (source, command, copy) in [
            (
                "dots/skills/plot/SKILL.md",
                "deploy dots --yes",
                "~/.claude/skills/plot/SKILL.md",
            ),
            (
                ".claude/skills/plot/SKILL.md",
                "pack kit --out out --yes --not-secret .claude",
                "out/skills/plot/SKILL.md",
            ),
            (
                ".claude/skills/plot/SKILL.md",
                "pack plot --archive --out out --yes --not-secret .claude",
                "out/plot.skill",
            ),
        ] {
            let sandbox = Sandbox::new().with(source, SKILL);
            make_private(&sandbox, source);
            sandbox.ok(command);
            assert_eq!(access(&sandbox, copy)[0], 0o600, "{command}");
        }
        let sandbox = Sandbox::new().with("dots/settings.json", r#"{"model": "opus"}"#);
        make_private(&sandbox, "dots/settings.json");
        sandbox.ok("deploy dots --yes");
        assert_eq!(access(&sandbox, "~/.claude/settings.json")[0], 0o600);
    }
}
