//! Names and paths that lead nowhere.

mod missing_agent;
mod missing_file;
mod missing_server;
mod missing_skill;
mod names;
mod unknown_output_style;

use names::Names;

use super::prelude::Group;
use crate::claude::project::Document;

pub(super) const GROUP: Group = Group {
    title: "References",
    rules: &[
        missing_skill::RULE,
        missing_agent::RULE,
        missing_server::RULE,
        missing_file::RULE,
        unknown_output_style::RULE,
    ],
};

/// What `outputStyle` must equal to select a style.
pub(super) fn style_name(style: &Document) -> String {
    style
        .frontmatter
        .text("name")
        .unwrap_or_else(|| style.slug.clone())
}
