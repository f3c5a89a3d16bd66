//! Generating a rule.

use super::{Draft, GenerateError, Generator, Job, Question, memory};
use crate::claude::facts::field::Type;

pub(super) const GENERATOR: Generator = Generator { questions, write };

fn questions(job: &Job<'_>) -> Vec<Question> {
    let paths = Question::line(
        "paths",
        "Which files is it for?",
        job.slots.globs.join(", "),
        Type::Globs,
    )
    .help("Globs such as src/api/** or *.sql");
    let is_unknown = job.request.classified && job.slots.globs.is_empty();
    let mut questions = vec![
        job.ask_text("What is the convention?"),
        if is_unknown { paths.required() } else { paths },
        job.ask_name(),
    ];
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let mut fields = job.fields();
    if !fields.contains_key("paths") {
        match Type::Globs.parse(&job.slots.globs) {
            Ok(globs) => {
                draft.decide(
                    format!(
                        "It loads with {}, which the text names.",
                        job.slots.globs.join(", ")
                    ),
                    "--paths",
                );
                fields.insert("paths".into(), globs);
            }
            Err(_) => draft.decide(
                "It loads in every session, since the text names no files.",
                "--paths",
            ),
        }
    }
    let values = job.template_values([
        ("has_heading", job.text().starts_with('#').into()),
        (
            "text",
            memory::without_imports(job, job.text(), draft).into(),
        ),
    ]);
    draft.add_document(job, &fields, &values)?;
    if fields.contains_key("paths") {
        draft.then(
            "Claude gets it once it reads or writes a matching file. To see what applies to one",
            Some("claudegen context PATH".to_owned()),
        );
    }
    Ok(())
}
