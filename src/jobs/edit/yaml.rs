//! Changing one key of a YAML map in its text, so that comments, order and line endings stay.
//!
//! It goes by lines. Callers parse the result, and so catch a layout that it misreads.

use serde_json::Value;

use crate::format::frontmatter::{key_and_value, render_value};
use crate::format::tree::Node;
use crate::format::{Span, lines, yaml};

/// A map that fills `span` of the text, with its keys at `indent`.
pub struct Map<'a> {
    pub text: &'a str,
    pub span: Span,
    pub indent: &'a str,
}

struct Member<'a> {
    key: Span,
    /// From just after the colon to the end of the last line.
    value: Span,
    /// What stands before each item, if the value is a list with an item a line.
    bullet: Option<&'a str>,
}

impl<'a> Map<'a> {
    pub fn set(&self, key: &str, value: &Value) -> String {
        let Some(member) = self.member(key) else {
            let end = self.span.start + self.text[self.span.clone()].trim_end().len();
            let line = format!("{}{key}: {}", self.indent, render_value(value));
            if end == self.span.start {
                return self.splice(end..end, &format!("{line}\n"));
            }
            let end = self.line_end(end);
            return self.splice(end..end, &format!("\n{line}"));
        };
        let old = &self.text[member.value.clone()];
        let new = match (member.bullet, value.as_array()) {
            (Some(bullet), Some(items)) if !items.is_empty() => {
                let mut new = old.lines().next().unwrap_or_default().to_owned();
                for item in items {
                    new += &format!("\n{}", item_line(old, bullet, item));
                }
                new
            }
            _ => format!(" {}{}", render_value(value), trailing_comment(old)),
        };
        self.splice(member.value, &new)
    }

    /// Adds to a list with an item a line. `None` for a value of any other form.
    pub fn push(&self, key: &str, item: &Value) -> Option<String> {
        let member = self.member(key)?;
        let line = format!("\n{}{}", member.bullet?, render_value(item));
        Some(self.splice(member.value.end..member.value.end, &line))
    }

    pub fn remove(&self, key: &str) -> String {
        let Some(member) = self.member(key) else {
            return self.text.to_owned();
        };
        let start = lines::line_start(self.text, member.key.start);
        let end = lines::next_line_start(self.text, member.value.end);
        self.splice(start..end, "")
    }

    pub fn rename(&self, key: &str, new: &str) -> String {
        match self.member(key) {
            Some(member) => self.splice(member.key, &render_value(&new.into())),
            None => self.text.to_owned(),
        }
    }

    fn splice(&self, span: Span, new: &str) -> String {
        let new = new.replace('\n', lines::ending(self.text));
        lines::splice(self.text, span, &new)
    }

    fn line_end(&self, offset: usize) -> usize {
        let rest = &self.text[offset..];
        offset + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }

    /// The last with this key, which is the one that counts.
    fn member(&self, key: &str) -> Option<Member<'a>> {
        let mut found = None;
        let mut is_open = false;
        let mut is_block_text = false;
        for (span, line) in lines::with_spans(&self.text[self.span.clone()]) {
            let start = self.span.start + span.start + self.indent.len();
            let end = self.span.start + span.end;
            let own = line.strip_prefix(self.indent).unwrap_or_default();
            if let Some((name, value)) = key_and_value(own) {
                is_open = name == key;
                is_block_text = value.starts_with(['|', '>']);
                if is_open {
                    let colon = start + own.find(':')?;
                    found = Some(Member {
                        key: start..colon,
                        value: colon + 1..end,
                        bullet: None,
                    });
                }
                continue;
            }
            let content = own.trim_start();
            let is_comment = own.starts_with('#') || (content.starts_with('#') && !is_block_text);
            if is_open
                && !content.is_empty()
                && !is_comment
                && let Some(member) = &mut found
            {
                member.value.end = end;
                if !is_block_text && let Some(item) = content.strip_prefix("- ") {
                    member
                        .bullet
                        .get_or_insert(&line[..line.len() - item.len()]);
                }
            }
        }
        found
    }
}

fn parse(text: &str) -> Option<Value> {
    Some(yaml::from_str::<Node>(text).ok()?.to_json())
}

/// The line that already holds the item, with its comment, or else a new one.
fn item_line(list: &str, bullet: &str, item: &Value) -> String {
    let holds_it = |line: &&str| line.strip_prefix(bullet).and_then(parse).as_ref() == Some(item);
    match list.lines().find(holds_it) {
        Some(line) => line.to_owned(),
        None => format!("{bullet}{}", render_value(item)),
    }
}

/// The comment after a one-line value, with the space before it.
fn trailing_comment(value: &str) -> &str {
    let whole = parse(value);
    if whole.is_none() || value.contains('\n') {
        return "";
    }
    let mut heads = value
        .match_indices(" #")
        .map(|(at, _)| value[..at].trim_end());
    let head = heads.find(|head| parse(head) == whole);
    head.map_or("", |head| &value[head.len()..])
}
