//! Packing skills, commands, subagents, styles and workflows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::bundle::{Bundle, editable};
use super::paths::{ROOT, Syntax};
use super::{Selection, evals, handlers};
use crate::change::plan::{Bytes, Content};
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::facts::Kind;
use crate::claude::project::Document;
use crate::format::encoding;
use crate::format::frontmatter::{self, State};
use crate::jobs::blueprints::Values;
use crate::jobs::share::{Reason, source};
use crate::system::disk;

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

/// A file that could be packed.
struct Found<'a> {
    kind: Kind,
    name: String,
    path: PathBuf,
    /// A workflow has none.
    document: Option<&'a Document>,
    /// Only skills and subagents have one.
    entry: Option<&'a Entry<'a>>,
}

fn find_all<'a>(listing: &'a Listing<'a>, bundle: &Bundle<'a>) -> Vec<Found<'a>> {
    let of_document = |kind, name: &str, document: &'a Document, entry| Found {
        kind,
        name: name.to_owned(),
        path: document.path.clone(),
        document: Some(document),
        entry,
    };
    let mut found = Vec::new();
    for entry in listing.entries() {
        found.push(of_document(
            entry.kind,
            &entry.name,
            entry.document,
            Some(entry),
        ));
    }
    for style in bundle.setup.styles() {
        found.push(of_document(Kind::OutputStyle, &style.slug, style, None));
    }
    let workflows = bundle.site.setup_folder().join("workflows");
    for file in bundle.setup.files.list(&workflows) {
        if file.path.extension().is_some_and(|ending| ending == "js")
            && let Some(stem) = file.path.file_stem()
        {
            found.push(Found {
                kind: Kind::Workflow,
                name: stem.to_string_lossy().into_owned(),
                path: file.path,
                document: None,
                entry: None,
            });
        }
    }
    found
}

pub(super) fn choose<'a>(
    listing: &'a Listing<'a>,
    selection: &mut Selection,
    bundle: &mut Bundle<'a>,
) -> Vec<Chosen<'a>> {
    let top = bundle.site.setup_folder();
    let mut chosen = Vec::new();
    let mut known = FxHashSet::default();
    for found in find_all(listing, bundle) {
        let Found {
            kind,
            name,
            path,
            document,
            entry,
        } = found;
        known.insert(if path.starts_with(top.join("skills")) {
            path.with_file_name("")
        } else {
            path.clone()
        });
        if !selection.takes(kind, &[&name]) {
            continue;
        }
        if let Some(why) = fault(document, entry, bundle) {
            bundle.leave(bundle.show(&path), why);
            continue;
        }
        let Some(content) = bundle.admit(&path) else {
            continue;
        };
        // In a plugin, a subagent's subfolder would become part of its name.
        let place = match kind {
            Kind::Subagent => {
                Path::new("agents").join(format!("{}.md", name.replace(['/', '\\'], "-")))
            }
            _ => path.strip_prefix(&top).unwrap_or(&path).to_owned(),
        };
        let whole = |path: &Path| {
            if is_skill_folder(&place) {
                path.with_file_name("")
            } else {
                path.to_owned()
            }
        };
        bundle.chosen.insert(whole(&path), whole(&place));
        bundle.names.add(kind, &name);
        chosen.push(Chosen {
            kind,
            name,
            path,
            place,
            content,
            document,
            entry,
        });
    }
    let all = FOLDERS
        .iter()
        .map(|name| top.join(name))
        .filter(|it| it.is_dir())
        .flat_map(|it| source::paths_at(&it));
    for stray in all.filter(|path| !path.ancestors().any(|place| known.contains(place))) {
        bundle.leave(bundle.show(&stray), Reason::Stray);
    }
    chosen
}

fn is_skill_folder(place: &Path) -> bool {
    place.starts_with("skills")
}

/// Why it doesn't work where it is, and so would not in the plugin.
fn fault(document: Option<&Document>, entry: Option<&Entry>, bundle: &Bundle) -> Option<Reason> {
    match (
        &document?.frontmatter.state,
        entry.map(|entry| &entry.standing),
    ) {
        (_, Some(standing @ (Standing::Skipped(_) | Standing::Shadowed { .. }))) => {
            let reason = standing.reason(&bundle.setup.places)?;
            Some(Reason::NotLoaded { reason })
        }
        (State::Broken { .. }, _) => Some(Reason::BrokenFrontmatter),
        _ => None,
    }
}

pub(super) fn add(chosen: &Chosen, bundle: &mut Bundle) {
    let text = match chosen.document {
        Some(document) => relocated(chosen, document, bundle),
        None => {
            let script = encoding::decode_lossy(&chosen.content.bytes.0);
            bundle.warn_of_paths(&chosen.path, &script);
            bundle.names.in_text(&script)
        }
    };
    let content = Content {
        bytes: Bytes(text.into()),
        executable: false,
        access: chosen.content.access,
    };
    bundle.files.insert(chosen.place.clone(), content);
    bundle.count(chosen.kind, &chosen.name);
    if let Some(skill) = chosen.document
        && is_skill_folder(&chosen.place)
    {
        bundle.leave_project_files(&chosen.path, skill.body());
        add_rest_of_folder(&chosen.path, &chosen.place.with_file_name(""), bundle);
    }
    if let Some(entry) = chosen.entry {
        evals::add(entry, bundle);
    }
}

/// Every file of a skill but its main one.
pub(super) fn add_rest_of_folder(main: &Path, place: &Path, bundle: &mut Bundle) {
    let folder = main.with_file_name("");
    for path in source::paths_at(&folder)
        .iter()
        .filter(|path| *path != main)
    {
        let Some(mut content) = bundle.admit(path) else {
            continue;
        };
        if let Some(file) = editable(&content) {
            bundle.warn_of_paths(path, file.text());
            content.bytes = Bytes(file.encode(&bundle.names.in_text(file.text())));
        }
        bundle.files.insert(
            place.join(path.strip_prefix(&folder).unwrap_or(path)),
            content,
        );
    }
}

pub(super) fn fields_of(document: &Document) -> Values {
    document
        .frontmatter
        .fields
        .read_members()
        .map(|member| (member.key.clone(), member.node.to_json()))
        .collect()
}

/// The frontmatter keeps its bytes unless a field has to change, or the validator would not take
/// it.
fn relocated(chosen: &Chosen, document: &Document, bundle: &mut Bundle) -> String {
    let original = fields_of(document);
    let mut fields = original.clone();
    for key in IGNORED_IN_PLUGIN_AGENTS {
        if chosen.kind == Kind::Subagent && fields.shift_remove(*key).is_some() {
            bundle.leave(
                format!("`{key}` of the subagent {}", chosen.name),
                Reason::IgnoredInPlugin,
            );
        }
    }
    for (key, value) in &mut fields {
        match key.as_str() {
            "hooks" => {
                // Outside a plugin, the client gives a skill's hooks the skill's folder under this
                // name.
                let folder = format!(
                    "{ROOT}/{}",
                    disk::slashed(chosen.place.parent().unwrap_or(&chosen.place))
                );
                change_texts(value, &mut |text| {
                    text.replace(ROOT, &folder)
                        .replace("$CLAUDE_PLUGIN_ROOT", &folder)
                });
                *value = handlers::relocated_events(value, &document.path, bundle).into();
            }
            "agent" => change_texts(value, &mut |name| bundle.names.scoped(Kind::Subagent, name)),
            "skills" => change_texts(value, &mut |names| {
                names
                    .split(',')
                    .map(|name| bundle.names.scoped(Kind::Skill, name.trim()))
                    .collect::<Vec<_>>()
                    .join(", ")
            }),
            "allowed-tools" | "disallowed-tools" | "tools" | "disallowedTools" => {
                change_texts(value, &mut |rule| bundle.relocate(rule, Syntax::Prose).text)
            }
            _ => {}
        }
    }
    // A plugin's skill without a description is hidden from the model, where a project's is listed
    // by its first line.
    if let Some(entry) = chosen.entry
        && document.frontmatter.text("description").is_none()
    {
        fields.insert("description".into(), entry.text.as_str().into());
    }
    let head = match document.frontmatter.state {
        State::Parsed | State::Absent if fields == original => {
            document.text[..document.frontmatter.body_start].to_owned()
        }
        _ => frontmatter::render(&fields),
    };
    if chosen.kind == Kind::OutputStyle {
        bundle.warn_of_paths(&document.path, document.body());
        return head + document.body();
    }
    head + &bundle.relocate(document.body(), Syntax::Prose).text
}

/// Changes every string in a tree.
pub(super) fn change_texts(value: &mut Value, change: &mut impl FnMut(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => {
            for item in items {
                change_texts(item, change);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                change_texts(member, change);
            }
        }
        _ => {}
    }
}
