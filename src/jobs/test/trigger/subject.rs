//! What is tested, and the files that hold its prompts.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::change::plan::Plan;
use crate::claude::client::listing::{Entry, Listing};
use crate::claude::facts::Kind;
use crate::claude::facts::files::SKILL_FILE;
use crate::claude::project::{Layout, Setup, Site};
use crate::format::json::JsonEdit;
use crate::jobs::test::leads_outside;
use crate::system::disk::{self, ReadError};
use crate::trigger::cases::{self, Case, CaseFile, CasesError, FILE_NAMES};

#[derive(Clone, Debug)]
pub struct Subject<'a> {
    pub kind: Kind,
    pub name: String,
    /// `None` for tests whose skill or subagent the client doesn't find.
    pub entry: Option<&'a Entry<'a>>,
    /// Where new cases go: the first test file, whether or not it exists yet.
    pub file: PathBuf,
    existing: Vec<PathBuf>,
    is_in_project: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TestFileError {
    #[error("{file} is a link that leads out of the repository")]
    Outside { file: String },
    #[error("can't read {file}: {source}")]
    Unreadable { file: String, source: ReadError },
    #[error("can't use {file}: {source}")]
    Malformed { file: String, source: CasesError },
    #[error("{file} already has \"{query}\" with the opposite label; change it there")]
    Contradiction { file: String, query: String },
}

impl<'a> Subject<'a> {
    /// Every skill and subagent, with or without tests, and then the tests that belong to none.
    pub fn all(setup: &Setup, listing: &'a Listing<'a>) -> Vec<Self> {
        let mut entries: Vec<_> = listing.entries().collect();
        // Of two subagents with one name and so one test file, it is about the one that loads.
        entries.sort_by_key(|entry| !entry.loads());
        let mut claimed = FxHashSet::default();
        let mut subjects: Vec<_> = entries
            .into_iter()
            .map(|entry| Self::of(setup, entry))
            .collect();
        for subject in &mut subjects {
            subject.existing.retain(|file| claimed.insert(file.clone()));
        }
        let strays = setup
            .sites
            .iter()
            .flat_map(|site| Self::strays(setup, site));
        subjects.extend(strays.filter(|stray| !claimed.contains(&stray.file)));
        subjects.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        subjects
    }

    pub fn of(setup: &Setup, entry: &'a Entry<'a>) -> Self {
        let document = entry.document;
        let name = entry.short_name();
        let under = |folder: &str, name: &str| {
            document
                .site
                .setup_folder()
                .join("evals")
                .join(folder)
                .join(format!(
                    "{}.json",
                    name.replace(['/', '\\'], "-").replace(':', "/")
                ))
        };
        let mut possible = match entry.kind {
            Kind::Subagent => vec![under("agents", name), under("agents", &document.slug)],
            _ if document.path.ends_with(SKILL_FILE) => FILE_NAMES
                .iter()
                .map(|file| document.folder().join("evals").join(file))
                .collect(),
            _ => vec![under("commands", name)],
        };
        possible.dedup();
        let existing: Vec<_> = possible
            .iter()
            .filter(|file| setup.files.exists(file))
            .cloned()
            .collect();
        let file = existing.first().unwrap_or(&possible[0]).clone();
        let is_in_project = is_in_project(setup, &document.site);
        Self {
            kind: entry.kind,
            name: name.to_owned(),
            entry: Some(entry),
            file,
            existing,
            is_in_project,
        }
    }

    /// Test files in a site that may have no skill or subagent to go with them.
    fn strays(setup: &Setup, site: &Site) -> Vec<Self> {
        let files = &setup.files;
        let folder = site.setup_folder();
        let stray = |kind, name: Option<&std::ffi::OsStr>, file: &Path| {
            let name = name?.to_string_lossy().into_owned();
            let is_in_project = is_in_project(setup, site);
            Some(Self {
                kind,
                name,
                entry: None,
                file: file.into(),
                existing: vec![file.into()],
                is_in_project,
            })
        };
        let hollow = files
            .list(&folder.join("skills"))
            .into_iter()
            .filter(|it| !files.exists(&it.path.join(SKILL_FILE)));
        let of_skills = hollow
            .flat_map(|hollow| files.walk(&hollow.path))
            .filter_map(|file| {
                let is_tests = FILE_NAMES
                    .iter()
                    .any(|name| file.ends_with(Path::new("evals").join(name)));
                if !is_tests {
                    return None;
                }
                stray(Kind::Skill, file.ancestors().nth(2)?.file_name(), &file)
            });
        let listed = files
            .list(&folder.join("evals").join("agents"))
            .into_iter()
            .map(|it| it.path);
        let of_agents = listed.filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "json")
        });
        of_skills
            .chain(of_agents.filter_map(|file| stray(Kind::Subagent, file.file_stem(), &file)))
            .collect()
    }

    pub fn has_tests(&self) -> bool {
        !self.existing.is_empty()
    }

    /// False for user scope, whose tests run only when they are named.
    pub fn is_in_project(&self) -> bool {
        self.is_in_project
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.entry.is_some_and(|entry| entry.answers_to(name))
    }

    /// The cases of all its files in order, without those that an earlier file has too.
    pub fn cases(&self, setup: &Setup) -> Result<Vec<Case>, TestFileError> {
        let mut all: Vec<Case> = Vec::new();
        for file in &self.existing {
            let mut cases = read(setup, file)?.cases;
            let earlier: FxHashSet<_> = all.iter().collect();
            cases.retain(|case| !earlier.contains(case));
            all.append(&mut cases);
        }
        Ok(all)
    }

    /// The plan that adds the cases which it doesn't have yet.
    pub fn add(&self, setup: &Setup, cases: &[Case]) -> Result<Plan, TestFileError> {
        let mut known = self.cases(setup)?;
        let mut plan = Plan::new(format!("test {} --add", self.name));
        let old = known.len();
        for case in cases {
            match known.iter().find(|known| known.query == case.query) {
                None => known.push(case.clone()),
                Some(known) if known == case => {}
                Some(_) => {
                    let file = setup.places.show(&self.file);
                    return Err(TestFileError::Contradiction {
                        file,
                        query: case.query.clone(),
                    });
                }
            }
        }
        let new = &known[old..];
        match setup.files.read(&self.file).ok().flatten() {
            None => plan.create(&self.file, cases::render(new)),
            Some(blank) if old == 0 && !blank.contains(&b'{') => {
                plan.rewrite(&self.file, blank, cases::render(new))
            }
            Some(_) => {
                let at = Vec::from_iter(read(setup, &self.file)?.key);
                for case in new {
                    plan.edit_json(
                        &self.file,
                        JsonEdit::Append {
                            at: at.clone(),
                            value: serde_json::json!(case),
                        },
                    );
                }
            }
        }
        Ok(plan)
    }
}

fn is_in_project(setup: &Setup, site: &Site) -> bool {
    site.layout != Layout::Config
        || setup.places.home.as_ref() == Some(&setup.places.cwd)
        || setup.places.cwd.starts_with(&site.root)
}

fn read(setup: &Setup, path: &Path) -> Result<CaseFile, TestFileError> {
    let file = || setup.places.show(path);
    // A skill may be a link as a whole, and then its tests are where it is.
    if path.is_symlink() && leads_outside(path, &setup.places) {
        return Err(TestFileError::Outside { file: file() });
    }
    let text = setup
        .files
        .read(path)
        .and_then(|bytes| disk::into_text(bytes.unwrap_or_default()));
    let text = text.map_err(|source| TestFileError::Unreadable {
        file: file(),
        source,
    })?;
    cases::parse(&text).map_err(|source| TestFileError::Malformed {
        file: file(),
        source,
    })
}
