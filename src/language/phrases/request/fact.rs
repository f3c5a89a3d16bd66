topic! {
    /// Facts that people want Claude told, without naming the command that prints them.
    pub enum Fact in "fact.txt" {
        Branch,
        RecentCommits,
        Date,
    }
}
