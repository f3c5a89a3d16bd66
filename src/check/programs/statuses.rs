//! Checks in shell code whose failure never reaches the test of it.

use super::Code;
use super::patterns::Flaw;
use super::verdict::errexit;
use crate::program::shell::{Command, Compound, Part, Script, Simple, Step, When, Word};

/// Programs that end a pipe with status 0, whatever came before them.
const FILTERS: &[&str] = &["head", "tail", "tee", "cat"];

pub fn lost(code: &Code) -> Option<Flaw<'_>> {
    let sees_pipes = code.mentions("pipefail") || code.mentions("PIPESTATUS");
    for script in code.sequences() {
        for (index, step) in script.steps.iter().enumerate() {
            let next = script.steps.get(index + 1);
            let is_tested = next.is_some_and(|next| reads_status(next) || exits_on_failure(next));
            let tested = if is_tested {
                Some(step)
            } else {
                condition_of(step)
            };
            if !sees_pipes && let Some(filter) = tested.and_then(closing_filter) {
                let problem = "a pipe has the status of its last command";
                return Some(Flaw::new(filter, problem, "add `set -o pipefail`"));
            }
        }
    }
    if let Some(word) = unguarded_search(code) {
        let problem = "when grep finds nothing, `set -e` ends the script before its other tests";
        return Some(Flaw::new(word, problem, "add `|| true` after the grep"));
    }
    let word = ended_early(&code.script)?;
    let problem = "`set -e` ends the script before `$?` is read";
    Some(Flaw::new(
        word,
        problem,
        "test the command itself, with `if !`",
    ))
}

/// The first command at the top whose status is read, though its failure ends the script.
fn ended_early(script: &Script) -> Option<&Word> {
    let mut stops_on_failure = false;
    for pair in script.steps.windows(2) {
        let Some(simple) = simple_of(&pair[0]) else {
            continue;
        };
        stops_on_failure = errexit(simple).unwrap_or(stops_on_failure);
        let is_alone = pair.iter().all(|step| step.when == When::Always) && !pair[0].negated;
        if stops_on_failure && is_alone && reads_status(&pair[1]) {
            let word = simple.all_words().next()?;
            return (!word.source.contains("||")).then_some(word);
        }
    }
    None
}

/// A `name=$(… grep …)` at the top, which fails whenever nothing is found.
fn unguarded_search(code: &Code) -> Option<&Word> {
    let mut stops_on_failure = false;
    for pair in code.script.steps.windows(2) {
        let Some(simple) = simple_of(&pair[0]) else {
            continue;
        };
        stops_on_failure = errexit(simple).unwrap_or(stops_on_failure);
        let is_alone = simple.words.is_empty() && pair.iter().all(|it| it.when == When::Always);
        if stops_on_failure
            && is_alone
            && let Some(assignment) = simple.assignments.last()
            && let [Part::Substitution { script, .. }] = &assignment.value.parts[..]
            && let [only] = &script.steps[..]
        {
            let counted = if code.mentions("pipefail") {
                0
            } else {
                only.pipeline.len().saturating_sub(1)
            };
            if searches_event(code, &assignment.value.source)
                && only.pipeline[counted..].iter().any(is_grep)
            {
                return Some(&assignment.value);
            }
        }
    }
    None
}

/// Whether the text that is searched comes from the tool call, which often has no match.
fn searches_event(code: &Code, source: &str) -> bool {
    let fields = code
        .fields
        .iter()
        .filter(|(path, _)| path.starts_with("tool_input."));
    let mut holders = fields.filter_map(|(_, read)| code.holder(read));
    source.contains("tool_input") || holders.any(|(name, _)| source.contains(&format!("${name}")))
}

fn is_grep(command: &Command) -> bool {
    let Command::Simple(simple) = command else {
        return false;
    };
    simple.words.first().is_some_and(|it| it.source == "grep")
}

fn simple_of(step: &Step) -> Option<&Simple> {
    match step.pipeline.last()? {
        Command::Simple(simple) => Some(simple),
        _ => None,
    }
}

fn condition_of(step: &Step) -> Option<&Step> {
    match step.pipeline.first()? {
        Command::Compound(Compound::If { condition, .. }, _) => condition.steps.first(),
        _ => None,
    }
}

fn reads_status(step: &Step) -> bool {
    let is_status = |word: &Word| word.text() == "$?";
    match condition_of(step).unwrap_or(step).pipeline.first() {
        Some(Command::Simple(simple)) => simple.all_words().any(is_status),
        Some(Command::Compound(Compound::Test(words), _)) => words.iter().any(is_status),
        _ => false,
    }
}

fn exits_on_failure(step: &Step) -> bool {
    let is_exit_2 = |simple: &Simple| simple.arguments() == ["exit", "2"];
    step.when == When::AfterFailure
        && step.pipeline.iter().any(|command| match command {
            Command::Simple(simple) => is_exit_2(simple),
            Command::Compound(Compound::Group(body), _) => {
                body.simple_commands().into_iter().any(is_exit_2)
            }
            _ => false,
        })
}

/// The filter that ends the step's pipe, or the pipe in its `name=$(…)`.
fn closing_filter(step: &Step) -> Option<&Word> {
    let simple = simple_of(step)?;
    if let Some(program) = simple.words.first() {
        let is_filter = step.pipeline.len() > 1 && FILTERS.contains(&program.source.as_str());
        return is_filter.then_some(program);
    }
    match &simple.assignments.last()?.value.parts[..] {
        [Part::Substitution { script, .. }] => closing_filter(script.steps.last()?),
        _ => None,
    }
}
