//! A subagent has no `name`.

use super::{is_documentation, stray_fields};
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::format::frontmatter::{self, State};
use crate::format::lines;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;

pub const RULE: Rule = Rule {
    name: "agent-without-name",
    severity: Severity::Error,
    summary: "A subagent has no `name`.",
    explanation: "\
A subagent is known by its `name` field, never by its file name. Without one,
Claude Code takes the file for notes and says nothing. Only in a plugin does the
file name stand in.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for agent in cx
        .subjects(&[Role::Agent])
        .filter(|agent| !agent.is_in_plugin() && !is_documentation(&agent.path))
    {
        let name = frontmatter::render_value(&agent.slug.as_str().into());
        let span = agent.span_of_key(&["name"]);
        match (&agent.frontmatter.state, agent.field("name")) {
            (State::Broken { .. }, _) => {}
            (State::Absent, _) if stray_fields(agent).is_some() || is_material(cx, agent) => {}
            (State::Absent, _) => {
                report
                    .at(
                        agent,
                        &span,
                        "this file has no frontmatter with a `name` and a `description`, \
                         so Claude Code loads no subagent from it",
                    )
                    .severity(Severity::Warning)
                    .help(format!(
                        "open it with `---`, `name: {name}`, `description: …` and `---`"
                    ));
            }
            (_, Some(field)) if field.node.as_str().is_some_and(|name| !name.is_empty()) => {}
            (_, Some(_)) => {
                report
                    .at(
                        agent,
                        &span,
                        "`name` is empty or not text, so Claude Code skips this subagent",
                    )
                    .help(format!("write `name: {name}`"));
            }
            (_, None) => {
                let top = agent.frontmatter.yaml.start;
                let fix = Fix::replace(
                    &(top..top),
                    format!("name: {name}{}", lines::ending(&agent.text)),
                );
                let is_misspelt = agent
                    .fields()
                    .iter()
                    .any(|field| field.key.eq_ignore_ascii_case("name"));
                report
                    .at(
                        agent,
                        &span,
                        "this subagent has no `name`, so Claude Code skips it",
                    )
                    .help(format!("add `name: {name}`"))
                    .fix((!is_misspelt).then(|| fix.waking_if(could_wake(&agent.text))));
            }
        }
    }
}

/// Whether the file is text for other files to refer to, or notes in a folder of their own.
fn is_material(cx: &Context, file: Subject) -> bool {
    let name = format!("{}.md", file.slug);
    let is_prompt = Skill::Address.is_in(&file.text) || file.folder().ends_with("agents");
    !is_prompt
        || cx
            .setup
            .agents()
            .iter()
            .any(|agent| agent.path != file.path && agent.text.contains(&name))
}
