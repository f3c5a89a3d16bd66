//! The members of a map under one top-level key of a YAML file, found and edited line by line.
//!
//! Indentation alone says where a member ends, so a broken one hides none of the others.

use serde::{Deserialize, Serialize};

use super::tree::Node;
use super::{Span, lines, yaml};

const DEFAULT_INDENT: &str = "  ";
const TAB_WIDTH: usize = 8;

/// One member, as it stands in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub name: String,
    /// From the start of its first line to the end of its last, without that line's ending.
    pub span: Span,
}

impl Block {
    /// Its lines, moved to the margin and ended with `\n`: a YAML document of its own.
    pub fn text(&self, file: &str) -> String {
        let whole = &file[self.span.clone()];
        let margin = indentation(whole);
        let mut text = String::new();
        for line in whole.lines() {
            text.extend([line.strip_prefix(margin).unwrap_or(line), "\n"]);
        }
        text
    }
}

/// The members under the top-level key `section`, in file order.
pub fn blocks(text: &str, section: &str) -> Vec<Block> {
    let Some(heading) = heading(text, section) else {
        return Vec::new();
    };
    let mut blocks: Vec<Block> = Vec::new();
    let mut margin = None;
    let mut is_open = false;
    for (span, line) in lines::with_spans(text).filter(|(span, _)| span.start > heading.end) {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let width = width(indentation(line));
        if width == 0 {
            if key(line).is_some() {
                break;
            }
            // A stray line, such as a merge's conflict marker.
            is_open = false;
            continue;
        }
        let margin = *margin.get_or_insert(width);
        match blocks.last_mut() {
            Some(block) if is_open && width > margin => block.span.end = span.end,
            _ if width > margin => {}
            _ => {
                let name = key(content).unwrap_or(content).to_owned();
                blocks.push(Block { name, span });
                is_open = true;
            }
        }
    }
    blocks
}

/// The line that opens the section.
fn heading(text: &str, section: &str) -> Option<Span> {
    let (span, _) = lines::with_spans(text).find(|(_, line)| key(line) == Some(section))?;
    Some(span)
}

fn key(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let is_key = rest.is_empty() || rest.starts_with([' ', '\t']);
    is_key.then(|| key.trim_end().trim_matches(['"', '\'']))
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn width(indentation: &str) -> usize {
    let of = |c| if c == '\t' { TAB_WIDTH } else { 1 };
    indentation.chars().map(of).sum()
}

/// Adds, replaces or removes one member. The journal stores these, so their shape is a format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberEdit {
    pub section: String,
    pub name: String,
    /// What the member must still say, as [`Block::text`] gives it. With `None`, another member of
    /// this name is a conflict.
    pub from: Option<String>,
    /// `None` removes it.
    pub to: Option<String>,
    /// What a new file starts with, up to the section's own line.
    pub preamble: String,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MemberEditError {
    #[error("`{name}` is no longer what claudegen wrote")]
    Changed { name: String },
    #[error("`{section}:` must stand on a line of its own, with each name indented below it")]
    Layout { section: String },
}

/// The outcome of an edit that changed something.
#[derive(Debug, PartialEq)]
pub struct Edited {
    /// Empty if nothing but the preamble would be left.
    pub text: String,
    pub inverse: MemberEdit,
    pub overwrote: bool,
}

impl MemberEdit {
    /// Makes the edit, or returns `None` when the text already says as much.
    pub fn apply(&self, text: &str) -> Result<Option<Edited>, MemberEditError> {
        let blocks = blocks(text, &self.section);
        let block = blocks.iter().find(|block| block.name == self.name);
        let current = block.map(|block| block.text(text));
        if block.is_none() && self.is_out_of_reach(text) {
            return Err(self.layout_error());
        }
        if say_the_same(current.as_deref(), self.to.as_deref()) {
            return Ok(None);
        }
        let is_expected = say_the_same(current.as_deref(), self.from.as_deref());
        if !is_expected && self.from.is_some() {
            let name = self.name.clone();
            return Err(MemberEditError::Changed { name });
        }
        let edited = match (block, &self.to) {
            (Some(block), Some(member)) => {
                let margin = indentation(&text[block.span.clone()]);
                let member = indented(member, margin, lines::ending(text));
                lines::splice(text, block.span.clone(), &member)
            }
            (Some(block), None) => self.without(text, block, blocks.len() == 1),
            (None, Some(member)) => self.with(text, member, blocks.last()),
            (None, None) => return Ok(None),
        };
        if parse(text).is_some() && parse(&edited).is_none() {
            return Err(self.layout_error());
        }
        Ok(Some(Edited {
            text: edited,
            inverse: Self {
                from: self.to.clone(),
                to: current,
                ..self.clone()
            },
            overwrote: !is_expected,
        }))
    }

    /// Whether the member is there in a form that has no lines of its own, such as `{name: …}`.
    fn is_out_of_reach(&self, text: &str) -> bool {
        parse(text).is_some_and(|root| root.at(&[&self.section, &self.name]).is_some())
    }

    fn layout_error(&self) -> MemberEditError {
        let section = self.section.clone();
        MemberEditError::Layout { section }
    }

    fn blank_file(&self) -> String {
        format!("{}{}:\n", self.preamble, self.section)
    }

    fn with(&self, text: &str, member: &str, last: Option<&Block>) -> String {
        let ending = lines::ending(text);
        if let Some(last) = last {
            let margin = indentation(&text[last.span.clone()]);
            let added = [ending, ending, &indented(member, margin, ending)].concat();
            return lines::splice(text, last.span.end..last.span.end, &added);
        }
        let member = [ending, &indented(member, DEFAULT_INDENT, ending)].concat();
        if let Some(heading) = heading(text, &self.section) {
            return lines::splice(text, heading.end..heading.end, &member);
        }
        let content = lines::without_bom(text);
        let lead = match content {
            "" => &self.preamble,
            _ if content.ends_with('\n') => "",
            _ => ending,
        };
        [text, lead, &self.section, ":", &member, ending].concat()
    }

    /// One blank line that set the member apart goes with it.
    fn without(&self, text: &str, block: &Block, is_last: bool) -> String {
        let mut before = strip_last_ending(&text[..block.span.start]);
        let mut after = &text[block.span.end..];
        if before.ends_with('\n') {
            before = strip_last_ending(before);
        } else if !is_last
            && let Some(rest) = after.strip_prefix(lines::ending(text))
            && rest.starts_with(['\r', '\n'])
        {
            after = rest;
        }
        let rest = [before, after].concat();
        if lines::tidy(&rest) == lines::tidy(&self.blank_file()) {
            return String::new();
        }
        rest
    }
}

fn strip_last_ending(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

/// Without an ending after the last line.
fn indented(member: &str, margin: &str, ending: &str) -> String {
    let indent = |line: &str| match line {
        "" => String::new(),
        _ => [margin, line].concat(),
    };
    member.lines().map(indent).collect::<Vec<_>>().join(ending)
}

fn parse(text: &str) -> Option<Node> {
    yaml::from_str(lines::without_bom(text)).ok()
}

/// Whether two members hold the same values, whatever their comments and quotes.
pub fn say_the_same(a: Option<&str>, b: Option<&str>) -> bool {
    let value = |member: Option<&str>| Some(parse(member?)?.to_json());
    a == b || value(a).is_some_and(|it| Some(it) == value(b))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn adding(name: &str, value: &str) -> MemberEdit {
        MemberEdit {
            section: "all".into(),
            name: name.into(),
            from: None,
            to: Some(format!("{name}:\n  key: {value}\n")),
            preamble: "# Head\n".into(),
        }
    }

    fn applied(edit: &MemberEdit, text: &str) -> Edited {
        edit.apply(text).unwrap().unwrap()
    }

    #[test]
    fn a_file_comes_with_its_first_member_and_goes_with_its_last() {
        let first = applied(&adding("a", "1"), "");
        let second = applied(&adding("b", "2"), &first.text);
        let both = "# Head\nall:\n  a:\n    key: 1\n\n  b:\n    key: 2\n";
        assert_eq!(second.text, both);
        let rest = applied(&first.inverse, both).text;
        assert_eq!(rest, "# Head\nall:\n  b:\n    key: 2\n");
        assert_eq!(applied(&second.inverse, &rest).text, "");
    }

    #[test]
    fn another_value_is_a_conflict_and_a_changed_member_stays() {
        let text = "all:\n    a: {key: 1} # Mine\n";
        assert_eq!(adding("a", "1").apply(text), Ok(None));
        let replaced = applied(&adding("a", "2"), text);
        assert!(replaced.overwrote);
        assert_eq!(applied(&replaced.inverse, &replaced.text).text, text);
        assert_eq!(
            replaced.inverse.apply("all:\n  a: 3\n"),
            Err(MemberEditError::Changed { name: "a".into() })
        );
    }

    #[test]
    fn a_layout_that_an_edit_would_break_is_refused() {
        for text in ["all: {}\n", "all: {a: 2}\n", "all:\n- b\n", "{all: {}}\n"] {
            let result = adding("a", "1").apply(text);
            assert_eq!(result, Err(adding("a", "").layout_error()), "{text}");
        }
    }

    #[test]
    fn a_broken_member_or_a_conflict_marker_hides_no_other() {
        let text = "all:\n  a:\n    key: 'open\n<<<<<<< HEAD\n  b: 1\n=======\n  c: 2\nend: 1\n";
        let names: Vec<_> = blocks(text, "all").into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["a", "b", "c"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn adding_is_idempotent_and_its_inverse_restores_every_byte(
            text in concat!(
                "\u{feff}?(# c\n|\n){0,2}all:( # c)?\n",
                "((# c\n|  # c\n|\n){0,2}  [b-z]:( 1|\n    k: v( # c)?)\n){0,3}",
                "(# c\n|\n){0,2}(end: 1\n)?"
            ),
            is_crlf: bool,
            is_ended: bool,
        ) {
            let text = if is_ended { &text } else { text.trim_end() };
            let text = if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
            let edit = adding("a", "1");
            let added = applied(&edit, &text);
            prop_assert!(parse(&added.text).unwrap().at(&["all", "a", "key"]).is_some());
            prop_assert_eq!(edit.apply(&added.text), Ok(None));
            prop_assert_eq!(applied(&added.inverse, &added.text).text, text);
        }

        #[test]
        fn no_text_makes_it_panic(text in "(all:|a:|[ \t\r\n#'畫-]){0,16}") {
            if let Ok(Some(added)) = adding("a", "1").apply(&text) {
                let _ = added.inverse.apply(&added.text);
            }
        }
    }
}
