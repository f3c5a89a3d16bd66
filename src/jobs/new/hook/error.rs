//! Why no hook can be made of a request.

use super::gate::Held;
use crate::claude::facts::{Event, UnknownEvent};
use crate::format::{secrets, terminal};
use crate::program::shell::ParseError;
use crate::runtime::guard::PolicyError;

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error("--{flag} does nothing for a `{blueprint}` hook")]
    IdleFlag { flag: String, blueprint: String },
    #[error(
        "the text asks for this not to happen, so no hook fits; `claudegen remove NAME` takes \
         out a hook that does it, `claudegen new memory` tells Claude not to, and \
         `claudegen new hook --no-run COMMAND` forbids a command at all times"
    )]
    Declined,
    #[error(transparent)]
    Held(Held),
    #[error(
        "this project shows no command for \"{item}\", and the hook is not written without it. \
         Give the whole command line with --run, or leave those words out"
    )]
    NotUnderstood { item: String },
    #[error("there is nothing to tell Claude; give --say, --file or --run")]
    NothingToTell,
    #[error("a `{blueprint}` hook stops no call, so it can't fail closed")]
    StopsNoCall { blueprint: String },
    #[error("--{flag} is empty")]
    EmptyCommand { flag: String },
    #[error("--{flag} `{command}` can't be run: {source}")]
    BadCommand {
        flag: String,
        command: String,
        source: ParseError,
    },

    #[error("{}", left_over(.clauses, .enforced))]
    LeftOver {
        clauses: Vec<String>,
        enforced: Vec<String>,
    },
    #[error(
        "the guard that this text gives would also stop what the text allows or recommends: \
         {call}. Nothing was written. Say the ban more narrowly, or spell it out with flags"
    )]
    StopsOffer { call: String },
    #[error("this guard would not stop {call}, which it is meant to. Nothing was written")]
    Ineffective { call: String },
    #[error("this guard can't work: {0}")]
    Policy(PolicyError),
    #[error("the text and --allow are two hooks; give them one at a time")]
    TextBesideAllow,
    #[error("--allow takes a command such as `go vet`, and {typed:?} is none")]
    NothingToAllow { typed: String },
    #[error(
        "the rule `{rule}` would overrule --allow for `{command}`; a guard takes --except for \
         such a command"
    )]
    Overruled { rule: String, command: String },

    #[error(transparent)]
    UnknownEvent(UnknownEvent),
    #[error(
        "--command is not valid shell, so it would exit 2 every time, which Claude Code takes \
         for a block"
    )]
    InvalidShell,
    #[error("this event ignores a matcher; leave it out")]
    IgnoredMatcher,
    #[error("--once works only in a skill's own hooks")]
    OnceOutsideSkill,
    #[error("--shell has no effect with --args, which use no shell")]
    ShellBesideArgs,
    #[error("failing closed has no effect on this event, or in the background")]
    CannotFailClosed,
    #[error(
        "a header holds a secret, and this file is shared; write it as a variable, such as \
         '${{TOKEN}}'"
    )]
    SecretHeader,
    #[error("no hook on {event} can block; use {}", Event::PreToolUse)]
    CannotBlock { event: Event },
    #[error("--blocks and --passes take a command, file or prompt, and this event has none")]
    NothingToSample,
}

fn left_over(clauses: &[String], enforced: &[String]) -> String {
    const QUOTED_COLUMNS: usize = 200;
    let shown = |text: &String| terminal::excerpt(&secrets::mask(text), QUOTED_COLUMNS);
    let quoted: Vec<_> = clauses.iter().map(shown).collect();
    let mut message = format!(
        "claudegen can't make a hook that enforces \"{}\". Nothing was written.\n",
        quoted.join("\" or \"")
    );
    if !enforced.is_empty() {
        let enforced: Vec<_> = enforced.iter().map(shown).collect();
        message += &format!("It can enforce the rest: {}.\n", enforced.join("; "));
    }
    message
        + "Say which files, commands or text it is about, or add --remember to have it as a line \
           in CLAUDE.md, which Claude reads and nothing enforces."
}
