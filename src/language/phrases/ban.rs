topic! {
    /// The words that make a sentence an order not to, rather than a report that something does
    /// not happen.
    pub enum Forbidding in "ban.txt" {
        /// What is forbidden comes after it.
        Leading,
        /// What is forbidden may stand on either side.
        Anywhere,
    }
}
