//! Finding a thing's parts by its name alone, which works where there is no record of them.

use std::path::PathBuf;

use serde_json::Value;

use crate::change::plan::{Plan, Thing};
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{JsonFile, Setup};
use crate::format::json::JsonEdit;
use crate::jobs::new::hook::installed;
use crate::system::disk;

/// The steps that take out all that seems to be a part of the thing.
pub(super) fn removal(thing: &Thing, setup: &Setup) -> Plan {
    if thing.kind == Kind::Hook {
        return installed::whole_removal(thing, setup);
    }
    let mut plan = Plan::default();
    for file in own_files(thing, setup) {
        if let Ok(Some(bytes)) = setup.files.read(&file) {
            plan.delete(file, bytes);
        }
    }
    match thing.kind {
        Kind::Mcp if thing.scope == Scope::Project => remove_server(thing, setup, &mut plan),
        Kind::OutputStyle if !plan.steps.is_empty() => deselect_style(thing, setup, &mut plan),
        _ => {}
    }
    plan
}

fn remove_server(thing: &Thing, setup: &Setup, plan: &mut Plan) {
    let at = [SERVERS_KEY, &thing.name];
    for file in setup.servers() {
        if *file.site.root == setup.places.root
            && let Some(server) = file.at(&at)
        {
            remove_key(file, &at, server.to_json(), plan);
        }
    }
}

fn deselect_style(thing: &Thing, setup: &Setup, plan: &mut Plan) {
    let at = ["outputStyle"];
    let name = Value::from(thing.name.as_str());
    for file in setup.settings() {
        let can_select_it = thing.scope == Scope::User || file.scope != Scope::User;
        if can_select_it && file.at(&at).is_some_and(|style| style.to_json() == name) {
            remove_key(file, &at, name.clone(), plan);
        }
    }
}

fn remove_key(file: &JsonFile, at: &[&str], value: Value, plan: &mut Plan) {
    let at = at.iter().map(ToString::to_string).collect();
    plan.edit_json(
        &file.path,
        JsonEdit::RemoveKey {
            at,
            value,
            prune: 0,
        },
    );
}

/// The files that hold nothing but this thing. What a link leads to is something else's.
fn own_files(thing: &Thing, setup: &Setup) -> Vec<PathBuf> {
    let places = &setup.places;
    let Ok(main) = places.file_of(thing.kind, &thing.name, thing.scope) else {
        return Vec::new();
    };
    let mut files = match thing.kind {
        Kind::Skill => skill_files(thing, setup),
        Kind::Subagent => {
            let tests = places.tests_of(thing.kind, &thing.name, thing.scope);
            [main].into_iter().chain(tests).collect()
        }
        Kind::Rule | Kind::OutputStyle | Kind::Workflow => vec![main],
        Kind::Hook | Kind::Mcp | Kind::Memory => Vec::new(),
    };
    files.retain(|file| !file.is_symlink());
    files
}

fn skill_files(thing: &Thing, setup: &Setup) -> Vec<PathBuf> {
    let Ok(top) = setup.places.setup_folder(thing.scope) else {
        return Vec::new();
    };
    let skills = top.join(thing.kind.folder().unwrap_or_default());
    let real_folder = disk::real_path(&skills)
        .unwrap_or_default()
        .join(&thing.name);
    let mut files = setup.files.walk(&skills.join(&thing.name));
    files.retain(|file| disk::real_path(file).is_ok_and(|real| real.starts_with(&real_folder)));
    files
}
