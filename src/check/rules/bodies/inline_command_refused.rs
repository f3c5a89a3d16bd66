//! A skill's inline command isn't permitted or must fail, which aborts the skill.

use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::{permissions, settings};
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
sees any of it. So it does when the command fails, or a deny or ask rule matches. Code fences give no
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

/// Programs that are known to need permission. The client's own list of harmless ones isn't published.
#[rustfmt::skip]
const NEEDS_PERMISSION: &[&str] = &[
    "npm", "npx", "pnpm", "yarn", "bun", "bunx", "deno", "node", "python", "python3", "uv", "uvx", "pip", "pytest", "cargo",
    "go", "make", "just", "mvn", "gradle", "dotnet", "ruby", "bundle", "php", "bash", "sh", "curl", "wget", "kubectl", "helm",
    "terraform", "aws", "gcloud", "psql", "touch", "mkdir", "rm", "mv", "cp", "claude",
];
const OPENS_A_FILE: &[&str] = &["cat", "head", "bash", "sh", "node", "python", "python3"];
const GIT_WRITES: &[&str] = &[
    "add", "commit", "push", "pull", "fetch", "checkout", "switch", "merge", "rebase", "reset",
    "clone",
];

fn check(cx: &Context, report: &mut Report) {
    let mode = || {
        settings::effective(cx.setup, &["permissions", "defaultMode"])
            .and_then(|(_, node)| node.as_str())
    };
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.frontmatter.text("shell").as_deref() != Some("powershell"))
    {
        let commands = inline_commands(skill.body());
        let fault = commands
            .iter()
            .find_map(|span| Some((span, refusal(cx, skill, &skill.body()[span.clone()])?)));
        if let Some((span, (cause, mend))) = fault.filter(|_| mode() != Some("bypassPermissions")) {
            report
                .at(
                    skill,
                    &skill.in_body(span.clone()),
                    format!("{cause}, so the {} is aborted when it starts", skill.role),
                )
                .help(mend);
        }
    }
}

fn inline_commands(body: &str) -> Vec<Span> {
    let closed = |start: usize, end: &str| Some(start..start + body[start..].find(end)?);
    let at_marks = memchr::memchr_iter(b'!', body.as_bytes()).filter_map(|at| {
        match (&body[..at], &body[at + 1..]) {
            (before, _) if before.ends_with("```") => closed(at + 1, "```"),
            (before, after)
                if after.starts_with('`')
                    && before.chars().next_back().is_none_or(char::is_whitespace) =>
            {
                closed(at + 2, "`")
            }
            _ => None,
        }
    });
    at_marks
        .filter(|span| !span.is_empty())
        .take(MOST_PLACES)
        .collect()
}

/// Why the command line would be refused, and the mend.
fn refusal(cx: &Context, skill: Subject, source: &str) -> Option<(String, String)> {
    let script = shell::parse(source).ok()?;
    let granted = skill.frontmatter.words("allowed-tools").unwrap_or_default();
    let configured: Vec<_> = settings::accepted(cx.setup)
        .flat_map(permissions::entries)
        .map(|entry| (entry.decision, entry.text))
        .collect();
    let rules = || {
        configured
            .iter()
            .copied()
            .chain(granted.iter().map(|rule| (Decision::Allow, rule.as_str())))
    };
    script.simple_commands().into_iter().find_map(|command| {
        let words = command.arguments();
        let typed = command.words.iter().map(|word| word.source.as_str()).collect::<Vec<_>>().join(" ");
        let covers = |rule: &str| {
            let bare = rule.replace(['"', '\''], "");
            let typed = typed.replace(['"', '\''], "");
            permissions::Rule::parse(&bare).is_ok_and(|rule| rule.names_tool("Bash") && rule.covers_command(&typed))
        };
        let (program, shown) = (words.first()?, terminal::excerpt(&typed, 40));
        if let Some((_, rule)) = rules().find(|(decision, rule)| *decision != Decision::Allow && covers(rule)) {
            return Some((
                format!("the rule `{rule}` refuses the inline command `{shown}`"),
                "have Claude run it as a step instead".to_owned(),
            ));
        }
        let is_absent = |file: &&String| {
            let is_plain =
                file.contains('.') && !file.starts_with(['-', '/', '~']) && !file.contains(['$', '*', '?', '{']);
            is_plain
                && skill.site.layout == Layout::Project
                && !cx.exists(&disk::normalise(&skill.site.root.join(file)))
        };
        if let Some(file) = words
            .get(1)
            .filter(|_| OPENS_A_FILE.contains(&&**program) && !source.contains(['|', ';']))
            .filter(is_absent)
        {
            let mend = "correct the path, which is read from the project, or start it with `${CLAUDE_SKILL_DIR}/`";
            return Some((format!("an inline command needs `{file}`, which doesn't exist"), mend.to_owned()));
        }
        let second = words.get(1).map_or("", String::as_str);
        let needs_it = match program.as_str() {
            _ if ["--version", "-v", "-V", "version"].contains(&second) => false,
            "git" => GIT_WRITES.contains(&second),
            "gh" => words.iter().any(|word| ["api", "create", "merge", "comment"].contains(&&**word)),
            program => NEEDS_PERMISSION.contains(&program) || program.contains('/') && !program.starts_with('/'),
        };
        let grant = format!("add `Bash({} *)` to `allowed-tools`", command.words[0].source.replace('"', ""));
        (needs_it && !rules().any(|(_, rule)| covers(rule)))
            .then(|| (format!("nothing permits the inline command `{shown}`"), grant))
    })
}
