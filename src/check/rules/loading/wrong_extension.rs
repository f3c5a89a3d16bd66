//! A subagent, command, rule or output style doesn't end in `.md`.

use super::is_documentation;
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::claude::project::Layout;

pub const RULE: Rule = Rule {
    name: "wrong-extension",
    severity: Severity::Error,
    summary: "A subagent, command, rule or output style doesn't end in `.md`.",
    explanation: "\
Claude Code reads only files that end in `.md`, in lower case, from these
folders. Cursor's `.mdc` rules, Gemini's `.toml` commands and subagents written
as YAML or JSON are passed over.",
    bad: &[file(".claude/rules/api.mdc", "Validate every request.\n")],
    good: &[file(".claude/rules/api.md", "Validate every request.\n")],
    check,
};

const FOLDERS: &[(&str, Role)] = &[
    ("agents", Role::Agent),
    ("commands", Role::Command),
    ("rules", Role::Rule),
    ("output-styles", Role::Style),
];
/// Endings of files that only need renaming.
const PROSE: &[&str] = &["md", "mdc", "mdx", "markdown", "txt", ""];
const DATA: &[&str] = &["yaml", "yml", "json", "toml"];
/// What Codex reads from a skill's `agents/`.
const CODEX_METADATA: &str = "openai.yaml";

fn check(cx: &Context, report: &mut Report) {
    for (site, (folder, role)) in cx
        .sites()
        .flat_map(|site| FOLDERS.iter().map(move |folder| (site, folder)))
    {
        if site.layout == Layout::Plugin && *role == Role::Rule {
            continue;
        }
        for path in cx.setup.files.walk(&site.setup_folder().join(folder)) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let ending = path
                .extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_prose = PROSE.contains(&&*ending);
            if name.ends_with(".md")
                || name == CODEX_METADATA
                || name.starts_with('.')
                || is_documentation(&path)
                || !(is_prose || DATA.contains(&&*ending))
            {
                continue;
            }
            let stem = path.with_extension("");
            let meant = if stem.extension().is_some_and(|inner| inner == "md") {
                stem
            } else {
                path.with_extension("md")
            };
            let text = cx.text(&path);
            let is_definition = if is_prose {
                !text.starts_with("#!")
            } else {
                text.contains("description") && (text.contains("prompt") || text.contains("tools"))
            };
            let is_material = || {
                role.documents(cx.setup)
                    .iter()
                    .any(|document| document.text.contains(&*name))
            };
            if !is_definition || cx.exists(&meant) || is_material() {
                continue;
            }
            let found = report.file(
                &path,
                format!(
                    "Claude Code reads only `.md` files in `{folder}/`, \
                     so it never loads this {role}"
                ),
            );
            if is_prose {
                found
                    .help(format!("rename it to {}", cx.show(&meant)))
                    .fix(Fix::move_to(meant).waking_if(could_wake(&text)));
            } else {
                let is_anothers = cx.serves_other_products(site);
                found
                    .severity(if is_anothers {
                        Severity::Hint
                    } else {
                        Severity::Warning
                    })
                    .help("write it as Markdown with frontmatter");
            }
        }
    }
}
