//! `claudegen guard`: the runtime that generated guards call, before and after each tool call.
//!
//! Whatever goes wrong, it answers in JSON and exits 0. Claude Code takes exit 2 for a denial of every call, and
//! lets a call through on any other without telling Claude.

use std::io::{self, IsTerminal};
use std::panic;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use super::output;
use crate::claude::client::hook_io::HookInput;
use crate::runtime::guard::{BEFORE_A_CALL, Policy};
use crate::system::disk;

const POLICY_HELP: &str = "\
Policy:
  --no-edit PATH     Deny changing, creating, moving or deleting these files
  --no-read PATH     Deny reading these files
  --no-run COMMAND   Deny running this command, however it is spelt
  --ask-edit PATH, --ask-read PATH, --ask-run COMMAND
                     Ask the person instead
  --except COMMAND   Let this command do it all the same
  --except-path PATH Leave these files out of the bans
  --reason TEXT      Tell Claude why
  --strict           Deny a call that can't be judged
  --name NAME        The guard's name

`claudegen new hook --from \"never edit data/*.json\"` writes a guard for you.";

/// Judge the tool call on stdin, as the guards that `claudegen new hook` writes do
#[derive(Debug, Parser)]
#[command(bin_name = "claudegen guard", max_term_width = 100, after_help = POLICY_HELP)]
#[command(
    before_help = "Example:\n  claudegen guard --no-edit 'data/*.json' --except 'pnpm run migrate'"
)]
pub struct Args {
    /// The flags below. All but the last three may be repeated
    #[arg(allow_hyphen_values = true)]
    policy: Vec<String>,
}

/// The whole of a run whose first argument is `guard`. It reads the policy without clap, which would give up at a
/// flag from a newer release.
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
            "this command is for Claude Code, which sends it an event; `claudegen test` tries a guard out",
        );
        return ExitCode::FAILURE;
    }
    let (policy, misread) = Policy::from_arguments(&arguments);
    let json = match read_event() {
        Ok(input) => {
            answer_a_panic(&policy, &input.event);
            policy.answer(&input, misread).render(&input.event)
        }
        Err(error) => policy.admit(&error, BEFORE_A_CALL).render(BEFORE_A_CALL),
    };
    json.into_iter().for_each(output::result);
    ExitCode::SUCCESS
}

fn read_event() -> Result<HookInput, Box<dyn std::error::Error>> {
    let text = disk::read_stream(io::stdin())
        .map_err(|error| format!("its input can't be read: {error}"))?;
    Ok(HookInput::parse(&text)?)
}

/// Release builds abort on a panic, and the client lets a call through in silence when its hook is killed.
fn answer_a_panic(policy: &Policy, event: &str) {
    let json = policy
        .admit(&"claudegen crashed; please report the call", event)
        .render(event);
    panic::set_hook(Box::new(move |_| {
        json.iter().for_each(output::result);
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
                BEFORE_A_CALL,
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
