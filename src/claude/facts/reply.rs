//! The keys and values of a hook's JSON reply. Which event reads which key is in the event's row.

use super::Event;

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

/// The values of a top-level `decision`. With any other, the client drops the whole reply.
pub const DECISIONS: &[&str] = &["block", "approve"];

/// The values of `decision.behavior` on PermissionRequest.
pub const BEHAVIORS: &[&str] = &["allow", "deny"];

/// The keys that count at the top of a reply.
#[rustfmt::skip]
pub const TOP_KEYS: &[&str] = &[
    "continue", "stopReason", "suppressOutput", "decision", "reason", "terminalSequence", NOTICE,
    SPECIFIC,
];

/// The events that drop [`NOTICE`] and `continue`.
#[rustfmt::skip]
pub const WITHOUT_NOTICE: &[Event] = &[
    Event::ConfigChange, Event::Elicitation, Event::ElicitationResult, Event::InstructionsLoaded,
    Event::MessageDisplay, Event::Notification, Event::PostCompact, Event::PreCompact,
    Event::SessionEnd, Event::StopFailure, Event::WorktreeCreate, Event::WorktreeRemove,
];
