topic! {
    /// The subjects of a CLAUDE.md: the words that mark a heading as one's, and those of its lines.
    pub enum Subject in "subject.txt" {
        TestingTitle,
        TestingLine,
        GitTitle,
        GitLine,
        StyleTitle,
        StyleLine,
        CommandsTitle,
        CommandsLine,
        ArchitectureTitle,
        ArchitectureLine,
        /// A heading for whatever fits no other.
        GeneralTitle,
    }
}
