//! The hooks that call `claudegen hook ACTION`. A manifest says which, on what and with what.

use serde::Deserialize;

use super::gate;
use super::reading::Reading;
use super::work::Work;
use super::{HookError, Parts, explain_strictness, is_own_field, is_strict, own_handler, samples};
use crate::claude::facts::Event;
use crate::claude::handler::MatcherGroup;
use crate::jobs::blueprints::{Blueprint, BlueprintError, Everyday, Input, Values};
use crate::jobs::new::fields::{COMMAND, TIMEOUT};
use crate::jobs::new::{Draft, Flag, GenerateError, Job, Opt, Question};
use crate::jobs::test::hook::file::Case;
use crate::language::phrases::Phrases;
use crate::program::shell;
use crate::runtime::hook::Placeholder;
use crate::survey::Survey;

/// Seconds by which the client's timeout follows the command's, so that an overrun is reported.
pub const GRACE: u64 = 10;

fn flag_of(input: Input) -> Flag {
    match input {
        Input::Run => Opt::Run.into(),
        Input::Before => Opt::Before.into(),
        Input::Paths => Opt::Paths.into(),
        Input::File => Opt::File.into(),
        Input::Say => Opt::Say.into(),
        Input::Command => COMMAND.into(),
        Input::Timeout => TIMEOUT.into(),
    }
}

fn reading<'a>(job: &'a Job<'_>, action: Everyday) -> Reading<'a> {
    Reading {
        request: job.request,
        slots: &job.slots,
        action,
        section: &job.blueprint.manifest.hook,
    }
}

/// The words that name the hook.
pub(super) fn words(reading: &Reading<'_>, blueprint: &str) -> String {
    let said = |input| {
        if reading.section.has(input) {
            reading.given(input).join(" ").to_lowercase()
        } else {
            String::new()
        }
    };
    let mut run = said(Input::Run);
    for placeholder in Placeholder::ALL {
        run = run.replace(placeholder.text(), "");
    }
    if run.is_empty() {
        let chores: Vec<_> = reading
            .chores()
            .open()
            .into_iter()
            .map(Phrases::name)
            .collect();
        run = chores.join(" ");
    }
    let before = said(Input::Before);
    match reading.action {
        _ if !before.is_empty() => format!("{run} before {before}"),
        Everyday::OnEdit | Everyday::BeforeStop => format!("{run} {blueprint}"),
        _ => format!(
            "{blueprint} {run} {} {}",
            said(Input::File),
            said(Input::Say)
        ),
    }
}

pub(super) fn takes(job: &Job<'_>, action: Everyday, flag: Flag) -> bool {
    let section = &job.blueprint.manifest.hook;
    section.inputs().any(|(input, _)| flag_of(input) == flag)
        || (flag == COMMAND.into() && section.has(Input::Run))
        || (flag == Opt::WholeProject.into() && action == Everyday::OnEdit)
        || is_own_field(flag)
}

/// Whether the text turns down the very work that the hook would do.
pub(super) fn is_declined(job: &Job<'_>, action: Everyday) -> bool {
    let is_chosen_by_text = job.request.blueprint.is_none();
    is_chosen_by_text && (job.slots.is_declined || reading(job, action).turns_all_down())
}

/// The command lines that the hook runs, once they have passed the gate.
fn admitted(job: &Job<'_>, reading: &Reading<'_>) -> Result<Vec<String>, HookError> {
    if !reading.section.has(Input::Run) {
        return Ok(Vec::new());
    }
    let survey = Survey::of(job.setup);
    let names = reading.section.events.keys();
    let events: Vec<_> = names.filter_map(|name| Event::find(name)).collect();
    let moment = gate::moment(reading.action, &events, &reading.given(Input::Before));
    let proposal = reading.proposal(&survey)?;
    proposal.admit(&moment, &survey).map_err(HookError::Held)
}

pub(super) fn questions(job: &Job<'_>, action: Everyday) -> Vec<Question> {
    let reading = reading(job, action);
    let run = match admitted(job, &reading) {
        Ok(run) => run,
        Err(HookError::Held(held)) => return vec![held.question()],
        Err(error) => {
            let ask = "Which command line does all of it?";
            return vec![Question::line(Opt::Run, ask, "").help(&error.to_string())];
        }
    };
    let mut questions = Vec::new();
    for (input, ask) in reading.section.inputs() {
        let filled = reading.values(input, &run);
        let fits_a_line = filled.len() <= 1 || (input == Input::Paths && run.len() <= 1);
        if fits_a_line && reading.typed(input).is_empty() {
            let mut question = Question::line(flag_of(input), ask, filled.join(", "));
            question.required = filled.is_empty() && reading.section.needs.contains_key(&input);
            questions.push(question);
        }
    }
    questions
}

pub(super) fn parts(
    job: &Job<'_>,
    action: Everyday,
    draft: &mut Draft,
) -> Result<Parts, GenerateError> {
    let reading = reading(job, action);
    let run = admitted(job, &reading)?;
    for command in Work::commands(&job.slots).turned_down() {
        if reading.given(Input::Say).is_empty() && !run.contains(&command) {
            draft.warn(format!(
                "this hook neither runs nor stops `{command}`; a ban needs a hook of its own, \
                 with --no-run"
            ));
        }
    }
    if action != Everyday::OnEdit || run.len() < 2 {
        return parts_running(&run, &reading, job, draft);
    }
    let mut parts = Parts::default();
    for line in run {
        let more = parts_running(&[line], &reading, job, draft)?;
        parts.groups.extend(more.groups);
        parts.cases.extend(more.cases);
    }
    Ok(parts)
}

/// One handler for each of the blueprint's events, and its tests.
fn parts_running(
    run: &[String],
    reading: &Reading<'_>,
    job: &Job<'_>,
    draft: &mut Draft,
) -> Result<Parts, GenerateError> {
    let action = reading.action;
    let mut flags = Vec::new();
    let mut values = job.values.clone();
    values.insert("sample".into(), "example.txt".into());
    for (input, _) in reading.section.inputs() {
        let given = reading.values(input, run);
        let Some(first) = given.first() else { continue };
        vet(job, input, &given, draft)?;
        if given != job.request.typed(flag_of(input)) {
            tell_choice(input, &given, draft);
        }
        if input == Input::Paths {
            values.insert("sample".into(), samples::path(first).into());
        }
        let name = flag_of(input).name();
        values.insert(name.clone(), first.as_str().into());
        for value in given {
            flags.extend([format!("--{name}"), value]);
        }
    }
    if action == Everyday::Context && flags.is_empty() {
        return Err(HookError::NothingToTell.into());
    }
    let mut seconds = None;
    if !run.is_empty()
        && let Some(timeout) = job.values.get(TIMEOUT.key)
    {
        seconds = timeout.as_u64();
        flags.extend(["--timeout".to_owned(), timeout.to_string()]);
    }
    let start = ["hook", action.as_str(), "--name", job.name.as_str()].map(str::to_owned);
    let arguments = [start.to_vec(), flags].concat();

    let mut parts = Parts {
        cases: cases(&job.blueprint, &values)?,
        ..Parts::default()
    };
    for (event, matcher) in &reading.section.events {
        let event = event.parse().map_err(HookError::UnknownEvent)?;
        let mut handler = own_handler(job, event, &arguments);
        if let Some(seconds) = seconds {
            handler = handler.with_timeout(seconds.saturating_add(GRACE));
        }
        parts
            .groups
            .push(MatcherGroup::new(event, matcher, handler));
    }
    if parts
        .groups
        .iter()
        .any(|group| group.event == Event::PreToolUse)
    {
        explain_strictness(job, draft);
    } else if is_strict(job) {
        let blueprint = job.blueprint.name.clone();
        return Err(HookError::StopsNoCall { blueprint }.into());
    }
    Ok(parts)
}

/// Refuses a command that no shell would take, and warns of a file that isn't there.
fn vet(job: &Job<'_>, input: Input, values: &[String], draft: &mut Draft) -> Result<(), HookError> {
    for value in values {
        let flag = flag_of(input).name();
        match input {
            Input::Run | Input::Before => match shell::parse(value) {
                Ok(script) if script.steps.is_empty() => {
                    return Err(HookError::EmptyCommand { flag });
                }
                Ok(_) => {}
                Err(source) => {
                    let command = value.clone();
                    return Err(HookError::BadCommand {
                        flag,
                        command,
                        source,
                    });
                }
            },
            Input::File if !job.setup.files.exists(&job.setup.places.root.join(value)) => {
                draft.warn(format!(
                    "there is no {value} here; Claude is shown it once there is"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Tells the person of values that they didn't type as they stand.
fn tell_choice(input: Input, values: &[String], draft: &mut Draft) {
    let (lead, reverse) = match input {
        Input::Run if Placeholder::is_in(&values.concat()) => {
            ("On the edited file it runs", "--run or --whole-project")
        }
        Input::Run => ("It runs", "--run"),
        Input::Before => ("It holds back", "--before"),
        Input::Paths => ("It covers", "--paths"),
        Input::File => ("Claude is shown", "--file"),
        Input::Say => ("Claude is told", "--say"),
        Input::Command | Input::Timeout => return,
    };
    draft.decide(format!("{lead} `{}`.", values.join("`, `")), reverse);
}

/// The cases in a blueprint's manifest.
pub(super) fn cases(blueprint: &Blueprint, values: &Values) -> Result<Vec<Case>, BlueprintError> {
    let shapes = blueprint.manifest.hook.tests.iter();
    let filled = shapes.filter_map(|shape| shape.fill(values));
    let cases: Result<_, _> = filled.map(Case::deserialize).collect();
    cases.map_err(|error| blueprint.fault("tests", error.to_string()))
}
