//! A reference to a CLAUDE.md section names no heading.

use std::cell::LazyCell;

use crate::check::rules::prelude::*;
use crate::claude::client::memory::{MemoryFile, Origin};
use crate::claude::facts::Scope;
use crate::format::spelling;
use crate::format::{Span, markdown};

pub const RULE: Rule = Rule {
    name: "missing-section",
    severity: Severity::Hint,
    summary: "A reference to a CLAUDE.md section names no heading.",
    explanation: "\
`(global: Security)` sends Claude to a heading of the user's CLAUDE.md, and
`(project: Testing)` or `(CLAUDE.md: Testing)` to one of the project's. When the
heading is renamed, the reference leads nowhere.",
    bad: &[
        file(
            "~/.claude/CLAUDE.md",
            "# Secrets\n\nKeep keys in the vault.\n",
        ),
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\n\
             Leave out internal hosts (global: Security).\n",
        ),
    ],
    good: &[
        file(
            "~/.claude/CLAUDE.md",
            "# Secrets\n\nKeep keys in the vault.\n",
        ),
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\n\
             Leave out internal hosts (global: Secrets).\n",
        ),
    ],
    check,
};

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    User,
    Project,
    Either,
}

const OPENINGS: &[(&str, Whose)] = &[
    ("(global:", Whose::User),
    ("(project:", Whose::Project),
    ("(CLAUDE.md:", Whose::Either),
    ("(see CLAUDE.md:", Whose::Either),
];

fn check(cx: &Context, report: &mut Report) {
    let all_headings = LazyCell::new(|| {
        let files = cx
            .memory()
            .files
            .iter()
            .filter(|file| file.origin != Origin::Auto);
        let owned = |file: &MemoryFile| {
            if file.scope == Scope::User {
                Whose::User
            } else {
                Whose::Project
            }
        };
        files
            .flat_map(|file| {
                markdown::sections(&file.source)
                    .into_iter()
                    .map(|it| (owned(file), it.title))
            })
            .collect::<Vec<_>>()
    });
    let documents = cx.subjects(Role::ALL).map(|subject| Source {
        path: &subject.document.path,
        text: &subject.document.text,
    });
    for source in documents.chain(super::instructions(cx).map(Source::from)) {
        let code = LazyCell::new(|| markdown::code_spans(source.text));
        for (span, whose, wanted) in
            references(source.text).filter(|(span, ..)| !markdown::is_within(&code, span.start))
        {
            let headings = || {
                all_headings
                    .iter()
                    .filter(|(owner, _)| [*owner, Whose::Either].contains(&whose))
                    .map(|(_, title)| *title)
            };
            let is_there = |part: &str| {
                headings()
                    .any(|heading| heading.to_lowercase().contains(&part.trim().to_lowercase()))
            };
            // With no such file here, as in CI, there is nothing to hold it against.
            if headings().next().is_none()
                || is_there(wanted)
                || wanted.split([',', '>', '/']).all(is_there)
            {
                continue;
            }
            let file = match whose {
                Whose::User => "the user's CLAUDE.md",
                Whose::Project => "the project's CLAUDE.md",
                Whose::Either => "CLAUDE.md",
            };
            let nearest = spelling::nearest(wanted, headings());
            report
                .at(
                    source,
                    &span,
                    format!("{file} has no heading \"{wanted}\", so this reference leads nowhere"),
                )
                .help(
                    nearest.map_or("name a heading that it has".to_owned(), |heading| {
                        format!("write \"{heading}\"")
                    }),
                );
        }
    }
}

/// Each reference, with the heading that it names.
fn references(text: &str) -> impl Iterator<Item = (Span, Whose, &str)> {
    memchr::memchr_iter(b'(', text.as_bytes()).filter_map(|at| {
        let (opening, whose) = OPENINGS
            .iter()
            .find(|(opening, _)| text[at..].starts_with(opening))?;
        let start = at + opening.len();
        let end = start + text[start..].find([')', '(', '\n'])?;
        text[end..].starts_with(')').then(|| {
            (
                at..end + 1,
                *whose,
                text[start..end].trim_matches(['"', '`', '#', ' ']),
            )
        })
    })
}
