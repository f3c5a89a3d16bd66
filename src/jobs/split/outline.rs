//! A Markdown file as topics: each heading with all that stands under it, subheadings included.

use pulldown_cmark::{Event, Tag};

use crate::brief;
use crate::format::{Span, markdown};

#[derive(Clone, Debug)]
pub struct Topic<'a> {
    pub title: &'a str,
    /// Whole lines, from the heading to the next one that is not under it.
    pub span: Span,
    pub text: &'a str,
    /// What stands between the heading and the first subheading.
    pub lead: &'a str,
    pub children: Vec<Topic<'a>>,
}

/// The topmost topics. The file's title is none, since all of the file stands under it.
pub fn topics(text: &str) -> Vec<Topic<'_>> {
    let sections = markdown::sections(text);
    let mut topics = nest(text, &sections[1..]);
    let is_title = topics.first().is_some_and(|first| {
        sections[1].level == 1
            && (topics.len() == 1 || first.lead.trim().is_empty() || !first.children.is_empty())
    });
    if is_title {
        let title = topics.remove(0);
        topics.splice(..0, title.children);
    }
    topics
}

fn nest<'a>(text: &'a str, sections: &[markdown::Section<'a>]) -> Vec<Topic<'a>> {
    let mut topics = Vec::new();
    let mut rest = sections;
    while let [first, later @ ..] = rest {
        let (under, after) =
            later.split_at(later.iter().take_while(|it| it.level > first.level).count());
        let span = first.span.start..under.last().unwrap_or(first).span.end;
        topics.push(Topic {
            title: first.title,
            text: &text[span.clone()],
            span,
            lead: &text[first.body.clone()],
            children: nest(text, under),
        });
        rest = after;
    }
    topics
}

impl<'a> Topic<'a> {
    /// Its own title and those of all the topics under it.
    pub fn titles(&self) -> Vec<&'a str> {
        [self.title]
            .into_iter()
            .chain(self.children.iter().flat_map(Self::titles))
            .collect()
    }

    /// The first line of each item of its numbered lists.
    pub fn steps(&self) -> Vec<&'a str> {
        let is_numbered = |line: &&str| line.starts_with(|c: char| c.is_ascii_digit());
        let items =
            markdown::events(self.text).filter(|(event, _)| *event == Event::Start(Tag::Item));
        items
            .filter_map(|(_, span)| self.text[span].trim_start().lines().next())
            .filter(is_numbered)
            .collect()
    }

    pub fn has_code(&self) -> bool {
        markdown::events(self.text)
            .any(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
    }
}

/// A title or a line as it reads: no markup, numbering or emoji.
pub fn plain(line: &str) -> String {
    markdown::plain(brief::list_item(line).unwrap_or(line))
}
