//! What a project has settled: its migrations and its default branch.

use super::packages::is_in_sample;
use super::{Evidence, Found, Survey, entries};
use crate::format::glob;
use crate::program::options::listed;
use crate::system::git::Repository;

/// Names of folders of migrations, and the extensions of what is in one.
const FOLDERS: &str = "migrations, Migrations, db/migrate, alembic/versions, migrations/versions, \
    db/migration, db/changelog, drizzle";
const EXTENSIONS: &str = "sql py rb php cs ts js go java kt xml exs";

impl Survey<'_> {
    /// The folders of numbered or dated migrations, shallowest first.
    pub fn migration_folders(&self) -> Vec<&str> {
        let named = entries(FOLDERS).flat_map(|name| self.folders_named(name));
        let mut folders: Vec<_> = named
            .filter(|folder| !is_in_sample(folder) && !self.migrations_in(folder).is_empty())
            .collect();
        folders.sort_by_key(|folder| folder.matches('/').count());
        folders
    }

    /// The files of the migrations in a folder. A migration may be a folder of its own.
    pub fn migrations_in(&self, folder: &str) -> Vec<&str> {
        let is_migration = |file: &&str| {
            let inside = &file[folder.len() + 1..];
            let extension = inside.rsplit_once('.').map_or("", |(_, it)| it);
            let first = inside.split('/').next().unwrap_or(inside);
            let is_numbered = first.chars().take(8).any(|c| c.is_ascii_digit());
            is_numbered && listed(EXTENSIONS, extension)
        };
        let files = self.files_under(folder).iter().map(String::as_str);
        files.filter(is_migration).collect()
    }

    /// The branch that the remote calls its head, or else the one of a usual name.
    pub fn default_branch(&self) -> Option<Found<String>> {
        let value = Repository::holding(&self.places.root)?.default_branch()?;
        let evidence = Evidence::new(".git", format!("has `{value}` as its default branch"));
        Some(Found { value, evidence })
    }
}

/// The glob of a folder's migrations, in gitignore syntax, given one of them.
pub fn migration_glob(folder: &str, sample: &str) -> String {
    let is_numbered = sample[folder.len() + 1..].starts_with(|c: char| c.is_ascii_digit());
    let is_hashed = folder.ends_with("versions");
    let names = if is_numbered && !is_hashed {
        "[0-9]*"
    } else {
        "*[0-9]*"
    };
    format!("/{}/{names}", glob::escape(folder))
}
