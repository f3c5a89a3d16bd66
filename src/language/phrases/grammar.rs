topic! {
    /// Words that the grammar needs to tell apart, beyond their concept in the lexicon.
    pub enum Grammar in "grammar.txt" {
        /// How a Chinese, Japanese or Korean "each" or "if" starts when it comes before its object.
        Preposition,
        /// An "except" that comes after its object.
        TrailingExcept,
        /// A negation that is only an answer when a comma follows.
        Answer,
        /// It joins a command to its flag, as "with" does.
        FlagLink,
        /// It opens a sentence about the one before.
        BackReference,
        /// A Chinese character that mostly does the work of grammar.
        Particle,
        /// "Use" and "user", which open most Chinese descriptions.
        Boilerplate,
    }
}
