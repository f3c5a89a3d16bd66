//! `claudegen test`: run trigger tests and hook tests.

mod add;
mod draft;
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
use crate::jobs::test;
use crate::jobs::test::hook::{self, TestFile};
use crate::jobs::test::trigger::{self, Subject, Suite};

/// With more suites than this, only the prompts that need attention are listed.
const LISTED_IN_FULL: usize = 3;
const NO_TESTS: &str = "found no tests, so nothing passed; `claudegen test --draft` writes some, \
    and `claudegen test NAME --add PROMPT` adds your own";

/// Test that skills and subagents trigger, and that hooks block
#[derive(Debug, clap::Args)]
#[command(
    before_help = "Example:\n  claudegen test\n  claudegen test --draft\n  \
    claudegen test --try \"plot last month's sales\"\n  \
    claudegen test charts --add \"plot last month's sales\"\n  claudegen test charts --live"
)]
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

    /// Don't ask before calling Claude, running a hook's command or writing drafted tests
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

    /// Show what --draft, --add, --suggest or --improve would change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Write through a symlink that leads out of the project
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    draft: draft::Args,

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
    let setups = test::setups(&session.places);
    let listings: Vec<_> = setups.iter().map(Listing::of).collect();
    let mut contexts = Vec::new();
    for (setup, listing) in setups.iter().zip(&listings) {
        let mut context = Context {
            args,
            session,
            setup,
            listing,
            subjects: Subject::all(setup, listing),
            hook_tests: hook::test_files(setup),
        };
        // What lies around a marketplace's plugin is tested once, with the first setup.
        if !contexts.is_empty() {
            let root = &setup.places.root;
            context.subjects.retain(|it| it.file.starts_with(root));
            context.hook_tests.retain(|it| it.path.starts_with(root));
        }
        contexts.push(context);
    }
    let adds = !args.add.is_empty() || !args.add_not.is_empty();
    let writes = adds || args.draft.draft || args.live.suggest || args.live.improve;
    if args.try_prompt.is_none() && !writes {
        return run_suites(&contexts);
    }
    if session.format == Format::Junit {
        return Err(Failure::misuse("--format junit is only for running tests"));
    }
    if args.draft.draft {
        return draft::run(&contexts);
    }
    if let Some(prompt) = &args.try_prompt {
        return Ok(try_prompt::run(&contexts[0], prompt));
    }
    require_known(&args.names, &contexts)?;
    let context = only_context(&contexts, |_| true)?;
    if adds {
        add::run(context)
    } else if args.live.suggest {
        live::suggest(context)
    } else {
        live::improve(context)
    }
}

fn require_known<'n>(
    names: impl IntoIterator<Item = &'n String>,
    contexts: &[Context<'_>],
) -> Result<(), Failure> {
    let subjects = || contexts.iter().flat_map(|it| &it.subjects);
    let hook_tests = || contexts.iter().flat_map(|it| &it.hook_tests);
    for name in names {
        if subjects().any(|it| it.answers_to(name)) || hook_tests().any(|it| it.name == *name) {
            continue;
        }
        let known = subjects().map(|it| it.name.as_str());
        let known = known.chain(hook_tests().map(|it| it.name.as_str()));
        let hint = spelling::nearest(name, known)
            .map(|nearest| format!("; did you mean {nearest}?"))
            .unwrap_or_default();
        return Err(Failure::misuse(format!(
            "there is no skill, subagent or hook test called {name}{hint}"
        )));
    }
    Ok(())
}

/// The one setup with chosen subjects that count, for a job that can't span plugins.
fn only_context<'c, 'a>(
    contexts: &'c [Context<'a>],
    counts: impl Fn(&Subject<'_>) -> bool,
) -> Result<&'c Context<'a>, Failure> {
    let mut found = contexts
        .iter()
        .filter(|context| context.chosen().into_iter().any(&counts));
    match (found.next(), found.next()) {
        (only, None) => Ok(only.unwrap_or(&contexts[0])),
        _ => Err(Failure::misuse(
            "this works on one plugin at a time; name its skill as PLUGIN:NAME, or run it there",
        )),
    }
}

fn run_suites(contexts: &[Context<'_>]) -> Result<Outcome, Failure> {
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

    /// The subjects that the command line names, or all of the project's.
    fn chosen(&self) -> Vec<&Subject<'a>> {
        let names = &self.args.names;
        let is_chosen = |subject: &&Subject<'a>| {
            if names.is_empty() {
                subject.is_in_project()
            } else {
                names.iter().any(|name| subject.answers_to(name))
            }
        };
        self.subjects.iter().filter(is_chosen).collect()
    }

    fn is_hook(&self, name: &str) -> bool {
        self.hook_tests.iter().any(|file| file.name == name)
    }

    /// The one skill or subagent that a flag works on. Among namesakes it is the one that loads.
    fn only(&self, flag: &str) -> Result<(&Subject<'a>, &'a Entry<'a>), Failure> {
        let found = self
            .chosen()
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
