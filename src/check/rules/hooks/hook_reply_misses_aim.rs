//! A reply in the right shape that doesn't do what it was written for.

use super::{dedicated_code, fired, hook, in_code, script, tools_of};
use crate::check::programs::{Code, Object, Pair, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::reply::{self, EVENT_NAME, NOTICE, SPECIFIC};
use crate::claude::facts::{Event, Tool};
use crate::format::spelling;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;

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

    fn partial_input(&self) -> Option<Fault<'a>> {
        let object = self.object;
        if object.has_spread || object.has_shorthand {
            return None;
        }
        let lacking = |tool: Tool| {
            let mut required = tool.required_parameters().iter();
            required.find(|key| object.get(key).is_none())
        };
        let lacked: Vec<_> = tools_of(self.hook)?
            .into_iter()
            .map(lacking)
            .collect::<Option<_>>()?;
        let message = format!(
            "`updatedInput` replaces the whole input, so the call loses its `{}` and fails",
            lacked.first()?
        );
        fault(
            object.pairs.first()?,
            message,
            "copy `tool_input`, and change the copy",
        )
    }

    /// A key that no event reads there. `hook-wrong-reply` has the slips and those of other events.
    fn stray_key(&self) -> Option<Fault<'a>> {
        let own = self.event.reply_keys();
        let is_stray = |pair: &&Pair| {
            let key = pair.key.as_str();
            let is_quoted_text = self.code.bare[..pair.span.start].trim_end().ends_with(',')
                && !self.code.bare[..pair.span.start]
                    .trim_end_matches(' ')
                    .ends_with('\n')
                && !self.code.value_of(pair).starts_with(['"', '\'', '$']);
            !is_quoted_text
                && ![EVENT_NAME, "decision"].contains(&key)
                && !reply::NESTED_KEYS.contains(&key)
                && spelling::nearest(key, own.iter().copied()).is_none()
        };
        let pair = self.object.pairs.iter().find(is_stray)?;
        let has_effect = self
            .object
            .pairs
            .iter()
            .any(|it| own.contains(&it.key.as_str()));
        let is_meant_to_count =
            REASONS.contains(&pair.key.as_str()) || reply::TOP_KEYS.contains(&pair.key.as_str());
        let has_text = ["permissionDecisionReason", "additionalContext"]
            .iter()
            .any(|key| self.object.get(key).is_some());
        if self.object.has_spread
            || self.object.has_shorthand
            || (has_effect && (has_text || !is_meant_to_count))
        {
            return None;
        }
        let message = format!(
            "{} reads no `{}` inside `{SPECIFIC}`, so it is dropped",
            self.event, pair.key
        );
        let mend = match own {
            [] => format!("leave out `{SPECIFIC}`"),
            _ => format!("use `{}`", own.join("`, `")),
        };
        fault(pair, message, mend)
    }

    fn wrong_decision(&self) -> Option<Fault<'a>> {
        let pair = self.object.get("permissionDecision")?;
        if pair.is(&pair.key, "defer") && self.code.block().is_some() {
            let message =
                "`defer` is no way to abstain: under `claude -p` it ends the run at this call";
            return fault(pair, message, "print no decision");
        }
        if !pair.is(&pair.key, "ask") {
            return None;
        }
        let mut prints = self.code.prints.iter();
        let print = prints.find(|it| it.span.contains(&pair.span.start))?;
        self.code
            .exit_after(print)
            .filter(|exit| exit.status == Some(2))?;
        fault(
            pair,
            "exit 2 blocks whatever the reply says, so the user isn't asked",
            "exit 0",
        )
    }

    fn wrong_content(&self) -> Option<Fault<'a>> {
        if let Some(pair) = self.object.get("additionalContext")
            && self.is_structure(pair)
        {
            let message = "`additionalContext` must be a string, so the whole reply is dropped";
            return fault(pair, message, "join it into one string");
        }
        let tool = *tools_of(self.hook)?.first()?;
        if let Some(pair) = self.object.get("updatedMCPToolOutput") {
            let message = format!("`{}` is ignored for {tool}, which is built in", pair.key);
            return fault(pair, message, "use `updatedToolOutput`");
        }
        let pair = self.object.get("updatedToolOutput")?;
        let value = self.code.value_of(pair);
        let name: String = value
            .chars()
            .skip(1)
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect();
        let is_text = value.starts_with(['"', '\'', '`'])
            || (value.starts_with('$') && self.code.mentions(&format!("--arg {name} ")));
        let main = tool.response_keys()?.first()?;
        if !is_text {
            return None;
        }
        let message = format!(
            "{tool}'s result is an object, so this string is ignored and Claude gets the original"
        );
        fault(
            pair,
            message,
            format!("copy `tool_response`, and change its `{main}`"),
        )
    }

    /// Whether the value is a list or an object, and not one that is joined or printed at once.
    fn is_structure(&self, pair: &Pair) -> bool {
        let value = self.code.value_of(pair);
        let closer = match value.chars().next() {
            Some('[') => ']',
            Some('{') if value[1..].trim_start().starts_with('"') => '}',
            _ => return false,
        };
        value.contains(closer) && !value.contains("join")
    }

    fn wrong_behavior(&self) -> Option<Fault<'a>> {
        let pair = self.object.get("behavior")?;
        let value = pair.value.as_deref()?;
        if !reply::BEHAVIORS.contains(&value) {
            let message =
                format!("`behavior` is allow or deny, so a reply with \"{value}\" is dropped");
            return fault(
                pair,
                message,
                "write one of those, or print nothing to have the user asked",
            );
        }
        let pair = self.object.get("reason").filter(|_| value == "deny")?;
        let message = "a denial is explained by `message`, so Claude never sees this `reason`";
        fault(pair, message, "rename it to `message`")
    }

    fn void_decision(&self) -> Option<Fault<'a>> {
        let pair = self.object.get("decision")?;
        let written = self.code.value_of(pair);
        let is_null = ["null", "None"].iter().any(|it| written.starts_with(it))
            && self.code.bare.matches("decision").count() == 1;
        let value = pair.value.as_deref().or(is_null.then_some("null"))?;
        // `hook-wrong-reply` has a refusal that stands alone.
        let is_reported = self.code.block().is_none()
            && !self.code.mentions(SPECIFIC)
            && (["deny", "ask", "blocked"].contains(&value)
                || self.event == Event::PreToolUse && value == "allow");
        if reply::DECISIONS.contains(&value)
            || is_reported
            || self.event == Event::PermissionRequest
        {
            return None;
        }
        let message = format!(
            "a top-level `decision` can't be `{value}`, so the whole reply is dropped as an error"
        );
        fault(pair, message, "write \"block\", or leave the key out")
    }

    fn lost_reason(&self) -> Option<Fault<'a>> {
        let object = self.object;
        if object.has_spread || object.has_shorthand || self.code.exit_2().is_some() {
            return None;
        }
        if let Some(pair) = object.get("reason") {
            let is_alone = object.pairs.len() == 1 && !self.code.mentions("ecision");
            let message = "a `reason` counts only beside a `decision`, so nobody sees this";
            return is_alone.then(|| fault(pair, message, "add \"decision\": \"block\""))?;
        }
        let block = object
            .pairs
            .iter()
            .find(|pair| pair.is("decision", "block"))?;
        if self.event.is_stop()
            && !self.code.mentions("eason")
            && !self.code.mentions("additionalContext")
            && REASONS.iter().all(|key| object.get(key).is_none())
        {
            return fault(
                block,
                "this block has no `reason`, so Claude isn't told what to do",
                "add one",
            );
        }
        let mut pairs = object.pairs.iter();
        let pair = pairs.find(|it| REASONS.contains(&it.key.as_str()) || it.key == "stopReason")?;
        let message = format!(
            "a block is explained by `reason`, so this `{}` is dropped",
            pair.key
        );
        fault(pair, message, "rename it to `reason`")
    }

    fn misused_halt(&self) -> Option<Fault<'a>> {
        let pair = self
            .object
            .pairs
            .iter()
            .find(|it| it.is("continue", "false"))?;
        let blocks_too = self.object.get("decision").is_some_and(Pair::blocks);
        if self.event == Event::PreToolUse && self.code.block().is_none() {
            let message = "`continue: false` ends the turn only after the tool has run";
            return fault(
                pair,
                message,
                "reply with the `permissionDecision` \"deny\"",
            );
        }
        if self.event.is_stop() && (blocks_too || self.code.block().is_none()) {
            let message = "`continue: false` ends the turn, so Claude stops and isn't told why";
            return fault(
                pair,
                message,
                "reply with \"decision\": \"block\" and a `reason` alone",
            );
        }
        None
    }

    fn lost_notice(&self) -> Option<Fault<'a>> {
        let pair = self.object.get(NOTICE)?;
        let event = self.event;
        if reply::WITHOUT_NOTICE.contains(&event) {
            let message = format!("{event} drops `{NOTICE}`, so nobody sees this");
            return fault(
                pair,
                message,
                "use another event, such as SessionStart or Stop",
            );
        }
        let has_other_channel = ["additionalContext", "eason"]
            .iter()
            .any(|it| self.code.mentions(it))
            || self.code.exit_2().is_some()
            || self.hook.is_async();
        if has_other_channel || !event.reply_keys().contains(&"additionalContext") {
            return None;
        }
        let value = self.code.value_of(pair).lines().next()?;
        let is_context = ["context", "instruction"].iter().any(|it| {
            value
                .to_lowercase()
                .trim_start_matches(['"', '$', '{'])
                .starts_with(it)
        });
        if !is_context && !Call::ForClaude.is_in(value) {
            return None;
        }
        let message = format!("`{NOTICE}` is shown to the user only, so Claude never sees this");
        fault(pair, message, format!("use `{SPECIFIC}.additionalContext`"))
    }

    /// JSON that is meant as context, and is read as a reply that says nothing.
    fn plain_data(&self) -> Option<Fault<'a>> {
        let code = self.code;
        let has_reply = reply::TOP_KEYS
            .iter()
            .chain(reply::NESTED_KEYS)
            .any(|key| code.mentions(key));
        let on_stdout = code.prints.iter().filter(|it| it.stream == Stream::Out);
        if !self.event.takes_plain_context()
            || has_reply
            || on_stdout.count() > 1
            || code.mentions("async")
        {
            return None;
        }
        let message = "stdout that is a JSON object is read as a reply, and this has no key of one, \
                       so Claude never sees it";
        fault(self.object.pairs.first()?, message, "print plain text")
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
