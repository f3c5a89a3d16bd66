//! Putting one case to the project's settings: permission rules first, then the hooks that match.

use std::io;

use rustc_hash::FxHashMap;

use super::event::Sent;
use super::file::{Case, Expect};
use super::launch::{self, Launcher};
use super::scripts::Search;
use super::{CaseResult, Foreign, Verdict};
use crate::claude::client::hook_io::Decision;
use crate::claude::client::hooks::{Hook, Source};
use crate::claude::client::{calls, hook_answer, settings};
use crate::claude::facts::Event;
use crate::claude::project::Setup;
use crate::format::{secrets, terminal};
use crate::system::process::Finished;

pub struct Replay<'a> {
    setup: &'a Setup,
    hooks: Vec<Hook<'a>>,
    /// Why other hooks aren't among them.
    unloaded: Vec<String>,
    launcher: Launcher,
    /// Whether to start the hooks that can't block as well.
    starts_all: bool,
    may_run: &'a mut dyn FnMut(&Foreign) -> bool,
    answers: FxHashMap<String, bool>,
}

struct Said {
    by: String,
    text: String,
}

/// What came of one case.
#[derive(Default)]
struct Heard {
    decisions: Vec<(Decision, Said)>,
    context: Vec<Said>,
    /// What stood in the way of a decision.
    reasons: Vec<String>,
    /// Hooks that the person didn't agree to.
    refused: Vec<String>,
    /// Handlers that only Claude Code can run.
    out_of_reach: Vec<String>,
}

impl<'a> Replay<'a> {
    /// `may_run` is asked once about each foreign command, when a case first needs it.
    pub fn new(
        setup: &'a Setup,
        starts_all: bool,
        may_run: &'a mut dyn FnMut(&Foreign) -> bool,
    ) -> io::Result<Self> {
        let mut hooks = Vec::new();
        let mut unloaded = Vec::new();
        for file in setup.settings() {
            match settings::rejection(file) {
                Some(fault) => unloaded.push(format!(
                    "Claude Code ignores all of {}, because {}",
                    setup.places.show(&file.path),
                    fault.problem
                )),
                None => hooks.extend(
                    Source::Settings(file)
                        .hooks()
                        .filter(|it| !it.is_missing_notice()),
                ),
            }
        }
        if let Some((file, _)) = settings::effective(setup, &["disableAllHooks"])
            .filter(|(_, it)| it.as_bool() == Some(true))
        {
            unloaded.push(format!(
                "`disableAllHooks` in {} switches every hook off",
                setup.places.show(&file.path)
            ));
            hooks.clear();
        }
        // Ours go first: once a call is denied, nobody else's command needs to run.
        hooks.sort_by_key(|hook| (!is_own(*hook), hook.files_call().is_none()));
        let launcher = Launcher::new(setup)?;
        Ok(Self {
            setup,
            hooks,
            unloaded,
            launcher,
            starts_all,
            may_run,
            answers: FxHashMap::default(),
        })
    }

    /// Whether the client would need to find claudegen, which a replay doesn't.
    pub fn calls_claudegen(&self) -> bool {
        self.hooks.iter().copied().any(is_own)
    }

    pub(super) fn case(&mut self, case: &Case) -> CaseResult {
        let sent = Sent::new(case, &self.setup.places);
        let mut hooks = self.hooks.clone();
        hooks.retain(|hook| {
            hook.group.member.key == case.event.name() && sent.miss(*hook, self.setup).is_none()
        });
        // The client runs the same handler once, however many settings files hold it.
        hooks.dedup_by(|a, b| a.files_call().is_some() && a.files_call() == b.files_call());
        let can_block = case.event.power().blocks();
        // With no hook to start, the outcome is known on any event.
        let is_replayed = can_block || self.starts_all || hooks.is_empty();
        let only_runs = case.expect.contains(&Expect::Run);
        let mut outcome = None;
        let (verdict, explanation) = if !can_block && case.expect == [Expect::Block] {
            let why = format!(
                "no hook on {} can block; it only hears what has happened",
                case.event
            );
            (Verdict::Failed, vec![why])
        } else if is_replayed && !only_runs {
            let heard = self.hear(&sent, &hooks);
            outcome = Some(heard.outcome(case.event));
            self.judge(&sent, heard)
        } else if hooks.is_empty() && !case.wants_quiet() {
            (Verdict::Failed, self.misses(&sent, Vec::new()))
        } else if only_runs {
            outcome = Some(Expect::Run);
            (Verdict::Passed, Vec::new())
        } else {
            (Verdict::NotReplayed, Vec::new())
        };
        CaseResult {
            title: case.title(),
            case: case.clone(),
            verdict,
            outcome,
            explanation: explanation.iter().map(|line| self.masked(line)).collect(),
        }
    }

    /// A hook may print a secret from the settings' `env`, which looks like nothing without its
    /// name.
    fn masked(&self, text: &str) -> String {
        let mut text = secrets::mask(text);
        for (name, value) in &self.launcher.variables {
            if secrets::is_in_value(name, value) {
                text = text.replace(value, secrets::MASK);
            }
        }
        text
    }

    /// The verdict on a case that was replayed, and what explains it.
    fn judge(&self, sent: &Sent<'_>, heard: Heard) -> (Verdict, Vec<String>) {
        let case = sent.case;
        let outcome = heard.outcome(sent.event);
        let said: Vec<_> = heard
            .decisions
            .into_iter()
            .map(|(_, said)| said)
            .chain(heard.context)
            .collect();
        let unsaid = case
            .says
            .as_ref()
            .filter(|text| !said.iter().any(|said| said.text.contains(*text)));
        // Nothing overrules a block.
        // Any other outcome could still change with a hook that wasn't run.
        let is_final = outcome == Expect::Block && unsaid.is_none();
        let said = said.into_iter().map(|Said { by, text }| {
            format!("{by}{}{text}", if text.is_empty() { "" } else { " says: " })
        });
        match unsaid {
            _ if !is_final && !heard.refused.is_empty() => (Verdict::Skipped, heard.refused),
            None if case.accepts(outcome) => (Verdict::Passed, Vec::new()),
            _ if !is_final && !heard.out_of_reach.is_empty() => {
                (Verdict::Skipped, heard.out_of_reach)
            }
            Some(text) if case.accepts(outcome) => (
                Verdict::Failed,
                said.chain([format!("nothing says {text:?}")]).collect(),
            ),
            _ if is_final || case.wants_quiet() => (Verdict::Failed, said.collect()),
            _ => (
                Verdict::Failed,
                self.misses(sent, said.chain(heard.reasons).collect()),
            ),
        }
    }

    fn hear(&mut self, sent: &Sent<'_>, hooks: &[Hook<'_>]) -> Heard {
        let mut heard = Heard::default();
        if sent.event == Event::PreToolUse
            && let Some(call) = sent.call()
            && let Some(entry) = calls::deciding_rule(self.setup, call)
        {
            let file = self.setup.places.show(&entry.file.path);
            heard.decisions.push((
                entry.decision,
                Said {
                    by: format!("the rule `{}` in {file} covers it", entry.text),
                    text: String::new(),
                },
            ));
        }
        for &hook in hooks {
            if heard.outcome(sent.event) == Expect::Block && sent.case.says.is_none() {
                break;
            }
            let name = self.name(hook);
            match hook.launch() {
                None => heard.out_of_reach.push(format!(
                    "{name} needs Claude Code itself, and can't be replayed"
                )),
                Some(_) if hook.is_async() && !self.starts_all => {
                    heard.reasons.push(format!(
                        "{name} runs in the background, where it can't block"
                    ));
                }
                Some(launch) if !is_own(hook) && !self.has_consent(hook, launch::show(&launch)) => {
                    heard
                        .refused
                        .push(format!("{name} was not run; --yes runs it"));
                }
                Some(launch) => heard.add(hook, &name, &self.launcher.run(hook, &launch, sent)),
            }
        }
        heard
    }

    fn has_consent(&mut self, hook: Hook<'_>, command: String) -> bool {
        if let Some(&answer) = self.answers.get(&command) {
            return answer;
        }
        let places = &self.setup.places;
        let search = Search {
            root: &places.root,
            home: places.home.as_deref(),
            site: &hook.group.source.site().root,
            variables: &self.launcher.variables,
        };
        let answer = (self.may_run)(&Foreign {
            scripts: search.digests(&command),
            command: command.clone(),
            file: places.show(hook.group.source.path()),
            variables: self.launcher.variables.clone(),
        });
        self.answers.insert(command, answer);
        answer
    }

    /// The reasons already `found`, and why the other hooks that look meant for this case had no
    /// say in it.
    fn misses(&self, sent: &Sent<'_>, found: Vec<String>) -> Vec<String> {
        let missed = self.hooks.iter().filter_map(|&hook| {
            let name = self.name(hook);
            let event = hook.group.member.key.as_str();
            match sent.miss(hook, self.setup) {
                Some(miss) if event == sent.event.name() && !is_own(hook) => {
                    Some(format!("{name} {miss}"))
                }
                None if sent.event == Event::PreToolUse
                    && event == Event::PostToolUse.name()
                    && !is_own(hook) =>
                {
                    Some(format!(
                        "{name} is on {}, when the tool has already run",
                        Event::PostToolUse
                    ))
                }
                _ if hook.group.known_event().is_none() => {
                    Some(format!("{name} is on {event:?}, which is no event"))
                }
                _ => None,
            }
        });
        let mut reasons: Vec<_> = found
            .into_iter()
            .chain(self.unloaded.iter().cloned())
            .chain(missed)
            .collect();
        if reasons.is_empty() {
            reasons.push(format!(
                "no permission rule and no {} hook acts on it",
                sent.event
            ));
        }
        reasons
    }

    fn name(&self, hook: Hook<'_>) -> String {
        let file = self.setup.places.show(hook.group.source.path());
        match hook.launch() {
            Some(launch) => format!(
                "`{}` in {file}",
                terminal::excerpt(&secrets::mask(&launch::show(&launch)), 60)
            ),
            None => format!(
                "the {} hook in {file}",
                hook.text("type").unwrap_or("malformed")
            ),
        }
    }
}

fn is_own(hook: Hook<'_>) -> bool {
    hook.launch().as_ref().is_some_and(launch::is_own)
}

impl Heard {
    fn add(&mut self, hook: Hook<'_>, name: &str, finished: &Finished) {
        let (reply, slip) = hook_answer::read(hook, finished);
        let said = |text| Said {
            by: name.to_owned(),
            text,
        };
        if let Some((decision, reason)) = reply.decision
            && !hook.is_async()
        {
            self.decisions.push((decision, said(reason)));
        }
        self.context.extend(reply.context.map(said));
        // Our own hooks are silent on purpose, and name their faults themselves.
        self.reasons.extend(if is_own(hook) {
            reply.notice
        } else {
            slip.map(|slip| format!("{name} {slip}"))
        });
    }

    fn outcome(&self, event: Event) -> Expect {
        match self.decisions.iter().map(|(decision, _)| *decision).max() {
            Some(Decision::Deny) if event.power().blocks() => Expect::Block,
            Some(Decision::Deny) => Expect::Tell,
            Some(Decision::Ask) => Expect::Ask,
            Some(Decision::Allow) => Expect::Approve,
            None if self.context.is_empty() => Expect::Silent,
            None => Expect::Tell,
        }
    }
}
