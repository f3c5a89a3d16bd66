//! A reply in the right shape that doesn't do what it was written for.

mod nested;
mod top;

use super::{dedicated_code, fired, hook, in_code, script};
use crate::check::programs::{Code, Object, Pair, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::Event;
use crate::claude::facts::reply::{self, NOTICE, SPECIFIC};

pub const RULE: Rule = Rule {
    name: "hook-reply-misses-aim",
    severity: Severity::Warning,
    summary: "A key or value of a hook's reply is dropped, or does something else than was meant.",
    explanation: "\
`updatedInput` replaces the whole input, and `updatedToolOutput` must have the
shape of the tool's own result. One value of the wrong kind voids the whole
reply. `systemMessage` is for the user, and never reaches Claude. `continue:
false` ends the turn: it doesn't stop a tool call, or keep Claude working.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"echo '{"hookSpecificOutput": {
  "hookEventName": "PreToolUse", "updatedInput": {"timeout": 600000}}}'"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"jq '{hookSpecificOutput: {
  hookEventName: "PreToolUse", updatedInput: (.tool_input + {timeout: 600000})}}'"#
        ),
    ],
    check,
};

/// Keys under which people give the reason for a block.
const REASONS: &[&str] = &["message", "error", "feedback", "explanation"];

struct Fault<'a> {
    pair: &'a Pair,
    message: String,
    mend: String,
}

/// One object of a hook's code, which may be its reply or a part of that.
struct Reply<'a> {
    hook: Hook<'a>,
    event: Event,
    code: &'a Code,
    object: &'a Object,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        if !code
            .prints
            .iter()
            .any(|print| print.stream == Stream::Out && print.is_json)
        {
            continue;
        }
        let fault = code.objects.iter().find_map(|object| {
            let event = fired(hook, event);
            Reply {
                hook,
                event,
                code,
                object,
            }
            .fault()
        });
        if let Some(fault) = fault {
            in_code(cx, report, hook, code, &fault.pair.span, fault.message).help(fault.mend);
        }
    }
}

fn fault(pair: &Pair, message: impl Into<String>, mend: impl Into<String>) -> Option<Fault<'_>> {
    Some(Fault {
        pair,
        message: message.into(),
        mend: mend.into(),
    })
}

impl<'a> Reply<'a> {
    fn fault(&self) -> Option<Fault<'a>> {
        match self.object.parent.as_deref() {
            Some("updatedInput") => self.partial_input(),
            Some(SPECIFIC) => self
                .stray_key()
                .or_else(|| self.wrong_decision())
                .or_else(|| self.wrong_content()),
            Some("decision") => self.wrong_behavior(),
            None if self.is_printed() => self
                .void_decision()
                .or_else(|| self.lost_reason())
                .or_else(|| self.misused_halt())
                .or_else(|| self.lost_notice())
                .or_else(|| self.plain_data()),
            _ => None,
        }
    }

    /// Whether the object is surely the reply, and no entry of a log.
    fn is_printed(&self) -> bool {
        let is_reply_key = |pair: &Pair| reply::TOP_KEYS.contains(&pair.key.as_str());
        let pairs = &self.object.pairs;
        pairs
            .iter()
            .any(|pair| [SPECIFIC, NOTICE].contains(&pair.key.as_str()))
            || (pairs.len() > 1 && pairs.iter().all(is_reply_key))
            || self.code.prints.iter().any(|print| {
                print.stream == Stream::Out && print.span.contains(&pairs[0].span.start)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn each_key_is_held_against_what_it_does() {
        let top = |members: &str| format!("echo '{{{members}}}'");
        let specific = |members: &str| top(&format!("\"hookSpecificOutput\": {{{members}}}"));
        for (on, reply, words) in [
            (
                "PreToolUse Write",
                specific(r#""updatedInput": {"file_path": "a"}"#),
                "`content`",
            ),
            (
                "PreToolUse Bash",
                specific(r#""updatedInput": {"command": "a"}"#),
                "",
            ),
            (
                "PreToolUse",
                specific(r#""permissionDecision": "deny", "reason": "a""#),
                "no `reason`",
            ),
            (
                "UserPromptSubmit",
                specific(r#""newPrompt": "a""#),
                "no `newPrompt`",
            ),
            (
                "SessionStart",
                specific(r#""additionalContext": ["a"]"#),
                "a string",
            ),
            (
                "SessionStart",
                specific(r#""additionalContext": "a, b: c""#),
                "",
            ),
            (
                "PostToolUse Bash",
                specific(r#""updatedToolOutput": "a""#),
                "an object",
            ),
            (
                "PostToolUse mcp__a__b",
                specific(r#""updatedToolOutput": "a""#),
                "",
            ),
            (
                "PermissionRequest",
                specific(r#""decision": {"behavior": "ask"}"#),
                "allow or deny",
            ),
            ("Stop", top(r#""decision": "allow""#), "can't be"),
            ("Stop", top(r#""decision": "approve""#), ""),
            (
                "Stop",
                top(r#""decision": "block", "message": "a""#),
                "`reason`",
            ),
            ("PreToolUse", top(r#""continue": false"#), "after the tool"),
            ("PreCompact", top(r#""systemMessage": "Saved""#), "drops"),
            (
                "SessionStart",
                top(r#""systemMessage": "You must use pnpm""#),
                "user only",
            ),
            (
                "SessionStart",
                top(r#""systemMessage": "Index loaded""#),
                "",
            ),
            ("SessionStart", top(r#""branch": "main""#), "no key"),
        ] {
            assert_findings(&RULE, &[(on, &reply, words)]);
        }
    }
}
