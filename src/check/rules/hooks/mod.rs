//! Hooks that can't do their job.

mod hook_cannot_block;
mod hook_command_not_expanded;
mod hook_dead_condition;
mod hook_dead_matcher;
mod hook_does_not_block;
mod hook_guard_has_gap;
mod hook_ignored_field;
mod hook_needs_bash;
mod hook_needs_newer_client;
mod hook_never_runs;
mod hook_output_lost;
mod hook_reads_missing_field;
mod hook_reads_wrong_place;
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

use super::prelude::{Context, Fix, Group, Report, Source};
use super::settings::respell;
use crate::check::Diagnostic;
use crate::check::programs::{Code, Program};
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::events::Event;
use crate::format::Span;
use crate::format::tree::{Member, Node};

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
        hook_script_idle::RULE,
        hook_command_not_expanded::RULE,
        hook_needs_bash::RULE,
        hook_reads_wrong_place::RULE,
        hook_reads_missing_field::RULE,
        hook_test_never_true::RULE,
        hook_does_not_block::RULE,
        hook_status_lost::RULE,
        hook_cannot_block::RULE,
        hook_wrong_reply::RULE,
        hook_output_lost::RULE,
        hook_guard_has_gap::RULE,
        hook_stop_loops::RULE,
        hook_needs_newer_client::RULE,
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
fn groups<'a>(cx: &'a Context) -> impl Iterator<Item = (hooks::Group<'a>, &'static Event)> {
    cx.hook_sources()
        .flat_map(hooks::Source::groups)
        .filter_map(|group| Some((group, group.event()?)))
}

/// Reports on a node of a file that declares hooks.
fn at<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    node: &Node,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    at_span(
        report,
        source,
        &narrow(source, &node.span, node.as_str()),
        message,
    )
}

fn at_key<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    member: &Member,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    at_span(
        report,
        source,
        &narrow(source, &member.key_span, Some(&member.key)),
        message,
    )
}

fn at_span<'r>(
    report: &'r mut Report,
    source: hooks::Source,
    span: &Span,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    report.at(
        Source {
            path: source.path(),
            text: source.text(),
        },
        span,
        message,
    )
}

/// Reports on one of a handler's fields.
fn at_field<'r>(
    report: &'r mut Report,
    hook: Hook,
    key: &str,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    at(
        report,
        hook.group.source,
        hook.node.get(key).unwrap_or(hook.node),
        message,
    )
}

/// Reports on a place in a script, or on the hook's command if the code stands there or its file wasn't asked about.
fn in_code<'r>(
    cx: &Context,
    report: &'r mut Report,
    hook: Hook,
    code: &Code,
    span: &Span,
    message: impl AsRef<str>,
) -> &'r mut Diagnostic {
    match code.file.as_deref() {
        Some(path) if cx.reports(path) => report.at(
            Source {
                path,
                text: &code.text,
            },
            span,
            message,
        ),
        Some(path) => at_field(
            report,
            hook,
            "command",
            format!("in {}: {}", cx.show(path), message.as_ref()),
        ),
        None => at_field(report, hook, "command", message),
    }
}

/// Replaces a span of a script, if [`in_code`] reports on that script.
fn edit_code(cx: &Context, code: &Code, span: &Span, text: impl Into<String>) -> Option<Fix> {
    code.file
        .as_deref()
        .filter(|path| cx.reports(path))
        .map(|_| Fix::replace(span, text).waking())
}

/// In frontmatter every span is that of the whole `hooks` value, so the text is looked for inside it.
fn narrow(source: hooks::Source, span: &Span, text: Option<&str>) -> Span {
    let text = text.filter(|_| !matches!(source, hooks::Source::Settings(_)));
    let whole = source
        .node()
        .map_or(span.clone(), |hooks| hooks.span.clone());
    let found = text.and_then(|text| {
        Some((
            whole.start + source.text().get(whole)?.find(text)?,
            text.len(),
        ))
    });
    found.map_or(span.clone(), |(start, length)| start..start + length)
}

/// Rewrites a key or a string. In frontmatter, only a plain word that stands there once.
fn rewrite(source: hooks::Source, span: &Span, old: &str, new: &str) -> Option<Fix> {
    if matches!(source, hooks::Source::Settings(_)) {
        return Some(respell(span, new).waking());
    }
    let is_sole = source
        .text()
        .get(source.node()?.span.clone())?
        .matches(old)
        .count()
        == 1;
    let is_plain = new
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "|_".contains(c));
    (is_sole && is_plain).then(|| Fix::replace(&narrow(source, span, Some(old)), new).waking())
}

/// Each piece of code that serves one event alone. Code that serves several may mean any part for another.
fn dedicated_code<'a>(
    cx: &'a Context,
) -> impl Iterator<Item = (Hook<'a>, &'static Event, &'a Program, &'a Code)> {
    cx.programs().flat_map(move |(hook, event, program)| {
        program
            .codes()
            .filter(move |code| !cx.is_shared(code))
            .map(move |code| (hook, event, program, code))
    })
}

#[cfg(test)]
mod tests {
    use crate::check::Rule;
    use crate::check::rules::testing::assert_finding;

    /// Each case is `Event matcher`, a handler, and words of the finding; no words for no finding.
    ///
    /// A handler is a script if it starts with `#!`, its JSON members if it starts with a quoted key, else a command.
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
