//! A handler of the person's own, of any type and on any event.

use indexmap::IndexSet;

use super::{HookError, Parts, everyday, explain_strictness, is_strict, samples, validate};
use crate::claude::facts::field::Field;
use crate::claude::facts::{Event, HandlerType, Kind, Scope, Subject};
use crate::claude::handler::{Handler, MatcherGroup};
use crate::jobs::blueprints::HookAction;
use crate::jobs::new::fields::{
    ALLOWED_ENV_VARS, ARGS, COMMAND, Fields, HEADERS, ON_FAILURE, PROMPT, SERVER_NAME, SHELL, TOOL,
    TYPE, URL,
};
use crate::jobs::new::{Draft, Flag, Form, GenerateError, Job, Opt, Question, Request, Target};
use crate::program::shell;

/// The fields that each type of handler requires, with the question that asks for each.
const REQUIRED: &[(HandlerType, &Field, &str)] = &[
    (HandlerType::Command, COMMAND, "Which command should run?"),
    (
        HandlerType::Http,
        URL,
        "Which address should the event be posted to?",
    ),
    (
        HandlerType::McpTool,
        SERVER_NAME,
        "Which MCP server should be called?",
    ),
    (HandlerType::McpTool, TOOL, "Which of its tools?"),
    (
        HandlerType::Prompt,
        PROMPT,
        "What should the model be asked?",
    ),
    (
        HandlerType::Agent,
        PROMPT,
        "What should the subagent be asked?",
    ),
];

pub(super) fn words(request: &Request, blueprint: &str) -> String {
    let Some(event) = &request.options.hook.event else {
        return blueprint.to_owned();
    };
    let given = &request.fields;
    let program = given
        .text(COMMAND)
        .and_then(|line| line.split_whitespace().next());
    let named = program
        .map(shell::program_name)
        .or(given.text(TOOL))
        .or(given.text(TYPE));
    let implied = if given.has(URL) {
        HandlerType::Http
    } else {
        HandlerType::Prompt
    };
    format!("{event} {}", named.unwrap_or(implied.name()))
}

pub(super) fn takes(flag: Flag) -> bool {
    matches!(
        flag,
        Flag::Field(_)
            | Flag::Option(Opt::Event | Opt::Matcher | Opt::Blocks | Opt::Passes | Opt::Strict)
    )
}

/// The events with their matchers: the one that was asked for, or else the blueprint's.
fn places<'a>(job: &'a Job<'_>) -> Vec<(&'a str, &'a str)> {
    let options = &job.request.options.hook;
    let matcher = options.matcher.as_deref();
    if let Some(event) = &options.event {
        return vec![(event, matcher.unwrap_or_default())];
    }
    let own = job.blueprint.manifest.hook.events.iter();
    own.map(|(event, own)| (event.as_str(), matcher.unwrap_or(own)))
        .collect()
}

/// The type that was given, or else the one whose field was.
fn handler_type(handler: &Fields) -> HandlerType {
    let implied = REQUIRED
        .iter()
        .find(|(kind, field, _)| match handler.text(TYPE) {
            Some(given) => kind.name() == given,
            None => handler.has(field),
        });
    implied.map_or(HandlerType::Command, |(kind, ..)| *kind)
}

/// A blueprint may write its whole entry as `settings`, and then needs nothing from here.
fn is_all_settings(job: &Job<'_>) -> bool {
    job.blueprint.manifest.settings.is_some() && job.fields.is_empty()
}

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    if is_all_settings(job) {
        return Vec::new();
    }
    let mut questions = Vec::new();
    if places(job).is_empty() {
        // With nothing to go on, it is easier to pick a kind of hook than to spell out a handler.
        if job.fields.is_empty() && job.request.blueprint.is_none() {
            return vec![ask_blueprint(job)];
        }
        let options = Event::names()
            .map(|name| (name.to_owned(), name.to_owned()))
            .collect();
        let form = Form::Choice {
            options,
            default: 0,
        };
        let target = Target::Flag(Opt::Event.into());
        questions.push(Question::new(target, "On which event?", form).required());
    }
    let event = job.request.options.hook.event.as_deref();
    if event
        .and_then(Event::find)
        .is_some_and(|event| event.subject() == Subject::Tool)
    {
        let matcher = Question::line(Opt::Matcher, "For which tools?", "");
        questions.push(matcher.help("Such as Edit|Write; empty for all"));
    }
    for &(kind, field, ask) in REQUIRED {
        if kind == handler_type(&job.fields) && !job.fields.has(field) {
            questions.push(Question::line(field, ask, "").required());
        }
    }
    questions
}

fn ask_blueprint(job: &Job<'_>) -> Question {
    let mut all: Vec<_> = job.library.usable().collect();
    all.sort_by_key(|blueprint| {
        let is_guard = blueprint.manifest.hook.action == Some(HookAction::Guard);
        (!is_guard, blueprint.name == job.blueprint.name)
    });
    let mut options = Vec::new();
    for blueprint in all {
        let label = format!("{:<16}{}", blueprint.name, blueprint.manifest.summary);
        options.push((blueprint.name.clone(), label));
    }
    let form = Form::Choice {
        options,
        default: 0,
    };
    Question::new(Target::Blueprint, "What should the hook do?", form).required()
}

pub(super) fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    let mut parts = Parts {
        cases: everyday::cases(&job.blueprint, &job.values)?,
        ..Parts::default()
    };
    if is_all_settings(job) {
        return Ok(parts);
    }
    let mut fields = job.fields.clone();
    fields.set(TYPE, handler_type(&job.fields).name());
    if is_strict(job) {
        fields.set(ON_FAILURE, "block");
        explain_strictness(job, draft);
    }
    anchor_script(job, draft, &mut fields);
    allow_variables(draft, &mut fields);
    let fields = fields.finished(Kind::Hook)?;
    for (event, matcher) in places(job) {
        let event = event.parse().map_err(HookError::UnknownEvent)?;
        validate::handler(event, matcher, &fields, job.scope)?;
        let cases = samples::cases(job, draft, event, matcher, &fields)?;
        parts.cases.extend(cases);
        let handler = Handler::from_fields(fields.values().clone());
        parts
            .groups
            .push(MatcherGroup::new(event, matcher, handler));
    }
    Ok(parts)
}

/// A hook runs wherever Claude has `cd`ed to, where a relative path to its script leads nowhere.
fn anchor_script(job: &Job<'_>, draft: &mut Draft, handler: &mut Fields) {
    let Some(command) = job.fields.text(COMMAND) else {
        return;
    };
    let folder = if job.is_in_plugin() {
        "${CLAUDE_PLUGIN_ROOT}"
    } else {
        "${CLAUDE_PROJECT_DIR}"
    };
    let before = handler.clone();
    if handler.has(ARGS) {
        let words = anchored(job, folder, [vec![command], before.list(ARGS)].concat());
        handler.set(COMMAND, words[0].as_str());
        handler.set(ARGS, &words[1..]);
    } else if handler.text(SHELL) != Some("powershell") {
        let words = anchored(job, &format!("\"{folder}\""), command.split(' ').collect());
        handler.set(COMMAND, words.join(" "));
    }
    if *handler != before {
        draft.decide(
            format!("The script's path starts from {folder}, so it still works after a `cd`."),
            "give an absolute path",
        );
    }
}

/// The words, with `folder` before a script that is the program or its first argument.
fn anchored(job: &Job<'_>, folder: &str, words: Vec<&str>) -> Vec<String> {
    let anchor = |(index, word): (usize, &str)| {
        let is_relative = !word.starts_with(['/', '-'])
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let is_script = match index {
            0 => word.contains('/'),
            1 => job.scope != Scope::User && job.setup.places.root.join(word).is_file(),
            _ => false,
        };
        if is_relative && is_script {
            format!("{folder}/{}", word.trim_start_matches("./"))
        } else {
            word.to_owned()
        }
    };
    words.into_iter().enumerate().map(anchor).collect()
}

/// The client sends a variable in a header as empty text unless it is listed.
fn allow_variables(draft: &mut Draft, handler: &mut Fields) {
    let mut names = IndexSet::new();
    for (_, value) in handler.pairs(HEADERS) {
        for rest in value.split('$').skip(1) {
            let chars = rest.trim_start_matches('{').chars();
            let name: String = chars
                .take_while(|&c| c.is_alphanumeric() || c == '_')
                .collect();
            if !name.is_empty() {
                names.insert(name);
            }
        }
    }
    if !names.is_empty() && !handler.has(ALLOWED_ENV_VARS) {
        let names = Vec::from_iter(names);
        draft.decide(
            format!("The headers may read {}.", names.join(" and ")),
            "--allowed-env-vars",
        );
        handler.set(ALLOWED_ENV_VARS, names);
    }
}
