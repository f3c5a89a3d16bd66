//! Choosing the sections of one file that are worth moving.
//!
//! The text under each heading is weighed on its own. A section moves whole, with its subsections,
//! where that gains more than moving the best of them one by one. Nothing that a move changes
//! speaks for another move, so a second run finds no more.

use std::cmp::Reverse;

use super::ask::Verdicts;
use super::evidence::{self, EVEN, Position, Sign};
use super::outline::Topic;
use super::paths::Project;
use super::shape::Shape;
use super::ties::Ties;
use super::title::Title;
use super::{Doubt, Source, doubt, pointer};
use crate::language::phrases::document::{Heading, Occasion};
use crate::language::writing::Tongue;

/// A byte that should have stayed can cost twice what a byte that is rightly moved can gain.
const MOST_GAIN: i64 = 10;
const MOST_LOSS: i64 = -20;
/// What a move must gain, in bytes times points, to pay for its file and its pointer.
const MOVE_COST: i64 = 1_000;
/// Under a heading that names nothing, the subsections must be this far past even to move as one.
const BUNDLE_MARGIN: i64 = 4;
/// A text of this size that is this far short of even is never carried along by its neighbours.
const PINNED_BYTES: usize = 300;
const PINNED_MARGIN: i64 = -5;
/// A smaller section is not worth a look-up.
const SMALLEST_BYTES: usize = 350;
/// The same for steps or guidance for some paths, which gain more from a file of their own.
const SMALLEST_TASK_BYTES: usize = 60;
/// A section that is no more than a point short of even is offered in doubt from this size on.
const DOUBTFUL_BYTES: usize = 600;
/// Past this size, a section with a heading such as "Architecture" moves part by part.
const MIXED_BYTES: usize = 5_000;
const SHORT_FILE_BYTES: usize = 4_000;

/// A section to move.
pub struct Pick<'t> {
    pub topic: &'t Topic<'t>,
    pub parent: Option<&'t Title>,
    pub occasion: Option<Occasion>,
    /// The files that it says it is for.
    pub globs: Option<Vec<String>>,
    /// What speaks for the move, the strongest first.
    pub signs: Vec<Sign>,
    pub doubts: Vec<Doubt>,
}

impl Pick<'_> {
    /// The parent's title, where one such as "Configuration" needs it to say of what.
    pub fn owner(&self) -> Option<&Title> {
        let title = &self.topic.title;
        let parent = self.parent?;
        let is_vague =
            !title.is_specific && matches!(title.occasion, None | Some(Occasion::Reference));
        let names_a_part =
            parent.is_specific && parent.occasion.is_none() && !parent.is(Heading::Conduct);
        (is_vague && names_a_part).then_some(parent)
    }
}

/// A section and its subsections, weighed.
#[derive(Default)]
struct Weighed<'t> {
    /// What moving all of it would gain.
    whole: i64,
    /// What its confident picks gain.
    gain: i64,
    picks: Vec<Pick<'t>>,
    /// Whether a part of it must stay, and so it can't move whole.
    is_pinned: bool,
}

pub struct Judge<'a> {
    pub source: &'a Source,
    pub project: &'a Project<'a>,
    pub ties: Ties,
    pub verdicts: &'a Verdicts,
}

impl Judge<'_> {
    /// In the order of the file. No two overlap.
    pub fn picks<'t>(&self, topics: &'t [Topic<'t>]) -> Vec<Pick<'t>> {
        let is_in_familiar_language = is_familiar(topics, self.source.tongue);
        let mut picks = Vec::new();
        for (rank, topic) in topics.iter().enumerate() {
            let position = Position {
                above: &[],
                rank,
                is_in_short_file: self.source.text.len() < SHORT_FILE_BYTES,
                is_in_familiar_language,
            };
            picks.extend(self.weigh(topic, None, position, false).picks);
        }
        picks
    }

    fn weigh<'t>(
        &self,
        topic: &'t Topic<'t>,
        parent: Option<&'t Title>,
        position: Position<'_>,
        is_parent_scoped: bool,
    ) -> Weighed<'t> {
        if pointer::is_all_of(topic) {
            return Weighed {
                is_pinned: true,
                ..Weighed::default()
            };
        }
        let globs = self
            .project
            .stated(topic, position.above, self.source.scope);
        let is_scoped = is_parent_scoped || globs.is_some();
        let mut signs = self.signs(topic, position, is_scoped);
        let margin = signs.iter().map(|sign| sign.points()).sum::<i64>() - EVEN;
        let mut weighed = Weighed {
            whole: topic.lead.len() as i64 * margin.clamp(MOST_LOSS, MOST_GAIN),
            is_pinned: signs.contains(&Sign::ClaudeKeeps)
                || (margin <= PINNED_MARGIN && topic.lead.len() >= PINNED_BYTES),
            ..Weighed::default()
        };
        let above = [position.above, &[&topic.title]].concat();
        let below = Position {
            above: &above,
            ..position
        };
        for child in &topic.children {
            weighed.add(self.weigh(child, Some(&topic.title), below, is_scoped));
        }

        let has_steps = signs.contains(&Sign::Steps);
        // Nested sections that each name a folder, and give no order, make up a map.
        let is_in_map = parent.is_some() && Shape::of(topic.lead).orders == 0;
        let is_task =
            (globs.is_some() && !is_in_map) || (topic.title.occasion.is_some() && has_steps);
        let size = topic.size();
        let gain = weighed.whole - if is_task { 0 } else { MOVE_COST };
        let is_large_enough = size >= SMALLEST_BYTES || (is_task && size >= SMALLEST_TASK_BYTES);
        let is_bundle = topic.title.is_general() && !topic.children.is_empty();
        let is_weak = weighed.whole < size as i64 * BUNDLE_MARGIN;
        let is_mixed = is_bundle && (is_weak || (size > MIXED_BYTES && weighed.gain > 0));
        let is_best = gain > 0 && gain >= weighed.gain && is_large_enough && !is_mixed;
        let is_close = weighed.picks.is_empty()
            && weighed.whole >= -(size as i64)
            && (size >= DOUBTFUL_BYTES || (is_task && is_large_enough));
        if !(is_best || is_close) || weighed.is_pinned || self.ties.parts_a_link(&topic.span) {
            return weighed;
        }

        let occasion = position.occasion(&topic.title);
        let mut doubts = doubt::about(topic, occasion, self.source, &self.ties);
        if !is_best {
            doubts.insert(0, Doubt::Unsure);
        }
        if doubts.is_empty() {
            weighed.gain = gain;
        } else if weighed.gain > 0 {
            // Parts of it can move without a doubt.
            return weighed;
        }
        signs.retain(|sign| sign.points() > 0);
        signs.sort_by_key(|sign| Reverse(sign.points()));
        weighed.picks = vec![Pick {
            topic,
            parent,
            occasion,
            globs,
            signs,
            doubts,
        }];
        weighed
    }

    fn signs(&self, topic: &Topic<'_>, position: Position<'_>, is_scoped: bool) -> Vec<Sign> {
        let mut signs = evidence::signs(topic, position);
        if is_scoped {
            // Conventions for some files are still only for those files.
            signs.retain(|sign| !sign.is_outweighed_by_scope());
            signs.push(Sign::Scoped);
        }
        if self.project.names_real_files(topic.lead, self.source.scope) {
            signs.push(Sign::RealFiles);
        }
        signs.extend(self.verdicts.on(self.source, topic));
        signs
    }
}

impl<'t> Weighed<'t> {
    fn add(&mut self, child: Weighed<'t>) {
        self.whole += child.whole;
        self.gain += child.gain;
        self.picks.extend(child.picks);
        self.is_pinned |= child.is_pinned;
    }
}

/// In a language that our lists lack, every heading seems to name a part of the project.
fn is_familiar(topics: &[Topic<'_>], tongue: Tongue) -> bool {
    let familiar = topics.iter().filter(|it| it.title.is_familiar()).count();
    (tongue == Tongue::English || tongue.is_unspaced()) && familiar * 4 >= topics.len()
}
