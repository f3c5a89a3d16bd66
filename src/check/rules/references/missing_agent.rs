//! A skill, a subagent or a setting names a subagent that isn't there.

use super::Names;
use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::claude::facts::names;
use crate::format::spelling;
use crate::format::{Span, frontmatter};

pub const RULE: Rule = Rule {
    name: "missing-agent",
    severity: Severity::Error,
    summary: "A skill, a subagent or a setting names a subagent that isn't there.",
    explanation: "\
A subagent is known by its `name` field, case included, and not by its file
name. A forked skill whose `agent` names nothing runs in the general-purpose
subagent, with every tool.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ncontext: fork\nagent: explore\n---\n\
         List the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ncontext: fork\nagent: Explore\n---\n\
         List the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let known = std::cell::LazyCell::new(|| Names::of(cx, &cx.listing().agents));
    let mut require = |source: Source, span: &Span, name: &str, effect: &str| {
        if names::BUILT_IN_AGENTS.contains(&name)
            || known.find(name).is_some()
            || known.may_be_elsewhere(name)
        {
            return;
        }
        let found = report.at(
            source,
            span,
            format!("there is no subagent `{name}`, so {effect}"),
        );
        let by_file = || {
            cx.listing()
                .agents
                .iter()
                .find(|agent| agent.loads() && agent.document.slug == name)
        };
        match spelling::nearest(name, names::BUILT_IN_AGENTS.iter().copied())
            .or_else(|| by_file().map(|agent| &*agent.name))
        {
            Some(meant) => {
                found.help(format!("write `{meant}`"));
            }
            None => known.suggest(found, name, None),
        }
    };
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.is_forked())
    {
        if let Some((field, name)) = skill.field("agent").zip(skill.frontmatter.text("agent")) {
            require(
                skill.into(),
                &field.node.span,
                &name,
                "the fork runs in the general-purpose one",
            );
        }
    }
    for agent in cx.subjects(&[Role::Agent]) {
        let Some(field) = agent.field("tools") else {
            continue;
        };
        for rule in agent.frontmatter.words("tools").unwrap_or_default() {
            let inside = rule
                .strip_prefix("Agent(")
                .or(rule.strip_prefix("Task("))
                .and_then(|rest| rest.strip_suffix(')'));
            for name in frontmatter::split_list(inside.unwrap_or_default(), |c| c == ',')
                .iter()
                .filter(|name| !name.contains('*'))
            {
                require(
                    agent.into(),
                    &agent.span_of(field, name),
                    name,
                    "it can't be started",
                );
            }
        }
    }
    for file in settings::accepted(cx.setup) {
        if let Some((node, name)) = file
            .at(&["agent"])
            .and_then(|node| Some((node, node.as_str().filter(|name| !name.is_empty())?)))
        {
            require(file.into(), &node.span, name, "sessions start without it");
        }
    }
}
