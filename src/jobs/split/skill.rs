//! Which sections make a skill, and the brief that describes and tests it.

use std::path::{Path, PathBuf};

use super::evidence::STEPS;
use super::judge::Pick;
use super::shape::Shape;
use super::{Source, links};
use crate::brief::Brief;
use crate::claude::facts::{Kind, limits};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::{inert, secrets};
use crate::jobs::new::fields::USER_ONLY;
use crate::jobs::new::{self, GenerateError, Request, Text};
use crate::language::phrases::document::{Heading, Occasion};
use crate::language::writing::{Lines, Pointer, Tongue};

/// The text goes in this file when SKILL.md can't hold it as it is.
const OWN_FILE: &str = "references/reference.md";

/// Whether the section is one task that a person would ask for, with its steps or commands.
pub fn is_task(pick: &Pick<'_>) -> bool {
    let topic = pick.topic;
    let is_one_task = match topic.title.occasion {
        Some(Occasion::HowTo) if topic.title.is(Heading::Collection) => false,
        Some(Occasion::HowTo) => topic.title.is_specific || topic.children.is_empty(),
        Some(
            Occasion::Release
            | Occasion::Deploy
            | Occasion::Incident
            | Occasion::Backup
            | Occasion::Onboarding,
        ) => true,
        _ => false,
    };
    let shape = Shape::of(topic.text);
    is_one_task && (shape.steps >= STEPS || shape.shell_bytes > 0)
}

/// Whether a SKILL.md would hold the text word for word, or is the only place for its imports.
pub fn can_hold(text: &str, source: &Source) -> bool {
    // `check` warns of a broken link in a skill, and a move should bring no warning.
    !needs_own_file(text)
        && !links::has_broken(text, source)
        && (inert::for_skill(text, false) == text || links::has_imports(text, source))
}

/// The variables are filled in wherever they stand in a SKILL.md.
pub fn needs_own_file(text: &str) -> bool {
    let is_long = text.lines().count() > limits::SKILL_BODY_LINES * 4 / 5;
    is_long || text.contains("${CLAUDE_") || text.contains("$ARGUMENTS")
}

/// The file that will hold the text, given the skill's main one.
pub fn text_file(main: &Path, text: &str) -> PathBuf {
    if needs_own_file(text) {
        main.with_file_name(OWN_FILE)
    } else {
        main.to_owned()
    }
}

/// The description and the trigger prompts that `new` gives the section's task.
pub fn brief(
    pick: &Pick<'_>,
    name: &Name,
    source: &Source,
    setup: &Setup,
) -> Result<Brief, GenerateError> {
    let task = secrets::mask(&task(pick, source.tongue));
    let mut request = Request {
        name: Some(name.clone()),
        scope: Some(source.scope),
        blueprint: Some("procedure".to_owned()),
        text: Some(Text::read(Kind::Skill, task)),
        ..Request::new(Kind::Skill)
    };
    request.fields.set(USER_ONLY, false);
    Ok(new::draft(&request, setup)?.brief)
}

/// The task as a person would order it.
fn task(pick: &Pick<'_>, tongue: Tongue) -> String {
    let title = &pick.topic.title;
    let stock = match title.occasion {
        _ if title.is_specific => None,
        Some(Occasion::Release) => Some(Pointer::OrderRelease),
        Some(Occasion::Deploy) => Some(Pointer::OrderDeploy),
        Some(Occasion::Onboarding) => Some(Pointer::OrderSetUp),
        _ => None,
    };
    match stock {
        Some(line) => line.say(tongue, &[]),
        None => without_title_case(title.subject(), pick.topic.lead),
    }
}

/// A word keeps its capital only if it has another, or if the text under it spells it so.
fn without_title_case(title: &str, text: &str) -> String {
    let mut words = Vec::new();
    for word in title.split(' ') {
        let lower = word.to_lowercase();
        let is_name = word.chars().skip(1).any(char::is_uppercase)
            || (text.contains(word) && !text.contains(&lower));
        words.push(if is_name { word.to_owned() } else { lower });
    }
    words.join(" ")
}
