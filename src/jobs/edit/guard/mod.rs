//! Editing a guard: its policy, and with it its handlers, permission rules, memory line and tests.

mod backing;
mod entry;

use serde_json::{Value, json};

use super::handlers::{self, Wanted};
use super::work::{Work, value_of};
use super::{EditError, json};
use crate::claude::client::hooks::Hook;
use crate::format::frontmatter;
use crate::jobs::list::Stored;
use crate::jobs::new;
use crate::jobs::new::hook;
use crate::runtime::guard::{Flag, Policy, Takes};

pub fn edit(work: &mut Work<'_>, old: &Policy) -> Result<(), EditError> {
    let is_inline = matches!(work.old.stored, Stored::Handlers(_));
    let name_of = |flag: &str| flag.split('=').next().and_then(Flag::named);
    let stray = if is_inline {
        json::other_flags(work).find(|flag| name_of(flag).is_none())
    } else {
        let mut flags = work.changes.flags.keys().chain(&work.changes.unset);
        flags.find(|flag| name_of(flag).is_none())
    };
    if let Some(flag) = stray {
        return Err(work.idle(flag));
    }
    let new = changed(work, old)?;
    let new = match &work.old.stored {
        Stored::Handlers(hooks) => {
            edit_inline(work, hooks, &new)?;
            new
        }
        _ => entry::edit(work, old, &new)?,
    };
    backing::follow(work, old, &new)?;
    handlers::carry_tests(work)
}

/// A flag that may be repeated adds to what is there. Any other replaces it.
fn changed(work: &Work<'_>, old: &Policy) -> Result<Policy, EditError> {
    let flags = old.flags().into_iter();
    let mut flags: Vec<_> = flags.map(|(flag, it)| (flag, it.to_owned())).collect();
    for what in &work.changes.unset {
        let (name, value) = what.split_once('=').unwrap_or((what, ""));
        let count = flags.len();
        flags.retain(|(flag, held)| flag.name() != name || (!value.is_empty() && held != value));
        if flags.len() == count && Flag::named(name).is_some() {
            let what = what.clone();
            return Err(EditError::NotSet { what });
        }
    }
    for (name, typed) in &work.changes.flags {
        let (Some(flag), Some(row)) = (Flag::named(name), new::Flag::named(work.old.kind, name))
        else {
            continue;
        };
        if !flag.takes().is_list() {
            flags.retain(|(other, _)| *other != flag);
        }
        let values = match value_of(&row.row(), typed, None)? {
            Value::Bool(true) => vec![String::new()],
            Value::Bool(false) => Vec::new(),
            Value::String(text) => vec![text],
            _ if flag.takes() == Takes::Path => paths(work, typed),
            _ => typed.clone(),
        };
        for value in values {
            if !flags.contains(&(flag, value.clone())) {
                flags.push((flag, value));
            }
        }
    }
    let mut policy = Policy::default();
    for (flag, value) in &flags {
        policy.set(*flag, value);
    }
    if work.is_renamed() {
        policy.name = Some(work.new.name.clone());
    }
    policy.validate()?;
    Ok(policy)
}

/// Paths are read as `new` reads them.
fn paths(work: &Work<'_>, typed: &[String]) -> Vec<String> {
    let root = &work.setup.places.root;
    let split = |text: &String| frontmatter::split_list(text, |c| c == ',');
    let anchor = |path: String| hook::in_project(root, work.new.scope, &path).unwrap_or(path);
    typed.iter().flat_map(split).map(anchor).collect()
}

/// A guard that stands in its handlers' arguments stays there.
fn edit_inline(work: &mut Work<'_>, hooks: &[Hook<'_>], new: &Policy) -> Result<(), EditError> {
    let call = hooks[0].own_call();
    let flags = call.as_ref().and_then(|call| call.guard_flags());
    if let (_, Some(error)) = Policy::from_arguments(flags.unwrap_or_default()) {
        return Err(error.into());
    }
    let mut wanted = Vec::new();
    for place in new.registrations() {
        let mut same = hooks
            .iter()
            .filter(|it| it.group.known_event() == Some(place.event));
        let model = same.next().unwrap_or(&hooks[0]);
        let mut handler = json::with_fields(work, model.node)?;
        handler.insert("args".to_owned(), json!(new.arguments()));
        wanted.push(Wanted {
            event: place.event.name().to_owned(),
            matcher: place.matcher,
            handler: handler.into(),
        });
    }
    let position = |event: &str| hooks.iter().position(|it| it.group.member.key == event);
    wanted.sort_by_key(|it| position(&it.event));
    handlers::replace(work, hooks, wanted)
}
