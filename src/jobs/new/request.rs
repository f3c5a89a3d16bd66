//! All that a person has said about the thing they want.

use indexmap::IndexMap;

use super::fields::{DESCRIPTION, Fields};
use super::{Flag, GenerateError, Options, Text};
use crate::brief::Brief;
use crate::brief::guards::Guard;
use crate::claude::facts::{Kind, Scope};
use crate::format::name::Name;
use crate::jobs::blueprints;

#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    /// Whether the classifier chose the kind, in which case the text may only name its material.
    pub classified: bool,
    /// Whether to suggest user scope, whatever the text says.
    pub is_personal: bool,
    pub name: Option<Name>,
    pub scope: Option<Scope>,
    pub blueprint: Option<String>,
    /// What they keep retyping.
    pub text: Option<Text>,
    /// The body, where `text` only names it.
    pub material: Option<Text>,
    /// A brief from elsewhere, in place of the text's own. Whoever sets it has verified it.
    pub brief: Option<Brief>,
    /// One of the guards that the text asks for.
    pub guard: Option<Guard>,
    pub options: Options,
    pub fields: Fields,
    /// What was typed for a blueprint's own questions, by their keys.
    pub own_answers: IndexMap<String, Vec<String>>,
}

impl Request {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            classified: false,
            is_personal: false,
            name: None,
            scope: None,
            blueprint: None,
            text: None,
            material: None,
            brief: None,
            guard: None,
            options: Options::default(),
            fields: Fields::default(),
            own_answers: IndexMap::new(),
        }
    }

    /// Validates what was typed for a flag, and keeps it.
    pub fn set(&mut self, flag: Flag, typed: Vec<String>) -> Result<(), GenerateError> {
        // A server's `timeout` is not a handler's, so the kind's own row decides.
        let flag = Flag::named(self.kind, &flag.name()).unwrap_or(flag);
        let parsed = flag.row().value_type.parse(&typed);
        let value = parsed.map_err(|source| GenerateError::BadValue {
            flag: flag.name(),
            source,
        })?;
        match flag {
            Flag::Field(field) => self.fields.set(field, value),
            Flag::Option(option) => self.options.set(option, typed),
        }
        Ok(())
    }

    /// Takes an answer by name: for the flag of that name, or else for a blueprint's question.
    pub fn set_named(&mut self, name: &str, typed: Vec<String>) -> Result<(), GenerateError> {
        match Flag::named(self.kind, name) {
            Some(flag) => self.set(flag, typed)?,
            None => self
                .own_answers
                .entry(name.to_owned())
                .or_default()
                .extend(typed),
        }
        Ok(())
    }

    /// What would be typed to give a flag its value. Empty if it has none.
    pub fn typed(&self, flag: Flag) -> Vec<String> {
        match flag {
            Flag::Option(option) => self.options.typed(option),
            Flag::Field(field) => {
                let value = self.fields.get(field);
                let typed = value.and_then(|value| blueprints::spelt(value, field.value_type));
                typed.unwrap_or_default()
            }
        }
    }

    /// Likewise by name, as a manifest refers to flags and to its own questions.
    pub(super) fn typed_named(&self, name: &str) -> Vec<String> {
        match Flag::named(self.kind, name) {
            Some(flag) => self.typed(flag),
            None => self.own_answers.get(name).cloned().unwrap_or_default(),
        }
    }

    pub fn has(&self, flag: Flag) -> bool {
        !self.typed(flag).is_empty()
    }

    /// The flags that have a value.
    pub fn given(&self) -> impl Iterator<Item = Flag> {
        Flag::all(self.kind).filter(|flag| self.has(*flag))
    }

    /// The text, or nothing.
    pub(super) fn said(&self) -> &str {
        self.text.as_ref().map_or("", |text| &text.typed)
    }

    /// The material, or else the text.
    pub fn body(&self) -> Option<&str> {
        Some(&self.material.as_ref().or(self.text.as_ref())?.typed)
    }

    pub(super) fn description(&self) -> Option<&str> {
        self.fields.text(DESCRIPTION)
    }
}
