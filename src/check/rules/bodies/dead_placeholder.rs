//! A placeholder is one that Claude Code leaves as it is.

use std::cell::LazyCell;

use super::calls;
use crate::check::rules::prelude::*;
use crate::format::{Span, lines, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;
use crate::language::words;

pub const RULE: Rule = Rule {
    name: "dead-placeholder",
    severity: Severity::Warning,
    summary: "A placeholder is one that Claude Code leaves as it is.",
    explanation: "\
Claude Code fills in `$ARGUMENTS`, `$0`, the names in `arguments`, and
`${CLAUDE_SKILL_DIR}` and its like, with the braces. It fills in
`${CLAUDE_PLUGIN_ROOT}` only in a plugin, and runs an inline command only when
the `!` follows a space or starts a line. Anything else reaches Claude as
written.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nDraft the entry for {{args}}.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nDraft the entry for $ARGUMENTS.\n",
    )],
    check,
};

/// Each with what works.
const LOOKALIKES: &[(&str, &str)] = &[
    ("{{args}}", "$ARGUMENTS"),
    ("{{arguments}}", "$ARGUMENTS"),
    ("{{ARGUMENTS}}", "$ARGUMENTS"),
    ("${ARGUMENTS}", "$ARGUMENTS"),
    ("$ARGUMENT", "$ARGUMENTS"),
    ("$arguments", "$ARGUMENTS"),
    ("$ARGS", "$ARGUMENTS"),
    ("$CLAUDE_SKILL_DIR", "${CLAUDE_SKILL_DIR}"),
    ("${SKILL_DIR}", "${CLAUDE_SKILL_DIR}"),
    ("${CLAUDE_SKILL_PATH}", "${CLAUDE_SKILL_DIR}"),
    ("${CLAUDE_PLUGIN_DIR}", "${CLAUDE_PLUGIN_ROOT}"),
    ("${CLAUDE_PROJECT_ROOT}", "${CLAUDE_PROJECT_DIR}"),
    ("${ARGUMENTS:-", "$ARGUMENTS"),
    ("${ARGUMENTS[0]}", "$ARGUMENTS[0]"),
    ("${CLAUDE_SKILL_ROOT}", "${CLAUDE_SKILL_DIR}"),
];
const USUAL_PROGRAMS: &[&str] = &[
    "git", "gh", "cat", "ls", "find", "npm", "echo", "date", "pwd",
];

const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        if !skill.body_has(b"${!") {
            continue;
        }
        let body = skill.body();
        if let Some((span, meant)) = lookalike(skill) {
            let message = format!(
                "Claude Code doesn't fill in `{}`, so Claude gets it as written",
                &body[span.clone()]
            );
            // Claude is told the skill's folder, and mostly works such a path out.
            let severity = if body[span.clone()] == *"${SKILL_DIR}" {
                Severity::Hint
            } else {
                Severity::Warning
            };
            report
                .at(skill, &skill.in_body(span), message)
                .severity(severity)
                .help(format!("write `{meant}`"));
        }
        if let Some(span) = undeclared(skill) {
            let message = format!(
                "`{}` is filled in only as `$name`, and only if `arguments` has that name",
                &body[span.clone()]
            );
            report
                .at(skill, &skill.in_body(span), message)
                .help("list the name in `arguments`, and write it without braces");
        }
        if let Some(span) = plugin_root_outside_plugin(cx, skill) {
            let message =
                "`${CLAUDE_PLUGIN_ROOT}` is filled in only in a plugin, so this path leads nowhere";
            report
                .at(skill, &skill.in_body(span), message)
                .help("write `${CLAUDE_SKILL_DIR}`");
        }
        if let Some(span) = braced_position(skill) {
            let message =
                "an argument is filled in only without braces, so Claude gets this as written";
            report
                .at(skill, &skill.in_body(span), message)
                .help("write `$0` for the first, and `$1` for the second");
        }
        if let Some(span) = command_without_backticks(body) {
            let message =
                "an inline command is a `!` and then a command in backticks, so this isn't run";
            report
                .at(skill, &skill.in_body(span), message)
                .help("write it as !`git status`");
        }
        if let Some(span) = command_without_space(body) {
            let message = "an inline command runs only when its `!` follows a space \
                           or starts a line, so this one doesn't";
            report
                .at(skill, &skill.in_body(span), message)
                .help("put a space before the `!`");
        }
    }
}

/// The first placeholder of another product or spelling, and the one that works.
fn lookalike(skill: Subject) -> Option<(Span, &'static str)> {
    let body = skill.body();
    let mut tried = Vec::new();
    for start in memchr::memchr2_iter(b'$', b'{', body.as_bytes()) {
        let rest = &body[start..];
        let Some(&(written, meant)) = LOOKALIKES.iter().find(|(it, _)| rest.starts_with(it)) else {
            continue;
        };
        let is_whole = written.ends_with(['}', '-']) || !continues_name(&rest[written.len()..]);
        if !is_whole || body[..start].ends_with('$') || tried.contains(&written) {
            continue;
        }
        tried.push(written);
        // Among other placeholders of its shape, it is a part of some template.
        let is_in_template =
            written.starts_with("{{") && calls::line_around(body, start).matches("{{").count() > 1;
        if !is_in_template && !body.contains(meant) && !is_defined(skill, written) {
            return Some((start..start + written.len(), meant));
        }
    }
    None
}

/// Whether the skill declares or sets a variable of that name, or says what it stands for.
fn is_defined(skill: Subject, written: &str) -> bool {
    let name = written.trim_matches(['$', '{', '}']);
    let declared = skill.frontmatter.words("arguments").unwrap_or_default();
    let marks = [
        format!("{name}="),
        format!("`{written}`"),
        format!("as `{name}`"),
    ];
    declared.iter().any(|it| it == name) || marks.iter().any(|mark| skill.body().contains(mark))
}

fn continues_name(rest: &str) -> bool {
    rest.starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

/// A name from `argument-hint` that `arguments` lacks, or one from `arguments` in braces.
fn undeclared(skill: Subject) -> Option<Span> {
    let declared = skill.frontmatter.words("arguments").unwrap_or_default();
    let hint = skill
        .field("argument-hint")
        .map_or("", |field| skill.written(field));
    let hinted = words::words(hint)
        .map(|word| word.text)
        .filter(|name| name.len() > 2 && !declared.iter().any(|it| it == name))
        .map(|name| (name, format!("${name}")));
    let braced = declared
        .iter()
        .map(|name| (name.as_str(), format!("${{{name}}}")));
    let body = skill.body();
    let code = LazyCell::new(|| markdown::code_spans(body));
    for (name, written) in hinted.chain(braced).take(MOST_PLACES) {
        if let Some(start) = body.find(&written)
            && !continues_name(&body[start + written.len()..])
            && name != "ARGUMENTS"
            && !body.contains(&format!("{name}="))
            && !markdown::is_within(&code, start)
        {
            return Some(start..start + written.len());
        }
    }
    None
}

fn plugin_root_outside_plugin(cx: &Context, skill: Subject) -> Option<Span> {
    let body = skill.body();
    let start = memchr::memmem::find(body.as_bytes(), PLUGIN_ROOT.as_bytes())?;
    let is_for_plugin = skill.is_in_plugin()
        || cx.exists(&skill.folder().join(".claude-plugin"))
        || cx.exists(&skill.site.root.join(".claude-plugin"))
        || body.contains("plugin");
    (!is_for_plugin).then_some(start..start + PLUGIN_ROOT.len())
}

/// A `${1}` or `${1:-default}` in the prose of a skill that takes arguments.
fn braced_position(skill: Subject) -> Option<Span> {
    let body = skill.body();
    if skill.field("argument-hint").is_none() && skill.role != Role::Command {
        return None;
    }
    let code = LazyCell::new(|| markdown::code_spans(body));
    let start = memchr::memmem::find_iter(body.as_bytes(), "${").find(|&start| {
        let is_position = matches!(body.as_bytes()[start + 2..], [b'0'..=b'9', b'}' | b':', ..]);
        is_position && !markdown::is_within(&code, start)
    })?;
    Some(start..start + "${1".len())
}

/// A `!git status` that starts a line, or follows a label with or without backticks around it.
fn command_without_backticks(body: &str) -> Option<Span> {
    let code = LazyCell::new(|| markdown::code_spans(body));
    let start = memchr::memchr_iter(b'!', body.as_bytes()).find(|&start| {
        let program = body[start + 1..]
            .split([' ', '\n'])
            .next()
            .unwrap_or_default();
        if !USUAL_PROGRAMS.contains(&program) {
            return false;
        }
        let before = body[..start].trim_end_matches('`');
        let is_placed = before.is_empty() || before.ends_with('\n') || before.ends_with(": ");
        let is_shown = Skill::Illustration.is_in(&body[lines::line_start(body, start)..start]);
        is_placed && !is_shown && !markdown::is_within(&code, before.len().saturating_sub(1))
    })?;
    Some(start..start + 1)
}

fn command_without_space(body: &str) -> Option<Span> {
    let code = LazyCell::new(|| markdown::code_spans(body));
    let start = memchr::memmem::find_iter(body.as_bytes(), "!`").find(|&start| {
        body[..start].ends_with(['=', ':', '(', '"']) && !markdown::is_within(&code, start)
    })?;
    Some(start..start + "!`".len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn finds_what_stays_literal() {
        for (given, wanted) in [
            ("Run ${CLAUDE_PLUGIN_ROOT}/a.sh", "only in a plugin"),
            ("Run $CLAUDE_SKILL_DIR/a.sh", "as written"),
            ("Branch=!`git branch`", "follows a space"),
            ("Use $ARGUMENTS and ${CLAUDE_SKILL_DIR}.", ""),
            ("ARGS=1; echo $ARGS", ""),
            (
                "---\nargument-hint: <issue>\n---\nFix $issue.",
                "`arguments` has that name",
            ),
        ] {
            assert_finding(
                &RULE,
                &[(".claude/skills/changelog/SKILL.md", given)],
                wanted,
            );
        }
    }
}
