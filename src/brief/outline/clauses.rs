//! A text cut into clauses, each with its role.

use std::borrow::Cow;

use super::{code, repair};
use crate::claude::facts::Kind;
use crate::format::Span;
use crate::language::lexicon::LEXICON;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::reading::Reading;
use crate::language::roles::{Role, TAGGER, Traits};
use crate::language::writing::english::{self, Form};
use crate::language::writing::{Tongue, without_closing_marks};

/// A text in which every part has a role.
#[derive(Clone, Debug, PartialEq)]
pub struct Clauses {
    pub text: String,
    /// What it was read as. The same words are a skill's steps and a rule's conventions.
    pub kind: Kind,
    pub tongue: Tongue,
    /// In order. Together they are the whole text.
    pub list: Vec<Clause>,
    /// Commands, paths and code, in order and without overlap.
    pub code: Vec<Span>,
    /// What the tagger takes for values that change each time.
    pub values: Vec<Span>,
    /// Each token, and the chance that it belongs in the name.
    pub naming: Vec<(Span, f32)>,
    pub traits: Traits,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub role: Role,
    /// With the punctuation and spaces that follow it.
    pub span: Span,
    /// Whether it is the number or bullet that starts an item of a list.
    pub is_marker: bool,
    /// The chance that it is a clause of its own, and not the rest of the one before.
    pub apartness: f32,
}

impl Clauses {
    /// The text as a skill's.
    pub fn of(text: &str) -> Self {
        Self::of_kind(text, Kind::Skill)
    }

    pub fn of_kind(text: &str, kind: Kind) -> Self {
        Self::read(text, &Reading::of(text, LEXICON), kind)
    }

    pub fn read(text: &str, reading: &Reading<'_>, kind: Kind) -> Self {
        let label = if kind == Kind::Workflow {
            Kind::Skill
        } else {
            kind
        };
        let tagged = TAGGER.tag(reading, label.as_str());
        let mut list = repair::clauses(reading, &tagged, kind);
        // A reading stops at its limit, and finds nothing in a text without words.
        let is_whole = reading.text.len() == text.len();
        if !is_whole || list.iter().all(|clause| clause.role.is_left_out()) {
            list = vec![Clause {
                role: Role::Fact,
                span: 0..text.len(),
                is_marker: false,
                apartness: 1.0,
            }];
        }
        let tokens = reading.tokens.iter().enumerate();
        let naming = tokens.map(|(at, token)| (token.span.clone(), tagged.chance_of_naming(at)));
        Self {
            text: text.to_owned(),
            kind,
            naming: naming.collect(),
            traits: tagged.traits,
            tongue: Tongue::of(reading.text),
            code: code::spans(reading, tagged.code, &list),
            values: tagged.values,
            list,
        }
    }

    /// The same text as one for this kind.
    pub fn as_kind(&self, kind: Kind) -> Cow<'_, Self> {
        if kind == self.kind {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self::of_kind(&self.text, kind))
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
        (0..self.list.len()).any(|index| {
            let typed = self.typed(index).trim();
            let follows_relative = index > 0
                && self.list[index - 1].role.is_left_out()
                && Wording::Relative.ends(self.typed(index - 1));
            let verb = english::leading_verb(typed);
            matches!(
                self.list[index].role,
                Role::Task | Role::Step | Role::Report
            ) && (english::without_third_person(typed).is_some()
                || (follows_relative && verb.is_some_and(|it| it.form == Form::ThirdPerson))
                || (Wording::Doer.starts(typed) && english::imperative(typed) != typed))
        })
    }

    /// The best chance of any word in the span to belong in the text's name.
    pub fn salience(&self, span: &Span) -> f32 {
        let first = self
            .naming
            .partition_point(|(word, _)| word.end <= span.start);
        let inside = self.naming[first..].iter();
        let inside = inside.take_while(|(word, _)| word.start < span.end);
        inside.map(|(_, chance)| *chance).fold(0.0, f32::max)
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
