//! A rule in words: its `--explain` text, which is also its entry in the book.

use std::path::Path;

use super::Rule;
use super::rule::ExampleFile;

/// The rule's explanation and examples, in Markdown.
pub fn explain(rule: &Rule) -> String {
    let Rule {
        name,
        severity,
        summary,
        explanation,
        ..
    } = rule;
    let bad: String = rule.bad.iter().map(show).collect();
    let changed = rule.good.iter().filter(|file| !rule.bad.contains(file));
    let mut good: String = changed.map(show).collect();
    if good.is_empty() {
        good.push_str("\nThe file is gone.\n");
    }
    let explanation = explanation.trim();
    format!(
        "### {name}\n\n{summary} ({severity})\n\n{explanation}\n\n**Bad**\n{bad}\n**Good**\n{good}"
    )
}

fn show(file: &ExampleFile) -> String {
    let mut title = format!("`{}`", file.path);
    if file.is_executable {
        title.push_str(" (executable)");
    }
    if file.text.contains("\r\n") {
        title.push_str(" (with CRLF line endings)");
    }
    if file.repeats > 1 {
        title.push_str(&format!(" ({} times over)", file.repeats));
    }
    let language = Path::new(file.path)
        .extension()
        .unwrap_or_default()
        .display();
    let fence = if file.text.contains("```") {
        "````"
    } else {
        "```"
    };
    let text = file.text.trim_end().replace("\r\n", "\n");
    format!("\n{title}\n\n{fence}{language}\n{text}\n{fence}\n")
}
