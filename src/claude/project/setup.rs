//! The files in the places where Claude Code looks, each kind read when it is first asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Document, Files, JsonFile, Layout, Places, Tree, chezmoi, manifest};
use crate::claude::facts::files::{SERVERS_FILE, SETTINGS_FILE, SKILL_FILE};
use crate::claude::facts::{Scope, plugin};
use crate::system::disk;

/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 128;

/// One folder with a setup of its own: user scope, a project or a plugin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// [`Scope::User`] or [`Scope::Project`].
    pub scope: Scope,
    pub layout: Layout,
    pub root: Arc<Path>,
}

impl Site {
    pub fn new(layout: Layout, root: &Path) -> Self {
        Self {
            scope: if layout == Layout::Config {
                Scope::User
            } else {
                Scope::Project
            },
            layout,
            root: root.into(),
        }
    }

    /// The folder that holds `skills/`, `agents/` and the rest.
    pub fn setup_folder(&self) -> PathBuf {
        match self.layout {
            Layout::Project => self.root.join(".claude"),
            Layout::Plugin | Layout::Config => self.root.to_path_buf(),
        }
    }

    /// The file that holds this scope's hooks.
    pub fn settings_file(&self, scope: Scope) -> PathBuf {
        self.setup_folder().join(self.layout.settings_name(scope))
    }
}

/// Every list is in site order: user scope, then from the top of the repository down.
#[derive(Debug)]
pub struct Setup {
    pub places: Places,
    pub files: Files,
    pub sites: Vec<Site>,
    read: ReadSoFar,
}

#[derive(Debug, Default)]
struct ReadSoFar {
    skills: OnceLock<Vec<Document>>,
    commands: OnceLock<Vec<Document>>,
    agents: OnceLock<Vec<Document>>,
    rules: OnceLock<Vec<Document>>,
    styles: OnceLock<Vec<Document>>,
    settings: OnceLock<Vec<JsonFile>>,
    servers: OnceLock<Vec<JsonFile>>,
    manifests: OnceLock<Vec<JsonFile>>,
    tree: OnceLock<Tree>,
}

impl Setup {
    /// What a session started at the project's root would find.
    pub fn discover(places: &Places, files: Files) -> Self {
        let top = places.git_root.as_deref().unwrap_or(&places.root);
        let mut sites: Vec<_> = places
            .root
            .ancestors()
            .take_while(|folder| folder.starts_with(top))
            .map(|folder| Site::new(Layout::Project, folder))
            .collect();
        sites.retain(|site| Some(site.setup_folder()) != places.config);
        sites.extend(
            places
                .config
                .as_deref()
                .map(|config| Site::new(Layout::Config, config)),
        );
        sites.reverse();
        if places.layout == Layout::Plugin {
            sites.push(Site::new(Layout::Plugin, &places.root));
        }
        Self::of_sites(places, files, sites)
    }

    pub fn of_sites(places: &Places, files: Files, sites: Vec<Site>) -> Self {
        Self {
            places: places.clone(),
            files,
            sites,
            read: ReadSoFar::default(),
        }
    }

    /// All of the project's files. The first call walks the whole project.
    pub fn tree(&self) -> &Tree {
        let walk = || Tree::walk(&self.places.root, &self.files);
        self.read.tree.get_or_init(walk)
    }

    pub fn skills(&self) -> &[Document] {
        self.read.skills.get_or_init(|| {
            self.documents(|site| {
                let default = self.source_of(site, site.setup_folder().join("skills"));
                let mut holders = self.declared(site, "skills").unwrap_or_default();
                if site.layout == Layout::Plugin
                    && holders.is_empty()
                    && !self.files.exists(&default)
                {
                    holders.push(site.root.to_path_buf());
                }
                let (mut folders, mut holders): (Vec<_>, Vec<_>) = holders
                    .into_iter()
                    .partition(|folder| self.files.exists(&folder.join(SKILL_FILE)));
                holders.retain(|holder| *holder != *site.root);
                let entries = holders
                    .iter()
                    .chain([&default])
                    .flat_map(|holder| self.files.list(holder));
                folders.extend(
                    entries
                        .filter(|entry| entry.is_folder)
                        .map(|entry| entry.path),
                );
                folders.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
                folders.dedup();
                folders
                    .into_iter()
                    .map(|folder| (folder.join(SKILL_FILE), lossy(folder.file_name())))
                    .collect()
            })
        })
    }

    /// Legacy command files, which the model sees as skills.
    pub fn commands(&self) -> &[Document] {
        self.read
            .commands
            .get_or_init(|| self.markdown_under("commands", command_name))
    }

    pub fn agents(&self) -> &[Document] {
        self.read
            .agents
            .get_or_init(|| self.markdown_under("agents", stem))
    }

    pub fn rules(&self) -> &[Document] {
        self.read
            .rules
            .get_or_init(|| self.markdown_under("rules", stem))
    }

    pub fn styles(&self) -> &[Document] {
        self.read
            .styles
            .get_or_init(|| self.markdown_under("output-styles", stem))
    }

    /// Settings and plugin hook files, lowest precedence first. Shared settings above the root
    /// don't apply.
    pub fn settings(&self) -> &[JsonFile] {
        self.read.settings.get_or_init(|| {
            self.json_files(|site| match site.layout {
                Layout::Config => &[(Scope::User, SETTINGS_FILE)],
                Layout::Plugin => &[(Scope::Project, "hooks/hooks.json")],
                Layout::Project
                    if *site.root != self.places.root
                        && self.places.root.starts_with(&site.root) =>
                {
                    &[(Scope::Local, ".claude/settings.local.json")]
                }
                Layout::Project => &[
                    (Scope::Project, ".claude/settings.json"),
                    (Scope::Local, ".claude/settings.local.json"),
                ],
            })
        })
    }

    /// The `.mcp.json` files.
    pub fn servers(&self) -> &[JsonFile] {
        self.read.servers.get_or_init(|| {
            let mut found = self.json_files(|site| {
                if site.layout == Layout::Config {
                    &[]
                } else {
                    &[(Scope::Project, SERVERS_FILE)]
                }
            });
            found.dedup_by(|later, earlier| {
                later.path == earlier.path && {
                    std::mem::swap(later, earlier);
                    true
                }
            });
            found
        })
    }

    /// The `plugin.json` of each plugin that has one.
    pub fn manifests(&self) -> &[JsonFile] {
        self.read.manifests.get_or_init(|| {
            self.json_files(|site| {
                if site.layout == Layout::Plugin {
                    &[(Scope::Project, plugin::MANIFEST)]
                } else {
                    &[]
                }
            })
        })
    }

    /// The paths that a plugin's manifest names for the parts that otherwise go in `folder`.
    pub fn declared(&self, site: &Site, folder: &str) -> Option<Vec<PathBuf>> {
        manifest::declared(
            self.manifests()
                .iter()
                .find(|manifest| manifest.site == *site)?,
            folder,
        )
    }

    /// The path itself, or in chezmoi's copy of `~/.claude` what is installed there, such as
    /// `private_settings.json`.
    fn source_of(&self, site: &Site, path: PathBuf) -> PathBuf {
        let is_chezmoi = site.layout == Layout::Config
            && site
                .root
                .iter()
                .any(|name| name.to_string_lossy().contains("dot_"));
        if !is_chezmoi || self.files.exists(&path) {
            return path;
        }
        let wanted = lossy(path.file_name());
        let is_source = |source: &PathBuf| {
            let name = lossy(source.file_name());
            chezmoi::is_verbatim(&name) && chezmoi::target_name(&name) == wanted
        };
        let entries = self.files.list(&site.root);
        let mut sources = entries.into_iter().map(|entry| entry.path);
        sources.find(is_source).unwrap_or(path)
    }

    fn json_files(
        &self,
        names: impl Fn(&Site) -> &'static [(Scope, &'static str)],
    ) -> Vec<JsonFile> {
        let wanted = self.sites.iter().flat_map(|site| {
            names(site).iter().map(move |(scope, name)| {
                (site, *scope, self.source_of(site, site.root.join(name)))
            })
        });
        wanted
            .filter_map(|(site, scope, path)| JsonFile::load(&self.files, site, scope, path))
            .collect()
    }

    fn markdown_under(&self, folder: &str, slug: fn(&Path) -> String) -> Vec<Document> {
        self.documents(|site| {
            let tops = self
                .declared(site, folder)
                .unwrap_or_else(|| vec![self.source_of(site, site.setup_folder().join(folder))]);
            let is_markdown =
                |path: &Path| path.extension().is_some_and(|extension| extension == "md");
            let mut found = Vec::new();
            for top in &tops {
                let (base, paths) = match top.parent() {
                    Some(parent) if is_markdown(top) => (parent, vec![top.clone()]),
                    _ => (top.as_path(), self.files.walk(top)),
                };
                for path in paths {
                    if is_markdown(&path)
                        && let Ok(inside) = path.strip_prefix(base)
                    {
                        let name = slug(inside);
                        found.push((path, name));
                    }
                }
            }
            found
        })
    }

    fn documents(&self, find: impl Fn(&Site) -> Vec<(PathBuf, String)>) -> Vec<Document> {
        let found: Vec<_> = self
            .sites
            .iter()
            .flat_map(|site| find(site).into_iter().map(move |file| (site, file)))
            .collect();
        let load = |(site, (path, slug))| Document::load(&self.files, site, path, slug);
        if found.len() < PARALLEL_FROM {
            found.into_iter().filter_map(load).collect()
        } else {
            found.into_par_iter().filter_map(load).collect()
        }
    }
}

fn lossy(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn stem(path: &Path) -> String {
    lossy(path.file_stem())
}

/// `group/name.md` is `group:name`, and so is `group/name/SKILL.md`.
fn command_name(path: &Path) -> String {
    let name = disk::slashed(&path.with_extension(""));
    name.strip_suffix("/SKILL")
        .unwrap_or(&name)
        .replace('/', ":")
}
