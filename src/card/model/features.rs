//! What the model sees of a text. Training and classifying both come through here.

use crate::card::lexicon::{Concept, Concepts};
use crate::card::reading::{Reading, Shape};
use crate::card::slots::{Slots, list_item};
use crate::card::table::Key;

/// The sorts of feature. Each is scaled by itself, so that a text's many letter groups don't drown its few concepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Word,
    WordPair,
    Letters,
    Concept,
    ConceptPair,
    ConceptOrder,
    Form,
}

const GROUPS: usize = Group::Form as usize + 1;
const GROUP_WEIGHTS: [f32; GROUPS] = [1.0, 0.7, 1.2, 1.0, 0.8, 0.5, 0.6];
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
    let scales: [f32; GROUPS] = std::array::from_fn(|group| GROUP_WEIGHTS[group] / (found.counts[group] as f32).sqrt());
    found.all.iter_mut().for_each(|feature| feature.value = scales[feature.group as usize]);
    found.all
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
            self.all.push(Feature { key, value: 1.0, group, token: token.and_then(|token| token.try_into().ok()) });
        }
    }

    fn words(&mut self, reading: &Reading<'_>) {
        let count = reading.tokens.len().min(MOST_TOKENS);
        self.seen.reserve(count * 16 + 128);
        let mut previous = ["", "^"];
        let mut padded = Vec::new();
        for (index, token) in reading.tokens[..count].iter().enumerate() {
            let word = reading.word(index);
            let general = match token.shape {
                Shape::Path => "<path>",
                Shape::Flag => "<flag>",
                Shape::Url => "<url>",
                Shape::Identifier => "<name>",
                Shape::Number => "<number>",
                _ => word,
            };
            self.add(Group::Word, Some(index), |key| key.text(general));
            let before = Some(index.saturating_sub(1));
            let is_sign_pair =
                token.shape == Shape::Sign && index > 0 && reading.tokens[index - 1].shape == Shape::Sign;
            let pair = if is_sign_pair { Group::Letters } else { Group::WordPair };
            self.add(pair, before, |key| key.text(previous[1]).byte(b' ').text(general));
            match token.shape {
                Shape::Sign if is_sign_pair => {
                    self.add(Group::WordPair, before, |key| key.text(previous[0]).text(previous[1]).text(word))
                }
                Shape::Word => {
                    padded.clear();
                    padded.extend([b'<'].into_iter().chain(word.bytes().take(24)).chain([b'>']));
                    for letters in LETTER_GROUPS.flat_map(|length| padded.windows(length)) {
                        self.add(Group::Letters, Some(index), |key| {
                            letters.iter().fold(key, |key, byte| key.byte(*byte))
                        });
                    }
                }
                Shape::Path | Shape::Identifier | Shape::Flag => {
                    for piece in
                        word.split(|c: char| !c.is_alphanumeric() && c != '*').filter(|piece| !piece.is_empty())
                    {
                        self.add(Group::Word, Some(index), |key| key.byte(b'/').text(piece));
                    }
                }
                _ => {}
            }
            previous = [previous[1], general];
        }
        self.add(Group::WordPair, None, |key| key.text(previous[1]).text(" $"));
    }

    fn concepts(&mut self, reading: &Reading<'_>) {
        /// Stand with the concepts' numbers for the start of the text, and for tokens that show what they are.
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
        let shapes = reading
            .tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| matches!(token.shape, Shape::Path | Shape::Flag | Shape::Identifier | Shape::Url));
        let marks = reading.marks.iter().flat_map(|mark| {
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
            self.add(Group::ConceptOrder, Some(index), |key| key.byte(previous).byte(code));
            if present.contains(&code) {
                self.add(Group::Concept, Some(index), |key| key.byte(code).text("again"));
            } else {
                for &other in &present {
                    self.add(Group::ConceptPair, None, |key| key.byte(code.min(other)).byte(code.max(other)));
                }
                present.push(code);
            }
            previous = code;
        }
    }

    /// How the text is laid out, and what its slots hold.
    fn form(&mut self, reading: &Reading<'_>, slots: &Slots) {
        let text = reading.text.trim();
        let listed = || text.lines().filter(|line| list_item(line).is_some());
        let numbered = listed().filter(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit())).count();
        let stance = slots.stance.map_or(0, |stance| stance as usize + 1);
        let action = slots.action.map_or(0, |action| action as usize + 1);
        let (has_paths, has_commands) = (usize::from(!slots.paths.is_empty()), usize::from(!slots.commands.is_empty()));
        let moment = slots.moment.map_or(0, |moment| moment as usize + 1);
        let first_path = reading.tokens.iter().position(|token| token.shape == Shape::Path);
        let measures = [
            ("length", (text.len() / 12 + 1).ilog2() as usize),
            ("lines", text.lines().count().min(4)),
            ("bullets", (listed().count() - numbered).min(3)),
            ("numbers", numbered.min(3)),
            ("commas", reading.tokens.iter().filter(|token| token.shape == Shape::Comma).count().min(4)),
            ("heading", usize::from(text.starts_with('#'))),
            ("code block", usize::from(text.contains("```"))),
            ("sentence", usize::from(text.starts_with(char::is_uppercase)) + 2 * usize::from(text.ends_with('.'))),
            ("steps", slots.steps.len().min(5)),
            ("policy", slots.policies.first().map_or(0, |_| stance * 4 + action)),
            ("policies", slots.policies.len().min(1)),
            ("stance", stance * 4 + has_paths * 2 + has_commands),
            ("moment", moment * 2 + has_commands),
            ("paths", slots.paths.len().min(3) * 2 + usize::from(slots.paths.iter().any(|path| path.contains('*')))),
            ("globs", usize::from(!slots.globs.is_empty()) * 2 + has_paths),
            ("first path", first_path.map_or(0, |index| 1 + usize::from(index > 3))),
            ("commands", slots.commands.len().min(3)),
        ];
        for (name, measure) in measures.into_iter().filter(|(_, measure)| *measure > 0) {
            self.add(Group::Form, None, |key| key.text(name).byte(measure as u8));
        }
        for cue in &slots.cues {
            self.add(Group::Form, None, |key| key.text("cue").byte(*cue as u8));
        }
    }
}
