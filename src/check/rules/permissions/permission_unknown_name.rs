//! A rule on a skill or subagent whose name is slightly off.

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::claude::facts::names;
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
        let Some(given) = rule.specifier.map(|name| {
            name.trim_start_matches('/')
                .trim_end_matches([' ', '*', ':'])
        }) else {
            continue;
        };
        let (noun, built_in, documents) = match rule.tool {
            "Agent" | "Task" => ("subagent", names::BUILT_IN_AGENTS, [cx.setup.agents(), &[]]),
            "Skill" => (
                "skill",
                names::BUILT_IN_COMMANDS,
                [cx.setup.skills(), cx.setup.commands()],
            ),
            _ => continue,
        };
        let documents = || {
            documents.into_iter().flatten().map(|it| {
                (
                    it.slug.as_str(),
                    it.frontmatter
                        .fields
                        .get("name")
                        .and_then(|name| name.as_str()),
                )
            })
        };
        let slugs = documents()
            .map(|(slug, _)| slug)
            .filter(|_| noun == "skill");
        let known: Vec<_> = documents()
            .filter_map(|(_, name)| name)
            .chain(slugs)
            .chain(built_in.iter().copied())
            .collect();
        let by_file = documents()
            .find(|(slug, _)| *slug == given)
            .and_then(|(_, name)| name);
        let is_prefix =
            entry.text.contains('*') && known.iter().any(|name| name.starts_with(given));
        if let Some(meant) = by_file
            .or_else(|| spelling::nearest(given, known.iter().copied()))
            .filter(|_| !known.contains(&given) && !is_prefix)
        {
            let meant = entry.text.replacen(given, meant, 1);
            Flaw::meaning(format!("no {noun} is named `{given}`"), meant).report(report, &entry);
        }
    }
}
