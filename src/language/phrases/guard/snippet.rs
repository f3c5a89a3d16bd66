topic! {
    /// The kinds of code and text that people ban by name.
    pub enum Snippet in "snippet.txt" {
        DebugPrint,
        Debugger,
        AnyType,
        /// A word that is itself the text to look for.
        Keyword,
        /// A word that is itself the function to look for.
        Function,
        /// A word that is looked for in capitals.
        Note,
        Emoji,
        EmDash,
        Han,
        Tabs,
        TrailingSpace,
        Suppression,
        SkippedTest,
        FocusedTest,
        InlineStyle,
        HexColour,
        DefaultExport,
        WildcardImport,
        RelativeImport,
        BareExcept,
        EmptyCatch,
        NonNull,
        ClassComponent,
        Mock,
        HomePath,
        Address,
        ConflictMarker,
    }
}
