//! What the fields of a hook's input hold, beyond their names.

use super::{Event, Subject, Tool};

type Names = &'static [&'static str];

#[rustfmt::skip]
const PERMISSION_MODES: Names = &[
    "default", "plan", "acceptEdits", "auto", "dontAsk", "bypassPermissions",
];

/// The fields in which an event gives the value that its matcher is tested against.
const SUBJECT_FIELDS: Names = &[
    "source",
    "trigger",
    "reason",
    "load_reason",
    "notification_type",
];

/// The fields that hold what a person, the model or a program wrote, and so any character.
#[rustfmt::skip]
pub const FREE_TEXT: Names = &[
    "tool_input.command", "tool_input.content", "tool_input.new_string", "tool_input.old_string",
    "tool_input.prompt", "tool_response.stdout", "tool_response.stderr", "prompt", "error",
    "last_assistant_message",
];

/// The keys of each tool's `tool_response`, the main one first.
#[rustfmt::skip]
const RESPONSES: &[(Tool, Names)] = &[
    (Tool::Agent, &["content", "agentId", "agentType", "canReadOutputFile", "description",
        "isAsync", "modelsUsed", "outputFile", "prompt", "resolvedModel", "sessionUrl", "status",
        "taskId", "toolStats", "toolsUsed", "totalDurationMs", "totalTokens", "totalToolUseCount",
        "usage", "worktreeBranch", "worktreePath"]),
    (Tool::Bash, &["stdout", "stderr", "interrupted", "isImage", "noOutputExpected",
        "backgroundCwdHint", "backgroundEndsWithFinalResponse", "backgroundTaskId",
        "backgroundWakesOwner", "backgroundedByUser", "dangerouslyDisableSandbox",
        "ghRateLimitHint", "gitOperation", "persistedOutputPath", "persistedOutputSize",
        "rawOutputPath", "returnCodeInterpretation", "staleReadFileStateHint",
        "structuredContent", "timedOutAfterMs"]),
    (Tool::Edit, &["filePath", "gitDiff", "newString", "oldString", "originalFile", "replaceAll",
        "staged", "structuredPatch", "userModified"]),
    (Tool::Glob, &["filenames", "countIsComplete", "durationMs", "numFiles", "stoppedByMessage",
        "timedOut", "totalMatches", "truncated"]),
    (Tool::Grep, &["content", "appliedLimit", "appliedOffset", "filenames", "mode", "numFiles",
        "numLines", "numMatches", "stoppedByMessage", "timedOut", "totalFiles", "totalLines"]),
    (Tool::NotebookEdit, &["notebook_path", "cell_id", "cell_type", "edit_mode", "error",
        "language", "new_source", "old_cell_type", "old_source", "original_file", "updated_file"]),
    (Tool::Read, &["file", "artifactRead", "firstPage", "pages", "type"]),
    (Tool::TodoWrite, &["newTodos", "oldTodos"]),
    (Tool::WebFetch, &["result", "artifactRead", "bytes", "code", "codeText", "durationMs", "url"]),
    (Tool::WebSearch, &["results", "durationSeconds", "query", "searchCount"]),
    (Tool::Write, &["filePath", "content", "gitDiff", "originalFile", "staged", "structuredPatch",
        "type", "userModified"]),
];

impl Event {
    /// Every value that this top-level field of its input can have, if they are a known few.
    pub fn values_of(self, field: &str) -> Option<Names> {
        match self.subject() {
            _ if field == "permission_mode" => Some(PERMISSION_MODES),
            Subject::OneOf(values) | Subject::Documented(_, values)
                if SUBJECT_FIELDS.contains(&field) && self.has_input(field) =>
            {
                Some(values)
            }
            _ => None,
        }
    }
}

impl Tool {
    /// The keys of its `tool_response`, the main one first. `None` if they are not published.
    pub fn response_keys(self) -> Option<Names> {
        let (_, keys) = RESPONSES.iter().find(|(tool, _)| *tool == self)?;
        Some(keys)
    }

    /// The parameters without which a call is refused, as far as they are known.
    pub fn required_parameters(self) -> Names {
        match self {
            Self::Agent => &["prompt", "description"],
            Self::Bash | Self::PowerShell => &["command"],
            Self::Edit => &["file_path", "old_string", "new_string"],
            Self::Glob | Self::Grep => &["pattern"],
            Self::NotebookEdit => &["notebook_path", "new_source"],
            Self::Read => &["file_path"],
            Self::Skill => &["skill"],
            Self::WebFetch => &["url", "prompt"],
            Self::WebSearch => &["query"],
            Self::Write => &["file_path", "content"],
            _ => &[],
        }
    }

    /// The parameter that holds the text which it puts into a file.
    pub fn written_text(self) -> Option<&'static str> {
        match self {
            Self::Edit => Some("new_string"),
            Self::Write => Some("content"),
            _ => None,
        }
    }

    /// The tools that do its job, if a session doesn't have it unless it is asked for.
    pub fn replaced_by(self) -> Option<&'static [Self]> {
        match self {
            Self::Glob | Self::Grep => Some(&[Self::Bash]),
            Self::TodoWrite => Some(&[Self::TaskCreate, Self::TaskUpdate]),
            _ => None,
        }
    }
}
