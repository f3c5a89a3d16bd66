//! Keeping links and imports working when their text changes place.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, LinkType, Parser, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use crate::claude::client::memory;
use crate::format::{Span, markdown};
use crate::system::disk;

/// Where the relative destination of each link, image and link definition is written, in order.
fn destinations(text: &str) -> Vec<Span> {
    if !text.contains("](") && !text.contains("]:") {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (event, span) in markdown::events(text) {
        if let Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) = event
            && link_type == LinkType::Inline
            && let Some(offset) = text[span.clone()].rfind("](")
        {
            found.push(destination_from(text, span.start + offset + "](".len()));
        }
    }
    let parser = Parser::new(text);
    for (_, definition) in parser.reference_definitions().iter() {
        if let Some(offset) = text[definition.span.clone()].find("]:") {
            let after = definition.span.start + offset + "]:".len();
            found.push(destination_from(text, after));
        }
    }
    found.retain(|span| is_relative(&text[span.clone()]));
    found.sort_by_key(|span| span.start);
    found
}

fn destination_from(text: &str, offset: usize) -> Span {
    let rest = text[offset..].trim_start();
    let (rest, length) = match rest.strip_prefix('<') {
        Some(inside) => (inside, inside.find('>')),
        None => (rest, rest.find([' ', ')', '\r', '\n'])),
    };
    let start = text.len() - rest.len();
    start..start + length.unwrap_or(rest.len())
}

fn is_relative(destination: &str) -> bool {
    let first = destination.split(['/', '#']).next().unwrap_or_default();
    !destination.is_empty() && !destination.starts_with('/') && !first.contains(':')
}

/// What `#links` call the text's headings.
pub fn anchors(text: &str) -> FxHashSet<String> {
    markdown::sections(text)
        .iter()
        .skip(1)
        .map(|section| anchor(section.title))
        .collect()
}

/// Only letters and digits are compared, since hosts differ on the rest.
fn anchor(title: &str) -> String {
    title
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// An import that leads to a file.
struct Import {
    span: Span,
    /// `None` if its path starts from the home folder or the root, and so holds anywhere.
    file: Option<PathBuf>,
}

fn imports(text: &str, source: &Source) -> Vec<Import> {
    let mut found = Vec::new();
    for import in markdown::imports(text) {
        let path = import.path.trim_end_matches(memory::SENTENCE_ENDS);
        let length = "@".len() + path.replace(' ', "\\ ").len();
        let span = import.span.start..import.span.start + length;
        let target = disk::normalise(&source.folder().join(path));
        if path.starts_with(['~', '/']) {
            found.push(Import { span, file: None });
        } else if target.is_file() {
            let file = Some(target);
            found.push(Import { span, file });
        }
    }
    found
}

/// Whether a link leads to no file.
pub fn has_broken(text: &str, source: &Source) -> bool {
    destinations(text).into_iter().any(|span| {
        let path = text[span].split('#').next().unwrap_or_default();
        !source.folder().join(path).exists()
    })
}

pub fn has_imports(text: &str, source: &Source) -> bool {
    !imports(text, source).is_empty()
}

/// Where a piece of a source's text is going.
pub struct Move<'a> {
    pub source: &'a Source,
    pub to: &'a Path,
    /// The file that each heading of the source ends up in, by its anchor.
    pub homes: &'a FxHashMap<String, PathBuf>,
}

impl Move<'_> {
    /// The text with each link leading from its new place to where it did.
    pub fn with_links(&self, text: &str) -> String {
        let own = anchors(text);
        let mut moved = String::new();
        let mut start = 0;
        for span in destinations(text) {
            moved.push_str(&text[start..span.start]);
            let destination = &text[span.clone()];
            let prefix = self.prefix(destination, &own);
            start = span.start;
            if !prefix.is_empty() && destination.starts_with("./") {
                start += "./".len();
            }
            moved.push_str(&prefix.replace(' ', "%20"));
        }
        moved + &text[start..]
    }

    /// What must come before a link's destination, in a text with the `own` anchors.
    fn prefix(&self, destination: &str, own: &FxHashSet<String>) -> String {
        let folder = self.to.parent().unwrap_or(self.to);
        let Some(name) = destination.strip_prefix('#').map(anchor) else {
            if folder == self.source.folder() {
                return String::new();
            }
            let back = disk::relative(folder, self.source.folder());
            return format!("{}/", back.trim_end_matches('/'));
        };
        let home = self.homes.get(&name).unwrap_or(&self.source.path);
        if own.contains(&name) || home == self.to {
            return String::new();
        }
        disk::relative(folder, home)
    }

    /// The text with each import as `spell` writes its file, and all else as `rest` writes it.
    pub fn with_imports(
        &self,
        text: &str,
        spell: impl Fn(&Path) -> String,
        rest: impl Fn(&str) -> String,
    ) -> String {
        let mut moved = String::new();
        let mut start = 0;
        for Import { span, file } in imports(text, self.source) {
            moved.push_str(&rest(&text[start..span.start]));
            start = span.end;
            match file {
                Some(file) => moved.push_str(&spell(&file)),
                None => moved.push_str(&text[span]),
            }
        }
        moved + &rest(&text[start..])
    }
}
