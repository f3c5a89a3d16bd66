//! The one review that a plan passes before it is written.
//!
//! It refuses a plan that brings an error, or that puts a secret where others can read it. A rule
//! may mark an error as being about something that is not written yet, and that one is let through.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::new::local::is_local;
use crate::change::plan::{Content, Preview};
use crate::check::{self, Diagnostic, Fixed, Options, Severity};
use crate::claude::client::settings;
use crate::claude::project::{Files, Layout, Places, Setup, Site};
use crate::format::lines::Position;
use crate::format::{encoding, secrets};
use crate::system::git::Ignores;

#[derive(Debug, Default)]
pub struct Review {
    /// The errors and warnings that the plan brings.
    pub findings: Vec<Diagnostic>,
    refusals: Vec<Refusal>,
}

/// Why a plan is not written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error(
        "Claude Code ignores all of {file}, and would ignore this too: {position}: {problem}\n\
         Mend that first; `claudegen check` shows how."
    )]
    IgnoredSettings {
        file: String,
        position: Position,
        problem: String,
    },
    #[error(
        "the text seems to hold a secret, and {file} is shared; \
         take it out, or pass --force if it is none"
    )]
    Secret { file: String },
    #[error("Claude Code would not obey this, so nothing was written")]
    Errors { errors: Vec<Diagnostic> },
}

/// The refusals that the person has overruled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overruled {
    pub errors: bool,
    pub secrets: bool,
}

impl Overruled {
    /// What `--force` overrules.
    pub fn by_force(force: bool) -> Self {
        Self {
            errors: force,
            secrets: force,
        }
    }
}

impl Review {
    /// Reviews a change to the setup in use, where faults that are there already don't count.
    /// `after` is `before` with the preview laid over it. The `skipped` rules are not run.
    pub fn of_change(before: &Setup, after: &Setup, preview: &Preview, skipped: &[&str]) -> Self {
        let mut review = Self {
            findings: check::planned(before, after, preview, skipped),
            refusals: Vec::from_iter(ignored_settings(before, preview)),
        };
        review.refuse_secrets(preview, &before.places);
        review.refuse_errors(|error| !error.is_about_unwritten);
        review.findings.retain(is_fault);
        review
    }

    /// Reviews a plugin or a mirror of user scope that is handed on as a whole, so every error in
    /// a reported file counts. The preview is laid over the site.
    pub fn of_site(
        site: Site,
        places: &Places,
        preview: &Preview,
        is_reported: impl Fn(&Path) -> bool,
    ) -> Self {
        let mut review = Self {
            findings: check_alone(site, places, preview.files()),
            refusals: Vec::new(),
        };
        review
            .findings
            .retain(|found| is_fault(found) && is_reported(&found.path));
        review.refuse_secrets(preview, places);
        review.refuse_errors(|_| true);
        review
    }

    /// Reviews the plan of `check --fix`.
    pub fn of_fixes(fixed: &Fixed, preview: &Preview, places: &Places) -> Self {
        let mut review = Self {
            findings: fixed.new_errors(preview),
            refusals: Vec::new(),
        };
        review.refuse_secrets(preview, places);
        review.refuse_errors(|error| !error.is_about_unwritten);
        review
    }

    /// Reviews a plan that only writes test cases, which the client never reads.
    pub fn of_cases(preview: &Preview, places: &Places) -> Self {
        let mut review = Self::default();
        review.refuse_secrets(preview, places);
        review
    }

    /// `Ok` if the plan may be written.
    pub fn verdict(&self, overruled: Overruled) -> Result<(), Refusal> {
        let standing = self.refusals.iter().find(|refusal| match refusal {
            Refusal::IgnoredSettings { .. } => true,
            Refusal::Secret { .. } => !overruled.secrets,
            Refusal::Errors { .. } => !overruled.errors,
        });
        match standing {
            Some(refusal) => Err(refusal.clone()),
            None => Ok(()),
        }
    }

    fn refuse_errors(&mut self, counts: impl Fn(&Diagnostic) -> bool) {
        let errors: Vec<_> = self
            .findings
            .iter()
            .filter(|found| found.severity == Severity::Error && counts(found))
            .cloned()
            .collect();
        if !errors.is_empty() {
            self.refusals.push(Refusal::Errors { errors });
        }
    }

    /// A secret that only moves is not newly shared, unless it leaves a file that git ignores.
    fn refuse_secrets(&mut self, preview: &Preview, places: &Places) {
        let ignores = Ignores::new(places.home.as_deref());
        let changes: Vec<_> = preview
            .effective()
            .filter(|change| !is_private(&change.path, places))
            .collect();
        let mut committed = FxHashSet::default();
        let mut ignored = FxHashSet::default();
        for change in &changes {
            let held = secrets_in(change.before.as_ref());
            if !held.is_empty() && ignores.is_ignored(&change.target) {
                ignored.extend(held);
            } else {
                committed.extend(held);
            }
        }
        for change in changes {
            let is_known = |secret: &String| {
                committed.contains(secret)
                    || (ignored.contains(secret) && ignores.is_ignored(&change.target))
            };
            if !secrets_in(change.after.as_ref()).iter().all(is_known) {
                let file = places.show(&change.path);
                self.refusals.push(Refusal::Secret { file });
            }
        }
    }
}

fn is_fault(found: &Diagnostic) -> bool {
    found.severity > Severity::Hint
}

/// The first settings file that the plan edits and that the client ignores as a whole.
fn ignored_settings(setup: &Setup, preview: &Preview) -> Option<Refusal> {
    let is_edited = |path: &Path| preview.changes.iter().any(|change| change.path == path);
    let mut edited = setup.settings().iter().filter(|file| is_edited(&file.path));
    edited.find_map(|file| {
        let fault = settings::rejection(file)?;
        Some(Refusal::IgnoredSettings {
            file: setup.places.show(&file.path),
            position: Position::of(&file.text, fault.span.start),
            problem: fault.problem.to_string(),
        })
    })
}

/// The findings on a site, with no other scope beside it.
fn check_alone(site: Site, places: &Places, files: Files) -> Vec<Diagnostic> {
    let options = Options {
        ignores: check::Ignores::load(places).unwrap_or_default(),
        ..Options::default()
    };
    let root = site.root.to_path_buf();
    let mut places = places.clone();
    places.root = root.clone();
    match site.layout {
        Layout::Config => places.config = Some(root.clone()),
        layout => places.layout = layout,
    }
    let setup = Setup::of_sites(&places, files, vec![site]);
    check::run(&setup, &[root], &options)
}

/// Whether the file is in user or local scope.
fn is_private(path: &Path, places: &Places) -> bool {
    let config = places.config.as_ref();
    is_local(path) || config.is_some_and(|config| path.starts_with(config))
}

fn secrets_in(content: Option<&Content>) -> Vec<String> {
    // Only `pack` shares binary files, and it has searched them.
    let Some(content) = content.filter(|content| content.bytes.is_text()) else {
        return Vec::new();
    };
    let text = encoding::decode_lossy(&content.bytes.0);
    let spans = secrets::find(&text).into_iter();
    spans.map(|span| text[span].to_owned()).collect()
}
