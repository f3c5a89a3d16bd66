//! A permission rule that the client drops as it loads the file.

use super::{Flaw, entries};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions::{self, Entry, RuleError};
use crate::claude::facts::{Tool, tools};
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
            let given = item.type_name();
            let message = format!("a rule must be a string, not {given}, so Claude Code drops it");
            report
                .at(file, &item.span, message)
                .help("write it as \"Tool(specifier)\"");
        }
    }
}

/// JSON has no comments, so people head their lists with rules that are meant to do nothing.
fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '=', '-', '_']) || text.starts_with("// ") || text.is_empty()
}

pub(super) fn flaw(entry: &Entry) -> Option<Flaw> {
    if is_comment(entry.text) {
        return Some(Flaw::new("it is a comment", "remove it"));
    }
    match entry.rule() {
        Ok(rule) => in_name(entry, rule).or_else(|| in_specifier(rule)),
        Err(error) => Some(unparsed(entry.text, error)),
    }
}

fn in_name(entry: &Entry, rule: permissions::Rule) -> Option<Flaw> {
    let text = entry.text;
    let tool = rule.tool;
    if text != text.trim() || tool != tool.trim() {
        let meant = text.trim().replacen(tool, tool.trim(), 1);
        let problem = "the space counts as part of the tool's name";
        return Some(Flaw::meaning(problem, meant));
    }
    if tool.starts_with(char::is_uppercase)
        && let Some((name, pattern)) = tool.split_once(':')
    {
        let meant = match pattern {
            "*" => name.to_owned(),
            _ => format!("{name}({})", pattern.trim()),
        };
        let problem = "a tool's pattern goes in parentheses, not after a colon";
        return Some(Flaw::meaning(problem, meant));
    }
    let is_mcp = tool.starts_with("mcp__");
    let is_allow = entry.decision == Decision::Allow;
    let is_on_parameter = !is_allow
        && tool.matches("__").count() > 1
        && rule.specifier.is_some_and(|it| it.contains(':'));
    if is_mcp && text.contains('(') && !is_on_parameter {
        let problem = "an MCP rule takes no pattern in parentheses, so Claude Code drops it";
        return Some(match rule.specifier {
            Some(_) => Flaw::new(problem, "write `mcp__server__tool`"),
            None => Flaw::meaning(problem, tool.into()),
        });
    }
    let has_fixed_server = tool
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"))
        .is_some_and(|(server, _)| !server.contains('*'));
    if is_allow && tool.contains('*') && !has_fixed_server {
        let problem = "an allow rule may use `*` in a name only after `mcp__server__`";
        return Some(Flaw::new(problem, "name each tool or server"));
    }
    None
}

fn in_specifier(rule: permissions::Rule) -> Option<Flaw> {
    let specifier = rule.specifier?;
    match rule.built_in()? {
        Tool::WebFetch if !specifier.starts_with("domain:") || specifier.contains('/') => {
            let address = specifier
                .trim_start_matches("domain:")
                .trim_start_matches("url:");
            let host = address.rsplit("://").next()?.split('/').next()?;
            let problem = "a WebFetch rule takes `domain:` and a host name, not a URL";
            Some(Flaw::meaning(problem, format!("WebFetch(domain:{host})")))
        }
        Tool::WebSearch if specifier.contains(['*', '?']) => {
            let problem = "a WebSearch rule takes no wildcard, so Claude Code drops it";
            Some(Flaw::new(problem, "write `WebSearch`"))
        }
        Tool::Bash if specifier == ":*" => {
            let problem = "no command comes before `:*`, so Claude Code drops it";
            Some(Flaw::meaning(problem, Tool::Bash.to_string()))
        }
        Tool::Read | Tool::Edit | Tool::Write | Tool::Glob | Tool::NotebookEdit
            if specifier.contains(":*") =>
        {
            let problem = "`:*` is for Bash rules only, so Claude Code drops it";
            Some(Flaw::new(problem, "use a path pattern such as `src/**`"))
        }
        _ => None,
    }
}

fn unparsed(text: &str, error: RuleError) -> Flaw {
    let cause = error.to_string();
    let problem = format!(
        "{}, so Claude Code drops it",
        cause.split(';').next().unwrap_or_default()
    );
    let tool = tools::name_of(text);
    match (error, spelling::nearest(tool, Tool::names())) {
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
