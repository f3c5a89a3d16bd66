topic! {
    /// The words that frame the uses which a description lists.
    pub enum Framing in "drafting.txt" {
        /// What follows it is a list of uses.
        Uses,
        /// What follows it is a list of things that it is not for.
        Refused,
        /// It stands before one use: "the user asks to".
        Asking,
        /// It stands after one use.
        Closing,
        /// It opens a remark that is no use: "especially".
        Remark,
        /// Inside a use, it opens a list that no request would hold.
        Examples,
        /// Praise, which nobody types in a request.
        Praise,
        /// It speaks of the skill, the agent or the user, as no request does.
        Outsider,
        /// It says what kind of text or helper something is, before the subject: "guide for".
        Label,
        /// An adjective, after which a comma ends no use: "a new, complete file".
        Modifier,
        /// In a sample conversation, it stands before what the person says.
        Speaker,
        /// It joins two uses.
        Or,
        /// In a script, it names a list of what is refused.
        Blocklist,
        /// In a script, it names a list of what is let through.
        Allowlist,
    }
}
