//! Editing a workflow's name, description and scope.

use serde_json::Value;

use super::work::{Work, value_of};
use super::{EditError, references};
use crate::claude::facts::Kind;
use crate::format::lines;
use crate::jobs::list::workflow::meta_value;
use crate::jobs::new::fields::{DESCRIPTION, NAME};

pub fn edit(work: &mut Work<'_>) -> Result<(), EditError> {
    if let Some(flag) = work.changes.unset.first() {
        return Err(work.idle(flag));
    }
    let mut values = Vec::new();
    if work.is_renamed() {
        values.push((NAME.key, Value::from(work.new.name.as_str())));
    }
    for (flag, typed) in &work.changes.flags {
        if flag != DESCRIPTION.key {
            return Err(work.idle(flag));
        }
        values.push((DESCRIPTION.key, value_of(DESCRIPTION, typed, None)?));
    }
    let from = &work.old.path;
    let file = work.open(&work.setup.files, from)?;
    let mut text = file.text().to_owned();
    for (key, value) in values {
        let span = meta_value(&text, key).ok_or_else(|| work.idle(key))?;
        text = lines::splice(&text, span, &value.to_string());
    }
    work.rewrite(from, &file, &text);
    references::follow(work, None)?;
    let to = if work.changes_scope() {
        let places = &work.setup.places;
        places.file_of(Kind::Workflow, &work.new.name, work.new.scope)?
    } else {
        from.with_file_name(format!("{}.js", work.new.name))
    };
    work.carry(&work.files()?, from, &to)
}
