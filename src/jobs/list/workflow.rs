//! Reading the `meta` block that opens a workflow.

use crate::format::Span;

/// The string literal that `meta` holds under this key, with its quotes.
pub fn meta_value(script: &str, key: &str) -> Option<Span> {
    let meta = script.find("export const meta")?;
    let label = format!("{key}:");
    let after = meta + script[meta..].find(&label)? + label.len();
    let start = script.len() - script[after..].trim_start().len();
    let mut rest = script[start..].char_indices();
    let (_, quote) = rest.next().filter(|(_, c)| "\"'`".contains(*c))?;
    while let Some((offset, c)) = rest.next() {
        if c == quote {
            return Some(start..start + offset + 1);
        }
        if c == '\\' {
            rest.next();
        }
    }
    None
}
