//! A Markdown file as topics: each heading with all that stands under it, subheadings included.

use pulldown_cmark::Event;

use super::title::Title;
use crate::brief;
use crate::format::{Span, lines, markdown};

#[derive(Clone, Debug)]
pub struct Topic<'a> {
    /// The heading's words as they are written.
    pub heading: &'a str,
    pub title: Title,
    /// Whole lines, from the heading to the next one that is not under it.
    pub span: Span,
    pub text: &'a str,
    /// Where the line after the heading starts.
    pub lead_start: usize,
    /// What stands between the heading and the first subheading.
    pub lead: &'a str,
    pub children: Vec<Topic<'a>>,
}

/// The topmost topics. The file's title is none, since all of the file stands under it.
pub fn topics(text: &str) -> Vec<Topic<'_>> {
    let mut sections = markdown::sections(text);
    if let Some(last) = sections.last_mut() {
        leave_out_footer(last, text);
    }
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

/// What follows a rule in the last section closes the file, and belongs to no heading.
fn leave_out_footer(last: &mut markdown::Section<'_>, text: &str) {
    let events = markdown::events(&text[last.body.clone()]);
    if let Some((_, rule)) = events.filter(|(event, _)| *event == Event::Rule).last() {
        let start = lines::line_start(text, last.body.start + rule.start);
        last.span.end = start;
        last.body.end = start;
    }
}

fn nest<'a>(text: &'a str, sections: &[markdown::Section<'a>]) -> Vec<Topic<'a>> {
    let mut topics = Vec::new();
    let mut rest = sections;
    while let [first, later @ ..] = rest {
        let (under, after) =
            later.split_at(later.iter().take_while(|it| it.level > first.level).count());
        let span = first.span.start..under.last().unwrap_or(first).span.end;
        topics.push(Topic {
            heading: first.title,
            title: Title::read(first.title),
            text: &text[span.clone()],
            span,
            lead_start: first.body.start,
            lead: &text[first.body.clone()],
            children: nest(text, under),
        });
        rest = after;
    }
    topics
}

impl Topic<'_> {
    /// The bytes under its heading.
    pub fn size(&self) -> usize {
        self.span.end - self.lead_start
    }

    /// Its text without the blank lines and the rule that part it from the next topic.
    pub fn own_text(&self) -> &str {
        let text = self.text.trim_end();
        match markdown::events(text).last() {
            Some((Event::Rule, rule)) => text[..rule.start].trim_end(),
            _ => text,
        }
    }
}

/// A title or a line as it reads: no markup, numbering or emoji.
pub fn plain(line: &str) -> String {
    markdown::plain(brief::list_item(line).unwrap_or(line))
}
