//! A permission rule on a tool that does not exist.

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::check::rules::tool_names;
use crate::claude::client::hook_io::Decision;
use crate::claude::facts::tools;

pub const RULE: Rule = Rule {
    name: "permission-unknown-tool",
    severity: Severity::Error,
    summary: "A permission rule names a tool that does not exist.",
    explanation: "\
A rule covers a tool only under its exact name. A server's tools are
`mcp__server__tool`, where the server's name has `_` for each character that is
no letter, digit or hyphen, and the only wildcard is `*`. A name that resembles
no known tool is a warning, since the tool may be newer than claudegen.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Shell(git push *)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(git push *)"]}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (entry, rule) in well_formed(cx) {
        let tool = rule.tool;
        if tool.starts_with("mcp__")
            && let Some(server) = tool.strip_suffix("__.*")
        {
            let problem = "`.*` is a regex, which a rule reads as a literal dot";
            Flaw::meaning(problem, format!("{server}__*")).report(report, &entry);
        } else if let Some(unknown) = tool_names::judge(cx, tool) {
            let mend = "name one tool a rule, as in `Bash(git push *)` or `Read(./.env)`";
            let flaw = match unknown.meant {
                Some(meant) => Flaw::meaning(unknown.problem, entry.text.replacen(tool, &meant, 1)),
                None => Flaw::new(unknown.problem, mend),
            };
            flaw.report(report, &entry).severity(unknown.severity);
        } else if tools::is_retired(tool)
            && rule.specifier.is_none()
            && entry.decision != Decision::Allow
        {
            let problem = format!("Claude Code no longer has the tool `{tool}`");
            Flaw::new(problem, "remove it")
                .report(report, &entry)
                .severity(Severity::Hint);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::check::rules::permissions::tests::assert_findings;
    use crate::check::rules::{self, testing::assert_finding};
    use crate::claude::facts::Tool;

    #[test]
    fn only_names_that_match_no_tool_are_reported() {
        assert_findings(
            &RULE,
            &[
                ("deny", r#"Webfetch"#, "error"),
                ("deny", r#"Edit|Write"#, "error"),
                ("deny", r#"mcp__db__.*"#, "regex"),
                ("deny", r#"mcp_db_query"#, "error"),
                ("deny", r#"Teleport"#, "warning"),
                ("deny", r#"Task(Plan)"#, ""),
                ("deny", r#"Web*"#, ""),
                ("allow", r#"LS"#, ""),
            ],
        );
    }

    #[test]
    fn every_name_and_former_name_passes_wherever_a_tool_is_named() {
        let names: Vec<_> = Tool::names().collect();
        let group = |name| {
            let handler = json!({"type": "command", "command": "log", "if": name});
            json!({"matcher": name, "hooks": [handler]})
        };
        let groups: Vec<_> = names.iter().map(group).collect();
        let settings = json!({
            "permissions": {"deny": names, "ask": names, "allow": names},
            "hooks": {"PreToolUse": groups},
        });
        let agent = format!(
            "---\nname: a\ndescription: b\ntools: {}\n---\n",
            names.join(", ")
        );
        let settings = settings.to_string();
        let files = [
            (".claude/settings.json", &*settings),
            (".claude/agents/a.md", &agent),
        ];
        for rule in [
            "permission-unknown-tool",
            "permission-malformed",
            "hook-dead-matcher",
            "hook-dead-condition",
            "unknown-tool",
        ] {
            assert_finding(rules::find(rule).unwrap(), &files, "");
        }
    }

    #[test]
    fn a_deny_rule_on_a_former_name_shadows_the_present_one() {
        let settings = r#"{"permissions": {"deny": ["KillShell"], "allow": ["TaskStop"]}}"#;
        let rule = rules::find("permission-shadowed").unwrap();
        assert_finding(
            rule,
            &[(".claude/settings.json", settings)],
            "never applies",
        );
    }
}
