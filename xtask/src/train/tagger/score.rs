//! Comparing what the tagger says with what the corpus says.

use std::fmt;
use std::ops::Range;

use claudegen::internals::roles::Tagged;

use super::example::Token;
use super::markup::{self, Annotated};
use crate::train::corpus::percent;

#[derive(Default)]
pub struct Score {
    texts: usize,
    /// Tokens with the right role.
    roles: Share,
    /// Tokens that should be kept, and are.
    kept: Share,
    /// Tokens that should be left out, and are.
    left_out: Share,
    /// The starts of kept stretches, by F1.
    starts: Share,
    /// Exact spans, by F1.
    code: Share,
    values: Share,
}

#[derive(Default)]
struct Share {
    right: usize,
    all: usize,
}

impl Share {
    fn count(&mut self, is_right: bool) {
        self.right += usize::from(is_right);
        self.all += 1;
    }

    fn compare<T: PartialEq>(&mut self, wanted: &[T], found: &[T]) {
        self.right += 2 * wanted.iter().filter(|it| found.contains(it)).count();
        self.all += wanted.len() + found.len();
    }
}

impl Score {
    pub const HEADING: &str = "texts   role   kept  left out  starts   code  values";

    /// Counts one text, and says whether the right words were kept and cut in the right places.
    pub fn add(&mut self, annotated: &Annotated, tokens: &[Token], tagged: &Tagged) -> bool {
        let mut is_right = true;
        let mut wanted_starts = Vec::new();
        let mut found_starts = Vec::new();
        for stretch in &tagged.stretches {
            if !stretch.role.is_left_out() {
                found_starts.push(stretch.tokens.start);
            }
            for token in stretch.tokens.clone() {
                let role = tokens[token].role();
                let agrees = role.is_left_out() == stretch.role.is_left_out();
                is_right &= agrees;
                self.roles.count(role == stretch.role);
                if role.is_left_out() {
                    self.left_out.count(agrees);
                    continue;
                }
                self.kept.count(agrees);
                if tokens[token].starts_stretch() {
                    wanted_starts.push(token);
                }
            }
        }
        self.texts += 1;
        self.starts.compare(&wanted_starts, &found_starts);
        self.code.compare(&annotated.code, &tagged.code);
        self.values.compare(&annotated.values, &tagged.values);
        is_right && wanted_starts == found_starts
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:>5}", self.texts)?;
        let columns = [
            (&self.roles, 7),
            (&self.kept, 7),
            (&self.left_out, 10),
            (&self.starts, 8),
            (&self.code, 7),
            (&self.values, 8),
        ];
        for (share, width) in columns {
            write!(out, "{:>width$.1}", percent(share.right, share.all))?;
        }
        Ok(())
    }
}

/// The text with what the tagger found, in the corpus's markup.
pub fn shown(text: &str, tagged: &Tagged) -> String {
    let around = |spans: &[Range<usize>], open: char, close: char| -> Vec<(usize, String)> {
        let ends = |span: &Range<usize>| [(span.start, open.into()), (span.end, close.into())];
        spans.iter().flat_map(ends).collect()
    };
    let mut marks = Vec::new();
    for stretch in &tagged.stretches {
        let letter = markup::letter(stretch.role);
        marks.push((stretch.span.start, format!("{{{letter}}}")));
    }
    marks.extend(around(&tagged.code, '«', '»'));
    marks.extend(around(&tagged.values, '‹', '›'));
    marks.sort_by_key(|(at, _)| *at);
    let mut shown = text.to_owned();
    for (at, mark) in marks.iter().rev() {
        shown.insert_str(*at, mark);
    }
    shown.replace('\n', "⏎")
}
