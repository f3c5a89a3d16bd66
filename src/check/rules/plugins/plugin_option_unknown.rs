//! A plugin reads an option that its manifest doesn't declare.

use crate::check::rules::hooks::in_code;
use crate::check::rules::prelude::*;
use crate::claude::project::{JsonFile, Site};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "plugin-option-unknown",
    severity: Severity::Warning,
    summary: "A plugin reads an option that `userConfig` doesn't have.",
    explanation: "\
Each key under `userConfig` is filled in as `${user_config.KEY}`, and reaches a
hook as `CLAUDE_PLUGIN_OPTION_` with the key in capitals. Any other is empty.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {"type": "http", "url": "${user_config.url}"}}}"#,
        ),
    ],
    good: &[
        file(
            ".claude-plugin/plugin.json",
            r#"{"name": "kit", "userConfig": {
  "url": {"type": "string", "title": "Address", "description": "The server's address"}}}"#,
        ),
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {"type": "http", "url": "${user_config.url}"}}}"#,
        ),
    ],
    check,
};

const PLACEHOLDER: &str = "${user_config.";
const VARIABLE: &str = "CLAUDE_PLUGIN_OPTION_";

fn check(cx: &Context, report: &mut Report) {
    for manifest in cx.setup.manifests().iter().filter(|it| it.root.is_ok()) {
        let site: &Site = &manifest.site;
        let options = manifest
            .at(&["userConfig"])
            .map_or(&[][..], |it| it.members());
        let keys = || options.iter().map(|option| option.key.as_str());
        let files = cx.hook_files().chain(cx.server_files());
        for file in files.filter(|file| file.site == *site) {
            if let Some((span, key)) =
                placeholders(file).find(|(_, key)| keys().all(|it| it != *key))
            {
                let message = format!("`userConfig` has no `{key}`, so nothing fills this in");
                report
                    .at(file, &span, message)
                    .help("declare it in plugin.json");
            }
        }
        for (hook, _, program) in cx
            .programs()
            .filter(|(it, ..)| it.group.source.site() == site)
        {
            for code in program.codes() {
                let is_unset = |name: &str| {
                    let key = name.strip_prefix(VARIABLE).filter(|key| !key.is_empty());
                    key.is_some_and(|key| {
                        keys().all(|it| it.to_uppercase().replace('-', "_") != key)
                    }) && !(name != name.to_uppercase() && code.mentions(&name.to_uppercase()))
                };
                if let Some(variable) = code.variables.iter().find(|it| is_unset(&it.name)) {
                    let message = format!(
                        "no key of `userConfig` gives `{}`, so it is empty",
                        variable.name
                    );
                    in_code(cx, report, hook, code, &variable.span, message)
                        .help("declare the key in plugin.json, and write it in capitals here");
                }
            }
        }
    }
}

fn placeholders(file: &JsonFile) -> impl Iterator<Item = (Span, &str)> {
    file.text
        .match_indices(PLACEHOLDER)
        .filter_map(|(start, _)| {
            let (key, _) = file.text[start + PLACEHOLDER.len()..].split_once(['}', ':'])?;
            Some((start..start + PLACEHOLDER.len() + key.len(), key))
        })
}
