//! What each item of a text does for the mood of its neighbours.

use crate::brief::slots::Moment;
use crate::brief::slots::clauses::{Item, NEGATIONS, What};
use crate::language::lexicon::Concept;
use crate::language::negation::negations;
use crate::language::phrases::{MoodWord, Phrases};
use crate::language::reading::Reading;

const CHECKS: &[Concept] = &[Concept::Check, Concept::Formatter];

pub struct Words<'r> {
    pub reading: &'r Reading<'r>,
    pub moment: Option<Moment>,
    /// The command that has to wait.
    gated: Option<&'r str>,
    /// For each token, the list of the phrase that covers it.
    lists: Vec<Option<MoodWord>>,
    /// For each token, whether it is part of a negation.
    negates: Vec<bool>,
}

impl<'r> Words<'r> {
    pub fn of(reading: &'r Reading<'r>, moment: Option<(Moment, Option<&'r str>)>) -> Self {
        let mut lists = vec![None; reading.tokens.len()];
        for (span, list) in MoodWord::find_any(reading.text) {
            let tokens = reading.tokens_in(&span);
            // A word inside a path or in code is no prose.
            if !tokens.is_empty()
                && reading.span(&tokens) == span
                && !reading.tokens[tokens.start].in_code
            {
                lists[tokens].fill(Some(list));
            }
        }
        let mut negates = vec![false; reading.tokens.len()];
        for span in negations(reading.text) {
            negates[reading.tokens_in(&span)].fill(true);
        }
        Self {
            reading,
            moment: moment.map(|(moment, _)| moment),
            gated: moment.and_then(|(_, gated)| gated),
            lists,
            negates,
        }
    }

    /// The list of the phrase that covers the token.
    pub fn list_at(&self, token: usize) -> Option<MoodWord> {
        self.lists.get(token).copied().flatten()
    }

    /// Whether a phrase of the list covers one of the tokens.
    pub fn say(&self, list: MoodWord, tokens: std::ops::Range<usize>) -> bool {
        self.lists[tokens].contains(&Some(list))
    }

    fn is(&self, item: &Item<'_>, list: MoodWord) -> bool {
        !item.is_target() && self.say(list, item.tokens.clone())
    }

    pub fn is_negation(&self, item: &Item<'_>) -> bool {
        let first = item.tokens.start;
        let is_unlisted =
            item.what == What::Other && self.negates[first] && !self.reading.tokens[first].in_code;
        let negates = item.is_any(NEGATIONS) || is_unlisted || self.is(item, MoodWord::Refusal);
        negates && !self.is(item, MoodWord::Idiom) && !self.is(item, MoodWord::Failure)
    }

    /// Whether it says how a check ends: "passes", "失败".
    pub fn is_outcome(&self, item: &Item<'_>) -> bool {
        self.is(item, MoodWord::Success) || self.is(item, MoodWord::Failure)
    }

    /// Whether it is what a failing check holds back: the end of the turn, or the gated command.
    pub fn is_held(&self, item: &Item<'_>) -> bool {
        match self.moment {
            Some(Moment::BeforeStop) => item.is(Concept::Finish),
            Some(Moment::BeforeCommand) => item.command() == self.gated,
            _ => false,
        }
    }

    /// Whether it names the text's moment.
    pub fn is_moment(&self, item: &Item<'_>) -> bool {
        let concepts: &[Concept] = match self.moment {
            Some(Moment::AfterEdit) => &[Concept::Edit, Concept::Write],
            Some(Moment::SessionStart | Moment::BeforeCompaction) => {
                &[Concept::SessionStart, Concept::Compaction]
            }
            Some(Moment::EachPrompt) => &[Concept::EachPrompt],
            Some(Moment::Waiting) => &[Concept::Finish, Concept::Waiting],
            Some(Moment::BeforeStop | Moment::BeforeCommand) | None => &[],
        };
        item.is_any(concepts) || self.is_held(item)
    }

    /// Whether it is something to run: a command, or a word for a check.
    pub fn is_work(&self, item: &Item<'_>) -> bool {
        match item.what {
            What::Command { .. } => !self.is_held(item),
            What::Other => item.covers(self.reading, CHECKS) && !self.is_outcome(item),
            _ => false,
        }
    }

    /// Whether it is a word that an order for a check has no use for.
    pub fn is_strange(&self, item: &Item<'_>) -> bool {
        let usual = [
            Concept::Automatic,
            Concept::Must,
            Concept::Enforce,
            Concept::Hook,
        ];
        item.what == What::Other
            && !item.covers(self.reading, CHECKS)
            && !item.covers(self.reading, &usual)
            && !self.is_outcome(item)
    }
}
