//! Asking `new` to write a repeat down.

use super::Candidate;
use crate::brief::{Cue, Decision};
use crate::claude::facts::Kind;
use crate::format::terminal;
use crate::jobs::new::{Request, Text};

/// A longer wording is material, and no prompt to trigger on.
const TRIGGER_COLUMNS: usize = 200;

impl Candidate {
    /// `decision` is about its instruction. Its real wordings become the trigger tests.
    pub fn request(&self, kind: Kind, decision: Decision) -> Request {
        let has_side_effects = decision.slots.cues.contains(&Cue::SideEffects);
        let mut request = Request {
            classified: true,
            is_personal: self.projects > 1,
            text: Some(Text::classified(decision)),
            ..Request::new(kind)
        };
        // A prompt to trigger on would let Claude start a skill that should wait for the person.
        if kind == Kind::Subagent || (kind == Kind::Skill && !has_side_effects) {
            let prompts = self.wordings.iter();
            let prompts = prompts.map(|it| terminal::excerpt(it, TRIGGER_COLUMNS));
            request.options.prompts.held_out = prompts.collect();
        }
        request
    }
}
