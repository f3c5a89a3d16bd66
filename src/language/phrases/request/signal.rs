topic! {
    /// Words that say what the rest of a clause is for.
    pub enum Signal in "signal.txt" {
        /// After it comes something to say. A command in that is only mentioned.
        Reminder,
        /// After it comes a command to run.
        Running,
        /// It says when a task comes up, and not what it is.
        Occasion,
        /// An opening line that would suit any task.
        EmptyTitle,
        /// The last word of the name of a subagent that only looks and reports.
        Reviewer,
        /// In a style, it speaks of the person's own needs.
        Myself,
    }
}
