//! A JSON reply that the client ignores or rejects.

use super::{hook, in_code, script};
use crate::check::programs::{Code, Object, Pair, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks;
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

const SPECIFIC: &str = "hookSpecificOutput";
const SPECIFIC_KEYS: &[&str] = &[
    "permissionDecision",
    "additionalContext",
    "updatedInput",
    "updatedToolOutput",
];
const DECIDING_EVENTS: &[&str] = &["PreToolUse", "PreModelSwitch", "PreSkillShellCommand"];

/// Which of those keys each event takes.
#[rustfmt::skip]
const SPECIFIC_BY_EVENT: &[(&[&str], &[&str])] = &[
    (&["PreToolUse"], &["permissionDecision", "permissionDecisionReason", "updatedInput", "additionalContext"]),
    (&["PostToolUse"], &["additionalContext", "updatedToolOutput", "updatedMCPToolOutput"]),
    (&["UserPromptSubmit", "SessionStart", "Stop", "SubagentStart", "SubagentStop", "PostToolUseFailure"],
        &["additionalContext"]),
    (&["PreCompact", "PostCompact", "SessionEnd", "PermissionRequest"], &[]),
];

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
        // A subagent's Stop hooks run as SubagentStop.
        let is_renamed =
            matches!(hook.group.source, hooks::Source::Agent(_)) && event.name == "Stop";
        let name = if is_renamed {
            "SubagentStop"
        } else {
            event.name
        };
        for code in program
            .codes()
            .filter(|code| code.prints.iter().any(|print| print.stream == Stream::Out))
        {
            let event = Some(name).filter(|_| !cx.is_shared(code));
            let faults = code.objects.iter().filter_map(|object| {
                misplaced(code, object, name)
                    .or_else(|| unnamed(code, object, event))
                    .or_else(|| undecided(code, object, event?))
                    .or_else(|| foreign(object, event?))
                    .or_else(|| invented(code, object, event?))
            });
            for print in code.prints.iter().filter(|print| {
                print.is_malformed && print.stream == Stream::Out && code.exit_2().is_none()
            }) {
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &print.span,
                    "what this prints is not valid JSON, so Claude Code takes it for plain text",
                )
                .severity(if code.block().is_some() {
                    Severity::Error
                } else {
                    Severity::Warning
                })
                .help("have `jq -n`, `json.dumps` or `JSON.stringify` write it");
            }
            for Fault {
                pair,
                problem,
                mend,
            } in faults
            {
                let is_blocked_anyway = code.exit_2().is_some()
                    && !["additionalContext", "updatedInput"]
                        .iter()
                        .any(|key| code.mentions(key));
                let severity = if is_blocked_anyway {
                    Severity::Hint
                } else if code.delegates
                    || !pair.blocks()
                        && code.prints.len() > 1
                        && !SPECIFIC_KEYS.contains(&pair.key.as_str())
                {
                    Severity::Warning
                } else {
                    Severity::Error
                };
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &pair.span,
                    format!("{problem}, so Claude Code doesn't act on it"),
                )
                .severity(severity)
                .help(mend);
            }
        }
    }
}

fn fault<'a>(
    pair: &'a Pair,
    problem: impl Into<String>,
    mend: impl Into<String>,
) -> Option<Fault<'a>> {
    Some(Fault {
        pair,
        problem: problem.into(),
        mend: mend.into(),
    })
}

fn how_to_block(event: &str) -> &'static str {
    match event {
        "PreToolUse" => "exit 2, or reply with `hookSpecificOutput.permissionDecision` \"deny\"",
        "PermissionRequest" => {
            "reply with `hookSpecificOutput.decision.behavior` \"allow\" or \"deny\""
        }
        _ => "exit 2, or reply with {\"decision\": \"block\", \"reason\": \"…\"}",
    }
}

/// A key that counts only inside `hookSpecificOutput`, and stands outside.
fn misplaced<'a>(code: &Code, object: &'a Object, event: &str) -> Option<Fault<'a>> {
    let pair = object
        .pairs
        .iter()
        .find(|pair| SPECIFIC_KEYS.contains(&pair.key.as_str()))?;
    let is_inside_too = code
        .objects
        .iter()
        .any(|it| it.parent.as_deref() == Some(SPECIFIC) && it.get(&pair.key).is_some());
    let is_outside = !code.mentions(SPECIFIC) || (object.get(SPECIFIC).is_some() && !is_inside_too);
    let is_blocked_anyway = object
        .pairs
        .iter()
        .any(|pair| pair.is("decision", "block") || pair.is("continue", "false"));
    (is_outside && !is_blocked_anyway).then_some(())?;
    let mend = format!(
        "nest it as {{\"{SPECIFIC}\": {{\"hookEventName\": \"{event}\", \"{}\": …}}}}",
        pair.key
    );
    fault(
        pair,
        format!("`{}` counts only inside `{SPECIFIC}`", pair.key),
        mend,
    )
}

/// A `hookSpecificOutput` that doesn't name its event.
fn unnamed<'a>(code: &Code, object: &'a Object, event: Option<&str>) -> Option<Fault<'a>> {
    let is_specific = object.parent.as_deref() == Some(SPECIFIC);
    let mend = format!(
        "give it \"hookEventName\": \"{}\"",
        event.unwrap_or("EVENT")
    );
    let names = || code.pairs().filter(|pair| pair.key == "hookEventName");
    match object.get("hookEventName") {
        Some(pair) => {
            let (given, event) = (pair.value.as_deref()?, event?);
            let has_right_one =
                names().any(|pair| pair.value.as_deref().is_none_or(|name| name == event));
            (!has_right_one).then_some(())?;
            fault(
                pair,
                format!("`hookEventName` says {given}, but the hook runs on {event}"),
                mend,
            )
        }
        None => {
            let is_added_later =
                object.has_spread || code.bare.matches("hookEventName").count() > names().count();
            let is_assigned = code.mentions(SPECIFIC)
                && names().next().is_none()
                && SPECIFIC_KEYS.iter().any(|key| object.get(key).is_some());
            ((is_specific || is_assigned) && !is_added_later).then_some(())?;
            fault(
                object.pairs.first()?,
                format!("this `{SPECIFIC}` has no `hookEventName`"),
                mend,
            )
        }
    }
}

/// A decision that this event doesn't take.
fn undecided<'a>(code: &Code, object: &'a Object, event: &str) -> Option<Fault<'a>> {
    let mend = how_to_block(event);
    if let Some(pair) = object.get("permissionDecision") {
        let value = pair.value.as_deref()?;
        return match DECIDING_EVENTS.contains(&event) {
            true if ["allow", "deny", "ask", "defer"].contains(&value) => None,
            true => fault(
                pair,
                format!("`permissionDecision` is allow, deny, ask or defer, never \"{value}\""),
                mend,
            ),
            false if code.mentions("hook_event_name") => None,
            false => fault(pair, format!("{event} takes no `permissionDecision`"), mend),
        };
    }
    let pair = object.get("decision").filter(|pair| pair.value.is_some())?;
    if event == "PermissionRequest" && !code.mentions("behavior") {
        return fault(
            pair,
            "PermissionRequest takes no top-level `decision`",
            mend,
        );
    }
    (object.parent.as_deref() == Some(SPECIFIC)).then_some(())?;
    fault(
        pair,
        format!("`{SPECIFIC}` takes no `decision` of this kind"),
        mend,
    )
}

/// A key of `hookSpecificOutput` that is misspelt, or that is another event's.
fn foreign<'a>(object: &'a Object, event: &str) -> Option<Fault<'a>> {
    let own = SPECIFIC_BY_EVENT
        .iter()
        .find(|(events, _)| events.contains(&event))?
        .1;
    let pairs = object.pairs.iter().filter(|pair| {
        object.parent.as_deref() == Some(SPECIFIC) && !own.contains(&pair.key.as_str())
    });
    pairs.into_iter().find_map(
        |pair| match spelling::nearest(&pair.key, own.iter().copied()) {
            Some(meant) => fault(
                pair,
                format!("`{}` is no key of a reply", pair.key),
                format!("write `{meant}`"),
            ),
            None if SPECIFIC_KEYS.contains(&pair.key.as_str()) => fault(
                pair,
                format!("{event} takes no `{}`", pair.key),
                "use an event that does",
            ),
            None => None,
        },
    )
}

/// A verdict in words of the author's own, in code that has no other. Beside a real one, it may be a log entry.
fn invented<'a>(code: &Code, object: &'a Object, event: &str) -> Option<Fault<'a>> {
    let has_verdict = code.mentions(SPECIFIC)
        || code.block().is_some()
        || code.exits.iter().any(|exit| exit.status.is_none());
    let is_printed = code
        .prints
        .iter()
        .any(|print| print.is_json && print.stream == Stream::Out);
    (!has_verdict && is_printed && object.parent.is_none() && object.pairs.len() <= 3)
        .then_some(())?;
    let is_no = |pair: &&Pair| {
        INVENTED.iter().any(|(keys, values)| {
            keys.contains(&pair.key.as_str())
                && values.iter().any(|value| pair.is(&pair.key, value))
        })
    };
    if let Some(pair) = object.pairs.iter().find(is_no) {
        let value = pair.value.as_deref()?;
        return fault(
            pair,
            format!("`{}: {value}` is no verdict that a hook can give", pair.key),
            how_to_block(event),
        );
    }
    let print = code.prints.iter().find(|print| {
        print.stream == Stream::Out && print.span.contains(&object.pairs[0].span.start)
    });
    if let Some(pair) = object
        .pairs
        .iter()
        .find(|pair| pair.is("decision", "allow"))
        .filter(|_| event == "PreToolUse")
    {
        return fault(
            pair,
            "a top-level `decision` can't be \"allow\"",
            "reply with `hookSpecificOutput.permissionDecision` \"allow\"",
        );
    }
    if print.is_some()
        && object
            .pairs
            .iter()
            .all(|pair| INVENTED_TEXTS.contains(&pair.key.as_str()))
    {
        let mend = "use `hookSpecificOutput.additionalContext` for Claude, or `systemMessage` for the user";
        return fault(
            &object.pairs[0],
            format!("a reply has no `{}`", object.pairs[0].key),
            mend,
        );
    }
    let pair = object
        .pairs
        .iter()
        .find(|pair| pair.is("continue", "true") && event.ends_with("Stop"))?;
    let gives_reason = ["reason", "stopReason", "message"]
        .iter()
        .any(|key| object.get(key).is_some());
    let is_only_answer = code.prints.len() == 1
        && print.is_some_and(|print| print.is_conditional)
        && !code.mentions("stop_hook_active");
    (gives_reason || is_only_answer).then_some(())?;
    fault(
        pair,
        "`continue: true` is the default, and doesn't keep Claude going",
        how_to_block(event),
    )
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
                    r#"echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "block"}}'"#,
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
                    r#"echo '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}'"#,
                    "",
                ),
            ],
        );
    }
}
