//! A field does nothing where it stands.

use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::claude::facts::fields;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "field-without-effect",
    severity: Severity::Error,
    summary: "A field does nothing where it stands.",
    explanation: "\
`agent` and `background` need `context: fork`. A command file ignores `name` and
`paths`. A plugin's subagent ignores `hooks`, `mcpServers` and `permissionMode`,
and `force-for-plugin` works only in a plugin.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nagent: Explore\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ncontext: fork\nagent: Explore\n---\n\
         List the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            if let Some((severity, cause, mend)) = obstacle(cx, subject, field) {
                report
                    .at(subject, &field.key_span, format!("`{}` {cause}", field.key))
                    .severity(severity)
                    .help(mend);
            }
        }
    }
}

fn obstacle(cx: &Context, subject: Subject, field: &Member) -> Option<(Severity, String, String)> {
    let fields = &subject.frontmatter;
    if let Some((key, values)) = fields::find(subject.role.kind(), &field.key)?.needs {
        let is_met = fields
            .text(key)
            .is_some_and(|value| values.contains(&&*value));
        let needed = format!("{key}: {}", values.join(" or "));
        let cause = format!(
            "does nothing without `{needed}`, so the {} runs in the main conversation",
            subject.role
        );
        let severity = if fields.flag(&field.key) == Some(false) {
            Severity::Warning
        } else {
            Severity::Error
        };
        return (!is_met).then(|| (severity, cause, format!("add `{needed}`, or remove it")));
    }
    let is_memory_off = || {
        settings::effective(cx.setup, &["autoMemoryEnabled"])
            .is_some_and(|(_, node)| node.as_bool() == Some(false))
    };
    let is_renaming = || {
        fields.text("name").is_some_and(|name| {
            !name
                .to_lowercase()
                .replace(' ', "-")
                .ends_with(subject.slug.rsplit(':').next().unwrap_or_default())
        })
    };
    let (severity, cause, mend) = match (subject.role, field.key.as_str()) {
        (Role::Command, "paths") => (
            Severity::Error,
            "is ignored in a command file, which is always listed",
            "make this a skill",
        ),
        (Role::Skill, "paths")
            if subject.is_in_plugin()
                && cx
                    .setup
                    .manifests()
                    .iter()
                    .any(|it| it.site == subject.site) =>
        {
            (
                Severity::Hint,
                "is ignored in a plugin's skill, which is always listed",
                "say in the description which files it is for",
            )
        }
        (Role::Command, "name") if !subject.is_in_plugin() && is_renaming() => (
            Severity::Hint,
            "is ignored in a command file, whose file name gives the command",
            "rename the file, or remove the field",
        ),
        (Role::Agent, "hooks" | "mcpServers" | "permissionMode") if subject.is_in_plugin() => (
            if fields.text(&field.key).as_deref() == Some("default") {
                Severity::Hint
            } else {
                Severity::Error
            },
            "is ignored in a plugin's subagent",
            "use the plugin's own hooks and servers, or keep this subagent in `.claude/agents`",
        ),
        (Role::Agent, "memory") if is_memory_off() => (
            Severity::Warning,
            "does nothing while `autoMemoryEnabled` is false",
            "remove one of the two",
        ),
        (Role::Style, "force-for-plugin")
            if !subject.is_in_plugin()
                && fields.flag(&field.key) == Some(true)
                && settings::effective(cx.setup, &["outputStyle"]).is_none() =>
        {
            (
                Severity::Error,
                "works only in a plugin, so this style isn't applied",
                "select it with `outputStyle` in settings",
            )
        }
        _ => return None,
    };
    Some((severity, cause.to_owned(), mend.to_owned()))
}
