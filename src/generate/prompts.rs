//! The prompts that should and shouldn't start a skill or subagent.

use super::{Draft, Form, GenerateError, Job, Question, Target, describe};
use crate::spec::field::Type;
use crate::text::json::JsonEdit;
use crate::text::lines;
use crate::trigger::cases::{self, Case};

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    let ask = |flag: &str, ask, form| Question::new(Target::Flag(flag.to_owned()), ask, form);
    let mut questions = vec![
        ask("trigger", "What would you type when you want it?", Form::Lines)
            .help("One wording at a time; leave it empty to go on"),
    ];
    if job.request.answers.has("trigger") {
        let held_out = Question::line("test-only", "One more wording, to test it with?", "", Type::Text);
        questions.push(held_out.help("Claude won't be shown this one, so it is a fair test; leave it empty to skip"));
    }
    questions
}

/// The sentence that shows Claude each `--trigger`.
pub(super) fn shown(job: &Job<'_>) -> Option<String> {
    let quoted = job.request.answers.all("trigger").iter().map(|prompt| format!("\"{}\"", lines::flatten(prompt)));
    quoted.reduce(|list, next| format!("{list} or {next}")).map(|list| format!("Use when asked something like {list}."))
}

/// Adds the trigger tests. With no prompt that should start it, they still show that Claude can see it.
pub(super) fn add_tests(job: &Job<'_>, description: &str, draft: &mut Draft) -> Result<(), GenerateError> {
    let answers = &job.request.answers;
    let manifest = &job.blueprint.manifest;
    let mut wanted = [answers.all("trigger"), answers.all("test-only"), &manifest.should_trigger].concat();
    let unwanted = [answers.all("not-trigger"), &manifest.should_not_trigger].concat();
    if wanted.is_empty() {
        wanted.push(describe::first_sentence(description).trim_end_matches('.').to_owned());
    }
    let sides = [(wanted, true), (unwanted, false)];
    let cases = sides.iter().flat_map(|(prompts, should_trigger)| {
        prompts.iter().map(move |query| Case { query: query.clone(), should_trigger: *should_trigger })
    });
    let file = job.setup.places.tests_of(job.request.kind, job.name.as_str(), job.scope)?;
    let cases: Vec<_> = cases.collect();
    // Cases that were added to the file since must neither be lost nor make a second run a conflict.
    if job.setup.files.exists(&file) {
        cases.into_iter().for_each(|case| draft.plan.edit_json(&file, JsonEdit::append(&[], serde_json::json!(case))));
    } else {
        draft.plan.create(file, cases::render(&cases));
    }
    Ok(())
}
