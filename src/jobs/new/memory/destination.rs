//! Choosing the file for a memory line, so that no AGENTS.md is switched off.

use std::path::{Path, PathBuf};

use crate::claude::client::memory::{Memory, Origin};
use crate::claude::facts::files::{LOCAL_MEMORY_FILE, MEMORY_FILE, NESTED_MEMORY_FILE};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Files, PlacesError, Setup};
use crate::format::lines;
use crate::system::disk;

#[derive(Debug)]
pub struct Destination {
    pub file: PathBuf,
    pub care: Care,
}

/// What keeps AGENTS.md files on. The client reads them only while there is no CLAUDE.md.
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
        if scope == Scope::User
            || has_text(&file)
            || has_text(&places.file_of(Kind::Memory, "", Scope::Project)?)
        {
            return Ok(Self {
                file,
                care: Care::None,
            });
        }
        let displaced = agents_files(setup);
        let is_in_subfolder = |file: &PathBuf| {
            file.strip_prefix(&places.root)
                .is_ok_and(|inside| inside.iter().filter(|part| *part != ".claude").count() > 1)
        };
        if displaced.iter().any(is_in_subfolder) {
            let name = if scope == Scope::Local {
                "memory.local"
            } else {
                "memory"
            };
            return Ok(Self {
                file: places.file_of(Kind::Rule, name, Scope::Project)?,
                care: Care::AvoidsMemoryFile,
            });
        }
        Ok(Self {
            file,
            care: if displaced.is_empty() {
                Care::None
            } else {
                Care::Imports(displaced)
            },
        })
    }

    /// What the file must start with.
    pub(super) fn preamble(&self) -> String {
        let Care::Imports(files) = &self.care else {
            return String::new();
        };
        let folder = self.file.parent().unwrap_or(&self.file);
        files
            .iter()
            .map(|file| format!("@{}\n", disk::relative(folder, file).replace(' ', "\\ ")))
            .collect::<String>()
            + "\n"
    }
}

/// The AGENTS.md files that are on for teammates. This person's local file, or one above the
/// repository, may have switched them off on this machine alone.
fn agents_files(setup: &Setup) -> Vec<PathBuf> {
    let places = &setup.places;
    let top = places.git_root.as_ref().unwrap_or(&places.root);
    let names = [MEMORY_FILE, NESTED_MEMORY_FILE, LOCAL_MEMORY_FILE];
    let above = top
        .ancestors()
        .skip(1)
        .flat_map(|folder| names.map(|name| folder.join(name)));
    let loaded_without = |hidden: Vec<PathBuf>| {
        let files = Files::overlaid(hidden.into_iter().map(|file| (file, None)));
        let loaded = Memory::everywhere(&Setup::discover(places, files))
            .files
            .into_iter();
        loaded
            .filter(|file| matches!(file.origin, Origin::AgentsMd))
            .map(|file| file.path)
            .collect::<Vec<_>>()
    };
    let local = places.root.join(LOCAL_MEMORY_FILE);
    let here = loaded_without(vec![local.clone()]);
    let above: Vec<_> = above.filter(|file| setup.files.exists(file)).collect();
    if !here.is_empty() || above.is_empty() {
        return here;
    }
    loaded_without([above, vec![local]].concat())
        .into_iter()
        .filter(|file| file.starts_with(top))
        .collect()
}

pub(super) fn read(setup: &Setup, file: &Path) -> String {
    setup
        .files
        .read_text(file)
        .ok()
        .flatten()
        .unwrap_or_default()
}
