//! Names that Claude Code already uses.

/// Slash commands and bundled skills. A skill of the same name takes theirs over.
#[rustfmt::skip]
pub const BUILT_IN_COMMANDS: &[&str] = &[
    "add-dir", "advisor", "agents", "artifacts", "auto-mode-setup", "autocompact", "autofix-pr", "background", "batch",
    "branch", "btw", "bug", "cd", "chrome", "claude-api", "clear", "code-review", "color", "compact", "config", "context",
    "copy", "cost", "dataviz", "debug", "deep-research", "desktop", "diff", "doctor", "effort", "exit", "export", "fast",
    "feedback", "fewer-permission-prompts", "focus", "fork", "goal", "help", "hooks", "ide", "import", "init", "insights",
    "keybindings", "list-agents", "login", "logout", "loop", "mcp", "memory", "model", "output-style", "permissions", "plan",
    "plugin", "plugin-authoring", "recap", "release-notes", "reload-plugins", "reload-skills", "remote-control", "rename",
    "resume", "review", "rewind", "run", "sandbox", "schedule", "security-review", "simplify", "skills", "stats", "status",
    "statusline", "stop", "tasks", "teleport", "theme", "update-config", "upgrade", "usage", "verify", "vim", "voice",
    "workflow-authoring", "workflows",
];

pub const BUILT_IN_AGENTS: &[&str] = &[
    "general-purpose",
    "Explore",
    "Plan",
    "claude",
    "claude-code-guide",
    "statusline-setup",
];

pub const BUILT_IN_STYLES: &[&str] =
    &["default", "Explanatory", "Learning", "Proactive", "Concise"];

/// The skill folder that the client fills from claude.ai.
pub const SYNCED_SKILLS: &str = "synced";

pub const RESERVED_SERVERS: &[&str] = &[
    "workspace",
    "claude-in-chrome",
    "computer-use",
    "Claude Preview",
    "Claude Browser",
];

pub const MODEL_ALIASES: &[&str] = &[
    "inherit", "haiku", "sonnet", "opus", "fable", "default", "best", "opusplan",
];

/// Whether the text is a model alias or has the shape of a full id, on any provider.
pub fn is_model(text: &str) -> bool {
    let name = text.trim_end_matches("[1m]");
    MODEL_ALIASES.contains(&name)
        || (!name.contains(' ') && (name.contains("claude-") || name.starts_with("arn:")))
}
