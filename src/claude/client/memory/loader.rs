//! Going through the places where memory lives, in the client's order.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{
    ImportedAt, Memory, MemoryFile, Origin, PathFilter, Skip, Skipped, Trigger, auto, content,
};
use crate::claude::client::settings;
use crate::claude::facts::files::{
    AGENTS_FILE, LOCAL_MEMORY_FILE, MEMORY_FILE, NESTED_MEMORY_FILE,
};
use crate::claude::facts::{Scope, limits};
use crate::claude::project::Setup;
use crate::format::frontmatter::Frontmatter;
use crate::format::glob::{self, Case, Glob};
use crate::format::{lines, markdown};
use crate::system::disk;

/// A subfolder that holds none of these has no memory.
pub const FOLDER_MARKS: [&str; 4] = [MEMORY_FILE, LOCAL_MEMORY_FILE, AGENTS_FILE, ".claude"];
const SHARED: [&str; 2] = [MEMORY_FILE, NESTED_MEMORY_FILE];
const FALLBACKS: [&str; 2] = [AGENTS_FILE, ".claude/AGENTS.md"];
const INSTRUCTION_FILES: [&str; 4] = [
    "pluginConfigs",
    "cc-plugin-agents-md@builtin",
    "options",
    "instructionFiles",
];
const MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/CLAUDE.md"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\CLAUDE.md"
} else {
    "/etc/claude-code/CLAUDE.md"
};

pub struct Loader<'a> {
    pub memory: Memory,
    setup: &'a Setup,
    excludes: Vec<(&'a str, Glob)>,
    reads_both: bool,
    /// The nearest CLAUDE.md at or above the root. It switches off every AGENTS.md.
    displacer: Option<PathBuf>,
    may_leave_project: OnceCell<bool>,
    seen: FxHashSet<(PathBuf, Option<Trigger>)>,
}

/// What a file hands down to the files that it imports.
#[derive(Clone, Copy)]
struct Chain<'a> {
    scope: Scope,
    /// The subfolder that must be entered first.
    inside: Option<&'a Path>,
    /// In a rule, the folder from which `paths` is read. Other files have no `paths`.
    rule_base: Option<&'a Path>,
    hops: usize,
}

impl Chain<'_> {
    fn of(scope: Scope) -> Self {
        Self {
            scope,
            inside: None,
            rule_base: None,
            hops: 0,
        }
    }
}

impl<'a> Loader<'a> {
    pub fn start(setup: &'a Setup) -> Self {
        let mode =
            settings::effective(setup, &INSTRUCTION_FILES).and_then(|(_, node)| node.as_str());
        let mut loader = Self {
            memory: Memory::default(),
            setup,
            excludes: excludes(setup),
            reads_both: mode == Some("claude-md-and-agents-md"),
            displacer: None,
            may_leave_project: OnceCell::new(),
            seen: FxHashSet::default(),
        };
        let root = &setup.places.root;
        let user = Chain::of(Scope::User);
        loader.load(MANAGED.into(), Origin::Managed, user);
        if let Some(config) = &setup.places.config {
            loader.load(config.join(MEMORY_FILE), Origin::ClaudeMd, user);
            loader.load_rules(
                &config.join("rules"),
                Chain {
                    rule_base: Some(root),
                    ..user
                },
            );
        }
        let mut folders: Vec<_> = root.ancestors().collect();
        folders.reverse();
        for folder in &folders {
            if let Some(file) = loader.load_folder(folder, None) {
                loader.displacer = Some(file);
            }
        }
        for folder in folders {
            loader.load_fallbacks(folder, None, loader.displacer.clone());
        }
        if let Some(index) = auto::index(setup) {
            loader.load(index, Origin::Auto, Chain::of(Scope::Local));
        }
        loader
    }

    /// Adds the memory of a folder below the root.
    pub fn enter(&mut self, folder: &Path) {
        let own = self.load_folder(folder, Some(folder));
        self.load_fallbacks(folder, Some(folder), own.or(self.displacer.clone()));
    }

    /// Returns the CLAUDE.md, if the folder has one that loads.
    fn load_folder(&mut self, folder: &Path, inside: Option<&Path>) -> Option<PathBuf> {
        let shared = Chain {
            inside,
            ..Chain::of(Scope::Project)
        };
        let first = self.memory.files.len();
        for name in SHARED {
            self.load(folder.join(name), Origin::ClaudeMd, shared);
        }
        let rules = folder.join(".claude");
        if Some(&rules) != self.setup.places.config.as_ref() {
            self.load_rules(
                &rules.join("rules"),
                Chain {
                    rule_base: Some(folder),
                    ..shared
                },
            );
        }
        self.load(
            folder.join(LOCAL_MEMORY_FILE),
            Origin::ClaudeMd,
            Chain {
                scope: Scope::Local,
                ..shared
            },
        );
        self.memory.files[first..]
            .iter()
            .find(|file| file.origin == Origin::ClaudeMd)
            .map(|file| file.path.clone())
    }

    fn load_fallbacks(&mut self, folder: &Path, inside: Option<&Path>, displacer: Option<PathBuf>) {
        let chain = Chain {
            inside,
            ..Chain::of(Scope::Project)
        };
        for path in FALLBACKS
            .map(|name| folder.join(name))
            .into_iter()
            .filter(|path| self.setup.files.exists(path))
        {
            let real = real(&path);
            match displacer.clone() {
                Some(by) if !self.reads_both => {
                    if self.memory.files.iter().all(|file| file.real_path != real) {
                        self.skip(path, Origin::AgentsMd, chain, Skip::Displaced { by });
                    }
                }
                _ => self.load(path, Origin::AgentsMd, chain),
            }
        }
    }

    fn load_rules(&mut self, folder: &Path, chain: Chain<'_>) {
        for path in self.setup.files.walk(folder) {
            if path.extension().is_some_and(|extension| extension == "md") {
                self.load(path, Origin::Rule, chain);
            }
        }
    }

    fn load(&mut self, path: PathBuf, origin: Origin, chain: Chain<'_>) {
        if !self.setup.files.exists(&path) {
            if chain.hops > 0 {
                self.skip(path, origin, chain, Skip::Missing);
            }
            return;
        }
        let real_path = real(&path);
        let folder = chain.inside.map(|it| Trigger {
            folder: it.to_owned(),
            filter: None,
        });
        if [None, folder.clone()]
            .into_iter()
            .any(|trigger| self.seen.contains(&(real_path.clone(), trigger)))
        {
            return;
        }
        let source = match self.read(&path, &real_path, &origin, chain) {
            Ok(source) => source,
            Err(why) => return self.skip(path, origin, chain, why),
        };
        let frontmatter = Frontmatter::parse(&source);
        let filtered = chain.rule_base.zip(PathFilter::of(&frontmatter));
        let trigger = filtered
            .map(|(base, filter)| Trigger {
                folder: base.to_owned(),
                filter: Some(filter),
            })
            .or(folder);
        let mut text =
            content::without_comments(lines::without_bom(&source[frontmatter.body_start..]));
        if text.is_empty() || !self.seen.insert((real_path.clone(), trigger.clone())) {
            return;
        }
        let mut imports = markdown::imports(&source);
        imports
            .retain(|import| origin != Origin::Auto && import.span.start >= frontmatter.body_start);
        if origin == Origin::Auto {
            text = auto::loaded_part(&text).to_owned();
        }
        let file = path.clone();
        let from = real_path.parent().unwrap_or(&real_path).to_owned();
        self.memory.files.push(MemoryFile {
            path,
            real_path,
            scope: chain.scope,
            origin,
            source,
            text,
            trigger,
        });
        for import in imports {
            if let Some(target) = self.import_target(&import.path, &from) {
                let origin = Origin::Import(ImportedAt {
                    file: file.clone(),
                    span: import.span,
                });
                self.load(
                    target,
                    origin,
                    Chain {
                        hops: chain.hops + 1,
                        ..chain
                    },
                );
            }
        }
    }

    /// An import may end a sentence: the client tries it again without the punctuation.
    fn import_target(&self, written: &str, folder: &Path) -> Option<PathBuf> {
        let target =
            |written| content::import_target(written, folder, self.setup.places.home.as_deref());
        let bare = written.trim_end_matches(content::SENTENCE_ENDS);
        target(written)
            .filter(|path| self.setup.files.exists(path))
            .or_else(|| target(bare))
    }

    fn read(
        &self,
        path: &Path,
        real_path: &Path,
        origin: &Origin,
        chain: Chain<'_>,
    ) -> Result<String, Skip> {
        let is_excluded = |glob: &Glob| {
            [path, real_path]
                .iter()
                .any(|path| glob.matches(&disk::slashed(path)))
        };
        if !matches!(origin, Origin::Managed | Origin::Auto)
            && let Some((pattern, _)) = self.excludes.iter().find(|(_, glob)| is_excluded(glob))
        {
            return Err(Skip::Excluded {
                pattern: (*pattern).to_owned(),
            });
        }
        if chain.hops > limits::IMPORT_HOPS {
            return Err(Skip::TooDeep);
        }
        if !content::is_importable(path) {
            return Err(Skip::NotText);
        }
        let is_led_away = chain.hops > 0 || (*origin == Origin::Rule && path != real_path);
        let is_outside =
            chain.scope != Scope::User && !real_path.starts_with(&self.setup.places.root);
        if is_led_away
            && is_outside
            && !*self
                .may_leave_project
                .get_or_init(|| approves_outside(self.setup) == Some(true))
        {
            return Err(Skip::Outside);
        }
        let source = self
            .setup
            .files
            .read_text(path)
            .map_err(Skip::Unreadable)?
            .unwrap_or_default();
        if source.len() > limits::MEMORY_BYTES {
            Err(Skip::TooLarge)
        } else {
            Ok(source)
        }
    }

    fn skip(&mut self, path: PathBuf, origin: Origin, chain: Chain<'_>, why: Skip) {
        self.memory.skipped.push(Skipped {
            path,
            scope: chain.scope,
            origin,
            why,
        });
    }
}

fn real(path: &Path) -> PathBuf {
    disk::real_path(path).unwrap_or_else(|_| path.to_owned())
}

/// `claudeMdExcludes` adds up across scopes, and is matched against absolute paths.
fn excludes(setup: &Setup) -> Vec<(&str, Glob)> {
    let lists = settings::accepted(setup).filter_map(|file| file.at(&["claudeMdExcludes"]));
    let patterns = lists
        .flat_map(|list| list.items())
        .filter_map(|item| item.as_str());
    let globs = |pattern| {
        let expanded = glob::expand_braces(pattern, limits::BRACE_EXPANSIONS).unwrap_or_default();
        expanded
            .into_iter()
            .filter_map(move |one| Some((pattern, Glob::new(&one, Case::Sensitive).ok()?)))
    };
    patterns.flat_map(globs).collect()
}

/// What the person said when the client asked about imports from outside this project.
fn approves_outside(setup: &Setup) -> Option<bool> {
    let places = &setup.places;
    let state = setup.files.read(&places.client_state_file()?).ok()??;
    let state: serde_json::Value = serde_json::from_slice(&state).ok()?;
    let project = state.get("projects")?.get(disk::slashed(
        places.git_root.as_ref().unwrap_or(&places.root),
    ))?;
    project
        .get("hasClaudeMdExternalIncludesApproved")?
        .as_bool()
}
