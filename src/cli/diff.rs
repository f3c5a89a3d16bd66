//! Showing what a plan does to each file.

use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, TextDiff};

use super::output::{BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::change::plan::{Change, Content, Status};
use crate::claude::project::Places;
use crate::format::{encoding, lines, secrets};

const CONTEXT_LINES: usize = 2;
/// Past this, a huge file gets a coarser diff.
const PATIENCE: Duration = Duration::from_secs(1);

/// One word for the change, and the file.
pub fn status_line(change: &Change, status: Status, places: &Places) -> String {
    let style = match status {
        Status::Create => GOOD,
        Status::Update | Status::Delete => DOUBT,
        Status::Identical => DIM,
        Status::Conflict | Status::Outside => BAD,
    };
    let mut file = places.show(&change.path);
    if change.target != change.path {
        file += &format!(" -> {}", places.show(&change.target));
    }
    let word = paint(style.bold(), format!("{status:>9}"));
    format!("{word} {}", paint(BOLD, file))
}

/// The changed lines, with a little context and no secrets.
pub fn render(change: &Change) -> String {
    let (Some(before), Some(after)) = (shown_text(&change.before), shown_text(&change.after))
    else {
        return paint(DIM, "  (not text)") + "\n";
    };
    let diff = TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&before, &after);
    let mut hunks = Vec::new();
    for operations in diff.grouped_ops(CONTEXT_LINES) {
        let mut hunk = String::new();
        for line in operations.iter().flat_map(|it| diff.iter_changes(it)) {
            let (sign, style) = match line.tag() {
                ChangeTag::Insert => ('+', GOOD),
                ChangeTag::Delete => ('-', BAD),
                ChangeTag::Equal => (' ', Style::new()),
            };
            hunk += &paint(style, format!("{sign} {}", line.value()).trim_end());
            hunk.push('\n');
        }
        hunks.push(hunk);
    }
    hunks.join(&(paint(DIM, "  ...") + "\n"))
}

/// `None` for a binary file. A missing one has no lines.
fn shown_text(content: &Option<Content>) -> Option<String> {
    let Some(content) = content else {
        return Some(String::new());
    };
    if !content.bytes.is_text() {
        return None;
    }
    let text = encoding::decode_lossy(&content.bytes.0);
    Some(secrets::mask(lines::without_bom(&text)))
}
