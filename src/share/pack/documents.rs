//! Packing skills, commands, subagents, styles and workflows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::cargo::Cargo;
use super::paths::{ROOT, Syntax};
use super::{Selection, evals, handlers};
use crate::blueprint::Values;
use crate::client::listing::{Entry, Listing, Standing};
use crate::plan::{Bytes, Content};
use crate::project::Document;
use crate::share::source;
use crate::spec::Kind;
use crate::system::disk;
use crate::text::frontmatter::{self, State};

pub(super) const FOLDERS: &[&str] = &["skills", "commands", "agents", "output-styles", "workflows"];
const IGNORED_IN_PLUGIN_AGENTS: &[&str] = &["hooks", "mcpServers", "permissionMode"];

pub(super) struct Chosen<'a> {
    kind: Kind,
    name: String,
    /// Its main file, and that file's place in the plugin.
    path: PathBuf,
    place: PathBuf,
    content: Content,
    /// A workflow has neither, and a style no entry.
    document: Option<&'a Document>,
    entry: Option<&'a Entry<'a>>,
}

pub(super) fn choose<'a>(
    listing: &'a Listing<'a>,
    selection: &mut Selection,
    cargo: &mut Cargo<'a>,
) -> Vec<Chosen<'a>> {
    let (setup, top) = (cargo.setup, cargo.site.setup_folder());
    let listed =
        listing.entries().map(|it| (it.kind, it.name.clone(), it.document.path.clone(), Some(it.document), Some(it)));
    let styles = setup.styles().iter().map(|it| (Kind::OutputStyle, it.slug.clone(), it.path.clone(), Some(it), None));
    let scripts = setup.files.list(&top.join("workflows")).into_iter().map(|entry| entry.path);
    let workflows = scripts
        .filter(|path| path.extension().is_some_and(|ending| ending == "js"))
        .filter_map(|path| Some((Kind::Workflow, path.file_stem()?.to_string_lossy().into_owned(), path, None, None)));
    let (mut chosen, mut known) = (Vec::new(), FxHashSet::default());
    for (kind, name, path, document, entry) in listed.chain(styles).chain(workflows) {
        known.insert(if path.starts_with(top.join("skills")) { path.with_file_name("") } else { path.clone() });
        if !selection.takes(kind, &[&name]) {
            continue;
        }
        if let Some(why) = fault(document, entry, cargo) {
            cargo.leave(cargo.show(&path), why);
            continue;
        }
        let Some(content) = cargo.admit(&path) else { continue };
        // In a plugin, a subagent's subfolder would become part of its name.
        let place = match kind {
            Kind::Subagent => Path::new("agents").join(format!("{}.md", name.replace(['/', '\\'], "-"))),
            _ => path.strip_prefix(&top).unwrap_or(&path).to_owned(),
        };
        let whole = |path: &Path| if is_skill_folder(&place) { path.with_file_name("") } else { path.to_owned() };
        cargo.chosen.push((whole(&path), whole(&place)));
        cargo.names.add(kind, &name);
        chosen.push(Chosen { kind, name, path, place, content, document, entry });
    }
    let all = FOLDERS.iter().map(|name| top.join(name)).filter(|it| it.is_dir()).flat_map(|it| source::paths_at(&it));
    for stray in all.filter(|path| !path.ancestors().any(|place| known.contains(place))) {
        cargo.leave(cargo.show(&stray), "Claude Code doesn't load it");
    }
    chosen
}

fn is_skill_folder(place: &Path) -> bool {
    place.starts_with("skills")
}

/// Why it doesn't work where it is, and so would not in the plugin.
fn fault(document: Option<&Document>, entry: Option<&Entry>, cargo: &Cargo) -> Option<String> {
    match (&document?.frontmatter.state, entry.map(|entry| &entry.standing)) {
        (_, Some(standing @ (Standing::Skipped(_) | Standing::Shadowed { .. }))) => {
            standing.reason(&cargo.setup.places)
        }
        (State::Broken { .. }, _) => {
            Some("its frontmatter is not valid YAML; `claudegen check` shows where".to_owned())
        }
        _ => None,
    }
}

pub(super) fn add(chosen: &Chosen, cargo: &mut Cargo) {
    let text = match chosen.document {
        Some(document) => relocated(chosen, document, cargo),
        None => {
            let script = String::from_utf8_lossy(&chosen.content.bytes.0);
            cargo.warn_of_paths(&chosen.path, &script);
            cargo.names.in_text(&script)
        }
    };
    cargo.put_text(&chosen.place, text);
    cargo.count(chosen.kind, &chosen.name);
    if let Some(skill) = chosen.document.filter(|_| is_skill_folder(&chosen.place)) {
        cargo.leave_project_files(&chosen.path, skill.body());
        add_rest_of_folder(&chosen.path, &chosen.place.with_file_name(""), cargo);
    }
    if let Some(entry) = chosen.entry {
        evals::add(entry, cargo);
    }
}

/// Every file of a skill but its main one.
pub(super) fn add_rest_of_folder(main: &Path, place: &Path, cargo: &mut Cargo) {
    let folder = main.with_file_name("");
    for path in source::paths_at(&folder).iter().filter(|path| *path != main) {
        let Some(mut content) = cargo.admit(path) else { continue };
        if let Ok(text) = str::from_utf8(&content.bytes.0) {
            cargo.warn_of_paths(path, text);
            content.bytes = Bytes(cargo.names.in_text(text).into());
        }
        cargo.files.insert(place.join(path.strip_prefix(&folder).unwrap_or(path)), content);
    }
}

pub(super) fn fields_of(document: &Document) -> Values {
    document.frontmatter.fields.read_members().map(|member| (member.key.clone(), member.node.to_json())).collect()
}

/// The frontmatter keeps its bytes unless a field has to change, or the validator would not take it.
fn relocated(chosen: &Chosen, document: &Document, cargo: &mut Cargo) -> String {
    let original = fields_of(document);
    let mut fields = original.clone();
    for key in IGNORED_IN_PLUGIN_AGENTS.iter().filter(|_| chosen.kind == Kind::Subagent) {
        if fields.shift_remove(*key).is_some() {
            cargo.leave(format!("`{key}` of the subagent {}", chosen.name), "Claude Code ignores it in a plugin");
        }
    }
    for (key, value) in &mut fields {
        match key.as_str() {
            "hooks" => {
                // Outside a plugin, the client gives a skill's hooks the skill's folder under this name.
                let folder = format!("{ROOT}/{}", disk::slashed(chosen.place.parent().unwrap_or(&chosen.place)));
                change_texts(value, &mut |text| text.replace(ROOT, &folder).replace("$CLAUDE_PLUGIN_ROOT", &folder));
                *value = handlers::relocated_events(value, &document.path, cargo).into();
            }
            "agent" => change_texts(value, &mut |name| cargo.names.scoped(Kind::Subagent, name)),
            "skills" => change_texts(value, &mut |names| {
                names.split(',').map(|name| cargo.names.scoped(Kind::Skill, name.trim())).collect::<Vec<_>>().join(", ")
            }),
            "allowed-tools" | "disallowed-tools" | "tools" | "disallowedTools" => {
                change_texts(value, &mut |rule| cargo.relocate(rule, Syntax::Prose).text)
            }
            _ => {}
        }
    }
    // A plugin's skill without a description is hidden from the model, where a project's is listed by its first line.
    if let Some(entry) = chosen.entry.filter(|_| document.frontmatter.text("description").is_none()) {
        fields.insert("description".into(), entry.text.as_str().into());
    }
    let head = match document.frontmatter.state {
        State::Parsed | State::Absent if fields == original => {
            document.text[..document.frontmatter.body_start].to_owned()
        }
        _ => frontmatter::render(&fields),
    };
    if chosen.kind == Kind::OutputStyle {
        cargo.warn_of_paths(&document.path, document.body());
        return head + document.body();
    }
    head + &cargo.relocate(document.body(), Syntax::Prose).text
}

/// Changes every string in a tree.
pub(super) fn change_texts(value: &mut Value, change: &mut impl FnMut(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| change_texts(item, change)),
        Value::Object(members) => members.values_mut().for_each(|member| change_texts(member, change)),
        _ => {}
    }
}
