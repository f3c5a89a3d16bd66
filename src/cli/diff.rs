//! Showing what a plan does to each file.

use std::time::{Duration, Instant};

use anstyle::Style;
use similar::ChangeTag;
use similar::algorithms::{Capture, Compact, Replace, myers};

use super::output::{BAD, BOLD, DIM, DOUBT, GOOD, paint};
use crate::change::plan::{Change, Content, Status};
use crate::claude::project::Places;
use crate::format::{lines, secrets};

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
    let link = if change.target == change.path {
        String::new()
    } else {
        format!(" -> {}", places.show(&change.target))
    };
    format!(
        "{} {}",
        paint(style.bold(), format!("{status:>9}")),
        paint(BOLD, places.show(&change.path) + &link)
    )
}

/// The changed lines, with a little context and no secrets.
pub fn render(change: &Change) -> String {
    let text = |content: &Option<Content>| {
        let bytes = content.as_ref().map_or(&[][..], |content| &content.bytes.0);
        str::from_utf8(bytes)
            .ok()
            .map(|text| secrets::mask(lines::without_bom(text)))
    };
    let (Some(before), Some(after)) = (text(&change.before), text(&change.after)) else {
        return paint(DIM, "  (not text)") + "\n";
    };
    let [before, after] =
        [&before, &after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    // Naming the one algorithm keeps the others, half a megabyte, out of the binary.
    let (mut operations, deadline) = (
        Compact::new(Replace::new(Capture::new()), &before, &after),
        Instant::now() + PATIENCE,
    );
    let Ok(()) = myers::diff_deadline_raw(
        &mut operations,
        &before,
        0..before.len(),
        &after,
        0..after.len(),
        Some(deadline),
    );
    let hunk = |operations: &Vec<similar::DiffOp>| -> String {
        let changed = operations
            .iter()
            .flat_map(|operation| operation.iter_changes(&before, &after));
        changed
            .map(|line| {
                let (sign, style) = match line.tag() {
                    ChangeTag::Insert => ('+', GOOD),
                    ChangeTag::Delete => ('-', BAD),
                    ChangeTag::Equal => (' ', Style::new()),
                };
                paint(style, format!("{sign} {}", line.value()).trim_end()) + "\n"
            })
            .collect()
    };
    let hunks = similar::group_diff_ops(
        operations.into_inner().into_inner().into_ops(),
        CONTEXT_LINES,
    );
    hunks
        .iter()
        .map(hunk)
        .collect::<Vec<_>>()
        .join(&(paint(DIM, "  ...") + "\n"))
}
