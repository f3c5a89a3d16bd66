//! Putting one case to the project's settings: permission rules first, then the hooks that match.

use std::io;

use rustc_hash::FxHashMap;

use super::event::{Miss, Sent};
use super::file::{Case, Expect};
use super::launch::{self, Launcher};
use super::{CaseResult, Verdict};
use crate::client::hook_io::Decision;
use crate::client::hooks::{Hook, Source};
use crate::client::{calls, hook_answer, settings};
use crate::hook::MISSING_NOTICE;
use crate::project::Setup;
use crate::spec::events::Event;
use crate::text::terminal;

/// A command that isn't claudegen's, which a test would like to run.
#[derive(Debug)]
pub struct Foreign {
    pub command: String,
    /// The file that declares it, as a person would name it.
    pub file: String,
}

pub struct Replay<'a> {
    setup: &'a Setup,
    hooks: Vec<Hook<'a>>,
    launcher: Launcher,
    /// Whether to start the hooks that can't block as well.
    starts_all: bool,
    may_run: &'a mut dyn FnMut(&Foreign) -> bool,
    answers: FxHashMap<String, bool>,
}

/// What came of one case.
#[derive(Default)]
struct Heard {
    /// Each with who made it and why.
    decisions: Vec<(Decision, String)>,
    context: Vec<String>,
    /// What stood in the way of a decision.
    reasons: Vec<String>,
    /// Hooks that the person didn't agree to.
    refused: Vec<String>,
    /// Handlers that only Claude Code can run.
    out_of_reach: Vec<String>,
}

impl<'a> Replay<'a> {
    /// `may_run` is asked once about each foreign command, when a case first needs it.
    pub fn new(setup: &'a Setup, starts_all: bool, may_run: &'a mut dyn FnMut(&Foreign) -> bool) -> io::Result<Self> {
        let all = setup.settings().iter().map(Source::Settings).flat_map(Source::hooks);
        let hooks = all.filter(|hook| hook.text("command") != Some(MISSING_NOTICE)).collect();
        let launcher = Launcher::new(&setup.places.root)?;
        Ok(Self { setup, hooks, launcher, starts_all, may_run, answers: FxHashMap::default() })
    }

    pub(super) fn case(&mut self, event: &'static Event, case: &Case) -> CaseResult {
        let sent = Sent::new(event, case, &self.setup.places);
        let on_event = self.hooks.iter().copied().filter(|hook| hook.group.member.key == event.name);
        let mut hooks: Vec<_> = on_event.filter(|hook| sent.miss(*hook, self.setup).is_none()).collect();
        let result = |verdict, outcome, explanation| CaseResult {
            title: case.title(),
            case: case.clone(),
            verdict,
            outcome,
            explanation,
        };
        let can_block = event.power.blocks();
        let wants_quiet = case.expect.iter().any(|expect| matches!(expect, Expect::Pass | Expect::Silent));
        if case.expect.contains(&Expect::Run) || !(can_block || self.starts_all) {
            return match hooks.is_empty() {
                true if !wants_quiet => result(Verdict::Failed, None, self.misses(&sent)),
                _ if !can_block && case.expect == [Expect::Block] => {
                    result(Verdict::Failed, None, vec![too_late(event)])
                }
                _ if case.expect.contains(&Expect::Run) => result(Verdict::Passed, Some(Expect::Run), Vec::new()),
                _ => result(Verdict::NotReplayed, None, Vec::new()),
            };
        }
        // Ours go first: once a call is denied, nobody else's command needs to run.
        hooks.sort_by_key(|hook| !is_own(*hook));
        let heard = self.hear(&sent, &hooks);
        let outcome = heard.outcome(can_block);
        let is_expected = |expect: &Expect| {
            *expect == outcome || (*expect == Expect::Pass && !matches!(outcome, Expect::Block | Expect::Ask))
        };
        let said: Vec<_> = heard.decisions.iter().map(|(_, said)| said).chain(&heard.context).cloned().collect();
        let unsaid = case.says.as_ref().filter(|text| !said.iter().any(|said| said.contains(*text)));
        let is_met = case.expect.iter().any(is_expected) && unsaid.is_none();
        let (verdict, explanation) = match outcome {
            Expect::Block if is_met => (Verdict::Passed, Vec::new()),
            Expect::Block => (Verdict::Failed, said),
            _ if !heard.refused.is_empty() => (Verdict::Skipped, heard.refused),
            _ if is_met => (Verdict::Passed, Vec::new()),
            _ if !heard.out_of_reach.is_empty() => (Verdict::Skipped, heard.out_of_reach),
            _ if wants_quiet || unsaid.is_some() && !said.is_empty() => (Verdict::Failed, said),
            _ if !can_block && case.expect == [Expect::Block] => (Verdict::Failed, vec![too_late(event)]),
            _ => (Verdict::Failed, [said, heard.reasons, self.misses(&sent)].concat()),
        };
        let lack = unsaid.filter(|_| verdict == Verdict::Failed).map(|text| format!("nothing said holds {text:?}"));
        result(verdict, Some(outcome), lack.into_iter().chain(explanation).collect())
    }

    fn hear(&mut self, sent: &Sent<'_>, hooks: &[Hook<'_>]) -> Heard {
        let mut heard = Heard::default();
        let call = sent.call().filter(|_| sent.event.name == "PreToolUse");
        if let Some(entry) = call.and_then(|call| calls::deciding_rule(self.setup, call)) {
            let file = self.setup.places.show(&entry.file.path);
            heard.decisions.push((entry.decision, format!("the rule `{}` in {file} covers it", entry.text)));
        }
        for &hook in hooks {
            let name = self.name(hook);
            let Some(launch) = hook.launch() else {
                heard.out_of_reach.push(format!("{name} needs Claude Code itself, and can't be replayed"));
                continue;
            };
            if hook.is_async() && !self.starts_all {
                heard.reasons.push(format!("{name} runs in the background, where it can't block"));
            } else if launch::is_own(&launch) || sent.case.says.is_some() || heard.outcome(true) != Expect::Block {
                if !launch::is_own(&launch) && !self.has_consent(hook, launch::show(&launch)) {
                    heard.refused.push(format!("{name} was not run; --yes runs it"));
                    continue;
                }
                let (reply, slip) = hook_answer::read(hook, &self.launcher.run(hook, &launch, sent));
                let decision = reply.decision.filter(|_| !hook.is_async());
                heard.decisions.extend(decision.map(|(decision, reason)| (decision, format!("{name} says: {reason}"))));
                heard.context.extend(reply.context.map(|context| format!("{name} says: {context}")));
                heard.reasons.extend(match (launch::is_own(&launch), reply.notice) {
                    (true, Some(notice)) => Some(notice),
                    (true, None) => slip.map(|_| format!("{name} has nothing against it")),
                    (false, _) => slip.map(|slip| format!("{name} {slip}")),
                });
            }
        }
        heard
    }

    fn has_consent(&mut self, hook: Hook<'_>, command: String) -> bool {
        let file = self.setup.places.show(hook.group.source.path());
        *self.answers.entry(command.clone()).or_insert_with(|| (self.may_run)(&Foreign { command, file }))
    }

    /// Why the hooks that look meant for this case had no say in it.
    fn misses(&self, sent: &Sent<'_>) -> Vec<String> {
        let unread = self.setup.settings().iter().filter_map(|file| {
            let fault = settings::rejection(file)?;
            Some(format!(
                "Claude Code ignores all of {}, because {}",
                self.setup.places.show(&file.path),
                fault.problem
            ))
        });
        let missed = self.hooks.iter().filter_map(|&hook| {
            let (name, event) = (self.name(hook), hook.group.member.key.as_str());
            match sent.miss(hook, self.setup) {
                Some(Miss::RejectedFile) => None,
                Some(miss) if event == sent.event.name => Some(format!("{name} {miss}")),
                None if (sent.event.name, event) == ("PreToolUse", "PostToolUse") && !is_own(hook) => {
                    Some(format!("{name} is on PostToolUse, when the tool has already run"))
                }
                _ if hook.group.event().is_none() => Some(format!("{name} is on {event:?}, which is no event")),
                _ => None,
            }
        });
        let mut reasons: Vec<_> = unread.chain(missed).collect();
        if reasons.is_empty() && !self.hooks.iter().any(|hook| hook.group.member.key == sent.event.name) {
            reasons.push(format!("no settings file has a hook on {}", sent.event.name));
        }
        reasons
    }

    fn name(&self, hook: Hook<'_>) -> String {
        let file = self.setup.places.show(hook.group.source.path());
        match hook.launch() {
            Some(launch) => format!("`{}` in {file}", terminal::excerpt(&launch::show(&launch), 60)),
            None => format!("the {} hook in {file}", hook.text("type").unwrap_or("malformed")),
        }
    }
}

fn is_own(hook: Hook<'_>) -> bool {
    hook.launch().as_ref().is_some_and(launch::is_own)
}

fn too_late(event: &Event) -> String {
    format!("no hook on {} can block; it only hears of what has happened", event.name)
}

impl Heard {
    fn outcome(&self, can_block: bool) -> Expect {
        match self.decisions.iter().map(|(decision, _)| *decision).max() {
            Some(Decision::Deny) if can_block => Expect::Block,
            Some(Decision::Deny) => Expect::Tell,
            Some(Decision::Ask) => Expect::Ask,
            Some(Decision::Allow) => Expect::Approve,
            None if self.context.is_empty() => Expect::Silent,
            None => Expect::Tell,
        }
    }
}
