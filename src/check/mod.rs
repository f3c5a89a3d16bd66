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

use std::path::PathBuf;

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
use subject::Role;
pub use target::Targets;

use crate::change::plan::Preview;
use crate::claude::facts::Version;
use crate::claude::project::Setup;
use crate::system::disk::RealPaths;

/// In a large setup these take about as long as all other rules, and run beside them.
const SLOWEST: &[&str] = &["rival-descriptions"];
/// Below this many skills and other documents, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 128;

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
    let rules = all_rules().filter(|rule| !options.ignores.is_off(rule));
    let (apart, others): (Vec<_>, Vec<_>) = rules.partition(|rule| SLOWEST.contains(&rule.name));
    let apply = |rules: &[&'static Rule]| {
        let cx = Context::new(setup, request);
        let mut found = Vec::new();
        for rule in rules {
            (rule.check)(&cx, &mut Report::new(rule, request, &mut found));
        }
        found
    };
    let mut found = if !apart.is_empty() && count_documents(setup) >= PARALLEL_FROM {
        let (first, second) = rayon::join(|| apply(&apart), || apply(&others));
        [first, second].concat()
    } else {
        apply(&[others, apart].concat())
    };
    found.retain(|diagnostic| !diagnostic.is_ignored);
    diagnostic::sort(&mut found);
    let mut real_paths = RealPaths::default();
    for of_one_file in found.chunk_by_mut(|a, b| a.path == b.path) {
        // A cloned repository can link to any file of the person's, so such a file is never quoted.
        let path = &of_one_file[0].path;
        if real_paths
            .of(path)
            .is_ok_and(|target| setup.places.leads_out(path, &target))
        {
            for diagnostic in of_one_file {
                diagnostic.conceal();
            }
        }
    }
    found
}

/// This reads them all, on many threads, so that no thread is later left waiting for another.
fn count_documents(setup: &Setup) -> usize {
    let counts = Role::ALL.iter().map(|role| role.documents(setup).len());
    counts.sum()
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
