//! A text cut into clauses, each with its role.

use super::{code, repair};
use crate::format::Span;
use crate::language::lexicon::LEXICON;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::reading::Reading;
use crate::language::roles::{Role, TAGGER, Tagged};
use crate::language::writing::{Tongue, english, without_closing_marks};

/// A text in which every part has a role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clauses {
    pub text: String,
    pub tongue: Tongue,
    /// In order. Together they are the whole text.
    pub list: Vec<Clause>,
    /// Commands, paths and code, in order and without overlap.
    pub code: Vec<Span>,
    /// What the tagger takes for values that change each time.
    pub values: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub role: Role,
    /// With the punctuation and spaces that follow it.
    pub span: Span,
    /// Whether it is the number or bullet that starts an item of a list.
    pub is_marker: bool,
}

impl Clauses {
    pub fn of(text: &str) -> Self {
        let reading = Reading::of(text, LEXICON);
        Self::from_tagged(text, &reading, TAGGER.tag(&reading))
    }

    pub fn from_tagged(text: &str, reading: &Reading<'_>, tagged: Tagged) -> Self {
        let mut list = repair::clauses(reading, &tagged);
        // A reading stops at its limit, and finds nothing in a text without words.
        let is_whole = reading.text.len() == text.len();
        if !is_whole || list.iter().all(|clause| clause.role.is_left_out()) {
            list = vec![Clause {
                role: Role::Fact,
                span: 0..text.len(),
                is_marker: false,
            }];
        }
        Self {
            text: text.to_owned(),
            tongue: Tongue::of(reading.text),
            code: code::spans(reading, tagged.code, &list),
            values: tagged.values,
            list,
        }
    }

    /// A clause as typed, with what follows it.
    pub fn typed(&self, index: usize) -> &str {
        &self.text[self.list[index].span.clone()]
    }

    /// Each clause of a role as typed, without its closing punctuation.
    pub fn typed_as(&self, role: Role) -> impl Iterator<Item = &str> {
        let clauses = self.list.iter().filter(move |clause| clause.role == role);
        clauses.map(|clause| without_closing_marks(&self.text[clause.span.clone()]))
    }

    /// The punctuation and spaces after a clause.
    pub fn marks_after(&self, index: usize) -> &str {
        let typed = self.typed(index).trim_start();
        &typed[without_closing_marks(typed).len()..]
    }

    /// Whether the text says what a helper does rather than orders it: "one that reads and
    /// reports".
    pub fn is_in_third_person(&self) -> bool {
        let first = self
            .list
            .iter()
            .find(|clause| !clause.role.is_left_out() && clause.role != Role::Occasion);
        first.is_some_and(|clause| {
            let typed = self.text[clause.span.clone()].trim();
            clause.role != Role::Ban
                && (english::without_third_person(typed).is_some()
                    || (Wording::Doer.starts(typed) && english::imperative(typed) != typed))
        })
    }

    /// Whether the person parts their clauses with punctuation, so that its lack means something.
    pub fn is_punctuated(&self) -> bool {
        let kept = (0..self.list.len().saturating_sub(1))
            .filter(|index| !self.list[*index].role.is_left_out());
        let (unmarked, marked): (Vec<_>, Vec<_>) = kept.partition(|index| self.runs_on(*index));
        marked.len() >= unmarked.len()
    }

    pub fn ends_sentence(&self, index: usize) -> bool {
        self.marks_after(index)
            .contains(['.', '!', '\n', '。', '！'])
            || self.typed(index).trim_end().ends_with(['?', '？'])
    }

    /// Whether the next clause follows without any punctuation.
    pub fn runs_on(&self, index: usize) -> bool {
        self.marks_after(index).trim_matches(' ').is_empty() && !self.ends_sentence(index)
    }
}
