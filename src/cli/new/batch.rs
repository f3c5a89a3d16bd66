//! Drafting requests one on top of the other, and writing them as one step.

use std::path::PathBuf;

use super::claude::Redrafted;
use super::review::{self, Review};
use super::{refusal, report};
use crate::change::apply::Ledger;
use crate::change::plan::{Bytes, Change, Edit, Plan};
use crate::claude::facts::Kind;
use crate::claude::project::{Places, Setup};
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::session::Session;
use crate::cli::write::{self, WriteArgs};
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::new::{self, Draft, Flag, GenerateError, Request, Target};
use crate::jobs::remove;
use crate::system::state::State;

const LABEL_COLUMNS: usize = 60;
const NOTHING_TO_DO: &str = "Nothing to do: it is all there already.";

/// One thing to write.
#[derive(Clone, Debug)]
pub struct Item {
    pub request: Request,
    /// The text before anything was taken out of it.
    pub typed: Option<String>,
    /// The flags that it started with, as opposed to those that an answer or the text set.
    pub flags: Vec<Flag>,
    /// Its main file, as the person left it in their editor.
    pub edited: Option<String>,
    pub redrafted: Option<Redrafted>,
    /// The questions that were put, so that none is put twice.
    pub asked: Vec<Target>,
}

impl Item {
    pub fn new(request: Request) -> Self {
        let mut item = Self {
            flags: request.given().collect(),
            request,
            typed: None,
            edited: None,
            redrafted: None,
            asked: Vec::new(),
        };
        item.take_in_text();
        item
    }

    /// Call whenever the request's text has been set.
    pub fn take_in_text(&mut self) {
        self.typed = self.request.text.as_ref().map(|text| text.typed.clone());
        self.request.digest_text();
    }

    /// What a list calls it.
    pub fn label(&self) -> String {
        let text = terminal::excerpt(self.typed.as_deref().unwrap_or_default(), LABEL_COLUMNS);
        format!("{}: {text}", self.request.kind)
    }

    pub fn draft(&self, setup: &Setup) -> Result<Draft, GenerateError> {
        let mut draft = draft(&self.request, setup)?;
        if let Some(edited) = &self.edited {
            let file = main_file(&draft, &setup.places);
            for step in &mut draft.plan.steps {
                if let Edit::Create { bytes, .. } = &mut step.edit
                    && Some(&step.path) == file.as_ref()
                {
                    *bytes = Bytes(edited.clone().into_bytes());
                }
            }
        }
        Ok(draft)
    }
}

/// The file that the thing has to itself. The other kinds are entries in a shared file.
pub fn main_file(draft: &Draft, places: &Places) -> Option<PathBuf> {
    let thing = &draft.thing;
    if matches!(thing.kind, Kind::Hook | Kind::Mcp | Kind::Memory) {
        return None;
    }
    places.file_of(thing.kind, &thing.name, thing.scope).ok()
}

pub struct Reviewed<'a> {
    pub item: &'a Item,
    pub draft: Draft,
    pub review: Review,
}

pub struct Batch<'a> {
    pub things: Vec<Reviewed<'a>>,
    plan: Plan,
}

impl<'a> Batch<'a> {
    /// Each item sees the setup as the earlier ones would leave it.
    pub fn of(items: &'a [Item], setup: &Setup, write: WriteArgs) -> Result<Self, Failure> {
        let mut things = Vec::new();
        let mut plan = Plan::default();
        let mut titles = Vec::new();
        let mut planned = None;
        for item in items {
            let before = planned.as_ref().unwrap_or(setup);
            let draft = item.draft(before).map_err(|error| match error {
                GenerateError::Missing(_) if !write.yes && !write.dry_run => Failure::misuse(
                    format!("{error}\n--yes  (There is no terminal to confirm in)"),
                ),
                error => refusal(error),
            })?;
            review::refuse_unseen_powers(&draft, item.request.blueprint.is_some(), write)?;
            plan.steps.extend(draft.plan.steps.iter().cloned());
            titles.push(draft.plan.title.clone());
            let preview = plan.preview(&setup.places)?;
            let after = Setup::discover(&setup.places, preview.files());
            let review = Review::of(&draft, &preview, before, &after, write.force)?;
            planned = Some(after);
            things.push(Reviewed {
                item,
                draft,
                review,
            });
        }
        plan.title = titles.join(", ");
        Ok(Self { things, plan })
    }

    /// Shows all that would be written and all that there is to say about it.
    pub fn show(&self, write: WriteArgs, session: &Session) -> Result<(), Failure> {
        // Trigger tests are shown below, with their verdicts.
        let mut suites = Vec::new();
        for Reviewed { review, .. } in &self.things {
            suites.extend(review.tests.as_ref().map(|suite| &suite.file));
        }
        let shows_diff = |change: &Change| !suites.contains(&&session.places.show(&change.path));
        write::show(&self.plan, shows_diff, write, session).map_err(|it| self.advised(it))?;
        for Reviewed {
            item,
            draft,
            review,
        } in &self.things
        {
            report::print_choices(draft);
            report::print_review(review);
            warn(review);
            if let Some(redrafted) = &item.redrafted {
                output::aside(output::wrap(
                    &terminal::clean(&redrafted.to_string()),
                    "",
                    "",
                ));
            }
        }
        Ok(())
    }

    /// Writes what [`Self::show`] has shown, without asking again.
    pub fn land_as_shown(&self, write: WriteArgs, session: &Session) -> Result<(), Failure> {
        let agreed = WriteArgs { yes: true, ..write };
        if write::commit(&self.plan, agreed, session)?.written {
            for thing in &self.things {
                report::print_next(&thing.draft);
            }
        } else {
            output::result(NOTHING_TO_DO);
        }
        Ok(())
    }

    pub fn land(&self, write: WriteArgs, session: &Session) -> Result<(), Failure> {
        for thing in &self.things {
            warn(&thing.review);
        }
        let written =
            write::commit(&self.plan, write, session).map_err(|failure| self.advised(failure))?;
        if !session.is_json() && !written.written && !write.dry_run && !written.files.is_empty() {
            output::result(NOTHING_TO_DO);
            return Ok(());
        }
        for thing in &self.things {
            if session.is_json() {
                output::json(&report::Report::new(thing, &written));
                continue;
            }
            report::print_choices(&thing.draft);
            report::print_review(&thing.review);
            if !write.dry_run || written.files.is_empty() {
                report::print_next(&thing.draft);
            }
        }
        Ok(())
    }

    /// Adds the way past a name that is taken.
    fn advised(&self, failure: Failure) -> Failure {
        let clashing = self.things.iter().find(|thing| thing.review.clashes);
        match (failure, clashing) {
            (Failure::Refused(reason), Some(thing)) => Failure::Refused(format!(
                "{reason} To keep both, name this one: claudegen new {} NAME …",
                thing.draft.thing.kind
            )),
            (failure, _) => failure,
        }
    }
}

fn warn(review: &Review) {
    for warning in &review.warnings {
        output::warning(warning);
    }
}

/// A memory line has no file to clash with, so one whose derived name is taken is numbered.
/// Otherwise `remove` would take out both.
fn draft(request: &Request, setup: &Setup) -> Result<Draft, GenerateError> {
    let mut draft = new::draft(request, setup)?;
    let has_derived_name = request.kind == Kind::Memory && request.name.is_none();
    if !has_derived_name && draft.replaced.steps.is_empty() {
        return Ok(draft);
    }
    // Landing reports a ledger that can't be read.
    let ledger = State::from_environment()
        .ok()
        .and_then(|state| Ledger::read(&state, &setup.places).ok());
    let recorded = ledger.as_ref().map_or(&[][..], Ledger::parts);
    if !has_derived_name {
        remove::spare_unrecorded_rules(&mut draft.plan, recorded);
        return Ok(draft);
    }
    let derived = draft.thing.name.clone();
    let mut number = 1;
    while new::memory::is_name_taken(&draft, recorded) {
        number += 1;
        let name = Some(Name::numbered(&derived, number));
        draft = new::draft(
            &Request {
                name,
                ..request.clone()
            },
            setup,
        )?;
    }
    Ok(draft)
}
