//! A person's text together with what it says, so that it is read once.

use std::sync::OnceLock;

use crate::brief::outline::Clauses;
use crate::brief::{self, Decision, Part, Slots};
use crate::claude::facts::Kind;

#[derive(Clone, Debug)]
pub struct Text {
    /// In its composed form, as its slots and clauses are.
    pub typed: String,
    pub slots: Slots,
    /// Cut when first asked for, since a hook needs none.
    clauses: OnceLock<Clauses>,
    kind: Kind,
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
            return Self::classified(brief::classify(&typed));
        }
        let (slots, clauses) = brief::cut(&typed, kind);
        Self {
            typed: clauses.text.clone(),
            slots,
            clauses: clauses.into(),
            kind,
            parts: Vec::new(),
            is_file: false,
        }
    }

    /// Keeps the reading that decided a text's kind.
    pub fn of(decision: Decision, clauses: Clauses) -> Self {
        Self {
            clauses: clauses.into(),
            ..Self::classified(decision)
        }
    }

    /// For a text that was classified, and not cut into clauses.
    pub fn classified(decision: Decision) -> Self {
        Self {
            typed: decision.text,
            slots: decision.slots,
            clauses: OnceLock::new(),
            kind: decision.kind.unwrap_or(Kind::Memory),
            parts: decision.parts,
            is_file: false,
        }
    }

    /// Reads the body of a file that had frontmatter.
    pub fn of_file(kind: Kind, body: String) -> Self {
        Self {
            is_file: true,
            ..Self::read(kind, body)
        }
    }

    pub fn clauses(&self) -> &Clauses {
        let cut = || Clauses::of_kind(&self.typed, self.kind);
        self.clauses.get_or_init(cut)
    }
}
