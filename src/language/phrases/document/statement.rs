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
        /// It is about commits or pushes, which any task may end with.
        Committing,
        /// It opens a statement about a moment, rather than about files.
        Sequence,
        /// The statement is about git branches, whose names look like paths.
        Branching,
        /// Anywhere in a line, it makes the line an order.
        Order,
        /// At the start of a line, it makes the line an order.
        Imperative,
        /// It speaks to Claude, or of the people that it works with.
        Address,
        /// A command of most working days.
        Routine,
    }
}
