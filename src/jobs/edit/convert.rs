//! Turning a skill's frontmatter into a subagent's, and back.

use serde_json::json;

use super::work::Work;
use super::{EditError, fields};
use crate::claude::facts::{self, Kind, Tool, tools};
use crate::format::frontmatter::Frontmatter;
use crate::jobs::new::fields::{
    ALLOWED_TOOLS, BACKGROUND, DESCRIPTION, DISALLOWED_TOOLS, TOOLS, USER_ONLY, WHEN_TO_USE,
};

/// A skill's spelling of [`DISALLOWED_TOOLS`].
const SKILL_DISALLOWED: &str = "disallowed-tools";
/// What a subagent with a list of tools must not gain by becoming a skill.
const CHANGING_TOOLS: [Tool; 4] = [Tool::Bash, Tool::Edit, Tool::Write, Tool::NotebookEdit];

/// Fields that the new kind lacks are taken out, and named in a note.
pub fn translate(work: &mut Work<'_>, text: &str) -> Result<String, EditError> {
    let kind = work.new.kind;
    let mut text = match kind {
        Kind::Subagent => for_subagent(work, text)?,
        _ => for_skill(work, text)?,
    };
    let mut dropped = Vec::new();
    for member in Frontmatter::parse(&text).fields.read_members() {
        let key = &member.key;
        let is_foreign = facts::fields::find(work.old.kind, key).is_some()
            && facts::fields::find(kind, key).is_none();
        // A skill runs in the background only as a fork.
        if is_foreign || (kind == Kind::Skill && key == BACKGROUND.key) {
            text = fields::remove(&text, key)?;
            dropped.push(format!("`{key}`"));
        }
    }
    if !dropped.is_empty() {
        let keys = dropped.join(", ");
        work.notes.push(format!(
            "left out, since a {kind} has nothing like them: {keys}"
        ));
    }
    Ok(text)
}

fn for_subagent(work: &mut Work<'_>, text: &str) -> Result<String, EditError> {
    let old = Frontmatter::parse(text);
    if old.flag(USER_ONLY.key) == Some(true) {
        return Err(EditError::UserOnly);
    }
    if old.fields.get(ALLOWED_TOOLS.key).is_some() {
        let note = "`allowed-tools` grants tools and a subagent's `tools` limits them, so it has \
            every tool; --tools limits it";
        work.notes.push(note.to_owned());
    }
    let body = &text[old.body_start..];
    if ["$ARGUMENTS", "$0", "$1", "!`"]
        .iter()
        .any(|it| body.contains(it))
    {
        let note = "a subagent fills in no arguments and runs no !`command`; reword those lines";
        work.notes.push(note.to_owned());
    }
    let mut text = fields::rename(text, SKILL_DISALLOWED, DISALLOWED_TOOLS.key)?;
    if let Some(more) = old.text(WHEN_TO_USE.key) {
        text = fields::extend(&text, DESCRIPTION.key, more.trim())?;
        text = fields::remove(&text, WHEN_TO_USE.key)?;
    }
    Ok(text)
}

fn for_skill(work: &mut Work<'_>, text: &str) -> Result<String, EditError> {
    let old = Frontmatter::parse(text);
    let text = fields::rename(text, DISALLOWED_TOOLS.key, SKILL_DISALLOWED)?;
    let Some(allowed) = old.words(TOOLS.key) else {
        return Ok(text);
    };
    let mut refused = old.words(DISALLOWED_TOOLS.key).unwrap_or_default();
    for tool in CHANGING_TOOLS.map(|tool| tool.name()) {
        let is_it = |rule: &String| rule == "*" || tools::name_of(rule) == tool;
        if !allowed.iter().chain(&refused).any(is_it) {
            refused.push(tool.to_owned());
        }
    }
    if refused.is_empty() {
        return Ok(text);
    }
    work.notes.push(format!(
        "a skill can't be limited to a list of tools, so `{SKILL_DISALLOWED}` refuses {}",
        refused.join(", ")
    ));
    fields::set(&text, SKILL_DISALLOWED, &json!(refused))
}
