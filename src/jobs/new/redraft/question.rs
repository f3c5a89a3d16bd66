//! All that is sent to Claude, with its secrets masked.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::Rejection;
use crate::claude::client::listing::{Entry, Listing};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::{json, secrets, terminal};
use crate::jobs::new::Request;
use crate::survey::Survey;

/// How many of each are sent.
const MOST: usize = 40;
const SIBLING_COLUMNS: usize = 300;

#[derive(Debug, Serialize)]
pub struct Question {
    text: String,
    kinds: Vec<Kind>,
    project: Facts,
    siblings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turned_down: Option<TurnedDown>,
    #[serde(skip)]
    pub has_masked_text: bool,
}

/// Names only: no file's content is among them.
#[derive(Debug, Default, Serialize)]
struct Facts {
    manifests: Vec<String>,
    commands: Vec<String>,
    folders: Vec<String>,
    extensions: Vec<String>,
}

#[derive(Debug, Serialize)]
struct TurnedDown {
    answer: String,
    fault: String,
}

impl Question {
    pub fn about(choices: &[Request], setup: &Setup) -> Self {
        let said = choices.first().map_or("", Request::said);
        let text = secrets::mask(said);
        let is_for_every_project = choices.iter().any(|it| it.scope == Some(Scope::User));
        let listing = Listing::of(setup);
        let siblings = listing.entries().filter_map(Entry::line).take(MOST);
        Self {
            has_masked_text: text != said,
            text,
            kinds: choices.iter().map(|request| request.kind).collect(),
            project: if is_for_every_project {
                Facts::default()
            } else {
                Facts::of(&Survey::of(setup))
            },
            siblings: siblings
                .map(|line| terminal::excerpt(&secrets::mask(&line), SIBLING_COLUMNS))
                .collect(),
            turned_down: None,
        }
    }

    /// What is sent, for the person to read.
    pub fn contents(&self) -> String {
        let facts = &self.project;
        let names = [
            &facts.manifests,
            &facts.commands,
            &facts.folders,
            &facts.extensions,
        ];
        format!(
            "your text, {} from the project (folders, file types, manifests, tasks) and {} of \
             skills and subagents",
            terminal::count(names.iter().map(|list| list.len()).sum(), "name"),
            terminal::count(self.siblings.len(), "description"),
        )
    }

    pub(super) fn ask_again(&mut self, answer: &Value, rejection: &Rejection) {
        self.turned_down = Some(TurnedDown {
            answer: secrets::mask(&answer.to_string()),
            fault: secrets::mask(&rejection.to_string()),
        });
    }

    /// The client attaches any file that a prompt names after an `@`, so that is JSON-escaped.
    pub(super) fn render(&self) -> String {
        json::render(self).replace('@', r"\u0040")
    }
}

impl Facts {
    fn of(survey: &Survey<'_>) -> Self {
        let mut folders: Vec<_> = survey.folders().iter().map(String::as_str).collect();
        folders.sort_by_key(|folder| folder.matches('/').count());
        let extensions = survey.files().iter().filter_map(|file| {
            let extension = std::path::Path::new(file).extension()?;
            extension.to_str()
        });
        Self {
            manifests: first(survey.packages().iter().map(|it| it.manifest.as_str())),
            commands: first(survey.tasks().iter().map(|it| it.command.as_str())),
            folders: first(folders),
            extensions: first(extensions),
        }
    }
}

fn first<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let distinct: IndexSet<_> = names.into_iter().collect();
    distinct.into_iter().take(MOST).map(secrets::mask).collect()
}
