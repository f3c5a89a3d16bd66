//! `claudegen remove`.

use serde_json::json;

use super::failure::{Failure, Outcome};
use super::session::Session;
use super::write::{self, WriteArgs};
use super::{output, prompt};
use crate::change::apply::{Ledger, Purpose};
use crate::change::plan::Thing;
use crate::claude::facts::{Kind, Scope};
use crate::format::name::Name;
use crate::jobs::remove::{self, Removal};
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
    let (setup, ledger) = (
        session.setup(),
        Ledger::read(&State::from_environment()?, &session.places)?,
    );
    let thing = pick(
        remove::find(&args.name, ledger.parts(), &setup),
        args,
        &ledger,
        session,
    )?;
    let Removal { plan, foreign } = remove::plan(
        &thing,
        &ledger.parts_only_of(&thing).collect::<Vec<_>>(),
        &setup,
    );
    if !foreign.is_empty() && !args.write.force {
        let files: Vec<_> = foreign
            .iter()
            .map(|file| session.places.show(file))
            .collect();
        let problem = format!(
            "this would delete what claudegen has no record of writing, in {}",
            files.join(", ")
        );
        if args.write.yes && !args.write.dry_run {
            return Err(Failure::refused(format!(
                "{problem}\nNothing was changed. --force deletes it, and `claudegen undo` would bring it back."
            )));
        }
        output::warning(&problem);
    }
    if plan.steps.is_empty() {
        return Err(Failure::refused(format!(
            "the {} {} is no longer as claudegen wrote it; take out what is left by hand",
            thing.kind, thing.name
        )));
    }
    let written = write::commit_for(Purpose::Remove(&thing), &plan, args.write, session)?;
    if session.is_json() {
        output::json(
            &json!({ "kind": thing.kind, "name": thing.name, "scope": thing.scope, "written": written.written, "files": written.files }),
        );
    } else if written.written {
        output::result(format!(
            "Removed the {} {}. `claudegen undo` brings it back.",
            thing.kind, thing.name
        ));
    }
    Ok(Outcome::Success)
}

fn pick(
    named: Vec<Thing>,
    args: &Args,
    ledger: &Ledger,
    session: &Session,
) -> Result<Thing, Failure> {
    let in_scope = |thing: &Thing| {
        args.scope
            .map_or(thing.scope != Scope::User, |scope| thing.scope == scope)
    };
    let (mut things, others): (Vec<_>, Vec<_>) = named
        .into_iter()
        .partition(|thing| in_scope(thing) && args.kind.is_none_or(|kind| thing.kind == kind));
    let flags = |things: &[Thing]| {
        things
            .iter()
            .map(|thing| format!("--kind {} --scope {}", thing.kind, thing.scope))
            .collect::<Vec<_>>()
    };
    match things.len() {
        0 if others.is_empty() => {
            // What `pack` and `deploy` wrote is on record under a path.
            let names = ledger.parts().iter().map(|part| part.owner.name.as_str());
            let known: indexmap::IndexSet<_> =
                names.filter(|name| name.parse::<Name>().is_ok()).collect();
            let hint = if known.is_empty() {
                String::new()
            } else {
                format!(
                    "; claudegen has written {}",
                    Vec::from_iter(known).join(", ")
                )
            };
            Err(Failure::refused(format!(
                "nothing here is called {}{hint}",
                args.name
            )))
        }
        0 => Err(Failure::refused(format!(
            "{} is elsewhere; add {}",
            args.name,
            flags(&others).join(" or ")
        ))),
        1 => Ok(things.remove(0)),
        _ if session.can_ask() && !args.write.yes => {
            let labels = things
                .iter()
                .map(|thing| format!("the {} in {} scope", thing.kind, thing.scope))
                .collect();
            Ok(things.remove(prompt::choose("Which one?", labels, 0)?))
        }
        _ => Err(Failure::misuse(format!(
            "several things are called {}; add {}",
            args.name,
            flags(&things).join(" or ")
        ))),
    }
}
