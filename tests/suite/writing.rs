//! Nothing is lost: conflicts, concurrent and failed writes, `undo` and `remove`.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, Sandbox};

const SERVERS: &str = "\u{feff}{\r\n\t\"mcpServers\": {\r\n\t\t\"theirs\": {\"command\": \
 \"x\"}\r\n\t},\r\n\t\"unknown\": 1.50\r\n}";
const ADD_SERVER: &str = "new mcp docs --url https://x.test/mcp --yes";
const ADD_STYLE: &str = "new output-style terse --from 'Be brief.' --yes";

fn steps(sandbox: &Sandbox) -> usize {
    sandbox.ok("undo --list --format json").json()["steps"]
        .as_array()
        .unwrap()
        .len()
}

#[test]
fn an_edit_is_one_insertion_in_the_files_own_layout() {
    let sandbox = Sandbox::new().with(".mcp.json", SERVERS);
    sandbox.ok(ADD_SERVER);
    let added = ",\r\n\t\t\"docs\": {\r\n\t\t\t\"type\": \"http\",\r\n\t\t\t\"url\": \
     \"https://x.test/mcp\"\r\n\t\t}";
    assert_eq!(
        sandbox.read(".mcp.json"),
        SERVERS.replace("\"x\"}", &format!("\"x\"}}{added}"))
    );
}

#[test]
fn a_second_run_changes_nothing_and_undo_restores_every_byte() {
    let sandbox = Sandbox::new()
        .with(".mcp.json", SERVERS)
        .with("CLAUDE.md", "# Notes")
        .with("AGENTS.md", "Hello");
    let mut states = Vec::new();
    for command in [
        ADD_SERVER,
        ADD_STYLE,
        "new memory --from 'Use tabs.' --yes",
        "new skill a --from 'Draw it.' --trigger draw --yes",
    ] {
        states.push(sandbox.snapshot());
        sandbox
            .ok(&command.replace("--yes", "--dry-run"))
            .says("+ ");
        assert_eq!(Some(&sandbox.snapshot()), states.last());
        sandbox.ok(command);
        let written = sandbox.snapshot();
        sandbox.ok(command).says("identical");
        assert_eq!(
            (sandbox.snapshot(), steps(&sandbox)),
            (written, states.len())
        );
    }
    while let Some(state) = states.pop() {
        sandbox.ok("undo");
        assert_eq!(sandbox.snapshot(), state);
    }
    sandbox.run("undo").exits(1).says("nothing to undo");
}

#[test]
fn only_force_overwrites_and_undo_brings_it_back() {
    let sandbox = Sandbox::new().with(".claude/output-styles/terse.md", "Mine");
    let before = sandbox.snapshot();
    sandbox
        .run(ADD_STYLE)
        .exits(1)
        .says("conflict")
        .says("--force");
    assert_eq!(sandbox.snapshot(), before);
    sandbox.ok(&format!("{ADD_STYLE} --force"));
    assert!(
        sandbox
            .read(".claude/output-styles/terse.md")
            .contains("Be brief.")
    );
    sandbox.ok("undo");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_file_that_the_client_cannot_read_is_refused_with_its_place() {
    for (settings, place) in [
        ("{\n  \"model\": \"opus\",\n}", "line 2, column 18"),
        ("{\n  \"model\": 3\n}", "line 2, column 12"),
    ] {
        let sandbox = Sandbox::new().with(".claude/settings.local.json", settings);
        let before = sandbox.snapshot();
        sandbox.run(ADD_STYLE).exits(1).says(place);
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn undo_takes_only_our_part_out_of_a_file_that_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.ok(ADD_SERVER);
    let mut rewritten = sandbox.read_json(".mcp.json");
    rewritten["mcpServers"]["later"] = json!({"command": "y"});
    sandbox.write(".mcp.json", rewritten.to_string());
    sandbox.ok("undo");
    assert_eq!(
        sandbox.read(".mcp.json"),
        r#"{"mcpServers":{"later":{"command":"y"}}}"#
    );
}

#[test]
fn undo_refuses_to_lose_later_work_and_offers_to_skip() {
    let sandbox = Sandbox::new();
    sandbox.ok(ADD_SERVER);
    sandbox.ok(ADD_STYLE);
    sandbox.write(".claude/output-styles/terse.md", "Improved");
    let edited = sandbox.snapshot();
    sandbox.run("undo").exits(1).says("--skip");
    sandbox.ok("undo --skip");
    assert_eq!(sandbox.snapshot(), edited);
    sandbox.ok("undo").says("new mcp docs");
}

#[test]
fn remove_takes_every_part_and_can_be_undone() {
    let sandbox = Sandbox::new()
        .with("CLAUDE.md", "# Notes\n")
        .with(".gitignore", "*.local.*\n");
    let before = sandbox.snapshot();
    for command in [
        &format!("{ADD_SERVER} --with-skill"),
        ADD_STYLE,
        "new memory tabs --from 'Use tabs.' --yes",
    ] {
        sandbox.ok(command);
    }
    let written = sandbox.snapshot();
    for name in ["docs", "tabs", "terse"] {
        sandbox.ok(&format!("remove {name} --yes"));
    }
    assert_eq!(sandbox.snapshot(), before);
    sandbox
        .run("remove docs --yes")
        .exits(1)
        .says("nothing here is called docs");
    (0..3).for_each(|_| drop(sandbox.ok("undo")));
    assert_eq!(sandbox.snapshot(), written);
}

#[test]
fn remove_finds_a_thing_that_came_with_a_clone() {
    let sandbox = Sandbox::new();
    sandbox.ok("new subagent helper --from 'Translate strings.' --yes");
    std::fs::remove_dir_all(sandbox.path("~/.local")).unwrap();
    sandbox.run("remove helper --yes").exits(1).says("--force");
    sandbox.ok("remove helper --yes --force");
    assert!(!sandbox.has(".claude"));
}

#[test]
fn remove_deletes_a_persons_own_work_only_by_force() {
    let sandbox = Sandbox::new().with("README.md", "Mine");
    sandbox.ok("new skill plot --from 'Draw it.' --yes");
    sandbox.write(".claude/skills/plot/notes.md", "Mine");
    #[cfg(unix)]
    std::os::unix::fs::symlink(
        sandbox.path("README.md"),
        sandbox.path(".claude/skills/plot/linked.md"),
    )
    .unwrap();
    sandbox.run("remove plot --yes").exits(1).says("notes.md");
    sandbox.ok("remove plot --yes --force");
    assert!(sandbox.has("README.md") && !sandbox.has(".claude/skills/plot/SKILL.md"));
}

#[test]
fn twenty_runs_at_once_lose_no_entry() {
    let sandbox = Sandbox::new().with(".mcp.json", SERVERS);
    let start = |number| {
        sandbox
            .command(&format!("new mcp s{number} --url https://x.test --yes"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in (0..20).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(
        (
            sandbox.read_json(".mcp.json")["mcpServers"]
                .as_object()
                .unwrap()
                .len(),
            steps(&sandbox)
        ),
        (21, 20)
    );
}

#[test]
fn without_a_home_nothing_is_written() {
    let sandbox = Sandbox::new();
    Run::of(sandbox.command(ADD_SERVER).env_remove("HOME"), "")
        .exits(1)
        .says("set HOME");
    assert!(!sandbox.has(".mcp.json"));
}

#[test]
fn a_journal_of_the_first_format_still_undoes_and_removes() {
    for command in ["undo", "remove tabs --yes"] {
        let sandbox = Sandbox::new();
        sandbox.ok("new memory tabs --from 'Use tabs.' --yes");
        let folder = std::fs::read_dir(sandbox.path("~/.local/state/claudegen/projects"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        let root = json!(sandbox.root).to_string();
        for (file, stored) in [
            ("journal/1.json", include_str!("../stored/journal-1.json")),
            ("ledger.json", include_str!("../stored/ledger-1.json")),
        ] {
            std::fs::write(
                folder.join(file),
                stored.replace("ROOT", root.trim_matches('"')),
            )
            .unwrap();
        }
        sandbox.ok(command);
        assert!(!sandbox.has("CLAUDE.md"));
    }
}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::support::BINARY;

    #[test]
    fn a_symlink_and_a_file_mode_stay_and_the_journal_is_private() {
        let sandbox = Sandbox::new().with("config/servers.json", SERVERS);
        let mode = |name| {
            fs::metadata(sandbox.path(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        };
        fs::set_permissions(
            sandbox.path("config/servers.json"),
            fs::Permissions::from_mode(0o640),
        )
        .unwrap();
        symlink("config/servers.json", sandbox.path(".mcp.json")).unwrap();
        sandbox.ok(ADD_SERVER).says("-> config/servers.json");
        assert!(
            sandbox.path(".mcp.json").is_symlink()
                && sandbox.read("config/servers.json").contains("docs")
        );
        assert_eq!(
            (
                mode("config/servers.json"),
                mode("~/.local/state/claudegen")
            ),
            (0o640, 0o700)
        );
    }

    #[test]
    fn a_symlink_out_of_the_project_is_followed_only_by_force() {
        for (link, target) in [
            (".claude", "../elsewhere"),
            (".claude", ".git"),
            (".gitignore", "../dangling"),
        ] {
            let sandbox = Sandbox::new();
            fs::create_dir(sandbox.outside("elsewhere")).unwrap();
            symlink(target, sandbox.path(link)).unwrap();
            let before = sandbox.snapshot();
            sandbox.run(ADD_STYLE).exits(1).says("outside the project");
            assert_eq!(sandbox.snapshot(), before);
            assert!(
                !sandbox.outside("elsewhere/output-styles").exists()
                    && !sandbox.outside("dangling").exists()
            );
            sandbox.ok(&format!("{ADD_STYLE} --force"));
            sandbox.ok("undo");
            assert_eq!(sandbox.snapshot(), before);
        }
    }

    #[test]
    fn a_write_that_fails_or_is_killed_leaves_the_setup_whole() {
        let settings = json!({"note": "x".repeat(3000)}).to_string();
        // Past the size limit a write kills the process, or fails as on a full disk if the signal
        // is ignored.
        for (trap, blocks) in ["", "trap '' XFSZ;"]
            .into_iter()
            .flat_map(|trap| [0, 4, 10, 12].map(|blocks| (trap, blocks)))
        {
            let sandbox = Sandbox::new().with(".claude/settings.local.json", &settings);
            let before = sandbox.snapshot();
            let script = format!("{trap} ulimit -f {blocks}; exec \"$0\" {ADD_STYLE}");
            assert_ne!(
                Run::of(sandbox.program("sh").args(["-c", &script, BINARY]), "").code,
                Some(0)
            );
            assert_eq!((steps(&sandbox), sandbox.snapshot()), (0, before));
        }
    }

    #[test]
    fn a_pipe_for_an_ignore_file_stalls_nothing_and_one_for_memory_is_reported() {
        let sandbox = Sandbox::new().with("src/a.ts", "");
        Run::of(
            sandbox.program("mkfifo").args([
                ".gitignore",
                "src/.gitignore",
                ".ignore",
                "CLAUDE.md",
            ]),
            "",
        )
        .exits(0);
        sandbox.ok("new rule api --paths 'src/**' --from 'Use Zod.' --yes");
        sandbox.ok("context");
        sandbox.run("check").says("can't be loaded");
    }

    #[test]
    fn a_pipe_a_folder_or_a_read_only_file_is_refused() {
        for (prepare, message) in [
            ("mkfifo CLAUDE.md", "not a file"),
            ("mkdir CLAUDE.md", "not a file"),
            ("echo a > CLAUDE.md; chmod 444 CLAUDE.md", "read-only"),
            ("ln -s CLAUDE.md CLAUDE.md", "symbolic links"),
        ] {
            let sandbox = Sandbox::new();
            Run::of(sandbox.program("sh").args(["-c", prepare]), "").exits(0);
            sandbox
                .run("new memory --from 'Use tabs.' --yes")
                .exits(1)
                .says(message);
        }
    }
}
