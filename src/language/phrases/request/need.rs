topic! {
    /// The words that show what a subagent needs for its task.
    pub enum Need in "need.txt" {
        /// An order to change or make files.
        Editing,
        /// It holds a word of an order to edit, and is none: "write a summary".
        NoEditing,
        /// In a report, it shows that files were edited.
        EditsMade,
        /// In a report, it shows that the web was read.
        Links,
        /// An order to run something.
        Running,
        /// It holds such a word, and takes no program: "run an audit".
        NoRunning,
        /// The name of a program may follow it.
        Using,
        /// Work that takes a program, however it is worded.
        Program,
        /// The changes that git shows.
        Changes,
        /// The changes that are about to be committed.
        Staged,
        /// What only git remembers.
        History,
        /// Work that takes the web.
        Web,
        /// An order to look at something, or to report on it.
        Looking,
        /// It opens an order to report.
        Reporting,
        /// An order to find faults.
        Reviewing,
        /// After a negation, it rules out the shell. So do the next two for the web and for edits.
        AnyCommand,
        AnyWeb,
        /// It rules out the web by itself.
        Offline,
        AnyEdit,
        /// With a negation and no object, it rules out edits too.
        Changing,
        /// What follows it is asked about, and not ordered.
        Whether,
        /// It rules out edits by itself.
        ReadOnly,
        /// It may follow what is ruled out without limiting the ban.
        WholeBan,
        /// An order can start right after it.
        BeforeOrder,
        /// Work that takes no judgement.
        Routine,
        /// Work where a missed finding costs much.
        Judgement,
    }
}
