//! What a heading says about when its section is needed.

use super::outline;
use crate::format::name::Name;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::{Heading, Occasion, Statement};
use crate::language::tasks::glossary;
use crate::language::words;
use crate::language::writing::Tongue;

const NAME_WORDS: usize = 4;
/// What follows one of these only remarks on the title.
const ASIDES: [&str; 4] = ["(", "（", "—", " - "];

#[derive(Clone, Debug)]
pub struct Title {
    /// As it reads: no markup, numbering or emoji.
    pub text: String,
    pub occasion: Option<Occasion>,
    /// The lists of [`Heading`] that it has a phrase of.
    lists: Vec<Heading>,
    /// Whether it has a word of this project's own, as "Audio pipeline" does and "Key files" not.
    pub is_specific: bool,
}

impl Title {
    pub fn read(written: &str) -> Self {
        // A word in code names a thing of the project, not the work.
        let parts: Vec<_> = written.split('`').step_by(2).collect();
        let prose = parts.join(" ");
        let text = outline::plain(written);
        let mut occasions = Occasion::ALL.iter().copied();
        // In "Layout (current state)", the brackets don't say what the section is for.
        let subject = without_aside(&prose);
        let mut lists = Heading::ALL.to_vec();
        lists.retain(|list| list.is_in(&prose));
        // A heading such as "Use the shared client" is itself a convention.
        let mut clauses = text.split(['-', '—', ':']);
        if clauses.any(|clause| Statement::Imperative.starts(clause) && clause.trim().contains(' '))
        {
            lists.push(Heading::Conduct);
        }
        Self {
            occasion: occasions.find(|occasion| occasion.is_in(subject)),
            lists,
            is_specific: has_own_word(without_aside(&text)),
            text,
        }
    }

    pub fn is(&self, list: Heading) -> bool {
        self.lists.contains(&list)
    }

    /// Whether it names neither an occasion nor a part of the project.
    pub fn is_general(&self) -> bool {
        self.occasion.is_none() && !self.is_specific
    }

    /// Whether any of its words is on one of our lists.
    pub fn is_familiar(&self) -> bool {
        self.occasion.is_some() || !self.lists.is_empty()
    }

    /// Without what it has in brackets or after a dash.
    pub fn subject(&self) -> &str {
        without_aside(&self.text)
    }

    /// From its first words, or from the English for them.
    pub fn name(&self, tongue: Tongue) -> Option<Name> {
        let subject = self.subject().to_lowercase();
        // In "Task 2: Add a service" it is the longer part that says what it is.
        let subject = subject.rsplit(':').max_by_key(|part| part.len())?;
        let mut kept = Vec::new();
        if subject.contains(words::is_sign) {
            kept = glossary::english_words(subject, tongue);
        }
        for text in [subject, &self.text.to_lowercase()] {
            if kept.is_empty() {
                kept = telling_words(text);
            }
        }
        kept.truncate(NAME_WORDS);
        Name::from_words(&kept.join(" "))
    }
}

fn telling_words(text: &str) -> Vec<String> {
    let words = words::words(text).map(|word| word.text);
    let telling = words.filter(|word| word.is_ascii() && !words::is_stop_word(word));
    telling.map(str::to_owned).collect()
}

fn without_aside(title: &str) -> &str {
    let starts = ASIDES.iter().filter_map(|mark| title.find(mark));
    let end = starts.filter(|start| *start > 0).min();
    title[..end.unwrap_or(title.len())].trim()
}

fn has_own_word(title: &str) -> bool {
    let mut is_listed = vec![false; title.len()];
    let headings = Heading::find_any(title).map(|(span, _)| span);
    for span in headings.chain(Occasion::find_any(title).map(|(span, _)| span)) {
        is_listed[span].fill(true);
    }
    let rest: String = title
        .char_indices()
        .map(|(offset, c)| if is_listed[offset] { ' ' } else { c })
        .collect();
    rest.split(|c: char| !c.is_alphabetic())
        .any(|word| word.chars().nth(1).is_some() && !words::is_stop_word(&word.to_lowercase()))
}
