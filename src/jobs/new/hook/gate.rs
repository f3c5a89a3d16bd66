//! The gate between a text and a command that a hook runs by itself.
//!
//! A command from a flag passes as typed. One that was only read from prose passes if its clause
//! plainly orders it, and every part of it is known to check, format or show. Either test may be
//! wrong about a sentence, and a ban still doesn't run unless both are.

use rustc_hash::FxHashSet;

use crate::claude::facts::Event;
use crate::claude::handler::{Handler, Launch};
use crate::format::{secrets, terminal};
use crate::jobs::blueprints::Everyday;
use crate::jobs::new::{Form, Question, Target};
use crate::program::effect;
use crate::survey::Survey;

/// Command lines on their way into a hook. Only [`Self::admit`] hands them out.
pub(super) struct Proposal {
    lines: Vec<String>,
    source: Source,
}

#[derive(Clone, Copy)]
pub(super) enum Source {
    Flag,
    Text { is_ordered: bool },
}

/// Command lines that need the person's word before a hook may run them.
#[derive(Debug, thiserror::Error)]
#[error(
    "a hook made from this text would run `{}` by itself {moment}, but {doubt}. Nothing was \
     written.\nTo run it all the same, add {}\nTo forbid a command instead: claudegen new hook \
     --no-run COMMAND",
    self.shown(),
    self.flags()
)]
pub struct Held {
    lines: Vec<String>,
    moment: String,
    doubt: Doubt,
}

#[derive(Debug, thiserror::Error)]
enum Doubt {
    #[error("the text doesn't plainly order it then")]
    NotOrdered,
    #[error("it is not known to only check, format or show")]
    NotHarmless,
}

impl Proposal {
    pub fn new(lines: Vec<String>, source: Source) -> Self {
        Self { lines, source }
    }

    /// `moment` says when the hook would run them.
    pub fn admit(self, moment: &str, survey: &Survey<'_>) -> Result<Vec<String>, Held> {
        let Self { lines, source } = self;
        let doubt = match source {
            Source::Flag => return Ok(lines),
            _ if lines.is_empty() => return Ok(lines),
            Source::Text { is_ordered: false } => Doubt::NotOrdered,
            _ if lines.iter().all(|line| is_harmless(line, survey)) => return Ok(lines),
            _ => Doubt::NotHarmless,
        };
        Err(Held {
            lines,
            moment: moment.to_owned(),
            doubt,
        })
    }
}

impl Held {
    /// The interview's way past the gate.
    pub(super) fn question(&self) -> Question {
        let ask = format!("Run `{}` by itself {}?", self.shown(), self.moment);
        let target = Target::Consent(self.lines.clone());
        Question::new(target, &ask, Form::YesNo { default: false }).help(&format!(
            "You are asked because {}; no writes nothing",
            self.doubt
        ))
    }

    fn shown(&self) -> String {
        terminal::clean(&secrets::mask(&self.lines.join("` and `"))).into_owned()
    }

    fn flags(&self) -> String {
        let words = self.lines.iter().flat_map(|line| ["--run", line]);
        secrets::mask(&terminal::command_line(words))
    }
}

/// A script's name is taken at its word, unless the project shows that it does more.
fn is_harmless(line: &str, survey: &Survey<'_>) -> bool {
    let mut pending = effect::scripts_run_by(line);
    let mut seen = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if !seen.insert(name.clone()) {
            continue;
        }
        for inner in survey.script_lines(&name) {
            if effect::outward(inner).is_some() {
                return false;
            }
            pending.extend(effect::scripts_run_by(inner));
        }
    }
    effect::is_harmless(line)
}

/// When an action runs its command, in words.
pub(super) fn moment(action: Everyday, events: &[Event], before: &[String]) -> String {
    match (action, events) {
        (Everyday::OnEdit, _) => "after each edit".to_owned(),
        (Everyday::Require, _) if !before.is_empty() => {
            format!("before each `{}`", before.join("` or `"))
        }
        (Everyday::BeforeStop, _) => "each time Claude finishes".to_owned(),
        (Everyday::Notify, _) => "each time Claude finishes or waits for you".to_owned(),
        (_, [Event::SessionStart]) => "at the start of each session".to_owned(),
        (_, [Event::UserPromptSubmit]) => "with each prompt".to_owned(),
        _ => {
            let names: Vec<_> = events.iter().map(|event| event.name()).collect();
            format!("on each {}", names.join(" and "))
        }
    }
}

/// Whether a handler would run the text itself, which a person's own blueprint can bring about.
pub(super) fn runs_text(handler: &Handler, text: &str) -> bool {
    match handler.launch() {
        Some(Launch::Shell(line) | Launch::PowerShell(line)) => line == text,
        Some(Launch::Exec { program, args }) => {
            let is_run = |pair: &[&str]| ["--run", "-c"].contains(&pair[0]) && pair[1] == text;
            program == text || args.windows(2).any(is_run)
        }
        None => false,
    }
}
