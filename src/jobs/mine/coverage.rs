//! Finding the part of a setup that already says what is being retyped.
//!
//! A passage covers a repeat if it is of a kind that can do the job, holds the words that the
//! wordings have in common, and doesn't say the opposite.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Candidate;
use super::terms::{Term, Terms};
use crate::claude::client::memory::Memory;
use crate::claude::facts::Kind;
use crate::claude::project::{Document, Setup};
use crate::language::clauses::{clauses, sentences};
use crate::language::negation;
use crate::language::phrases::{Exclusion, Phrases};
use crate::runtime::guard::file::Inventory;

/// A passage may lack one in this many of a repeat's common terms.
const TERMS_FOR_A_GAP: usize = 5;
const FEWEST_TERMS: usize = 2;
/// A whole file holds a short repeat's words by chance, so it needs this many of them.
const TERMS_FOR_A_BODY: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Existing {
    pub kind: Kind,
    pub file: String,
}

/// What a passage is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// A sentence of instructions.
    Statement,
    /// What a skill or subagent is chosen by.
    Summary,
    Body,
    /// A permission rule that denies or asks.
    Ban,
    /// A hook's entry in the settings.
    Handler,
}

struct Passage {
    place: Existing,
    form: Form,
    text: String,
    terms: Vec<Term>,
}

pub struct Passages(Vec<Passage>);

impl Passages {
    pub fn of(setup: &Setup, terms: &mut Terms) -> Self {
        let mut passages = Vec::new();
        let mut add = |kind, path: &Path, form, text: &str| {
            let file = setup.places.show(path);
            passages.push(Passage {
                place: Existing { kind, file },
                form,
                text: text.to_owned(),
                terms: terms.of(text),
            });
        };
        for store in Inventory::of(setup).stores {
            let entries = store.file.iter().flat_map(|file| &file.entries);
            for sentence in entries.filter_map(|entry| entry.sentence.as_ref()) {
                add(Kind::Hook, &store.path, Form::Statement, sentence);
            }
        }
        for file in Memory::of(setup).files {
            let kind = if file.trigger.is_some() {
                Kind::Rule
            } else {
                Kind::Memory
            };
            for line in file.text.lines() {
                add(kind, &file.path, Form::Statement, line);
            }
            add(kind, &file.path, Form::Body, &file.text);
        }
        for (kind, documents) in [
            (Kind::Skill, setup.skills()),
            (Kind::Skill, setup.commands()),
            (Kind::Subagent, setup.agents()),
        ] {
            for document in documents {
                add(kind, &document.path, Form::Summary, &summary(document));
                add(kind, &document.path, Form::Body, document.body());
            }
        }
        for style in setup.styles() {
            let body = style.body();
            for span in sentences(body) {
                add(Kind::OutputStyle, &style.path, Form::Statement, &body[span]);
            }
            add(Kind::OutputStyle, &style.path, Form::Body, body);
        }
        for file in setup.settings() {
            let rules = ["deny", "ask"].map(|list| file.at(&["permissions", list]));
            for rule in rules.into_iter().flatten().flat_map(|list| list.items()) {
                let text = &file.text[rule.span.clone()];
                add(Kind::Hook, &file.path, Form::Ban, text);
            }
            let events = file.at(&["hooks"]).into_iter().flat_map(|it| it.members());
            for group in events.flat_map(|event| event.node.items()) {
                let text = &file.text[group.span.clone()];
                add(Kind::Hook, &file.path, Form::Handler, text);
            }
        }
        Self(passages)
    }

    /// The first passage that says what the candidate does.
    pub fn covering(&self, candidate: &Candidate, terms: &mut Terms) -> Option<Existing> {
        let is_task = matches!(candidate.kind, Some(Kind::Skill | Kind::Subagent));
        let mut common = common_terms(&candidate.wordings, terms);
        if is_task {
            common.retain(|term| !terms.is_number(*term));
        }
        let said = Sides::of(&candidate.instruction, terms);
        let found = self.0.iter().find(|passage| {
            let (can_cover, fewest) = match passage.form {
                Form::Statement | Form::Handler => (!is_task, FEWEST_TERMS),
                Form::Ban => (!is_task && !said.refused.is_empty(), FEWEST_TERMS),
                Form::Summary => (is_task, FEWEST_TERMS),
                Form::Body => (true, TERMS_FOR_A_BODY),
            };
            let is_held = |term: &&Term| passage.terms.binary_search(term).is_ok();
            let held = common.iter().filter(is_held).count();
            let is_prose = matches!(passage.form, Form::Statement | Form::Summary);
            can_cover
                && held >= fewest
                && common.len() - held <= common.len() / TERMS_FOR_A_GAP
                && (!is_prose || said.agrees(&Sides::of(&passage.text, terms), &common))
        });
        found.map(|passage| passage.place.clone())
    }
}

/// The terms that more than half of the wordings have.
fn common_terms(wordings: &[String], terms: &mut Terms) -> Vec<Term> {
    let mut counts = FxHashMap::<Term, usize>::default();
    for term in wordings.iter().flat_map(|wording| terms.of(wording)) {
        *counts.entry(term).or_default() += 1;
    }
    counts.retain(|term, count| *count * 2 > wordings.len() && !terms.is_negation(*term));
    counts.into_keys().collect()
}

/// The terms that a text asks for, and those that it has only after a negation.
#[derive(Default)]
struct Sides {
    wanted: FxHashSet<Term>,
    refused: FxHashSet<Term>,
}

impl Sides {
    fn of(text: &str, terms: &mut Terms) -> Self {
        let mut sides = Self::default();
        for span in clauses(text) {
            let clause = &text[span];
            let negations = negation::negations(clause).into_iter();
            let cues = negations.chain(Exclusion::InsteadOf.find(clause));
            let turn = cues.map(|cue| cue.start).min().unwrap_or(clause.len());
            sides.wanted.extend(terms.of(&clause[..turn]));
            sides.refused.extend(terms.of(&clause[turn..]));
        }
        sides.refused.retain(|term| !sides.wanted.contains(term));
        sides
    }

    /// Whether the other refuses none of the terms that this wants, and some that it refuses.
    fn agrees(&self, other: &Self, about: &[Term]) -> bool {
        let is_opposed = |term| self.wanted.contains(term) && other.refused.contains(term);
        let refused: Vec<_> = about
            .iter()
            .filter(|it| self.refused.contains(it))
            .collect();
        !about.iter().any(is_opposed)
            && (refused.is_empty() || refused.iter().any(|it| other.refused.contains(it)))
    }
}

fn summary(document: &Document) -> String {
    let mut summary = document.slug.clone();
    for key in ["description", "when_to_use"] {
        if let Some(field) = document.frontmatter.text(key) {
            summary = format!("{summary}. {field}");
        }
    }
    summary
}
