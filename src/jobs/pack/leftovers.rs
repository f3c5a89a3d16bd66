//! Listing what no plugin can carry.

use rustc_hash::FxHashSet;

use super::bundle::Bundle;
use super::documents;
use crate::claude::client::permissions;
use crate::claude::facts::Scope;
use crate::claude::facts::files::{AGENTS_FILE, LOCAL_MEMORY_FILE, MEMORY_FILE, SETTINGS_FILE};
use crate::claude::project::{Layout, guards_file};
use crate::format::secrets;
use crate::jobs::share::{Reason, source};
use crate::runtime::guard::Policy;
use crate::system::privacy::is_personal;

const MEMORY_FILES: &[&str] = &[MEMORY_FILE, AGENTS_FILE, LOCAL_MEMORY_FILE];

pub(super) fn list(guards: &[Policy], bundle: &mut Bundle) {
    list_settings(guards, bundle);
    let setup = bundle.setup;
    let site = bundle.site;
    for rule in setup.rules() {
        bundle.leave(bundle.show(&rule.path), Reason::Rule);
    }
    let top = site.setup_folder();
    let memory =
        [&*site.root, &top].map(|folder| MEMORY_FILES.iter().map(|name| folder.join(name)));
    for path in memory.into_iter().flatten().filter(|path| path.exists()) {
        let why = if is_personal(&path) {
            Reason::Personal
        } else {
            Reason::Memory
        };
        bundle.leave(bundle.show(&path), why);
    }
    if site.layout == Layout::Config {
        return bundle.leave("any MCP servers in user scope", Reason::UserServers);
    }
    let is_listed = |name: &str| {
        [
            SETTINGS_FILE,
            guards_file::SHARED,
            "rules",
            "evals",
            "worktrees",
        ]
        .iter()
        .chain(MEMORY_FILES)
        .any(|it| *it == name)
    };
    let already: FxHashSet<_> = bundle.left_out.iter().map(|it| it.what.clone()).collect();
    let entries = setup.files.list(&top).into_iter().map(|entry| entry.path);
    for entry in entries.filter(|path| !source::is_litter(path)) {
        let name = entry.file_name().unwrap_or_default().to_string_lossy();
        if is_listed(&name) || documents::FOLDERS.contains(&&*name) {
            continue;
        }
        let mut rest = source::paths_at(&entry);
        let count = rest.len();
        rest.retain(|path| {
            path.strip_prefix(&top)
                .is_ok_and(|place| !bundle.files.contains_key(place))
        });
        // A folder that stays behind as a whole is listed once.
        if rest.len() == count && count > 1 {
            rest = vec![entry];
        }
        for path in rest {
            let what = bundle.show(&path);
            let why = if is_personal(&path) {
                Reason::Personal
            } else {
                Reason::Unreferenced
            };
            if !already.contains(&what) {
                bundle.leave(what, why);
            }
        }
    }
}

fn list_settings(guards: &[Policy], bundle: &mut Bundle) {
    for file in bundle
        .setup
        .settings()
        .iter()
        .filter(|file| file.scope != Scope::Local)
    {
        let backing: Vec<_> = guards
            .iter()
            .flat_map(|guard| guard.native_rules(file.scope).rules)
            .collect();
        for entry in permissions::entries(file) {
            let is_backed = backing
                .iter()
                .any(|(decision, rule)| *decision == entry.decision && rule == entry.text);
            let why = if is_backed {
                Reason::GuardedPermission
            } else {
                Reason::Permission
            };
            bundle.leave(
                format!(
                    "{} {}",
                    permissions::list_of(entry.decision),
                    secrets::mask(entry.text)
                ),
                why,
            );
        }
        let keys = |at: &[&str]| {
            file.at(at)
                .map_or(&[][..], |node| node.members())
                .iter()
                .map(|member| member.key.clone())
        };
        let others = keys(&["permissions"])
            .filter(|key| permissions::LISTS.iter().all(|(list, _)| list != key));
        let top_level =
            keys(&[]).filter(|key| !["hooks", "permissions", "$schema"].contains(&key.as_str()));
        for key in others
            .map(|key| format!("permissions.{key}"))
            .chain(top_level)
        {
            bundle.leave(
                format!("`{key}` in {}", bundle.show(&file.path)),
                Reason::Setting,
            );
        }
    }
}
