//! A CLAUDE.md holds a "never" or a procedure.

use std::cell::LazyCell;

use super::instructions;
use crate::brief;
use crate::brief::guards::{self, Project, Written};
use crate::brief::policy::Ban;
use crate::check::Enforcement;
use crate::check::rules::prelude::*;
use crate::claude::client::memory::MemoryFile;
use crate::claude::facts::Kind;
use crate::format::{Span, lines, markdown, terminal};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Statement;

pub const RULE: Rule = Rule {
    name: "belongs-elsewhere",
    severity: Severity::Hint,
    summary: "A CLAUDE.md holds a \"never\" or a procedure.",
    explanation: "\
CLAUDE.md is advice, and is paid for in every session. What must never happen
belongs in a hook, which is enforced. A procedure belongs in a skill, which
loads only for its task.",
    bad: &[file("CLAUDE.md", "- Never edit files in `data/`.\n")],
    good: &[file("CLAUDE.md", "- Sample data is in `data/`.\n")],
    check,
};

const STEPS_OF_A_PROCEDURE: usize = 4;
/// `claudegen split` has the full list.
const MOST_A_FILE: usize = 3;

fn check(cx: &Context, report: &mut Report) {
    let enforcement = LazyCell::new(|| Enforcement::of(cx.setup));
    let project = Project::of(cx.setup);
    let is_open = |ban: &Ban| !ban.ask && !enforcement.stops(ban.action, &ban.target);
    for file in instructions(cx) {
        report_bans(file, &project, is_open, report);
        report_procedures(file, report);
    }
}

fn report_bans(
    file: &MemoryFile,
    project: &Project<'_>,
    is_open: impl Fn(&Ban) -> bool,
    report: &mut Report,
) {
    let text = &file.source;
    let wants_hook = |sentence: &Span| {
        let start = lines::line_start(text, sentence.start);
        let whole_lines = &text[start..lines::next_line_start(text, sentence.end)];
        // A hook of the person's own may enforce it, and only the line can tell us so.
        !Statement::Enforced.is_in(whole_lines)
            && brief::classify_memory(&text[sentence.clone()]).kind == Some(Kind::Hook)
    };
    let open = guards::orders(text)
        .filter(wants_hook)
        .take(MOST_PLACES)
        .filter_map(|sentence| Written::read(text, sentence, project))
        .filter(|ban| ban.hooks.is_all_guards() && ban.bans().any(&is_open));
    for ban in open.take(MOST_A_FILE) {
        let sentence = lines::flatten(&text[ban.span.clone()]);
        let command = terminal::command_line(["claudegen", "new", "hook", "--from", &sentence]);
        let message = "Claude can overlook this in a memory file, and a hook would enforce it";
        report
            .at(file, &ban.span, message)
            .help(format!("run: {command}"));
    }
}

fn report_procedures(file: &MemoryFile, report: &mut Report) {
    let sections = markdown::sections(&file.source).into_iter();
    let procedures = sections.filter(|section| is_procedure(&file.source[section.span.clone()]));
    for section in procedures.take(MOST_A_FILE) {
        let message = "this procedure loads in every session, \
                       and as a skill it would load only for its task";
        report
            .at(file, &section.span, message)
            .help("`claudegen split` moves it");
    }
}

fn is_procedure(section: &str) -> bool {
    let is_step = |line: &&str| {
        line.split_once(". ")
            .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
    };
    section.lines().filter(is_step).count() >= STEPS_OF_A_PROCEDURE
        && brief::classify_memory(section).kind == Some(Kind::Skill)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn a_ban_that_is_enforced_may_stay_as_its_reason() {
        let settings = (
            ".claude/settings.json",
            r#"{"permissions": {"deny": ["Edit(/data/**)"]}}"#,
        );
        assert!(
            findings(
                &RULE,
                &[("CLAUDE.md", "- Never edit files in `data/`."), settings]
            )
            .is_empty()
        );
    }

    #[test]
    fn only_a_rule_that_stops_the_call_counts_as_enforcing() {
        let ban = ("CLAUDE.md", "- Never edit files in `data/`.");
        for settings in [
            r#"{"permissions": {"deny": ["Bash(make data *)"]}}"#,
            r#"{"permissions": {"deny": ["Write(/data/**)"]}}"#,
        ] {
            let found = findings(&RULE, &[ban, (".claude/settings.json", settings)]);
            assert_eq!(found.len(), 1, "{settings}");
        }
    }

    #[test]
    fn a_ban_is_found_in_each_language_that_split_reads() {
        for ban in ["- Nunca edites `data/`.", "- 切勿修改 `data/`。"] {
            assert_eq!(findings(&RULE, &[("CLAUDE.md", ban)]).len(), 1, "{ban}");
        }
    }
}
