//! Deciding, from the largest topic down, what could move and how sure that is.

use super::headings::{self, Content};
use super::outline::{self, Topic};
use super::paths::Project;
use super::ties::Ties;
use super::{Destination, Doubt, Proposal, Source, description, doubt, guards, naming};
use crate::brief;
use crate::brief::guards::Project as GuardedProject;
use crate::check::Enforcement;
use crate::claude::client::listing::Listing;
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::{markdown, terminal};
use crate::jobs::context::tokens;
use crate::language::phrases::Phrases;
use crate::system::git::Ignores;

/// Fewer numbered items than this are no procedure.
const STEPS: usize = 3;
/// Below this many tokens, prose or a lone command is a fact, whatever its heading.
const SUBSTANTIAL: usize = 120;
/// A move that saves fewer tokens isn't worth a file.
const WORTHWHILE: usize = 10;

/// Moves in the order of the files, and then guards. No two moves overlap.
pub fn propose<'a>(setup: &Setup, sources: &'a [Source]) -> Vec<Proposal<'a>> {
    let project = Project::new(setup);
    let guarded = GuardedProject::of(setup);
    let mut found = Vec::new();
    for source in sources {
        let judge = Judge {
            source,
            project: &project,
            guarded: &guarded,
            ties: Ties::of(&source.text),
        };
        for topic in outline::topics(&source.text) {
            found.extend(judge.moves(&topic, &[]));
        }
    }
    let enforcement = Enforcement::of(setup);
    for source in sources {
        found.extend(guards::propose(source, &guarded, &enforcement));
    }

    let listing = Listing::of(setup);
    naming::settle(&mut found, setup, &listing);
    let ignores = Ignores::new(setup.places.home.as_deref());
    for proposal in &mut found {
        let doubt = doubt::about_git(proposal, &setup.places, &ignores);
        proposal.doubts.extend(doubt);
    }
    doubt_what_overfills_the_listing(&mut found, &listing);
    found
}

/// Where a topic could go, and whether that is sure.
pub(super) struct Placing {
    pub destination: Destination,
    pub is_sure: bool,
}

/// Judges the topics of one source. `above` is always the titles that a topic stands under.
struct Judge<'a, 'p> {
    source: &'a Source,
    project: &'p Project<'p>,
    guarded: &'p GuardedProject<'p>,
    ties: Ties,
}

impl<'a> Judge<'a, '_> {
    /// The topic moves whole, unless that is in doubt and parts of it are not.
    fn moves(&self, topic: &Topic<'_>, above: &[&str]) -> Vec<Proposal<'a>> {
        let whole = self.whole(topic, above);
        if whole.as_ref().is_some_and(is_settled) {
            return Vec::from_iter(whole);
        }
        let above = [above, &[topic.title]].concat();
        let children = topic.children.iter();
        let parts: Vec<_> = children.flat_map(|it| self.moves(it, &above)).collect();
        match whole {
            Some(whole) if !parts.iter().any(is_settled) => vec![whole],
            _ => parts,
        }
    }

    fn whole(&self, topic: &Topic<'_>, above: &[&str]) -> Option<Proposal<'a>> {
        let placing = self.place(topic, above)?;
        let kind = placing.destination.kind();
        let name = description::name(topic.title).or_else(|| {
            let occasion = headings::occasion_of(topic.title);
            Name::from_words(&occasion.map_or(kind.as_str().to_owned(), Phrases::name))
        })?;
        let stays = tokens::estimate(&listing_line(&name, &placing.destination));
        let saves = tokens::estimate(topic.text).saturating_sub(stays);
        if saves < WORTHWHILE || self.ties.parts_a_link(&topic.span) {
            return None;
        }

        let mut doubts = Vec::new();
        if !placing.is_sure {
            doubts.push(Doubt::Unsure);
        }
        doubts.extend(doubt::about(
            topic,
            above,
            kind,
            self.source,
            &self.ties,
            self.guarded,
        ));
        Some(Proposal {
            source: self.source,
            span: topic.span.clone(),
            title: outline::plain(topic.title),
            name,
            destination: placing.destination,
            saves,
            doubts,
        })
    }

    /// A sure skill, a sure rule, a possible skill or a possible rule, in that order.
    fn place(&self, topic: &Topic<'_>, above: &[&str]) -> Option<Placing> {
        let skill = as_skill(topic, above);
        if skill.as_ref().is_some_and(|skill| skill.is_sure) {
            return skill;
        }
        let Some(mut rule) = self.project.as_rule(topic, self.source.scope) else {
            return skill;
        };
        if above.iter().any(|title| headings::is_orienting(title)) {
            rule.is_sure = false;
        }
        if rule.is_sure || skill.is_none() {
            Some(rule)
        } else {
            skill
        }
    }
}

fn is_settled(proposal: &Proposal<'_>) -> bool {
    !proposal.doubts.contains(&Doubt::Unsure) && !proposal.doubts.contains(&Doubt::Insists)
}

/// The heading must name an occasion for a move to be sure. The classifier only suggests one.
fn as_skill(topic: &Topic<'_>, above: &[&str]) -> Option<Placing> {
    let occasion = headings::occasion_of(topic.title);
    let steps = topic.steps().len();
    let has_steps = steps >= STEPS;
    let is_substantial = tokens::estimate(topic.text) >= SUBSTANTIAL;
    let is_everyday = headings::is_everyday(topic.title);
    let reads_as_skill = || {
        let decision = brief::classify_memory(topic.text);
        decision.kind == Some(Kind::Skill) && decision.confident
    };
    let is_plain_procedure = || {
        has_steps
            && topic.children.is_empty()
            && markdown::statements(topic.text).len() <= steps * 2
            && !is_everyday
            && !headings::is_insistent(topic.title)
    };
    let is_sure = match occasion.map(Content::of) {
        Some(Content::Procedure) if has_steps || (is_substantial && topic.has_code()) => {
            !is_everyday
        }
        Some(Content::Record) if is_substantial || has_steps => !is_everyday,
        Some(_) if is_substantial || has_steps || reads_as_skill() => false,
        None if is_plain_procedure() && reads_as_skill() => false,
        _ => return None,
    };
    let description = description::of(topic, above.last().copied(), occasion);
    Some(Placing {
        destination: Destination::Skill { description },
        is_sure,
    })
}

/// What stays in every session.
fn listing_line(name: &Name, destination: &Destination) -> String {
    match destination {
        Destination::Skill { description } => format!("- {name}: {description}\n"),
        Destination::Rule { .. } | Destination::Guard(_) => String::new(),
    }
}

/// Claude may not find a skill whose description doesn't fit. Only confident moves take up room.
fn doubt_what_overfills_the_listing(proposals: &mut [Proposal<'_>], listing: &Listing<'_>) {
    let mut wanted = listing.budget.wanted;
    for proposal in proposals {
        if proposal.destination.kind() != Kind::Skill {
            continue;
        }
        let line = listing_line(&proposal.name, &proposal.destination);
        let with_it = wanted + terminal::width(&line);
        if with_it > listing.budget.limit {
            proposal.doubts.push(Doubt::ListingFull);
        } else if proposal.is_confident() {
            wanted = with_it;
        }
    }
}
