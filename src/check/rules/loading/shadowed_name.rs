//! Two files claim one name, and only one of them loads.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::check::rules::prelude::*;
use crate::check::rules::references::style_name;
use crate::claude::client::listing::{Entry, Standing};
use crate::claude::facts::Kind;
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::project::{Document, Layout};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "shadowed-name",
    severity: Severity::Error,
    summary: "Two files claim one name, and only one of them loads.",
    explanation: "\
A skill wins over a command, except in a plugin, where the command wins. A user's
skill wins over the project's. Among subagents it is the other way round: the
project's wins over the user's. Of two subagents in one folder tree, the order
on disk decides.",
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
    let by_path = LazyCell::new(|| {
        let documents = cx.listing().entries().map(|entry| entry.document);
        documents
            .map(|it| (&it.path, it))
            .collect::<FxHashMap<_, _>>()
    });
    for entry in cx.listing().entries() {
        if let Standing::Shadowed { by } = &entry.standing
            && let Some(winner) = by_path.get(by)
            && winner.text != entry.document.text
        {
            report_shadowed(cx, report, entry, winner);
        }
    }
    let mut styles = FxHashMap::default();
    for style in cx.setup.styles() {
        let name = style_name(style);
        if let Some(other) = styles.insert((&style.site.root, name.clone()), style) {
            report_tie(cx, report, &name, style, other);
        }
    }
}

fn report_shadowed(cx: &Context, report: &mut Report, entry: &Entry, winner: &Document) {
    let loser = entry.document;
    let name = &entry.name;
    let is_subagent = entry.kind == Kind::Subagent;
    let is_same_site = loser.site == winner.site;
    if is_subagent && is_same_site {
        report_tie(cx, report, name, loser, winner);
        report_tie(cx, report, name, winner, loser);
        return;
    }
    if !is_same_site && loser.site.scope == winner.site.scope {
        return;
    }
    // A project overrides a person's subagent on purpose.
    // Nobody means to override a project's skill.
    let (role, severity) = match (is_subagent, is_same_site) {
        (true, _) => (Role::Agent, Severity::Hint),
        (false, true) if loser.site.layout == Layout::Plugin => {
            // A command that has Claude read the skill's file stands in for it on purpose.
            let skill_file = format!("{}/{SKILL_FILE}", loser.slug);
            if winner.body().contains(&skill_file) {
                (Role::Command, Severity::Hint)
            } else {
                (Role::Command, Severity::Error)
            }
        }
        // A command that only sends Claude to the skill loses nothing.
        (false, true) if is_pointer(loser, name) => (Role::Skill, Severity::Hint),
        (false, true) => (Role::Skill, Severity::Error),
        (false, false) => (Role::Skill, Severity::Warning),
    };
    let message = format!(
        "the {role} {} is also called `{name}` and wins, so this file isn't loaded",
        cx.show(&winner.path)
    );
    report
        .at(loser, &span(loser), message)
        .severity(severity)
        .help("rename or remove one of the two");
}

fn is_pointer(command: &Document, name: &str) -> bool {
    let names_the_skill = |line: &str| line.contains(name) && line.to_lowercase().contains("skill");
    command.body().lines().any(names_the_skill)
}

fn report_tie(cx: &Context, report: &mut Report, name: &str, one: &Document, other: &Document) {
    let message = format!(
        "{} has the same name, `{name}`, and Claude Code loads only one of the two",
        cx.show(&other.path)
    );
    report
        .at(one, &span(one), message)
        .help("give each its own `name`");
}

fn span(document: &Document) -> Span {
    document
        .frontmatter
        .fields
        .get("name")
        .map_or(0..0, |name| name.span.clone())
}
