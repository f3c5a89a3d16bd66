//! Every piece of work that a sentence lists: commands, the project's tools and tasks, and chores.

use std::ops::Range;

use super::work::is_turned_down;
use crate::brief::{Mood, Slots};
use crate::format::Span;
use crate::language::lexicon::{Concept, Concepts, LEXICON};
use crate::language::phrases::request::Chore;
use crate::language::phrases::{Joint, MoodWord, Phrases};
use crate::language::reading::{Reading, Shape};
use crate::language::words::is_stop_word;
use crate::survey::Survey;
use crate::survey::tools::Tool;

/// An item with one of these says why, or what follows from the work, and is no more work.
const REMARKS: &[Concept] = &[
    Concept::Not,
    Concept::Block,
    Concept::Needless,
    Concept::If,
    Concept::Unless,
    Concept::Because,
    Concept::Complaint,
    Concept::Repair,
    Concept::Print,
    Concept::Ask,
    Concept::Notify,
    Concept::Digest,
];

/// A word with one of these names files, or nothing.
const NO_WORK: &[Concept] = &[
    Concept::Plain,
    Concept::Determiner,
    Concept::FileWord,
    Concept::FolderWord,
    Concept::Folder,
    Concept::Extension,
    Concept::Automatic,
    Concept::Must,
    Concept::Sequence,
];

/// One piece of work.
pub(super) struct Order<'t> {
    pub what: What,
    /// The item of the list that names it, such as "the backend tests".
    pub item: &'t str,
    pub mood: Mood,
    span: Span,
}

#[derive(PartialEq)]
pub(super) enum What {
    /// A command as typed, or the name of a tool or dependency.
    Command(String),
    /// One of the project's tasks, by name.
    Task(String),
    Chore(Chore),
    /// It stands in the list, and is none of the above.
    Unknown,
}

/// The text between two commas or words for "and".
struct Item {
    tokens: Range<usize>,
    follows_and: bool,
}

struct Reader<'t, 's> {
    reading: Reading<'t>,
    slots: &'s Slots,
    items: Vec<Item>,
    /// Where the text has a command, whether or not it is to run.
    taken: Vec<Span>,
    orders: Vec<Order<'t>>,
}

/// The work that the text doesn't turn down, in the text's order.
pub(super) fn read<'t>(text: &'t str, slots: &Slots, survey: &Survey<'_>) -> Vec<Order<'t>> {
    let reading = Reading::of(text, LEXICON);
    let mut reader = Reader {
        items: items(&reading),
        reading,
        slots,
        taken: Vec::new(),
        orders: Vec::new(),
    };
    reader.add_commands();
    reader.add_names(survey);
    reader.add_chores();
    reader.add_unknowns();
    let mut orders = reader.orders;
    orders.retain(|order| !is_turned_down(order.mood));
    orders.sort_by_key(|order| order.span.start);
    orders
}

fn items(reading: &Reading<'_>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut follows_and = false;
    for (at, token) in reading.tokens.iter().enumerate() {
        let typed = &reading.text[token.span.clone()];
        let is_and = !token.in_code
            && (reading.at(at).has(Concept::And) || Joint::Then.matches(typed) || typed == "、");
        if !is_and && !token.is_break() {
            continue;
        }
        if start < at {
            let tokens = start..at;
            items.push(Item {
                tokens,
                follows_and,
            });
            follows_and = false;
        }
        follows_and |= is_and;
        start = at + 1;
    }
    if start < reading.tokens.len() {
        let tokens = start..reading.tokens.len();
        items.push(Item {
            tokens,
            follows_and,
        });
    }
    items
}

impl Reader<'_, '_> {
    fn add_commands(&mut self) {
        let text = self.reading.text;
        let places = |command: &String| -> Vec<Span> {
            let starts = text.match_indices(command).map(|(at, _)| at);
            starts.map(|at| at..at + command.len()).collect()
        };
        self.taken
            .extend(self.slots.gated_command.iter().flat_map(places));
        let mut last = 0..0;
        for command in &self.slots.commands {
            let spans = places(command);
            // A command that the text only describes has no place of its own.
            let own = spans.iter().find(|span| span.start >= last.end);
            last = own.or(spans.first()).cloned().unwrap_or(last);
            let mood = self.slots.moods.of_command(command);
            self.add(What::Command(command.clone()), last.clone(), mood);
            self.taken.extend(spans);
        }
    }

    /// The project knows programs that the lexicon doesn't.
    fn add_names(&mut self, survey: &Survey<'_>) {
        for at in 0..self.reading.tokens.len() {
            let span = self.reading.tokens[at].span.clone();
            let name = &self.reading.text[span.clone()];
            let is_word = self.reading.at(at).meets(Concepts::GRAMMAR)
                || self.reading.at(at).has_any(NO_WORK)
                || Chore::find_any(name).any(|(found, _)| found.len() == name.len());
            if is_word || self.is_taken(&span) || !name.is_ascii() {
                continue;
            }
            let tool = Tool::starting(&[name]);
            let is_listed = self.starts_item(at);
            let what = if tool.is_some() && (is_listed || survey.has_dependency(name)) {
                What::Command(name.to_owned())
            } else if is_listed && !survey.tasks_named(name).is_empty() && self.ends_name(at) {
                What::Task(name.to_owned())
            } else if is_listed && survey.has_dependency(name) && self.ends_name(at) {
                What::Command(name.to_owned())
            } else {
                continue;
            };
            self.add(what, span.clone(), self.slots.moods.at(span.start));
            self.taken.push(span);
        }
    }

    fn add_chores(&mut self) {
        let has_command = !self.orders.is_empty();
        for (span, chore) in Chore::find_any(self.reading.text) {
            let tokens = self.reading.tokens_in(&span);
            let mood = self.slots.moods.at(span.start);
            let is_aside = mood == Mood::Mentioned
                && has_command
                && self.item_at(&span).is_none_or(|it| {
                    let is_run =
                        (it.tokens.start..tokens.start).any(|at| self.is(at, Concept::Run));
                    self.is_remark(it) && !is_run
                });
            if !self.is_taken(&span) && !self.names_files(&tokens, chore) && !is_aside {
                self.add(What::Chore(chore), span, mood);
            }
        }
    }

    /// An item that is listed with some work, and would be lost if nothing were made of it.
    fn add_unknowns(&mut self) {
        let mut unknown = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            if self.has_work(item) || self.is_remark(item) {
                continue;
            }
            let before = index.checked_sub(1).map(|it| &self.items[it]);
            let after = self.items.get(index + 1).filter(|it| it.follows_and);
            let orders = item.tokens.clone().any(|at| self.is(at, Concept::Run));
            let is_listed = before.is_some_and(|before| {
                (item.follows_and || after.is_some_and(|it| self.has_work(it)))
                    && self.has_work(before)
                    && (orders || self.ends_with_work(before))
            }) || (orders && after.is_some_and(|it| self.has_work(it)));
            let words = self.before_moment(item);
            if is_listed && words.clone().any(|at| self.is_content(at)) {
                unknown.push(self.reading.span(&words));
            }
        }
        for span in unknown {
            self.orders.push(Order {
                what: What::Unknown,
                item: &self.reading.text[span.clone()],
                mood: self.slots.moods.at(span.start),
                span,
            });
        }
    }

    fn add(&mut self, what: What, span: Span, mood: Mood) {
        let item = self.item_at(&span);
        let item = item.map_or("", |item| self.reading.typed(&item.tokens));
        self.orders.push(Order {
            what,
            item,
            mood,
            span,
        });
    }

    fn item_at(&self, span: &Span) -> Option<&Item> {
        let at = self.reading.token_at(span.start);
        self.items.iter().find(|item| item.tokens.contains(&at))
    }

    fn is(&self, at: usize, concept: Concept) -> bool {
        at < self.reading.tokens.len() && self.reading.at(at).has(concept)
    }

    fn is_taken(&self, span: &Span) -> bool {
        let overlaps = |other: &Span| other.start < span.end && span.start < other.end;
        self.taken.iter().any(overlaps)
    }

    fn has_work(&self, item: &Item) -> bool {
        let span = self.reading.span(&item.tokens);
        let mut orders = self.orders.iter();
        orders.any(|it| it.span.start < span.end && span.start < it.span.end)
    }

    fn ends_with_work(&self, item: &Item) -> bool {
        let end = self.reading.span(&item.tokens).end;
        let is_last = |span: &Span| span.start < end && end <= span.end;
        self.orders.iter().any(|order| is_last(&order.span))
    }

    fn is_remark(&self, item: &Item) -> bool {
        let typed = self.reading.typed(&item.tokens);
        let mut tokens = item.tokens.clone();
        tokens.any(|at| self.reading.at(at).has_any(REMARKS))
            || [MoodWord::Doer, MoodWord::Failure, MoodWord::Success]
                .iter()
                .any(|list| list.is_in(typed))
    }

    /// Whether the token follows a word for "run", or opens an item that follows some work.
    fn starts_item(&self, at: usize) -> bool {
        let Some(index) = self.items.iter().position(|it| it.tokens.contains(&at)) else {
            return false;
        };
        let item = &self.items[index];
        let mut earlier = (item.tokens.start..at).rev();
        match earlier.find(|it| !self.is(*it, Concept::Determiner)) {
            Some(before) => self.is(before, Concept::Run),
            None => item.follows_and || index == 0 || self.has_work(&self.items[index - 1]),
        }
    }

    /// Whether no noun follows, as one does in "the docs build".
    fn ends_name(&self, at: usize) -> bool {
        let next = self.reading.tokens.get(at + 1);
        next.is_none_or(|next| next.is_break() || !self.is_content(at + 1))
    }

    /// Whether a chore's word is part of a path, or says which files are meant: "test files".
    fn names_files(&self, tokens: &Range<usize>, chore: Chore) -> bool {
        let is_path = |at: usize| self.reading.tokens[at].shape == Shape::Path;
        let is_noun = matches!(chore, Chore::Test | Chore::Build);
        let next = tokens.end;
        tokens.clone().any(is_path)
            || (is_noun && (self.is(next, Concept::FileWord) || self.is(next, Concept::FolderWord)))
    }

    /// The item up to its word for the moment, if some of it comes before that.
    fn before_moment(&self, item: &Item) -> Range<usize> {
        let moments = [Concept::Before, Concept::After, Concept::Each];
        let mut tokens = item.tokens.clone();
        match tokens.find(|at| self.reading.at(*at).has_any(&moments)) {
            Some(end) if !self.reading.is_verb_final() && self.reading.text.is_ascii() => {
                item.tokens.start..end
            }
            _ => item.tokens.clone(),
        }
    }

    fn is_content(&self, at: usize) -> bool {
        let token = &self.reading.tokens[at];
        let concepts = self.reading.at(at);
        !concepts.meets(Concepts::GRAMMAR)
            && !concepts.has_any(NO_WORK)
            && !is_stop_word(self.reading.word(at))
            && !self.is_taken(&token.span)
            && token.shape != Shape::Path
    }
}
