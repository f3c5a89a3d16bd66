//! A skill or subagent points to a file that isn't there.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use memchr::memmem;
use pulldown_cmark::{Event, Tag};
use rustc_hash::FxHashSet;

use crate::check::rules::prelude::*;
use crate::claude::project::{Document, Layout};
use crate::format::{Span, lines, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "missing-file",
    severity: Severity::Warning,
    summary: "A skill or subagent points to a file that isn't there.",
    explanation: "\
Claude follows a skill's links to its references and scripts only when it needs
them, so a wrong path shows up late, as a failed read or a guess. A plugin is
installed as a copy of its own folder, so it can't reach anything outside that.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\n\
         Follow [the format](references/format.md).\n",
    )],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\n\
             Follow [the format](references/format.md).\n",
        ),
        file(
            ".claude/skills/changelog/references/format.md",
            "One line a change.\n",
        ),
    ],
    check,
};

/// The folders that a skill's own material conventionally lies in.
/// Projects have all but the first as well.
const BUNDLED: &[&str] = &["references/", "scripts/", "assets/", "templates/"];
/// A text that names these teaches how to write skills or plugins, and the paths in it are its
/// reader's.
const TEACHING: &[&str] = &["SKILL.md", "plugin.json", "hooks.json"];

struct Pointer {
    /// In the body.
    span: Span,
    path: PathBuf,
    is_link: bool,
}

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        let body = subject.body();
        let mut seen = FxHashSet::default();
        let is_teaching = LazyCell::new(|| {
            TEACHING
                .iter()
                .map(|name| memmem::find_iter(body.as_bytes(), name).count())
                .sum::<usize>()
                > 1
        });
        let samples = LazyCell::new(|| samples(body));
        let code = LazyCell::new(|| markdown::code_spans(body));
        for Pointer {
            span,
            path,
            is_link,
        } in pointers(cx, subject)
        {
            let written = &body[span.clone()];
            let leaves_plugin = written.starts_with("${CLAUDE_PLUGIN_ROOT}")
                && !path.starts_with(&subject.site.root);
            if (!is_link && *is_teaching)
                || !seen.insert(path.clone())
                || (!leaves_plugin && cx.exists(&path))
            {
                continue;
            }
            // A path may also be meant from the top of the project, plugin or repository.
            let tops = [
                Some(&*subject.site.root),
                cx.setup.places.git_root.as_deref(),
            ];
            let is_elsewhere = !written.starts_with('$')
                && tops
                    .iter()
                    .flatten()
                    .any(|top| cx.exists(&top.join(written)));
            let is_quoted = || is_link && markdown::is_within(&code, span.start);
            if is_elsewhere
                || (!leaves_plugin && cx.has_source_for(&path))
                || is_illustration(body, &span)
                || markdown::is_within(&samples, span.start)
                || is_quoted()
                || (!written.starts_with('$') && !is_link && is_a_siblings(cx, subject, &span))
            {
                continue;
            }
            let (message, mend) = if leaves_plugin {
                (
                    format!(
                        "`{written}` is outside the plugin, so an installed copy doesn't have it"
                    ),
                    "move the file into the plugin",
                )
            } else {
                (
                    format!("`{written}` doesn't exist, so Claude can't read or run it"),
                    "correct the path, or add the file",
                )
            };
            let is_sure = leaves_plugin || !may_come_later(cx, subject, written, &path);
            let found = report
                .at(subject, &subject.in_body(span), message)
                .help(mend);
            if !is_sure {
                found.severity(Severity::Hint);
            }
        }
    }
}

/// Whether the file may be there by the time that Claude looks for it.
fn may_come_later(cx: &Context, subject: Subject, written: &str, path: &Path) -> bool {
    let root = &subject.site.root;
    let top_folder = written.split_once('/').map(|(folder, _)| folder);
    // With no such folder, the path is about a project that the skill is used in or sets up.
    let is_of_a_project = top_folder.is_some_and(|folder| {
        (subject.role == Role::Command || folder == "scripts")
            && !folder.starts_with('$')
            && !cx.exists(&root.join(folder))
            && !cx.exists(&subject.folder().join(folder))
    });
    is_of_a_project || !path.starts_with(root) || cx.is_left_out_of_checkout(path)
}

/// Whether the text round a path gives it as another skill's.
fn is_a_siblings(cx: &Context, subject: Subject, span: &Span) -> bool {
    /// Bytes on each side of the path.
    const REACH: usize = 200;
    let body = subject.body();
    let written = &body[span.clone()];
    let start = body.floor_char_boundary(span.start.saturating_sub(REACH));
    let before = body[start..span.start]
        .rsplit("\n\n")
        .next()
        .unwrap_or_default();
    let end = body.floor_char_boundary(span.end + REACH);
    let after = body[span.end..end].split("\n\n").next().unwrap_or_default();
    let has_it =
        |skill: &Document| body.contains(&skill.slug) && cx.exists(&skill.folder().join(written));
    // Such as `kit:triage`, which is in a plugin that can't be seen from here.
    let is_scoped_name = |word: &str| {
        let is_slug =
            |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '-');
        word.split_once(':')
            .is_some_and(|(plugin, name)| is_slug(plugin) && is_slug(name))
    };
    Skill::Sibling.is_in(before)
        || Skill::Sibling.is_in(after)
        || before.split('`').any(is_scoped_name)
        || cx.setup.skills().iter().any(has_it)
}

/// The paths that the body sends Claude to: by a link, by a variable, or in one of the usual
/// folders.
fn pointers(cx: &Context, subject: Subject) -> Vec<Pointer> {
    let body = subject.body();
    let is_skill = subject.role == Role::Skill;
    let mut found = Vec::new();
    let mut push = |start: usize, prefix: usize, base: &Path, is_link| {
        let rest = body[start + prefix..]
            .split(|c: char| c.is_whitespace() || "`\"'),;#|".contains(c))
            .next();
        if let Some(relative) = rest
            .map(|rest| rest.trim_end_matches(['.', ':']))
            .filter(|rest| is_file_name(rest))
        {
            let path = disk::normalise(&base.join(relative.replace("%20", " ")));
            found.push(Pointer {
                span: start..start + prefix + relative.len(),
                path,
                is_link,
            });
        }
    };
    for at in memchr::memchr3_iter(b']', b'/', b'@', body.as_bytes()) {
        let (before, after) = body.split_at(at + 1);
        let variable = |name: &str| {
            before
                .ends_with(name)
                .then(|| (before.len() - name.len(), name.len()))
        };
        if is_skill && before.ends_with(']') && after.starts_with('(') {
            push(at + 2, 0, subject.folder(), true);
        } else if before.ends_with(" @") || before.ends_with("\n@") {
            let is_document = after
                .split_whitespace()
                .next()
                .is_some_and(|word| word.trim_end_matches(['.', ',']).ends_with(".md"));
            if is_document
                && subject.role == Role::Command
                && subject.site.layout == Layout::Project
            {
                push(at + 1, 0, &subject.site.root, true);
            }
        } else if is_skill && let Some((start, length)) = variable("${CLAUDE_SKILL_DIR}/") {
            push(start, length, subject.folder(), false);
        } else if subject.is_in_plugin()
            && let Some((start, length)) = variable("${CLAUDE_PLUGIN_ROOT}/")
        {
            // A skill's folder may be a plugin of its own.
            let is_own_plugin = cx.exists(&subject.folder().join(".claude-plugin"));
            let root = if is_own_plugin {
                subject.folder()
            } else {
                &subject.site.root
            };
            push(start, length, root, false);
        } else if is_skill && let Some(folder) = BUNDLED.iter().find(|it| before.ends_with(**it)) {
            let start = before.len() - folder.len();
            let is_in_project = subject.site.layout == Layout::Project && *folder == "scripts/";
            let is_own = || {
                *folder == BUNDLED[0] || is_in_project || cx.exists(&subject.folder().join(folder))
            };
            if body[..start].trim_end_matches("./").ends_with(['`', ' ']) && is_own() {
                push(start, 0, subject.folder(), false);
            }
        }
    }
    found
}

/// The code blocks that show something, rather than give a command to run.
fn samples(body: &str) -> Vec<Span> {
    let is_sample = |(event, span): &(Event, Span)| {
        let language = body[span.clone()].trim_start_matches(['`', ' ']);
        matches!(event, Event::Start(Tag::CodeBlock(_)))
            && !["bash", "sh", "!"]
                .iter()
                .any(|name| language.starts_with(name))
    };
    markdown::events(body)
        .filter(is_sample)
        .map(|(_, span)| span)
        .collect()
}

/// Whether the text is a relative path to one file, with no placeholder in it.
fn is_file_name(text: &str) -> bool {
    let ending = Path::new(text)
        .extension()
        .and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| {
        ending.len() <= 5
            && ending.starts_with(|c: char| c.is_ascii_lowercase())
            && !["com", "org", "io"].contains(&ending)
    }) && !text.starts_with(['/', '~'])
        && !text.contains([':', '$', '{', '<', '[', '*', '…', '?', '@'])
        && ![
            "...", "tmp/", "path/to", "XXX", "NNN", "YYYY", "foo", "your-", "my-",
        ]
        .iter()
        .any(|mark| text.contains(mark))
}

fn is_illustration(body: &str, span: &Span) -> bool {
    let line = &body[lines::line_start(body, span.start)..span.start];
    let is_redirected_to = line.ends_with(" > ") || line.ends_with(" -o ");
    is_redirected_to || Skill::Illustration.is_in(line.split('[').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn another_skill_may_hold_the_file() {
        for (given, is_missing) in [
            ("See `references/a.md` of `engines`.", false),
            ("See `kit:triage`, in `references/b.md`.", false),
            ("See `references/a.md`.", true),
        ] {
            let files = [
                (".claude/skills/backups/SKILL.md", given),
                (".claude/skills/engines/SKILL.md", "Pick one."),
                (".claude/skills/engines/references/a.md", "SQLite"),
            ];
            assert_eq!(
                findings(&RULE, &files).len(),
                usize::from(is_missing),
                "{given}"
            );
        }
    }

    #[test]
    fn reads_links_variables_and_bundled_paths() {
        for (given, wanted) in [
            (
                "Run `python ${CLAUDE_SKILL_DIR}/scripts/a.py`.",
                "scripts/a.py",
            ),
            ("Read `references/a.md` first.", "references/a.md"),
            (
                "See [the docs](https://example.com/a.md) and [below](#b).",
                "",
            ),
            ("Write the result to `assets/out.png`.", ""),
            ("```md\n[a](b.md)\n```", ""),
        ] {
            let found = findings(&RULE, &[(".claude/skills/changelog/SKILL.md", given)]).concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }
}
