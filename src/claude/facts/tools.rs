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
        let answers = |tool: &Self| tool.spellings().any(|spelling| spelling == name);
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

    /// Its name, and then its aliases.
    pub fn spellings(self) -> impl Iterator<Item = &'static str> {
        [self.name()]
            .into_iter()
            .chain(self.aliases().iter().copied())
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

    /// Another tool whose matchers and rules catch this one's calls too.
    pub fn caught_with(self) -> Option<Self> {
        match self {
            Self::Monitor => Some(Self::Bash),
            _ => None,
        }
    }

    /// Whether the client takes it away from every subagent.
    pub fn is_main_only(self) -> bool {
        matches!(
            self,
            Self::AskUserQuestion
                | Self::EndConversation
                | Self::EnterPlanMode
                | Self::ExitPlanMode
                | Self::ScheduleWakeup
                | Self::WaitForMcpServers
                | Self::Workflow
        )
    }

    /// Whether a subagent in the background loses it as well.
    pub fn is_foreground_only(self) -> bool {
        matches!(
            self,
            Self::CronCreate
                | Self::CronDelete
                | Self::CronList
                | Self::Lsp
                | Self::TaskCreate
                | Self::TaskGet
                | Self::TaskList
                | Self::TaskUpdate
        )
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Tools of earlier releases, each with the tools that now do its job. Naming one matches nothing.
const RETIRED: &[(&str, &[Tool])] = &[
    ("MultiEdit", &[Tool::Edit]),
    ("NotebookRead", &[Tool::Read]),
    ("LS", &[Tool::Glob, Tool::Bash, Tool::Read]),
    ("SlashCommand", &[Tool::Skill]),
    ("BashOutput", &[]),
    ("TodoRead", &[]),
    ("MCPSearch", &[]),
    ("TeamCreate", &[]),
    ("TeamDelete", &[]),
];

/// Tools whose own path rules are never consulted, and the tool whose rules are.
const PATH_RULES: &[(Names, Tool)] = &[
    (&["Write", "MultiEdit", "NotebookEdit"], Tool::Edit),
    (&["Glob", "Grep", "LS", "NotebookRead"], Tool::Read),
];

/// Parameters that a `Tool(parameter:value)` rule can't test: a plain pattern is for those.
pub const MAIN_PARAMETERS: Names = &["command", "file_path", "notebook_path", "path"];

/// The parameters that name the one file of a call.
pub const FILE_PARAMETERS: [&str; 2] = ["file_path", "notebook_path"];

/// The parameters of `Agent` that rules test. Before any other colon stands a plugin's name.
pub const AGENT_OPTIONS: Names = &["model", "isolation", "subagent_type", "run_in_background"];

/// The tool that a rule such as `Bash(git add *)` is about.
pub fn name_of(rule: &str) -> &str {
    rule.split('(').next().unwrap_or(rule).trim()
}

/// Whether the name is a built-in tool's, stands for every tool, or has the shape of a server's.
pub fn is_known(name: &str) -> bool {
    name == "*" || name.starts_with("mcp__") || Tool::find(name).is_some()
}

/// The name that an alias stands for. Any other name is itself.
pub fn current_name(name: &str) -> &str {
    Tool::find(name).map_or(name, |tool| tool.name())
}

/// What does a retired tool's job now; `None` for a tool that isn't retired.
pub fn successors(name: &str) -> Option<&'static [Tool]> {
    let (_, successors) = RETIRED.iter().find(|(old, _)| *old == name)?;
    Some(successors)
}

pub fn is_retired(name: &str) -> bool {
    successors(name).is_some()
}

/// The other tool whose path rules the client consults in place of this one's.
pub fn path_rules_of(name: &str) -> Option<Tool> {
    let (_, tool) = PATH_RULES.iter().find(|(names, _)| names.contains(&name))?;
    Some(*tool)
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

    #[test]
    fn no_name_is_both_working_and_retired() {
        assert_eq!(Tool::names().find(|name| is_retired(name)), None);
    }
}
