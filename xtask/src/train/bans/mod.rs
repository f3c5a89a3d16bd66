//! The model that marks what a sentence bans. tests/corpus/bans/README.md describes its corpus.

mod variants;

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use claudegen::internals::bans::{
    self, BANNED, BanTagger, Banned, LITERAL, Mark, PARTS, Part, UNMARKED, features,
};
use claudegen::internals::learnt::chain::{Chances, Row, exp};
use claudegen::internals::{Key, Lexicon};
use rayon::prelude::*;

use crate::train::corpus::{self, Batch, percent};
use crate::train::network::{self, Label, Lesson};

const EPOCHS: usize = 9;

/// The corpus's label for each of [`Banned::ALL`], and then for each other part.
const LABELS: &str = "edit create delete read touch stage run add dep tool fetch \
    server only need in on with without except alt ask hand old bare outside check gate do rest";

pub struct Bans<'a> {
    lexicon: Lexicon<'a>,
    batches: Vec<Batch<Example>>,
}

struct Example {
    line: String,
    text: String,
    marks: Vec<Mark>,
    features: Vec<Vec<Key>>,
}

impl<'a> Bans<'a> {
    pub fn load(root: &Path, lexicon: &'a [u8]) -> Result<Self> {
        let lexicon = Lexicon::new(lexicon);
        let read = |line: &str| Example::read(line, lexicon).with_context(|| line.to_owned());
        let mut batches = Vec::new();
        for (path, text) in corpus::read_all(&root.join("tests/corpus/bans"), "txt")? {
            batches.push(Batch {
                name: path.file_stem().unwrap_or_default().display().to_string(),
                rows: text.par_lines().map(read).collect::<Result<_>>()?,
            });
        }
        Ok(Self { lexicon, batches })
    }

    /// The weights learnt from the whole corpus.
    pub fn train(&self) -> Vec<u8> {
        self.train_without("")
    }

    fn train_without(&self, left_out: &str) -> Vec<u8> {
        let used = self.batches.iter().filter(|batch| batch.name != left_out);
        let mut examples: Vec<_> = used.flat_map(|batch| &batch.rows).collect();
        let lines: Vec<_> = examples.iter().map(|it| it.line.as_str()).collect();
        let varied = variants::of(&lines);
        let read = |line: &String| Example::read(line, self.lexicon).ok();
        let varied: Vec<_> = varied.par_iter().filter_map(read).collect();
        examples.extend(&varied);
        network::fit(&examples, EPOCHS, |example, _| example)
    }

    /// Prints how the batches with these names fare on a model trained on the others.
    pub fn validate(&self, is_wanted: impl Fn(&str) -> bool, print_errors: bool) {
        for batch in self.batches.iter().filter(|batch| is_wanted(&batch.name)) {
            let weights = self.train_without(&batch.name);
            let mut right = 0;
            for example in &batch.rows {
                let tokens = bans::tokens(&example.text);
                let found = BanTagger::new(&weights).markings(&example.text, &tokens, self.lexicon);
                let is_same = |(found, right): (&Mark, &Mark)| {
                    (found.part, found.banned, &found.tokens)
                        == (right.part, right.banned, &right.tokens)
                };
                let marks = &found[0].marks;
                if marks.len() == example.marks.len()
                    && marks.iter().zip(&example.marks).all(is_same)
                {
                    right += 1;
                } else if print_errors {
                    let shown =
                        |it: &Mark| format!("{}({})", label(it), &example.text[it.span(&tokens)]);
                    let shown: Vec<_> = marks.iter().map(shown).collect();
                    eprintln!(
                        "{}\n  {:.2} {}",
                        example.line,
                        found[0].chance,
                        shown.join(" ")
                    );
                }
            }
            let share = percent(right, batch.rows.len());
            println!("{:<28} {share}% of bans are marked as labelled", batch.name);
        }
    }
}

fn label(mark: &Mark) -> &'static str {
    let number = mark
        .banned
        .map_or(Banned::ALL.len() + mark.part as usize - 1, |it| it as usize);
    LABELS.split_whitespace().nth(number).unwrap_or_default()
}

impl Example {
    fn read(line: &str, lexicon: Lexicon<'_>) -> Result<Self> {
        let mut text = String::new();
        let mut spans = Vec::new();
        let mut rest = line;
        while let Some(start) = rest.find(['«', '‹']) {
            text.push_str(&rest[..start]);
            let is_literal = rest[start..].starts_with('«');
            let opened = rest[start..].trim_start_matches(['«', '‹']);
            let (inside, after) = opened
                .split_once(['»', '›'])
                .context("a mark is not closed")?;
            let (label, marked) = inside.split_once(' ').context("a mark is empty")?;
            let number = LABELS.split_whitespace().position(|it| it == label);
            let span = text.len()..text.len() + marked.len();
            spans.push((span, number.context("unknown label")?, is_literal));
            text.push_str(marked);
            rest = after;
        }
        text.push_str(rest);

        let tokens = bans::tokens(&text);
        let mut marks: Vec<Mark> = Vec::new();
        for (span, number, is_literal) in spans {
            // Two marks may share a token, as in "npm/yarn". The first one has it.
            let free = marks.last().map_or(0, |it| it.tokens.end);
            let start = tokens
                .partition_point(|it| it.span.end <= span.start)
                .max(free);
            let end = tokens.partition_point(|it| it.span.start < span.end);
            let banned = Banned::ALL.get(number).copied();
            let part = Part::ALL[(number + 1).saturating_sub(Banned::ALL.len())];
            if start < end {
                marks.push(Mark {
                    part,
                    banned,
                    is_literal,
                    tokens: start..end,
                });
            }
        }
        Ok(Self {
            line: line.to_owned(),
            features: features::of(&text, &tokens, lexicon),
            text,
            marks,
        })
    }
}

impl Lesson for &Example {
    fn features(&self) -> impl Iterator<Item = Vec<Key>> {
        self.features.iter().cloned()
    }

    fn errors(&self, scores: &[Row], links: &[Row]) -> Chances {
        let mut errors = Chances::of(&[PARTS], scores, links);
        let labels = (0..scores.len()).map(|token| {
            let mark = self.marks.iter().find(|it| it.tokens.contains(&token));
            Label {
                class: mark.map_or(UNMARKED, |it| it.part as usize),
                starts_run: mark.is_some_and(|it| it.tokens.start == token),
            }
        });
        network::subtract_right(&mut errors, PARTS, labels);
        for mark in &self.marks {
            let first = mark.tokens.start;
            let mut choose = |columns: Range<usize>, right: usize| {
                let total: f64 = scores[first][columns.clone()]
                    .iter()
                    .map(|it| exp(*it))
                    .sum();
                for column in columns.clone() {
                    errors.tokens[first][column] = (exp(scores[first][column]) / total) as f32;
                }
                errors.tokens[first][columns.start + right] -= 1.0;
            };
            choose(LITERAL, mark.is_literal.into());
            if let Some(banned) = mark.banned {
                choose(BANNED, banned as usize);
            }
        }
        errors
    }
}
