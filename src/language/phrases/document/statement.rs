topic! {
    /// Words of a paragraph or list item in a memory file.
    pub enum Statement in "statement.txt" {
        /// What follows needs the person's consent.
        AskFirst,
        /// It may stand before an order without changing it.
        Emphasis,
        /// What follows is a command.
        Running,
        /// The ban is said to be enforced already.
        Enforced,
        /// In capitals, or in a script without them, it stresses a whole section.
        Shout,
        /// In capitals, it stresses only its own statement.
        Obligation,
        /// The statement holds beyond the files of its section.
        Everywhere,
        /// It opens a statement about a moment, rather than about files.
        Sequence,
        /// The title of another section may follow.
        Pointer,
    }
}
