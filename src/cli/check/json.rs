//! Findings as JSON.

use serde::Serialize;

use crate::check::{self, Diagnostic, Repeated, Rule, Safety, Severity};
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
    /// The findings that say the same of other places.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<Entry<'a>>,
}

impl<'a> Entry<'a> {
    fn new(found: &'a Diagnostic, places: &Places) -> Self {
        Self {
            rule: found.rule,
            severity: found.severity,
            file: places.show(&found.path),
            line: found.position.line,
            column: found.position.column,
            message: &found.message,
            help: found.help.as_deref(),
            fix: found.fix.as_ref().map(|fix| fix.safety),
            repeats: Vec::new(),
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(found: &[Repeated<'a>], written: Option<Written>, places: &Places) -> Self {
        let entry = |Repeated { first, others }: &Repeated<'a>| Entry {
            repeats: others.iter().map(|it| Entry::new(it, places)).collect(),
            ..Entry::new(first, places)
        };
        Self {
            diagnostics: found.iter().map(entry).collect(),
            written,
        }
    }
}

pub fn entries<'a>(found: &'a [Diagnostic], places: &Places) -> Vec<Entry<'a>> {
    found.iter().map(|it| Entry::new(it, places)).collect()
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
