//! A JSON reply that the client ignores or rejects.

use super::{fired, hook, in_code, script};
use crate::check::programs::{Code, Object, Pair, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::Event;
use crate::claude::facts::reply::{EVENT_NAME, NESTED_KEYS, PERMISSION_DECISIONS, SPECIFIC};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-wrong-reply",
    severity: Severity::Error,
    summary: "A hook prints JSON in a shape that the client ignores.",
    explanation: "\
`permissionDecision`, `additionalContext` and `updatedInput` count only inside
`hookSpecificOutput`, which must hold the `hookEventName` of the event. A
top-level `decision` is `\"block\"` or nothing. `\"continue\": true` does nothing,
and nor do keys such as `block` or `allow`.",
    bad: &[
        hook!("PreToolUse", "WebSearch"),
        script!(r#"echo '{"permissionDecision": "deny"}'"#),
    ],
    good: &[
        hook!("PreToolUse", "WebSearch"),
        script!(
            r#"echo '{"hookSpecificOutput": {
  "hookEventName": "PreToolUse", "permissionDecision": "deny"}}'"#
        ),
    ],
    check,
};

/// Verdicts that the client doesn't know: keys, and the values that mean "no".
#[rustfmt::skip]
const INVENTED: &[(&[&str], &[&str])] = &[
    (&["block", "blocked", "deny", "denied", "abort", "cancel"], &["true"]),
    (&["allow", "allowed", "approve", "approved", "proceed", "ok"], &["false"]),
    (&["decision", "action", "status", "result", "permission", "permission_decision", "behavior"],
        &["deny", "denied", "blocked", "reject", "ask"]),
    (&["action", "status", "result", "permission", "permission_decision"], &["block"]),
];

/// Keys under which people expect text to reach Claude.
const INVENTED_TEXTS: &[&str] = &[
    "context",
    "feedback",
    "message",
    "prompt",
    "output",
    "additional_context",
];

struct Fault<'a> {
    pair: &'a Pair,
    problem: String,
    mend: String,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        let event = fired(hook, event);
        for code in program.codes() {
            if code.prints.iter().any(|print| print.stream == Stream::Out) {
                check_syntax(cx, report, hook, code);
                check_objects(cx, report, hook, event, code);
            }
        }
    }
}

fn check_syntax(cx: &Context, report: &mut Report, hook: Hook, code: &Code) {
    if code.exit_2().is_some() {
        return;
    }
    let severity = match code.block() {
        Some(_) => Severity::Error,
        None => Severity::Warning,
    };
    for print in &code.prints {
        if print.is_malformed && print.stream == Stream::Out {
            let message =
                "what this prints is not valid JSON, so Claude Code takes it for plain text";
            in_code(cx, report, hook, code, &print.span, message)
                .severity(severity)
                .help("have `jq -n`, `json.dumps` or `JSON.stringify` write it");
        }
    }
}

fn check_objects(cx: &Context, report: &mut Report, hook: Hook, event: Event, code: &Code) {
    for object in &code.objects {
        // A script that serves several events may mean this object for another.
        let fault = if cx.is_shared(code) {
            misplaced(code, object, event).or_else(|| unnamed(code, object, "EVENT"))
        } else {
            misplaced(code, object, event)
                .or_else(|| unnamed(code, object, event.name()))
                .or_else(|| misnamed(code, object, event))
                .or_else(|| undecided(code, object, event))
                .or_else(|| foreign(object, event))
                .or_else(|| invented(code, object, event))
        };
        if let Some(fault) = fault {
            let message = format!("{}, so Claude Code doesn't act on it", fault.problem);
            in_code(cx, report, hook, code, &fault.pair.span, message)
                .severity(severity_of(code, fault.pair))
                .help(fault.mend);
        }
    }
}

fn severity_of(code: &Code, pair: &Pair) -> Severity {
    let has_content = code.mentions("additionalContext") || code.mentions("updatedInput");
    let may_be_a_log = !pair.blocks() && code.prints.len() > 1 && !is_nested_key(pair);
    if code.exit_2().is_some() && !has_content {
        Severity::Hint
    } else if code.delegates || may_be_a_log {
        Severity::Warning
    } else {
        Severity::Error
    }
}

fn fault(pair: &Pair, problem: impl Into<String>, mend: impl Into<String>) -> Option<Fault<'_>> {
    Some(Fault {
        pair,
        problem: problem.into(),
        mend: mend.into(),
    })
}

fn is_nested_key(pair: &Pair) -> bool {
    NESTED_KEYS.contains(&pair.key.as_str())
}

fn is_specific(object: &Object) -> bool {
    object.parent.as_deref() == Some(SPECIFIC)
}

fn how_to_block(event: Event) -> &'static str {
    match event {
        Event::PreToolUse => {
            "exit 2, or reply with `hookSpecificOutput.permissionDecision` \"deny\""
        }
        Event::PermissionRequest => {
            "reply with `hookSpecificOutput.decision.behavior` \"allow\" or \"deny\""
        }
        _ => "exit 2, or reply with {\"decision\": \"block\", \"reason\": \"…\"}",
    }
}

/// A key that counts only inside `hookSpecificOutput`, and stands outside.
fn misplaced<'a>(code: &Code, object: &'a Object, event: Event) -> Option<Fault<'a>> {
    let pair = object.pairs.iter().find(|pair| is_nested_key(pair))?;
    let key = &pair.key;
    let holds_it = |other: &Object| is_specific(other) && other.get(key).is_some();
    let is_inside_too = code.objects.iter().any(holds_it);
    let is_outside = !code.mentions(SPECIFIC) || (object.get(SPECIFIC).is_some() && !is_inside_too);
    let blocks = |pair: &Pair| pair.is("decision", "block") || pair.is("continue", "false");
    if !is_outside || object.pairs.iter().any(blocks) {
        return None;
    }
    let mend = format!(r#"nest it as {{"{SPECIFIC}": {{"{EVENT_NAME}": "{event}", "{key}": …}}}}"#);
    fault(
        pair,
        format!("`{key}` counts only inside `{SPECIFIC}`"),
        mend,
    )
}

fn event_names(code: &Code) -> impl Iterator<Item = &Pair> {
    code.pairs().filter(|pair| pair.key == EVENT_NAME)
}

/// A `hookSpecificOutput` that names no event.
fn unnamed<'a>(code: &Code, object: &'a Object, name: &str) -> Option<Fault<'a>> {
    let written = event_names(code).count();
    let is_added_later = object.has_spread || code.bare.matches(EVENT_NAME).count() > written;
    if object.get(EVENT_NAME).is_some() || is_added_later {
        return None;
    }
    let is_assigned =
        code.mentions(SPECIFIC) && written == 0 && object.pairs.iter().any(is_nested_key);
    if !is_specific(object) && !is_assigned {
        return None;
    }
    let problem = format!("this `{SPECIFIC}` has no `{EVENT_NAME}`");
    let mend = format!(r#"give it "{EVENT_NAME}": "{name}""#);
    fault(object.pairs.first()?, problem, mend)
}

/// A `hookSpecificOutput` that names another event, in code that nowhere names the right one.
fn misnamed<'a>(code: &Code, object: &'a Object, event: Event) -> Option<Fault<'a>> {
    let pair = object.get(EVENT_NAME)?;
    let given = pair.value.as_deref()?;
    let may_be_right = |pair: &Pair| pair.value.as_deref().is_none_or(|it| it == event.name());
    if event_names(code).any(may_be_right) {
        return None;
    }
    let problem = format!("`{EVENT_NAME}` says {given}, but the hook runs on {event}");
    fault(
        pair,
        problem,
        format!(r#"give it "{EVENT_NAME}": "{event}""#),
    )
}

/// A decision that this event doesn't take.
fn undecided<'a>(code: &Code, object: &'a Object, event: Event) -> Option<Fault<'a>> {
    let mend = how_to_block(event);
    if let Some(pair) = object.get("permissionDecision") {
        let value = pair.value.as_deref()?;
        let is_taken = event.takes_permission_decision();
        let problem = if is_taken && !PERMISSION_DECISIONS.contains(&value) {
            format!("`permissionDecision` is allow, deny, ask or defer, never \"{value}\"")
        } else if !is_taken && !code.mentions("hook_event_name") {
            format!("{event} takes no `permissionDecision`")
        } else {
            return None;
        };
        return fault(pair, problem, mend);
    }
    let pair = object.get("decision").filter(|pair| pair.value.is_some())?;
    let problem = if event == Event::PermissionRequest && !code.mentions("behavior") {
        format!("{event} takes no top-level `decision`")
    } else if is_specific(object) {
        format!("`{SPECIFIC}` takes no `decision` of this kind")
    } else {
        return None;
    };
    fault(pair, problem, mend)
}

/// A key of `hookSpecificOutput` that is misspelt, or that is another event's.
fn foreign(object: &Object, event: Event) -> Option<Fault<'_>> {
    if !is_specific(object) {
        return None;
    }
    let own = event.reply_keys();
    for pair in &object.pairs {
        let key = pair.key.as_str();
        if own.contains(&key) {
            continue;
        }
        if let Some(meant) = spelling::nearest(key, own.iter().copied()) {
            let problem = format!("`{key}` is no key of a reply");
            return fault(pair, problem, format!("write `{meant}`"));
        }
        if is_nested_key(pair) {
            let problem = format!("{event} takes no `{key}`");
            return fault(pair, problem, "use an event that does");
        }
    }
    None
}

/// A verdict in the author's own words, in code that has no other. Beside a real one, it may be a
/// log entry.
fn invented<'a>(code: &Code, object: &'a Object, event: Event) -> Option<Fault<'a>> {
    let has_verdict = code.mentions(SPECIFIC)
        || code.block().is_some()
        || code.exits.iter().any(|exit| exit.status.is_none());
    let on_stdout = || code.prints.iter().filter(|it| it.stream == Stream::Out);
    let pairs = &object.pairs;
    let may_be_reply = object.parent.is_none() && pairs.len() <= 3;
    if has_verdict || !may_be_reply || !on_stdout().any(|print| print.is_json) {
        return None;
    }
    if let Some(pair) = pairs.iter().find(|pair| is_invented_refusal(pair)) {
        let value = pair.value.as_deref()?;
        let problem = format!("`{}: {value}` is no verdict that a hook can give", pair.key);
        return fault(pair, problem, how_to_block(event));
    }
    if event == Event::PreToolUse
        && let Some(pair) = pairs.iter().find(|pair| pair.is("decision", "allow"))
    {
        let mend = "reply with `hookSpecificOutput.permissionDecision` \"allow\"";
        return fault(pair, "a top-level `decision` can't be \"allow\"", mend);
    }
    let first = pairs.first()?;
    let print = on_stdout().find(|print| print.span.contains(&first.span.start));
    let is_text = |pair: &Pair| INVENTED_TEXTS.contains(&pair.key.as_str());
    if print.is_some() && pairs.iter().all(is_text) {
        let mend = "use `hookSpecificOutput.additionalContext` for Claude, \
                    or `systemMessage` for the user";
        return fault(first, format!("a reply has no `{}`", first.key), mend);
    }
    let pair = pairs.iter().find(|pair| pair.is("continue", "true"))?;
    let gives_reason = ["reason", "stopReason", "message"]
        .iter()
        .any(|key| object.get(key).is_some());
    let is_only_answer = code.prints.len() == 1
        && print.is_some_and(|print| print.is_conditional)
        && !code.mentions("stop_hook_active");
    if event.is_stop() && (gives_reason || is_only_answer) {
        let problem = "`continue: true` is the default, and doesn't keep Claude going";
        return fault(pair, problem, how_to_block(event));
    }
    None
}

fn is_invented_refusal(pair: &Pair) -> bool {
    INVENTED.iter().any(|(keys, values)| {
        keys.contains(&pair.key.as_str()) && values.iter().any(|value| pair.is(&pair.key, value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_reply_is_held_against_its_event() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#"echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'"#,
                    "no `hookEventName`",
                ),
                (
                    "PreToolUse",
                    r#"echo '{"hookSpecificOutput": {
"hookEventName": "PreToolUse", "permissionDecision": "block"}}'"#,
                    "never",
                ),
                (
                    "PostToolUse",
                    r#"echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse"}}'"#,
                    "says PreToolUse",
                ),
                (
                    "SessionStart",
                    r#"echo '{"additionalContext": "x"}'"#,
                    "only inside",
                ),
                ("PreToolUse", r#"echo '{"decision": "deny"}'"#, "no verdict"),
                ("PreToolUse", r#"echo '{"block": true}'"#, "no verdict"),
                (
                    "Stop",
                    r#"echo '{"continue": true, "reason": "Tests fail"}'"#,
                    "keep Claude going",
                ),
                ("Stop", r#"echo '{"continue": true}'"#, ""),
                (
                    "PreCompact",
                    r#"jq -n '{hookSpecificOutput: {hookEventName: $e, additionalContext: 1}}'"#,
                    "takes no",
                ),
                (
                    "Stop",
                    r#"make test >&2 || echo '{"continue": true}'"#,
                    "keep Claude going",
                ),
                (
                    "PreToolUse",
                    r#"echo '{"decision": "block",}'"#,
                    "not valid JSON",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\nprint({'decision': 'block'})",
                    "not valid JSON",
                ),
                (
                    "SessionStart",
                    r#"echo '{"context": "x"}'"#,
                    "has no `context`",
                ),
                (
                    "PreToolUse",
                    r#"echo '{"decision": "block", "reason": "no"}'"#,
                    "",
                ),
                (
                    "PermissionRequest",
                    r#"echo '{"hookSpecificOutput": {
"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}'"#,
                    "",
                ),
            ],
        );
    }
}
