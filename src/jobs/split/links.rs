//! Keeping links and imports working when their text changes place.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, LinkType, Parser, Tag};

use super::Source;
use crate::claude::client::memory;
use crate::format::{Span, lines, markdown};
use crate::system::disk;

/// Where the destination of each link, image and link definition is written, unless it is a URL or starts at a root.
fn destinations(text: &str) -> Vec<Span> {
    if !text.contains("](") && !text.contains("]:") {
        return Vec::new();
    }
    let inline = markdown::events(text).filter_map(|(event, span)| match event {
        Event::Start(
            Tag::Link {
                link_type: LinkType::Inline,
                ..
            }
            | Tag::Image {
                link_type: LinkType::Inline,
                ..
            },
        ) => Some(span.start + text[span].rfind("](")? + "](".len()),
        _ => None,
    });
    let parser = Parser::new(text);
    let defined = parser.reference_definitions().iter();
    let defined = defined
        .filter_map(|(_, it)| Some(it.span.start + text[it.span.clone()].find("]:")? + "]:".len()));
    let written = |after: usize| {
        let rest = text[after..].trim_start();
        let (rest, ends): (_, &[char]) = rest
            .strip_prefix('<')
            .map_or((rest, &[' ', ')', '\r', '\n']), |it| (it, &['>']));
        let start = text.len() - rest.len();
        start..start + rest.find(ends).unwrap_or(rest.len())
    };
    let is_relative = |span: &Span| {
        let destination = &text[span.clone()];
        !destination.is_empty()
            && !destination.starts_with('/')
            && !destination
                .split(['/', '#'])
                .next()
                .is_some_and(|it| it.contains(':'))
    };
    let mut found: Vec<_> = inline
        .chain(defined)
        .map(written)
        .filter(is_relative)
        .collect();
    found.sort_by_key(|span| span.start);
    found
}

/// What `#links` call the text's headings.
pub fn anchors(text: &str) -> Vec<String> {
    markdown::sections(text)
        .iter()
        .skip(1)
        .map(|section| anchor(section.title))
        .collect()
}

pub fn anchors_used(text: &str) -> impl Iterator<Item = String> {
    destinations(text)
        .into_iter()
        .filter_map(|span| text[span].strip_prefix('#').map(anchor))
}

/// Only letters and digits are compared, since hosts differ on the rest.
fn anchor(title: &str) -> String {
    title
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}

/// The imports that lead to a file, with that file.
fn imports(text: &str, source: &Source) -> Vec<(Span, PathBuf)> {
    let live = markdown::imports(text).into_iter().filter_map(|import| {
        let path = import.path.trim_end_matches(memory::SENTENCE_ENDS);
        let target = disk::normalise(&source.folder().join(path));
        let is_anchored = path.starts_with(['~', '/']);
        let written =
            import.span.start..import.span.start + "@".len() + path.replace(' ', "\\ ").len();
        (is_anchored || target.is_file())
            .then(|| (written, if is_anchored { path.into() } else { target }))
    });
    live.collect()
}

/// The stretches of the text between its imports.
pub fn outside_imports<'a>(text: &'a str, source: &Source) -> impl Iterator<Item = &'a str> {
    let spans: Vec<_> = imports(text, source)
        .into_iter()
        .map(|(span, _)| span)
        .collect();
    let starts: Vec<_> = [0]
        .into_iter()
        .chain(spans.iter().map(|span| span.end))
        .collect();
    let ends = spans.into_iter().map(|span| span.start).chain([text.len()]);
    starts
        .into_iter()
        .zip(ends)
        .map(|(start, end)| &text[start..end])
}

pub fn depend_on_place(text: &str, source: &Source) -> bool {
    let own = anchors(text);
    let leads_out = |span: Span| {
        text[span]
            .strip_prefix('#')
            .is_none_or(|name| !own.contains(&anchor(name)))
    };
    destinations(text).into_iter().any(leads_out) || !imports(text, source).is_empty()
}

/// Whether a `[text][label]` and its definition would end up in different files.
pub fn cross(span: &Span, whole: &str) -> bool {
    if !whole.contains("]:") {
        return false;
    }
    let parser = Parser::new(whole);
    let definitions = parser.reference_definitions();
    markdown::events(whole).any(|(event, used)| match event {
        Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => definitions
            .get(&id)
            .is_some_and(|it| span.contains(&it.span.start) != span.contains(&used.start)),
        _ => false,
    })
}

/// Where a piece of a source's text is going.
pub struct Move<'a> {
    pub source: &'a Source,
    pub to: &'a Path,
    /// The file that each heading of the source ends up in, by its anchor.
    pub homes: &'a [(String, PathBuf)],
}

impl Move<'_> {
    pub fn with_links(&self, text: &str) -> String {
        let (folder, own) = (self.to.parent().unwrap_or(self.to), anchors(text));
        let prefix = |span: &Span| match text[span.clone()].strip_prefix('#').map(anchor) {
            Some(name) if own.contains(&name) => String::new(),
            Some(name) => {
                let moved = self
                    .homes
                    .iter()
                    .find(|(known, _)| *known == name)
                    .map(|(_, file)| file);
                let home = moved.unwrap_or(&self.source.path);
                if home == self.to {
                    String::new()
                } else {
                    disk::relative(folder, home)
                }
            }
            None if folder == self.source.folder() => String::new(),
            None => {
                disk::relative(folder, self.source.folder())
                    .trim_end_matches('/')
                    .to_owned()
                    + "/"
            }
        };
        let last_first = destinations(text).into_iter().rev();
        last_first.fold(text.to_owned(), |done, span| {
            lines::splice(
                &done,
                span.start..span.start,
                &prefix(&span).replace(' ', "%20"),
            )
        })
    }

    /// The text with each import as `spell` writes its file, and all else as `rest` writes it.
    pub fn with_imports(
        &self,
        text: &str,
        spell: impl Fn(&Path) -> String,
        rest: impl Fn(&str) -> String,
    ) -> String {
        let spelt = imports(text, self.source)
            .into_iter()
            .map(|(span, file)| match &text[span] {
                anchored if anchored.starts_with("@~") || anchored.starts_with("@/") => {
                    anchored.to_owned()
                }
                _ => spell(&file),
            });
        outside_imports(text, self.source)
            .zip(spelt.chain([String::new()]))
            .map(|(part, import)| rest(part) + &import)
            .collect()
    }
}
