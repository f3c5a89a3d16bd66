//! The calls of a skill or subagent that a body spells out.

use memchr::memmem;

use crate::check::rules::prelude::MOST_PLACES;
use crate::claude::facts::{Kind, Starter};
use crate::format::{Span, lines};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;

pub struct Spelt<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub span: Span,
}

/// Each `subagent_type: "name"`, `Skill(name)` and `skill: "name"` that is not warned against.
pub fn spelt_out(body: &str) -> Vec<Spelt<'_>> {
    let mut found = Vec::new();
    let ends = |mark: &'static str| {
        let starts = memmem::find_iter(body.as_bytes(), mark);
        starts
            .take(MOST_PLACES)
            .map(move |start| start + mark.len())
    };
    for end in ends(Starter::SUBAGENT.parameter) {
        found.extend(value_at(body, end, Kind::Subagent));
    }
    for end in ends("Skill") {
        let line = &body[end..lines::next_line_start(body, end)];
        let parameter = Starter::SKILL.parameter;
        let by_parameter = line
            .match_indices(parameter)
            .find_map(|(start, _)| value_at(body, end + start + parameter.len(), Kind::Skill));
        if by_parameter.is_some() {
            found.extend(by_parameter);
        } else if line.starts_with('(') {
            found.extend(name_at(body, end + 1, Kind::Skill));
        }
    }
    found.retain(|call| {
        let start = call.span.start;
        let is_sample = open_block(body, start).is_some_and(|it| it.starts_with("markdown"));
        !is_sample && !Call::Negation.is_in(line_around(body, start))
    });
    found
}

/// The fenced block that an offset is in, from its language up to there.
pub fn open_block(text: &str, offset: usize) -> Option<&str> {
    let before = &text[..offset];
    let is_open = before.matches("```").count() % 2 == 1;
    if is_open {
        before.rsplit("```").next()
    } else {
        None
    }
}

pub fn line_around(text: &str, offset: usize) -> &str {
    &text[lines::line_start(text, offset)..lines::next_line_start(text, offset)]
}

/// The name that is assigned to the parameter which ends here.
fn value_at(body: &str, end: usize, kind: Kind) -> Option<Spelt<'_>> {
    let rest = body[end..].trim_start_matches(['"', '`', '*', ' ']);
    let value = rest.strip_prefix([':', '='])?;
    name_at(body, body.len() - value.len(), kind)
}

fn name_at(body: &str, offset: usize, kind: Kind) -> Option<Spelt<'_>> {
    let rest = body[offset..].trim_start_matches(['"', '\'', '`', '*', ' ']);
    let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "-_:".contains(c));
    let name = &rest[..rest.len() - after.len()];
    let start = body.len() - rest.len();
    let is_whole = !name.is_empty() && !name.ends_with([':', '-']);
    is_whole.then(|| Spelt {
        kind,
        name,
        span: start..start + name.len(),
    })
}
