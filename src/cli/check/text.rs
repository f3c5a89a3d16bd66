//! Findings for a person to read.

use anstyle::AnsiColor;

use crate::check::{Diagnostic, Excerpt, Severity};
use crate::cli::output::{self, BAD, BOLD, DIM, DOUBT, paint};
use crate::project::Places;
use crate::text::terminal;

/// One finding with its source line and its mend, ending in a blank line.
pub fn render(found: &Diagnostic, places: &Places) -> String {
    let style = match found.severity {
        Severity::Error => BAD.bold(),
        Severity::Warning => DOUBT.bold(),
        Severity::Hint => AnsiColor::Cyan.on_default().bold(),
    };
    let number = found.position.line.to_string();
    let gutter = " ".repeat(number.len());
    let label = paint(style, format_args!("{}[{}]: ", found.severity, found.rule));
    let mut lines = vec![output::wrap(&terminal::clean(&found.message), &label, "  ")];
    let place = format!("{}:{number}:{}", places.show(&found.path), found.position.column);
    lines.push(format!("{gutter}{} {}", paint(DIM, "-->"), terminal::clean(&place)));
    if let Some(Excerpt { text, marked }) = &found.excerpt {
        let shown = |text: &str| text.replace('\t', "    ");
        let [before, fault] = [&text[..marked.start], &text[marked.clone()]].map(|part| terminal::width(&shown(part)));
        lines.push(format!("{} {}", paint(DIM, format_args!("{number} |")), shown(text)).trim_end().to_owned());
        lines.push(format!(
            "{gutter} {} {}{}",
            paint(DIM, "|"),
            " ".repeat(before),
            paint(style, "^".repeat(fault.max(1)))
        ));
    }
    if let Some(help) = &found.help {
        let label = format!("{gutter} {} {} ", paint(DIM, "="), paint(BOLD, "help:"));
        lines.push(output::wrap(&terminal::clean(help), &label, &format!("{gutter}   ")));
    }
    lines.join("\n") + "\n"
}
