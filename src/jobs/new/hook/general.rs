//! A handler of the person's own, of any type and on any event.

use serde_json::Value;

use super::{
    Parts, Recipe, everyday, explain_strictness, is_in_plugin, is_strict, samples, validate,
};
use crate::brief::Slots;
use crate::claude::facts::events::{self, EVENTS, Subject};
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope, fields};
use crate::jobs::blueprints::{Blueprint, Library, Values};
use crate::jobs::new::draft::finished_fields;
use crate::jobs::new::{Draft, Form, GenerateError, Job, Question, Request, Target};

pub(super) const RECIPE: Recipe = Recipe {
    words,
    questions,
    takes,
    parts,
};

/// Each type of handler by the field that gives it away, with the question that asks for that field.
const TYPES: &[(&str, &str, &str)] = &[
    ("command", "command", "Which command should run?"),
    (
        "url",
        "http",
        "Which address should the event be posted to?",
    ),
    ("server", "mcp_tool", "Which MCP server should be called?"),
    ("tool", "mcp_tool", "Which of its tools?"),
    ("prompt", "prompt", "What should the model be asked?"),
    ("prompt", "agent", "What should the subagent be asked?"),
];

fn words(request: &Request, _: &Slots, blueprint: &Blueprint) -> String {
    let answer = |flag| request.answers.last(flag);
    let program = answer("command")
        .and_then(|line| line.split_whitespace().next())
        .map(crate::program::shell::program_name);
    let what = program
        .or(answer("tool"))
        .or(answer("type"))
        .or_else(|| answer("url").and(Some("http")));
    answer("event").map_or_else(
        || blueprint.name.clone(),
        |event| format!("{event} {}", what.unwrap_or("prompt")),
    )
}

fn takes(_: &Job<'_>, flag: &str) -> bool {
    ["event", "matcher", "blocks", "passes", "strict"].contains(&flag)
        || fields::HANDLER.iter().any(|field| field.flag() == flag)
}

/// The events with their matchers: the one that was asked for, or else the blueprint's.
fn places<'a>(job: &'a Job<'_>) -> Vec<(&'a str, &'a str)> {
    let (answers, own) = (&job.request.answers, &job.blueprint.manifest.hook.events);
    let own = own
        .iter()
        .map(|(event, matcher)| (event.as_str(), matcher.as_str()));
    let places = answers
        .last("event")
        .map_or_else(|| own.collect(), |event| vec![(event, "")]);
    places
        .into_iter()
        .map(|(event, matcher)| (event, answers.last("matcher").unwrap_or(matcher)))
        .collect()
}

fn handler_type(handler: &Values) -> &str {
    let implied = || {
        TYPES
            .iter()
            .find(|(key, ..)| handler.contains_key(*key))
            .map_or("command", |(_, kind, _)| kind)
    };
    handler
        .get("type")
        .and_then(Value::as_str)
        .unwrap_or_else(implied)
}

/// A blueprint may write its whole entry as `settings`, and then needs nothing from here.
fn is_all_settings(job: &Job<'_>) -> bool {
    job.blueprint.manifest.settings.is_some() && job.fields().is_empty()
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    if is_all_settings(job) {
        return Vec::new();
    }
    let (handler, places, mut questions) = (job.fields(), places(job), Vec::new());
    if places.is_empty() && handler.is_empty() && job.request.blueprint.is_none() {
        questions.push(ask_blueprint(job));
    }
    if places.is_empty() {
        let options = EVENTS
            .iter()
            .map(|event| (event.name.to_owned(), event.name.to_owned()))
            .collect();
        let form = Form::Choice {
            options,
            default: 0,
        };
        questions
            .push(Question::new(Target::Flag("event".into()), "On which event?", form).required());
    }
    if job
        .request
        .answers
        .last("event")
        .and_then(events::find)
        .is_some_and(|event| event.subject == Subject::Tool)
    {
        questions.push(
            Question::line("matcher", "For which tools?", "", Type::Text)
                .help("Such as Edit|Write; empty for all"),
        );
    }
    let lacking = TYPES
        .iter()
        .filter(|(key, kind, _)| *kind == handler_type(&handler) && !handler.contains_key(*key));
    questions
        .extend(lacking.map(|(key, _, ask)| Question::line(key, ask, "", Type::Text).required()));
    // With nothing to go on, the way forward is to say what kind of hook is meant, not to spell out a handler.
    if questions
        .first()
        .is_some_and(|question| question.required && question.target == Target::Blueprint)
    {
        questions.truncate(1);
    }
    questions
}

fn ask_blueprint(job: &Job<'_>) -> Question {
    let library = Library::of(Kind::Hook, job.setup);
    let mut all: Vec<_> = library.usable().collect();
    all.sort_by_key(|blueprint| {
        (
            blueprint.name != "guard",
            blueprint.name == job.blueprint.name,
        )
    });
    let options = all
        .iter()
        .map(|it| {
            (
                it.name.clone(),
                format!("{:<16}{}", it.name, it.manifest.summary),
            )
        })
        .collect();
    Question::new(
        Target::Blueprint,
        "What should the hook do?",
        Form::Choice {
            options,
            default: 0,
        },
    )
    .required()
}

fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    let mut parts = Parts {
        cases: everyday::cases(&job.blueprint, &job.values)?,
        ..Parts::default()
    };
    if is_all_settings(job) {
        return Ok(parts);
    }
    let mut handler = job.fields();
    handler.insert("type".into(), handler_type(&handler).to_owned().into());
    if is_strict(job) {
        handler.insert("onFailure".into(), "block".into());
        explain_strictness(job, draft);
    }
    anchor_script(job, draft, &mut handler);
    allow_variables(draft, &mut handler);
    let handler = finished_fields(Kind::Hook, &handler)?;
    for (event, matcher) in places(job) {
        let event = validate::event(event)?;
        validate::handler(event, matcher, &handler, job.scope)?;
        parts
            .cases
            .extend(samples::cases(job, draft, event, matcher, &handler)?);
        parts.add_handler(event.name, matcher, handler.clone());
    }
    Ok(parts)
}

/// A hook runs wherever Claude has `cd`ed to, where a relative path to its script leads nowhere.
fn anchor_script(job: &Job<'_>, draft: &mut Draft, handler: &mut Values) {
    let folder = if is_in_plugin(job) {
        "${CLAUDE_PLUGIN_ROOT}"
    } else {
        "${CLAUDE_PROJECT_DIR}"
    };
    let is_script = |word: &str, is_program: bool| {
        let is_plain = word
            .chars()
            .all(|c| c.is_alphanumeric() || "._-/".contains(c))
            && !word.starts_with(['/', '-']);
        let exists = job.scope != Scope::User && job.setup.places.root.join(word).is_file();
        is_plain
            && if is_program {
                word.contains('/')
            } else {
                exists
            }
    };
    let Some(command) = handler
        .get("command")
        .and_then(Value::as_str)
        .map(str::to_owned)
    else {
        return;
    };
    let anchored = |folder: &str, word: &str| format!("{folder}/{}", word.trim_start_matches("./"));
    let before = handler.clone();
    match handler.get_mut("args").and_then(Value::as_array_mut) {
        Some(args) => {
            if let Some(Value::String(first)) = args
                .first_mut()
                .filter(|it| it.as_str().is_some_and(|it| is_script(it, false)))
            {
                *first = anchored(folder, first);
            }
            handler.extend(
                is_script(&command, true)
                    .then(|| ("command".to_owned(), anchored(folder, &command).into())),
            );
        }
        None if before
            .get("shell")
            .is_some_and(|shell| shell == "powershell") => {}
        None => {
            let word = |(index, word): (usize, &str)| match index < 2 && is_script(word, index == 0)
            {
                true => anchored(&format!("\"{folder}\""), word),
                false => word.to_owned(),
            };
            handler.insert(
                "command".into(),
                command
                    .split(' ')
                    .enumerate()
                    .map(word)
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into(),
            );
        }
    }
    if *handler != before {
        draft.decide(
            format!("The script's path starts from {folder}, so it still works after a `cd`."),
            "give an absolute path",
        );
    }
}

/// The client sends a variable in a header as empty text unless it is listed.
fn allow_variables(draft: &mut Draft, handler: &mut Values) {
    let headers = handler
        .get("headers")
        .and_then(Value::as_object)
        .into_iter()
        .flat_map(|headers| headers.values());
    let uses = headers
        .filter_map(Value::as_str)
        .flat_map(|value| value.split('$').skip(1));
    let names = uses.filter_map(|rest| {
        rest.trim_start_matches('{')
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    });
    let names: indexmap::IndexSet<_> = names
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect();
    if !names.is_empty() && !handler.contains_key("allowedEnvVars") {
        let names = Vec::from_iter(names);
        draft.decide(
            format!("The headers may read {}.", names.join(" and ")),
            "--allowed-env-vars",
        );
        handler.insert("allowedEnvVars".into(), names.into());
    }
}
