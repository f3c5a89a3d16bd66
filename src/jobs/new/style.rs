//! Generating an output style, and selecting it.

use super::{Draft, GenerateError, Generator, Job, Question, describe};
use crate::claude::client::settings;
use crate::claude::facts::Scope;
use crate::claude::project::Layout;
use crate::format::json::JsonEdit;

pub(super) const GENERATOR: Generator = Generator { questions, write };

const SETTING: &str = "outputStyle";

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("How should Claude's replies sound or look?"),
        job.ask_name(),
    ];
    let keep = Question::yes_no(
        "keep-coding-instructions",
        "Will you still be writing code in this style?",
        true,
    );
    questions.push(keep.help("If not, Claude Code's own coding instructions are left out"));
    questions.extend(other_style(job).map(|style| {
        Question::yes_no(
            "select",
            &format!("You use the style {style:?}. Switch to this one?"),
            false,
        )
    }));
    questions.push(job.ask_scope());
    questions
}

/// The style in use, if it is neither the default nor this one.
fn other_style<'a>(job: &'a Job<'_>) -> Option<&'a str> {
    let selected = settings::effective(job.setup, &[SETTING]).and_then(|(_, style)| style.as_str());
    selected.filter(|style| !style.eq_ignore_ascii_case("default") && *style != job.command_name())
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let is_in_plugin = job.scope == Scope::Project && job.setup.places.layout == Layout::Plugin;
    if job.is_on("force-for-plugin") && !is_in_plugin {
        return Err(GenerateError::Unworkable(
            "--force-for-plugin has no effect outside a plugin; use --select".to_owned(),
        ));
    }
    let mut fields = job.fields();
    fields.insert("description".into(), describe::description(job).into());
    draft.add_document(job, &fields, &job.template_values([]))?;

    let (chosen, other) = (job.request.answers.switch("select"), other_style(job));
    if !chosen.unwrap_or(other.is_none() && !is_in_plugin) {
        if let Some(style) = other.filter(|_| chosen.is_none()) {
            draft.decide(
                format!("It isn't selected, since you already use {style:?}."),
                "--select",
            );
        }
        draft.then(
            "It does nothing until selected. In Claude Code, type",
            Some(format!("/output-style {}", job.command_name())),
        );
        return Ok(());
    }
    let file = job
        .setup
        .places
        .settings_file(if job.scope == Scope::User {
            Scope::User
        } else {
            Scope::Local
        })?;
    let current = job
        .setup
        .settings()
        .iter()
        .find(|known| known.path == file)
        .and_then(|known| known.at(&[SETTING]));
    let to = job.command_name().into();
    draft.plan.edit_json(
        &file,
        match current
            .map(|node| node.to_json())
            .filter(|from| *from != to)
        {
            Some(from) => JsonEdit::Replace {
                at: vec![SETTING.to_owned()],
                from,
                to,
            },
            None => JsonEdit::insert(&[SETTING], to),
        },
    );
    if chosen.is_none() {
        draft.decide(
            "It is selected for you, since a style does nothing until then.",
            "--select=false",
        );
    }
    draft.then("It applies from your next Claude Code session.", None);
    Ok(())
}
