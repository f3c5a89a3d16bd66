//! Findings as JSON.

use serde::Serialize;

use crate::check::{Diagnostic, Safety, Severity};
use crate::project::Places;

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
