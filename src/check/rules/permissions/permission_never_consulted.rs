//! A permission rule that the client keeps, but never looks at.

use crate::check::rules::prelude::*;
use rustc_hash::FxHashSet;

use super::{Flaw, well_formed};
use crate::claude::client::hook_io::Decision;

pub const RULE: Rule = Rule {
    name: "permission-never-consulted",
    severity: Severity::Error,
    summary: "A permission rule is of a form that the client never consults.",
    explanation: "\
Paths are checked against `Edit(path)` and `Read(path)` rules only. `Edit`
covers every tool that writes and `Read` every tool that reads, so a path on
`Write`, `MultiEdit`, `NotebookEdit`, `Glob` or `Grep` does nothing. Nor can a
rule name the main parameter, as in `Bash(command:rm *)`.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Write(./generated/**)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Edit(./generated/**)"]}}"#,
    )],
    check,
};

/// Tools whose path rules are never consulted, and the tool whose rules are.
const CONSULTED: &[(&[&str], &str)] = &[
    (&["Write", "MultiEdit", "NotebookEdit"], "Edit"),
    (&["Glob", "Grep", "LS", "NotebookRead"], "Read"),
];

const MAIN_PARAMETERS: &[&str] = &["command:", "file_path:", "notebook_path:", "path:"];
const AGENT_PARAMETERS: &[&str] = &[
    "model:",
    "isolation:",
    "subagent_type:",
    "run_in_background:",
];

fn check(cx: &Context, report: &mut Report) {
    let present: FxHashSet<_> = well_formed(cx)
        .map(|(entry, rule)| (entry.decision as u8, rule.tool, rule.specifier))
        .collect();
    for (entry, rule) in well_formed(cx) {
        let Some(specifier) = rule.specifier.filter(|_| !rule.tool.starts_with("mcp__")) else {
            continue;
        };
        let consulted = CONSULTED
            .iter()
            .find(|(tools, _)| tools.contains(&rule.tool))
            .map(|(_, tool)| *tool);
        let parameter = MAIN_PARAMETERS
            .iter()
            .find_map(|name| specifier.strip_prefix(name).filter(|rest| *rest != "*"));
        if let Some(value) = parameter {
            let meant = format!("{}({})", consulted.unwrap_or(rule.tool), value.trim());
            Flaw::meaning(
                "Claude Code ignores a rule on a tool's main parameter",
                meant,
            )
            .report(report, &entry);
        } else if entry.decision == Decision::Allow
            && AGENT_PARAMETERS
                .iter()
                .any(|name| specifier.starts_with(name))
            && rule.tool == "Agent"
        {
            Flaw::new(
                "only deny and ask rules can match a parameter",
                "name the subagent instead",
            )
            .report(report, &entry);
        } else if let Some(tool) = consulted.filter(|_| !specifier.contains(':')) {
            let problem = format!(
                "a path rule on `{}` is never consulted, only one on `{tool}`",
                rule.tool
            );
            if [Some(specifier), None]
                .iter()
                .any(|twin| present.contains(&(entry.decision as u8, tool, *twin)))
            {
                let mend = format!("remove it; the `{tool}` rule beside it does the work");
                Flaw::new(problem, mend)
                    .report(report, &entry)
                    .severity(Severity::Hint);
            } else {
                Flaw::meaning(problem, format!("{tool}({specifier})")).report(report, &entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::permissions::tests::assert_findings;

    #[test]
    fn a_bare_tool_and_a_minor_parameter_are_consulted() {
        assert_findings(
            &RULE,
            &[
                ("deny", r#"Write"#, ""),
                ("deny", r#"Bash(run_in_background:true)"#, ""),
                ("allow", r#"Bash(command:*)"#, ""),
                ("deny", r#"Bash(command:rm *)"#, "main parameter"),
                ("deny", r#"Grep(secrets/**)"#, "`Read`"),
            ],
        );
    }
}
