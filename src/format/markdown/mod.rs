//! The structure of Markdown files: sections, code and `@path` imports.

mod entry;
mod prose;

pub use entry::{Entry, entry_text};
pub use prose::{plain, statements};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Span, lines};

/// A heading and everything up to the next one, of any level.
#[derive(Clone, Debug, PartialEq)]
pub struct Section<'a> {
    /// From 1 to 6, or 0 for the text before the first heading.
    pub level: usize,
    pub title: &'a str,
    pub span: Span,
    pub body: Span,
}

/// Markdown events with their spans in `text`.
pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Span)> {
    let shift = lines::content_start(text);
    let parser = Parser::new_ext(
        lines::without_bom(text),
        Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
    );
    parser
        .into_offset_iter()
        .map(move |(event, span)| (event, span.start + shift..span.end + shift))
}

/// The sections in order, which together cover the text. The first has no heading and may be empty.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    let rest = lines::content_start(text)..text.len();
    let mut sections = vec![Section {
        level: 0,
        title: "",
        span: rest.clone(),
        body: rest,
    }];
    for (event, span) in events(text) {
        let Event::Start(Tag::Heading { level, .. }) = event else {
            continue;
        };
        let start = lines::line_start(text, span.start);
        if !text[start..span.start].trim().is_empty() {
            continue;
        }
        if let Some(previous) = sections.last_mut() {
            (previous.span.end, previous.body.end) = (start, start);
        }
        let title = text[span.clone()]
            .lines()
            .next()
            .unwrap_or_default()
            .trim()
            .trim_start_matches('#')
            .trim();
        let body = lines::next_line_start(text, span.end - 1)..text.len();
        sections.push(Section {
            level: level as usize,
            title,
            span: start..text.len(),
            body,
        });
    }
    sections
}

/// The spans of code blocks, inline code and HTML blocks, in order: where Claude Code looks for no
/// import.
pub fn code_spans(text: &str) -> Vec<Span> {
    let is_code = |event: &Event<'_>| {
        matches!(
            event,
            Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
        )
    };
    events(text)
        .filter(|(event, _)| is_code(event))
        .map(|(_, span)| span)
        .collect()
}

/// The start of a code fence or a comment that is never closed, and so would swallow whatever came
/// after the text.
pub fn unclosed_block(text: &str) -> Option<usize> {
    let probed = format!("{text}\n\nmore");
    let block = code_spans(&probed)
        .pop()
        .filter(|span| span.end == probed.len())?;
    Some(lines::line_start(text, block.start))
}

/// Whether `offset` lies in one of the ordered `spans`.
pub fn is_within(spans: &[Span], offset: usize) -> bool {
    spans
        .get(spans.partition_point(|span| span.end <= offset))
        .is_some_and(|span| span.contains(&offset))
}

/// An `@path` that Claude Code would try to load.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The path with `\ ` unescaped and any `#fragment` left off.
    pub path: String,
    /// From the `@` to the end of what was written.
    pub span: Span,
}

pub fn imports(text: &str) -> Vec<Import> {
    if !text.contains('@') {
        return Vec::new();
    }
    let code = code_spans(text);
    let import = |(start, _): (usize, &str)| {
        let before = lines::without_bom(&text[..start]).trim_end_matches(['*', '_', '[']);
        let rest = &text[start + 1..];
        let is_import = before.chars().next_back().is_none_or(char::is_whitespace)
            && rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "._-~/".contains(c))
            && !is_within(&code, start);
        let is_end = |&(offset, c): &(usize, char)| {
            c.is_whitespace() && !(c == ' ' && rest[..offset].ends_with('\\'))
        };
        let length = is_import.then(|| {
            rest.char_indices()
                .find(is_end)
                .map_or(rest.len(), |(offset, _)| offset)
        })?;
        let written = rest[..length].split("](").next()?.trim_end_matches('*');
        let path = written.split('#').next()?.replace("\\ ", " ");
        Some(Import {
            path,
            span: start..start + 1 + written.len(),
        })
    };
    text.match_indices('@').filter_map(import).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_comment_in_code_is_no_heading() {
        let titles: Vec<_> = sections("\u{feff}# A\r\n```sh\n# no\n```\nB\n-\n")
            .iter()
            .map(|s| (s.level, s.title))
            .collect();
        assert_eq!(titles, [(0, ""), (1, "A"), (2, "B")]);
    }

    #[test]
    fn imports_skip_code_and_addresses() {
        let found = imports("@a.md and **@b/c\\ d.md#x** but not `@e`, me@f.test or\n\n    @g\n");
        assert_eq!(
            found
                .iter()
                .map(|import| import.path.as_str())
                .collect::<Vec<_>>(),
            ["a.md", "b/c d.md"]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn sections_cover_the_text(text in "(# |畫|\n|\r\n|```|- |> |===|a| ){0,24}") {
            let sections = sections(&text);
            let whole: String = sections.iter().map(|it| &text[it.span.clone()]).collect();
            prop_assert_eq!(&whole, &text);
            prop_assert!(sections.iter().all(|it| text.get(it.body.clone()).is_some()));
        }
    }
}
