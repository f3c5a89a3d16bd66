//! Cases for a hand-written hook that can block. The hook is read, and never run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::patterns::{self, Input};
use crate::claude::client::hooks::{Hook, Source};
use crate::claude::facts::{Event, Scope, Subject, Tool};
use crate::claude::handler::Launch;
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::secrets;
use crate::jobs::test::hook::file::{Case, Expect};
use crate::jobs::test::hook::{self, Search, Sent};

const MOST_REFUSED: usize = 6;
const MOST_SCRIPTS: usize = 4;
const HARMLESS_COMMANDS: [&str; 3] = ["echo hello", "cd src && ls", r#"echo "it's \"fine\"""#];
const HARMLESS_PATHS: [&str; 2] = ["example.txt", "docs/it's a note.txt"];

#[derive(Debug)]
pub struct Drafted {
    /// That of its script, or else of its event.
    pub name: String,
    pub scope: Scope,
    pub file: PathBuf,
    /// Empty if no call is known that would start it.
    pub cases: Vec<Case>,
}

impl Drafted {
    /// Whether any case is one that the hook has to stop.
    pub fn names_a_refusal(&self) -> bool {
        self.cases.iter().any(is_refusal)
    }
}

fn is_refusal(case: &Case) -> bool {
    case.accepts(Expect::Block) || case.accepts(Expect::Ask)
}

/// A draft for each such hook that has no tests.
pub fn untested(setup: &Setup) -> Vec<Drafted> {
    let files = hook::test_files(setup);
    let known: Vec<_> = files
        .iter()
        .flat_map(|it| it.cases(setup).unwrap_or_default())
        .collect();
    let mut drafts: Vec<Drafted> = Vec::new();
    for hook in setup
        .settings()
        .iter()
        .flat_map(|file| Source::Settings(file).hooks())
    {
        let Some(draft) = draft(hook, setup) else {
            continue;
        };
        // `new hook` names a suite as it is told, and opens it with a case that the hook runs.
        let is_its_case = |case: &Case| {
            let is_same = |own: &Case| own.input == case.input && is_refusal(own);
            let only_runs = case.expect == [Expect::Run] && !draft.names_a_refusal();
            starts(hook, case, setup) && (only_runs || draft.cases.iter().any(is_same))
        };
        if files.iter().any(|it| it.name == draft.name) || known.iter().any(is_its_case) {
            continue;
        }
        match drafts.iter_mut().find(|it| it.file == draft.file) {
            Some(namesake) => {
                for case in draft.cases {
                    if !namesake.cases.contains(&case) {
                        namesake.cases.push(case);
                    }
                }
            }
            None => drafts.push(draft),
        }
    }
    drafts
}

fn draft(hook: Hook<'_>, setup: &Setup) -> Option<Drafted> {
    let source = hook.group.source;
    let site = source.site();
    let is_here = site.scope == Scope::User || *site.root == setup.places.root;
    if !is_here || !hook.can_block() || hook.own_call().is_some() {
        return None;
    }
    let event = hook.group.known_event()?;
    let command = match hook.launch()? {
        Launch::Shell(line) | Launch::PowerShell(line) => line.to_owned(),
        Launch::Exec { program, args } => format!("{program} {}", args.join(" ")),
    };
    let search = Search {
        root: &setup.places.root,
        home: setup.places.home.as_deref(),
        site: &site.root,
        variables: &BTreeMap::new(),
    };
    let scripts = search.named_in(&command, &site.root);
    let mut code = command
        .replace("; then", "; then\n")
        .replace("; fi", "\nfi");
    for script in scripts.iter().take(MOST_SCRIPTS) {
        code.push('\n');
        code += &setup
            .files
            .read_text(script)
            .ok()
            .flatten()
            .unwrap_or_default();
    }
    let stem = scripts
        .last()
        .and_then(|script| script.file_stem()?.to_str());
    let event_name = heck::ToKebabCase::to_kebab_case(event.name());
    let name = stem
        .and_then(Name::from_words)
        .map_or(event_name, |it| it.to_string());
    // The ending marks a file to keep out of git, like the settings that it tests.
    let ending = if source.scope() == Scope::Local {
        "local.json"
    } else {
        "json"
    };
    Some(Drafted {
        file: site
            .setup_folder()
            .join("evals")
            .join("hooks")
            .join(format!("{name}.{ending}")),
        name,
        scope: source.scope(),
        cases: cases(hook, event, &code, setup),
    })
}

fn starts(hook: Hook<'_>, case: &Case, setup: &Setup) -> bool {
    hook.group.known_event() == Some(case.event)
        && Sent::new(case, &setup.places).miss(hook, setup).is_none()
}

fn cases(hook: Hook<'_>, event: Event, code: &str, setup: &Setup) -> Vec<Case> {
    if event.is_stop() {
        let again = Case::at(event, Expect::Pass).with("stop_hook_active", true);
        return vec![Case::at(event, Expect::Run), again];
    }
    if event == Event::UserPromptSubmit {
        let prompt = |expect, text| Case::at(event, expect).with("prompt", text);
        return vec![
            prompt(Expect::Run, "hello"),
            prompt(Expect::Pass, r#"what's "this"?"#),
        ];
    }
    if event.subject() != Subject::Tool {
        return vec![Case::at(event, Expect::Run)];
    }
    let mut cases = Vec::new();
    for tools in [&[Tool::Bash][..], &[Tool::Write, Tool::Edit, Tool::Read]] {
        for tool in tools {
            let mut calls = calls(*tool, event, code);
            calls.retain(|case| starts(hook, case, setup));
            if !calls.is_empty() {
                cases.append(&mut calls);
                break;
            }
        }
    }
    if !cases.iter().any(is_refusal)
        && let Some(first) = cases.first().cloned()
    {
        // Cases that pass would do so with no hook at all.
        let expect = vec![Expect::Run];
        cases.insert(0, Case { expect, ..first });
    }
    cases
}

/// What the code refuses, the first of that in awkward forms, and harmless calls.
fn calls(tool: Tool, event: Event, code: &str) -> Vec<Case> {
    let input = if tool.is_shell() {
        Input::Command
    } else {
        Input::Path
    };
    let mut inputs = patterns::refused(code, input);
    inputs.retain(|(text, _)| secrets::mask_private(text) == *text);
    inputs.truncate(MOST_REFUSED);
    if input == Input::Command
        && let Some((command, expect)) = inputs.first().cloned()
    {
        inputs.push((format!("cd src && {command}"), expect));
        inputs.push((format!(r#"echo "one moment" && {command}"#), expect));
    }
    let harmless = match input {
        Input::Command => &HARMLESS_COMMANDS[..],
        Input::Path => &HARMLESS_PATHS,
    };
    for text in harmless {
        if inputs.iter().all(|(refused, _)| !text.contains(refused)) {
            inputs.push(((*text).to_owned(), Expect::Pass));
        }
    }
    let case = |(text, expect): (String, Expect)| {
        let call = Case {
            event,
            ..Case::call(tool.name(), expect)
        };
        match tool {
            Tool::Bash => call.with("command", text),
            Tool::Write => call.with("file_path", text).with("content", "hello\n"),
            Tool::Edit => call
                .with("file_path", text)
                .with("old_string", "a")
                .with("new_string", "b"),
            _ => call.with("file_path", text),
        }
    };
    inputs.into_iter().map(case).collect()
}
