//! A permission rule that the client drops as it loads the file.

use super::{Flaw, entries};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions::{self, Entry, RuleError};
use crate::claude::facts::tools;
use crate::format::spelling;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "permission-malformed",
    severity: Severity::Error,
    summary: "A permission rule is malformed, so the client drops it.",
    explanation: "\
A rule is `Tool` or `Tool(specifier)`, with the tool's name in its own letter
case. `WebFetch` takes `domain:host`, `:*` is for `Bash` alone, and an allow
rule can't use a wildcard for the tool or the server. The client drops any other
rule and keeps the rest of the file.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["bash(rm -rf *)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(rm -rf *)"]}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for entry in entries(cx).filter(|entry| !is_comment(entry.text)) {
        if let Some(flaw) = flaw(&entry) {
            flaw.report(report, &entry);
        }
    }
    for file in cx.settings_files() {
        let lists = permissions::LISTS
            .iter()
            .filter_map(|(list, _)| file.at(&["permissions", list]));
        for item in lists
            .flat_map(Node::items)
            .filter(|item| item.as_str().is_none())
        {
            report
                .at(
                    file,
                    &item.span,
                    format!(
                        "a rule must be a string, not {}, so Claude Code drops it",
                        item.type_name()
                    ),
                )
                .help("write it as \"Tool(specifier)\"");
        }
    }
}

/// JSON has no comments, so people head their lists with rules that are meant to do nothing.
fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '=', '-', '_']) || text.starts_with("// ") || text.is_empty()
}

pub(super) fn flaw(entry: &Entry) -> Option<Flaw> {
    let text = entry.text;
    let rule = match entry.rule() {
        _ if is_comment(text) => return Some(Flaw::new("it is a comment", "remove it")),
        Ok(rule) => rule,
        Err(error) => return Some(unparsed(text, error)),
    };
    let (tool, specifier) = (rule.tool, rule.specifier.unwrap_or_default());
    let is_server = tool.starts_with("mcp__");
    let is_on_parameter = entry.decision != Decision::Allow
        && tool.matches("__").count() > 1
        && specifier.contains(':');
    let has_fixed_server =
        is_server && tool.split("__").nth(2).is_some() && !tool.split("__").nth(1)?.contains('*');
    Some(if text != text.trim() || tool != tool.trim() {
        let meant = text.trim().replacen(tool, tool.trim(), 1);
        Flaw::meaning("the space counts as part of the tool's name", meant)
    } else if let Some((name, pattern)) = tool
        .split_once(':')
        .filter(|(name, _)| !is_server && name.starts_with(char::is_uppercase))
    {
        let meant = if pattern == "*" {
            name.into()
        } else {
            format!("{name}({})", pattern.trim())
        };
        Flaw::meaning(
            "a tool's pattern goes in parentheses, not after a colon",
            meant,
        )
    } else if is_server && text.contains('(') && !is_on_parameter {
        let problem = "an MCP rule takes no pattern in parentheses, so Claude Code drops it";
        if specifier.is_empty() {
            Flaw::meaning(problem, tool.into())
        } else {
            Flaw::new(problem, "write `mcp__server__tool`")
        }
    } else if entry.decision == Decision::Allow && tool.contains('*') && !has_fixed_server {
        Flaw::new(
            "an allow rule may use `*` in a name only after `mcp__server__`",
            "name each tool or server",
        )
    } else if tool == "WebFetch"
        && rule.specifier.is_some()
        && (!specifier.starts_with("domain:") || specifier.contains('/'))
    {
        let address = specifier
            .trim_start_matches("domain:")
            .trim_start_matches("url:");
        let host = address.rsplit("://").next()?.split('/').next()?;
        Flaw::meaning(
            "a WebFetch rule takes `domain:` and a host name, not a URL",
            format!("WebFetch(domain:{host})"),
        )
    } else if tool == "WebSearch" && specifier.contains(['*', '?']) {
        Flaw::new(
            "a WebSearch rule takes no wildcard, so Claude Code drops it",
            "write `WebSearch`",
        )
    } else if tool == "Bash" && specifier == ":*" {
        Flaw::meaning(
            "no command comes before `:*`, so Claude Code drops it",
            "Bash".into(),
        )
    } else if ["Read", "Edit", "Write", "Glob", "NotebookEdit"].contains(&tool)
        && specifier.contains(":*")
    {
        Flaw::new(
            "`:*` is for Bash rules only, so Claude Code drops it",
            "use a path pattern such as `src/**`",
        )
    } else {
        return None;
    })
}

fn unparsed(text: &str, error: RuleError) -> Flaw {
    let cause = error.to_string();
    let problem = format!(
        "{}, so Claude Code drops it",
        cause.split(';').next().unwrap_or_default()
    );
    let tool = tools::name_of(text);
    match (
        error,
        spelling::nearest(tool, tools::BUILT_IN.iter().copied()),
    ) {
        (RuleError::LowerCase, Some(meant)) => {
            Flaw::meaning(problem, text.replacen(tool, meant, 1))
        }
        (RuleError::LowerCase, None) => Flaw::new(
            "it names no tool, so Claude Code drops it",
            format!("write `Bash({text})` for a command, or `Read({text})` for a path"),
        ),
        (RuleError::Parentheses, _) if text.contains('(') && !text.contains(')') => Flaw::meaning(
            "its closing parenthesis is missing, so Claude Code drops it",
            format!("{text})"),
        ),
        _ => Flaw::new(problem, "write `Tool` or `Tool(specifier)`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::permissions::tests::assert_findings;

    #[test]
    fn each_form_that_the_client_drops_is_named() {
        assert_findings(
            &RULE,
            &[
                ("deny", r#"Bash(rm -rf *"#, "closing parenthesis"),
                ("deny", r#"Read (.env)"#, "the space"),
                ("allow", r#"mcp__*"#, "only after"),
                ("allow", r#"mcp__db__get_*"#, ""),
                ("deny", r#"mcp__*"#, ""),
                ("allow", "Edit:*", "after a colon"),
                ("deny", r#"mcp__db(*)"#, "no pattern"),
                ("deny", r#"mcp__db__query(table:users)"#, ""),
                ("allow", r#"WebFetch(https://a.test/x)"#, "not a URL"),
                ("allow", r#"WebFetch(*)"#, ""),
                ("deny", r#"Read(src:*)"#, "Bash rules only"),
                ("allow", r#"Bash(echo (a))"#, ""),
                ("allow", r#"// git"#, ""),
            ],
        );
    }
}
