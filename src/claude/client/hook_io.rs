//! What a hook reads on standard input, and what it may answer on standard output.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::claude::facts::reply::{EVENT_NAME, NOTICE, SPECIFIC};
use crate::claude::facts::tools::FILE_PARAMETERS;
use crate::claude::facts::{Event, Tool};

/// One event. Fields that it doesn't have are empty, and those that claudegen has no use for are
/// skipped.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct HookInput {
    #[serde(rename = "hook_event_name")]
    pub event: Event,
    #[serde(default)]
    pub session_id: String,
    /// Where the session's shell is now: it follows `cd`.
    #[serde(default)]
    pub cwd: PathBuf,
    pub transcript_path: Option<PathBuf>,
    pub permission_mode: Option<String>,
    #[serde(default)]
    pub tool_name: String,
    #[serde(default)]
    pub tool_input: Map<String, Value>,
    /// The same before and after one call.
    #[serde(default)]
    pub tool_use_id: String,
    /// Whether Claude is going on only because a Stop hook told it to.
    #[serde(default)]
    pub stop_hook_active: bool,
    /// The text of a notification.
    pub message: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("its input is not a hook event: {0}")]
pub struct InvalidInput(#[from] serde_json::Error);

impl HookInput {
    pub fn parse(text: &str) -> Result<Self, InvalidInput> {
        Ok(serde_json::from_str(text)?)
    }

    pub fn bypasses_permissions(&self) -> bool {
        self.permission_mode.as_deref() == Some("bypassPermissions")
    }

    pub fn call(&self) -> ToolCall<'_> {
        ToolCall {
            name: &self.tool_name,
            input: &self.tool_input,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct ToolCall<'a> {
    pub name: &'a str,
    pub input: &'a Map<String, Value>,
}

impl<'a> ToolCall<'a> {
    /// `None` for a server's tool.
    pub fn tool(&self) -> Option<Tool> {
        Tool::find(self.name)
    }

    /// A string in the input, such as Grep's `path` or `glob`.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.input.get(key)?.as_str()
    }

    /// The command line of a Bash, Monitor or PowerShell call.
    pub fn command(&self) -> Option<&'a str> {
        if self.tool()?.is_shell() {
            self.text("command")
        } else {
            None
        }
    }

    /// The file that a Read, Edit, Write or NotebookEdit call names. The client makes it absolute.
    pub fn file(&self) -> Option<&'a Path> {
        let name = FILE_PARAMETERS.iter().find_map(|key| self.text(key))?;
        Some(Path::new(name))
    }

    pub fn edited_file(&self) -> Option<&'a Path> {
        if self.tool()?.is_editing() {
            self.file()
        } else {
            None
        }
    }
}

/// What a hook or a permission rule decides. Of several, the client takes the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Allow,
    Ask,
    /// Stops what was about to happen. Once a tool has run, it only hands Claude the reason.
    Deny,
}

/// A hook's answer. The default says nothing, which leaves the event to the client.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// With its reason.
    pub decision: Option<(Decision, String)>,
    /// Text for Claude: `additionalContext`.
    pub context: Option<String>,
    /// A warning for the person: `systemMessage`.
    pub notice: Option<String>,
    /// An escape sequence for the client to send to its terminal.
    pub terminal_sequence: Option<String>,
}

impl Reply {
    pub fn decide(decision: Decision, reason: impl Into<String>) -> Self {
        Self {
            decision: Some((decision, reason.into())),
            ..Self::default()
        }
    }

    pub fn with_context(self, text: impl Into<String>) -> Self {
        Self {
            context: Some(text.into()),
            ..self
        }
    }

    pub fn with_notice(self, text: impl Into<String>) -> Self {
        Self {
            notice: Some(text.into()),
            ..self
        }
    }

    /// The JSON that says this on `event`, to print before exiting 0. `None` if there is nothing to
    /// say.
    pub fn render(&self, event: Event) -> Option<String> {
        let mut top = Map::new();
        let mut specific = Map::new();
        match &self.decision {
            Some((decision, reason)) if event.takes_permission_decision() => {
                specific.insert("permissionDecision".into(), json!(decision));
                specific.insert("permissionDecisionReason".into(), json!(reason));
            }
            Some((Decision::Deny, reason)) => {
                top.insert("decision".into(), json!("block"));
                top.insert("reason".into(), json!(reason));
            }
            _ => {}
        }
        if let Some(context) = &self.context {
            specific.insert("additionalContext".into(), json!(context));
        }
        if !specific.is_empty() {
            specific.insert(EVENT_NAME.into(), json!(event));
            top.insert(SPECIFIC.into(), specific.into());
        }
        if let Some(notice) = &self.notice {
            top.insert(NOTICE.into(), json!(notice));
        }
        if let Some(sequence) = &self.terminal_sequence {
            top.insert("terminalSequence".into(), json!(sequence));
        }
        (!top.is_empty()).then(|| Value::from(top).to_string())
    }

    /// The JSON of a notice alone, which has the same shape on every event.
    pub fn render_notice(text: &str) -> String {
        json!({NOTICE: text}).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_call_and_skips_what_it_does_not_know() {
        let text = r#"{"hook_event_name": "PreToolUse", "new": [1], "tool_name": "NotebookEdit",
            "tool_input": {"notebook_path": "/p/a.ipynb", "command": "x"}}"#;
        let input = HookInput::parse(text).unwrap();
        assert_eq!(
            (input.call().edited_file(), input.call().command()),
            (Some(Path::new("/p/a.ipynb")), None)
        );
        assert!(HookInput::parse("{}").is_err());
    }

    #[test]
    fn a_denial_takes_the_shape_that_its_event_reads() {
        let on = |event| {
            serde_json::from_str::<Value>(
                &Reply::decide(Decision::Deny, "no").render(event).unwrap(),
            )
        };
        let specific = json!({
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": "no",
        });
        assert_eq!(
            on(Event::PreToolUse).unwrap(),
            json!({"hookSpecificOutput": specific})
        );
        assert_eq!(
            on(Event::Stop).unwrap(),
            json!({"decision": "block", "reason": "no"})
        );
        assert_eq!(Reply::default().render(Event::Stop), None);
    }
}
