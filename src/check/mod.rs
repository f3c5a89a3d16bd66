//! Finding what Claude Code would silently ignore.
//!
//! An error means that the client certainly won't do what a file says.
//! Nothing in a setup is ever run.

mod context;
mod declared;
mod diagnostic;
mod enforcement;
mod fix;
mod ignores;
mod programs;
mod reference;
mod repeats;
mod report;
mod rule;
mod rules;
mod subject;
mod target;

use std::path::{Path, PathBuf};

use context::{Context, Request};
pub use diagnostic::{Diagnostic, Excerpt, Severity};
pub use enforcement::Enforcement;
pub use fix::{Fix, Fixed, Safety, plan_fixes};
pub use ignores::Ignores;
pub use programs::script_among;
pub use reference::explain;
pub use repeats::Repeated;
use report::Report;
pub use rule::Rule;
pub use rules::{GROUPS, all as all_rules, find as find_rule};
pub use target::Targets;

use crate::change::plan::Preview;
use crate::claude::facts::Version;
use crate::claude::project::{Places, Setup};
use crate::system::disk;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Also report what this older client lacks.
    pub client_version: Option<Version>,
    /// Also report what is outside the Agent Skills spec.
    pub portable: bool,
    pub ignores: Ignores,
}

/// The findings on the files at or under the `reported` paths, in file order.
/// The rest of the setup is context.
pub fn run(setup: &Setup, reported: &[PathBuf], options: &Options) -> Vec<Diagnostic> {
    let request = Request { reported, options };
    let cx = Context::new(setup, request);
    let mut found = Vec::new();
    for rule in all_rules().filter(|rule| !options.ignores.is_off(rule)) {
        (rule.check)(&cx, &mut Report::new(rule, request, &mut found));
    }
    found.retain(|diagnostic| !diagnostic.is_ignored);
    diagnostic::sort(&mut found);
    for of_one_file in found.chunk_by_mut(|a, b| a.path == b.path) {
        if is_linked_out(&of_one_file[0].path, &setup.places) {
            for diagnostic in of_one_file {
                diagnostic.conceal();
            }
        }
    }
    found
}

/// A cloned repository can link to any file of the person's, so such a file is never quoted.
fn is_linked_out(path: &Path, places: &Places) -> bool {
    disk::real_path(path).is_ok_and(|target| places.leads_out(path, &target))
}

/// The findings on the files that a plan writes, less those that are there already.
/// `after` is `before` with the preview laid over it. The `skipped` rules are not run.
pub fn planned(
    before: &Setup,
    after: &Setup,
    preview: &Preview,
    skipped: &[&str],
) -> Vec<Diagnostic> {
    let written: Vec<_> = preview
        .effective()
        .filter(|change| change.after.is_some())
        .map(|change| change.path.clone())
        .collect();
    let ignores = Ignores::load(&after.places).unwrap_or_default();
    // A hint stops no change, and the rules that give only hints are among the slowest.
    let hints = all_rules().filter(|rule| rule.severity == Severity::Hint);
    let hints: Vec<_> = hints.map(|rule| rule.name).collect();
    let options = Options {
        ignores: ignores.and_rules(skipped).and_rules(&hints),
        ..Options::default()
    };
    let mut found = run(after, &written, &options);
    if found.is_empty() || preview.effective().all(|change| change.before.is_none()) {
        return found;
    }
    let mut old = run(before, &written, &options);
    // Each old finding excuses one new one, so a second copy of a fault still counts.
    found.retain(|new| {
        let Some(same) = old.iter().position(|old| old.says_the_same_as(new)) else {
            return true;
        };
        old.swap_remove(same);
        false
    });
    found
}
