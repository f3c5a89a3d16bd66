//! `claudegen guard`: the runtime that generated guards call, before and after each tool call.
//!
//! Whatever goes wrong, it answers in JSON and exits 0. Claude Code takes exit 2 for a denial of
//! every call, and lets a call through on any other without telling Claude.

use std::io::{self, IsTerminal};
use std::panic;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::output;
use crate::claude::client::hook_io::HookInput;
use crate::claude::facts::Event;
use crate::claude::handler::FilesCall;
use crate::runtime::guard::{self, Flag, Policy};
use crate::system::disk;

const FILES: &str = "
In place of a policy:
  --from-files               Every guard in the guards files of user, project and local scope
  --from-file PATH           Every guard in one file, as in a plugin
A guards file has the flags above as keys, without their dashes.
";

const EXAMPLE: &str = "Example:
  claudegen guard --no-edit 'data/*.json' --except 'pnpm run migrate'";

/// Judge the tool call on stdin, as the guards that `claudegen new hook` writes do
#[derive(Debug, Parser)]
#[command(bin_name = "claudegen guard", max_term_width = 100, before_help = EXAMPLE)]
#[command(after_help = policy_help())]
pub struct Args {
    /// The flags below. Those that take a path, a command, a match or a name may be repeated
    #[arg(allow_hyphen_values = true)]
    policy: Vec<String>,
}

fn policy_help() -> String {
    let mut help = "Policy:\n".to_owned();
    for flag in Flag::all() {
        let value = flag.takes().placeholder();
        let usage = format!("--{} {value}", flag.name());
        help += &format!("  {usage:<26} {}\n", flag.help());
    }
    help + FILES
        + "\n`claudegen new hook --from \"never edit data/*.json\"` writes a guard for you."
}

/// The whole of a run whose first argument is `guard`. It reads the policy without clap, which
/// would give up at a flag from a newer release.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os()
        .skip(2)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    if arguments
        .first()
        .is_some_and(|first| first == "--help" || first == "-h")
    {
        let _ = Args::command().print_help();
        return ExitCode::SUCCESS;
    }
    if io::stdin().is_terminal() {
        output::error(
            "this command is for Claude Code, which sends it an event; \
            `claudegen test` tries a guard out",
        );
        return ExitCode::FAILURE;
    }
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let files = FilesCall::read(&arguments);
    let (policy, misread) = match files {
        // Until the files are read, all that is known of their guards is whether one is strict.
        Some(call) => {
            let policy = Policy {
                strict: call.is_strict,
                ..Policy::default()
            };
            (policy, None)
        }
        None => Policy::from_arguments(&arguments),
    };
    let json = match read_event() {
        Ok(input) => {
            answer_a_panic(&policy, input.event);
            let reply = match files {
                Some(call) => guard::answer_from_files(call, &input),
                None => policy.answer(&input, misread),
            };
            reply.render(input.event)
        }
        Err(error) => policy
            .admit(&error, Event::PreToolUse)
            .render(Event::PreToolUse),
    };
    if let Some(json) = json {
        output::result(json);
    }
    ExitCode::SUCCESS
}

fn read_event() -> Result<HookInput, Box<dyn std::error::Error>> {
    let text = disk::read_stream(io::stdin())
        .map_err(|error| format!("its input can't be read: {error}"))?;
    Ok(HookInput::parse(&text)?)
}

/// Release builds abort on a panic, and the client lets a call through in silence when its hook is
/// killed.
fn answer_a_panic(policy: &Policy, event: Event) {
    let json = policy
        .admit(&"claudegen crashed; please report the call", event)
        .render(event);
    panic::set_hook(Box::new(move |_| {
        if let Some(json) = &json {
            output::result(json);
        }
        std::process::exit(0);
    }));
}

#[cfg(test)]
mod tests {
    use std::{env, process, thread};

    use super::*;

    /// The hook ends its process, so the test runs itself as a child that panics.
    #[test]
    fn a_panic_is_told_and_denies_only_when_strict() {
        const STRICT: &str = "CLAUDEGEN_TEST_STRICT";
        if let Ok(strict) = env::var(STRICT) {
            answer_a_panic(
                &Policy {
                    strict: strict == "true",
                    ..Policy::default()
                },
                Event::PreToolUse,
            );
            panic!();
        }
        for strict in [false, true] {
            let mut child = process::Command::new(env::current_exe().unwrap());
            child
                .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
                .env(STRICT, strict.to_string());
            let output = child.output().unwrap();
            let answer = String::from_utf8_lossy(&output.stdout);
            assert!(
                output.status.success() && answer.contains("claudegen crashed"),
                "{answer}"
            );
            assert_eq!(answer.contains(r#""deny""#), strict);
        }
    }
}
