//! The sentences of a memory file that forbid something which a guard could enforce.

use unicode_segmentation::UnicodeSegmentation;

use super::{Hooks, Project, choice};
use crate::brief::decision::Origin;
use crate::brief::policy::{Action, Ban};
use crate::format::{Span, lines, markdown};
use crate::language::fold::composed;
use crate::language::negation;
use crate::language::phrases::document::Statement;
use crate::language::phrases::{Joint, Phrases};

/// A longer sentence says more than one thing.
const MAX_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub struct Written {
    /// The sentence.
    pub span: Span,
    /// It has a guard at least.
    pub hooks: Hooks,
}

impl Written {
    /// The ban that one of the text's [`orders`] is, if it is one.
    pub fn read(text: &str, span: Span, project: &Project<'_>) -> Option<Self> {
        let hooks = choice::of(&unescaped(&text[span.clone()]), Origin::MemoryFile, project);
        let written = Self { span, hooks };
        let forbids = written.bans().any(|ban| ban.action != Action::Remove);
        forbids.then_some(written)
    }

    pub fn bans(&self) -> impl Iterator<Item = &Ban> {
        let guards = self.hooks.guards.iter();
        guards.flat_map(|guard| &guard.policy.bans)
    }
}

/// The bans in a Markdown text, in order.
pub fn written<'a>(text: &'a str, project: &'a Project<'_>) -> impl Iterator<Item = Written> {
    orders(text).filter_map(|span| Written::read(text, span, project))
}

/// The sentences of a Markdown text that may be bans. They cost far less to find than to read.
pub fn orders(text: &str) -> impl Iterator<Item = Span> {
    markdown::statements(text)
        .into_iter()
        .filter(|statement| may_forbid(&text[statement.clone()]))
        .flat_map(|statement| sentences(text, &statement))
        .filter(|span| gives_order(&text[span.clone()]))
}

/// Whether the text has the words of a ban, even of one that no guard could enforce.
pub fn may_forbid(text: &str) -> bool {
    negation::has_ban(text) || Statement::AskFirst.is_in(text)
}

fn unescaped(sentence: &str) -> String {
    composed(&lines::flatten(sentence))
        .replace("\\*", "*")
        .replace("\\_", "_")
}

fn sentences(text: &str, statement: &Span) -> Vec<Span> {
    // Line breaks would end a sentence, and spaces in their place keep every offset.
    let joined = text[statement.clone()].replace(['\r', '\n'], " ");
    let mut spans = Vec::new();
    for (offset, sentence) in joined.split_sentence_bound_indices() {
        let start = statement.start + offset;
        spans.push(start..start + sentence.trim_end().len());
    }
    spans
}

/// A document also reports what doesn't happen, which a typed request never does.
fn gives_order(sentence: &str) -> bool {
    let plain = markdown::plain(sentence).to_lowercase();
    let is_table_row = sentence.starts_with('|');
    if sentence.len() > MAX_BYTES || is_table_row || Joint::Condition.starts(&plain) {
        return false;
    }
    let opens = |span: &Span| opens_clause(&plain[..span.start]);
    Statement::AskFirst.find(&plain).any(|span| opens(&span))
        || negation::bans(&plain)
            .into_iter()
            .any(|ban| !ban.leads || opens(&ban.span))
}

/// Whether a new clause starts after this text.
fn opens_clause(before: &str) -> bool {
    let before = before.trim_end();
    let emphasis = Statement::Emphasis.find(before).last();
    let before = match emphasis {
        Some(span) if span.end == before.len() => before[..span.start].trim_end(),
        _ => before,
    };
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
}
