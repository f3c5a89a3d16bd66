//! Why a move waits for a person.

use pulldown_cmark::{Event, Tag};

use super::ban::{self, Ban};
use super::outline::{self, Topic};
use super::{Source, headings, links};
use crate::brief::Action;
use crate::claude::facts::Kind;
use crate::format::{inert, markdown, secrets};
use crate::language::words;

/// How an author shouts a rule.
const SHOUTS: [&str; 9] = [
    "NEVER",
    "ALWAYS",
    "CRITICAL",
    "IMPORTANT",
    "DO NOT",
    "严禁",
    "嚴禁",
    "禁止",
    "絶対",
];
/// What a line says when it holds beyond the files of its section.
#[rustfmt::skip]
const EVERYWHERE: &[&str] = &[
    "anywhere", "everywhere", "whole repo", "whole repository", "whole project", "whole codebase", "entire repo",
    "entire repository", "entire project", "entire codebase", "repo wide", "project wide", "all files", "any file",
    "every file", "commit", "commits", "committed", "committing", "push", "pushed", "pushing", "secret", "secrets",
];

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
    #[error("the skill listing is full, so Claude might not see its description")]
    ListingFull,
    #[error("there is a skill `{0}` already")]
    NameTaken(String),
    #[error("a guard changes what Claude can do")]
    Guard,
}

/// The doubts about moving a topic that stands under these headings.
pub fn about(topic: &Topic<'_>, above: &[&str], kind: Kind, source: &Source) -> Vec<Doubt> {
    let text = topic.text;
    let is_skill = kind == Kind::Skill;
    // A rule comes back with its files, so only a ban on a command, or an order for all files, is out of place in one.
    let is_hidden = |ban: &Ban| {
        is_skill
            || ban
                .targets
                .iter()
                .any(|(_, action, _)| *action == Action::Run)
    };
    let is_emphatic = || {
        above
            .iter()
            .copied()
            .chain(topic.titles())
            .any(headings::is_insistent)
            || SHOUTS.iter().any(|shout| text.contains(shout))
    };
    let is_general = || {
        outline::statements(text)
            .into_iter()
            .any(|span| holds_everywhere(&text[span]))
    };
    let insists = (if is_skill {
        is_emphatic()
    } else {
        is_general()
    }) || ban::find(text).iter().any(is_hidden);
    let has_html = markdown::events(text).any(|(event, _)| match event {
        Event::InlineHtml(html) => html.starts_with("<!--"),
        event => event == Event::Start(Tag::HtmlBlock),
    });
    let checks = [
        (insists, Doubt::Insists),
        (links::depend_on_place(text, source), Doubt::Links),
        (
            is_skill && links::outside_imports(text, source).any(needs_escapes),
            Doubt::Escapes,
        ),
        (is_referred_to(topic, source), Doubt::ReferredTo),
        (has_html || is_in_marked_block(topic, source), Doubt::Html),
        (!secrets::find(text).is_empty(), Doubt::Secret),
        (source.is_private, Doubt::Private),
    ];
    let found = checks
        .into_iter()
        .filter_map(|(holds, doubt)| holds.then_some(doubt));
    found.chain(source.shared_as.map(Doubt::Shared)).collect()
}

/// Whether it is shouted or a ban, and reaches beyond any one set of paths.
fn holds_everywhere(statement: &str) -> bool {
    let lower = statement.to_lowercase();
    let spaced = format!(
        " {} ",
        words::words(&lower)
            .map(|word| word.text)
            .collect::<Vec<_>>()
            .join(" ")
    );
    let is_shouted =
        SHOUTS.iter().any(|shout| statement.contains(shout)) || statement.contains("MUST");
    let is_ban = ban::has_forbidding_word(&spaced)
        || ban::has_forbidding_word(&lower)
        || lower.starts_with("no ");
    (is_shouted || is_ban)
        && EVERYWHERE
            .iter()
            .any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

fn needs_escapes(text: &str) -> bool {
    inert::for_skill(text, false) != text || has_skill_variables(text)
}

/// These are filled in wherever they stand in a SKILL.md.
pub fn has_skill_variables(text: &str) -> bool {
    text.contains("${CLAUDE_") || text.contains("$ARGUMENTS")
}

/// By a link to one of its headings, or by its title in quotes or after "see".
fn is_referred_to(topic: &Topic<'_>, source: &Source) -> bool {
    let anchors = links::anchors(topic.text);
    let title = outline::plain(topic.title).to_lowercase();
    let mentions = ["\"", "“", "「", "see ", "see the ", "see **", "§ "]
        .map(|before| format!("{before}{title}"));
    [
        &source.text[..topic.span.start],
        &source.text[topic.span.end..],
    ]
    .into_iter()
    .any(|rest| {
        let lower = rest.to_lowercase();
        links::anchors_used(rest).any(|anchor| anchors.contains(&anchor))
            || mentions.iter().any(|it| lower.contains(it))
    })
}

/// Tools that keep a part of the file up to date put it between two comments.
fn is_in_marked_block(topic: &Topic<'_>, source: &Source) -> bool {
    let last = source.text[..topic.span.start]
        .rsplit_once("<!--")
        .and_then(|(_, rest)| rest.split_once("-->"));
    last.is_some_and(|(comment, _)| {
        ["start", "begin"]
            .iter()
            .any(|mark| comment.to_lowercase().contains(mark))
    })
}
