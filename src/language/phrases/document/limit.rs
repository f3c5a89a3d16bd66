topic! {
    /// Words by which a skill or subagent says what it can't do.
    pub enum Limit in "limit.txt" {
        ReadOnly,
        /// Before "read-only", it makes the file's own job the subject.
        SelfBefore,
        /// After "read-only", it does the same.
        SelfAfter,
        /// It denies what follows, without being an order.
        Inability,
        /// It denies what follows of one step, unless it stands in a description.
        Without,
        /// It opens a sentence that holds only for a part of the work.
        Narrowing,
        /// A verb that changes files.
        Change,
        /// It may stand between such verbs.
        Filler,
        /// An object of such a verb that leaves nothing out.
        Everything,
        /// An object that leaves all other files out.
        OneFile,
        /// Not to do this to code still leaves other changes open.
        Writing,
        Code,
        /// Only the listed tools can be used.
        OnlyTheseTools,
    }
}
