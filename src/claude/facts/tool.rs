//! The built-in tools.

use std::fmt;

use super::table::table;

type Names = &'static [&'static str];

struct Row {
    parameters: Option<Names>,
    aliases: Names,
}

/// A tool whose parameters are not published.
const UNTYPED: Row = Row {
    parameters: None,
    aliases: &[],
};

const fn takes(parameters: Names) -> Row {
    Row {
        parameters: Some(parameters),
        aliases: &[],
    }
}

impl Row {
    const fn formerly(self, aliases: Names) -> Self {
        Self { aliases, ..self }
    }
}

table! {
    /// A tool that comes with the client. A platform or a setting may switch it off.
    pub enum Tool: Row {
        Agent => takes(&["prompt", "description", "subagent_type", "model", "effort",
            "run_in_background", "name", "team_name", "mode", "isolation"]).formerly(&["Task"]),
        Artifact => takes(&["action", "file_path", "favicon", "icon", "limit", "page_token",
            "search", "scope", "title", "description", "label", "url", "prompt", "force", "pin",
            "out_dir", "file_paths", "asset_id", "after", "origin", "capabilities", "contract"]),
        AskUserQuestion => takes(&["questions", "answers", "annotations", "metadata"]),
        Bash => takes(&["command", "description", "timeout", "run_in_background",
            "dangerouslyDisableSandbox", "allowed_domains"]),
        ClaudeDesign => UNTYPED,
        CronCreate => takes(&["cron", "prompt", "recurring", "durable"]),
        CronDelete => takes(&["id"]),
        CronList => takes(&[]),
        Edit => takes(&["file_path", "old_string", "new_string", "replace_all"]),
        EndConversation => UNTYPED,
        EnterPlanMode => takes(&[]),
        EnterWorktree => takes(&["name", "path"]),
        ExitPlanMode => UNTYPED,
        ExitWorktree => takes(&["action", "discard_changes"]),
        Glob => takes(&["pattern", "path"]),
        Grep => takes(&["pattern", "path", "glob", "output_mode", "-B", "-A", "-C", "context",
            "-n", "-i", "-o", "type", "head_limit", "offset", "multiline"]),
        Lsp => UNTYPED,
        ListAgents => UNTYPED.formerly(&["ListPeers"]),
        ListMcpResourcesTool => takes(&["server"]).formerly(&["ListMcpResources"]),
        Monitor => takes(&["command", "description", "timeout_ms", "allowed_domains", "ws"]),
        NotebookEdit => takes(&["notebook_path", "new_source", "cell_id", "cell_type",
            "edit_mode"]),
        OfferChromeSetup => takes(&["reason"]),
        PowerShell => UNTYPED,
        Projects => takes(&["method", "path", "content", "local_path", "present_to_user", "query",
            "n"]),
        ProposeSkills => takes(&["proposals"]),
        PushNotification => takes(&["message", "status"]),
        Read => takes(&["file_path", "offset", "limit", "pages", "allow_large"]),
        ReadMcpResourceDirTool => takes(&["server", "uri"]).formerly(&["ReadMcpResourceDir"]),
        ReadMcpResourceTool => takes(&["server", "uri"]).formerly(&["ReadMcpResource"]),
        ReadNotifications => takes(&[]),
        RemoteTrigger => takes(&["action", "trigger_id", "session_id", "cursor", "body"]),
        ReportFindings => takes(&["findings", "level"]),
        ScheduleWakeup => takes(&["prompt", "delaySeconds", "reason", "stop", "noop"]),
        SendFeedback => UNTYPED,
        SendMessage => UNTYPED,
        SendUserFile => UNTYPED,
        SendUserMessage => UNTYPED.formerly(&["Brief"]),
        SetGoal => takes(&["condition", "ask_user"]).formerly(&["ProposeGoal"]),
        ShareOnboardingGuide => UNTYPED,
        ShowOnboardingRolePicker => takes(&[]),
        Skill => takes(&["skill", "args"]),
        SubagentHandback => UNTYPED,
        TaskCreate => takes(&["subject", "description", "activeForm", "metadata"]),
        TaskGet => takes(&["taskId"]),
        TaskList => takes(&[]),
        TaskOutput => UNTYPED,
        TaskStop => takes(&["task_id", "shell_id"]).formerly(&["KillShell", "KillBash"]),
        TaskUpdate => takes(&["taskId", "subject", "description", "activeForm", "status",
            "addBlocks", "addBlockedBy", "owner", "metadata"]),
        TodoWrite => takes(&["todos"]),
        ToolSearch => UNTYPED,
        WaitForMcpServers => UNTYPED,
        WebFetch => takes(&["url", "prompt", "offset"]),
        WebSearch => takes(&["query", "allowed_domains", "blocked_domains"]),
        Workflow => takes(&["script", "name", "description", "title", "args", "scriptPath",
            "resumeFromRunId"]),
        Write => takes(&["file_path", "content"]),
    }
}

impl Tool {
    /// The tools that change a file named in their input.
    pub const EDITING: &[Self] = &[Self::Edit, Self::Write, Self::NotebookEdit];

    /// The tools that run a command line.
    pub const SHELLS: &[Self] = &[Self::Bash, Self::Monitor, Self::PowerShell];

    /// The tool that has this name, or had it and still answers to it.
    pub fn find(name: &str) -> Option<Self> {
        let answers = |tool: &Self| tool.name() == name || tool.aliases().contains(&name);
        Self::ALL.iter().copied().find(answers)
    }

    /// Every name that [`Self::find`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        let aliases = Self::ALL.iter().flat_map(|tool| tool.aliases()).copied();
        Self::ALL.iter().map(|tool| tool.name()).chain(aliases)
    }

    /// The matcher that names these tools.
    pub fn matcher(tools: &[Self]) -> String {
        let names: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
        names.join("|")
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Lsp => "LSP",
            Self::ProposeSkills => "propose_skills",
            _ => self.variant_name(),
        }
    }

    /// Former names that permission rules, matchers and lists of tools still accept.
    pub fn aliases(self) -> &'static [&'static str] {
        self.row().aliases
    }

    /// The keys of its `tool_input`, the main one first. `None` if they are not published.
    pub fn parameters(self) -> Option<&'static [&'static str]> {
        self.row().parameters
    }

    pub fn is_editing(self) -> bool {
        Self::EDITING.contains(&self)
    }

    pub fn is_shell(self) -> bool {
        Self::SHELLS.contains(&self)
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_and_alias_leads_to_its_own_tool() {
        for &tool in Tool::ALL {
            assert_eq!(Tool::find(tool.name()), Some(tool));
            for alias in tool.aliases() {
                assert_eq!(Tool::find(alias), Some(tool));
            }
        }
        assert_eq!(Tool::find("KillShell"), Some(Tool::TaskStop));
        assert_eq!(Tool::find("bash"), None);
    }
}
