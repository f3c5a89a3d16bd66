//! A skill's inline command isn't permitted or must fail, which aborts the skill.

use std::path::PathBuf;

use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::{permissions, placeholders, settings};
use crate::claude::facts::Tool;
use crate::claude::project::Layout;
use crate::format::terminal;
use crate::program::shell::{self, Command, Compound, ParseError, Part, RedirectKind, Script};
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "inline-command-refused",
    severity: Severity::Warning,
    summary: "A skill's inline command isn't permitted or must fail, which aborts the skill.",
    explanation: "\
An inline command never asks for permission. Unless it only reads, or
`allowed-tools` or an allow rule covers it, the whole skill fails before Claude
sees any of it. So it does when the command fails, or a deny or ask rule
matches. Only a plain `Bash` permits a `$(…)` or a shell variable. Code
fences give no
protection.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nVersion: !`npm pkg get version`\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
---
description: Drafts the changelog.
allowed-tools: Bash(npm pkg get *)
---
Version: !`npm pkg get version`
",
    )],
    check,
};

/// Programs that are known to need permission.
/// The client's own list of harmless ones isn't published.
const NEEDS_PERMISSION: &[&str] = &[
    "npm",
    "npx",
    "pnpm",
    "yarn",
    "bun",
    "bunx",
    "deno",
    "node",
    "python",
    "python3",
    "uv",
    "uvx",
    "pip",
    "pytest",
    "cargo",
    "go",
    "make",
    "just",
    "mvn",
    "gradle",
    "dotnet",
    "ruby",
    "bundle",
    "php",
    "bash",
    "sh",
    "curl",
    "wget",
    "kubectl",
    "helm",
    "terraform",
    "aws",
    "gcloud",
    "psql",
    "touch",
    "mkdir",
    "rm",
    "mv",
    "cp",
    "claude",
];
const OPENS_A_FILE: &[&str] = &[
    "cat", "head", "tail", "ls", "bash", "sh", "node", "python", "python3",
];
const GIT_WRITES: &[&str] = &[
    "add", "commit", "push", "pull", "fetch", "checkout", "switch", "merge", "rebase", "reset",
    "clone",
];
const GH_WRITES: &[&str] = &["api", "create", "merge", "comment"];
const VERSION_FLAGS: &[&str] = &["--version", "-v", "-V", "version"];

/// Why a command line would be refused.
struct Refusal {
    cause: String,
    mend: String,
}

fn check(cx: &Context, report: &mut Report) {
    let mode = settings::effective(cx.setup, &["permissions", "defaultMode"]);
    if mode.and_then(|(_, node)| node.as_str()) == Some("bypassPermissions") {
        return;
    }
    for skill in cx.subjects(Role::INVOCABLE) {
        if skill.frontmatter.text("shell").as_deref() == Some("powershell") {
            continue;
        }
        for span in placeholders::inline_commands(skill.body()).take(MOST_PLACES) {
            if let Some(Refusal { cause, mend }) = refusal(cx, skill, &skill.body()[span.clone()]) {
                let message = format!("{cause}, so the {} is aborted when it starts", skill.role);
                report.at(skill, &skill.in_body(span), message).help(mend);
                break;
            }
        }
    }
}

fn refusal(cx: &Context, skill: Subject, line: &str) -> Option<Refusal> {
    let script = match shell::parse(line) {
        Ok(script) => script,
        // The arguments are filled in first, and may complete it.
        Err(ParseError::Syntax { .. }) if !line.contains('$') && !line.contains('\n') => {
            return Some(Refusal {
                cause: "this is run as an inline command, and is not valid shell".to_owned(),
                mend: "mend it, or keep the `!` away from the backtick".to_owned(),
            });
        }
        Err(_) => return None,
    };
    if line.starts_with(' ') && line.ends_with(' ') {
        return Some(Refusal {
            cause: "the prose between these backticks is run as an inline command".to_owned(),
            mend: "keep the `!` away from the backtick".to_owned(),
        });
    }
    let granted = skill.frontmatter.words("allowed-tools").unwrap_or_default();
    let mut rules: Vec<_> = settings::accepted(cx.setup)
        .flat_map(permissions::entries)
        .map(|entry| (entry.decision, entry.text))
        .collect();
    rules.extend(granted.iter().map(|rule| (Decision::Allow, rule.as_str())));

    let is_granted_whole = rules.iter().any(|(decision, rule)| {
        *decision == Decision::Allow
            && covers(rule, line.trim())
            && (rule.contains('$') || covers(rule, ""))
    });
    if !is_granted_whole && let Some(what) = unchecked(skill, &script) {
        return Some(Refusal {
            cause: format!("no rule but a plain `Bash` permits {what} in an inline command"),
            mend: "move the command to a script, and allow that".to_owned(),
        });
    }
    for command in script.simple_commands() {
        let sources: Vec<_> = command.words.iter().map(|it| it.source.as_str()).collect();
        let Some(program) = sources.first() else {
            continue;
        };
        let typed = sources.join(" ");
        let shown = terminal::excerpt(&typed, 40);
        let covering: Vec<_> = rules
            .iter()
            .filter(|(_, rule)| covers(rule, &typed))
            .collect();
        if let Some((_, rule)) = covering
            .iter()
            .find(|(decision, _)| *decision != Decision::Allow)
        {
            return Some(Refusal {
                cause: format!("the rule `{rule}` refuses the inline command `{shown}`"),
                mend: "have Claude run it as a step instead".to_owned(),
            });
        }
        let words = command.arguments();
        if !line.contains(['|', ';'])
            && let Some(file) = absent_file(cx, skill, &words)
        {
            return Some(Refusal {
                cause: format!("an inline command needs `{file}`, which doesn't exist"),
                mend: "correct the path, which is read from the project, \
                     or start it with `${CLAUDE_SKILL_DIR}/`"
                    .to_owned(),
            });
        }
        if !line.contains("||")
            && let Some(path) = own_file(skill, &words[0])
            && cx.exists(&path)
            && !cx.setup.files.is_planned(&path)
            && !disk::is_executable(&path)
        {
            return Some(Refusal {
                cause: format!(
                    "the inline command's script {} is not executable",
                    cx.show(&path)
                ),
                mend: "run `chmod +x` on it, or name its interpreter".to_owned(),
            });
        }
        if covering.is_empty() && needs_permission(&words) {
            return Some(Refusal {
                cause: format!("nothing permits the inline command `{shown}`"),
                mend: format!(
                    "add `Bash({} *)` to `allowed-tools`",
                    program.replace('"', "")
                ),
            });
        }
    }
    None
}

/// The first thing in a command line that the client can't hold against a rule, or asks about.
fn unchecked(skill: Subject, script: &Script) -> Option<&'static str> {
    let mut commands = script.steps.iter().flat_map(|step| &step.pipeline);
    if commands.any(|it| matches!(it, Command::Compound(Compound::Case { .. }, _))) {
        return Some("a `case`");
    }
    let declared = skill.frontmatter.words("arguments").unwrap_or_default();
    let is_filled = |name: &str, source: &str| {
        let is_placeholder =
            name.starts_with("CLAUDE_") && source.contains(&format!("${{{name}}}"));
        is_placeholder
            || ["ARGUMENTS", "HOME", "PWD", "USER", "user_config", "?"].contains(&name)
            || name.starts_with(|c: char| c.is_ascii_digit())
            || declared.iter().any(|it| it == name)
    };
    let commands = script.simple_commands();
    let is_assigned = |name: &str| {
        commands
            .iter()
            .flat_map(|it| &it.assignments)
            .any(|it| it.name == name)
    };
    commands.iter().find_map(|command| {
        let writes = command.redirects.iter().any(|redirect| {
            matches!(redirect.kind, RedirectKind::Write | RedirectKind::Append)
                && !redirect.target.source.starts_with(['/', '&'])
        });
        let expansion = command.words.iter().find_map(|word| {
            word.parts.iter().find_map(|part| match part {
                Part::Substitution { .. }
                    if word.parts.len() == 1 || !word.source.contains('"') =>
                {
                    Some("a `$(…)`")
                }
                Part::Process { .. } => Some("a `<(…)`"),
                Part::Parameter { name, .. }
                    if !is_filled(name, &word.source) && !is_assigned(name) =>
                {
                    Some("a variable")
                }
                _ => None,
            })
        });
        let arguments = command.arguments();
        let leaves_project = arguments
            .first()
            .is_some_and(|it| ["cat", "ls", "head", "tail"].contains(&it.as_str()))
            && arguments
                .iter()
                .any(|it| it.starts_with("~/") && !it.starts_with("~/.claude"));
        expansion
            .or(leaves_project.then_some("reading outside the project"))
            .or(writes.then_some("writing to a file"))
    })
}

/// The file of the skill or its plugin that a word names.
fn own_file(skill: Subject, word: &str) -> Option<PathBuf> {
    let (variable, inner) = word.split_once('/')?;
    match variable {
        "$CLAUDE_SKILL_DIR" => Some(skill.folder().join(inner)),
        "$CLAUDE_PLUGIN_ROOT" if skill.is_in_plugin() => Some(skill.site.root.join(inner)),
        _ => None,
    }
}

fn covers(rule: &str, command: &str) -> bool {
    let unquoted = |text: &str| text.replace(['"', '\''], "");
    permissions::Rule::parse(&unquoted(rule)).is_ok_and(|rule| {
        rule.names_tool(Tool::Bash.name()) && rule.covers_command(&unquoted(command))
    })
}

/// The file of the project that the command opens first, if it doesn't exist.
fn absent_file<'w>(cx: &Context, skill: Subject, words: &'w [String]) -> Option<&'w str> {
    let [program, file, ..] = words else {
        return None;
    };
    let is_plain = (file.contains('.') || (program == "ls" && file.contains('/')))
        && !file.starts_with(['-', '/', '~'])
        && !file.contains(['$', '*', '?', '{']);
    let is_absent = is_plain
        && OPENS_A_FILE.contains(&program.as_str())
        && skill.site.layout == Layout::Project
        && !cx.exists(&disk::normalise(&skill.site.root.join(file)));
    is_absent.then_some(file)
}

fn needs_permission(words: &[String]) -> bool {
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    if VERSION_FLAGS.contains(&word(1)) {
        return false;
    }
    match word(0) {
        "git" => GIT_WRITES.contains(&word(1)),
        "gh" => words.iter().any(|word| GH_WRITES.contains(&word.as_str())),
        program => {
            let is_own_script = program.contains('/') && !program.starts_with('/');
            is_own_script || NEEDS_PERMISSION.contains(&program)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn what_cannot_be_checked_needs_a_plain_grant() {
        for (grant, command, words) in [
            (
                "Bash(git *)",
                "git log $(git merge-base a b)..HEAD",
                "`$(…)`",
            ),
            ("Bash", "git log $(git merge-base a b)..HEAD", ""),
            ("Read", "echo $STAGE", "a variable"),
            (
                "Read",
                "echo $HOME ${CLAUDE_SKILL_DIR} $ARGUMENTS 2>/dev/null",
                "",
            ),
            ("Read", "git diff > out.txt", "writing"),
            ("Read", "ls docs/plans", "doesn't exist"),
        ] {
            let text = format!("---\nallowed-tools: {grant}\n---\nSee !`{command}`\n");
            assert_finding(&RULE, &[(".claude/commands/a.md", &text)], words);
        }
    }
}
