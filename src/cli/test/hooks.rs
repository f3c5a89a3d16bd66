//! Running hook tests, with consent for other people's commands, and showing their results.

use super::table::Status;
use super::{Context, junit, table};
use crate::claude::facts::Scope;
use crate::cli::failure::Failure;
use crate::cli::output::{self, BAD, DIM, DOUBT, GOOD, TYPED, paint};
use crate::cli::prompt;
use crate::format::{secrets, terminal};
use crate::jobs::test::hook::{CaseResult, Consents, Foreign, Replay, Suite, TestFile, Verdict};
use crate::runtime::hook;
use crate::system::state::State;

const INDENT: &str = "          ";

/// Runs the files that the command line names, or all of the project's.
pub fn run(context: &Context<'_>) -> Result<Vec<Suite>, Failure> {
    let names = &context.args.names;
    let is_chosen = |file: &&TestFile| {
        if names.is_empty() {
            file.scope != Scope::User
        } else {
            names.contains(&file.name)
        }
    };
    let files: Vec<_> = context.hook_tests.iter().filter(is_chosen).collect();
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let consents = State::from_environment()
        .ok()
        .map(|state| Consents::of(&state, &context.setup.places.root));
    let mut cancelled = None;
    let mut may_run = |foreign: &Foreign| {
        cancelled.is_none()
            && agrees(context, consents.as_ref(), foreign).unwrap_or_else(|failure| {
                cancelled = Some(failure);
                false
            })
    };
    let mut replay = Replay::new(context.setup, context.args.all_hooks, &mut may_run)?;
    let suites = files
        .iter()
        .map(|file| file.run(context.setup, &mut replay))
        .collect();
    if replay.calls_claudegen()
        && let Some(warning) = hook::path_warning()
    {
        output::warning(warning);
    }
    cancelled.map_or(Ok(suites), Err)
}

fn agrees(
    context: &Context<'_>,
    consents: Option<&Consents>,
    foreign: &Foreign,
) -> Result<bool, Failure> {
    if consents.is_some_and(|consents| consents.has(foreign)) {
        return Ok(true);
    }
    let file = terminal::clean(&foreign.file);
    let command = paint(TYPED, secrets::mask(&foreign.command));
    output::aside(format!(
        "A test needs to run this hook from {file}:\n  {command}"
    ));
    if !foreign.variables.is_empty() {
        // The values may be secrets.
        let names: Vec<_> = foreign.variables.keys().map(String::as_str).collect();
        output::aside(output::wrap(
            &terminal::clean(&names.join(", ")),
            "  with the settings' env: ",
            "    ",
        ));
    }
    if context.args.yes || !context.session.can_ask() {
        return Ok(context.args.yes);
    }
    let is_agreed = prompt::confirm("Run it, now and in later tests?", false)?;
    if let Some(consents) = consents
        && is_agreed
    {
        consents.record(foreign)?;
    }
    Ok(is_agreed)
}

pub fn status(suite: &Suite) -> Status {
    if suite.passed && !suite.replayed {
        Status::Wired
    } else {
        Status::of(suite.passed)
    }
}

pub fn text(suite: &Suite, detail: table::Detail) -> String {
    let unplayed = suite
        .cases
        .iter()
        .filter(|case| case.verdict == Verdict::NotReplayed)
        .count();
    let mut summary = terminal::count(suite.cases.len(), "case");
    if unplayed > 0 {
        summary += &format!(", {unplayed} not replayed");
    }
    let mut lines = vec![table::heading(
        status(suite),
        suite.kind,
        &suite.name,
        &summary,
    )];
    let error = suite
        .error
        .as_ref()
        .map(|error| format!("{}: {error}", suite.file));
    lines.extend(error.map(|it| {
        output::wrap(
            &terminal::clean(&it),
            &format!("  {} ", paint(BAD.bold(), "error:")),
            "    ",
        )
    }));
    for case in &suite.cases {
        let (style, mark) = match case.verdict {
            Verdict::Failed => (BAD, "wrong"),
            Verdict::Skipped => (DOUBT, "skipped"),
            _ if detail == table::Detail::Trouble => continue,
            Verdict::Passed => (GOOD, "ok"),
            Verdict::NotReplayed => (DIM, "-"),
        };
        let wanted = format!("{:<8}", wanted(case));
        let room = output::columns().saturating_sub(INDENT.len() + wanted.len() + 1);
        lines.push(format!(
            "  {} {wanted} {}",
            paint(style, format!("{mark:<7}")),
            terminal::excerpt(&case.title, room)
        ));
        lines.extend(
            reasons(case).map(|reason| output::wrap(&terminal::clean(&reason), INDENT, INDENT)),
        );
    }
    let gap = if lines.len() > 1 { "\n\n" } else { "\n" };
    lines.join("\n") + gap
}

fn wanted(result: &CaseResult) -> String {
    result
        .case
        .expect
        .first()
        .map(ToString::to_string)
        .unwrap_or_default()
}

fn reasons(result: &CaseResult) -> impl Iterator<Item = String> {
    let mut reasons = Vec::new();
    if let Some(outcome) = result.outcome
        && result.verdict == Verdict::Failed
    {
        reasons.push(format!("The outcome is `{outcome}`."));
    }
    reasons
        .into_iter()
        .chain(result.explanation.iter().cloned())
}

impl From<&Suite> for junit::Suite {
    fn from(suite: &Suite) -> Self {
        let case = |result: &CaseResult| {
            let detail = reasons(result).collect::<Vec<_>>().join(" ");
            let ending = match result.verdict {
                Verdict::Passed => junit::Ending::Passed,
                Verdict::Failed => junit::Ending::Failed(detail.clone()),
                // It fails the command, so the document has to fail as well.
                Verdict::Skipped => junit::Ending::Error(detail.clone()),
                Verdict::NotReplayed => {
                    junit::Ending::Skipped("its event can't block; --all-hooks replays it".into())
                }
            };
            junit::Case {
                name: format!("{}: {}", wanted(result), result.title),
                ending,
                detail,
            }
        };
        let unread = suite.error.iter().map(|error| junit::Case {
            name: "the file of cases".to_owned(),
            ending: junit::Ending::Error(error.clone()),
            detail: String::new(),
        });
        let cases = unread.chain(suite.cases.iter().map(case)).collect();
        Self {
            name: suite.name.clone(),
            kind: suite.kind,
            file: suite.file.clone(),
            cases,
        }
    }
}
