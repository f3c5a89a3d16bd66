topic! {
    /// The words around the edges of sentences and clauses.
    pub enum Joint in "joint.txt" {
        /// Its full stop ends no sentence.
        Abbreviation,
        /// It opens a clause that holds only sometimes.
        Condition,
        /// It leads to the next step.
        Then,
        /// It joins the last step to the others.
        And,
        /// It opens a further instruction.
        Also,
        /// After a ban, it opens what to do in its place.
        Alternative,
        /// An instruction that was tacked on to a prompt may start at it.
        Afterthought,
        /// It opens such an instruction, and is no part of it.
        Filler,
    }
}
