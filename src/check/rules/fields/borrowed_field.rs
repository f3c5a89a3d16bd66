//! A field belongs to another kind of file, or to another product.

use self::Mend::{Advice, Rename, Use};
use super::{consequence, fold, rename, slip_for};
use crate::check::rules::prelude::*;
use crate::claude::facts::fields;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "borrowed-field",
    severity: Severity::Error,
    summary: "A field belongs to another kind of file, or to another product.",
    explanation: "\
Each kind of file has its own fields. A subagent with `allowed-tools` has every
tool, since its field is `tools`. A rule with Cursor's `globs` or Copilot's
`applyTo` loads in every session, since its field is `paths`.",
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
pub(super) enum Mend {
    /// This field takes the same value.
    Rename(&'static str),
    /// This field does the job, with another value.
    Use(&'static str),
    Advice(&'static str),
}

/// The roles that borrow, their keys in lower case without separators, and the mend.
type Borrowed = (&'static [Role], &'static [&'static str], Mend);

const SKILL: &[Role] = Role::INVOCABLE;
const AGENT: &[Role] = &[Role::Agent];
const RULES: &[Role] = &[Role::Rule];

#[rustfmt::skip]
const BORROWED: &[Borrowed] = &[
    (AGENT, &["allowedtools", "allowtools", "availabletools"], Rename("tools")),
    (AGENT, &["deniedtools", "denytools", "blockedtools", "disabledtools", "excludetools",
        "excludedtools"], Rename("disallowedTools")),
    (AGENT, &["maxsteps", "maxiterations", "turns"], Rename("maxTurns")),
    (AGENT, &["mcp", "mcps"], Rename("mcpServers")),
    (AGENT, &["whentouse"], Use("description")),
    (AGENT, &["readonly", "permission", "permissions", "sandboxmode"], Use("disallowedTools")),
    (AGENT, &["isbackground", "runinbackground"], Rename("background")),
    (AGENT, &["worktree"], Use("isolation")),
    (AGENT, &["prompt", "systemprompt", "instructions"],
        Advice("write the system prompt below the frontmatter")),
    (AGENT, &["temperature", "topp", "maxtokens", "timeout"],
        Advice("remove it; `model`, `effort` and `maxTurns` are the controls there are")),
    (AGENT, &["disablemodelinvocation", "userinvocable", "argumenthint", "paths", "context",
        "proactive"], Advice("remove it, or make this a skill with `context: fork`")),
    (&[Role::Skill, Role::Command, Role::Agent], &["reasoningeffort", "effortlevel", "thinking"],
        Use("effort")),
    (SKILL, &["tools"], Use("allowed-tools")),
    (SKILL, &["deniedtools", "denytools", "blockedtools", "excludetools"],
        Rename("disallowed-tools")),
    (SKILL, &["trigger", "triggers", "triggerphrases", "triggerkeywords", "when", "usewhen",
        "activation"], Use("when_to_use")),
    (SKILL, &["autoinvoke", "autotrigger", "autoactivate", "modelinvocable", "modelinvocation",
        "manual", "useronly", "disableautoinvocation", "hidefromslashcommandtool"],
        Use("disable-model-invocation")),
    (SKILL, &["hidden", "invocable"], Use("user-invocable")),
    (SKILL, &["args", "argshint", "arghint"], Use("argument-hint")),
    (SKILL, &["fork", "subagent"], Use("context")),
    (SKILL, &["subagenttype"], Rename("agent")),
    (SKILL, &["permissionmode", "maxturns", "mcpservers", "isolation", "memory", "skills"],
        Advice("put it in a subagent, and name that in `agent` with `context: fork`")),
    (&[Role::Skill], &["alwaysapply"], Advice("make this a rule, which loads in every session")),
    (&[Role::Rule, Role::Skill], &["globs", "glob", "applyto", "appliesto", "filepatterns",
        "filepattern", "filematchpattern"], Rename("paths")),
    (RULES, &["files", "include", "includes", "pattern", "patterns", "match"], Rename("paths")),
    (RULES, &["exclude", "excludes", "excludepaths", "ignore"],
        Advice("name only the paths to include")),
    (RULES, &["alwaysapply", "trigger", "inclusion", "enabled", "disabled"], Use("paths")),
    (&[Role::Rule, Role::Style], &["allowedtools", "disallowedtools", "tools", "model", "hooks"],
        Advice("put it in a skill, a subagent or settings")),
    (&[Role::Style], &["paths", "globs"], Advice("make this a rule")),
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
                && let Some(mend) = mend_for(subject.role, &field.key)
                && slip_for(subject, &field.key).is_none()
            {
                describe(report, subject, field, mend);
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
    for Member { key, .. } in metadata.node.members() {
        if NESTED.contains(&key.as_str()) && skill.field(key).is_none() {
            let message =
                format!("Claude Code reads nothing under `metadata`, so this `{key}` is ignored");
            report
                .at(skill, &skill.span_of(metadata, key), message)
                .severity(Severity::Warning)
                .help("move it to the top level");
        }
    }
}

pub(super) fn mend_for(role: Role, key: &str) -> Option<Mend> {
    let key = fold(key);
    BORROWED
        .iter()
        .find(|(roles, keys, _)| roles.contains(&role) && keys.contains(&&*key))
        .map(|(.., mend)| *mend)
}

fn describe(report: &mut Report, subject: Subject, field: &Member, mend: Mend) {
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
    let is_blank = subject
        .frontmatter
        .list(key)
        .is_some_and(|items| items.is_empty())
        && !field.node.is_map();
    let is_always = role == Role::Rule
        && (subject.frontmatter.flag("alwaysApply") == Some(true)
            || matches!(subject.written(field), "always" | "always_on"));
    let is_moot = is_blank || (is_always && subject.field("paths").is_none());
    match mend {
        // The file is shared with another product, and says the same thing to both.
        Mend::Rename(meant) | Mend::Use(meant)
            if is_moot
                || (subject.field(meant).is_some() && meant != "description" && !is_always) =>
        {
            found.severity(Severity::Hint)
        }
        Mend::Rename(meant) => found.fix(rename(subject, field, meant)),
        _ if is_moot => found.severity(Severity::Hint),
        Mend::Use(_) | Mend::Advice(_) => found.severity(Severity::Warning),
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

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
}
