//! `claudegen test`: run trigger tests and hook tests.

mod add;
mod hooks;
mod junit;
mod live;
mod table;
mod try_prompt;

use serde::Serialize;
use serde_json::Value;
use table::Status;
pub use table::brief;

use super::failure::{Failure, Outcome};
use super::output;
use super::session::{Format, Session};
use super::write::WriteArgs;
use crate::claude::client::listing::{Entry, Listing};
use crate::claude::project::Setup;
use crate::format::terminal::count;
use crate::format::{secrets, spelling};
use crate::jobs::test::hook::{self, TestFile};
use crate::jobs::test::trigger::{self, Subject, Suite};

/// With more suites than this, only the prompts that need attention are listed.
const LISTED_IN_FULL: usize = 3;
const NO_TESTS: &str =
    "found no tests, so nothing passed; start a suite with `claudegen test NAME --add PROMPT`";

/// Test that skills and subagents trigger, and that hooks block
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen test\n  \
    claudegen test --try \"plot last month's sales\"\n  \
    claudegen test charts --add \"plot last month's sales\"\n  claudegen test charts --live")]
#[command(group = clap::ArgGroup::new("calls").args(["live", "suggest", "improve"]).multiple(true))]
pub struct Args {
    /// The skills, subagents or hooks to test [default: all in this project]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Also fail on any single wrong verdict, and on a suite with no fair prompt
    #[arg(long)]
    strict: bool,

    /// Also fail on a description that is worse than at this git revision, or a new sibling that
    /// takes its prompts
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// List every prompt, with the words that matched
    #[arg(short, long)]
    verbose: bool,

    /// Don't ask before calling Claude or running a hook's command
    #[arg(short, long)]
    yes: bool,

    /// Also replay the hooks that can't block, such as formatters
    #[arg(long)]
    all_hooks: bool,

    /// Show who would take this prompt
    #[arg(long = "try", value_name = "PROMPT", value_parser = prompt, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["names", "since", "calls", "add", "add_not"])]
    try_prompt: Option<String>,

    /// Add a prompt that should trigger NAME to its tests
    #[arg(long, value_name = "PROMPT", value_parser = prompt, requires = "names")]
    #[arg(conflicts_with_all = ["calls", "since"])]
    add: Vec<String>,

    /// Add a prompt that should not trigger NAME
    #[arg(long, value_name = "PROMPT", value_parser = prompt, requires = "names")]
    #[arg(conflicts_with_all = ["calls", "since"])]
    add_not: Vec<String>,

    /// Show what --add, --suggest or --improve would change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Write through a symlink that leads out of the project
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    live: live::Args,
}

fn prompt(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        Err("a prompt needs some text")
    } else {
        Ok(text.to_owned())
    }
}

/// What each of the command's jobs starts from.
struct Context<'a> {
    args: &'a Args,
    session: &'a Session,
    setup: &'a Setup,
    listing: &'a Listing<'a>,
    subjects: Vec<Subject<'a>>,
    hook_tests: Vec<TestFile>,
}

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

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let setup = session.setup();
    let listing = Listing::of(&setup);
    let subjects = Subject::all(&setup, &listing);
    let hook_tests = hook::test_files(&setup);
    let context = Context {
        args,
        session,
        setup: &setup,
        listing: &listing,
        subjects,
        hook_tests,
    };
    let adds = !args.add.is_empty() || !args.add_not.is_empty();
    let runs_suites =
        args.try_prompt.is_none() && !adds && !args.live.suggest && !args.live.improve;
    match &args.try_prompt {
        _ if runs_suites => run_suites(&context),
        _ if session.format == Format::Junit => {
            Err(Failure::misuse("--format junit is only for running tests"))
        }
        Some(prompt) => Ok(try_prompt::run(&context, prompt)),
        None if adds => add::run(&context),
        None if args.live.suggest => live::suggest(&context),
        None => live::improve(&context),
    }
}

fn run_suites(context: &Context<'_>) -> Result<Outcome, Failure> {
    let Context {
        args,
        setup,
        listing,
        ..
    } = context;
    if let Some(name) = args
        .names
        .iter()
        .find(|name| args.live.live && context.is_hook(name))
    {
        return Err(Failure::misuse(format!(
            "{name} is a hook test, and --live runs no hooks; test it without --live"
        )));
    }
    let (subjects, untested): (Vec<_>, Vec<_>) =
        context.chosen()?.into_iter().partition(|it| it.has_tests());
    let is_tested = |name: &&String| {
        context.is_hook(name) || subjects.iter().any(|subject| subject.answers_to(name))
    };
    if let Some(name) = args.names.iter().find(|name| !is_tested(name)) {
        return Err(Failure::refused(format!(
            "found no tests for {name}; add one with `claudegen test {name} --add PROMPT`"
        )));
    }
    let mut suites = trigger::suites(setup, listing, &subjects, args.strict);
    if let Some(revision) = &args.since {
        let earlier = trigger::setup_at(setup, revision).map_err(Failure::misuse)?;
        trigger::compare(&mut suites, listing, &Listing::of(&earlier), revision);
    }
    let live = if args.live.live && !suites.is_empty() {
        Some(live::run(context, &subjects, &mut suites)?)
    } else {
        None
    };
    // `--live` promises that no hook runs, and its `--yes` is about money.
    let replayed = if args.live.live {
        Vec::new()
    } else {
        hooks::run(context)?
    };
    let replayed = replayed.into_iter().map(AnySuite::Hook);
    let suites: Vec<_> = suites
        .into_iter()
        .map(AnySuite::Trigger)
        .chain(replayed)
        .collect();

    let untested = untested
        .into_iter()
        .filter(|it| it.entry.and_then(Entry::line).is_some());
    let report = Report {
        passed: !suites.is_empty() && suites.iter().all(|suite| suite.status() != Status::Failed),
        error: suites.is_empty().then_some(NO_TESTS),
        untested: untested.map(|subject| subject.name.clone()).collect(),
        suites,
        live,
    };
    match context.session.format {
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
        None => Ok(if report.passed {
            Outcome::Success
        } else {
            Outcome::Findings
        }),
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
    let mut text: String = report
        .suites
        .iter()
        .map(|suite| suite.text(detail))
        .collect();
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

impl<'a> Context<'a> {
    /// The subjects that the command line names, or all of the project's.
    fn chosen(&self) -> Result<Vec<&Subject<'a>>, Failure> {
        let names = &self.args.names;
        let subjects = self.subjects.iter();
        if let Some(name) = names
            .iter()
            .find(|name| !self.is_hook(name) && !subjects.clone().any(|it| it.answers_to(name)))
        {
            let nearest = spelling::nearest(
                name,
                subjects
                    .map(|it| it.name.as_str())
                    .chain(self.hook_tests.iter().map(|it| it.name.as_str())),
            );
            let hint = nearest
                .map(|nearest| format!("; did you mean {nearest}?"))
                .unwrap_or_default();
            return Err(Failure::misuse(format!(
                "there is no skill, subagent or hook test called {name}{hint}"
            )));
        }
        let is_named = |subject: &Subject<'_>| names.iter().any(|name| subject.answers_to(name));
        Ok(subjects
            .filter(|it| {
                if names.is_empty() {
                    it.is_in_project()
                } else {
                    is_named(it)
                }
            })
            .collect())
    }

    fn is_hook(&self, name: &str) -> bool {
        self.hook_tests.iter().any(|file| file.name == name)
    }

    /// The one skill or subagent that a flag works on. Among namesakes it is the one that loads.
    fn only(&self, flag: &str) -> Result<(&Subject<'a>, &'a Entry<'a>), Failure> {
        let found = self
            .chosen()?
            .into_iter()
            .filter_map(|subject| Some((subject, subject.entry?)));
        let (loaded, others): (Vec<_>, Vec<_>) = found.partition(|(_, entry)| entry.loads());
        match (&loaded[..], &others[..]) {
            ([only], _) | ([], [only]) => Ok(*only),
            _ => Err(Failure::misuse(format!(
                "{flag} works on one skill or subagent; give its name"
            ))),
        }
    }

    fn write_args(&self, yes: bool) -> WriteArgs {
        WriteArgs {
            dry_run: self.args.dry_run,
            yes,
            force: self.args.force,
        }
    }
}
