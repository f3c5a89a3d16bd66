//! The signs that a section is needed only now and then, or always, and what each weighs.

use super::outline::Topic;
use super::shape::{self, Shape};
use super::title::Title;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::{Heading, Occasion, Statement};

/// A text with more points than this is better moved, and one with fewer is better left.
pub const EVEN: i64 = 4;
/// Fewer numbered items than this are no procedure.
pub const STEPS: usize = 3;
const SHORT_BYTES: usize = 500;
const LONG_BYTES: usize = 1_500;
const VERY_LONG_BYTES: usize = 4_000;
/// A text directs Claude if it has a word that does so in every so many bytes.
const DIRECTION_BYTES: usize = 300;
/// So many of a file's topmost sections open it, and from the second number on they close it.
const OPENING_SECTIONS: usize = 3;
const LATE_SECTIONS: usize = 7;

/// What a heading is about. A section takes its own headings' themes and its parents'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Work,
    LookUp,
    Record,
    Setup,
    Subsystem,
    General,
    Central,
    Commands,
    Conduct,
    Insistent,
    Orienting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Titled(Theme),
    Under(Theme),
    Scoped,
    DatedTitle,
    CodeInTitle,
    Nested,
    Late,
    Long,
    VeryLong,
    Records,
    Data,
    Source,
    Entries,
    Steps,
    RealFiles,
    Table,
    Short,
    Orders,
    MostlyOrders,
    Directs,
    Shouts,
    Opening,
    First,
    Tree,
    Routine,
    Referrals,
    ShortFile,
    Unfamiliar,
    ClaudeMoves,
    ClaudeKeeps,
}

impl Sign {
    /// Its points for moving, and how it is told. The points are rounded from a logistic fit on
    /// model-labelled files, which the book's measurements describe.
    #[rustfmt::skip]
    fn row(self) -> (i64, &'static str) {
        use Theme::*;
        match self {
            Self::ClaudeMoves       => ( 99, "Claude's verdict"),
            Self::Scoped            => ( 10, "the paths that it says it is for"),
            Self::Titled(Work)      => (  9, "a heading for occasional work"),
            Self::Titled(LookUp)    => (  7, "a heading for reference"),
            Self::Titled(Record)    => (  7, "a heading for history or plans"),
            Self::Titled(Setup)     => (  4, "a heading for setting up"),
            Self::Titled(Subsystem) => (  4, "a heading for one part of the project"),
            Self::Under(Work)       => (  7, "a parent heading for occasional work"),
            Self::Under(LookUp)     => (  6, "a parent heading for reference"),
            Self::Under(Record)     => (  3, "a parent heading for history or plans"),
            Self::Under(Setup)      => (  3, "a parent heading for setting up"),
            Self::Under(Subsystem)  => (  0, "a parent heading for one part of the project"),
            Self::DatedTitle        => (  5, "a date or version in its heading"),
            Self::Nested            => (  4, "its depth"),
            Self::Records           => (  3, "dates or tick marks"),
            Self::Data              => (  3, "sample data or configuration"),
            Self::Source            => (  3, "source code"),
            Self::Entries           => (  3, "endpoints or variables"),
            Self::Long              => (  2, "its length"),
            Self::VeryLong          => (  2, "its great length"),
            Self::Steps             => (  2, "numbered steps"),
            Self::RealFiles         => (  2, "particular files"),
            Self::CodeInTitle       => (  1, "code in its heading"),
            Self::Table             => (  1, "a table"),
            Self::Late              => (  1, "its late place"),
            Self::Under(General)    => (  0, "a general parent heading"),
            Self::Short             => ( -1, "its shortness"),
            Self::Orders            => ( -2, "orders"),
            Self::MostlyOrders      => ( -2, "little but orders"),
            Self::Directs           => ( -3, "words addressed to Claude"),
            Self::Shouts            => ( -3, "words such as NEVER"),
            Self::Titled(General)   => ( -4, "a general heading"),
            Self::Titled(Central)   => ( -2, "a heading for what is central"),
            Self::Titled(Commands)  => ( -3, "a heading for commands"),
            Self::Titled(Conduct)   => ( -5, "a heading for conventions"),
            Self::Titled(Insistent) => ( -6, "an insistent heading"),
            Self::Titled(Orienting) => ( -7, "a heading for an overview"),
            Self::Under(Central)    => ( -1, "a parent heading for what is central"),
            Self::Under(Orienting)  => ( -4, "a parent heading for an overview"),
            Self::Under(Commands)   => ( -5, "a parent heading for commands"),
            Self::Under(Insistent)  => ( -6, "an insistent parent heading"),
            Self::Under(Conduct)    => ( -5, "a parent heading for conventions"),
            Self::Opening           => ( -4, "its early place"),
            Self::First             => ( -2, "coming first"),
            Self::Tree              => ( -4, "a directory map"),
            Self::ShortFile         => ( -4, "a short file"),
            Self::Routine           => ( -5, "everyday commands"),
            Self::Referrals         => ( -5, "pointers to other documents"),
            Self::Unfamiliar        => ( -5, "a language that is only partly understood"),
            Self::ClaudeKeeps       => (-99, "Claude's verdict"),
        }
    }

    pub fn points(self) -> i64 {
        self.row().0
    }

    /// Whether it only says that the text holds conventions, and not for which tasks.
    fn marks_conventions(self) -> bool {
        matches!(
            self,
            Self::Titled(Theme::Conduct)
                | Self::Under(Theme::Conduct)
                | Self::MostlyOrders
                | Self::Directs
        )
    }

    /// Whether it says nothing of a text that names the files that it is for.
    pub fn is_outweighed_by_scope(self) -> bool {
        self.marks_conventions()
            || matches!(
                self,
                Self::Orders | Self::Opening | Self::First | Self::ShortFile
            )
    }

    pub fn words(self) -> &'static str {
        self.row().1
    }
}

/// Where a section stands.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    /// The titles that it stands under, from the top.
    pub above: &'a [&'a Title],
    /// Which of the file's topmost sections it is or is in, from zero.
    pub rank: usize,
    pub is_in_short_file: bool,
    pub is_in_familiar_language: bool,
}

impl Position<'_> {
    /// The occasion that the title names, or else the nearest one above it.
    pub fn occasion(&self, title: &Title) -> Option<Occasion> {
        let mut above = self.above.iter().rev();
        title.occasion.or_else(|| above.find_map(|it| it.occasion))
    }
}

/// The signs of a topic's heading, its place, and its text up to the first subheading.
pub fn signs(topic: &Topic<'_>, position: Position<'_>) -> Vec<Sign> {
    let mut signs: Vec<_> = themes(&topic.title).map(Sign::Titled).collect();
    for theme in position.above.iter().flat_map(|title| themes(title)) {
        if !signs.contains(&Sign::Under(theme)) {
            signs.push(Sign::Under(theme));
        }
    }
    signs.extend(of_place(topic, position));
    signs.extend(of_text(topic.lead));
    let is_convention = signs.contains(&Sign::Titled(Theme::Conduct))
        || signs.contains(&Sign::Under(Theme::Conduct));
    if is_convention && position.occasion(&topic.title).is_none() {
        // There, code shows the convention and numbers count the rules.
        signs.retain(|sign| !matches!(sign, Sign::Source | Sign::Steps));
    }
    let is_for_one_work = signs.contains(&Sign::Titled(Theme::Work))
        && !Statement::Committing.is_in(&topic.title.text);
    if is_for_one_work && topic.size() >= SHORT_BYTES {
        // Conventions for one kind of work are orders too, but only for that work.
        signs.retain(|sign| !sign.marks_conventions());
    }
    signs
}

fn themes(title: &Title) -> impl Iterator<Item = Theme> + use<> {
    let mut themes: Vec<_> = holding([
        (Theme::Orienting, title.is(Heading::Orienting)),
        (Theme::Commands, title.is(Heading::Commands)),
        (Theme::Conduct, title.is(Heading::Conduct)),
        (Theme::Insistent, title.is(Heading::Insistent)),
    ])
    .collect();
    match title.occasion {
        // "Configuration rules" are to be followed, not looked up.
        Some(Occasion::Reference) if title.is(Heading::Conduct) => {}
        Some(Occasion::Reference) => themes.push(Theme::LookUp),
        Some(Occasion::History | Occasion::Plans) => themes.push(Theme::Record),
        Some(Occasion::Setup) => themes.push(Theme::Setup),
        Some(_) => themes.push(Theme::Work),
        None if title.is_specific => themes.push(Theme::Subsystem),
        None if themes.is_empty() => themes.push(Theme::General),
        None => {}
    }
    if title.is(Heading::Central) {
        themes.push(Theme::Central);
    }
    themes.into_iter()
}

fn of_place(topic: &Topic<'_>, position: Position<'_>) -> impl Iterator<Item = Sign> + use<> {
    let heading = topic.heading;
    let is_dated = shape::has_date(heading) || shape::has_version(heading);
    // A heading that names an occasion needs no help from its surroundings.
    let is_open = position.occasion(&topic.title).is_none();
    holding([
        (Sign::DatedTitle, is_dated),
        (Sign::CodeInTitle, heading.contains('`')),
        (Sign::Nested, !position.above.is_empty()),
        (Sign::Late, position.rank >= LATE_SECTIONS),
        (Sign::Opening, is_open && position.rank < OPENING_SECTIONS),
        (Sign::First, is_open && position.rank == 0),
        (Sign::ShortFile, is_open && position.is_in_short_file),
        (
            Sign::Unfamiliar,
            is_open && !position.is_in_familiar_language,
        ),
    ])
}

fn of_text(text: &str) -> impl Iterator<Item = Sign> + use<> {
    let shape = Shape::of(text);
    let share_of_lines = |count: usize| count as f32 / shape.prose_lines.max(1) as f32;
    let share_of_bytes = |count: usize| count as f32 / text.len().max(1) as f32;
    let orders = share_of_lines(shape.orders);
    holding([
        (Sign::Short, text.len() < SHORT_BYTES),
        (Sign::Long, text.len() > LONG_BYTES),
        (Sign::VeryLong, text.len() > VERY_LONG_BYTES),
        (Sign::Records, shape.records >= 3),
        (Sign::Data, share_of_bytes(shape.data_bytes) > 0.25),
        (Sign::Source, share_of_bytes(shape.source_bytes) > 0.3),
        (Sign::Entries, shape.endpoints >= 3 || shape.variables >= 5),
        (Sign::Steps, shape.steps >= STEPS),
        (Sign::Table, share_of_lines(shape.table_rows) > 0.5),
        (Sign::Orders, orders >= 0.25),
        (Sign::MostlyOrders, orders >= 0.5 && shape.orders > 1),
        (
            Sign::Directs,
            shape.directions >= 3 && shape.directions * DIRECTION_BYTES > text.len(),
        ),
        (Sign::Shouts, shape.shouts),
        (Sign::Tree, shape.tree_lines >= 5),
        (Sign::Routine, shape.routine_commands >= 2),
        (
            Sign::Referrals,
            shape.referrals >= 3 && share_of_lines(shape.referrals) > 0.5,
        ),
    ])
}

/// The values whose tests hold.
fn holding<T, const N: usize>(tested: [(T, bool); N]) -> impl Iterator<Item = T> {
    let held = tested.into_iter().filter(|(_, holds)| *holds);
    held.map(|(value, _)| value)
}
