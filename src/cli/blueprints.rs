//! `claudegen blueprints`: list, show and eject.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use super::failure::{Failure, Outcome};
use super::output::{self, BAD, BOLD, DIM, DOUBT, TYPED, paint};
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::change::plan::Plan;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::blueprints::{Blueprint, BlueprintError, FOLDER, Library, Origin};
use crate::jobs::new::blueprints;

/// List, show and eject the blueprints that `new` writes from
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen blueprints eject subagent/auditor --yes")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// List them, and find the faults in your own (the default)
    #[command(before_help = "Example:\n  claudegen blueprints list skill")]
    List { kind: Option<Kind> },

    /// Print the files of one
    #[command(before_help = "Example:\n  claudegen blueprints show subagent/auditor")]
    Show(Which),

    /// Copy a built-in one into your setup, to edit it there
    #[command(
        before_help = "Example:\n  claudegen blueprints eject subagent/auditor \
                       --as security-auditor --yes"
    )]
    Eject(Eject),
}

#[derive(Debug, clap::Args)]
struct Which {
    /// KIND/NAME, KIND NAME, or a NAME that only one kind has
    #[arg(value_name = "BLUEPRINT", required = true, num_args = 1..=2)]
    words: Vec<String>,
}

#[derive(Debug, clap::Args)]
struct Eject {
    #[command(flatten)]
    which: Which,

    /// Give the copy this name, so that it adds a blueprint rather than overrides one
    #[arg(long = "as", value_name = "NAME")]
    new_name: Option<Name>,

    /// Who it is for
    #[arg(long, value_enum, default_value_t)]
    scope: Scope,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Serialize)]
struct Row {
    kind: Kind,
    name: String,
    origin: Origin,
    summary: Option<String>,
    error: Option<BlueprintError>,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let setup = session.setup();
    match &args.action {
        None => Ok(list(None, &setup, session)),
        Some(Action::List { kind }) => Ok(list(*kind, &setup, session)),
        Some(Action::Show(which)) => show(&which.find(|kind| Library::of(kind, &setup))?, session),
        Some(Action::Eject(args)) => eject(args, session),
    }
}

fn rows(kind: Kind, setup: &Setup) -> Vec<Row> {
    let library = Library::of(kind, setup);
    let row = |name: &str, origin, summary, error| Row {
        kind,
        name: name.to_owned(),
        origin,
        summary,
        error,
    };
    let usable = library.usable().map(|it| {
        row(
            &it.name,
            it.origin,
            Some(it.manifest.summary.clone()),
            blueprints::verify(it).err(),
        )
    });
    usable
        .chain(
            library
                .broken()
                .map(|it| row(&it.name, it.origin, None, Some(it.error.clone()))),
        )
        .collect()
}

fn list(only: Option<Kind>, setup: &Setup, session: &Session) -> Outcome {
    let kinds = Kind::ALL
        .into_iter()
        .filter(|kind| only.is_none_or(|only| only == *kind));
    let rows: Vec<_> = kinds.flat_map(|kind| rows(kind, setup)).collect();
    if session.is_json() {
        output::json(&json!({ "blueprints": rows }));
    } else {
        let width = rows
            .iter()
            .map(|row| terminal::width(&row.name))
            .max()
            .unwrap_or(0)
            .min(24);
        for same_kind in rows.chunk_by(|a, b| a.kind == b.kind) {
            output::result(paint(BOLD, same_kind[0].kind));
            for row in same_kind {
                output::result(line(row, width));
            }
        }
    }
    for stray in Library::strays(setup) {
        let kinds = Kind::ALL.map(Kind::as_str).join(", ");
        output::warning(&format!(
            "{} is not read; blueprints go in KIND/NAME/, for {kinds}",
            session.places.show(&stray)
        ));
    }
    let errors: Vec<_> = rows.iter().filter_map(|row| row.error.as_ref()).collect();
    for error in &errors {
        output::error(&error.to_string());
    }
    if errors.is_empty() {
        Outcome::Success
    } else {
        Outcome::Findings
    }
}

fn line(row: &Row, width: usize) -> String {
    let marks = [
        (row.origin != Origin::BuiltIn).then(|| paint(DOUBT, format!("({})", row.origin))),
        row.error.as_ref().map(|_| paint(BAD, "broken")),
        row.summary
            .as_ref()
            .map(|summary| terminal::clean(summary).into_owned()),
    ];
    let name = format!("  {}  ", paint(TYPED, format!("{:<width$}", row.name)));
    output::wrap(
        &marks.into_iter().flatten().collect::<Vec<_>>().join(" "),
        &name,
        &" ".repeat(width + 4),
    )
}

impl Which {
    fn find(&self, library: impl Fn(Kind) -> Library) -> Result<Blueprint, Failure> {
        let typed = self.words.join("/");
        let (kinds, name) = match typed.split_once('/') {
            Some((kind, name)) => (Vec::from_iter(Kind::from_str(kind, false)), name),
            None => (Kind::ALL.to_vec(), typed.as_str()),
        };
        let mut found = Vec::new();
        for kind in kinds {
            found.extend(library(kind).named(name)?.cloned());
        }
        let full_names: Vec<_> = found.iter().map(full_name).collect();
        match (found.pop(), found.is_empty()) {
            (Some(blueprint), true) => Ok(blueprint),
            (Some(_), false) => Err(Failure::misuse(format!(
                "say which: {}",
                full_names.join(" or ")
            ))),
            (None, _) => Err(Failure::misuse(format!(
                "there is no blueprint {typed}; `claudegen blueprints` lists them"
            ))),
        }
    }
}

fn full_name(blueprint: &Blueprint) -> String {
    format!("{}/{}", blueprint.kind, blueprint.name)
}

fn show(blueprint: &Blueprint, session: &Session) -> Result<Outcome, Failure> {
    let Blueprint {
        origin,
        folder,
        files,
        ..
    } = blueprint;
    if session.is_json() {
        output::json(&json!({
            "kind": blueprint.kind,
            "name": blueprint.name,
            "origin": origin,
            "summary": blueprint.manifest.summary,
            "files": files,
        }));
    } else {
        output::result(format!(
            "{} {}",
            paint(BOLD, full_name(blueprint)),
            paint(DIM, format!("({origin})"))
        ));
        for (file, text) in files {
            output::result(format!(
                "\n{}\n{}",
                paint(BOLD, format!("{folder}/{file}")),
                terminal::clean(text.trim_end())
            ));
        }
    }
    blueprints::verify(blueprint)?;
    Ok(Outcome::Success)
}

fn eject(args: &Eject, session: &Session) -> Result<Outcome, Failure> {
    let blueprint = args.which.find(Library::built_in)?;
    let places = &session.places;
    let top = match args.scope {
        Scope::Local => {
            return Err(Failure::misuse(
                "blueprints have no local scope; use --scope project or --scope user",
            ));
        }
        Scope::User => places.setup_folder(Scope::User)?,
        // Also in a plugin, whose users have no use for its blueprints.
        Scope::Project => places.root.join(".claude"),
    };
    let name = args
        .new_name
        .as_ref()
        .map_or(blueprint.name.as_str(), Name::as_str);
    let folder = top.join(FOLDER).join(blueprint.kind.as_str()).join(name);
    let mut plan = Plan::new(format!("blueprints eject {}", full_name(&blueprint)));
    let files = if name == blueprint.name {
        blueprint.files.clone()
    } else {
        blueprint.files_without_conditions()
    };
    for (file, text) in files {
        plan.create(folder.join(file), text);
    }
    let written = write::commit(&plan, args.write, session)?;
    if session.is_json() {
        output::json(&json!({
            "kind": blueprint.kind,
            "name": name,
            "written": written.written,
            "files": written.files,
        }));
    } else if written.written {
        let typed = format!("claudegen new {} --blueprint {name}", blueprint.kind);
        output::result(format!(
            "\nEdit it, and write from it with\n  {}",
            paint(TYPED, typed)
        ));
    }
    Ok(Outcome::Success)
}
