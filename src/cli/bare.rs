//! `claudegen` with no arguments, started as a hook.
//!
//! Claude Code before 2.1.139 and GitHub Copilot CLI read our hooks but drop their `args`. What the
//! hook was meant to do is then unknown, so it blocks nothing and tells the person.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::output;
use crate::claude::facts::names::PROJECT_DIR;
use crate::claude::facts::{Event, reply};

/// How long to wait for an event. Clients send it at once, and any other pipe may never close.
const PATIENCE: Duration = Duration::from_secs(1);

/// Where Claude Code shows a `systemMessage` to the person. Elsewhere it may use the output as it
/// is: PreCompact's goes to the model.
const SHOWS_NOTICES: [Event; 5] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PostToolUse,
    Event::Stop,
];

const NOTICE: &str = "claudegen: its hooks and guards are off here, because this client started \
    one without its `args`. They need Claude Code 2.1.139 or later.";

/// What tells a hook event from other input.
#[derive(Debug, Default, Deserialize)]
pub struct StrayEvent {
    hook_event_name: Option<String>,
    /// Copilot CLI sends this with every event, and Claude Code with none.
    timestamp: Option<IgnoredAny>,
}

impl StrayEvent {
    /// The event on standard input, if there is one. The input need not end.
    pub fn read() -> Option<Self> {
        if io::stdin().is_terminal() {
            return None;
        }
        let (sender, receiver) = mpsc::channel();
        // A read can't be given a time limit. The process ends soon after, and the thread with it.
        thread::spawn(move || {
            let mut values = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter();
            sender.send(values.next())
        });
        match receiver.recv_timeout(PATIENCE) {
            Ok(Some(Ok(event))) if Self::is_event(&event) => Some(event),
            Ok(None) => None,
            // A late or unreadable event must not block either. Both clients set this for a hook.
            _ => env::var_os(PROJECT_DIR).map(|_| Self::default()),
        }
    }

    fn is_event(&self) -> bool {
        self.hook_event_name.is_some() || self.timestamp.is_some()
    }

    /// Tells the person, in the form that their client shows to them and not to the model.
    pub fn answer(&self) {
        output::aside(NOTICE);
        let name = self.hook_event_name.as_deref().unwrap_or_default();
        if self.timestamp.is_some() {
            output::result(json!({ "type": "progress", "message": NOTICE }));
        } else if SHOWS_NOTICES.iter().any(|event| event.name() == name) {
            output::result(json!({ reply::NOTICE: NOTICE }));
        }
    }
}
