//! A permission rule that the client keeps, but never looks at.

use rustc_hash::FxHashSet;

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::facts::{Tool, names, tools};

pub const RULE: Rule = Rule {
    name: "permission-never-consulted",
    severity: Severity::Error,
    summary: "A permission rule is of a form that the client never consults.",
    explanation: "\
Paths are checked against `Edit(path)` and `Read(path)` rules only. `Edit`
covers every tool that writes and `Read` every tool that reads, so a path on
`Write`, `MultiEdit`, `NotebookEdit`, `Glob` or `Grep` does nothing. Nor can a
rule name the main parameter, as in `Bash(command:rm *)`, or allow a write in
`.claude`, `.git` and a few other folders.",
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

fn protected_folder(pattern: &str) -> Option<&str> {
    let (folder, rest) = pattern.trim_start_matches("**/").split_once('/')?;
    let is_open = names::OPEN_IN_CLAUDE.iter().any(|it| rest.starts_with(it));
    (names::PROTECTED_FOLDERS.contains(&folder) && !is_open).then_some(folder)
}

fn check(cx: &Context, report: &mut Report) {
    let present: FxHashSet<_> = well_formed(cx)
        .map(|(entry, rule)| (entry.decision, rule.tool, rule.specifier))
        .collect();
    for (entry, rule) in well_formed(cx) {
        let Some(specifier) = rule.specifier else {
            continue;
        };
        if rule.tool.starts_with("mcp__") {
            continue;
        }
        let consulted = tools::path_rules_of(rule.tool).map(Tool::name);
        if let Some((parameter, value)) = specifier.split_once(':') {
            if tools::MAIN_PARAMETERS.contains(&parameter) && value != "*" {
                let problem = "Claude Code ignores a rule on a tool's main parameter";
                let meant = format!("{}({})", consulted.unwrap_or(rule.tool), value.trim());
                Flaw::meaning(problem, meant).report(report, &entry);
            } else if entry.decision == Decision::Allow
                && rule.built_in() == Some(Tool::Agent)
                && tools::AGENT_OPTIONS.contains(&parameter)
            {
                let problem = "only deny and ask rules can match a parameter";
                Flaw::new(problem, "name the subagent instead").report(report, &entry);
            }
        } else if entry.decision == Decision::Allow
            && rule.built_in() == Some(Tool::Edit)
            && let Some(folder) = rule.path().and_then(|path| protected_folder(path.pattern))
        {
            let problem =
                format!("Claude Code asks before each write in `{folder}`, whatever is allowed");
            Flaw::new(problem, "remove it, or keep those files in another folder")
                .report(report, &entry)
                .severity(Severity::Warning);
        } else if let Some(tool) = consulted {
            let problem = format!(
                "a path rule on `{}` is never consulted, only one on `{tool}`",
                rule.tool
            );
            let has_twin = |specifier| present.contains(&(entry.decision, tool, specifier));
            let is_in_covered_folder = specifier.match_indices('/').any(|(end, _)| {
                let folder = format!("{}/**", &specifier[..end]);
                present.contains(&(entry.decision, tool, Some(&folder)))
            });
            // What can't be read can't be written by the file tools either.
            let is_unreadable = entry.decision == Decision::Deny
                && present.contains(&(Decision::Deny, Tool::Read.name(), Some(specifier)));
            if is_unreadable && !has_twin(Some(specifier)) {
                Flaw::meaning(problem, format!("{tool}({specifier})"))
                    .report(report, &entry)
                    .severity(Severity::Hint);
            } else if has_twin(Some(specifier)) || has_twin(None) || is_in_covered_folder {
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
