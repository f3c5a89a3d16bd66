//! Reducing the words between two joints to the one object that they name.

use super::{Parser, Slot};
use crate::brief::guards::object::{Object, concepts, is_name};
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun};
use crate::language::words::is_sign;

impl Parser {
    pub(super) fn close_stretch(&mut self) {
        let mut objects = std::mem::take(&mut self.objects);
        let words = std::mem::take(&mut self.words);
        let is_code = std::mem::take(&mut self.is_code);
        let has_word_after = std::mem::take(&mut self.has_word_after_object);
        let is_item = std::mem::take(&mut self.follows_conjunction);
        objects.retain(|object| match object {
            Object::Noun(noun) if TRAITS.contains(noun) => {
                self.deed.traits.push(*noun);
                false
            }
            _ => true,
        });
        if objects.len() > 1 {
            objects.retain(|object| *object != Object::Pronoun);
        }
        let is_spelt = objects.iter().any(|it| it.text().is_some());
        match (&objects[..], &words[..]) {
            // "Comments" and "functions" are no text to look for.
            ([], [])
                if is_code
                    && self.slot == Slot::Target
                    && self.deed.targets.is_empty()
                    && self.is_last =>
            {
                self.deed.is_unclear = true
            }
            ([], [])
                if is_code
                    && self.slot == Slot::Target
                    && !self.deed.verbs.is_empty()
                    && self.deed.targets.is_empty() =>
            {
                self.deed.strays += 1
            }
            (_, []) => {}
            ([], [word]) if is_code && !word.starts_with(is_sign) => {
                objects.push(Object::Code(word.clone()))
            }
            ([], _)
                if self.slot == Slot::Target
                    && !is_item
                    && (words.len() > 1
                        || !is_name(&words[0].to_lowercase())
                        || self.deed.verbs.is_empty() && !self.is_last
                        || !self.deed.targets.is_empty()) =>
            {
                self.deed.strays += 1
            }
            ([], [word]) if is_name(&word.to_lowercase()) => {
                objects.push(Object::Name(word.to_lowercase()))
            }
            ([], _) => self.deed.is_unclear = true,
            // "The scripts section of package.json" is less than the file.
            ([.., Object::Path(it) | Object::Command(it)], _)
                if has_word_after
                    && !it.contains(' ')
                    && !it.ends_with('/')
                    && words.iter().all(|it| it.is_ascii())
                    && self.deed.has(Marker::Not) =>
            {
                self.deed.is_unclear = true
            }
            ([Object::Path(_), ..], _)
                if self.deed.has(Marker::Of) && !words[0].starts_with(is_sign) =>
            {
                self.deed.is_unclear = true
            }
            _ if is_spelt || matches!(objects[..], [Object::Snippet(..)]) => {}
            _ => {
                let is_product = |word: &String| {
                    concepts(word).has_any(&[Concept::Service, Concept::Technology])
                };
                self.deed
                    .kinds
                    .extend(words.into_iter().filter(|it| !is_product(it)));
            }
        }
        if let Some(head) = self.head(objects) {
            self.deed.slot(self.slot).push(head);
            self.listed += 1;
        }
    }

    /// The object that a compound such as "Python test files" is about. A path in it is a place.
    pub(super) fn head(&mut self, mut objects: Vec<Object>) -> Option<Object> {
        let is_slight = |it: &Object| {
            matches!(
                it,
                Object::Noun(
                    Noun::Files
                        | Noun::Code
                        | Noun::Scripts
                        | Noun::Branch
                        | Noun::Project
                        | Noun::Web
                )
            )
        };
        if let [.., Object::Noun(Noun::Files), path @ Object::Path(_)] = &objects[..] {
            return Some(path.clone());
        }
        if let [Object::Command(program), noun @ Object::Noun(Noun::Branch)] = &objects[..]
            && !program.contains(' ')
        {
            return Some(noun.clone());
        }
        if objects.iter().any(|it| !is_slight(it)) {
            objects.retain(|it| !is_slight(it));
        }
        let last = objects.pop()?;
        let Some(before) = objects.pop() else {
            return Some(last);
        };
        Some(match (before, last) {
            (Object::Command(command), Object::Flag(flag)) => {
                Object::Command(format!("{command} {flag}"))
            }
            (Object::Command(command), other)
                if command.contains(' ') || other.text().is_some() =>
            {
                if other.text().is_some() || other.is(Noun::Root) {
                    self.deed.places.push(other);
                }
                Object::Command(command)
            }
            (path @ Object::Path(_), other) | (other, path @ Object::Path(_)) => {
                if self.slot != Slot::Target {
                    if matches!(other, Object::Type(_)) {
                        self.deed.slot(self.slot).push(other);
                    }
                    return Some(path);
                }
                match other {
                    Object::Path(_) => self.deed.targets.push(path),
                    _ => self.deed.places.push(path),
                }
                other
            }
            (message @ Object::Noun(Noun::Message | Noun::PullRequest), other)
            | (
                other @ (Object::Noun(Noun::Conventional) | Object::Snippet(..)),
                message @ Object::Noun(Noun::Message),
            ) => {
                self.deed.places.push(message);
                other
            }
            (
                spelt @ (Object::Code(_)
                | Object::Flag(_)
                | Object::Snippet(..)
                | Object::Domain(_)
                | Object::Branch(_)
                | Object::Name(_)),
                Object::Noun(_) | Object::Type(_),
            ) => spelt,
            (generated @ Object::Noun(Noun::Generated), Object::Noun(_)) => generated,
            (file_type @ Object::Type(_), Object::Noun(Noun::Docs)) => file_type,
            (file_type @ Object::Type(_), Object::Name(_)) => file_type,
            (_, last) => last,
        })
    }
}

const TRAITS: &[Noun] = &[
    Noun::Production,
    Noun::Force,
    Noun::Recursive,
    Noun::Interactive,
    Noun::Watch,
    Noun::Draft,
    Noun::Header,
    Noun::Superuser,
    Noun::Length,
];
