//! The hooks that run through `claudegen hook ACTION`. Their manifests say which action, on what and with what.

use serde::Deserialize;
use serde_json::Value;

use super::reading::Reading;
use super::{OWN_FIELDS, Parts, Recipe, explain_strictness, is_strict, own_handler, samples};
use crate::brief::Slots;
use crate::claude::facts::field::Type;
use crate::jobs::blueprints::{Blueprint, BlueprintError, Values};
use crate::jobs::new::{Draft, GenerateError, Job, Question, Request};
use crate::jobs::test::hook::file::Case;
use crate::program::shell;
use crate::runtime::hook::FILE_PLACEHOLDER;

pub(super) const RECIPE: Recipe = Recipe {
    words,
    questions,
    takes,
    parts,
};

/// Seconds by which the client's timeout is put after the command's, so that an overrun is reported and not dropped.
const GRACE: u64 = 10;

/// The keys of the action's flags, and for each the question that asks for it.
fn inputs(blueprint: &Blueprint) -> impl Iterator<Item = (&String, &String)> {
    blueprint
        .manifest
        .hook
        .needs
        .iter()
        .chain(&blueprint.manifest.hook.takes)
}

fn words(request: &Request, slots: &Slots, blueprint: &Blueprint) -> String {
    let said = Reading::of(request, slots, blueprint);
    let [run, before, file, say] = ["run", "before", "file", "say"].map(|key| {
        let is_taken = inputs(blueprint).any(|(known, _)| known == key);
        if is_taken {
            said.given(key).join(" ").to_lowercase()
        } else {
            String::new()
        }
    });
    let run = Some(run.replace(FILE_PLACEHOLDER, ""))
        .filter(|run| !run.is_empty())
        .unwrap_or(said.chores.join(" "));
    match blueprint.name.as_str() {
        _ if !before.is_empty() => format!("{run} before {before}"),
        name @ ("on-edit" | "before-stop") => format!("{run} {name}"),
        name => format!("{name} {run} {file} {say}"),
    }
}

fn takes(job: &Job<'_>, flag: &str) -> bool {
    let key = if flag == "command" { "run" } else { flag };
    let is_on_edit = job.blueprint.manifest.hook.action.as_deref() == Some("on-edit");
    inputs(&job.blueprint).any(|(known, _)| known == key)
        || (is_on_edit && flag == "whole-project")
        || OWN_FIELDS.contains(&flag)
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let reading = Reading::of(job.request, &job.slots, &job.blueprint);
    let ask = |(key, ask): (&String, &String)| {
        let filled = reading.values(key, job.setup);
        let required = filled.is_empty() && job.blueprint.manifest.hook.needs.contains_key(key);
        let question = match (key.as_str(), &filled[..]) {
            ("run", _) if job.request.answers.has("command") => return None,
            ("paths", _) => Question::line(key, ask, filled.join(", "), Type::Globs),
            (_, [] | [_]) => Question::line(key, ask, filled.concat(), Type::Strings),
            _ => return None,
        };
        Some(if required {
            question.required()
        } else {
            question
        })
    };
    inputs(&job.blueprint).filter_map(ask).collect()
}

fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    let (section, reading) = (
        &job.blueprint.manifest.hook,
        Reading::of(job.request, &job.slots, &job.blueprint),
    );
    let action = section.action.as_deref().unwrap_or_default();
    let mut args = ["hook", action, "--name", job.name.as_str()]
        .map(str::to_owned)
        .to_vec();
    let mut values = job.values.clone();
    let start = args.len();
    for (key, _) in inputs(&job.blueprint) {
        let given = reading.values(key, job.setup);
        if matches!(key.as_str(), "run" | "before") {
            given
                .iter()
                .try_for_each(|command| check_command(key, command))?;
        }
        for file in given.iter().filter(|file| {
            key == "file" && !job.setup.files.exists(&job.setup.places.root.join(file))
        }) {
            draft.warn(format!(
                "there is no {file} here; Claude is shown it once there is"
            ));
        }
        if !given.is_empty() && given != job.request.answers.all(key) {
            draft.choices.extend(reading.choice(key, &given));
        }
        values.extend(
            given
                .first()
                .map(|first| (key.clone(), first.as_str().into())),
        );
        args.extend(
            given
                .into_iter()
                .flat_map(|value| [format!("--{key}"), value]),
        );
    }
    if action == "context" && args.len() == start {
        return Err(GenerateError::Unworkable(
            "there is nothing to tell Claude; give --say, --file or --run".into(),
        ));
    }
    let seconds = job
        .values
        .get("timeout")
        .and_then(Value::as_u64)
        .filter(|_| values.contains_key("run"));
    args.extend(
        seconds
            .into_iter()
            .flat_map(|seconds| ["--timeout".to_owned(), seconds.to_string()]),
    );
    let mut parts = Parts::default();
    for (event, matcher) in &section.events {
        let mut handler = own_handler(job, event, args.clone());
        handler.extend(
            seconds.map(|seconds| ("timeout".to_owned(), seconds.saturating_add(GRACE).into())),
        );
        parts.add_handler(event, matcher, handler);
    }
    if section.events.contains_key("PreToolUse") {
        explain_strictness(job, draft);
    } else if is_strict(job) {
        return Err(GenerateError::Unworkable(format!(
            "a `{}` hook stops no call, so it can't fail closed",
            job.blueprint.name
        )));
    }
    let sample = values
        .get("paths")
        .and_then(Value::as_str)
        .map_or_else(|| "example.txt".to_owned(), samples::path);
    values.insert("sample".into(), sample.into());
    parts.cases = cases(&job.blueprint, &values)?;
    Ok(parts)
}

fn check_command(key: &str, command: &str) -> Result<(), GenerateError> {
    match shell::parse(command) {
        Ok(script) if !script.steps.is_empty() => Ok(()),
        Ok(_) => Err(GenerateError::Unworkable(format!("--{key} is empty"))),
        Err(error) => Err(GenerateError::Unworkable(format!(
            "--{key} `{command}` can't be run: {error}"
        ))),
    }
}

/// The cases in a blueprint's manifest.
pub(super) fn cases(blueprint: &Blueprint, values: &Values) -> Result<Vec<Case>, BlueprintError> {
    let filled = blueprint
        .manifest
        .hook
        .tests
        .iter()
        .filter_map(|shape| shape.fill(values));
    filled
        .map(|case| {
            Case::deserialize(case).map_err(|error| blueprint.fault("tests", error.to_string()))
        })
        .collect()
}
