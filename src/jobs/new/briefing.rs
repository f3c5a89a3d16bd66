//! The brief for a request: the one that it carries, or else what its text says.

use super::fields::{COMMAND, URL};
use super::{Request, hook, mcp};
use crate::brief::naming::Topic;
use crate::brief::outline::Clauses;
use crate::brief::{self, Brief, Project, Slots};
use crate::claude::facts::{Kind, Scope, names};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::jobs::blueprints::Blueprint;
use crate::runtime::guard::Ban;
use crate::survey::Survey;

/// The template variable with the body as the brief lays it out. `text` has it as typed.
pub(super) const INSTRUCTIONS: &str = "instructions";

pub(super) fn brief(
    request: &Request,
    setup: &Setup,
    shows_instructions: bool,
) -> (Brief, Option<Topic>) {
    let kind = request.kind;
    let (mut brief, topic) = match (&request.brief, read(request, setup)) {
        (Some(given), read) => return (given.clone(), read.map(|(_, topic)| topic)),
        (None, Some((brief, topic))) => (Brief { kind, ..brief }, Some(topic)),
        (None, None) => (
            Brief::new(kind, brief::nameless(kind, request.said())),
            None,
        ),
    };
    if let Some(material) = &request.material {
        let is_user_only = brief.user_only;
        brief.language = material.clauses().tongue;
        brief.add_reach(material.clauses());
        brief.user_only |= is_user_only;
    }
    let stays_as_written =
        request.material.is_some() || request.description().is_some() || !shows_instructions;
    if stays_as_written {
        brief.keep_as_written(request.body().unwrap_or_default());
    }
    (brief, topic)
}

/// What the text says, or the description if there is nothing else.
fn read(request: &Request, setup: &Setup) -> Option<(Brief, Topic)> {
    let kind = match request.kind {
        Kind::Hook | Kind::Mcp => return None,
        Kind::Workflow => Kind::Skill,
        kind => kind,
    };
    let survey = Survey::of(setup);
    // What is written for every project must not lean on this one's files.
    let project: &dyn Project = match request.scope {
        Some(Scope::User) => &Vec::new(),
        _ => &survey,
    };
    let described = || {
        Some(Brief::read(
            &Clauses::of_kind(request.description()?, kind),
            kind,
            project,
        ))
    };
    let Some(text) = &request.text else {
        return described();
    };
    let (brief, topic) = Brief::read(text.clauses(), kind, project);
    // A description that was given is what the prompts must reach.
    Some((brief, described().map_or(topic, |(_, topic)| topic)))
}

/// The name for a request that gives none.
pub(super) fn name(
    request: &Request,
    brief: &Brief,
    slots: &Slots,
    bans: &[Ban],
    blueprint: &Blueprint,
) -> Name {
    let fields = &blueprint.manifest.fields;
    let is_preset = fields.contains_key(URL.key) || fields.contains_key(COMMAND.key);
    let own = match request.kind {
        _ if request.brief.is_some() => None,
        Kind::Mcp if is_preset => Name::from_words(&blueprint.name),
        Kind::Mcp => mcp::name(request, slots),
        Kind::Hook => hook::name(request, slots, bans, blueprint),
        _ if request.text.is_none() && blueprint.is_self_contained() => {
            Name::from_words(&blueprint.name)
        }
        _ => None,
    };
    let name = own.unwrap_or_else(|| brief.name.clone());
    let is_built_in =
        names::BUILT_IN_COMMANDS.contains(&name.as_str()) || name.as_str() == names::SYNCED_SKILLS;
    if request.kind == Kind::Skill && is_built_in {
        Name::joined("our", name.as_str())
    } else {
        name
    }
}
