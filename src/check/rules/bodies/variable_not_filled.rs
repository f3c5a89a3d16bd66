//! One of Claude Code's variables, in a form or a place in which nothing fills it in.

use memchr::memmem;

use crate::check::rules::prelude::*;
use crate::claude::client::placeholders;
use crate::format::variables::{self, Form};
use crate::format::{Span, lines, markdown};

pub const RULE: Rule = Rule {
    name: "variable-not-filled",
    severity: Severity::Warning,
    summary: "A variable or inline command stands where Claude Code doesn't fill it in.",
    explanation: "\
Claude's shell has no `CLAUDE_PLUGIN_ROOT`, `CLAUDE_PROJECT_DIR` or their like.
They are replaced in the text, and only when written exactly as `${NAME}`.
`${CLAUDE_SKILL_DIR}` works only in a SKILL.md. A subagent or rule gets no
arguments and runs no inline command, and a subagent imports nothing with `@`.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nRun `$CLAUDE_PROJECT_DIR/bin/log`.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nRun `${CLAUDE_PROJECT_DIR}/bin/log`.\n",
    )],
    check,
};

/// A text that names these is about writing hooks or skills, and its variables are its reader's.
#[rustfmt::skip]
const TEACHING: &[&str] = &[
    "\"hooks\"", "hooks.json", "ToolUse", "SessionStart", "mcpServers", "frontmatter",
];

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent, Role::Rule]) {
        let found = variable(subject).or_else(|| in_plain_prompt(cx, subject));
        if let Some((span, message, mend)) = found
            && !TEACHING.iter().any(|mark| subject.body().contains(mark))
        {
            report
                .at(subject, &subject.in_body(span), message)
                .help(mend);
        }
    }
}

/// The first variable that starts a path and stays as it is.
fn variable(subject: Subject) -> Option<(Span, String, String)> {
    let body = subject.body();
    if subject.role == Role::Rule {
        return None;
    }
    memmem::find_iter(body.as_bytes(), "CLAUDE_")
        .take(MOST_PLACES)
        .find_map(|at| {
            let start = body[..at].trim_end_matches('{').strip_suffix('$')?.len();
            let line = &body[start..lines::next_line_start(body, start)];
            let found = variables::find(line)
                .next()
                .filter(|it| it.span.start == 0)?;
            let name = found.name;
            let starts_path = line[found.span.end..]
                .trim_start_matches('"')
                .starts_with('/');
            if !placeholders::VARIABLES.contains(&name)
                || !starts_path
                || body.contains(&format!("{name}="))
            {
                return None;
            }
            let span = start..start + found.span.end;
            let is_plugins = name.starts_with("CLAUDE_PLUGIN_");
            let has_own_fallback = matches!(found.form, Form::Braced(rest) if !rest.is_empty())
                && (!is_plugins || !subject.is_in_plugin());
            if name == "CLAUDE_SKILL_DIR" && subject.role != Role::Skill {
                let message =
                    format!("`{name}` is filled in only in a SKILL.md, so this path leads nowhere");
                let meant = if subject.is_in_plugin() {
                    "CLAUDE_PLUGIN_ROOT"
                } else {
                    "CLAUDE_PROJECT_DIR"
                };
                return Some((span, message, format!("start it with `${{{meant}}}`")));
            }
            // `dead-placeholder` has a bare `$CLAUDE_SKILL_DIR`.
            if found.form == Form::Braced("") || has_own_fallback || name == "CLAUDE_SKILL_DIR" {
                return None;
            }
            let message = format!(
                "`{name}` is filled in only as `${{{name}}}`, and Claude's shell doesn't have it"
            );
            Some((span, message, format!("write exactly `${{{name}}}`")))
        })
}

/// What only a skill or command can have, in a subagent or rule.
fn in_plain_prompt(cx: &Context, subject: Subject) -> Option<(Span, String, String)> {
    if Role::INVOCABLE.contains(&subject.role) || !subject.body_has(b"!$@") {
        return None;
    }
    let body = subject.body();
    let role = subject.role;
    let code = std::cell::LazyCell::new(|| markdown::code_spans(body));
    let mut commands = placeholders::inline_commands(body).take(MOST_PLACES);
    let is_command = |span: &Span| {
        body[span.clone()].starts_with(char::is_lowercase)
            && !markdown::is_within(&code, span.start - 2)
    };
    if let Some(span) = commands.find(is_command) {
        let message =
            format!("an inline command runs only in a skill, so this {role} gets it as text");
        return Some((span, message, "tell Claude to run the command".to_owned()));
    }
    if role == Role::Agent
        && body.contains(".md")
        && subject.body_has(b"@")
        && let Some(import) = markdown::imports(body)
            .into_iter()
            .find(|it| is_own_file(cx, subject, &body[it.span.clone()]))
    {
        let message =
            "`@` imports nothing in a subagent, so it starts without this file".to_owned();
        return Some((
            import.span,
            message,
            "tell it to read the file, or preload a skill".to_owned(),
        ));
    }
    let mark = "$ARGUMENTS";
    let start = memmem::find(body.as_bytes(), mark.as_bytes())?;
    if role != Role::Agent || markdown::is_within(&code, start) {
        return None;
    }
    let message = format!("a subagent gets no arguments, so `{mark}` stays as it is");
    let mend = "refer to the task that it is given".to_owned();
    Some((start..start + mark.len(), message, mend))
}

fn is_own_file(cx: &Context, subject: Subject, written: &str) -> bool {
    let path = written.trim_start_matches('@');
    path.ends_with(".md")
        && !path.ends_with("CLAUDE.md")
        && cx.exists(&subject.site.root.join(path))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn each_kind_of_file_has_its_own_placeholders() {
        for (path, body, words) in [
            (
                "skills/a/SKILL.md",
                "Run $CLAUDE_PLUGIN_ROOT/a.sh",
                "only as",
            ),
            (
                "skills/a/SKILL.md",
                "Run ${CLAUDE_PLUGIN_ROOT:-.}/a.sh",
                "only as",
            ),
            ("skills/a/SKILL.md", "Run ${CLAUDE_PROJECT_DIR:-.}/a.sh", ""),
            ("skills/a/SKILL.md", "Run ${CLAUDE_SKILL_DIR}/a.sh", ""),
            (
                "commands/a.md",
                "Run ${CLAUDE_SKILL_DIR}/a.sh",
                "only in a SKILL.md",
            ),
            ("agents/a.md", "Diff: !`git diff`", "only in a skill"),
            ("agents/a.md", "Review $ARGUMENTS.", "no arguments"),
            ("agents/a.md", "Read ${CLAUDE_PLUGIN_ROOT}/a.md", ""),
        ] {
            let text = format!("---\nname: a\ndescription: b\n---\n{body}");
            let files = [
                (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
                (path, &text),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
