//! The sizes at which Claude Code starts to cut, drop or skip.

/// Characters of one skill's description and `when_to_use` that the listing shows.
pub const LISTING_ENTRY_CHARS: usize = 1_536;
/// Characters of a description that the Agent Skills specification, and so an upload, allows.
pub const DESCRIPTION_CHARS: usize = 1_024;
/// Characters of the body's first line that stand in for a missing description.
pub const FIRST_LINE_CHARS: usize = 100;
/// A subagent with a longer `name` is skipped.
pub const AGENT_NAME_CHARS: usize = 256;
/// Lines of a skill's body past which detail belongs in `references/`.
pub const SKILL_BODY_LINES: usize = 500;
/// Tokens of one skill that come back after compaction.
pub const COMPACTED_SKILL_TOKENS: usize = 5_000;
/// Lines of a CLAUDE.md past which Claude follows it less well.
pub const MEMORY_LINES: usize = 200;
/// A larger memory file is skipped.
pub const MEMORY_BYTES: usize = 4 * 1024 * 1024;
/// Lines of the auto memory index that load.
pub const AUTO_MEMORY_LINES: usize = 200;
/// Bytes of the auto memory index that load.
pub const AUTO_MEMORY_BYTES: usize = 25_000;
/// Seconds after which a SessionEnd hook is cut off, whatever its `timeout`.
pub const SESSION_END_SECONDS: f64 = 60.0;
/// How many `@path` imports deep the client goes.
pub const IMPORT_HOPS: usize = 4;
/// How many patterns the braces of one `paths` field may expand to.
pub const BRACE_EXPANSIONS: usize = 1_000;
/// Characters of a hook's output that reach Claude. Longer output is replaced by a preview.
pub const HOOK_OUTPUT_CHARS: usize = 10_000;
/// Seconds that a SessionEnd hook gets, unless a `timeout` in a settings file raises them.
pub const SESSION_END_DEFAULT_SECONDS: f64 = 1.5;
/// Seconds that a UserPromptSubmit hook gets without a `timeout`.
pub const PROMPT_HOOK_SECONDS: f64 = 30.0;
