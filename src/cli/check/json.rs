//! Findings as JSON.

use serde::Serialize;

use crate::check::{self, Diagnostic, Rule, Safety, Severity};
use crate::claude::project::Places;
use crate::cli::write::Written;

#[derive(Debug, Serialize)]
pub struct Report<'a> {
    diagnostics: Vec<Entry<'a>>,
    #[serde(flatten)]
    written: Option<Written>,
}

#[derive(Debug, Serialize)]
pub struct Entry<'a> {
    rule: &'static str,
    severity: Severity,
    file: String,
    line: usize,
    column: usize,
    message: &'a str,
    help: Option<&'a str>,
    fix: Option<Safety>,
}

impl<'a> Report<'a> {
    pub fn new(found: &'a [Diagnostic], written: Option<Written>, places: &Places) -> Self {
        Self {
            diagnostics: entries(found, places),
            written,
        }
    }
}

pub fn entries<'a>(found: &'a [Diagnostic], places: &Places) -> Vec<Entry<'a>> {
    let entry = |found: &'a Diagnostic| Entry {
        rule: found.rule,
        severity: found.severity,
        file: places.show(&found.path),
        line: found.position.line,
        column: found.position.column,
        message: &found.message,
        help: found.help.as_deref(),
        fix: found.fix.as_ref().map(|fix| fix.safety),
    };
    found.iter().map(entry).collect()
}

#[derive(Debug, Serialize)]
pub struct About {
    rule: &'static str,
    severity: Severity,
    summary: &'static str,
    explanation: String,
}

impl About {
    pub fn new(rule: &Rule) -> Self {
        Self {
            rule: rule.name,
            severity: rule.severity,
            summary: rule.summary,
            explanation: check::explain(rule),
        }
    }
}
