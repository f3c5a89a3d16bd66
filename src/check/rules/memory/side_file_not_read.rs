//! A file under `.claude` that its reader passes over, or reads only the start of.

use crate::check::rules::prelude::*;
use crate::claude::facts::limits::{AUTO_MEMORY_BYTES, AUTO_MEMORY_LINES};
use crate::claude::project::{Layout, Site};

pub const RULE: Rule = Rule {
    name: "side-file-not-read",
    severity: Severity::Warning,
    summary: "A subagent's memory is cut off, or a hookify rule has a name that isn't read.",
    explanation: "\
A subagent with `memory` is given the first 200 lines or 25 KB of its MEMORY.md.
Anthropic's hookify plugin reads only `.claude/hookify.NAME.local.md`.",
    bad: &[file(
        ".claude/hookify.no-sudo.md",
        "---\nevent: bash\npattern: sudo\n---\nNo sudo.\n",
    )],
    good: &[file(
        ".claude/hookify.no-sudo.local.md",
        "---\nevent: bash\npattern: sudo\n---\nNo sudo.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        check_hookify(cx, report, site);
    }
    for agent in cx.subjects(&[Role::Agent]).filter(|it| !it.is_in_plugin()) {
        let folder = match agent.frontmatter.text("memory").as_deref() {
            Some("project") => "agent-memory",
            Some("local") => "agent-memory-local",
            _ => continue,
        };
        let name = agent.frontmatter.text("name").unwrap_or_default();
        let index = agent
            .site
            .setup_folder()
            .join(folder)
            .join(name)
            .join("MEMORY.md");
        let text = cx.text(&index);
        if text.trim().lines().count() > AUTO_MEMORY_LINES || text.len() > AUTO_MEMORY_BYTES {
            let message = format!(
                "the subagent gets only the first {AUTO_MEMORY_LINES} lines or {} KB of this",
                AUTO_MEMORY_BYTES / 1000
            );
            report
                .file(&index, message)
                .help("move details to files beside it, and link to them");
        }
    }
}

fn check_hookify(cx: &Context, report: &mut Report, site: &Site) {
    for (name, entry) in cx.list(&site.setup_folder()) {
        let is_rule = name.starts_with("hookify") && name.ends_with(".md");
        let is_read = name.starts_with("hookify.") && name.ends_with(".local.md");
        if is_rule && !is_read && cx.text(&entry.path).contains("\nevent:") {
            report
                .file(
                    &entry.path,
                    "hookify doesn't read a file of this name, so the rule is off",
                )
                .help("call it `hookify.NAME.local.md`");
        }
    }
}
