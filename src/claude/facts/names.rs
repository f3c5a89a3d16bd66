//! Names that Claude Code already uses.

/// Slash commands, their aliases and bundled skills. A skill of the same name takes theirs over.
#[rustfmt::skip]
pub const BUILT_IN_COMMANDS: &[&str] = &[
    "__remote-workflow", "add-dir", "advisor", "agents", "allowed-tools", "android", "app",
    "artifacts", "auto-mode-setup", "autocompact", "autofix-pr", "background", "batch", "bg",
    "branch", "btw", "bug", "cd", "checkpoint", "checkup", "chrome", "claude-api", "clear",
    "code-review", "color", "compact", "config", "context", "continue", "copy", "cost", "dataviz",
    "debug", "deep-research", "design-login", "design-sync", "desktop", "diff", "doctor", "effort",
    "exit", "export", "fast", "feedback", "fewer-permission-prompts", "focus", "fork", "goal",
    "heapdump", "help", "hooks", "ide", "import", "init", "insights", "install-github-app",
    "install-slack-app", "ios", "keybindings", "list-agents", "login", "logout", "loop", "mcp",
    "memory", "mobile", "model", "name", "new", "output-style", "passes", "peers", "permissions",
    "plan", "plugin", "plugin-authoring", "powerup", "privacy-settings", "proactive", "quit",
    "radio", "rc", "recap", "release-notes", "reload-plugins", "reload-skills", "remote-control",
    "remote-env", "rename", "reset", "resume", "review", "rewind", "routines", "run",
    "run-skill-generator", "sandbox", "schedule", "scroll-speed", "security-review", "settings",
    "setup-bedrock", "setup-vertex", "share", "simplify", "skills", "stats", "status", "statusline",
    "stickers", "stop", "subtask", "tasks", "team-onboarding", "teleport", "terminal-setup",
    "theme", "tui", "ultrareview", "undo", "update-config", "upgrade", "usage", "usage-credits",
    "verify", "vim", "voice", "web-setup", "workflow-authoring", "workflow-launch-exec",
    "workflows",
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

/// The variable that gives a hook the folder in which the session started.
pub const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";
pub const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// The variables that hold a folder when a hook runs, from the client or from the system.
pub const FOLDER_VARIABLES: &[&str] = &[
    PROJECT_DIR,
    PLUGIN_ROOT,
    "CLAUDE_PLUGIN_DATA",
    "HOME",
    "PWD",
    "USERPROFILE",
];

/// The folders in which no allow rule spares a write its prompt.
#[rustfmt::skip]
pub const PROTECTED_FOLDERS: &[&str] = &[
    ".claude", ".git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn",
];

/// The folders in `.claude` that Claude writes in all the same.
pub const OPEN_IN_CLAUDE: &[&str] = &["worktrees", "plans", "projects", "agent-memory"];

pub const MODEL_ALIASES: &[&str] = &[
    "inherit", "haiku", "sonnet", "opus", "fable", "default", "best", "opusplan",
];

/// Whether the text is a model alias or has the shape of a full id, on any provider.
pub fn is_model(text: &str) -> bool {
    let name = text.trim_end_matches("[1m]");
    MODEL_ALIASES.contains(&name)
        || (!name.contains(' ') && (name.contains("claude-") || name.starts_with("arn:")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interactive_commands_and_aliases_are_taken_too() {
        for name in [
            "terminal-setup",
            "install-github-app",
            "new",
            "undo",
            "quit",
        ] {
            assert!(BUILT_IN_COMMANDS.contains(&name), "{name}");
        }
    }
}
