//! `claudegen test`: run trigger tests and hook tests.

mod add;
mod draft;
mod hooks;
mod junit;
mod live;
mod suites;
mod table;
mod try_prompt;

pub use table::brief;

use super::failure::{Failure, Outcome};
use super::session::{Format, Session};
use super::write::WriteArgs;
use crate::claude::client::listing::{Entry, Listing};
use crate::claude::project::Setup;
use crate::format::spelling;
use crate::jobs::test;
use crate::jobs::test::hook::{self, TestFile};
use crate::jobs::test::trigger::Subject;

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
        return suites::run(&contexts);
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

impl<'a> Context<'a> {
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
