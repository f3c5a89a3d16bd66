//! A policy, and its spelling as the arguments of `claudegen guard`.

use std::fmt;

use super::flags::{BanKind, Flag, Takes};
use super::target::Target;
pub use crate::brief::Action;
use crate::brief::Stance;
use crate::claude::client::hook_io::Decision;
use crate::format::glob::GlobError;
use crate::program::shell;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// Ties the hook to its tests, and lets `claudegen remove` find it.
    pub name: Option<String>,
    pub bans: Vec<Ban>,
    /// Commands that the bans don't apply to.
    pub exceptions: Vec<String>,
    /// Paths that the bans on files don't apply to.
    pub spared: Vec<String>,
    pub reason: Option<String>,
    /// Whether a call that can't be judged is denied.
    pub strict: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub action: Action,
    /// A path pattern or a command, as typed.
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
}

impl Policy {
    /// The arguments of `claudegen`, from `guard` on.
    pub fn arguments(&self) -> Vec<String> {
        let mut words = vec!["guard".to_owned()];
        let mut add = |flag: Flag, value: Option<&String>| {
            words.push(format!("--{}", flag.name()));
            words.extend(value.cloned());
        };
        if let Some(name) = &self.name {
            add(Flag::Name, Some(name));
        }
        for ban in &self.bans {
            add(Flag::Ban(ban.kind()), Some(&ban.target));
        }
        for command in &self.exceptions {
            add(Flag::Except, Some(command));
        }
        for path in &self.spared {
            add(Flag::ExceptPath, Some(path));
        }
        if let Some(reason) = &self.reason {
            add(Flag::Reason, Some(reason));
        }
        if self.strict {
            add(Flag::Strict, None);
        }
        words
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
        match flag {
            Flag::Ban(kind) => self.bans.push(Ban::new(kind, value)),
            Flag::Except => self.exceptions.push(value),
            Flag::ExceptPath => self.spared.push(value),
            Flag::Reason => self.reason = Some(value),
            Flag::Strict => self.strict = true,
            Flag::Name => self.name = Some(value),
        }
    }

    /// Whether every path and command in it can be understood.
    pub fn validate(&self) -> Result<(), PolicyError> {
        let (commands, paths): (Vec<_>, Vec<_>) =
            self.bans.iter().partition(|ban| ban.action == Action::Run);
        for path in paths.iter().map(|ban| &ban.target).chain(&self.spared) {
            Target::all(path)?.iter().try_for_each(Target::validate)?;
        }
        let is_command = |text: &str| {
            shell::parse(text).is_ok_and(|script| {
                script
                    .simple_commands()
                    .iter()
                    .any(|one| !one.words.is_empty())
            })
        };
        for text in commands
            .iter()
            .map(|ban| &ban.target)
            .chain(&self.exceptions)
        {
            if !is_command(text) {
                return Err(PolicyError::Command(text.clone()));
            }
        }
        if self.bans.is_empty() {
            return Err(PolicyError::NoBans);
        }
        Ok(())
    }

    pub fn covers(&self, action: Action) -> bool {
        self.bans.iter().any(|ban| ban.action == action)
    }
}

impl Ban {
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
        match (self.ask, self.action) {
            (false, Action::Edit) => BanKind::NoEdit,
            (false, Action::Read) => BanKind::NoRead,
            (false, Action::Run) => BanKind::NoRun,
            (true, Action::Edit) => BanKind::AskEdit,
            (true, Action::Read) => BanKind::AskRead,
            (true, Action::Run) => BanKind::AskRun,
        }
    }
}

/// "never edit `data/*.json`", "ask before running `git commit`".
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} `{}`", self.kind().phrase(), self.target)
    }
}

#[cfg(test)]
impl Policy {
    /// The policy that these shell words spell.
    pub(super) fn of(line: &str) -> Self {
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
            Policy::from_arguments(&["--no-fetch", "x", "--no-run=npm", "--strict"]);
        assert_eq!(policy, Policy::of("--no-run npm --strict"));
        assert_eq!(
            fault,
            Some(PolicyError::UnknownArgument("--no-fetch".into()))
        );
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
