topic! {
    /// Words around the name of a skill or tool in instructions.
    pub enum Call in "call.txt" {
        /// Right before the name, it orders Claude to call it.
        Order,
        /// On the same line, it makes the call the person's, or no order at all.
        NoOrder,
        /// In a hook's message, it shows that Claude is the reader meant.
        ForClaude,
    }
}
