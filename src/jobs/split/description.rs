//! The name and description by which Claude finds a moved section again.

use unicode_segmentation::UnicodeSegmentation;

use super::headings::{self, Occasion};
use super::outline::{self, Topic};
use crate::format::name::Name;
use crate::format::{secrets, terminal};
use crate::language::words;

const NAME_WORDS: usize = 4;
/// A description is loaded in every session, so its details get this share of the section, up to a limit.
const DETAIL_SHARE: usize = 6;
const DETAIL_COLUMNS: usize = 200;
const ITEM_COLUMNS: usize = 60;

/// From the title's first words, if it has Latin ones.
pub fn name(title: &str) -> Option<Name> {
    let title = outline::plain(title);
    let title = title
        .split(['(', '（', '—'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    // In "Task 2: Add a service" it is the longer part that says what it is.
    let title = title
        .rsplit(':')
        .max_by_key(|part| part.len())
        .unwrap_or_default();
    let kept = words::words(title)
        .map(|word| word.text)
        .filter(|word| word.is_ascii() && !words::is_stop_word(word));
    Name::from_words(&kept.take(NAME_WORDS).collect::<Vec<_>>().join(" "))
}

/// The title, what the section covers, and when to use it.
pub fn of(topic: &Topic<'_>, parent: Option<&str>, occasion: Option<&Occasion>) -> String {
    let mut title = outline::plain(topic.title);
    // "Setup" alone doesn't say of what.
    if let Some(parent) =
        parent.filter(|parent| words::terms(&title).len() < 3 && !headings::is_everyday(parent))
    {
        title = format!("{title} ({})", outline::plain(parent));
    }
    let mut room = (topic.text.len() / DETAIL_SHARE).min(DETAIL_COLUMNS);
    let fits = |detail: &String| {
        room.checked_sub(terminal::width(detail))
            .inspect(|left| room = *left)
            .is_some()
    };
    let details: Vec<_> = details(topic).into_iter().take_while(fits).collect();
    let colon = if details.is_empty() { "" } else { ": " };
    let when = occasion.map_or(headings::FOR_ITS_TASK, |occasion| occasion.when);
    secrets::mask(&format!(
        "{title}{colon}{}. Use {when}.",
        details.join("; ")
    ))
}

/// Its subheadings, else its steps, else its statements: each as far as its first clause.
fn details(topic: &Topic<'_>) -> Vec<String> {
    let statements = || {
        outline::statements(topic.text)
            .into_iter()
            .map(|span| &topic.text[span])
            .collect()
    };
    let lists = [topic.titles().split_off(1), topic.steps()];
    let items: Vec<&str> = lists
        .into_iter()
        .find(|list| list.len() > 1)
        .unwrap_or_else(statements);
    let clause = |item: &str| {
        let plain = outline::plain(item);
        let sentence = plain.unicode_sentences().next().unwrap_or_default();
        let clauses = [": ", "：", " (", "（", " — ", " - ", "; "]
            .iter()
            .filter_map(|mark| sentence.find(mark));
        let clause = sentence[..clauses.min().unwrap_or(sentence.len())]
            .trim()
            .trim_end_matches(['.', '。']);
        (!clause.is_empty() && !clause.starts_with('|') && terminal::width(clause) <= ITEM_COLUMNS)
            .then(|| clause.to_owned())
    };
    items
        .into_iter()
        .filter_map(clause)
        .collect::<indexmap::IndexSet<_>>()
        .into_iter()
        .collect()
}
