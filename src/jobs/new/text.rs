//! A person's text together with what it says, so that it is read once.

use crate::brief::{self, Decision, Part, Slots};
use crate::claude::facts::Kind;

#[derive(Clone, Debug)]
pub struct Text {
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
            let decision = brief::classify(&typed);
            return Self::classified(typed, decision);
        }
        Self {
            slots: Slots::of(&typed),
            parts: Vec::new(),
            typed,
        }
    }

    /// Keeps the reading that decided a text's kind.
    pub fn classified(typed: String, decision: Decision) -> Self {
        Self {
            typed,
            slots: decision.slots,
            parts: decision.parts,
        }
    }
}
