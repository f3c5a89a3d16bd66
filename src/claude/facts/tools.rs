//! The built-in tools.

#[rustfmt::skip]
pub const BUILT_IN: &[&str] = &[
    "Agent", "Artifact", "AskUserQuestion", "Bash", "CronCreate", "CronDelete", "CronList", "Edit", "EndConversation",
    "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "LSP", "ListAgents",
    "ListMcpResourcesTool", "Monitor", "NotebookEdit", "PowerShell", "PushNotification", "Read", "ReadMcpResourceTool",
    "RemoteTrigger", "ReportFindings", "ScheduleWakeup", "SendMessage", "SendUserFile", "ShareOnboardingGuide", "Skill",
    "Task", "TaskCreate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "TaskUpdate", "TodoWrite", "ToolSearch",
    "WaitForMcpServers", "WebFetch", "WebSearch", "Workflow", "Write",
];

/// The tools that change a file named in their input.
pub const EDITING: &[&str] = &["Edit", "Write", "NotebookEdit"];

/// The tools that run a command line.
pub const SHELLS: &[&str] = &["Bash", "Monitor", "PowerShell"];

/// The tool that a rule such as `Bash(git add *)` is about.
pub fn name_of(rule: &str) -> &str {
    rule.split('(').next().unwrap_or(rule).trim()
}

/// Whether the name is a built-in tool, every tool, or has the shape of a server's tool.
pub fn is_known(name: &str) -> bool {
    name == "*" || name.starts_with("mcp__") || BUILT_IN.contains(&name)
}

/// The names that a tool answers to in a matcher or a rule: its own, and for two tools a second.
pub fn names_of(tool: &str) -> impl Iterator<Item = &str> {
    let second = [("Monitor", "Bash"), ("Agent", "Task")]
        .into_iter()
        .find(|(name, _)| *name == tool);
    std::iter::once(tool).chain(second.map(|(_, second)| second))
}
