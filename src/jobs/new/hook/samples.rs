//! Test cases for a handler of the person's own, of which we know only where it is set to run.

use serde_json::Value;

use crate::claude::client::hooks::Matcher;
use crate::claude::client::permissions::Rule;
use crate::claude::facts::events::{Event, Subject};
use crate::claude::facts::{limits, tools};
use crate::format::glob;
use crate::jobs::blueprints::Values;
use crate::jobs::new::{Draft, GenerateError, Job};
use crate::jobs::test::hook::file::{Case, Expect};

/// A path that the glob covers, from the project's root.
pub(super) fn path(pattern: &str) -> String {
    let expanded = glob::expand_braces(pattern, limits::BRACE_EXPANSIONS).unwrap_or_default();
    glob::sample(
        expanded
            .first()
            .map_or(pattern, String::as_str)
            .trim_start_matches('/'),
    )
}

pub(super) fn cases(
    job: &Job<'_>,
    draft: &mut Draft,
    event: &Event,
    matcher: &str,
    handler: &Values,
) -> Result<Vec<Case>, GenerateError> {
    let condition = handler
        .get("if")
        .and_then(Value::as_str)
        .and_then(|rule| Rule::parse(rule).ok());
    let tool = (event.subject == Subject::Tool).then(|| tool(matcher, condition));
    let case = |expect, text: Option<&str>| {
        let case = Case {
            tool: tool.clone(),
            ..Case::on(event.name, expect)
        };
        let key = match tool.as_deref() {
            Some(tool) if tools::SHELLS.contains(&tool) => Some(("command", "echo hello")),
            Some("NotebookEdit") => Some(("notebook_path", "example.ipynb")),
            Some("Edit" | "Write" | "Read") => Some(("file_path", "example.txt")),
            Some("WebFetch") => Some(("url", "https://example.com/")),
            None if event.name == "UserPromptSubmit" => Some(("prompt", "hello")),
            _ => None,
        };
        key.into_iter().fold(case, |case, (key, harmless)| {
            case.with(key, text.unwrap_or(harmless))
        })
    };
    let meeting = condition.and_then(|rule| rule.specifier).map(|specifier| {
        match specifier.strip_prefix("domain:") {
            Some(domain) => format!("https://{}/", domain.replace('*', "www")),
            None if tool
                .as_deref()
                .is_some_and(|tool| tools::SHELLS.contains(&tool)) =>
            {
                specifier
                    .trim_end_matches(":*")
                    .trim_end_matches(" *")
                    .replace('*', "example")
            }
            None => path(specifier),
        }
    });
    let given = |flag, expect| {
        job.request
            .answers
            .all(flag)
            .iter()
            .map(move |text| case(expect, Some(text)))
    };
    let can_block = event.power.blocks();
    if job.request.answers.has("blocks") && !can_block {
        return Err(GenerateError::Unworkable(format!(
            "no hook on {} can block; use PreToolUse",
            event.name
        )));
    }
    let mut cases: Vec<_> = given("blocks", Expect::Block)
        .chain(given("passes", Expect::Pass))
        .collect();
    if cases.iter().any(|case| case.input.is_empty()) {
        return Err(GenerateError::Unworkable(
            "--blocks and --passes take a command, file or prompt, and this event has none".into(),
        ));
    }
    let harmless = case(Expect::Pass, None);
    if matches!(event.name, "Stop" | "SubagentStop") {
        cases.push(harmless.with("stop_hook_active", true));
    } else if can_block && !harmless.input.is_empty() {
        cases.extend((!job.request.answers.has("passes")).then_some(harmless));
        if !job.request.answers.has("blocks") {
            draft.decide("Its tests name nothing that it must block.", "--blocks");
        }
    }
    cases.insert(0, case(Expect::Run, meeting.as_deref()));
    Ok(cases)
}

/// A tool that both the matcher and the condition select. If there is none, the lints say why.
fn tool(matcher: &str, condition: Option<Rule<'_>>) -> String {
    let spelt = matcher.split('|').chain(condition.map(|rule| rule.tool));
    let spelt = spelt.map(|name| {
        name.replace(".*", "example")
            .replace(".+", "example")
            .replace(['^', '$', '(', ')'], "")
    });
    let known = ["Bash", "Write"]
        .iter()
        .chain(tools::BUILT_IN)
        .map(|name| (*name).to_owned());
    let parsed = Matcher::parse(matcher);
    let mut names = known
        .chain(spelt)
        .chain(["mcp__example__example".to_owned()]);
    let found = names
        .find(|name| parsed.matches(name) && condition.is_none_or(|rule| rule.names_tool(name)));
    found.unwrap_or_else(|| matcher.to_owned())
}
