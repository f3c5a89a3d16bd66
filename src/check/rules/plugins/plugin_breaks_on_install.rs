//! A plugin that works where it is written, and not as an installed copy.

use std::path::Path;

use memchr::memmem;

use crate::check::programs::Code;
use crate::check::rules::hooks::{at_field, in_code};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::names::PLUGIN_ROOT;
use crate::claude::project::Layout;
use crate::format::tree::Node;
use crate::format::{Span, lines};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;
use crate::program::shell::RedirectKind;
use crate::system::{disk, git};

pub const RULE: Rule = Rule {
    name: "plugin-breaks-on-install",
    severity: Severity::Warning,
    summary: "A plugin relies on a file outside its folder, or on one that doesn't last.",
    explanation: "\
Installing a plugin copies its own folder alone, to a cache with a folder for
each version. So `..` leads nowhere, what git ignores is missing, and what it
writes into its own folder goes with the next update. `${CLAUDE_PLUGIN_DATA}` is
the folder that lasts.",
    bad: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {
  "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/../shared/notes.js"]}}}"#,
        ),
    ],
    good: &[
        file(".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {
  "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/notes.js"]}}}"#,
        ),
        file("notes.js", "serve();\n"),
    ],
    check,
};

const OUTSIDE: &str = "this path leaves the plugin, so an installed copy doesn't have the file";
const MOVE_IT: &str = "move it into the plugin, or link to it from there";

fn check(cx: &Context, report: &mut Report) {
    for (hook, _) in cx.hooks() {
        if hook.group.source.site().layout == Layout::Plugin {
            check_command(report, hook);
        }
    }
    check_scripts(cx, report);
    check_ignored(cx, report);
    for (file, server) in cx
        .servers()
        .filter(|(it, _)| it.site.layout == Layout::Plugin)
    {
        if let Some(node) = strings(&server.node)
            .into_iter()
            .find(|it| it.as_str().and_then(leaves_root).is_some())
        {
            report.at(file, &node.span, OUTSIDE).help(MOVE_IT);
        }
    }
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        if !subject.is_in_plugin() {
            continue;
        }
        if let Some(span) = climbs_out(cx, subject) {
            report
                .at(subject, &subject.in_body(span), OUTSIDE)
                .help(MOVE_IT);
        }
    }
}

fn strings(node: &Node) -> Vec<&Node> {
    let members = node.members().iter().map(|member| &member.node);
    let inner = node.items().iter().chain(members).flat_map(strings);
    inner.chain(node.as_str().map(|_| node)).collect()
}

/// Where the text has a path that starts at the plugin's root and goes up.
fn leaves_root(text: &str) -> Option<Span> {
    text.match_indices(PLUGIN_ROOT).find_map(|(start, _)| {
        let rest = text[start + PLUGIN_ROOT.len()..].trim_start_matches(['}', '"']);
        rest.starts_with("/../")
            .then_some(start..start + PLUGIN_ROOT.len())
    })
}

fn check_command(report: &mut Report, hook: Hook) {
    let mut texts = strings(hook.node).into_iter().filter_map(Node::as_str);
    if texts.any(|text| leaves_root(text).is_some()) {
        at_field(report, hook, "command", OUTSIDE).help(MOVE_IT);
    }
}

fn check_scripts(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        if hook.group.source.site().layout != Layout::Plugin {
            continue;
        }
        for code in program.codes() {
            if code.file.is_some()
                && let Some(span) = leaves_root(&code.bare)
                && !["-f ", "-d ", "-x "].iter().any(|test| code.mentions(test))
            {
                in_code(cx, report, hook, code, &span, OUTSIDE).help(MOVE_IT);
            }
            if let Some(span) = searches_above(code, &hook.group.source.site().root) {
                in_code(cx, report, hook, code, &span, OUTSIDE).help(MOVE_IT);
            }
            let commands = code.script.simple_commands();
            let mut redirects = commands.iter().flat_map(|it| &it.redirects);
            let into_root = redirects.find(|it| {
                matches!(it.kind, RedirectKind::Write | RedirectKind::Append)
                    && it.target.text().starts_with("$CLAUDE_PLUGIN_ROOT/")
            });
            if let Some(redirect) = into_root {
                let message = "this writes into the plugin's folder, which each update replaces";
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &code.span_of(&redirect.target.source),
                    message,
                )
                .help("write under `${CLAUDE_PLUGIN_DATA}`");
            }
        }
    }
}

/// The path that starts here in the text.
pub(super) fn path_at(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "._-/".contains(c));
    rest[..rest.len() - after.len()].trim_end_matches('.')
}

/// A path from a skill's folder to a file of the repository that isn't in the plugin.
fn climbs_out(cx: &Context, subject: Subject) -> Option<Span> {
    let body = subject.body();
    memmem::find_iter(body.as_bytes(), "../")
        .take(MOST_PLACES)
        .find_map(|start| {
            let before = &body[..start];
            let is_from_skill = before.ends_with("${CLAUDE_SKILL_DIR}/");
            if !is_from_skill && !before.ends_with(['`', '(', ' ', '@']) {
                return None;
            }
            let written = path_at(body, start);
            let path = disk::normalise(&subject.folder().join(written));
            let is_outside = !path.starts_with(&subject.site.root) && is_file(cx, &path);
            let is_needed = || {
                is_from_skill
                    || before.ends_with('@')
                    || Call::Following.is_in(&before[lines::line_start(body, start)..])
            };
            (is_outside && is_needed()).then(|| start..start + written.len())
        })
}

fn is_file(cx: &Context, path: &Path) -> bool {
    path.extension().is_some() && cx.exists(path)
}

/// A script or server that the plugin starts, and that git leaves out of every clone.
fn check_ignored(cx: &Context, report: &mut Report) {
    let ignores = std::cell::LazyCell::new(git::Ignores::without_global_list);
    let files = cx.hook_files().chain(cx.server_files());
    for file in files.filter(|it| it.site.layout == Layout::Plugin) {
        let root = &file.site.root;
        let is_built_later = ["npm ", "bun ", "cargo ", "make "]
            .iter()
            .any(|it| file.text.contains(it));
        let is_published = cx.text(&root.join("package.json")).contains("\"files\"");
        let left_out = file.text.match_indices("ROOT}/").find_map(|(start, mark)| {
            let inner = path_at(&file.text, start + mark.len());
            let is_output = inner.starts_with("dist/") || inner.starts_with("build/");
            (is_output && ignores.is_ignored(&root.join(inner)))
                .then_some(start + mark.len()..start + mark.len() + inner.len())
        });
        if let Some(span) = left_out
            && !is_built_later
            && !is_published
        {
            let message = "git ignores this file and no install builds it, so users don't have it";
            report
                .at(file, &span, message)
                .help("commit the built file");
        }
    }
}

/// Where Python adds a folder above the plugin to its search path.
fn searches_above(code: &Code, root: &Path) -> Option<Span> {
    let depth = code
        .file
        .as_deref()?
        .strip_prefix(root)
        .ok()?
        .iter()
        .count();
    code.bare
        .match_indices("sys.path.")
        .find_map(|(start, mark)| {
            let line = code.line_at(start);
            let indexed = line
                .split_once("parents[")
                .and_then(|(_, it)| it.get(..1)?.parse::<usize>().ok());
            let steps = line.matches(".parent").count()
                + line.matches("dirname(").count()
                + line.matches("..").count();
            let is_above = line.contains("__file__") && steps + indexed.unwrap_or(0) > depth;
            (is_above && code.bare.matches(mark).count() == 1).then_some(start..start + mark.len())
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn every_part_must_stay_inside() {
        let hook = |command: &str| {
            let handler = serde_json::json!({"type": "command", "command": command});
            serde_json::json!({"hooks": {"Stop": [{"hooks": [handler]}]}}).to_string()
        };
        for (path, text, words) in [
            (
                "hooks/hooks.json",
                &*hook("sh \"${CLAUDE_PLUGIN_ROOT}\"/../a.sh"),
                "leaves",
            ),
            (
                "hooks/hooks.json",
                &hook("date >> ${CLAUDE_PLUGIN_ROOT}/log"),
                "each update",
            ),
            (
                "hooks/hooks.json",
                &hook("date >> ${CLAUDE_PLUGIN_DATA}/log"),
                "",
            ),
            (
                "skills/a/SKILL.md",
                "Follow [the style](../../../style.md).",
                "leaves",
            ),
            ("skills/a/SKILL.md", "Run `sh ../a/run.sh`.", ""),
        ] {
            let path = format!("kit/{path}");
            let files = [
                ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
                ("kit/skills/a/run.sh", ""),
                ("style.md", ""),
                (&path, text),
            ];
            assert_finding(&RULE, &files, words);
        }
    }
}
