//! Findings as GitHub Actions annotations.

use crate::check::{Diagnostic, Severity};
use crate::claude::project::Places;
use crate::format::terminal;

pub fn annotation(found: &Diagnostic, places: &Places) -> String {
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "notice",
    };
    let escape = |text: &str| {
        terminal::clean(text)
            .replace('%', "%25")
            .replace('\n', "%0A")
    };
    let file = escape(&super::from_repository(&found.path, places))
        .replace(':', "%3A")
        .replace(',', "%2C");
    let line = found.position.line;
    let column = found.position.column;
    let rule = found.rule;
    format!(
        "::{level} file={file},line={line},col={column},title={rule}::{}",
        escape(&super::with_help(found))
    )
}
