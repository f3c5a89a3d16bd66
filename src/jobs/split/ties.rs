//! What ties a section to the rest of its file. The file is read once for all its sections.

use pulldown_cmark::{Event, Parser, Tag};

use super::shape;
use crate::brief::guards::{self, Written};
use crate::brief::policy::Action;
use crate::format::{Span, markdown};
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Statement;

/// In a comment, these open a block that a tool keeps up to date.
const BLOCK_OPENERS: [&str; 2] = ["start", "begin"];
/// A longer statement explains its own subject, and a ban in it belongs to that.
const ORDER_BYTES: usize = 200;

pub struct Ties {
    /// Where each order stands that holds beyond its section, in order.
    standing_orders: Vec<usize>,
    /// The same for orders about commits and pushes.
    commit_orders: Vec<usize>,
    /// Where each `[text][label]` stands, paired with its definition both ways round, in order.
    labels: Vec<(usize, usize)>,
    /// Where each comment starts, and whether it opens a tool's block.
    comments: Vec<(usize, bool)>,
}

impl Ties {
    /// `bans` are those that the text has written.
    pub fn of(text: &str, bans: &[Written]) -> Self {
        let bans_a_command = |it: &&Written| it.bans().any(|ban| ban.action == Action::Run);
        let command_bans = bans.iter().filter(bans_a_command).map(|it| it.span.start);
        let command_bans: Vec<_> = command_bans.collect();
        let mut standing_orders = Vec::new();
        let mut commit_orders = Vec::new();
        for span in markdown::statements(text) {
            let statement = &text[span.clone()];
            if statement.len() > ORDER_BYTES {
                continue;
            }
            if holds_one(&command_bans, &span) || insists_on(statement, Statement::Everywhere) {
                standing_orders.push(span.start);
            } else if insists_on(statement, Statement::Committing) {
                commit_orders.push(span.start);
            }
        }
        Self {
            standing_orders,
            commit_orders,
            labels: labels(text),
            comments: comments(text),
        }
    }

    /// Whether it bans a command, or gives an order for the whole repository.
    pub fn has_standing_order(&self, span: &Span) -> bool {
        holds_one(&self.standing_orders, span)
    }

    pub fn has_commit_order(&self, span: &Span) -> bool {
        holds_one(&self.commit_orders, span)
    }

    /// Whether a `[text][label]` and its definition would end up in different files.
    pub fn parts_a_link(&self, span: &Span) -> bool {
        let first = self.labels.partition_point(|(one, _)| *one < span.start);
        self.labels[first..]
            .iter()
            .take_while(|(one, _)| *one < span.end)
            .any(|(_, other)| !span.contains(other))
    }

    /// Tools that keep a part of the file up to date put it between two comments.
    pub fn is_in_marked_block(&self, offset: usize) -> bool {
        let earlier = self.comments.partition_point(|(start, _)| *start < offset);
        matches!(self.comments[..earlier].last(), Some((_, true)))
    }
}

/// Whether one of the ordered offsets lies in the span.
fn holds_one(offsets: &[usize], span: &Span) -> bool {
    let first = offsets.partition_point(|offset| *offset < span.start);
    offsets.get(first).is_some_and(|offset| *offset < span.end)
}

/// Whether the statement has a phrase of the list, and is shouted or a ban.
fn insists_on(statement: &str, list: Statement) -> bool {
    list.is_in(statement)
        && (shape::is_shouted(statement)
            || guards::may_forbid(statement)
            || negation::starts_with_negation(statement))
}

fn labels(text: &str) -> Vec<(usize, usize)> {
    if !text.contains("]:") {
        return Vec::new();
    }
    let parser = Parser::new(text);
    let definitions = parser.reference_definitions();
    let mut pairs = Vec::new();
    for (event, used) in markdown::events(text) {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
            && let Some(definition) = definitions.get(&id)
        {
            pairs.push((used.start, definition.span.start));
            pairs.push((definition.span.start, used.start));
        }
    }
    pairs.sort_unstable();
    pairs
}

fn comments(text: &str) -> Vec<(usize, bool)> {
    let starts = text.match_indices("<!--").map(|(start, _)| start);
    let opens_block = |rest: &str| {
        rest.split_once("-->").is_some_and(|(comment, _)| {
            let comment = comment.to_lowercase();
            BLOCK_OPENERS.iter().any(|mark| comment.contains(mark))
        })
    };
    starts
        .zip(text.split("<!--").skip(1).map(opens_block))
        .collect()
}
