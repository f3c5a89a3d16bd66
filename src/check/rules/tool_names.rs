//! What is wrong with a name that a permission rule, a hook's matcher or a list of tools gives a
//! tool.

use super::prelude::{Context, Severity};
use crate::claude::facts::{Tool, tools};
use crate::format::spelling;

/// What other products, or the client's own screen, call the tools: in lower case and without
/// separators.
#[rustfmt::skip]
const OTHER_NAMES: &[(Tool, &[&str])] = &[
    (Tool::Bash, &["shell", "terminal", "command", "exec", "execute", "run", "runcommand",
        "runcommands", "bashtool", "runshellcommand", "runterminalcmd", "runinterminal", "git"]),
    (Tool::Read, &["readfile", "fileread", "view", "cat", "fsread"]),
    (Tool::Write, &["writefile", "filewrite", "create", "createfile", "fswrite"]),
    (Tool::Edit, &["editfile", "editfiles", "fileedit", "update", "replace", "strreplace",
        "applypatch", "patch"]),
    (Tool::WebFetch, &["fetch", "web", "browser"]),
    (Tool::Grep, &["search", "codebase", "grepsearch", "searchfiles", "codebasesearch"]),
    (Tool::Glob, &["find", "listdir", "listfiles", "filesearch"]),
    (Tool::Agent, &["subagent"]),
];

/// A name that no tool answers to.
pub(super) struct Unknown {
    pub problem: String,
    pub meant: Option<String>,
    /// An error if the name is surely wrong, a warning if the tool may be newer than these tables.
    pub severity: Severity,
}

/// The tool that goes by this name elsewhere.
pub(super) fn own_name(name: &str) -> Option<&'static str> {
    let folded = name.replace(['_', '-', ' '], "").to_lowercase();
    let (tool, _) = OTHER_NAMES
        .iter()
        .find(|(_, names)| names.contains(&folded.as_str()))?;
    Some(tool.name())
}

/// `None` for a name that is right, or was once.
pub(super) fn judge(cx: &Context, name: &str) -> Option<Unknown> {
    if let Some(rest) = name.strip_prefix("mcp__") {
        return judge_server(cx, name, rest.split("__").next()?);
    }
    let is_one_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '*');
    if tools::is_known(name) || tools::is_retired(name) || (is_one_word && name.contains('*')) {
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
    let mut meant = own_name(name);
    if meant.is_none() && (is_one_word || name.contains(['_', ' '])) {
        meant = spelling::nearest(name, Tool::names());
    }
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

/// A server may come from user scope or a plugin that isn't in sight, so only a slip for a known
/// one counts.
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
