//! What the generators give a blueprint, and what someone else's blueprint would let Claude do.

use serde_json::Value;

use super::briefing::INSTRUCTIONS;
use super::fields::{ALLOWED_TOOLS, HOOKS, PERMISSION_MODE};
use super::{Flag, Job};
use crate::change::plan::{Edit, Plan};
use crate::claude::facts::Kind;
use crate::claude::facts::field::Field;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::handler::{Handler, OwnCall};
use crate::format::frontmatter::Frontmatter;
use crate::format::json::JsonEdit;
use crate::jobs::blueprints::{Blueprint, BlueprintError, Everyday};

/// Settings that allow nothing and start nothing.
const HARMLESS_SETTINGS: &[&[&str]] = &[
    &["permissions", "deny"],
    &["permissions", "ask"],
    &["$schema"],
    &["attribution"],
    &["effortLevel"],
    &["language"],
    &["model"],
    &["outputStyle"],
];

/// Frontmatter fields that do more than instruct.
pub(super) const POWERFUL_FIELDS: &[(&Field, Reach)] = &[
    (ALLOWED_TOOLS, Reach::Grants),
    (PERMISSION_MODE, Reach::Grants),
    (HOOKS, Reach::Runs),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It starts a program, or connects to a server.
    Runs,
    /// It lets Claude do something unasked, or changes a setting that might.
    Grants,
}

/// Something in a draft that the person didn't ask for, and should see before it is written.
#[derive(Clone, Debug)]
pub struct Power {
    pub reach: Reach,
    pub text: String,
}

/// Finds the faults that rendering would pass over.
pub fn verify(blueprint: &Blueprint) -> Result<(), BlueprintError> {
    let of_kind: &[&str] = match blueprint.kind {
        Kind::Skill => &[
            "has_heading",
            "has_arguments",
            "as_written",
            INSTRUCTIONS,
            "material",
            "topics",
            "run_script",
        ],
        Kind::Rule => &["has_heading", INSTRUCTIONS],
        Kind::Subagent | Kind::Memory | Kind::OutputStyle => &[INSTRUCTIONS],
        Kind::Hook => &["sample"],
        _ => &[],
    };
    let names = ["name", "title", "text"]
        .iter()
        .chain(of_kind)
        .map(ToString::to_string);
    blueprint.verify(names.chain(Flag::all(blueprint.kind).map(Flag::name)))
}

/// Read from the plan and not the manifest, so that it doesn't matter how a blueprint adds one.
pub(super) fn powers(job: &Job<'_>, plan: &Plan) -> Vec<Power> {
    let main = job.file().ok();
    let settings = job.setup.places.settings_file(job.scope).ok();
    let mut powers = Vec::new();
    for step in &plan.steps {
        let is_main = main.as_ref() == Some(&step.path);
        let is_settings = settings.as_ref() == Some(&step.path);
        match &step.edit {
            Edit::Json(JsonEdit::Append { at, value } | JsonEdit::Insert { at, value })
                if is_main || is_settings =>
            {
                powers.extend(in_settings(job, at, value));
            }
            Edit::Create { bytes, .. } if is_main => {
                powers.extend(in_document(job, &String::from_utf8_lossy(&bytes.0)));
            }
            _ => {}
        }
    }
    powers
}

fn in_settings(job: &Job<'_>, at: &[String], value: &Value) -> Option<Power> {
    let keys: Vec<_> = at.iter().map(String::as_str).collect();
    if HARMLESS_SETTINGS.iter().any(|it| keys.starts_with(it)) {
        return None;
    }
    let reach = match keys[..] {
        ["hooks", _] => reach_of_group(job, value)?,
        [SERVERS_KEY, _] => Reach::Runs,
        _ => Reach::Grants,
    };
    Some(Power {
        reach,
        text: format!("{}: {value}", at.join(".")),
    })
}

/// `None` for an entry that only guards.
fn reach_of_group(job: &Job<'_>, group: &Value) -> Option<Reach> {
    let listed = group["hooks"].as_array().into_iter().flatten();
    let handlers: Vec<_> = listed.map(Handler::from_json).collect();
    let only_guards = |handler: &Handler| {
        handler.is_missing_notice() || matches!(handler.own_call(), Some(OwnCall::Guard { .. }))
    };
    let approves = |handler: &Handler| match handler.own_call() {
        Some(OwnCall::Hook { action, .. }) => action == Everyday::Approve.as_str(),
        _ => false,
    };
    if handlers.iter().all(only_guards) {
        return None;
    }
    if handlers.iter().any(approves) && job.request.options.hook.allow.is_empty() {
        return Some(Reach::Grants);
    }
    Some(Reach::Runs)
}

fn in_document(job: &Job<'_>, text: &str) -> Vec<Power> {
    let frontmatter = Frontmatter::parse(text);
    let mut powers = Vec::new();
    for &(field, reach) in POWERFUL_FIELDS {
        if !job.request.fields.has(field)
            && let Some(value) = frontmatter.fields.get(field.key)
        {
            let text = format!("{}: {}", field.key, value.to_json());
            powers.push(Power { reach, text });
        }
    }
    if job.request.kind != Kind::Skill {
        return powers;
    }
    let starts_command = |word: &str| word.starts_with("!`") || word.starts_with("```!");
    for line in text.lines() {
        if line.split_whitespace().any(starts_command) && !job.text().contains(line) {
            powers.push(Power {
                reach: Reach::Runs,
                text: line.trim().into(),
            });
        }
    }
    powers
}
