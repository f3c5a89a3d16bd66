//! The brief for a request: the one that it carries, or else what its text says.

use super::Request;
use crate::brief::{Brief, Project};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::jobs::blueprints::Blueprint;
use crate::system::{disk, git};

/// The template variable with the body as the brief lays it out. `text` has it as typed.
pub(super) const INSTRUCTIONS: &str = "instructions";

pub(super) fn brief(request: &Request, setup: &Setup, name: &Name, blueprint: &Blueprint) -> Brief {
    if let Some(brief) = &request.brief {
        return brief.clone();
    }
    let kind = request.kind;
    let mut brief = Brief::new(kind, name.clone());
    let is_prose = !matches!(kind, Kind::Hook | Kind::Mcp | Kind::Workflow);
    if is_prose && let Some(text) = &request.text {
        let mut survey = Vec::new();
        if kind == Kind::Rule {
            let root = &setup.places.root;
            let entries = git::walk_unignored(root, |entry| entry.file_name() != ".git");
            for entry in entries.filter(|entry| entry.path().is_file()) {
                survey.extend(entry.path().strip_prefix(root).map(disk::slashed));
            }
        }
        // What is written for every project must not lean on this one's files.
        let project: &dyn Project = match request.scope {
            Some(Scope::User) => &Vec::new(),
            _ => &survey,
        };
        brief = Brief::read(&text.clauses, kind, name.clone(), project);
    }
    if let Some(material) = &request.material {
        let is_user_only = brief.user_only;
        brief.language = material.clauses.tongue;
        brief.add_reach(&material.clauses);
        brief.user_only |= is_user_only;
    }
    let stays_as_written = !is_prose
        || request.material.is_some()
        || request.description().is_some()
        || !shows_instructions(blueprint);
    if stays_as_written {
        brief.keep_as_written(request.body().unwrap_or_default());
    }
    brief
}

pub(super) fn shows_instructions(blueprint: &Blueprint) -> bool {
    blueprint.shows(&[INSTRUCTIONS]) && !blueprint.asks(INSTRUCTIONS)
}
