//! Why no hook can be made of a request.

use super::gate::Held;
use crate::claude::facts::{Event, UnknownEvent};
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
