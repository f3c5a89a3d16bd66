//! `claudegen edit`.

mod menu;

use std::path::{Path, PathBuf};

use serde_json::json;

use super::failure::{Failure, Outcome};
use super::new::flags::FieldFlags;
use super::session::Session;
use super::write::{self, ThingReport, WriteArgs};
use super::{output, prompt};
use crate::change::apply::{Ledger, Purpose};
use crate::change::plan::Thing;
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{Files, InstalledPlugin, Setup};
use crate::format::name::Name;
use crate::format::{spelling, terminal};
use crate::jobs::edit::{self, Changes, Edited};
use crate::jobs::list::{self, Existing};
use crate::system::disk;
use crate::system::state::State;

/// Change one thing, and keep every other byte
///
/// It takes the flags of `new`, which `claudegen new KIND --help` lists. A field's flag replaces
/// the field; --trigger and a guard's bans add to what is there. With no flags it asks.
#[derive(Debug, clap::Args)]
#[command(before_help = "Examples:
  claudegen edit release --description \"Cut a release\" --trigger \"ship it\"
  claudegen edit no-edit-data --no-run \"git push\"
  claudegen edit release --rename ship --scope user")]
pub struct Args {
    /// Its name or its file, as `claudegen list` shows them
    name: String,

    /// Give it another name; its files, its tests and the references to it follow
    #[arg(long, value_name = "NEW")]
    rename: Option<Name>,

    /// Move it to this scope; among things that share the name, pick the one there
    #[arg(long)]
    scope: Option<Scope>,

    /// Turn a skill into a subagent, or back; among things that share the name, pick this kind
    #[arg(long, hide_possible_values = true)]
    kind: Option<Kind>,

    /// Take out a field or a flag; FLAG=VALUE takes out one trigger, ban or limit
    #[arg(long, value_name = "FLAG")]
    unset: Vec<String>,

    /// Replace the instructions below the frontmatter, or a memory line
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    from: Option<String>,

    /// A file with those instructions
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    from_file: Option<PathBuf>,

    #[command(flatten)]
    write: WriteArgs,

    #[command(flatten)]
    fields: FieldFlags,
}

impl Args {
    fn changes(&self, session: &Session) -> Result<Changes, Failure> {
        let body = match (&self.from_file, self.from.as_deref()) {
            (Some(file), _) => {
                let missing = || Failure::misuse(format!("there is no file {}", file.display()));
                Some(disk::read_text(&session.absolute(file))?.ok_or_else(missing)?)
            }
            (None, Some("-")) => Some(disk::read_stream(std::io::stdin())?),
            (None, text) => text.map(str::to_owned),
        };
        if body.as_ref().is_some_and(|body| body.trim().is_empty()) {
            return Err(Failure::misuse("the new instructions are empty"));
        }
        Ok(Changes {
            flags: self.fields.0.clone(),
            unset: self.unset.clone(),
            body,
            text: None,
            name: self.rename.clone(),
            scope: self.scope,
            kind: self.kind,
        })
    }
}

/// One thing, with all that is needed to plan a change to it.
struct Editing<'a> {
    old: &'a Existing<'a>,
    all: &'a [Existing<'a>],
    ledger: Ledger,
    setup: &'a Setup,
    write: WriteArgs,
    session: &'a Session,
}

impl Editing<'_> {
    /// The plan, once it has passed the review.
    fn reviewed(&self, changes: &Changes) -> Result<Edited, Failure> {
        let edited = edit::plan(self.old, changes, self.all, self.ledger.parts(), self.setup)?;
        let advice = "--force writes it anyway";
        write::review(
            &edited.plan,
            self.setup,
            &edited.old_faults,
            advice,
            self.write,
        )?;
        for note in &edited.notes {
            output::note(note);
        }
        Ok(edited)
    }
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let ledger = Ledger::read(&State::from_environment()?, &session.places)?;
    let setup = setup_with(&args.name, session);
    let changes = args.changes(session)?;
    let mut all = Existing::all(&setup);
    all.extend(Existing::lines(ledger.parts(), &setup));
    let editing = Editing {
        old: pick(&all, args, &changes, session)?,
        all: &all,
        ledger,
        setup: &setup,
        write: args.write,
        session,
    };
    let mut write = args.write;
    let edited = if !changes.is_empty() {
        editing.reviewed(&changes)?
    } else if session.can_ask() && !write.yes {
        // The menu has shown the diff, and asked.
        write.yes = true;
        menu::run(&editing)?
    } else {
        return Err(Failure::misuse(format!(
            "say what to change: --rename NEW, --scope, --kind, --unset FLAG, or a flag from \
             `claudegen new {} --help`, such as --description, --trigger or --no-run",
            editing.old.kind
        )));
    };

    let old = editing.old.thing();
    let purpose = if edited.thing == old {
        Purpose::Write
    } else {
        Purpose::Remove(&old)
    };
    let written = write::commit_for(purpose, &edited.plan, write, session)?;
    let Thing { kind, name, .. } = &edited.thing;
    if session.is_json() {
        output::json(&ThingReport {
            thing: &edited.thing,
            written,
            own: json!({"notes": edited.notes}),
        });
    } else if written.written {
        let done = format!("Changed the {kind} {name}. `claudegen undo` takes that back.");
        output::result(terminal::clean(&done));
    } else if !write.dry_run {
        output::result("It is like that already.");
    }
    Ok(Outcome::Success)
}

/// The session's setup, and if nothing there has the name, the subfolders whose skills do.
fn setup_with(name: &str, session: &Session) -> Setup {
    let setup = session.setup();
    let path = session.absolute(Path::new(name));
    let mut nested = list::subfolder_sites(&setup);
    nested.retain(|site| {
        let skills = site.setup_folder().join("skills");
        path.starts_with(&skills) || setup.files.exists(&skills.join(bare(name)))
    });
    if nested.is_empty() || !called(name, &Existing::all(&setup), session).is_empty() {
        return setup;
    }
    let sites = [setup.sites, nested].concat();
    Setup::of_sites(&setup.places, setup.files, sites)
}

/// A skill is also typed as `/name`.
fn bare(name: &str) -> &str {
    name.trim_start_matches('/')
}

/// The things of this name, or else those of this file or skill folder.
fn called<'a>(name: &str, all: &'a [Existing<'a>], session: &Session) -> Vec<&'a Existing<'a>> {
    let named: Vec<_> = all.iter().filter(|it| it.name == bare(name)).collect();
    if !named.is_empty() {
        return named;
    }
    let path = session.absolute(Path::new(name));
    let in_folder = path.join(SKILL_FILE);
    all.iter()
        .filter(|it| it.path == path || it.path == in_folder)
        .collect()
}

fn unknown(name: &str, all: &[Existing<'_>], session: &Session) -> Failure {
    let plugins = InstalledPlugin::all(&session.places, &Files::default());
    let prefix = bare(name).split_once(':').map(|(prefix, _)| prefix);
    if let Some(plugin) = plugins.iter().find(|it| Some(it.name()) == prefix) {
        return Failure::refused(format!(
            "{name} would be part of the plugin {}, whose next update would undo a change; \
             edit it in the plugin's own repository",
            plugin.id
        ));
    }
    let advice = match spelling::nearest(name, all.iter().map(|it| it.name.as_str())) {
        Some(nearest) => format!("did you mean {nearest}?"),
        None => "`claudegen list` shows what there is".to_owned(),
    };
    Failure::refused(format!("nothing here is called {name}; {advice}"))
}

fn pick<'a>(
    all: &'a [Existing<'a>],
    args: &Args,
    changes: &Changes,
    session: &Session,
) -> Result<&'a Existing<'a>, Failure> {
    let name = &args.name;
    let mut named = called(name, all, session);
    // On their own, --kind and --scope say where a thing is to go, and so not where it is.
    let is_there = changes.goes_beyond_place();
    if let Some(kind) = args.kind {
        prefer(&mut named, |it| (it.kind == kind) == is_there);
    }
    if let Some(scope) = args.scope {
        prefer(&mut named, |it| (it.scope == scope) == is_there);
    }
    prefer(&mut named, |it| it.scope != Scope::User);
    let label = |it: &&Existing<'_>| {
        let file = session.places.show(&it.path);
        format!("the {} {} in {file}", it.kind, it.name)
    };
    let labels: Vec<_> = named.iter().map(label).collect();
    match named[..] {
        [only] => Ok(only),
        [] => Err(unknown(name, all, session)),
        _ if session.can_ask() && !args.write.yes => {
            Ok(named[prompt::choose("Which one?", labels, 0)?])
        }
        _ => Err(Failure::misuse(format!(
            "{name} could be {}; add its --kind or --scope, or give its file as NAME",
            labels.join(" or ")
        ))),
    }
}

/// Keeps those that fit, if any does.
fn prefer(things: &mut Vec<&Existing<'_>>, fits: impl Fn(&Existing<'_>) -> bool) {
    if things.iter().any(|it| fits(it)) {
        things.retain(|it| fits(it));
    }
}
