//! The settings, hooks and servers that a setup declares, with those that a plugin's manifest adds.

use std::cell::OnceCell;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Context;
use super::programs::{Code, Program, Scripts};
use crate::claude::client::hook_shape;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::{Event, plugin};
use crate::claude::project::{JsonFile, Layout, Setup};
use crate::format::json;
use crate::format::tree::{Member, Node};
use crate::system::disk;

/// What several rules need, each part worked out when it is first asked for.
#[derive(Default)]
pub(super) struct Declared {
    manifests: OnceCell<FromManifests>,
    /// Hook files that only a comment or a comma switches off, read as they were meant, so that
    /// they hide no script.
    as_meant: OnceCell<Vec<JsonFile>>,
    loaded: OnceCell<Loaded>,
}

#[derive(Default)]
struct Loaded {
    /// One for each handler in order, and `None` for a handler that the client drops.
    programs: Vec<Option<Program>>,
    /// For each script, the event of every hook that starts it.
    uses: FxHashMap<PathBuf, Vec<Event>>,
}

/// What plugins declare outside their default files: in the manifest itself, or in a file that it
/// names.
struct FromManifests {
    hooks: Vec<JsonFile>,
    servers: Vec<JsonFile>,
}

/// What the manifests declare under `key`, but for the files that are among the `defaults`.
fn from_manifests(setup: &Setup, key: &str, defaults: &[JsonFile]) -> Vec<JsonFile> {
    let mut found = Vec::new();
    for manifest in setup.manifests() {
        let Some(node) = manifest.at(&[key]) else {
            continue;
        };
        let site = &manifest.site;
        for name in node.items().iter().chain([node]).filter_map(Node::as_str) {
            let path = disk::normalise(&site.root.join(name));
            if name.ends_with(".json") && defaults.iter().all(|file| file.path != path) {
                found.extend(JsonFile::load(&setup.files, site, site.scope, path));
            }
        }
        if node.is_map() {
            found.push(manifest.clone());
        }
    }
    found
}

/// A file that is not strict JSON, read with its comments and trailing commas allowed.
fn read_as_meant(file: &JsonFile) -> Option<JsonFile> {
    if file.root.is_ok() {
        return None;
    }
    let root = Ok(json::parse_extended(&file.text)?);
    Some(JsonFile {
        root,
        ..file.clone()
    })
}

impl Context<'_> {
    fn manifests(&self) -> &FromManifests {
        self.declared.manifests.get_or_init(|| FromManifests {
            hooks: from_manifests(self.setup, "hooks", self.setup.settings()),
            servers: from_manifests(self.setup, "mcpServers", self.setup.servers()),
        })
    }

    fn loaded(&self) -> &Loaded {
        self.declared.loaded.get_or_init(|| self.load())
    }

    fn load(&self) -> Loaded {
        let mut loaded = Loaded::default();
        let mut scripts = Scripts::default();
        for hook in self.hook_sources().flat_map(hooks::Source::hooks) {
            let is_well_formed = hook_shape::of_handler(hook.node).is_empty();
            let (Some(event), true) = (hook.group.known_event(), is_well_formed) else {
                loaded.programs.push(None);
                continue;
            };
            let program = match hook.launch() {
                Some(launch) => Program::read(self.setup, hook.group.source, &launch, &mut scripts),
                None => Program::default(),
            };
            for start in &program.starts {
                let events = loaded.uses.entry(start.path.clone()).or_default();
                events.push(event);
            }
            loaded.programs.push(Some(program));
        }
        loaded
    }

    /// The well-formed handlers, each with what it runs. That is nothing for any type but
    /// `command`.
    pub fn programs(&self) -> impl Iterator<Item = (Hook<'_>, Event, &Program)> {
        let all = self
            .loaded()
            .programs
            .iter()
            .zip(self.hook_sources().flat_map(hooks::Source::hooks));
        all.filter_map(|(program, hook)| Some((hook, hook.group.known_event()?, program.as_ref()?)))
    }

    /// The well-formed handlers.
    pub fn hooks(&self) -> impl Iterator<Item = (Hook<'_>, Event)> {
        self.programs().map(|(hook, event, _)| (hook, event))
    }

    /// The event of every hook that starts this script; none for code in a command.
    pub fn uses(&self, code: &Code) -> &[Event] {
        code.file
            .as_ref()
            .and_then(|path| self.loaded().uses.get(path))
            .map_or(&[], Vec::as_slice)
    }

    /// Whether a script serves more than one event.
    pub fn is_shared(&self, code: &Code) -> bool {
        self.uses(code).windows(2).any(|pair| pair[0] != pair[1])
    }

    /// The settings files proper, without plugins' hook files.
    pub fn settings_files(&self) -> impl Iterator<Item = &JsonFile> {
        self.setup
            .settings()
            .iter()
            .filter(|file| file.site.layout != Layout::Plugin)
    }

    /// The settings files and plugins' hook files.
    pub fn hook_files(&self) -> impl Iterator<Item = &JsonFile> {
        self.setup.settings().iter().chain(&self.manifests().hooks)
    }

    /// Every file that can declare hooks, in JSON or in frontmatter.
    pub fn hook_sources(&self) -> impl Iterator<Item = hooks::Source<'_>> {
        let read = || self.hook_files().filter_map(read_as_meant).collect();
        let as_meant = self.declared.as_meant.get_or_init(read);
        let others = self.manifests().hooks.iter().chain(as_meant);
        // The client ignores the hooks of a plugin's subagent.
        let is_read = |source: &hooks::Source| match source {
            hooks::Source::Agent(agent) => agent.site.layout != Layout::Plugin,
            _ => true,
        };
        hooks::Source::all(self.setup)
            .filter(is_read)
            .chain(others.map(hooks::Source::Settings))
    }

    pub fn server_files(&self) -> impl Iterator<Item = &JsonFile> {
        self.setup.servers().iter().chain(&self.manifests().servers)
    }

    /// Every MCP server's entry, with its file. Only a plugin may leave out the `mcpServers`
    /// wrapper.
    pub fn servers(&self) -> impl Iterator<Item = (&JsonFile, &Member)> {
        self.server_files().flat_map(|file| {
            let servers = match file.at(&["mcpServers"]) {
                None if file.site.layout == Layout::Plugin => file.root.as_ref().ok(),
                servers => servers,
            };
            let entries = servers.into_iter().flat_map(Node::read_members);
            entries
                .filter(|entry| entry.key != "$schema")
                .map(move |entry| (file, entry))
        })
    }
}

pub(super) fn is_manifest(file: &JsonFile) -> bool {
    file.path.ends_with(plugin::MANIFEST)
}
