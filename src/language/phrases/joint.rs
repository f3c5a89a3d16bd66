topic! {
    /// The words around the edges of sentences and clauses.
    pub enum Joint in "joint.txt" {
        /// Its full stop ends no sentence.
        Abbreviation,
        /// It opens a clause that holds only sometimes.
        Condition,
    }
}
