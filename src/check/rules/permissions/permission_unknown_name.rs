//! A rule on a skill or subagent whose name is slightly off.

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Tool, names};
use crate::claude::project::Document;
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "permission-unknown-name",
    severity: Severity::Warning,
    summary: "A rule names a skill or subagent by a slip of its real name.",
    explanation: "\
`Skill(name)` and `Agent(name)` match exactly, letter case included, and a
subagent goes by its `name` field. A name that resembles none in sight is left
alone, since it may come from a plugin.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Agent(explore)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Agent(Explore)"]}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (entry, rule) in well_formed(cx) {
        let Some(specifier) = rule.specifier else {
            continue;
        };
        let given = specifier
            .trim_start_matches('/')
            .trim_end_matches([' ', '*', ':']);
        let (noun, built_in, documents): (_, _, Vec<_>) = match rule.built_in() {
            Some(Tool::Agent) => (
                "subagent",
                names::BUILT_IN_AGENTS,
                cx.setup.agents().iter().collect(),
            ),
            Some(Tool::Skill) => {
                let skills = cx.setup.skills().iter().chain(cx.setup.commands());
                ("skill", names::BUILT_IN_COMMANDS, skills.collect())
            }
            _ => continue,
        };
        let mut known: Vec<_> = documents.iter().copied().filter_map(name_field).collect();
        // A subagent doesn't answer to its file's name.
        if rule.built_in() == Some(Tool::Skill) {
            known.extend(documents.iter().map(|it| it.slug.as_str()));
        }
        known.extend(built_in);
        let is_prefix =
            entry.text.contains('*') && known.iter().any(|name| name.starts_with(given));
        if is_prefix || known.contains(&given) {
            continue;
        }
        let by_file = documents.iter().copied().find(|it| it.slug == given);
        let nearest = || spelling::nearest(given, known.iter().copied());
        if let Some(meant) = by_file.and_then(name_field).or_else(nearest) {
            let meant = entry.text.replacen(given, meant, 1);
            Flaw::meaning(format!("no {noun} is named `{given}`"), meant).report(report, &entry);
        }
    }
}

fn name_field(document: &Document) -> Option<&str> {
    document.frontmatter.fields.get("name")?.as_str()
}
