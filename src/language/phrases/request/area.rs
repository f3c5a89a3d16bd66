topic! {
    /// The words with which people say which part of a project they mean.
    pub enum Area in "area.txt" {
        Tests,
        Frontend,
        Backend,
        Docs,
        Migrations,
        Translations,
        /// It names a type of file, and means only some of the files of that type.
        Framework,
        /// What follows it is a place.
        Inside,
        /// What comes before it is a place.
        Within,
        /// It stands for files, and says nothing about which.
        Files,
        /// It says nothing about which files are meant.
        Neutral,
        /// It says that a name is only how names end.
        Ending,
        /// What follows it is not meant.
        Excluding,
        /// It ends the words for the files, and starts what is used in them.
        Means,
        /// The path after it is an example, a source or a place for output.
        Elsewhere,
        /// The place after it is where things are put or kept.
        Placing,
    }
}
