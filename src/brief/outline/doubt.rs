//! Where the tagger is unsure, the safer reading is taken.
//!
//! Keeping some chatter costs the reader a moment, and losing an instruction breaks the file.

use std::ops::Range;

use super::fragments::is_order;
use super::labels::Labels;
use crate::language::lexicon::Concept;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::reading::Shape;
use crate::language::roles::Role;

// The chances from which words are left out. The more they look like an instruction, the higher.
const EVEN: f32 = 0.5;
const LIKELY: f32 = 0.6;
const SURE: f32 = 0.8;
const VERY_SURE: f32 = 0.9;
const CERTAIN: f32 = 0.99;

/// Words may name the task from this chance on, if nothing else does.
const POSSIBLE_TASK: f32 = 0.1;

impl Labels<'_> {
    pub fn keep_doubtful_chatter(&mut self) {
        for run in self.runs() {
            if !self.roles[run.start].is_left_out() {
                continue;
            }
            for part in self.parts(run) {
                if !self.can_leave_out(&part) {
                    self.keep(part);
                }
            }
        }
    }

    fn can_leave_out(&self, part: &Range<usize>) -> bool {
        let typed = self.reading.typed(part);
        let chance = self.chance(part, Role::is_left_out);
        if self.roles[part.start] == Role::Joiner || Wording::Filler.is(typed) {
            return chance >= EVEN;
        }
        let has = |part: PartOfSpeech| part.is_in(typed);
        let is_complaint = has(PartOfSpeech::Saying) || has(PartOfSpeech::Again);
        let is_plain_chatter = is_complaint
            || has(PartOfSpeech::Me)
            || has(PartOfSpeech::Feeling)
            || PartOfSpeech::Claude.starts(typed);
        let follows_instruction = self.roles[..part.start].iter().any(|it| it.instructs());
        let ends_instruction =
            self.follows_kept_word(part.start) && self.roles[part.start - 1].instructs();
        let is_exact = part.clone().any(|token| self.is_exact(token));
        let is_order = is_order(typed) && typed.contains(' ') && !is_complaint;
        let least = match (is_plain_chatter, is_exact) {
            _ if is_order && (follows_instruction || !is_plain_chatter) => CERTAIN,
            (true, true) => SURE,
            (true, false) => LIKELY,
            (false, true) => VERY_SURE,
            (false, false) if ends_instruction => VERY_SURE,
            (false, false) if follows_instruction || self.leads_into_kept_word(part) => SURE,
            (false, false) => LIKELY,
        };
        chance >= least
    }

    /// A skill's arguments take the place of what the person supplies, so that must be said in a
    /// clause of its own: "(I'll give you the branch)", not "link the ticket from the branch".
    pub fn keep_doubtful_given(&mut self) {
        let runs = self.runs();
        let is_part =
            |run: &Range<usize>| matches!(self.roles[run.start], Role::Given | Role::Joiner);
        let groups = runs.chunk_by(|left, right| is_part(left) && is_part(right));
        let groups: Vec<_> = groups.map(|it| it[0].start..it[it.len() - 1].end).collect();
        for group in groups {
            if !self.roles[group.clone()].contains(&Role::Given) {
                continue;
            }
            let goes_on = self.follows_kept_word(group.start)
                && self.roles[group.start - 1] != Role::StartPhrase
                && !self.reading.typed(&group).starts_with(['(', '（']);
            if goes_on {
                self.append(group);
            } else if !PartOfSpeech::Me.is_in(self.reading.typed(&group))
                && !self.roles.contains(&Role::StartPhrase)
            {
                self.set(group, Role::Convention);
            }
        }
    }

    /// Two clauses that nothing parts are one, unless a cut between them is likelier than none.
    pub fn join_doubtful_cuts(&mut self) {
        for run in self.runs() {
            if self.follows_kept_word(run.start)
                && self.roles[run.start].instructs()
                && self.roles[run.start - 1] != Role::Files
                && self.tagged.chance_of_start(run.start) < EVEN
            {
                self.append(run);
            }
        }
    }

    /// A skill or a subagent is named for its task, which may stand inside the complaint.
    pub fn find_task(&mut self) {
        let says_what_for =
            |role: &Role| matches!(role, Role::Task | Role::Occasion | Role::StartPhrase);
        if self.roles.iter().any(says_what_for) {
            return;
        }
        let chance = |token: usize| self.tagged.chance(token, |role| role == Role::Task);
        let words = (0..self.roles.len()).filter(|token| !self.is_break(*token));
        let Some(likeliest) = words.max_by(|a, b| chance(*a).total_cmp(&chance(*b))) else {
            return;
        };
        if chance(likeliest) < POSSIBLE_TASK {
            return;
        }
        let belongs = |token: &usize| 2.0 * chance(*token) > chance(likeliest);
        let start = likeliest - (0..likeliest).rev().take_while(belongs).count();
        let end = likeliest + (likeliest..self.roles.len()).take_while(belongs).count();
        self.set(start..end, Role::Task);
    }

    /// Whether the token would turn or blur an instruction by being lost.
    fn is_exact(&self, index: usize) -> bool {
        let token = &self.reading.tokens[index];
        let is_code = |span: &Range<usize>| span.contains(&token.span.start);
        token.shape == Shape::Number
            || self.reading.at(index).has(Concept::Not)
            || self.tagged.code.iter().any(is_code)
    }
}
