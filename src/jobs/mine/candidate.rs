//! Ranking groups by what writing them down would save.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Serialize, Serializer};

use super::Existing;
use super::argument::{self, Argument};
use super::group::Group;
use super::intent::Intent;
use super::read::History;
use super::wording::Wording;
use crate::brief;
use crate::claude::facts::Kind;
use crate::format::secrets;
use crate::language::words;

const EXAMPLES: usize = 5;
/// The classifier is asked about this many groups for each one that is wanted.
const SHORTLIST_FACTOR: usize = 12;
/// A group that shares this much of its prompts with better ones is the same repeat, cut
/// differently.
const SAME_REPEAT: f32 = 0.5;
/// What is left of a group's worth if the classifier says it is a one-off request.
const ONE_OFF_SHARE: f32 = 0.1;
/// The same for a task that recurs, which the classifier can't know.
const TASK_SHARE: f32 = 0.7;
/// Fewer tasks than this may only resemble each other, unless they are this alike.
const RECURS_FROM: usize = 3;
const SAME_TASK: f32 = 0.9;
/// With this share of the vote, a kind stands even if the words look like a task.
const SURE: f32 = 0.77;
/// With this few words, what the classifier has no place for is a nudge.
const NUDGE_WORDS: usize = 3;
/// With this few, so is a text in a language that the classifier doesn't know, unless a word in it
/// points to a kind.
const FOREIGN_NUDGE_WORDS: usize = 5;
const POINTS_TO_A_KIND: f32 = 0.6;

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// The most typical whole prompt.
    pub text: String,
    /// The part of it that is repeated, with `<name>` for a task's argument.
    pub instruction: String,
    /// The part of a task that varies.
    pub argument: Option<Argument>,
    #[serde(serialize_with = "label")]
    pub kind: Option<Kind>,
    pub count: usize,
    pub conversations: usize,
    pub projects: usize,
    /// Whole prompts, most typical first.
    pub examples: Vec<String>,
    /// The repeated part of each example.
    #[serde(skip)]
    pub wordings: Vec<String>,
    /// What should have made the retyping needless.
    pub existing: Option<Existing>,
}

fn label<S: Serializer>(kind: &Option<Kind>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(brief::label(*kind))
}

struct Repeat<'a> {
    /// Most typical first.
    wordings: Vec<&'a Wording<'a>>,
    prompts: IndexSet<usize, FxBuildHasher>,
    /// How close the wordings are to each other, from 0 to 1.
    likeness: f32,
    count: usize,
    worth: f32,
}

/// The best candidates.
pub fn rank(
    groups: &[Group],
    wordings: &[Wording<'_>],
    history: &History,
    limit: usize,
) -> Vec<Candidate> {
    let mut repeats: Vec<_> = groups
        .par_iter()
        .filter_map(|group| Repeat::of(group, wordings, history))
        .collect();
    repeats.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    repeats.truncate(limit.saturating_mul(SHORTLIST_FACTOR));
    let mut judged: Vec<_> = repeats.into_par_iter().filter_map(Repeat::judged).collect();
    judged.sort_by(|a, b| b.0.worth.total_cmp(&a.0.worth));

    let mut shown = Vec::<&Repeat<'_>>::new();
    let mut candidates = Vec::new();
    for (repeat, kind) in &judged {
        if candidates.len() < limit && !shown.iter().any(|better| repeat.is_part_of(better)) {
            candidates.push(repeat.candidate(*kind, history));
            shown.push(repeat);
        }
    }
    candidates
}

impl<'a> Repeat<'a> {
    fn of(group: &'a Group, all: &'a [Wording<'a>], history: &History) -> Option<Self> {
        let first = all[*group.members.first()?].prompts[0];
        let is_once = |member: &usize| all[*member].prompts == [first];
        if history.prompts[first].times.len() == 1 && group.members.iter().all(is_once) {
            return None;
        }
        let centre = group.centre(|member| &all[member].vector);
        let mut scored: Vec<_> = group
            .members
            .iter()
            .map(|member| (all[*member].vector.cosine(centre), &all[*member]))
            .collect();
        let typicality = |(cosine, wording): &(f32, &Wording<'_>)| {
            cosine + if wording.is_whole_prompt { 0.15 } else { 0.0 }
        };
        scored.sort_by(|a, b| typicality(b).total_cmp(&typicality(a)));
        let likeness = scored.iter().map(|(cosine, _)| cosine).sum::<f32>() / scored.len() as f32;
        let wordings: Vec<_> = scored.into_iter().map(|(_, wording)| wording).collect();
        let prompts = wordings
            .iter()
            .map(|wording| &wording.prompts[0])
            .chain(wordings.iter().flat_map(|wording| &wording.prompts))
            .copied()
            .collect();
        let mut repeat = Self {
            wordings,
            prompts,
            likeness,
            count: 0,
            worth: 0.0,
        };

        // Each factor levels off, so that a trifle typed fifty times doesn't bury a checklist
        // pasted four times.
        let (count, conversations, _) = repeat.spread(history);
        repeat.count = count;
        let typing = (repeat.wordings[0].text.len() as f32 + 8.0).ln();
        repeat.worth =
            (count as f32).ln() * (1.0 + (conversations as f32).ln()).sqrt() * typing * likeness;
        Some(repeat)
    }

    /// How many times, in how many conversations and projects.
    fn spread(&self, history: &History) -> (usize, usize, usize) {
        let times = || {
            self.prompts
                .iter()
                .flat_map(|prompt| &history.prompts[*prompt].times)
        };
        let conversations: FxHashSet<_> = times().map(|time| time.conversation).collect();
        (
            times().count(),
            conversations.len(),
            times()
                .map(|time| time.project)
                .collect::<FxHashSet<_>>()
                .len(),
        )
    }

    /// The repeat with its kind, by its intent and the classifier's vote; `None` for a nudge.
    fn judged(mut self) -> Option<(Self, Option<Kind>)> {
        let decisions: Vec<_> = self
            .wordings
            .iter()
            .take(EXAMPLES)
            .map(|wording| brief::classify_as_one(wording.text))
            .collect();
        let votes = || decisions.iter().flat_map(|decision| &decision.candidates);
        let share = |kind| {
            votes()
                .filter(|vote| vote.kind == kind)
                .map(|vote| vote.score)
                .sum::<f32>()
                / decisions.len() as f32
        };
        let kind = votes()
            .map(|vote| vote.kind)
            .max_by(|a, b| share(*a).total_cmp(&share(*b)))?;

        let is_foreign = decisions.iter().all(|decision| !decision.is_understood);
        let names_a_command = decisions.iter().any(|it| !it.slots.commands.is_empty());
        let points_to_a_kind =
            kind.is_some() && (names_a_command || share(kind) >= POINTS_TO_A_KIND);
        let is_nudge = if is_foreign && !points_to_a_kind {
            self.is_within(FOREIGN_NUDGE_WORDS)
        } else {
            kind.is_none() && self.is_within(NUDGE_WORDS)
        };
        if is_nudge && is_foreign {
            return None;
        }
        let kept = ONE_OFF_SHARE.max(1.0 - share(None));
        let (kind, kept) = match self.intent() {
            Some(Intent::Task) if self.is_skill(kind, share(kind)) => {
                (Some(Kind::Skill), kept.max(TASK_SHARE))
            }
            _ if is_nudge => return None,
            Some(Intent::Correction)
                if matches!(kind, None | Some(Kind::Skill)) && share(Some(Kind::Skill)) < SURE =>
            {
                let homes = [Kind::Hook, Kind::Rule, Kind::Memory].map(Some).into_iter();
                let likeliest = homes.max_by(|a, b| share(*a).total_cmp(&share(*b)))?;
                (likeliest, kept)
            }
            _ => (kind, kept),
        };
        self.worth *= kept;
        Some((self, kind))
    }

    fn intent(&self) -> Option<Intent> {
        let typical = || self.wordings.iter().take(EXAMPLES);
        let intent = Intent::of_most(typical().map(|wording| wording.text))?;
        // An order that is only ever tacked onto other requests says how those are to be done.
        let is_tacked_on = typical().all(|wording| !wording.opens_prompt);
        (intent == Intent::Correction || !is_tacked_on).then_some(intent)
    }

    /// Whether a task is a skill, given the classifier's verdict and its share of the vote.
    fn is_skill(&self, verdict: Option<Kind>, share: f32) -> bool {
        match verdict {
            None => self.count >= RECURS_FROM || self.likeness >= SAME_TASK,
            Some(Kind::Subagent | Kind::Hook | Kind::OutputStyle) => share < SURE,
            Some(_) => true,
        }
    }

    /// Whether no wording has more words than this.
    fn is_within(&self, most: usize) -> bool {
        let length = |word: words::Word<'_>| {
            if word.unspaced {
                word.text.chars().count().div_ceil(2)
            } else {
                1
            }
        };
        self.wordings
            .iter()
            .all(|wording| words::words(wording.text).map(length).sum::<usize>() <= most)
    }

    fn is_part_of(&self, better: &Self) -> bool {
        self.prompts.intersection(&better.prompts).count() as f32
            >= SAME_REPEAT * self.prompts.len() as f32
    }

    fn candidate(&self, kind: Option<Kind>, history: &History) -> Candidate {
        let examples: Vec<_> = self
            .prompts
            .iter()
            .take(EXAMPLES)
            .map(|prompt| secrets::mask_private(&history.prompts[*prompt].text))
            .collect();
        // A clause may have been cut from the name that gives its secret away, so it must survive
        // in the masked whole.
        let safe = |wording: &&Wording<'_>| {
            let whole = secrets::mask_private(&history.prompts[wording.prompts[0]].text);
            if whole.contains(wording.text) {
                wording.text.to_owned()
            } else {
                whole
            }
        };
        let mut seen = FxHashSet::default();
        let wordings: Vec<_> = self
            .wordings
            .iter()
            .filter(|wording| seen.insert(wording.prompts[0]))
            .take(EXAMPLES)
            .map(safe)
            .collect();
        let (count, conversations, projects) = self.spread(history);
        let general = match kind {
            Some(Kind::Skill) => argument::find(&wordings),
            _ => None,
        };
        let (instruction, argument) = general.unzip();
        Candidate {
            text: examples[0].clone(),
            instruction: instruction.unwrap_or_else(|| wordings[0].clone()),
            argument,
            kind,
            count,
            conversations,
            projects,
            examples,
            wordings,
            existing: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::read::{Prompt, Time};
    use super::super::terms::Terms;
    use super::super::{group, wording};
    use super::*;

    #[test]
    fn a_nudge_in_an_unknown_language_is_left_out_and_a_correction_is_not() {
        let texts = [
            "फिर से कोशिश करो",
            "torna-ho a provar",
            "jaribu tena",
            "werkt nog steeds niet",
            "käytä pnpm",
        ];
        let times = || {
            (0..3)
                .map(|conversation| Time {
                    conversation,
                    project: 0,
                })
                .collect()
        };
        let prompts = texts
            .map(|text| Prompt {
                text: text.to_owned(),
                times: times(),
            })
            .into();
        let history = History {
            prompts,
            skipped_lines: 0,
        };
        let wordings = wording::collect(&history.prompts, &mut Terms::default());
        let vectors: Vec<_> = wordings.iter().map(|it| &it.vector).collect();
        let groups = group::similar(&vectors);
        let found: Vec<_> = rank(&groups, &wordings, &history, 15)
            .into_iter()
            .map(|found| found.text)
            .collect();
        assert_eq!(found, ["käytä pnpm"]);
    }
}
