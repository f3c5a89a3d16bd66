//! One plan from the accepted proposals.

use std::path::{Path, PathBuf};

use super::links::{self, Move};
use super::{Destination, Proposal, Source, SplitError};
use crate::change::plan::{Edit, Plan};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::{inert, lines};
use crate::jobs::new::fields::{DESCRIPTION, PATHS, USER_ONLY};
use crate::jobs::new::{self, Draft, Request, Text};
use crate::system::disk;

/// The new files belong to no generated thing: `remove` would delete the only copy of their text.
pub fn plan(setup: &Setup, accepted: &[&Proposal<'_>]) -> Result<Plan, SplitError> {
    let (guards, moves): (Vec<&Proposal<'_>>, Vec<_>) = accepted
        .iter()
        .partition(|it| it.destination.kind() == Kind::Hook);
    let mut plan = Plan::new("split");
    for moves in moves.chunk_by(|a, b| a.source.path == b.source.path) {
        let source = moves[0].source;
        let files: Vec<_> = moves
            .iter()
            .map(|it| home(it, setup))
            .collect::<Result<_, _>>()?;
        let anchored = |(it, file): (&&Proposal<'_>, &PathBuf)| {
            links::anchors(it.text())
                .into_iter()
                .map(|anchor| (anchor, file.clone()))
                .collect::<Vec<_>>()
        };
        let homes: Vec<_> = moves.iter().zip(&files).flat_map(anchored).collect();
        let rest = Move {
            source,
            to: &source.path,
            homes: &homes,
        }
        .with_links(&remainder(source, moves));
        plan.rewrite_text(&source.path, &source.original, &rest);
        for (proposal, to) in moves.iter().zip(&files) {
            let steps = moved(
                proposal,
                &Move {
                    source,
                    to,
                    homes: &homes,
                },
                setup,
            )?
            .plan
            .steps;
            for mut step in steps {
                if let Edit::Create { bytes, .. } = &mut step.edit
                    && let Ok(text) = str::from_utf8(&bytes.0)
                {
                    bytes.0 = source.original.encode_as_utf8(text);
                }
                plan.push(step.path, step.edit);
            }
        }
    }
    for proposal in guards {
        plan.steps.extend(guard(proposal, setup)?.steps);
    }
    Ok(plan)
}

/// The source without the moved lines, and without the blank ones that they would leave at its end.
fn remainder(source: &Source, moves: &[&Proposal<'_>]) -> String {
    let cut = |text: String, it: &&Proposal<'_>| lines::splice(&text, it.span.clone(), "");
    let mut rest = moves.iter().rev().fold(source.text.clone(), cut);
    if moves
        .last()
        .is_some_and(|last| last.span.end == source.text.len())
    {
        rest.truncate(lines::next_line_start(&rest, rest.trim_end().len()));
    }
    rest
}

fn home(proposal: &Proposal<'_>, setup: &Setup) -> Result<PathBuf, SplitError> {
    let file = proposal.text_file(&setup.places);
    file.map_err(|error| SplitError::Generate {
        name: proposal.name.to_string(),
        source: error.into(),
    })
}

fn moved(proposal: &Proposal<'_>, place: &Move<'_>, setup: &Setup) -> Result<Draft, SplitError> {
    let mut request = request(proposal);
    let text = place.with_links(proposal.text().replace("\r\n", "\n").trim());
    let folder = place.to.parent().unwrap_or(place.to);
    let import = |path: String| format!("@{}", path.replace(' ', "\\ "));
    let (blueprint, text) = match &proposal.destination {
        Destination::Skill { .. } if proposal.needs_reference_file() => {
            // Nothing is imported into a file that Claude reads for itself.
            let link = |file: &Path| {
                format!(
                    "[{}](<{}>)",
                    setup.places.show(file),
                    disk::relative(folder, file)
                )
            };
            ("reference", place.with_imports(&text, link, str::to_owned))
        }
        Destination::Skill { .. } => {
            // A skill's `@path` starts from where the session did, not from the skill.
            let from_start = |file: &Path| match setup
                .places
                .home
                .as_ref()
                .map(|home| file.strip_prefix(home))
            {
                Some(Ok(inside)) if place.source.scope == Scope::User => {
                    import(format!("~/{}", disk::slashed(inside)))
                }
                _ if place.source.scope == Scope::User => import(disk::slashed(file)),
                _ => import(disk::relative(&setup.places.root, file)),
            };
            (
                "procedure",
                place.with_imports(&text, from_start, |rest| inert::for_skill(rest, false)),
            )
        }
        _ => (
            "convention",
            place.with_imports(
                &text,
                |file| import(disk::relative(folder, file)),
                str::to_owned,
            ),
        ),
    };
    // The text is ready, so the generator must not escape it again.
    request.options.expand = Some(true);
    request.blueprint = Some(blueprint.to_owned());
    request.material = Some(Text::read(request.kind, text.clone()));
    let draft = draft(&request, proposal, setup)?;
    let holds_text = |edit: &Edit| matches!(edit, Edit::Create { bytes, .. } if String::from_utf8_lossy(&bytes.0).contains(&text));
    if draft
        .plan
        .steps
        .iter()
        .any(|step| step.path == place.to && holds_text(&step.edit))
    {
        Ok(draft)
    } else {
        Err(SplitError::LosesText {
            blueprint: blueprint.to_owned(),
            title: proposal.title.clone(),
        })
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
    let title = proposal.title.clone();
    let mut request = Request {
        name: Some(proposal.name.clone()),
        scope: Some(proposal.source.scope),
        ..Request::new(kind)
    };
    match &proposal.destination {
        Destination::Skill { description } => {
            request.fields.set(DESCRIPTION, description.as_str());
            // Claude could read these steps before, so it still can, even if they deploy.
            request.fields.set(USER_ONLY, false);
            request.options.prompts.held_out.push(title.clone());
            request.text = Some(Text::read(kind, title));
        }
        Destination::Rule { paths } => {
            request.fields.set(PATHS, paths.clone());
            request.text = Some(Text::read(kind, title));
        }
        Destination::Guard(policy) => {
            let options = &mut request.options.hook;
            for ban in &policy.bans {
                let targets = options.bans.entry(ban.kind()).or_default();
                targets.push(ban.target.clone());
            }
            options.except.clone_from(&policy.exceptions);
            options.reason.clone_from(&policy.reason);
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
