//! Making what refers to a thing follow it to its new name, kind or place.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::EditError;
use super::home::Home;
use super::work::Work;
use crate::claude::client::hooks::Source;
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Event, Kind, Scope, Tool};
use crate::claude::project::JsonFile;
use crate::format::frontmatter::Frontmatter;
use crate::format::tree::Node;
use crate::format::{Span, lines};
use crate::system::disk;

/// `homes` are a document's places before and after.
pub fn follow(work: &mut Work<'_>, homes: Option<(&Home, &Home)>) -> Result<(), EditError> {
    if !work.is_moved() {
        return Ok(());
    }
    let now = work.setup_now()?;
    let paths = homes.map_or_else(Vec::new, |(from, to)| paths(work, from, to));
    let own_folder = homes.and_then(|(from, _)| from.folder.as_deref());
    let quoted = format!("`{}`", work.old.name);
    let mut quoting = Vec::new();
    for path in referring_files(work, own_folder) {
        // What isn't text refers to nothing.
        let Ok(file) = work.open(&now.files, &path) else {
            continue;
        };
        let settings = now.settings().iter().find(|it| it.path == path);
        let is_prose = path.extension().is_some_and(|ending| ending == "md");
        let mut text = file.text().to_owned();
        if work.is_renamed() || work.changes_kind() {
            // With another kind these can't follow, and taking the name out only finds them.
            let name = if work.changes_kind() {
                ""
            } else {
                &work.new.name
            };
            let named = match settings {
                Some(settings) => in_settings(work, settings, &text, name),
                None if is_prose => in_frontmatter(work, &text, name),
                None => text.clone(),
            };
            if !work.changes_kind() {
                text = named;
            } else if named != text {
                let kind = work.old.kind;
                work.notes
                    .push(format!("{} still names it as a {kind}", work.show(&path)));
            }
            text = in_tool_rules(work, &text);
            if is_prose {
                text = in_prose(work, &text);
            }
        }
        for (old, new) in &paths {
            let followed = replace(&text, old, new, |before, after| {
                !before.ends_with(is_name_char) && ends_name(after)
            });
            if !work.changes_scope() && !work.changes_kind() {
                text = followed;
            } else if followed != text && path != work.old.path {
                work.notes
                    .push(format!("{} still names {old}", work.show(&path)));
            }
        }
        if work.is_renamed() && text.contains(&quoted) {
            quoting.push(work.show(&path));
        }
        work.rewrite(&path, &file, &text);
    }
    if !quoting.is_empty() {
        let files = quoting.join(", ");
        work.notes.push(format!(
            "{quoted} may mean something else, and stays in {files}"
        ));
    }
    Ok(())
}

/// The old and new spellings of its paths, from the setup folder or from a sibling skill.
fn paths(work: &Work<'_>, from: &Home, to: &Home) -> Vec<(String, String)> {
    if work.changes_scope() {
        let place = from.folder.as_ref().unwrap_or(&from.main);
        return vec![(work.show(place), String::new())];
    }
    let tail = |path: &Path| {
        let above = path.ancestors().nth(2).unwrap_or(path);
        disk::relative(above, path)
    };
    let mut paths = Vec::new();
    if let (Some(old), Some(new)) = (&from.folder, &to.folder) {
        paths.push((tail(old), tail(new)));
        if work.old.kind == Kind::Skill {
            let sibling = |name| format!("../{name}/SKILL.md");
            paths.push((sibling(&work.old.name), sibling(&work.new.name)));
        }
    }
    if !from.main.ends_with(SKILL_FILE) {
        paths.push((tail(&from.main), tail(&to.main)));
    }
    paths
}

/// The files of the scopes in which the name means this thing, and the thing's own.
fn referring_files(work: &Work<'_>, own_folder: Option<&Path>) -> Vec<PathBuf> {
    let old = work.old;
    let mut namesakes = work.all.iter().filter(|it| it.name == old.name);
    let has_project_twin = namesakes.any(|it| it.kind == old.kind && it.scope != Scope::User);
    let sees_it = |scope| match old.scope {
        Scope::User => scope == Scope::User || !has_project_twin,
        Scope::Project | Scope::Local => scope != Scope::User,
    };
    let setup = work.setup;
    let mut files = IndexSet::new();
    for thing in work.all.iter().filter(|it| sees_it(it.scope)) {
        if !matches!(thing.kind, Kind::Hook | Kind::Mcp) {
            files.insert(thing.path.clone());
        }
    }
    for skill in setup.skills().iter().filter(|it| sees_it(it.site.scope)) {
        if *skill.folder() != *skill.site.root {
            let bundled = setup.files.walk(skill.folder()).into_iter();
            files.extend(bundled.filter(|it| it.extension().is_some_and(|end| end == "md")));
        }
    }
    let settings = setup.settings().iter().filter(|it| sees_it(it.scope));
    files.extend(settings.map(|file| file.path.clone()));
    files.extend(own_folder.into_iter().flat_map(|it| setup.files.walk(it)));

    // A file with two names is rewritten once, and one that lies outside the setup not at all.
    let places = &setup.places;
    let top = places.git_root.as_ref().unwrap_or(&places.root);
    let mut seen = IndexSet::new();
    files.retain(|file| {
        let real = disk::real_path(file).unwrap_or_default();
        let is_personal = places
            .config
            .as_ref()
            .is_some_and(|it| file.starts_with(it));
        (is_personal || real.starts_with(top)) && seen.insert(real)
    });
    Vec::from_iter(files)
}

/// The keys and values of settings that are just its name.
fn in_settings(work: &Work<'_>, file: &JsonFile, text: &str, new: &str) -> String {
    let old = work.old.name.as_str();
    let mut spans: Vec<Span> = Vec::new();
    let mut values: Vec<&Node> = Vec::new();
    let hooks = Source::Settings(file).hooks();
    match work.old.kind {
        Kind::Skill => {
            let member = file.at(&["skillOverrides"]).and_then(|it| it.member(old));
            spans.extend(member.map(|it| it.key_span.clone()));
        }
        Kind::Subagent => {
            values.extend(file.at(&["agent"]));
            for group in Source::Settings(file).groups() {
                if let Some(Event::SubagentStart | Event::SubagentStop) = group.known_event() {
                    values.extend(group.node.get("matcher"));
                }
            }
        }
        Kind::OutputStyle => values.extend(file.at(&["outputStyle"])),
        Kind::Mcp => {
            for key in ["enabledMcpjsonServers", "disabledMcpjsonServers"] {
                values.extend(file.at(&[key]).into_iter().flat_map(Node::items));
            }
            values.extend(hooks.filter_map(|hook| hook.node.get("server")));
        }
        _ => {}
    }
    // A matcher may name several.
    values.retain(|it| {
        it.as_str()
            .is_some_and(|it| it.split('|').any(|name| name == old))
    });
    spans.extend(values.iter().map(|it| it.span.clone()));
    spans.sort_by_key(|span| span.start);
    let mut text = text.to_owned();
    for span in spans.into_iter().rev() {
        let renamed = replace(&text[span.clone()], old, new, |before, after| {
            !before.ends_with(is_name_char) && ends_name(after)
        });
        text = lines::splice(&text, span, &renamed);
    }
    text
}

/// The fields that hold its name, alone or in a list.
fn in_frontmatter(work: &Work<'_>, text: &str, new: &str) -> String {
    let keys: &[&str] = match work.old.kind {
        Kind::Skill => &["skills"],
        Kind::Subagent => &["agent", "observer"],
        Kind::Mcp => &[SERVERS_KEY],
        _ => &[],
    };
    let old = &work.old.name;
    let mut text = text.to_owned();
    for key in keys {
        let frontmatter = Frontmatter::parse(&text);
        let names = frontmatter.words(key).unwrap_or_default();
        let Some(node) = frontmatter.fields.get(key) else {
            continue;
        };
        if !names.contains(old) {
            continue;
        }
        let renamed = replace(&text[node.span.clone()], old, new, |before, after| {
            !before.ends_with(|c| is_name_char(c) || c == ':') && ends_name(after)
        });
        text = lines::splice(&text, node.span.clone(), &renamed);
    }
    text
}

/// `Skill(name)`, `Agent(name)` and `mcp__name__tool`, in permission rules and lists of tools.
fn in_tool_rules(work: &Work<'_>, text: &str) -> String {
    let old = &work.old.name;
    let new = &work.new.name;
    let tool = match work.old.kind {
        Kind::Skill => Tool::Skill,
        Kind::Subagent => Tool::Agent,
        Kind::Mcp => {
            let is_whole = |_: &str, after: &str| after.starts_with("__") || ends_name(after);
            return replace(
                text,
                &format!("mcp__{old}"),
                &format!("mcp__{new}"),
                is_whole,
            );
        }
        _ => return text.to_owned(),
    };
    let mut text = text.to_owned();
    for tool in tool.spellings() {
        for tail in [")", " *)", ":*)"] {
            let rule = match work.new.kind {
                _ if !work.changes_kind() => format!("{tool}({new}{tail}"),
                Kind::Subagent => format!("{}({new})", Tool::Agent),
                _ => format!("{}({new})", Tool::Skill),
            };
            text = text.replace(&format!("{tool}({old}{tail}"), &rule);
        }
    }
    text
}

/// `/name` and `@agent-name`.
fn in_prose(work: &Work<'_>, text: &str) -> String {
    let mention = |kind, name| match kind {
        Kind::Skill | Kind::Workflow => Some(format!("/{name}")),
        Kind::Subagent => Some(format!("@agent-{name}")),
        _ => None,
    };
    let old = mention(work.old.kind, &work.old.name);
    let new = mention(work.new.kind, &work.new.name);
    let Some((old, new)) = old.zip(new) else {
        return text.to_owned();
    };
    replace(text, &old, &new, |before, after| {
        let is_route = ["GET ", "POST ", "PUT ", "PATCH ", "DELETE ", "cd ", "]("]
            .iter()
            .any(|lead| before.ends_with(lead));
        starts_word(before) && !is_route && ends_name(after) && !after.starts_with('/')
    })
}

/// Replaces a path where it stands whole, or leads a longer one.
pub fn replace_path(text: &str, old: &str, new: &str) -> String {
    replace(text, old, new, |before, after| {
        starts_word(before) && ends_name(after)
    })
}

/// Replaces each `old` for which `fits` accepts the text before and after it.
fn replace(text: &str, old: &str, new: &str, fits: impl Fn(&str, &str) -> bool) -> String {
    let mut replaced = String::new();
    let mut done = 0;
    for (start, _) in text.match_indices(old) {
        let end = start + old.len();
        if fits(&text[..start], &text[end..]) {
            replaced.extend([&text[done..start], new]);
            done = end;
        }
    }
    replaced + &text[done..]
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn starts_word(before: &str) -> bool {
    !before.ends_with(|c| is_name_char(c) || "/.~}<>)]:".contains(c))
}

/// A full stop ends a name, but an extension or a `:subcommand` continues it.
fn ends_name(after: &str) -> bool {
    let rest = after.strip_prefix(['.', ':']).unwrap_or(after);
    !rest.starts_with(is_name_char)
}
