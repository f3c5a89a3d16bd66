//! One plan from the accepted proposals.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::links::{self, Move};
use super::{Destination, Proposal, Source, SplitError, skill};
use crate::brief::Brief;
use crate::brief::guards::Guard;
use crate::change::plan::{Edit, Plan, Step};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Places, Setup};
use crate::format::{inert, lines};
use crate::jobs::new::fields::{PATHS, USER_ONLY};
use crate::jobs::new::{self, Draft, Request, Text};
use crate::system::disk;

/// The new files belong to no generated thing: `remove` would delete the only copy of their text.
pub fn plan(setup: &Setup, accepted: &[&Proposal<'_>]) -> Result<Plan, SplitError> {
    let (guards, moves): (Vec<&Proposal<'_>>, Vec<_>) = accepted
        .iter()
        .partition(|it| it.destination.kind() == Kind::Hook);
    let mut plan = Plan::new("split");
    for moves in moves.chunk_by(|a, b| a.source.path == b.source.path) {
        plan_moves(&mut plan, moves, setup)?;
    }
    for proposal in guards {
        plan.steps.extend(guard(proposal, setup)?.steps);
    }
    Ok(plan)
}

/// Adds the steps for moves that are all out of one source.
fn plan_moves(plan: &mut Plan, moves: &[&Proposal<'_>], setup: &Setup) -> Result<(), SplitError> {
    let source = moves[0].source;
    let mut files = Vec::new();
    let mut homes = FxHashMap::default();
    for proposal in moves {
        let file = proposal.destination.file().unwrap_or(&source.path);
        for anchor in links::anchors(proposal.text()) {
            homes.entry(anchor).or_insert_with(|| file.to_owned());
        }
        files.push(file);
    }
    let move_to = |to| Move {
        source,
        to,
        homes: &homes,
    };

    let rest = move_to(&source.path).with_links(&remainder(source, moves));
    plan.rewrite_text(&source.path, &source.original, &rest);
    for (proposal, file) in moves.iter().zip(files) {
        for mut step in moved(proposal, &move_to(file), setup)?.steps {
            if let Edit::Create { bytes, .. } = &mut step.edit
                && let Ok(text) = str::from_utf8(&bytes.0)
            {
                bytes.0 = source.original.encode_as_utf8(text);
            }
            plan.push(&step.path, step.edit);
            plan.keep_as_private(&step.path, &source.path);
        }
    }
    Ok(())
}

/// The source with a pointer under the heading of each moved section.
fn remainder(source: &Source, moves: &[&Proposal<'_>]) -> String {
    let text = &source.text;
    let ending = lines::ending(text);
    let mut rest = String::new();
    let mut start = 0;
    for proposal in moves {
        rest.push_str(&text[start..proposal.lead_start]);
        rest.extend([ending, &proposal.pointer, ending]);
        start = proposal.span.end;
        let next_line = &text[start..lines::next_line_start(text, start)];
        if !next_line.trim().is_empty() {
            rest.push_str(ending);
        }
    }
    rest + &text[start..]
}

fn moved(proposal: &Proposal<'_>, place: &Move<'_>, setup: &Setup) -> Result<Plan, SplitError> {
    let (blueprint, text) = blueprint_and_text(proposal, place, &setup.places);
    let Some(blueprint) = blueprint else {
        let mut plan = Plan::default();
        plan.create(place.to, text + "\n");
        return Ok(plan);
    };
    let mut request = request(proposal);
    // The text is ready, so the generator must not escape it again.
    request.options.expand = Some(true);
    request.blueprint = Some(blueprint.to_owned());
    request.material = Some(Text::read(request.kind, text.clone()));
    if let Some(brief) = &mut request.brief {
        brief.keep_as_written(&text);
    }
    let draft = draft(&request, proposal, setup)?;

    let holds_text = |step: &Step| match &step.edit {
        Edit::Create { bytes, .. } => {
            step.path == place.to && String::from_utf8_lossy(&bytes.0).contains(&text)
        }
        _ => false,
    };
    if !draft.plan.steps.iter().any(holds_text) {
        return Err(SplitError::LosesText {
            blueprint: blueprint.to_owned(),
            title: proposal.title.clone(),
        });
    }
    Ok(draft.plan)
}

/// The blueprint for a move, and its text with links and imports that work from the new place.
/// A plain file has no blueprint.
fn blueprint_and_text(
    proposal: &Proposal<'_>,
    place: &Move<'_>,
    places: &Places,
) -> (Option<&'static str>, String) {
    let text = place.with_links(proposal.text().replace("\r\n", "\n").trim());
    let folder = place.to.parent().unwrap_or(place.to);
    // Nothing is imported into a file that Claude reads for itself.
    let linked = || {
        let link = |file: &Path| {
            let relative = disk::relative(folder, file);
            format!("[{}](<{relative}>)", places.show(file))
        };
        place.with_imports(&text, link, str::to_owned)
    };
    match proposal.destination {
        Destination::Skill { .. } if skill::needs_own_file(proposal.text()) => {
            (Some("reference"), linked())
        }
        Destination::Skill { .. } => {
            let spell = |file: &Path| import(&from_session(file, place.source.scope, places));
            let escape = |rest: &str| inert::for_skill(rest, false);
            (Some("procedure"), place.with_imports(&text, spell, escape))
        }
        Destination::Rule { .. } => {
            let spell = |file: &Path| import(&disk::relative(folder, file));
            let text = place.with_imports(&text, spell, str::to_owned);
            (Some("convention"), text)
        }
        Destination::Reference { .. } | Destination::Guard(_) => (None, linked()),
    }
}

fn import(path: &str) -> String {
    format!("@{}", path.replace(' ', "\\ "))
}

/// A skill's `@path` starts from where the session did, not from the skill.
fn from_session(file: &Path, scope: Scope, places: &Places) -> String {
    if scope != Scope::User {
        return disk::relative(&places.root, file);
    }
    match places.home.as_ref().map(|home| file.strip_prefix(home)) {
        Some(Ok(inside)) => format!("~/{}", disk::slashed(inside)),
        _ => disk::slashed(file),
    }
}

/// The sentence stays where it is as the reason, so the guard adds no line of its own.
fn guard(proposal: &Proposal<'_>, setup: &Setup) -> Result<Plan, SplitError> {
    let mut plan = draft(&request(proposal), proposal, setup)?.plan;
    plan.steps
        .retain(|step| !matches!(step.edit, Edit::AddEntry(_)));
    Ok(plan)
}

fn request(proposal: &Proposal<'_>) -> Request {
    let kind = proposal.destination.kind();
    let mut request = Request {
        name: Some(proposal.name.clone()),
        scope: Some(proposal.source.scope),
        ..Request::new(kind)
    };
    match &proposal.destination {
        Destination::Skill { brief, .. } => {
            // Claude could read these steps before, so it still can, even if they deploy.
            request.fields.set(USER_ONLY, false);
            request.brief = Some((**brief).clone());
        }
        Destination::Rule { paths, .. } => {
            request.fields.set(PATHS, paths.clone());
            request.brief = Some(Brief::new(kind, proposal.name.clone()));
        }
        Destination::Reference { .. } => {}
        Destination::Guard(policy) => {
            request.guard = Some(Guard {
                policy: (**policy).clone(),
                passes: Vec::new(),
            });
            request.blueprint = Some("guard".to_owned());
        }
    }
    request
}

fn draft(request: &Request, proposal: &Proposal<'_>, setup: &Setup) -> Result<Draft, SplitError> {
    new::draft(request, setup).map_err(|source| SplitError::Generate {
        name: proposal.name.to_string(),
        source,
    })
}
