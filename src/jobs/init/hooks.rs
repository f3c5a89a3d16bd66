//! The project's formatters after each edit, and its checks before each commit.

use super::proposal::Proposal;
use crate::claude::client::hooks::Source;
use crate::claude::facts::{Event, Kind, Scope};
use crate::claude::project::Setup;
use crate::format::glob;
use crate::jobs::new::Request;
use crate::jobs::test::hook::file::{Case, Expect};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Chore;
use crate::runtime::hook::Rehearsal;
use crate::survey::{self, Ecosystem, Installed, Proof, Survey};

/// With more commands than this, a gate would take too long.
const MAX_CHECKS: usize = 6;
const GATE: &str = "check-before-commit";

pub(super) fn propose(survey: &Survey<'_>, setup: &Setup) -> Vec<Proposal<'static>> {
    let after_edits = handlers_on(Event::PostToolUse, setup);
    let formatters = survey.file_tools(Chore::Format);
    let mut proposals = Vec::new();
    for found in &formatters {
        let name = name_of(found, &formatters);
        let mut proposal = formatter(survey, found, &name);
        if formatters.iter().any(|it| takes_over(it, found, survey)) {
            proposal = proposal.in_doubt("the project runs another formatter on these files");
        }
        // A script of the person's own may format anything, and two formatters would race.
        let does_it = |text: &String| {
            if text.contains("on-edit") {
                return text.contains(&format!("\"{}\"", proposal.name)) || runs_for(text, found);
            }
            text.contains(found.tool.program()) || Chore::Format.is_in(text)
        };
        if (found.proof > Proof::Present || found.tool.name == "prettier")
            && !after_edits.iter().any(does_it)
        {
            proposals.push(proposal);
        }
    }
    let is_gate = |text: &String| text.contains("\"require\"") && text.contains("git commit");
    if !handlers_on(Event::PreToolUse, setup).iter().any(is_gate) {
        proposals.extend(gate(survey));
    }
    proposals
}

/// Each of the project's own handlers on an event, as JSON.
fn handlers_on(event: Event, setup: &Setup) -> Vec<String> {
    let sources = Source::all(setup).filter(|source| source.scope() != Scope::User);
    sources
        .flat_map(Source::hooks)
        .filter(|hook| hook.group.known_event() == Some(event))
        .map(|hook| hook.node.to_json().to_string())
        .collect()
}

/// Whether the project runs one formatter on the main language of another, which it only has.
fn takes_over(one: &Installed<'_>, other: &Installed<'_>, survey: &Survey<'_>) -> bool {
    let language = survey::extensions_in(other.tool.files()).next();
    one.proof == Proof::Run
        && other.proof < Proof::Run
        && one.tool.ecosystem != other.tool.ecosystem
        && survey::is_within(other.folder(), one.folder())
        && survey::extensions_in(&survey.files_of(one)).any(|it| Some(it) == language)
}

fn runs_for(handler: &str, found: &Installed<'_>) -> bool {
    handler.contains(found.tool.name) && handler.contains(found.folder())
}

/// After its language, and its folder too if the language has several formatters.
fn name_of(found: &Installed<'_>, all: &[Installed<'_>]) -> String {
    let Some(ecosystem) = found.tool.ecosystem else {
        return found.tool.program().to_owned();
    };
    let mut alike = all.iter().filter(|it| it.tool.ecosystem == Some(ecosystem));
    let folder = if alike.nth(1).is_some() {
        found.folder()
    } else {
        ""
    };
    let language = format!("{ecosystem:?}").to_lowercase();
    format!("format {language} {}", folder.replace('/', " "))
}

fn formatter(survey: &Survey<'_>, found: &Installed<'_>, name: &str) -> Proposal<'static> {
    let command = survey.on_file(found.tool, found.package);
    let mut files = survey.files_of(found);
    if !command.folder.is_empty() {
        files = format!("{}/**/{files}", glob::escape(&command.folder));
    }
    let line = survey::chain([&command]);
    let summary = format!("After an edit to {files}, run `{line}`");
    let mut request = Request::new(Kind::Hook);
    request.blueprint = Some("on-edit".to_owned());
    request.options.hook.run = vec![line];
    request.options.hook.paths = vec![files];
    // The line is complete as it stands.
    request.options.hook.whole_project = Some(true);
    let proposal = Proposal::of_hook(name, summary, request).shown_by([&found.evidence]);
    match doubt_about(survey, found) {
        Some(doubt) => proposal.in_doubt(doubt),
        None => proposal,
    }
}

fn doubt_about(survey: &Survey<'_>, found: &Installed<'_>) -> Option<&'static str> {
    let ecosystem = found.tool.ecosystem;
    if found.proof == Proof::Present {
        Some("it is a dependency, but nothing shows that the project formats with it")
    } else if !found.tool.takes_file() {
        Some("it formats more than the edited file")
    } else if !found.is_provided && matches!(ecosystem, None | Some(Ecosystem::JavaScript)) {
        Some("the project doesn't install it")
    } else if found.tool.name == "dotnet format" && survey.has_dependency("csharpier.msbuild") {
        Some("the build formats with CSharpier")
    } else if found.tool.name == "dotnet format" && !survey.exists(".editorconfig") {
        Some("no .editorconfig gives it the project's style")
    } else {
        None
    }
}

fn gate(survey: &Survey<'_>) -> Option<Proposal<'static>> {
    let mut checks = survey.commands_for(Chore::Lint, "", None);
    checks.extend(survey.commands_for(Chore::Test, "", None));
    if checks.is_empty() || checks.len() > MAX_CHECKS {
        return None;
    }
    checks.sort_by(|a, b| a.value.folder.cmp(&b.value.folder));
    let line = survey::chain(checks.iter().map(|check| &check.value));
    let summary = format!("No commit until `{line}` passes");
    let mut request = Request::new(Kind::Hook);
    request.blueprint = Some("require".to_owned());
    request.options.hook.run = vec![line];
    request.options.hook.before = vec!["git commit".to_owned()];
    let mut proposal = Proposal::of_hook(GATE, summary, request);
    // On the default branch, another guard may stop the commit whatever the checks say.
    let commit = "git switch -c example && git commit -m x";
    for (given, expect) in [
        (Rehearsal::Fails, Expect::Block),
        (Rehearsal::Passes, Expect::Pass),
    ] {
        proposal.cases.push(Case {
            given: Some(given),
            ..Case::bash(commit, expect)
        });
    }
    let proposal = proposal.shown_by(checks.iter().map(|check| &check.evidence));
    Some(proposal.in_doubt("it may be slow, or need services that aren't running"))
}
