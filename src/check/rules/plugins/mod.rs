//! Manifests that the client refuses, and parts that it never finds.

mod invalid_manifest;
mod invalid_marketplace;
mod manifest_path;
mod misplaced_plugin_part;
mod not_shipped;
mod plugin_breaks_on_install;
mod plugin_option_unknown;
mod plugin_path_misses;
mod plugin_prefix_missing;

pub(super) use plugin_prefix_missing::own_entry;

use super::prelude::{Group, Report};
use crate::claude::project::{JsonFile, JsonFileError};
use crate::format::tree::Node;

pub(super) const GROUP: Group = Group {
    title: "Plugins and marketplaces",
    rules: &[
        invalid_manifest::RULE,
        manifest_path::RULE,
        misplaced_plugin_part::RULE,
        not_shipped::RULE,
        plugin_prefix_missing::RULE,
        plugin_breaks_on_install::RULE,
        plugin_path_misses::RULE,
        plugin_option_unknown::RULE,
        invalid_marketplace::RULE,
    ],
};

/// The file's value. If it has none, reports why, followed by `effect`.
fn parsed<'a>(report: &mut Report, file: &'a JsonFile, effect: &str) -> Option<&'a Node> {
    match &file.root {
        Ok(root) => return Some(root),
        Err(JsonFileError::Syntax(error)) => report
            .at(
                file,
                &(error.offset..error.offset + 1),
                format!("this is not strict JSON ({}), {effect}", error.problem),
            )
            .help("remove comments and trailing commas, and check the quotes"),
        Err(error) => report
            .file(&file.path, format!("{error}, {effect}"))
            .help("put a JSON file in its place"),
    };
    None
}

fn is_bad_name(name: &Node) -> bool {
    name.as_str().is_some_and(|name| {
        name.is_empty() || name.contains(|c: char| c.is_whitespace() || ":@/\\".contains(c))
    })
}

/// The values under a key that takes one path or a list of them.
fn paths_under<'a>(parent: &'a Node, key: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
    let value = parent.get(key).into_iter();
    value.flat_map(|node| std::iter::once(node).chain(node.items()))
}
