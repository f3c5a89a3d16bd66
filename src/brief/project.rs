//! What a brief needs to know of the project that it is for.

use crate::survey::Survey;

pub trait Project {
    /// The path of each file from the root.
    fn files(&self) -> &[String];

    /// Whether the line starts one of the project's own tasks.
    fn has_command(&self, line: &str) -> bool;
}

impl Project for Survey<'_> {
    fn files(&self) -> &[String] {
        Survey::files(self)
    }

    fn has_command(&self, line: &str) -> bool {
        let mut spellings = self.tasks().iter().flat_map(|task| task.spellings());
        spellings.any(|spelling| spelling == line)
    }
}

/// A project of which only the files are known.
impl Project for Vec<String> {
    fn files(&self) -> &[String] {
        self
    }

    fn has_command(&self, _: &str) -> bool {
        false
    }
}
