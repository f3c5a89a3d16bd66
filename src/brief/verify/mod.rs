//! Holding a brief, whoever made it, to two laws: nothing is dropped, and nothing is invented.

mod dropped;
mod invented;
#[cfg(test)]
mod tests;

use super::outline::Clauses;
use super::{Ability, Brief, Project, reach};
use crate::claude::facts::Kind;
use crate::format::lines;

/// Where a brief departs from its text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the instruction {0:?} is missing")]
    DroppedClause(String),
    #[error("the instruction {0:?} is listed as left out")]
    Excused(String),
    #[error("`{0}` is missing, or was changed")]
    DroppedCode(String),
    #[error("the number {0} is missing")]
    DroppedNumber(String),
    #[error("{0:?} has lost its negation")]
    DroppedNegation(String),
    #[error("`{0}` is forbidden, though the text orders it")]
    InventedNegation(String),
    #[error("`{0}` is neither in the text nor in the project")]
    InventedCode(String),
    #[error("the text rules out the ability `{0}`")]
    RuledOut(Ability),
}

impl Brief {
    /// Each way in which the brief departs from the text. It is sound if there is none.
    pub fn verify(&self, clauses: &Clauses, project: &dyn Project) -> Vec<Fault> {
        let clauses = &*clauses.as_kind(self.kind);
        let mut faults = Vec::new();
        let is_as_written = self.body.as_deref().map(str::trim) == Some(clauses.text.trim());
        if !is_as_written {
            faults.extend(dropped::faults(self, clauses));
        }
        faults.extend(invented::faults(self, clauses, project));
        for &ability in &self.abilities {
            if reach::is_ruled_out(clauses, ability) {
                faults.push(Fault::RuledOut(ability));
            }
        }
        faults.dedup();
        faults
    }

    /// What the body is made of. A finished body takes the place of the other parts.
    fn written_lines(&self) -> Vec<&str> {
        let parts = match &self.body {
            Some(body) => vec![body],
            None => {
                let listed = self.steps.iter().chain(&self.constraints);
                self.opening.iter().chain(listed).collect()
            }
        };
        let mut lines: Vec<_> = parts.into_iter().flat_map(|part| part.lines()).collect();
        if self.kind == Kind::Subagent {
            lines.extend(self.input.iter().chain(&self.report).map(String::as_str));
        }
        lines
    }

    /// The text with the examples back in place of their placeholders.
    fn with_examples(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for argument in &self.arguments {
            if let Some(example) = &argument.example {
                text = text.replace(&format!("<{}>", argument.name), example);
            }
        }
        text
    }
}

/// The text without backticks, and with one space between its words.
fn plain(text: &str) -> String {
    lines::flatten(&text.replace('`', ""))
}

/// Whether `part` stands in the text, and not only as a piece of a longer name, flag or number.
fn holds(text: &str, part: &str) -> bool {
    let is_glue = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices(part).any(|(start, _)| {
        let after = &text[start + part.len()..];
        let is_cut_before = part.starts_with(is_glue) && text[..start].ends_with(is_glue);
        let is_cut_after = part.ends_with(is_glue) && after.starts_with(is_glue);
        !is_cut_before && !is_cut_after
    })
}
