//! Choosing the file for a memory line, so that no AGENTS.md is switched off.

use std::path::{Path, PathBuf};

use crate::project::{PlacesError, Setup};
use crate::spec::{Kind, Scope};
use crate::system::disk;
use crate::text::lines;

/// How far down to look for an AGENTS.md.
const MAX_DEPTH: usize = 6;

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
        if has_agents_file_below(&places.root) {
            let name = if scope == Scope::Local { "memory.local" } else { "memory" };
            return Ok(Self { file: places.file_of(Kind::Rule, name, Scope::Project)?, care: Care::AvoidsMemoryFile });
        }
        let folders = setup.sites.iter().filter(|site| site.scope == Scope::Project);
        let candidates = folders.flat_map(|site| ["AGENTS.md", ".claude/AGENTS.md"].map(|name| site.root.join(name)));
        let displaced: Vec<_> = candidates.filter(|file| setup.files.exists(file)).collect();
        Ok(Self { file, care: if displaced.is_empty() { Care::None } else { Care::Imports(displaced) } })
    }

    /// What the file must start with.
    pub(super) fn preamble(&self) -> String {
        let Care::Imports(files) = &self.care else { return String::new() };
        files.iter().map(|file| format!("@{}\n", self.path_to(file).replace(' ', "\\ "))).collect::<String>() + "\n"
    }

    fn path_to(&self, target: &Path) -> String {
        let mut climbs = self.file.ancestors().skip(1).enumerate();
        let relative = climbs
            .find_map(|(depth, folder)| Some("../".repeat(depth) + &disk::slashed(target.strip_prefix(folder).ok()?)));
        relative.unwrap_or_else(|| disk::slashed(target))
    }
}

pub(super) fn read(setup: &Setup, file: &Path) -> String {
    setup.files.read_text(file).ok().flatten().unwrap_or_default()
}

fn has_agents_file_below(root: &Path) -> bool {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.git_global(false)
        .require_git(false)
        .max_depth(Some(MAX_DEPTH))
        .filter_entry(|entry| entry.file_name() != "node_modules");
    walk.build().flatten().any(|entry| entry.depth() > 1 && entry.file_name() == "AGENTS.md")
}
