//! CLAUDE.md files, their imports, and what doesn't belong in them.

mod belongs_elsewhere;
mod broken_import;
mod displaced_agents_md;
mod instruction_lost;
mod long_file;
mod misnamed_memory;
mod missing_section;
mod scoped_memory;
mod side_file_not_read;

use super::prelude::{Context, Group};
use crate::claude::client::memory::{MemoryFile, Origin};

pub(super) const GROUP: Group = Group {
    title: "Memory",
    rules: &[
        misnamed_memory::RULE,
        broken_import::RULE,
        displaced_agents_md::RULE,
        belongs_elsewhere::RULE,
        long_file::RULE,
        missing_section::RULE,
        scoped_memory::RULE,
        instruction_lost::RULE,
        side_file_not_read::RULE,
    ],
};

/// The CLAUDE.md and AGENTS.md files on which findings are wanted.
fn instructions<'c>(cx: &'c Context) -> impl Iterator<Item = &'c MemoryFile> {
    let is_instructions = |file: &MemoryFile| match file.origin {
        Origin::ClaudeMd | Origin::AgentsMd => true,
        Origin::Import(_) => file.path.ends_with("AGENTS.md"),
        Origin::Managed | Origin::Rule | Origin::Auto => false,
    };
    cx.memory().files.iter().filter(move |file| {
        is_instructions(file) && file.trigger.is_none() && cx.reports(&file.path)
    })
}
