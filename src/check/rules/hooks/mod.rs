//! Hooks that can't do their job.

mod guards_file_broken;
mod guards_file_missing;
mod guards_handler_missing;
mod hook_acts_by_itself;
mod hook_approves_wrongly;
mod hook_cannot_block;
mod hook_command_not_expanded;
mod hook_cut_off;
mod hook_dead_condition;
mod hook_dead_matcher;
mod hook_does_not_block;
mod hook_env_file_misused;
mod hook_guard_anchored;
mod hook_guard_has_gap;
mod hook_ignored_field;
mod hook_import_fails;
mod hook_needs_bash;
mod hook_needs_newer_client;
mod hook_never_runs;
mod hook_output_lost;
mod hook_reads_missing_field;
mod hook_reads_wrong_place;
mod hook_reply_misses_aim;
mod hook_reply_not_escaped;
mod hook_script_cannot_start;
mod hook_script_idle;
mod hook_script_missing;
mod hook_script_not_executable;
mod hook_script_relative;
mod hook_script_unregistered;
mod hook_status_lost;
mod hook_stop_loops;
mod hook_test_never_true;
mod hook_unknown_event;
mod hook_wrong_reply;
mod hook_wrong_shape;
mod reporting;
mod verdicts;

pub(super) use self::reporting::{at, at_field, in_code};
use self::reporting::{at_key, at_span, edit_code, rewrite};
use super::prelude::{Context, Group};
use crate::check::programs::{Code, Program};
use crate::claude::client::hooks::{self, Hook, Matcher};
use crate::claude::client::permissions;
use crate::claude::facts::{Event, Tool, tools};

pub(super) const GROUP: Group = Group {
    title: "Hooks",
    rules: &[
        hook_wrong_shape::RULE,
        hook_unknown_event::RULE,
        hook_ignored_field::RULE,
        hook_never_runs::RULE,
        hook_dead_matcher::RULE,
        hook_dead_condition::RULE,
        hook_script_unregistered::RULE,
        hook_script_missing::RULE,
        hook_script_relative::RULE,
        hook_script_not_executable::RULE,
        hook_script_cannot_start::RULE,
        hook_import_fails::RULE,
        hook_script_idle::RULE,
        hook_command_not_expanded::RULE,
        hook_needs_bash::RULE,
        hook_reads_wrong_place::RULE,
        hook_env_file_misused::RULE,
        hook_reads_missing_field::RULE,
        hook_test_never_true::RULE,
        hook_does_not_block::RULE,
        hook_status_lost::RULE,
        hook_cannot_block::RULE,
        hook_wrong_reply::RULE,
        hook_reply_misses_aim::RULE,
        hook_reply_not_escaped::RULE,
        hook_output_lost::RULE,
        hook_cut_off::RULE,
        hook_guard_has_gap::RULE,
        hook_guard_anchored::RULE,
        hook_approves_wrongly::RULE,
        hook_stop_loops::RULE,
        hook_acts_by_itself::RULE,
        hook_needs_newer_client::RULE,
        guards_file_broken::RULE,
        guards_file_missing::RULE,
        guards_handler_missing::RULE,
    ],
};

/// An example's settings with one hook. Without a handler, it runs the example's `script!`.
macro_rules! hook {
    ($event:literal, $matcher:literal) => {
        hook!(
            $event,
            $matcher,
            r#""type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh""#
        )
    };
    ($event:literal, $matcher:literal, $handler:literal) => {
        file(
            ".claude/settings.json",
            concat!(
                "{\"hooks\": {\"",
                $event,
                "\": [{\"matcher\": \"",
                $matcher,
                "\", \"hooks\": [\n  {",
                $handler,
                "}\n]}]}}"
            ),
        )
    };
}
use hook;

macro_rules! script {
    ($body:literal) => {
        file(
            ".claude/hooks/guard.sh",
            concat!("#!/bin/bash\n", $body, "\n"),
        )
        .executable()
    };
}
use script;

/// The groups on events that exist.
fn groups<'a>(cx: &'a Context) -> impl Iterator<Item = (hooks::Group<'a>, Event)> {
    cx.hook_sources()
        .flat_map(hooks::Source::groups)
        .filter_map(|group| Some((group, group.known_event()?)))
}

/// Each piece of code that serves one event alone. Code that serves several may mean any part for
/// another.
fn dedicated_code<'a>(
    cx: &'a Context,
) -> impl Iterator<Item = (Hook<'a>, Event, &'a Program, &'a Code)> {
    cx.programs().flat_map(move |(hook, event, program)| {
        program
            .codes()
            .filter(move |code| !cx.is_shared(code))
            .map(move |code| (hook, event, program, code))
    })
}

/// The event that the hook is told of, which in a subagent is not always the one declared.
fn fired(hook: Hook, event: Event) -> Event {
    match hook.group.source {
        hooks::Source::Agent(_) => event.in_subagent(),
        _ => event,
    }
}

/// The tools whose calls a hook gets, if they are all built in.
fn tools_of(hook: Hook) -> Option<Vec<Tool>> {
    if !hook.group.known_event()?.has_tool_call() {
        return None;
    }
    if let Some(condition) = hook.condition() {
        return Some(vec![permissions::Rule::parse(condition).ok()?.built_in()?]);
    }
    let text = hook.group.matcher_text();
    let names = text
        .trim_start_matches(['^', '('])
        .trim_end_matches(['$', ')']);
    let Matcher::Names(names) = Matcher::parse(names) else {
        return None;
    };
    let present = names.into_iter().filter(|name| !tools::is_retired(name));
    let found: Vec<_> = present.map(Tool::find).collect::<Option<_>>()?;
    (!found.is_empty()).then_some(found)
}

#[cfg(test)]
mod tests {
    use crate::check::Rule;
    use crate::check::rules::testing::assert_finding;

    /// Each case is `Event matcher`, a handler, and words of the finding; no words for no finding.
    ///
    /// A handler is a script if it starts with `#!`, its JSON members if it starts with a quoted
    /// key, else a command.
    pub fn assert_findings(rule: &Rule, cases: &[(&str, &str, &str)]) {
        for (on, handler, words) in cases {
            let (event, matcher) = on.split_once(' ').unwrap_or((on, ""));
            let command = if handler.starts_with("#!") {
                "\"$CLAUDE_PROJECT_DIR\"/hook"
            } else {
                handler
            };
            let members = serde_json::from_str(&format!("{{\"type\": \"command\", {handler}}}"));
            let node = members
                .unwrap_or_else(|_| serde_json::json!({"type": "command", "command": command}));
            let settings =
                serde_json::json!({"hooks": {event: [{"matcher": matcher, "hooks": [node]}]}})
                    .to_string();
            assert_finding(
                rule,
                &[(".claude/settings.json", &settings), ("hook", handler)],
                words,
            );
        }
    }
}
