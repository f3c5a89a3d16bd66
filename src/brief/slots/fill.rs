//! Filling the slots from a text.

use std::ops::Range;

use super::clauses::{self, Clause, Item, JOINERS, has};
use super::policy::{self, Policies};
use super::{
    Action, Moment, Mood, Moods, Slots, Stance, cues, globs, moment, naming, qualifiers, steps,
};
use crate::language::fold::composed;
use crate::language::lexicon::Concept;
use crate::language::lexicon::LEXICON;
use crate::language::reading::{Reading, Shape};

impl Slots {
    /// What the text says, without classifying it.
    pub fn of(text: &str) -> Self {
        Self::read(&Reading::of(&composed(text), LEXICON))
    }

    pub(in crate::brief) fn read(reading: &Reading<'_>) -> Self {
        let items = clauses::items(reading);
        let clauses = clauses::split(&items, reading.is_verb_final());
        let steps = steps::read(reading);
        let url = reading
            .tokens
            .iter()
            .find(|token| token.shape == Shape::Url);
        let mut slots = Self {
            service: service(reading),
            url: url.map(|token| reading.text[token.span.clone()].to_owned()),
            cues: cues::read(reading, &clauses, &steps),
            orders_no_change: cues::orders_no_change(reading, &clauses),
            steps,
            ..Self::default()
        };
        let policies = policy::read(reading, &clauses);
        let moment = moment::read(reading, &clauses);
        let asks = policies
            .all
            .first()
            .is_some_and(|policy| policy.stance != Stance::Deny);
        slots.moods = Moods::read(reading, &clauses, moment);
        let is_gate = !asks
            && !only_bans(&slots.moods, &policies)
            && matches!(
                moment,
                Some((Moment::BeforeCommand | Moment::BeforeStop, _))
            );

        let is_reminder = matches!(moment, Some((Moment::SessionStart | Moment::EachPrompt, _)));
        if policies.all.is_empty() || is_gate || is_reminder {
            slots.fill_mentions(&clauses, &policies, moment);
            slots.globs = globs::of(reading, 0..reading.tokens.len(), &scope(&clauses));
        } else {
            let about = policies.tokens.clone().unwrap_or_default();
            slots.reason = reason(reading, &clauses, &about);
            slots.fill_policies(policies);
            slots.globs = globs::of(reading, about, &slots.paths);
        }
        qualifiers::read(reading, &clauses, &mut slots);
        slots.globs = unique(slots.globs);
        slots.name = naming::name(reading, &slots);
        slots
    }

    fn fill_policies(&mut self, policies: Policies) {
        let Some(first) = policies.all.first() else {
            return;
        };
        self.stance = Some(first.stance);
        self.action = Some(first.action);
        let alike = || {
            policies
                .all
                .iter()
                .filter(|policy| policy.stance == first.stance)
        };
        let targets = |runs: bool| {
            alike()
                .find(|policy| (policy.action == Action::Run) == runs)
                .map(|policy| policy.targets.clone())
        };
        self.paths = targets(false).unwrap_or_default();
        self.commands = targets(true).unwrap_or_default();
        self.policies = policies.all;
        self.exceptions = policies.exceptions;
    }

    /// For a text that guards nothing by name: what it mentions, and when it wants that.
    fn fill_mentions(
        &mut self,
        clauses: &[Clause<'_, '_>],
        policies: &Policies,
        moment: Option<(Moment, Option<&str>)>,
    ) {
        let gated = moment.and_then(|(_, gated)| gated);
        let is_aside =
            |clause: &&Clause<'_, '_>| clause.items[0].is_any(&[Concept::Because, Concept::Except]);
        let items = || {
            clauses
                .iter()
                .filter(|clause| !is_aside(clause))
                .flat_map(|clause| clause.items)
        };
        let typed = items()
            .filter(|item| !item.is_in_words())
            .filter_map(Item::command);
        self.commands = unique(
            typed
                .filter(|command| Some(*command) != gated)
                .map(str::to_owned),
        );
        self.paths = unique(items().filter_map(Item::path).map(str::to_owned));
        self.moment = moment.map(|(moment, _)| moment);
        self.gated_command = gated.map(str::to_owned);
        // A stance may stand beside paths or commands only if it is about them.
        let has_exception = clauses
            .iter()
            .any(|clause| has(clause.items, &[Concept::Except]));
        if moment.is_none() && self.paths.is_empty() && self.commands.is_empty() && !has_exception {
            self.stance = policies.first.map(|(stance, _)| stance);
            self.action = policies.first.and_then(|(_, action)| action);
        }
    }
}

/// Whether the text bans a command outright and orders no work, so that its moment is an aside:
/// "don't run git push, just tell me when you're done".
fn only_bans(moods: &Moods, policies: &Policies) -> bool {
    let mut targets = policies.all.iter().flat_map(|policy| &policy.targets);
    targets.any(|target| moods.of_command(target) == Mood::Banned) && !moods.orders_work()
}

/// The paths that say where the text applies: its first list of them, unless it is a source or a
/// tool.
fn scope(clauses: &[Clause<'_, '_>]) -> Vec<String> {
    let first_list = |sentence: &[Clause<'_, '_>]| {
        let items: Vec<_> = sentence.iter().flat_map(|clause| clause.items).collect();
        let is_means = |at: usize| {
            at > 0
                && items[at - 1].is_any(&[
                    Concept::Via,
                    Concept::Use,
                    Concept::Not,
                    Concept::Except,
                ])
        };
        let first = (0..items.len())
            .find(|&at| items[at].path().is_some() && !is_means(at))
            .unwrap_or(items.len());
        let list = items[first..]
            .iter()
            .take_while(|item| item.path().is_some() || item.is_break() || item.is_any(JOINERS));
        list.filter_map(|item| item.path().map(str::to_owned))
            .collect::<Vec<_>>()
    };
    clauses
        .chunk_by(|one, next| one.sentence == next.sentence)
        .map(first_list)
        .find(|list| !list.is_empty())
        .unwrap_or_default()
}

fn unique(all: impl IntoIterator<Item = String>) -> Vec<String> {
    all.into_iter()
        .collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .collect()
}

fn service(reading: &Reading<'_>) -> Option<String> {
    reading
        .find(Concept::Service)
        .next()
        .map(|mark| reading.typed(&mark.tokens).to_lowercase())
}

/// What the text says after its rule, or else before it.
fn reason(
    reading: &Reading<'_>,
    clauses: &[Clause<'_, '_>],
    rule: &Range<usize>,
) -> Option<String> {
    let is_edge = |c: char| c.is_whitespace() || ",，.。;；:：!！—–-()（）".contains(c);
    let next = clauses.iter().position(|clause| {
        clause.tokens().start >= rule.end && !clause.items[0].is(Concept::Except)
    });
    let offer = clauses.iter().find(|clause| {
        clause.tokens().end <= rule.start && has(clause.items, &[Concept::Use, Concept::Instead])
    });
    let text = match (next.map(|next| &clauses[next]), offer) {
        (Some(next), _)
            if has(
                next.items,
                &[Concept::After, Concept::Before, Concept::Each],
            ) && next.items[0].is(Concept::And) =>
        {
            return None;
        }
        (Some(next), _) => {
            let opener = &next.items[0];
            let is_filler = |at: &usize| !reading.tokens[*at].is_break();
            let first = opener.tokens.start
                - (rule.end..opener.tokens.start)
                    .rev()
                    .take_while(is_filler)
                    .count();
            let start = if opener.is(Concept::Because) {
                reading.span(&opener.tokens).end
            } else {
                reading.span(&(first - 1..first)).end
            };
            reading.text[start..]
                .trim_start_matches(is_edge)
                .lines()
                .next()?
        }
        (None, Some(offer)) => &reading.text[..reading.tokens[offer.tokens().end].span.start],
        (None, None) => return None,
    };
    Some(text.trim_matches(is_edge).to_owned()).filter(|reason| !reason.is_empty())
}
