lines! {
    /// What we add to the person's words so that a file can do its job.
    pub enum Stock in "stock.txt" {
        /// Hands what was typed after a skill's name to its placeholders.
        Arguments,
        /// Says which of the files that a rule loads with it is about.
        Scope,
        /// Where a subagent's input comes from. So do the next three.
        FromRequest,
        FromNamed,
        FromChanges,
        FromStaged,
        /// Before the person's own words for a report, where they are no order.
        Report,
        /// What a subagent reports if the person didn't say. So do the next three.
        ReportAnswer,
        ReportFindings,
        ReportSources,
        ReportEdits,
    }
}
