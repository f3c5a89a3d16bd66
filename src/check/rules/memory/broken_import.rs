//! An `@path` import doesn't load.

use std::path::Path;

use crate::check::rules::prelude::*;
use crate::claude::client::memory::{MemoryFile, Origin, Skip, Skipped};
use crate::claude::facts::Scope;
use crate::format::{Span, lines, markdown};
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "broken-import",
    severity: Severity::Error,
    summary: "An `@path` import doesn't load.",
    explanation: "\
Claude Code skips an import without a word when the file is missing, is a
folder, isn't text, or is more than four imports deep. The path is read from the
file that holds it, ends at the first space, and counts only after a space and
outside backticks.",
    bad: &[
        file("CLAUDE.md", "@docs/tests.md\n"),
        file("docs/testing.md", "Name tests after behaviour.\n"),
    ],
    good: &[
        file("docs/testing.md", "Name tests after behaviour.\n"),
        file("CLAUDE.md", "@docs/testing.md\n"),
    ],
    check,
};

/// Endings that mark a missing `@name` as a file, rather than a package, a person or a decorator.
const DOCUMENTS: &[&str] = &["md", "txt", "json", "yaml", "yml", "toml", "rst"];

fn check(cx: &Context, report: &mut Report) {
    let memory = cx.memory();
    for skipped in &memory.skipped {
        let Origin::Import(at) = &skipped.origin else {
            continue;
        };
        let Some(file) = memory
            .files
            .iter()
            .find(|file| file.path == at.file && cx.reports(&file.path))
        else {
            continue;
        };
        if let Some(Fault {
            severity,
            cause,
            mend,
        }) = fault(cx, file, &at.span, skipped)
        {
            let message = format!(
                "Claude Code skips the import `{}`, because {cause}",
                &file.source[at.span.clone()]
            );
            report
                .at(file, &at.span, message)
                .severity(severity)
                .help(mend);
        }
    }
    for file in memory
        .files
        .iter()
        .filter(|file| cx.reports(&file.path) && !matches!(file.origin, Origin::Import(_)))
    {
        for (span, cause, mend) in lookalikes(cx, file) {
            report
                .at(file, &span, format!("{cause}, so this file isn't imported"))
                .severity(Severity::Warning)
                .help(mend);
        }
    }
}

/// Why an import is skipped, and what to do about it.
struct Fault {
    severity: Severity,
    cause: String,
    mend: String,
}

impl Fault {
    fn new(severity: Severity, cause: &str, mend: &str) -> Self {
        Self {
            severity,
            cause: cause.to_owned(),
            mend: mend.to_owned(),
        }
    }
}

const ONE_BY_ONE: &str = "import each file, or put them in `.claude/rules/`";

fn fault(cx: &Context, file: &MemoryFile, span: &Span, skipped: &Skipped) -> Option<Fault> {
    let written = &file.source[span.start + 1..span.end];
    let why = skipped.why.to_string();
    match &skipped.why {
        Skip::Missing if is_in_dotfiles(cx, file, written) => None,
        Skip::Missing if written.contains('.') && cx.has_source_for(&skipped.path) => None,
        Skip::Missing => {
            miswritten(cx, file, span).or_else(|| absent(cx, file, written, &skipped.path))
        }
        Skip::TooDeep => {
            let mend = "import it from a file nearer the top";
            Some(Fault::new(Severity::Error, &why, mend))
        }
        Skip::NotText => {
            let mend = "put the path in backticks, so that Claude reads it when needed";
            Some(Fault::new(Severity::Warning, &why, mend))
        }
        Skip::Unreadable(_) if written.ends_with('/') => {
            Some(Fault::new(Severity::Warning, "it is a folder", ONE_BY_ONE))
        }
        _ => None,
    }
}

fn without_punctuation(written: &str) -> &str {
    written.trim_end_matches(['.', ',', ';', ':', '!', '?', ')'])
}

/// A dotfiles repository holds what it imports from `~/.claude`.
fn is_in_dotfiles(cx: &Context, file: &MemoryFile, written: &str) -> bool {
    let Some(inside) = without_punctuation(written).strip_prefix("~/.claude/") else {
        return false;
    };
    let mut tops = file.real_path.ancestors().skip(1).take(3);
    tops.any(|top| cx.exists(&top.join(inside)))
}

/// The fault of an import that was meant for a file that exists.
fn miswritten(cx: &Context, file: &MemoryFile, span: &Span) -> Option<Fault> {
    let written = &file.source[span.start + 1..span.end];
    let folder = file.real_path.parent()?;
    let is_file = |path: &Path| path.extension().is_some() && cx.exists(&disk::normalise(path));
    let line = file.source[span.start + 1..].lines().next()?;
    let line = line.trim_end_matches(['.', ' ']);
    if line != written && is_file(&folder.join(line)) {
        let cause = "a path ends at its first space";
        return Some(Fault::new(
            Severity::Error,
            cause,
            "write each space as `\\ `",
        ));
    }
    let is_glued = written.char_indices().any(|(at, c)| {
        !c.is_alphanumeric() && !"./-_".contains(c) && is_file(&folder.join(&written[..at]))
    });
    if is_glued {
        let cause = "what follows the path is taken as a part of it";
        return Some(Fault::new(
            Severity::Error,
            cause,
            "put a space after the path",
        ));
    }
    let root = &cx.setup.places.root;
    let from_root = without_punctuation(written).trim_start_matches('/');
    if file.scope == Scope::User || !is_file(&root.join(from_root)) {
        return None;
    }
    let meant = disk::relative(folder, &disk::normalise(&root.join(from_root)));
    let cause = "its path is read from the folder of this file, not from the project's root";
    Some(Fault::new(
        Severity::Error,
        cause,
        &format!("write `@{meant}`"),
    ))
}

/// The fault of an import that names no file, unless it is no import at all.
fn absent(cx: &Context, file: &MemoryFile, written: &str, path: &Path) -> Option<Fault> {
    let is_document = path
        .extension()
        .is_some_and(|ending| DOCUMENTS.iter().any(|known| ending == *known));
    if written.contains('*') && is_document {
        return Some(Fault::new(
            Severity::Error,
            "imports take no wildcards",
            ONE_BY_ONE,
        ));
    }
    if written.contains(['<', '{', '[', '$']) || written.contains("path/to") {
        return None;
    }
    // Each person may or may not have one of these.
    let top = cx.setup.places.git_root.as_ref();
    let is_personal = written.starts_with("~/")
        || (written.starts_with("../") && top.is_some_and(|top| !path.starts_with(top)))
        || written.contains(".local.")
        || (is_document && cx.is_left_out_of_checkout(path));
    if file.scope == Scope::Project && is_personal {
        let cause = "there is no such file on this machine";
        return Some(Fault::new(
            Severity::Hint,
            cause,
            "create it, if you want one",
        ));
    }
    let is_relative = written.starts_with("./") || written.starts_with("../");
    let has_folder = written.contains('/') && !written.starts_with('/');
    let severity = if is_document {
        Severity::Error
    } else if is_relative || (has_folder && is_source(cx, file.real_path.parent()?, path)) {
        Severity::Warning
    } else {
        return None;
    };
    let mend = "correct the path, or put it in backticks if it is no import";
    Some(Fault::new(severity, "there is no such file", mend))
}

/// Whether the path has an ending and starts with a folder that exists, as a package's name
/// doesn't.
fn is_source(cx: &Context, folder: &Path, path: &Path) -> bool {
    let first = path
        .strip_prefix(folder)
        .ok()
        .and_then(|inside| inside.iter().next());
    path.extension().is_some() && first.is_some_and(|first| cx.exists(&folder.join(first)))
}

/// Paths to files that exist, written almost as imports.
fn lookalikes(cx: &Context, file: &MemoryFile) -> Vec<(Span, &'static str, &'static str)> {
    if !file.source.contains('@') {
        return Vec::new();
    }
    let code = markdown::code_spans(&file.source);
    let is_left_out = |path: &str| {
        let path = disk::normalise(&file.path.with_file_name("").join(path));
        path.extension().is_some()
            && cx.exists(&path)
            && cx.memory().files.iter().all(|loaded| loaded.path != path)
    };
    let lookalike = |(span, line): (Span, &str)| {
        let (before, rest) = line.split_once('@')?;
        let named = rest
            .strip_prefix("import ")
            .or(rest.strip_prefix("include "))
            .or(rest.strip_prefix(' '));
        let path = named
            .unwrap_or(rest)
            .trim_start_matches(['"', '\''])
            .split([' ', '`', ')', '"', '\'', '）', '」', '。'])
            .next()?;
        let at = span.start + before.len();
        let (cause, mend) = match (
            before.trim_start_matches(['-', '*', ' ']),
            markdown::is_within(&code, at),
        ) {
            ("`", _) if rest.trim_end().len() == path.len() + 1 => (
                "an `@path` in backticks is only text",
                "remove the backticks",
            ),
            (_, true) => return None,
            _ if named.is_some() => (
                "an import is `@` and the path, with nothing between",
                "write `@PATH`",
            ),
            // The start of a quoted prompt, as in a command for another product.
            _ if before.ends_with('"')
                && rest
                    .strip_prefix(path)
                    .is_some_and(|it| it.starts_with(' ')) =>
            {
                return None;
            }
            _ if before.ends_with(|c: char| {
                "(\"':".contains(c) || !c.is_ascii() && !c.is_whitespace()
            }) =>
            {
                (
                    "an `@` counts only after a space",
                    "put a space before the `@`",
                )
            }
            _ => return None,
        };
        is_left_out(path).then_some((at..at + 1 + path.len(), cause, mend))
    };
    lines::with_spans(&file.source)
        .filter_map(lookalike)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn names_why_an_import_is_skipped() {
        for (text, wanted) in [
            ("@docs/a.md", "project's root"),
            ("@../my docs/b.md", "first space"),
            ("See @../docs/a.md。", "a part of it"),
            ("See (@../docs/a.md)", "after a space"),
            ("@import ../docs/a.md", "nothing between"),
            ("`@../docs/a.md`", "backticks"),
            ("@../docs/", "folder"),
            (
                "Read @../docs/a.md, then use @types/node, @app.route, @/lib/a.ts and ask @alice.",
                "",
            ),
        ] {
            let found = findings(
                &RULE,
                &[
                    (".claude/CLAUDE.md", text),
                    ("docs/a.md", "A"),
                    ("my docs/b.md", "B"),
                ],
            )
            .concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{text}: {found}"
            );
        }
    }
}
