//! Choosing the file for a memory line, so that no AGENTS.md is switched off.

use std::path::{Path, PathBuf};

use crate::client::memory::{Memory, Origin};
use crate::project::{Files, PlacesError, Setup};
use crate::spec::{Kind, Scope};
use crate::system::disk;
use crate::text::lines;

#[derive(Debug)]
pub struct Destination {
    pub file: PathBuf,
    pub care: Care,
}

/// What it takes to keep AGENTS.md files on, which the client reads only while there is no CLAUDE.md.
#[derive(Debug)]
pub enum Care {
    None,
    /// The new file imports these.
    Imports(Vec<PathBuf>),
    /// Those in subfolders can't be imported without loading always, so the line goes to a rule.
    AvoidsMemoryFile,
}

impl Destination {
    pub(super) fn of(setup: &Setup, scope: Scope) -> Result<Self, PlacesError> {
        let places = &setup.places;
        let file = places.file_of(Kind::Memory, "", scope)?;
        let has_text = |file: &Path| !lines::without_bom(&read(setup, file)).trim().is_empty();
        if scope == Scope::User || has_text(&file) || has_text(&places.file_of(Kind::Memory, "", Scope::Project)?) {
            return Ok(Self { file, care: Care::None });
        }
        // As teammates see it: this person's local file may have switched AGENTS.md off for them alone.
        let shared =
            Setup::discover(places, Files::overlaid([(places.file_of(Kind::Memory, "", Scope::Local)?, None)]));
        let loaded = Memory::everywhere(&shared).files.into_iter();
        let displaced: Vec<_> =
            loaded.filter(|file| matches!(file.origin, Origin::AgentsMd)).map(|file| file.path).collect();
        let is_in_subfolder = |file: &PathBuf| {
            file.strip_prefix(&places.root)
                .is_ok_and(|inside| inside.iter().filter(|part| *part != ".claude").count() > 1)
        };
        if displaced.iter().any(is_in_subfolder) {
            let name = if scope == Scope::Local { "memory.local" } else { "memory" };
            return Ok(Self { file: places.file_of(Kind::Rule, name, Scope::Project)?, care: Care::AvoidsMemoryFile });
        }
        Ok(Self { file, care: if displaced.is_empty() { Care::None } else { Care::Imports(displaced) } })
    }

    /// What the file must start with.
    pub(super) fn preamble(&self) -> String {
        let Care::Imports(files) = &self.care else { return String::new() };
        let folder = self.file.parent().unwrap_or(&self.file);
        files.iter().map(|file| format!("@{}\n", disk::relative(folder, file).replace(' ', "\\ "))).collect::<String>()
            + "\n"
    }
}

pub(super) fn read(setup: &Setup, file: &Path) -> String {
    setup.files.read_text(file).ok().flatten().unwrap_or_default()
}
