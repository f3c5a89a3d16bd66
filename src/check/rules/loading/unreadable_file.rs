//! A file can't be read as text.

use std::path::Path;

use crate::check::rules::prelude::*;
use crate::claude::facts::Scope;
use crate::claude::project::Document;
use crate::system::disk::{self, ReadError};

pub const RULE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Error,
    summary: "A file can't be read as text.",
    explanation: "\
Claude Code reads these files as UTF-8. One saved as UTF-16, as Windows
PowerShell's `>` does, arrives as noise with no fields. A broken symlink, a
folder in a file's place, and a symlink that git checked out as a plain file
load nothing.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "../../../shared/changelog/SKILL.md",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for role in Role::ALL {
        for document in role.documents(cx.setup) {
            if let Some((problem, mend)) = fault(document) {
                report
                    .file(
                        &document.path,
                        format!("Claude Code gets no {role} from this file: {problem}"),
                    )
                    .help(mend);
            }
        }
    }
    for file in &cx.memory().files {
        let is_utf16 = cx.setup.files.read_as_client(&file.path) == Err(ReadError::Utf16);
        if is_utf16 && cx.reports(&file.path) {
            report
                .file(
                    &file.path,
                    "this file is UTF-16, so it reaches Claude as noise",
                )
                .help("save it as UTF-8");
        }
    }
    for site in cx.sites() {
        let folders = ["skills", "agents", "commands", "rules", "output-styles"]
            .map(|name| site.setup_folder().join(name));
        let entries = folders
            .iter()
            .flat_map(|folder| cx.setup.files.list(folder));
        let links = entries
            .filter(|entry| entry.is_symlink)
            .map(|entry| entry.path);
        for path in links
            .chain(folders.iter().filter(|folder| folder.is_symlink()).cloned())
            .filter(|path| !cx.exists(path))
        {
            let message = "this symlink leads nowhere, so Claude Code loads nothing from it";
            let found = report
                .file(&path, message)
                .help("point it at something that exists");
            if site.scope != Scope::User && may_lead_somewhere(cx, &path) {
                found.severity(Severity::Hint);
            }
        }
    }
}

/// Whether a link's target is no part of the checkout, so that its author may well have it.
fn may_lead_somewhere(cx: &Context, link: &Path) -> bool {
    let Ok(target) = link.read_link() else {
        return false;
    };
    let target = disk::normalise(&link.with_file_name("").join(target));
    let top = cx.setup.places.git_root.as_ref();
    top.is_some_and(|top| !target.starts_with(top)) || cx.is_left_out_of_checkout(&target)
}

fn fault(document: &Document) -> Option<(String, &'static str)> {
    let text = &document.text;
    if let Some(error) = &document.unreadable {
        Some((error.to_string(), "put a readable text file in its place"))
    } else if text.bytes().take(16).any(|byte| byte == 0) {
        Some((
            "it is UTF-16 or binary, not UTF-8".to_owned(),
            "save it as UTF-8",
        ))
    } else if text.starts_with("../") && !text.contains(char::is_whitespace) {
        Some((
            "it holds only a path, as a symlink does when git checks it out as a file".to_owned(),
            "set git's `core.symlinks`, or copy the file",
        ))
    } else {
        None
    }
}
