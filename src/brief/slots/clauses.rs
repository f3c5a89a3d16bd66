//! Cutting a text into clauses, so that a "never" governs only what it stands with.

use std::ops::Range;

use super::{commands, paths};
use crate::language::lexicon::{Concept, Concepts};
use crate::language::phrases::{Grammar, Phrases};
use crate::language::reading::{Mark, Reading, Shape, Token};

pub const VERBS: &[Concept] = &[
    Concept::Edit,
    Concept::Write,
    Concept::Read,
    Concept::Run,
    Concept::Use,
];
pub const NEGATIONS: &[Concept] = &[Concept::Not, Concept::Block, Concept::Needless];
pub const CONDITIONS: &[Concept] = &[
    Concept::Without,
    Concept::Unless,
    Concept::Before,
    Concept::If,
];
pub const JOINERS: &[Concept] = &[Concept::And, Concept::Or];

/// What a clause is made of. Common words are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What<'a> {
    Grammar(Concepts),
    Path(&'a str),
    Command {
        text: &'a str,
        in_words: bool,
    },
    /// Any other word.
    Other,
    Comma,
    Stop,
}

#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub what: What<'a>,
    pub tokens: Range<usize>,
    /// Whether it is in Chinese, Japanese or Korean, where "before" and "except" come after what
    /// they are about.
    pub is_sign: bool,
}

impl<'a> Item<'a> {
    pub fn is(&self, concept: Concept) -> bool {
        self.is_any(&[concept])
    }

    pub fn is_any(&self, concepts: &[Concept]) -> bool {
        matches!(self.what, What::Grammar(own) if own.has_any(concepts))
    }

    /// Whether one of its tokens has one of the concepts, which need not be of grammar.
    pub fn covers(&self, reading: &Reading<'_>, concepts: &[Concept]) -> bool {
        self.tokens
            .clone()
            .any(|at| reading.at(at).has_any(concepts))
    }

    /// Whether it comes after what it is about, as 之前, 前に and 전에 do.
    pub fn follows_its_object(&self, reading: &Reading<'_>) -> bool {
        self.is_sign && !Grammar::Preposition.starts(reading.typed(&self.tokens))
    }

    pub fn is_target(&self) -> bool {
        matches!(self.what, What::Path(_) | What::Command { .. })
    }

    pub fn is_break(&self) -> bool {
        matches!(self.what, What::Comma | What::Stop)
    }

    pub fn path(&self) -> Option<&'a str> {
        if let What::Path(path) = self.what {
            Some(path)
        } else {
            None
        }
    }

    pub fn command(&self) -> Option<&'a str> {
        if let What::Command { text, .. } = self.what {
            Some(text)
        } else {
            None
        }
    }

    pub fn is_in_words(&self) -> bool {
        matches!(self.what, What::Command { in_words: true, .. })
    }
}

pub fn has(items: &[Item<'_>], concepts: &[Concept]) -> bool {
    items.iter().any(|item| item.is_any(concepts))
}

pub fn items<'a>(reading: &Reading<'a>) -> Vec<Item<'a>> {
    let mut commands = commands::find(reading).into_iter().peekable();
    let mut marks = reading
        .marks
        .iter()
        .filter(|mark| mark.concepts.meets(Concepts::GRAMMAR))
        .peekable();
    let mut items = Vec::new();
    let mut index = 0;
    while let Some(token) = reading.tokens.get(index) {
        while commands
            .next_if(|command| command.tokens.start < index)
            .is_some()
        {}
        while marks.next_if(|mark| mark.tokens.start < index).is_some() {}
        let what;
        let tokens;
        if let Some(command) = commands.next_if(|command| command.tokens.start == index) {
            what = Some(What::Command {
                text: command.text,
                in_words: command.in_words,
            });
            tokens = command.tokens;
        } else if let Some((path, own)) = paths::at(reading, index) {
            what = Some(What::Path(path));
            tokens = own;
        } else if let Some(mark) =
            marks.next_if(|mark| mark.tokens.start == index && !token.in_code)
        {
            what = of_mark(reading, mark);
            tokens = mark.tokens.clone();
        } else {
            what = of_token(reading, index);
            tokens = index..index + 1;
        }
        index = tokens.end;
        if let Some(what) = what {
            items.push(Item {
                what,
                tokens,
                is_sign: token.shape == Shape::Sign,
            });
        }
    }
    items
}

/// What a phrase of grammar is where it stands, or `None` if it is left out.
fn of_mark<'a>(reading: &Reading<'a>, mark: &Mark) -> Option<What<'a>> {
    let first = mark.tokens.start;
    if mark.concepts.has(Concept::Idiom) {
        // Like "automatically", 自动 may stand between a ban and its target.
        return (!reading.at(first).has(Concept::Automatic)).then_some(What::Other);
    }
    let is_answer = reading.tokens.get(first + 1).is_some_and(Token::is_break)
        && Grammar::Answer.matches(reading.word(first));
    Some(if is_answer {
        What::Other
    } else {
        What::Grammar(mark.concepts)
    })
}

/// What a token outside any command, path or phrase of grammar is, or `None` if it is left out.
fn of_token<'a>(reading: &Reading<'a>, index: usize) -> Option<What<'a>> {
    let token = &reading.tokens[index];
    let concepts = reading.at(index);
    match token.shape {
        Shape::Comma if !token.in_code => Some(What::Comma),
        Shape::Stop => Some(What::Stop),
        _ if concepts.has(Concept::FileWord) => None,
        Shape::Word if concepts.has(Concept::Check) => Some(What::Other),
        _ if concepts.has_any(&[Concept::Plain, Concept::FolderWord]) => None,
        _ => Some(What::Other),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clause<'i, 'a> {
    pub items: &'i [Item<'a>],
    /// Which sentence of the text it is in.
    pub sentence: usize,
}

impl Clause<'_, '_> {
    pub fn tokens(&self) -> Range<usize> {
        self.items[0].tokens.start..self.items[self.items.len() - 1].tokens.end
    }
}

pub fn split<'i, 'a>(items: &'i [Item<'a>], verb_final: bool) -> Vec<Clause<'i, 'a>> {
    /// A clause is cut here at the latest, which keeps the work linear.
    const MOST_ITEMS: usize = 200;
    let mut clauses = Vec::new();
    let mut start = 0;
    let mut sentence = 0;
    for (index, item) in items.iter().enumerate() {
        let so_far = &items[start..index];
        let rest = &items[index + 1..items.len().min(index + MOST_ITEMS)];
        let ends = match item.what {
            What::Stop => true,
            What::Comma => !is_in_list(so_far, rest),
            _ => so_far.len() >= MOST_ITEMS || starts_clause(so_far, item, rest, verb_final),
        };
        if ends {
            if !so_far.is_empty() {
                clauses.push(Clause {
                    items: so_far,
                    sentence,
                });
            }
            start = if item.is_break() { index + 1 } else { index };
            if item.what == What::Stop {
                sentence += 1;
            }
        }
    }
    if start < items.len() {
        clauses.push(Clause {
            items: &items[start..],
            sentence,
        });
    }
    clauses
}

fn up_to_break<'i, 'a>(items: &'i [Item<'a>]) -> &'i [Item<'a>] {
    items.split(Item::is_break).next().unwrap_or_default()
}

/// Whether a comma only parts the members of a list, of targets or of verbs.
fn is_in_list(so_far: &[Item<'_>], rest: &[Item<'_>]) -> bool {
    // "Never, ever" and "do not, whatever happens,".
    if !so_far.is_empty()
        && so_far.iter().all(|item| {
            item.is_break() || item.is(Concept::Not) && !item.is_sign && !item.is_any(VERBS)
        })
    {
        return true;
    }
    let next = up_to_break(rest);
    let has_joiner = next.first().is_some_and(|item| item.is_any(JOINERS));
    let (Some(last), Some((first, after))) =
        (so_far.last(), next[usize::from(has_joiner)..].split_first())
    else {
        return false;
    };
    // "Never commit, push, or deploy without asking": the condition at the end covers them all.
    if last.is_in_words()
        && has(so_far, NEGATIONS)
        && (first.is_in_words() || has_joiner && next[0].is(Concept::Or))
    {
        return true;
    }
    if last.is_any(VERBS) && first.is_any(VERBS) {
        return !so_far.iter().any(Item::is_target);
    }
    let is_subject = so_far
        .iter()
        .all(|item| item.is_target() || item.is_break() || item.is_any(JOINERS));
    let stands_alone = after.first().is_none_or(|item| {
        item.is_any(JOINERS) || item.is_any(CONDITIONS) || item.is(Concept::Because)
    });
    let is_same_sort = last.path().is_some() == first.path().is_some();
    let is_opened = !has(
        so_far,
        &[
            Concept::Before,
            Concept::After,
            Concept::InsteadOf,
            Concept::If,
        ],
    ) || has(so_far, &[Concept::Ask]);
    last.is_target()
        && first.is_target()
        && (is_subject
            || (is_same_sort
                && is_opened
                && (stands_alone || has_joiner && !has(after, NEGATIONS))))
}

fn starts_clause(
    so_far: &[Item<'_>],
    item: &Item<'_>,
    rest: &[Item<'_>],
    verb_final: bool,
) -> bool {
    let Some(last) = so_far.last() else {
        return false;
    };
    let target_before = so_far.iter().rfind(|item| item.is_target());
    let ahead = up_to_break(rest);
    let target_ahead = ahead.iter().find(|item| item.is_target());
    if item.is_any(&[Concept::But, Concept::Because]) {
        return true;
    }
    if item.is(Concept::Use) && last.is(Concept::And) && has(so_far, NEGATIONS) {
        return true;
    }
    if verb_final {
        let is_closed = last.is_any(&[
            Concept::Not,
            Concept::Block,
            Concept::InsteadOf,
            Concept::Except,
        ]);
        return is_closed
            && target_before.is_some()
            && (item.is_target() || target_ahead.is_some())
            && !item.is_any(CONDITIONS);
    }
    let (Some(before), Some(ahead_target)) = (target_before, target_ahead) else {
        let is_postposition = item.is_sign && last.is_target();
        return item.is(Concept::Except) && !is_postposition && has(so_far, VERBS);
    };
    if item.is_any(&[Concept::Instead, Concept::InsteadOf, Concept::Except]) {
        return true;
    }
    if item.is_any(NEGATIONS)
        || item.is_any(&[Concept::Ask, Concept::Allow])
        || item.is(Concept::May) && has(so_far, VERBS)
    {
        let is_topic = !has(so_far, VERBS)
            && !has(so_far, NEGATIONS)
            && before.path().is_some() != ahead_target.path().is_some();
        let goes_on = last.is_any(CONDITIONS) || last.is_any(NEGATIONS);
        let is_condition = item.is(Concept::Ask) && has(so_far, CONDITIONS);
        return !(is_topic || goes_on || is_condition);
    }
    // "never run npm use pnpm", with no comma.
    let is_tied = last.is(Concept::Or)
        || last.is_any(CONDITIONS)
        || last.is_any(NEGATIONS)
        || last.is(Concept::Via);
    let is_second_ban = last.is(Concept::And) && !item.is(Concept::Use);
    let is_purpose = before.command().is_some() && ahead_target.path().is_some();
    let is_negative = has(so_far, NEGATIONS) || has(so_far, &[Concept::InsteadOf]);
    item.is_any(VERBS)
        && is_negative
        && !is_tied
        && !is_second_ban
        && !is_purpose
        && !has(so_far, CONDITIONS)
}
