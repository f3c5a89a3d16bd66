//! A policy, and its spelling as the arguments of `claudegen guard`.
//!
//! Those arguments are stored in settings files, so a flag is never renamed or given a new meaning.

use std::fmt;

use super::target::Target;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Edit,
    Read,
    Run,
}

const BAN_FLAGS: [(&str, Action, bool); 6] = [
    ("--no-edit", Action::Edit, false),
    ("--no-read", Action::Read, false),
    ("--no-run", Action::Run, false),
    ("--ask-edit", Action::Edit, true),
    ("--ask-read", Action::Read, true),
    ("--ask-run", Action::Run, true),
];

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
        let pairs = (self.name.iter().map(|name| ("--name", name)))
            .chain(self.bans.iter().map(|ban| (ban.flag(), &ban.target)))
            .chain(self.exceptions.iter().map(|command| ("--except", command)))
            .chain(self.spared.iter().map(|path| ("--except-path", path)))
            .chain(self.reason.iter().map(|reason| ("--reason", reason)));
        let words = pairs
            .flat_map(|(flag, value)| [flag, value])
            .chain(self.strict.then_some("--strict"));
        ["guard"]
            .into_iter()
            .chain(words)
            .map(str::to_owned)
            .collect()
    }

    /// Reads the arguments that follow `guard`. What is understood still holds when something else is not,
    /// so that an older claudegen keeps most of a newer one's guard.
    pub fn from_arguments(arguments: &[impl AsRef<str>]) -> (Self, Option<PolicyError>) {
        let (mut policy, mut faults) = (Self::default(), Vec::new());
        let mut words = arguments.iter().map(AsRef::as_ref);
        while let Some(word) = words.next() {
            let (flag, attached) = word
                .split_once('=')
                .map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value = || {
                let value = attached
                    .or_else(|| words.next())
                    .filter(|value| !value.trim().is_empty());
                faults.extend(
                    value
                        .is_none()
                        .then(|| PolicyError::MissingValue(flag.to_owned())),
                );
                value.map(str::to_owned)
            };
            match (flag, BAN_FLAGS.iter().find(|(known, ..)| *known == flag)) {
                (_, Some(&(_, action, ask))) => policy.bans.extend(value().map(|target| Ban {
                    action,
                    target,
                    ask,
                })),
                ("--name", _) => policy.name = value(),
                ("--except", _) => policy.exceptions.extend(value()),
                ("--except-path", _) => policy.spared.extend(value()),
                ("--reason", _) => policy.reason = value(),
                ("--strict", _) => policy.strict = true,
                _ => faults.push(PolicyError::UnknownArgument(word.to_owned())),
            }
        }
        faults.extend(policy.bans.is_empty().then_some(PolicyError::NoBans));
        (policy, faults.into_iter().next())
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
        match commands
            .iter()
            .map(|ban| &ban.target)
            .chain(&self.exceptions)
            .find(|text| !is_command(text))
        {
            Some(text) => Err(PolicyError::Command(text.clone())),
            None if self.bans.is_empty() => Err(PolicyError::NoBans),
            None => Ok(()),
        }
    }

    pub fn covers(&self, action: Action) -> bool {
        self.bans.iter().any(|ban| ban.action == action)
    }
}

impl Ban {
    pub fn decision(&self) -> Decision {
        if self.ask {
            Decision::Ask
        } else {
            Decision::Deny
        }
    }

    fn flag(&self) -> &'static str {
        let row = BAN_FLAGS
            .iter()
            .find(|(_, action, ask)| (*action, *ask) == (self.action, self.ask));
        row.map_or("", |(flag, ..)| flag)
    }
}

/// "never edit `data/*.json`", "ask before running `git commit`".
impl fmt::Display for Ban {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match (self.ask, self.action) {
            (false, Action::Edit) => "never edit",
            (false, Action::Read) => "never read",
            (false, Action::Run) => "never run",
            (true, Action::Edit) => "ask before editing",
            (true, Action::Read) => "ask before reading",
            (true, Action::Run) => "ask before running",
        };
        write!(f, "{words} `{}`", self.target)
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
        let stored = "--name n --no-edit a --no-read b --no-run c --ask-edit d --ask-read e --ask-run f \
            --except g --reason h --strict";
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
        fn any_text_survives_the_round_trip(target in "(--strict)?[!-~畫][ -~]{0,9}", ask: bool, strict: bool) {
            let bans = vec![Ban { action: Action::Read, target: target.clone(), ask }];
            let policy = Policy { name: None, bans, exceptions: vec![target.clone()], spared: vec![target.clone()], reason: Some(target), strict };
            prop_assert_eq!(Policy::from_arguments(&policy.arguments()[1..]), (policy, None));
        }
    }
}
