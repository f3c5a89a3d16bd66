//! The flags that spell a policy, described once for `claudegen guard`, `new hook` and `split`.
//!
//! They are stored in settings files, so a flag is never renamed or given a new meaning.

use crate::brief::{Action, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Ban(BanKind),
    Except,
    ExceptPath,
    Reason,
    Strict,
    Name,
}

/// A ban, less its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BanKind {
    NoEdit,
    NoRead,
    NoRun,
    AskEdit,
    AskRead,
    AskRun,
}

/// What a flag takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// A path or glob. The flag may be repeated.
    Path,
    /// The flag may be repeated.
    Command,
    Text,
    Nothing,
}

impl Flag {
    pub fn all() -> impl Iterator<Item = Self> {
        let others = [
            Self::Except,
            Self::ExceptPath,
            Self::Reason,
            Self::Strict,
            Self::Name,
        ];
        BanKind::ALL.into_iter().map(Self::Ban).chain(others)
    }

    /// The flag with this name, which has no dashes before it.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|flag| flag.name() == name)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Ban(kind) => kind.row().name,
            Self::Except => "except",
            Self::ExceptPath => "except-path",
            Self::Reason => "reason",
            Self::Strict => "strict",
            Self::Name => "name",
        }
    }

    pub const fn takes(self) -> Takes {
        match self {
            Self::Ban(kind) => match kind.action() {
                Action::Edit | Action::Read => Takes::Path,
                Action::Run => Takes::Command,
            },
            Self::Except => Takes::Command,
            Self::ExceptPath => Takes::Path,
            Self::Reason | Self::Name => Takes::Text,
            Self::Strict => Takes::Nothing,
        }
    }

    pub const fn help(self) -> &'static str {
        match self {
            Self::Ban(kind) => kind.row().help,
            Self::Except => "A command that the guard lets through, such as the migration",
            Self::ExceptPath => "A path or glob that the bans leave out",
            Self::Reason => "Why, or what to do instead; Claude is told",
            Self::Strict => "Deny a call that can't be judged",
            Self::Name => "The guard's name",
        }
    }
}

struct Row {
    name: &'static str,
    action: Action,
    stance: Stance,
    phrase: &'static str,
    help: &'static str,
    question: &'static str,
}

impl BanKind {
    pub const ALL: [Self; 6] = [
        Self::NoEdit,
        Self::NoRead,
        Self::NoRun,
        Self::AskEdit,
        Self::AskRead,
        Self::AskRun,
    ];

    /// The ban that a text's stance on an action amounts to. To allow is none.
    pub fn of(stance: Stance, action: Action) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.stance() == stance && kind.action() == action)
    }

    /// The flag's name, without dashes.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    pub const fn action(self) -> Action {
        self.row().action
    }

    pub const fn stance(self) -> Stance {
        self.row().stance
    }

    /// What stands before the target in a sentence: "never edit".
    pub const fn phrase(self) -> &'static str {
        self.row().phrase
    }

    /// How the interview asks for the target.
    pub const fn question(self) -> &'static str {
        self.row().question
    }

    const fn row(self) -> Row {
        match self {
            Self::NoEdit => Row {
                name: "no-edit",
                action: Action::Edit,
                stance: Stance::Deny,
                phrase: "never edit",
                help: "A path or glob that Claude must never change",
                question: "Which files must Claude never change?",
            },
            Self::NoRead => Row {
                name: "no-read",
                action: Action::Read,
                stance: Stance::Deny,
                phrase: "never read",
                help: "A path or glob that Claude must never read",
                question: "Which files must Claude never read?",
            },
            Self::NoRun => Row {
                name: "no-run",
                action: Action::Run,
                stance: Stance::Deny,
                phrase: "never run",
                help: "A command that Claude must never run",
                question: "Which command must Claude never run?",
            },
            Self::AskEdit => Row {
                name: "ask-edit",
                action: Action::Edit,
                stance: Stance::Ask,
                phrase: "ask before editing",
                help: "A path or glob that Claude must ask to change",
                question: "Which files must Claude ask to change?",
            },
            Self::AskRead => Row {
                name: "ask-read",
                action: Action::Read,
                stance: Stance::Ask,
                phrase: "ask before reading",
                help: "A path or glob that Claude must ask to read",
                question: "Which files must Claude ask to read?",
            },
            Self::AskRun => Row {
                name: "ask-run",
                action: Action::Run,
                stance: Stance::Ask,
                phrase: "ask before running",
                help: "A command that Claude must ask to run",
                question: "Which command must Claude ask to run?",
            },
        }
    }
}
