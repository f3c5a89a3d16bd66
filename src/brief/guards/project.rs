//! What a ban's words are resolved against.

use crate::claude::project::Setup;
use crate::format::glob;
use crate::survey::{Ecosystem, Survey};

pub struct Project<'a> {
    pub(super) survey: Survey<'a>,
    setup: &'a Setup,
}

impl<'a> Project<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        Self {
            survey: Survey::of(setup),
            setup,
        }
    }

    /// The names of its MCP servers.
    pub(super) fn servers(&self) -> Vec<String> {
        let files = self.setup.servers().iter();
        let lists = files.filter_map(|file| file.at(&["mcpServers"]));
        let members = lists.flat_map(|list| list.members());
        members.map(|member| member.key.clone()).collect()
    }

    /// Whether a file or folder has this name, at any depth. At the root it may be an ignored one.
    pub(super) fn has(&self, path: &str) -> bool {
        self.is_folder(path)
            || self.survey.exists(path)
            || !self.survey.files_named(path).is_empty()
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.setup.places.root.join(path).is_dir() || !self.survey.folders_named(path).is_empty()
    }

    pub(super) fn is_file(&self, path: &str) -> bool {
        self.setup.places.root.join(path).is_file()
    }

    /// A path as a guard takes it: a folder ends with a slash, and the tail of a path is completed.
    pub(super) fn locate(&self, typed: &str) -> String {
        let bare = typed.trim_end_matches('/');
        if glob::has_wildcard(typed) || typed.starts_with(['/', '~', '$']) {
            return typed.to_owned();
        }
        let mut path = typed.to_owned();
        let is_nested_folder = self.survey.folders_named(bare).len() == 1;
        if (bare.contains('/') || is_nested_folder) && !self.survey.exists(bare) {
            let mut found = self.survey.folders_named(bare);
            found.extend(self.survey.files_named(bare));
            match found[..] {
                [] => {}
                [one] => path = one.to_owned(),
                _ => path = format!("**/{typed}"),
            }
        }
        if !path.ends_with('/') && self.is_folder(bare) && !self.is_file(bare) {
            path.push('/');
        }
        path
    }

    pub(super) fn has_task(&self, name: &str) -> bool {
        !self.survey.tasks_named(name).is_empty()
    }

    pub(super) fn uses(&self, ecosystem: Ecosystem) -> bool {
        let mut packages = self.survey.packages().iter();
        packages.any(|package| package.ecosystem == ecosystem)
    }

    /// The rows of a table for its ecosystems, or all of them if it has none of those.
    pub(super) fn rows<T: Copy>(&self, table: &[(Ecosystem, T)]) -> Vec<T> {
        let has_any = table.iter().any(|(ecosystem, _)| self.uses(*ecosystem));
        let rows = table.iter().filter(|(it, _)| !has_any || self.uses(*it));
        rows.map(|(_, row)| *row).collect()
    }

    pub(super) fn main_branches(&self) -> Vec<String> {
        match self.survey.default_branch() {
            Some(found) => vec![found.value],
            None => vec!["main".to_owned(), "master".to_owned()],
        }
    }
}
