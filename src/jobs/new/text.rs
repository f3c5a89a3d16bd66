//! A person's text together with what it says, so that it is read once.

use crate::brief::outline::Clauses;
use crate::brief::{self, Decision, Part, Slots};
use crate::claude::facts::Kind;

#[derive(Clone, Debug)]
pub struct Text {
    /// In its composed form, as its slots and clauses are.
    pub typed: String,
    pub slots: Slots,
    pub clauses: Clauses,
    /// The instructions of a text that has several, of different kinds.
    pub parts: Vec<Part>,
    /// Whether it is the body of a file that had frontmatter, and so needs nothing added.
    pub is_file: bool,
}

impl Text {
    /// Reads a text whose kind the person named.
    pub fn read(kind: Kind, typed: String) -> Self {
        // Only a hook would drop a second instruction, and finding one takes the classifier.
        if kind == Kind::Hook {
            let (decision, clauses) = brief::classify_and_cut(&typed);
            return Self::of(decision, clauses);
        }
        let (slots, clauses) = brief::cut(&typed, kind);
        Self {
            typed: clauses.text.clone(),
            slots,
            clauses,
            parts: Vec::new(),
            is_file: false,
        }
    }

    /// Keeps the reading that decided a text's kind.
    pub fn of(decision: Decision, clauses: Clauses) -> Self {
        Self {
            typed: decision.text,
            slots: decision.slots,
            clauses,
            parts: decision.parts,
            is_file: false,
        }
    }

    /// For a text that was classified among others, and so was not cut into clauses.
    pub fn classified(decision: Decision) -> Self {
        let clauses = Clauses::of_kind(&decision.text, decision.kind.unwrap_or(Kind::Memory));
        Self::of(decision, clauses)
    }
}
