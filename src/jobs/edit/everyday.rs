//! Changing what a hook hands to `claudegen hook ACTION`, and the tests that name those values.

use clap::Subcommand;
use serde_json::{Map, Value};

use super::work::Work;
use super::{EditError, json};
use crate::claude::client::hooks::Hook;
use crate::claude::facts::Kind;
use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::claude::handler::OwnCall;
use crate::format::{frontmatter, glob};
use crate::jobs::new::Opt;
use crate::jobs::new::fields::TIMEOUT;
use crate::jobs::new::hook::{GRACE, sample_path};
use crate::program::shell;
use crate::runtime::hook::{Action, Placeholder};

/// The options that stand in a handler's arguments.
pub const OPTIONS: [Opt; 5] = [Opt::Run, Opt::Paths, Opt::Before, Opt::Say, Opt::File];

/// The flags of a call, each with its value. Every flag of an action takes one.
struct Arguments(Vec<(String, String)>);

impl Arguments {
    fn of(hook: Hook<'_>) -> Option<Self> {
        let OwnCall::Hook { flags, .. } = hook.own_call()? else {
            return None;
        };
        let pair = |words: &[&str]| match words {
            [flag, value] => Some((flag.strip_prefix("--")?.to_owned(), (*value).to_owned())),
            _ => None,
        };
        flags.chunks(2).map(pair).collect::<Option<_>>().map(Self)
    }

    fn values(&self, flag: &str) -> Vec<String> {
        let pairs = self.0.iter().filter(|(held, _)| held == flag);
        pairs.map(|(_, value)| value.clone()).collect()
    }

    /// The new values stand where the old ones did.
    fn set(&mut self, flag: &str, values: &[String]) {
        let first = self.0.iter().position(|(held, _)| held == flag);
        self.0.retain(|(held, _)| held != flag);
        let at = first.unwrap_or(self.0.len());
        let pairs = values.iter().map(|it| (flag.to_owned(), it.clone()));
        self.0.splice(at..at, pairs);
    }
}

/// The one value that a hook's arguments have for a flag.
pub fn value(hook: Hook<'_>, flag: &str) -> Option<String> {
    let [only] = Arguments::of(hook)?.values(flag).try_into().ok()?;
    Some(only)
}

/// Whether the hook's action has a flag of this name.
pub fn takes(hook: Hook<'_>, flag: &str) -> bool {
    let Some(OwnCall::Hook { action, .. }) = hook.own_call() else {
        return false;
    };
    let actions = Action::augment_subcommands(clap::Command::new("hook"));
    let mut flags = actions
        .find_subcommand(action)
        .into_iter()
        .flat_map(|it| it.get_arguments());
    flags.any(|it| it.get_long() == Some(flag))
}

/// What was typed for an option: nothing if it is to go, and `None` if it is to stay.
fn typed(work: &Work<'_>, option: Opt) -> Option<Vec<String>> {
    let flag = option.row().key;
    let Some(values) = work.changes.flags.get(flag) else {
        return work
            .changes
            .unset
            .iter()
            .any(|it| it == flag)
            .then(Vec::new);
    };
    if option != Opt::Paths {
        return Some(values.clone());
    }
    let split = |text: &String| frontmatter::split_list(text, |c| c == ',');
    Some(values.iter().flat_map(split).collect())
}

/// Refuses a change that would break the hook, or leave open which of its commands is meant.
pub fn vet(work: &mut Work<'_>, hooks: &[Hook<'_>]) -> Result<(), EditError> {
    let all: Vec<_> = hooks.iter().filter_map(|it| Arguments::of(*it)).collect();
    for option in OPTIONS {
        let flag = option.row().key.to_owned();
        let Some(values) = typed(work, option) else {
            continue;
        };
        let held: Vec<_> = all.iter().map(|it| it.values(&flag)).collect();
        let is_one_value = held.len() == hooks.len() && held.iter().all(|it| *it == held[0]);
        let is_command = matches!(option, Opt::Run | Opt::Before);
        let is_needed = is_command && values.is_empty();
        if !is_one_value || is_needed || (option == Opt::Run && values.len() > 1) {
            let name = work.old.name.clone();
            return Err(EditError::NeedsNewHook { flag, name });
        }
        let is_broken = |line: &&String| !shell::parse(line).is_ok_and(|it| !it.steps.is_empty());
        if is_command && let Some(command) = values.iter().find(is_broken).cloned() {
            return Err(EditError::BadCommand { flag, command });
        }
        if Placeholder::is_in(&held[0].concat()) && !Placeholder::is_in(&values.concat()) {
            let note = "the new command has no {file}, so it isn't given the edited file";
            work.notes.push(note.to_owned());
        }
    }
    Ok(())
}

/// Puts the new name and values into one handler's arguments.
pub fn apply(work: &Work<'_>, hook: Hook<'_>, handler: &mut Map<String, Value>) {
    let (Some(mut arguments), Some(OwnCall::Hook { action, .. })) =
        (Arguments::of(hook), hook.own_call())
    else {
        return;
    };
    if work.is_renamed() {
        arguments.set("name", std::slice::from_ref(&work.new.name));
    }
    for option in OPTIONS {
        if let Some(values) = typed(work, option) {
            arguments.set(option.row().key, &values);
        }
    }
    // The command has its own limit, which must end before the client's.
    let flag = TIMEOUT.key;
    if takes(hook, flag) {
        let seconds = handler.get(flag).and_then(Value::as_u64);
        match seconds {
            Some(seconds) if work.changes.flags.contains_key(flag) => {
                arguments.set(flag, &[seconds.to_string()]);
                handler.insert(flag.to_owned(), seconds.saturating_add(GRACE).into());
            }
            None if hook.node.get(flag).is_some() => arguments.set(flag, &[]),
            _ => {}
        }
    }
    if let Some(Value::Array(words)) = handler.get_mut("args") {
        *words = vec!["hook".into(), action.into()];
        for (flag, value) in arguments.0 {
            words.extend([format!("--{flag}").into(), value.into()]);
        }
    }
}

/// Gives each case that the hook no longer meets a file or a command that it does.
pub fn renew_tests(work: &mut Work<'_>, hook: Hook<'_>) -> Result<(), EditError> {
    let places = &work.setup.places;
    let path = places.tests_of(Kind::Hook, &work.old.name, work.old.scope)?;
    let paths = typed(work, Opt::Paths).unwrap_or_default();
    let before = typed(work, Opt::Before).unwrap_or_default();
    let (Some(old), true) = (Arguments::of(hook), work.setup.files.exists(&path)) else {
        return Ok(());
    };
    if paths.is_empty() && before.is_empty() {
        return Ok(());
    }
    let old_paths = old.values(Opt::Paths.row().key);
    let old_before = old.values(Opt::Before.row().key);
    let covers = |globs: &[String], file: &str| {
        let fits = glob::any_covers(globs, file, BRACE_EXPANSIONS).unwrap_or(false);
        !file.starts_with("..") && (globs.is_empty() || fits)
    };
    let file = work.open(&work.setup.files, &path)?;
    let held = crate::format::json::parse(file.text())?;
    let mut cases = held.to_json();
    for case in cases.as_array_mut().into_iter().flatten() {
        if let Some(Value::String(file)) = case.pointer_mut("/input/file_path")
            && covers(&old_paths, file)
            && !covers(&paths, file)
            && let Some(first) = paths.first()
        {
            *file = sample_path(first);
        }
        if let Some(Value::String(command)) = case.pointer_mut("/input/command")
            && old_before.iter().any(|it| command.contains(it))
            && !before.iter().any(|it| command.contains(it))
            && let Some(first) = before.first()
        {
            command.clone_from(first);
        }
    }
    let text = json::patch(file.text(), &held, &cases)?;
    work.rewrite(&path, &file, &text);
    Ok(())
}
