//! Two files claim one name, and only one of them loads.

use rustc_hash::FxHashMap;

use crate::check::rules::prelude::*;
use crate::claude::client::listing::Standing;
use crate::claude::facts::Kind;
use crate::claude::project::Document;

pub const RULE: Rule = Rule {
    name: "shadowed-name",
    severity: Severity::Error,
    summary: "Two files claim one name, and only one of them loads.",
    explanation: "\
A skill wins over a command, and a user's skill wins over the project's. Among
subagents it is the other way round: the project's wins over the user's. Of two
subagents in one folder tree, the order on disk decides.",
    bad: &[
        file(
            ".claude/agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
        ),
        file(
            ".claude/agents/tester.md",
            "---\nname: reviewer\ndescription: Writes unit tests.\n---\nWrite the tests.\n",
        ),
    ],
    good: &[
        file(
            ".claude/agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
        ),
        file(
            ".claude/agents/tester.md",
            "---\nname: tester\ndescription: Writes unit tests.\n---\nWrite the tests.\n",
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let mut by_path = None;
    for entry in cx.listing().entries() {
        let Standing::Shadowed { by } = &entry.standing else {
            continue;
        };
        let by_path: &FxHashMap<_, _> = by_path.get_or_insert_with(|| {
            cx.listing()
                .entries()
                .map(|entry| (&entry.document.path, entry.document))
                .collect()
        });
        let (loser, Some(winner)) = (entry.document, by_path.get(by).copied()) else {
            continue;
        };
        let is_subagent = entry.kind == Kind::Subagent;
        if winner.text == loser.text {
            continue;
        }
        let (name, role) = (
            &entry.name,
            if is_subagent {
                Role::Agent
            } else {
                Role::Skill
            },
        );
        if is_subagent && loser.site == winner.site {
            for (one, other) in [(loser, winner), (winner, loser)] {
                let message = format!(
                    "{} has the same name, `{name}`, and Claude Code loads only one of the two",
                    cx.show(&other.path)
                );
                report
                    .at(one, &span(one), message)
                    .help("give each its own `name`");
            }
        } else if loser.site.scope != winner.site.scope || loser.site == winner.site {
            // A project that overrides a person's subagent means to. Nobody means to override a project's skill.
            let is_clash = loser.site == winner.site;
            report
                .at(
                    loser,
                    &span(loser),
                    format!(
                        "the {role} {} is also called `{name}` and wins, so this file isn't loaded",
                        cx.show(by)
                    ),
                )
                .severity(if is_subagent {
                    Severity::Hint
                } else if is_clash {
                    Severity::Error
                } else {
                    Severity::Warning
                })
                .help("rename or remove one of the two");
        }
    }
    let mut styles = FxHashMap::default();
    for style in cx.setup.styles() {
        let name = style
            .frontmatter
            .text("name")
            .unwrap_or_else(|| style.slug.clone());
        if let Some(other) = styles.insert((&style.site.root, name.clone()), style) {
            let message = format!(
                "{} has the same name, `{name}`, and Claude Code loads only one of the two",
                cx.show(&other.path)
            );
            report
                .at(style, &span(style), message)
                .help("give each its own `name`");
        }
    }
}

fn span(document: &Document) -> crate::format::Span {
    document
        .frontmatter
        .fields
        .get("name")
        .map_or(0..0, |name| name.span.clone())
}
