topic! {
    /// What a heading of a memory file says about its section.
    pub enum Heading in "heading.txt" {
        /// It tells Claude where it is, before it has read any file.
        Orienting,
        /// It lists how to build, run and check the project.
        Commands,
        /// It says how to write code and how to behave.
        Conduct,
        /// The author insists that Claude always has it in mind.
        Insistent,
        /// Words that any project could have in a heading, and so name no part of this one.
        General,
        /// It claims to hold what matters most.
        Central,
        /// It stands over several tasks.
        Collection,
        /// What may follow the name of a language or folder in the title of guidance on it.
        Guidance,
    }
}
