//! With `--client-version`: a file needs a later Claude Code.

use crate::check::rules::prelude::*;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Version, fields, plugin};
use crate::claude::project::Layout;
use crate::format::Span;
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

/// Reports what one release lacks.
struct Older<'r, 'a> {
    client: Version,
    report: &'r mut Report<'a>,
}

fn check(cx: &Context, report: &mut Report) {
    let Some(client) = cx.options.client_version else {
        return;
    };
    let mut older = Older { client, report };
    for subject in cx.subjects(Role::ALL) {
        older.check_fields(subject);
        older.check_body(subject);
        older.check_line_endings(subject);
    }
    for manifest in cx.setup.manifests() {
        for key in plugin::MANIFEST_KEYS {
            if let Some(since) = key.since
                && let Some(node) = manifest.at(&[key.name])
            {
                older.lacks(
                    manifest.into(),
                    &node.span,
                    &format!("`{}`", key.name),
                    since,
                );
            }
        }
    }
    for site in cx.sites().filter(|site| site.layout == Layout::Project) {
        let has = |name: &str| cx.exists(&site.root.join(name));
        if has("AGENTS.md") && !has("CLAUDE.md") && !has(".claude/CLAUDE.md") {
            let path = &site.root.join("AGENTS.md");
            let text = &cx.text(path);
            older.lacks(Source { path, text }, &(0..0), "AGENTS.md", AGENTS_MD);
        }
    }
}

impl Older<'_, '_> {
    fn lacks(&mut self, source: Source, span: &Span, what: &str, since: Version) {
        let client = self.client;
        if client < since {
            let message = format!("Claude Code {client} ignores {what}, which arrived in {since}");
            self.report
                .at(source, span, message)
                .help(format!("do without it, or require {since}"));
        }
    }

    fn check_fields(&mut self, subject: Subject) {
        for field in subject.fields() {
            let key = &field.key;
            let Some(known) = fields::find(subject.role.kind(), key) else {
                continue;
            };
            if let Some(since) = known.since {
                self.lacks(subject.into(), &field.key_span, &format!("`{key}`"), since);
            }
            if known.value_type == Type::Bool
                && subject.frontmatter.flag(key).is_some()
                && !matches!(
                    subject.frontmatter.text(key).as_deref(),
                    None | Some("true" | "false")
                )
            {
                let what = "this spelling of a boolean";
                self.lacks(subject.into(), &field.node.span, what, LOOSE_BOOLEANS);
            }
        }
    }

    fn check_body(&mut self, subject: Subject) {
        let variable = "${CLAUDE_PROJECT_DIR}";
        if Role::INVOCABLE.contains(&subject.role)
            && let Some(start) = subject.body().find(variable)
        {
            let span = subject.in_body(start..start + variable.len());
            let what = format!("`{variable}` in a skill");
            self.lacks(subject.into(), &span, &what, PROJECT_DIR);
        }
    }

    fn check_line_endings(&mut self, subject: Subject) {
        let needs_repair = subject.frontmatter.state == State::Repaired;
        if self.client <= NO_CRLF_REPAIR && needs_repair && subject.text.contains("\r\n") {
            let message = format!(
                "release {} can't repair YAML with CRLF line endings, so {}",
                self.client,
                subject.fate_without_fields()
            );
            self.report
                .at(subject, &subject.span_of_key(&["description"]), message)
                .help("quote values that hold `: ` or brackets");
        }
    }
}
