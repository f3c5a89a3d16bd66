//! The prompts that should and shouldn't start a skill or subagent.

use indexmap::IndexSet;
use serde_json::json;

use super::{Draft, Form, GenerateError, Job, Question, Target, describe};
use crate::claude::facts::field::Type;
use crate::format::json::{self, JsonEdit};
use crate::format::lines;
use crate::trigger::cases::{self, Case};

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    let ask = |flag: &str, ask, form| Question::new(Target::Flag(flag.to_owned()), ask, form);
    let mut questions = vec![
        ask(
            "trigger",
            "What would you type when you want it?",
            Form::Lines,
        )
        .help("One wording at a time; leave it empty to go on"),
    ];
    if job.request.answers.has("trigger") {
        let held_out = Question::line(
            "test-only",
            "One more wording, to test it with?",
            "",
            Type::Text,
        );
        questions.push(
            held_out.help(
                "Claude won't be shown this one, so it is a fair test; leave it empty to skip",
            ),
        );
    }
    questions
}

/// The sentence that shows Claude each `--trigger`.
pub(super) fn shown(job: &Job<'_>) -> Option<String> {
    let quoted = job
        .request
        .answers
        .all("trigger")
        .iter()
        .map(|prompt| format!("\"{}\"", lines::flatten(prompt)));
    quoted
        .reduce(|list, next| format!("{list} or {next}"))
        .map(|list| format!("Use when asked something like {list}."))
}

/// The flags that give prompts.
pub(super) const FLAGS: [&str; 3] = ["trigger", "not-trigger", "test-only"];

pub(super) fn are_given(job: &Job<'_>) -> bool {
    FLAGS.iter().any(|flag| job.request.answers.has(flag))
}

/// Adds the trigger tests. With no prompt that should start it, they still show that Claude can see it.
pub(super) fn add_tests(
    job: &Job<'_>,
    description: &str,
    draft: &mut Draft,
) -> Result<(), GenerateError> {
    let cases = cases(job, description)?;
    let file = job
        .setup
        .places
        .tests_of(job.request.kind, job.name.as_str(), job.scope)?;
    let Some(held) = job.setup.files.read_text(&file).ok().flatten() else {
        draft.plan.create(file, cases::render(&cases));
        return Ok(());
    };
    // Cases that were added to the file since must neither be lost nor make a second run a conflict.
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

fn cases(job: &Job<'_>, description: &str) -> Result<Vec<Case>, GenerateError> {
    let (answers, manifest) = (&job.request.answers, &job.blueprint.manifest);
    let wanted = answers
        .all("trigger")
        .iter()
        .chain(answers.all("test-only"))
        .chain(&manifest.should_trigger);
    let unwanted = answers
        .all("not-trigger")
        .iter()
        .chain(&manifest.should_not_trigger);
    let mut wanted: IndexSet<_> = wanted.map(String::as_str).collect();
    let unwanted: IndexSet<_> = unwanted.map(String::as_str).collect();
    if wanted
        .iter()
        .chain(&unwanted)
        .any(|prompt| prompt.trim().is_empty())
    {
        return Err(GenerateError::Unworkable(
            "a prompt is empty; give the words that you would type".to_owned(),
        ));
    }
    if let Some(prompt) = wanted.intersection(&unwanted).next() {
        return Err(GenerateError::Unworkable(format!(
            "{prompt:?} can't both start it and be a --not-trigger"
        )));
    }
    if wanted.is_empty() {
        wanted.insert(describe::first_sentence(description).trim_end_matches('.'));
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
