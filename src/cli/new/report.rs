//! What `new` says around its diff.

use serde::Serialize;

use super::batch::Reviewed;
use super::claude::Redrafted;
use super::review::Review;
use crate::change::plan::Thing;
use crate::cli::output::{self, BOLD, DIM, TYPED, paint};
use crate::cli::test;
use crate::cli::write::Written;
use crate::format::terminal;
use crate::jobs::new::{Choice, Draft, Next};

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    thing: &'a Thing,
    blueprint: &'a str,
    #[serde(flatten)]
    written: &'a Written,
    decisions: &'a [Choice],
    #[serde(flatten)]
    review: &'a Review,
    next: &'a [Next],
    #[serde(skip_serializing_if = "Option::is_none")]
    claude: Option<&'a Redrafted>,
}

impl<'a> Report<'a> {
    pub fn new(reviewed: &'a Reviewed<'_>, written: &'a Written) -> Self {
        let Reviewed {
            item,
            draft,
            review,
        } = reviewed;
        Self {
            thing: &draft.thing,
            blueprint: &draft.blueprint,
            written,
            decisions: &draft.choices,
            review,
            next: &draft.next,
            claude: item.redrafted.as_ref(),
        }
    }
}

pub fn print_choices(draft: &Draft) {
    if !draft.choices.is_empty() {
        output::result(format!("\n{}", paint(BOLD, "Decided for you")));
    }
    for Choice { decision, reverse } in &draft.choices {
        output::result(output::wrap(
            &format!(
                "{} {}",
                terminal::clean(decision),
                paint(DIM, format!("To change: {reverse}"))
            ),
            "  - ",
            "    ",
        ));
    }
}

pub fn print_review(review: &Review) {
    output::result(format!(
        "\n{}",
        output::wrap(&terminal::clean(&review.cost.to_string()), "", "")
    ));
    if let Some(suite) = &review.tests {
        output::result(format!(
            "\n{}\n{}",
            paint(BOLD, "Trigger tests (an offline estimate)"),
            test::brief(suite)
        ));
    }
}

pub fn print_next(draft: &Draft) {
    if !draft.next.is_empty() {
        output::result(format!("\n{}", paint(BOLD, "Next")));
    }
    for Next { step, typed } in &draft.next {
        let colon = if typed.is_some() { ":" } else { "" };
        let step = format!("{}{colon}", terminal::clean(step));
        output::result(output::wrap(&step, "  ", "  "));
        if let Some(typed) = typed {
            output::result(format!("    {}", paint(TYPED, typed)));
        }
    }
}
