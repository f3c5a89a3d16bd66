//! Rows that show a size as a number and a bar.

use crate::claude::project::Places;
use crate::cli::output::{self, BOLD, DIM, GOOD, paint};
use crate::format::terminal;
use crate::jobs::context::{Item, Load, Part, tokens};

const BAR_COLUMNS: usize = 12;
const NUMBER_COLUMNS: usize = 9;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn heading(title: &str) {
    output::result(format!("\n{}", paint(BOLD, title)));
}

/// A full bar stands for `most` tokens. A note that doesn't fit beside the label goes under it.
pub fn row(size: Option<usize>, most: usize, label: &str, note: Option<&str>) {
    let eighths = (size.unwrap_or(0) * BAR_COLUMNS * 8)
        .div_ceil(most.max(1))
        .min(BAR_COLUMNS * 8);
    let bar = format!(
        "{:BAR_COLUMNS$}",
        "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
    );
    let number = size.map_or("?".to_owned(), tokens::show);
    let mut line = format!(
        "{number:>NUMBER_COLUMNS$} {} {}",
        paint(GOOD, bar),
        terminal::clean(label)
    );
    if let Some(note) = note {
        let indent = " ".repeat(NUMBER_COLUMNS + BAR_COLUMNS + 4);
        let fits =
            indent.len() + terminal::width(label) + terminal::width(note) <= output::columns();
        let note = paint(DIM, note);
        line += &if fits {
            format!("  {note}")
        } else {
            format!("\n{}", output::wrap(&note, &indent, &indent))
        };
    }
    output::result(line);
}

pub fn item(item: &Item, most: usize, places: &Places) {
    row(
        item.tokens,
        most,
        &label(item, places),
        item.note.as_deref(),
    );
}

pub fn label(item: &Item, places: &Places) -> String {
    let path = places.show(&item.path);
    let name = item.name.as_deref().unwrap_or_default();
    match item.part {
        _ if item.load == Load::Never => path,
        Part::SkillDescription => format!("description of skill {name}"),
        Part::SubagentDescription => format!("description of subagent {name}"),
        Part::Mcp => format!("tools of server {name}"),
        _ => path,
    }
}

pub fn most<'a>(items: impl IntoIterator<Item = &'a Item>) -> usize {
    items
        .into_iter()
        .filter_map(|item| item.tokens)
        .max()
        .unwrap_or(0)
}
