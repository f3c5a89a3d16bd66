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
    let names = listed
        .iter()
        .map(|rule| tools::name_of(rule).trim_matches(['[', ']', '"', '\'']))
        .take_while(|name| *name != "#")
        .collect();
    let list = List {
        subject,
        field,
        names,
    };
    let is_unclosed = |rule: &&String| rule.contains('(') && !rule.contains(')');
    if let Some(rule) = listed.iter().find(is_unclosed) {
        let name = tools::name_of(rule);
        let message =
            format!("`{name}(` is never closed, so it and the tools after it match nothing");
        list.report(report, rule, message).help("add the `)`");
    }
    let mut retired = Vec::new();
    let mut strange = Vec::new();
    for &name in &list.names {
        if tools::is_known(name) || name.is_empty() {
            continue;
        }
        match tools::successors(name) {
            Some([successor, ..]) if !list.does_without(name) => {
                let message = format!("Claude Code no longer has `{name}`, so {}", list.effect());
                list.report(report, name, message)
                    .severity(Severity::Warning)
                    .help(format!("write `{successor}`"));
            }
            Some(_) => retired.push(name),
            None if list.report_slip(report, name) => {}
            None => strange.push(name),
        }
    }
    if let Some(first) = retired.first() {
        let message = format!("Claude Code no longer has `{}`", retired.join("`, `"));
        list.report(report, first, message)
            .severity(Severity::Hint)
            .help("remove it");
    }
    list.report_strange(report, &strange);
}

/// One field that lists tools.
struct List<'a> {
    subject: Subject<'a>,
    field: &'a Member,
    names: Vec<&'a str>,
}

impl List<'_> {
    fn is_grant(&self) -> bool {
        !self.field.key.starts_with("dis")
    }

    fn has_known(&self) -> bool {
        self.names.iter().any(|name| tools::is_known(name))
    }

    /// What follows from a name that is dropped.
    fn effect(&self) -> &'static str {
        match self.field.key.as_str() {
            "tools" if !self.has_known() => "the subagent has no tool and can't start",
            "tools" => "the subagent goes without",
            _ if self.is_grant() => "nothing is granted",
            _ => "nothing is taken away",
        }
    }

    /// A lost grant costs one question, and a subagent with Bash can do the job without the tool.
    fn can_spare_one(&self) -> bool {
        match self.field.key.as_str() {
            "tools" => self.names.contains(&Tool::Bash.name()),
            _ => self.is_grant() && self.has_known(),
        }
    }

    fn does_without(&self, retired: &str) -> bool {
        let successors = tools::successors(retired).unwrap_or_default();
        self.can_spare_one() || successors.iter().any(|it| self.names.contains(&it.name()))
    }

    fn report<'r>(
        &self,
        report: &'r mut Report,
        item: &str,
        message: String,
    ) -> &'r mut Diagnostic {
        report.at(
            self.subject,
            &self.subject.span_of(self.field, item),
            message,
        )
    }

    /// Reports a name that is a slip or another product's word for a tool, and says whether it is.
    fn report_slip(&self, report: &mut Report, name: &str) -> bool {
        let slip = spelling::nearest(name, Tool::names());
        let Some(meant) = slip.or_else(|| tool_names::own_name(name)) else {
            return false;
        };
        let message = format!("Claude Code has no tool `{name}`, so {}", self.effect());
        let found = self.report(report, name, message);
        if self.names.contains(&meant) {
            found.severity(Severity::Hint).help("remove it");
            return true;
        }
        found.help(format!("write `{meant}`"));
        let span = self.subject.span_of(self.field, name);
        if slip.is_some() && span != self.field.key_span {
            found.fix(Fix::replace(&span, meant).waking_if(self.is_grant()));
        }
        true
    }

    fn report_strange(&self, report: &mut Report, strange: &[&str]) {
        let Some(first) = strange.first() else {
            return;
        };
        let may_be_new = strange.iter().all(|name| {
            name.starts_with(char::is_uppercase)
                && name.chars().all(char::is_alphanumeric)
                && *name != "All"
        });
        let severity = if strange.iter().any(|name| name.starts_with("mcp")) {
            Severity::Error
        } else if self.can_spare_one() || (may_be_new && self.has_known()) {
            Severity::Hint
        } else if may_be_new {
            Severity::Warning
        } else {
            Severity::Error
        };
        let mend = if first.eq_ignore_ascii_case("all") {
            "leave the field out for every tool"
        } else {
            "use a built-in tool's name, `Bash(PROGRAM *)` or `mcp__SERVER__TOOL`"
        };
        let names = strange.join("`, `");
        let message = format!("Claude Code has no tool `{names}`, so {}", self.effect());
        self.report(report, first, message)
            .severity(severity)
            .help(mend);
    }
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
