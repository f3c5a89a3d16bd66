//! What a heading says about when its section is needed.

use crate::language::phrases::Phrases;
use crate::language::phrases::document::{Heading, Occasion};

/// What a section for an occasion usually holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Steps or commands.
    Procedure,
    /// Prose or tables to look things up in.
    Record,
    /// Either, under a heading that as often holds everyday facts.
    Mixed,
}

impl Content {
    pub fn of(occasion: Occasion) -> Self {
        match occasion {
            Occasion::Troubleshooting | Occasion::History => Self::Record,
            Occasion::Incident
            | Occasion::Release
            | Occasion::Deploy
            | Occasion::Backup
            | Occasion::Onboarding
            | Occasion::HowTo => Self::Procedure,
            Occasion::Setup | Occasion::Migration | Occasion::Reference => Self::Mixed,
        }
    }
}

pub fn occasion_of(title: &str) -> Option<Occasion> {
    let prose = without_code(title);
    let mut occasions = Occasion::ALL.iter().copied();
    occasions.find(|occasion| occasion.is_in(&prose))
}

pub fn is_orienting(title: &str) -> bool {
    Heading::Orienting.is_in(&without_code(title))
}

pub fn is_everyday(title: &str) -> bool {
    is_orienting(title) || Heading::Frequent.is_in(&without_code(title))
}

pub fn is_insistent(title: &str) -> bool {
    Heading::Insistent.is_in(&without_code(title))
}

/// A word in code names a thing of the project, not the work.
fn without_code(title: &str) -> String {
    let parts: Vec<_> = title.split('`').step_by(2).collect();
    parts.join(" ")
}
