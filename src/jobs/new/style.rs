//! Generating an output style, and selecting it.

use super::fields::{DESCRIPTION, FORCE_FOR_PLUGIN, KEEP_CODING};
use super::{Draft, GenerateError, Generator, Job, Opt, Question, local, preferences};
use crate::claude::client::settings;
use crate::claude::facts::Scope;
use crate::format::json::JsonEdit;

pub(super) const GENERATOR: Generator = Generator { questions, write };

const SETTING: &str = "outputStyle";

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("How should Claude's replies sound or look?"),
        job.ask_name(),
        Question::yes_no(
            KEEP_CODING,
            "Will you still be writing code in this style?",
            true,
        )
        .help("If not, Claude Code's own coding instructions are left out"),
    ];
    if let Some(style) = other_style(job) {
        let ask = format!("You use the style {style:?}. Switch to this one?");
        questions.push(Question::yes_no(Opt::Select, &ask, false));
    }
    questions.push(job.ask_scope());
    questions
}

/// The style in use, if it is neither the default nor this one.
fn other_style<'a>(job: &'a Job<'_>) -> Option<&'a str> {
    let selected = settings::effective(job.setup, &[SETTING]).and_then(|(_, style)| style.as_str());
    selected.filter(|style| !style.eq_ignore_ascii_case("default") && *style != job.command_name())
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    if job.request.fields.switch(FORCE_FOR_PLUGIN) == Some(true) && !job.is_in_plugin() {
        return Err(GenerateError::ForcedOutsidePlugin);
    }
    let mut fields = job.fields.clone();
    fields.set(DESCRIPTION, job.description());
    draft.add_document(job, &fields, &job.values_with_body(job.text().to_owned()))?;
    if job.is_personal() && job.request.scope.is_none() && !job.is_in_plugin() {
        keep_from_the_team(job, draft)?;
    }

    match (job.request.options.select, other_style(job)) {
        (Some(true), _) => return select(job, draft),
        (None, None) if !job.is_in_plugin() => {
            draft.decide(
                "It is selected for you, since a style does nothing until then.",
                "--select=false",
            );
            return select(job, draft);
        }
        (None, Some(style)) => {
            let decision = format!("It isn't selected, since you already use {style:?}.");
            draft.decide(decision, "--select");
        }
        _ => {}
    }
    draft.then(
        "It does nothing until selected. In Claude Code, type",
        Some(format!("/output-style {}", job.command_name())),
    );
    Ok(())
}

fn keep_from_the_team(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let decision = if job.scope == Scope::User {
        "It reads like your own taste, so it is yours alone, in every project."
    } else if let Some(line) = local::ignore_line(&job.file()?, &job.setup.places) {
        draft.plan.push(job.setup.places.ignore_file(), line);
        "It reads like your own taste, so git ignores it."
    } else {
        return Ok(());
    };
    draft.decide(decision, "--scope project");
    Ok(())
}

fn select(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let scope = match job.scope {
        Scope::User => Scope::User,
        _ => Scope::Local,
    };
    let file = job.setup.places.settings_file(scope)?;
    let settings = job.setup.settings().iter().find(|known| known.path == file);
    let current = settings.and_then(|settings| Some(settings.at(&[SETTING])?.to_json()));
    let to = job.command_name().into();
    let edit = match current {
        Some(from) if from != to => JsonEdit::Replace {
            at: vec![SETTING.to_owned()],
            from,
            to,
        },
        _ => JsonEdit::insert(&[SETTING], to),
    };
    draft.plan.edit_json(&file, edit);
    preferences::add(job, scope, draft)?;
    draft.then("It applies from your next Claude Code session.", None);
    Ok(())
}
