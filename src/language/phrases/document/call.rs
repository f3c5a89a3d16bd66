topic! {
    /// Words around the name of a skill, tool or file in instructions.
    pub enum Call in "call.txt" {
        /// Right before the name, it orders Claude to call it.
        Order,
        /// On the same line, it shows the call as one not to make.
        Negation,
        /// On the same line, it makes the call somebody else's, or optional.
        Hedge,
        /// Before a path, it shows that Claude needs the file.
        Following,
        /// Right before a path, it orders Claude to write that file.
        Writing,
        /// In a hook's message, it shows that Claude is the reader meant.
        ForClaude,
/// In a comment, it shows an order to Claude, and no note to the file's keepers.
Addressing,
/// It makes a hook's message a reminder.
Reminder,
/// It makes a hook's message advice on what has just been done.
Advice,
/// It makes a hook's message one about the hook itself.
Trouble,
    }
}
