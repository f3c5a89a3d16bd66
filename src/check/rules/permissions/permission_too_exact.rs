//! A deny or ask rule on a command that is hardly ever run without more arguments.

use super::well_formed;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::client::hook_io::Decision;
use crate::claude::facts::Tool;

pub const RULE: Rule = Rule {
    name: "permission-too-exact",
    severity: Severity::Warning,
    summary: "A deny or ask rule has no wildcard, so any further argument gets past it.",
    explanation: "\
Without a `*`, a rule covers one exact command line. `Bash(rm -rf)` doesn't stop
`rm -rf build`. A closing ` *` covers the command with and without further
arguments.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(rm -rf)"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(rm -rf *)"]}}"#,
    )],
    check,
};

/// Commands that are not complete as they stand, or that take a target more often than not.
#[rustfmt::skip]
const INCOMPLETE: &[&str] = &[
    "rm", "mv", "sudo", "curl", "wget", "ssh", "scp", "dd", "chmod", "chown", "kill", "git",
    "docker", "kubectl", "terraform", "npm", "git push", "git commit", "git reset", "git rebase",
    "git checkout", "kubectl delete", "kubectl apply",
];

/// Commands whose arguments can be given in many ways to the same effect.
#[rustfmt::skip]
const VARIABLE: &[&str] = &[
    "git push", "git reset", "git clean", "npm publish", "terraform apply", "terraform destroy",
    "kubectl delete",
];

/// Whether a command line is hardly ever run just as it stands.
pub fn is_seldom_exact(command: &str) -> bool {
    let operands: Vec<_> = command
        .split(' ')
        .filter(|word| !word.starts_with('-'))
        .collect();
    let spaced = format!("{command} ");
    let is_variable = VARIABLE
        .iter()
        .any(|start| spaced.starts_with(&format!("{start} ")));
    is_variable || INCOMPLETE.contains(&operands.join(" ").as_str())
}

fn check(cx: &Context, report: &mut Report) {
    let strict: Vec<_> = well_formed(cx)
        .filter(|(entry, rule)| entry.decision != Decision::Allow && rule.tool == Tool::Bash.name())
        .collect();
    for (entry, rule) in &strict {
        let Some(command) = rule.specifier.filter(|command| !command.contains('*')) else {
            continue;
        };
        let longer = format!("{command} x");
        if is_seldom_exact(command)
            && !strict
                .iter()
                .any(|(_, other)| other.covers_command(&longer))
        {
            let message = format!(
                "`{}` covers only that exact command, so `{command} …` gets past it",
                entry.text
            );
            let meant = format!("Bash({command} *)");
            report
                .at(entry.file, &entry.node.span, message)
                .help(format!("write `{meant}`"))
                .fix(respell(&entry.node.span, &meant));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::permissions::tests::assert_findings;

    #[test]
    fn a_complete_command_may_be_meant_exactly() {
        assert_findings(
            &RULE,
            &[
                ("deny", "Bash(git push --force)", "gets past"),
                ("deny", "Bash(git push -f origin main)", "gets past"),
                ("deny", "Bash(rm -rf /)", ""),
                ("allow", "Bash(git push)", ""),
            ],
        );
    }
}
