//! A part of a CLAUDE.md or rule that doesn't reach Claude as it was meant to.

use memchr::memmem;

use crate::check::rules::prelude::*;
use crate::claude::client::memory::{MemoryFile, Origin, PathFilter};
use crate::claude::client::placeholders;
use crate::format::{Span, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "instruction-lost",
    severity: Severity::Warning,
    summary: "A CLAUDE.md or rule has an order in a comment, an inline command or a stray import.",
    explanation: "\
Claude Code strips a comment that stands alone from a CLAUDE.md, and runs no
inline command in one. What a rule with `paths` imports loads in every session,
whatever those paths are, and so does such a rule when a CLAUDE.md imports it.",
    bad: &[file(
        "CLAUDE.md",
        "# Shop\n\n<!-- Claude must run the tests first. -->\n",
    )],
    good: &[file("CLAUDE.md", "Run the tests first.\n")],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in &cx.memory().files {
        if file.origin != Origin::ClaudeMd || !cx.reports(&file.path) {
            continue;
        }
        if let Some(span) = order_in_comment(file) {
            let message = "Claude Code strips this comment, so Claude never sees the order in it";
            report
                .at(file, &span, message)
                .help("take it out of the comment");
        }
        if let Some(span) = import_of_scoped_rule(cx, file) {
            let message = "this import loads the rule in every session, whatever its `paths`";
            report
                .at(file, &span, message)
                .help("remove the `@`, since a rule loads by itself");
        }
        if let Some(span) = inline_command(&file.source) {
            let message = "an inline command runs only in a skill, so Claude gets this as text";
            report
                .at(file, &span, message)
                .help("print it from a SessionStart hook");
        }
    }
    for rule in cx.subjects(&[Role::Rule]).filter(|it| it.body_has(b"@")) {
        if PathFilter::of(&rule.frontmatter).is_none() {
            continue;
        }
        let body = rule.body();
        let exists = |import: &markdown::Import| {
            let written = body[import.span.clone()].trim_start_matches('@');
            written.contains('.') && cx.exists(&disk::normalise(&rule.folder().join(written)))
        };
        if let Some(import) = markdown::imports(body).into_iter().find(exists) {
            let message =
                "an import doesn't wait for the rule's `paths`, so it loads in every session";
            report
                .at(rule, &rule.in_body(import.span), message)
                .help("put the text into the rule, or name the file without `@`");
        }
    }
}

fn order_in_comment(file: &MemoryFile) -> Option<Span> {
    let source = &file.source;
    memmem::find_iter(source.as_bytes(), "<!--")
        .take(MOST_PLACES)
        .find_map(|start| {
            let (comment, _) = source[start..].split_once("-->")?;
            let is_stripped = !file.text.contains(comment);
            (is_stripped && Call::Addressing.is_in(comment)).then_some(start..start + "<!--".len())
        })
}

fn import_of_scoped_rule(cx: &Context, file: &MemoryFile) -> Option<Span> {
    if !file.source.contains("rules/") {
        return None;
    }
    let folder = file.path.parent()?;
    let mut spans = markdown::imports(&file.source)
        .into_iter()
        .map(|it| it.span);
    spans.find(|span| {
        let path = disk::normalise(&folder.join(file.source[span.clone()].trim_start_matches('@')));
        let mut rules = cx.setup.rules().iter();
        rules.any(|rule| rule.path == path && PathFilter::of(&rule.frontmatter).is_some())
    })
}

fn inline_command(text: &str) -> Option<Span> {
    let code = std::cell::LazyCell::new(|| markdown::code_spans(text));
    placeholders::inline_commands(text)
        .take(MOST_PLACES)
        .find(|span| {
            let ends_line = text[span.end + 1..]
                .lines()
                .next()
                .is_none_or(|it| it.trim().is_empty());
            let is_command = text[span.clone()].contains(' ') && ends_line;
            is_command && !markdown::is_within(&code, span.start - 2)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn only_what_was_meant_for_claude_counts() {
        for (path, text, words) in [
            ("CLAUDE.md", "<!-- Generated. Do not edit. -->\n", ""),
            ("CLAUDE.md", "Branch: !`git branch`\n", "only in a skill"),
            (
                "CLAUDE.md",
                "Skills can run !`git status` as they start.\n",
                "",
            ),
            (
                ".claude/rules/a.md",
                "---\npaths: [src]\n---\n@../../a.md\n",
                "every session",
            ),
            (".claude/rules/a.md", "@../../a.md\n", ""),
        ] {
            assert_finding(&RULE, &[(path, text), ("a.md", "Be brief.")], words);
        }
    }
}
