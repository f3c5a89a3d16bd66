//! Finding the scripts that a command line starts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Code, Language};
use crate::claude::client::hooks::Source;
use crate::claude::project::{Layout, Setup};
use crate::program::shell::{self, Part, Script, Word};
use crate::program::wrappers::{MAX_WRAPPERS, Wrapped};
use crate::system::disk;

/// Words of a package manager or runtime that may stand before an interpreter or its script.
const RUNNERS: &[&str] = &["pnpm", "exec", "run"];
/// Flags after which an interpreter takes code or a module in place of a script.
const CODE_FLAGS: &[&str] = &["-c", "-e", "-lc", "-ec", "--eval", "-p", "-m"];
/// Flags that change the folder in which a script is looked for.
const FOLDER_FLAGS: &[&str] = &["--directory", "--cwd", "--prefix", "--dir", "-C"];
const BUILT_FOLDERS: &[&str] = &[
    "node_modules",
    "dist",
    "build",
    "out",
    "target",
    "vendor",
    ".venv",
    "venv",
];

/// A script that a command line starts.
#[derive(Debug)]
pub struct Start {
    /// As it is written, less its quotes.
    pub word: String,
    pub path: PathBuf,
    pub anchor: Anchor,
    pub quoting: Quoting,
    /// The program that is given the script. `None` if the script is run itself.
    pub interpreter: Option<String>,
    pub has_arguments: bool,
    /// Whether the line may never get to the script: it tests for a file, or leaves the path
    /// unexpanded.
    pub is_optional: bool,
    pub code: Option<Arc<Code>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The project, plugin or configuration folder that declares the hook.
    Own,
    /// Elsewhere on this machine.
    Machine,
    /// The current folder, or the project that uses a plugin. The path is taken from the folder
    /// that declares the hook.
    Relative,
}

/// How the variable at the start of a path is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Fine,
    /// A space in its value splits the path.
    Bare,
    /// It is not expanded.
    Literal,
}

/// One simple command.
pub struct Command {
    pub words: Vec<String>,
    quoting: Vec<Quoting>,
}

impl Command {
    pub fn of_line(script: &Script) -> Vec<Self> {
        let of = |simple: &shell::Simple| Self {
            words: simple.arguments(),
            quoting: simple.words.iter().map(quoting).collect(),
        };
        script.simple_commands().into_iter().map(of).collect()
    }

    pub fn of_exec(program: &str, arguments: &[&str]) -> Self {
        let words: Vec<_> = [program]
            .iter()
            .chain(arguments)
            .map(|word| (*word).to_owned())
            .collect();
        Self {
            quoting: vec![Quoting::Fine; words.len()],
            words,
        }
    }
}

fn quoting(word: &Word) -> Quoting {
    match word.parts.first() {
        Some(Part::Parameter { quoted: false, .. }) => Quoting::Bare,
        Some(Part::Quoted(text)) if text.starts_with(['$', '~']) => Quoting::Literal,
        _ => Quoting::Fine,
    }
}

/// A script among a command's words.
pub struct Found<'a> {
    pub index: usize,
    interpreter: Option<&'a str>,
}

pub fn script_among(words: &[String]) -> Option<Found<'_>> {
    let mut start = 0;
    let mut interpreter = None;
    let mut is_package = false;
    for _ in 0..MAX_WRAPPERS {
        let (program, arguments) = words[start..].split_first()?;
        // A project's own script may have a wrapper's name.
        let is_installed =
            !program.contains('/') || (program.starts_with('/') && program.contains("/bin/"));
        let wrapped = match Wrapped::of(program, arguments) {
            Some(wrapped) if is_installed => wrapped,
            _ => break,
        };
        if wrapped.is_lookup() || wrapped.folder().is_some() || wrapped.shell_line().is_some() {
            return None;
        }
        if shell::program_name(program) == "uv" {
            interpreter = Some("uv");
        }
        is_package = wrapped.runs_package();
        start = words.len() - wrapped.command.len();
    }
    let is_among = |flags: &[&str], word: &str| {
        flags
            .iter()
            .any(|flag| word.split('=').next() == Some(flag))
    };
    if words[..start]
        .iter()
        .any(|word| is_among(FOLDER_FLAGS, word) || word == "-m")
    {
        return None;
    }
    for (index, word) in words.iter().enumerate().skip(start) {
        let name = shell::program_name(word);
        let is_option = index > 0
            && (word.contains('=') || word.starts_with(|c: char| c == '-' || c.is_ascii_digit()));
        if Language::of_interpreter(name).is_some() || name == "uv" {
            interpreter = Some(name);
        } else if is_among(CODE_FLAGS, word) || is_among(FOLDER_FLAGS, word) {
            return None;
        } else if !RUNNERS.contains(&name) && !is_option {
            let is_script = match interpreter {
                Some(_) => Language::of_file(word).is_some(),
                None => word.contains('/') && index == start && !is_package,
            };
            return is_script.then_some(Found { index, interpreter });
        }
    }
    None
}

/// The code that a command hands to an interpreter as an argument.
pub fn snippet_among(words: &[String]) -> Option<(Language, &str)> {
    words.windows(3).take(3).find_map(|it| {
        let language = Language::of_interpreter(&it[0])?;
        (CODE_FLAGS.contains(&it[1].as_str()) && it[1] != "-m")
            .then_some((language, it[2].as_str()))
    })
}

/// Whether a path leads through a folder that a build or an install makes.
pub fn is_built(path: &str) -> bool {
    path.split('/')
        .any(|folder| BUILT_FOLDERS.contains(&folder))
}

pub fn starts(setup: &Setup, source: Source, commands: &[Command]) -> Vec<Start> {
    let mut found = Vec::new();
    let mut folder = Some((Anchor::Relative, source.site().root.to_path_buf()));
    for command in commands {
        let resolve = |word: &str| resolve(setup, source, word, folder.as_ref());
        if let [program, target, ..] = &command.words[..]
            && (program == "cd" || program == "pushd")
        {
            folder = resolve(target);
        } else if let Some(Found { index, interpreter }) = script_among(&command.words)
            && let Some((anchor, path)) = resolve(&command.words[index])
        {
            let word = command.words[index].clone();
            found.push(Start {
                is_optional: false,
                quoting: command.quoting[index],
                interpreter: interpreter.map(str::to_owned),
                has_arguments: index + 1 < command.words.len(),
                code: None,
                word,
                path,
                anchor,
            });
        }
    }
    found
}

/// `None` for a path that depends on something unknown, such as the project in which a plugin is
/// used.
fn resolve(
    setup: &Setup,
    source: Source,
    word: &str,
    folder: Option<&(Anchor, PathBuf)>,
) -> Option<(Anchor, PathBuf)> {
    let site = source.site();
    let own = |layout| (site.layout == layout).then(|| (Anchor::Own, site.root.to_path_buf()));
    let end = match word.as_bytes() {
        [b'$', b'{', ..] => word.rfind('}')? + 1,
        [b'$', b'(', ..] => word.rfind(')')? + 1,
        [b'$' | b'~', ..] => word.find('/').unwrap_or(word.len()),
        _ => 0,
    };
    let (head, mut rest) = word.split_at(end);
    let (anchor, base) = match (
        head.trim_start_matches(['$', '{'])
            .split([':', '}'])
            .next()?,
        source,
    ) {
        ("", _) if rest.starts_with('/') => (Anchor::Machine, PathBuf::from("/")),
        ("", _) => folder?.clone(),
        ("CLAUDE_PROJECT_DIR", _) if site.layout == Layout::Plugin => {
            (Anchor::Relative, site.root.to_path_buf())
        }
        ("CLAUDE_PROJECT_DIR" | "(git rev-parse --show-toplevel)", _) => own(Layout::Project)?,
        // For the hooks of a skill outside a plugin, the client sets it to the skill's folder.
        ("CLAUDE_PLUGIN_ROOT", Source::Skill(skill)) if site.layout != Layout::Plugin => {
            (Anchor::Own, skill.folder().to_owned())
        }
        ("CLAUDE_PLUGIN_ROOT", _) => own(Layout::Plugin)?,
        // A repository of dotfiles holds what will be `~/.claude`.
        ("HOME" | "~", _) => {
            let is_in = |folder: &Path, inner| setup.files.exists(&folder.join(inner));
            let is_installed = setup
                .places
                .home
                .as_ref()
                .is_some_and(|home| is_in(home, rest.trim_start_matches('/')));
            let is_own = site.layout == Layout::Config && !is_installed;
            match rest.strip_prefix("/.claude/") {
                Some(inner) if is_generated(setup, &site.setup_folder().join(inner)) => {
                    return None;
                }
                Some(inner) if is_own || is_in(&site.setup_folder(), inner) => {
                    rest = inner;
                    (Anchor::Own, site.setup_folder())
                }
                _ => (Anchor::Machine, setup.places.home.clone()?),
            }
        }
        _ => return None,
    };
    let is_plain = !rest.contains(['$', '`', '*', '\\', ':', '{', '%']);
    is_plain.then(|| {
        (
            anchor,
            disk::normalise(&base.join(Path::new(rest.trim_start_matches('/')))),
        )
    })
}

/// Whether a dotfiles manager makes this file from one beside it, such as `executable_guard.sh` or
/// `guard.sh.tmpl`.
fn is_generated(setup: &Setup, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let sources = [
        format!("executable_{name}"),
        format!("executable_{name}.tmpl"),
        format!("{name}.tmpl"),
    ];
    sources
        .iter()
        .any(|source| setup.files.exists(&path.with_file_name(source)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_found_behind_any_wrapper() {
        for (line, script) in [
            ("sudo -u a ./guard.sh", Some("./guard.sh")),
            ("flock /tmp/lock nice python3 guard.py", Some("guard.py")),
            ("uv run --with a guard.py", Some("guard.py")),
            ("./bin/watch a/b", Some("./bin/watch")),
            ("npx @scope/package", None),
            ("command -v ./guard.sh", None),
            ("env -C a ./guard.sh", None),
        ] {
            let words = shlex::split(line).unwrap();
            let found = script_among(&words).map(|it| words[it.index].as_str());
            assert_eq!(found, script, "{line}");
        }
    }
}
