//! The format of this module's files: `[sections]` of `key: value | value` rows.

use crate::language::fold::folded;
use crate::language::words::{is_unspaced, words};
use crate::language::writing::Tongue;

#[derive(Debug, Default, PartialEq)]
pub struct Section {
    pub name: &'static str,
    pub rows: Vec<(&'static str, &'static str)>,
}

pub fn sections(source: &'static str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for line in source.lines().filter(|line| !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            sections.push(Section {
                name: heading.trim_end_matches(']'),
                rows: Vec::new(),
            });
        } else if let (Some(section), Some(row)) = (sections.last_mut(), line.split_once(": ")) {
            section.rows.push(row);
        }
    }
    sections
}

/// The rows of the section with this name.
pub fn rows(sections: &'static [Section], name: &str) -> &'static [(&'static str, &'static str)] {
    let section = sections.iter().find(|section| section.name == name);
    section.map_or(&[], |section| &section.rows)
}

impl Section {
    pub fn values(&self, key: &str) -> impl Iterator<Item = &'static str> + use<> {
        let row = self.rows.iter().find(|(name, _)| *name == key);
        let values = row.map(|(_, values)| *values);
        values.into_iter().flat_map(|values| values.split(" | "))
    }

    /// The values of a language's row. `mark` follows the language in its key.
    pub fn wordings(&self, tongue: Tongue, mark: &str) -> Vec<String> {
        let language = tongue.code().split('-').next().unwrap_or_default();
        let values = self.values(&format!("{language}{mark}"));
        values.map(|value| in_script(value, tongue)).collect()
    }
}

/// A wording of ours as the language writes it. Our Chinese rows are in Traditional characters.
pub fn in_script(wording: &str, tongue: Tongue) -> String {
    if tongue != Tongue::SimplifiedChinese {
        return wording.to_owned();
    }
    let mut simplified = String::new();
    for c in wording.chars() {
        match c {
            '「' => simplified.push('“'),
            '」' => simplified.push('”'),
            _ if is_unspaced(c) => simplified += &folded(c.encode_utf8(&mut [0; 4])),
            _ => simplified.push(c),
        }
    }
    let pairs = super::verbs::mainland_words();
    let mut written = String::new();
    let mut rest = simplified.as_str();
    while let Some(first) = rest.chars().next() {
        let letter = &rest[..first.len_utf8()];
        let pair = pairs.iter().find(|(word, _)| rest.starts_with(word));
        let (read, replacement) = pair.copied().unwrap_or((letter, letter));
        written += replacement;
        rest = &rest[read.len()..];
    }
    written
}

/// A text in the form in which keys are looked for: folded words in the singular, each between
/// spaces.
pub struct Haystack(String);

impl Haystack {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::from(" ");
        for word in words(&folded(text)) {
            spaced += singular(word.text);
            spaced.push(' ');
        }
        Self(spaced)
    }

    /// Where a key, which is written in this same form, starts and ends.
    pub fn find(&self, key: &str) -> Option<(usize, usize)> {
        let is_edge = |inside: Option<char>, outside: Option<char>| {
            outside == Some(' ') || inside.is_some_and(is_unspaced)
        };
        self.0.match_indices(key).find_map(|(start, _)| {
            let end = start + key.len();
            let starts = is_edge(key.chars().next(), self.0[..start].chars().next_back());
            let ends = is_edge(key.chars().next_back(), self.0[end..].chars().next());
            (starts && ends).then_some((start, end))
        })
    }

    pub fn ends_with(&self, key: &str) -> bool {
        self.as_str().ends_with(key) && self.find(key).is_some()
    }

    pub fn before(&self, position: usize) -> &str {
        &self.0[..position]
    }

    pub fn as_str(&self) -> &str {
        self.0.trim()
    }
}

/// A word without its plural "s". It only has to be the same for a key and a text.
fn singular(word: &str) -> &str {
    if is_plural(word) {
        &word[..word.len() - 1]
    } else {
        word
    }
}

pub fn is_plural(word: &str) -> bool {
    let is_false_plural = ["ss", "us", "is", "'s"]
        .iter()
        .any(|end| word.ends_with(end));
    word.len() > 3 && word.ends_with('s') && !is_false_plural
}

/// A file's keys, in the form in which they are looked for.
pub fn keys(section: &Section, row: &str) -> Vec<String> {
    let keys = section.values(row).flat_map(|keys| keys.split(", "));
    keys.map(|key| Haystack::of(key).as_str().to_owned())
        .collect()
}
