//! `claudegen classify`.

mod batch;
mod json;
pub mod verdict;

use std::io::{self, IsTerminal};

use super::failure::{Failure, Outcome};
use super::output;
use super::session::Session;
use crate::brief::{self, Brief, Decision};
use crate::format::{lines, secrets};
use crate::jobs::new::{self, Request, Text};
use crate::system::disk;

/// Say where something that you keep retyping belongs, and why
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen classify \"never edit data/*.json\"")]
pub struct Args {
    /// What you keep retyping; `-` or nothing reads it from stdin
    #[arg(value_name = "TEXT")]
    words: Vec<String>,

    /// Read JSON Lines that have a `text` from stdin, and print one JSON result a line
    #[arg(long, conflicts_with = "words")]
    batch: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    if args.batch {
        return batch::run();
    }
    let text = match args.words.join(" ") {
        text if text == "-" || (args.words.is_empty() && !io::stdin().is_terminal()) => {
            disk::read_stream(io::stdin())
                .map_err(|error| Failure::refused(format!("stdin: {error}")))?
        }
        text => text,
    };
    let text = lines::tidy(&text);
    if text.is_empty() {
        return Err(Failure::misuse(
            "there is no text to classify; try: claudegen classify \"never edit data/*.json\"",
        ));
    }
    let decision = brief::classify(&text);
    if session.is_json() {
        output::json(&json::Reading {
            answer: json::Answer::of(&decision),
            brief: brief_of(&decision, session),
        });
    } else if secrets::find(&text).is_empty() {
        output::result(verdict::answer(&text, &decision, || {
            brief_of(&decision, session)
        }));
    } else {
        let masked = secrets::mask(&text);
        output::result(verdict::answer(&masked, &brief::classify(&masked), || None));
    }
    Ok(Outcome::Success)
}

/// What `new` would write from, if the text belongs anywhere.
fn brief_of(decision: &Decision, session: &Session) -> Option<Brief> {
    let mut request = Request {
        classified: true,
        text: Some(Text::classified(decision.clone())),
        ..Request::new(decision.kind?)
    };
    request.digest_text();
    new::brief(&request, &session.setup()).ok()
}
