//! Approving named commands.
//!
//! A text alone never grants anything: it takes `--allow`, or an answer in the interview.

use super::{HookError, Parts, guard, lenient_handler};
use crate::brief::{self, Slots, Stance};
use crate::claude::client::calls;
use crate::claude::client::hook_io::{Decision, ToolCall};
use crate::claude::client::permissions::Rule;
use crate::claude::facts::{Event, Scope, Tool};
use crate::claude::handler::MatcherGroup;
use crate::jobs::blueprints::Everyday;
use crate::jobs::new::{Draft, Flag, GenerateError, Job, Opt, Question, Request};
use crate::jobs::test::hook::file::{Case, Expect};
use crate::program::shell;
use crate::runtime::guard::Ban;

const BASH: &str = Tool::Bash.name();

pub(super) fn words(request: &Request, bans: &[Ban]) -> String {
    let allowed = request.options.hook.allow.join(" ");
    format!("{} allow {allowed}", guard::words(bans))
}

pub(super) fn takes(job: &Job<'_>, flag: Flag) -> bool {
    flag == Opt::Allow.into() || (!job.bans.is_empty() && guard::takes(flag))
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

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    let ask = "Which commands may Claude run without asking?";
    let question = Question::line(Opt::Allow, ask, wished(&job.slots).join("; "));
    vec![
        question
            .help("With any arguments; separate several with `;`")
            .required(),
    ]
}

pub(super) fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    if !job.bans.is_empty() {
        return guard::parts(job, draft);
    }
    if job.slots.moment.is_some() && job.slots.stance != Some(Stance::Allow) {
        return Err(HookError::TextBesideAllow.into());
    }
    let mut parts = Parts::default();
    add(job, draft, &mut parts)?;
    Ok(parts)
}

/// Adds what `--allow` grants.
pub(super) fn add(job: &Job<'_>, draft: &mut Draft, parts: &mut Parts) -> Result<(), HookError> {
    let given = &job.request.options.hook.allow;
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
    if job.is_in_plugin() {
        let start = [
            "hook",
            Everyday::Approve.as_str(),
            "--name",
            job.name.as_str(),
        ];
        let mut arguments = start.map(str::to_owned).to_vec();
        for pattern in patterns {
            arguments.extend(["--command".to_owned(), pattern]);
        }
        let handler = lenient_handler(job, &arguments);
        parts
            .groups
            .push(MatcherGroup::new(Event::PreToolUse, BASH, handler));
        return Ok(());
    }
    parts.rules.extend(
        patterns
            .iter()
            .map(|pattern| (Decision::Allow, format!("{BASH}({pattern})"))),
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
fn patterns_of(line: &str) -> Result<Vec<String>, HookError> {
    let inner = line
        .trim()
        .strip_prefix(BASH)
        .and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'))
        .unwrap_or(line);
    let script = shell::parse(inner).unwrap_or_default();
    let no_command = || HookError::NothingToAllow {
        typed: line.to_owned(),
    };
    let mut patterns = Vec::new();
    for command in script.simple_commands() {
        let words: Vec<_> = command.words.iter().map(|word| &*word.source).collect();
        let typed = words.join(" ");
        let start = typed.trim_end_matches(":*").trim_end_matches(" *");
        if start.is_empty() || start.starts_with('*') {
            return Err(no_command());
        }
        patterns.push(format!("{start} *"));
    }
    if patterns.is_empty() {
        return Err(no_command());
    }
    Ok(patterns)
}

/// No grant beats a deny or ask rule, however much narrower it is.
fn refuse_if_overruled(job: &Job<'_>, parts: &Parts, command: &str) -> Result<(), HookError> {
    let input = Case::bash(command, Expect::Approve).input;
    let existing = calls::deciding_rule(
        job.setup,
        ToolCall {
            name: BASH,
            input: &input,
        },
    );
    let existing = existing.iter().map(|entry| (entry.decision, entry.text));
    let planned = parts
        .rules
        .iter()
        .map(|(decision, rule)| (*decision, rule.as_str()));
    for (decision, text) in existing.chain(planned) {
        let covers = |rule: Rule<'_>| rule.names_tool(BASH) && rule.covers_command(command);
        if decision != Decision::Allow && Rule::parse(text).is_ok_and(covers) {
            return Err(HookError::Overruled {
                rule: text.to_owned(),
                command: command.to_owned(),
            });
        }
    }
    Ok(())
}
