//! Finding the part of a setup that already says what is being retyped.

use std::path::Path;

use serde::Serialize;

use super::group::Vector;
use super::terms::{Term, Terms};
use crate::claude::client::memory::Memory;
use crate::claude::facts::Kind;
use crate::claude::project::{Document, Setup};

/// The share of a repeat's weight that a passage must hold.
const COVERS: f32 = 0.6;
/// A whole file holds a short repeat's words by chance, so it needs this many of them.
const TERMS_FOR_A_BODY: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Existing {
    pub kind: Kind,
    pub file: String,
}

struct Passage {
    place: Existing,
    terms: Vec<Term>,
    fewest_shared: usize,
}

pub struct Passages(Vec<Passage>);

impl Passages {
    pub fn of(setup: &Setup, terms: &mut Terms) -> Self {
        let mut passages = Vec::new();
        let mut add = |kind, path: &Path, text: &str, fewest_shared| {
            passages.push(Passage {
                place: Existing {
                    kind,
                    file: setup.places.show(path),
                },
                terms: terms.of(text),
                fewest_shared,
            });
        };
        for file in Memory::of(setup).files {
            let kind = if file.trigger.is_some() {
                Kind::Rule
            } else {
                Kind::Memory
            };
            for line in file.text.lines() {
                add(kind, &file.path, line, 2);
            }
            add(kind, &file.path, &file.text, TERMS_FOR_A_BODY);
        }
        let documents = [
            (Kind::Skill, setup.skills()),
            (Kind::Skill, setup.commands()),
            (Kind::Subagent, setup.agents()),
            (Kind::OutputStyle, setup.styles()),
        ];
        for (kind, document) in documents
            .into_iter()
            .flat_map(|(kind, all)| all.iter().map(move |document| (kind, document)))
        {
            add(kind, &document.path, &summary(document), 2);
            add(
                kind,
                &document.path,
                document.body(),
                if kind == Kind::OutputStyle {
                    2
                } else {
                    TERMS_FOR_A_BODY
                },
            );
        }
        for file in setup.settings() {
            let rules = ["deny", "ask"]
                .into_iter()
                .filter_map(|list| file.at(&["permissions", list]));
            let hooks = file
                .at(&["hooks"])
                .into_iter()
                .flat_map(|events| events.members())
                .map(|event| &event.node);
            for entry in rules.chain(hooks).flat_map(|list| list.items()) {
                add(Kind::Hook, &file.path, &file.text[entry.span.clone()], 2);
            }
        }
        Self(passages)
    }

    /// The passage that holds most of what a repeat is about, if any holds enough.
    pub fn covering(&self, centre: &Vector) -> Option<Existing> {
        let total: f32 = centre
            .weights
            .iter()
            .map(|(_, weight)| weight * weight)
            .sum();
        let held = |passage: &Passage| {
            let shared = centre
                .weights
                .iter()
                .filter(|(term, _)| passage.terms.binary_search(term).is_ok());
            if shared.clone().count() < passage.fewest_shared {
                0.0
            } else {
                shared.map(|(_, weight)| weight * weight).sum::<f32>() / total
            }
        };
        let best = self
            .0
            .iter()
            .rev()
            .map(|passage| (held(passage), passage))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        (best.0 >= COVERS).then(|| best.1.place.clone())
    }
}

fn summary(document: &Document) -> String {
    let fields = ["description", "when_to_use"]
        .into_iter()
        .filter_map(|key| document.frontmatter.text(key));
    fields.fold(document.slug.clone(), |text, field| {
        format!("{text} {field}")
    })
}
