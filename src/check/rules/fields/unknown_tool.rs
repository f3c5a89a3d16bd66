//! A list of tools names one that Claude Code doesn't have.

use crate::check::Diagnostic;
use crate::check::rules::prelude::*;
use crate::check::rules::tool_names;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Tool, fields, tools};
use crate::format::spelling;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "unknown-tool",
    severity: Severity::Error,
    summary: "A list of tools names one that Claude Code doesn't have.",
    explanation: "\
Tool names are case-sensitive, and an unknown one is dropped. A subagent none of
whose tools resolve can't start. A server's tool is written `mcp__SERVER__TOOL`.
A name that merely looks new is a hint, and so is one whose loss costs nothing,
such as a retired tool beside its successor.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: read, Grep\n---\n\
         Review the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read, Grep\n---\n\
         Review the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        let lists = fields::of(subject.role.kind())
            .iter()
            .filter(|field| field.value_type == Type::Tools);
        for field in lists.filter_map(|list| subject.field(list.key)) {
            check_list(report, subject, field);
        }
    }
}

fn check_list(report: &mut Report, subject: Subject, field: &Member) {
    let listed = subject.frontmatter.words(&field.key).unwrap_or_default();
    let names: Vec<_> = listed
        .iter()
        .map(|rule| tools::name_of(rule).trim_matches(['[', ']', '"', '\'']))
        .take_while(|name| *name != "#")
        .collect();
    let is_grant = !field.key.starts_with("dis");
    if let Some(rule) = listed
        .iter()
        .find(|rule| rule.contains('(') && !rule.contains(')'))
    {
        let message = format!(
            "`{}(` is never closed, so it and the tools after it match nothing",
            tools::name_of(rule)
        );
        report
            .at(subject, &subject.span_of(field, rule), message)
            .help("add the `)`");
    }
    let effect = match field.key.as_str() {
        "tools" if !names.iter().any(|name| tools::is_known(name)) => {
            "the subagent has no tool and can't start"
        }
        "tools" => "the subagent goes without",
        _ if is_grant => "nothing is granted",
        _ => "nothing is taken away",
    };
    // A lost grant costs one question, and a subagent with Bash can do the job without the tool.
    let is_dispensable = match field.key.as_str() {
        "tools" => names.contains(&Tool::Bash.name()),
        _ => is_grant && names.iter().any(|name| tools::is_known(name)),
    };
    let mut retired = Vec::new();
    let mut strange = Vec::new();
    for name in names
        .iter()
        .copied()
        .filter(|name| !tools::is_known(name) && !name.is_empty())
    {
        let slip = spelling::nearest(name, Tool::names());
        match (
            tools::successors(name),
            slip.or_else(|| tool_names::own_name(name)),
        ) {
            (Some(new), _)
                if new.is_empty()
                    || is_dispensable
                    || new.iter().any(|tool| names.contains(&tool.name())) =>
            {
                retired.push(name)
            }
            (Some(new), _) => {
                let message = format!("Claude Code no longer has `{name}`, so {effect}");
                report
                    .at(subject, &subject.span_of(field, name), message)
                    .severity(Severity::Warning)
                    .help(format!("write `{}`", new[0]));
            }
            (None, Some(meant)) => {
                let span = subject.span_of(field, name);
                let fix = (slip.is_some() && span != field.key_span)
                    .then(|| Fix::replace(&span, meant).waking_if(is_grant));
                report
                    .at(
                        subject,
                        &span,
                        format!("Claude Code has no tool `{name}`, so {effect}"),
                    )
                    .help(format!("write `{meant}`"))
                    .fix(fix);
            }
            (None, None) => strange.push(name),
        }
    }
    if let Some(first) = retired.first() {
        let message = format!("Claude Code no longer has `{}`", retired.join("`, `"));
        report
            .at(subject, &subject.span_of(field, first), message)
            .severity(Severity::Hint)
            .help("remove it");
    }
    if !strange.is_empty() {
        let severity = strange_severity(&strange, &names, is_dispensable);
        report_strange(report, subject, field, &strange, effect).severity(severity);
    }
}

fn strange_severity(strange: &[&str], listed: &[&str], is_dispensable: bool) -> Severity {
    let may_be_new = |name: &&str| {
        name.starts_with(char::is_uppercase)
            && name.chars().all(char::is_alphanumeric)
            && *name != "All"
    };
    let are_new = strange.iter().all(may_be_new);
    let has_known = listed.iter().any(|name| tools::is_known(name));
    if strange.iter().any(|name| name.starts_with("mcp")) {
        Severity::Error
    } else if is_dispensable || (are_new && has_known) {
        Severity::Hint
    } else if are_new {
        Severity::Warning
    } else {
        Severity::Error
    }
}

fn report_strange<'r>(
    report: &'r mut Report,
    subject: Subject,
    field: &Member,
    strange: &[&str],
    effect: &str,
) -> &'r mut Diagnostic {
    let first = strange[0];
    let mend = if first.eq_ignore_ascii_case("all") {
        "leave the field out for every tool"
    } else {
        "use a built-in tool's name, `Bash(PROGRAM *)` or `mcp__SERVER__TOOL`"
    };
    let names = strange.join("`, `");
    let message = format!("Claude Code has no tool `{names}`, so {effect}");
    report
        .at(subject, &subject.span_of(field, first), message)
        .help(mend)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn grades_by_certainty() {
        for (given, wanted) in [
            ("all", "can't start"),
            ("Read, editFiles", "error"),
            ("Read, Hologram", "hint"),
            ("Hologram", "warning"),
            ("Edit, MultiEdit", "hint"),
            ("Read, Bash, docker", "hint"),
            ("Read, MultiEdit", "warning"),
            ("Read, Bash(git add *", "never closed"),
            ("Read Agent(a, b) mcp__x__*", ""),
        ] {
            let found = findings(
                &RULE,
                &[(
                    ".claude/agents/reviewer.md",
                    &format!("---\nname: a\ndescription: b\ntools: {given}\n---\n"),
                )],
            )
            .concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }
}
