//! Starting a command hook as the client would.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::event::Sent;
use crate::claude::client::hooks::Hook;
use crate::claude::client::settings;
use crate::claude::facts::names::{PLUGIN_ROOT, PROJECT_DIR};
use crate::claude::handler::Launch;
use crate::claude::project::{Layout, Setup};
use crate::format::terminal;
use crate::runtime::hook::Rehearsal;
use crate::system::process::{self, Ending, Finished};

/// The client's own limit, in seconds.
const DEFAULT_TIMEOUT: f64 = 600.0;
const NOT_FOUND: i32 = 127;

/// Whether a hook is claudegen's guard or runtime, which a test can run without starting anything
/// else.
pub fn is_own(launch: &Launch<'_>) -> bool {
    launch.own_call().is_some()
}

/// The command as a person would type it.
pub fn show(launch: &Launch<'_>) -> String {
    match launch {
        Launch::Shell(line) | Launch::PowerShell(line) => (*line).to_owned(),
        Launch::Exec { program, args } => terminal::command_line([program].into_iter().chain(args)),
    }
}

/// The `env` of the settings, which the client gives to every hook.
fn variables(setup: &Setup) -> BTreeMap<String, String> {
    let declared = settings::accepted(setup)
        .filter_map(|file| file.at(&["env"]))
        .flat_map(|env| env.members());
    let winner = |name: &String| {
        let (_, node) = settings::effective(setup, &["env", name.as_str()])?;
        Some((
            name.clone(),
            node.as_str()
                .map_or_else(|| node.to_json().to_string(), str::to_owned),
        ))
    };
    declared.filter_map(|member| winner(&member.key)).collect()
}

pub struct Launcher {
    root: PathBuf,
    pub variables: BTreeMap<String, String>,
    /// This program, which stands in for the `claudegen` that the client would find.
    own_program: PathBuf,
    /// Holds an empty transcript, and whatever our own hooks would keep.
    scratch: TempDir,
}

impl Launcher {
    pub fn new(setup: &Setup) -> io::Result<Self> {
        let scratch = tempfile::tempdir()?;
        std::fs::write(scratch.path().join("transcript.jsonl"), "")?;
        Ok(Self {
            root: setup.places.root.clone(),
            variables: variables(setup),
            own_program: std::env::current_exe()?,
            scratch,
        })
    }

    pub fn run(&self, hook: Hook<'_>, launch: &Launch<'_>, sent: &Sent<'_>) -> Finished {
        let site = hook.group.source.site();
        let mut folders = vec![(PROJECT_DIR, self.root.as_path())];
        if site.layout == Layout::Plugin {
            folders.extend([
                (PLUGIN_ROOT, &*site.root),
                ("CLAUDE_PLUGIN_DATA", self.scratch.path()),
            ]);
        }
        let mut command = self.command(launch, &folders, sent.case.given.unwrap_or_default());
        // Our own hooks run unasked, and a variable such as `LD_PRELOAD` could have them run
        // anything.
        if !is_own(launch) {
            command.envs(&self.variables);
        }
        command.current_dir(&self.root).envs(folders);
        let seconds = hook
            .node
            .get("timeout")
            .and_then(|node| node.as_f64())
            .unwrap_or(DEFAULT_TIMEOUT);
        let input = sent.json(&self.root, &self.scratch.path().join("transcript.jsonl"));
        process::run(
            &mut command,
            input.as_bytes(),
            Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        )
        .unwrap_or_else(|error| Finished {
            ending: Ending::Exited(NOT_FOUND),
            stdout: String::new(),
            stderr: error.to_string(),
        })
    }

    fn command(&self, launch: &Launch<'_>, folders: &[(&str, &Path)], given: Rehearsal) -> Command {
        let filled = |text: &&str| {
            let fill = |text: String, (name, folder): &(&str, &Path)| {
                text.replace(&format!("${{{name}}}"), &folder.to_string_lossy())
            };
            folders.iter().fold((*text).to_owned(), fill)
        };
        let started = |program: &dyn AsRef<std::ffi::OsStr>, args: &[&str]| {
            let mut command = Command::new(program);
            command.args(args.iter().map(filled));
            command
        };
        match launch {
            Launch::Exec { args, .. } if is_own(launch) => {
                let mut args = args.clone();
                if args.first() == Some(&"hook") {
                    args.insert(
                        1,
                        if given == Rehearsal::Fails {
                            "--rehearse=fails"
                        } else {
                            "--rehearse=passes"
                        },
                    );
                }
                let mut command = started(&self.own_program, &args);
                command.env("XDG_STATE_HOME", self.scratch.path());
                command
            }
            Launch::Exec { program, args } => started(&filled(program), args),
            Launch::PowerShell(line) => started(&"pwsh", &["-NoProfile", "-Command", line]),
            Launch::Shell(line) if cfg!(windows) => started(&"bash", &["-c", line]),
            Launch::Shell(line) => process::shell(line),
        }
    }
}
