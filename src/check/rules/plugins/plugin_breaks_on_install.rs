//! A plugin that works where it is written, and not as an installed copy.

use std::path::Path;

use memchr::memmem;

use crate::check::rules::hooks::{at_field, in_code};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::project::{Layout, Site};
use crate::format::tree::Node;
use crate::format::{Span, lines};
use crate::program::Language;
use crate::program::shell::RedirectKind;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "plugin-breaks-on-install",
    severity: Severity::Warning,
    summary: "A plugin relies on a file outside its folder, or on where that folder lies.",
    explanation: "\
Installing a plugin copies its own folder alone, to a cache with a folder for
each version. So `..` leads nowhere, the plugin isn't in the project or under
`.claude/skills`, and what it writes into its own folder goes with the next
update. `${CLAUDE_PLUGIN_DATA}` is the folder that lasts.",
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

const ROOT: &str = "CLAUDE_PLUGIN_ROOT";
const OUTSIDE: &str = "this path leaves the plugin, so an installed copy doesn't have the file";
const MOVE_IT: &str = "move it into the plugin, or link to it from there";

fn check(cx: &Context, report: &mut Report) {
    for (hook, _) in cx.hooks() {
        if hook.group.source.site().layout == Layout::Plugin {
            check_command(report, hook);
        }
    }
    check_scripts(cx, report);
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
        } else if let Some(span) = by_former_place(cx, subject) {
            let message = "an installed plugin lies in a cache, so this path misses its own file";
            report
                .at(subject, &subject.in_body(span), message)
                .help("start the path with `${CLAUDE_PLUGIN_ROOT}`");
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
    text.match_indices(ROOT).find_map(|(start, _)| {
        let rest = text[start + ROOT.len()..].trim_start_matches(['}', '"']);
        rest.starts_with("/../")
            .then_some(start..start + ROOT.len())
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

fn path_at(text: &str, start: usize) -> &str {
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
            let is_for_people = written.ends_with("README.md") || written.contains("docs/");
            (is_outside && !is_for_people).then(|| start..start + written.len())
        })
}

fn is_file(cx: &Context, path: &Path) -> bool {
    path.extension().is_some() && cx.exists(path)
}

/// A path to the plugin's own file that holds only for a copy under `.claude`, or in its repository.
fn by_former_place(cx: &Context, subject: Subject) -> Option<Span> {
    let body = subject.body();
    let site: &Site = &subject.site;
    let in_repository = cx
        .setup
        .places
        .git_root
        .as_deref()
        .and_then(|top| site.root.strip_prefix(top).ok());
    let in_repository = in_repository
        .map(|it| disk::slashed(it) + "/")
        .filter(|it| it.contains("s/"));
    let places = [Some(".claude/"), in_repository.as_deref()];
    places.into_iter().flatten().find_map(|place| {
        memmem::find_iter(body.as_bytes(), place)
            .take(MOST_PLACES)
            .find_map(|start| {
                let inner = path_at(body, start + place.len());
                let line = &body[lines::line_start(body, start)..start];
                let is_run = line
                    .split([' ', '`', '('])
                    .any(|word| Language::of_interpreter(word).is_some());
                let is_own = is_run
                    && Language::of_file(inner).is_some()
                    && !line.ends_with("}/")
                    && cx.exists(&site.root.join(inner));
                (is_own && !body.contains(ROOT)).then(|| start..start + place.len() + inner.len())
            })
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
            (
                "skills/a/SKILL.md",
                "Run `sh ~/.claude/skills/a/run.sh`.",
                "in a cache",
            ),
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
