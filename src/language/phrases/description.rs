topic! {
    /// The words with which a description or a prompt rules something out, beside the bans.
    pub enum Exclusion in "description.txt" {
        /// It opens a clause on what a description is not for.
        Refusal,
        /// It does so only where it stands out: after a pause, first in its sentence or in
        /// capitals.
        Not,
        /// What follows is ruled out, in a prompt too.
        InsteadOf,
        /// It marks a whole clause that sends the reader elsewhere, or that ends in a refusal.
        Redirect,
        /// It sends the reader elsewhere if a skill's name follows, or after an [`Self::Occasion`].
        Pointer,
        /// It does so only if a skill's name follows.
        Preference,
        /// It opens a sentence such as "For maps, use atlas".
        Occasion,
        /// It may stand before a skill's name.
        Article,
    }
}
