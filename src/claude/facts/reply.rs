//! The keys and values of a hook's JSON reply. Which event reads which key is in the event's row.

/// The object that holds the keys which belong to one event.
pub const SPECIFIC: &str = "hookSpecificOutput";

/// The key in that object which must name the event.
pub const EVENT_NAME: &str = "hookEventName";

/// The top-level key of a warning for the person.
pub const NOTICE: &str = "systemMessage";

/// The keys that carry a decision or content, and count only inside [`SPECIFIC`].
pub const NESTED_KEYS: &[&str] = &[
    "permissionDecision",
    "additionalContext",
    "updatedInput",
    "updatedToolOutput",
];

pub const PERMISSION_DECISIONS: &[&str] = &["allow", "deny", "ask", "defer"];

/// The exit status that blocks.
pub const BLOCKING_EXIT: i32 = 2;
