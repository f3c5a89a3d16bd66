//! Adding a hook: its handlers, the permission rules that back it, and its tests.
//!
//! The manifest's action says what a hook is made of. Putting that into a scope, and finding it
//! there again, is the same for all.

mod allow;
mod error;
mod everyday;
mod fitting;
mod gate;
mod general;
mod guard;
pub mod installed;
mod instructions;
mod orders;
mod reading;
mod replay;
mod samples;
pub mod store;
mod validate;
mod work;

pub use error::HookError;
pub use everyday::GRACE;
use gate::{Proposal, Source};
pub(super) use guard::bans;
pub use guard::{HEADING, in_project, memory_line};
pub(super) use instructions::Instructions;
use reading::Reading;
pub use replay::cases;
pub use samples::path as sample_path;

use super::fields::{COMMAND, ON_FAILURE, STATUS_MESSAGE, TIMEOUT};
use super::{Draft, Flag, GenerateError, Generator, Job, Opt, Question, Request, memory};
use crate::brief::Slots;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::permissions;
use crate::claude::facts::{Event, Kind, Scope};
use crate::claude::handler::{Handler, MatcherGroup};
use crate::format::json::JsonEdit;
use crate::format::name::Name;
use crate::format::{frontmatter, terminal};
use crate::jobs::blueprints::{Blueprint, HookAction};
use crate::jobs::test::hook::file::{self, Case};
use crate::runtime::guard::Ban;
use crate::runtime::guard::file::Entry;
use crate::runtime::hook;
use crate::survey::Survey;
use crate::system::state;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// The longest name that is spelt out in full.
const NAME_BYTES: usize = 40;

/// What a hook is made of.
#[derive(Debug, Default)]
struct Parts {
    groups: Vec<MatcherGroup>,
    /// What goes into the guards file.
    guard: Option<Entry>,
    rules: Vec<(Decision, String)>,
    memory_line: Option<String>,
    cases: Vec<Case>,
}

/// Different hooks get different names, also when what sets them apart can't be spelt in one.
pub(super) fn name(
    request: &Request,
    slots: &Slots,
    bans: &[Ban],
    blueprint: &Blueprint,
) -> Option<Name> {
    let section = &blueprint.manifest.hook;
    let words = match section.action {
        Some(HookAction::Guard) => guard::title(request, bans),
        Some(HookAction::Allow) => allow::words(request, bans),
        Some(HookAction::Everyday(action)) => {
            let reading = Reading {
                request,
                slots,
                action,
                section,
            };
            everyday::words(&reading, &blueprint.name)
        }
        None => general::words(request, &blueprint.name),
    };
    let name = Name::from_words(&words)?;
    if words.is_ascii() && name.as_str().len() <= NAME_BYTES {
        return Some(name);
    }
    let start = name.as_str().get(..NAME_BYTES);
    let start = start.and_then(|start| Some(start.rsplit_once('-')?.0));
    let fingerprint = state::fingerprint(words.as_bytes());
    Some(Name::joined(
        start.unwrap_or(name.as_str()),
        &fingerprint[..6],
    ))
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = match job.blueprint.manifest.hook.action {
        Some(HookAction::Everyday(action)) if everyday::is_declined(job, action) => {
            return Vec::new();
        }
        Some(HookAction::Guard) => guard::questions(job),
        Some(HookAction::Allow) => allow::questions(job),
        Some(HookAction::Everyday(action)) => everyday::questions(job, action),
        None => general::questions(job),
    };
    questions.push(job.ask_scope());
    questions
}

pub(super) fn ask_to_remember(left_over: &[String]) -> Question {
    let quoted = terminal::excerpt(&left_over.join("; "), 80);
    let ask = format!("No hook can enforce \"{quoted}\". Put it into CLAUDE.md?");
    Question::yes_no(Opt::Remember, &ask, true)
        .help("Claude reads it there, and nothing enforces it")
}

/// Whether a flag means anything to this hook.
fn takes(job: &Job<'_>, flag: Flag) -> bool {
    match job.blueprint.manifest.hook.action {
        _ if job.blueprint.asks(&flag.name()) || flag == Opt::Remember.into() => true,
        Some(HookAction::Guard) => guard::takes(flag),
        Some(HookAction::Allow) => allow::takes(job, flag),
        Some(HookAction::Everyday(action)) => everyday::takes(job, action, flag),
        None => general::takes(flag),
    }
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    if let Some(flag) = job.request.given().find(|flag| !takes(job, *flag)) {
        let blueprint = job.blueprint.name.clone();
        return Err(HookError::IdleFlag {
            flag: flag.name(),
            blueprint,
        }
        .into());
    }
    let parts = match job.blueprint.manifest.hook.action {
        Some(HookAction::Everyday(action)) if everyday::is_declined(job, action) => {
            return Err(HookError::Declined.into());
        }
        Some(HookAction::Guard) => guard::parts(job, draft)?,
        Some(HookAction::Allow) => allow::parts(job, draft)?,
        Some(HookAction::Everyday(action)) => everyday::parts(job, action, draft)?,
        None => general::parts(job, draft)?,
    };
    admit_text_as_command(job, &parts)?;
    warn_of_other_hooks(job, draft);
    install(job, &parts, draft)?;
    draft.replaced = installed::removal(&draft.thing, job.setup, &parts);
    Ok(())
}

fn install(job: &Job<'_>, parts: &Parts, draft: &mut Draft) -> Result<(), GenerateError> {
    let settings = job.file()?;
    let mut groups = parts.groups.clone();
    let calls_claudegen = groups.iter().any(MatcherGroup::calls_claudegen);
    if calls_claudegen {
        groups.push(MatcherGroup::missing_notice());
    }
    if let Some(guard) = &parts.guard {
        let guards = std::slice::from_ref(guard);
        store::add(&mut draft.plan, job.setup, job.scope, guards)?;
    }
    if (calls_claudegen || parts.guard.is_some())
        && let Some(warning) = hook::path_warning()
    {
        draft.warn(warning);
    }
    for group in groups {
        let edit = JsonEdit::append(&group.location(), group.to_json());
        draft.plan.edit_json(&settings, edit);
    }
    for (decision, rule) in &parts.rules {
        let list = ["permissions", permissions::list_of(*decision)];
        draft
            .plan
            .edit_json(&settings, JsonEdit::append(&list, rule.as_str()));
    }
    if let Some(line) = &parts.memory_line {
        let heading = Some(guard::HEADING);
        memory::add_line(&mut draft.plan, job.setup, job.scope, line, heading)?;
    }
    if !parts.cases.is_empty() {
        let places = &job.setup.places;
        let tests = places.tests_of(Kind::Hook, job.name.as_str(), job.scope)?;
        draft.plan.create(tests, file::render(&parts.cases));
        draft.then(
            "To replay its tests against your settings",
            Some(format!("claudegen test {}", job.name)),
        );
    }
    let places = &job.setup.places;
    let holds_below =
        !cfg!(windows) && parts.guard.is_some() && places.git_root.as_ref() == Some(&places.root);
    if job.scope == Scope::Project && !job.is_in_plugin() && !holds_below {
        draft.then(
            "Start Claude Code in the project's root: from a subfolder it skips shared settings.",
            None,
        );
    }
    Ok(())
}

/// A blueprint can put the whole text where a command goes, and then the text must pass the gate.
fn admit_text_as_command(job: &Job<'_>, parts: &Parts) -> Result<(), HookError> {
    let text = job.text();
    let is_typed = job.request.fields.text(COMMAND) == Some(text)
        || job.request.options.hook.run.iter().any(|line| line == text);
    if text.is_empty() || is_typed {
        return Ok(());
    }
    for group in parts.groups.iter().chain(&groups_in_settings(job)) {
        if group.handlers.iter().any(|it| gate::runs_text(it, text)) {
            // A text that is a harmless command from end to end has no clause to negate it.
            let proposal = Proposal::new(vec![text.to_owned()], Source::Text { is_ordered: true });
            let moment = format!("on each {}", group.event);
            proposal
                .admit(&moment, &Survey::of(job.setup))
                .map_err(HookError::Held)?;
        }
    }
    Ok(())
}

/// The entries that the blueprint writes through its `settings`.
fn groups_in_settings(job: &Job<'_>) -> Vec<MatcherGroup> {
    let shape = job.blueprint.manifest.settings.as_ref();
    let settings = shape
        .and_then(|shape| shape.fill(&job.values))
        .unwrap_or_default();
    let mut groups = Vec::new();
    for &event in Event::ALL {
        let entries = settings["hooks"][event.name()]
            .as_array()
            .into_iter()
            .flatten();
        groups.extend(entries.map(|entry| MatcherGroup::from_json(event, entry)));
    }
    groups
}

/// One hook has one moment, so an instruction for another would be lost in silence.
fn warn_of_other_hooks(job: &Job<'_>, draft: &mut Draft) {
    let (Some(text), None) = (&job.request.text, &job.request.guard) else {
        return;
    };
    let is_another = |slots: &Slots| {
        (slots.moment.is_some() || !slots.policies.is_empty()) && slots.moment != job.slots.moment
    };
    let part = text.parts.iter().find(|it| is_another(&it.decision.slots));
    let other = match (part, &job.slots.reason) {
        (Some(part), _) => &part.text,
        // What follows a ban is taken for its reason, even when it is the next instruction.
        (None, Some(reason)) if is_another(&Slots::of(reason)) => reason,
        _ => return,
    };
    draft.warn(format!(
        "this part is not enforced, and needs a hook of its own: {}",
        terminal::excerpt(other, 80)
    ));
}

/// The paths in what was typed for a flag, which may list several with commas.
fn split_paths(typed: &[String]) -> Vec<String> {
    let lists = typed.iter();
    lists
        .flat_map(|list| frontmatter::split_list(list, |c| c == ','))
        .collect()
}

/// Whether a flag suits every handler that calls claudegen.
fn is_own_field(flag: Flag) -> bool {
    flag == Opt::Strict.into()
        || [TIMEOUT, STATUS_MESSAGE, ON_FAILURE]
            .map(Flag::Field)
            .contains(&flag)
}

/// A handler that calls claudegen, with the fields that the person set.
fn own_handler(job: &Job<'_>, event: Event, arguments: &[String]) -> Handler {
    let handler = lenient_handler(job, arguments);
    if is_strict(job) && event == Event::PreToolUse {
        return handler.failing_closed();
    }
    handler
}

/// Likewise, for one whose failure must never block.
fn lenient_handler(job: &Job<'_>, arguments: &[String]) -> Handler {
    let mut handler = Handler::own(arguments);
    if let Some(seconds) = job.fields.number(TIMEOUT) {
        handler = handler.with_timeout(seconds);
    }
    if let Some(message) = job.fields.text(STATUS_MESSAGE) {
        handler = handler.with_status_message(message);
    }
    handler
}

fn is_strict(job: &Job<'_>) -> bool {
    job.request.options.hook.strict == Some(true)
        || job.request.fields.text(ON_FAILURE) == Some("block")
}

/// Says what `--strict` needs, or what going without it means.
fn explain_strictness(job: &Job<'_>, draft: &mut Draft) {
    if is_strict(job) {
        draft.warn(
            "failing closed needs Claude Code 2.1.295 or later; it then blocks every call that \
             this hook covers for anyone who lacks its program",
        );
    } else if job.request.options.hook.strict.is_none() {
        draft.decide(
            "If claudegen is missing or fails, the person is told and the call goes ahead.",
            "--strict",
        );
    }
}
