//! `claudegen check`: find what Claude Code would silently ignore.

mod github;
mod json;
mod sarif;
mod text;

use std::path::{Path, PathBuf};

pub use json::entries;
pub use text::render;

use super::failure::{Failure, Outcome};
use super::output;
use super::session::{Format, Session};
use super::write::{self, WriteArgs, Written};
use crate::check::{self, Diagnostic, Ignores, Options, Repeated, Rule, Safety, Severity, Targets};
use crate::claude::facts::{Scope, Version};
use crate::claude::project::{Files, Places};
use crate::format::spelling;
use crate::format::terminal;
use crate::jobs::review::{Overruled, Review};
use crate::system::disk;

/// Find what Claude Code would silently ignore
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen check --fix")]
pub struct Args {
    /// Projects, plugins, marketplaces, dotfiles repositories or single files [default: this
    /// project and user scope]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Check only this scope
    #[arg(long, value_enum, conflicts_with = "paths")]
    scope: Option<Scope>,

    /// Leave out hints
    #[arg(short, long)]
    quiet: bool,

    /// List each repeat of a finding on its own
    #[arg(long)]
    all: bool,

    /// Name every rule
    #[arg(long, conflicts_with = "explain")]
    list_rules: bool,

    /// Say what a rule finds and why, with examples
    #[arg(long, value_name = "RULE", value_parser = rule)]
    explain: Option<&'static Rule>,

    /// Switch a rule off
    #[arg(long, value_name = "RULE", value_parser = rule, value_delimiter = ',')]
    ignore: Vec<&'static Rule>,

    /// Also report what this older Claude Code lacks
    #[arg(long, value_name = "VERSION")]
    client_version: Option<Version>,

    /// Also report what is outside the Agent Skills spec
    #[arg(long)]
    portable: bool,

    /// Make the small edits that grant no tool and wake no hook
    #[arg(long)]
    fix: bool,

    /// Like --fix, and also make those that grant a tool or wake a hook
    #[arg(long)]
    unsafe_fixes: bool,

    #[command(flatten)]
    write: WriteArgs,
}

fn rule(name: &str) -> Result<&'static Rule, String> {
    check::find_rule(name).ok_or_else(|| {
        match spelling::nearest(name, check::all_rules().map(|rule| rule.name)) {
            Some(nearest) => format!("no such rule; did you mean `{nearest}`?"),
            None => "no such rule; `claudegen check --list-rules` names them all".to_owned(),
        }
    })
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    if args.list_rules || args.explain.is_some() {
        describe(args.explain, session);
        return Ok(Outcome::Success);
    }
    let targets = targets(args, session)?;
    let options = options(args, session)?;
    let findings = |files: &Files| targets.check(files, &options);
    let (mut found, written) = if args.fix || args.unsafe_fixes {
        let (found, written) = fix(args, session, findings)?;
        (found, Some(written))
    } else {
        (findings(&Files::default()), None)
    };
    found.retain(|found| !args.quiet || found.severity > Severity::Hint);
    let places = &session.places;
    let shown = if args.all {
        found.iter().map(Repeated::alone).collect()
    } else {
        Repeated::among(&found)
    };
    match session.format {
        Format::Json => output::json(&json::Report::new(&shown, written, places)),
        Format::Sarif => output::json(&sarif::log(&found, places)),
        Format::Github => {
            for found in &found {
                output::result(github::annotation(found, places));
            }
        }
        Format::Text | Format::Junit => text::print(&shown, places),
    }
    if found.iter().any(|found| found.severity > Severity::Hint) {
        return Ok(Outcome::Findings);
    }
    Ok(Outcome::Success)
}

fn describe(only: Option<&'static Rule>, session: &Session) {
    match only {
        Some(rule) if session.is_json() => output::json(&json::About::new(rule)),
        Some(rule) => output::result(check::explain(rule).trim_start_matches("### ").trim_end()),
        None if session.is_json() => {
            let rules: Vec<_> = check::all_rules().map(json::About::new).collect();
            output::json(&serde_json::json!({ "rules": rules }));
        }
        None => text::print_rules(),
    }
}

fn targets(args: &Args, session: &Session) -> Result<Targets, Failure> {
    let places = &session.places;
    let paths = match args.scope {
        Some(scope) => vec![places.boundary(scope).map_err(Failure::misuse)?.to_owned()],
        None if args.paths.is_empty() => return Ok(Targets::everything(places)),
        None => args
            .paths
            .iter()
            .map(|path| session.absolute(path))
            .collect(),
    };
    let mut targets = Targets::default();
    for path in paths {
        if args.scope.is_none() && path.symlink_metadata().is_err() {
            return Err(Failure::misuse(format!(
                "there is no {}",
                places.show(&path)
            )));
        }
        if !targets.add(places, &path) {
            output::note(&format!(
                "{} is no part of a Claude Code setup",
                places.show(&path)
            ));
        }
    }
    Ok(targets)
}

fn options(args: &Args, session: &Session) -> Result<Options, Failure> {
    // A project that is named from outside keeps its own choice of rules.
    let named = args
        .paths
        .first()
        .map(|path| session.absolute(path))
        .filter(|path| !path.starts_with(&session.places.root));
    let other = named.and_then(|path| {
        path.ancestors()
            .find_map(|folder| Places::find(folder).ok())
    });
    let mut ignores =
        Ignores::load(other.as_ref().unwrap_or(&session.places)).map_err(Failure::misuse)?;
    for (name, nearest) in ignores.unknown_rules() {
        let guess = nearest.map_or(String::new(), |nearest| {
            format!("; did you mean `{nearest}`?")
        });
        output::warning(&format!("there is no rule `{name}` to switch off{guess}"));
    }
    for rule in &args.ignore {
        ignores.switch_off(rule);
    }
    Ok(Options {
        client_version: args.client_version,
        portable: args.portable,
        ignores,
    })
}

/// Makes the fixes, and returns the findings that then stand.
fn fix(
    args: &Args,
    session: &Session,
    findings: impl Fn(&Files) -> Vec<Diagnostic>,
) -> Result<(Vec<Diagnostic>, Written), Failure> {
    if !matches!(session.format, Format::Text | Format::Json) {
        return Err(Failure::misuse(
            "--fix prints a diff, so it goes only with --format text or json",
        ));
    }
    let limit = if args.unsafe_fixes {
        Safety::Unsafe
    } else {
        Safety::Safe
    };
    // User scope is reported unasked, but only changed when it is named.
    let spared = session.places.config.as_ref().filter(|config| {
        args.scope.is_none() && args.paths.is_empty() && **config != session.places.root
    });
    let is_wanted = |found: &Diagnostic| {
        found.fix.as_ref().is_some_and(|fix| fix.safety <= limit)
            && !spared.is_some_and(|config| found.path.starts_with(config))
            && (!args.quiet || found.severity > Severity::Hint)
    };
    let fixed = check::plan_fixes(&session.places, &findings, is_wanted)?;
    let places = &session.places;
    let review = Review::of_fixes(&fixed, &fixed.plan.preview(places)?, places);
    let advice = "--ignore the rule whose fix brings this error, or pass --force";
    let overruled = Overruled::by_force(args.write.force);
    write::pass(&review, overruled, advice, places)?;
    let written = write::commit(&fixed.plan, args.write, session)?;
    if written.written && !session.is_json() {
        output::aside(format!(
            "Fixed {}. `claudegen undo` takes it back.\n",
            terminal::count(fixed.mended.len(), "finding")
        ));
    }
    if fixed.mended.is_empty() {
        return Ok((fixed.remaining, written));
    }
    // After a dry run, what the plan mends is still there.
    Ok((findings(&Files::default()), written))
}

/// A path as GitHub wants it: from the top of the repository, which may be above the project.
fn from_repository(path: &Path, places: &Places) -> String {
    let inside = places
        .git_root
        .as_ref()
        .and_then(|top| path.strip_prefix(top).ok());
    inside.map_or_else(|| places.show(path), disk::slashed)
}

/// The message and the mend as one text, for formats that have one field for both.
fn with_help(found: &Diagnostic) -> String {
    match &found.help {
        Some(help) => format!("{}\nhelp: {help}", found.message),
        None => found.message.clone(),
    }
}
