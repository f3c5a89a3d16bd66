//! A skill or subagent points to a file that isn't there.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Tag};

use crate::check::rules::prelude::*;
use crate::system::disk;
use crate::text::{Span, markdown};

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
        "---\ndescription: Drafts the changelog.\n---\nFollow [the format](references/format.md).\n",
    )],
    good: &[
        file(
            ".claude/skills/changelog/SKILL.md",
            "---\ndescription: Drafts the changelog.\n---\nFollow [the format](references/format.md).\n",
        ),
        file(".claude/skills/changelog/references/format.md", "One line a change.\n"),
    ],
    check,
};

/// The folders that a skill's own material conventionally lies in.
const BUNDLED: &[&str] = &["references/", "scripts/", "assets/", "templates/"];
/// Words that show a path to be an illustration, or a file that is yet to be made.
const NOT_A_POINTER: &[&str] =
    &["example", "e.g.", "such as", "creat", "writ", "generat", "save", "output", "if ", "optional", "add "];

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        let (body, mut seen) = (subject.body(), Vec::new());
        if !body.contains("](") && !body.contains("${CLAUDE_") && !BUNDLED.iter().any(|folder| body.contains(folder)) {
            continue;
        }
        for (span, path) in pointers(cx, subject) {
            let written = &body[span.clone()];
            let leaves_plugin = subject.is_in_plugin()
                && !path.starts_with(&subject.site.root)
                && written.starts_with("${CLAUDE_PLUGIN_ROOT}");
            if seen.contains(&path) || (cx.exists(&path) && !leaves_plugin) || is_illustration(body, &span) {
                continue;
            }
            let (message, mend) = if leaves_plugin {
                (
                    format!("`{written}` is outside the plugin, so an installed copy doesn't have it"),
                    "move the file into the plugin",
                )
            } else {
                (
                    format!("`{written}` doesn't exist, so Claude can't read or run it"),
                    "correct the path, or add the file",
                )
            };
            report.at(subject, &subject.in_body(span), message).help(mend);
            seen.push(path);
        }
    }
}

/// The paths that the body sends Claude to, with where each is written.
fn pointers(cx: &Context, subject: Subject) -> Vec<(Span, PathBuf)> {
    let (body, mut found) = (subject.body(), Vec::new());
    let is_skill = subject.role == Role::Skill;
    let mut push = |start: usize, written: &str, base: &Path, relative: &str| {
        // A path may also be meant from the top of the project or plugin.
        let is_elsewhere = || written == relative && cx.exists(&subject.site.root.join(relative));
        if is_file_name(relative) && !is_elsewhere() {
            found.push((start..start + written.len(), disk::normalise(&base.join(relative.replace("%20", " ")))));
        }
    };
    let mut samples = Vec::new();
    for (event, span) in markdown::events(body) {
        let source = &body[span.clone()];
        match event {
            Event::Start(Tag::Link { dest_url, .. }) if is_skill => {
                let path = dest_url.split('#').next().unwrap_or_default();
                source.rfind(path).inspect(|at| push(span.start + at, path, subject.folder(), path));
            }
            Event::Code(code) if is_skill => {
                let is_bundled = |word: &&str| {
                    // Projects have `scripts/` too, so those count only when the skill has such a folder itself.
                    let is_own = |folder: &&str| {
                        *folder == "references/"
                            || !subject.is_in_plugin() && subject.site.scope != crate::spec::Scope::User
                            || cx.exists(&subject.folder().join(folder))
                    };
                    BUNDLED
                        .iter()
                        .find(|folder| word.trim_start_matches("./").starts_with(**folder))
                        .is_some_and(is_own)
                };
                for word in code.split(' ').take(3).filter(is_bundled) {
                    source.find(word).inspect(|at| push(span.start + at, word, subject.folder(), word));
                }
            }
            Event::Start(Tag::CodeBlock(_))
                if !["bash", "sh", "!"]
                    .iter()
                    .any(|language| source.trim_start_matches(['`', ' ']).starts_with(language)) =>
            {
                samples.push(span)
            }
            _ => {}
        }
    }
    let variables = [
        ("${CLAUDE_SKILL_DIR}/", subject.folder(), is_skill),
        ("${CLAUDE_PLUGIN_ROOT}/", &subject.site.root, subject.is_in_plugin()),
    ];
    for (variable, base, _) in variables.into_iter().filter(|(.., applies)| *applies) {
        for (start, _) in body.match_indices(variable).filter(|(start, _)| !markdown::is_within(&samples, *start)) {
            let rest = &body[start + variable.len()..];
            let relative = rest
                .split(|c: char| c.is_whitespace() || "`\"'),;:#|".contains(c))
                .next()
                .unwrap_or_default()
                .trim_end_matches('.');
            push(start, &body[start..start + variable.len() + relative.len()], base, relative);
        }
    }
    found
}

/// Whether the text is a relative path to one file, with no placeholder in it.
fn is_file_name(text: &str) -> bool {
    let ending = Path::new(text).extension().and_then(|ending| ending.to_str());
    ending.is_some_and(|ending| {
        ending.len() <= 5
            && ending.starts_with(|c: char| c.is_ascii_lowercase())
            && !["com", "org", "io"].contains(&ending)
    }) && !text.starts_with(['/', '~'])
        && !text.contains([':', '$', '{', '<', '[', '*', '…', '?', '@'])
        && !["...", "path/to", "XXX", "NNN", "YYYY", "foo", "your-", "my-"].iter().any(|mark| text.contains(mark))
}

fn is_illustration(body: &str, span: &Span) -> bool {
    let line = crate::text::lines::line_start(body, span.start);
    let before = body[line..span.start].rsplit(['[', '\t']).next_back().unwrap_or_default().to_lowercase();
    NOT_A_POINTER.iter().any(|word| before.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn reads_links_variables_and_bundled_paths() {
        for (given, wanted) in [
            ("Run `python ${CLAUDE_SKILL_DIR}/scripts/a.py`.", "scripts/a.py"),
            ("Read `references/a.md` first.", "references/a.md"),
            ("See [the docs](https://example.com/a.md) and [below](#b).", ""),
            ("Write the result to `assets/out.png`.", ""),
            ("```md\n[a](b.md)\n```", ""),
        ] {
            let found = findings(&RULE, &[(".claude/skills/changelog/SKILL.md", given)]).concat();
            assert!(found.contains(wanted) && found.is_empty() == wanted.is_empty(), "{given}: {found}");
        }
    }
}
