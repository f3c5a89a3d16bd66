//! Where the tagger is unsure, the safer reading is taken.
//!
//! Keeping some chatter costs the reader a moment, and losing an instruction breaks the file.

use std::ops::Range;

use super::fragments::is_order;
use super::labels::Labels;
use crate::language::lexicon::Concept;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::reading::{Shape, Token};
use crate::language::roles::Role;
use crate::language::writing::Rewrite;

// The chances from which words are left out. The more they look like an instruction, the higher.
const UNLIKELY: f32 = 0.02;
const EVEN: f32 = 0.5;
const LIKELY: f32 = 0.6;
const SURE: f32 = 0.8;
const VERY_SURE: f32 = 0.9;
const CERTAIN: f32 = 0.99;

/// From this chance on, a reading is taken if something else speaks for it.
const POSSIBLE: f32 = 0.1;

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
        let is_personal = has(PartOfSpeech::Me) || has(PartOfSpeech::Again);
        let is_complaint = has(PartOfSpeech::Saying) || has(PartOfSpeech::Again);
        let is_told_to_claude = Rewrite::Order
            .at_start(typed)
            .is_some_and(|(_, lead)| !lead.is_empty());
        let is_plain_chatter = is_personal
            || is_complaint
            || has(PartOfSpeech::Feeling)
            || (PartOfSpeech::Claude.starts(typed) && !is_told_to_claude)
            || Wording::Outburst.starts(typed);
        let follows_instruction = self.roles[..part.start].iter().any(|it| it.instructs());
        let is_ban = negation::starts_with_negation(typed) && !is_personal && part.len() > 3;
        if (is_ban && follows_instruction) || (!is_plain_chatter && self.is_inside_sentence(part)) {
            return false;
        }
        let is_announced =
            part.start > 0 && matches!(self.reading.word(part.start - 1), ":" | "：");
        let is_exact = part.clone().any(|token| self.is_exact(token));
        let is_order = is_order(typed) && typed.contains(' ') && !is_complaint;
        let least = match (is_plain_chatter, is_exact) {
            _ if is_order && (follows_instruction || !is_plain_chatter) => CERTAIN,
            (true, true) => SURE,
            (true, false) => LIKELY,
            (false, _) if is_announced && part.len() > 3 => CERTAIN,
            (false, true) => VERY_SURE,
            (false, false) if follows_instruction || self.leads_into_kept_word(part) => SURE,
            (false, false) => LIKELY,
        };
        chance >= least
    }

    /// Whether the words carry on an instruction with no mark between, or stand between two parts
    /// of a sentence that are kept. The tagger's word is not enough to take them out.
    fn is_inside_sentence(&self, part: &Range<usize>) -> bool {
        let Some(before) = part.start.checked_sub(1) else {
            return false;
        };
        if !self.is_break(before) {
            let is_relative = self.roles[before] == Role::Task
                && Wording::Relative.is(self.reading.word(part.start));
            return (self.roles[before].instructs() || is_relative)
                && self.reading.tokens.iter().any(Token::is_break);
        }
        let is_stop = |token: &usize| self.reading.tokens[*token].shape == Shape::Stop;
        let mut rest = (part.end - 1..self.roles.len()).take_while(|token| !is_stop(token));
        !self.roles[before].is_left_out()
            && matches!(self.reading.word(before), "," | "，" | "、")
            && rest.any(|token| self.roles[token].instructs())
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

    /// An outburst or a complaint goes, unless the tagger rules that out.
    pub fn leave_out_plain_chatter(&mut self) {
        let parts: Vec<_> = self
            .runs()
            .into_iter()
            .flat_map(|it| self.parts(it))
            .collect();
        for part in parts {
            let typed = self.reading.typed(&part);
            let has = |part: PartOfSpeech| part.is_in(typed);
            let is_personal = has(PartOfSpeech::Me) || PartOfSpeech::Claude.starts(typed);
            let is_complaint = has(PartOfSpeech::Saying) || has(PartOfSpeech::Feeling);
            let is_possible = self.chance(&part, Role::is_left_out) >= UNLIKELY;
            let is_plain =
                (is_personal && is_complaint && is_possible) || Wording::Outburst.starts(typed);
            let is_apart = !self.follows_kept_word(part.start) && !self.leads_into_kept_word(&part);
            let follows_instruction = self.roles[..part.start].iter().any(|it| it.instructs());
            if is_plain
                && is_apart
                && follows_instruction
                && !is_order(typed)
                && !part.clone().any(|token| self.is_exact(token))
            {
                self.set(part, Role::Aside);
            }
        }
    }

    /// The words for a task or for files end where another sentence starts without a mark: "when
    /// the app hangs | it just guesses", "Makefiles | need a help target".
    pub fn end_headings(&mut self) {
        for run in self.runs() {
            let role = self.roles[run.start];
            // "Writing a lint rule goes:"
            if role == Role::Task
                && let Some(last) = run.clone().rfind(|token| !self.is_break(*token))
                && last > run.start + 1
                && Wording::Introducing.is(self.reading.word(last))
            {
                self.set(last..run.end, Role::Joiner);
                continue;
            }
            let starts_sentence = |token: &usize| {
                let word = self.reading.word(*token);
                let opens = match role {
                    Role::Task | Role::Occasion => {
                        Wording::Speaker.is(word) && *token > run.start + 1
                    }
                    Role::Files => Wording::Predicate.is(word),
                    _ => false,
                };
                let rest = self.reading.typed(&(*token..run.end));
                opens
                    && !Wording::Giving.starts(rest)
                    && self.tagged.chance_of_start(*token) >= POSSIBLE
            };
            if let Some(start) = (run.start + 1..run.end).find(starts_sentence) {
                let role =
                    self.likeliest(&(start..run.end), |it| it.is_chatter() || it.instructs());
                self.set(start..run.end, role);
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
        if chance(likeliest) < POSSIBLE {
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
        self.reading
            .word(index)
            .contains(|c: char| c.is_ascii_digit())
            || self.reading.at(index).has(Concept::Not)
            || self.tagged.code.iter().any(is_code)
    }
}
