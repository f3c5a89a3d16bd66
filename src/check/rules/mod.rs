//! The rules, one a file, in a folder for each subject.

mod bodies;
mod fields;
mod globs;
mod hooks;
mod intent;
mod loading;
mod mcp;
mod memory;
mod permissions;
mod plugins;
mod references;
mod settings;
#[cfg(test)]
mod testing;
mod tool_names;

use super::rule::{Group, Rule};

/// What every rule's file needs.
mod prelude {
    pub(super) use crate::check::report::{MOST_PLACES, Source};
    pub(super) use crate::check::rule::{Group, file};
    pub(super) use crate::check::subject::{Role, Subject};
    pub(super) use crate::check::{Context, Fix, Report, Rule, Severity};
}

pub const GROUPS: &[Group] = &[
    loading::GROUP,
    fields::GROUP,
    references::GROUP,
    bodies::GROUP,
    intent::GROUP,
    globs::GROUP,
    memory::GROUP,
    plugins::GROUP,
    settings::GROUP,
    permissions::GROUP,
    hooks::GROUP,
    mcp::GROUP,
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules)
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
