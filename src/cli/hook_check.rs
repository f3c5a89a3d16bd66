//! `claudegen hook check`: tell Claude what the client would ignore in a file that it has just
//! changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::check::{Diagnostic, Ignores, Options, Severity, Targets};
use crate::claude::client::hook_io::{Decision, Reply};
use crate::claude::facts::files::{
    AGENTS_FILE, LOCAL_MEMORY_FILE, MEMORY_FILE, SERVERS_FILE, SKILL_FILE,
};
use crate::claude::project::{Files, Layout, Places};
use crate::runtime::hook::{Occasion, PREFIX, Rehearsal};
use crate::system::disk;

const FILE_NAMES: &[&str] = &[
    MEMORY_FILE,
    LOCAL_MEMORY_FILE,
    AGENTS_FILE,
    SKILL_FILE,
    SERVERS_FILE,
];
const FOLDER_NAMES: &[&str] = &[".claude", ".claude-plugin"];
const MOST_SHOWN: usize = 20;
/// A file that a shell command names counts as changed by it if it is no older than this.
const JUST_NOW: Duration = Duration::from_secs(30);

/// Check a Claude Code file that Claude has changed, and hand it the findings (PostToolUse)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook check < event.json")]
pub struct Args {}

pub fn answer(occasion: &Occasion) -> Result<Reply, Box<dyn std::error::Error>> {
    let places = Places::find(&occasion.root)?;
    let mut files = changed_files(occasion, &places);
    files.retain(|file| is_read_by_the_client(file, &places));
    if files.is_empty() {
        return Ok(Reply::default());
    }
    let findings = match occasion.rehearsal {
        Some(Rehearsal::Fails) => vec!["(the findings go here)".to_owned()],
        Some(Rehearsal::Passes) => Vec::new(),
        None => {
            let mut targets = Targets::default();
            for file in &files {
                targets.add(&places, file);
            }
            let options = Options {
                ignores: Ignores::load(&places)?,
                ..Options::default()
            };
            let found = targets.check(&Files::default(), &options);
            let faults = found.iter().filter(|found| found.severity > Severity::Hint);
            faults
                .take(MOST_SHOWN)
                .map(|found| line(found, &places))
                .collect()
        }
    };
    if findings.is_empty() {
        return Ok(Reply::default());
    }
    let text = format!(
        "{PREFIX} the change is saved, but `claudegen check` finds:\n{}",
        findings.join("\n")
    );
    Ok(Reply::decide(Decision::Deny, text))
}

fn changed_files(occasion: &Occasion, places: &Places) -> Vec<PathBuf> {
    let call = occasion.input.call();
    let absolute = |path: &Path| match (path.strip_prefix("~"), &places.home) {
        (Ok(inside), Some(home)) => home.join(inside),
        _ => disk::normalise(&occasion.root.join(&occasion.input.cwd).join(path)),
    };
    let is_fresh = |file: &PathBuf| {
        let modified = file
            .metadata()
            .ok()
            .filter(|it| it.is_file())
            .and_then(|it| it.modified().ok());
        modified.is_some_and(|time| time.elapsed().unwrap_or_default() < JUST_NOW)
    };
    // Splitting, unlike parsing, also finds a path inside a `python -c` or a here-document.
    let words = call
        .command()
        .unwrap_or_default()
        .split(|c: char| c.is_whitespace() || "\"'<>|&;(),=".contains(c));
    let named = words
        .filter(|word| word.contains('.'))
        .map(|word| absolute(Path::new(word)))
        .filter(is_fresh);
    call.edited_file()
        .map(absolute)
        .into_iter()
        .chain(named)
        .collect()
}

fn is_read_by_the_client(file: &Path, places: &Places) -> bool {
    let is_in_plugin = |folder: &Path| {
        Places::new(folder.to_owned(), places.home.clone(), None).layout == Layout::Plugin
    };
    FILE_NAMES.iter().any(|name| file.ends_with(name))
        || file
            .iter()
            .any(|part| FOLDER_NAMES.iter().any(|name| part == *name))
        || places
            .config
            .as_ref()
            .is_some_and(|config| file.starts_with(config))
        || file.parent().is_some_and(is_in_plugin)
}

fn line(found: &Diagnostic, places: &Places) -> String {
    let help = found
        .help
        .as_ref()
        .map(|help| format!(". To mend it: {help}"))
        .unwrap_or_default();
    let file = places.show(&found.path);
    let line = found.position.line;
    format!(
        "{file}:{line}: {}[{}]: {}{help}",
        found.severity, found.rule, found.message
    )
}
