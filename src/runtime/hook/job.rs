//! Running the person's own command for an action, and saying how it failed.

use std::ffi::OsStr;
use std::time::Duration;

use super::{Occasion, Rehearsal, placeholder};
use crate::system::process::{self, Ending};

/// Seconds.
/// Just short of the client's own limit, at which it would drop the hook and let the call through.
pub const DEFAULT_TIMEOUT: u64 = 590;
/// The exit code of a shell that can't find a program.
const NOT_FOUND: i32 = 127;
/// Bytes kept from each end of a failed command's output, so that the whole reaches Claude.
const KEPT_BYTES: usize = 4_000;

#[derive(Clone, Debug, clap::Args)]
pub struct Job {
    /// The command, for the shell, in the project's root
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    pub run: String,

    /// Count it as failed after this long
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
    pub timeout: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("`{command}` {how}")]
pub struct Failed {
    command: String,
    how: String,
    output: String,
    /// `None` unless it ended by itself.
    pub code: Option<i32>,
}

impl Failed {
    /// Whether the shell found no such program.
    pub fn is_missing(&self) -> bool {
        self.code == Some(NOT_FOUND)
    }

    /// The failure with what the command printed.
    pub fn in_full(&self) -> String {
        if self.output.is_empty() {
            format!("{self}.")
        } else {
            format!("{self}:\n\n{}", self.output)
        }
    }
}

impl Job {
    pub fn of(command: &str, timeout: u64) -> Self {
        Self {
            run: command.to_owned(),
            timeout,
        }
    }

    /// Runs it with these variables set, and gives its standard output.
    pub fn output(
        &self,
        occasion: &Occasion,
        variables: &[(&str, &OsStr)],
    ) -> Result<String, Failed> {
        let failed = |how: String, output: &str| Failed {
            command: self.run.clone(),
            how,
            output: both_ends(output),
            code: None,
        };
        match occasion.rehearsal {
            Some(Rehearsal::Passes) => return Ok("(its output)".to_owned()),
            Some(Rehearsal::Fails) => return Err(failed("failed".to_owned(), "")),
            None => {}
        }
        let mut command = process::shell(&placeholder::with_variables(&self.run));
        command
            .current_dir(&occasion.root)
            .envs(variables.iter().copied());
        let finished = process::run(&mut command, b"", Duration::from_secs(self.timeout))
            .map_err(|error| failed(format!("could not start ({error})"), ""))?;
        let (how, code) = match finished.ending {
            Ending::Exited(0) => return Ok(finished.stdout),
            Ending::Exited(code) => (format!("failed with exit code {code}"), Some(code)),
            Ending::Killed => ("was killed".to_owned(), None),
            Ending::TimedOut => (format!("was still running after {} s", self.timeout), None),
        };
        let output = [finished.stdout.trim_end(), &finished.stderr].join("\n");
        Err(Failed {
            code,
            ..failed(how, &output)
        })
    }
}

/// Plain text of bounded length. Compilers put what matters first, and test runners last.
pub fn both_ends(output: &str) -> String {
    let plain = anstream::adapter::strip_str(output.trim()).to_string();
    if plain.len() <= 2 * KEPT_BYTES {
        return plain;
    }
    let head = plain.floor_char_boundary(KEPT_BYTES);
    let tail = plain.ceil_char_boundary(plain.len() - KEPT_BYTES);
    format!(
        "{}\n[{} bytes left out]\n{}",
        &plain[..head],
        tail - head,
        &plain[tail..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_output_keeps_both_ends() {
        let kept = both_ends(&format!("\x1b[31mfirst\x1b[0m{}last", "畫".repeat(9_000)));
        assert!(kept.starts_with("first畫") && kept.ends_with("畫last") && kept.len() < 8_100);
    }
}
