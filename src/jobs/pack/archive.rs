//! One skill as a `.skill` archive: a zip of its folder, with only the fields that claude.ai
//! accepts.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::bundle::Bundle;
use super::documents::{add_rest_of_folder, fields_of};
use super::{Package, Request, own_setup};
use crate::change::plan::{Bytes, Content, Part, Plan};
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::facts::limits::DESCRIPTION_CHARS;
use crate::claude::facts::{Kind, Scope, fields};
use crate::claude::project::{Document, Files, Layout, Places, Setup, Site};
use crate::format::frontmatter::{self, State};
use crate::jobs::blueprints::Values;
use crate::jobs::share::placed::Placed;
use crate::jobs::share::{Reason, ShareError, Unfit};
use crate::system::disk::{self, Access, MAX_FILE_BYTES};

/// What only Claude Code fills in.
const PLACEHOLDERS: &[&str] = &["$ARGUMENTS", "${CLAUDE_", "!`"];

/// `request.name` is the skill's.
pub fn archive(
    request: &Request,
    places: &Places,
    recorded: &[Part],
) -> Result<Package, ShareError> {
    let setup = match (request.scope, places.layout) {
        (Scope::Project, Layout::Plugin) => Setup::of_sites(
            places,
            Files::default(),
            vec![Site::new(Layout::Plugin, &places.root)],
        ),
        _ => own_setup(request.scope, places)?,
    };
    let name = request.name.as_str();
    let skill = skill_called(name, &setup)?;
    let refusal = |why| ShareError::Unfit {
        skill: places.show(&skill.path),
        why,
    };
    let mut bundle = Bundle::new(request, &setup, &skill.site);
    if bundle.admit(&skill.path).is_none()
        && let Some(left_out) = bundle.left_out.pop()
    {
        return Err(ShareError::Unpackable(left_out));
    }
    let head = frontmatter::render(&portable_fields(skill, &mut bundle).map_err(refusal)?);
    bundle.put_text(Path::new(name).join(SKILL_FILE), head + skill.body());
    add_rest_of_folder(&skill.path, Path::new(name), &mut bundle);
    leave_tests(skill, &mut bundle);
    report_gaps(skill, &mut bundle);
    bundle.count(Kind::Skill, name);

    let bytes = zipped(&bundle).map_err(|error| refusal(error.into()))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(refusal(Unfit::TooLarge));
    }
    let is_file = request
        .out
        .extension()
        .is_some_and(|ending| ending == "skill");
    let file = if is_file {
        request.out.clone()
    } else {
        request.out.join(format!("{name}.skill"))
    };
    let placed = Placed::by(&file, Scope::Project, recorded);
    let mut plan = Plan::new(format!("pack {name} --archive"));
    placed.put(
        &mut plan,
        &file,
        Content {
            bytes: Bytes(bytes),
            executable: false,
            access: narrowest_access(skill, &bundle),
        },
    );
    plan.assign_to(&placed.owner);
    Ok(bundle.into_package(plan))
}

fn skill_called<'a>(name: &str, setup: &'a Setup) -> Result<&'a Document, ShareError> {
    let skills = setup.skills();
    let found = skills.iter().find(|skill| skill.slug == name);
    found.ok_or_else(|| ShareError::NoSuchPart {
        name: name.to_owned(),
        known: skills.iter().map(|skill| skill.slug.clone()).collect(),
    })
}

fn leave_tests(skill: &Document, bundle: &mut Bundle) {
    let tests = Path::new(&skill.slug).join("evals");
    let count = bundle.files.len();
    bundle.files.retain(|place, _| !place.starts_with(&tests));
    if bundle.files.len() < count {
        bundle.leave(
            bundle.show(&skill.folder().join("evals")),
            Reason::TestsInUpload,
        );
    }
}

/// Tells of what the body relies on, and won't find on claude.ai.
fn report_gaps(skill: &Document, bundle: &mut Bundle) {
    for placeholder in PLACEHOLDERS {
        if skill.body().contains(placeholder) {
            bundle.warn(format!(
                "the body holds {placeholder}, which only Claude Code acts on"
            ));
        }
    }
    bundle.warn_of_paths(&skill.path, skill.body());
    bundle.leave_project_files(&skill.path, skill.body());
}

/// An archive is as private as the most private file in it.
fn narrowest_access(skill: &Document, bundle: &Bundle) -> Access {
    let others = bundle.files.values().map(|content| content.access);
    let mut narrowest = Access::default();
    for access in others.chain([Access::of(&skill.path)]) {
        narrowest = narrowest.as_private_as(access).unwrap_or(narrowest);
    }
    narrowest
}

fn portable_fields(skill: &Document, bundle: &mut Bundle) -> Result<Values, Unfit> {
    if let State::Broken { problem, .. } = &skill.frontmatter.state {
        return Err(Unfit::Frontmatter {
            problem: problem.to_string(),
        });
    }
    let fits =
        |text: &String| text.chars().count() <= DESCRIPTION_CHARS && !text.contains(['<', '>']);
    let description = skill
        .frontmatter
        .text("description")
        .filter(|text| !text.trim().is_empty() && fits(text));
    let description = description.ok_or(Unfit::Description)?;
    let joined = skill
        .frontmatter
        .text("when_to_use")
        .map(|when| format!("{description} {when}"))
        .filter(fits);
    let mut kept = Values::from_iter([("name".to_owned(), skill.slug.as_str().into())]);
    for (key, value) in fields_of(skill) {
        match key.as_str() {
            "name" => {}
            "when_to_use" if joined.is_some() => {
                bundle.leave("`when_to_use`", Reason::JoinsDescription)
            }
            _ if fields::find(Kind::Skill, &key).is_some_and(|field| field.portable) => {
                kept.insert(key, value);
            }
            _ => bundle.leave(format!("`{key}`"), Reason::FieldInUpload),
        }
    }
    if skill.frontmatter.flag("disable-model-invocation") == Some(true) {
        bundle.warn("on claude.ai, Claude can start this skill by itself");
    }
    kept.insert("description".into(), joined.unwrap_or(description).into());
    Ok(kept)
}

/// With no dates in it, the same skill always gives the same bytes.
fn zipped(bundle: &Bundle) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (place, content) in &bundle.files {
        let options = SimpleFileOptions::DEFAULT.unix_permissions(if content.executable {
            0o755
        } else {
            0o644
        });
        archive.start_file(disk::slashed(place), options)?;
        archive.write_all(&content.bytes.0)?;
    }
    Ok(archive.finish()?.into_inner())
}
