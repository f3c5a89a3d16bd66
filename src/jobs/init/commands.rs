//! The lines of a CLAUDE.md that say how to build, test and lint.

use super::proposal::{Proposal, Work};
use crate::change::plan::{Edit, Plan, Thing};
use crate::claude::client::memory::Memory;
use crate::claude::facts::files::AGENTS_FILE;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::{PlacesError, Setup};
use crate::format::markdown::{self, Entry};
use crate::jobs::new::memory;
use crate::language::phrases::request::Chore;
use crate::survey::tools::Tool;
use crate::survey::{self, Command, Found, Proof, Survey};

pub(super) const NAME: &str = "commands";
const HEADING: &str = "Commands";

/// A workspace with more commands than this for one chore gets none.
const MAX_COMMANDS: usize = 3;

pub(super) fn propose(survey: &Survey<'_>, setup: &Setup) -> Option<Proposal<'static>> {
    let of_chore = |chore| survey.commands_for(chore, "", None);
    let rows = [
        ("Build", of_chore(Chore::Build)),
        ("Test", of_chore(Chore::Test)),
        ("One test", one_test(survey)),
        ("Lint", of_chore(Chore::Lint)),
        ("Check types", of_chore(Chore::Typecheck)),
    ];
    let said = instructions(survey, setup);
    let mut lines = Vec::new();
    let mut evidence = Vec::new();
    let mut labels = Vec::new();
    for (label, mut commands) in rows {
        commands.retain(|it| !is_idle(&it.value.line, survey));
        if commands.len() > MAX_COMMANDS {
            continue;
        }
        let mut spans = Vec::new();
        for command in commands {
            let line = survey::chain([&command.value]);
            // A folder's name could break out of the code span.
            let is_quotable = !line.contains(['`', '\n']);
            if is_quotable && !is_said(&command.value, &said, survey) {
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

/// Each line is an entry of its own, so that one can be reworded and the rest still be removed.
pub(super) fn plan(lines: &[String], setup: &Setup) -> Result<Plan, PlacesError> {
    let mut plan = Plan::default();
    let Some((first, others)) = lines.split_first() else {
        return Ok(plan);
    };
    // Choosing the file may walk the whole project, so it is done once.
    let file = memory::add_line(&mut plan, setup, Scope::Project, first, Some(HEADING))?.file;
    for line in others {
        let entry = Entry {
            text: line.clone(),
            heading: HEADING.to_owned(),
            preamble: String::new(),
        };
        plan.push(&file, Edit::AddEntry(entry));
    }
    plan.assign_to(&Thing {
        kind: Kind::Memory,
        name: NAME.to_owned(),
        scope: Scope::Project,
    });
    Ok(plan)
}

/// Whether a tool's stock command would add nothing, or find nothing to work on.
fn is_idle(line: &str, survey: &Survey<'_>) -> bool {
    let has_tests = || {
        survey
            .files()
            .iter()
            .any(|it| it.contains("Test") || it.contains("test"))
    };
    // Building says the same as `cargo check`, and a `tsconfig.json` may only be a base for others.
    line == "cargo check"
        || (line.ends_with("tsc --noEmit") && survey.runs("tsc --noEmit").is_none())
        || (line.starts_with("dotnet test") && !has_tests())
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
            && best.tool.takes_test()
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
    let mut tasks = survey.tasks().iter();
    let task = tasks.find(|task| task.command == command.line && task.folder == command.folder);
    let Some(task) = task else {
        return holds(said, &command.line) || runs_its_tool(command, said);
    };
    let mut lines = task.lines.iter().filter(|it| it.contains(' '));
    task.spellings().iter().any(|it| holds(said, it)) || lines.any(|it| holds(said, it))
}

/// Whether the text has these whole words.
fn holds(text: &str, words: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || matches!(c, ':' | '-' | '_');
    text.match_indices(words).any(|(at, _)| {
        !text[at + words.len()..].starts_with(goes_on) && !text[..at].ends_with(goes_on)
    })
}

/// Whether some code in the instructions starts the command's tool, with any launcher. Any line
/// that gives a test runner an argument shows how to narrow it.
fn runs_its_tool(command: &Command, said: &str) -> bool {
    let words: Vec<_> = command.line.split(' ').collect();
    let Some((tool, _)) = Tool::within(&words) else {
        return false;
    };
    let name = tool.name.trim_end_matches(" run");
    let is_for_one = tool.takes_test() && command.line.ends_with(tool.on_test);
    let code = markdown::code_spans(said).into_iter();
    code.flat_map(|span| said[span].lines()).any(|line| {
        let line = line.split(" #").next().unwrap_or(line);
        let line = line.trim_matches(['`', ' ']);
        holds(line, name) && !(is_for_one && line.ends_with(name))
    })
}
