//! Why a move waits for a person.

use pulldown_cmark::{Event, Tag};

use super::outline::Topic;
use super::ties::Ties;
use super::{Proposal, Source, headings, links};
use crate::brief::guards::{self, Project};
use crate::brief::policy::Action;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Places;
use crate::format::{inert, markdown, secrets};
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Statement;
use crate::system::disk;
use crate::system::git::Ignores;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("it may be needed more often than it seems")]
    Unsure,
    #[error("it holds a warning or a ban that Claude should perhaps always know")]
    Insists,
    #[error("its links or imports must be rewritten for its new place")]
    Links,
    #[error("its `$`, `!` or `@` must be escaped in a skill")]
    Escapes,
    #[error("the rest of the file refers to it")]
    ReferredTo,
    #[error("it holds HTML or a comment, which may belong to the text around it or to a tool")]
    Html,
    #[error("it seems to hold a secret")]
    Secret,
    #[error("other tools read this text as {0}, and read no skills or rules")]
    Shared(&'static str),
    #[error("git ignores this file, but may not ignore the new one")]
    Private,
    #[error("git ignores {0}, so the text would leave the repository")]
    Ignored(String),
    #[error("the skill listing is full, so Claude might not see its description")]
    ListingFull,
    #[error("there is a skill `{0}` already")]
    NameTaken(String),
    #[error("a guard changes what Claude can do")]
    Guard,
}

/// The doubts about moving a topic that stands under these headings.
pub fn about(
    topic: &Topic<'_>,
    above: &[&str],
    kind: Kind,
    source: &Source,
    ties: &Ties,
    project: &Project<'_>,
) -> Vec<Doubt> {
    let text = topic.text;
    let is_skill = kind == Kind::Skill;
    let insists = if is_skill {
        is_needed_on_any_task(topic, above, project)
    } else {
        is_needed_with_any_file(text, project)
    };

    let mut doubts = Vec::new();
    if insists {
        doubts.push(Doubt::Insists);
    }
    if links::depend_on_place(text, source) {
        doubts.push(Doubt::Links);
    }
    if is_skill && links::outside_imports(text, source).any(needs_escapes) {
        doubts.push(Doubt::Escapes);
    }
    if ties.is_referred_to(topic) {
        doubts.push(Doubt::ReferredTo);
    }
    if has_html(text) || ties.is_in_marked_block(topic.span.start) {
        doubts.push(Doubt::Html);
    }
    if !secrets::find(text).is_empty() {
        doubts.push(Doubt::Secret);
    }
    if let Some(name) = source.shared_as {
        doubts.push(Doubt::Shared(name));
    }
    doubts
}

/// The doubt about a move that could take text into the repository, or out of it.
pub fn about_git(proposal: &Proposal<'_>, places: &Places, ignores: &Ignores) -> Option<Doubt> {
    if proposal.destination.kind() == Kind::Hook {
        return None;
    }
    let source = proposal.source;
    let files = [
        proposal.main_file(places).ok()?,
        proposal.text_file(places).ok()?,
    ];
    let ignored = files.iter().find(|file| {
        let real = disk::real_path(file);
        ignores.is_ignored(file) || real.is_ok_and(|real| ignores.is_ignored(&real))
    });
    if !ignores.is_ignored(&source.path) {
        return ignored.map(|file| Doubt::Ignored(places.show(file)));
    }
    // In a project, the skill's tests could be shared even where its text is not.
    (source.scope == Scope::Project || ignored.is_none()).then_some(Doubt::Private)
}

fn is_needed_on_any_task(topic: &Topic<'_>, above: &[&str], project: &Project<'_>) -> bool {
    let mut titles = above.iter().copied().chain(topic.titles());
    titles.any(headings::is_insistent)
        || has_in_capitals(topic.text, Statement::Shout)
        || guards::written(topic.text, project).next().is_some()
}

/// A rule loads with its files, so only an order for all files or a ban on a command is missed.
fn is_needed_with_any_file(text: &str, project: &Project<'_>) -> bool {
    let mut statements = markdown::statements(text).into_iter();
    let mut banned = guards::written(text, project);
    statements.any(|span| holds_everywhere(&text[span]))
        || banned.any(|it| it.bans().any(|ban| ban.action == Action::Run))
}

/// Whether it is shouted or a ban, and reaches beyond any one set of paths.
fn holds_everywhere(statement: &str) -> bool {
    Statement::Everywhere.is_in(statement)
        && (has_in_capitals(statement, Statement::Shout)
            || has_in_capitals(statement, Statement::Obligation)
            || guards::may_forbid(statement)
            || negation::starts_with_negation(statement))
}

fn has_in_capitals(text: &str, list: Statement) -> bool {
    let mut found = list.find(text);
    found.any(|span| !text[span].contains(char::is_lowercase))
}

fn has_html(text: &str) -> bool {
    markdown::events(text).any(|(event, _)| match event {
        Event::InlineHtml(html) => html.starts_with("<!--"),
        event => event == Event::Start(Tag::HtmlBlock),
    })
}

fn needs_escapes(text: &str) -> bool {
    inert::for_skill(text, false) != text || has_skill_variables(text)
}

/// These are filled in wherever they stand in a SKILL.md.
pub fn has_skill_variables(text: &str) -> bool {
    text.contains("${CLAUDE_") || text.contains("$ARGUMENTS")
}
