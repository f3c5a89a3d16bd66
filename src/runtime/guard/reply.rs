//! The wording of a guard's answers.

use std::fmt::Display;
use std::path::PathBuf;

use super::judge::Breach;
use super::policy::{Policy, PolicyError};
use super::site::Site;
use super::trace::Gap;
use super::tripwire::Change;
use super::watch::MAX_ENTRIES;
use crate::claude::client::hook_io::{Decision, Reply};
use crate::claude::facts::Event;
use crate::format::terminal;
use crate::system::state::NoStateFolder;

pub(super) const PREFIX: &str = "claudegen guard:";
const MAX_FILES_NAMED: usize = 10;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Gap(#[from] Gap),
    #[error(
        "there are more than {MAX_ENTRIES} files to search for protected ones; \
        anchor the path at a folder"
    )]
    TooManyFiles,
    #[error("the tripwire is off: {0}")]
    NoState(#[from] NoStateFolder),
    #[error("the tripwire can't use its folder {}: {source}", folder.display())]
    Tripwire {
        folder: PathBuf,
        source: std::io::Error,
    },
}

/// The answer when the tripwire could not be read.
pub(super) fn admit_unchecked(fault: &Fault) -> Reply {
    let text = format!("{PREFIX} could not check what this call changed: {fault}.");
    Reply::default().with_context(&text).with_notice(text)
}

impl Policy {
    /// The answer when the guard could not do its job: both Claude and the person hear of it.
    pub fn admit(&self, fault: &dyn Display, event: Event) -> Reply {
        let guard = self.name.as_ref().map_or_else(
            || "a guard".to_owned(),
            |name| format!("the guard `{name}`"),
        );
        let fault = terminal::excerpt(&fault.to_string(), 400);
        let text = format!("{PREFIX} {guard} could not fully check this call: {fault}.");
        if self.strict && event == Event::PreToolUse {
            let text = format!("{text} It is strict, so the call is denied.");
            Reply::decide(Decision::Deny, &text).with_notice(text)
        } else if self.bans.is_empty() {
            Reply::default().with_context(&text).with_notice(text)
        } else {
            Reply::default()
                .with_context(format!(
                    "{text} Its rule holds all the same: {}.",
                    self.rules()
                ))
                .with_notice(text)
        }
    }

    /// Tells both Claude and the person of changes to its files.
    pub(super) fn report(&self, changes: &[(PathBuf, Change)], site: &Site) -> Reply {
        let show = |(path, change): &(PathBuf, Change)| {
            let verb = match change {
                Change::Changed => "changed",
                Change::Created => "created",
                Change::Deleted => "deleted",
            };
            format!("{} was {verb}", terminal::excerpt(&site.show(path), 200))
        };
        let mut named: Vec<_> = changes.iter().take(MAX_FILES_NAMED).map(show).collect();
        if changes.len() > named.len() {
            named.push(format!("and so were {} more", changes.len() - named.len()));
        }
        let text = format!(
            "{PREFIX} {} during this call. The rule is: {}.",
            named.join(", "),
            self.rules()
        );
        let advice = "Nothing was reverted. Tell the user what happened, \
            and don't change it again, even to undo it.";
        let context = format!("{text}{} {advice}", self.guidance());
        Reply::default()
            .with_context(context)
            .with_notice(text + " Nothing was reverted.")
    }

    pub(super) fn explain(&self, Breach { ban, deed }: &Breach) -> String {
        let advice = if ban.ask {
            ""
        } else {
            " Don't look for a way round the rule; if it is in the way, tell the user."
        };
        format!(
            "{PREFIX} this call would {deed}. The rule is: {}.{}{advice}",
            self.rule([*ban]),
            self.guidance()
        )
    }

    fn rules(&self) -> String {
        self.rule(&self.bans)
    }

    /// The reason and the exceptions, as sentences that each start with a space.
    fn guidance(&self) -> String {
        let mut text = String::new();
        if let Some(reason) = &self.reason {
            text += &format!(" Reason: {}.", reason.trim_end_matches(['.', '。']));
        }
        if let Some(instead) = &self.instead {
            text += &format!(" Instead: {}.", instead.trim_end_matches(['.', '。']));
        }
        if !self.exceptions.is_empty() {
            text += &format!(" Allowed: `{}`.", self.exceptions.join("`, `"));
        }
        text
    }
}
