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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::GROUPS;

    fn page() -> String {
        let mut page = String::from(
            "<!-- Generated from src/check/rules by `BLESS=1 cargo test`. -->\n\n# Rules\n\n\
             Everything that [`claudegen check`](../check.md) looks for. `claudegen check --explain RULE` prints an entry.\n",
        );
        for group in GROUPS {
            page += &format!(
                "\n## {}\n\n| Rule | Severity | Finds |\n|---|---|---|\n",
                group.title
            );
            for Rule {
                name,
                severity,
                summary,
                ..
            } in group.rules
            {
                page += &format!(
                    "| [{name}](#{name}) | {severity} | {} |\n",
                    summary.replace('|', "\\|")
                );
            }
            page.extend(
                group
                    .rules
                    .iter()
                    .map(|rule| format!("\n{}", explain(rule))),
            );
        }
        page
    }

    #[test]
    fn the_book_has_every_rule_as_it_is() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("book/src/reference/rules.md");
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, page()).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap();
        assert!(
            stored.lines().eq(page().lines()),
            "{} is stale; run `BLESS=1 cargo test`",
            path.display()
        );
    }
}
