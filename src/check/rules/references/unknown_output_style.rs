//! `outputStyle` names a style that isn't there.

use super::style_name;
use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::claude::facts::{Scope, names};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "unknown-output-style",
    severity: Severity::Error,
    summary: "`outputStyle` names a style that isn't there.",
    explanation: "\
The setting must equal a style's `name`, case included. The file name counts
only while the style has no `name`. On a miss, Claude Code uses the default
style and says nothing.",
    bad: &[
        file(".claude/settings.json", r#"{"outputStyle": "brief"}"#),
        file(
            ".claude/output-styles/brief.md",
            "---\nname: Short answers\nkeep-coding-instructions: true\n---\nBe brief.\n",
        ),
    ],
    good: &[
        file(
            ".claude/output-styles/brief.md",
            "---\nname: Short answers\nkeep-coding-instructions: true\n---\nBe brief.\n",
        ),
        file(
            ".claude/settings.json",
            r#"{"outputStyle": "Short answers"}"#,
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in settings::accepted(cx.setup) {
        let Some((node, given)) = file
            .at(&["outputStyle"])
            .and_then(|node| Some((node, node.as_str()?)))
        else {
            continue;
        };
        let styles: Vec<_> = cx
            .setup
            .styles()
            .iter()
            .map(|style| (style, style_name(style)))
            .collect();
        let is_built_in = names::BUILT_IN_STYLES
            .iter()
            .any(|name| name.eq_ignore_ascii_case(given));
        if is_built_in
            || given.is_empty()
            || given.contains(':')
            || styles.iter().any(|(_, name)| name == given)
        {
            continue;
        }
        let by_file = styles.iter().find(|(style, _)| {
            given.trim_end_matches(".md").rsplit('/').next() == Some(&style.slug)
        });
        let all = styles
            .iter()
            .map(|(_, name)| name.as_str())
            .chain(names::BUILT_IN_STYLES.iter().copied());
        let meant = by_file
            .map(|(_, name)| name.as_str())
            .or_else(|| spelling::nearest(given, all));
        let cause = if by_file.is_some() {
            "a style is selected by its `name`, not by its file"
        } else {
            "no output style has this name"
        };
        let found = report.at(
            file,
            &node.span,
            format!("`outputStyle` is `{given}`, but {cause}, so the default style is used"),
        );
        match meant.map(serde_json::Value::from) {
            Some(meant) => found
                .help(format!("write {meant}"))
                .fix(Fix::replace(&node.span, meant.to_string())),
            // Other projects or people may have it.
            None if file.scope != Scope::Local => found
                .severity(Severity::Warning)
                .help("add the style, or name another"),
            None => found.help("add the style, or name another"),
        };
    }
}
