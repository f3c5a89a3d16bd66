//! Files as Windows PowerShell and legacy editors save them.

use std::fs;

use crate::support::Sandbox;

const SETTINGS: &str = ".claude/settings.json";

fn utf16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn windows_1252(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into_owned()
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

#[test]
fn an_insertion_and_its_undo_keep_the_encoding() {
    for encode in [utf16, windows_1252] {
        let sandbox = Sandbox::new().with("CLAUDE.md", encode("# Café\r\n"));
        sandbox.ok("new memory --from 'Use tabs.' --yes");
        let written = "# Café\r\n\r\n## Code style\r\n\r\n- Use tabs.\r\n";
        assert_eq!(bytes(&sandbox, "CLAUDE.md"), encode(written));
        sandbox.write("CLAUDE.md", encode(&written.replace("Café", "Crème")));
        sandbox.ok("undo");
        assert_eq!(bytes(&sandbox, "CLAUDE.md"), encode("# Crème\r\n"));
    }
}

#[test]
fn utf16_settings_and_tests_are_read_and_stay_utf16() {
    let case = r#"[{"tool":"Edit","input":{"file_path":"data/a.json"},"expect":"block"}]"#;
    let sandbox = Sandbox::new()
        .with(
            SETTINGS,
            utf16(r#"{"permissions":{"deny":["Edit(/data/*.json)"]}}"#),
        )
        .with(".claude/evals/hooks/data.json", utf16(case));
    sandbox.ok("check");
    sandbox.ok("test");
    sandbox.ok("new hook npm --no-run npm --yes");
    assert!(bytes(&sandbox, SETTINGS).starts_with(&utf16(r#"{"permissions""#)));
    sandbox.ok("test");
}

#[test]
fn check_reports_the_utf16_that_the_client_does_not_read() {
    let big_endian = "\u{feff}{}".encode_utf16().flat_map(u16::to_be_bytes);
    for (file, content) in [
        (SETTINGS, big_endian.collect()),
        (".mcp.json", utf16(r#"{"mcpServers": {}}"#)),
        ("CLAUDE.md", utf16("Use tabs.\n")),
        (".claude/rules/a.md", utf16("Use tabs.\n")),
        (
            ".claude/skills/a/SKILL.md",
            utf16("---\ndescription: Plot\n---\nPlot.\n"),
        ),
    ] {
        let sandbox = Sandbox::new().with(file, content);
        sandbox.run("check").exits(1).says("UTF-16");
    }
}

#[test]
fn a_fix_keeps_the_encoding() {
    for encode in [utf16, windows_1252] {
        let sandbox = Sandbox::new().with(SETTINGS, encode(r#"{"env": {"A": "é"},}"#));
        sandbox.ok("check --fix --unsafe-fixes --yes");
        assert_eq!(bytes(&sandbox, SETTINGS), encode(r#"{"env": {"A": "é"}}"#));
    }
}

#[test]
fn a_split_moves_invalid_bytes_as_they_are() {
    let steps = "1. Bump the version in package.json.\n\
        2. Tell José about the changelog.\n\
        3. Run `npm test` and wait for it to pass.\n\
        4. Tag the commit with the version.\n\
        5. Run `npm publish` from a clean checkout.\n\
        6. Announce the release in the team channel.\n";
    let text = format!("# Café\n\nUse tabs.\n\n## How to release\n\n{steps}");
    let memory = windows_1252(&text);
    let sandbox = Sandbox::new().with("CLAUDE.md", &memory);
    sandbox.ok("split --accept how-release --yes");
    let moved = bytes(&sandbox, ".claude/skills/how-release/SKILL.md");
    assert!(moved.ends_with(&windows_1252(steps)));
    assert!(bytes(&sandbox, "CLAUDE.md").starts_with(b"# Caf\xe9\n"));
    sandbox.ok("undo");
    assert_eq!(bytes(&sandbox, "CLAUDE.md"), memory);
}

#[test]
fn a_text_to_write_is_decoded_or_refused() {
    let command = "new skill plot --from-file - --yes";
    let text = "Plot the café's sales.";
    let sandbox = Sandbox::new();
    let refused = sandbox.run_with_input(command, windows_1252(text));
    refused.exits(2).says("save it as UTF-8");
    let unmarked = sandbox.run_with_input(command, &utf16("Plot it.")[2..]);
    unmarked.exits(2).says("byte order mark");
    sandbox.run_with_input(command, utf16(text)).exits(0);
    assert!(sandbox.read(".claude/skills/plot/SKILL.md").contains(text));
    let batch = sandbox.run_with_input("classify --batch", utf16("{\"text\": \"Use tabs.\"}\r\n"));
    batch.exits(0).says("memory");
}

#[test]
fn no_line_is_added_to_an_ignore_file_that_git_cannot_read() {
    let sandbox = Sandbox::new().with(".gitignore", utf16("*.local.md\n"));
    let refused = sandbox.run("new memory --scope local --from 'Use tabs.' --yes");
    refused.exits(1).says("UTF-16");
}
