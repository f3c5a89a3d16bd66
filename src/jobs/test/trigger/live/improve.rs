//! Having Claude rewrite a description from its failures, and judging each rewrite on prompts that
//! it never saw.

use std::io;

use indexmap::IndexSet;
use serde::Serialize;

use super::stage::{stage, with_field};
use super::suggest::introduce;
use super::{Client, LiveError, Rate};
use crate::change::plan::Plan;
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::claude::facts::limits::DESCRIPTION_CHARS;
use crate::claude::project::Setup;
use crate::format::encoding::Editable;
use crate::format::lines;
use crate::jobs::test::trigger::{CaseResult, Suite};
use crate::trigger::cases::Case;

pub const ROUNDS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum ImproveError {
    #[error(
        "--improve needs at least two should-trigger prompts, so that one can be held out; \
         --suggest proposes some"
    )]
    TooFewCases,
    #[error("no description can help while {reason}")]
    Unseen { reason: String },
    #[error(
        "its frontmatter can't take a new description; `claudegen check` says what is wrong with it"
    )]
    BrokenFrontmatter,
    #[error("can't lay out the rewrite in a temporary folder: {0}")]
    Stage(#[from] io::Error),
    #[error("a rewrite can't be judged without an answer to every prompt: {failure}")]
    Unanswered { failure: String },
    #[error(transparent)]
    Live(#[from] LiveError),
}

/// One description, with the share of runs that did as labelled.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub description: String,
    /// On the prompts whose failures the writer is shown.
    pub training: f32,
    pub held_out: f32,
    #[serde(skip)]
    failures: Vec<Case>,
}

#[derive(Debug, Serialize)]
pub struct Improvement {
    pub original: Trial,
    pub rewrites: Vec<Trial>,
    /// The index of the rewrite to offer, if one is better.
    pub best: Option<usize>,
    /// Why there were fewer rounds than planned, if an error ended them.
    pub stopped: Option<String>,
}

impl Improvement {
    /// The plan that puts the best rewrite in place.
    pub fn plan(&self, setup: &Setup, entry: &Entry<'_>) -> Option<Plan> {
        let description = &self.rewrites[self.best?].description;
        let path = &entry.document.path;
        let file = Editable::decode(&setup.files.read(path).ok()??).ok()?;
        let rewritten = with_field(file.text(), "description", description)?;
        let mut plan = Plan::new(format!("test {} --improve", entry.short_name()));
        plan.rewrite_text(path, &file, &rewritten);
        Some(plan)
    }
}

/// Refuses a suite that can't be improved, before anything is spent on it.
pub fn admit(setup: &Setup, entry: &Entry<'_>, suite: &Suite) -> Result<(), ImproveError> {
    if let Some(reason) = entry.standing.reason(&setup.places)
        && entry.standing != Standing::OverBudget
    {
        return Err(ImproveError::Unseen { reason });
    }
    with_field(&entry.document.text, "description", "any")
        .ok_or(ImproveError::BrokenFrontmatter)?;
    if suite.should_trigger().count() < 2 {
        return Err(ImproveError::TooFewCases);
    }
    Ok(())
}

/// `suite` holds the live rates of the description as it stands.
pub fn improve(
    client: &Client<'_>,
    setup: &Setup,
    listing: &Listing<'_>,
    entry: &Entry<'_>,
    suite: &Suite,
) -> Result<Improvement, ImproveError> {
    let split = Split::of(suite);
    let rates = split
        .cases
        .iter()
        .filter_map(|(result, _)| result.live.clone());
    let original = split.trial(
        entry
            .document
            .frontmatter
            .text("description")
            .unwrap_or_default(),
        rates,
    )?;
    let mut trials = vec![original];
    let mut stopped = None;
    for _ in 0..ROUNDS {
        if trials
            .iter()
            .any(|trial| trial.training >= 1.0 && trial.held_out >= 1.0)
        {
            break;
        }
        let round = rewrite(client, listing, entry, &trials).and_then(|description| {
            if trials.iter().any(|trial| trial.description == description) {
                return Ok(None);
            }
            split.judge(client, setup, entry, description).map(Some)
        });
        match round {
            Ok(trial) => trials.extend(trial),
            Err(error) if trials.len() == 1 => return Err(error),
            Err(error) => {
                stopped = Some(error.to_string());
                break;
            }
        }
    }
    let original = trials.remove(0);
    let rewrites = trials;
    let gain =
        |trial: &Trial| (trial.held_out - original.held_out) + (trial.training - original.training);
    let better = (0..rewrites.len())
        .rev()
        .filter(|it| rewrites[*it].held_out >= original.held_out && gain(&rewrites[*it]) > 0.0);
    let best = better.max_by(|a, b| {
        let a = &rewrites[*a];
        let b = &rewrites[*b];
        a.held_out
            .total_cmp(&b.held_out)
            .then(a.training.total_cmp(&b.training))
    });
    Ok(Improvement {
        original,
        rewrites,
        best,
        stopped,
    })
}

fn rewrite(
    client: &Client<'_>,
    listing: &Listing<'_>,
    entry: &Entry<'_>,
    tried: &[Trial],
) -> Result<String, ImproveError> {
    let failure = |case: &Case| {
        let how = if case.should_trigger {
            "should have triggered it"
        } else {
            "should not have triggered it"
        };
        format!("  {how}: {}\n", lines::flatten(&case.query))
    };
    let attempt = |trial: &Trial| {
        format!(
            "- {}\n{}",
            trial.description,
            trial.failures.iter().map(failure).collect::<String>()
        )
    };
    let reply = client.ask(&format!(
        "Rewrite the description of the Claude Code {kind} below, \
         so that Claude picks it for the right requests.\n\n\
         {subject}\n\nThese descriptions were tried, \
         each followed by the prompts that it got wrong:\n{tried}\n\
         Lead with the task, use the words that people type, in their language, \
         and say what it is not for where that helps. \
         Cover the kind of each failure and quote none of them: \
         the result is judged on other prompts. \
         Keep it under {DESCRIPTION_CHARS} characters.\n\nReply with only the new description.",
        kind = entry.kind,
        subject = introduce(listing, entry),
        tried = tried.iter().map(attempt).collect::<String>(),
    ))?;
    let description = lines::flatten(reply.trim().trim_matches('`'));
    let description = serde_json::from_str(&description).unwrap_or(description);
    if description.is_empty() || description.chars().count() > DESCRIPTION_CHARS {
        return Err(LiveError::Failed(format!(
            "its reply is no description of up to {DESCRIPTION_CHARS} characters"
        ))
        .into());
    }
    Ok(description)
}

/// The cases that were put to the client, each with whether it is held out.
struct Split<'a> {
    cases: Vec<(&'a CaseResult, bool)>,
}

impl<'a> Split<'a> {
    /// Every second case of each label is held out, failures first, so that both halves get their
    /// share of those.
    fn of(suite: &'a Suite) -> Self {
        let with_label = |label| {
            let was_put = |result: &&CaseResult| {
                result
                    .live
                    .as_ref()
                    .is_some_and(|rate| rate.answered + rate.errors > 0)
            };
            let mut results: Vec<_> = suite
                .cases
                .iter()
                .filter(was_put)
                .filter(|it| it.case.should_trigger == label)
                .collect();
            results.sort_by_key(|result| !result.is_wrong());
            results.into_iter().zip([false, true].into_iter().cycle())
        };
        Self {
            cases: with_label(true).chain(with_label(false)).collect(),
        }
    }

    fn judge(
        &self,
        client: &Client<'_>,
        setup: &Setup,
        entry: &Entry<'_>,
        description: String,
    ) -> Result<Trial, ImproveError> {
        let text = with_field(&entry.document.text, "description", &description)
            .ok_or(ImproveError::BrokenFrontmatter)?;
        let folder = tempfile::tempdir()?;
        let (stage, name) = stage(setup, entry, &text, folder.path())?;
        let prompts: IndexSet<_> = self
            .cases
            .iter()
            .map(|(result, _)| result.case.query.clone())
            .collect();
        let answers = client.put(&stage, &prompts);
        let rates = self.cases.iter().filter_map(|(result, _)| {
            let runs = &answers[prompts.get_index_of(&result.case.query)?];
            Some(Rate::of(runs, |call| {
                call.kind == entry.kind && (call.name == name || entry.answers_to(&call.name))
            }))
        });
        self.trial(description, rates)
    }

    fn trial(
        &self,
        description: String,
        rates: impl Iterator<Item = Rate>,
    ) -> Result<Trial, ImproveError> {
        let mut training = Vec::new();
        let mut held_out = Vec::new();
        let mut failures = Vec::new();
        for ((result, is_held_out), rate) in self.cases.iter().zip(rates) {
            let score = rate.score.ok_or_else(|| ImproveError::Unanswered {
                failure: rate.error.unwrap_or_default(),
            })?;
            let agreement = if result.case.should_trigger {
                score
            } else {
                1.0 - score
            };
            if *is_held_out {
                held_out.push(agreement);
                continue;
            }
            training.push(agreement);
            if agreement < 1.0 {
                failures.push(result.case.clone());
            }
        }
        if held_out.is_empty() {
            return Err(ImproveError::TooFewCases);
        }
        let mean = |shares: Vec<f32>| shares.iter().sum::<f32>() / shares.len() as f32;
        Ok(Trial {
            description,
            training: mean(training),
            held_out: mean(held_out),
            failures,
        })
    }
}
