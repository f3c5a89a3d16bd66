//! With `--client-version`: a file needs a later Claude Code.

use crate::check::rules::prelude::*;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Version, fields, plugin};
use crate::claude::project::Layout;
use crate::format::frontmatter::State;

pub const RULE: Rule = Rule {
    name: "newer-than-client",
    severity: Severity::Error,
    summary: "With `--client-version`: a file needs a later Claude Code.",
    explanation: "\
An older client ignores a field that it doesn't have yet. Before 2.1.218 it also
takes only `true` and `false` for a boolean, and before 2.1.277 it doesn't read
AGENTS.md.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ndisallowed-tools: Bash\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

const PROJECT_DIR: Version = Version(2, 1, 196);
const LOOSE_BOOLEANS: Version = Version(2, 1, 218);
const AGENTS_MD: Version = Version(2, 1, 277);
/// The last release that is known not to repair a file with CRLF line endings.
const NO_CRLF_REPAIR: Version = Version(2, 1, 240);

fn check(cx: &Context, report: &mut Report) {
    let Some(client) = cx.options.client_version else {
        return;
    };
    let mut lacks = |source: Source, span, what: &str, since: Version| {
        if client < since {
            let message = format!("Claude Code {client} ignores {what}, which arrived in {since}");
            report
                .at(source, &span, message)
                .help(format!("do without it, or require {since}"));
        }
    };
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            let Some(known) = fields::find(subject.role.kind(), &field.key) else {
                continue;
            };
            if let Some(since) = known.since {
                lacks(
                    subject.into(),
                    field.key_span.clone(),
                    &format!("`{}`", field.key),
                    since,
                );
            }
            let is_loose = |text: String| {
                !["true", "false"].contains(&&*text)
                    && subject.frontmatter.flag(&field.key).is_some()
            };
            if known.value_type == Type::Bool
                && subject.frontmatter.text(&field.key).is_some_and(is_loose)
            {
                lacks(
                    subject.into(),
                    field.node.span.clone(),
                    "this spelling of a boolean",
                    LOOSE_BOOLEANS,
                );
            }
        }
        let variable = "${CLAUDE_PROJECT_DIR}";
        if let Some(at) = subject
            .body()
            .find(variable)
            .filter(|_| Role::INVOCABLE.contains(&subject.role))
        {
            lacks(
                subject.into(),
                subject.in_body(at..at + variable.len()),
                &format!("`{variable}` in a skill"),
                PROJECT_DIR,
            );
        }
    }
    for manifest in cx.setup.manifests() {
        for (key, since) in plugin::MANIFEST_KEYS
            .iter()
            .filter_map(|key| Some((key.name, key.since?)))
        {
            if let Some(node) = manifest.at(&[key]) {
                lacks(
                    manifest.into(),
                    node.span.clone(),
                    &format!("`{key}`"),
                    since,
                );
            }
        }
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        let path = site.root.join("AGENTS.md");
        if cx.exists(&path)
            && !["CLAUDE.md", ".claude/CLAUDE.md"]
                .iter()
                .any(|name| cx.exists(&site.root.join(name)))
        {
            lacks(
                Source {
                    path: &path,
                    text: &cx.text(&path),
                },
                0..0,
                "AGENTS.md",
                AGENTS_MD,
            );
        }
    }
    for subject in cx.subjects(Role::ALL).filter(|_| client <= NO_CRLF_REPAIR) {
        if subject.frontmatter.state == State::Repaired && subject.text.contains("\r\n") {
            let message = format!(
                "release {client} can't repair YAML with CRLF line endings, so {}",
                subject.fate_without_fields()
            );
            report
                .at(subject, &subject.span_of_key(&["description"]), message)
                .help("quote values that hold `: ` or brackets");
        }
    }
}
