//! Opening a draft in the person's editor, before anything is written to the project.

use std::env;
use std::fs;
use std::path::Path;
use std::process::Command;

use super::batch::{Item, main_file};
use super::{change, refusal};
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::cli::failure::Failure;
use crate::format::frontmatter::Frontmatter;
use crate::format::lines;
use crate::jobs::new::fields::NAME;
use crate::system::disk;

const USUAL_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

pub(super) fn can_open(item: &Item) -> bool {
    let is_entry = matches!(item.request.kind, Kind::Hook | Kind::Mcp | Kind::Memory);
    !is_entry || item.typed.is_some()
}

/// A thing with a file of its own is edited as that file. Any other is edited as its text.
pub(super) fn open(item: &mut Item, setup: &Setup) -> Result<(), Failure> {
    let draft = item.draft(setup).map_err(refusal)?;
    let Some(path) = main_file(&draft, &setup.places) else {
        let text = edit(
            Path::new("text.md"),
            item.typed.as_deref().unwrap_or_default(),
        )?;
        return change::retell(item, item.request.kind, lines::tidy(&text));
    };
    let files = draft.plan.preview(&setup.places)?.files();
    let drafted = files.read_text(&path)?.unwrap_or_default();
    let edited = edit(&path, &drafted)?;
    if edited == drafted {
        return Ok(());
    }
    let name = Frontmatter::parse(&edited).text(NAME.key);
    if let Some(name) = name.and_then(|name| name.parse().ok()) {
        item.request.name = Some(name);
    }
    item.edited = Some(edited);
    Ok(())
}

/// Edits the text in a scratch file that is named like `path`.
pub fn edit(path: &Path, text: &str) -> Result<String, Failure> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(path.file_name().unwrap_or_default());
    fs::write(&file, text)?;
    let editor = chosen_editor();
    let failed = |problem: &dyn std::fmt::Display| {
        Failure::refused(format!(
            "the draft is unchanged, because the editor `{editor}` failed: {problem}; \
             VISUAL or EDITOR names another"
        ))
    };
    let status = command(&editor).arg(&file).status();
    let status = status.map_err(|error| failed(&error))?;
    if !status.success() {
        return Err(failed(&status));
    }
    let edited = disk::read_text(&file)?.unwrap_or_default();
    if edited.trim().is_empty() {
        return Err(Failure::refused(
            "the draft is unchanged, because the file was left empty",
        ));
    }
    Ok(edited)
}

fn chosen_editor() -> String {
    let mut named = ["VISUAL", "EDITOR"].into_iter().flat_map(env::var);
    named
        .find(|editor| !editor.trim().is_empty())
        .unwrap_or_else(|| USUAL_EDITOR.to_owned())
}

/// The variable holds a program's path, or a command line such as `code --wait`.
fn command(editor: &str) -> Command {
    let words = shlex::split(editor).unwrap_or_default();
    match words.split_first() {
        Some((program, arguments)) if !Path::new(editor).is_file() => {
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
        _ => Command::new(editor),
    }
}
