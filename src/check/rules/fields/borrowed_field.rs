//! A field belongs to another kind of file, or to another product.

use self::Harm::{Always, Never, When};
use self::Mend::{Advice, Rename, Use};
use super::{consequence, fold, rename, slip_for};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Kind, Tool, fields, tools};
use crate::claude::project::Layout;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "borrowed-field",
    severity: Severity::Error,
    summary: "A field belongs to another kind of file, or to another product.",
    explanation: "\
Each kind of file has its own fields. A subagent with `allowed-tools` has every
tool, since its field is `tools`. A rule with Cursor's `globs` or Copilot's
`applyTo` loads in every session, since its field is `paths`. A field whose
loss does no harm is only a hint.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\nallowed-tools: Read, Grep\n---\n\
         Review the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read, Grep\n---\n\
         Review the diff.\n",
    )],
    check,
};

/// What to do about a borrowed field.
#[derive(Clone, Copy)]
enum Mend {
    /// This field takes the same value.
    Rename(&'static str),
    /// This field does the job, with another value.
    Use(&'static str),
    Advice(&'static str),
}

/// When it matters that a borrowed field is ignored.
#[derive(Clone, Copy)]
enum Harm {
    Always,
    /// Unless it is a switch in the other position, which is what the client does anyway.
    When(bool),
    Never,
}

/// The roles that borrow, their keys in lower case without separators, the mend and the harm.
type Borrowed = (&'static [Role], &'static [&'static str], Mend, Harm);

const SKILL: &[Role] = Role::INVOCABLE;
const AGENT: &[Role] = &[Role::Agent];
const RULES: &[Role] = &[Role::Rule];
const ANY_PROMPT: &[Role] = &[Role::Skill, Role::Command, Role::Agent];
const GLOBS: &[&str] = &[
    "globs",
    "glob",
    "applyto",
    "appliesto",
    "filepatterns",
    "filepattern",
    "filematchpattern",
];

const MAKE_A_SKILL: Mend = Advice("remove it, or make this a skill with `context: fork`");
const USE_A_SUBAGENT: Mend =
    Advice("put it in a subagent, and name that in `agent` with `context: fork`");
const MOVE_IT: Mend = Advice("put it in a skill, a subagent or settings");

#[rustfmt::skip]
const BORROWED: &[Borrowed] = &[
    (AGENT, &["allowedtools", "allowtools", "availabletools"], Rename("tools"), Always),
    (AGENT, &["deniedtools", "denytools", "blockedtools", "disabledtools", "excludetools",
        "excludedtools"], Rename("disallowedTools"), Always),
    (AGENT, &["maxsteps", "turns"], Rename("maxTurns"), Always),
    (AGENT, &["maxiterations"], Use("maxTurns"), Never),
    (AGENT, &["mcp", "mcps"], Use("mcpServers"), Never),
    (AGENT, &["whentouse"], Use("description"), Always),
    (AGENT, &["readonly", "permission", "permissions", "sandboxmode"], Use("disallowedTools"),
        When(true)),
    (AGENT, &["isbackground", "runinbackground"], Rename("background"), When(true)),
    (AGENT, &["worktree"], Use("isolation"), When(true)),
    (AGENT, &["prompt", "systemprompt", "instructions"],
        Advice("write the system prompt below the frontmatter"), Always),
    (AGENT, &["temperature", "topp", "maxtokens", "timeout"],
        Advice("remove it; `model`, `effort` and `maxTurns` are the controls there are"), Never),
    (AGENT, &["disablemodelinvocation"], MAKE_A_SKILL, When(true)),
    (AGENT, &["userinvocable", "argumenthint", "paths", "context", "proactive"], MAKE_A_SKILL,
        Never),
    (ANY_PROMPT, &["reasoningeffort", "effortlevel"], Use("effort"), Always),
    (ANY_PROMPT, &["thinking"], Use("effort"), Never),
    (SKILL, &["tools"], Use("allowed-tools"), Always),
    (SKILL, &["deniedtools", "denytools", "blockedtools", "excludetools"],
        Rename("disallowed-tools"), Always),
    (SKILL, &["trigger", "triggers", "triggerphrases", "triggerkeywords", "when", "usewhen"],
        Use("when_to_use"), Always),
    (SKILL, &["activation"], Use("when_to_use"), Never),
    (SKILL, &["autoinvoke", "autotrigger", "autoactivate", "modelinvocable", "modelinvocation"],
        Use("disable-model-invocation"), When(false)),
    (SKILL, &["manual", "useronly", "disableautoinvocation", "hidefromslashcommandtool"],
        Use("disable-model-invocation"), When(true)),
    (SKILL, &["hidden"], Use("user-invocable"), When(true)),
    (SKILL, &["invocable"], Use("user-invocable"), When(false)),
    (SKILL, &["args", "argshint", "arghint"], Use("argument-hint"), Never),
    (SKILL, &["fork", "subagent"], Use("context"), When(true)),
    (SKILL, &["subagenttype"], Rename("agent"), Always),
    (SKILL, &["permissionmode", "maxturns", "isolation"], USE_A_SUBAGENT, Always),
    (SKILL, &["mcpservers", "memory", "skills"], USE_A_SUBAGENT, Never),
    (&[Role::Skill], &["alwaysapply"], Advice("make this a rule, which loads in every session"),
        When(true)),
    (RULES, GLOBS, Rename("paths"), Always),
    (&[Role::Skill], GLOBS, Use("paths"), Never),
    (RULES, &["files", "include", "includes", "pattern", "patterns", "match"], Rename("paths"),
        Always),
    (RULES, &["exclude", "excludes", "excludepaths", "ignore"],
        Advice("name only the paths to include"), Always),
    (RULES, &["alwaysapply", "trigger", "inclusion", "enabled"], Use("paths"), When(false)),
    (RULES, &["disabled"], Use("paths"), When(true)),
    (&[Role::Rule, Role::Style], &["disallowedtools", "hooks"], MOVE_IT, Always),
    (&[Role::Rule, Role::Style], &["allowedtools", "tools", "model"], MOVE_IT, Never),
    (&[Role::Style], &["paths", "globs"], Advice("make this a rule"), Always),
];

/// Fields of a skill that people put under `metadata`, where other products keep theirs.
const NESTED: &[&str] = &[
    "disable-model-invocation",
    "user-invocable",
    "allowed-tools",
    "paths",
];

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            if fields::find(subject.role.kind(), &field.key).is_none()
                && let Some((.., mend, harm)) = row_for(subject.role, &field.key)
                && slip_for(subject, &field.key).is_none()
            {
                describe(report, subject, field, *mend, *harm);
            }
        }
        if subject.role == Role::Skill
            && let Some(metadata) = subject.field("metadata")
        {
            check_metadata(report, subject, metadata);
        }
    }
}

fn check_metadata(report: &mut Report, skill: Subject, metadata: &Member) {
    for Member { key, node, .. } in metadata.node.members() {
        let default = fields::find(Kind::Skill, key).and_then(|known| known.default);
        let flag = node.as_bool().map(|flag| flag.to_string());
        let is_default = default.is_some() && default == flag.as_deref().or(node.as_str());
        if NESTED.contains(&key.as_str()) && skill.field(key).is_none() && !is_default {
            let message =
                format!("Claude Code reads nothing under `metadata`, so this `{key}` is ignored");
            report
                .at(skill, &skill.span_of(metadata, key), message)
                .severity(Severity::Warning)
                .help("move it to the top level");
        }
    }
}

pub(super) fn is_borrowed(role: Role, key: &str) -> bool {
    row_for(role, key).is_some()
}

fn row_for(role: Role, key: &str) -> Option<&'static Borrowed> {
    let key = fold(key);
    BORROWED
        .iter()
        .find(|(roles, keys, ..)| roles.contains(&role) && keys.contains(&&*key))
}

fn describe(report: &mut Report, subject: Subject, field: &Member, mend: Mend, harm: Harm) {
    let key = &field.key;
    let role = subject.role;
    let (effect, help) = match mend {
        Mend::Rename(meant) => (
            consequence(subject, meant),
            format!("rename it to `{meant}`"),
        ),
        Mend::Use("allowed-tools") => (
            ", which keeps every tool",
            "`allowed-tools` pre-approves tools, and `disallowed-tools` removes them".to_owned(),
        ),
        Mend::Use(meant) => (
            consequence(subject, meant),
            format!("use `{meant}` instead"),
        ),
        Mend::Advice(advice) => ("", advice.to_owned()),
    };
    let found = report.at(
        subject,
        &field.key_span,
        format!("Claude Code ignores `{key}` in this {role}{effect}"),
    );
    found.help(help);
    match mend {
        _ if is_harmless(subject, field, mend, harm) => found.severity(Severity::Hint),
        Mend::Rename(meant) => found.fix(rename(subject, field, meant)),
        Mend::Use(_) | Mend::Advice(_) => found.severity(Severity::Warning),
    };
}

/// Whether the file does what its author meant all the same.
fn is_harmless(subject: Subject, field: &Member, mend: Mend, harm: Harm) -> bool {
    let fields = &subject.frontmatter;
    let items = fields.list(&field.key).unwrap_or_default();
    if items.is_empty() && !field.node.is_map() {
        return true;
    }
    let is_always = subject.role == Role::Rule
        && (fields.flag("alwaysApply") == Some(true)
            || matches!(subject.written(field), "always" | "always_on"));
    if is_always {
        let paths = fields.list("paths");
        return paths.is_none_or(|paths| paths.iter().any(|it| it == "**" || it == "**/*"));
    }
    let is_moot = match harm {
        Always => false,
        When(position) => fields.flag(&field.key) == Some(!position),
        Never => true,
    };
    match mend {
        _ if is_moot => true,
        // The file is shared with another product, and says the same thing to both.
        Rename(meant) | Use(meant) if meant != "description" && subject.field(meant).is_some() => {
            true
        }
        Use("allowed-tools") => !is_read_only_list(&items),
        Use("disallowedTools") => subject.field("tools").is_some(),
        // Published skills carry triggers for other products, and for their own hooks.
        Use("when_to_use") => subject.site.layout != Layout::Project || field.node.is_map(),
        _ => false,
    }
}

/// Whether the list names Claude Code's tools, and none that can change a file.
fn is_read_only_list(items: &[String]) -> bool {
    let named: Vec<_> = items
        .iter()
        .flat_map(|item| item.split(' '))
        .filter_map(|rule| Tool::find(tools::name_of(rule)))
        .collect();
    !named.is_empty() && !named.iter().any(|it| *it == Tool::Bash || it.is_editing())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::{assert_finding, findings};

    #[test]
    fn a_field_that_changes_nothing_is_only_a_hint() {
        for (given, wanted) in [
            (
                "globs: \"*.ts\"",
                "error: Claude Code ignores `globs` in this rule, so it loads in every session",
            ),
            ("globs: \"*.ts\"\npaths: \"*.ts\"", "hint"),
            ("alwaysApply: true", "hint"),
            ("alwaysApply: false", "warning"),
            ("description: API", ""),
        ] {
            let found = findings(
                &RULE,
                &[(".claude/rules/api.md", &format!("---\n{given}\n---\n"))],
            )
            .concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }

    #[test]
    fn a_foreign_field_in_a_skill_is_an_alarm_only_if_its_loss_does_harm() {
        for (given, wanted) in [
            ("alwaysApply: false", "hint"),
            ("alwaysApply: true", "warning"),
            ("auto_invoke: true", "hint"),
            ("auto_invoke: false", "warning"),
            ("tools: Read, Grep", "warning"),
            ("tools: Read, Write, Bash", "hint"),
            ("thinking: auto", "hint"),
        ] {
            let text = format!("---\n{given}\n---\n");
            assert_finding(&RULE, &[(".claude/skills/a/SKILL.md", &text)], wanted);
        }
    }
}
