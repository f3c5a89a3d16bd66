//! The one answer of any number of guards to a hook event.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::census::Census;
use super::judge::judge;
use super::policy::{Policy, PolicyError};
use super::reply::{self, Fault};
use super::site::Site;
use super::tripwire::{Tripwire, Watched};
use super::watch::Watch;
use crate::claude::client::hook_io::{Decision, HookInput, Reply};
use crate::claude::facts::server::SERVER_PREFIX;
use crate::claude::facts::{Event, Tool};
use crate::system::state::State;

/// A policy, and the place that its paths start from.
pub struct Guard {
    pub policy: Policy,
    pub site: Site,
    /// What could not be understood of its flags.
    pub misread: Option<PolicyError>,
}

impl Guard {
    pub fn new(policy: Policy, site: Site) -> Self {
        Self {
            policy,
            site,
            misread: None,
        }
    }
}

/// Judges the call, and sets the tripwire unless it is denied. `key` is the same in [`after`].
pub fn before(guards: &[Guard], input: &HookInput, key: &str) -> Reply {
    let watches = Census::watches(guards.iter().map(|it| (&it.policy, &it.site)));
    let mut denials = Vec::new();
    let mut replies = Vec::new();
    let mut faults = Vec::new();
    let mut watched = Vec::new();
    for (guard, watch) in guards.iter().zip(&watches) {
        let Guard { policy, site, .. } = guard;
        let judgement = judge(policy, watch, input.call(), site);
        let mut is_expected = judgement.is_excused;
        if let Some(breach) = &judgement.breach {
            let reply = Reply::decide(breach.ban.decision(), policy.explain(breach));
            if breach.ban.ask {
                replies.push(reply);
            } else {
                denials.push(reply);
            }
            // An edit that the person approves is no news to them.
            is_expected |= breach.ban.action.is_edit();
        }
        let misread = guard.misread.clone().or(judgement.fault);
        faults.push(misread.map(Fault::from).or(judgement.gap.map(Fault::from)));
        watched.push(Watched {
            policy: policy.clone(),
            site: site.clone(),
            is_armed: policy.has_tripwire() && !is_expected,
        });
    }
    if !denials.is_empty() {
        return merge(denials);
    }
    let mut unset = None;
    if watched.iter().any(|it| it.is_armed) {
        unset = on_tripwire(input, key, |wire| wire.set(&watched, &watches)).err();
    }

    // One fault, such as a command that can't be parsed, may be that of every guard.
    let mut told = IndexSet::new();
    for ((guard, watch), fault) in guards.iter().zip(&watches).zip(faults) {
        let overflow = watch.overflowed().then_some(Fault::TooManyFiles);
        let unset = if guard.policy.has_tripwire() {
            unset.as_ref()
        } else {
            None
        };
        let Some(fault) = fault.as_ref().or(unset).or(overflow.as_ref()) else {
            continue;
        };
        if told.insert(fault.to_string()) || guard.policy.strict {
            replies.push(guard.policy.admit(fault, Event::PreToolUse));
        }
    }
    merge(replies)
}

/// Reports the protected files that changed since [`before`].
pub fn after(input: &HookInput, key: &str) -> Reply {
    let findings = match on_tripwire(input, key, |wire| wire.check()) {
        Ok(findings) => findings,
        Err(fault) => return reply::admit_unchecked(&fault),
    };
    if findings.changes.is_empty() {
        return Reply::default();
    }
    let mut replies = Vec::new();
    for guard in findings.guards.iter().filter(|it| it.is_armed) {
        let watch = Watch::new(&guard.policy, &guard.site);
        let mut changes = findings.changes.clone();
        changes.retain(|(path, change)| watch.ban(change.action(), path).is_some());
        if !changes.is_empty() {
            replies.push(guard.policy.report(&changes, &guard.site));
        }
    }
    merge(replies)
}

/// The file tools say exactly what they write, so only other calls have a tripwire.
fn on_tripwire<T: Default>(
    input: &HookInput,
    key: &str,
    work: impl FnOnce(&Tripwire) -> std::io::Result<T>,
) -> Result<T, Fault> {
    let is_opaque = input.call().tool().is_some_and(Tool::is_shell)
        || input.tool_name.starts_with(SERVER_PREFIX);
    if !is_opaque || input.tool_use_id.is_empty() {
        return Ok(T::default());
    }
    let state = State::from_environment()?;
    work(&Tripwire::new(&state, input, key)).map_err(|source| Fault::Tripwire {
        folder: PathBuf::from(state.folder()),
        source,
    })
}

/// The strictest decision with every reason for it, and all that is told.
pub fn merge(replies: impl IntoIterator<Item = Reply>) -> Reply {
    let mut decisions: Vec<(Decision, String)> = Vec::new();
    let mut contexts = IndexSet::new();
    let mut notices = IndexSet::new();
    for reply in replies {
        decisions.extend(reply.decision);
        contexts.extend(reply.context);
        notices.extend(reply.notice);
    }
    let strictest = decisions.iter().map(|(decision, _)| *decision).max();
    decisions.retain(|(decision, _)| Some(*decision) == strictest);
    let reasons = decisions.into_iter().map(|(_, reason)| reason).collect();
    Reply {
        decision: strictest.zip(joined(reasons)),
        context: joined(contexts),
        notice: joined(notices),
        ..Reply::default()
    }
}

fn joined(texts: IndexSet<String>) -> Option<String> {
    (!texts.is_empty()).then(|| Vec::from_iter(texts).join("\n"))
}
