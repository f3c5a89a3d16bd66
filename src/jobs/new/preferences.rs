//! The settings that do what a memory line or an output style asks for.
//!
//! Plan mode is the only default mode written. The others let Claude act unasked, and a sentence
//! alone grants nothing.

use super::{Draft, GenerateError, Job};
use crate::claude::client::settings;
use crate::claude::facts::Scope;
use crate::format::json::JsonEdit;
use crate::format::terminal;
use crate::language::preferences::Preferences;

const LANGUAGE: &[&str] = &["language"];
const DEFAULT_MODE: &[&str] = &["permissions", "defaultMode"];
const PLAN_MODE: &str = "plan";
const QUOTED_COLUMNS: usize = 40;

/// Plans them in the scope's settings. One person's wish stays out of the team's file.
pub(super) fn add(job: &Job<'_>, scope: Scope, draft: &mut Draft) -> Result<(), GenerateError> {
    if job.is_in_plugin() {
        return Ok(());
    }
    let wanted = Preferences::of(job.request.body().unwrap_or_default());
    let is_personal = wanted.is_personal || job.is_personal();
    let scope = match scope {
        Scope::Project if is_personal && job.request.scope.is_none() => Scope::Local,
        scope => scope,
    };
    if let Some(language) = &wanted.language {
        set(job, scope, LANGUAGE, language, draft)?;
    }
    if wanted.starts_in_plan_mode {
        set(job, scope, DEFAULT_MODE, PLAN_MODE, draft)?;
    }
    Ok(())
}

/// Another value in the same file stays, and one in another file is pointed out.
fn set(
    job: &Job<'_>,
    scope: Scope,
    keys: &[&str],
    value: &str,
    draft: &mut Draft,
) -> Result<(), GenerateError> {
    let places = &job.setup.places;
    let file = places.settings_file(scope)?;
    let name = keys.join(".");
    let shown = places.show(&file);
    let own = job.setup.settings().iter().find(|known| known.path == file);
    let current = own.and_then(|own| Some(own.at(keys)?.to_json()));
    if let Some(current) = current.filter(|current| current.as_str() != Some(value)) {
        let current = terminal::excerpt(&current.to_string(), QUOTED_COLUMNS);
        draft.decide(
            format!("The setting {name} stays {current} in {shown}."),
            format!("set it to {value:?} there"),
        );
        return Ok(());
    }
    draft.plan.edit_json(&file, JsonEdit::insert(keys, value));
    draft.decide(
        format!("The setting {name} is also set to {value:?}, in {shown}."),
        "--scope, or delete it there",
    );
    if let Some((holder, other)) = settings::effective(job.setup, keys)
        && other.as_str() != Some(value)
    {
        draft.warn(format!(
            "{} sets {name} to {}; local settings win over the project's, and those over yours",
            places.show(&holder.path),
            terminal::excerpt(&other.to_json().to_string(), QUOTED_COLUMNS)
        ));
    }
    Ok(())
}
