//! A placeholder is one that Claude Code leaves as it is.

use std::cell::LazyCell;

use crate::check::rules::prelude::*;
use crate::format::markdown;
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
#[rustfmt::skip]
const LOOKALIKES: &[(&str, &str)] = &[
    ("{{args}}", "$ARGUMENTS"), ("{{arguments}}", "$ARGUMENTS"), ("{{ARGUMENTS}}", "$ARGUMENTS"), ("${ARGUMENTS}", "$ARGUMENTS"),
    ("$ARGUMENT", "$ARGUMENTS"), ("$arguments", "$ARGUMENTS"), ("$ARGS", "$ARGUMENTS"),
    ("$CLAUDE_SKILL_DIR", "${CLAUDE_SKILL_DIR}"), ("${SKILL_DIR}", "${CLAUDE_SKILL_DIR}"), ("${CLAUDE_SKILL_ROOT}", "${CLAUDE_SKILL_DIR}"),
];
const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}/";

fn check(cx: &Context, report: &mut Report) {
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.body_has(b"${!"))
    {
        let body = skill.body();
        let mut say = |at: usize, written: &str, cause: String, meant: Option<&str>, mend: &str| {
            let span = skill.in_body(at..at + written.len());
            let help = meant.map_or(mend.to_owned(), |meant| format!("write `{meant}`"));
            report.at(skill, &span, cause).help(help);
        };
        let marks = memchr::memchr2_iter(b'$', b'{', body.as_bytes());
        let mut tried = Vec::new();
        let mut lookalikes = marks.filter_map(|at| {
            let (written, meant) = LOOKALIKES
                .iter()
                .find(|(written, _)| body[at..].starts_with(written))?;
            let name = written.trim_matches(['$', '{', '}']);
            let is_whole = written.ends_with('}')
                || !body[at + written.len()..]
                    .starts_with(|c: char| c.is_alphanumeric() || c == '_');
            // The body may set a variable of that name itself, or say what it stands for.
            let is_own = || {
                body.contains(&format!("{name}="))
                    || body.contains(&format!("`{written}`"))
                    || body.contains(meant)
                    || body.contains(&format!("as `{name}`"))
            };
            let is_declared = || {
                skill
                    .frontmatter
                    .words("arguments")
                    .is_some_and(|names| names.iter().any(|it| it == name))
            };
            let is_first = is_whole && !tried.contains(written);
            tried.extend(is_first.then_some(*written));
            (is_first && !is_own() && !is_declared()).then_some((at, *written, *meant))
        });
        if let Some((at, written, meant)) = lookalikes.next() {
            say(
                at,
                written,
                format!("Claude Code doesn't fill in `{written}`, so Claude gets it as written"),
                Some(meant),
                "",
            );
        }
        if let Some((at, written)) = undeclared(skill) {
            let cause = format!(
                "`{written}` is filled in only as `$name`, and only if `arguments` has that name"
            );
            say(
                at,
                &written,
                cause,
                None,
                "list the name in `arguments`, and write it without braces",
            );
        }
        let is_in_plugin = || {
            skill.is_in_plugin()
                || cx.exists(&skill.folder().join(".claude-plugin"))
                || cx.exists(&skill.site.root.join(".claude-plugin"))
        };
        if let Some(at) = memchr::memmem::find(body.as_bytes(), PLUGIN_ROOT.as_bytes())
            .filter(|_| !is_in_plugin() && !body.contains("plugin"))
        {
            let cause =
                "`${CLAUDE_PLUGIN_ROOT}` is filled in only in a plugin, so this path leads nowhere"
                    .to_owned();
            say(at, PLUGIN_ROOT, cause, Some("${CLAUDE_SKILL_DIR}"), "");
        }
        let glued = memchr::memmem::find_iter(body.as_bytes(), "!`")
            .filter(|at| body[..*at].ends_with(['=', ':', '(', '"']));
        let code = LazyCell::new(|| markdown::code_spans(body));
        if let Some(at) = glued
            .into_iter()
            .find(|at| !markdown::is_within(&code, *at))
        {
            let cause =
                "an inline command runs only when its `!` follows a space or starts a line, so this one doesn't"
                    .to_owned();
            say(at, "!`", cause, None, "put a space before the `!`");
        }
    }
}

/// A name from `argument-hint` that `arguments` lacks, or one from `arguments` in braces.
fn undeclared(skill: Subject) -> Option<(usize, String)> {
    let declared = skill.frontmatter.words("arguments").unwrap_or_default();
    let hint = skill
        .field("argument-hint")
        .map_or("", |field| skill.written(field));
    let hinted = words::words(hint)
        .map(|word| word.text)
        .filter(|name| name.len() > 2 && !declared.iter().any(|it| it == name));
    let candidates = hinted.map(|name| (name, format!("${name}"))).chain(
        declared
            .iter()
            .map(|name| (&**name, format!("${{{name}}}"))),
    );
    let body = skill.body();
    candidates.take(MOST_PLACES).find_map(|(name, written)| {
        let at = body.find(&written)?;
        let is_whole =
            !body[at + written.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let is_prose = || !markdown::is_within(&markdown::code_spans(body), at);
        (is_whole && name != "ARGUMENTS" && !body.contains(&format!("{name}=")) && is_prose())
            .then_some((at, written))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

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
            let found = findings(&RULE, &[(".claude/skills/changelog/SKILL.md", given)]).concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }
}
