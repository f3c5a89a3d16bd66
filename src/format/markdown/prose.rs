//! The prose of a Markdown file, apart from its code and markup.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::events;
use crate::format::{Span, lines};

/// Each paragraph and list item, without the lists and code inside it.
pub fn statements(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut open: Option<Span> = None;
    let mut in_prose = false;
    for (event, span) in events(text) {
        match event {
            Event::Start(Tag::Paragraph | Tag::Item) => {
                found.extend(open.take());
                in_prose = true;
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item)
            | Event::Start(
                Tag::List(_)
                | Tag::CodeBlock(_)
                | Tag::Heading { .. }
                | Tag::HtmlBlock
                | Tag::BlockQuote(_),
            ) => {
                found.extend(open.take());
                in_prose = false;
            }
            _ if in_prose => {
                let statement = open.get_or_insert(span.clone());
                statement.end = statement.end.max(span.end);
            }
            _ => {}
        }
    }
    found
}

/// A title or a sentence on one line, without markup, leading emoji or a closing mark.
pub fn plain(source: &str) -> String {
    let mut words = String::new();
    for (event, _) in events(source) {
        match event {
            Event::Text(text) | Event::Code(text) => words.push_str(&text),
            Event::SoftBreak | Event::HardBreak => words.push(' '),
            _ => {}
        }
    }
    let is_decoration = |c: char| c.is_whitespace() || (!c.is_ascii() && !c.is_alphanumeric());
    let words = words.trim_start_matches(is_decoration);
    lines::flatten(words.trim_end_matches([':', '：', '.', '。', ' ']))
}
