//! Changing one thing, and keeping every other byte: `claudegen edit`.
//!
//! A thing is first changed where it stands. Then the references to it follow, and its files move.

mod convert;
mod document;
mod error;
mod everyday;
mod fields;
mod guard;
mod handlers;
mod home;
mod json;
mod memory;
mod references;
mod server;
mod triggers;
mod work;
mod workflow;
mod yaml;

pub use error::EditError;
pub use everyday::value as hook_value;
pub use handlers::options as hook_options;
use indexmap::IndexMap;
use work::Work;

use crate::change::plan::{Edit, Part, Plan, Thing};
use crate::check;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::jobs::list::{Existing, Stored};

/// What is to be different.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// What was typed for each flag of `new`.
    pub flags: IndexMap<String, Vec<String>>,
    /// Flags to take out: `model`, or for one value of a guard `no-run=git push`.
    pub unset: Vec<String>,
    /// The instructions below the frontmatter, or the text of a memory line.
    pub body: Option<String>,
    /// The whole main file, as the person has edited it.
    pub text: Option<String>,
    pub name: Option<Name>,
    pub scope: Option<Scope>,
    pub kind: Option<Kind>,
}

impl Changes {
    /// Whether it asks for more than another kind or scope.
    pub fn goes_beyond_place(&self) -> bool {
        !self.flags.is_empty()
            || !self.unset.is_empty()
            || self.body.is_some()
            || self.text.is_some()
            || self.name.is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.goes_beyond_place() && self.scope.is_none() && self.kind.is_none()
    }
}

#[derive(Debug)]
pub struct Edited {
    pub plan: Plan,
    /// What the thing is afterwards.
    pub thing: Thing,
    /// What could not go along.
    pub notes: Vec<String>,
    /// The rules of `check` that the moved files broke already, which the review must not count.
    pub old_faults: Vec<&'static str>,
}

/// `all` is every thing of the setup, and `recorded` the ledger's parts.
pub fn plan(
    old: &Existing<'_>,
    changes: &Changes,
    all: &[Existing<'_>],
    recorded: &[Part],
    setup: &Setup,
) -> Result<Edited, EditError> {
    let name = changes.name.as_ref().map_or(&*old.name, Name::as_str);
    let new = Thing {
        kind: changes.kind.unwrap_or(old.kind),
        name: name.to_owned(),
        scope: changes.scope.unwrap_or(old.scope),
    };
    require_free(old, &new, all, setup)?;
    let mut work = Work {
        old,
        new,
        changes,
        all,
        recorded,
        setup,
        plan: Plan::new(format!("edit {} {}", old.kind, old.name)),
        notes: Vec::new(),
    };
    if changes.body.is_some() && old.document().is_none() && old.kind != Kind::Memory {
        let form = old.form();
        return Err(EditError::NoInstructions {
            form,
            kind: old.kind,
        });
    }
    match (&old.stored, old.policy()) {
        (_, Some(policy)) => guard::edit(&mut work, &policy)?,
        (Stored::Document(document) | Stored::Command(document), _) => {
            document::edit(&mut work, document)?;
        }
        (Stored::Handlers(hooks), _) => handlers::edit(&mut work, hooks)?,
        (Stored::Server(server), _) => server::edit(&mut work, server)?,
        (Stored::PersonalServer(_), _) => return Err(EditError::PersonalServer),
        _ if old.kind == Kind::Workflow => workflow::edit(&mut work)?,
        (Stored::Lines(entries), _) => memory::edit_lines(&mut work, entries)?,
        _ => memory::edit_file(&mut work)?,
    }
    Ok(Edited {
        old_faults: old_faults(&work),
        plan: work.plan,
        thing: work.new,
        notes: work.notes,
    })
}

fn old_faults(work: &Work<'_>) -> Vec<&'static str> {
    let mut moved = Vec::new();
    for step in &work.plan.steps {
        if matches!(step.edit, Edit::Delete { .. }) {
            moved.push(step.path.clone());
        }
    }
    if moved.is_empty() || work.changes_kind() {
        return Vec::new();
    }
    let found = check::run(work.setup, &moved, &check::Options::default());
    found.iter().map(|fault| fault.rule).collect()
}

/// Refuses a kind, name or scope that the thing can't have.
fn require_free(
    old: &Existing<'_>,
    new: &Thing,
    all: &[Existing<'_>],
    setup: &Setup,
) -> Result<(), EditError> {
    let Thing { kind, scope, .. } = *new;
    let converts = |kind| matches!(kind, Kind::Skill | Kind::Subagent);
    if kind != old.kind && !(converts(kind) && converts(old.kind)) {
        let from = old.kind;
        return Err(EditError::NoConversion { from, to: kind });
    }
    if scope != old.scope && (kind == Kind::Mcp || !kind.has_scope(scope)) {
        return Err(EditError::NoScope { kind, scope });
    }
    match all.iter().find(|other| other.thing() == *new) {
        Some(other) if old.thing() != *new => Err(EditError::Taken {
            kind,
            name: new.name.clone(),
            file: setup.places.show(&other.path),
        }),
        _ => Ok(()),
    }
}
