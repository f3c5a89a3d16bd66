//! Blueprints: self-describing folders from which a thing's files are rendered.
//!
//! A manifest gives typed fields and settings, and templates give only bodies and scripts.
//! A person's text is always a value, and never a template.

mod condition;
mod folder;
mod library;
mod manifest;
mod shape;
mod template;
mod verify;

use std::collections::BTreeMap;
use std::fmt;

pub use condition::{Condition, Evidence};
pub use library::{FOLDER, Library};
pub use manifest::{Everyday, HookAction, HookSection, Input, Manifest, Question};
use serde::Serialize;
pub use shape::{Shape, spelt};
use template::{Template, TemplateError};

use crate::claude::facts::{Kind, fields};
use crate::format::yaml;

const MANIFEST: &str = "blueprint.yaml";
const BODY: &str = "body.tera";
const TEMPLATE_ENDING: &str = ".tera";

/// What leaves and templates can refer to by name.
pub type Values = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{file}, line {line}: {problem}")]
pub struct BlueprintError {
    pub file: String,
    pub line: usize,
    pub problem: String,
}

/// Where a blueprint is kept. A later one overrides an earlier one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    BuiltIn,
    User,
    Project,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::BuiltIn => "built-in",
            Self::User => "user",
            Self::Project => "project",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub kind: Kind,
    pub name: String,
    pub origin: Origin,
    pub manifest: Manifest,
    /// Its folder, as messages name it.
    pub folder: String,
    /// The text of each file, by its path inside the folder.
    pub files: BTreeMap<String, String>,
}

impl Blueprint {
    fn parse(
        kind: Kind,
        name: String,
        origin: Origin,
        folder: String,
        files: BTreeMap<String, String>,
    ) -> Result<Self, BlueprintError> {
        let fault = |line, problem| BlueprintError {
            file: format!("{folder}/{MANIFEST}"),
            line,
            problem,
        };
        let source = files
            .get(MANIFEST)
            .ok_or_else(|| fault(1, "a blueprint needs this file".to_owned()))?;
        let mut manifest: Manifest =
            yaml::from_str(source).map_err(|error| fault(error.line, error.problem))?;
        // Copies that 0.1.0 ejected say what they make by their name alone.
        match (kind, name.as_str(), manifest.hook.action) {
            (Kind::Hook, "guard", None) => manifest.hook.action = Some(HookAction::Guard),
            (Kind::Hook, "allow", None) => manifest.hook.action = Some(HookAction::Allow),
            (Kind::Skill, "script", _) => manifest.bundles_script = true,
            _ => {}
        }
        Ok(Self {
            kind,
            name,
            origin,
            manifest,
            folder,
            files,
        })
    }

    /// A fault in the manifest, at the line of its key, or else the first line with that text.
    pub fn fault(&self, key: &str, problem: String) -> BlueprintError {
        let source = self.files.get(MANIFEST).map_or("", String::as_str);
        let line_of = |text: &str| {
            source.lines().position(|line| {
                line.contains(text) && !line.starts_with("summary:") && !line.starts_with('#')
            })
        };
        let line = line_of(&format!("{key}:"))
            .or_else(|| line_of(key))
            .map_or(1, |index| index + 1);
        self.fault_in(MANIFEST, line, problem)
    }

    fn fault_in(&self, file: &str, line: usize, problem: String) -> BlueprintError {
        BlueprintError {
            file: format!("{}/{file}", self.folder),
            line,
            problem,
        }
    }

    /// The manifest's fields with their answers filled in, held to the same types as flags are.
    pub fn fields(&self, values: &Values) -> Result<Values, BlueprintError> {
        let mut filled = Values::new();
        for (key, shape) in &self.manifest.fields {
            let Some(field) = fields::find(self.kind, key) else {
                return Err(self.fault(key, format!("a {} has no field `{key}`", self.kind)));
            };
            let Some(value) = shape.fill(values) else {
                continue;
            };
            let typed = shape::typed(&value, field.value_type)
                .map_err(|error| self.fault(key, format!("`{key}`: {error}")))?;
            filled.insert(key.clone(), typed);
        }
        Ok(filled)
    }

    /// Whether one of its own questions has this key.
    pub fn asks(&self, key: &str) -> bool {
        self.manifest
            .questions
            .iter()
            .any(|question| question.key == key)
    }

    /// Whether it needs no text from the person: it has a body, and no template shows a text.
    pub fn is_self_contained(&self) -> bool {
        let asks_for_it = self.asks("instructions");
        let shows_text =
            self.shows(&["text", "material"]) || (!asks_for_it && self.shows(&["instructions"]));
        let is_sound = || self.templates().all(|file| self.template(file).is_ok());
        self.files.contains_key(BODY) && !shows_text && is_sound()
    }

    /// Whether a template uses one of these variables.
    pub fn shows(&self, names: &[&str]) -> bool {
        let mentions = |file: &&str| names.iter().any(|name| self.files[*file].contains(name));
        let templates = self.templates().filter(mentions);
        let compiled = templates.filter_map(|file| self.template(file).ok());
        let mut variables = compiled.flat_map(|template| template.variables());
        variables.any(|(name, _)| names.contains(&name.as_str()))
    }

    /// The body of the thing's main file.
    pub fn body(&self, values: &Values) -> Result<String, BlueprintError> {
        self.render(BODY, values)
    }

    /// Every other file: a template by its path without `.tera`, and the rest as they are.
    pub fn extra_files(&self, values: &Values) -> Result<Vec<(&str, String)>, BlueprintError> {
        self.extras()
            .map(|(file, text)| match file.strip_suffix(TEMPLATE_ENDING) {
                Some(path) => Ok((path, self.render(file, values)?)),
                None => Ok((file.as_str(), text.clone())),
            })
            .collect()
    }

    /// Its files for a copy under another name, which has no `when` and so is used only by name.
    pub fn files_without_conditions(&self) -> BTreeMap<String, String> {
        let mut files = self.files.clone();
        if let Some(manifest) = files.get_mut(MANIFEST) {
            let mut is_in_when = false;
            let is_kept = |line: &&str| {
                is_in_when = line.starts_with("when:") || (is_in_when && line.starts_with(' '));
                !is_in_when && !line.starts_with("priority:")
            };
            *manifest = manifest.split_inclusive('\n').filter(is_kept).collect();
        }
        files
    }

    fn extras(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files
            .iter()
            .filter(|(file, _)| ![MANIFEST, BODY].contains(&file.as_str()))
    }

    fn templates(&self) -> impl Iterator<Item = &str> {
        self.files
            .keys()
            .map(String::as_str)
            .filter(|file| file.ends_with(TEMPLATE_ENDING))
    }

    fn template(&self, file: &str) -> Result<Template<'_>, BlueprintError> {
        let absent = || {
            self.fault_in(
                file,
                1,
                format!("a blueprint for a {} needs this file", self.kind),
            )
        };
        Template::compile(self.files.get(file).ok_or_else(absent)?)
            .map_err(|TemplateError { line, problem }| self.fault_in(file, line, problem))
    }

    fn render(&self, file: &str, values: &Values) -> Result<String, BlueprintError> {
        let rendered = self.template(file)?.render(values);
        let text = rendered
            .map_err(|TemplateError { line, problem }| self.fault_in(file, line, problem))?;
        Ok(text.trim().to_owned() + "\n")
    }
}
