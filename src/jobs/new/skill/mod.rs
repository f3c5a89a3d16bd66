//! Generating a skill.

mod files;

use super::{Draft, GenerateError, Generator, Job, Question, describe, prompts};
use crate::brief::Cue;
use crate::claude::facts::names;
use crate::jobs::blueprints::Values;

pub(super) const GENERATOR: Generator = Generator { questions, write };

const USER_ONLY: &str = "disable-model-invocation";
const COMPATIBILITY_CHARS: usize = 500;

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("What should Claude do? Type or paste the steps:"),
        job.ask_name(),
        job.ask_description(),
    ];
    questions.extend(files::ask_script(job));
    if !job.request.answers.has("trigger") {
        let only_you = Question::yes_no(
            USER_ONLY,
            "Should only you be able to start this?",
            is_user_only(job),
        );
        questions.push(only_you.help("Say yes if it commits, deploys or sends anything"));
    }
    if !is_user_only(job) {
        questions.extend(prompts::questions(job));
    }
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn is_user_only(job: &Job<'_>) -> bool {
    let answers = &job.request.answers;
    let is_for_claude = answers.has("trigger")
        || answers.has("test-only")
        || answers.switch("user-invocable") == Some(false);
    let set = job
        .fields()
        .get(USER_ONLY)
        .and_then(|value| value.as_bool());
    set.unwrap_or(job.has(Cue::SideEffects) && !is_for_claude)
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let (name, description, user_only) = (
        job.name.as_str(),
        describe::description(job),
        is_user_only(job),
    );
    if name == names::SYNCED_SKILLS {
        return Err(GenerateError::Unworkable(format!(
            "Claude Code keeps the skill folder `{name}` for itself; choose another name"
        )));
    }
    if user_only && job.request.answers.switch("user-invocable") == Some(false) {
        return Err(GenerateError::Unworkable(format!(
            "nobody could start a skill with both --{USER_ONLY} and --user-invocable=false"
        )));
    }
    if job
        .request
        .answers
        .last("compatibility")
        .is_some_and(|text| text.chars().count() > COMPATIBILITY_CHARS)
    {
        return Err(GenerateError::Unworkable(format!(
            "--compatibility takes up to {COMPATIBILITY_CHARS} characters"
        )));
    }
    let mut fields = job.fields();
    if user_only && !fields.contains_key(USER_ONLY) {
        draft.decide(
            "Only you can start it, because its steps commit, tag, deploy, publish or send.",
            format!("--{USER_ONLY}=false"),
        );
    }
    fields.insert("name".into(), name.into());
    fields.insert("description".into(), description.as_str().into());
    fields.insert(USER_ONLY.into(), user_only.into());
    if let Some(shown) = prompts::shown(job) {
        let given = fields
            .get("when_to_use")
            .and_then(|given| given.as_str())
            .unwrap_or_default();
        fields.insert(
            "when_to_use".into(),
            format!("{given} {shown}").trim_start().into(),
        );
    }
    settle_fork(job, &mut fields, draft);
    settle_hint(job, &mut fields, draft);
    warn_of_surprises(job, &fields, draft);

    files::add(job, &fields, draft)?;
    if !user_only {
        prompts::add_tests(job, &description, draft)?;
    } else if prompts::are_given(job) {
        draft.warn(format!(
            "only you can start it, so its prompts are not tested; --{USER_ONLY}=false lets Claude"
        ));
    }
    if job.request.answers.switch("user-invocable") != Some(false) {
        let hint = fields
            .get("argument-hint")
            .and_then(|hint| hint.as_str())
            .unwrap_or_default();
        draft.then(
            "In Claude Code, type",
            Some(
                format!("/{} {hint}", job.command_name())
                    .trim_end()
                    .to_owned(),
            ),
        );
    }
    if let Some(prompt) = job
        .request
        .answers
        .all("trigger")
        .first()
        .filter(|_| !user_only)
    {
        draft.then("Or ask in your own words, such as", Some(prompt.clone()));
    }
    Ok(())
}

fn settle_fork(job: &Job<'_>, fields: &mut Values, draft: &mut Draft) {
    if let Some(key) = ["agent", "background"]
        .into_iter()
        .find(|key| fields.contains_key(*key) && !job.request.answers.has("context"))
    {
        fields.insert("context".into(), "fork".into());
        draft.decide(
            format!("It runs in a subagent, since `{key}` means nothing otherwise."),
            format!("leave out --{key}"),
        );
    }
    if fields.contains_key("context") {
        if job.has(Cue::NeedsHistory) {
            draft
                .warn("this work seems to need the conversation, and a fork sees none of it; leave out --context fork");
        }
    } else if fields.get("model").is_some_and(|model| model != "inherit") {
        draft.warn("`model` changes the model for the rest of the turn; add --context fork to keep it to this skill");
    }
}

fn settle_hint(job: &Job<'_>, fields: &mut Values, draft: &mut Draft) {
    let names = fields
        .get("arguments")
        .and_then(|names| names.as_array())
        .into_iter()
        .flatten()
        .filter_map(|name| name.as_str());
    let named = names
        .map(|name| format!("<{name}>"))
        .reduce(|hint, next| format!("{hint} {next}"));
    let takes_any = job.text().contains("$ARGUMENTS") || fields.contains_key("context");
    if let Some(hint) = named
        .or(takes_any.then(|| "[details]".to_owned()))
        .filter(|_| !fields.contains_key("argument-hint"))
    {
        draft.decide(
            format!("It takes arguments, so autocomplete shows {hint}."),
            "--argument-hint",
        );
        fields.insert("argument-hint".into(), hint.into());
    }
}

fn warn_of_surprises(job: &Job<'_>, fields: &Values, draft: &mut Draft) {
    if names::BUILT_IN_COMMANDS.contains(&job.name.as_str()) {
        draft.warn(format!(
            "Claude Code has its own /{}, which this skill may take over; another name avoids that",
            job.name
        ));
    }
    if fields.contains_key("paths") {
        draft.warn("`paths` hides the skill, even as a slash command, until a matching file is read or written");
    }
    if fields.contains_key("allowed-tools") {
        draft.warn(
            "`allowed-tools` lets these tools run without asking and restricts nothing; --disallowed-tools restricts",
        );
    }
}
