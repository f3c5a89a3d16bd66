//! The settings, hooks and servers that a setup declares, with those that a plugin's manifest adds.

use std::cell::OnceCell;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Context;
use super::programs::{Code, Program, Scripts};
use crate::claude::client::hook_shape;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::events::Event;
use crate::claude::facts::plugin;
use crate::claude::project::{JsonFile, Layout, Setup};
use crate::format::json;
use crate::format::tree::{Member, Node};
use crate::system::disk;

/// What several rules need, each part worked out when it is first asked for.
#[derive(Default)]
pub(super) struct Declared {
    manifests: OnceCell<FromManifests>,
    /// Hook files that only a comment or a comma switches off, read as they were meant, so that they hide no script.
    as_meant: OnceCell<Vec<JsonFile>>,
    loaded: OnceCell<Loaded>,
}

#[derive(Default)]
struct Loaded {
    /// One for each handler in order, and `None` for a handler that the client drops.
    programs: Vec<Option<Program>>,
    /// For each script, the event of every hook that starts it.
    uses: FxHashMap<PathBuf, Vec<&'static str>>,
}

/// What plugins declare outside their default files: in the manifest itself, or in a file that it names.
struct FromManifests {
    hooks: Vec<JsonFile>,
    servers: Vec<JsonFile>,
}

impl FromManifests {
    fn load(setup: &Setup) -> Self {
        let declared = |key: &str, defaults: &[JsonFile]| {
            let mut found = Vec::new();
            for manifest in setup.manifests() {
                let Some(node) = manifest.at(&[key]) else {
                    continue;
                };
                let site = &manifest.site;
                let names = node.items().iter().chain([node]).filter_map(Node::as_str);
                let paths = names
                    .filter(|name| name.ends_with(".json"))
                    .map(|name| disk::normalise(&site.root.join(name)));
                let new = paths.filter(|path| defaults.iter().all(|file| file.path != *path));
                found.extend(
                    new.filter_map(|path| JsonFile::load(&setup.files, site, site.scope, path)),
                );
                found.extend(node.is_map().then(|| manifest.clone()));
            }
            found
        };
        Self {
            hooks: declared("hooks", setup.settings()),
            servers: declared("mcpServers", setup.servers()),
        }
    }
}

impl Context<'_> {
    fn manifests(&self) -> &FromManifests {
        self.declared
            .manifests
            .get_or_init(|| FromManifests::load(self.setup))
    }

    fn loaded(&self) -> &Loaded {
        self.declared.loaded.get_or_init(|| {
            let (mut loaded, mut scripts) = (Loaded::default(), Scripts::default());
            for hook in self.hook_sources().flat_map(hooks::Source::hooks) {
                let read =
                    |launch| Program::read(self.setup, hook.group.source, &launch, &mut scripts);
                let event = hook
                    .group
                    .event()
                    .filter(|_| hook_shape::of_handler(hook.node).is_empty());
                let program = event.map(|_| hook.launch().map(read).unwrap_or_default());
                for start in program.iter().flat_map(|program| &program.starts) {
                    loaded
                        .uses
                        .entry(start.path.clone())
                        .or_default()
                        .extend(event.map(|event| event.name));
                }
                loaded.programs.push(program);
            }
            loaded
        })
    }

    /// The well-formed handlers, each with what it runs. That is nothing for any type but `command`.
    pub fn programs(&self) -> impl Iterator<Item = (Hook<'_>, &'static Event, &Program)> {
        let all = self
            .loaded()
            .programs
            .iter()
            .zip(self.hook_sources().flat_map(hooks::Source::hooks));
        all.filter_map(|(program, hook)| Some((hook, hook.group.event()?, program.as_ref()?)))
    }

    /// The well-formed handlers.
    pub fn hooks(&self) -> impl Iterator<Item = (Hook<'_>, &'static Event)> {
        self.programs().map(|(hook, event, _)| (hook, event))
    }

    /// The event of every hook that starts this script; none for code in a command.
    pub fn uses(&self, code: &Code) -> &[&'static str] {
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
        let as_meant = self.declared.as_meant.get_or_init(|| {
            let read = |file: &JsonFile| {
                Some(JsonFile {
                    root: Ok(json::parse_extended(&file.text)?),
                    ..file.clone()
                })
            };
            self.hook_files()
                .filter(|file| file.root.is_err())
                .filter_map(read)
                .collect()
        });
        hooks::Source::all(self.setup).chain(
            self.manifests()
                .hooks
                .iter()
                .chain(as_meant)
                .map(hooks::Source::Settings),
        )
    }

    pub fn server_files(&self) -> impl Iterator<Item = &JsonFile> {
        self.setup.servers().iter().chain(&self.manifests().servers)
    }

    /// Every MCP server's entry, with its file. Only a plugin may leave out the `mcpServers` wrapper.
    pub fn servers(&self) -> impl Iterator<Item = (&JsonFile, &Member)> {
        self.server_files().flat_map(|file| {
            let bare = file
                .root
                .as_ref()
                .ok()
                .filter(|_| file.site.layout == Layout::Plugin);
            let entries = file
                .at(&["mcpServers"])
                .or(bare)
                .into_iter()
                .flat_map(Node::read_members);
            entries
                .filter(|entry| entry.key != "$schema")
                .map(move |entry| (file, entry))
        })
    }
}

pub(super) fn is_manifest(file: &JsonFile) -> bool {
    file.path.ends_with(plugin::MANIFEST)
}
