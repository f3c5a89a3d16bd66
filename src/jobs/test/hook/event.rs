//! A case as the event that the client would send, and the hooks that it would start for it.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::file::Case;
use crate::claude::client::hook_io::ToolCall;
use crate::claude::client::hooks::{Hook, Matcher, Source};
use crate::claude::client::permissions::{Anchors, Rule};
use crate::claude::client::{calls, hook_shape};
use crate::claude::facts::tools::FILE_PARAMETERS;
use crate::claude::facts::{Event, Subject};
use crate::claude::project::{Places, Setup};
use crate::system::disk;

pub struct Sent<'a> {
    pub event: Event,
    pub case: &'a Case,
    /// The case's input, with absolute file paths.
    input: Map<String, Value>,
}

/// Why a hook isn't started for an event. Each reads on from the hook's name.
#[derive(Debug, thiserror::Error)]
pub enum Miss {
    #[error("is dropped by Claude Code: {problem}")]
    Malformed { problem: String },
    #[error("has a matcher that is no valid regex: {problem}")]
    BrokenMatcher { problem: String },
    #[error("has the matcher {matcher:?}, which doesn't match {subject:?}")]
    Matcher { matcher: String, subject: String },
    #[error("has the condition `{0}`, which this doesn't meet")]
    Condition(String),
}

impl<'a> Sent<'a> {
    pub fn new(case: &'a Case, places: &Places) -> Self {
        let mut input = case.input.clone();
        for key in FILE_PARAMETERS {
            if let Some(Value::String(name)) = input.get_mut(key) {
                let from_home = name
                    .strip_prefix("~/")
                    .and_then(|rest| Some(places.home.as_ref()?.join(rest)));
                *name = disk::normalise(&from_home.unwrap_or_else(|| places.root.join(&*name)))
                    .display()
                    .to_string();
            }
        }
        Self {
            event: case.event,
            case,
            input,
        }
    }

    pub fn call(&self) -> Option<ToolCall<'_>> {
        Some(ToolCall {
            name: self.case.tool.as_deref()?,
            input: &self.input,
        })
    }

    /// What a hook reads.
    pub fn json(&self, root: &Path, transcript: &Path) -> String {
        let common = json!({
            "session_id": "claudegen-test",
            "transcript_path": transcript.to_string_lossy(),
            "cwd": root.to_string_lossy(),
            "permission_mode": "default",
            "hook_event_name": self.event,
        });
        let mut own = json!({});
        if let Some(call) = self.call() {
            own = json!({"tool_name": call.name, "tool_input": call.input});
            match self.event {
                Event::PostToolUse => own["tool_response"] = json!({}),
                _ => own["tool_use_id"] = "toolu_test".into(),
            }
        } else if self.event.is_stop() {
            own["stop_hook_active"] = false.into();
        }
        let given = self.case.tool.is_none().then_some(&self.input);
        let fields = [common.as_object(), own.as_object(), given]
            .into_iter()
            .flatten()
            .flatten();
        fields
            .map(|(key, value)| (key, value.clone()))
            .collect::<Value>()
            .to_string()
    }

    /// Why the client wouldn't start this hook on the event, whichever event it is set on.
    pub fn miss(&self, hook: Hook<'_>, setup: &Setup) -> Option<Miss> {
        let Source::Settings(file) = hook.group.source else {
            return None;
        };
        if let Some(fault) = hook_shape::of_handler(hook.node).into_iter().next() {
            return Some(Miss::Malformed {
                problem: fault.problem,
            });
        }
        let meets = |condition: &str| match (Rule::parse(condition), self.call()) {
            (Ok(rule), Some(call)) => {
                calls::meets_condition(&rule, call, &Anchors::of(file, &setup.places))
            }
            _ => false,
        };
        let unmet = || {
            hook.condition()
                .filter(|condition| !meets(condition))
                .map(|it| Miss::Condition(it.to_owned()))
        };
        self.matcher_miss(hook).or_else(unmet)
    }

    fn matcher_miss(&self, hook: Hook<'_>) -> Option<Miss> {
        let named = || {
            Subject::FIELDS
                .iter()
                .find_map(|key| self.input.get(*key)?.as_str())
        };
        // A case that leaves its subject out stands for any.
        let subject = self.case.tool.as_deref().or_else(named)?;
        if self.event.subject() == Subject::Nothing {
            return None;
        }
        match hook.group.matcher() {
            Matcher::Broken(problem) => Some(Miss::BrokenMatcher { problem }),
            matcher if matcher.matches_tool(subject) => None,
            _ => Some(Miss::Matcher {
                matcher: hook.group.matcher_text().to_owned(),
                subject: subject.to_owned(),
            }),
        }
    }
}
