topic! {
    /// The grammar of a ban: what sets its polarity, joins its parts and narrows it.
    pub enum Marker in "marker.txt" {
        /// A ban on what stands on either side.
        Not,
        /// A ban or a report, as its neighbours show.
        Negation,
        /// A ban on editing, with no verb of its own: "is read-only".
        Protect,
        /// The same, and a ban on reading what is secret.
        OffLimits,
        /// A ban on reading and editing: "stay out of".
        KeepOut,
        /// "Keep secrets *out of* the code".
        OutOf,
        /// A ban on committing: "keep it *out of git*".
        OutOfGit,
        /// What follows is left to the person: "only I".
        Reserved,
        /// It looks like a ban, and asks for the opposite: "don't forget".
        Needless,
        /// It says that something doesn't happen, and forbids nothing.
        Report,
        /// It finds fault with its subject, which is a ban where the text has no other.
        Fault,
        /// A ban on changing what is there already.
        AppendOnly,
        /// It makes one thing wait for another.
        Gate,
        Ask,
        Allow,
        Only,
        Must,
        Instead,
        InsteadOf,
        Except,
        Outside,
        /// Anything but the thing just named: "nowhere *else*".
        Else,
        In,
        /// It follows the place that it marks.
        Within,
        To,
        For,
        From,
        With,
        Without,
        Via,
        Of,
        When,
        /// It follows its condition.
        Then,
        Unless,
        /// What follows changes nothing: "even if".
        Even,
        Because,
        But,
        And,
        Or,
        Also,
        Before,
        After,
        Done,
        /// A check passes or fails.
        Outcome,
        Directly,
        /// Without arguments, or on everything.
        Whole,
        Existing,
        Committed,
        New,
        Global,
        Remote,
        Pronoun,
        /// It opens a statement, as against an order.
        Subject,
        Copula,
        Example,
        Starting,
        Any,
        Anywhere,
        FolderWord,
        /// It says that the word beside it is code: "statements", "calls".
        CodeWord,
        CommandWord,
        Server,
        /// It adds nothing to a ban.
        Filler,
        /// A word of no list, which starts or ends with a shorter one that is.
        Unknown,
    }
}
