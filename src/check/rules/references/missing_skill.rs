//! A subagent or a setting names a skill that isn't there for it.

use super::Names;
use crate::check::rules::prelude::*;
use crate::claude::client::listing::Standing;
use crate::claude::client::settings;
use crate::claude::facts::{Scope, names};

pub const RULE: Rule = Rule {
    name: "missing-skill",
    severity: Severity::Error,
    summary: "A subagent or a setting names a skill that isn't there for it.",
    explanation: "\
A subagent starts without any skill in its `skills` that is missing, or that has
`disable-model-invocation`. A `skillOverrides` entry that names nothing, or a
plugin's skill, changes nothing. A name unlike any here is only a warning, since
it may come from a plugin or from a teammate's own skills.",
    bad: &[
        file(
            ".claude/agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\nskills: [changelogs]\n---\n\
             Review the diff.\n",
        ),
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
    ],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
        ),
        file(
            ".claude/agents/reviewer.md",
            "---\nname: reviewer\ndescription: Reviews a diff.\nskills: [changelog]\n---\n\
             Review the diff.\n",
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let known = std::cell::LazyCell::new(|| Names::of(cx, &cx.listing().skills));
    for agent in cx.subjects(&[Role::Agent]) {
        let Some(field) = agent.field("skills") else {
            continue;
        };
        for name in agent.frontmatter.words("skills").unwrap_or_default() {
            let span = agent.span_of(field, &name);
            match known.find(&name) {
                Some(skill) if skill.standing == Standing::UserOnly => {
                    let message = format!(
                        "`{name}` has `disable-model-invocation`, \
                         so it is not preloaded into this subagent"
                    );
                    report
                        .at(agent, &span, message)
                        .help("remove that field from the skill, or the skill from this list");
                }
                None if !known.may_be_elsewhere(&name)
                    && !names::BUILT_IN_COMMANDS.contains(&&*name) =>
                {
                    let found = report.at(
                        agent,
                        &span,
                        format!("there is no skill `{name}`, so this subagent starts without it"),
                    );
                    known.suggest(found, &name, (span != field.key_span).then_some(&span));
                    if agent.is_in_plugin() && is_in_sibling_plugin(cx, agent, &name) {
                        found.severity(Severity::Hint);
                    }
                }
                _ => {}
            }
        }
    }
    for file in settings::accepted(cx.setup).filter(|file| file.scope != Scope::User) {
        for entry in file
            .at(&["skillOverrides"])
            .map_or(&[][..], |overrides| overrides.members())
        {
            let name = &entry.key;
            if name.contains(':') && known.find(name).is_none() {
                let message = format!(
                    "`skillOverrides` doesn't apply to a plugin's skills, \
                     so `{name}` stays as it is"
                );
                report
                    .at(file, &entry.key_span, message)
                    .severity(Severity::Warning)
                    .help(format!("deny `Skill({name})`, or disable the plugin"));
            } else if known.find(name).is_none() && known.nearest(name).is_some() {
                let found = report.at(
                    file,
                    &entry.key_span,
                    format!("there is no skill `{name}`, so this override changes nothing"),
                );
                known.suggest(found.severity(Severity::Warning), name, None);
            }
        }
    }
}

/// Whether a plugin beside the subagent's own, which people may install too, has the skill.
fn is_in_sibling_plugin(cx: &Context, agent: Subject, name: &str) -> bool {
    let plugins = cx.list(agent.site.root.parent().unwrap_or(&agent.site.root));
    plugins
        .iter()
        .any(|(_, plugin)| cx.exists(&plugin.path.join("skills").join(name)))
}
