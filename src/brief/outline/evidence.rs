//! Whether words that the tagger would leave out show any sign of being chatter.
//!
//! Keeping some chatter costs the reader a moment, and losing an instruction breaks the file.

use std::ops::Range;

use super::labels::Labels;
use crate::brief::list_item;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::roles::classes::WordClass;

/// The mean lead from which the tagger is believed about chatter that has no telling word.
const SURE_LEAD: f32 = 1.0;
/// The weight of signs that shows chatter wherever it stands.
const CLEAR_SIGNS: usize = 2;

impl Labels<'_> {
    /// Whether a part of a run of chatter must be kept after all.
    pub fn is_instruction(&self, part: &Range<usize>, run: &Range<usize>) -> bool {
        if self.says_nothing(part) {
            return false;
        }
        let line = self.reading.text[..self.reading.span(part).start]
            .rsplit('\n')
            .next();
        let starts_item = line.is_some_and(|line| list_item(&format!("{line}x")) == Some("x"));
        if starts_item && self.signs_of_chatter(part) < CLEAR_SIGNS {
            return true;
        }
        let has = |class: WordClass| self.classes[part.clone()].contains(&class);
        let signs = self.signs_of_chatter(part);
        let is_complaint = has(WordClass::Saying) || has(WordClass::Again);
        let is_first = self.roles[..part.start]
            .iter()
            .all(|role| role.is_left_out());
        if has(WordClass::Negation) && !is_first && !is_complaint && !has(WordClass::Me) {
            return true;
        }
        // An "it" is no reason to cut a sentence short: "so it rolls back with the rest".
        let is_only_about_it = signs == 1 && has(WordClass::Claude);
        if is_only_about_it
            && self.follows_kept_word(part.start)
            && self.classes[part.start] != WordClass::Claude
            && !self.leads_into_kept_word(part)
        {
            return true;
        }
        let is_whole = !self.follows_kept_word(part.start) && !self.leads_into_kept_word(part);
        let is_ban = self.classes[part.start] == WordClass::Negation
            && !has(WordClass::Again)
            && !has(WordClass::Feeling);
        if is_ban
            && is_whole
            && self.is_an_order(part)
            && !Wording::Telling.is_in(self.reading.typed(part))
        {
            return true;
        }
        if self.is_an_order(part) && !has(WordClass::Saying) {
            return signs == 0 || (is_whole && (signs < CLEAR_SIGNS || !has(WordClass::Me)));
        }
        // After a ban, "it takes too long" is its reason.
        let follows_ban = !is_first
            && self.roles[part.start - 1] == Role::Ban
            && self.classes[part.start - 1] == WordClass::Comma;
        // An "it" in the middle of a part that has a verb is that verb's object, not Claude.
        let has_only_an_object = is_only_about_it
            && has(WordClass::Verb)
            && !self.classes[part.clone()]
                .iter()
                .take(2)
                .any(|class| class.is_chatty());
        if has_only_an_object && !is_first && is_whole && !self.roles[part.start - 1].is_left_out()
        {
            return true;
        }
        if signs > 0 {
            return follows_ban && signs == 1 && self.classes[part.start] == WordClass::Claude;
        }
        if !is_whole {
            return !is_first;
        }
        let is_preamble = is_first && self.roles[part.end..].contains(&Role::Task);
        let is_bracketed = matches!(self.reading.word(part.end - 1), ")" | "）");
        let is_amid_orders = !is_first
            && !self.roles[part.start - 1].is_left_out()
            && self.classes[part.start - 1] == WordClass::Comma
            && self.roles[part.end..]
                .iter()
                .any(|role| !role.is_left_out());
        if is_amid_orders && !is_bracketed {
            return true;
        }
        let leads = &self.chatter_leads[part.clone()];
        let is_doubtful = leads.iter().sum::<f32>() < SURE_LEAD * leads.len() as f32;
        is_doubtful && !is_preamble && !is_bracketed && self.signs_of_chatter(run) == 0
    }

    /// Whether a part that the tagger kept is an outburst, or plainly about saying things again.
    pub fn is_plain_chatter(&self, part: &Range<usize>) -> bool {
        let classes = &self.classes[part.clone()];
        let has = |class: WordClass| classes.contains(&class);
        let is_outburst = has(WordClass::Feeling)
            && classes
                .iter()
                .all(|it| matches!(it, WordClass::Feeling | WordClass::Comma | WordClass::Stop));
        let is_about_retyping = has(WordClass::Saying)
            && has(WordClass::Again)
            && (has(WordClass::Me) || has(WordClass::Feeling))
            && !matches!(
                self.roles[part.start],
                Role::Task | Role::Occasion | Role::StartPhrase
            )
            && !classes
                .iter()
                .any(|it| it.is_technical() || matches!(it, WordClass::Verb | WordClass::Negation));
        let starts_sentence = part.start == 0 || self.classes[part.start - 1] == WordClass::Stop;
        (is_outburst && starts_sentence) || is_about_retyping
    }

    /// Whether a joiner holds more than joining words. A lead-in such as "when I ask for" may.
    pub fn is_unfounded_joiner(&self, run: &Range<usize>) -> bool {
        let typed = self.reading.typed(run);
        let classes = &self.classes[run.clone()];
        // "for:" is a key, not a preposition.
        if classes == [WordClass::Preposition, WordClass::Comma] && typed.ends_with(':') {
            return true;
        }
        let next = self.roles.get(run.end);
        if next == Some(&Role::Given) && self.follows_kept_word(run.start) {
            let is_second = self.roles[run.start - 1] == Role::Given;
            return !is_second && !Wording::Giving.is_in(typed);
        }
        let leads_in = matches!(
            next,
            Some(Role::Task | Role::Occasion | Role::StartPhrase | Role::Files | Role::Given)
        );
        let is_introduced = classes.len() == 1
            || classes.iter().any(|class| class.is_chatty())
            || matches!(classes[0], WordClass::Subordinator | WordClass::Preposition);
        let is_lead_in = leads_in && is_introduced && !typed.contains(|c: char| c.is_ascii_digit());
        let follows_phrase = run.start > 0 && self.roles[run.start - 1] == Role::StartPhrase;
        !is_lead_in && !follows_phrase && !self.says_nothing(run)
    }

    /// Whether the tokens are function words and fillers. A capital inside a sentence shows a name.
    pub fn says_nothing(&self, tokens: &Range<usize>) -> bool {
        if tokens.is_empty() || Wording::Filler.is(self.reading.typed(tokens)) {
            return true;
        }
        let is_name = |token: usize| {
            let starts_sentence = token == 0 || self.classes[token - 1] == WordClass::Stop;
            let typed = self.reading.typed(&(token..token + 1));
            !starts_sentence
                && typed.starts_with(char::is_uppercase)
                && typed.contains(char::is_lowercase)
        };
        let mut tokens = tokens.clone();
        tokens.all(|token| self.classes[token].is_function_word() && !is_name(token))
    }

    /// How much in the words shows talk about Claude, retyping or oneself.
    fn signs_of_chatter(&self, tokens: &Range<usize>) -> usize {
        let classes = &self.classes[tokens.clone()];
        let weights = [
            (WordClass::Me, 1),
            (WordClass::Claude, 1),
            (WordClass::Again, 1),
            (WordClass::Saying, CLEAR_SIGNS),
            (WordClass::Feeling, 1),
        ];
        let present = weights.iter().filter(|(class, _)| classes.contains(class));
        present.map(|(_, weight)| weight).sum()
    }

    /// Whether a verb or a negation comes first, and something follows it.
    fn is_an_order(&self, tokens: &Range<usize>) -> bool {
        let is_adverb = Wording::Adverb.is(self.reading.word(tokens.start))
            && self.classes[tokens.start] != WordClass::Negation;
        let mut classes = self.classes[tokens.clone()]
            .iter()
            .skip(usize::from(is_adverb));
        let first = classes.find(|it| !it.is_function_word() && **it != WordClass::Again);
        let goes_on = classes.any(|class| !class.is_function_word());
        goes_on
            && matches!(
                first,
                Some(WordClass::Verb | WordClass::Program | WordClass::Negation)
            )
    }
}
