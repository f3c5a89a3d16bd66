//! Taking one thing out of a setup, with all its parts.
//!
//! What claudegen recorded writing is reversed edit by edit. A thing that it has no record of, such
//! as one that came with a clone, is found by its name.

mod by_name;

use std::path::PathBuf;

use crate::change::plan::{Edit, Fingerprint, Part, Plan, Thing};
use crate::change::{guard_handlers, ignores};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Places, Setup};
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::jobs::new::hook::store::{self, Occasion};

/// Every thing of this name: those on record, and those in the setup.
pub fn find(name: &Name, recorded: &[Part], setup: &Setup) -> Vec<Thing> {
    let mut things = Vec::new();
    for kind in Kind::ALL {
        for scope in [Scope::Project, Scope::Local, Scope::User] {
            let thing = Thing {
                kind,
                name: name.to_string(),
                scope,
            };
            if recorded.iter().any(|part| part.owner == thing)
                || (kind.has_scope(scope) && !by_name::removal(&thing, setup).steps.is_empty())
            {
                things.push(thing);
            }
        }
    }
    things
}

#[derive(Debug, Default)]
pub struct Removal {
    pub plan: Plan,
    /// The files from which it would take something that claudegen has no record of writing.
    pub foreign: Vec<PathBuf>,
    /// What goes only by force.
    pub doubtful: Vec<Doubtful>,
}

/// A part that may be the person's own work, and that the thing can be removed without.
#[derive(Debug)]
pub enum Doubtful {
    /// A permission rule that the guard would write, but that may have been there before it.
    Rule(String),
    /// A test file that is not as claudegen wrote it.
    Tests(PathBuf),
}

/// `own_parts` are the recorded parts that no other thing relies on, newest first.
pub fn plan(thing: &Thing, own_parts: &[&Part], setup: &Setup, force: bool) -> Removal {
    let places = &setup.places;
    let tests = places.tests_of(thing.kind, &thing.name, thing.scope).ok();
    let mut removal = Removal {
        plan: Plan::new(format!("remove {} {}", thing.kind, thing.name)),
        ..Removal::default()
    };
    let mut whole_files = Vec::new();
    for step in by_name::removal(thing, setup).steps {
        let mut recorded = own_parts.iter().filter(|part| part.path == step.path);
        let mut doubt = None;
        if let Edit::Delete { bytes } = &step.edit {
            whole_files.push(step.path.clone());
            let held = Some(bytes.fingerprint());
            let is_ours = recorded.any(|part| part.file == held);
            if !is_ours && Some(&step.path) == tests.as_ref() {
                doubt = Some(Doubtful::Tests(step.path.clone()));
            } else if !is_ours {
                removal.foreign.push(step.path.clone());
            }
        } else if matches!(step.edit, Edit::Yaml(_)) {
            // The guard goes as it stands now, and brings back none that it replaced.
            whole_files.push(step.path.clone());
        } else if recorded.next().is_some() {
            // The record says better what is ours in this file.
            continue;
        } else if thing.kind == Kind::Mcp {
            removal.foreign.push(step.path.clone());
        } else if let Some(rule) = rule_in(&step.edit) {
            doubt = Some(Doubtful::Rule(rule.to_owned()));
        }
        if doubt.is_none() || force {
            removal.plan.steps.push(step);
        }
        removal.doubtful.extend(doubt);
    }

    let mut parts = own_parts.to_vec();
    parts.retain(|part| !whole_files.contains(&part.path));
    // What an ignore list must keep depends on which other files stay.
    let (lists, others): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .partition(|part| ignores::is_list(&part.path));
    for part in others {
        take_out(part, &mut removal.plan, places);
    }
    if whole_files
        .iter()
        .any(|it| guard_handlers::is_guards_file(it))
    {
        store::settle(&mut removal.plan, setup, thing.scope, Occasion::Removing);
    }
    for part in lists {
        take_out(part, &mut removal.plan, places);
    }
    removal
}

/// A part that has been taken out or reworded by hand is no longer ours to take.
fn take_out(part: &Part, plan: &mut Plan, places: &Places) {
    let files = plan.preview(places).unwrap_or_default().files();
    let is_needed = |inverse| {
        ignores::would_expose(&part.path, inverse, &files)
            || guard_handlers::would_switch_off(&part.path, inverse, &files)
    };
    let mut with_part = plan.clone();
    match (&part.inverse, files.read(&part.path)) {
        (Some(inverse), _) if !is_needed(inverse) => {
            with_part.push(&part.path, inverse.clone());
        }
        (None, Ok(Some(bytes))) if part.file == Some(Fingerprint::of(&bytes)) => {
            with_part.delete(&part.path, bytes);
        }
        _ => return,
    }
    if with_part.preview(places).is_ok() {
        *plan = with_part;
    }
}

/// Keeps the permission rules that a plan would take out, unless claudegen recorded adding them.
pub fn spare_unrecorded_rules(plan: &mut Plan, recorded: &[Part]) {
    plan.steps.retain(|step| {
        let Some(rule) = rule_in(&step.edit) else {
            return true;
        };
        let mut in_file = recorded.iter().filter(|part| part.path == step.path);
        in_file.any(|part| part.inverse.as_ref().and_then(rule_in) == Some(rule))
    });
}

/// The permission rule that the edit takes out.
fn rule_in(edit: &Edit) -> Option<&str> {
    match edit {
        Edit::Json(JsonEdit::RemoveItem { at, value, .. }) if at.first()? == "permissions" => {
            value.as_str()
        }
        _ => None,
    }
}
