//! Hook tests: cases replayed against a project's actual settings, as the client would.
//!
//! claudegen's own hooks are rehearsed, so they start nothing.
//! Any other command runs only with consent.

mod consent;
mod event;
pub mod file;
mod launch;
mod replay;
mod scripts;

use std::path::PathBuf;

pub use consent::{Consents, Foreign};
pub(super) use event::Sent;
use file::{Case, Expect, FileError};
pub use replay::Replay;
pub(super) use scripts::Search;
use serde::Serialize;

use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::secrets;

/// One file of cases.
#[derive(Clone, Debug)]
pub struct TestFile {
    pub name: String,
    pub scope: Scope,
    pub path: PathBuf,
}

/// The test files of the project, and of user scope, whose hooks apply here too.
pub fn test_files(setup: &Setup) -> Vec<TestFile> {
    let mut found = Vec::new();
    for site in setup
        .sites
        .iter()
        .filter(|site| site.scope == Scope::User || *site.root == setup.places.root)
    {
        for entry in setup
            .files
            .list(&site.setup_folder().join("evals").join("hooks"))
        {
            let Some(stem) = entry
                .path
                .file_name()
                .and_then(|name| name.to_str()?.strip_suffix(".json"))
            else {
                continue;
            };
            let name = stem.strip_suffix(".local").unwrap_or(stem).to_owned();
            found.push(TestFile {
                name,
                scope: site.scope,
                path: entry.path,
            });
        }
    }
    found
}

#[derive(Debug, Serialize)]
pub struct Suite {
    pub name: String,
    pub kind: Kind,
    pub file: String,
    pub passed: bool,
    /// False if for some case the hooks were only looked for.
    pub replayed: bool,
    /// Why the file gave no cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Serialize)]
pub struct CaseResult {
    pub title: String,
    #[serde(flatten)]
    pub case: Case,
    pub verdict: Verdict,
    /// What the client would do, if the case was replayed.
    pub outcome: Option<Expect>,
    pub explanation: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// A hook that could change the outcome was not run. This is no pass.
    Skipped,
    /// Its event can't block, so its hooks were only looked for, and found.
    NotReplayed,
}

impl TestFile {
    pub fn run(&self, setup: &Setup, replay: &mut Replay<'_>) -> Suite {
        let parsed = self.cases(setup);
        let cases: Vec<_> = parsed
            .iter()
            .flatten()
            .map(|case| replay.case(case))
            .collect();
        let holds =
            |case: &CaseResult| matches!(case.verdict, Verdict::Passed | Verdict::NotReplayed);
        Suite {
            name: self.name.clone(),
            kind: Kind::Hook,
            file: setup.places.show(&self.path),
            passed: parsed.is_ok() && cases.iter().all(holds),
            replayed: cases
                .iter()
                .all(|case| case.verdict != Verdict::NotReplayed),
            error: parsed.err().map(|error| secrets::mask(&error.to_string())),
            cases,
        }
    }

    pub(super) fn cases(&self, setup: &Setup) -> Result<Vec<Case>, FileError> {
        if self.scope != Scope::User && super::leads_outside(&self.path, &setup.places) {
            return Err(FileError::Outside);
        }
        file::parse(&setup.files.read_text(&self.path)?.unwrap_or_default())
    }
}
