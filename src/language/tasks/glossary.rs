//! English for the words of a text, to name it by.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::sheet::{self, Section};
use crate::format::Span;
use crate::language::fold::folded;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::words::{is_sign, is_stop_word, words};
use crate::language::writing::Tongue;

/// No entry without spaces is longer, in characters.
const LONGEST: usize = 8;

static SHEET: LazyLock<Vec<Section>> =
    LazyLock::new(|| sheet::sections(include_str!("glossary.txt")));

static ENTRIES: LazyLock<FxHashMap<String, (&str, bool)>> = LazyLock::new(|| {
    let mut entries = FxHashMap::default();
    for (section, is_verb) in [("nouns", false), ("verbs", true)] {
        for (english, row) in sheet::rows(&SHEET, section) {
            for word in row.split(' ') {
                entries.insert(folded(word), (*english, is_verb));
            }
        }
    }
    entries
});

#[derive(Clone, Debug, PartialEq)]
pub struct Gloss {
    pub english: String,
    pub is_verb: bool,
    pub span: Span,
}

/// The words that we know, and those in ASCII that say something, in order.
pub fn glosses(text: &str, tongue: Tongue) -> Vec<Gloss> {
    let mut found = Vec::new();
    for word in words(text) {
        if word.text.starts_with(is_sign) {
            push_unspaced(&mut found, text, word.span);
            continue;
        }
        if text[word.span.end..].starts_with("'t") || text[word.span.end..].starts_with("’t") {
            continue;
        }
        let spelling = folded(word.text);
        let is_foreign = tongue != Tongue::English && !tongue.is_unspaced();
        let entry = if is_foreign {
            ENTRIES.get(&spelling)
        } else {
            None
        };
        let (english, is_verb) = match entry {
            Some((english, is_verb)) => ((*english).to_owned(), *is_verb),
            None if is_telling(&spelling) => (spelling, false),
            None => continue,
        };
        let span = word.span;
        found.push(Gloss {
            english,
            is_verb,
            span,
        });
    }
    found
}

/// Takes the longest entry at each place.
fn push_unspaced(found: &mut Vec<Gloss>, text: &str, run: Span) {
    let mut start = run.start;
    while let Some(first) = text[start..run.end].chars().next() {
        let letters = text[start..run.end].char_indices().take(LONGEST);
        let ends = letters.map(|(offset, c)| start + offset + c.len_utf8());
        let entries = ends.filter_map(|end| Some((end, ENTRIES.get(&folded(&text[start..end]))?)));
        let Some((end, (english, is_verb))) = entries.last() else {
            start += first.len_utf8();
            continue;
        };
        // A lone character inside a word is no noun: 表 in 表示.
        let is_piece = !is_verb && end == start + first.len_utf8() && end < run.end;
        if !is_piece {
            found.push(Gloss {
                english: (*english).to_owned(),
                is_verb: *is_verb,
                span: start..end,
            });
        }
        start = end;
    }
}

/// The English for what a text is about. A lone character that can be a verb is mostly a piece of
/// some other word.
pub fn english_words(text: &str, tongue: Tongue) -> Vec<String> {
    let mut english = Vec::new();
    for gloss in glosses(text, tongue) {
        let is_doubtful = gloss.is_verb && text[gloss.span].chars().count() == 1;
        if !is_doubtful && !english.contains(&gloss.english) {
            english.push(gloss.english);
        }
    }
    english
}

/// "analysis" for "analyze", where a verb stands as a task's object.
pub fn as_noun(english: &str) -> &str {
    let row = sheet::rows(&SHEET, "as-nouns")
        .iter()
        .find(|row| row.0 == english);
    row.map_or(english, |row| row.1)
}

/// Whether a folded word is fit for a name.
pub fn is_telling(word: &str) -> bool {
    let lists = [
        TaskWord::Light,
        TaskWord::Definite,
        TaskWord::Indefinite,
        TaskWord::New,
        TaskWord::Preposition,
        TaskWord::Relative,
        TaskWord::Question,
        TaskWord::Afterthought,
    ];
    word.is_ascii()
        && word.len() > 1
        && (word.starts_with(|c: char| c.is_ascii_alphabetic()) || TaskWord::Trouble.matches(word))
        && !is_stop_word(word)
        && !lists.iter().any(|list| list.matches(word))
}

/// The telling words of a phrase that says which files are meant: "go tests" for `_test.go`.
pub fn file_words(text: &str, tongue: Tongue) -> Vec<String> {
    // "Posts in content/blog" are posts, and "anything in dsp/" is dsp.
    let link = TaskWord::Preposition.find(text).next();
    if let Some(link) = link.filter(|it| text[..it.start].ends_with(' ')) {
        let what = file_words(&text[..link.start], tongue);
        if what.len() > 1 {
            return what;
        }
        let place = file_words(&text[link.end..], tongue).pop();
        return distinct(place.into_iter().chain(what));
    }
    let mut kinds = Vec::new();
    let mut places = Vec::new();
    for word in words(text) {
        let spelling = folded(word.text);
        let before = &text[..word.span.start];
        let is_ending = before.ends_with('.') && !text[word.span.end..].starts_with('/');
        let has_stem = before
            .trim_end_matches('.')
            .ends_with(char::is_alphanumeric);
        match file_kind(&spelling) {
            _ if is_ending && has_stem && !places.is_empty() => {}
            Some(kind) if spelling.len() > 1 || is_ending => kinds.push(kind.to_owned()),
            // The names of some languages are small words too.
            _ if is_ending || ["go", "c", "r"].contains(&spelling.as_str()) => {
                kinds.insert(0, spelling)
            }
            _ => places.extend(english_words(word.text, tongue)),
        }
    }
    if places.len() + kinds.len() > 1 {
        places.retain(|it| !TaskWord::Everywhere.matches(it) || it == "app");
    }
    let (tests, languages): (Vec<_>, Vec<_>) = kinds.into_iter().partition(|it| it == "tests");
    distinct(
        languages
            .into_iter()
            .take(1)
            .chain(places.split_off(places.len().saturating_sub(2)))
            .chain(tests),
    )
}

fn distinct(phrases: impl Iterator<Item = String>) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for phrase in phrases {
        for word in phrase.split(' ') {
            if !all
                .iter()
                .any(|it| it.trim_end_matches('s') == word.trim_end_matches('s'))
            {
                all.push(word.to_owned());
            }
        }
    }
    all
}

/// The words of a start phrase, in which small ones count too: "ship it", "wrap up".
pub fn phrase_words(phrase: &str, tongue: Tongue) -> Vec<String> {
    if tongue != Tongue::English && !phrase.is_ascii() {
        return english_words(phrase, tongue);
    }
    let is_word = |word: &&str| {
        !word.contains(|c: char| c.is_ascii_digit())
            && !TaskWord::Article.matches(word)
            && *word != "the"
    };
    let own: Vec<_> = phrase.split(' ').filter(is_word).map(folded).collect();
    if own.len() > 3 || !phrase.is_ascii() {
        english_words(phrase, tongue)
    } else {
        own
    }
}

fn file_kind(word: &str) -> Option<&'static str> {
    let mut rows = sheet::rows(&SHEET, "files").iter();
    let (kind, _) = rows.find(|(_, endings)| endings.split(' ').any(|it| it == word))?;
    Some(kind)
}

/// The first kind of file that a text names: "shell scripts" for "sloppy shell scripts".
pub fn named_file_kind(text: &str) -> Option<&'static str> {
    let rows = sheet::rows(&SHEET, "files");
    words(text).find_map(|word| {
        let spelling = folded(word.text);
        let by_name = rows.iter().find(|(kind, _)| *kind == spelling);
        by_name
            .map(|row| row.0)
            .or(file_kind(&spelling).filter(|_| spelling.len() > 1))
    })
}
