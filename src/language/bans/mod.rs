//! Marking what a sentence bans, what narrows the ban, and what it offers instead.
//!
//! A learnt tagger does this, trained by `cargo xtask train`. It gives its likeliest markings with
//! their chances, so that a caller can refuse a sentence that may mean two things.

mod chunks;
pub mod features;
mod grammar;
mod look;
mod search;
#[cfg(test)]
mod tests;
mod tokens;

use super::learnt::chain::Chain;
use super::learnt::network::Network;
use super::learnt::weights::Weights;
use super::lexicon::Lexicon;
use super::phrases::guard::Verb;
use crate::format::Span;
pub use chunks::Pause;
use grammar::Grammar;
use look::Look;
pub use tokens::{Token, tokens};

pub static MARKER: BanTagger<'static> = BanTagger::new(include_bytes!("weights.bin"));

/// What a marked stretch says about a ban.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// What is banned. Its [`Banned`] says how.
    Ban,
    /// The MCP server that the text is about.
    Server,
    /// The one package manager to use.
    Only,
    /// What each commit message or branch name must hold.
    Need,
    /// The files, the folder or the messages in which the ban holds.
    In,
    /// The branch on which it holds.
    On,
    /// The flag or the argument that makes a command banned.
    With,
    Without,
    Except,
    /// What is recommended instead.
    Offer,
    /// The words that leave the decision to the person.
    Ask,
    /// Only doing it by hand is banned.
    ByHand,
    /// Only files that exist are protected.
    Existing,
    /// Only the command without an argument is banned.
    Bare,
    /// It holds outside the project.
    Outside,
    /// A check that must pass before a command.
    Check,
    /// The command that waits for a check.
    Gate,
    /// An order to do something at another moment.
    Chore,
    /// An instruction or a condition that no program can detect.
    Rest,
}

impl Part {
    pub const ALL: [Self; 19] = [
        Self::Ban,
        Self::Server,
        Self::Only,
        Self::Need,
        Self::In,
        Self::On,
        Self::With,
        Self::Without,
        Self::Except,
        Self::Offer,
        Self::Ask,
        Self::ByHand,
        Self::Existing,
        Self::Bare,
        Self::Outside,
        Self::Check,
        Self::Gate,
        Self::Chore,
        Self::Rest,
    ];
}

/// What must not be done with the thing that a ban names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Banned {
    Edit,
    Create,
    Delete,
    Read,
    /// To read or to edit.
    Access,
    Stage,
    Run,
    /// To write it into a file or a message.
    Add,
    /// To import or install it.
    Depend,
    /// To call it as a tool.
    Call,
    Fetch,
}

impl Banned {
    pub const ALL: [Self; 11] = [
        Self::Edit,
        Self::Create,
        Self::Delete,
        Self::Read,
        Self::Access,
        Self::Stage,
        Self::Run,
        Self::Add,
        Self::Depend,
        Self::Call,
        Self::Fetch,
    ];

    /// What a verb does to a file, where it leaves no doubt.
    pub fn by(verb: Verb) -> Option<Self> {
        Some(match verb {
            Verb::Edit => Self::Edit,
            Verb::Create => Self::Create,
            Verb::Delete => Self::Delete,
            Verb::Read | Verb::Open => Self::Read,
            Verb::Stage | Verb::Commit => Self::Stage,
            _ => return None,
        })
    }

    pub fn is_on_files(self) -> bool {
        matches!(
            self,
            Self::Edit | Self::Create | Self::Delete | Self::Read | Self::Access | Self::Stage
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub part: Part,
    /// Set for a [`Part::Ban`].
    pub banned: Option<Banned>,
    /// Whether it is spelt out, as a path or a command is, rather than described.
    pub is_literal: bool,
    pub tokens: std::ops::Range<usize>,
}

/// One way to read a sentence.
#[derive(Clone, Debug, Default)]
pub struct Marking {
    /// In the order of the text.
    pub marks: Vec<Mark>,
    /// Its share of the probability, from 0 to 1.
    pub chance: f32,
}

impl Mark {
    pub fn span(&self, tokens: &[Token]) -> Span {
        tokens[self.tokens.start].span.start..tokens[self.tokens.end - 1].span.end
    }
}

/// The chain's classes are the parts, and then one for unmarked tokens.
pub const UNMARKED: usize = Part::ALL.len();
pub const PARTS: Chain = Chain::new(0, UNMARKED + 1);
/// The columns that the first token of a ban chooses its [`Banned`] from.
pub const BANNED: std::ops::Range<usize> = PARTS.end()..PARTS.end() + Banned::ALL.len();
/// Likewise for the first token of any mark: described, or spelt out.
pub const LITERAL: std::ops::Range<usize> = BANNED.end..BANNED.end + 2;

#[derive(Clone, Copy, Debug)]
pub struct BanTagger<'a>(Weights<'a>);

impl<'a> BanTagger<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Weights::new(bytes))
    }

    /// The likeliest markings, best first. There is always one.
    pub fn markings(self, text: &str, tokens: &[Token], lexicon: Lexicon<'_>) -> Vec<Marking> {
        let looks = Look::of_each(text, tokens, lexicon);
        let grammar = Grammar::new(tokens, &looks);
        let features = features::with_grammar(text, &grammar);
        let vectors: Vec<_> = features.iter().map(|keys| self.0.vector(keys)).collect();
        let layers = self.0.layers();
        let network = Network::new(&layers);
        let mut scores = network.scores(&vectors);
        grammar.constrain(&mut scores);
        search::likeliest(&scores, network.links)
    }
}
