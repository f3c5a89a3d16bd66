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
        if let Some((severity, cause, mend)) = fault(cx, file, &at.span, skipped) {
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

fn fault(
    cx: &Context,
    file: &MemoryFile,
    span: &Span,
    skipped: &Skipped,
) -> Option<(Severity, String, String)> {
    let found =
        |severity, cause: &str, mend: &str| Some((severity, cause.to_owned(), mend.to_owned()));
    let written = &file.source[span.start + 1..span.end];
    let folder = file.real_path.parent()?;
    match &skipped.why {
        Skip::Missing => {}
        Skip::TooDeep => {
            return found(
                Severity::Error,
                &skipped.why.to_string(),
                "import it from a file nearer the top",
            );
        }
        Skip::NotText => {
            return found(
                Severity::Warning,
                &skipped.why.to_string(),
                "put the path in backticks, so that Claude reads it when needed",
            );
        }
        Skip::Unreadable(_) if written.ends_with('/') => {
            return found(
                Severity::Warning,
                "it is a folder",
                "import each file, or put them in `.claude/rules/`",
            );
        }
        _ => return None,
    }
    let is_file = |path: &Path| path.extension().is_some() && cx.exists(&disk::normalise(path));
    let line = file.source[span.start + 1..]
        .lines()
        .next()?
        .trim_end_matches(['.', ' ']);
    let bare = written.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
    // A dotfiles repository holds what it imports from `~/.claude`.
    if bare.strip_prefix("~/.claude/").is_some_and(|inside| {
        folder
            .ancestors()
            .take(3)
            .any(|top| cx.exists(&top.join(inside)))
    }) {
        return None;
    }
    let glued = written.char_indices().find(|(at, c)| {
        !c.is_alphanumeric() && !"./-_".contains(*c) && is_file(&folder.join(&written[..*at]))
    });
    let is_document = skipped
        .path
        .extension()
        .is_some_and(|ending| DOCUMENTS.iter().any(|known| ending == *known));
    match written {
        _ if line != written && is_file(&folder.join(line)) => found(
            Severity::Error,
            "a path ends at its first space",
            "write each space as `\\ `",
        ),
        _ if glued.is_some() => found(
            Severity::Error,
            "what follows the path is taken as a part of it",
            "put a space after the path",
        ),
        _ if is_file(&cx.setup.places.root.join(bare.trim_start_matches('/')))
            && file.scope != Scope::User =>
        {
            let up = folder
                .strip_prefix(&cx.setup.places.root)
                .map_or(0, |below| below.components().count());
            let mend = format!(
                "write `@{}{}`",
                "../".repeat(up),
                bare.trim_start_matches(['/', '.'])
            );
            found(
                Severity::Error,
                "its path is read from the folder of this file, not from the project's root",
                &mend,
            )
        }
        _ if written.contains('*') && is_document => found(
            Severity::Error,
            "imports take no wildcards",
            "import each file, or put them in `.claude/rules/`",
        ),
        _ if written.contains(['<', '{', '[', '$']) || written.contains("path/to") => None,
        // Each person may or may not have one of these.
        _ if file.scope == Scope::Project
            && (written.starts_with("~/")
                || written.contains(".local.")
                || is_document && cx.is_left_out_of_checkout(&skipped.path)) =>
        {
            found(
                Severity::Hint,
                "there is no such file on this machine",
                "create it, if you want one",
            )
        }
        _ if is_document => found(
            Severity::Error,
            "there is no such file",
            "correct the path, or put it in backticks if it is no import",
        ),
        _ if written.starts_with("./")
            || written.starts_with("../")
            || (written.contains('/')
                && !written.starts_with('/')
                && is_source(cx, folder, &skipped.path)) =>
        {
            found(
                Severity::Warning,
                "there is no such file",
                "correct the path, or put it in backticks if it is no import",
            )
        }
        _ => None,
    }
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
