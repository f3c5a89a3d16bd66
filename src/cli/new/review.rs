//! Holding a draft against the setup that it would produce, before anything is written.

use serde::Serialize;

use crate::change::plan::{Preview, Status, Thing};
use crate::check::Diagnostic;
use crate::claude::client::listing::Listing;
use crate::claude::facts::Kind;
use crate::claude::project::{Places, Setup};
use crate::cli::failure::Failure;
use crate::cli::write::WriteArgs;
use crate::format::secrets;
use crate::jobs::context::Addition;
use crate::jobs::new::Draft;
use crate::jobs::new::blueprints::{Power, Reach};
use crate::jobs::review::{self, Overruled, Refusal};
use crate::jobs::test::trigger::{self, Suite};

#[derive(Debug, Serialize)]
pub struct Review {
    pub warnings: Vec<String>,
    pub tests: Option<Suite>,
    pub cost: Addition,
    /// Whether something different already has its name.
    #[serde(skip)]
    pub clashes: bool,
}

impl Review {
    /// Refuses a draft that the client would ignore, or that would share a secret.
    /// `preview` ends with the draft's plan, which turns `setup` into `after`.
    pub fn of(
        draft: &Draft,
        preview: &Preview,
        setup: &Setup,
        after: &Setup,
        force: bool,
    ) -> Result<Self, Failure> {
        let places = &setup.places;
        let Thing { kind, ref name, .. } = draft.thing;
        if !force && !draft.replaced.steps.is_empty() {
            let advice = "--force replaces it, and another name keeps both";
            return Err(Failure::refused(format!(
                "a different {kind} is already called {name}; {advice}"
            )));
        }
        // Rivals are looked for below, since `check` may report a pair on the other file.
        let review = review::Review::of_change(setup, after, preview, &["rival-descriptions"]);
        review
            .verdict(Overruled::by_force(force))
            .map_err(|refusal| failure(refusal, places))?;

        let mut warnings = draft.warnings.clone();
        warnings.extend(review.findings.iter().map(|found| told(found, places)));
        warnings.extend(
            draft
                .powers
                .iter()
                .map(|power| format!("the blueprint adds {}", shown(power))),
        );
        let listing = Listing::of(after);
        let is_listed = matches!(kind, Kind::Skill | Kind::Subagent);
        if is_listed {
            warnings.extend(trigger::rivals_of(after, &listing, kind, name));
        }
        let tests = is_listed
            .then(|| trigger::suite_of(after, &listing, kind, name))
            .flatten();
        let own_file = draft.plan.steps.first().map(|step| &step.path);
        let mut changes = preview.changes.iter();
        let own_change = changes.find(|change| Some(&change.path) == own_file);
        let clashes = !force && own_change.is_some_and(|it| it.status() == Status::Conflict);
        Ok(Self {
            warnings,
            tests,
            cost: Addition::with_listing(setup, after, &listing),
            clashes,
        })
    }
}

/// Under `--yes` nobody reads the diff, and a blueprint may have come with a clone.
pub fn refuse_unseen_powers(
    draft: &Draft,
    is_named: bool,
    write: WriteArgs,
) -> Result<(), Failure> {
    let unseen = draft
        .powers
        .iter()
        .filter(|power| power.reach == Reach::Grants || !is_named);
    let listed: Vec<_> = unseen.map(shown).collect();
    if listed.is_empty() || !write.yes || write.dry_run || write.force {
        return Ok(());
    }
    let grants = draft
        .powers
        .iter()
        .any(|power| power.reach == Reach::Grants);
    let flag = if grants {
        "--force".to_owned()
    } else {
        format!("--blueprint {}", draft.blueprint)
    };
    Err(Failure::refused(format!(
        "the blueprint {} would add what you didn't ask for:\n{}\n\
         Nothing was written. If you want that, pass {flag}.",
        draft.blueprint,
        listed.join("\n")
    )))
}

fn shown(power: &Power) -> String {
    secrets::mask(&power.text)
}

/// A finding with its mend, as a line or two.
fn told(finding: &Diagnostic, places: &Places) -> String {
    let file = places.show(&finding.path);
    match &finding.help {
        Some(help) => format!("{file}: {}\n{help}", finding.message),
        None => format!("{file}: {}", finding.message),
    }
}

fn failure(refusal: Refusal, places: &Places) -> Failure {
    let mut lines = vec![refusal.to_string()];
    if let Refusal::Errors { errors } = refusal {
        lines.extend(errors.iter().map(|error| told(error, places)));
    }
    Failure::refused(lines.join("\n"))
}
