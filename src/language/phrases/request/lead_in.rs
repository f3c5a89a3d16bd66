topic! {
    /// The words with which people lead up to an instruction.
    pub enum LeadIn in "lead_in.txt" {
        /// What may go before any instruction and adds nothing to it.
        Opener,
        /// It leads in only before a [`Self::Saying`]: "I keep secrets in Vault" is an instruction.
        Habit,
        /// A way of saying something again.
        Saying,
        /// What joins a way of saying to the thing said.
        Link,
    }
}
