//! One edit under way, and the steps that every kind takes alike.

use std::path::Path;

use serde_json::Value;

use super::{Changes, EditError};
use crate::change::plan::{Bytes, Content, Edit, Part, Plan, Thing};
use crate::claude::facts::field::{Field, Type};
use crate::claude::project::{Files, Setup};
use crate::format::encoding::Editable;
use crate::format::json::JsonEdit;
use crate::jobs::list::Existing;
use crate::system::disk::ReadError;

pub struct Work<'a> {
    pub old: &'a Existing<'a>,
    pub new: Thing,
    pub changes: &'a Changes,
    pub all: &'a [Existing<'a>],
    pub recorded: &'a [Part],
    pub setup: &'a Setup,
    pub plan: Plan,
    pub notes: Vec<String>,
}

impl Work<'_> {
    pub fn is_renamed(&self) -> bool {
        self.new.name != self.old.name
    }

    pub fn changes_scope(&self) -> bool {
        self.new.scope != self.old.scope
    }

    pub fn changes_kind(&self) -> bool {
        self.new.kind != self.old.kind
    }

    pub fn is_moved(&self) -> bool {
        self.new != self.old.thing()
    }

    pub fn show(&self, path: &Path) -> String {
        self.setup.places.show(path)
    }

    pub fn idle(&self, flag: &str) -> EditError {
        let form = if self.changes_kind() {
            self.new.kind.as_str()
        } else {
            self.old.form()
        };
        let flag = flag.to_owned();
        EditError::IdleFlag { flag, form }
    }

    /// The files as the steps so far leave them.
    pub fn files(&self) -> Result<Files, EditError> {
        Ok(self.plan.preview(&self.setup.places)?.files())
    }

    /// The setup as the steps so far leave it.
    pub fn setup_now(&self) -> Result<Setup, EditError> {
        let sites = self.setup.sites.clone();
        Ok(Setup::of_sites(&self.setup.places, self.files()?, sites))
    }

    pub fn open(&self, files: &Files, path: &Path) -> Result<Editable, EditError> {
        let bytes = files.read(path).map_err(self.unreadable(path))?;
        let file = Editable::decode(&bytes.unwrap_or_default());
        file.map_err(|error| self.unreadable(path)(error.into()))
    }

    pub fn rewrite(&mut self, path: &Path, file: &Editable, text: &str) {
        if text != file.text() {
            self.plan.rewrite_text(path, file, text);
        }
    }

    /// Gives the thing's JSON file a text that was edited in place. Only an added entry goes on
    /// record for `remove`, so entries of claudegen's own are first taken out and added anew.
    pub fn rewrite_entries(
        &mut self,
        text: &str,
        removals: Vec<JsonEdit>,
        additions: Vec<JsonEdit>,
    ) -> Result<(), EditError> {
        let path = &self.old.path;
        let owner = self.old.thing();
        let mut parts = self.recorded.iter();
        let is_ours = parts.any(|part| part.owner == owner && part.path == *path);
        if is_ours && text != self.open(&self.setup.files, path)?.text() {
            for removal in removals {
                self.plan.edit_json(path, removal);
            }
            let first = self.plan.steps.len();
            for addition in additions {
                self.plan.edit_json(path, addition);
            }
            self.own_steps_from(first);
        }
        let file = self.open(&self.files()?, path)?;
        self.rewrite(path, &file, text);
        Ok(())
    }

    /// Puts one of the thing's own files at `to`, as `files` has it and with its permissions. That
    /// replaces the earlier steps on it. A file that claudegen wrote stays on record as its own.
    pub fn carry(&mut self, files: &Files, from: &Path, to: &Path) -> Result<(), EditError> {
        let Some(bytes) = files.read(from).map_err(self.unreadable(from))? else {
            return Ok(());
        };
        let before = Content::read(from).map_err(self.unreadable(from))?;
        if from != to && from.is_symlink() {
            let file = self.show(from);
            return Err(EditError::Linked { file });
        }
        let old = self.old.thing();
        let mut own_parts = self.recorded.iter().filter(|part| part.owner == old);
        let is_ours = match &before {
            Some(before) => {
                let held = Some(before.bytes.fingerprint());
                own_parts.any(|part| part.path == from && part.file == held)
            }
            None => own_parts.next().is_some(),
        };
        self.plan.steps.retain(|step| step.path != from);
        let first = self.plan.steps.len();
        match before {
            Some(before) if from == to && before.bytes.0 == bytes => {}
            Some(before) if from == to => self.plan.rewrite(from, before.bytes.0, bytes),
            Some(before) => {
                self.plan.delete(from, before.bytes.0.clone());
                let bytes = Bytes(bytes);
                self.plan.put(to, Content { bytes, ..before });
            }
            None => self.plan.create(to, bytes),
        }
        for step in &mut self.plan.steps[first..] {
            if is_ours && matches!(step.edit, Edit::Create { .. } | Edit::Rewrite { .. }) {
                step.owner = Some(self.new.clone());
            }
        }
        Ok(())
    }

    /// Makes the steps from `first` on parts of the thing, so that `remove` takes them out.
    pub fn own_steps_from(&mut self, first: usize) {
        for step in &mut self.plan.steps[first..] {
            step.owner = Some(self.new.clone());
        }
    }

    fn unreadable(&self, path: &Path) -> impl FnOnce(ReadError) -> EditError {
        move |source| EditError::Unreadable {
            file: self.show(path),
            source,
        }
    }
}

/// The value that was typed for a field. Pairs join those that it holds; all else replaces.
pub fn value_of(field: &Field, typed: &[String], held: Option<Value>) -> Result<Value, EditError> {
    let value = field.value_type.parse(typed).map_err(|source| {
        let flag = field.flag();
        EditError::Value { flag, source }
    })?;
    match (held, value) {
        (Some(Value::Object(mut pairs)), Value::Object(new)) if field.value_type == Type::Pairs => {
            pairs.extend(new);
            Ok(pairs.into())
        }
        (_, value) => Ok(value),
    }
}
