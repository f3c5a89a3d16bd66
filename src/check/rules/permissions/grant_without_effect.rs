//! A rule in a skill's `allowed-tools` that covers no call.

use super::pattern_flaw;
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions;
use crate::claude::facts::Tool;

pub const RULE: Rule = Rule {
    name: "grant-without-effect",
    severity: Severity::Warning,
    summary: "A rule in `allowed-tools` covers no call, so Claude is asked all the same.",
    explanation: "\
`allowed-tools` holds permission rules, and they are read as in settings: one
pattern to a rule, and paths on `Edit`, never on `Write`.",
    bad: &[file(
        ".claude/skills/commit/SKILL.md",
        "---\ndescription: Commits.\nallowed-tools: Bash(git add *, git commit *)\n---\nCommit.\n",
    )],
    good: &[file(
        ".claude/skills/commit/SKILL.md",
        "---\ndescription: Commits.\nallowed-tools: Bash(git add *), Bash(git commit *)\n---\n\
         Commit.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        let Some((field, texts)) = skill.list("allowed-tools") else {
            continue;
        };
        let rules = || {
            texts
                .iter()
                .filter_map(|text| Some((text, permissions::Rule::parse(text).ok()?)))
        };
        let is_covered = |tool: Tool, rule: permissions::Rule| {
            rules().any(|(_, it)| {
                it.built_in() == Some(tool)
                    && it != rule
                    && (it.specifier.is_none() || it.specifier == rule.specifier)
            })
        };
        let found = rules().find_map(|(text, rule)| {
            let specifier = rule.specifier?;
            if rule.built_in() == Some(Tool::Write) {
                let problem = "a path rule on `Write` is never consulted".to_owned();
                return (!is_covered(Tool::Edit, rule))
                    .then(|| (text, problem, format!("write `Edit({specifier})`")));
            }
            if specifier.contains("${CLAUDE_") || is_covered(rule.built_in()?, rule) {
                return None;
            }
            let (flaw, _) = pattern_flaw(rule, Decision::Allow)?;
            Some((text, flaw.problem, flaw.mend))
        });
        if let Some((text, problem, mend)) = found {
            report
                .at(
                    skill,
                    &skill.span_of(field, text),
                    format!("this grants nothing: {problem}"),
                )
                .help(mend);
        }
    }
}
