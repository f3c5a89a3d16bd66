//! `notify`: calling the person back.

use std::env;
use std::process::Command;
use std::time::Duration;

use super::job::Job;
use super::{HookError, Occasion};
use crate::claude::client::hook_io::Reply;
use crate::format::terminal;
use crate::system::process;

const TITLE: &str = "Claude Code";
const BELL: &str = "\x07";
/// Seconds. Claude waits for this hook.
const PATIENCE: u64 = 10;

/// Show a desktop notification, or else a terminal one, and ring the bell (Notification, Stop)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook notify")]
pub struct Notify {
    /// Run this instead; the text is in $CLAUDEGEN_MESSAGE
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    run: Option<String>,

    /// Give up on a command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = PATIENCE)]
    timeout: u64,
}

impl Notify {
    pub fn answer(&self, occasion: &Occasion) -> Result<Reply, HookError> {
        let project = occasion
            .root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let news = occasion
            .input
            .message
            .as_deref()
            .unwrap_or("Claude has finished");
        let message = terminal::excerpt(&format!("{project}: {news}"), 200);
        if let Some(command) = &self.run {
            Job::of(command, self.timeout)
                .output(occasion, &[("CLAUDEGEN_MESSAGE", message.as_ref())])?;
            return Ok(Reply::default());
        }
        let is_shown = occasion.rehearsal.is_none() && show_on_desktop(&message);
        let sequence = if is_shown {
            BELL.to_owned()
        } else {
            terminal_notification(&message) + BELL
        };
        Ok(Reply {
            terminal_sequence: Some(sequence),
            ..Reply::default()
        })
    }
}

fn show_on_desktop(message: &str) -> bool {
    const SCRIPT: &str =
        "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
    let (program, options) = if cfg!(target_os = "macos") {
        ("osascript", &["-e", SCRIPT][..])
    } else {
        ("notify-send", &["--"][..])
    };
    let mut command = Command::new(program);
    command.args(options).args([TITLE, message]);
    process::run(&mut command, b"", Duration::from_secs(PATIENCE))
        .is_ok_and(|finished| finished.succeeded())
}

/// Kitty has a sequence of its own. Most other terminals that can notify take OSC 9.
fn terminal_notification(message: &str) -> String {
    let opener = if env::var_os("KITTY_WINDOW_ID").is_some() {
        "99;;"
    } else {
        "9;"
    };
    format!("\x1b]{opener}{TITLE} in {message}{BELL}")
}
