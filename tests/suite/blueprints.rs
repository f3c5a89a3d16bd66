//! One test for every embedded blueprint, from the example in its manifest.

use claudegen::internals::Library;
use claudegen::internals::{Kind, Scope};

use crate::support::Sandbox;

#[test]
fn every_example_is_finished_clean_repeatable_and_undone() {
    for blueprint in Kind::ALL
        .map(Library::built_in)
        .iter()
        .flat_map(Library::usable)
    {
        for scope in [Scope::Project, Scope::Local, Scope::User]
            .into_iter()
            .filter(|scope| blueprint.kind.has_scope(*scope))
        {
            let sandbox = Sandbox::new().with("~/.claude/CLAUDE.md", "");
            let before = sandbox.snapshot();
            let example =
                shlex::try_join(blueprint.manifest.example.iter().map(String::as_str)).unwrap();
            let command = format!(
                "new {} {example} --blueprint {} --scope {scope} --yes --format json",
                blueprint.kind, blueprint.name
            );
            if sandbox.ok(&command).json()["written"] == false {
                assert_eq!(blueprint.kind, Kind::Mcp, "{command}");
                continue;
            }
            for text in sandbox.snapshot().into_values().flatten() {
                assert!(
                    !["TODO", "{{ ", "{%"]
                        .iter()
                        .any(|placeholder| text.contains(placeholder)),
                    "{command}\n{text}"
                );
            }
            let findings = sandbox.run("check --format json").json();
            assert!(
                findings["diagnostics"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|finding| finding["severity"] == "hint"),
                "{command}\n{findings:#}"
            );
            assert_eq!(sandbox.ok(&command).json()["written"], false, "{command}");
            sandbox.ok("undo");
            assert_eq!(sandbox.snapshot(), before, "{command}");
        }
    }
}
