topic! {
    /// The words of an order about every reply or every session.
    pub enum PreferenceWord in "preference.txt" {
        /// What Claude says to the person, as against what it writes in files.
        Reply,
        PlanMode,
        /// It makes a mode the one that sessions begin in.
        Start,
        /// The speaker, whose wish is then not the team's.
        Speaker,
        /// It may stand in such an order without narrowing it.
        Filler,
        /// It joins two orders in one clause.
        And,
        /// It makes its sentence hold only sometimes.
        Condition,
        /// A clause that it opens narrows the rest of the sentence.
        Setting,
        /// The text is about translating, so its languages are not those of every reply.
        Translating,
    }
}
