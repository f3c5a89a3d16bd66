//! What the classifier sees of a text. Training and classifying both come through here.

use crate::brief::slots::{Slots, list_item};
use crate::language::endings::is_gerund;
use crate::language::lexicon::{Concept, Concepts};
use crate::language::reading::{Mark, Reading, Shape};
use crate::language::table::Key;

/// The sorts of feature. Each is scaled by itself, so that a text's many letter groups don't drown
/// its few concepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Word,
    WordPair,
    Letters,
    Concept,
    ConceptPair,
    ConceptOrder,
    Form,
    /// A concept or form again, in a text that reads like a document: there the same words mean
    /// less.
    InDocument,
    Heading,
    Opening,
}

const GROUPS: usize = Group::Opening as usize + 1;
const GROUP_WEIGHTS: [f32; GROUPS] = [1.0, 0.7, 1.6, 1.1, 0.35, 0.5, 0.9, 0.3, 0.5, 0.5];
/// Added to the size of each group, so that a lone feature is not blown up.
const PADDING: f32 = 3.0;
/// How many tokens apart two concepts may be and still make a pair.
const PAIR_REACH: usize = 12;
const LETTER_GROUPS: std::ops::RangeInclusive<usize> = 3..=5;
/// A text shows what it is well before this many tokens.
const MOST_TOKENS: usize = 400;

#[derive(Clone, Copy, Debug)]
pub struct Feature {
    pub key: Key,
    pub value: f32,
    pub group: Group,
    /// The token that it starts at, if it comes from one place in the text.
    pub token: Option<u16>,
}

pub fn word_key(word: &str) -> Key {
    Key::EMPTY.byte(Group::Word as u8).text(word)
}

/// Each feature of the text, once.
pub fn of(reading: &Reading<'_>, slots: &Slots) -> Vec<Feature> {
    let mut found = Features::default();
    found.words(reading);
    found.concepts(reading);
    found.form(reading, slots);
    found.edges(reading);
    if is_document(reading.text) {
        found.in_document();
    }
    let scales: [f32; GROUPS] = std::array::from_fn(|group| {
        GROUP_WEIGHTS[group] / (found.counts[group] as f32 + PADDING).sqrt()
    });
    for feature in &mut found.all {
        feature.value = scales[feature.group as usize];
    }
    found.all
}

/// Whether the text was written for a file, with Markdown or in whole sentences, rather than typed.
fn is_document(text: &str) -> bool {
    text.starts_with(['#', '-', '*', '|', '>'])
        || text.contains('`')
        || text.contains("**")
        || (text.starts_with(char::is_uppercase) && text.ends_with('.'))
}

/// The token's word, or only what sort of thing it is where its spelling would teach nothing.
fn general<'r>(reading: &'r Reading<'_>, index: usize) -> &'r str {
    match reading.tokens[index].shape {
        Shape::Path => "<path>",
        Shape::Flag => "<flag>",
        Shape::Url => "<url>",
        Shape::Identifier => "<name>",
        Shape::Number => "<number>",
        Shape::Word if reading.tokens[index].in_code => "<code>",
        _ => reading.word(index),
    }
}

#[derive(Default)]
struct Features {
    all: Vec<Feature>,
    seen: rustc_hash::FxHashSet<Key>,
    counts: [u32; GROUPS],
}

impl Features {
    fn add(&mut self, group: Group, token: Option<usize>, build: impl FnOnce(Key) -> Key) {
        let key = build(Key::EMPTY.byte(group as u8));
        if self.seen.insert(key) {
            self.counts[group as usize] += 1;
            self.all.push(Feature {
                key,
                value: 1.0,
                group,
                token: token.and_then(|token| token.try_into().ok()),
            });
        }
    }

    fn words(&mut self, reading: &Reading<'_>) {
        let count = reading.tokens.len().min(MOST_TOKENS);
        self.seen.reserve(count * 16 + 128);
        let mut previous = ["", "^"];
        let mut padded = Vec::new();
        for (index, token) in reading.tokens[..count].iter().enumerate() {
            let word = reading.word(index);
            let general = general(reading, index);
            self.add(Group::Word, Some(index), |key| key.text(general));
            let before = Some(index.saturating_sub(1));
            let is_sign_pair = token.shape == Shape::Sign
                && index > 0
                && reading.tokens[index - 1].shape == Shape::Sign;
            let pair = if is_sign_pair {
                Group::Letters
            } else {
                Group::WordPair
            };
            self.add(pair, before, |key| {
                key.text(previous[1]).byte(b' ').text(general)
            });
            match token.shape {
                Shape::Sign if is_sign_pair => self.add(Group::WordPair, before, |key| {
                    key.text(previous[0]).text(previous[1]).text(word)
                }),
                Shape::Word if !token.in_code => {
                    padded.clear();
                    padded.extend(
                        [b'<']
                            .into_iter()
                            .chain(word.bytes().take(24))
                            .chain([b'>']),
                    );
                    for letters in LETTER_GROUPS.flat_map(|length| padded.windows(length)) {
                        self.add(Group::Letters, Some(index), |key| {
                            letters.iter().fold(key, |key, byte| key.byte(*byte))
                        });
                    }
                }
                Shape::Word | Shape::Path | Shape::Identifier | Shape::Flag => {
                    for piece in word
                        .split(|c: char| !c.is_alphanumeric() && c != '*')
                        .filter(|piece| !piece.is_empty())
                    {
                        self.add(Group::Word, Some(index), |key| key.byte(b'/').text(piece));
                    }
                }
                _ => {}
            }
            previous = [previous[1], general];
        }
        self.add(Group::WordPair, None, |key| {
            key.text(previous[1]).text(" $")
        });
    }

    fn concepts(&mut self, reading: &Reading<'_>) {
        /// Stand with the concepts' numbers for the start of the text, and for tokens that show
        /// what they are.
        const START: u8 = 200;
        const SHAPES: u8 = 201;
        let silent: Concepts = [
            Concept::Plain,
            Concept::Determiner,
            Concept::Idiom,
            Concept::Foreign,
            Concept::Subcommand,
            Concept::Multitool,
        ]
        .into_iter()
        .collect();
        let shapes = reading.tokens.iter().enumerate().filter(|(_, token)| {
            matches!(
                token.shape,
                Shape::Path | Shape::Flag | Shape::Identifier | Shape::Url
            )
        });
        let is_prose = |mark: &&Mark| {
            !reading.tokens[mark.tokens.start].in_code || mark.concepts.has(Concept::Program)
        };
        let marks = reading.marks.iter().filter(is_prose).flat_map(|mark| {
            mark.concepts
                .iter()
                .filter(|concept| !silent.has(*concept))
                .map(|concept| (mark.tokens.start, concept as u8))
        });
        let mut sequence: Vec<_> = marks
            .chain(shapes.map(|(index, token)| (index, SHAPES + token.shape as u8)))
            .filter(|(index, _)| *index < MOST_TOKENS)
            .collect();
        sequence.sort_unstable();
        let mut present = Vec::new();
        let mut previous = START;
        for &(index, code) in &sequence {
            self.add(Group::Concept, Some(index), |key| key.byte(code));
            self.add(Group::ConceptOrder, Some(index), |key| {
                key.byte(previous).byte(code)
            });
            if present.iter().any(|&(_, other)| other == code) {
                self.add(Group::Concept, Some(index), |key| {
                    key.byte(code).text("again")
                });
            }
            for &(_, other) in present
                .iter()
                .rev()
                .take_while(|(at, _)| index - at <= PAIR_REACH)
            {
                self.add(Group::ConceptPair, None, |key| {
                    key.byte(code.min(other)).byte(code.max(other))
                });
            }
            present.push((index, code));
            previous = code;
        }
    }

    /// The words of a heading or bold label, and the first words after it, which say what sort of
    /// sentence it is.
    fn edges(&mut self, reading: &Reading<'_>) {
        let text = reading.text;
        let first_line = text.lines().next().unwrap_or_default();
        let label = first_line
            .trim_start_matches(['-', ' '])
            .strip_prefix("**")
            .and_then(|_| first_line.match_indices("**").nth(1));
        let heading_end = if text.starts_with('#') {
            first_line.len()
        } else {
            label.map_or(0, |(end, _)| end)
        };
        let heading = reading
            .tokens
            .partition_point(|token| token.span.start < heading_end)
            .min(MOST_TOKENS);
        let opening = (heading..reading.tokens.len().min(MOST_TOKENS))
            .filter(|&index| !reading.tokens[index].is_break())
            .take(2);
        for (group, index) in (0..heading)
            .map(|index| (Group::Heading, index))
            .chain(opening.map(|index| (Group::Opening, index)))
        {
            self.add(group, Some(index), |key| key.text(general(reading, index)));
            if is_gerund(reading.word(index)) {
                self.add(group, Some(index), |key| key.text("-ing"));
            }
            for concept in reading.at(index).iter() {
                self.add(group, Some(index), |key| key.byte(0).byte(concept as u8));
            }
        }
    }

    fn in_document(&mut self) {
        for index in 0..self.all.len() {
            let Feature {
                key, group, token, ..
            } = self.all[index];
            if matches!(group, Group::Concept | Group::Form) {
                self.add(Group::InDocument, token.map(usize::from), |_| {
                    key.text(" in a document")
                });
            }
        }
    }

    /// How the text is laid out, and what its slots hold.
    fn form(&mut self, reading: &Reading<'_>, slots: &Slots) {
        let text = reading.text.trim();
        let listed = || text.lines().filter(|line| list_item(line).is_some());
        let numbered = listed()
            .filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit()))
            .count();
        let stance = slots.stance.map_or(0, |stance| stance as usize + 1);
        let action = slots.action.map_or(0, |action| action as usize + 1);
        let has_paths = usize::from(!slots.paths.is_empty());
        let has_commands = usize::from(!slots.commands.is_empty());
        let moment = slots.moment.map_or(0, |moment| moment as usize + 1);
        let first_path = reading
            .tokens
            .iter()
            .position(|token| token.shape == Shape::Path);
        let measures = [
            ("length", (text.len() / 12 + 1).ilog2() as usize),
            ("lines", text.lines().count().min(4)),
            ("bullets", (listed().count() - numbered).min(3)),
            ("numbers", numbered.min(3)),
            (
                "commas",
                reading
                    .tokens
                    .iter()
                    .filter(|token| token.shape == Shape::Comma)
                    .count()
                    .min(4),
            ),
            ("heading", usize::from(text.starts_with('#'))),
            ("code block", usize::from(text.contains("```"))),
            (
                "sentence",
                usize::from(text.starts_with(char::is_uppercase))
                    + 2 * usize::from(text.ends_with('.')),
            ),
            ("steps", slots.steps.len().min(5)),
            (
                "policy",
                slots.policies.first().map_or(0, |_| stance * 4 + action),
            ),
            ("policies", slots.policies.len().min(1)),
            ("stance", stance * 4 + has_paths * 2 + has_commands),
            ("moment", moment * 2 + has_commands),
            (
                "paths",
                slots.paths.len().min(3) * 2
                    + usize::from(slots.paths.iter().any(|path| path.contains('*'))),
            ),
            (
                "globs",
                usize::from(!slots.globs.is_empty()) * 2 + has_paths,
            ),
            (
                "first path",
                first_path.map_or(0, |index| 1 + usize::from(index > 3)),
            ),
            ("commands", slots.commands.len().min(3)),
        ];
        for (name, measure) in measures.into_iter().filter(|(_, measure)| *measure > 0) {
            let token = match name {
                "policies" | "paths" | "globs" => first_path,
                _ => None,
            };
            self.add(Group::Form, token, |key| key.text(name).byte(measure as u8));
        }
        for cue in &slots.cues {
            self.add(Group::Form, None, |key| key.text("cue").byte(*cue as u8));
        }
    }
}
