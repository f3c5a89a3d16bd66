//! The guard's answer to one hook event, and all of its wording.

use std::fmt::Display;
use std::path::PathBuf;

use super::judge::{Breach, judge};
use super::policy::{Action, Policy, PolicyError};
use super::site::Site;
use super::trace::Gap;
use super::tripwire::{Change, Tripwire};
use super::watch::{MAX_ENTRIES, Watch};
use crate::claude::client::hook_io::{Decision, HookInput, Reply};
use crate::claude::facts::{Event, Tool};
use crate::format::terminal;
use crate::system::state::{NoStateFolder, State};

const PREFIX: &str = "claudegen guard:";
const MAX_FILES_NAMED: usize = 10;

#[derive(Debug, thiserror::Error)]
enum Fault {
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

impl Policy {
    /// `misread` is what [`Policy::from_arguments`] could not understand.
    pub fn answer(&self, input: &HookInput, misread: Option<PolicyError>) -> Reply {
        let site = Site::of(input);
        let watch = Watch::new(self, &site);
        let reply = match input.event {
            Event::PreToolUse => self.before(input, &site, &watch, misread),
            _ => self.after(input, &site, &watch),
        };
        reply.unwrap_or_else(|fault| self.admit(&fault, input.event))
    }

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
        } else {
            Reply::default()
                .with_context(format!(
                    "{text} Its rule holds all the same: {}.",
                    self.rules()
                ))
                .with_notice(text)
        }
    }

    fn before(
        &self,
        input: &HookInput,
        site: &Site,
        watch: &Watch,
        misread: Option<PolicyError>,
    ) -> Result<Reply, Fault> {
        let judgement = judge(self, watch, input.call(), site);
        let breach = judgement.breach.as_ref();
        if let Some(breach) = breach.filter(|breach| !breach.ban.ask) {
            return Ok(Reply::decide(Decision::Deny, self.explain(breach)));
        }
        // An edit that the person approves is no news to them.
        let is_expected =
            judgement.is_excused || breach.is_some_and(|breach| breach.ban.action.is_edit());
        let unset = if is_expected {
            None
        } else {
            self.with_tripwire(input, |wire| wire.set(watch)).err()
        };
        let fault = (misread.or(judgement.fault).map(Fault::from))
            .or(judgement.gap.map(Fault::from))
            .or(unset)
            .or(watch.overflowed().then_some(Fault::TooManyFiles));
        let mut reply = fault
            .map(|fault| self.admit(&fault, Event::PreToolUse))
            .unwrap_or_default();
        reply.decision = reply
            .decision
            .or_else(|| Some((Decision::Ask, self.explain(breach?))));
        Ok(reply)
    }

    fn after(&self, input: &HookInput, site: &Site, watch: &Watch) -> Result<Reply, Fault> {
        let mut changes = self.with_tripwire(input, |wire| wire.check(watch))?;
        changes.retain(|(path, change)| {
            let action = match change {
                Change::Changed => Action::Change,
                Change::Created => Action::Create,
                Change::Deleted => Action::Delete,
            };
            watch.ban(action, path).is_some()
        });
        if changes.is_empty() {
            return Ok(Reply::default());
        }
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
        Ok(Reply::default()
            .with_context(context)
            .with_notice(text + " Nothing was reverted."))
    }

    /// The file tools say exactly what they write, so only other calls have a tripwire.
    fn with_tripwire<T: Default>(
        &self,
        input: &HookInput,
        work: impl FnOnce(&Tripwire) -> std::io::Result<T>,
    ) -> Result<T, Fault> {
        let is_opaque =
            input.call().tool().is_some_and(Tool::is_shell) || input.tool_name.starts_with("mcp__");
        if !is_opaque || !self.has_tripwire() || input.tool_use_id.is_empty() {
            return Ok(T::default());
        }
        let state = State::from_environment()?;
        work(&Tripwire::new(&state, self, input)).map_err(|source| Fault::Tripwire {
            folder: state.folder().to_owned(),
            source,
        })
    }

    fn explain(&self, Breach { ban, deed }: &Breach) -> String {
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
