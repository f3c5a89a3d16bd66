topic! {
    /// Words that the grammar needs to tell apart, beyond their concept in the lexicon.
    pub enum Grammar in "grammar.txt" {
        /// How a Chinese, Japanese or Korean "each" or "if" starts when it comes before its object.
        Preposition,
    }
}
