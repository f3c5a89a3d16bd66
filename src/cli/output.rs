//! Printing: results to stdout, the rest to stderr. `NO_COLOR` and closed pipes are respected.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::adapter::strip_str;
use anstream::stream::{AsLockedWrite, RawStream};
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::format::{json, terminal};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
/// For what a person is meant to type.
pub const TYPED: Style = AnsiColor::Cyan.on_default();

const WIDEST: usize = 100;

static PRINTED_JSON: AtomicBool = AtomicBool::new(false);

/// Styled text, with anything in it that would act on the terminal spelt out.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", terminal::clean(&text.to_string()))
}

/// Prints a line of results. Clean or [`paint`] other people's text first.
pub fn result(line: impl Display) {
    print(std::io::stdout(), &format!("{line}\n"));
}

/// Prints a line that is not a result.
pub fn aside(line: impl Display) {
    print(std::io::stderr(), &format!("{line}\n"));
}

fn print(mut stream: impl RawStream + AsLockedWrite, text: &str) {
    // A reader that has gone away, like `head`, is no error.
    let _ = match AutoStream::choice(&stream) {
        // The stream would write each piece between two styles by itself.
        ColorChoice::Never => stream.write_all(strip_str(text).to_string().as_bytes()),
        choice => AutoStream::new(stream, choice).write_all(text.as_bytes()),
    };
}

pub fn json(value: &impl serde::Serialize) {
    PRINTED_JSON.store(true, Ordering::Relaxed);
    let _ = std::io::stdout().write_all(json::render(value).as_bytes());
}

pub fn has_printed_json() -> bool {
    PRINTED_JSON.load(Ordering::Relaxed)
}

pub fn note(message: &str) {
    labelled("note:", BOLD, message);
}

pub fn warning(message: &str) {
    labelled("warning:", DOUBT.bold(), message);
}

pub fn error(message: &str) {
    labelled("error:", BAD.bold(), message);
}

fn labelled(label: &str, style: Style, message: &str) {
    aside(wrap(
        &terminal::clean(message),
        &format!("{} ", paint(style, label)),
        "  ",
    ));
}

/// The terminal's width, else `COLUMNS`, or `None` when output is going to a program.
fn terminal_columns() -> Option<usize> {
    let measured =
        terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    measured
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .map(|columns| columns.clamp(40, WIDEST))
}

/// The columns that tables and bars may fill.
pub fn columns() -> usize {
    terminal_columns().unwrap_or(80)
}

/// Prose wrapped to the terminal. For a program it stays on its lines, so that it can be searched.
pub fn wrap(text: &str, first_indent: &str, later_indent: &str) -> String {
    let options = textwrap::Options::new(terminal_columns().unwrap_or(usize::MAX))
        .initial_indent(first_indent)
        .subsequent_indent(later_indent)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}
