//! The prompts that should and shouldn't start a skill or subagent.

use indexmap::IndexSet;
use serde_json::json;
use unicode_segmentation::UnicodeSegmentation;

use super::{Draft, Form, GenerateError, Job, Opt, Question, Target, trial};
use crate::brief::Brief;
use crate::format::json::{self, JsonEdit};
use crate::format::lines;
use crate::trigger::cases::{self, Case};

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    let ask = "What would you type when you want it?";
    let wordings = Question::new(Target::Flag(Opt::Trigger.into()), ask, Form::Lines);
    let mut questions = vec![wordings.help("One wording at a time; leave it empty to go on")];
    if !job.request.options.prompts.shown.is_empty() {
        let held_out = Question::line(Opt::TestOnly, "One more wording, to test it with?", "");
        let help = "Claude won't be shown this one, so it is a fair test; leave it empty to skip";
        questions.push(held_out.help(help));
    }
    questions
}

/// The sentence that shows Claude each `--trigger`.
pub(super) fn shown(job: &Job<'_>) -> Option<String> {
    trigger_sentence(&job.request.options.prompts.shown)
}

const OPENING: &str = "Use when asked something like \"";
const JOINT: &str = "\" or \"";
const CLOSING: &str = "\".";

pub fn trigger_sentence(shown: &[String]) -> Option<String> {
    if shown.is_empty() {
        return None;
    }
    let flat: Vec<_> = shown.iter().map(|prompt| lines::flatten(prompt)).collect();
    Some([OPENING, &flat.join(JOINT), CLOSING].concat())
}

/// The prompts of a [`trigger_sentence`] in the text.
pub fn shown_triggers(text: &str) -> Vec<String> {
    let after = text.split_once(OPENING).map_or("", |(_, rest)| rest);
    match after.split_once(CLOSING) {
        Some((inside, _)) => inside.split(JOINT).map(str::to_owned).collect(),
        None => Vec::new(),
    }
}

/// Gives the draft's brief its final description and the prompts that test it.
pub(super) fn settle(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let (description, prompts) = trial::description_and_prompts(job)?;
    draft.brief.description = description;
    draft.brief.should_trigger = prompts.should_trigger;
    draft.brief.should_not_trigger = prompts.should_not_trigger;
    Ok(())
}

/// Adds the trigger tests. Without a prompt, they still show that Claude can see it.
pub(super) fn add_tests(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let cases = cases(job, &draft.brief)?;
    let file = job
        .setup
        .places
        .tests_of(job.request.kind, job.name.as_str(), job.scope)?;
    let Some(held) = job.setup.files.read_text(&file).ok().flatten() else {
        draft.plan.create(file, cases::render(&cases));
        return Ok(());
    };
    // Cases that were added since must neither be lost nor make a second run a conflict.
    let held: Vec<_> = json::parse(&held)
        .iter()
        .flat_map(|root| root.items())
        .map(|case| case.to_json())
        .collect();
    for case in cases {
        let opposite = json!(Case {
            should_trigger: !case.should_trigger,
            query: case.query.clone()
        });
        if held.contains(&opposite) {
            draft.plan.edit_json(
                &file,
                JsonEdit::RemoveItem {
                    at: Vec::new(),
                    value: opposite,
                    prune: 0,
                },
            );
        }
        draft
            .plan
            .edit_json(&file, JsonEdit::append(&[], json!(case)));
    }
    Ok(())
}

fn cases(job: &Job<'_>, brief: &Brief) -> Result<Vec<Case>, GenerateError> {
    let prompts = &job.request.options.prompts;
    let manifest = &job.blueprint.manifest;
    let wanted = prompts
        .shown
        .iter()
        .chain(&prompts.held_out)
        .chain(&manifest.should_trigger)
        .chain(&brief.should_trigger);
    let unwanted = prompts
        .unwanted
        .iter()
        .chain(&manifest.should_not_trigger)
        .chain(&brief.should_not_trigger);
    let mut wanted: IndexSet<_> = wanted.map(String::as_str).collect();
    let unwanted: IndexSet<_> = unwanted.map(String::as_str).collect();
    if wanted
        .iter()
        .chain(&unwanted)
        .any(|prompt| prompt.trim().is_empty())
    {
        return Err(GenerateError::EmptyPrompt);
    }
    if let Some(&prompt) = wanted.intersection(&unwanted).next() {
        return Err(GenerateError::ContraryPrompt {
            prompt: prompt.to_owned(),
        });
    }
    if wanted.is_empty() {
        let first = brief.description.unicode_sentences().next();
        wanted.insert(
            first
                .unwrap_or(&brief.description)
                .trim()
                .trim_end_matches('.'),
        );
    }
    let case = |should_trigger| {
        move |query: &str| Case {
            query: query.to_owned(),
            should_trigger,
        }
    };
    Ok(wanted
        .into_iter()
        .map(case(true))
        .chain(unwanted.into_iter().map(case(false)))
        .collect())
}
