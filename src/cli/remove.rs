//! `claudegen remove`.

use indexmap::IndexSet;
use serde_json::json;

use super::failure::{Failure, Outcome};
use super::session::Session;
use super::write::{self, ThingReport, WriteArgs};
use super::{output, prompt};
use crate::change::apply::{Ledger, Purpose};
use crate::change::plan::Thing;
use crate::claude::facts::{Kind, Scope};
use crate::format::name::Name;
use crate::jobs::remove::{self, Doubtful, Removal};
use crate::system::state::State;

/// Take out one generated thing with all its parts
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen remove release --yes")]
pub struct Args {
    /// The name that `new` gave it
    name: Name,

    /// Its kind, if several things share the name
    #[arg(long, hide_possible_values = true)]
    kind: Option<Kind>,

    /// Its scope; user scope is touched only when named
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let setup = session.setup();
    let ledger = Ledger::read(&State::from_environment()?, &session.places)?;
    let named = remove::find(&args.name, ledger.parts(), &setup);
    let thing = pick(named, args, &ledger, session)?;
    let removal = remove::plan(
        &thing,
        &ledger.parts_only_of(&thing),
        &setup,
        args.write.force,
    );
    require_ours(&removal, args.write, session)?;
    let Thing { kind, name, .. } = &thing;
    let doubtful = show_doubtful(&removal.doubtful, session);
    if removal.plan.steps.is_empty() {
        let problem = if doubtful.is_empty() {
            "is no longer as claudegen wrote it; take out what is left by hand".to_owned()
        } else {
            format!("has only {} left; --force deletes it", doubtful.join(", "))
        };
        return Err(Failure::refused(format!("the {kind} {name} {problem}")));
    }
    if !doubtful.is_empty() {
        let fate = if args.write.force {
            "Taken out by --force"
        } else {
            "Left in place"
        };
        output::note(&format!(
            "some parts may be your own, since claudegen has no record of writing them as they \
             are. {fate}: {}",
            doubtful.join(", ")
        ));
    }
    let written = write::commit_for(Purpose::Remove(&thing), &removal.plan, args.write, session)?;
    if session.is_json() {
        let kept = if args.write.force {
            Vec::new()
        } else {
            doubtful
        };
        output::json(&ThingReport {
            thing: &thing,
            written,
            own: json!({"kept": kept}),
        });
    } else if written.written {
        output::result(format!(
            "Removed the {kind} {name}. `claudegen undo` brings it back."
        ));
    }
    Ok(Outcome::Success)
}

fn show_doubtful(parts: &[Doubtful], session: &Session) -> Vec<String> {
    let show = |part: &Doubtful| match part {
        Doubtful::Rule(rule) => format!("the rule {rule}"),
        Doubtful::Tests(file) => session.places.show(file),
    };
    parts.iter().map(show).collect()
}

/// A person who will see the diff and confirm it only gets a warning.
fn require_ours(removal: &Removal, write: WriteArgs, session: &Session) -> Result<(), Failure> {
    if removal.foreign.is_empty() || write.force {
        return Ok(());
    }
    let files: Vec<_> = removal
        .foreign
        .iter()
        .map(|file| session.places.show(file))
        .collect();
    let problem = format!(
        "this would delete what claudegen has no record of writing, in {}",
        files.join(", ")
    );
    if write.yes && !write.dry_run {
        return Err(Failure::refused(format!(
            "{problem}\n\
             Nothing was changed. --force deletes it, and `claudegen undo` would bring it back."
        )));
    }
    output::warning(&problem);
    Ok(())
}

fn pick(
    named: Vec<Thing>,
    args: &Args,
    ledger: &Ledger,
    session: &Session,
) -> Result<Thing, Failure> {
    let name = &args.name;
    let is_meant = |thing: &Thing| {
        let in_scope = args
            .scope
            .map_or(thing.scope != Scope::User, |it| thing.scope == it);
        in_scope && args.kind.is_none_or(|kind| thing.kind == kind)
    };
    let (mut things, others): (Vec<_>, Vec<_>) = named.into_iter().partition(is_meant);
    match things.len() {
        0 if others.is_empty() => Err(unknown(name, ledger)),
        0 => Err(Failure::refused(format!(
            "{name} is elsewhere; add {}",
            flags_for(&others)
        ))),
        1 => Ok(things.remove(0)),
        _ if session.can_ask() && !args.write.yes => {
            let label = |thing: &Thing| format!("the {} in {} scope", thing.kind, thing.scope);
            let labels = things.iter().map(label).collect();
            Ok(things.remove(prompt::choose("Which one?", labels, 0)?))
        }
        _ => Err(Failure::misuse(format!(
            "several things are called {name}; add {}",
            flags_for(&things)
        ))),
    }
}

fn unknown(name: &Name, ledger: &Ledger) -> Failure {
    let owners = ledger.parts().iter().map(|part| &part.owner);
    let generated = owners.filter(|owner| !owner.is_copy());
    let known: IndexSet<_> = generated.map(|owner| owner.name.as_str()).collect();
    let mut message = format!("nothing here is called {name}");
    if !known.is_empty() {
        message += &format!(
            "; claudegen has written {}",
            Vec::from_iter(known).join(", ")
        );
    }
    Failure::refused(message)
}

fn flags_for(things: &[Thing]) -> String {
    let flags = |thing: &Thing| format!("--kind {} --scope {}", thing.kind, thing.scope);
    things.iter().map(flags).collect::<Vec<_>>().join(" or ")
}
