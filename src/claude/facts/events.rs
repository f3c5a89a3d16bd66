//! The events that hooks can run on.

/// What an event's `matcher` is tested against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The matcher is ignored.
    Nothing,
    Tool,
    OneOf(&'static [&'static str]),
    /// An open set of names, described in words.
    Open(&'static str),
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
        matches!(self, Self::Blocks | Self::BlocksByJson)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Event {
    pub name: &'static str,
    pub subject: Subject,
    pub power: Power,
    pub handler_types: &'static [&'static str],
}

pub const HANDLER_TYPES: &[&str] = &["command", "http", "mcp_tool", "prompt", "agent"];
const WITHOUT_MODEL: &[&str] = &["command", "http", "mcp_tool"];
const LOCAL: &[&str] = &["command", "mcp_tool"];

const fn event(
    name: &'static str,
    subject: Subject,
    power: Power,
    handler_types: &'static [&'static str],
) -> Event {
    Event {
        name,
        subject,
        power,
        handler_types,
    }
}

#[rustfmt::skip]
pub const EVENTS: &[Event] = {
    use Power::{Blocks, BlocksByJson, Comments, Observes};
    use Subject::{Nothing, OneOf, Open, Tool};
    &[
        event("PreToolUse", Tool, Blocks, HANDLER_TYPES),
        event("PermissionRequest", Tool, BlocksByJson, HANDLER_TYPES),
        event("PostToolUse", Tool, Comments, HANDLER_TYPES),
        event("PostToolUseFailure", Tool, Comments, HANDLER_TYPES),
        event("PermissionDenied", Tool, Observes, HANDLER_TYPES),
        event("PostToolBatch", Nothing, Blocks, HANDLER_TYPES),
        event("UserPromptSubmit", Nothing, Blocks, HANDLER_TYPES),
        event("UserPromptExpansion", Open("command name"), Blocks, HANDLER_TYPES),
        event("Stop", Nothing, Blocks, HANDLER_TYPES),
        event("SubagentStop", Open("agent type"), Blocks, HANDLER_TYPES),
        event("TaskCreated", Nothing, Blocks, HANDLER_TYPES),
        event("TaskCompleted", Nothing, Blocks, HANDLER_TYPES),
        event("TeammateIdle", Nothing, Blocks, HANDLER_TYPES),
        event("PreCompact", OneOf(&["manual", "auto"]), Blocks, WITHOUT_MODEL),
        event("PostCompact", OneOf(&["manual", "auto"]), Observes, WITHOUT_MODEL),
        event("ConfigChange", OneOf(&["user_settings", "project_settings", "local_settings", "policy_settings", "skills"]), Blocks, WITHOUT_MODEL),
        event("Elicitation", Open("MCP server name"), Blocks, WITHOUT_MODEL),
        event("ElicitationResult", Open("MCP server name"), Blocks, WITHOUT_MODEL),
        event("WorktreeCreate", Nothing, Blocks, WITHOUT_MODEL),
        event("WorktreeRemove", Nothing, Observes, WITHOUT_MODEL),
        event("SessionStart", OneOf(&["startup", "resume", "clear", "compact", "fork"]), Observes, LOCAL),
        event("Setup", OneOf(&["init", "maintenance"]), Observes, LOCAL),
        event("SessionEnd", OneOf(&["clear", "resume", "logout", "prompt_input_exit", "other"]), Observes, WITHOUT_MODEL),
        event("SubagentStart", Open("agent type"), Observes, WITHOUT_MODEL),
        event("Notification", Open("notification type"), Observes, WITHOUT_MODEL),
        event("StopFailure", Open("error type"), Observes, WITHOUT_MODEL),
        event("InstructionsLoaded", OneOf(&["session_start", "nested_traversal", "path_glob_match", "include", "compact"]), Observes, WITHOUT_MODEL),
        event("FileChanged", Open("file name"), Observes, WITHOUT_MODEL),
        event("DirectoryAdded", Open("way it was added"), Observes, WITHOUT_MODEL),
        event("CwdChanged", Nothing, Observes, WITHOUT_MODEL),
        event("MessageDisplay", Nothing, Observes, WITHOUT_MODEL),
        event("PreModelSwitch", Open("undocumented value"), BlocksByJson, WITHOUT_MODEL),
        event("PreSkillShellCommand", Open("undocumented value"), BlocksByJson, WITHOUT_MODEL),
        event("PostModelSwitch", Open("undocumented value"), Observes, WITHOUT_MODEL),
        event("Interrupt", Open("undocumented value"), Observes, WITHOUT_MODEL),
    ]
};

pub fn find(name: &str) -> Option<&'static Event> {
    EVENTS.iter().find(|event| event.name == name)
}

#[derive(Debug, thiserror::Error)]
#[error("Claude Code has no event {given:?}{}", .nearest.map_or(String::new(), |name| format!("; did you mean `{name}`?")))]
pub struct UnknownEvent {
    given: String,
    nearest: Option<&'static str>,
}

/// Like [`find`], for a name that a person typed.
pub fn named(name: &str) -> Result<&'static Event, UnknownEvent> {
    let nearest = || crate::format::spelling::nearest(name, EVENTS.iter().map(|event| event.name));
    find(name).ok_or_else(|| UnknownEvent {
        given: name.to_owned(),
        nearest: nearest(),
    })
}
