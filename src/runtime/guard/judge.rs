//! Holding what a call would do against a policy.

use super::pattern::{Pattern, UNKNOWN};
use super::policy::{Action, Ban, Policy, PolicyError};
use super::site::Site;
use super::trace::{self, Gap};
use super::watch::Watch;
use crate::claude::client::hook_io::ToolCall;
use crate::format::terminal;

pub struct Judgement<'a> {
    /// The strictest breach.
    pub breach: Option<Breach<'a>>,
    /// Whether the call runs an excepted command, and nothing else in it may write where we can't
    /// see.
    pub is_excused: bool,
    pub fault: Option<PolicyError>,
    pub gap: Option<Gap>,
}

pub struct Breach<'a> {
    pub ban: &'a Ban,
    /// The file or command, to show.
    pub subject: String,
}

pub fn judge<'a>(
    policy: &'a Policy,
    watch: &Watch<'a>,
    call: ToolCall,
    site: &Site,
) -> Judgement<'a> {
    let mut fault = None;
    let mut pattern = |typed: &String| {
        let pattern = Pattern::new(typed, site);
        if pattern.is_empty() {
            fault = Some(PolicyError::Command(typed.clone()));
        }
        pattern
    };
    let mut exceptions = Vec::new();
    if call.command().is_some() {
        exceptions.extend(policy.exceptions.iter().map(&mut pattern));
    }
    let trace = trace::of(call, site, watch, &exceptions);

    let touches = trace
        .touches
        .iter()
        .filter_map(|(action, path)| Some((watch.ban(*action, path)?, path)));
    let touch = touches
        .min_by_key(|(ban, _)| ban.ask)
        .map(|(ban, path)| (ban, site.show(path)));
    let commands = policy
        .bans
        .iter()
        .filter(|ban| ban.action == Action::Run && !trace.runs.is_empty());
    let runs = commands
        .filter_map(|ban| Some((ban, pattern(&ban.target).find(&trace.runs)?.words.join(" "))));
    let breach = touch.into_iter().chain(runs).min_by_key(|(ban, _)| ban.ask);
    let breach = breach.map(|(ban, subject)| Breach {
        ban,
        subject: terminal::excerpt(&subject.replace(UNKNOWN, "…"), 160),
    });
    let is_excused = trace.has_exception && !trace.writes_unseen;
    Judgement {
        breach,
        is_excused,
        fault: fault.or_else(|| watch.fault()),
        gap: trace.gap,
    }
}
