topic! {
    /// Word classes for the tagger of roles. A change here needs `cargo xtask train`.
    pub enum PartOfSpeech in "part_of_speech.txt" {
        /// The person who types.
        Me,
        Claude,
        /// It says that something keeps happening.
        Again,
        /// A way of telling Claude, or of Claude's not taking it in.
        Saying,
        /// An outburst, a courtesy or a filler.
        Feeling,
        Article,
        Preposition,
        Conjunction,
        Subordinator,
        Auxiliary,
        Pronoun,
        /// Verbs of languages other than English, which has a file of its own.
        Verb,
    }
}
