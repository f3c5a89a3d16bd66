//! The end of every command that writes: show the plan, ask once, and land it.

use serde::Serialize;

use super::failure::Failure;
use super::session::Session;
use super::{check, diff, output, prompt};
use crate::change::apply::{self, Purpose};
use crate::change::plan::{Change, Plan, Preview, Status, Thing};
use crate::claude::project::{Places, Setup};
use crate::jobs::review::{Overruled, Refusal, Review};

/// The way past an error in a command that makes proposals.
pub const SKIP_OR_FORCE: &str = "--skip the proposal that brings this error, or pass --force";

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Writing")]
pub struct WriteArgs {
    /// Show the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Write without asking
    #[arg(short, long)]
    pub yes: bool,

    /// Overwrite what differs, and follow symlinks out of the project
    #[arg(long)]
    pub force: bool,
}

/// What was done, or would be. Commands flatten this into their JSON.
#[derive(Debug, Serialize)]
pub struct Written {
    /// False for a dry run, and when everything was there already.
    pub written: bool,
    pub files: Vec<FileReport>,
}

/// The JSON of a command that changes one thing.
#[derive(Serialize)]
pub struct ThingReport<'a, T> {
    #[serde(flatten)]
    pub thing: &'a Thing,
    #[serde(flatten)]
    pub written: Written,
    /// The keys that only this command has.
    #[serde(flatten)]
    pub own: T,
}

#[derive(Debug, Serialize)]
pub struct FileReport {
    path: String,
    status: Status,
    diff: String,
}

/// Reviews a change to `setup`, leaving out the `skipped` rules, and gives the setup as it would
/// be afterwards. It prints and fails as [`pass`] does.
pub fn review(
    plan: &Plan,
    setup: &Setup,
    skipped: &[&str],
    advice: &str,
    args: WriteArgs,
) -> Result<Setup, Failure> {
    let places = &setup.places;
    let preview = plan.preview(places)?;
    let after = Setup::discover(places, preview.files());
    let review = Review::of_change(setup, &after, &preview, skipped);
    pass(&review, Overruled::by_force(args.force), advice, places)?;
    Ok(after)
}

/// Prints what a review found, and fails if it refuses the plan. `advice` is the way past errors.
pub fn pass(
    review: &Review,
    overruled: Overruled,
    advice: &str,
    places: &Places,
) -> Result<(), Failure> {
    for finding in &review.findings {
        output::aside(check::render(finding, places));
    }
    review.verdict(overruled).map_err(|refusal| match refusal {
        Refusal::Errors { .. } => Failure::refused(format!("{refusal}; {advice}")),
        _ => refusal.into(),
    })
}

/// Shows a plan's diff to a person who has yet to decide, and refuses it as [`commit`] would.
pub fn show(
    plan: &Plan,
    shows_diff: impl Fn(&Change) -> bool,
    args: WriteArgs,
    session: &Session,
) -> Result<(), Failure> {
    let preview = plan.preview(&session.places)?;
    let view = View {
        session,
        force: args.force,
    };
    output::aside(view.text(&preview, shows_diff).trim_end());
    if preview.needs_force() && !args.force {
        return Err(view.refusal(&preview));
    }
    Ok(())
}

/// Lands a plan as a new undo step.
/// In text format it prints the files; in JSON the caller prints the result.
pub fn commit(plan: &Plan, args: WriteArgs, session: &Session) -> Result<Written, Failure> {
    commit_for(Purpose::Write, plan, args, session)
}

pub fn commit_for(
    purpose: Purpose<'_>,
    plan: &Plan,
    args: WriteArgs,
    session: &Session,
) -> Result<Written, Failure> {
    let preview = plan.preview(&session.places)?;
    let view = View {
        session,
        force: args.force,
    };
    if preview.needs_force() && !args.force {
        view.print(&preview, |change| change.status() == Status::Conflict);
        return Err(view.refusal(&preview));
    }
    let is_idle = preview.effective().next().is_none() && !matches!(purpose, Purpose::Undo(_));
    if args.dry_run || is_idle {
        view.print(&preview, |_| true);
        return Ok(view.report(&preview, false));
    }
    if !args.yes {
        if !session.can_ask() {
            return Err(Failure::misuse(
                "there is no terminal to confirm in; pass --yes to write, \
                 or --dry-run to see the diff",
            ));
        }
        output::aside(view.text(&preview, |_| true));
        if !prompt::confirm("Go ahead?", true)? {
            return Err(Failure::Cancelled);
        }
    }
    let landed = apply::land(plan, &session.places, purpose, args.force)?;
    view.print(&landed, |_| false);
    Ok(view.report(&landed, landed.effective().next().is_some()))
}

struct View<'a> {
    session: &'a Session,
    force: bool,
}

impl View<'_> {
    fn status(&self, change: &Change) -> Status {
        if self.force {
            change.forced_status()
        } else {
            change.status()
        }
    }

    fn text(&self, preview: &Preview, shows_diff: impl Fn(&Change) -> bool) -> String {
        let file = |change: &Change| {
            let diff = if shows_diff(change) {
                diff::render(change)
            } else {
                String::new()
            };
            let gap = if diff.is_empty() { "" } else { "\n" };
            format!(
                "{}\n{diff}{gap}",
                diff::status_line(change, self.status(change), &self.session.places)
            )
        };
        preview.changes.iter().map(file).collect()
    }

    fn print(&self, preview: &Preview, shows_diff: fn(&Change) -> bool) {
        if !self.session.is_json() && !preview.changes.is_empty() {
            output::result(self.text(preview, shows_diff).trim_end());
        }
    }

    fn report(&self, preview: &Preview, written: bool) -> Written {
        let file = |change: &Change| FileReport {
            path: self.session.places.show(&change.path),
            status: self.status(change),
            diff: if self.session.is_json() {
                anstream::adapter::strip_str(&diff::render(change)).to_string()
            } else {
                String::new()
            },
        };
        Written {
            written,
            files: preview.changes.iter().map(file).collect(),
        }
    }

    fn refusal(&self, preview: &Preview) -> Failure {
        let show = |path| self.session.places.show(path);
        let reasons = preview
            .changes
            .iter()
            .filter_map(|change| match change.status() {
                Status::Conflict => Some(format!(
                    "{} already holds something different; --force overwrites it",
                    show(&change.path)
                )),
                Status::Outside => Some(format!(
                    "{} leads through a symlink to {}, outside the project; --force writes there",
                    show(&change.path),
                    show(&change.target)
                )),
                _ => None,
            });
        Failure::refused(
            reasons
                .chain(["Nothing was written.".to_owned()])
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}
