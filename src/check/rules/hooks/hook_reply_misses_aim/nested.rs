//! Faults under `hookSpecificOutput`.

use super::{Fault, REASONS, Reply, fault};
use crate::check::programs::Pair;
use crate::check::rules::hooks::tools_of;
use crate::claude::facts::Tool;
use crate::claude::facts::reply::{self, EVENT_NAME, SPECIFIC};
use crate::format::spelling;

impl<'a> Reply<'a> {
    pub(super) fn partial_input(&self) -> Option<Fault<'a>> {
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
    pub(super) fn stray_key(&self) -> Option<Fault<'a>> {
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

    pub(super) fn wrong_decision(&self) -> Option<Fault<'a>> {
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

    pub(super) fn wrong_content(&self) -> Option<Fault<'a>> {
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

    pub(super) fn wrong_behavior(&self) -> Option<Fault<'a>> {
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
}
