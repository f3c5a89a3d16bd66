//! Turning each kind of file into items. Notes name files as seen from `places`.

use std::path::PathBuf;

use super::{Item, Load, Part};
use crate::claude::client::hooks::Source;
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::client::memory::{Memory, MemoryFile, Origin, Skip, Skipped, Trigger};
use crate::claude::client::settings;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Event, Kind};
use crate::claude::project::{Document, JsonFile, Layout, Places, Setup, Site};
use crate::format::terminal;
use crate::format::tree::Node;

/// All that is text, and so has a size: memory, rules, skills, commands, subagents and styles.
pub fn texts(setup: &Setup, memory: &Memory, listing: &Listing<'_>, places: &Places) -> Vec<Item> {
    let listed = listing
        .entries()
        .flat_map(|entry| line(entry).into_iter().chain([body(entry, places)]));
    of_memory(setup, memory, places)
        .into_iter()
        .chain(listed)
        .chain(styles(setup))
        .collect()
}

fn of_memory(setup: &Setup, memory: &Memory, places: &Places) -> Vec<Item> {
    // Most `@words` that lead nowhere are package names and handles.
    let was_meant = |file: &&Skipped| {
        file.why != Skip::Missing || file.path.extension().is_some_and(|it| it == "md")
    };
    let skipped = memory.skipped.iter().filter(was_meant).map(|file| {
        let is_sound = matches!(
            file.why,
            Skip::Excluded { .. } | Skip::Displaced { .. } | Skip::TooDeep
        );
        let text = if is_sound {
            setup.files.read_text(&file.path).ok().flatten()
        } else {
            None
        };
        let item = Item::new(
            Load::Never,
            part(&file.origin),
            file.scope,
            &file.path,
            text.as_deref(),
        );
        Item {
            note: Some(file.why.to_string()),
            ..item
        }
    });
    memory
        .files
        .iter()
        .map(|file| memory_file(file, places))
        .chain(skipped)
        .collect()
}

pub fn memory_file(file: &MemoryFile, places: &Places) -> Item {
    let load = if file.trigger.is_some() {
        Load::WithFile
    } else {
        Load::Always
    };
    let note = match (&file.origin, &file.trigger) {
        (Origin::Import(at), _) => Some(format!("imported by {}", places.show(&at.file))),
        (_, Some(trigger)) => Some(occasion(trigger, places)),
        (Origin::Managed, _) => Some("from your organisation".to_owned()),
        _ => None,
    };
    Item {
        note,
        ..Item::new(
            load,
            part(&file.origin),
            file.scope,
            &file.path,
            Some(&file.text),
        )
    }
}

fn part(origin: &Origin) -> Part {
    match origin {
        Origin::Managed | Origin::ClaudeMd | Origin::AgentsMd => Part::Memory,
        Origin::Rule => Part::Rule,
        Origin::Import(_) => Part::Import,
        Origin::Auto => Part::AutoMemory,
    }
}

fn occasion(trigger: &Trigger, places: &Places) -> String {
    let files = trigger
        .filter
        .as_ref()
        .map_or("files".to_owned(), |filter| filter.0.join(", "));
    match places.show(&trigger.folder) {
        folder if folder.is_empty() => format!("with {files}"),
        folder => format!("with {files} in {folder}/"),
    }
}

pub fn line(entry: &Entry<'_>) -> Option<Item> {
    let part = if entry.kind == Kind::Skill {
        Part::SkillDescription
    } else {
        Part::SubagentDescription
    };
    let (load, text, note) = match &entry.standing {
        Standing::Waiting { paths } => (
            Load::WithFile,
            entry.full_line(),
            Some(format!("with {}", paths.join(", "))),
        ),
        Standing::Listed => (Load::Always, entry.line()?, None),
        _ => (Load::Always, entry.line()?, Some("name only".to_owned())),
    };
    Some(Item {
        note,
        ..of_document(load, part, entry.document, &entry.name, &text)
    })
}

fn body(entry: &Entry<'_>, places: &Places) -> Item {
    let document = entry.document;
    let part = if entry.kind == Kind::Skill {
        Part::Skill
    } else {
        Part::Subagent
    };
    let is_apart = part == Part::Subagent
        || document
            .frontmatter
            .text("context")
            .is_some_and(|it| it == "fork");
    let load = if is_apart {
        Load::OwnContext
    } else {
        Load::OnTask
    };
    let (load, note) = match &entry.standing {
        Standing::Overridden { value } if value == "off" => {
            (Load::Never, entry.standing.reason(places))
        }
        Standing::UserOnly | Standing::Undescribed | Standing::Overridden { .. } => {
            (load, Some("only you can start it".to_owned()))
        }
        Standing::Denied { .. } | Standing::Shadowed { .. } | Standing::Skipped(_) => {
            (Load::Never, entry.standing.reason(places))
        }
        Standing::Listed | Standing::OverBudget | Standing::NameOnly | Standing::Waiting { .. } => {
            (load, None)
        }
    };
    Item {
        note,
        ..of_document(load, part, document, &entry.name, document.body().trim())
    }
}

fn of_document(load: Load, part: Part, document: &Document, name: &str, text: &str) -> Item {
    Item {
        name: Some(name.to_owned()),
        ..Item::new(load, part, document.site.scope, &document.path, Some(text))
    }
}

/// The skills of these subfolders, which are listed once Claude touches a file there.
pub fn of_subfolders(setup: &Setup, folders: &[PathBuf], places: &Places) -> Vec<Item> {
    let mut items = Vec::new();
    for folder in folders {
        if !setup.files.exists(&folder.join(".claude/skills")) {
            continue;
        }
        let site = Site::new(Layout::Project, folder);
        let own = Setup::of_sites(&setup.places, setup.files.clone(), vec![site]);
        let trigger = Trigger {
            folder: folder.clone(),
            filter: None,
        };
        for entry in &Listing::of(&own).skills {
            if !own.skills().iter().any(|it| it.path == entry.document.path) {
                continue;
            }
            if let Some(mut item) = line(entry) {
                item.load = Load::WithFile;
                item.note.get_or_insert_with(|| occasion(&trigger, places));
                items.push(item);
            }
            items.push(body(entry, places));
        }
    }
    items
}

fn styles(setup: &Setup) -> Vec<Item> {
    let name = |style: &Document| {
        style
            .frontmatter
            .text("name")
            .unwrap_or_else(|| style.slug.clone())
    };
    let chosen = settings::effective(setup, &["outputStyle"]).and_then(|(_, node)| node.as_str());
    let selected = setup
        .styles()
        .iter()
        .rfind(|style| chosen == Some(&name(style)))
        .map(|style| &style.path);
    let item = |style: &Document| {
        let item = of_document(
            Load::Always,
            Part::OutputStyle,
            style,
            &name(style),
            style.body().trim(),
        );
        if selected == Some(&style.path) {
            return item;
        }
        Item {
            load: Load::Never,
            note: Some("`outputStyle` doesn't select it".to_owned()),
            ..item
        }
    };
    setup.styles().iter().map(item).collect()
}

pub fn are_hooks_off(setup: &Setup) -> bool {
    settings::effective(setup, &["disableAllHooks"])
        .is_some_and(|(_, node)| node.as_bool() == Some(true))
}

/// The files whose hooks run.
pub fn hook_files(setup: &Setup) -> impl Iterator<Item = &JsonFile> {
    let are_off = are_hooks_off(setup);
    setup
        .settings()
        .iter()
        .filter(move |file| !are_off && settings::rejection(file).is_none())
}

/// Hooks and servers, whose cost only running them would tell.
pub fn configuration(setup: &Setup) -> Vec<Item> {
    let hooks = hook_files(setup).flat_map(hooks);
    hooks
        .chain(setup.servers().iter().flat_map(servers))
        .collect()
}

/// One item for the file's hooks whose output becomes context, and one for its others.
fn hooks(file: &JsonFile) -> Vec<Item> {
    let mut with_context = 0;
    let mut others = 0;
    for hook in Source::Settings(file).hooks() {
        match hook.group.known_event() {
            Some(Event::SessionStart | Event::UserPromptSubmit) => with_context += 1,
            Some(_) => others += 1,
            None => {}
        }
    }
    let mut items = Vec::new();
    if with_context > 0 {
        items.push(Item {
            note: Some(format!(
                "the output of {}",
                terminal::count(with_context, "hook")
            )),
            ..Item::new(Load::Always, Part::Hook, file.scope, &file.path, None)
        });
    }
    if others > 0 {
        items.push(Item {
            note: Some(format!("{}, run as code", terminal::count(others, "hook"))),
            ..Item::new(Load::Never, Part::Hook, file.scope, &file.path, Some(""))
        });
    }
    items
}

fn servers(file: &JsonFile) -> Vec<Item> {
    let Some(servers) = file.at(&[SERVERS_KEY]) else {
        return Vec::new();
    };
    let mut items = Vec::new();
    for server in servers.read_members() {
        let is_eager = server.node.get("alwaysLoad").and_then(Node::as_bool) == Some(true);
        let load = if is_eager { Load::Always } else { Load::OnTask };
        items.push(Item {
            name: Some(server.key.clone()),
            ..Item::new(load, Part::Mcp, file.scope, &file.path, None)
        });
    }
    items
}
