//! A guard's policy, and its spelling as the arguments of `claudegen guard`.

mod action;
mod finder;
mod flags;
mod stored;
mod target;
mod text;
mod wording;

pub use action::{Action, BanKind};
pub use finder::Within;
pub use flags::{Flag, Takes};
pub use target::{Start, Target};
pub use text::{Class, Text};

use crate::brief::Stance;
use crate::claude::client::hook_io::Decision;
use crate::format::glob::GlobError;
use crate::program::shell;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// Ties the hook to its tests, and lets `claudegen remove` find it.
    pub name: Option<String>,
    pub bans: Vec<Ban>,
    pub limits: Limits,
    /// Commands that the bans don't apply to.
    pub exceptions: Vec<String>,
    /// Paths that the bans on files don't apply to.
    pub spared: Vec<String>,
    pub reason: Option<String>,
    /// The alternative that Claude is offered.
    pub instead: Option<String>,
    /// Whether a call that can't be judged is denied.
    pub strict: bool,
}

/// What narrows a policy's bans. A ban holds where every limit that can be about it is met; an
/// empty list limits nothing. [`Flag::help`] says what each one means.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub files: Vec<String>,
    pub committed: bool,
    pub generated: bool,
    pub outside_project: bool,
    pub with: Vec<String>,
    pub without: Vec<String>,
    pub with_operand: bool,
    pub without_operand: bool,
    pub directly: bool,
    pub branches: Vec<String>,
    pub folders: Vec<String>,
    pub except_operands: Vec<String>,
    pub except_branches: Vec<String>,
    pub except_tools: Vec<String>,
    pub except_domains: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub action: Action,
    /// What [`Action::takes`] says, as typed.
    pub target: String,
    /// Whether the person is asked, rather than the call denied.
    pub ask: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum PolicyError {
    #[error("this version doesn't know the argument `{0}`; correct it, or update claudegen")]
    UnknownArgument(String),
    #[error("`{0}` needs a value")]
    MissingValue(String),
    #[error("it has nothing to guard; give it --no-edit, --no-read or --no-run")]
    NoBans,
    #[error(transparent)]
    Path(#[from] GlobError),
    #[error("`{0}` is not a command that a shell would take")]
    Command(String),
    #[error("`{pattern}` is not a regular expression: {problem}")]
    Regex { pattern: String, problem: String },
    #[error("there is no class `{0}`; use secrets, emoji, conventional-commit or attribution")]
    Class(String),
    #[error("`{0}` is not a domain; give one such as docs.python.org, without https:// or a path")]
    Domain(String),
    #[error("`--{0}` limits none of this guard's bans; leave it out")]
    IdleLimit(&'static str),
}

impl Policy {
    /// The arguments of `claudegen`, from `guard` on.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec!["guard".to_owned()];
        for (flag, value) in self.flags() {
            words.push(format!("--{}", flag.name()));
            if flag.takes() != Takes::Nothing {
                words.push(value.to_owned());
            }
        }
        words
    }

    /// Each flag that spells it, with its value, which is empty for a switch.
    pub fn flags(&self) -> Vec<(Flag, &str)> {
        let mut flags: Vec<_> = self.name.iter().map(|it| (Flag::Name, &**it)).collect();
        for ban in &self.bans {
            flags.push((Flag::Ban(ban.kind()), &ban.target));
        }
        for flag in Flag::OTHERS.into_iter().filter(|flag| *flag != Flag::Name) {
            flags.extend(self.values(flag).into_iter().map(|value| (flag, value)));
        }
        flags
    }

    /// What [`Self::set`] was given for the flag.
    pub fn values(&self, flag: Flag) -> Vec<&str> {
        fn all<'a>(values: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
            values.into_iter().map(String::as_str).collect()
        }
        let switch = |is_set: bool| if is_set { vec![""] } else { Vec::new() };
        let limits = &self.limits;
        match flag {
            Flag::Ban(kind) => {
                let bans = self.bans.iter().filter(|ban| ban.kind() == kind);
                all(bans.map(|ban| &ban.target))
            }
            Flag::InFile => all(&limits.files),
            Flag::Committed => switch(limits.committed),
            Flag::Generated => switch(limits.generated),
            Flag::OutsideProject => switch(limits.outside_project),
            Flag::With => all(&limits.with),
            Flag::Without => all(&limits.without),
            Flag::WithOperand => switch(limits.with_operand),
            Flag::WithoutOperand => switch(limits.without_operand),
            Flag::Directly => switch(limits.directly),
            Flag::OnBranch => all(&limits.branches),
            Flag::InFolder => all(&limits.folders),
            Flag::Except => all(&self.exceptions),
            Flag::ExceptPath => all(&self.spared),
            Flag::ExceptOperand => all(&limits.except_operands),
            Flag::ExceptBranch => all(&limits.except_branches),
            Flag::ExceptTool => all(&limits.except_tools),
            Flag::ExceptDomain => all(&limits.except_domains),
            Flag::Reason => all(&self.reason),
            Flag::Instead => all(&self.instead),
            Flag::Strict => switch(self.strict),
            Flag::Name => all(&self.name),
        }
    }

    /// Reads the arguments that follow `guard`. What is understood still holds when something else
    /// is not, so that an older claudegen keeps most of a newer one's guard.
    pub fn from_arguments(arguments: &[impl AsRef<str>]) -> (Self, Option<PolicyError>) {
        let mut policy = Self::default();
        let mut faults = Vec::new();
        let mut words = arguments.iter().map(AsRef::as_ref);
        while let Some(word) = words.next() {
            let (spelling, attached) = match word.split_once('=') {
                Some((spelling, value)) => (spelling, Some(value)),
                None => (word, None),
            };
            let Some(flag) = spelling.strip_prefix("--").and_then(Flag::named) else {
                faults.push(PolicyError::UnknownArgument(word.to_owned()));
                continue;
            };
            if flag.takes() == Takes::Nothing {
                policy.set(flag, "");
                continue;
            }
            match attached.or_else(|| words.next()) {
                Some(value) if !value.trim().is_empty() => policy.set(flag, value),
                _ => faults.push(PolicyError::MissingValue(spelling.to_owned())),
            }
        }
        if policy.bans.is_empty() {
            faults.push(PolicyError::NoBans);
        }
        (policy, faults.into_iter().next())
    }

    /// Does what the flag does with this value.
    pub fn set(&mut self, flag: Flag, value: &str) {
        let value = value.to_owned();
        let limits = &mut self.limits;
        match flag {
            Flag::Ban(kind) => self.bans.push(Ban::new(kind, value)),
            Flag::InFile => limits.files.push(value),
            Flag::Committed => limits.committed = true,
            Flag::Generated => limits.generated = true,
            Flag::OutsideProject => limits.outside_project = true,
            Flag::With => limits.with.push(value),
            Flag::Without => limits.without.push(value),
            Flag::WithOperand => limits.with_operand = true,
            Flag::WithoutOperand => limits.without_operand = true,
            Flag::Directly => limits.directly = true,
            Flag::OnBranch => limits.branches.push(value),
            Flag::InFolder => limits.folders.push(value),
            Flag::Except => self.exceptions.push(value),
            Flag::ExceptPath => self.spared.push(value),
            Flag::ExceptOperand => limits.except_operands.push(value),
            Flag::ExceptBranch => limits.except_branches.push(value),
            Flag::ExceptTool => limits.except_tools.push(value),
            Flag::ExceptDomain => limits.except_domains.push(value),
            Flag::Reason => self.reason = Some(value),
            Flag::Instead => self.instead = Some(value),
            Flag::Strict => self.strict = true,
            Flag::Name => self.name = Some(value),
        }
    }

    /// Whether every value in it can be understood, and every limit has a ban to narrow.
    pub fn validate(&self) -> Result<(), PolicyError> {
        if self.bans.is_empty() {
            return Err(PolicyError::NoBans);
        }
        for (flag, value) in self.flags() {
            validate(flag, value)?;
            if !self.bans.iter().any(|ban| flag.is_about(ban.action)) {
                return Err(PolicyError::IdleLimit(flag.name()));
            }
        }
        Ok(())
    }

    pub fn covers(&self, action: Action) -> bool {
        self.bans.iter().any(|ban| ban.action == action)
    }
}

fn validate(flag: Flag, value: &str) -> Result<(), PolicyError> {
    let is_domain = flag == Flag::ExceptDomain
        || matches!(flag, Flag::Ban(kind) if kind.action() == Action::Fetch);
    match flag.takes() {
        Takes::Path => Target::all(value)?.iter().try_for_each(Target::validate)?,
        Takes::Command => {
            let script = shell::parse(value).unwrap_or_default();
            let commands = script.simple_commands();
            if commands.iter().all(|one| one.words.is_empty()) {
                return Err(PolicyError::Command(value.to_owned()));
            }
        }
        Takes::Match => Text::validate(value)?,
        Takes::Name if is_domain && value.contains(['/', ':', ' ']) => {
            return Err(PolicyError::Domain(value.to_owned()));
        }
        Takes::Name | Takes::Text | Takes::Nothing => {}
    }
    Ok(())
}

impl Ban {
    pub fn deny(action: Action, target: impl Into<String>) -> Self {
        Self::new(BanKind::new(action, false), target)
    }

    pub fn new(kind: BanKind, target: impl Into<String>) -> Self {
        Self {
            action: kind.action(),
            target: target.into(),
            ask: kind.stance() == Stance::Ask,
        }
    }

    pub fn decision(&self) -> Decision {
        if self.ask {
            Decision::Ask
        } else {
            Decision::Deny
        }
    }

    pub fn kind(&self) -> BanKind {
        BanKind::new(self.action, self.ask)
    }
}

#[cfg(test)]
impl Policy {
    /// The policy that these shell words spell.
    pub(crate) fn of(line: &str) -> Self {
        let (policy, fault) = Self::from_arguments(&shlex::split(line).unwrap());
        assert_eq!(fault, None);
        policy
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_first_release_s_arguments_keep_their_meaning() {
        let stored = "--name n --no-edit a --no-read b --no-run c \
            --ask-edit d --ask-read e --ask-run f --except g --reason h --strict";
        let policy = Policy::of(stored);
        let bans = policy
            .bans
            .iter()
            .map(Ban::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        let meant = "never edit `a`, never read `b`, never run `c`, \
            ask before editing `d`, ask before reading `e`, ask before running `f`";
        assert_eq!(bans, meant);
        assert_eq!(policy.arguments().join(" "), format!("guard {stored}"));
    }

    #[test]
    fn an_unknown_argument_costs_nothing_else() {
        let (policy, fault) =
            Policy::from_arguments(&["--no-fly", "x", "--no-run=npm", "--strict"]);
        assert_eq!(policy, Policy::of("--no-run npm --strict"));
        assert_eq!(fault, Some(PolicyError::UnknownArgument("--no-fly".into())));
    }

    #[test]
    fn a_target_that_makes_no_sense_is_refused() {
        assert!(matches!(
            Policy::of("--no-edit 'a/[b'").validate(),
            Err(PolicyError::Path(_))
        ));
        assert!(matches!(
            Policy::of("--no-run \"it's\"").validate(),
            Err(PolicyError::Command(_))
        ));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_survives_the_round_trip(text in "(--strict)?[!-~畫][ -~]{0,9}") {
            let mut policy = Policy::default();
            for flag in Flag::all() {
                policy.set(flag, &text);
                let read = Policy::from_arguments(&policy.arguments()[1..]);
                prop_assert_eq!(read, (policy.clone(), None));
            }
        }
    }
}
