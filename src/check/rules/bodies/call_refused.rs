//! Instructions that order a call which the client refuses.

use memchr::memmem;

use super::calls;
use crate::check::rules::prelude::*;
use crate::claude::client::listing::{Entry, Standing};
use crate::claude::facts::{Kind, Tool, names, tools};
use crate::format::{Span, lines, spelling};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;

pub const RULE: Rule = Rule {
    name: "call-refused",
    severity: Severity::Warning,
    summary: "Instructions order a call of a skill, subagent or tool that Claude can't make.",
    explanation: "\
Only a person can start a skill that has `disable-model-invocation`, whatever
`allowed-tools` says. A subagent is called by its `name`, not its file's. One
with a `tools` list has no other tool, and needs `Skill` there to start a skill.",
    bad: &[
        file(
            ".claude/skills/report/SKILL.md",
            "---\ndescription: Writes the weekly report.\n---\nInvoke the `sales` skill first.\n",
        ),
        file(
            ".claude/skills/sales/SKILL.md",
            "---\ndescription: Exports orders.\ndisable-model-invocation: true\n---\nExport.\n",
        ),
    ],
    good: &[
        file(
            ".claude/skills/report/SKILL.md",
            "---\ndescription: Writes the weekly report.\n---\nInvoke the `sales` skill first.\n",
        ),
        file(
            ".claude/skills/sales/SKILL.md",
            "---\ndescription: Exports orders.\n---\nExport.\n",
        ),
    ],
    check,
};

/// How far before a name the order to call it is looked for.
const ORDER_BYTES: usize = 24;

fn check(cx: &Context, report: &mut Report) {
    let skills = cx.listing().skills.iter();
    let manual: Vec<_> = skills
        .filter(|it| it.standing == Standing::UserOnly)
        .collect();
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        let others = manual.iter().filter(|it| it.document.path != subject.path);
        let body = subject.body();
        if let Some((span, entry)) = first_call(body, others.copied().take(MOST_PLACES)) {
            report
                .at(subject, &subject.in_body(span), only_manual(entry))
                .help(MANUAL_MEND);
        }
        if subject.role == Role::Agent {
            check_tools(cx, report, subject);
        }
        check_agents(cx, report, subject);
    }
    if manual.is_empty() {
        return;
    }
    for file in &cx.memory().files {
        if let Some((span, entry)) =
            first_call(&file.source, manual.iter().copied().take(MOST_PLACES))
        {
            report.at(file, &span, only_manual(entry)).help(MANUAL_MEND);
        }
    }
}

const MANUAL_MEND: &str = "remove that field, or have Claude read the skill's file instead";

fn only_manual(entry: &Entry) -> String {
    format!(
        "`{}` has `disable-model-invocation`, so Claude's call of it is refused",
        entry.name
    )
}

/// The first place where the text orders Claude to start one of these skills.
fn first_call<'e, 'a>(
    text: &str,
    mut skills: impl Iterator<Item = &'e Entry<'a>>,
) -> Option<(Span, &'e Entry<'a>)> {
    let spelt = std::cell::LazyCell::new(|| calls::spelt_out(text));
    skills.find_map(|entry| {
        let mut places = memmem::find_iter(text.as_bytes(), entry.short_name()).peekable();
        places.peek()?;
        let by_tool = spelt.iter().find(|call| {
            call.kind == Kind::Skill
                && entry.answers_to(call.name)
                && is_order(text, call.span.start)
        });
        let in_words = || {
            places
                .take(MOST_PLACES)
                .find_map(|start| ordered(text, start, entry))
        };
        Some((
            by_tool.map(|call| call.span.clone()).or_else(in_words)?,
            entry,
        ))
    })
}

/// The skill's name at `start`, if the words around it order a call.
fn ordered(text: &str, start: usize, entry: &Entry) -> Option<Span> {
    let end = start + entry.short_name().len();
    let prefix = entry.name.strip_suffix(entry.short_name())?;
    let before = text[..start].strip_suffix(prefix).unwrap_or(&text[..start]);
    let lead = before.trim_end_matches(['`', '*', '/', '"']);
    let after = text[end..].trim_start_matches(['`', '*', '"']);
    let rest_of_line = after.lines().next().unwrap_or_default();
    let is_skill = after.starts_with(" skill")
        || (rest_of_line.contains("Skill tool") && after.starts_with(' '));
    (is_skill && lead.ends_with(' ') && follows_order(lead) && is_order(text, start))
        .then_some(start..end)
}

fn follows_order(before: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(ORDER_BYTES))..];
    Call::Order.ends(near.rsplit('\n').next().unwrap_or(near))
}

fn is_order(text: &str, offset: usize) -> bool {
    let line = calls::line_around(text, offset);
    let before = &text[lines::line_start(text, offset)..offset];
    let is_quoted = (before.contains(": \"") || before.trim_start().starts_with('"'))
        && !line.contains("Skill");
    // "(use the other skill)" sends the reader away, in a list of what this one doesn't do.
    let is_aside =
        before.matches('(').count() > before.matches(')').count() && !line.contains("Skill(");
    !is_quoted
        && !is_aside
        && !Call::Negation.is_in(line)
        && !Call::Hedge.is_in(line)
        && !line.contains("disable-model-invocation")
}

/// Reports an order to use a tool that the subagent's `tools` leaves out.
fn check_tools(cx: &Context, report: &mut Report, agent: Subject) {
    let listed = agent.frontmatter.words("tools").unwrap_or_default();
    let has_all = listed.is_empty() || listed.iter().any(|it| it == "*");
    let has = |tool: Tool| {
        let is_listed = listed
            .iter()
            .any(|it| Tool::find(tools::name_of(it)) == Some(tool));
        let is_for_memory =
            agent.field("memory").is_some() && (tool.is_editing() || tool == Tool::Read);
        is_listed || is_for_memory || (has_all && tool != Tool::AskUserQuestion)
    };
    let body = agent.body();
    let by_name = memmem::find_iter(body.as_bytes(), " tool")
        .take(MOST_PLACES)
        .find_map(|end| {
            let named = body[..end].trim_end_matches(['`', '*']);
            let lead = named.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            let tool = Tool::find(&named[lead.len()..]).filter(|tool| !has(*tool))?;
            let is_ordered = follows_order(lead.trim_end_matches(['`', '*']))
                && !body[end..].starts_with(" tools")
                && calls::open_block(body, end).is_none()
                && is_order(body, end);
            is_ordered.then_some((lead.len()..named.len(), tool))
        });
    let by_writing = || {
        if [Tool::Write, Tool::Edit, Tool::Bash].into_iter().any(has)
            || listed.iter().any(|it| it.starts_with("mcp__"))
        {
            return None;
        }
        let names_file = |span: &Span| {
            let target = body[span.end..]
                .split_whitespace()
                .next()
                .unwrap_or_default();
            target.trim_end_matches('.').contains(['.', '/']) && is_order(body, span.start)
        };
        let lines = memmem::find_iter(body.as_bytes(), " to `").take(MOST_PLACES);
        let mut orders = lines.filter_map(|at| {
            let start = lines::line_start(body, at);
            let span = Call::Writing.find(calls::line_around(body, at)).next()?;
            Some(start + span.start..start + span.end)
        });
        Some((orders.find(names_file)?, Tool::Write))
    };
    let by_skill = || {
        if has(Tool::Skill) || !body.contains(" skill") {
            return None;
        }
        let preloaded = agent.frontmatter.words("skills").unwrap_or_default();
        let skills = cx.listing().skills.iter();
        let others = skills.filter(|entry| !preloaded.iter().any(|it| entry.answers_to(it)));
        Some((first_call(body, others.take(MOST_PLACES))?.0, Tool::Skill))
    };
    if !has_all && let Some(span) = unlisted_server_tool(body, &listed) {
        let message =
            "`tools` leaves out this server's tool, so the subagent can't do as it is told";
        report
            .at(agent, &agent.in_body(span), message)
            .help("add it to `tools`");
    }
    if let Some((span, tool)) = by_name.or_else(by_writing).or_else(by_skill) {
        let message = format!("this subagent doesn't have {tool}, so it can't do as it is told");
        let mend = match tool {
            Tool::Skill => "add `Skill` to `tools`, or the skill to `skills`".to_owned(),
            _ if tool.is_main_only() => "leave that step to the main conversation".to_owned(),
            _ => format!("add `{tool}` to `tools`"),
        };
        report.at(agent, &agent.in_body(span), message).help(mend);
    }
}

fn unlisted_server_tool(body: &str, listed: &[String]) -> Option<Span> {
    if listed.iter().any(|it| it.starts_with("mcp__")) {
        return None;
    }
    let mut starts = memmem::find_iter(body.as_bytes(), "mcp__").take(MOST_PLACES);
    let start = starts
        .find(|&at| follows_order(body[..at].trim_end_matches(['`', '*'])) && is_order(body, at))?;
    Some(start..start + "mcp__".len())
}

/// Reports a `subagent_type` that is a subagent's file name, or a slip for one of the plugin's.
fn check_agents(cx: &Context, report: &mut Report, subject: Subject) {
    let agents = || cx.listing().agents.iter().filter(|it| it.loads());
    for call in calls::spelt_out(subject.body()) {
        let is_known = || {
            names::BUILT_IN_AGENTS.contains(&call.name)
                || agents().any(|it| it.answers_to(call.name))
        };
        if call.kind != Kind::Subagent || is_known() {
            continue;
        }
        let (prefix, short) = call.name.rsplit_once(':').unwrap_or(("", call.name));
        let is_loosely = |entry: &&Entry| {
            entry
                .short_name()
                .replace(' ', "-")
                .eq_ignore_ascii_case(short)
        };
        let is_meant = |entry: &&Entry| {
            entry.document.slug == short && entry.name.starts_with(prefix) && !is_loosely(entry)
        };
        let is_own_plugin = subject.is_in_plugin()
            && agents().any(|it| {
                it.name.strip_suffix(it.short_name())
                    == Some(&call.name[..call.name.len() - short.len()])
                    && !prefix.is_empty()
            });
        let nearest = || {
            let name = spelling::nearest(call.name, agents().map(|it| it.name.as_str()))?;
            agents().find(|it| it.name == name && is_own_plugin)
        };
        if let Some(meant) = agents().find(is_meant).or_else(nearest) {
            let message = format!("no subagent is called `{}`, so the call fails", call.name);
            report
                .at(subject, &subject.in_body(call.span), message)
                .help(format!("write `{}`", meant.name));
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn only_an_order_to_claude_counts() {
        let manual = "---\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip.";
        for (body, words) in [
            ("Then call Skill(skill: \"ship\").", "is refused"),
            ("Then use the **ship** skill.", "is refused"),
            ("Tell the user to use the `ship` skill.", ""),
            ("See also the `ship` skill, or run `/ship`.", ""),
            ("Save it with the Write tool.", "have Write"),
            ("Never use the Write tool.", ""),
            ("Use the Read tool.", ""),
            ("To start me:\n```\nUse the Task tool.\n```", ""),
            ("Start subagent_type: \"a\".", "no subagent"),
        ] {
            let agent = format!("---\nname: b\ndescription: c\ntools: Read, Skill\n---\n{body}");
            let files = [
                (".claude/skills/ship/SKILL.md", manual),
                (".claude/agents/a.md", &agent),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
