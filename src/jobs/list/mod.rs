//! What exists in every scope, whoever wrote it: `claudegen list`.

mod existing;
mod hooks;
mod usage;
pub mod workflow;

use std::path::Path;

pub use existing::{Existing, Stored};
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use usage::Usage;

use crate::claude::client::listing::Listing;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::{lines, secrets};
use crate::jobs::context::{self, Load};
use crate::jobs::test::hook;
use crate::jobs::test::trigger::Subject;

/// One thing, with no secret in its text.
#[derive(Debug, Serialize)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    pub scope: Scope,
    pub file: String,
    /// Finer than the kind: a command is a skill, and a guard is a hook.
    pub form: &'static str,
    pub summary: String,
    /// `None` if only running it would tell.
    pub tokens: Option<Cost>,
    /// How many cases it has. `None` for a kind that has no tests.
    pub tests: Option<usize>,
    /// The transcript's own timestamp.
    pub last_used: Option<String>,
    /// Why it never loads, if it doesn't.
    pub inactive: Option<String>,
}

/// Estimated tokens.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Cost {
    pub always: usize,
    pub on_use: usize,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// By scope, kind and name.
    pub items: Vec<Item>,
    /// False if older transcripts were left unread.
    pub history_complete: bool,
}

impl Report {
    pub fn of(setup: &Setup) -> Self {
        let context = context::Report::of(setup);
        let mut loads = FxHashMap::<&Path, Vec<_>>::default();
        for part in &context.items {
            loads.entry(&part.path).or_default().push(part);
        }
        let listing = Listing::of(setup);
        let subjects = Subject::all(setup, &listing);
        let subjects: FxHashMap<_, _> = subjects
            .iter()
            .filter_map(|subject| Some((subject.entry?.document.path.as_path(), subject)))
            .collect();
        let usage = Usage::read(&setup.places);

        let mut items = Vec::new();
        for thing in Existing::all(setup) {
            let parts = match thing.kind {
                Kind::Hook | Kind::Mcp => &[][..],
                _ => loads.get(&*thing.path).map_or(&[][..], Vec::as_slice),
            };
            let subject = subjects.get(&*thing.path);
            let entry = subject.and_then(|it| it.entry);
            let tests = match thing.kind {
                Kind::Hook => Some(hook_cases(&thing, setup)),
                _ => subject.map(|it| it.cases(setup).map_or(0, |cases| cases.len())),
            };
            let called = entry.map_or(&thing.name, |entry| &entry.name);
            let unloaded = parts.iter().find(|part| part.load == Load::Never);
            let summary = entry.map_or_else(|| thing.summary(setup), |it| it.text.clone());
            items.push(Item {
                file: setup.places.show(&thing.path),
                form: thing.form(),
                summary: lines::flatten(&secrets::mask(&summary)),
                tokens: cost(parts),
                tests,
                last_used: usage.last(thing.kind, called, thing.scope),
                inactive: unloaded.and_then(|part| part.note.clone()),
                name: secrets::mask(&thing.name),
                kind: thing.kind,
                scope: thing.scope,
            });
        }
        items.sort_by(|a, b| (a.scope, a.kind, &a.name).cmp(&(b.scope, b.kind, &b.name)));
        Self {
            items,
            history_complete: usage.is_complete,
        }
    }
}

fn cost(parts: &[&context::Item]) -> Option<Cost> {
    if parts.is_empty() {
        return None;
    }
    let mut cost = Cost::default();
    for part in parts {
        let tokens = part.tokens.unwrap_or_default();
        match part.load {
            Load::Always => cost.always += tokens,
            Load::WithFile | Load::OnTask | Load::OwnContext => cost.on_use += tokens,
            Load::Never => {}
        }
    }
    Some(cost)
}

fn hook_cases(thing: &Existing<'_>, setup: &Setup) -> usize {
    let file = setup.places.tests_of(Kind::Hook, &thing.name, thing.scope);
    let text = file.ok().and_then(|it| setup.files.read_text(&it).ok()?);
    let cases = text.and_then(|text| hook::file::parse(&text).ok());
    cases.map_or(0, |cases| cases.len())
}
