//! Deciding, from the largest topic down, what could move and how sure that is.

use super::headings::{self, Content};
use super::outline::{self, Topic};
use super::paths::Project;
use super::{Destination, Doubt, Proposal, Source, ban, description, doubt, links};
use crate::brief;
use crate::claude::client::listing::Listing;
use crate::claude::facts::{Kind, names};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::context::tokens;

/// Fewer numbered items than this are no procedure.
const STEPS: usize = 3;
/// Below this many tokens, prose or a lone command is a fact, whatever its heading.
const SUBSTANTIAL: usize = 120;
/// A move that saves fewer tokens isn't worth a file.
const WORTHWHILE: usize = 10;

/// Moves in the order of the files, and then guards. No two moves overlap.
pub fn propose<'a>(setup: &Setup, sources: &'a [Source]) -> Vec<Proposal<'a>> {
    let project = Project::new(setup);
    let mut found = Vec::new();
    for source in sources {
        found.extend(
            outline::topics(&source.text)
                .iter()
                .flat_map(|topic| moves(topic, &[], source, &project)),
        );
    }
    found.extend(
        sources
            .iter()
            .flat_map(|source| ban::propose(setup, source)),
    );
    let listing = Listing::of(setup);
    settle_names(&mut found, setup, &listing);
    mind_the_listing(&mut found, &listing);
    found
}

/// The topic moves whole, unless that is in doubt and parts of it are not.
fn moves<'a>(
    topic: &Topic<'_>,
    above: &[&str],
    source: &'a Source,
    project: &Project<'_>,
) -> Vec<Proposal<'a>> {
    let whole = judge(topic, above, source, project);
    let is_settled = |it: &Proposal<'_>| {
        !it.doubts
            .iter()
            .any(|doubt| matches!(doubt, Doubt::Unsure | Doubt::Insists))
    };
    if whole.as_ref().is_some_and(is_settled) {
        return Vec::from_iter(whole);
    }
    let above = [above, &[topic.title]].concat();
    let parts: Vec<_> = topic
        .children
        .iter()
        .flat_map(|child| moves(child, &above, source, project))
        .collect();
    whole
        .filter(|_| !parts.iter().any(is_settled))
        .map_or(parts, |whole| vec![whole])
}

fn judge<'a>(
    topic: &Topic<'_>,
    above: &[&str],
    source: &'a Source,
    project: &Project<'_>,
) -> Option<Proposal<'a>> {
    let is_orienting = above.iter().any(|title| headings::is_orienting(title));
    let as_rule = || {
        let reach = project.reach(topic, source)?;
        Some((
            Destination::Rule { paths: reach.paths },
            reach.is_sure && !is_orienting,
        ))
    };
    let (destination, is_sure) = match as_skill(topic, above) {
        Some(skill @ (_, true)) => skill,
        skill => as_rule()
            .filter(|(_, is_sure)| *is_sure || skill.is_none())
            .or(skill)?,
    };
    let kind = destination.kind();
    let fallback =
        headings::occasion_of(topic.title).map_or(kind.as_str(), |occasion| occasion.name);
    let name = description::name(topic.title).or_else(|| Name::from_words(fallback))?;
    let saves = tokens::estimate(topic.text)
        .checked_sub(tokens::estimate(&listing_line(&name, &destination)))?;
    if saves < WORTHWHILE || links::cross(&topic.span, &source.text) {
        return None;
    }
    let doubts = (!is_sure)
        .then_some(Doubt::Unsure)
        .into_iter()
        .chain(doubt::about(topic, above, kind, source));
    let (span, title) = (topic.span.clone(), outline::plain(topic.title));
    Some(Proposal {
        source,
        span,
        title,
        name,
        destination,
        saves,
        doubts: doubts.collect(),
    })
}

/// The heading must name an occasion for a move to be sure. The card alone only suggests one.
fn as_skill(topic: &Topic<'_>, above: &[&str]) -> Option<(Destination, bool)> {
    let occasion = headings::occasion_of(topic.title);
    let (has_steps, is_substantial) = (
        topic.steps().len() >= STEPS,
        tokens::estimate(topic.text) >= SUBSTANTIAL,
    );
    let is_everyday = headings::is_everyday(topic.title);
    let reads_as_skill = || {
        let decision = brief::classify_memory(topic.text);
        decision.kind == Some(Kind::Skill) && decision.confident
    };
    let is_mostly_steps = has_steps
        && topic.children.is_empty()
        && outline::statements(topic.text).len() <= topic.steps().len() * 2;
    let is_sure = match occasion.map(|occasion| occasion.content) {
        Some(Content::Procedure) if has_steps || (is_substantial && topic.has_code()) => {
            !is_everyday
        }
        Some(Content::Record) if is_substantial || has_steps => !is_everyday,
        Some(_) if is_substantial || has_steps || reads_as_skill() => false,
        None if is_mostly_steps
            && !is_everyday
            && !headings::is_insistent(topic.title)
            && reads_as_skill() =>
        {
            false
        }
        _ => return None,
    };
    Some((
        Destination::Skill {
            description: description::of(topic, above.last().copied(), occasion),
        },
        is_sure,
    ))
}

/// What stays in every session.
fn listing_line(name: &Name, destination: &Destination) -> String {
    match destination {
        Destination::Skill { description } => format!("- {name}: {description}\n"),
        Destination::Rule { .. } | Destination::Guard { .. } => String::new(),
    }
}

fn settle_names(proposals: &mut [Proposal<'_>], setup: &Setup, listing: &Listing<'_>) {
    let mut given = rustc_hash::FxHashSet::default();
    for proposal in proposals {
        let (kind, scope, first) = (
            proposal.destination.kind(),
            proposal.source.scope,
            proposal.name.clone(),
        );
        let exists = |name: &str| {
            let is_listed =
                kind == Kind::Skill && listing.skills.iter().any(|skill| skill.name == name);
            let file = setup
                .places
                .file_of(kind, name, scope)
                .ok()
                .filter(|_| kind != Kind::Hook);
            is_listed || file.is_some_and(|file| setup.files.exists(&file))
        };
        if kind == Kind::Skill && exists(first.as_str()) {
            proposal.doubts.push(Doubt::NameTaken(first.to_string()));
        }
        let is_reserved = |name: &str| {
            kind == Kind::Skill
                && (name == names::SYNCED_SKILLS || names::BUILT_IN_COMMANDS.contains(&name))
        };
        let stem = if is_reserved(first.as_str()) {
            Name::joined("our", first.as_str())
        } else {
            first
        };
        let short = stem.as_str().get(..48).unwrap_or(stem.as_str());
        let mut candidates = [stem.clone()]
            .into_iter()
            .chain((2..).map(|n: usize| Name::joined(short, &n.to_string())));
        if let Some(free) =
            candidates.find(|name| !exists(name.as_str()) && given.insert(name.clone()))
        {
            proposal.name = free;
        }
    }
}

/// A skill whose description falls off the listing is as good as lost. Confident moves get the room first.
fn mind_the_listing(proposals: &mut [Proposal<'_>], listing: &Listing<'_>) {
    let mut wanted = listing.budget.wanted;
    for proposal in proposals
        .iter_mut()
        .filter(|proposal| proposal.destination.kind() == Kind::Skill)
    {
        let with_it =
            wanted + terminal::width(&listing_line(&proposal.name, &proposal.destination));
        if with_it > listing.budget.limit {
            proposal.doubts.push(Doubt::ListingFull);
        } else if proposal.is_confident() {
            wanted = with_it;
        }
    }
}
