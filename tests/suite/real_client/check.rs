//! `claudegen check` raises an error on exactly those files that the client doesn't take as they
//! are meant.

use super::harness::isolated;
use crate::support::Sandbox;

/// Frontmatter that means to give a description ending in `END`.
const SHAPES: &[&str] = &[
    "---\ndescription: END\n---",
    "\u{feff}--- \r\ndescription: a: b END\r\n---",
    "---\ndescription: `a` END\nargument-hint: [a] [b]\n---",
    "---\ndescription: >-\n  a\n  END\nargument-hint: <a> [b]\n---",
    "---\ndescription: a #1 END\nargument-hint: [a] [b]\n---",
    "---\ndescription: END\nallowed-tools:\n\t- Read\n---",
    "---\ndescription: >\n  END\nargument-hint: [a] [b]\n---",
    "---\ndescription: a #1 END\n---",
    "---\ndescription: a --- END\n---",
    "---\ndescription: \"a\nEND\"\n---",
    "---\ndescription: a: b\n  END\n---",
    "---\ndescription: \"a\" END\n---",
    "---\ndescription: END for:\n---",
    "---\ndescription:END\n---",
    "---\ndescription: [END]\n---",
    "---\nDescription: END\n---",
    "---\ndescription: END\npaths:\n  - **/*.ts\n---",
    "\n---\ndescription: END\n---",
    "---\ndescription: END\n",
];

fn has_error(sandbox: &Sandbox, path: &str) -> bool {
    sandbox
        .run(&format!("check {path}"))
        .stdout
        .contains("error[")
}

#[test]
#[ignore = "needs the real client"]
fn a_description_reaches_the_model_unless_there_is_an_error() {
    isolated(|client| {
        let sandbox = Sandbox::new();
        let path = |index| format!(".claude/skills/s{index}/SKILL.md");
        for (index, shape) in SHAPES.iter().enumerate() {
            sandbox.write(
                &path(index),
                shape.replace("END", &format!("end{index}z")) + "\nBody\n",
            );
        }
        let seen = client.session(&sandbox).run([]);
        for (index, shape) in SHAPES.iter().enumerate() {
            let is_shown = seen.requests[0].text().contains(&format!("end{index}z"));
            assert_eq!(has_error(&sandbox, &path(index)), !is_shown, "{shape}");
        }
    });
}

#[test]
#[ignore = "needs the real client"]
fn a_plugin_loads_unless_its_manifest_has_an_error() {
    isolated(|client| {
        let keys = [
            r#""author": "me""#,
            r#""keywords": "a""#,
            r#""category": "a""#,
            r#""skills": ["./skills"]"#,
            r#""version": 1"#,
            r#""skills": "skills""#,
            r#""agents": "./skills""#,
            r#""dependencies": {}"#,
            r#""userConfig": {"a": {"type": "string"}}"#,
        ];
        let sandbox = Sandbox::new();
        for (index, key) in keys.iter().enumerate() {
            sandbox.write(
                &format!("p{index}/.claude-plugin/plugin.json"),
                format!(r#"{{"name": "p{index}", {key}}}"#),
            );
            sandbox.write(
                &format!("p{index}/skills/s/SKILL.md"),
                "---\ndescription: A skill.\n---\nBody\n",
            );
        }
        let folders =
            (0..keys.len()).flat_map(|index| ["--plugin-dir".to_owned(), format!("p{index}")]);
        let seen = client.session(&sandbox).args(folders).run([]);
        for (index, key) in keys.iter().enumerate() {
            let is_loaded = seen
                .loaded("slash_commands")
                .contains(&&*format!("p{index}:s"));
            assert_eq!(
                has_error(&sandbox, &format!("p{index}")),
                !is_loaded,
                "{key}"
            );
        }
    });
}
