//! What the generators give a blueprint, and what someone else's blueprint would let Claude do.

use serde_json::Value;

use super::{Job, options};
use crate::change::plan::{Edit, Plan, Step};
use crate::claude::facts::Kind;
use crate::format::frontmatter::Frontmatter;
use crate::format::json::JsonEdit;
use crate::jobs::blueprints::{Blueprint, BlueprintError};
use crate::runtime::hook::MISSING_NOTICE;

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

/// Frontmatter fields that do more than instruct, each with its flag.
pub(super) const POWERFUL_FIELDS: &[(&str, &str, Reach)] = &[
    ("allowed-tools", "allowed-tools", Reach::Grants),
    ("permissionMode", "permission-mode", Reach::Grants),
    ("hooks", "hooks", Reach::Runs),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It starts a program, or connects to a server.
    Runs,
    /// It lets Claude do something unasked, or changes a setting that might.
    Grants,
}

/// Something in a draft that a person should see before it is written, since they didn't ask for it themselves.
#[derive(Clone, Debug)]
pub struct Power {
    pub reach: Reach,
    pub text: String,
}

/// Whether its generator knows it by its name, so that a copy under another would not do the same.
pub fn is_known_by_name(blueprint: &Blueprint) -> bool {
    matches!(
        (blueprint.kind, blueprint.name.as_str()),
        (Kind::Hook, "guard" | "allow") | (Kind::Skill, "script")
    )
}

/// Finds the faults that rendering would pass over.
pub fn verify(blueprint: &Blueprint) -> Result<(), BlueprintError> {
    let of_kind: &[&str] = match blueprint.kind {
        Kind::Skill => &[
            "has_heading",
            "has_arguments",
            "material",
            "topics",
            "run_script",
        ],
        Kind::Rule => &["has_heading"],
        Kind::Hook => &["sample"],
        _ => &[],
    };
    let names = ["name", "title", "text"]
        .iter()
        .chain(of_kind)
        .map(ToString::to_string);
    blueprint.verify(names.chain(options::flags(blueprint.kind).map(|field| field.flag())))
}

/// Read from the plan rather than the manifest, so that it makes no difference how a blueprint brings one about.
pub(super) fn powers(job: &Job<'_>, plan: &Plan) -> Vec<Power> {
    let (main, settings) = (
        job.file().ok(),
        job.setup.places.settings_file(job.scope).ok(),
    );
    let of_step = |step: &Step| {
        let is_at = |file: &Option<_>| file.as_ref() == Some(&step.path);
        match &step.edit {
            Edit::Json(JsonEdit::Append { at, value } | JsonEdit::Insert { at, value })
                if is_at(&main) || is_at(&settings) =>
            {
                Vec::from_iter(in_settings(job, at, value))
            }
            Edit::Create { bytes, .. } if is_at(&main) => {
                in_document(job, &String::from_utf8_lossy(&bytes.0))
            }
            _ => Vec::new(),
        }
    };
    plan.steps.iter().flat_map(of_step).collect()
}

fn in_settings(job: &Job<'_>, at: &[String], value: &Value) -> Option<Power> {
    let keys: Vec<_> = at.iter().map(String::as_str).collect();
    let handlers = || value["hooks"].as_array().into_iter().flatten();
    let calls = |handler: &Value, index: usize, word: &str| {
        handler["command"] == "claudegen" && handler["args"][index] == word
    };
    let reach = match keys[..] {
        _ if HARMLESS_SETTINGS
            .iter()
            .any(|harmless| keys.starts_with(harmless)) =>
        {
            return None;
        }
        ["hooks", _]
            if handlers().all(|it| calls(it, 0, "guard") || it["command"] == MISSING_NOTICE) =>
        {
            return None;
        }
        ["hooks", _]
            if handlers().any(|it| calls(it, 1, "approve"))
                && !job.request.answers.has("allow") =>
        {
            Reach::Grants
        }
        ["hooks" | "mcpServers", _] => Reach::Runs,
        _ => Reach::Grants,
    };
    Some(Power {
        reach,
        text: format!("{}: {value}", at.join(".")),
    })
}

fn in_document(job: &Job<'_>, text: &str) -> Vec<Power> {
    let frontmatter = Frontmatter::parse(text);
    let unasked = POWERFUL_FIELDS
        .iter()
        .filter(|(_, flag, _)| !job.request.answers.has(flag));
    let fields = unasked.filter_map(|(key, _, reach)| {
        Some(Power {
            reach: *reach,
            text: format!("{key}: {}", frontmatter.fields.get(key)?.to_json()),
        })
    });
    let is_inline_command = |line: &&str| {
        let starts_one = |word: &str| word.starts_with("!`") || word.starts_with("```!");
        job.request.kind == Kind::Skill
            && line.split_whitespace().any(starts_one)
            && !job.text().contains(line)
    };
    let commands = text.lines().filter(is_inline_command);
    fields
        .chain(commands.map(|line| Power {
            reach: Reach::Runs,
            text: line.trim().into(),
        }))
        .collect()
}
