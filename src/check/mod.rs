//! Finding what Claude Code would silently ignore.
//!
//! An error means that the client certainly won't do what a file says. Nothing in a setup is ever run.

mod context;
mod declared;
mod diagnostic;
mod fix;
mod ignores;
mod programs;
mod reference;
mod report;
mod rule;
mod rules;
mod subject;
mod target;

use std::path::PathBuf;

use context::{Context, Request};
pub use diagnostic::{Diagnostic, Excerpt, Severity};
pub use fix::{Fix, Fixed, Safety, plan_fixes};
pub use ignores::{Ignores, IgnoresError};
pub use programs::{Language, script_among};
pub use reference::explain;
use report::Report;
pub use rule::Rule;
pub use rules::{GROUPS, all as all_rules, find as find_rule};
pub use target::Targets;

use crate::change::plan::Preview;
use crate::claude::facts::Version;
use crate::claude::project::{Files, Setup};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Also report what this older client lacks.
    pub client_version: Option<Version>,
    /// Also report what is outside the Agent Skills spec.
    pub portable: bool,
    pub ignores: Ignores,
}

/// The findings on the files at or under the `reported` paths, in file order. The rest of the setup is context.
pub fn run(setup: &Setup, reported: &[PathBuf], options: &Options) -> Vec<Diagnostic> {
    let request = Request { reported, options };
    let cx = Context::new(setup, request);
    let mut found = Vec::new();
    for rule in all_rules().filter(|rule| !options.ignores.is_off(rule)) {
        (rule.check)(&cx, &mut Report::new(rule, request, &mut found));
    }
    found.retain(|diagnostic| !diagnostic.is_ignored);
    diagnostic::sort(&mut found);
    found
}

/// The findings that a plan would bring: those on the files it writes, less those that are there already.
/// `after` is the setup with the plan laid over it, and the rules named in `except` are not run.
pub fn planned(after: &Setup, preview: &Preview, except: &[&str]) -> Vec<Diagnostic> {
    let written: Vec<_> = preview
        .effective()
        .filter(|change| change.after.is_some())
        .map(|change| change.path.clone())
        .collect();
    let ignores = Ignores::load(&after.places)
        .unwrap_or_default()
        .and_rules(except);
    let options = Options {
        ignores,
        ..Options::default()
    };
    let mut found = run(after, &written, &options);
    if !found.is_empty() && preview.effective().any(|change| change.before.is_some()) {
        let before = run(
            &Setup::discover(&after.places, Files::default()),
            &written,
            &options,
        );
        found.retain(|new| {
            !before.iter().any(|old| {
                (old.rule, &old.path, &old.message) == (new.rule, &new.path, &new.message)
            })
        });
    }
    found
}
