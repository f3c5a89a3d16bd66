//! A request with its blueprint chosen and its name settled.

use std::path::PathBuf;

use heck::ToSnakeCase;

use super::briefing::{self, INSTRUCTIONS};
use super::fields::{ARGUMENT_HINT, ARGUMENTS, DESCRIPTION, Fields};
use super::{Flag, GenerateError, Request, blueprints, hook, subagent};
use crate::brief::naming::Topic;
use crate::brief::{Brief, Cue, Slots};
use crate::claude::facts::{Kind, Scope, fields};
use crate::claude::project::{Layout, Setup};
use crate::format::name::Name;
use crate::format::{inert, json, spelling};
use crate::jobs::blueprints::{Blueprint, Evidence, Library, Origin, Values};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Signal;
use crate::language::writing;
use crate::runtime::guard::Ban;

pub(super) struct Job<'a> {
    pub request: &'a Request,
    pub setup: &'a Setup,
    pub slots: Slots,
    pub brief: Brief,
    /// What the text is about, for the trigger prompts.
    pub topic: Option<Topic>,
    /// The brief's body.
    instructions: String,
    /// Whether the blueprint shows that, or only the text as typed.
    shows_instructions: bool,
    /// For a hook, what the text and the flags forbid.
    pub bans: Vec<Ban>,
    pub library: Library,
    pub blueprint: Blueprint,
    pub name: Name,
    pub scope: Scope,
    /// What the blueprint can refer to: `name`, `title`, `text`, each flag and each question.
    pub values: Values,
    /// The fields that the blueprint sets, overridden by those that the person set.
    pub fields: Fields,
}

impl<'a> Job<'a> {
    pub fn new(request: &'a Request, setup: &'a Setup) -> Result<Self, GenerateError> {
        let kind = request.kind;
        let slots = slots(request);
        let scope = request
            .scope
            .unwrap_or_else(|| usual_scope(request, &slots, setup));
        if !kind.has_scope(scope) {
            return Err(GenerateError::NoSuchScope { kind, scope });
        }
        if matches!(kind, Kind::Memory | Kind::Rule) && is_in_plugin(scope, setup) {
            return Err(GenerateError::NotInPlugin(kind));
        }
        let bans = match kind {
            Kind::Hook => hook::bans(request, &slots),
            _ => Vec::new(),
        };
        let library = Library::of(kind, setup);
        let blueprint = pick_blueprint(request, &library, &slots)?;
        let shows_instructions = blueprint.shows(&[INSTRUCTIONS]) && !blueprint.asks(INSTRUCTIONS);
        let (mut brief, topic) = briefing::brief(request, setup, shows_instructions);
        let name = match &request.name {
            Some(name) => name.clone(),
            None => briefing::name(request, &brief, &slots, &bans, &blueprint),
        };
        brief.name = name.clone();
        let is_file = request.text.as_ref().is_some_and(|text| text.is_file);
        let instructions = match &brief.body {
            Some(body) if is_file => body.clone(),
            _ => brief.instructions(),
        };
        let values = blueprint_values(request, &name, &blueprint)?;
        let preset = blueprint.fields(&values)?;
        let mut fields = Fields::default();
        for field in fields::of(kind) {
            if let Some(value) = request.fields.get(field).or(preset.get(field.key)) {
                fields.set(field, value.clone());
            }
        }
        Ok(Self {
            request,
            setup,
            slots,
            brief,
            topic,
            instructions,
            shows_instructions,
            bans,
            library,
            blueprint,
            name,
            scope,
            values,
            fields,
        })
    }

    /// The body: as the brief lays it out, or as typed for a blueprint that shows only that.
    pub fn text(&self) -> &str {
        match self.request.body() {
            Some(typed) if !self.shows_instructions => typed,
            _ => &self.instructions,
        }
    }

    /// The description that the person or the blueprint gave.
    pub fn given_description(&self) -> Option<&str> {
        self.request.description().or(self.fields.text(DESCRIPTION))
    }

    /// That, or else the brief's.
    pub fn description(&self) -> String {
        match self.given_description() {
            Some(given) => given.to_owned(),
            None if self.brief.description.is_empty() => title(&self.name),
            None => self.brief.description.clone(),
        }
    }

    /// Hands the finished body to the templates.
    pub fn set_body(&self, values: &mut Values, body: String) {
        if !self.shows_instructions {
            values.insert("text".into(), body.into());
            return;
        }
        let typed = self.request.body().map(|typed| self.inert(typed));
        values.insert("text".into(), typed.unwrap_or_else(|| body.clone()).into());
        values.insert(INSTRUCTIONS.into(), body.into());
    }

    /// What a template sees, with this as the body.
    pub fn values_with_body(&self, body: String) -> Values {
        let mut values = self.template_values([("has_heading", body.starts_with('#').into())]);
        self.set_body(&mut values, body);
        values
    }

    /// Whether it is one person's taste, rather than the team's.
    pub fn is_personal(&self) -> bool {
        is_personal(self.request, &self.slots)
    }

    /// The text with nothing in it that the client would act on.
    pub fn inert(&self, text: &str) -> String {
        if self.request.kind != Kind::Skill {
            return inert::for_memory(text);
        }
        let given = &self.request.fields;
        let has_arguments = given.has(ARGUMENTS) || given.has(ARGUMENT_HINT);
        inert::for_skill_among(text, has_arguments, |name| {
            self.setup.files.exists(&self.setup.places.root.join(name))
        })
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.slots.cues.contains(&cue)
    }

    pub fn is_in_plugin(&self) -> bool {
        is_in_plugin(self.scope, self.setup)
    }

    /// The thing's main file.
    pub fn file(&self) -> Result<PathBuf, GenerateError> {
        let places = &self.setup.places;
        Ok(places.file_of(self.request.kind, self.name.as_str(), self.scope)?)
    }

    /// The name that it is called by: in a plugin, `plugin:name`.
    pub fn command_name(&self) -> String {
        match self.plugin_name() {
            Some(plugin) => format!("{plugin}:{}", self.name),
            None => self.name.to_string(),
        }
    }

    fn plugin_name(&self) -> Option<String> {
        if !self.is_in_plugin() {
            return None;
        }
        let manifest = self.setup.places.root.join(".claude-plugin/plugin.json");
        let text = self.setup.files.read_text(&manifest).ok()??;
        Some(json::parse(&text).ok()?.get("name")?.as_str()?.to_owned())
    }

    /// What a template sees: the values, with `more` added, under names that it can spell.
    pub fn template_values(
        &self,
        more: impl IntoIterator<Item = (&'static str, serde_json::Value)>,
    ) -> Values {
        let mut values = Values::new();
        for (key, value) in &self.values {
            values.insert(key.to_snake_case(), value.clone());
        }
        for (key, value) in more {
            values.insert(key.to_owned(), value);
        }
        values
    }
}

fn title(name: &Name) -> String {
    writing::capitalised(&name.as_str().replace('-', " "))
}

/// A script that names the kind gets the project's folder, whatever its text says.
fn usual_scope(request: &Request, slots: &Slots, setup: &Setup) -> Scope {
    let is_own_style = request.kind == Kind::OutputStyle && is_personal(request, slots);
    if is_own_style && request.classified && !is_in_plugin(Scope::Project, setup) {
        Scope::User
    } else {
        Scope::Project
    }
}

fn is_personal(request: &Request, slots: &Slots) -> bool {
    let is_about_me = request.kind == Kind::OutputStyle && Signal::Myself.is_in(request.said());
    request.is_personal || slots.cues.contains(&Cue::Personal) || is_about_me
}

fn is_in_plugin(scope: Scope, setup: &Setup) -> bool {
    scope == Scope::Project && setup.places.layout == Layout::Plugin
}

/// What the text says. Its material adds what it does, and can't make it a mere mention.
fn slots(request: &Request) -> Slots {
    let mut slots = match (&request.text, request.description()) {
        (Some(text), _) => text.slots.clone(),
        (None, Some(description)) => Slots::of(description),
        (None, None) => Slots::default(),
    };
    if let Some(material) = &request.material {
        slots.cues.extend(&material.slots.cues);
        slots.cues.remove(&Cue::NamesMaterial);
        slots.steps.clone_from(&material.slots.steps);
    }
    if request.kind == Kind::Subagent {
        subagent::settle_cues(request, &mut slots);
    }
    slots
}

fn pick_blueprint(
    request: &Request,
    library: &Library,
    slots: &Slots,
) -> Result<Blueprint, GenerateError> {
    let flags = request.given().map(Flag::name);
    let evidence = Evidence {
        slots,
        name: request.name.as_ref().map(Name::as_str),
        text: request.body(),
        description: request.description(),
        given: flags.chain(request.own_answers.keys().cloned()).collect(),
    };
    let found = match &request.blueprint {
        Some(name) => library.named(name)?,
        None => library.choose(&evidence)?,
    };
    let blueprint = found.ok_or_else(|| GenerateError::NoSuchBlueprint {
        kind: request.kind,
        name: request.blueprint.clone().unwrap_or_default(),
        known: library.usable().map(|it| it.name.clone()).collect(),
    })?;
    if blueprint.origin != Origin::BuiltIn {
        blueprints::verify(blueprint)?;
    }
    Ok(blueprint.clone())
}

fn blueprint_values(
    request: &Request,
    name: &Name,
    blueprint: &Blueprint,
) -> Result<Values, GenerateError> {
    if let Some(stray) = request.own_answers.keys().find(|key| !blueprint.asks(key)) {
        return Err(not_for_kind(stray, request.kind));
    }
    let mut values = Values::new();
    values.insert("name".into(), name.as_str().into());
    values.insert("title".into(), title(name).into());
    if let Some(text) = request.body() {
        values.insert("text".into(), text.into());
    }
    for flag in request.given() {
        let value = match flag {
            Flag::Field(field) => request.fields.get(field).cloned(),
            Flag::Option(option) => option.row().value_type.parse(&request.typed(flag)).ok(),
        };
        values.insert(flag.name(), value.into());
    }
    for question in &blueprint.manifest.questions {
        let key = question.key.clone();
        let typed = request.typed_named(&key);
        if !typed.is_empty() {
            let parsed = question.parse(&typed);
            let value = parsed.map_err(|source| GenerateError::BadValue {
                flag: key.clone(),
                source,
            })?;
            values.insert(key, value);
        } else if let Some(Ok(default)) = question.default_value() {
            values.insert(key, default);
        }
    }
    Ok(values)
}

fn not_for_kind(flag: &str, kind: Kind) -> GenerateError {
    let is_related = |other: &String| {
        other.ends_with(flag)
            || flag.ends_with(other)
            || spelling::nearest(flag, [other.as_str()]).is_some()
    };
    GenerateError::NotForKind {
        flag: flag.to_owned(),
        kind,
        related: Flag::all(kind).map(Flag::name).filter(is_related).collect(),
    }
}
