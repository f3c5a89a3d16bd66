//! Imports run one way, and only the layers meant to touch the outside do.

use std::fs;
use std::path::Path;

use claudegen::internals::Event;

use crate::support::{checkout, files_under};

/// The modules in the order of the architecture page's table.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(checkout().join("book/src/architecture.md")).unwrap();
    let (_, table) = page.split_once("| Module | Holds |").unwrap();
    let rows = table.lines().skip(2).take_while(|row| !row.is_empty());
    rows.map(|row| row.split('`').nth(1).unwrap().to_owned())
        .collect()
}

/// Each source file's top module, its path, and its code without comments or tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    files_under("src")
        .into_iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
        .filter_map(|file| {
            let relative = file.strip_prefix(checkout().join("src")).unwrap();
            let module = relative
                .parent()?
                .iter()
                .next()?
                .to_string_lossy()
                .into_owned();
            let text = fs::read_to_string(&file).unwrap();
            let code = text
                .split("\nmod tests {")
                .next()?
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            let is_tests = relative
                .iter()
                .any(|part| part == "tests.rs" || part == "tests");
            (!is_tests).then(|| {
                (
                    module,
                    relative.display().to_string(),
                    code.collect::<Vec<_>>().join("\n"),
                )
            })
        })
}

#[test]
fn a_module_imports_only_from_its_own_layer_and_those_above() {
    let layers = layers();
    let layer = |module: &str| layers.iter().position(|layer| layer == module);
    for (module, file, code) in sources() {
        let own = layer(&module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for path in code.split("crate::").skip(1) {
            let imported = if path.starts_with('{') {
                path.split(';').next()
            } else {
                path.split(|c: char| !c.is_alphanumeric()).next()
            };
            for other in imported.unwrap().split(|c: char| !c.is_alphanumeric()) {
                assert!(
                    layer(other).is_none_or(|theirs| theirs <= own),
                    "{file} imports {other}"
                );
            }
        }
    }
}

#[test]
fn each_way_out_of_the_program_has_one_owner() {
    let owners: [(&str, &[&str]); 8] = [
        ("println!(", &[]),
        ("inquire::", &["cli"]),
        ("serde_yaml::", &["format"]),
        ("rable::", &["program"]),
        ("fs::rename(", &["change", "system"]),
        (".spawn()", &["system"]),
        ("Command::new(\"git\")", &["system"]),
        ("WalkBuilder", &["system"]),
    ];
    for (module, file, code) in sources() {
        for (call, allowed) in owners {
            assert!(
                !code.contains(call) || allowed.contains(&module.as_str()),
                "{file} uses {call}"
            );
        }
    }
}

#[test]
fn an_event_is_a_string_only_in_the_facts_and_in_the_rules_examples() {
    for (module, file, code) in sources() {
        if module == "claude" || Path::new(&file).starts_with("check/rules") {
            continue;
        }
        for event in Event::names() {
            let literal = format!("\"{event}\"");
            assert!(!code.contains(&literal), "{file} spells out {event}");
        }
    }
}

#[test]
fn the_page_lists_no_module_that_is_gone() {
    for layer in layers() {
        assert!(checkout().join("src").join(&layer).is_dir(), "{layer}");
    }
}
