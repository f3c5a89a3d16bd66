//! What a brief needs to know of the project that it is for.

pub trait Project {
    /// The path of each file from the root.
    fn files(&self) -> &[String];

    /// Whether the line starts one of the project's own tasks.
    fn has_command(&self, line: &str) -> bool;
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
