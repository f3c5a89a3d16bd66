//! Asking a person whatever a request leaves open.

use clap::ValueEnum;

use super::refusal;
use crate::claude::facts::Scope;
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::cli::{paste, prompt};
use crate::format::name::Name;
use crate::jobs::new::fields::{COMMAND, DESCRIPTION, URL};
use crate::jobs::new::{self, Form, Question, Request, Target, Text};

/// An answer can change what is worth asking next, so the questions are worked out anew each time.
pub fn complete(request: &mut Request, setup: &Setup) -> Result<(), Failure> {
    let mut asked = Vec::new();
    while let Some(question) = new::questions(request, setup)
        .map_err(refusal)?
        .into_iter()
        .find(|question| !asked.contains(&question.target))
    {
        let mut answers = ask(&question)?;
        // A description that was given keeps the text as typed, and one that was accepted must not.
        if let Form::Line { filled, .. } = &question.form
            && question.target == Target::Flag(DESCRIPTION.into())
        {
            answers.retain(|answer| answer != filled);
        }
        record(request, &question.target, answers)?;
        asked.push(question.target);
    }
    Ok(())
}

fn ask(question: &Question) -> Result<Vec<String>, Failure> {
    let ask = question.ask.as_str();
    let help = question.help.as_deref();
    let mut answers = match &question.form {
        Form::Paste => vec![paste::ask(ask)?],
        Form::YesNo { default } => {
            vec![prompt::confirm_with_help(ask, *default, help)?.to_string()]
        }
        Form::Choice { options, default } => {
            let chosen = prompt::choose(
                ask,
                options.iter().map(|(_, label)| label).collect(),
                *default,
            )?;
            vec![options[chosen].0.clone()]
        }
        Form::Line { filled, value_type } => {
            let check = |answer: &str| match question.target {
                Target::Name => answer
                    .parse::<Name>()
                    .map(drop)
                    .map_err(|error| error.to_string()),
                _ if answer.is_empty() && !question.required => Ok(()),
                _ => value_type
                    .parse(&[answer.to_owned()])
                    .map(drop)
                    .map_err(|error| error.to_string()),
            };
            vec![prompt::line(ask, filled, help, check)?]
        }
        Form::Lines => {
            let mut lines = vec![prompt::line(ask, "", help, |_| Ok(()))?];
            while lines.last().is_some_and(|line| !line.is_empty()) {
                lines.push(prompt::line("Another?", "", help, |_| Ok(()))?);
            }
            lines
        }
    };
    answers.retain(|answer| !answer.is_empty());
    Ok(answers)
}

fn record(request: &mut Request, target: &Target, answers: Vec<String>) -> Result<(), Failure> {
    let Some(answer) = answers.last().cloned() else {
        return Ok(());
    };
    match target {
        Target::Name => request.name = answer.parse().ok(),
        Target::Scope => request.scope = Scope::from_str(&answer, false).ok(),
        Target::Blueprint => request.blueprint = Some(answer),
        Target::Text => {
            request.text = Some(Text::read(request.kind, answer));
            request.digest_text();
        }
        Target::Material => request.material = Some(Text::read(request.kind, answer)),
        Target::Address => {
            let is_url = answer.contains("://") && !answer.contains(' ');
            request
                .fields
                .set(if is_url { URL } else { COMMAND }, answer);
        }
        Target::Consent(lines) if answer.parse() == Ok(true) => {
            request.options.hook.run.clone_from(lines)
        }
        Target::Consent(_) => return Err(Failure::Cancelled),
        Target::Flag(flag) => request.set(*flag, answers).map_err(refusal)?,
        Target::Set(key) => request.set_named(key, answers).map_err(refusal)?,
    }
    Ok(())
}
