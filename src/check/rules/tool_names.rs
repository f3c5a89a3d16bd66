//! What is wrong with a name that a permission rule, a hook's matcher or a list of tools gives a tool.

use super::prelude::{Context, Severity};
use crate::claude::facts::tools;
use crate::format::spelling;

/// Tools of earlier releases, each with the tools that now do its job. Naming one matches nothing.
#[rustfmt::skip]
const RETIRED: &[(&str, &[&str])] = &[
    ("MultiEdit", &["Edit"]), ("NotebookRead", &["Read"]), ("LS", &["Glob", "Bash", "Read"]), ("SlashCommand", &["Skill"]),
    ("BashOutput", &[]), ("TodoRead", &[]), ("KillShell", &[]), ("KillBash", &[]), ("MCPSearch", &[]), ("TeamCreate", &[]),
    ("TeamDelete", &[]),
];

/// What other products, or the client's own screen, call the tools: in lower case and without separators.
#[rustfmt::skip]
const OTHER_NAMES: &[(&[&str], &str)] = &[
    (&["shell", "terminal", "command", "exec", "execute", "run", "runcommand", "runcommands", "bashtool"], "Bash"),
    (&["runshellcommand", "runterminalcmd", "runinterminal", "git"], "Bash"),
    (&["readfile", "fileread", "view", "cat", "fsread"], "Read"),
    (&["writefile", "filewrite", "create", "createfile", "fswrite"], "Write"),
    (&["editfile", "editfiles", "fileedit", "update", "replace", "strreplace", "applypatch", "patch"], "Edit"),
    (&["fetch", "web", "browser"], "WebFetch"),
    (&["search", "codebase", "grepsearch", "searchfiles", "codebasesearch"], "Grep"),
    (&["find", "listdir", "listfiles", "filesearch"], "Glob"),
    (&["subagent"], "Agent"),
];

/// A name that no tool answers to.
pub(super) struct Unknown {
    pub problem: String,
    pub meant: Option<String>,
    /// An error if the name is surely wrong, a warning if the tool may be newer than these tables.
    pub severity: Severity,
}

pub(super) fn is_retired(name: &str) -> bool {
    successors(name).is_some()
}

/// What does a retired tool's job now; `None` for a tool that isn't retired.
pub(super) fn successors(name: &str) -> Option<&'static [&'static str]> {
    RETIRED
        .iter()
        .find(|(old, _)| *old == name)
        .map(|(_, successors)| *successors)
}

/// The tool that goes by this name elsewhere.
pub(super) fn own_name(name: &str) -> Option<&'static str> {
    let folded = name.replace(['_', '-', ' '], "").to_lowercase();
    OTHER_NAMES
        .iter()
        .find(|(names, _)| names.contains(&folded.as_str()))
        .map(|(_, tool)| *tool)
}

/// `None` for a name that is right, or was once.
pub(super) fn judge(cx: &Context, name: &str) -> Option<Unknown> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        return judge_server(cx, name, rest.split("__").next()?);
    }
    let is_one_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '*');
    if tools::is_known(name) || is_retired(name) || (is_one_word && name.contains('*')) {
        return None;
    }
    if name.to_ascii_lowercase().starts_with("mcp") && name.contains(['_', ':', '.', '-', '/']) {
        let problem =
            "a server's tools are named `mcp__server__tool`, with two underscores each time".into();
        return Some(Unknown {
            problem,
            meant: None,
            severity: Severity::Error,
        });
    }
    let meant = own_name(name).or_else(|| {
        spelling::nearest(name, tools::BUILT_IN.iter().copied())
            .filter(|_| is_one_word || name.contains(['_', ' ']))
    });
    let problem = match meant {
        Some(meant) if meant.eq_ignore_ascii_case(name) => {
            format!("tool names are case-sensitive, and it is `{meant}`, not `{name}`")
        }
        _ => format!("Claude Code has no tool `{name}`"),
    };
    let is_sure = meant.is_some() || !is_one_word || name.starts_with(char::is_lowercase);
    Some(Unknown {
        problem,
        meant: meant.map(str::to_owned),
        severity: if is_sure {
            Severity::Error
        } else {
            Severity::Warning
        },
    })
}

/// A server may come from user scope or a plugin that isn't in sight, so only a slip for a known one counts.
fn judge_server(cx: &Context, name: &str, given: &str) -> Option<Unknown> {
    let in_tool_names =
        |server: &str| server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let known: Vec<_> = cx
        .servers()
        .map(|(_, server)| in_tool_names(&server.key))
        .collect();
    if given.contains('*') || known.iter().any(|server| server == given) {
        return None;
    }
    let meant = spelling::nearest(&in_tool_names(given), known.iter().map(String::as_str))?;
    Some(Unknown {
        problem: format!("the tools of that server start with `mcp__{meant}`, not `mcp__{given}`"),
        meant: Some(format!(
            "mcp__{meant}{}",
            &name["mcp__".len() + given.len()..]
        )),
        severity: Severity::Warning,
    })
}
