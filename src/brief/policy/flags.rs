//! The flags that spell a policy, described once for `claudegen guard`, `new hook` and `split`.
//!
//! They are stored in settings files and as the keys of a guards file, so a flag is never renamed
//! or given a new meaning.

use super::action::{Action, BanKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flag {
    Ban(BanKind),
    InFile,
    Committed,
    Generated,
    OutsideProject,
    With,
    Without,
    WithOperand,
    WithoutOperand,
    Directly,
    OnBranch,
    InFolder,
    Except,
    ExceptPath,
    ExceptOperand,
    ExceptBranch,
    ExceptTool,
    ExceptDomain,
    Reason,
    Instead,
    Strict,
    Name,
}

/// What a flag takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// A path or glob.
    Path,
    Command,
    /// A [`Text`](super::Text) to look for.
    Match,
    /// The name of a tool, a domain or a branch, in which `*` stands for any text.
    Name,
    /// Words for people.
    Text,
    Nothing,
}

impl Takes {
    /// Whether the flag may be repeated.
    pub const fn is_list(self) -> bool {
        !matches!(self, Self::Text | Self::Nothing)
    }

    /// What stands for the value in a usage line.
    pub const fn placeholder(self) -> &'static str {
        match self {
            Self::Path => "PATH",
            Self::Command => "COMMAND",
            Self::Match => "MATCH",
            Self::Name => "NAME",
            Self::Text => "TEXT",
            Self::Nothing => "",
        }
    }
}

impl Flag {
    /// All that are not bans, in the order in which they are written.
    pub const OTHERS: [Self; 21] = [
        Self::InFile,
        Self::Committed,
        Self::Generated,
        Self::OutsideProject,
        Self::With,
        Self::Without,
        Self::WithOperand,
        Self::WithoutOperand,
        Self::Directly,
        Self::OnBranch,
        Self::InFolder,
        Self::Except,
        Self::ExceptPath,
        Self::ExceptOperand,
        Self::ExceptBranch,
        Self::ExceptTool,
        Self::ExceptDomain,
        Self::Reason,
        Self::Instead,
        Self::Strict,
        Self::Name,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        BanKind::all().map(Self::Ban).chain(Self::OTHERS)
    }

    /// The flag with this name, which has no dashes before it.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|flag| flag.name() == name)
    }

    pub const fn name(self) -> &'static str {
        self.row().0
    }

    pub const fn takes(self) -> Takes {
        self.row().1
    }

    pub const fn help(self) -> &'static str {
        self.row().2
    }

    /// Whether it has any effect on a ban on this action.
    pub fn is_about(self, action: Action) -> bool {
        let is_on_files = action.takes() == Takes::Path || action.is_on_content();
        match self {
            Self::InFile => action.is_on_content(),
            Self::Committed | Self::Generated => is_on_files,
            Self::With | Self::Without | Self::WithOperand | Self::WithoutOperand => {
                action == Action::Run
            }
            Self::ExceptOperand => action == Action::Run,
            Self::ExceptTool => action == Action::Tool,
            Self::ExceptDomain => action == Action::Fetch,
            _ => true,
        }
    }

    #[rustfmt::skip]
    const fn row(self) -> (&'static str, Takes, &'static str) {
        match self {
            Self::Ban(kind) => (kind.name(), kind.action().takes(), kind.help()),
            Self::InFile => ("in-file", Takes::Path,
                "The files that a ban on text is about; without it, all but documents"),
            Self::Committed => ("committed", Takes::Nothing,
                "Only files that are already committed"),
            Self::Generated => ("generated", Takes::Nothing,
                "Only files whose header says that they are generated"),
            Self::OutsideProject => ("outside-project", Takes::Nothing,
                "Only files outside the project, and commands that run there"),
            Self::With => ("with", Takes::Match,
                "Only commands that hold one of these, such as HUSKY=0"),
            Self::Without => ("without", Takes::Match,
                "Only commands that hold none of these, such as --dry-run"),
            Self::WithOperand => ("with-operand", Takes::Nothing,
                "Only commands that also name something, such as a package"),
            Self::WithoutOperand => ("without-operand", Takes::Nothing,
                "Only commands that name nothing more, such as no test file"),
            Self::Directly => ("directly", Takes::Nothing,
                "Only what Claude does by hand; the project's scripts and tools may"),
            Self::OnBranch => ("on-branch", Takes::Name,
                "Only on this branch, and for a push to it"),
            Self::InFolder => ("in-folder", Takes::Path,
                "Only commands that run in this folder, and files in it"),
            Self::Except => ("except", Takes::Command,
                "A command that the guard lets through, such as the migration"),
            Self::ExceptPath => ("except-path", Takes::Path,
                "A path or glob that the bans leave out"),
            Self::ExceptOperand => ("except-operand", Takes::Path,
                "A banned command may run if it names nothing but these"),
            Self::ExceptBranch => ("except-branch", Takes::Name,
                "A branch that the bans leave out"),
            Self::ExceptTool => ("except-tool", Takes::Name, "A tool that the bans leave out"),
            Self::ExceptDomain => ("except-domain", Takes::Name,
                "A domain that the bans leave out"),
            Self::Reason => ("reason", Takes::Text, "Why, or what to do instead; Claude is told"),
            Self::Instead => ("instead", Takes::Text, "The alternative that Claude is offered"),
            Self::Strict => ("strict", Takes::Nothing, "Deny a call that can't be judged"),
            Self::Name => ("name", Takes::Text, "The guard's name"),
        }
    }
}
