topic! {
    /// Kinds of work that come up now and then, as a heading names them. The first that fits wins.
    pub enum Occasion in "occasion.txt" {
        Troubleshooting,
        History,
        /// Roadmaps, and how far the work has come.
        Plans,
        Incident,
        Release,
        Deploy,
        /// Containers and servers.
        Hosting,
        Backup,
        Onboarding,
        /// The heading is itself the task, as in "Adding a page".
        HowTo,
        /// Opening or reviewing a pull request.
        Review,
        Ci,
        TestWriting,
        /// What the user sees: styling, forms and translations.
        Interface,
        Documenting,
        Setup,
        Migration,
        /// Endpoints, variables, schemas and the like, which are looked up.
        Reference,
    }
}
