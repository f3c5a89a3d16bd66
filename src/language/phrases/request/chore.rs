topic! {
    /// Work that people name without its command. A list's name is that of the usual script.
    pub enum Chore in "chore.txt" {
        Test,
        Lint,
        Format,
        Typecheck,
        Build,
    }
}
