//! Faults at the top of a reply.

use super::{Fault, REASONS, Reply, fault};
use crate::check::programs::{Pair, Stream};
use crate::claude::facts::Event;
use crate::claude::facts::reply::{self, NOTICE, SPECIFIC};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;

impl<'a> Reply<'a> {
    pub(super) fn void_decision(&self) -> Option<Fault<'a>> {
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

    pub(super) fn lost_reason(&self) -> Option<Fault<'a>> {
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

    pub(super) fn misused_halt(&self) -> Option<Fault<'a>> {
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

    pub(super) fn lost_notice(&self) -> Option<Fault<'a>> {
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
    pub(super) fn plain_data(&self) -> Option<Fault<'a>> {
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
        let message = "stdout that is a JSON object is read as a reply, \
                       and this has no key of one, so Claude never sees it";
        fault(self.object.pairs.first()?, message, "print plain text")
    }
}
