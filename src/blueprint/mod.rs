//! Blueprints: self-describing folders from which a thing's files are rendered.
//!
//! A manifest gives typed fields and settings, and templates give only bodies and scripts.
//! A person's text is always a value, and never a template.

mod library;
mod manifest;
mod shape;

use std::collections::BTreeMap;

pub use library::{choose, load};
pub use manifest::{Condition, Manifest, Question, QuestionType};
pub use shape::Shape;

use crate::spec::Kind;
use crate::text::yaml;

const MANIFEST: &str = "blueprint.yaml";
const BODY: &str = "body.tera";

/// What leaves and templates can refer to by name.
pub type Values = serde_json::Map<String, serde_json::Value>;

#[derive(Debug, thiserror::Error)]
#[error("{file}, line {line}: {problem}")]
pub struct BlueprintError {
    pub file: String,
    pub line: usize,
    pub problem: String,
}

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub kind: Kind,
    pub name: String,
    pub manifest: Manifest,
    /// Its folder, as messages name it.
    folder: String,
    /// The text of each file, by its path inside the folder.
    files: BTreeMap<String, String>,
}

impl Blueprint {
    fn parse(
        kind: Kind,
        name: String,
        folder: String,
        files: BTreeMap<String, String>,
    ) -> Result<Self, BlueprintError> {
        let fault = |line, problem| BlueprintError { file: format!("{folder}/{MANIFEST}"), line, problem };
        let source = files.get(MANIFEST).ok_or_else(|| fault(1, "a blueprint needs this file".to_owned()))?;
        let manifest: Manifest = yaml::from_str(source).map_err(|error| fault(error.line, error.problem))?;
        let blueprint = Self { kind, name, manifest, folder, files };
        match blueprint.manifest.fault(kind) {
            Some((key, problem)) => Err(blueprint.fault(key, problem)),
            None => Ok(blueprint),
        }
    }

    /// A fault in the manifest, at the line of its key.
    pub fn fault(&self, key: &str, problem: String) -> BlueprintError {
        let source = self.files.get(MANIFEST).map_or("", String::as_str);
        let line = source.lines().position(|line| line.contains(key)).map_or(1, |index| index + 1);
        BlueprintError { file: format!("{}/{MANIFEST}", self.folder), line, problem }
    }

    /// The body of the thing's main file.
    pub fn body(&self, values: &Values) -> Result<String, BlueprintError> {
        self.render(BODY, values)
    }

    /// Every other template, by its path without `.tera`.
    pub fn extra_files(&self, values: &Values) -> Result<Vec<(&str, String)>, BlueprintError> {
        let templates =
            self.files.keys().filter(|file| *file != BODY).filter_map(|file| Some((file, file.strip_suffix(".tera")?)));
        templates.map(|(template, path)| Ok((path, self.render(template, values)?))).collect()
    }

    fn render(&self, template: &str, values: &Values) -> Result<String, BlueprintError> {
        let fault = |line, problem| BlueprintError { file: format!("{}/{template}", self.folder), line, problem };
        let source = self
            .files
            .get(template)
            .ok_or_else(|| fault(1, format!("a blueprint for a {} needs this file", self.kind)))?;
        let rendered =
            tera::Context::from_serialize(values).and_then(|context| tera::Tera::one_off(source, &context, false));
        rendered.map(|text| text.trim().to_owned() + "\n").map_err(|error| match error.kind() {
            tera::ErrorKind::SyntaxError(report) | tera::ErrorKind::RenderingError(report) => {
                fault(report.span().start_line, report.message().to_owned())
            }
            _ => fault(1, error.to_string()),
        })
    }
}
