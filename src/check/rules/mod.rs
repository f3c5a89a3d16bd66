//! The rules, one a file, in a folder for each subject.

mod bodies;
mod fields;
mod globs;
mod intent;
mod plugins;
mod references;
mod hooks;
mod loading;
mod mcp;
mod permissions;
mod settings;
#[cfg(test)]
mod testing;
mod tool_names;

use super::rule::{Group, Rule};

/// What every rule's file needs.
mod prelude {
    pub(super) use crate::check::report::Source;
    pub(super) use crate::check::rule::{Group, file};
    pub(super) use crate::check::subject::{Role, Subject};
    pub(super) use crate::check::{Context, Fix, Report, Rule, Severity};
}

pub(super) const GROUPS: &[Group] = &[loading::GROUP, fields::GROUP, references::GROUP, bodies::GROUP, intent::GROUP, globs::GROUP, plugins::GROUP, settings::GROUP, permissions::GROUP, hooks::GROUP, mcp::GROUP];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules)
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}
