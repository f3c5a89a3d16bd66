//! Test cases for a handler of the person's own, of which we know only where it is set to run.

use super::HookError;
use crate::claude::client::hooks::Matcher;
use crate::claude::client::permissions::Rule;
use crate::claude::facts::{Event, Subject, Tool, limits};
use crate::format::glob;
use crate::jobs::new::fields::{Fields, IF};
use crate::jobs::new::{Draft, Job};
use crate::jobs::test::hook::file::{Case, Expect};

/// A path that the glob covers, from the project's root.
pub fn path(pattern: &str) -> String {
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
    event: Event,
    matcher: &str,
    handler: &Fields,
) -> Result<Vec<Case>, HookError> {
    let options = &job.request.options.hook;
    let can_block = event.power().blocks();
    if !options.blocks.is_empty() && !can_block {
        return Err(HookError::CannotBlock { event });
    }
    let condition = handler.text(IF).and_then(|rule| Rule::parse(rule).ok());
    let tool_name = (event.subject() == Subject::Tool).then(|| tool(matcher, condition));
    let tool = tool_name.as_deref().and_then(Tool::find);
    let input = main_input(event, tool);
    if input.is_none() && !(options.blocks.is_empty() && options.passes.is_empty()) {
        return Err(HookError::NothingToSample);
    }
    let case = |expect, text: Option<&str>| {
        let case = Case {
            tool: tool_name.clone(),
            ..Case::at(event, expect)
        };
        match input {
            Some((key, harmless)) => case.with(key, text.unwrap_or(harmless)),
            None => case,
        }
    };

    let specifier = condition.and_then(|rule| rule.specifier);
    let meeting = specifier.map(|specifier| input_meeting(specifier, tool));
    let mut cases = vec![case(Expect::Run, meeting.as_deref())];
    for text in &options.blocks {
        cases.push(case(Expect::Block, Some(text)));
    }
    for text in &options.passes {
        cases.push(case(Expect::Pass, Some(text)));
    }
    if event.is_stop() {
        cases.push(case(Expect::Pass, None).with("stop_hook_active", true));
    } else if can_block && input.is_some() {
        if options.passes.is_empty() {
            cases.push(case(Expect::Pass, None));
        }
        if options.blocks.is_empty() {
            draft.decide("Its tests name nothing that it must block.", "--blocks");
        }
    }
    Ok(cases)
}

/// The key of the input that a hook would judge, and a harmless value for it.
fn main_input(event: Event, tool: Option<Tool>) -> Option<(&'static str, &'static str)> {
    match tool {
        Some(tool) if tool.is_shell() => Some(("command", "echo hello")),
        Some(Tool::NotebookEdit) => Some(("notebook_path", "example.ipynb")),
        Some(Tool::Edit | Tool::Write | Tool::Read) => Some(("file_path", "example.txt")),
        Some(Tool::WebFetch) => Some(("url", "https://example.com/")),
        None if event == Event::UserPromptSubmit => Some(("prompt", "hello")),
        _ => None,
    }
}

/// An input that a permission rule's specifier covers.
fn input_meeting(specifier: &str, tool: Option<Tool>) -> String {
    if let Some(domain) = specifier.strip_prefix("domain:") {
        return format!("https://{}/", domain.replace('*', "www"));
    }
    if !tool.is_some_and(Tool::is_shell) {
        return path(specifier);
    }
    let start = specifier.trim_end_matches(":*").trim_end_matches(" *");
    start.replace('*', "example")
}

/// A tool that both the matcher and the condition select. If there is none, the lints say why.
fn tool(matcher: &str, condition: Option<Rule<'_>>) -> String {
    let spelt = matcher.split('|').chain(condition.map(|rule| rule.tool));
    let spelt = spelt.map(|name| {
        name.replace(".*", "example")
            .replace(".+", "example")
            .replace(['^', '$', '(', ')'], "")
    });
    let likeliest = [Tool::Bash.name(), Tool::Write.name()];
    let known = likeliest
        .into_iter()
        .chain(Tool::names())
        .map(str::to_owned);
    let parsed = Matcher::parse(matcher);
    let mut names = known
        .chain(spelt)
        .chain(["mcp__example__example".to_owned()]);
    let found = names
        .find(|name| parsed.matches(name) && condition.is_none_or(|rule| rule.names_tool(name)));
    found.unwrap_or_else(|| matcher.to_owned())
}
