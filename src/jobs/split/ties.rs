//! What ties a section to the rest of its file. The file is read once for all its sections.

use pulldown_cmark::{Event, Parser, Tag};
use rustc_hash::FxHashMap;

use super::links;
use super::outline::{self, Topic};
use crate::format::{Span, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Statement;

/// How many characters of a title are compared with a mention of it.
const TITLE_CHARS: usize = 120;
/// A title may follow each of these.
const QUOTES: [char; 4] = ['"', '“', '「', '§'];
/// In a comment, these open a block that a tool keeps up to date.
const BLOCK_OPENERS: [&str; 2] = ["start", "begin"];

pub struct Ties {
    /// Where the links to each anchor stand.
    anchor_links: FxHashMap<String, Vec<usize>>,
    /// The lower-case text after each quote or "see", with its offset, sorted by that text.
    mentions: Vec<(String, usize)>,
    /// Where each `[text][label]` stands, paired with its definition both ways round, in order.
    labels: Vec<(usize, usize)>,
    /// Where each comment starts, and whether it opens a tool's block.
    comments: Vec<(usize, bool)>,
}

impl Ties {
    pub fn of(text: &str) -> Self {
        let mut anchor_links = FxHashMap::<_, Vec<_>>::default();
        for (offset, anchor) in links::anchors_used(text) {
            anchor_links.entry(anchor).or_default().push(offset);
        }
        Self {
            anchor_links,
            mentions: mentions(text),
            labels: labels(text),
            comments: comments(text),
        }
    }

    /// Whether the rest of the file links to one of its headings, or mentions its title.
    pub fn is_referred_to(&self, topic: &Topic<'_>) -> bool {
        let is_outside = |offset: &usize| !topic.span.contains(offset);
        let anchors = links::anchors(topic.text);
        let links = anchors.iter().filter_map(|it| self.anchor_links.get(it));
        if links.flatten().any(is_outside) {
            return true;
        }
        let title = comparable(&outline::plain(topic.title));
        let first = self.mentions.partition_point(|(text, _)| *text < title);
        self.mentions[first..]
            .iter()
            .take_while(|(text, _)| text.starts_with(&title))
            .any(|(_, offset)| is_outside(offset))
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

fn comparable(text: &str) -> String {
    let start: String = text.chars().take(TITLE_CHARS).collect();
    start.to_lowercase()
}

fn mentions(text: &str) -> Vec<(String, usize)> {
    let mut starts = Vec::new();
    for (offset, quote) in text.match_indices(QUOTES) {
        let gap = usize::from(text[offset..].starts_with("§ "));
        starts.push(offset + quote.len() + gap);
    }
    for pointer in Statement::Pointer.find(text) {
        let rest = text[pointer.end..].trim_start_matches([' ', '*']);
        starts.push(text.len() - rest.len());
    }
    let mut mentions: Vec<_> = starts
        .into_iter()
        .map(|start| (comparable(&text[start..]), start))
        .collect();
    mentions.sort();
    mentions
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
