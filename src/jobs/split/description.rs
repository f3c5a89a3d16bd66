//! The name and description by which Claude finds a moved section again.

use indexmap::IndexSet;
use unicode_segmentation::UnicodeSegmentation;

use super::headings;
use super::outline::{self, Topic};
use crate::format::name::Name;
use crate::format::{markdown, secrets, terminal};
use crate::language::phrases::document::Occasion;
use crate::language::words;

const NAME_WORDS: usize = 4;
/// A title with fewer terms, such as "Setup", doesn't say of what.
const TELLING_TERMS: usize = 3;
/// A description is loaded in every session, so its details get this share of the section.
const DETAIL_SHARE: usize = 6;
const DETAIL_COLUMNS: usize = 200;
const ITEM_COLUMNS: usize = 60;
const CLAUSE_ENDS: [&str; 7] = [": ", "：", " (", "（", " — ", " - ", "; "];

/// From the title's first words, if it has Latin ones.
pub fn name(title: &str) -> Option<Name> {
    let title = outline::plain(title).to_lowercase();
    let title = title.split(['(', '（', '—']).next()?;
    // In "Task 2: Add a service" it is the longer part that says what it is.
    let title = title.rsplit(':').max_by_key(|part| part.len())?;
    let kept: Vec<_> = words::words(title)
        .map(|word| word.text)
        .filter(|word| word.is_ascii() && !words::is_stop_word(word))
        .take(NAME_WORDS)
        .collect();
    Name::from_words(&kept.join(" "))
}

/// The title, what the section covers, and when to use it.
pub fn of(topic: &Topic<'_>, parent: Option<&str>, occasion: Option<Occasion>) -> String {
    let mut subject = outline::plain(topic.title);
    if let Some(parent) = parent
        && words::terms(&subject).len() < TELLING_TERMS
        && !headings::is_everyday(parent)
    {
        subject = format!("{subject} ({})", outline::plain(parent));
    }

    let mut room = (topic.text.len() / DETAIL_SHARE).min(DETAIL_COLUMNS);
    let mut fitting = Vec::new();
    for detail in details(topic) {
        let Some(left) = room.checked_sub(terminal::width(&detail)) else {
            break;
        };
        room = left;
        fitting.push(detail);
    }
    if !fitting.is_empty() {
        subject = format!("{subject}: {}", fitting.join("; "));
    }
    let when = when(occasion.unwrap_or(Occasion::HowTo));
    secrets::mask(&format!("{subject}. Use {when}."))
}

/// How a description ends, in the words that people ask with.
fn when(occasion: Occasion) -> &'static str {
    match occasion {
        Occasion::Troubleshooting => "when something fails and you need the cause or the fix",
        Occasion::History => "when asked what was done or decided earlier, and why",
        Occasion::Incident => "when production is down or a change must be rolled back",
        Occasion::Release => "when asked to release, tag or publish a version",
        Occasion::Deploy => "when asked to deploy or ship, or how deployment works",
        Occasion::Backup => "when asked to back up or restore",
        Occasion::Onboarding => "when setting the project up on a new machine",
        Occasion::HowTo => "when a task calls for this",
        Occasion::Setup => "when installing or setting this up",
        Occasion::Migration => "when asked to write or run a migration",
        Occasion::Reference => "to look one of these up",
    }
}

/// Its subheadings, else its steps, else its statements: each as far as its first clause.
fn details(topic: &Topic<'_>) -> IndexSet<String> {
    let mut items = topic.titles().split_off(1);
    if items.len() < 2 {
        items = topic.steps();
    }
    if items.len() < 2 {
        let spans = markdown::statements(topic.text).into_iter();
        items = spans.map(|span| &topic.text[span]).collect();
    }
    items.into_iter().filter_map(first_clause).collect()
}

fn first_clause(item: &str) -> Option<String> {
    let plain = outline::plain(item);
    let sentence = plain.unicode_sentences().next()?;
    let ends = CLAUSE_ENDS.iter().filter_map(|mark| sentence.find(mark));
    let end = ends.min().unwrap_or(sentence.len());
    let clause = sentence[..end].trim().trim_end_matches(['.', '。']);
    if clause.is_empty() || clause.starts_with('|') || terminal::width(clause) > ITEM_COLUMNS {
        return None;
    }
    Some(clause.to_owned())
}
