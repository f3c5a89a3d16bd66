//! `claudegen test --draft`: first tests for all that has none, as one change.

use std::path::Path;

use serde::Serialize;

use super::Context;
use super::live::Spent;
use crate::change::plan::Plan;
use crate::claude::client::inert::{Inert, MANAGED_FOLDER};
use crate::claude::client::listing::{Entry, Standing};
use crate::claude::facts::Scope;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::write::{self, Written};
use crate::cli::{output, prompt};
use crate::format::terminal::{self, count};
use crate::jobs::mine::{Sources, Start};
use crate::jobs::new::redraft::Claude;
use crate::jobs::test::draft::{self, Drafter, hooks};
use crate::jobs::test::hook;
use crate::jobs::test::trigger::Subject;
use crate::trigger::cases::Case;

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Drafting tests")]
pub struct Args {
    /// Write first tests for each skill, subagent and blocking hook that has none
    #[arg(long, conflicts_with_all = ["try_prompt", "add", "add_not", "calls", "since"])]
    pub draft: bool,

    /// Also add prompts from your own transcripts, with secrets masked
    #[arg(long, requires = "draft")]
    from_history: bool,

    /// Have your Claude Code write the prompts, in one call for each skill or subagent
    #[arg(long, requires = "draft")]
    with_claude: bool,
}

/// A skill or subagent that gets cases.
struct Target<'a> {
    context: &'a Context<'a>,
    subject: &'a Subject<'a>,
    entry: &'a Entry<'a>,
}

#[derive(Serialize)]
struct Skipped {
    name: String,
    reason: String,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    written: Written,
    skipped: Vec<Skipped>,
    #[serde(skip_serializing_if = "Option::is_none")]
    live: Option<Spent>,
}

/// The plan so far, and what it leaves out.
struct Drafts {
    plan: Plan,
    skipped: Vec<Skipped>,
    /// `None` unless Claude is asked.
    spent: Option<Spent>,
}

pub fn run(contexts: &[Context<'_>]) -> Result<Outcome, Failure> {
    let main = &contexts[0];
    let mut drafts = Drafts {
        plan: Plan::new("test --draft"),
        skipped: Vec::new(),
        spent: None,
    };
    let hooks = chosen_hooks(contexts)?;
    let targets = drafts.targets(contexts);
    let starts = starts(main, &targets)?;
    let claude = claude(main, &targets)?;
    drafts.spent = claude.as_ref().map(|_| Spent::default());
    for group in targets.chunk_by(|a, b| std::ptr::eq(a.context, b.context)) {
        let listing = Drafter::in_full(group[0].context.listing);
        let mut drafter = Drafter::new(&listing);
        for target in group {
            drafts.add_prompts(target, &mut drafter, claude.as_ref(), &starts);
        }
    }
    for hook in hooks {
        drafts.add_hook(hook);
    }
    if let Some(spent) = drafts.spent {
        output::aside(spent);
    }
    let written = write::commit(&drafts.plan, main.write_args(main.args.yes), main.session)?;
    let report = Report {
        written,
        skipped: drafts.skipped,
        live: drafts.spent,
    };
    if main.session.is_json() {
        output::json(&report);
    } else {
        print(&report);
    }
    Ok(Outcome::Success)
}

fn print(report: &Report) {
    for Skipped { name, reason } in &report.skipped {
        let line = format!("Nothing for {name}: {reason}.");
        output::result(output::wrap(&terminal::clean(&line), "", "  "));
    }
    if report.written.written {
        output::result("Read them, add wordings of your own, and run `claudegen test`.");
    } else if report.written.files.is_empty() && report.skipped.is_empty() {
        output::result("There is nothing here that lacks tests.");
    }
}

/// The untested hooks that the command line means. Fails on a name that nothing has.
fn chosen_hooks(contexts: &[Context<'_>]) -> Result<Vec<hooks::Drafted>, Failure> {
    let names = &contexts[0].args.names;
    let mut found: Vec<hooks::Drafted> = Vec::new();
    for hook in contexts.iter().flat_map(|it| hooks::untested(it.setup)) {
        let is_chosen = if names.is_empty() {
            hook.scope != Scope::User
        } else {
            names.contains(&hook.name)
        };
        if is_chosen && found.iter().all(|known| known.file != hook.file) {
            found.push(hook);
        }
    }
    let others = names
        .iter()
        .filter(|name| found.iter().all(|it| it.name != **name));
    super::require_known(others, contexts)?;
    Ok(found)
}

/// What the transcripts hold, if the person wants it used. `--yes` is no answer to that.
fn starts(main: &Context<'_>, targets: &[Target<'_>]) -> Result<Vec<Start>, Failure> {
    let is_wanted = main.args.draft.from_history;
    let may_ask = main.session.can_ask() && !main.args.yes && !main.args.dry_run;
    let places = &main.session.places;
    let Some(config) = places.config.as_deref() else {
        return Ok(Vec::new());
    };
    if !is_wanted && !may_ask {
        return Ok(Vec::new());
    }
    let starts = Sources::find(config, Some(&places.root)).starts();
    if is_wanted {
        return Ok(starts);
    }
    let found: usize = targets
        .iter()
        .map(|it| draft::from_history(it.entry, &starts).len())
        .sum();
    let question = format!(
        "Add {} from your own conversations?",
        count(found, "prompt")
    );
    let help = "Secrets are masked, but anyone who can read the tests sees the rest";
    if found > 0 && prompt::confirm_with_help(&question, false, Some(help))? {
        return Ok(starts);
    }
    Ok(Vec::new())
}

/// The client to call, once the person has been told what that takes.
fn claude(main: &Context<'_>, targets: &[Target<'_>]) -> Result<Option<Claude>, Failure> {
    let args = main.args;
    let calls = targets.iter().filter(|it| !it.subject.has_tests()).count();
    // No call is spent on a run that could never write.
    let can_end = args.yes || args.dry_run || main.session.can_ask();
    if !args.draft.with_claude || calls == 0 || !can_end {
        return Ok(None);
    }
    let inert = match Inert::of(main.setup, Path::new(MANAGED_FOLDER)) {
        Ok(inert) => inert,
        Err(reason) => {
            output::warning(&format!("Claude was not called, because {reason}"));
            return Ok(None);
        }
    };
    let statement = format!(
        "Sending Claude the names and descriptions, with secrets masked. \
         This makes {} on your account, and stops at ${}.",
        count(calls, "call"),
        args.live.max_cost
    );
    output::aside(output::wrap(&statement, "", ""));
    if !args.yes && main.session.can_ask() && !prompt::confirm("Go ahead?", false)? {
        return Err(Failure::Cancelled);
    }
    Ok(Some(Claude {
        program: args.live.program(main.session),
        timeout: args.live.timeout(),
        inert,
    }))
}

impl Drafts {
    fn skip(&mut self, name: &str, reason: impl ToString) {
        self.skipped.push(Skipped {
            name: name.to_owned(),
            reason: reason.to_string(),
        });
    }

    fn targets<'a>(&mut self, contexts: &'a [Context<'a>]) -> Vec<Target<'a>> {
        let mut targets = Vec::new();
        for context in contexts {
            let args = context.args;
            for subject in context.chosen() {
                let Some(entry) = subject.entry else { continue };
                if subject.has_tests() && !args.draft.from_history {
                    if !args.names.is_empty() {
                        self.skip(&subject.name, "it has tests already");
                    }
                    continue;
                }
                match entry.standing.reason(&context.setup.places) {
                    Some(reason) if entry.standing != Standing::OverBudget => {
                        self.skip(&subject.name, format!("Claude can't choose it: {reason}"));
                    }
                    _ => targets.push(Target {
                        context,
                        subject,
                        entry,
                    }),
                }
            }
        }
        targets
    }

    fn add_prompts(
        &mut self,
        target: &Target<'_>,
        drafter: &mut Drafter<'_>,
        claude: Option<&Claude>,
        starts: &[Start],
    ) {
        let Target {
            context,
            subject,
            entry,
        } = target;
        let mut cases = draft::from_history(entry, starts);
        if !subject.has_tests() {
            let proposed = claude.and_then(|claude| self.ask(claude, target, drafter));
            for case in proposed.unwrap_or_else(|| drafter.cases(entry)) {
                if cases.iter().all(|known| known.query != case.query) {
                    cases.push(case);
                }
            }
        }
        // The person's own label stands.
        let known = subject.cases(context.setup).unwrap_or_default();
        cases.retain(|case| known.iter().all(|it| it.query != case.query));
        if !cases.is_empty() {
            match subject.add(context.setup, &cases) {
                Ok(plan) => self.plan.steps.extend(plan.steps),
                Err(error) => self.skip(&subject.name, error),
            }
        } else if !subject.has_tests() {
            let reason = "its description gives no fair prompt; try --with-claude or --add";
            self.skip(&subject.name, reason);
        }
    }

    /// Claude's prompts, or `None` with a warning.
    fn ask(
        &mut self,
        claude: &Claude,
        target: &Target<'_>,
        drafter: &mut Drafter<'_>,
    ) -> Option<Vec<Case>> {
        let spent = self.spent.as_mut()?;
        let reason = if spent.cost_usd >= target.context.args.live.max_cost {
            "--max-cost is spent".to_owned()
        } else {
            let proposed = draft::claude::propose(claude, target.entry, target.context.listing);
            spent.calls += 1;
            spent.cost_usd += proposed.cost_usd;
            match proposed.cases {
                Ok(mut cases) => {
                    cases.retain(|case| !drafter.is_quoted(target.entry, &case.query));
                    if cases.iter().any(|case| case.should_trigger) {
                        return Some(cases);
                    }
                    "Claude proposed no fair prompt".to_owned()
                }
                Err(error) => error.to_string(),
            }
        };
        let name = &target.subject.name;
        output::warning(&format!("{name} gets the offline draft: {reason}"));
        None
    }

    fn add_hook(&mut self, drafted: hooks::Drafted) {
        if drafted.cases.is_empty() {
            self.skip(
                &drafted.name,
                "no sample call meets the hook's matcher and condition",
            );
            return;
        }
        if !drafted.names_a_refusal() {
            output::note(&format!(
                "what the hook {} must block can't be told from its code; add a case for that",
                drafted.name
            ));
        }
        self.plan
            .create(&drafted.file, hook::file::render(&drafted.cases));
    }
}
