//! Keeping the handlers that we added for a guards file for as long as it holds a guard.

use std::path::{Path, PathBuf};

use super::plan::Edit;
use crate::claude::facts::Event;
use crate::claude::facts::files::LOCAL_SETTINGS_FILE;
use crate::claude::handler::MatcherGroup;
use crate::claude::project::{Files, guards_file};
use crate::format::json::JsonEdit;
use crate::format::yaml_map;

pub fn is_guards_file(path: &Path) -> bool {
    path.ends_with(guards_file::SHARED) || path.ends_with(guards_file::LOCAL)
}

/// Whether the edit takes out a handler of the guards files, or the notice that goes with them.
pub fn takes_one_out(edit: &Edit) -> bool {
    let Edit::Json(JsonEdit::RemoveItem { value, .. }) = edit else {
        return false;
    };
    let group = MatcherGroup::from_json(Event::SessionStart, value);
    let mut handlers = group.handlers.iter();
    handlers.any(|it| it.files_call().is_some() || it.is_missing_notice())
}

/// Whether the edit to `settings` takes out a handler that a guard in one of the files needs.
pub fn would_switch_off(settings: &Path, edit: &Edit, files: &Files) -> bool {
    let holds_a_guard = |path: &PathBuf| {
        let text = files.read_text(path).ok().flatten().unwrap_or_default();
        !yaml_map::blocks(&text, guards_file::SECTION).is_empty()
    };
    takes_one_out(edit) && served_by(settings).iter().any(holds_a_guard)
}

fn served_by(settings: &Path) -> Vec<PathBuf> {
    let beside = |name| settings.with_file_name(name);
    if settings.ends_with(LOCAL_SETTINGS_FILE) {
        return vec![beside(guards_file::SHARED), beside(guards_file::LOCAL)];
    }
    match settings.parent() {
        Some(hooks) if settings.ends_with("hooks/hooks.json") => {
            vec![hooks.with_file_name(guards_file::SHARED)]
        }
        _ => vec![beside(guards_file::SHARED)],
    }
}
