//! A project's own scripts and targets, of which only the name says what they do.

use super::{after, entries};
use crate::program::Language;
use crate::program::options::listed;
use crate::program::shell;

/// Commands whose first operand names a script, and which hand the rest to it.
const SCRIPT_RUNNERS: &str = "npm run, npm run-script, pnpm run, yarn run, bun run, deno task, \
    composer run-script, composer run, mise run, pdm run, hatch run, pixi run, rye run, npm, \
    pnpm, yarn, composer, poe";

/// Commands of which every operand names a target.
const TARGET_RUNNERS: &str = "make, just, task, rake, mage, gradle, gradlew, mvn, mvnw, sbt, \
    turbo run, turbo, cargo xtask";

/// Flags of those commands that change neither what runs nor where it is defined.
const QUIET_FLAGS: &str = "-s --silent -q --quiet -k -j -B --offline --if-present --no-daemon";

/// Parts of a name that say that it checks, formats or shows.
const CHECKING: &str = "test tests spec specs lint lints linter format fmt check checks \
    typecheck types tsc vet verify validate clippy prettier eslint ruff mypy pytest jest vitest \
    rubocop spotless ktlint detekt checkstyle build compile coverage cov status";

/// Parts of a name that only narrow such work.
const NARROWING: &str = "all and run unit integration e2e smoke fast quick ci fix write type \
    changed staged files code style docs js ts css md py go rs web api app ui client server \
    frontend backend src lib debug main";

/// The scripts and targets that one command starts, with the arguments that it hands on.
pub(super) struct Started<'a> {
    pub names: Vec<&'a str>,
    pub arguments: &'a [String],
}

/// What the command starts. `None` if it is no runner, or has a flag that we don't know.
pub(super) fn started(words: &[String]) -> Option<Started<'_>> {
    let is_quiet = |word: &String| listed(QUIET_FLAGS, word.trim_end_matches(char::is_numeric));
    if let Some(rest) = entries(TARGET_RUNNERS).find_map(|runner| after(words, runner)) {
        let targets = rest.iter().filter(|word| !is_quiet(word));
        return Some(Started {
            names: targets.map(String::as_str).collect(),
            arguments: &[],
        });
    }
    if let Some(rest) = entries(SCRIPT_RUNNERS).find_map(|runner| after(words, runner)) {
        let at = rest.iter().position(|word| !is_quiet(word))?;
        return Some(Started {
            names: vec![&rest[at]],
            arguments: &rest[at + 1..],
        });
    }
    let is_interpreted = Language::of_interpreter(words.first()?).is_some();
    let (path, arguments) = words[usize::from(is_interpreted)..].split_first()?;
    let is_outside = path.starts_with(['/', '~', '-']) || path.contains("..");
    if is_outside || !(is_interpreted || path.contains('/')) {
        return None;
    }
    let file = shell::program_name(path);
    Some(Started {
        names: vec![file.rsplit_once('.').map_or(file, |(stem, _)| stem)],
        arguments,
    })
}

/// The names of the project's scripts and targets that a line starts.
pub fn scripts_run_by(line: &str) -> Vec<String> {
    let script = shell::parse(line).unwrap_or_default();
    let mut names = Vec::new();
    for command in script.simple_commands() {
        if let Some(started) = started(&command.arguments()) {
            names.extend(started.names.into_iter().map(str::to_owned));
        }
    }
    names
}

/// The words of a name such as `test:unit` or `spotlessCheck`.
pub(super) fn name_parts(name: &str) -> Vec<String> {
    let snake = heck::ToSnakeCase::to_snake_case(name);
    snake.split('_').map(str::to_owned).collect()
}

/// Whether a name says that it checks, formats or shows, and says nothing else.
pub(super) fn is_named_harmless(name: &str) -> bool {
    let parts = name_parts(name);
    let is_known = |part: &String| listed(CHECKING, part) || listed(NARROWING, part);
    !name.contains('=')
        && parts.iter().any(|part| listed(CHECKING, part))
        && parts.iter().all(is_known)
}
