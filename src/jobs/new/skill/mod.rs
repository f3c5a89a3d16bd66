//! Generating a skill.

mod files;

use super::fields::{
    AGENT, ALLOWED_TOOLS, ARGUMENT_HINT, ARGUMENTS, BACKGROUND, COMPATIBILITY, CONTEXT,
    DESCRIPTION, Fields, MODEL, NAME, PATHS, REFUSED_TOOLS, USER_INVOCABLE, USER_ONLY, WHEN_TO_USE,
};
use super::{Draft, GenerateError, Generator, Job, Question, prompts};
use crate::brief::{Cue, reach};
use crate::claude::facts::names;
use crate::claude::facts::{Kind, Tool};

pub(super) const GENERATOR: Generator = Generator { questions, write };

const COMPATIBILITY_CHARS: usize = 500;

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("What should Claude do? Type or paste the steps:"),
        job.ask_name(),
        job.ask_description(),
    ];
    questions.extend(files::ask_script(job));
    if job.request.options.prompts.shown.is_empty() {
        let ask = "Should only you be able to start this?";
        let only_you = Question::yes_no(USER_ONLY, ask, is_user_only(job));
        questions.push(only_you.help("Say yes if it deploys, publishes or sends anything"));
    }
    if !is_user_only(job) {
        questions.extend(prompts::questions(job));
    }
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn has_no_slash_command(job: &Job<'_>) -> bool {
    job.request.fields.switch(USER_INVOCABLE) == Some(false)
}

fn is_user_only(job: &Job<'_>) -> bool {
    let prompts = &job.request.options.prompts;
    let is_for_claude =
        !prompts.shown.is_empty() || !prompts.held_out.is_empty() || has_no_slash_command(job);
    let set = job.fields.switch(USER_ONLY);
    set.unwrap_or(job.brief.user_only && !is_for_claude)
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let user_only = is_user_only(job);
    refuse_unworkable(job, user_only)?;
    draft.brief.user_only = user_only;
    if !user_only {
        prompts::settle(job, draft)?;
    }
    let mut fields = job.fields.clone();
    if user_only && !fields.has(USER_ONLY) {
        draft.decide(
            "Only you can start it, because it deploys, publishes or sends.",
            format!("--{}=false", USER_ONLY.flag()),
        );
    }
    fields.set(NAME, job.name.as_str());
    fields.set(DESCRIPTION, draft.brief.description.as_str());
    fields.set(USER_ONLY, user_only);
    if let Some(shown) = prompts::shown(job) {
        let given = job.fields.text(WHEN_TO_USE).unwrap_or_default();
        fields.set(WHEN_TO_USE, format!("{given} {shown}").trim_start());
    }
    settle_fork(job, &mut fields, draft);
    settle_hint(job, &mut fields, draft);
    settle_bans(job, &mut fields, draft);
    warn_of_surprises(job, &fields, draft);

    files::add(job, &fields, draft)?;
    let prompts = &job.request.options.prompts;
    if !user_only {
        prompts::add_tests(job, draft)?;
    } else if !prompts.is_empty() {
        draft.warn(format!(
            "only you can start it, so its prompts are not tested; --{}=false lets Claude",
            USER_ONLY.flag()
        ));
    }
    if !has_no_slash_command(job) {
        let hint = fields.text(ARGUMENT_HINT).unwrap_or_default();
        let typed = format!("/{} {hint}", job.command_name());
        draft.then("In Claude Code, type", Some(typed.trim_end().to_owned()));
    }
    if !user_only && let Some(prompt) = prompts.shown.first() {
        draft.then("Or ask in your own words, such as", Some(prompt.clone()));
    }
    Ok(())
}

fn refuse_unworkable(job: &Job<'_>, user_only: bool) -> Result<(), GenerateError> {
    if job.name.as_str() == names::SYNCED_SKILLS {
        return Err(GenerateError::ReservedSkill {
            name: job.name.to_string(),
        });
    }
    if user_only && has_no_slash_command(job) {
        return Err(GenerateError::NobodyCanStart);
    }
    let compatibility = job.request.fields.text(COMPATIBILITY).unwrap_or_default();
    if compatibility.chars().count() > COMPATIBILITY_CHARS {
        return Err(GenerateError::TooLong {
            flag: COMPATIBILITY.flag(),
            limit: COMPATIBILITY_CHARS,
        });
    }
    Ok(())
}

fn settle_fork(job: &Job<'_>, fields: &mut Fields, draft: &mut Draft) {
    if !job.request.fields.has(CONTEXT)
        && let Some(field) = [AGENT, BACKGROUND].into_iter().find(|it| fields.has(it))
    {
        fields.set(CONTEXT, "fork");
        draft.decide(
            format!(
                "It runs in a subagent, since `{}` means nothing otherwise.",
                field.key
            ),
            format!("leave out --{}", field.flag()),
        );
    }
    if fields.has(CONTEXT) {
        if job.has(Cue::NeedsHistory) {
            draft.warn(
                "this work seems to need the conversation, and a fork sees none of it; leave out \
                 --context fork",
            );
        }
    } else if fields
        .get(MODEL)
        .is_some_and(|model| !MODEL.is_default(model))
    {
        draft.warn(
            "`model` changes the model for the rest of the turn; add --context fork to keep it \
             to this skill",
        );
    }
}

fn settle_hint(job: &Job<'_>, fields: &mut Fields, draft: &mut Draft) {
    if fields.has(ARGUMENT_HINT) {
        return;
    }
    let hint = if fields.has(ARGUMENTS) {
        format!("<{}>", fields.list(ARGUMENTS).join("> <"))
    } else if let Some(hint) = job.brief.argument_hint() {
        hint
    } else if job.text().contains("$ARGUMENTS") || fields.has(CONTEXT) {
        "[details]".to_owned()
    } else {
        return;
    };
    draft.decide(
        format!("It takes arguments, so autocomplete shows {hint}."),
        "--argument-hint",
    );
    fields.set(ARGUMENT_HINT, hint);
}

/// A ban in the body is only a request, so the client is told too.
fn settle_bans(job: &Job<'_>, fields: &mut Fields, draft: &mut Draft) {
    let Some(text) = job.request.text.as_ref().filter(|text| !text.is_file) else {
        return;
    };
    let commands = reach::banned_commands(&text.clauses().as_kind(Kind::Skill));
    if commands.is_empty() || fields.has(REFUSED_TOOLS) {
        return;
    }
    let rules: Vec<_> = commands
        .iter()
        .map(|it| format!("{}({it} *)", Tool::Bash))
        .collect();
    fields.set(REFUSED_TOOLS, rules.join(", "));
    draft.decide(
        format!(
            "While it runs, Claude Code refuses `{}`.",
            commands.join("` and `")
        ),
        format!("--{}", REFUSED_TOOLS.flag()),
    );
}

fn warn_of_surprises(job: &Job<'_>, fields: &Fields, draft: &mut Draft) {
    if names::BUILT_IN_COMMANDS.contains(&job.name.as_str()) {
        draft.warn(format!(
            "Claude Code has its own /{}, which this skill may take over; another name avoids that",
            job.name
        ));
    }
    if fields.has(PATHS) {
        draft.warn(
            "`paths` hides the skill, even as a slash command, until a matching file is read or \
             written",
        );
    }
    if fields.has(ALLOWED_TOOLS) {
        draft.warn(
            "`allowed-tools` lets these tools run without asking and restricts nothing; \
             --disallowed-tools restricts",
        );
    }
}
