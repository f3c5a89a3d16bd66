topic! {
    /// Words that narrow a chore to a part of the project, or to a kind of test.
    pub enum Part in "part.txt" {
        /// Its phrases are also what such a package's folder is called.
        Backend,
        /// Likewise.
        Frontend,
        /// The tests that a project runs when nothing narrows them.
        Unit,
        /// Its phrases are also what the task for such tests is called.
        Integration,
        /// Likewise.
        EndToEnd,
    }
}
