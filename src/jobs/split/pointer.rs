//! The line that stays for a moved section: when to read it, and where it is.

use std::path::Path;

use super::judge::Pick;
use super::outline::Topic;
use super::{Destination, Source};
use crate::claude::project::Places;
use crate::format::name::Name;
use crate::format::{markdown, terminal};
use crate::language::phrases::document::{Heading, Occasion};
use crate::language::writing::{self, Lines, Pointer, Tongue};
use crate::system::disk;

const TITLE_COLUMNS: usize = 70;
/// The line loads in every session, so the subheadings in it get this share of the section.
const COVERS_SHARE: usize = 10;
const COVERS_COLUMNS: usize = 240;
/// The path of a moved section holds one of these.
const HOMES: [&str; 4] = [".claude/docs/", ".agents/docs/", "rules/", "skills/"];
/// What makes a word an import, a link, HTML or emphasis.
const MARKUP: [char; 7] = ['@', '[', ']', '<', '*', '`', '\\'];

pub fn line(
    pick: &Pick<'_>,
    name: &Name,
    destination: &Destination,
    source: &Source,
    places: &Places,
) -> String {
    // A language that lacks these lines gets English ones.
    let tongue = source.tongue;
    let file = destination.file().unwrap_or(&source.path);
    let covers = covers(pick.topic, tongue);
    let moment = moment(pick, covers.is_some(), tongue);
    let line = match destination {
        Destination::Skill { .. } => {
            let link = link(name.as_str(), file, source);
            Pointer::UseSkill.say(tongue, &[&moment, &link])
        }
        _ => {
            let link = link(&label(file, source, places), file, source);
            Pointer::Read.say(tongue, &[&moment, &link])
        }
    };
    match covers {
        Some(covers) => writing::joined(&line, &covers),
        None => line,
    }
}

/// Whether all that a topic holds is one line with a link to where sections are moved.
pub fn is_all_of(topic: &Topic<'_>) -> bool {
    let lines = topic.lead.lines();
    let mut lines = lines.filter(|line| line.contains(char::is_alphanumeric));
    let points = |line: &str| line.contains(".md)") && HOMES.iter().any(|it| line.contains(it));
    topic.children.is_empty() && lines.next().is_some_and(points) && lines.next().is_none()
}

fn moment(pick: &Pick<'_>, lists_topics: bool, tongue: Tongue) -> String {
    if let Some(paths) = &pick.globs {
        let globs: Vec<_> = paths.iter().map(|glob| format!("`{glob}`")).collect();
        return Pointer::BeforeEditing.say(tongue, &[&globs.join(", ")]);
    }
    let title = &pick.topic.title;
    let line = match pick.occasion {
        Some(Occasion::Troubleshooting) => Pointer::OnFailure,
        Some(Occasion::History) => Pointer::ForHistory,
        Some(Occasion::Plans) => Pointer::ForPlans,
        Some(Occasion::Incident) => Pointer::OnIncident,
        Some(Occasion::Release) => Pointer::ToRelease,
        Some(Occasion::Deploy) => Pointer::ToDeploy,
        Some(Occasion::Backup) => Pointer::ToBackUp,
        Some(Occasion::Onboarding | Occasion::Setup) => Pointer::ToSetUp,
        Some(Occasion::Migration) => Pointer::ToMigrate,
        Some(Occasion::Review) => Pointer::BeforeReview,
        Some(Occasion::Ci) => Pointer::ForCi,
        Some(Occasion::TestWriting) => Pointer::BeforeTests,
        Some(Occasion::Interface) => Pointer::BeforeInterface,
        Some(Occasion::Documenting) => Pointer::BeforeDocs,
        Some(Occasion::Reference) if !title.is_specific => Pointer::ToLookUp,
        Some(Occasion::HowTo) | None if lists_topics && !title.is_specific => Pointer::ForItsTopics,
        Some(Occasion::HowTo) if !title.is(Heading::Collection) => Pointer::ForTask,
        Some(Occasion::HowTo | Occasion::Reference | Occasion::Hosting) | None => {
            Pointer::BeforeTouching
        }
    };
    let subject = match pick.owner() {
        Some(owner) => format!("{} / {}", owner.subject(), title.subject()),
        None => title.subject().to_owned(),
    };
    line.say(tongue, &[&inert(&subject)])
}

/// A link is followed from its file's folder, and Claude reads from the project's root.
fn label(file: &Path, source: &Source, places: &Places) -> String {
    match file.file_name() {
        Some(name) if source.folder() == places.root => name.to_string_lossy().into_owned(),
        _ => places.show(file),
    }
}

fn link(label: &str, file: &Path, source: &Source) -> String {
    let relative = disk::relative(source.folder(), file);
    format!("[{label}]({})", relative.replace(' ', "%20"))
}

/// The sentence that lists as many of the subheadings as fit.
fn covers(topic: &Topic<'_>, tongue: Tongue) -> Option<String> {
    let mut room = (topic.size() / COVERS_SHARE).min(COVERS_COLUMNS);
    let mut titles = Vec::new();
    let mut line = Pointer::Covers;
    for title in subheadings(topic) {
        let title = inert(&title);
        if title.is_empty() || titles.contains(&title) {
            continue;
        }
        let Some(left) = room.checked_sub(terminal::width(&title)) else {
            line = Pointer::CoversSome;
            break;
        };
        room = left;
        titles.push(title);
    }
    let separator = if tongue.is_unspaced() { "、" } else { "; " };
    (titles.len() > 1).then(|| line.say(tongue, &[&titles.join(separator)]))
}

/// Its subheadings, or else the lines that are all in bold and so stand for them.
fn subheadings(topic: &Topic<'_>) -> Vec<String> {
    let children = topic.children.iter();
    let mut titles: Vec<_> = children.map(|it| it.title.subject().to_owned()).collect();
    if titles.is_empty() {
        for span in markdown::statements(topic.lead) {
            let line = topic.lead[span].lines().next().unwrap_or_default();
            let inside = line
                .strip_prefix("**")
                .and_then(|it| it.trim_end().strip_suffix("**"));
            if inside.is_some_and(|it| !it.contains("**")) {
                titles.push(markdown::plain(line));
            }
        }
    }
    titles
}

/// A title in which nothing is taken for markup.
fn inert(title: &str) -> String {
    let title = terminal::excerpt(title, TITLE_COLUMNS);
    let mut words = Vec::new();
    for word in title.split_whitespace() {
        if word.contains(MARKUP) {
            words.push(format!("`{}`", word.replace('`', "'")));
        } else {
            words.push(word.to_owned());
        }
    }
    words.join(" ")
}
