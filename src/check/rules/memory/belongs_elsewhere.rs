//! A CLAUDE.md holds a "never" or a procedure.

use super::instructions;
use crate::brief::{self, Decision, Stance};
use crate::check::rules::prelude::*;
use crate::claude::facts::Kind;
use crate::claude::project::JsonFile;
use crate::format::{Span, lines, markdown, terminal};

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

/// Only lines with one of these are put to the decision card, which keeps a check instant.
const BANS: &[&str] = &[
    "never", "do not", "don't", "must not", "禁止", "不要", "不得", "絕不", "绝不",
];
/// A longer line says several things, and is no text to make one hook from.
const LONGEST_BAN: usize = 160;
const STEPS_OF_A_PROCEDURE: usize = 4;
/// `claudegen split` has the full list.
const MOST_A_FILE: usize = 3;

fn check(cx: &Context, report: &mut Report) {
    for file in instructions(cx) {
        let text = &file.source;
        let code = markdown::code_spans(text);
        let is_prose = |span: &Span| !markdown::is_within(&code, span.start);
        let bans = lines::with_spans(text).filter(|(span, line)| is_prose(span) && is_ban(line));
        let bans = bans
            .take(MOST_PLACES)
            .filter(|(_, line)| wants_a_hook(cx, line));
        for (span, line) in bans.take(MOST_A_FILE) {
            let command = terminal::command_line([
                "claudegen",
                "new",
                "hook",
                "--from",
                line.trim_start_matches(['-', ' ']).trim_end(),
            ]);
            report
                .at(
                    file,
                    &span,
                    "Claude can overlook this in a memory file, and a hook would enforce it",
                )
                .help(format!("run: {command}"));
        }
        let is_procedure = |section: &markdown::Section| {
            let is_step = |line: &&str| {
                line.split_once(". ")
                    .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
            };
            let source = &text[section.span.clone()];
            source.lines().filter(is_step).count() >= STEPS_OF_A_PROCEDURE
                && brief::classify_memory(source).kind == Some(Kind::Skill)
        };
        for section in markdown::sections(text)
            .into_iter()
            .filter(is_procedure)
            .take(MOST_A_FILE)
        {
            report
                .at(
                    file,
                    &section.span,
                    "this procedure loads in every session, and as a skill it would load only for its task",
                )
                .help("`claudegen split` moves it");
        }
    }
}

/// Whether the line forbids something, and doesn't say that it is enforced already.
fn is_ban(line: &str) -> bool {
    let lower = line.to_lowercase();
    let is_one_thing = line.len() <= LONGEST_BAN && !line.starts_with('|');
    is_one_thing
        && BANS.iter().any(|ban| lower.contains(ban))
        && !lower.contains("hook")
        && !lower.contains("enforced")
}

/// Whether a hook could enforce the ban, and no hook or deny rule names its paths or commands yet.
fn wants_a_hook(cx: &Context, line: &str) -> bool {
    let Decision { kind, slots, .. } = brief::classify_memory(line);
    let is_guarded = |target: &String| {
        let stem = target.trim_start_matches("./").trim_end_matches(['/', '*']);
        let guards = |file| {
            [
                &["hooks"][..],
                &["permissions", "deny"],
                &["permissions", "ask"],
            ]
            .map(|keys| (file, JsonFile::at(file, keys)))
        };
        let mut guards = cx.settings_files().flat_map(guards);
        guards.any(|(file, node)| {
            node.is_some_and(|node| file.text[node.span.clone()].contains(stem))
        })
    };
    let mut targets = slots.paths.iter().chain(&slots.commands).peekable();
    kind == Some(Kind::Hook)
        && slots.stance == Some(Stance::Deny)
        && targets.peek().is_some()
        && !targets.any(is_guarded)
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
}
