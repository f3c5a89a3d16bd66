topic! {
    /// The words that say how a stretch of a text hangs together with its neighbours.
    pub enum Wording in "wording.txt" {
        /// It only says that something else follows.
        Sequencing,
        /// A verb that needs its subject: "be", "is".
        Linking,
        /// A verb that carries on the sentence before it: "should", "needs".
        Predicate,
        /// Claude, as the subject of a sentence.
        Doer,
        /// The person, or Claude, inside a lead-in.
        Speaker,
        /// It says that the person supplies something each time.
        Giving,
        /// What a number names, in "PR 1234".
        Numbered,
        /// It stands for a noun that came before: "the one".
        Substitute,
        /// It comes before a noun.
        Article,
        /// It ends a noun phrase.
        Preposition,
        /// It ties a reason, an exception or an alternative to its instruction.
        Connective,
        /// It calls a version one.
        Version,
        /// It opens a clause of time: "when", "before".
        Timing,
        /// Such a word for a time beside the thing itself.
        Beside,
        /// It links a negation to its verb: "not to".
        Infinitive,
        /// A noun for something that one does: "a review", "a pass".
        Activity,
        /// A noun for a procedure as it is written down: "checklist".
        Paperwork,
        /// The letters of a standard's name, which looks like a ticket's key: "UTF-8".
        Standard,
        /// The name of an HTML element, which looks like a placeholder.
        Markup,
        /// Words that can go wherever they stand: "goes like this", "make sure".
        Filler,
        /// It opens words that hang on the clause before: "like", "at most".
        Dependent,
        /// It opens a clause about a noun: "that".
        Relative,
        /// A word that adds only a mood.
        Interjection,
        /// It opens a complaint: "sick of".
        Outburst,
        /// It may stand between a subject and its verb.
        Adverb,
        /// A verb that takes no ending after "the user".
        Uninflected,
        /// It follows a verb, and hardly ever a plural noun: "back", "all".
        Particle,
        /// It opens words that say how the order before is carried out: "without".
        Manner,
        /// No clause can end with it.
        Dangling,
        /// It says what comes after: "then".
        Sequel,
        /// It opens the wrong way to do what was just said: "never with".
        Contrast,
        /// A verb that leads from a task to its steps: "goes".
        Introducing,
        /// It comes before the last of a list.
        Closing,
        /// It says only where a step stands, which its number says too.
        Ordinal,
        /// A month or a quarter.
        Period,
    }
}
