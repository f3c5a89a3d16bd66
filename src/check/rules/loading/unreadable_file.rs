//! A file can't be read as text.

use crate::check::rules::prelude::*;
use crate::claude::project::Document;
use crate::system::disk::ReadError;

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
            report
                .file(
                    &path,
                    "this symlink leads nowhere, so Claude Code loads nothing from it",
                )
                .help("point it at something that exists");
        }
    }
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
