topic! {
    /// What the comment at the top of a source file says about who writes the file.
    pub enum Header in "header.txt" {
        /// Letters of which every phrase of `Made` has some. They are quick to look for.
        Hint,
        /// A program made something.
        Made,
        /// By itself, it says that a program keeps this very file.
        Declaration,
        /// It warns against editing.
        HandsOff,
        /// The program only wrote a first version, which is now the reader's.
        Invitation,
    }
}
