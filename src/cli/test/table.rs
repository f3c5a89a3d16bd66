//! Trigger results as a table.

use anstyle::Style;

use crate::claude::facts::Kind;
use crate::cli::output::{self, BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::format::secrets;
use crate::format::terminal;
use crate::jobs::test::trigger::{CaseResult, Suite};
use crate::trigger::{Basis, Estimate, Verdict};

pub const ESTIMATE_NOTICE: &str =
    "Verdicts are estimated from shared words; --live asks the real Claude.";
const INDENT: &str = "        ";
const SHOWN_COLUMNS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Only the prompts that went wrong.
    Trouble,
    Prompts,
    /// Every prompt, with the words behind its estimate.
    Words,
}

/// A suite in few lines, for a command that has just written it.
pub fn brief(result: &Suite) -> String {
    suite(result, Detail::Prompts).trim_end().to_owned()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    /// Its hooks are set to run, and were not replayed.
    Wired,
    /// Nothing went wrong, but it has no fair prompt.
    Unproven,
    Failed,
}

impl Status {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }

    pub fn of_triggers(suite: &Suite) -> Self {
        match Self::of(suite.passed()) {
            Self::Passed if suite.unproven().is_some() => Self::Unproven,
            status => status,
        }
    }
}

pub fn heading(status: Status, kind: Kind, name: &str, summary: &str) -> String {
    let status = match status {
        Status::Passed => paint(GOOD.bold(), "pass "),
        Status::Wired => paint(DOUBT.bold(), "wired"),
        Status::Unproven => paint(DOUBT.bold(), "unproven"),
        Status::Failed => paint(BAD.bold(), "FAIL "),
    };
    format!(
        "{status} {kind} {}  {}",
        paint(BOLD, name),
        paint(DIM, summary)
    )
    .trim_end()
    .to_owned()
}

pub fn suite(suite: &Suite, detail: Detail) -> String {
    let failures = suite.failures();
    let (reached, counted) = suite.reach();
    let summary = match counted {
        0 => terminal::count(suite.cases.len(), "prompt"),
        _ => format!(
            "reached by {reached} of {}",
            terminal::count(counted, "prompt")
        ),
    };
    let mut lines = vec![heading(
        Status::of_triggers(suite),
        suite.kind,
        &suite.name,
        &summary,
    )];
    let is_trouble =
        |result: &CaseResult| result.is_wrong() || (is_lost(result) && !failures.is_empty());
    let listed: Vec<_> = suite
        .cases
        .iter()
        .filter(|result| detail > Detail::Trouble || is_trouble(result))
        .collect();
    if let Some(first) = listed.first() {
        let live = if first.live.is_some() { "live   " } else { "" };
        lines.push(paint(
            DIM,
            format!("{INDENT}want  {live}estimate       prompt"),
        ));
    }
    for result in listed {
        lines.push(row(result));
        lines.extend(explanation_line(result, detail));
    }
    for problem in &failures {
        lines.push(labelled(BAD.bold(), "error:", &problem.to_string()));
    }
    for problem in suite.warnings() {
        lines.push(labelled(DOUBT.bold(), "warning:", &problem.to_string()));
    }
    let is_answered_and_lost = |it: &CaseResult| is_lost(it) && it.verdict() != Verdict::Error;
    let is_wording_at_fault = !failures.is_empty() && suite.cases.iter().any(is_answered_and_lost);
    if let Some(shown) = &suite.shown
        && (is_wording_at_fault || detail == Detail::Words)
    {
        let entry = secrets::mask(shown.trim_start_matches("- "));
        let start = terminal::excerpt(&entry, SHOWN_COLUMNS);
        lines.push(labelled(BOLD, "Claude sees:", &start));
    }
    let gap = if lines.len() > 1 { "\n\n" } else { "\n" };
    lines.join("\n") + gap
}

/// Whether the prompt should reach its subject, and doesn't.
fn is_lost(result: &CaseResult) -> bool {
    result.case.should_trigger && !result.reaches()
}

/// What stands under a prompt's row, if its verdict needs explaining.
fn explanation_line(result: &CaseResult, detail: Detail) -> Option<String> {
    let is_plain = result.verdict() != Verdict::Unsure && !result.is_wrong() && !is_lost(result);
    let is_explained = detail == Detail::Words || !is_plain || result.proves_nothing();
    let explanation = explain(result);
    if !is_explained || explanation.is_empty() {
        return None;
    }
    let indent = format!("{INDENT}      ");
    Some(output::wrap(&paint(DIM, explanation), &indent, &indent))
}

fn labelled(style: Style, label: &str, text: &str) -> String {
    let start = format!("  {} ", paint(style, label));
    output::wrap(&terminal::clean(text), &start, "    ")
}

fn row(result: &CaseResult) -> String {
    let (style, mark) = match result.verdict() {
        Verdict::Error => (BAD, "error"),
        _ if result.is_wrong() => (BAD, "wrong"),
        Verdict::Unsure => (DOUBT, "?"),
        _ if result.proves_nothing() => (DIM, "-"),
        _ => (GOOD, "ok"),
    };
    let want = if result.case.should_trigger {
        "yes"
    } else {
        "no"
    };
    let live = result.live.as_ref().map(|rate| match rate.answered {
        0 => format!("{:<7}", "-"),
        answered => format!("{:<7}", format!("{}/{answered}", rate.triggered)),
    });
    let columns = format!(
        "{want:<6}{}{}  ",
        live.unwrap_or_default(),
        verdict(&result.estimate)
    );
    let room = output::columns().saturating_sub(INDENT.len() + columns.len());
    format!(
        "  {} {columns}{}",
        paint(style, format!("{mark:<5}")),
        terminal::excerpt(&secrets::mask(&result.case.query), room)
    )
}

/// The verdict and its score, always of one width.
pub fn verdict(estimate: &Estimate) -> String {
    let word = match estimate.verdict {
        Verdict::Match => "match",
        Verdict::NoMatch => "no match",
        Verdict::Unsure | Verdict::Error => "unsure",
    };
    format!("{word:<8} {:.2}", estimate.score)
}

/// Why a case came out as it did. The suite's own error says why a run gave no answer.
pub fn explain(result: &CaseResult) -> String {
    match &result.live {
        Some(rate) if rate.verdict == Verdict::Error => String::new(),
        Some(rate) if !rate.others.is_empty() => {
            format!("Claude called {}", rate.others.join(", "))
        }
        _ => reasons(&result.estimate),
    }
}

pub fn reasons(estimate: &Estimate) -> String {
    let basis = match estimate.basis {
        Basis::Quoted => Some("quoted in the description, so it proves nothing"),
        Basis::Command => Some("it starts a skill by name"),
        Basis::OtherScript => Some("the description has no words in this language"),
        Basis::PartlyOtherScript => {
            Some("the description has too few words in this language to tell")
        }
        Basis::Thin if !estimate.matched.is_empty() => Some("only its name or common words match"),
        Basis::Description | Basis::Thin | Basis::Hidden => None,
    };
    let rival = estimate.rival.iter().map(|it| {
        format!(
            "{} {}",
            if it.tied { "ties with" } else { "goes to" },
            it.name
        )
    });
    let lists = [
        ("matched", &estimate.matched),
        ("ruled out", &estimate.excluded),
        ("missing", &estimate.missing),
    ];
    let words_help = !matches!(estimate.basis, Basis::Quoted | Basis::OtherScript);
    let lists = lists
        .into_iter()
        .filter(|(_, words)| words_help && !words.is_empty());
    let lists = lists.map(|(label, words)| {
        format!(
            "{label}: {}",
            terminal::excerpt(&words.join(", "), SHOWN_COLUMNS)
        )
    });
    rival
        .chain(basis.map(str::to_owned))
        .chain(lists)
        .collect::<Vec<_>>()
        .join("; ")
}

pub fn one_line(text: &str) -> String {
    terminal::excerpt(text, output::columns())
}
