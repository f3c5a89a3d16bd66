topic! {
    /// What a text in another script may be about. A list's name is the English word for it.
    pub enum Translation in "translation.txt" {
        Release,
        Deploy,
        Test,
        Security,
        Review,
        Audit,
        Research,
        Logs,
        Chart,
        Report,
        Translate,
        Migration,
        Concise,
        Checklist,
    }
}
