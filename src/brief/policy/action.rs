//! What a ban can be on, with its flags and its wording.

use super::flags::Takes;
use crate::brief::{self, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// To create, change or delete a file.
    Edit,
    Read,
    Run,
    Create,
    /// To change a file that exists.
    Change,
    Delete,
    /// To stage or commit a file.
    Commit,
    /// To put a text into a file more often than it was there.
    Add,
    /// To take a text out of a file, or alter it.
    Remove,
    /// To commit with a message that holds a text.
    Message,
    /// To commit with a message that lacks a text.
    OtherMessage,
    /// To call a tool, such as a server's.
    Tool,
    /// To fetch from a domain or its subdomains.
    Fetch,
}

/// A ban, less its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BanKind {
    action: Action,
    ask: bool,
}

/// Each pair is for a ban that denies, and then for one that asks.
struct Row {
    takes: Takes,
    names: [&'static str; 2],
    phrases: [&'static str; 2],
    helps: [&'static str; 2],
}

impl Action {
    pub const ALL: [Self; 13] = [
        Self::Edit,
        Self::Read,
        Self::Run,
        Self::Create,
        Self::Change,
        Self::Delete,
        Self::Commit,
        Self::Add,
        Self::Remove,
        Self::Message,
        Self::OtherMessage,
        Self::Tool,
        Self::Fetch,
    ];

    /// What its target is.
    pub const fn takes(self) -> Takes {
        self.row().takes
    }

    /// Whether it is to edit a file, or one way of doing so.
    pub const fn is_edit(self) -> bool {
        matches!(
            self,
            Self::Edit | Self::Create | Self::Change | Self::Delete
        )
    }

    /// Whether a ban on one covers some of the other.
    pub fn overlaps(self, other: Self) -> bool {
        self == other
            || (self == Self::Edit && other.is_edit())
            || (other == Self::Edit && self.is_edit())
    }

    /// Whether it is about the text inside files.
    pub const fn is_on_content(self) -> bool {
        matches!(self, Self::Add | Self::Remove)
    }

    #[rustfmt::skip]
    const fn row(self) -> Row {
        let (takes, names, phrases, helps) = match self {
            Self::Edit => (Takes::Path, ["no-edit", "ask-edit"],
                ["never edit", "ask before editing"],
                ["A path or glob that Claude must never change",
                 "A path or glob that Claude must ask to change"]),
            Self::Read => (Takes::Path, ["no-read", "ask-read"],
                ["never read", "ask before reading"],
                ["A path or glob that Claude must never read",
                 "A path or glob that Claude must ask to read"]),
            Self::Run => (Takes::Command, ["no-run", "ask-run"],
                ["never run", "ask before running"],
                ["A command that Claude must never run",
                 "A command that Claude must ask to run"]),
            Self::Create => (Takes::Path, ["no-create", "ask-create"],
                ["never create", "ask before creating"],
                ["A path or glob where Claude must make no new file",
                 "A path or glob where Claude must ask to make a new file"]),
            Self::Change => (Takes::Path, ["no-change", "ask-change"],
                ["never change an existing", "ask before changing an existing"],
                ["A path or glob whose existing files Claude must not change",
                 "A path or glob whose existing files Claude must ask to change"]),
            Self::Delete => (Takes::Path, ["no-delete", "ask-delete"],
                ["never delete", "ask before deleting"],
                ["A path or glob that Claude must never delete or move away",
                 "A path or glob that Claude must ask to delete or move away"]),
            Self::Commit => (Takes::Path, ["no-commit", "ask-commit"],
                ["never stage or commit", "ask before staging or committing"],
                ["A path or glob that Claude must never stage or commit",
                 "A path or glob that Claude must ask to stage or commit"]),
            Self::Add => (Takes::Match, ["no-add", "ask-add"],
                ["never add", "ask before adding"],
                ["Text that Claude must never add to code",
                 "Text that Claude must ask to add to code"]),
            Self::Remove => (Takes::Match, ["no-remove", "ask-remove"],
                ["never remove or alter", "ask before removing or altering"],
                ["Text that Claude must never remove from code, or alter",
                 "Text that Claude must ask to remove from code, or alter"]),
            Self::Message => (Takes::Match, ["no-message", "ask-message"],
                ["never write a commit message with", "ask before a commit message with"],
                ["Text that no commit message may hold",
                 "Text that Claude must ask to put in a commit message"]),
            Self::OtherMessage => (Takes::Match, ["require-message", "ask-unless-message"],
                ["never write a commit message without", "ask before a commit message without"],
                ["Text that every commit message must hold",
                 "Text that Claude must ask to leave out of a commit message"]),
            Self::Tool => (Takes::Name, ["no-tool", "ask-tool"],
                ["never use the tool", "ask before using the tool"],
                ["A tool that Claude must never use, such as mcp__db__delete*",
                 "A tool that Claude must ask to use"]),
            Self::Fetch => (Takes::Name, ["no-fetch", "ask-fetch"],
                ["never fetch from", "ask before fetching from"],
                ["A domain that Claude must never fetch from; * is every domain",
                 "A domain that Claude must ask to fetch from"]),
        };
        Row { takes, names, phrases, helps }
    }
}

impl From<brief::Action> for Action {
    fn from(action: brief::Action) -> Self {
        match action {
            brief::Action::Edit => Self::Edit,
            brief::Action::Read => Self::Read,
            brief::Action::Run => Self::Run,
        }
    }
}

impl BanKind {
    pub const fn new(action: Action, ask: bool) -> Self {
        Self { action, ask }
    }

    /// Those that deny, and then those that ask.
    pub fn all() -> impl Iterator<Item = Self> {
        let each = |ask| Action::ALL.map(|action| Self::new(action, ask));
        each(false).into_iter().chain(each(true))
    }

    /// The ban that a text's stance on an action amounts to. To allow is none.
    pub fn of(stance: Stance, action: impl Into<Action>) -> Option<Self> {
        (stance != Stance::Allow).then(|| Self::new(action.into(), stance == Stance::Ask))
    }

    /// The flag's name, without dashes.
    pub const fn name(self) -> &'static str {
        self.action.row().names[self.ask as usize]
    }

    pub const fn action(self) -> Action {
        self.action
    }

    pub const fn stance(self) -> Stance {
        if self.ask { Stance::Ask } else { Stance::Deny }
    }

    /// What stands before the target in a sentence: "never edit".
    pub const fn phrase(self) -> &'static str {
        self.action.row().phrases[self.ask as usize]
    }

    pub const fn help(self) -> &'static str {
        self.action.row().helps[self.ask as usize]
    }

    /// How the interview asks for the target, if it offers this ban.
    pub const fn question(self) -> Option<&'static str> {
        Some(match (self.action, self.ask) {
            (Action::Edit, false) => "Which files must Claude never change?",
            (Action::Read, false) => "Which files must Claude never read?",
            (Action::Run, false) => "Which command must Claude never run?",
            (Action::Edit, true) => "Which files must Claude ask to change?",
            (Action::Read, true) => "Which files must Claude ask to read?",
            (Action::Run, true) => "Which command must Claude ask to run?",
            _ => return None,
        })
    }
}
