//! What applies to one file: memory, rules, skills, permission rules and hooks.

use std::path::{Path, PathBuf};

use serde_json::Map;

use super::{Item, Load, inventory, item};
use crate::claude::client::hook_io::{Decision, ToolCall};
use crate::claude::client::hooks::{Hook, Source};
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::client::memory::{self, Memory, PathFilter, Trigger};
use crate::claude::client::permissions::{self, Anchors, Rule};
use crate::claude::client::{calls, settings};
use crate::claude::facts::{Event, Kind, Subject, Tool, limits};
use crate::claude::handler::OwnCall;
use crate::claude::project::Setup;
use crate::format::{glob, secrets};
use crate::runtime::guard::file::Inventory;
use crate::runtime::guard::{self, Action, Policy};
use crate::system::disk;

#[derive(Debug)]
pub struct Applicable {
    /// What is loaded from the start, and what the file brings in.
    pub memory: Vec<Item>,
    /// The descriptions of the skills that the file makes visible.
    pub skills: Vec<Item>,
    /// The strictest first.
    pub permissions: Vec<ApplyingRule>,
    pub hooks: Vec<ApplyingHook>,
}

#[derive(Debug)]
pub struct ApplyingRule {
    pub decision: Decision,
    pub rule: String,
    pub tools: Vec<&'static str>,
    pub file: PathBuf,
}

#[derive(Debug)]
pub struct ApplyingHook {
    pub event: Event,
    /// Empty for `FileChanged`, which no tool call sets off.
    pub tools: Vec<&'static str>,
    /// What it runs, with secrets masked.
    pub handler: String,
    pub file: PathBuf,
    /// When a hook in frontmatter is active.
    pub note: Option<String>,
}

impl Applicable {
    /// For an absolute path, which need not exist.
    pub fn to(setup: &Setup, file: &Path) -> Self {
        let memory = Memory::with_file(setup, file);
        let listing = Listing::of(setup);
        let target = Target::new(setup, file);
        Self {
            memory: memory
                .files
                .iter()
                .map(|held| inventory::memory_file(held, &setup.places))
                .collect(),
            skills: skills(setup, &listing, file),
            permissions: target.permissions(),
            hooks: target.hooks(&listing),
        }
    }

    pub fn tokens_brought_in(&self) -> usize {
        item::total(
            self.memory
                .iter()
                .chain(&self.skills)
                .filter(|item| item.load == Load::WithFile),
        )
    }
}

fn skills(setup: &Setup, listing: &Listing<'_>, file: &Path) -> Vec<Item> {
    let root = &setup.places.root;
    let wakes = |skill: &&Entry<'_>| {
        let trigger = Trigger {
            folder: root.clone(),
            filter: PathFilter::of(&skill.document.frontmatter),
        };
        matches!(skill.standing, Standing::Waiting { .. }) && trigger.fires_for(file)
    };
    let folders: Vec<_> = memory::folders_between(root, file)
        .into_iter()
        .map(Path::to_owned)
        .collect();
    let mut nested = inventory::of_subfolders(setup, &folders, &setup.places);
    nested.retain(|item| item.load == Load::WithFile);
    listing
        .skills
        .iter()
        .filter(wakes)
        .filter_map(inventory::line)
        .chain(nested)
        .collect()
}

/// The file, as the calls that read and change it.
struct Target<'a> {
    setup: &'a Setup,
    file: &'a Path,
    tools: [Tool; 3],
    input: Map<String, serde_json::Value>,
}

impl<'a> Target<'a> {
    fn new(setup: &'a Setup, file: &'a Path) -> Self {
        let is_notebook = file
            .extension()
            .is_some_and(|extension| extension == "ipynb");
        let editor = if is_notebook {
            Tool::NotebookEdit
        } else {
            Tool::Edit
        };
        Self {
            setup,
            file,
            tools: [Tool::Read, editor, Tool::Write],
            input: Map::from_iter([("file_path".to_owned(), file.to_string_lossy().into())]),
        }
    }

    fn tools_where(&self, applies: impl Fn(ToolCall<'_>) -> bool) -> Vec<&'static str> {
        self.tools
            .into_iter()
            .map(Tool::name)
            .filter(|name| {
                applies(ToolCall {
                    name,
                    input: &self.input,
                })
            })
            .collect()
    }

    fn permissions(&self) -> Vec<ApplyingRule> {
        let mut applying = Vec::new();
        for entry in settings::accepted(self.setup).flat_map(permissions::entries) {
            let Ok(rule) = entry.rule() else { continue };
            let anchors = Anchors::of(entry.file, &self.setup.places);
            let tools =
                self.tools_where(|call| calls::covers_call(&rule, entry.decision, call, &anchors));
            if !tools.is_empty() {
                applying.push(ApplyingRule {
                    decision: entry.decision,
                    rule: entry.text.to_owned(),
                    tools,
                    file: entry.file.path.clone(),
                });
            }
        }
        applying.sort_by_key(|rule| std::cmp::Reverse(rule.decision));
        applying
    }

    fn hooks(&self, listing: &Listing<'_>) -> Vec<ApplyingHook> {
        if inventory::are_hooks_off(self.setup) {
            return Vec::new();
        }
        let mut applying = Vec::new();
        for hook in inventory::hook_files(self.setup).flat_map(|it| Source::Settings(it).hooks()) {
            let Some(found) = self.hook(hook, self.guard_names(hook)) else {
                continue;
            };
            // The client runs the same handler once, however many settings files hold it.
            let is_same =
                |it: &ApplyingHook| it.event == found.event && it.handler == found.handler;
            if hook.files_call().is_none() || !applying.iter().any(is_same) {
                applying.push(found);
            }
        }
        for entry in listing.entries().filter(|entry| entry.loads()) {
            let (source, note) = match entry.kind {
                Kind::Skill => (
                    Source::Skill(entry.document),
                    format!("after /{}", entry.name),
                ),
                _ => (
                    Source::Agent(entry.document),
                    format!("inside {}", entry.name),
                ),
            };
            for hook in source.hooks() {
                applying.extend(self.hook(hook, Some(note.clone())));
            }
        }
        applying
    }

    fn hook(&self, hook: Hook<'_>, note: Option<String>) -> Option<ApplyingHook> {
        let event = hook.group.known_event()?;
        let matcher = hook.group.matcher();
        let is_on_tools = event.subject() == Subject::Tool;
        let tools = self.tools_where(|call| {
            is_on_tools
                && matcher.matches_tool(call.name)
                && self.meets_if(hook, call)
                && self.concerns(hook, call)
        });
        let is_watched = event == Event::FileChanged
            && hook
                .group
                .matcher_text()
                .split('|')
                .any(|name| self.file.file_name().is_some_and(|own| own == name));
        let file = hook.group.source.path().to_owned();
        (is_watched || !tools.is_empty()).then(|| ApplyingHook {
            event,
            tools,
            handler: secrets::mask(&handler(hook)),
            file,
            note,
        })
    }

    fn meets_if(&self, hook: Hook<'_>, call: ToolCall<'_>) -> bool {
        let places = &self.setup.places;
        let anchors = match hook.group.source {
            Source::Settings(file) => Anchors::of(file, places),
            _ => Anchors {
                source: places.root.clone(),
                start: places.root.clone(),
                home: places.home.clone(),
            },
        };
        hook.condition().is_none_or(|it| {
            Rule::parse(it).is_ok_and(|rule| calls::meets_condition(&rule, call, &anchors))
        })
    }

    /// What claudegen's own hooks are about stands in their arguments.
    /// Any other may care about any file.
    fn concerns(&self, hook: Hook<'_>, call: ToolCall<'_>) -> bool {
        match hook.own_call() {
            Some(OwnCall::Guard { .. }) => !self.guards(hook, call).is_empty(),
            Some(OwnCall::Hook {
                action: "on-edit",
                flags,
            }) => self.is_in_paths(&flags),
            _ => true,
        }
    }

    /// Those of a handler's guards that have a say in this call.
    fn guards(&self, hook: Hook<'_>, call: ToolCall<'_>) -> Vec<Policy> {
        let mut policies = Inventory::of(self.setup).enforced_by(hook);
        policies.retain(|policy| {
            let protects = |action| guard::protects(policy, action, self.file, &self.setup.places);
            protects(Action::Read) || (call.edited_file().is_some() && protects(Action::Edit))
        });
        policies
    }

    /// A handler of the guards files says nothing of itself, so its guards are named.
    fn guard_names(&self, hook: Hook<'_>) -> Option<String> {
        hook.files_call()?;
        let call = ToolCall {
            name: Tool::Edit.name(),
            input: &self.input,
        };
        let guards = self.guards(hook, call).into_iter();
        let names: Vec<_> = guards.filter_map(|policy| policy.name).collect();
        Some(format!("for {}", names.join(", ")))
    }

    /// Whether the file is in the project, and covered by `--paths` if the flags have any.
    fn is_in_paths(&self, flags: &[&str]) -> bool {
        let Ok(inside) = self.file.strip_prefix(&self.setup.places.root) else {
            return false;
        };
        let patterns: Vec<_> = flags
            .windows(2)
            .filter(|pair| pair[0] == "--paths")
            .map(|pair| pair[1])
            .collect();
        let name = disk::slashed(inside);
        patterns.is_empty()
            || glob::any_covers(&patterns, &name, limits::BRACE_EXPANSIONS) == Ok(true)
    }
}

fn handler(hook: Hook<'_>) -> String {
    if let Some(launch) = hook.launch() {
        return launch.line();
    }
    let keys = ["type", "url", "server", "tool", "prompt"];
    let texts: Vec<_> = keys.iter().filter_map(|key| hook.text(key)).collect();
    texts.join(" ")
}
