//! A first setup for a repository, proposed from its survey: `claudegen init`.
//!
//! A confident proposal must never get in the way of ordinary work. What the setup has already is
//! not proposed, so a second run changes nothing.

mod commands;
mod guards;
mod hooks;
mod proposal;
mod repeats;

pub use proposal::Proposal;
use proposal::Work;

use super::mine::Candidate;
use super::new::hook::store::{self, Occasion};
use super::new::{self, GenerateError};
use super::split::{self, Source, SplitError};
use super::test::hook::file;
use crate::change::plan::{Edit, Plan};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{PlacesError, Setup};
use crate::runtime::guard::file::Inventory;
use crate::survey::Survey;

const LOCAL_HANDLER: &str = "local-handler";

#[derive(Debug, thiserror::Error)]
pub enum InitError {
    #[error("can't write {name}: {source}; --skip {name} leaves it out")]
    Generate { name: String, source: GenerateError },
    #[error(transparent)]
    Split(#[from] SplitError),
    #[error(transparent)]
    Places(#[from] PlacesError),
}

/// The proposals, the confident ones first. `sources` are the project's memory files, and
/// `repeats` what its history shows.
pub fn propose<'a>(
    setup: &Setup,
    sources: &'a [Source],
    repeats: &[Candidate],
) -> Vec<Proposal<'a>> {
    let survey = Survey::of(setup);
    let mut all = guards::propose(&survey, setup);
    all.extend(hooks::propose(&survey, setup));
    all.extend(commands::propose(&survey, setup));
    all.extend(local_handler(setup));
    let moves = split::propose(setup, sources).into_iter();
    all.extend(moves.map(|it| Proposal::of_split(it, &setup.places)));
    all.extend(repeats.iter().filter_map(|it| repeats::propose(it, setup)));

    let mut proposals: Vec<Proposal<'_>> = Vec::new();
    for proposal in all {
        if !proposals.iter().any(|it| it.name == proposal.name) {
            proposals.push(proposal);
        }
    }
    proposals.sort_by_key(|proposal| !proposal.is_confident());
    proposals
}

/// Whether the project has something of this name, as it does once a proposal is written.
pub fn is_written(name: &str, setup: &Setup) -> bool {
    let is_there = |kind| {
        let file = match kind {
            Kind::Hook => setup.places.tests_of(kind, name, Scope::Project),
            _ => setup.places.file_of(kind, name, Scope::Project),
        };
        file.is_ok_and(|file| setup.files.exists(&file))
    };
    [commands::NAME, LOCAL_HANDLER].contains(&name)
        || split::has_reference(setup, name)
        || [Kind::Hook, Kind::Skill, Kind::Subagent, Kind::Rule]
            .into_iter()
            .any(is_there)
}

/// One plan for the accepted proposals. Each thing in it can be removed by its own name.
pub fn plan(setup: &Setup, accepted: &[&Proposal<'_>]) -> Result<Plan, InitError> {
    let mut moves = Vec::new();
    for proposal in accepted {
        if let Work::Split(inner) = &proposal.work {
            moves.push(&**inner);
        }
    }
    // A move rewrites its file as it stands, so it comes before any line is added.
    let mut plan = split::plan(setup, &moves)?;
    plan.title = "init".to_owned();
    for proposal in accepted {
        plan.steps.extend(part(proposal, setup)?.steps);
    }
    Ok(plan)
}

fn part(proposal: &Proposal<'_>, setup: &Setup) -> Result<Plan, InitError> {
    let name = proposal.name.clone();
    let mut plan = Plan::default();
    match &proposal.work {
        Work::New(request) => {
            let draft = new::draft(request, setup);
            plan = draft
                .map_err(|source| InitError::Generate { name, source })?
                .plan;
            if !proposal.cases.is_empty() {
                finish_hook(&mut plan, proposal, setup)?;
            }
            // `remove` leaves tests that may be the person's own, and so does this.
            let tests = setup
                .places
                .tests_of(Kind::Hook, &proposal.name, Scope::Project)?;
            if setup.files.exists(&tests) {
                plan.steps.retain(|step| step.path != tests);
            }
        }
        Work::Commands(lines) => plan = commands::plan(lines, setup)?,
        Work::LocalHandler => store::settle(&mut plan, setup, Scope::Project, Occasion::Adding),
        Work::Split(_) => {}
    }
    Ok(plan)
}

/// Gives a hook its own tests. Its denials say why, so no line need load in every session.
fn finish_hook(plan: &mut Plan, hook: &Proposal<'_>, setup: &Setup) -> Result<(), PlacesError> {
    plan.steps
        .retain(|step| !matches!(step.edit, Edit::AddEntry(_)));
    let tests = setup
        .places
        .tests_of(Kind::Hook, &hook.name, Scope::Project)?;
    for step in plan.steps.iter_mut().filter(|step| step.path == tests) {
        if let Edit::Create { bytes, .. } = &mut step.edit {
            bytes.0 = file::render(&hook.cases).into();
        }
    }
    Ok(())
}

/// In a fresh clone the shared guards lack the handler in local settings, which git doesn't carry.
fn local_handler(setup: &Setup) -> Option<Proposal<'static>> {
    let inventory = Inventory::of(setup);
    let shared = inventory
        .store(Scope::Project)
        .filter(|it| it.is_in_use())?;
    let mut plan = Plan::default();
    store::settle(&mut plan, setup, Scope::Project, Occasion::Adding);
    plan.preview(&setup.places).ok()?.effective().next()?;
    let file = setup.places.show(&shared.path);
    Some(Proposal {
        name: LOCAL_HANDLER.to_owned(),
        kind: Kind::Hook,
        summary: "Keep the shared guards on when you start Claude in a subfolder".to_owned(),
        evidence: vec![format!(
            "{file} has guards whose handlers your settings lack"
        )],
        doubt: None,
        work: Work::LocalHandler,
        cases: Vec::new(),
    })
}
