//! A blueprint's faults that rendering would pass over, such as a misspelt name in an `if`.

use std::path::Path;

use heck::ToSnakeCase;

use super::{BODY, Blueprint, BlueprintError, TEMPLATE_ENDING, Values};
use crate::claude::facts::Kind;
use crate::claude::facts::files::SKILL_FILE;
use crate::format::spelling;

impl Blueprint {
    /// `provided` are the names that its kind's generator gives a value. Its questions add to them.
    pub fn verify(&self, provided: impl IntoIterator<Item = String>) -> Result<(), BlueprintError> {
        let own = self
            .manifest
            .questions
            .iter()
            .map(|question| question.key.clone());
        let known: Vec<_> = provided.into_iter().chain(own).collect();
        self.verify_files()?;
        self.verify_manifest(&known)?;
        let variables: Vec<_> = known.iter().map(|name| name.to_snake_case()).collect();
        for file in self.templates() {
            let mut used = self.template(file)?.variables().into_iter();
            if let Some((name, line)) = used.find(|(name, _)| !variables.contains(name)) {
                return Err(self.fault_in(file, line, unknown(&name, &variables)));
            }
        }
        Ok(())
    }

    fn verify_files(&self) -> Result<(), BlueprintError> {
        match (self.kind, self.files.contains_key(BODY)) {
            (Kind::Hook | Kind::Mcp, true) => {
                return Err(self.fault_in(BODY, 1, format!("a {} has no body", self.kind)));
            }
            (Kind::Hook | Kind::Mcp, false) => {}
            _ => {
                self.template(BODY)?;
            }
        }
        for (file, _) in self.extras() {
            let path = Path::new(file.strip_suffix(TEMPLATE_ENDING).unwrap_or(file));
            let problem = match self.kind {
                Kind::Skill if path == SKILL_FILE => {
                    format!("SKILL.md comes from {BODY} and the manifest's `fields`")
                }
                Kind::Skill | Kind::Hook => continue,
                _ => "only a skill or a hook can bring more files".to_owned(),
            };
            return Err(self.fault_in(file, 1, problem));
        }
        Ok(())
    }

    fn verify_manifest(&self, known: &[String]) -> Result<(), BlueprintError> {
        let manifest = &self.manifest;
        self.fields(&Values::new())?;
        for question in &manifest.questions {
            let problem = match question.default_value().and_then(Result::err) {
                _ if ["name", "title", "text"].contains(&question.key.as_str()) => {
                    "that key is taken".to_owned()
                }
                Some(error) => format!("its default: {error}"),
                None => continue,
            };
            return Err(self.fault(
                &format!("key: {}", question.key),
                format!("`{}`: {problem}", question.key),
            ));
        }
        if let Some(key) = manifest
            .decisions
            .keys()
            .find(|key| !manifest.fields.contains_key(*key))
        {
            return Err(self.fault(
                key,
                format!("there is a decision on `{key}`, which is not in `fields`"),
            ));
        }
        if manifest
            .settings
            .as_ref()
            .is_some_and(|settings| !settings.is_map())
        {
            return Err(self.fault(
                "settings",
                "`settings` must be a map, shaped like settings.json".to_owned(),
            ));
        }
        let shapes = manifest
            .fields
            .values()
            .chain(&manifest.settings)
            .chain(&manifest.hook.tests);
        let answers = shapes
            .flat_map(|shape| shape.answers())
            .map(|name| ("answer", name));
        let givens = manifest
            .when
            .iter()
            .filter_map(|condition| Some(("given", condition.given.as_deref()?)));
        match answers
            .chain(givens)
            .find(|(_, name)| !known.iter().any(|known| known == name))
        {
            Some((key, name)) => Err(self.fault(&format!("{key}: {name}"), unknown(name, known))),
            None => Ok(()),
        }
    }
}

fn unknown(name: &str, known: &[String]) -> String {
    match spelling::nearest(name, known.iter().map(String::as_str)) {
        Some(meant) => format!("nothing is called `{name}`; did you mean `{meant}`?"),
        None => format!("nothing is called `{name}`; add it under `questions`"),
    }
}
