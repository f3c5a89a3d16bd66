topic! {
    /// The words that order not to do something, and the negations that the lexicon leaves out.
    pub enum Negating in "ban.txt" {
        /// A ban on what comes after it.
        Leading,
        /// A ban on what stands on either side.
        Anywhere,
        /// It reports that something does not happen, and forbids nothing.
        Report,
        /// It holds a negation and is none, like the idioms of the lexicon.
        Idiom,
    }
}
