//! The files that a hook's command would run, so that a yes can be tied to what is in them.
//!
//! They are found by the words that name them, in the command and then in each script in turn.
//! That takes in too much rather than too little, but misses a name that is put together as it
//! runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::format::encoding;
use crate::program::Language;
use crate::system::disk::{self, ReadError};

/// Past this many files, a yes holds for one run.
const MOST_FILES: usize = 2_000;
const LONGEST_PATH: usize = 255;
/// The endings of scripts that no interpreter of our table runs.
const OTHER_ENDINGS: &[&str] = &["fish", "lua", "bat", "cmd", "awk", "jq", "mk", "go", "jar"];
/// The file after one of these words, or after an interpreter, is run whatever it is called.
const RUNS_NEXT: &[&str] = &[".", "source", "-f"];
/// Programs that take their commands from files that the command line doesn't name.
#[rustfmt::skip]
const TASK_RUNNERS: &[(&[&str], &[&str])] = &[
    (&["npm", "npx", "pnpm", "yarn", "bun"], &["package.json", ".npmrc"]),
    (&["make"], &["Makefile", "makefile", "GNUmakefile"]),
    (&["just"], &["justfile", "Justfile", ".justfile"]),
    (&["task"], &["Taskfile.yml", "Taskfile.yaml"]),
    (&["deno"], &["deno.json", "deno.jsonc"]),
    (&["mise"], &["mise.toml", ".mise.toml"]),
    (&["rake"], &["Rakefile"]),
    (&["composer"], &["composer.json"]),
    (&["uv", "poetry", "pdm", "hatch", "poe"], &["pyproject.toml"]),
    (&["pre-commit"], &[".pre-commit-config.yaml"]),
];

/// Where the names in a command are looked up.
pub struct Search<'a> {
    pub root: &'a Path,
    pub home: Option<&'a Path>,
    /// The folder of the plugin, or the setup, that declares the hook.
    pub site: &'a Path,
    /// The `env` of the settings, whose values can name scripts and folders of programs.
    pub variables: &'a BTreeMap<String, String>,
}

impl Search<'_> {
    /// The SHA-256 of each file that the command would run. `None` if there are too many to read.
    pub fn digests(&self, command: &str) -> Option<BTreeMap<PathBuf, String>> {
        let mut pending = self.named_in(command, self.site);
        for value in self.variables.values() {
            pending.extend(self.named_in(value, self.site));
        }
        let mut digests = BTreeMap::new();
        while let Some(file) = pending.pop() {
            if digests.contains_key(&file) {
                continue;
            }
            if digests.len() == MOST_FILES {
                return None;
            }
            let bytes = match disk::read(&file) {
                Ok(bytes) => bytes.unwrap_or_default(),
                // A large program is known by the time of its last change.
                Err(ReadError::TooLarge) => {
                    format!("{:?}", disk::identity(&file.metadata().ok()?)).into()
                }
                Err(_) => return None,
            };
            if let Ok(text) = encoding::decode(&bytes) {
                let real = disk::real_path(&file).ok()?;
                pending.extend(self.named_in(&text, real.parent()?));
            }
            let digest = Sha256::digest(&bytes);
            digests.insert(
                file,
                digest.iter().map(|byte| format!("{byte:02x}")).collect(),
            );
        }
        Some(digests)
    }

    /// The scripts that a text in `folder` names.
    pub fn named_in(&self, text: &str, folder: &Path) -> Vec<PathBuf> {
        let mut bases = vec![folder.to_owned(), self.root.to_owned()];
        bases.extend(self.home.map(Path::to_owned));
        if let Some(path) = self.variables.get("PATH") {
            let folders = std::env::split_paths(path).map(|it| self.root.join(it));
            bases.extend(folders.filter(|it| it.starts_with(self.root)));
        }
        let mut found = Vec::new();
        let mut previous = "";
        for word in text.split(|c: char| c.is_whitespace() || "\"'`;|&()<>=,[]".contains(c)) {
            if word.is_empty() {
                continue;
            }
            if previous == "cd" {
                bases.push(self.root.join(without_variable(word)));
            }
            let is_run =
                RUNS_NEXT.contains(&previous) || Language::of_interpreter(previous).is_some();
            for base in &bases {
                let files = files_meant(base, word);
                found.extend(files.into_iter().filter(|file| is_run || is_script(file)));
                let runners = TASK_RUNNERS
                    .iter()
                    .filter(|(names, _)| names.contains(&word));
                let manifests = runners
                    .flat_map(|(_, files)| *files)
                    .map(|it| base.join(it));
                found.extend(manifests.filter(|file| file.is_file()));
            }
            // After a variable, the rest of the path is still to come.
            if !word.starts_with('$') || word.contains('/') {
                previous = word;
            }
        }
        // A quoted name may have spaces in it.
        for quoted in text
            .split(['"', '\''])
            .filter(|it| it.contains(' ') && !it.contains('\n'))
        {
            let files = bases.iter().flat_map(|base| files_meant(base, quoted));
            found.extend(files.filter(|file| is_script(file)));
        }
        found
    }
}

/// The files that a word may stand for, as a path, a glob or a module.
fn files_meant(base: &Path, word: &str) -> Vec<PathBuf> {
    let name = without_variable(word);
    if name.is_empty() || name.len() > LONGEST_PATH {
        return Vec::new();
    }
    let path = disk::normalise(&base.join(name));
    let mut files = Vec::new();
    if let Some((before, _)) = name.split_once('*') {
        let folder = before.rsplit_once('/').map(|(folder, _)| base.join(folder));
        let entries = folder.and_then(|folder| fs::read_dir(folder).ok());
        files.extend(entries.into_iter().flatten().flatten().map(|it| it.path()));
    }
    let module = name.trim_start_matches('.').replace('.', "/");
    let module = module.trim_start_matches('/');
    for ending in [".py", "/__init__.py", "/__main__.py"] {
        files.push(base.join(format!("{module}{ending}")));
    }
    if name.contains('/') {
        for ending in [".js", ".ts", ".rb", "/index.js", "/index.ts"] {
            files.push(disk::normalise(&base.join(format!("{name}{ending}"))));
        }
    }
    // The system's programs are nobody's hook, and an upgrade of one should not ask again.
    let absolute = Path::new(word);
    if absolute.is_absolute()
        && !["/usr", "/bin", "/sbin", "/dev"]
            .iter()
            .any(|it| absolute.starts_with(it))
    {
        files.push(absolute.to_owned());
    }
    files.push(path);
    files.retain(|file| file.is_file());
    files
}

/// The path without the folder that a variable or `~` stands for: `$DIR/a/b` gives `a/b`.
fn without_variable(word: &str) -> &str {
    match word.split_once('/') {
        Some((first, rest)) if first.is_empty() || first.contains(['$', '~', '}']) => {
            rest.trim_start_matches('/')
        }
        _ => word,
    }
}

/// Logs and data are left out: a hook may change those each time that it runs.
fn is_script(file: &Path) -> bool {
    let ending = file.extension().unwrap_or_default();
    Language::of_file(&file.to_string_lossy()).is_some()
        || OTHER_ENDINGS.iter().any(|it| ending == *it)
        || (cfg!(unix) && disk::is_executable(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether changing the last of these files changes what a yes to the command is tied to.
    fn notices(command: &str, files: &[(&str, &str)]) -> bool {
        let top = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(top.path()).unwrap();
        for (name, text) in files {
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        let search = Search {
            root: &root,
            home: None,
            site: &root,
            variables: &BTreeMap::new(),
        };
        let before = search.digests(command).unwrap();
        fs::write(root.join(files[files.len() - 1].0), "changed").unwrap();
        search.digests(command).unwrap() != before
    }

    #[test]
    fn a_change_to_anything_that_would_run_is_noticed() {
        assert!(notices(
            r#""$CLAUDE_PROJECT_DIR"/h/a.sh"#,
            &[("h/a.sh", "")]
        ));
        assert!(notices("sh ${CLAUDE_PROJECT_DIR}/h/a", &[("h/a", "")]));
        assert!(notices("sh 'h/a b.sh'", &[("h/a b.sh", "")]));
        assert!(notices("cd h && ./a.sh", &[("h/a.sh", "")]));
        assert!(notices("for f in h/*.sh; do $f; done", &[("h/a.sh", "")]));
        assert!(notices(
            "h/a.sh",
            &[("h/a.sh", r#". "$(dirname "$0")/b.sh""#), ("h/b.sh", "")]
        ));
        assert!(notices(
            "python h/a.py",
            &[("h/a.py", "from lib.b import c"), ("h/lib/b.py", "")]
        ));
        assert!(notices(
            "node h/a.js",
            &[("h/a.js", "require('./b')"), ("h/b.js", "")]
        ));
        assert!(notices(
            "npm test",
            &[("package.json", r#""node t.js""#), ("t.js", "")]
        ));
    }

    #[test]
    fn what_a_hook_writes_is_no_part_of_it() {
        assert!(!notices(
            "h/a.sh >> seen.log",
            &[("h/a.sh", ""), ("seen.log", "")]
        ));
    }
}
