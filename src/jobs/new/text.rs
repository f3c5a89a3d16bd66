//! A person's text together with what it says, so that it is read once.

use crate::brief::{self, Decision, Part, Slots};
use crate::claude::facts::Kind;

#[derive(Clone, Debug)]
pub struct Text {
    /// A classified text is in its composed form, as its slots are.
    pub typed: String,
    pub slots: Slots,
    /// The instructions of a text that has several, of different kinds.
    pub parts: Vec<Part>,
}

impl Text {
    /// Reads a text whose kind the person named.
    pub fn read(kind: Kind, typed: String) -> Self {
        // Only a hook would drop a second instruction, and finding one takes the classifier.
        if kind == Kind::Hook {
            return Self::classified(brief::classify(&typed));
        }
        Self {
            slots: Slots::of(&typed),
            parts: Vec::new(),
            typed,
        }
    }

    /// Keeps the reading that decided a text's kind.
    pub fn classified(decision: Decision) -> Self {
        Self {
            typed: decision.text,
            slots: decision.slots,
            parts: decision.parts,
        }
    }
}
