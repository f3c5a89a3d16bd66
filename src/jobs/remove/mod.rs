//! Taking one thing out of a setup, with all its parts.
//!
//! What claudegen recorded writing is reversed edit by edit. A thing that it has no record of, such as one
//! that came with a clone, is found by its name.

use std::path::PathBuf;

use crate::change::plan::{Edit, Part, Plan, Step, Thing};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{JsonFile, Setup};
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::system::disk;

/// Every thing of this name: those on record, and those in the setup.
pub fn find(name: &Name, recorded: &[Part], setup: &Setup) -> Vec<Thing> {
    let everything = Kind::ALL.into_iter().flat_map(|kind| {
        [Scope::Project, Scope::Local, Scope::User].map(|scope| Thing {
            kind,
            name: name.to_string(),
            scope,
        })
    });
    let exists = |thing: &Thing| {
        recorded.iter().any(|part| part.owner == *thing)
            || (thing.kind.has_scope(thing.scope) && !by_name(thing, setup).steps.is_empty())
    };
    everything.filter(exists).collect()
}

#[derive(Debug)]
pub struct Removal {
    pub plan: Plan,
    /// The files from which it would take something that claudegen has no record of writing.
    pub foreign: Vec<PathBuf>,
}

/// `own_parts` are the recorded parts that no other thing relies on, newest first.
pub fn plan(thing: &Thing, own_parts: &[&Part], setup: &Setup) -> Removal {
    let mut plan = by_name(thing, setup);
    let tests = setup
        .places
        .tests_of(thing.kind, &thing.name, thing.scope)
        .ok();
    let is_foreign = |step: &&Step| {
        let mut recorded = own_parts
            .iter()
            .filter(|part| part.path == step.path)
            .filter_map(|part| part.inverse.as_ref());
        match &step.edit {
            _ if Some(&step.path) == tests.as_ref() => false,
            Edit::Delete { bytes } => !recorded.any(|inverse| matches!(inverse, Edit::Delete { bytes: ours } | Edit::Rewrite { from: ours, .. } if ours == bytes)),
            _ => thing.kind == Kind::Mcp && recorded.next().is_none(),
        }
    };
    let foreign = plan
        .steps
        .iter()
        .filter(is_foreign)
        .map(|step| step.path.clone())
        .collect();
    let whole_files: Vec<_> = plan
        .steps
        .iter()
        .filter(|step| matches!(step.edit, Edit::Delete { .. }))
        .map(|step| step.path.clone())
        .collect();
    let recorded: Vec<_> = own_parts
        .iter()
        .filter(|part| !whole_files.contains(&part.path))
        .collect();
    plan.steps
        .retain(|step| recorded.iter().all(|part| part.path != step.path));
    for part in recorded {
        let mut with_part = plan.clone();
        part.inverse
            .iter()
            .for_each(|inverse| with_part.push(&part.path, inverse.clone()));
        // A part that has been taken out or reworded by hand is no longer ours to take.
        if with_part.preview(&setup.places).is_ok() {
            plan = with_part;
        }
    }
    Removal { plan, foreign }
}

fn by_name(thing: &Thing, setup: &Setup) -> Plan {
    let mut plan = Plan::new(format!("remove {} {}", thing.kind, thing.name));
    for file in own_files(thing, setup) {
        if let Ok(Some(bytes)) = setup.files.read(&file) {
            plan.delete(file, bytes);
        }
    }
    let mut remove_key =
        |file: &JsonFile, at: &[&str], is_ours: &dyn Fn(&serde_json::Value) -> bool| {
            if let Some(value) = file.at(at).map(|node| node.to_json()).filter(is_ours) {
                plan.edit_json(
                    &file.path,
                    JsonEdit::RemoveKey {
                        at: at.iter().map(ToString::to_string).collect(),
                        value,
                        prune: 0,
                    },
                );
            }
        };
    match thing.kind {
        Kind::Hook => plan.steps = super::new::hook::installed::whole_removal(thing, setup).steps,
        Kind::Mcp if thing.scope == Scope::Project => {
            let own = setup
                .servers()
                .iter()
                .filter(|file| *file.site.root == setup.places.root);
            own.for_each(|file| remove_key(file, &["mcpServers", &thing.name], &|_| true));
        }
        Kind::OutputStyle
            if own_files(thing, setup)
                .iter()
                .any(|file| setup.files.exists(file)) =>
        {
            let selecting = setup
                .settings()
                .iter()
                .filter(|file| thing.scope == Scope::User || file.scope != Scope::User);
            selecting.for_each(|file| {
                remove_key(file, &["outputStyle"], &|style| *style == *thing.name)
            });
        }
        _ => {}
    }
    plan
}

/// The files that hold nothing but this thing.
fn own_files(thing: &Thing, setup: &Setup) -> Vec<PathBuf> {
    let Ok(main) = setup.places.file_of(thing.kind, &thing.name, thing.scope) else {
        return Vec::new();
    };
    let tests = setup
        .places
        .tests_of(thing.kind, &thing.name, thing.scope)
        .ok();
    let mut files = match thing.kind {
        Kind::Skill => setup.files.walk(&main.with_file_name("")),
        Kind::Subagent => [main].into_iter().chain(tests).collect(),
        Kind::Rule | Kind::OutputStyle | Kind::Workflow => vec![main],
        Kind::Hook | Kind::Mcp | Kind::Memory => Vec::new(),
    };
    // What a link leads to is something else's.
    let Ok(folder) = setup.places.setup_folder(thing.scope) else {
        return files;
    };
    let real_folder =
        disk::real_path(&folder.join(thing.kind.folder().unwrap_or_default())).unwrap_or_default();
    files.retain(|file| {
        !file.is_symlink()
            && (thing.kind != Kind::Skill
                || disk::real_path(file)
                    .is_ok_and(|real| real.starts_with(real_folder.join(&thing.name))))
    });
    files
}
