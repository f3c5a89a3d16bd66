//! From a text as it was typed to the lines of a file: an opening, steps, constraints and a report.
//!
//! The person's words stay, tidied. Only frames, asides and joiners are left out.

mod arguments;
mod clauses;
mod code;
mod document;
mod doubt;
mod fragments;
mod items;
mod labels;
mod markers;
mod opening;
mod render;
mod repair;
#[cfg(test)]
mod tests;

pub use arguments::Argument;
pub use clauses::{Clause, Clauses};

use crate::claude::facts::Kind;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::writing;
use render::Renderer;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// What the whole job is, as a phrase: "flash the board", "a new endpoint".
    pub task: Option<String>,
    /// The situation that calls for it, without its "when": "CI is red".
    pub occasion: Option<String>,
    /// What the person says to start it, without quotes.
    pub start_phrases: Vec<String>,
    /// The files that it is about, as typed: "the frontend", "_test.go files".
    pub files: Vec<String>,
    pub arguments: Vec<Argument>,
    /// A text that was finished already. It is the whole body, and the lines below are empty.
    pub finished: Option<String>,
    /// The line before the steps. For a memory line, all of it.
    pub opening: Option<String>,
    pub steps: Vec<String>,
    /// Conventions, bans and facts.
    pub constraints: Vec<String>,
    /// What a subagent is to report.
    pub report: Vec<String>,
    /// The frames and asides, as typed.
    pub left_out: Vec<String>,
}

impl Outline {
    pub fn of(clauses: &Clauses, kind: Kind) -> Self {
        let found = match kind {
            Kind::Skill => arguments::find(clauses),
            _ => arguments::Found::default(),
        };
        let renderer = Renderer::new(clauses, kind, &found.slots);
        let first = |role: Role| clauses.list.iter().position(|it| it.role == role);
        let phrase = |index: usize| renderer.phrase(index..index + 1);
        let mut outline = Self {
            task: first(Role::Task).map(phrase),
            occasion: first(Role::Occasion).map(phrase),
            start_phrases: clauses.typed_as(Role::StartPhrase).map(unquoted).collect(),
            files: clauses.typed_as(Role::Files).map(str::to_owned).collect(),
            arguments: found.arguments,
            ..Self::default()
        };
        if let Some(document) = document::finished(clauses) {
            outline.finished = Some(renderer.with_placeholders(document.body));
            outline.left_out = document.left_out;
            return outline;
        }
        let chatter = [Role::Frame, Role::Aside].map(|role| clauses.typed_as(role));
        outline.left_out = chatter.into_iter().flatten().map(str::to_owned).collect();
        if kind == Kind::Memory {
            outline.opening = Some(renderer.running_text());
        } else {
            outline.sort_items(clauses, kind, &renderer);
        }
        outline
    }

    fn sort_items(&mut self, clauses: &Clauses, kind: Kind, renderer: &Renderer<'_>) {
        let has_steps = matches!(kind, Kind::Skill | Kind::Subagent);
        let items = items::group(clauses, kind);
        for (number, item) in items.iter().enumerate() {
            let is_label = clauses
                .marks_after(item.clauses.end - 1)
                .contains([':', '：'])
                && items.len() > 1;
            let is_heading = is_label || matches!(item.role, Role::Task | Role::Occasion);
            if number == 0 && has_steps && is_heading && !item.is_listed {
                let is_alone = items.len() == 1;
                self.opening = Some(opening::line(clauses, item, kind, is_alone, renderer));
                continue;
            }
            let lines = match item.role {
                _ if !has_steps => &mut self.constraints,
                Role::Report if kind == Kind::Subagent => &mut self.report,
                _ if item.is_numbered => &mut self.steps,
                Role::Step | Role::Report if !is_step(clauses, item) => &mut self.constraints,
                Role::Step | Role::Task | Role::Report => &mut self.steps,
                Role::Convention if is_amid_steps(clauses, &items, number) => &mut self.steps,
                _ => &mut self.constraints,
            };
            lines.push(renderer.sentence(item.clauses.clone(), has_steps));
        }
    }
}

/// Whether what the tagger took for a step is one, rather than a ban or a statement.
fn is_step(clauses: &Clauses, item: &items::Item) -> bool {
    let typed = clauses.typed(item.clauses.start);
    let second_word = typed.split_whitespace().nth(1).unwrap_or_default();
    let is_statement = Wording::Linking.is(second_word) && !Wording::Particle.is(second_word);
    let leads_up = clauses.list[item.clauses.start].role != item.role;
    leads_up || !(is_statement || negation::starts_with_negation(typed))
}

/// Whether the item's place may matter: it is an order between two steps, or follows a "then".
fn is_amid_steps(clauses: &Clauses, items: &[items::Item], number: usize) -> bool {
    let is_a_step = |at: Option<usize>| {
        let item = at.and_then(|at| items.get(at));
        item.is_some_and(|item| item.role == Role::Step)
    };
    let item = &items[number];
    let start = item.clauses.start;
    let is_amid = is_a_step(number.checked_sub(1))
        && is_a_step(Some(number + 1))
        && fragments::is_order(clauses.typed(start));
    let is_next = start > 0
        && clauses.list[start - 1].role == Role::Joiner
        && [Wording::Sequel, Wording::Ordinal]
            .iter()
            .any(|it| it.is(clauses.typed(start - 1)))
        && items[..number].iter().any(|it| it.role == Role::Step);
    (is_amid || is_next) && is_step(clauses, item)
}

fn unquoted(phrase: &str) -> String {
    let quotes = ['"', '\'', '“', '”', '‘', '’', '「', '」', '『', '』', '`'];
    writing::without_closing_marks(phrase.trim_matches(quotes)).to_owned()
}
