//! A skill's inline command isn't permitted or must fail, which aborts the skill.

use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::{permissions, settings};
use crate::claude::facts::Tool;
use crate::claude::project::Layout;
use crate::format::{Span, terminal};
use crate::program::shell;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "inline-command-refused",
    severity: Severity::Warning,
    summary: "A skill's inline command isn't permitted or must fail, which aborts the skill.",
    explanation: "\
An inline command never asks for permission. Unless it only reads, or
`allowed-tools` or an allow rule covers it, the whole skill fails before Claude
sees any of it. So it does when the command fails, or a deny or ask rule \
matches. Code fences give no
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
const OPENS_A_FILE: &[&str] = &["cat", "head", "bash", "sh", "node", "python", "python3"];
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
        for span in inline_commands(skill.body()) {
            if let Some(Refusal { cause, mend }) = refusal(cx, skill, &skill.body()[span.clone()]) {
                let message = format!("{cause}, so the {} is aborted when it starts", skill.role);
                report.at(skill, &skill.in_body(span), message).help(mend);
                break;
            }
        }
    }
}

fn inline_commands(body: &str) -> impl Iterator<Item = Span> {
    let closed = |start: usize, end: &str| Some(start..start + body[start..].find(end)?);
    let command_at = move |mark: usize| {
        let before = &body[..mark];
        if before.ends_with("```") {
            return closed(mark + 1, "```");
        }
        let stands_apart = before.chars().next_back().is_none_or(char::is_whitespace);
        if stands_apart && body[mark..].starts_with("!`") {
            return closed(mark + 2, "`");
        }
        None
    };
    memchr::memchr_iter(b'!', body.as_bytes())
        .filter_map(command_at)
        .filter(|span| !span.is_empty())
        .take(MOST_PLACES)
}

fn refusal(cx: &Context, skill: Subject, line: &str) -> Option<Refusal> {
    let script = shell::parse(line).ok()?;
    let granted = skill.frontmatter.words("allowed-tools").unwrap_or_default();
    let mut rules: Vec<_> = settings::accepted(cx.setup)
        .flat_map(permissions::entries)
        .map(|entry| (entry.decision, entry.text))
        .collect();
    rules.extend(granted.iter().map(|rule| (Decision::Allow, rule.as_str())));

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
    let is_plain = file.contains('.')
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
