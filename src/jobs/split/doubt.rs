//! Why a move waits for a person.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Tag};

use super::outline::Topic;
use super::ties::Ties;
use super::{Source, links};
use crate::claude::facts::Scope;
use crate::claude::project::Places;
use crate::format::{markdown, secrets};
use crate::language::phrases::document::Occasion;
use crate::system::disk;
use crate::system::git::Ignores;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("it may be needed more often than it seems")]
    Unsure,
    #[error("it holds a warning or a ban that Claude should perhaps always know")]
    Insists,
    #[error("it imports a file, which every session may need")]
    Imports,
    #[error("its pointer would cost as much as it does")]
    SavesNothing,
    #[error("it holds HTML or a comment, which may belong to the text around it or to a tool")]
    Html,
    #[error("it seems to hold a secret")]
    Secret,
    #[error("other tools read this text as {0}, and load no skills or rules")]
    Shared(&'static str),
    #[error("git ignores this file, but may not ignore the new one")]
    Private,
    #[error("git ignores {0}, so the text would leave the repository")]
    Ignored(String),
    #[error("the skill listing is full, so Claude might not see its description")]
    ListingFull,
    #[error("a guard changes what Claude can do")]
    Guard,
}

/// The doubts about moving a topic, wherever it goes.
pub fn about(
    topic: &Topic<'_>,
    occasion: Option<Occasion>,
    source: &Source,
    ties: &Ties,
) -> Vec<Doubt> {
    let text = topic.text;
    let mut doubts = Vec::new();
    // Commits and pushes are what a release is made of.
    let orders_commits = occasion != Some(Occasion::Release) && ties.has_commit_order(&topic.span);
    if orders_commits || ties.has_standing_order(&topic.span) {
        doubts.push(Doubt::Insists);
    }
    if links::has_imports(text, source) {
        doubts.push(Doubt::Imports);
    }
    if has_html(text) || ties.is_in_marked_block(topic.span.start) {
        doubts.push(Doubt::Html);
    }
    if !secrets::find(text).is_empty() {
        doubts.push(Doubt::Secret);
    }
    doubts
}

/// The doubt about a move to these files that could take text into the repository, or out of it.
pub fn about_git(
    source: &Source,
    files: &[PathBuf],
    places: &Places,
    ignores: &Ignores,
) -> Option<Doubt> {
    let ignored = files.iter().find(|file| is_ignored(file, ignores));
    if !ignores.is_ignored(&source.path) {
        return ignored.map(|file| Doubt::Ignored(places.show(file)));
    }
    // In a project, the skill's tests could be shared even where its text is not.
    (source.scope == Scope::Project || ignored.is_none()).then_some(Doubt::Private)
}

pub fn is_ignored(file: &Path, ignores: &Ignores) -> bool {
    ignores.is_ignored(file) || disk::real_path(file).is_ok_and(|real| ignores.is_ignored(&real))
}

/// Links in HTML are not rewritten, and a comment is hidden from Claude only in a memory file.
fn has_html(text: &str) -> bool {
    markdown::events(text).any(|(event, _)| match event {
        Event::InlineHtml(html) => {
            html.starts_with("<!--") || html.contains("href=") || html.contains("src=")
        }
        event => event == Event::Start(Tag::HtmlBlock),
    })
}
