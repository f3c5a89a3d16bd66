//! Telling a finished file or checklist, which stays as written, from something typed in passing.

use super::Clauses;
use crate::brief::list_item;
use crate::format::Span;
use crate::language::roles::Role;

/// Fewer lines of a list than this are no checklist.
const SHORTEST_CHECKLIST: usize = 2;

pub struct Document {
    pub body: Span,
    /// The lines of chat before and after it.
    pub left_out: Vec<String>,
}

pub fn finished(clauses: &Clauses) -> Option<Document> {
    let text = &clauses.text;
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            lines.push(start..start + line.trim_end().len());
        }
        start += line.len();
    }
    let typed = |line: &Span| &text[line.clone()];
    let is_item = |line: &&Span| list_item(typed(line)).is_some();
    let is_laid_out = lines.len() > 1 && lines.iter().any(|line| has_layout(typed(line)));
    let is_checklist = lines.iter().filter(is_item).count() >= SHORTEST_CHECKLIST;
    let is_unread = clauses.list.len() == 1 && lines.len() > 1;
    let is_talk = |role: Role| role.is_chatter() || role == Role::Given;
    let mut prose = lines.iter().filter(|line| !is_item(line));
    let is_chatty = prose.any(|line| roles_in(clauses, line).any(is_talk));
    if !(is_laid_out || is_unread || (is_checklist && !is_chatty)) {
        return None;
    }

    let is_chat = |line: &&Span| {
        let is_plain = !has_layout(typed(line)) && !is_item(line);
        is_plain && roles_in(clauses, line).all(Role::is_left_out)
    };
    let first = lines.iter().find(|line| !is_chat(line))?;
    let last = lines.iter().rfind(|line| !is_chat(line))?;
    let body = first.start..last.end;
    let outside = lines.iter().filter(|line| !body.contains(&line.start));
    Some(Document {
        left_out: outside.map(|line| typed(line).to_owned()).collect(),
        body,
    })
}

/// Whether the line is a heading, a fence, a row of a table, or part of a nested list.
fn has_layout(line: &str) -> bool {
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let is_nested = line.starts_with([' ', '\t']) && list_item(line).is_some();
    let starts = ["```", "~~~", "|", "---"];
    is_heading || is_nested || starts.iter().any(|it| line.trim_start().starts_with(it))
}

fn roles_in<'a>(clauses: &'a Clauses, line: &'a Span) -> impl Iterator<Item = Role> + 'a {
    let first = clauses.list.partition_point(|it| it.span.end <= line.start);
    let onward = clauses.list[first..].iter();
    onward
        .take_while(|it| it.span.start < line.end)
        .map(|it| it.role)
}
