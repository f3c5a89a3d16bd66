//! Writing clauses out: code in backticks, values as placeholders, and the words tidied.

use std::ops::Range;

use super::Clauses;
use super::arguments::Slot;
use crate::brief::list_item;
use crate::claude::facts::Kind;
use crate::format::Span;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::writing::{
    self, Lines, Opening, Rewrite, Tongue, english, without_closing_marks,
};
use crate::language::{lead_in, negation};

pub struct Renderer<'a> {
    clauses: &'a Clauses,
    slots: &'a [Slot],
    kind: Kind,
    is_in_third_person: bool,
}

impl<'a> Renderer<'a> {
    pub fn new(clauses: &'a Clauses, kind: Kind, slots: &'a [Slot]) -> Self {
        Self {
            clauses,
            slots,
            kind,
            is_in_third_person: clauses.is_in_third_person(),
        }
    }

    /// The clauses as one order or statement. Among steps, a bare command is an order to run it.
    pub fn sentence(&self, indices: Range<usize>, is_among_steps: bool) -> String {
        let tongue = self.clauses.tongue;
        let is_step = is_among_steps && self.clauses.list[indices.start].role == Role::Step;
        let is_ban = self.clauses.list[indices.start].role == Role::Ban;
        let mut words = lead_in::instruction(&self.phrase(indices)).to_owned();
        if tongue.is_unspaced()
            && is_among_steps
            && let Some(rest) = Wording::Ordinal.after(&words)
        {
            words = rest.to_owned();
        }
        if tongue == Tongue::English {
            words = english::imperative(&words);
            let is_about_it =
                self.kind == Kind::Subagent && (is_ban || negation::starts_with_negation(&words));
            if is_among_steps && (self.is_in_third_person || is_about_it) {
                words = english::as_orders(&words);
            }
        }
        // "Could it write short subjects?" was a question only as long as it had its frame.
        if english::leading_verb(&words).is_some() && !Wording::Predicate.starts(&words) {
            words.truncate(words.trim_end_matches('?').len());
        }
        let code = words
            .strip_prefix('`')
            .and_then(|rest| rest.split_once('`'));
        let is_command = code.is_some_and(|(code, rest)| {
            let is_runnable = code.contains([' ', '('])
                || code.starts_with("./")
                || (rest.is_empty() && !code.contains(['.', '/', '=']));
            // In "`set --x=1` in the file", the first word is the order itself.
            let is_order = english::leading_verb(code).is_some_and(|it| it.rest.starts_with(" -"));
            let is_runnable = is_runnable && (rest.is_empty() || !is_order);
            is_runnable
                && (rest.is_empty()
                    || (tongue == Tongue::English && !Wording::Predicate.starts(rest)))
        });
        if is_step && is_command && Opening::Run.wordings(tongue).next().is_some() {
            words = Opening::Run.say(tongue, &[&words]);
        }
        writing::sentence(&words, tongue)
    }

    /// All that is kept, in the sentences that it was typed in.
    pub fn running_text(&self) -> String {
        let list = &self.clauses.list;
        let mut text = String::new();
        let mut start = 0;
        for index in 0..list.len() {
            let next_is_chatter = list.get(index + 1).is_none_or(|it| it.role.is_chatter());
            if !self.clauses.ends_sentence(index) && !next_is_chatter {
                continue;
            }
            if list[start..=index].iter().any(|it| !it.role.is_left_out()) {
                text = writing::joined(&text, &self.sentence(start..index + 1, false));
            }
            start = index + 1;
        }
        text
    }

    /// The clauses in a row, without frames and asides or any punctuation at the end.
    pub fn phrase(&self, indices: Range<usize>) -> String {
        let list = &self.clauses.list;
        let last_kept = indices
            .clone()
            .rfind(|index| !list[*index].role.is_left_out());
        let mut text = String::new();
        for index in indices.start..last_kept.map_or(indices.end, |index| index + 1) {
            let role = list[index].role;
            let typed = self.clauses.typed(index);
            let only_follows = role == Role::Joiner && text.is_empty() && is_sequencing(typed);
            if role.is_chatter() || list[index].is_marker || only_follows {
                continue;
            }
            if index > indices.start && list[index - 1].role.is_chatter() && !text.is_empty() {
                text = format!(
                    "{}{} ",
                    without_closing_marks(&text),
                    self.clauses.tongue.comma()
                );
            }
            if !text.is_empty() && index > 0 && !list[index - 1].role.is_left_out() {
                self.punctuate(&mut text, index);
            }
            text += &self.marked(list[index].span.clone());
        }
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = list_item(&text).unwrap_or(&text);
        self.tidied(&with_paired_brackets(without_closing_marks(text)))
    }

    /// Puts in the mark that a clause needs before it, where a comma or nothing was typed.
    fn punctuate(&self, text: &mut String, index: usize) {
        let clauses = self.clauses;
        let typed = clauses.typed(index);
        let before = clauses.list[index - 1].role;
        let is_weak = clauses
            .marks_after(index - 1)
            .trim_matches([' ', ','])
            .is_empty();
        let is_tied = Wording::Connective.starts(typed) || typed.starts_with(['(', '（']);
        let mark = match clauses.list[index].role {
            _ if clauses.tongue.is_unspaced() => return,
            Role::Alternative | Role::Exception if clauses.ends_sentence(index - 1) => ';',
            _ if clauses.ends_sentence(index - 1) => return,
            _ if !is_weak || is_tied => return,
            Role::Reason if Wording::Relative.starts(typed) => ',',
            Role::Alternative | Role::Reason | Role::Exception => ';',
            _ if matches!(before, Role::Condition | Role::Occasion) => ',',
            Role::Ban if before == Role::Fact && !clauses.runs_on(index - 1) => ';',
            _ => return,
        };
        *text = format!("{}{mark} ", without_closing_marks(text));
    }

    fn tidied(&self, text: &str) -> String {
        let is_english = self.clauses.tongue == Tongue::English;
        let mut text = text.to_owned();
        if is_english {
            text = Rewrite::Spelling.apply(&text);
        }
        // CLAUDE.md and rules are read as the team's own voice.
        let is_about_the_user = !matches!(self.kind, Kind::Memory | Kind::Rule);
        if is_about_the_user && (is_english || self.clauses.tongue.is_unspaced()) {
            text = english::without_first_person(&Rewrite::ThirdPerson.apply(&text));
        }
        text
    }

    /// A part of the text with its code in backticks and its values as placeholders.
    fn marked(&self, span: Span) -> String {
        let text = &self.clauses.text;
        let is_inside = |inner: &&Span| span.start <= inner.start && inner.end <= span.end;
        let code = self.clauses.code.iter().filter(is_inside);
        let in_code = |slot: &Span| {
            code.clone()
                .any(|it| it.start < slot.end && slot.start < it.end)
        };
        let loose = self.slots.iter().map(|slot| &slot.span).filter(is_inside);
        let mut pieces: Vec<_> = code
            .clone()
            .chain(loose.filter(|it| !in_code(it)))
            .collect();
        pieces.sort_by_key(|piece| piece.start);

        let mut marked = String::new();
        let mut from = span.start;
        for piece in pieces {
            marked += &text[from..piece.start];
            let code = self.with_placeholders(piece.clone());
            let tick = if code.starts_with('`') { "" } else { "`" };
            marked += &format!("{tick}{code}{tick}");
            from = piece.end;
        }
        marked + &text[from..span.end]
    }

    /// A part of the text with nothing changed but its values.
    pub fn with_placeholders(&self, span: Span) -> String {
        let text = &self.clauses.text;
        let mut written = String::new();
        let mut from = span.start;
        for slot in self.slots {
            if from <= slot.span.start && slot.span.end <= span.end {
                written += &text[from..slot.span.start];
                written += &slot.placeholder;
                from = slot.span.end;
            }
        }
        written + &text[from..span.end]
    }
}

/// Whether a joiner only says that something follows, as "and then" and "2." do.
fn is_sequencing(joiner: &str) -> bool {
    let mut rest = joiner;
    while let Some(span) = Wording::Sequencing.opening(rest) {
        rest = &rest[span.end..];
    }
    !rest.contains(char::is_alphabetic)
}

/// The text without a bracket at its edge whose partner was left out.
fn with_paired_brackets(text: &str) -> String {
    let opened = text.matches(['(', '（']).count();
    let closed = text.matches([')', '）']).count();
    let paired = if opened > closed {
        let bare = text
            .strip_prefix(['(', '（'])
            .or(text.strip_suffix(['(', '（']));
        match bare {
            Some(bare) => bare,
            None if text.contains('（') => return format!("{text}）"),
            None => return format!("{text})"),
        }
    } else if closed > opened {
        text.strip_suffix([')', '）']).unwrap_or(text)
    } else {
        text
    };
    without_closing_marks(paired).to_owned()
}
