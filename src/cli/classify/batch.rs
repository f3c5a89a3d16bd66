//! `claudegen classify --batch`: one result a line, in order, as soon as the input allows.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use encoding_rs_io::DecodeReaderBytesBuilder;
use rayon::prelude::*;
use serde::Deserialize;

use super::json::Answer;
use crate::brief;
use crate::cli::failure::{Failure, Outcome};
use crate::format::lines;
use crate::system::disk::MAX_FILE_BYTES;

const BUFFER_BYTES: usize = 256 * 1024;

#[derive(Deserialize)]
struct Request {
    text: String,
}

pub fn run() -> Result<Outcome, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::misuse(
            "--batch reads JSON Lines from stdin, such as {\"text\": \"never read .env\"}",
        ));
    }
    let decoded = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .build(io::stdin());
    let mut input = BufReader::with_capacity(BUFFER_BYTES, decoded);
    let mut outcome = Outcome::Success;
    let mut read = 0;
    loop {
        let lines = lines_at_hand(&mut input, &mut read)?;
        let asked = lines
            .par_iter()
            .filter(|(_, line)| !line.trim_ascii().is_empty());
        let results: Vec<_> = asked
            .map(|(number, line)| answer(line).map_err(|error| fault(*number, &error)))
            .collect();
        if results.iter().any(Result::is_err) {
            outcome = Outcome::Findings;
        }
        let printed: String = results
            .iter()
            .flat_map(|(Ok(line) | Err(line))| [line, "\n"])
            .collect();
        // A reader that has gone away, like `head`, is no error.
        if lines.is_empty() || io::stdout().write_all(printed.as_bytes()).is_err() {
            return Ok(outcome);
        }
    }
}

/// The next line and any others that have already come, each with its number.
fn lines_at_hand(
    input: &mut BufReader<impl Read>,
    read: &mut usize,
) -> Result<Vec<(usize, Vec<u8>)>, Failure> {
    let mut lines = Vec::new();
    while lines.is_empty() || input.buffer().contains(&b'\n') {
        let mut line = Vec::new();
        let length = input.take(MAX_FILE_BYTES).read_until(b'\n', &mut line)?;
        if length == 0 {
            break;
        }
        *read += 1;
        if length as u64 == MAX_FILE_BYTES {
            return Err(Failure::refused(format!(
                "line {read} is longer than {} MB",
                MAX_FILE_BYTES >> 20
            )));
        }
        lines.push((*read, line));
    }
    Ok(lines)
}

fn answer(line: &[u8]) -> Result<String, Box<dyn std::error::Error>> {
    let request: Request =
        serde_json::from_str(lines::without_bom(str::from_utf8(line)?.trim_end()))?;
    let decision = brief::classify(&lines::tidy(&request.text));
    Ok(serde_json::to_string(&Answer::of(&decision))?)
}

/// A bad line gets a result too, so that results stay in step with their lines.
fn fault(line: usize, error: &impl std::fmt::Display) -> String {
    let error = format!("not a JSON object with a `text`: {error}");
    serde_json::json!({ "error": error, "line": line }).to_string()
}
