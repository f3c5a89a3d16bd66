//! A reference to a CLAUDE.md section names no heading.

use crate::check::rules::prelude::*;
use crate::client::memory::Origin;
use crate::spec::Scope;
use crate::text::{markdown, words};

pub const RULE: Rule = Rule {
    name: "missing-section",
    severity: Severity::Hint,
    summary: "A reference to a CLAUDE.md section names no heading.",
    explanation: "\
`(global: Security)` sends Claude to a heading of the user's CLAUDE.md, and
`(project: Testing)` or `(CLAUDE.md: Testing)` to one of the project's. When the
heading is renamed, the reference leads nowhere.",
    bad: &[
        file("~/.claude/CLAUDE.md", "# Secrets\n\nKeep keys in the vault.\n"),
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nLeave out internal hosts (global: Security).\n",
        ),
    ],
    good: &[
        file("~/.claude/CLAUDE.md", "# Secrets\n\nKeep keys in the vault.\n"),
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nLeave out internal hosts (global: Secrets).\n",
        ),
    ],
    check,
};

/// How a reference opens, and whether it means user scope, the project, or either.
const OPENINGS: &[(&str, Option<bool>)] =
    &[("(global:", Some(true)), ("(project:", Some(false)), ("(CLAUDE.md:", None), ("(see CLAUDE.md:", None)];

fn check(cx: &Context, report: &mut Report) {
    let memory = super::instructions(cx).map(Source::from);
    for source in cx
        .subjects(Role::ALL)
        .map(|subject| Source { path: &subject.document.path, text: &subject.document.text })
        .chain(memory)
    {
        for at in memchr::memchr_iter(b'(', source.text.as_bytes()) {
            let Some((opening, is_user)) = OPENINGS.iter().find(|(opening, _)| source.text[at..].starts_with(opening))
            else {
                continue;
            };
            let Some((name, _)) =
                source.text[at + opening.len()..].lines().next().and_then(|rest| rest.split_once(')'))
            else {
                continue;
            };
            let files = cx.memory().files.iter().filter(|file| {
                file.origin != Origin::Auto && is_user.is_none_or(|is_user| is_user == (file.scope == Scope::User))
            });
            let headings: Vec<_> =
                files.flat_map(|file| markdown::sections(&file.source)).map(|section| section.title).collect();
            let wanted = name.trim().trim_matches(['"', '`', '#', ' ']);
            let names_it = |part: &str| {
                headings.iter().any(|heading| heading.to_lowercase().contains(&part.trim().to_lowercase()))
            };
            // With no such file here, as in CI, there is nothing to hold it against.
            if headings.is_empty()
                || names_it(wanted)
                || wanted.split([',', '>', '/']).all(names_it)
                || markdown::is_within(&markdown::code_spans(source.text), at)
            {
                continue;
            }
            let whose = match is_user {
                Some(true) => "the user's CLAUDE.md",
                Some(false) => "the project's CLAUDE.md",
                None => "CLAUDE.md",
            };
            let nearest = words::nearest(wanted, headings.iter().copied());
            report
                .at(
                    source,
                    &(at..at + opening.len() + name.len() + 1),
                    format!("{whose} has no heading \"{wanted}\", so this reference leads nowhere"),
                )
                .help(
                    nearest.map_or("name a heading that it has".to_owned(), |heading| format!("write \"{heading}\"")),
                );
        }
    }
}
