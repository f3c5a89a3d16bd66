topic! {
    /// How people name a command without typing it.
    pub enum CommandName in "command.txt" {
        ForcePush,
        HardReset,
        UnverifiedCommit,
        Amend,
        Commit,
        Push,
        Rebase,
        PullRequest,
    }
}
