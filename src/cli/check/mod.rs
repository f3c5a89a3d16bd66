//! `claudegen check`: find what Claude Code would silently ignore.

mod json;
mod text;

use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::output;
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::check::{self, Diagnostic, Ignores, Options, Rule, Safety, Severity};
use crate::project::{Files, Setup};
use crate::spec::Version;
use crate::text::words;

/// Find what Claude Code would silently ignore
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen check --fix")]
pub struct Args {
    /// Projects, plugins, marketplaces, dotfiles repositories or single files [default: this project and user scope]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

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
    check::find_rule(name).ok_or_else(|| match words::nearest(name, check::all_rules().map(|rule| rule.name)) {
        Some(nearest) => format!("no such rule; did you mean `{nearest}`?"),
        None => "no such rule; `claudegen check --list-rules` names them all".to_owned(),
    })
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    if let Some(rule) = args.explain {
        output::result(check::explain(rule).trim_end());
        return Ok(Outcome::Success);
    }
    let places = &session.places;
    let mut ignores = Ignores::load(places).map_err(Failure::misuse)?;
    args.ignore.iter().for_each(|rule| ignores.switch_off(rule));
    let options = Options { client_version: args.client_version, portable: args.portable, ignores };
    let mut reported: Vec<_> = args.paths.iter().map(|path| session.absolute(path)).collect();
    if reported.is_empty() {
        reported.extend(places.config.iter().chain([&places.root]).cloned());
    }
    let findings = |files: &Files| check::run(&Setup::discover(places, files.clone()), &reported, &options);
    let found = if args.fix || args.unsafe_fixes {
        let limit = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let is_wanted = |found: &Diagnostic| found.fix.as_ref().is_some_and(|fix| fix.safety <= limit);
        let fixed = check::plan_fixes(places, findings, is_wanted)?;
        write::commit(&fixed.plan, args.write, session)?;
        fixed.remaining
    } else {
        findings(&Files::default())
    };
    if session.is_json() {
        output::json(&serde_json::json!({ "diagnostics": json::entries(&found, places) }));
    } else {
        found.iter().for_each(|found| output::result(text::render(found, places)));
    }
    Ok(if found.iter().any(|found| found.severity > Severity::Hint) { Outcome::Findings } else { Outcome::Success })
}
