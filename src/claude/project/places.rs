//! Where the project and the user's own configuration are, and where each thing goes in them.

use std::io;
use std::path::{Path, PathBuf};

use super::guards_file;
use crate::claude::facts::files::{
    AGENTS_FILE, LOCAL_MEMORY_FILE, LOCAL_SETTINGS_FILE, MEMORY_FILE, SERVERS_FILE, SETTINGS_FILE,
    SKILL_FILE,
};
use crate::claude::facts::{Kind, Scope, plugin};
use crate::system::{disk, git, state};

/// How a folder arranges its setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Under `.claude/`.
    Project,
    /// At the top, with hooks in `hooks/hooks.json`.
    Plugin,
    /// At the top, like `~/.claude` or a repository that mirrors it.
    Config,
}

impl Layout {
    /// The file in the setup folder that holds a scope's hooks.
    pub(super) fn settings_name(self, scope: Scope) -> &'static str {
        match (scope, self) {
            (Scope::Local, _) => LOCAL_SETTINGS_FILE,
            (Scope::Project, Self::Plugin) => "hooks/hooks.json",
            _ => SETTINGS_FILE,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum PlacesError {
    #[error("can't work in {}: {source}", .folder.display())]
    NoFolder { folder: PathBuf, source: io::Error },
    #[error("user scope has no folder; set HOME or CLAUDE_CONFIG_DIR")]
    NoUserScope,
}

#[derive(Clone, Debug)]
pub struct Places {
    pub cwd: PathBuf,
    pub root: PathBuf,
    /// A project's or a plugin's.
    pub layout: Layout,
    pub git_root: Option<PathBuf>,
    pub home: Option<PathBuf>,
    /// `CLAUDE_CONFIG_DIR`, or `~/.claude`.
    pub config: Option<PathBuf>,
}

impl Places {
    /// The places for someone working in `folder`, with this process's environment.
    pub fn find(folder: &Path) -> Result<Self, PlacesError> {
        let cwd = dunce::canonicalize(folder)
            .and_then(|cwd| {
                if cwd.is_dir() {
                    Ok(cwd)
                } else {
                    Err(io::ErrorKind::NotADirectory.into())
                }
            })
            .map_err(|source| PlacesError::NoFolder {
                folder: folder.to_owned(),
                source,
            })?;
        let home = state::home().map(|home| dunce::canonicalize(&home).unwrap_or(home));
        Ok(Self::new(
            cwd,
            home,
            state::path_variable("CLAUDE_CONFIG_DIR"),
        ))
    }

    /// The root is the nearest folder with a setup of its own, at or below the top of the
    /// repository.
    pub fn new(cwd: PathBuf, home: Option<PathBuf>, config: Option<PathBuf>) -> Self {
        // The home folder has a `.claude` too, but it is no project of the folders below it.
        let upwards = || {
            cwd.ancestors()
                .take_while(|folder| *folder == cwd || Some(*folder) != home.as_deref())
        };
        let nearest = |marks: &[&str]| {
            upwards().find(|folder| marks.iter().any(|mark| folder.join(mark).exists()))
        };
        let root = nearest(&[".git", ".claude", plugin::MANIFEST])
            .or_else(|| nearest(&[MEMORY_FILE, AGENTS_FILE, SERVERS_FILE]))
            .unwrap_or(&cwd);
        Self {
            layout: if root.join(plugin::MANIFEST).exists() {
                Layout::Plugin
            } else {
                Layout::Project
            },
            root: root.to_owned(),
            git_root: upwards().find(|it| git::is_root(it)).map(Path::to_owned),
            config: config.or_else(|| Some(home.as_ref()?.join(".claude"))),
            home,
            cwd,
        }
    }

    /// The project's own `.gitignore`.
    pub fn ignore_file(&self) -> PathBuf {
        self.root.join(git::IGNORE_FILE)
    }

    /// The folder that nothing written in this scope may leave.
    pub fn boundary(&self, scope: Scope) -> Result<&Path, PlacesError> {
        match scope {
            Scope::User => self.config.as_deref().ok_or(PlacesError::NoUserScope),
            Scope::Project | Scope::Local => Ok(&self.root),
        }
    }

    /// The folder that holds `skills/`, `agents/` and the rest.
    pub fn setup_folder(&self, scope: Scope) -> Result<PathBuf, PlacesError> {
        let top = self.boundary(scope)?;
        let is_flat =
            scope == Scope::User || (scope == Scope::Project && self.layout == Layout::Plugin);
        Ok(if is_flat {
            top.to_owned()
        } else {
            top.join(".claude")
        })
    }

    /// The file that holds this scope's hooks, and in a project its other settings.
    pub fn settings_file(&self, scope: Scope) -> Result<PathBuf, PlacesError> {
        let name = self.layout.settings_name(scope);
        Ok(self.setup_folder(scope)?.join(name))
    }

    pub fn guards_file(&self, scope: Scope) -> Result<PathBuf, PlacesError> {
        Ok(self.setup_folder(scope)?.join(guards_file::name(scope)))
    }

    /// The file in which the client keeps user and local MCP servers, among much else.
    pub fn client_state_file(&self) -> Option<PathBuf> {
        let is_default = self.home.as_ref().map(|home| home.join(".claude")) == self.config;
        Some(
            if is_default {
                self.home.as_ref()
            } else {
                self.config.as_ref()
            }?
            .join(".claude.json"),
        )
    }

    /// The name of a project's folder under `projects/`. The client counts in UTF-16, so an emoji
    /// becomes two hyphens.
    pub fn history_folder_name(project: &Path) -> String {
        let letter = |unit| {
            u8::try_from(unit)
                .ok()
                .filter(u8::is_ascii_alphanumeric)
                .map_or('-', char::from)
        };
        project
            .to_string_lossy()
            .encode_utf16()
            .map(letter)
            .collect()
    }

    /// The main file of a thing of this kind and name, or the file it would be added to.
    pub fn file_of(&self, kind: Kind, name: &str, scope: Scope) -> Result<PathBuf, PlacesError> {
        let folder = self
            .setup_folder(scope)?
            .join(kind.folder().unwrap_or_default());
        Ok(match kind {
            Kind::Skill => folder.join(name).join(SKILL_FILE),
            Kind::Subagent | Kind::Rule | Kind::OutputStyle => folder.join(format!("{name}.md")),
            Kind::Workflow => folder.join(format!("{name}.js")),
            Kind::Hook => self.settings_file(scope)?,
            Kind::Mcp => self.root.join(SERVERS_FILE),
            Kind::Memory if scope == Scope::Local => self.root.join(LOCAL_MEMORY_FILE),
            Kind::Memory => {
                let plain = self.boundary(scope)?.join(MEMORY_FILE);
                let nested = folder.join(MEMORY_FILE);
                if nested.exists() && !plain.exists() {
                    nested
                } else {
                    plain
                }
            }
        })
    }

    /// Where the tests of a skill, subagent or hook go.
    pub fn tests_of(&self, kind: Kind, name: &str, scope: Scope) -> Result<PathBuf, PlacesError> {
        let folder = self.setup_folder(scope)?;
        Ok(match kind {
            Kind::Skill => folder
                .join("skills")
                .join(name)
                .join("evals")
                .join("trigger-evals.json"),
            // The name marks the file as one to keep out of git, like the settings that it tests.
            Kind::Hook if scope == Scope::Local => folder
                .join("evals")
                .join("hooks")
                .join(format!("{name}.local.json")),
            _ => folder
                .join("evals")
                .join(kind.folder().unwrap_or("hooks"))
                .join(format!("{name}.json")),
        })
    }

    /// Whether a path in the repository leads through a link to a `target` outside it, or in its
    /// `.git`. A person's own configuration may link wherever they like; a clone may not.
    pub fn leads_out(&self, path: &Path, target: &Path) -> bool {
        let is_own = self.config.as_ref().is_some_and(|it| path.starts_with(it));
        let top = self.git_root.as_ref().unwrap_or(&self.root);
        let is_inside = target
            .strip_prefix(top)
            .is_ok_and(|inside| !inside.iter().any(|name| name.eq_ignore_ascii_case(".git")));
        target != path && path.starts_with(top) && !is_own && !is_inside
    }

    /// A path as a person would name it: from the project's root, else from `~`.
    pub fn show(&self, path: &Path) -> String {
        match (
            path.strip_prefix(&self.root),
            self.home.as_ref().map(|home| path.strip_prefix(home)),
        ) {
            (Ok(relative), _) => disk::slashed(relative),
            (_, Some(Ok(relative))) => format!("~/{}", disk::slashed(relative)),
            _ => disk::slashed(path),
        }
    }
}
