//! A command or path pattern in a syntax that permission rules lack.

use super::{Flaw, well_formed};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions;
use crate::claude::facts::Tool;
use crate::format::variables;

pub const RULE: Rule = Rule {
    name: "permission-dead-pattern",
    severity: Severity::Error,
    summary: "A permission rule uses a syntax that its pattern lacks, so it matches nothing.",
    explanation: "\
In a command, `*` is the only wildcard and `:*` works only at the end. A path
follows gitignore syntax. Neither knows regular expressions, braces, lists or
variables, and each part of a compound command is allowed on its own.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(*.{pem,key})"]}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(*.pem)", "Read(*.key)"]}}"#,
    )],
    check,
};

/// Programs whose second word never holds a colon.
#[rustfmt::skip]
const WITH_SUBCOMMANDS: &[&str] = &[
    "git", "gh", "npm", "cargo", "go", "pip", "uv", "docker", "kubectl", "helm", "terraform", "aws",
    "gcloud", "az", "brew", "apt", "sudo", "systemctl",
];
const DOTTED_FAMILIES: &[&str] = &["fsck.*", "mkfs.*", "mount.*"];
const ONE_EACH: &str = "write a separate rule for each";

fn check(cx: &Context, report: &mut Report) {
    for (entry, rule) in well_formed(cx) {
        if let Some((flaw, severity)) = flaw(rule, entry.decision) {
            flaw.report(report, &entry).severity(severity);
        }
    }
}

/// A command may hold any text, so a flaw in its pattern is seldom certain.
pub fn flaw(rule: permissions::Rule, decision: Decision) -> Option<(Flaw, Severity)> {
    let pattern = rule.specifier?;
    let is_several = pattern.split_once(')').is_some_and(|(first, rest)| {
        let next = rest.trim_start_matches([',', '|', '&', ' ']);
        !first.contains('(') && next.starts_with(char::is_uppercase) && next.contains('(')
    });
    if is_several {
        let problem = "several rules are joined in one, and read as a single pattern";
        return Some((Flaw::new(problem, ONE_EACH), Severity::Error));
    }
    let flaw = match rule.built_in()? {
        Tool::Bash | Tool::PowerShell => {
            return Some((in_command(rule.tool, pattern, decision)?, Severity::Warning));
        }
        Tool::Read | Tool::Edit | Tool::Write => in_path(rule, pattern, decision)?,
        Tool::WebFetch if pattern.contains([',', '|', '{']) => {
            Flaw::new("a rule holds one host, not a list", ONE_EACH)
        }
        Tool::Skill => {
            let name = pattern.strip_suffix("/SKILL.md")?.rsplit('/').next()?;
            let problem = "a Skill rule takes a name, not a path";
            Flaw::meaning(problem, format!("Skill({name})"))
        }
        _ => return None,
    };
    Some((flaw, Severity::Error))
}

fn in_command(tool: &str, pattern: &str, decision: Decision) -> Option<Flaw> {
    let meaning = |problem, meant: &str| Some(Flaw::meaning(problem, format!("{tool}({meant})")));
    let is_quoted = |quote| {
        pattern
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote))
            .filter(|inner| !inner.contains(quote) && inner.contains(' '))
    };
    if let Some(inner) = is_quoted('"').or_else(|| is_quoted('\'')) {
        return meaning("the quotes count as part of the command", inner);
    }
    // What the permission dialog saves is a command as it was run, with whatever it quoted.
    if pattern.contains(['"', '\'']) {
        return None;
    }
    let has_operator = [" && ", " || ", " | ", "; "]
        .iter()
        .any(|operator| pattern.contains(operator));
    let is_regex = pattern.starts_with('^')
        || ["\\s", "\\b", ".+"]
            .iter()
            .any(|mark| pattern.contains(mark))
        || has_regex_star(pattern);
    match pattern.strip_suffix(":*") {
        _ if is_list(pattern) => Some(Flaw::new("a rule holds one pattern, not a list", ONE_EACH)),
        Some(prefix) if prefix.contains('*') && !prefix.ends_with('\\') => meaning(
            "before a closing `:*`, another `*` is literal",
            &format!("{}*", prefix.trim_end_matches('*')),
        ),
        Some(prefix) if prefix.ends_with(' ') => meaning(
            "the space before `:*` must then be doubled",
            &format!("{prefix}*"),
        ),
        None if has_inner_prefix_mark(pattern) => meaning(
            "`:*` is a wildcard only at the end, and here its colon is literal",
            &pattern.replacen(":*", " *", 1),
        ),
        _ if is_regex => Some(Flaw::new(
            "a rule is no regular expression",
            "use `*` as the only wildcard",
        )),
        _ if decision == Decision::Allow && has_operator && pattern.contains(" *") => {
            Some(Flaw::new(
                "each part of a compound command is checked on its own, so no part matches it",
                "allow each command in a rule of its own",
            ))
        }
        _ if decision != Decision::Allow && has_braces(pattern) => {
            Some(Flaw::new("braces are not expanded", ONE_EACH))
        }
        _ => None,
    }
}

/// `git reset:* --hard` means a prefix, while in `rake db:* --trace` the colon is part of a name.
fn has_inner_prefix_mark(pattern: &str) -> bool {
    let program = pattern.split(' ').next().unwrap_or_default();
    pattern.split(' ').enumerate().any(|(index, word)| {
        let is_subcommand = index == 1 && WITH_SUBCOMMANDS.contains(&program);
        word.ends_with(":*")
            && (index == 0 || is_subcommand || (word.starts_with('-') && !word.contains('=')))
    })
}

/// `git push.*` is a regex, while `cat .env.*` and `rm -rf .*` are about file names.
fn has_regex_star(pattern: &str) -> bool {
    let words: Vec<_> = pattern.split(' ').collect();
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    let is_about_files = [
        "rm", "cat", "ls", "cp", "mv", "find", "chmod", "less", "head", "tail",
    ]
    .contains(&words[0]);
    // As in `git config user.*` and `mkfs.*`, where the dot is a part of a name.
    let is_family = words.iter().any(|word| DOTTED_FAMILIES.contains(word));
    if is_family || words.get(1) == Some(&"config") {
        return false;
    }
    pattern.starts_with(".*")
        || words.iter().any(|word| {
            word.split_once(".*")
                .is_some_and(|(before, _)| match before {
                    "" => !is_about_files && !pattern.starts_with("git add"),
                    before => is_plain(before) && (!is_about_files || before.starts_with('-')),
                })
        })
}

/// Commands joined by commas, as in `git add:*, git commit:*`.
fn is_list(pattern: &str) -> bool {
    let is_alternation = pattern
        .split(' ')
        .next()
        .is_some_and(|first| first.contains('|') && !first.contains(['*', '/']));
    pattern.contains("*,") || pattern.contains(":*|") || is_alternation
}

fn has_braces(pattern: &str) -> bool {
    pattern.split('{').skip(1).any(|rest| {
        rest.split_once('}')
            .is_some_and(|(inner, _)| inner.contains(','))
    })
}

fn in_path(rule: permissions::Rule, pattern: &str, decision: Decision) -> Option<Flaw> {
    let meaning = |problem: &str, meant: String| {
        Some(Flaw::meaning(problem, format!("{}({meant})", rule.tool)))
    };
    let is_windows = pattern
        .split('\\')
        .skip(1)
        .any(|rest| rest.starts_with(|c: char| c.is_alphanumeric()));
    if let Some(variable) =
        variables::find(pattern).find(|it| it.span.start == 0 && it.is_deliberate())
    {
        let problem = "variables are not expanded in a rule";
        let rest = &pattern[variable.span.end..];
        return match variable.name {
            "HOME" => meaning(problem, format!("~{rest}")),
            "CLAUDE_PROJECT_DIR" | "PWD" => meaning(problem, format!(".{rest}")),
            _ => Some(Flaw::new(problem, "write the path out")),
        };
    }
    if has_braces(pattern) {
        Some(Flaw::new(
            "braces are not expanded, but read as part of one name",
            ONE_EACH,
        ))
    } else if pattern.contains(", ") || pattern.contains('|') || pattern.contains(",*") {
        Some(Flaw::new("a rule holds one pattern, not a list", ONE_EACH))
    } else if pattern.starts_with(' ') {
        meaning(
            "the space counts as part of the path",
            pattern.trim().into(),
        )
    } else if pattern.starts_with('^')
        || (pattern.contains("\\.") && (pattern.contains(".*") || pattern.ends_with('$')))
    {
        Some(Flaw::new(
            "a path is a gitignore pattern, not a regular expression",
            "use `*` and `**`",
        ))
    } else if pattern.starts_with("../") {
        Some(Flaw::new(
            "a pattern can't leave its anchor through `..`",
            "start the path with `//` or `~/`",
        ))
    } else if is_windows && pattern.as_bytes().get(1) != Some(&b':') {
        meaning(
            "a backslash escapes the next character, and separates no folders",
            pattern.replace('\\', "/"),
        )
    } else if pattern.contains('[') {
        let error = rule.path()?.compile(decision).err()?;
        Some(Flaw::new(
            error.to_string(),
            "write a literal bracket as `\\[`",
        ))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::permissions::tests::assert_findings;

    #[test]
    fn foreign_syntax_is_told_from_unusual_patterns() {
        assert_findings(
            &RULE,
            &[
                ("deny", r#"Bash(git:* push)"#, "only at the end"),
                ("deny", r#"Bash(git reset:* --hard)"#, "only at the end"),
                ("deny", r#"Bash(rm -rf:* /)"#, "only at the end"),
                ("allow", r#"Bash(rake db:* --trace)"#, ""),
                ("deny", r#"Bash(git * --force:*)"#, "literal"),
                ("deny", r#"Bash(git push.*--force)"#, "regular expression"),
                ("allow", r#"Bash(git add:*, git commit:*)"#, "not a list"),
                ("allow", r#"Bash(cat * | wc *)"#, "on its own"),
                ("deny", r#"Bash(rm *), Bash(mv *)"#, "several rules"),
                ("deny", r#"Read($HOME/.ssh/**)"#, "not expanded"),
                ("deny", r#"Read(../secrets/**)"#, "`..`"),
                ("deny", r#"Bash(cat * | sh)"#, ""),
                ("deny", r#"Bash(cat .env.*)"#, ""),
                ("deny", r#"Bash(mkfs.*)"#, ""),
                ("deny", r#"Bash(git config user.*)"#, ""),
                ("allow", r#"Bash(npm run test:* --silent)"#, ""),
                ("allow", r#"Bash(make && make test)"#, ""),
                ("deny", r#"Read(!.env.example)"#, ""),
                ("deny", r#"Read(app/\[id\]/**)"#, ""),
                ("deny", r#"Read(**/.*)"#, ""),
            ],
        );
    }
}
