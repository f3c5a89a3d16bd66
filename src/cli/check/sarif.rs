//! Findings as a SARIF 2.1.0 log, for code scanning.

use serde_json::{Value, json};

use crate::check::{self, Diagnostic, Rule, Severity};
use crate::claude::project::Places;
use crate::system::disk;

pub fn log(found: &[Diagnostic], places: &Places) -> Value {
    let rules: Vec<_> = check::all_rules()
        .filter(|rule| found.iter().any(|found| found.rule == rule.name))
        .collect();
    let result = |found: &Diagnostic| {
        json!({
            "ruleId": found.rule,
            "ruleIndex": rules.iter().position(|rule| rule.name == found.rule),
            "level": level(found.severity),
            "message": { "text": super::with_help(found) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(found, places) },
                "region": {
                    "startLine": found.position.line,
                    "startColumn": found.position.column,
                },
            }}],
        })
    };
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "claudegen",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|rule| descriptor(rule)).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": found.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.explanation },
        "help": { "text": rule.explanation, "markdown": check::explain(rule) },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "note",
    }
}

/// Relative to the repository where the file is in it, and a `file:` address elsewhere.
fn uri(found: &Diagnostic, places: &Places) -> String {
    let is_inside = found
        .path
        .starts_with(places.git_root.as_ref().unwrap_or(&places.root));
    let path = if is_inside {
        super::from_repository(&found.path, places)
    } else {
        disk::slashed(&found.path)
    };
    let encode = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let encoded: String = path.trim_start_matches('/').bytes().map(encode).collect();
    if is_inside {
        encoded
    } else {
        format!("file:///{encoded}")
    }
}
