//! What exists in every scope, whoever wrote it: `claudegen list`.

mod around;
mod existing;
mod hooks;
mod usage;
pub mod workflow;

use std::path::Path;

pub use around::subfolder_sites;
pub use existing::{Existing, Stored};
pub use hooks::ROOTS;
use rustc_hash::FxHashMap;
use serde::Serialize;
pub use usage::Usage;

use crate::change::plan::Part;
use crate::claude::client::listing::Listing;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{InstalledPlugin, Setup};
use crate::format::{lines, secrets};
use crate::jobs::context::{self, Load, tokens};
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
    /// The installed plugin that brings it, as `name@marketplace`.
    pub plugin: Option<String>,
}

/// Estimated tokens.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Cost {
    pub always: usize,
    pub on_use: usize,
}

#[derive(Debug, Serialize)]
pub struct Report {
    /// By plugin, scope, kind and name.
    pub items: Vec<Item>,
    /// False if older transcripts were left unread.
    pub history_complete: bool,
}

impl Report {
    /// `recorded` are the ledger's parts, which give memory lines their names.
    pub fn of(setup: &Setup, recorded: &[Part]) -> Self {
        let usage = Usage::read(&setup.places);
        let context = context::Report::of(setup);
        let mut things = Existing::all(setup);
        things.extend(Existing::lines(recorded, setup));
        let mut items = describe(things, setup, &context, &usage);
        for site in subfolder_sites(setup) {
            let own = Setup::of_sites(&setup.places, setup.files.clone(), vec![site]);
            items.extend(describe(Existing::skills(&own), &own, &context, &usage));
        }
        for plugin in InstalledPlugin::all(&setup.places, &setup.files) {
            items.extend(of_plugin(&plugin, setup, &usage));
        }
        items.sort_by_cached_key(|it| (it.plugin.clone(), it.scope, it.kind, it.name.clone()));
        Self {
            items,
            history_complete: usage.is_complete,
        }
    }
}

fn of_plugin(plugin: &InstalledPlugin, setup: &Setup, usage: &Usage) -> Vec<Item> {
    let own = around::plugin_setup(plugin, setup);
    let is_enabled = around::is_enabled(plugin, setup);
    let mut things = Existing::all(&own);
    // A plugin's instruction files are for those who work on it.
    things.retain(|it| !matches!(it.kind, Kind::Memory | Kind::Rule));
    let mut items = describe(things, &own, &context::Report::of(&own), usage);
    for item in &mut items {
        let server = format!("plugin_{}_{}", plugin.name(), item.name);
        item.name = format!("{}:{}", plugin.name(), item.name);
        let called = match item.kind {
            Kind::Mcp => &server,
            _ => &item.name,
        };
        item.last_used = usage.last(item.kind, called, plugin.scope);
        item.file = setup.places.show(&plugin.folder.join(&item.file));
        item.scope = plugin.scope;
        item.plugin = Some(plugin.id.clone());
        if !is_enabled {
            item.inactive = Some("its plugin is off".to_owned());
            item.tokens = None;
        }
    }
    items
}

fn describe(
    things: Vec<Existing<'_>>,
    setup: &Setup,
    context: &context::Report,
    usage: &Usage,
) -> Vec<Item> {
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

    let mut items = Vec::new();
    for thing in things {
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
        let tokens = match thing.stored {
            Stored::Lines(_) => Some(Cost {
                always: tokens::estimate(&summary),
                on_use: 0,
            }),
            _ => cost(parts),
        };
        items.push(Item {
            file: setup.places.show(&thing.path),
            form: thing.form(),
            summary: lines::flatten(&secrets::mask(&summary)),
            tokens,
            tests,
            last_used: usage.last(thing.kind, called, thing.scope),
            inactive: unloaded.and_then(|part| part.note.clone()),
            plugin: None,
            name: secrets::mask(&thing.name),
            kind: thing.kind,
            scope: thing.scope,
        });
    }
    items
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
