//! The names of the files that the client looks for.

pub const SKILL_FILE: &str = "SKILL.md";

pub const MEMORY_FILE: &str = "CLAUDE.md";
/// Where a project may keep [`MEMORY_FILE`] instead.
pub const NESTED_MEMORY_FILE: &str = ".claude/CLAUDE.md";
pub const LOCAL_MEMORY_FILE: &str = "CLAUDE.local.md";
/// Other agents' memory, on which the client falls back.
pub const AGENTS_FILE: &str = "AGENTS.md";

pub const SETTINGS_FILE: &str = "settings.json";
/// A project's personal settings, which stay out of git.
pub const LOCAL_SETTINGS_FILE: &str = "settings.local.json";

pub const SERVERS_FILE: &str = ".mcp.json";
