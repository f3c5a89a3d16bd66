//! Putting one entry into JSON text, or taking one out, in the file's own layout.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::format::tree::Node;
use crate::format::{Span, lines};

pub(super) fn pretty(value: &impl Serialize, indent: &str) -> String {
    let mut bytes = Vec::new();
    let mut writer =
        Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(indent.as_bytes()));
    // Only a map with keys that aren't strings can fail, and we have none.
    let _ = value.serialize(&mut writer);
    String::from_utf8(bytes).unwrap_or_default()
}

/// The spans of a list's items, or of a map's members with their keys.
fn entries(container: &Node) -> Vec<Span> {
    let members = container
        .members()
        .iter()
        .map(|member| member.key_span.start..member.node.span.end);
    members
        .chain(container.items().iter().map(|item| item.span.clone()))
        .collect()
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[lines::line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start().len()]
}

/// One level of the file's indentation.
fn indent_unit(text: &str) -> &str {
    for line in text.lines() {
        let content = line.trim_start_matches([' ', '\t']);
        if content.len() < line.len() && !content.trim().is_empty() {
            return &line[..line.len() - content.len()];
        }
    }
    "  "
}

/// `value` spread over lines, to start on a line that is indented by `indent`.
fn block(text: &str, value: &serde_json::Value, indent: &str) -> String {
    pretty(value, indent_unit(text)).replace('\n', &[lines::ending(text), indent].concat())
}

/// Adds a last entry to `container`: a member if there is a `key`, else an item. A pure insertion.
pub(super) fn insert(
    text: &str,
    container: &Node,
    key: Option<&str>,
    value: &serde_json::Value,
) -> String {
    let label = key
        .map(|key| format!("{}: ", serde_json::Value::from(key)))
        .unwrap_or_default();
    if let Some(last) = entries(container).pop() {
        return insert_after(text, &last, &label, [value]);
    }
    let newline = lines::ending(text);
    let outer = indent_at(text, container.span.start);
    let indent = [outer, indent_unit(text)].concat();
    let mut addition = format!("{newline}{indent}{label}{}", block(text, value, &indent));
    if !text[container.span.clone()].contains('\n') {
        addition.extend([newline, outer]);
    }
    let at = container.span.start + 1;
    lines::splice(text, at..at, &addition)
}

/// Adds entries after the one at `last`, each on a line of its own if that one is.
pub(super) fn insert_after<'a>(
    text: &str,
    last: &Span,
    label: &str,
    values: impl IntoIterator<Item = &'a serde_json::Value>,
) -> String {
    let indent = indent_at(text, last.start);
    let starts_a_line = lines::line_start(text, last.start) + indent.len() == last.start;
    let new_line = [lines::ending(text), indent].concat();
    let unit = indent_unit(text);
    let mut addition = String::new();
    for value in values {
        if starts_a_line {
            let block = pretty(value, unit).replace('\n', &new_line);
            addition.extend([",", &new_line, label, &block]);
        } else {
            addition.extend([", ", label, &value.to_string()]);
        }
    }
    lines::splice(text, last.end..last.end, &addition)
}

pub(super) fn replace(text: &str, node: &Node, value: &serde_json::Value) -> String {
    lines::splice(
        text,
        node.span.clone(),
        &block(text, value, indent_at(text, node.span.start)),
    )
}

/// Takes the entry at `index` out of `container`, with one comma.
pub(super) fn remove(text: &str, container: &Node, index: usize) -> String {
    let entries = entries(container);
    let span = match (index.checked_sub(1), entries.get(index + 1)) {
        (Some(previous), _) => entries[previous].end..entries[index].end,
        (None, Some(next)) => entries[index].start..next.start,
        (None, None) => container.span.start + 1..container.span.end - 1,
    };
    lines::splice(text, span, "")
}

/// Takes the entries at these indices out of `container`, as [`remove`] does with each.
pub(super) fn remove_all(text: &str, container: &Node, indices: &FxHashSet<usize>) -> String {
    let entries = entries(container);
    let Some(first_kept) = (0..entries.len()).find(|index| !indices.contains(index)) else {
        return lines::splice(text, container.span.start + 1..container.span.end - 1, "");
    };
    let mut kept = text[..entries[0].start].to_owned();
    let mut copied = entries[first_kept].start;
    for index in first_kept + 1..entries.len() {
        if indices.contains(&index) {
            kept.push_str(&text[copied..entries[index - 1].end]);
            copied = entries[index].end;
        }
    }
    kept + &text[copied..]
}
