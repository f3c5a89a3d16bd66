//! Adding a hook: its handlers, the permission rules that back it, and its tests.
//!
//! A recipe says what a hook is made of. Putting that into a scope, and finding it there again, is the same for all.

mod allow;
mod commands;
mod everyday;
mod general;
mod guard;
pub mod installed;
pub(super) mod options;
mod reading;
mod samples;
mod validate;

use serde_json::{Value, json};

use super::{Draft, GenerateError, Generator, Job, Question, Request, memory};
use crate::brief::{self, Slots};
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Layout;
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::format::terminal;
use crate::jobs::blueprints::{Blueprint, Values};
use crate::jobs::test::hook::file::{self, Case};
use crate::runtime::hook::{self, MISSING_NOTICE};
use crate::system::state;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// The longest name that is spelt out in full.
const NAME_BYTES: usize = 40;

/// What a hook is made of.
#[derive(Debug, Default)]
struct Parts {
    /// Each `{matcher, hooks}` entry, with its event.
    groups: Vec<(String, Value)>,
    rules: Vec<(Decision, String)>,
    memory_line: Option<String>,
    cases: Vec<Case>,
}

impl Parts {
    fn add_handler(&mut self, event: &str, matcher: &str, handler: Values) {
        self.groups
            .push((event.to_owned(), group(matcher, handler.into())));
    }
}

struct Recipe {
    /// The words that name the hook.
    words: fn(&Request, &Slots, &Blueprint) -> String,
    questions: fn(&Job<'_>) -> Vec<Question>,
    /// Whether a flag means anything to it.
    takes: fn(&Job<'_>, &str) -> bool,
    parts: fn(&Job<'_>, &mut Draft) -> Result<Parts, GenerateError>,
}

fn recipe(blueprint: &Blueprint) -> Recipe {
    match blueprint.name.as_str() {
        _ if blueprint.manifest.hook.action.is_some() => everyday::RECIPE,
        "guard" => guard::RECIPE,
        "allow" => allow::RECIPE,
        _ => general::RECIPE,
    }
}

/// Different hooks get different names, also when what sets them apart can't be spelt in one.
pub(super) fn name(request: &Request, slots: &Slots, blueprint: &Blueprint) -> Option<Name> {
    let words = (recipe(blueprint).words)(request, slots, blueprint);
    let name = Name::from_words(&words)?;
    if words.is_ascii() && name.as_str().len() <= NAME_BYTES {
        return Some(name);
    }
    let start = name
        .as_str()
        .get(..NAME_BYTES)
        .and_then(|start| Some(start.rsplit_once('-')?.0));
    Some(Name::joined(
        start.unwrap_or(name.as_str()),
        &state::fingerprint(words.as_bytes())[..6],
    ))
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = (recipe(&job.blueprint).questions)(job);
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let recipe = recipe(&job.blueprint);
    let is_its_question = |flag: &str| {
        job.blueprint
            .manifest
            .questions
            .iter()
            .any(|question| question.key == flag)
    };
    if let Some((flag, _)) = job
        .request
        .answers
        .iter()
        .find(|(it, _)| !(recipe.takes)(job, it) && !is_its_question(it))
    {
        return Err(GenerateError::Unworkable(format!(
            "--{flag} does nothing for a `{}` hook",
            job.blueprint.name
        )));
    }
    if job.slots.is_declined
        && job.blueprint.manifest.hook.action.is_some()
        && job.request.blueprint.is_none()
    {
        let advice = "`claudegen remove NAME` takes out a hook that does it, and `claudegen new memory` tells Claude not to";
        return Err(GenerateError::Unworkable(format!(
            "the text asks for this not to happen, so no hook fits; {advice}"
        )));
    }
    let parts = (recipe.parts)(job, draft)?;
    warn_of_other_hooks(job, draft);
    let places = &job.setup.places;
    let settings = job.file()?;
    for (event, group) in &parts.groups {
        draft.plan.edit_json(
            &settings,
            JsonEdit::append(&["hooks", event], group.clone()),
        );
    }
    if parts
        .groups
        .iter()
        .any(|(_, group)| group["hooks"][0]["command"] == "claudegen")
    {
        draft.plan.edit_json(
            &settings,
            JsonEdit::append(&["hooks", "SessionStart"], missing_notice()),
        );
        draft
            .warnings
            .extend(hook::path_warning().map(str::to_owned));
    }
    for (decision, rule) in &parts.rules {
        draft.plan.edit_json(
            &settings,
            JsonEdit::append(
                &["permissions", permissions::list_of(*decision)],
                rule.as_str(),
            ),
        );
    }
    if let Some(line) = &parts.memory_line {
        memory::add_line(
            &mut draft.plan,
            job.setup,
            job.scope,
            line,
            Some(guard::HEADING),
        )?;
    }
    if !parts.cases.is_empty() {
        draft.plan.create(
            places.tests_of(Kind::Hook, job.name.as_str(), job.scope)?,
            file::render(&parts.cases),
        );
        draft.then(
            "To replay its tests against your settings",
            Some(format!("claudegen test {}", job.name)),
        );
    }
    if job.scope == Scope::Project && !is_in_plugin(job) {
        draft.then(
            "Start Claude Code in the project's root: from a subfolder it skips shared settings.",
            None,
        );
    }
    draft.replaced = installed::removal(&draft.thing, job.setup, &parts);
    Ok(())
}

/// One hook has one moment, so an instruction for another would be lost without a word.
fn warn_of_other_hooks(job: &Job<'_>, draft: &mut Draft) {
    let parts = job
        .request
        .text
        .iter()
        .flat_map(|text| brief::classify(text).parts)
        .map(|part| part.text);
    // What follows a ban is taken for its reason, even when it is the next instruction.
    let is_another = |text: &String| {
        let slots = Slots::of(text);
        (slots.moment.is_some() || !slots.policies.is_empty()) && slots.moment != job.slots.moment
    };
    if let Some(text) = parts.chain(job.slots.reason.clone()).find(is_another) {
        draft.warn(format!(
            "this part is not enforced, and needs a hook of its own: {}",
            terminal::excerpt(&text, 80)
        ));
    }
}

fn is_in_plugin(job: &Job<'_>) -> bool {
    job.scope == Scope::Project && job.setup.places.layout == Layout::Plugin
}

fn group(matcher: &str, handler: Value) -> Value {
    if matcher.is_empty() {
        json!({"hooks": [handler]})
    } else {
        json!({"matcher": matcher, "hooks": [handler]})
    }
}

/// The one entry that all hooks which call claudegen share.
fn missing_notice() -> Value {
    group(
        "startup",
        json!({"type": "command", "command": MISSING_NOTICE}),
    )
}

/// The handler fields that suit a hook which calls claudegen.
const OWN_FIELDS: &[&str] = &["timeout", "status-message", "on-failure", "strict"];

/// An exec-form handler that calls claudegen, with the fields that the person set.
fn own_handler(job: &Job<'_>, event: &str, args: Vec<String>) -> Values {
    let mut handler = Values::from_iter(
        [
            ("type", json!("command")),
            ("command", json!("claudegen")),
            ("args", json!(args)),
        ]
        .map(|(key, value)| (key.to_owned(), value)),
    );
    handler.extend(
        job.fields()
            .into_iter()
            .filter(|(key, _)| key == "timeout" || key == "statusMessage"),
    );
    handler.extend(
        (is_strict(job) && event == "PreToolUse").then(|| ("onFailure".to_owned(), json!("block"))),
    );
    handler
}

fn is_strict(job: &Job<'_>) -> bool {
    job.is_on("strict") || job.request.answers.last("on-failure") == Some("block")
}

/// Says what `--strict` needs, or what going without it means.
fn explain_strictness(job: &Job<'_>, draft: &mut Draft) {
    if is_strict(job) {
        draft.warn(
            "failing closed needs Claude Code 2.1.295 or later; it then blocks every call that this hook covers \
             for anyone who lacks its program",
        );
    } else if !job.request.answers.has("strict") {
        draft.decide(
            "If claudegen is missing or fails, the person is told and the call goes ahead.",
            "--strict",
        );
    }
}
