//! A plugin names its own file by a path that leads to it only in its author's checkout.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::plugin_breaks_on_install::path_at;
use crate::check::rules::hooks::at_field;
use crate::check::rules::prelude::*;
use crate::claude::facts::names::{PLUGIN_ROOT, PROJECT_DIR};
use crate::claude::project::Layout;
use crate::format::{Span, lines};
use crate::program::Language;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "plugin-path-misses",
    severity: Severity::Warning,
    summary: "A plugin names its own file by a path that misses the installed copy.",
    explanation: "\
An installed plugin lies in a cache, while Claude and hooks work in the user's
project. So a path to one of its files starts with `${CLAUDE_PLUGIN_ROOT}`. That
is filled in within skills, commands and subagents, but not in a file that Claude
merely reads.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file("commands/scan.md", "Run `python3 scripts/scan.py`.\n"),
        file("scripts/scan.py", "print(1)\n"),
    ],
    good: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            "commands/scan.md",
            "Run `python3 ${CLAUDE_PLUGIN_ROOT}/scripts/scan.py`.\n",
        ),
        file("scripts/scan.py", "print(1)\n"),
    ],
    check,
};

const MISSES: &str = "an installed plugin lies in a cache, so this path misses its own file";
const MEND: &str = "start the path with `${CLAUDE_PLUGIN_ROOT}`";

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        if !subject.is_in_plugin() {
            continue;
        }
        // What lies under `.claude` serves the repository's own sessions too.
        let is_local = subject.path.starts_with(subject.site.root.join(".claude"));
        if !is_local && let Some(span) = own_script(cx, subject) {
            report
                .at(subject, &subject.in_body(span), MISSES)
                .help(MEND);
        }
        if subject.role == Role::Skill {
            check_references(cx, report, subject);
        }
    }
    for (hook, _, program) in cx.programs() {
        let site = hook.group.source.site();
        let is_moved = program.starts.iter().any(|start| {
            let inner = start.word.split_once("/.claude/").map(|(_, inner)| inner);
            start.word.contains(PROJECT_DIR)
                && !start.is_optional
                && inner.is_some_and(|it| cx.exists(&site.root.join(it)))
        });
        if site.layout == Layout::Plugin && is_moved {
            at_field(report, hook, "command", MISSES).help(MEND);
        }
    }
}

/// A command that runs the plugin's own script from the project, from `.claude` or from the
/// repository's top.
fn own_script(cx: &Context, subject: Subject) -> Option<Span> {
    let body = subject.body();
    let root = &subject.site.root;
    let top = cx.setup.places.git_root.as_deref().unwrap_or(root);
    let marks = ["scripts/", ".claude/"]
        .map(|mark| memmem::find_iter(body.as_bytes(), mark).take(MOST_PLACES));
    let span = marks.into_iter().flatten().find_map(|at| {
        let line = &body[lines::line_start(body, at)..at];
        let command = line.trim_end_matches(|c: char| !c.is_whitespace());
        let runner = command.trim_end().rsplit([' ', '`', '(']).next()?;
        Language::of_interpreter(runner)?;
        let start = at - (line.len() - command.len());
        let word = body[start..].trim_start_matches('"');
        let word = word.trim_start_matches("$HOME/").trim_start_matches("~/");
        let written = path_at(word, 0);
        Language::of_file(written)?;
        let path: PathBuf = match written.strip_prefix(".claude/") {
            Some(inner) => root.join(inner),
            // Claude is told a skill's folder, and looks there.
            None if subject.role == Role::Skill && cx.exists(&subject.folder().join(written)) => {
                return None;
            }
            None if cx.exists(&root.join(written)) => root.join(written),
            None => top.join(written),
        };
        let path = disk::normalise(&path);
        let end = body.len() - word.len() + written.len();
        (path.starts_with(root) && cx.exists(&path) && !line.contains("cd ")).then_some(start..end)
    })?;
    (!body.contains(PLUGIN_ROOT) && !body.contains("plugin root")).then_some(span)
}

/// Reports a command in a skill's reference that starts from the plugin's root.
fn check_references(cx: &Context, report: &mut Report, skill: Subject) {
    // A skill that uses the variable itself has shown Claude its value.
    let body = skill.body();
    let mut mentions = memmem::find_iter(body.as_bytes(), "references/")
        .take(MOST_PLACES)
        .peekable();
    if mentions.peek().is_none() || body.contains(PLUGIN_ROOT) || !has_scripts(cx, skill) {
        return;
    }
    let mark = format!("${{{PLUGIN_ROOT}}}/");
    let mut names: Vec<_> = mentions.map(|start| path_at(body, start)).collect();
    names.sort_unstable();
    names.dedup();
    for path in names.iter().map(|name| skill.folder().join(name)) {
        let text = cx.text(&path);
        let is_own = |start: &usize| {
            let inner = path_at(&text, start + mark.len());
            !text[lines::line_start(&text, *start)..*start].contains("command")
                && Language::of_file(inner).is_some()
                && cx.exists(&skill.site.root.join(inner))
        };
        if let Some(start) = memmem::find_iter(text.as_bytes(), &mark).find(is_own) {
            let message =
                format!("`{PLUGIN_ROOT}` isn't filled in here, and Claude's shell doesn't have it");
            let source = Source {
                path: &path,
                text: &text,
            };
            report
                .at(source, &(start..start + mark.len()), message)
                .help("give the command in SKILL.md");
            return;
        }
    }
}

fn has_scripts(cx: &Context, skill: Subject) -> bool {
    let folders: [&Path; 2] = [&skill.site.root, skill.folder()];
    folders
        .iter()
        .any(|folder| cx.exists(&folder.join("scripts")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn only_the_variable_leads_to_the_installed_copy() {
        for (body, words) in [
            ("Run `sh ~/.claude/skills/a/scripts/run.sh`.", "in a cache"),
            ("Run `sh kit/skills/a/scripts/run.sh`.", "in a cache"),
            ("Run `sh scripts/run.sh`.", ""),
            ("Run `sh scripts/build.sh`.", ""),
            ("Follow references/steps.md.", "isn't filled in"),
        ] {
            let files = [
                ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
                ("kit/skills/a/scripts/run.sh", ""),
                (
                    "kit/skills/a/references/steps.md",
                    "${CLAUDE_PLUGIN_ROOT}/skills/a/scripts/run.sh",
                ),
                ("kit/skills/a/SKILL.md", body),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
