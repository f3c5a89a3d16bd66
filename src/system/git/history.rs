//! Earlier commits, through the one place that runs git.
//!
//! A repository that came as an archive brings its own configuration, which can name programs.
//! So only plumbing is run that never reads a working file or shows a diff, which leaves filters,
//! text conversion and diff drivers no occasion. The file monitor, hooks, the pager and every
//! transport are switched off.

use std::io;
use std::process::Command;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::Repository;
use crate::system::process;

const DEADLINE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    #[error("git is needed, and didn't start: {0}")]
    NoGit(#[from] io::Error),
    #[error("git knows no commit `{revision}`; in a shallow clone, fetch it first")]
    NoRevision { revision: String },
    #[error(
        "git doesn't have `{name}` as it was, and claudegen fetches nothing; \
        in a partial clone, run `git show {commit}:{name}` first"
    )]
    NoContent { commit: String, name: String },
    #[error("git failed: {message}")]
    Failed { message: String },
}

#[derive(Debug)]
pub struct History<'a>(&'a Repository);

/// A commit's full hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit(String);

/// A file that may differ from what it was at a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its path from the root.
    pub name: String,
    /// Whether the commit has it.
    pub existed: bool,
}

impl Repository {
    pub fn history(&self) -> History<'_> {
        History(self)
    }
}

impl History<'_> {
    pub fn commit(&self, revision: &str) -> Result<Commit, HistoryError> {
        let wanted = format!("{revision}^{{commit}}");
        match self.run("rev-parse --verify --quiet --end-of-options", &[&wanted]) {
            Ok(hash) => Ok(Commit(hash.trim().to_owned())),
            Err(HistoryError::Failed { message }) if message.is_empty() => {
                let revision = revision.to_owned();
                Err(HistoryError::NoRevision { revision })
            }
            Err(error) => Err(error),
        }
    }

    /// The files that the pathspecs pick and that were added, deleted or touched since, once each.
    /// Ignored files are left out.
    pub fn changes(&self, since: &Commit, specs: &[&str]) -> Result<Vec<Change>, HistoryError> {
        let mut changes = Vec::new();
        let mut seen = FxHashSet::default();
        let mut add = |name: &str, existed| {
            let name = name.to_owned();
            if seen.insert(name.clone()) {
                changes.push(Change { name, existed });
            }
        };

        let compare = "diff-index --cached --name-status --no-renames --ignore-submodules -z";
        let staged = self.run(&format!("{compare} {} --", since.0), specs)?;
        let fields: Vec<_> = staged.split_terminator('\0').collect();
        for [status, name] in fields.as_chunks().0 {
            add(name, *status != "A");
        }

        // Asked which working files differ, git would pass them through their filters.
        let index = self.0.index();
        let tracked = self.run("ls-files -t --stage -z --", specs)?;
        for (details, name) in tracked.split('\0').filter_map(|row| row.split_once('\t')) {
            let is_checked_out_file = details.starts_with("H 100");
            let file = self.0.root.join(name);
            let is_unchanged = index.as_ref().is_some_and(|it| it.is_unchanged(&file));
            if is_checked_out_file && !is_unchanged {
                add(name, true);
            }
        }

        let untracked = self.run("ls-files --others --exclude-standard -z --", specs)?;
        for name in untracked.split_terminator('\0') {
            add(name, false);
        }
        Ok(changes)
    }

    /// The files that the next commit would add or change.
    pub fn staged(&self) -> Result<Vec<Change>, HistoryError> {
        let base = match self.commit("HEAD") {
            Ok(commit) => commit.0,
            Err(HistoryError::NoRevision { .. }) => self.run("hash-object -t tree --stdin", &[])?,
            Err(error) => return Err(error),
        };
        let compare = "diff-index --cached --name-status --no-renames --diff-filter=d \
            --ignore-submodules -z";
        let listed = self.run(compare, &[base.trim(), "--"])?;
        let fields: Vec<_> = listed.split_terminator('\0').collect();
        let change = |[status, name]: &[&str; 2]| Change {
            name: (*name).to_owned(),
            existed: *status != "A",
        };
        Ok(fields.as_chunks().0.iter().map(change).collect())
    }

    /// A file's text as the commit stores it.
    pub fn text(&self, commit: &Commit, name: &str) -> Result<String, HistoryError> {
        match self.run("cat-file blob", &[&format!("{}:{name}", commit.0)]) {
            Err(HistoryError::Failed { .. }) => Err(HistoryError::NoContent {
                commit: commit.0.clone(),
                name: name.to_owned(),
            }),
            result => result,
        }
    }

    fn run(&self, words: &str, operands: &[&str]) -> Result<String, HistoryError> {
        let mut git = Command::new("git");
        git.arg("-C")
            .arg(&self.0.root)
            .args(["--no-pager", "-c", "core.fsmonitor="])
            .args(["-c", "core.hooksPath=/dev/null"])
            .args(words.split(' '))
            .args(operands)
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            // For a git too old to know the variable above. No transport has this name.
            .env("GIT_ALLOW_PROTOCOL", "-");
        let done = process::run(&mut git, b"", DEADLINE)?;
        if !done.succeeded() {
            let message = done.stderr.trim().to_owned();
            return Err(HistoryError::Failed { message });
        }
        Ok(done.stdout)
    }
}
