//! A settings, hook or MCP file that is not strict JSON.

use super::{WHOLE_FILE, could_wake};
use crate::check::rules::prelude::*;
use crate::claude::project::{JsonFile, JsonFileError};
use crate::format::json;

pub const RULE: Rule = Rule {
    name: "invalid-json",
    severity: Severity::Error,
    summary: "A settings, hook or MCP file is not strict JSON, which switches off the whole file.",
    explanation: "\
Claude Code reads these files as strict JSON. One comment or trailing comma
switches off the whole file, with its hooks and deny rules, and `claude -p` says
nothing.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)",]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)"]}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx.hook_files() {
        check_file(report, file, WHOLE_FILE);
    }
    for file in cx.server_files() {
        let effect = "which switches off the whole file: none of its servers starts";
        check_file(report, file, effect);
    }
}

fn check_file(report: &mut Report, file: &JsonFile, effect: &str) {
    match &file.root {
        Ok(_) => {}
        Err(JsonFileError::Unreadable(error)) => {
            report
                .file(&file.path, format!("{error}, {effect}"))
                .help("put a readable JSON file in its place");
        }
        Err(JsonFileError::Syntax(_)) if file.text.contains('\0') => {
            report
                .file(&file.path, format!("this file is not UTF-8 text, {effect}"))
                .help("save it as UTF-8");
        }
        Err(JsonFileError::Syntax(error)) => {
            let strict = json::without_extensions(&file.text);
            let mend = match strict {
                Some(_) => "remove the comments and trailing commas",
                None => "mend the JSON at this place",
            };
            report
                .at(
                    file,
                    &(error.offset..error.offset + 1),
                    format!("invalid JSON ({}), {effect}", error.problem),
                )
                .help(mend)
                .fix(strict.map(|text| {
                    Fix::replace(&(0..file.text.len()), text).waking_if(could_wake(&file.text))
                }));
        }
    }
}
