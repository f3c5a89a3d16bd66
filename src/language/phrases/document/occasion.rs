topic! {
    /// Kinds of work that come up now and then, as a heading names them. The first that fits wins.
    pub enum Occasion in "occasion.txt" {
        Troubleshooting,
        History,
        Incident,
        Release,
        Deploy,
        Backup,
        Onboarding,
        /// The heading is itself the task, as in "Adding a page".
        HowTo,
        Setup,
        Migration,
        Reference,
    }
}
