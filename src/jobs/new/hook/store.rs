//! Putting guards into a scope's guards file, with the handlers that enforce them.

use super::{Parts, installed, own_handler};
use crate::change::plan::{Edit, Plan};
use crate::claude::facts::Scope;
use crate::claude::handler::MatcherGroup;
use crate::claude::project::{Layout, PlacesError, Setup};
use crate::format::json::JsonEdit;
use crate::format::{lines, secrets};
use crate::jobs::new::fields::{STATUS_MESSAGE, TIMEOUT};
use crate::jobs::new::{Job, local};
use crate::runtime::guard::Policy;
use crate::runtime::guard::file::{self, Entry, Inventory, Store};

/// Adds guards to a plan: their entries, and the handlers if the settings lack them. A different
/// guard of the same name is a conflict. It takes the plan's earlier steps into account.
pub fn add(
    plan: &mut Plan,
    setup: &Setup,
    scope: Scope,
    guards: &[Entry],
) -> Result<(), PlacesError> {
    let path = setup.places.guards_file(scope)?;
    let held = file::GuardsFile::load(&setup.files, path.clone()).unwrap_or_default();
    for guard in guards {
        let is_held = held.entries.iter().any(|it| it.means_the_same_as(guard));
        // The same guard may stand there under another sentence, or in the person's own layout.
        let text = match held.text_of(guard.name()) {
            Some(text) if is_held => text,
            _ => guard.render(),
        };
        let edit = file::edit(guard.name(), None, Some(text));
        plan.push(&path, Edit::Yaml(edit));
    }
    settle(plan, setup, scope, Occasion::Adding);
    let notice = MatcherGroup::missing_notice();
    let edit = JsonEdit::append(&notice.location(), notice.to_json());
    plan.edit_json(setup.places.settings_file(scope)?, edit);
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Adding,
    /// Settings that have no handler get none.
    Removing,
}

/// Adds the steps that give the scope's settings the handlers which its guards need, as the plan
/// leaves them, and no others.
pub fn settle(plan: &mut Plan, setup: &Setup, scope: Scope, occasion: Occasion) {
    // Whoever previews the whole plan reports a file that can't be edited.
    let Ok(preview) = plan.preview(&setup.places) else {
        return;
    };
    let after = Setup::discover(&setup.places, preview.files());
    let inventory = Inventory::of(&after);
    let Some(store) = inventory.store(scope) else {
        return;
    };
    settle_one(plan, &inventory, store, occasion);
    if store.scope == Scope::Project
        && store.site.layout == Layout::Project
        && let Some(local) = inventory.store(Scope::Local)
        // The client ignores broken local settings, and they must not hold up a shared guard.
        && inventory.settings(local).is_none_or(|it| it.root.is_ok())
    {
        settle_one(plan, &inventory, local, occasion);
        if occasion == Occasion::Adding && !inventory.handlers(local).0.is_empty() {
            local::ignore_as_part(plan, setup, &local.settings_path());
        }
    }
}

fn settle_one(plan: &mut Plan, inventory: &Inventory, store: &Store, occasion: Occasion) {
    let wanted = inventory.handlers(store);
    let mut mend = wanted.compare(inventory.settings(store).as_ref());
    if occasion == Occasion::Removing && !inventory.has_handler(store) {
        mend.missing.clear();
    }
    if occasion == Occasion::Adding && mend.surplus.is_empty() {
        // Adding one that is there does nothing, but makes it a part of this guard too.
        let held = inventory.settings(store);
        let is_held = |group: &&MatcherGroup| {
            let list = held.as_ref().and_then(|it| it.at(&group.location()));
            list.is_some_and(|it| it.items().iter().any(|it| it.to_json() == group.to_json()))
        };
        mend.missing
            .extend(wanted.0.iter().filter(is_held).cloned());
    }
    let edits = mend.edits().into_iter().map(Edit::Json);
    plan.extend(&store.settings_path(), edits);
}

/// Decides where a new guard goes. The guards file shares one handler, so a guard with handler
/// fields of its own stands in its handler's arguments. So does one that stands there already.
pub(super) fn keep(job: &Job<'_>, policy: &Policy, parts: &mut Parts) {
    let has_own_fields =
        job.fields.number(TIMEOUT).is_some() || job.fields.text(STATUS_MESSAGE).is_some();
    if has_own_fields || installed::has_inline(policy, job.scope, job.setup) {
        for place in policy.registrations() {
            let handler = own_handler(job, place.event, &policy.arguments());
            let group = MatcherGroup::new(place.event, place.matcher, handler);
            parts.groups.push(group);
        }
        return;
    }
    let sentence = secrets::mask(&lines::flatten(job.text()));
    parts.guard = Some(Entry {
        sentence: Some(sentence).filter(|it| !it.is_empty()),
        policy: policy.clone(),
    });
}
