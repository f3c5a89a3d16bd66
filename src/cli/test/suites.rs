//! Running the chosen suites, and reporting on them all.

use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::table::{self, Status};
use super::{Args, Context, hooks, junit, live, only_context, require_known};
use crate::claude::client::listing::{Entry, Listing};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output;
use crate::cli::session::Format;
use crate::format::secrets;
use crate::format::terminal::count;
use crate::jobs::test::hook;
use crate::jobs::test::trigger::{self, Suite};

/// With more suites than this, only the prompts that need attention are listed.
const LISTED_IN_FULL: usize = 3;
/// Fewer suites than this aren't worth a thread.
const PARALLEL_FROM: usize = 50;
const NO_TESTS: &str = "found no tests, so nothing passed; `claudegen test --draft` writes some, \
    and `claudegen test NAME --add PROMPT` adds your own";

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum AnySuite {
    Trigger(Suite),
    Hook(hook::Suite),
}

impl AnySuite {
    fn status(&self) -> Status {
        match self {
            Self::Trigger(suite) => Status::of_triggers(suite),
            Self::Hook(suite) => hooks::status(suite),
        }
    }

    fn text(&self, detail: table::Detail) -> String {
        match self {
            Self::Trigger(suite) => table::suite(suite, detail),
            Self::Hook(suite) => hooks::text(suite, detail),
        }
    }

    fn junit(&self) -> junit::Suite {
        match self {
            Self::Trigger(suite) => suite.into(),
            Self::Hook(suite) => suite.into(),
        }
    }
}

#[derive(Debug, Default, Serialize)]
struct Report {
    passed: bool,
    suites: Vec<AnySuite>,
    /// The skills and subagents that Claude can choose and that have no tests.
    untested: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    live: Option<live::Spent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'static str>,
}

pub(super) fn run(contexts: &[Context<'_>]) -> Result<Outcome, Failure> {
    let Context { args, session, .. } = contexts[0];
    require_known(&args.names, contexts)?;
    for name in &args.names {
        let is_hook = contexts.iter().any(|it| it.is_hook(name));
        if is_hook && args.live.live {
            return Err(Failure::misuse(format!(
                "{name} is a hook test, and --live runs no hooks; test it without --live"
            )));
        }
        let mut subjects = contexts.iter().flat_map(|it| &it.subjects);
        if !is_hook && !subjects.any(|it| it.answers_to(name) && it.has_tests()) {
            return Err(Failure::refused(format!(
                "found no tests for {name}; add one with `claudegen test {name} --add PROMPT`, \
                 or several with --draft"
            )));
        }
    }
    if args.live.live {
        // The calls share one cap on their cost, and one plugin's folder.
        only_context(contexts, |subject| subject.has_tests())?;
    }
    let mut report = Report::default();
    for context in contexts {
        context.run_into(&mut report)?;
    }
    let has_failed = report.suites.iter().any(|it| it.status() == Status::Failed);
    report.passed = !report.suites.is_empty() && !has_failed;
    report.error = report.suites.is_empty().then_some(NO_TESTS);
    match session.format {
        Format::Json => output::json(&masked(serde_json::to_value(&report)?)),
        Format::Junit => output::result(junit::render(
            &report
                .suites
                .iter()
                .map(AnySuite::junit)
                .collect::<Vec<_>>(),
        )),
        _ => print(&report, args),
    }
    match report.error {
        Some(error) => Err(Failure::refused(error)),
        None if report.passed => Ok(Outcome::Success),
        None => Ok(Outcome::Findings),
    }
}

/// Test files and descriptions can hold secrets too, and a report often ends up in a public log.
fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => secrets::mask(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(members) => members
            .into_iter()
            .map(|(key, it)| (key, masked(it)))
            .collect(),
        other => other,
    }
}

fn print(report: &Report, args: &Args) {
    let detail = match report.suites.len() {
        0 => return,
        1 if !args.names.is_empty() => table::Detail::Words,
        _ if args.verbose => table::Detail::Words,
        1..=LISTED_IN_FULL => table::Detail::Prompts,
        _ => table::Detail::Trouble,
    };
    let render = |suite: &AnySuite| suite.text(detail);
    let mut text: String = if report.suites.len() < PARALLEL_FROM {
        report.suites.iter().map(render).collect()
    } else {
        report.suites.par_iter().map(render).collect()
    };
    let with_status = |status| {
        report
            .suites
            .iter()
            .filter(|suite| suite.status() == status)
            .count()
    };
    let wired = with_status(Status::Wired);
    let unproven = match with_status(Status::Unproven) {
        0 => String::new(),
        number => format!("{number} unproven, "),
    };
    text.truncate(text.trim_end().len());
    output::result(format!(
        "{text}\n\n{} passed, {unproven}{} failed.",
        count(with_status(Status::Passed), "suite"),
        with_status(Status::Failed)
    ));
    if wired > 0 {
        output::result(format!(
            "{} only checked for a hook that is set to run; --all-hooks replays.",
            count(wired, "suite")
        ));
    }
    if !report.untested.is_empty() {
        output::result(table::one_line(&format!(
            "No tests for: {}",
            report.untested.join(", ")
        )));
    }
    match &report.live {
        Some(spent) => output::result(spent),
        None if report
            .suites
            .iter()
            .all(|suite| matches!(suite, AnySuite::Hook(_))) => {}
        None => output::result(table::ESTIMATE_NOTICE),
    }
}

impl Context<'_> {
    /// Runs the chosen suites of this setup.
    fn run_into(&self, report: &mut Report) -> Result<(), Failure> {
        let Self {
            args,
            setup,
            listing,
            ..
        } = self;
        let (subjects, untested): (Vec<_>, Vec<_>) =
            self.chosen().into_iter().partition(|it| it.has_tests());
        let mut suites = trigger::suites(setup, listing, &subjects, args.strict);
        for (suite, subject) in suites.iter_mut().zip(&subjects) {
            suite.file = self.session.places.show(&subject.file);
        }
        if let Some(revision) = &args.since {
            let earlier = trigger::setup_at(setup, revision).map_err(Failure::misuse)?;
            trigger::compare(&mut suites, listing, &Listing::of(&earlier), revision);
        }
        if args.live.live && !suites.is_empty() {
            report.live = Some(live::run(self, &subjects, &mut suites)?);
        }
        report
            .suites
            .extend(suites.into_iter().map(AnySuite::Trigger));
        // `--live` promises that no hook runs, and its `--yes` is about money.
        if !args.live.live {
            report
                .suites
                .extend(hooks::run(self)?.into_iter().map(AnySuite::Hook));
        }
        let offered = untested
            .into_iter()
            .filter(|it| it.entry.and_then(Entry::line).is_some());
        report.untested.extend(offered.map(|it| it.name.clone()));
        Ok(())
    }
}
