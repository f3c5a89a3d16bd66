topic! {
    /// The words that show whether a command is an order for Claude.
    pub enum MoodWord in "mood.txt" {
        /// It only looks like a phrase of another list.
        Idiom,
        /// It turns something down, though it is no negation elsewhere.
        Refusal,
        /// It keeps the work for the person, or for later.
        Reserved,
        /// Someone other than Claude, when it stands right before the work.
        Doer,
        /// It makes the work possible, past or an example.
        Hedge,
        /// It says that something is unwanted.
        Dislike,
        /// What follows is to be said, not done.
        Reminder,
        /// It reports that work was left undone, and so asks for it.
        Forgetting,
        /// A check's good outcome.
        Success,
        /// A check's bad outcome.
        Failure,
        /// It makes a question a request.
        Request,
    }
}
