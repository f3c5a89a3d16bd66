//! A scratch project with a home folder of its own, and the binary run inside it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use claudegen::internals::Files;
use claudegen::internals::GuardsFile;
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_claudegen");

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file under a folder of the checkout.
pub fn files_under(folder: &str) -> Vec<PathBuf> {
    claudegen::internals::Files::default().walk(&checkout().join(folder))
}

/// File names that start with `~/` are in the home folder, and all others in the project.
pub struct Sandbox {
    top: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        let top = tempfile::tempdir().unwrap();
        let real = dunce::canonicalize(top.path()).unwrap();
        let root = real.join("project");
        let home = real.join("home");
        for folder in [root.join(".git"), home.clone()] {
            fs::create_dir_all(folder).unwrap();
        }
        Self { top, root, home }
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/")
            .map_or_else(|| self.root.join(name), |name| self.home.join(name))
    }

    /// A path that is in neither the project nor the home folder.
    pub fn outside(&self, name: &str) -> PathBuf {
        self.top.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(self.read(name).trim_start_matches('\u{feff}')).unwrap()
    }

    /// Each guard in the project's guards file, as the arguments that spell it.
    pub fn guards(&self) -> Vec<Vec<String>> {
        let file = GuardsFile::load(&Files::default(), self.path(".claude/guards.yaml"));
        let entries = file.unwrap_or_default().entries;
        entries.iter().map(|it| it.policy.arguments()).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Every file and folder of the project and of user scope, to compare before and after.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Option<String>> {
        let walk = ignore::WalkBuilder::new(&self.root)
            .add(self.path("~/.claude"))
            .standard_filters(false)
            .build();
        let text = |path: &Path| {
            path.is_file()
                .then(|| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
        };
        walk.flatten()
            .map(|entry| (entry.path().to_owned(), text(entry.path())))
            .collect()
    }

    pub fn search_path() -> OsString {
        std::env::join_paths([
            Path::new(BINARY).parent().unwrap(),
            Path::new("/usr/bin"),
            Path::new("/bin"),
        ])
        .unwrap()
    }

    /// A program to run in the project, with nothing of the caller's environment. claudegen is on
    /// its PATH.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", Self::search_path());
        command
    }

    /// claudegen with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        Run::of(&mut self.command(arguments), input)
    }

    /// Runs claudegen and requires it to succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Run {
        self.run(arguments).exits(0)
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let input = input.as_ref().to_vec();
        // A command may end without reading its input.
        std::thread::spawn(move || stdin.write_all(&input));
        let Output {
            status,
            stdout,
            stderr,
        } = child.wait_with_output().unwrap();
        Self {
            code: status.code(),
            stdout: String::from_utf8(stdout).unwrap(),
            stderr: String::from_utf8(stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Requires the text on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stdout.contains(text) && !self.stderr.contains(text),
            "{text:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}
