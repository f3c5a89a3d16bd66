//! Generating a rule.

use super::fields::PATHS;
use super::{Draft, GenerateError, Generator, Job, Question, memory};

pub(super) const GENERATOR: Generator = Generator { questions, write };

fn questions(job: &Job<'_>) -> Vec<Question> {
    let globs = &job.brief.paths;
    let mut paths = Question::line(PATHS, "Which files is it for?", globs.join(", "))
        .help("Globs such as src/api/** or *.sql");
    paths.required = job.request.classified && globs.is_empty();
    let mut questions = vec![
        job.ask_text("What is the convention?"),
        paths,
        job.ask_name(),
    ];
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let mut fields = job.fields.clone();
    if !fields.has(PATHS) {
        let decision = match PATHS.value_type.parse(&job.brief.paths) {
            Ok(globs) => {
                fields.set(PATHS, globs);
                format!(
                    "It loads with {}, which the text names.",
                    job.brief.paths.join(", ")
                )
            }
            Err(_) => "It loads in every session, since the text names no files.".to_owned(),
        };
        draft.decide(decision, "--paths");
    }
    let text = memory::without_imports(job, job.text(), draft);
    draft.add_document(job, &fields, &job.values_with_body(text))?;
    if fields.has(PATHS) {
        draft.then(
            "Claude gets it once it reads or writes a matching file. To see what applies to one",
            Some("claudegen context PATH".to_owned()),
        );
    }
    Ok(())
}
