//! The events that hooks can run on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use self::Power::{Blocks, BlocksByJson, Comments, Observes};
use self::Subject::{Agent, Documented, Nothing, OneOf, Open, Tool};
use super::table::table;
use super::{HandlerType, Version};
use crate::format::spelling;

type Names = &'static [&'static str];

/// What an event's `matcher` is tested against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The matcher is ignored.
    Nothing,
    Tool,
    /// A subagent's `name`.
    Agent,
    OneOf(Names),
    /// A set that may grow: what it is called, and the values known so far.
    Documented(&'static str, Names),
    /// An open set of names, described in words.
    Open(&'static str),
}

impl Subject {
    /// The input fields, besides the tool's name, that hold a subject. An event has at most one.
    #[rustfmt::skip]
    pub const FIELDS: Names = &[
        "source", "trigger", "reason", "load_reason", "notification_type", "agent_type",
        "command_name", "mcp_server_name", "error",
    ];
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Nothing => f.write_str("nothing"),
            Tool => f.write_str("the tool's name"),
            Agent => f.write_str("the agent type"),
            OneOf(values) => f.write_str(&values.join(", ")),
            Documented(what, _) | Open(what) => write!(f, "the {what}"),
        }
    }
}

/// What a hook on an event can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    Observes,
    /// It has happened; exit 2 or a `block` decision only sends text to the model.
    Comments,
    Blocks,
    /// Only a JSON decision blocks; exit 2 is ignored.
    BlocksByJson,
}

impl Power {
    pub fn blocks(self) -> bool {
        matches!(self, Blocks | BlocksByJson)
    }
}

struct Row {
    subject: Subject,
    power: Power,
    handler_types: &'static [HandlerType],
    input: Names,
    reply: Names,
    last_without: Option<Version>,
}

const fn row(subject: Subject, power: Power, handler_types: &'static [HandlerType]) -> Row {
    Row {
        subject,
        power,
        handler_types,
        input: &[],
        reply: &[],
        last_without: None,
    }
}

impl Row {
    const fn input(self, input: Names) -> Self {
        Self { input, ..self }
    }

    const fn reply(self, reply: Names) -> Self {
        Self { reply, ..self }
    }

    const fn newer_than(self, version: Version) -> Self {
        Self {
            last_without: Some(version),
            ..self
        }
    }
}

const ANY: &[HandlerType] = HandlerType::ALL;
const LOCAL: &[HandlerType] = &[HandlerType::Command, HandlerType::McpTool];
const WITHOUT_MODEL: &[HandlerType] = &[
    HandlerType::Command,
    HandlerType::Http,
    HandlerType::McpTool,
];

/// The input fields that any event may have.
#[rustfmt::skip]
const COMMON_INPUT: Names = &[
    "hook_event_name", "session_id", "transcript_path", "cwd", "prompt_id", "permission_mode",
    "agent_id", "agent_type", "effort", "model", "context_window",
];

#[rustfmt::skip]
const MODEL_SWITCH_INPUT: Names = &[
    "from_model", "to_model", "requested_model", "source", "context_tokens", "prompt_cache_warm",
    "cache_ttl", "estimated_cache_write_usd", "pricing",
];

#[rustfmt::skip]
const NOTIFICATIONS: Names = &[
    "permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog",
    "elicitation_url_dialog", "elicitation_complete", "elicitation_response", "agent_needs_input",
    "agent_completed",
];

#[rustfmt::skip]
const ERRORS: Names = &[
    "rate_limit", "overloaded", "authentication_failed", "oauth_org_not_allowed", "billing_error",
    "invalid_request", "model_not_found", "server_error", "max_output_tokens", "unknown",
    "account_on_hold", "verification_required", "cloud_credential_error",
];

#[rustfmt::skip]
const CONFIG_SOURCES: Names = &[
    "user_settings", "project_settings", "local_settings", "policy_settings", "skills",
];

#[rustfmt::skip]
const LOAD_REASONS: Names = &[
    "session_start", "nested_traversal", "path_glob_match", "include", "compact",
];

const START_SOURCES: Names = &["startup", "resume", "clear", "compact", "fork"];
const END_REASONS: Names = &["clear", "resume", "logout", "prompt_input_exit", "other"];

table! {
    /// A moment at which hooks run. Each variant is spelt as the key in settings is.
    pub enum Event: Row {
        PreToolUse => row(Tool, Blocks, ANY)
            .input(&["tool_name", "tool_input", "tool_use_id", "mcp_server"])
            .reply(&["permissionDecision", "permissionDecisionReason", "updatedInput",
                "additionalContext"]),
        PermissionRequest => row(Tool, BlocksByJson, ANY)
            .input(&["tool_name", "tool_input", "permission_suggestions", "mcp_server"])
            .reply(&["decision"]),
        PostToolUse => row(Tool, Comments, ANY)
            .input(&["tool_name", "tool_input", "tool_response", "tool_use_id", "duration_ms",
                "mcp_server"])
            .reply(&["additionalContext", "updatedToolOutput", "updatedMCPToolOutput",
                "classifierContext"]),
        PostToolUseFailure => row(Tool, Comments, ANY)
            .input(&["tool_name", "tool_input", "tool_use_id", "error", "is_interrupt",
                "duration_ms", "mcp_server"])
            .reply(&["additionalContext"]),
        PermissionDenied => row(Tool, Observes, ANY)
            .input(&["tool_name", "tool_input", "tool_use_id", "reason", "mcp_server"])
            .reply(&["retry"]),
        PostToolBatch => row(Nothing, Blocks, ANY)
            .input(&["tool_calls"])
            .reply(&["additionalContext"]),
        UserPromptSubmit => row(Nothing, Blocks, ANY)
            .input(&["prompt", "source", "session_title", "attachments"])
            .reply(&["additionalContext", "sessionTitle", "suppressOriginalPrompt"]),
        UserPromptExpansion => row(Open("command name"), Blocks, ANY)
            .input(&["expansion_type", "command_name", "command_args", "command_source", "prompt"])
            .reply(&["additionalContext", "suppressOriginalPrompt"]),
        Stop => row(Nothing, Blocks, ANY)
            .input(&["stop_hook_active", "last_assistant_message", "background_tasks",
                "session_crons"])
            .reply(&["additionalContext"]),
        SubagentStop => row(Agent, Blocks, ANY)
            .input(&["stop_hook_active", "agent_transcript_path", "last_assistant_message",
                "background_tasks", "session_crons"])
            .reply(&["additionalContext"]),
        TaskCreated => row(Nothing, Blocks, ANY)
            .input(&["task_id", "task_subject", "task_description", "teammate_name", "team_name"]),
        TaskCompleted => row(Nothing, Blocks, ANY)
            .input(&["task_id", "task_subject", "task_description", "teammate_name", "team_name"]),
        TeammateIdle => row(Nothing, Blocks, ANY)
            .input(&["teammate_name", "team_name"]),
        PreCompact => row(OneOf(&["manual", "auto"]), Blocks, WITHOUT_MODEL)
            .input(&["trigger", "custom_instructions"]),
        PostCompact => row(OneOf(&["manual", "auto"]), Observes, WITHOUT_MODEL)
            .input(&["trigger", "compact_summary"]),
        ConfigChange => row(OneOf(CONFIG_SOURCES), Blocks, WITHOUT_MODEL)
            .input(&["source", "file_path"]),
        Elicitation => row(Open("MCP server name"), Blocks, WITHOUT_MODEL)
            .input(&["mcp_server_name", "message", "mode", "url", "elicitation_id",
                "requested_schema"])
            .reply(&["action", "content"]),
        ElicitationResult => row(Open("MCP server name"), Blocks, WITHOUT_MODEL)
            .input(&["mcp_server_name", "elicitation_id", "mode", "action", "content"])
            .reply(&["action", "content"]),
        WorktreeCreate => row(Nothing, Blocks, WITHOUT_MODEL)
            .input(&["name"])
            .reply(&["worktreePath"]),
        WorktreeRemove => row(Nothing, Observes, WITHOUT_MODEL)
            .input(&["worktree_path"]),
        SessionStart => row(OneOf(START_SOURCES), Observes, LOCAL)
            .input(&["source", "session_title", "seconds_since_last_response", "context_tokens",
                "prompt_cache_likely_expired", "estimated_cache_write_usd"])
            .reply(&["additionalContext", "initialUserMessage", "sessionTitle", "watchPaths",
                "reloadSkills"]),
        Setup => row(OneOf(&["init", "maintenance"]), Observes, LOCAL)
            .input(&["trigger"])
            .reply(&["additionalContext"]),
        SessionEnd => row(OneOf(END_REASONS), Observes, WITHOUT_MODEL)
            .input(&["reason"]),
        SubagentStart => row(Agent, Observes, WITHOUT_MODEL)
            .reply(&["additionalContext"]),
        Notification => row(Documented("notification type", NOTIFICATIONS), Observes, WITHOUT_MODEL)
            .input(&["message", "title", "notification_type"])
            .reply(&["additionalContext"]),
        StopFailure => row(Documented("error type", ERRORS), Observes, WITHOUT_MODEL)
            .input(&["error", "error_details", "last_assistant_message"]),
        InstructionsLoaded => row(OneOf(LOAD_REASONS), Observes, WITHOUT_MODEL)
            .input(&["file_path", "memory_type", "load_reason", "globs", "trigger_file_path",
                "parent_file_path"]),
        FileChanged => row(Open("file name"), Observes, WITHOUT_MODEL)
            .input(&["file_path", "event"])
            .reply(&["watchPaths"]),
        DirectoryAdded => row(Open("way it was added"), Observes, WITHOUT_MODEL)
            .input(&["directory", "source"]),
        CwdChanged => row(Nothing, Observes, WITHOUT_MODEL)
            .input(&["old_cwd", "new_cwd"])
            .reply(&["watchPaths"]),
        MessageDisplay => row(Nothing, Observes, WITHOUT_MODEL)
            .input(&["turn_id", "message_id", "index", "final", "delta"])
            .reply(&["displayContent"]),
        PreModelSwitch => row(Open("undocumented value"), Blocks, WITHOUT_MODEL)
            .input(MODEL_SWITCH_INPUT)
            .reply(&["permissionDecision", "permissionDecisionReason"])
            .newer_than(Version(2, 1, 240)),
        PreSkillShellCommand => row(Open("undocumented value"), Blocks, WITHOUT_MODEL)
            .input(&["tool_name", "tool_input", "tool_use_id", "command_name", "command_source",
                "invoked_by"])
            .reply(&["permissionDecision", "permissionDecisionReason", "updatedInput"])
            .newer_than(Version(2, 1, 240)),
        PostModelSwitch => row(Open("undocumented value"), Observes, WITHOUT_MODEL)
            .input(MODEL_SWITCH_INPUT)
            .reply(&["additionalContext"])
            .newer_than(Version(2, 1, 240)),
        Interrupt => row(Open("undocumented value"), Observes, WITHOUT_MODEL)
            .input(&["source", "reason", "via"])
            .newer_than(Version(2, 1, 240)),
    }
}

impl Event {
    /// The event that a key in settings names. For what a person typed, `parse` gives an error.
    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|event| event.name())
    }

    pub const fn name(self) -> &'static str {
        self.variant_name()
    }

    pub fn subject(self) -> Subject {
        self.row().subject
    }

    pub fn power(self) -> Power {
        self.row().power
    }

    pub fn handler_types(self) -> &'static [HandlerType] {
        self.row().handler_types
    }

    /// Whether its input can have this top-level field.
    pub fn has_input(self, field: &str) -> bool {
        self.row().input.contains(&field) || COMMON_INPUT.contains(&field)
    }

    /// The keys that it reads under `hookSpecificOutput`, beside `hookEventName`.
    pub fn reply_keys(self) -> &'static [&'static str] {
        self.row().reply
    }

    /// The latest release that is known to lack it.
    pub fn last_without(self) -> Option<Version> {
        self.row().last_without
    }

    /// Whether it is about one tool call, which a handler's `if` can then test.
    pub fn has_tool_call(self) -> bool {
        self.has_input("tool_input")
    }

    pub fn takes_permission_decision(self) -> bool {
        self.reply_keys().contains(&"permissionDecision")
    }

    /// Whether Claude, or a subagent, is about to stop, so that to block is to keep it going.
    pub fn is_stop(self) -> bool {
        self.has_input("stop_hook_active")
    }

    /// Whether plain text on stdout reaches Claude.
    pub fn takes_plain_context(self) -> bool {
        matches!(
            self,
            Self::SessionStart | Self::UserPromptSubmit | Self::UserPromptExpansion
        )
    }

    /// Whether its hooks get `CLAUDE_ENV_FILE`.
    pub fn has_env_file(self) -> bool {
        matches!(
            self,
            Self::SessionStart | Self::Setup | Self::CwdChanged | Self::FileChanged
        )
    }

    /// Whether it comes before Claude can have changed folder.
    pub fn is_at_start(self) -> bool {
        matches!(self, Self::SessionStart | Self::Setup)
    }

    /// The event that fires for a hook which a subagent's frontmatter declares on this one.
    pub fn in_subagent(self) -> Self {
        match self {
            Self::Stop => Self::SubagentStop,
            other => other,
        }
    }

    /// Whether any status but 0 fails the action, and not exit 2 alone.
    pub fn blocks_on_any_failure(self) -> bool {
        self == Self::WorktreeCreate
    }

    /// Whether `onFailure` has any effect on it.
    pub fn can_fail_closed(self) -> bool {
        let ends_work = self.is_stop() || matches!(self, Self::TaskCompleted | Self::TeammateIdle);
        self.power().blocks() && !ends_work
    }

    /// Whether one malformed hook on it makes the client drop the whole settings file.
    pub fn is_guard(self) -> bool {
        matches!(
            self,
            Self::PreToolUse | Self::PermissionRequest | Self::PreSkillShellCommand
        )
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Claude Code has no event {given:?}{}",
    .nearest.map_or(String::new(), |name| format!("; did you mean `{name}`?"))
)]
pub struct UnknownEvent {
    given: String,
    nearest: Option<&'static str>,
}

impl FromStr for Event {
    type Err = UnknownEvent;

    fn from_str(name: &str) -> Result<Self, UnknownEvent> {
        Self::find(name).ok_or_else(|| UnknownEvent {
            given: name.to_owned(),
            nearest: spelling::nearest(name, Self::names()),
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Event {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_is_read_back_from_its_name() {
        for &event in Event::ALL {
            let json = serde_json::to_string(&event).unwrap();
            assert_eq!(json, format!("\"{event}\""));
            assert_eq!(serde_json::from_str::<Event>(&json).unwrap(), event);
        }
    }

    #[test]
    fn a_misspelt_event_is_refused_with_the_nearest_one() {
        assert_eq!(
            "PreTooluse".parse::<Event>().unwrap_err().to_string(),
            "Claude Code has no event \"PreTooluse\"; did you mean `PreToolUse`?"
        );
    }
}
