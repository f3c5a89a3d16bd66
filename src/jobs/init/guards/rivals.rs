//! No installs with any manager but the one that a package's lock file or manifest names.

use indexmap::IndexSet;

use super::wanted::Wanted;
use crate::claude::facts::Tool;
use crate::format::glob;
use crate::runtime::guard::Action;
use crate::survey::{self, Ecosystem, Found, Manager, Package, Survey, is_within};

/// The tooling in a folder of one of these names says nothing of the rest of the project.
const ASIDES: [&str; 5] = ["docs", "doc", "website", "scripts", "tools"];
/// The folders of a guard that holds anywhere in the project, and nowhere else.
const EVERYWHERE: &str = "./**";
const ROOT_ALONE: &str = "./";
const MAX_FOLDERS: usize = 12;

/// One guard for each manager of a top package.
pub fn all(survey: &Survey<'_>) -> Vec<Wanted> {
    let mut guards: Vec<Wanted> = Vec::new();
    for top in survey.top_packages() {
        if let Some(own) = chosen_manager(top)
            && guards.iter().all(|it| it.name != name_of(own.value))
        {
            guards.extend(guard(top, own, survey));
        }
    }
    guards
}

fn name_of(manager: &Manager) -> String {
    format!("use-{}", manager.name)
}

fn is_pinned(manager: &Found<&Manager>) -> bool {
    manager.evidence.file.ends_with("package.json")
}

/// The package's manager, if it has rivals and the package has settled on it.
fn chosen_manager(top: &Package) -> Option<&Found<&'static Manager>> {
    let own = top.manager.as_ref()?;
    let has_rivals = matches!(top.ecosystem, Ecosystem::JavaScript | Ecosystem::Python);
    // Deno installs from npm too, so it is nobody's rival.
    if !has_rivals || own.value.name == "deno" || ASIDES.contains(&top.name()) {
        return None;
    }
    let mut locks = own.value.locks();
    let is_locked = locks.any(|name| survey::split(&own.evidence.file).1 == name);
    (is_pinned(own) || is_locked).then_some(own)
}

fn guard(top: &Package, own: &Found<&'static Manager>, survey: &Survey<'_>) -> Option<Wanted> {
    let manager = own.value;
    let mut guard = Wanted::new(&name_of(manager), String::new());
    // Any manager may still install a global tool, or the right manager.
    let mut exempt = match top.ecosystem {
        Ecosystem::Python => vec!["--user", manager.name],
        _ => vec!["-g", "--global", manager.name],
    };
    let mut names = Vec::new();
    let mut foreign = Vec::new();
    for rival in manager.rivals() {
        let mut folders = survey.folders_using(rival);
        let commands = || rival.adds.iter().chain(rival.installs);
        // Beside a pinned manager, a lock file that nothing uses is left over.
        if is_pinned(own) && commands().all(|line| survey.runs(line).is_none()) {
            folders.retain(|folder| *folder != top.folder);
        }
        // Only the root can be told from the folders below it.
        let is_inseparable = |folder: &String| match top.folder.as_str() {
            "" => folder.is_empty(),
            home => is_within(folder, home),
        };
        if rival.name == "deno" || folders.iter().any(is_inseparable) {
            continue;
        }
        if !folders.is_empty() {
            exempt.extend(rival.elsewhere);
        }
        foreign.append(&mut folders);
        names.push(rival.name);
        let install = survey::Command::new(&top.folder, format!("{} example", rival.adds.first()?));
        guard.stops.push((Tool::Bash, survey::chain([&install])));
        for command in commands() {
            guard.ban(Action::Run, command);
        }
    }
    if names.is_empty() {
        return None;
    }
    let add = manager.adds.first()?;
    let install = survey::Command::new(&top.folder, format!("{add} example"));
    guard.passes.push((Tool::Bash, survey::chain([&install])));
    guard.summary = format!("No installs with {}", names.join(", "));
    guard.evidence.push(own.evidence.clone());
    let limits = &mut guard.policy.limits;
    limits.directly = true;
    limits.folders = folders_of(manager, &foreign, survey);
    limits.without = exempt.into_iter().map(str::to_owned).collect();
    guard.policy.reason = Some(format!("This project uses {}.", manager.name));
    guard.policy.instead = Some(format!("`{add}` or `{}`", manager.installs.first()?));
    Some(guard)
}

/// The widest folders that hold the manager's packages, and none of the `foreign` ones.
fn folders_of(manager: &Manager, foreign: &[String], survey: &Survey<'_>) -> Vec<String> {
    if foreign.is_empty() {
        return vec![EVERYWHERE.to_owned()];
    }
    let is_clear = |folder: &&str| !foreign.iter().any(|it| is_within(it, folder));
    let mut folders = IndexSet::new();
    for package in survey.packages() {
        if package.manager_name() != Some(manager.name) {
            continue;
        }
        if package.folder.is_empty() {
            folders.insert(ROOT_ALONE.to_owned());
        } else if let Some(widest) = survey::upwards(&package.folder).filter(is_clear).last() {
            folders.insert(format!("./{}", glob::escape(widest)));
        }
    }
    folders.into_iter().take(MAX_FOLDERS).collect()
}
