lines! {
    /// The line that leads into the steps of a skill or the task of a subagent.
    pub enum Opening in "opening.txt" {
        /// Before the steps of a task that starts with a verb.
        Action,
        /// Before the steps of a task that is a noun phrase.
        Thing,
        /// Before the steps for a situation.
        Situation,
        /// An order to do a task that is a noun phrase.
        Order,
        /// A step that was typed as a bare command.
        Run,
    }
}
