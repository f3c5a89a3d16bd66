//! Packing the guards file. Its paths stay as they are: they start at the project that is guarded.

use super::Selection;
use super::bundle::Bundle;
use crate::claude::facts::Kind;
use crate::claude::project::guards_file;
use crate::jobs::share::{Reason, ShareError, require_sound};
use crate::runtime::guard::Policy;
use crate::runtime::guard::file::{self, GuardsFile};

/// Returns the policy of each guard that was packed.
pub(super) fn add(
    selection: &mut Selection,
    bundle: &mut Bundle,
) -> Result<Vec<Policy>, ShareError> {
    let setup = bundle.setup;
    let path = bundle.site.setup_folder().join(guards_file::SHARED);
    let Some(source) = GuardsFile::load(&setup.files, path) else {
        return Ok(Vec::new());
    };
    require_sound(&source, &setup.places)?;
    let mut packed = String::new();
    let mut policies = Vec::new();
    for entry in &source.entries {
        let name = entry.name();
        if !selection.takes(Kind::Hook, &[name]) {
            continue;
        }
        let text = entry.render();
        if bundle.first_secret(&source.path, &text).is_some() {
            bundle.leave(format!("the guard {name}"), Reason::SeemsSecret);
            continue;
        }
        // A packed server's tools get other names.
        let edit = file::edit(name, None, Some(bundle.names.in_text(&text)));
        match edit.apply(&packed) {
            Ok(edited) => packed = edited.map_or(packed, |it| it.text),
            Err(error) => {
                bundle.leave(format!("the guard {name}"), error);
                continue;
            }
        }
        bundle.count(Kind::Hook, name);
        policies.push(entry.policy.clone());
    }
    if !packed.is_empty() {
        bundle.put_text(guards_file::SHARED, packed);
        bundle.keep_as_private(guards_file::SHARED, &source.path);
    }
    Ok(policies)
}
