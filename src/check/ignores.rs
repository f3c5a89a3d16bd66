//! Switching rules off: for a project in `.claudegen.json`, and for a line in a comment.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Rule, all_rules, find_rule};
use crate::claude::project::Places;
use crate::format::glob::{Case, GlobError, PathPattern};
use crate::format::lines;
use crate::format::spelling;
use crate::system::disk::{self, ReadError};

const FILE: &str = ".claudegen.json";
const LINE_MARK: &str = "claudegen: ignore ";
const FILE_MARK: &str = "claudegen: ignore-file ";

#[derive(Debug, thiserror::Error)]
pub enum IgnoresError {
    #[error("can't read {FILE}: {0}")]
    Unreadable(#[from] ReadError),
    #[error(
        "{FILE} should hold {{\"check\": {{\"ignore\": [RULE or {{\"rule\", \"file\", \
         \"line\"}}]}}}}: {0}"
    )]
    Malformed(#[from] serde_json::Error),
    #[error("in {FILE}, {0}")]
    Glob(#[from] GlobError),
}

#[derive(Deserialize)]
struct Stored {
    #[serde(default)]
    check: StoredCheck,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredCheck {
    #[serde(default)]
    ignore: Vec<StoredEntry>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "an entry has another shape"
)]
enum StoredEntry {
    Everywhere(String),
    Somewhere {
        rule: Option<String>,
        file: Option<String>,
        line: Option<String>,
    },
}

/// A finding is ignored when it meets every condition that is given.
#[derive(Clone, Debug, Default)]
struct Entry {
    rule: Option<String>,
    file: Option<PathPattern>,
    /// Text on the finding's line, since JSON has no comments and line numbers drift.
    line: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Ignores {
    /// What `file` patterns are relative to.
    root: PathBuf,
    entries: Vec<Entry>,
}

impl Ignores {
    pub(super) fn and_rules(mut self, rules: &[&str]) -> Self {
        self.entries.extend(rules.iter().map(|rule| Entry {
            rule: Some((*rule).to_owned()),
            ..Entry::default()
        }));
        self
    }

    /// What the project has switched off.
    pub fn load(places: &Places) -> Result<Self, IgnoresError> {
        let text = disk::read_text(&places.root.join(FILE))?.unwrap_or_default();
        if lines::without_bom(&text).trim().is_empty() {
            return Ok(Self::default());
        }
        let entry = |stored| match stored {
            StoredEntry::Everywhere(rule) => Ok(Entry {
                rule: Some(rule),
                ..Entry::default()
            }),
            StoredEntry::Somewhere { rule, file, line } => Ok(Entry {
                rule,
                line,
                file: file
                    .map(|file| PathPattern::new(&file, Case::Sensitive))
                    .transpose()?,
            }),
        };
        let stored: Stored = serde_json::from_str(lines::without_bom(&text))?;
        let entries = stored
            .check
            .ignore
            .into_iter()
            .map(entry)
            .collect::<Result<_, IgnoresError>>()?;
        Ok(Self {
            root: places.root.clone(),
            entries,
        })
    }

    pub fn switch_off(&mut self, rule: &Rule) {
        self.entries.push(Entry {
            rule: Some(rule.name.to_owned()),
            ..Entry::default()
        });
    }

    /// The names that no rule has, each with the rule it most looks like.
    /// They may belong to another release.
    pub fn unknown_rules(&self) -> impl Iterator<Item = (&str, Option<&'static str>)> {
        let names = self
            .entries
            .iter()
            .filter_map(|entry| entry.rule.as_deref())
            .filter(|name| find_rule(name).is_none());
        names.map(|name| {
            (
                name,
                spelling::nearest(name, all_rules().map(|rule| rule.name)),
            )
        })
    }

    pub(super) fn is_off(&self, rule: &Rule) -> bool {
        self.of(rule)
            .any(|entry| entry.file.is_none() && entry.line.is_none())
    }

    pub(super) fn covers(&self, rule: &Rule, path: &Path, line: &str) -> bool {
        let file = || disk::slashed(path.strip_prefix(&self.root).unwrap_or(path));
        self.of(rule).any(|entry| {
            entry
                .file
                .as_ref()
                .is_none_or(|pattern| pattern.covers(&file()))
                && entry.line.as_ref().is_none_or(|text| line.contains(text))
        })
    }

    fn of(&self, rule: &Rule) -> impl Iterator<Item = &Entry> {
        self.entries
            .iter()
            .filter(|entry| entry.rule.as_ref().is_none_or(|name| name == rule.name))
    }
}

/// Whether a comment names the rule: on the line at `start`, alone on the line above, or for the
/// whole file.
pub(super) fn by_comment(rule: &Rule, text: &str, start: usize) -> bool {
    let names_rule = |rest: &str| {
        let line = rest.lines().next().unwrap_or_default();
        line.split([' ', ',', '\t'])
            .any(|name| name.trim_end_matches("-->") == rule.name)
    };
    let here = text[start..]
        .lines()
        .next()
        .and_then(|line| line.split_once(LINE_MARK));
    let above = text[..start]
        .lines()
        .next_back()
        .and_then(|line| line.split_once(LINE_MARK));
    let above = above.filter(|(opening, _)| !opening.contains(char::is_alphanumeric));
    let whole = memchr::memmem::find_iter(text.as_bytes(), FILE_MARK).map(|offset| &text[offset..]);
    here.into_iter()
        .chain(above)
        .map(|(_, rest)| rest)
        .chain(whole)
        .any(names_rule)
}
