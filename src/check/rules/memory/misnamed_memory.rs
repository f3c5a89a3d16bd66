//! A file of instructions has a name or place that Claude Code doesn't read.

use std::path::Path;

use crate::check::rules::prelude::*;
use crate::claude::client::memory::{MemoryFile, Origin, Skip, Skipped};
use crate::claude::project::{Layout, Site};
use crate::system::git;

pub const RULE: Rule = Rule {
    name: "misnamed-memory",
    severity: Severity::Error,
    summary: "A file of instructions has a name or place that Claude Code doesn't read.",
    explanation: "\
Claude Code reads `CLAUDE.md`, `.claude/CLAUDE.md` and `CLAUDE.local.md`, and
failing those `AGENTS.md`. `Claude.md` works only where the disk ignores case,
so it loads on a Mac and not in CI. `AGENTS.local.md` and
`.claude/CLAUDE.local.md` load nowhere, and neither does a file over 4 MiB.",
    bad: &[file("Claude.md", "Run `npm test` after a change.\n")],
    good: &[file("CLAUDE.md", "Run `npm test` after a change.\n")],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for site in cx.sites().filter(|site| site.layout != Layout::Plugin) {
        let mut folders = vec![site.root.to_path_buf(), site.setup_folder()];
        folders.dedup();
        for (name, entry) in folders.iter().flat_map(|folder| cx.list(folder)) {
            if !entry.is_folder {
                check_name(cx, report, site, &name, &entry.path);
            }
        }
    }
    for Skipped {
        path, origin, why, ..
    } in &cx.memory().skipped
    {
        match (why, origin) {
            (Skip::TooLarge, _) => {
                report
                    .file(path, format!("Claude Code skips this file, because {why}"))
                    .help("`claudegen split` moves parts of it out");
            }
            (Skip::Unreadable(_), Origin::ClaudeMd | Origin::AgentsMd) => {
                report
                    .file(path, format!("this file can't be loaded: {why}"))
                    .help("make it an ordinary text file");
            }
            _ => {}
        }
    }
    for file in &cx.memory().files {
        if file.source.bytes().take(16).any(|byte| byte == 0) {
            let message =
                "this file is UTF-16, which Claude Code reads as UTF-8, so Claude gets noise";
            report.file(&file.path, message).help("save it as UTF-8");
        }
    }
}

fn check_name(cx: &Context, report: &mut Report, site: &Site, name: &str, path: &Path) {
    let is_at_top = path.parent() == Some(&site.root);
    let Some((meant, severity)) = meant(site, name, is_at_top) else {
        return;
    };
    // In a subfolder, `agent.md` or `claude.md` is more likely a page of a manual.
    let is_subfolder = !cx.exists(&site.setup_folder()) && !git::is_root(&site.root);
    let is_page = ["agent.md", "agents.md", "claude.md"].contains(&name);
    if is_page && (is_subfolder || name == "agent.md") && cx.setup.places.git_root.is_some() {
        return;
    }
    let text = cx.text(path);
    // A disk that ignores case has the file under the right name as well, and that is no copy.
    let is_copy = |file: &MemoryFile| {
        file.source == text && !file.path.as_os_str().eq_ignore_ascii_case(path)
    };
    let mut loaded = cx.memory().files.iter();
    if text.trim().is_empty() || loaded.any(|file| file.path == path || is_copy(file)) {
        return;
    }
    let to = site.root.join(meant);
    let message = format!(
        "Claude Code reads `{meant}`, not `{}`, so these instructions never load",
        cx.show(path)
    );
    let found = report
        .file(path, message)
        .severity(severity)
        .help(format!("move them to {}", cx.show(&to)));
    if !cx.exists(&to) {
        found.fix(Fix::move_to(to));
    }
}

/// The file that one of this name was meant to be, and how surely.
fn meant(site: &Site, name: &str, is_at_top: bool) -> Option<(&'static str, Severity)> {
    let is_project = site.layout == Layout::Project;
    let lower = name.to_lowercase().replace(['-', '_'], ".");
    match (name, lower.trim_start_matches('.').trim_end_matches(".txt")) {
        ("CLAUDE.md" | "AGENTS.md", _) => None,
        ("CLAUDE.local.md", _) if is_at_top && is_project => None,
        (_, "claude.local.md" | "claude.md.local" | "agents.local.md") => Some((
            if is_project {
                "CLAUDE.local.md"
            } else {
                "CLAUDE.md"
            },
            Severity::Error,
        )),
        (_, "claude.md" | "claude.md.md" | "claude.mdc" | "claude.markdown") => {
            Some(("CLAUDE.md", Severity::Error))
        }
        (_, "claude" | "clauderules") if name.contains('.') => {
            Some(("CLAUDE.md", Severity::Warning))
        }
        (_, "agents.md" | "agent.md") if is_at_top && is_project => {
            Some(("AGENTS.md", Severity::Warning))
        }
        (_, "instructions.md" | "rules.md" | "memory.md") if !is_at_top => {
            Some(("CLAUDE.md", Severity::Hint))
        }
        _ => None,
    }
}
