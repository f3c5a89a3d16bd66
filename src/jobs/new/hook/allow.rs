//! Approving named commands. A text alone never grants anything: it takes `--allow`, or an answer in the interview.

use super::{Parts, Recipe, guard, is_in_plugin, own_handler};
use crate::brief::{self, Slots, Stance};
use crate::claude::client::calls;
use crate::claude::client::hook_io::{Decision, ToolCall};
use crate::claude::facts::Scope;
use crate::claude::facts::field::Type;
use crate::jobs::blueprints::Blueprint;
use crate::jobs::new::{Draft, GenerateError, Job, Question, Request};
use crate::jobs::test::hook::file::{Case, Expect};
use crate::program::shell;

pub(super) const RECIPE: Recipe = Recipe {
    words,
    questions,
    takes,
    parts,
};

fn words(request: &Request, slots: &Slots, blueprint: &Blueprint) -> String {
    format!(
        "{} allow {}",
        (guard::RECIPE.words)(request, slots, blueprint),
        request.answers.all("allow").join(" ")
    )
}

fn has_bans(job: &Job<'_>) -> bool {
    !guard::bans(job.request, &job.slots).is_empty()
}

fn takes(job: &Job<'_>, flag: &str) -> bool {
    flag == "allow" || (has_bans(job) && (guard::RECIPE.takes)(job, flag))
}

/// The commands that the text would like approved.
fn wished(slots: &Slots) -> Vec<&str> {
    let wishes = slots
        .policies
        .iter()
        .filter(|it| (it.stance, it.action) == (Stance::Allow, brief::Action::Run));
    wishes
        .flat_map(|wish| &wish.targets)
        .map(String::as_str)
        .collect()
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let ask = "Which commands may Claude run without asking?";
    let question = Question::line("allow", ask, wished(&job.slots).join("; "), Type::Strings);
    vec![
        question
            .help("With any arguments; separate several with `;`")
            .required(),
    ]
}

fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    if has_bans(job) {
        return (guard::RECIPE.parts)(job, draft);
    }
    if job.slots.moment.is_some() && job.slots.stance != Some(Stance::Allow) {
        return Err(GenerateError::Unworkable(
            "the text and --allow are two hooks; give them one at a time".into(),
        ));
    }
    let mut parts = Parts::default();
    add(job, draft, &mut parts)?;
    Ok(parts)
}

/// Adds what `--allow` grants.
pub(super) fn add(
    job: &Job<'_>,
    draft: &mut Draft,
    parts: &mut Parts,
) -> Result<(), GenerateError> {
    let given = job.request.answers.all("allow");
    if given.is_empty() {
        for command in wished(&job.slots) {
            draft.warn(format!(
                "`{command}` is not approved by this; granting a permission takes --allow"
            ));
        }
        return Ok(());
    }
    let mut patterns = Vec::new();
    for line in given {
        patterns.extend(patterns_of(line)?);
    }
    for pattern in &patterns {
        let command = pattern.trim_end_matches(" *").replace('*', "example");
        refuse_if_overruled(job, parts, &command)?;
        let chained = Case::bash(&format!("{command} && ./another-command"), Expect::Silent);
        let unapproved = Case {
            expect: vec![Expect::Silent, Expect::Ask, Expect::Block],
            ..chained
        };
        parts
            .cases
            .extend([Case::bash(&command, Expect::Approve), unapproved]);
    }
    if is_in_plugin(job) {
        let named = patterns.iter().flat_map(|pattern| ["--command", pattern]);
        let args = ["hook", "approve", "--name", job.name.as_str()]
            .into_iter()
            .chain(named)
            .map(str::to_owned);
        let mut handler = own_handler(job, "PreToolUse", args.collect());
        handler.remove("onFailure");
        parts.add_handler("PreToolUse", "Bash", handler);
        return Ok(());
    }
    parts.rules.extend(
        patterns
            .iter()
            .map(|pattern| (Decision::Allow, format!("Bash({pattern})"))),
    );
    if job.scope == Scope::Project {
        draft.then(
            "Claude Code honours a project's allow rules once you have trusted its folder.",
            None,
        );
    }
    Ok(())
}

/// A rule sees one command at a time, so a line gives a pattern for each of its commands.
fn patterns_of(line: &str) -> Result<Vec<String>, GenerateError> {
    let inner = line
        .trim()
        .strip_prefix("Bash(")
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or(line);
    let script = shell::parse(inner).unwrap_or_default();
    let typed = script.simple_commands().into_iter().map(|command| {
        let typed = command
            .words
            .iter()
            .map(|word| word.source.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        let start = typed.trim_end_matches(":*").trim_end_matches(" *");
        (!start.is_empty() && !start.starts_with('*')).then(|| format!("{start} *"))
    });
    typed
        .collect::<Option<Vec<_>>>()
        .filter(|patterns| !patterns.is_empty())
        .ok_or_else(|| {
            GenerateError::Unworkable(format!(
                "--allow takes a command such as `go vet`, and {line:?} is none"
            ))
        })
}

/// No grant beats a deny or ask rule, however much narrower it is.
fn refuse_if_overruled(job: &Job<'_>, parts: &Parts, command: &str) -> Result<(), GenerateError> {
    let input = Case::bash(command, Expect::Approve).input;
    let existing = calls::deciding_rule(
        job.setup,
        ToolCall {
            name: "Bash",
            input: &input,
        },
    );
    let rules = existing.iter().map(|entry| (entry.decision, entry.text));
    let mut rules = rules.chain(
        parts
            .rules
            .iter()
            .map(|(decision, rule)| (*decision, rule.as_str())),
    );
    let overrules = |(decision, text): &(Decision, &str)| {
        let rule = crate::claude::client::permissions::Rule::parse(text);
        *decision != Decision::Allow
            && rule.is_ok_and(|rule| rule.names_tool("Bash") && rule.covers_command(command))
    };
    rules.find(overrules).map_or(Ok(()), |(_, rule)| {
        Err(GenerateError::Unworkable(format!(
            "the rule `{rule}` would overrule --allow for `{command}`; a guard takes --except for such a command"
        )))
    })
}
