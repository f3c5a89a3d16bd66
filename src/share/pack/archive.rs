//! One skill as a `.skill` archive: a zip of its folder, with only the fields that claude.ai accepts.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::cargo::Cargo;
use super::documents::{add_rest_of_folder, fields_of};
use super::{Package, Request, own_setup};
use crate::blueprint::Values;
use crate::plan::{Bytes, Content, Part, Plan};
use crate::project::{Document, Files, Layout, Places, Setup, Site};
use crate::share::placed::Placed;
use crate::share::{LeftOut, ShareError};
use crate::spec::{Kind, Scope, fields};
use crate::system::disk::{self, MAX_FILE_BYTES};
use crate::text::frontmatter::{self, State};

const DESCRIPTION_CHARS: usize = 1_024;
/// What only Claude Code fills in.
const PLACEHOLDERS: &[&str] = &["$ARGUMENTS", "${CLAUDE_", "!`"];

/// `request.name` is the skill's.
pub fn archive(request: &Request, places: &Places, recorded: &[Part]) -> Result<Package, ShareError> {
    let setup = match (request.scope, places.layout) {
        (Scope::Project, Layout::Plugin) => {
            Setup::of_sites(places, Files::default(), vec![Site::new(Layout::Plugin, &places.root)])
        }
        _ => own_setup(request.scope, places)?,
    };
    let name = request.name.as_str();
    let skill = setup.skills().iter().find(|skill| skill.slug == name).ok_or_else(|| ShareError::NoSuchPart {
        name: name.to_owned(),
        known: setup.skills().iter().map(|skill| skill.slug.clone()).collect(),
    })?;
    let refusal = |why: String| ShareError::Unpackable(LeftOut::new(places.show(&skill.path), why));
    let mut cargo = Cargo::new(request, &setup, &skill.site);
    if cargo.admit(&skill.path).is_none() {
        return Err(refusal(cargo.left_out.into_iter().map(|it| it.why).collect()));
    }
    let head = frontmatter::render(&portable_fields(skill, &mut cargo).map_err(refusal)?);
    cargo.put_text(Path::new(name).join("SKILL.md"), head + skill.body());
    add_rest_of_folder(&skill.path, Path::new(name), &mut cargo);
    let (tests, count) = (Path::new(name).join("evals"), cargo.files.len());
    cargo.files.retain(|place, _| !place.starts_with(&tests));
    if cargo.files.len() < count {
        cargo.leave(places.show(&skill.folder().join("evals")), "claude.ai runs no tests");
    }
    for placeholder in PLACEHOLDERS.iter().filter(|placeholder| skill.body().contains(**placeholder)) {
        cargo.warn(format!("the body holds {placeholder}, which only Claude Code acts on"));
    }
    cargo.warn_of_paths(&skill.path, skill.body());
    cargo.leave_project_files(&skill.path, skill.body());
    cargo.count(Kind::Skill, name);

    let bytes = zipped(&cargo).map_err(|error| refusal(error.to_string()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(refusal(format!("its folder comes to more than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let is_file = request.out.extension().is_some_and(|ending| ending == "skill");
    let file = if is_file { request.out.clone() } else { request.out.join(format!("{name}.skill")) };
    let (placed, mut plan) = (Placed::by(&file, Scope::Project, recorded), Plan::new(format!("pack {name} --archive")));
    placed.put(&mut plan, &file, Content { bytes: Bytes(bytes), executable: false });
    plan.assign_to(&placed.owner);
    Ok(cargo.into_package(plan))
}

fn portable_fields(skill: &Document, cargo: &mut Cargo) -> Result<Values, String> {
    if let State::Broken { problem, .. } = &skill.frontmatter.state {
        return Err(format!("its frontmatter is not valid YAML: {problem}"));
    }
    let fits = |text: &String| text.chars().count() <= DESCRIPTION_CHARS && !text.contains(['<', '>']);
    let description = skill.frontmatter.text("description").filter(|text| !text.trim().is_empty() && fits(text));
    let description = description
        .ok_or(format!("upload needs a `description` of up to {DESCRIPTION_CHARS} characters, without < or >"))?;
    let joined = skill.frontmatter.text("when_to_use").map(|when| format!("{description} {when}")).filter(fits);
    let mut kept = Values::from_iter([("name".to_owned(), skill.slug.as_str().into())]);
    for (key, value) in fields_of(skill) {
        match key.as_str() {
            "name" => {}
            "when_to_use" if joined.is_some() => {
                cargo.leave("`when_to_use`", "upload rejects it, so its text joins the description")
            }
            _ if fields::find(Kind::Skill, &key).is_some_and(|field| field.portable) => drop(kept.insert(key, value)),
            _ => cargo.leave(format!("`{key}`"), "upload rejects a skill with this field"),
        }
    }
    if skill.frontmatter.flag("disable-model-invocation") == Some(true) {
        cargo.warn("on claude.ai, Claude can start this skill by itself");
    }
    kept.insert("description".into(), joined.unwrap_or(description).into());
    Ok(kept)
}

/// With no dates in it, the same skill always gives the same bytes.
fn zipped(cargo: &Cargo) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (place, content) in &cargo.files {
        let options = SimpleFileOptions::DEFAULT.unix_permissions(if content.executable { 0o755 } else { 0o644 });
        archive.start_file(disk::slashed(place), options)?;
        archive.write_all(&content.bytes.0)?;
    }
    Ok(archive.finish()?.into_inner())
}
