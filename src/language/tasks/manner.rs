//! Ways of replying that people ask for, each with a name and a label.

use std::sync::LazyLock;

use super::glossary;
use super::sheet::{self, Haystack, Section};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::writing::Tongue;
use crate::language::writing::english::leading_verb;

static MANNERS: LazyLock<Vec<Manner>> = LazyLock::new(|| {
    let sections = sheet::sections(include_str!("manners.txt"));
    let read = |section| Manner {
        readers: sheet::keys(&section, "reader"),
        wanted: sheet::keys(&section, "wanted"),
        unwanted: sheet::keys(&section, "unwanted"),
        section,
    };
    sections.into_iter().map(read).collect()
});

#[derive(Debug, PartialEq)]
pub struct Manner {
    section: Section,
    /// What people say of themselves when they need it.
    readers: Vec<String>,
    wanted: Vec<String>,
    /// What asks for this manner when it is ruled out.
    unwanted: Vec<String>,
}

impl Manner {
    /// The manner that one instruction asks for. The longest key decides.
    pub fn of(instruction: &str) -> Option<&'static Self> {
        let text = Haystack::of(instruction);
        let has = |key: &str, is_ruled_out: bool| {
            let start = text.find(key).map(|(start, _)| start);
            start.is_some_and(|it| TaskWord::Negation.is_in(text.before(it)) == is_ruled_out)
        };
        let found = MANNERS.iter().rev().filter_map(|manner| {
            let wanted = manner.wanted.iter().filter(|key| has(key, false));
            let unwanted = manner.unwanted.iter().filter(|key| has(key, true));
            Some((wanted.chain(unwanted).map(String::len).max()?, manner))
        });
        found.max_by_key(|(length, _)| *length).map(|(_, it)| it)
    }

    /// The manner that suits what the person says of themselves, anywhere in the text.
    pub fn for_reader(text: &str) -> Option<&'static Self> {
        let text = Haystack::of(text);
        MANNERS
            .iter()
            .find(|manner| manner.readers.iter().any(|key| text.find(key).is_some()))
    }

    /// English words for a manner that the file lacks.
    pub fn unlisted_words(instruction: &str, tongue: Tongue) -> Vec<String> {
        let mut words = glossary::english_words(instruction, tongue);
        if tongue != Tongue::English {
            words.retain(|word| word != "reply");
            words.truncate(1);
            words.push(
                if words.is_empty() {
                    "reply style"
                } else {
                    "style"
                }
                .to_owned(),
            );
        } else if TaskWord::Negation.starts(instruction) {
            words.retain(|word| !TaskWord::Negation.matches(word));
            words.insert(0, "no".to_owned());
        } else if words.len() > 2 && leading_verb(&words[0]).is_some() {
            words.remove(0);
        }
        words
    }

    pub fn name(&self) -> &'static str {
        self.section.name
    }

    pub fn label(&self, tongue: Tongue) -> Option<String> {
        self.section.wordings(tongue, "").into_iter().next()
    }
}
