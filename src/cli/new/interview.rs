//! Asking a person whatever a request leaves open.

use clap::ValueEnum;

use super::batch::Item;
use super::refusal;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::cli::{paste, prompt};
use crate::format::name::Name;
use crate::jobs::new::fields::{COMMAND, PATHS, URL};
use crate::jobs::new::{self, Flag, Form, Opt, Question, Request, Target, Text};

/// Asks only what the reading gave no answer to. The rest is shown in the draft.
pub fn ask_what_is_open(item: &mut Item, setup: &Setup) -> Result<(), Failure> {
    let kind = item.request.kind;
    ask_all(item, setup, |question| is_open(question, kind))
}

fn is_open(question: &Question, kind: Kind) -> bool {
    if question.required {
        return true;
    }
    match (&question.target, &question.form) {
        (Target::Consent(_), _) => true,
        (Target::Blueprint, _) => matches!(kind, Kind::Hook | Kind::Mcp),
        // The text sounds personal, and would otherwise go to the whole team.
        (Target::Scope, Form::Choice { default, .. }) => *default > 0,
        (Target::Flag(Flag::Option(option)), _) => matches!(option, Opt::Ban(_) | Opt::Matcher),
        (Target::Flag(Flag::Field(field)), Form::Line { filled, .. }) => {
            field.key == PATHS.key && filled.is_empty()
        }
        _ => false,
    }
}

/// An answer can change what is worth asking next, so the questions are worked out anew each time.
pub fn ask_all(
    item: &mut Item,
    setup: &Setup,
    is_wanted: impl Fn(&Question) -> bool,
) -> Result<(), Failure> {
    while let Some(question) = new::questions(&item.request, setup)
        .map_err(refusal)?
        .into_iter()
        .find(|question| is_wanted(question) && !item.asked.contains(&question.target))
    {
        put(&question, &mut item.request)?;
        if question.target == Target::Text {
            item.take_in_text();
        }
        item.asked.push(question.target);
    }
    Ok(())
}

/// Asks one question, and keeps the answer.
pub fn put(question: &Question, request: &mut Request) -> Result<(), Failure> {
    record(request, &question.target, ask(question)?)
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
        Target::Text => request.text = Some(Text::read(request.kind, answer)),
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
