//! Every thing in a setup, with its name and the place where it is kept.

use std::path::{Path, PathBuf};

use super::{hooks, workflow};
use crate::change::plan::{Edit, Part, Thing};
use crate::claude::client::hooks::Hook;
use crate::claude::client::memory::{self, Memory, Origin};
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Document, Setup};
use crate::format::frontmatter::Frontmatter;
use crate::format::markdown::Entry;
use crate::format::tree::Node;
use crate::format::{json, markdown, terminal};
use crate::runtime::guard::Policy;
use crate::runtime::guard::file::Inventory;

#[derive(Clone, Debug)]
pub struct Existing<'a> {
    pub kind: Kind,
    pub name: String,
    pub scope: Scope,
    pub path: PathBuf,
    pub stored: Stored<'a>,
}

#[derive(Clone, Debug)]
pub enum Stored<'a> {
    /// A skill, subagent, rule or output style.
    Document(&'a Document),
    /// A file in `commands/`.
    Command(&'a Document),
    /// An entry of a guards file.
    Guard(Box<Policy>),
    /// The handlers in one settings file that make up a hook. There is at least one.
    Handlers(Vec<Hook<'a>>),
    /// An entry of `.mcp.json`.
    Server(Node),
    /// A server in the client's own state file.
    PersonalServer(Node),
    /// What claudegen has added to a memory file under one name. There is at least one entry.
    Lines(Vec<Entry>),
    /// A memory file or a workflow.
    File,
}

impl<'a> Existing<'a> {
    pub fn all(setup: &'a Setup) -> Vec<Self> {
        let mut all = documents(setup);
        for store in Inventory::of(setup).stores {
            for policy in store.policies() {
                let name = policy.name.as_deref().unwrap_or_default();
                let stored = Stored::Guard(Box::new(policy.clone()));
                all.push(Self::new(
                    Kind::Hook,
                    name,
                    store.scope,
                    &store.path,
                    stored,
                ));
            }
        }
        all.extend(setup.settings().iter().flat_map(hooks::in_file));
        all.extend(servers(setup));
        all.extend(memory_files(setup));
        all.extend(workflows(setup));
        all
    }

    pub(super) fn skills(setup: &'a Setup) -> Vec<Self> {
        let of = |it: &'a Document| {
            Self::new(
                Kind::Skill,
                &it.slug,
                it.site.scope,
                &it.path,
                Stored::Document(it),
            )
        };
        setup.skills().iter().map(of).collect()
    }

    /// The memory lines on record that are still in their files word for word.
    pub fn lines(recorded: &[Part], setup: &Setup) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for Part {
            owner,
            path,
            inverse,
            ..
        } in recorded
        {
            let Some(Edit::RemoveEntry(entry)) = inverse else {
                continue;
            };
            if owner.kind != Kind::Memory || owner.is_copy() {
                continue;
            }
            let text = setup.files.read_text(path).ok().flatten();
            if text.is_none_or(|text| entry.remove_from(&text).is_none()) {
                continue;
            }
            let known = all
                .iter_mut()
                .find(|it| it.thing() == *owner && it.path == *path);
            match known.map(|it| &mut it.stored) {
                Some(Stored::Lines(entries)) if entries.iter().any(|it| it.text == entry.text) => {}
                Some(Stored::Lines(entries)) => entries.push(entry.clone()),
                _ => {
                    let stored = Stored::Lines(vec![entry.clone()]);
                    all.push(Self::new(
                        owner.kind,
                        &owner.name,
                        owner.scope,
                        path,
                        stored,
                    ));
                }
            }
        }
        all
    }

    pub(super) fn new(kind: Kind, name: &str, scope: Scope, path: &Path, at: Stored<'a>) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            scope,
            path: path.to_owned(),
            stored: at,
        }
    }

    pub fn thing(&self) -> Thing {
        Thing {
            kind: self.kind,
            name: self.name.clone(),
            scope: self.scope,
        }
    }

    pub fn document(&self) -> Option<&'a Document> {
        match self.stored {
            Stored::Document(document) | Stored::Command(document) => Some(document),
            _ => None,
        }
    }

    /// What it enforces, if it is a guard in either form.
    pub fn policy(&self) -> Option<Policy> {
        match &self.stored {
            Stored::Guard(policy) => Some(Policy::clone(policy)),
            Stored::Handlers(hooks) => {
                let call = hooks.first()?.own_call()?;
                Some(Policy::from_arguments(call.guard_flags()?).0)
            }
            _ => None,
        }
    }

    pub fn form(&self) -> &'static str {
        match self.stored {
            Stored::Command(_) => "command",
            Stored::Lines(_) => "line",
            _ if self.policy().is_some() => "guard",
            _ => self.kind.as_str(),
        }
    }

    /// What it does. Secrets are not masked.
    pub fn summary(&self, setup: &Setup) -> String {
        if let Some(policy) = self.policy() {
            return policy.describe();
        }
        match &self.stored {
            Stored::Document(document) | Stored::Command(document) => document
                .frontmatter
                .text("description")
                .unwrap_or_else(|| opening(document.body())),
            Stored::Handlers(handlers) => hooks::summary(handlers),
            Stored::Server(server) | Stored::PersonalServer(server) => address(server),
            Stored::Lines(entries) => {
                let lines = entries.iter().map(|it| it.text.trim_start_matches("- "));
                Vec::from_iter(lines).join("; ")
            }
            Stored::Guard(_) | Stored::File => {
                let text = setup.files.read_text(&self.path).ok().flatten();
                let text = text.unwrap_or_default();
                if self.kind == Kind::Workflow {
                    let span = workflow::meta_value(&text, "description");
                    return span.map_or("", |it| &text[it.start + 1..it.end - 1]).into();
                }
                opening(&text[Frontmatter::parse(&text).body_start..])
            }
        }
    }
}

/// The first paragraph or list item.
fn opening(text: &str) -> String {
    let first = markdown::statements(text).into_iter().next();
    first.map_or_else(String::new, |span| markdown::plain(&text[span]))
}

/// A server's URL, or the command that starts it.
fn address(server: &Node) -> String {
    if let Some(url) = server.get("url").and_then(Node::as_str) {
        return url.to_owned();
    }
    let arguments = server.get("args").map_or(&[][..], Node::items);
    let words = server.get("command").into_iter().chain(arguments);
    terminal::command_line(words.filter_map(Node::as_str))
}

fn documents(setup: &Setup) -> Vec<Existing<'_>> {
    let mut all = Vec::new();
    for (kind, documents) in [
        (Kind::Skill, setup.skills()),
        (Kind::Subagent, setup.agents()),
        (Kind::Rule, setup.rules()),
        (Kind::OutputStyle, setup.styles()),
    ] {
        for it in documents {
            let own_name = match kind {
                Kind::Subagent | Kind::OutputStyle => it.frontmatter.text("name"),
                _ => None,
            };
            let name = own_name.as_deref().unwrap_or(&it.slug);
            let stored = Stored::Document(it);
            all.push(Existing::new(kind, name, it.site.scope, &it.path, stored));
        }
    }
    for it in setup.commands() {
        let scope = it.site.scope;
        let stored = Stored::Command(it);
        all.push(Existing::new(
            Kind::Skill,
            &it.slug,
            scope,
            &it.path,
            stored,
        ));
    }
    all
}

fn servers(setup: &Setup) -> Vec<Existing<'static>> {
    let mut all = Vec::new();
    let mut add = |holder: Option<&Node>, scope, path: &Path, stored: fn(Node) -> _| {
        let servers = holder.and_then(|it| it.get(SERVERS_KEY));
        for server in servers.into_iter().flat_map(Node::read_members) {
            let stored = stored(server.node.clone());
            all.push(Existing::new(Kind::Mcp, &server.key, scope, path, stored));
        }
    };
    for file in setup.servers() {
        add(file.at(&[]), file.scope, &file.path, Stored::Server);
    }
    if let Some(path) = setup.places.client_state_file()
        && let Ok(Some(text)) = setup.files.read_text(&path)
        && let Ok(state) = json::parse(&text)
    {
        let project = state.at(&["projects", &setup.places.root.to_string_lossy()]);
        add(Some(&state), Scope::User, &path, Stored::PersonalServer);
        add(project, Scope::Local, &path, Stored::PersonalServer);
    }
    all
}

/// Each is named by its path.
fn memory_files(setup: &Setup) -> Vec<Existing<'static>> {
    let folders = memory::subfolders(&setup.places.root);
    let memory = Memory::with_folders(setup, folders.iter().map(AsRef::as_ref));
    let mut all = Vec::new();
    for it in &memory.files {
        let is_listed = setup.rules().iter().any(|rule| rule.path == it.path);
        if is_listed {
            continue;
        }
        let kind = match it.origin {
            Origin::Rule => Kind::Rule,
            _ => Kind::Memory,
        };
        let name = setup.places.show(&it.path);
        all.push(Existing::new(kind, &name, it.scope, &it.path, Stored::File));
    }
    all
}

fn workflows(setup: &Setup) -> Vec<Existing<'static>> {
    let kind = Kind::Workflow;
    let mut all = Vec::new();
    for site in &setup.sites {
        let folder = site.setup_folder().join(kind.folder().unwrap_or_default());
        for file in setup.files.list(&folder) {
            let name = file.path.file_name().unwrap_or_default().to_string_lossy();
            if let Some(name) = name.strip_suffix(".js") {
                all.push(Existing::new(
                    kind,
                    name,
                    site.scope,
                    &file.path,
                    Stored::File,
                ));
            }
        }
    }
    all
}
