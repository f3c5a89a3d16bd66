//! The lines of a CLAUDE.md that say how to build, test and lint.

use super::proposal::{Proposal, Work};
use crate::claude::client::memory::Memory;
use crate::claude::facts::files::AGENTS_FILE;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::language::phrases::request::Chore;
use crate::survey::{self, Command, Found, Proof, Survey};

pub(super) const NAME: &str = "commands";
pub(super) const HEADING: &str = "Commands";

/// A workspace with more commands than this for one chore gets none.
const MAX_COMMANDS: usize = 3;

pub(super) fn propose(survey: &Survey<'_>, setup: &Setup) -> Option<Proposal<'static>> {
    let of_chore = |chore| survey.commands_for(chore, "", None);
    let mut type_checks = of_chore(Chore::Typecheck);
    // Building says the same as `cargo check`, and a `tsconfig.json` may only be a base for others.
    let is_idle = |line: &str| {
        line == "cargo check"
            || (line.ends_with("tsc --noEmit") && survey.runs("tsc --noEmit").is_none())
    };
    type_checks.retain(|it| !is_idle(&it.value.line));
    let rows = [
        ("Build", of_chore(Chore::Build)),
        ("Test", of_chore(Chore::Test)),
        ("One test", one_test(survey)),
        ("Lint", of_chore(Chore::Lint)),
        ("Check types", type_checks),
    ];
    let said = instructions(survey, setup);
    let mut lines = Vec::new();
    let mut evidence = Vec::new();
    let mut labels = Vec::new();
    for (label, commands) in rows {
        if commands.len() > MAX_COMMANDS {
            continue;
        }
        let mut spans = Vec::new();
        for command in commands {
            let line = survey::chain([&command.value]);
            // A folder's name could break out of the code span.
            if !is_said(&command.value, &said, survey) && !line.contains(['`', '\n']) {
                spans.push(format!("`{line}`"));
                evidence.push(command.evidence);
            }
        }
        if !spans.is_empty() {
            lines.push(format!("- {label}: {}", spans.join(", ")));
            labels.push(label.to_lowercase());
        }
    }
    if lines.is_empty() {
        return None;
    }
    let proposal = Proposal {
        name: NAME.to_owned(),
        kind: Kind::Memory,
        summary: format!("Tell Claude the commands: {}", labels.join(", ")),
        evidence: Vec::new(),
        doubt: None,
        work: Work::Commands(lines),
        cases: Vec::new(),
    };
    Some(proposal.shown_by(evidence))
}

/// For each top package that has a test runner, the command for one test.
fn one_test(survey: &Survey<'_>) -> Vec<Found<Command>> {
    let mut done: Vec<&survey::Package> = Vec::new();
    let mut commands = Vec::new();
    let tests = survey.commands_for(Chore::Test, "", None);
    for package in survey.packages() {
        let is_top = survey
            .top_packages()
            .any(|it| it.manifest == package.manifest);
        if !is_top && !tests.iter().any(|it| it.value.folder == package.folder) {
            continue;
        }
        let best = survey.tools_for(Chore::Test, package).into_iter().next();
        if let Some(best) = best
            && (best.proof > Proof::Present || best.is_provided)
            && !done.iter().any(|top| top.holds(package))
        {
            done.push(package);
            commands.push(Found {
                value: survey.on_test(best.tool, package),
                evidence: best.evidence,
            });
        }
    }
    commands
}

/// What the project's instruction files say, those that Claude Code passes over included.
fn instructions(survey: &Survey<'_>, setup: &Setup) -> String {
    let mut said = survey.read(AGENTS_FILE).unwrap_or_default();
    for file in Memory::of(setup).at_start() {
        if file.scope == Scope::Project {
            said += "\n";
            said += &file.source;
        }
    }
    said
}

/// Whether the instructions have the command, in any spelling, or what its task runs.
fn is_said(command: &Command, said: &str, survey: &Survey<'_>) -> bool {
    let mut forms = Vec::new();
    let mut tasks = survey.tasks().iter();
    match tasks.find(|task| task.command == command.line && task.folder == command.folder) {
        Some(task) => {
            forms.extend(task.spellings());
            forms.extend(task.lines.iter().filter(|it| it.contains(' ')).cloned());
        }
        None => {
            let words: Vec<_> = command.line.split(' ').collect();
            let tool = survey::tools::Tool::within(&words);
            let is_for_one = words
                .iter()
                .any(|word| word.contains("NAME") || word.contains("FILE"));
            forms.push(command.line.clone());
            if let Some((_, name)) = tool {
                let start = words[..name.end].join(" ");
                // Any line that gives the runner an argument shows how to narrow it.
                forms.push(if is_for_one {
                    format!("{start} ")
                } else {
                    start
                });
            }
        }
    }
    forms.iter().any(|form| {
        said.match_indices(form).any(|(at, _)| {
            let goes_on = |c: char| c.is_alphanumeric() || matches!(c, ':' | '-' | '_');
            let is_whole = form.ends_with(' ') || !said[at + form.len()..].starts_with(goes_on);
            is_whole && !said[..at].ends_with(goes_on)
        })
    })
}
