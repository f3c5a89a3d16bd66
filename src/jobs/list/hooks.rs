//! Naming the hooks in a settings file. The client gives them no names.

use std::path::Path;

use heck::ToKebabCase;
use indexmap::{IndexMap, IndexSet};

use super::{Existing, Stored};
use crate::claude::client::hooks::{Hook, Source};
use crate::claude::facts::Kind;
use crate::claude::handler::OwnCall;
use crate::claude::project::JsonFile;
use crate::format::name::Name;
use crate::format::terminal;

/// People's hooks go by the names that follow from these, so a further ending would rename some.
const SCRIPT_ENDINGS: [&str; 9] = ["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "ps1"];

/// The ways in which a command starts a path at the project's root.
pub const ROOTS: [&str; 3] = [
    "\"$CLAUDE_PROJECT_DIR\"/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CLAUDE_PROJECT_DIR/",
];

/// A hook goes by the name it was generated under, else by its script's, else by its event's.
pub(super) fn in_file(file: &JsonFile) -> Vec<Existing<'_>> {
    let mut named = IndexMap::<String, Vec<_>>::new();
    let mut unnamed = Vec::new();
    for hook in Source::Settings(file).hooks() {
        if hook.files_call().is_some() || hook.is_missing_notice() {
            continue;
        }
        match hook.own_call().and_then(|call| call.name()) {
            Some(name) => named.entry(name.to_owned()).or_default().push(hook),
            None => unnamed.push(hook),
        }
    }
    for hook in unnamed {
        let plain = script_name(hook).unwrap_or_else(|| hook.group.member.key.to_kebab_case());
        let mut name = plain.clone();
        let mut number = 1;
        while named.contains_key(&name) {
            number += 1;
            name = Name::numbered(&plain, number).to_string();
        }
        named.insert(name, vec![hook]);
    }
    let existing = |(name, hooks): (String, _)| {
        let stored = Stored::Handlers(hooks);
        Existing::new(Kind::Hook, &name, file.scope, &file.path, stored)
    };
    named.into_iter().map(existing).collect()
}

fn script_name(hook: Hook<'_>) -> Option<String> {
    let line = action(hook);
    let mut words = line.split([' ', '"', '\'', ';']).map(Path::new);
    let script = words.find(|word| {
        let ending = word.extension().unwrap_or_default();
        SCRIPT_ENDINGS.iter().any(|known| ending == *known)
    })?;
    Some(Name::from_words(script.file_stem()?.to_str()?)?.to_string())
}

/// The command, address, prompt or tool that a handler turns to.
fn action(hook: Hook<'_>) -> String {
    if let Some(launch) = hook.launch() {
        return launch.line();
    }
    let mut keys = ["url", "prompt", "tool"].into_iter();
    keys.find_map(|key| hook.text(key)).unwrap_or("").into()
}

/// Such as `PostToolUse: prettier --write (Edit|Write)`.
pub(super) fn summary(hooks: &[Hook<'_>]) -> String {
    let Some(&first) = hooks.first() else {
        return String::new();
    };
    if let Some(OwnCall::Hook { action, flags }) = first.own_call() {
        let pairs = flags.chunks(2).filter(|pair| pair[0] != "--name");
        return format!("{action} {}", terminal::command_line(pairs.flatten()));
    }
    let events: IndexSet<_> = hooks
        .iter()
        .map(|it| it.group.member.key.as_str())
        .collect();
    let mut line = action(first);
    for root in ROOTS {
        line = line.replace(root, "");
    }
    let mut summary = format!("{}: {line}", Vec::from_iter(events).join(", "));
    if !first.group.matcher_text().is_empty() {
        summary += &format!(" ({})", first.group.matcher_text());
    }
    summary
}
