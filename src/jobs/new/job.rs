//! A request with its answers validated, its text read and its blueprint chosen.

use std::path::PathBuf;

use heck::ToSnakeCase;

use super::{GenerateError, Request, blueprints, describe, lead_in, naming, options};
use crate::brief::{Cue, Slots};
use crate::claude::facts::field::{Field, ValueError};
use crate::claude::facts::{Kind, Scope, fields};
use crate::claude::project::{Layout, Setup};
use crate::format::name::Name;
use crate::format::spelling;
use crate::format::{inert, json};
use crate::jobs::blueprints::{Blueprint, Library, Origin, Values};

pub(super) struct Job<'a> {
    pub request: &'a Request,
    pub setup: &'a Setup,
    pub slots: Slots,
    pub blueprint: Blueprint,
    pub name: Name,
    pub scope: Scope,
    /// The typed answers by flag, with `name`, `title` and `text`, and the blueprint's defaults.
    pub values: Values,
    /// The faults of the blueprints that could not be considered.
    pub passed_over: Vec<String>,
    blueprint_fields: Values,
}

impl<'a> Job<'a> {
    pub fn new(request: &'a Request, setup: &'a Setup) -> Result<Self, GenerateError> {
        let (kind, scope) = (request.kind, request.scope.unwrap_or_default());
        if !kind.has_scope(scope) {
            return Err(GenerateError::NoSuchScope { kind, scope });
        }
        if matches!(kind, Kind::Memory | Kind::Rule)
            && scope == Scope::Project
            && setup.places.layout == Layout::Plugin
        {
            return Err(GenerateError::NotInPlugin(kind));
        }
        let slots = read_slots(request);
        let mut values: Values = request
            .answers
            .iter()
            .map(|(flag, answers)| (flag.to_owned(), answers.into()))
            .collect();
        values.extend(
            request
                .name
                .as_ref()
                .map(|name| ("name".to_owned(), name.as_str().into())),
        );
        values.extend(
            request
                .material
                .as_ref()
                .or(request.text.as_ref())
                .map(|text| ("text".to_owned(), text.as_str().into())),
        );
        let library = Library::of(kind, setup);
        let blueprint = pick_blueprint(request, &library, &slots, &values)?;
        let unread = library.broken().filter(|_| request.blueprint.is_none());
        let passed_over = unread.map(|broken| broken.error.to_string()).collect();
        let name = request
            .name
            .clone()
            .unwrap_or_else(|| naming::derive(request, &slots, &blueprint));
        values.insert("name".into(), name.as_str().into());
        values.insert("title".into(), describe::title(&name).into());
        values.extend(validate(request, &blueprint)?);
        let blueprint_fields = blueprint.fields(&values)?;
        Ok(Self {
            request,
            setup,
            slots,
            blueprint,
            name,
            scope,
            values,
            passed_over,
            blueprint_fields,
        })
    }

    /// The body as the person gave it.
    pub fn text(&self) -> &str {
        self.request
            .material
            .as_ref()
            .or(self.request.text.as_ref())
            .map_or("", String::as_str)
    }

    /// The text with nothing in it that the client would act on.
    pub fn inert(&self, text: &str) -> String {
        if self.request.kind != Kind::Skill {
            return inert::for_memory(text);
        }
        let has_arguments = ["arguments", "argument-hint"]
            .iter()
            .any(|flag| self.request.answers.has(flag));
        inert::for_skill_among(text, has_arguments, |name| {
            self.setup.files.exists(&self.setup.places.root.join(name))
        })
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.slots.cues.contains(&cue)
    }

    pub fn is_on(&self, flag: &str) -> bool {
        self.request.answers.switch(flag) == Some(true)
    }

    /// The thing's main file.
    pub fn file(&self) -> Result<PathBuf, GenerateError> {
        Ok(self
            .setup
            .places
            .file_of(self.request.kind, self.name.as_str(), self.scope)?)
    }

    /// The name that it is called by: in a plugin, `plugin:name`.
    pub fn command_name(&self) -> String {
        let is_in_plugin =
            self.scope == Scope::Project && self.setup.places.layout == Layout::Plugin;
        let manifest = is_in_plugin
            .then(|| {
                self.setup
                    .files
                    .read_text(&self.setup.places.root.join(".claude-plugin/plugin.json"))
                    .ok()?
            })
            .flatten();
        let plugin = manifest
            .and_then(|text| Some(json::parse(&text).ok()?.get("name")?.as_str()?.to_owned()));
        plugin.map_or_else(
            || self.name.to_string(),
            |plugin| format!("{plugin}:{}", self.name),
        )
    }

    /// The fields that the blueprint sets, overridden by those that the person set.
    pub fn fields(&self) -> Values {
        let value = |field: &Field| {
            let given = Some(field.flag())
                .filter(|flag| self.request.answers.has(flag))
                .and_then(|flag| self.values.get(&flag).cloned());
            given.or_else(|| self.blueprint_fields.get(field.key).cloned())
        };
        fields::of(self.request.kind)
            .iter()
            .filter_map(|field| Some((field.key.to_owned(), value(field)?)))
            .collect()
    }

    /// What a template sees: the values, with `more` added, under names that it can spell.
    pub fn template_values(
        &self,
        more: impl IntoIterator<Item = (&'static str, serde_json::Value)>,
    ) -> Values {
        let known = self
            .values
            .iter()
            .map(|(key, value)| (key.to_snake_case(), value.clone()));
        known
            .chain(more.into_iter().map(|(key, value)| (key.to_owned(), value)))
            .collect()
    }
}

/// What the text says. Its material adds what it does, and can't make it a mere mention.
fn read_slots(request: &Request) -> Slots {
    let said = request
        .text
        .as_deref()
        .or(request.answers.last("description"));
    let mut slots = Slots::of(said.unwrap_or_default());
    if let Some(material) = &request.material {
        let inside = Slots::of(material);
        slots.cues.extend(inside.cues);
        slots.cues.remove(&Cue::NamesMaterial);
        slots.steps = inside.steps;
    }
    if request.kind == Kind::Subagent {
        settle_reach(request, &mut slots);
    }
    slots
}

/// A subagent's role says whether it may change things, and so does a command that it is told to run.
fn settle_reach(request: &Request, slots: &mut Slots) {
    let text = request.text.as_deref().unwrap_or_default();
    let role = request
        .name
        .as_ref()
        .or(slots.name.as_ref())
        .and_then(|name| name.as_str().rsplit('-').next());
    if matches!(role, Some("auditor" | "reviewer"))
        && Slots::of(&format!("Audit. {text}"))
            .cues
            .contains(&Cue::ReadOnly)
    {
        slots.cues.insert(Cue::ReadOnly);
    }
    let mut orders = text
        .split(['.', ',', ';', ':', '\n'])
        .filter_map(|clause| lead_in::after(clause.trim(), &["run"]));
    let is_command = |order: &str| {
        slots
            .commands
            .iter()
            .any(|command| order.trim_start_matches('`').starts_with(command))
    };
    // An auditor has no shell. A runner has one, and no editing tools either.
    if orders.any(is_command) && slots.cues.remove(&Cue::ReadOnly) {
        slots.cues.insert(Cue::Noisy);
    }
}

fn pick_blueprint(
    request: &Request,
    library: &Library,
    slots: &Slots,
    given: &Values,
) -> Result<Blueprint, GenerateError> {
    let found = match &request.blueprint {
        Some(name) => library.named(name)?,
        None => library.choose(slots, given)?,
    };
    let blueprint = found.ok_or_else(|| GenerateError::NoSuchBlueprint {
        kind: request.kind,
        name: request.blueprint.clone().unwrap_or_default(),
        known: library
            .usable()
            .map(|blueprint| blueprint.name.clone())
            .collect(),
    })?;
    if blueprint.origin != Origin::BuiltIn {
        blueprints::verify(blueprint)?;
    }
    Ok(blueprint.clone())
}

/// The value of every answer, and of every question of the blueprint that has a default.
fn validate(request: &Request, blueprint: &Blueprint) -> Result<Values, GenerateError> {
    let questions = &blueprint.manifest.questions;
    let defaults = questions.iter().filter_map(|question| {
        let default = question
            .default
            .clone()
            .filter(|default| !default.is_empty())?;
        Some((question.key.clone(), question.parse(&[default]).ok()?))
    });
    let given = request.answers.iter().map(|(flag, answers)| {
        let parsed: Option<Result<_, ValueError>> =
            match questions.iter().find(|question| question.key == flag) {
                Some(question) => Some(question.parse(answers)),
                None => options::flags(request.kind)
                    .find(|field| field.flag() == flag)
                    .map(|field| field.value_type.parse(answers)),
            };
        let value = parsed.ok_or_else(|| not_for_kind(flag, request.kind))?;
        Ok((
            flag.to_owned(),
            value.map_err(|source| GenerateError::BadValue {
                flag: flag.to_owned(),
                source,
            })?,
        ))
    });
    defaults.map(Ok).chain(given).collect()
}

fn not_for_kind(flag: &str, kind: Kind) -> GenerateError {
    let known: Vec<_> = options::flags(kind).map(|field| field.flag()).collect();
    let related = known.iter().filter(|other| {
        other.ends_with(flag)
            || flag.ends_with(*other)
            || spelling::nearest(flag, [other.as_str()]).is_some()
    });
    let instead = related
        .map(|other| format!("--{other}"))
        .reduce(|list, next| format!("{list} and {next}"));
    GenerateError::NotForKind {
        flag: flag.to_owned(),
        kind,
        instead,
    }
}
