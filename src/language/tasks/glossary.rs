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
        let spelling = folded(word.text);
        let is_foreign = tongue != Tongue::English;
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
        found.push(Gloss {
            english: (*english).to_owned(),
            is_verb: *is_verb,
            span: start..end,
        });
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
        && word.starts_with(|c: char| c.is_ascii_alphabetic() || word.ends_with('a'))
        && !is_stop_word(word)
        && !lists.iter().any(|list| list.matches(word))
}

/// The telling words of a phrase that says which files are meant: "go tests" for `_test.go`.
pub fn file_words(text: &str, tongue: Tongue) -> Vec<String> {
    let mut kinds = Vec::new();
    let mut places = Vec::new();
    for word in words(text) {
        let spelling = folded(word.text);
        let is_ending = text[..word.span.start].ends_with('.');
        match file_kind(&spelling) {
            Some(kind) if spelling.len() > 1 || is_ending => kinds.push(kind.to_owned()),
            // The names of some languages are small words too.
            _ if is_ending || ["go", "c", "r"].contains(&spelling.as_str()) => {
                kinds.insert(0, spelling)
            }
            _ => places.extend(english_words(word.text, tongue)),
        }
    }
    let is_language_first = kinds.len() > 1 || places.len() < 2;
    let mut all = Vec::new();
    let (first, second) = if is_language_first {
        (kinds, places)
    } else {
        (places, Vec::new())
    };
    for word in first.iter().chain(&second).flat_map(|it| it.split(' ')) {
        let is_known = all
            .iter()
            .any(|it: &String| it.trim_end_matches('s') == word.trim_end_matches('s'));
        if !is_known {
            all.push(word.to_owned());
        }
    }
    all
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
