topic! {
    /// What a heading of a memory file says about its section.
    pub enum Heading in "heading.txt" {
        /// It tells Claude where it is, before it has read any file.
        Orienting,
        /// It is about the work of most days.
        Frequent,
        /// The author insists that Claude always has it in mind.
        Insistent,
        /// What may follow the name of a language or folder in the title of guidance on it.
        Guidance,
    }
}
