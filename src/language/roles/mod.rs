//! Cutting a text into stretches, each with its role, and finding the code and the values in it.
//!
//! A learnt tagger does this: a small network scores the tokens, and a linear-chain model cuts
//! them into runs. `cargo xtask train` trains both. It can be wrong, so it also says how sure it is.

pub mod columns;
mod edges;
pub mod features;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::learnt::chain::{Chain, Chances, Row, Run};
use super::learnt::network::{self, Network};
use super::learnt::weights::Weights;
use super::reading::Reading;
use crate::format::Span;
pub use edges::span_of;

pub static TAGGER: Tagger<'static> = Tagger::new(include_bytes!("weights.bin"));

/// What a stretch of a text is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Words about Claude or about retyping: "I keep telling it that".
    Frame,
    /// Chatter that instructs nothing: "my boss is picky".
    Aside,
    /// What only links two stretches or leads into one: "and then", "1.", "whenever I ask for".
    Joiner,
    /// What the whole job is: "flash the board", "a new endpoint".
    Task,
    /// The situation or moment in which the text applies: "CI is red".
    Occasion,
    /// What the person says to start it: "ship it".
    StartPhrase,
    /// The files that the text is about: "the frontend".
    Files,
    /// What the person supplies each time: "the PR number".
    Given,
    /// One thing to do, in its order.
    Step,
    /// A requirement that has no place in an order: "keep it under 80 words".
    Convention,
    /// What must not be done, with its negation.
    Ban,
    /// A statement: "resets are active low".
    Fact,
    /// What to report back.
    Report,
    /// A condition on a neighbouring stretch, with its "if".
    Condition,
    /// An exception to the stretch before.
    Exception,
    /// What is offered in place of what is banned.
    Alternative,
    /// Why.
    Reason,
}

impl Role {
    pub const ALL: [Self; 17] = [
        Self::Frame,
        Self::Aside,
        Self::Joiner,
        Self::Task,
        Self::Occasion,
        Self::StartPhrase,
        Self::Files,
        Self::Given,
        Self::Step,
        Self::Convention,
        Self::Ban,
        Self::Fact,
        Self::Report,
        Self::Condition,
        Self::Exception,
        Self::Alternative,
        Self::Reason,
    ];

    /// Whether it is talk around the instructions.
    pub fn is_chatter(self) -> bool {
        matches!(self, Self::Frame | Self::Aside)
    }

    /// Whether it says what to do or what is so, rather than what for or why.
    pub fn instructs(self) -> bool {
        matches!(
            self,
            Self::Step
                | Self::Convention
                | Self::Ban
                | Self::Fact
                | Self::Report
                | Self::Condition
                | Self::Exception
                | Self::Alternative
        )
    }

    /// Whether a file that is written from the text has no use for these words.
    pub fn is_left_out(self) -> bool {
        self.is_chatter() || self == Self::Joiner
    }
}

/// A run of tokens with one role. Its span takes in the punctuation and spaces that follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub role: Role,
    pub span: Span,
    pub tokens: std::ops::Range<usize>,
}

/// A text with its parts marked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tagged {
    /// In order. Together they cover the text, if it has a token at all.
    pub stretches: Vec<Stretch>,
    /// Commands, paths and code, which belong in backticks.
    pub code: Vec<Span>,
    /// Values that would be different the next time: the 1234 of "backport PR 1234".
    pub values: Vec<Span>,
    /// For each token, the chance of each column.
    chances: Vec<Row>,
    pub traits: Traits,
}

impl Tagged {
    /// The chance that the token has one of the wanted roles.
    pub fn chance(&self, token: usize, is_wanted: impl Fn(Role) -> bool) -> f32 {
        let roles = Role::ALL.into_iter().filter(|role| is_wanted(*role));
        let columns = roles.map(|role| columns::ROLES.member_column(role as usize));
        columns.map(|column| self.chances[token][column]).sum()
    }

    /// The chance that a stretch starts at the token.
    pub fn chance_of_start(&self, token: usize) -> f32 {
        let columns = (0..Role::ALL.len()).map(|class| columns::ROLES.start_column(class));
        columns.map(|column| self.chances[token][column]).sum()
    }

    /// The chance that the token is a word of the text's name, or translates to one.
    pub fn chance_of_naming(&self, token: usize) -> f32 {
        self.chances[token][columns::NAMING.member_column(columns::MARKED)]
    }
}

/// Something that a whole text may show. The first two are a skill's, and the rest a subagent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    /// It deploys, publishes or sends.
    Sends,
    /// It is given something anew each time.
    Arg,
    Shell,
    Web,
    Edit,
}

impl Trait {
    pub const ALL: [Self; 5] = [Self::Sends, Self::Arg, Self::Shell, Self::Web, Self::Edit];

    pub fn column(self) -> usize {
        columns::FIRST_TRAIT + self as usize
    }
}

/// The chance of each [`Trait`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits([f32; Trait::ALL.len()]);

impl Traits {
    /// The token that shows a trait most decides.
    pub fn of(scores: &[Row]) -> Self {
        Self(Trait::ALL.map(|it| {
            let shown = scores.iter().map(|row| row[it.column()]);
            network::sigmoid(shown.fold(f32::MIN, f32::max))
        }))
    }

    pub fn chance(self, wanted: Trait) -> f32 {
        self.0[wanted as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tagger<'a>(Weights<'a>);

impl<'a> Tagger<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Weights::new(bytes))
    }

    /// `kind` is the corpus's label for the kind of file that the text is for.
    pub fn tag(self, reading: &Reading<'_>, kind: &str) -> Tagged {
        let mut features = features::of(reading);
        for keys in &mut features {
            keys.push(features::kind(kind));
        }
        let tokens: Vec<_> = features.iter().map(|keys| self.0.vector(keys)).collect();
        let layers = self.0.layers();
        let network = Network::new(&layers);
        let scores = network.scores(&tokens);
        let marked = |chain: Chain| {
            let runs = chain.best_runs(&scores, network.links);
            let inside = runs.into_iter().filter(|run| run.class == columns::MARKED);
            inside
                .filter_map(|run| edges::of_marked(reading, run.tokens))
                .collect()
        };
        let stretch = |run: Run| Stretch {
            role: Role::ALL[run.class],
            span: span_of(reading, &run.tokens),
            tokens: run.tokens,
        };
        let roles = columns::ROLES.best_runs(&scores, network.links);
        Tagged {
            stretches: roles.into_iter().map(stretch).collect(),
            code: marked(columns::CODE),
            values: marked(columns::VALUES),
            chances: Chances::of(&columns::ALL, &softened(&scores), &softened(network.links))
                .tokens,
            traits: Traits::of(&scores),
        }
    }
}

/// A network is surer of itself than it is right on texts that it has not seen.
fn softened(scores: &[Row]) -> Vec<Row> {
    const TEMPERATURE: f32 = 1.25;
    let soften = |row: &Row| row.map(|score| score / TEMPERATURE);
    scores.iter().map(soften).collect()
}
