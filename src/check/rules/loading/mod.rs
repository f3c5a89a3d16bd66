//! Files that the client never loads.

mod agent_without_description;
mod agent_without_name;
mod bad_agent_name;
mod broken_frontmatter;
mod built_in_name;
mod misnamed_folder;
mod misplaced_frontmatter;
mod misplaced_skill;
mod shadowed_name;
mod unreadable_file;
mod wrong_extension;

use std::path::Path;

use super::prelude::{Group, Subject};
use crate::claude::facts::fields;
use crate::format::frontmatter::{self, State};
use crate::format::{Span, lines};

pub(super) const GROUP: Group = Group {
    title: "Never loaded",
    rules: &[
        misplaced_skill::RULE,
        misnamed_folder::RULE,
        wrong_extension::RULE,
        unreadable_file::RULE,
        misplaced_frontmatter::RULE,
        broken_frontmatter::RULE,
        agent_without_name::RULE,
        agent_without_description::RULE,
        bad_agent_name::RULE,
        shadowed_name::RULE,
        built_in_name::RULE,
    ],
};

/// Whether the file's name says that it is for people to read.
pub(super) fn is_documentation(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_shouted =
        stem != "SKILL" && stem.contains(char::is_uppercase) && !stem.contains(char::is_lowercase);
    is_shouted
        || stem.starts_with('_')
        || ["readme", "index", "template"]
            .iter()
            .any(|name| stem.to_lowercase().starts_with(name))
}

/// The first line of fields that open a file in which the client finds no frontmatter.
pub(super) fn stray_fields(subject: Subject) -> Option<Span> {
    /// Lines of heading or comment that may stand above them.
    const REACH: usize = 24;
    if subject.frontmatter.state != State::Absent {
        return None;
    }
    let is_toml = subject.text.starts_with("+++");
    let is_field = |line: &str| {
        let pair = match line.split_once(" = ") {
            Some(pair) if is_toml => Some(pair),
            _ => frontmatter::key_and_value(line),
        };
        pair.is_some_and(|(key, _)| fields::find(subject.role.kind(), key).is_some())
    };
    let mut is_first = true;
    let mut is_fenced = false;
    for (span, line) in lines::with_spans(&subject.text).take(REACH) {
        if line.trim().is_empty() {
            continue;
        }
        if is_field(line.trim_start()) && (is_first || is_fenced) {
            return Some(span);
        }
        if line.starts_with("```") {
            // Further down, a code block is an example.
            if !is_first {
                return None;
            }
        } else if line.trim().chars().all(|c| "-—–+".contains(c)) {
            is_fenced = true;
        } else {
            is_first = false;
            is_fenced &= frontmatter::key_and_value(line).is_some();
        }
    }
    None
}
