//! `claudegen test NAME --add`: new cases, without editing JSON.

use serde::Serialize;

use super::{Context, table};
use crate::change::plan::Plan;
use crate::claude::client::listing::Listing;
use crate::claude::project::{Places, Setup};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output;
use crate::cli::write::{self, Written};
use crate::jobs::review::{Overruled, Refusal, Review};
use crate::jobs::test::trigger::{self, Subject, Suite};
use crate::trigger::cases::Case;

#[derive(Serialize)]
struct Added {
    #[serde(flatten)]
    written: Written,
    suites: Vec<Suite>,
}

/// The flag is the request to write, so nothing is asked. A weak result is shown and is no failure.
pub fn run(context: &Context<'_>) -> Result<Outcome, Failure> {
    let (subject, _) = context.only("--add")?;
    let sides = [(&context.args.add, true), (&context.args.add_not, false)];
    let cases = sides.into_iter().flat_map(|(queries, should_trigger)| {
        queries.iter().map(move |query| Case {
            query: query.clone(),
            should_trigger,
        })
    });
    let plan = subject.add(context.setup, &cases.collect::<Vec<_>>())?;
    refuse_secrets(&plan, &context.session.places)?;
    let suite = suite_after(context, subject, &plan)?;
    let written = write::commit(&plan, context.write_args(true), context.session)?;
    if context.session.is_json() {
        output::json(&Added {
            written,
            suites: Vec::from_iter(suite),
        });
    } else if let Some(suite) = suite {
        output::result(format!("\n{}", table::brief(&suite)));
    }
    Ok(Outcome::Success)
}

fn refuse_secrets(plan: &Plan, places: &Places) -> Result<(), Failure> {
    let review = Review::of_cases(&plan.preview(places)?, places);
    match review.verdict(Overruled::default()) {
        // `test` has no `--force`, which the refusal would advise.
        Err(Refusal::Secret { file }) => Err(Failure::refused(format!(
            "the prompt seems to hold a secret, and {file} is shared; \
             take it out, or add the case to that file by hand"
        ))),
        verdict => Ok(verdict?),
    }
}

/// The subject's offline suite as it would be after the plan.
pub fn suite_after(
    context: &Context<'_>,
    subject: &Subject<'_>,
    plan: &Plan,
) -> Result<Option<Suite>, Failure> {
    let places = &context.session.places;
    let setup = Setup::discover(&context.setup.places, plan.preview(places)?.files());
    let listing = Listing::of(&setup);
    let same = Subject::all(&setup, &listing)
        .into_iter()
        .find(|it| it.file == subject.file && it.has_tests());
    Ok(
        same.and_then(|same| {
            trigger::suites(&setup, &listing, &[&same], context.args.strict).pop()
        }),
    )
}
