//! The concepts that the lexicon's phrases stand for, and sets of them.

use heck::ToKebabCase;

macro_rules! concepts {
    ($($name:ident $meaning:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Concept {
            $(#[doc = $meaning] $name,)*
        }

        impl Concept {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// What a phrase of this concept is, in words that can follow it in a reason.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$name => $meaning,)*
                }
            }
        }
    };
}

concepts! {
    // Grammar: what is done to what, and whether it should be.
    Idiom "a turn of phrase",
    Not "a ban",
    Block "a ban",
    Needless "something not needed",
    Ask "asking first",
    Allow "a permission",
    May "a permission",
    Without "a condition",
    Unless "a condition",
    If "a condition",
    Except "an exception",
    Instead "what to do instead",
    InsteadOf "what not to use",
    Only "a restriction",
    Via "a means",
    Because "a reason",
    And "a list",
    Or "a list",
    But "a contrast",
    Complaint "something that keeps happening",
    Omit "something left undone",
    Use "what to use",
    Edit "changing files",
    Write "writing files",
    Read "reading files",
    Run "running a command",
    Print "only showing",
    Before "a moment",
    After "a moment",
    Each "every time",
    Finish "the end of a turn",
    SessionStart "the start of a session",
    EachPrompt "every prompt",
    Compaction "compaction",
    Waiting "Claude waiting for you",
    Notify "a notification",

    // Names of things on a computer.
    Program "a command",
    WordProgram "a command",
    Multitool "a command",
    Subcommand "a command",
    Extension "a file type",
    FileName "a file",
    Folder "a folder",
    FolderWord "a folder",
    FileWord "files",
    Service "an outside system",
    Technology "a technology",

    // Whether steps reach beyond the working tree.
    Effect "a step with side effects",
    Harmless "a record of work",
    Repair "putting something right",

    // Words that carry no subject.
    Plain "a common word",
    Determiner "a common word",
    Foreign "another language",

    // What the text is about.
    Check "a check",
    Formatter "formatting",
    Enforce "enforcement",
    Automatic "something automatic",
    Danger "something that can't be undone",
    Secret "secrets",
    Git "version control",
    Hook "a hook",
    Procedure "a procedure",
    Sequence "an order of steps",
    Reference "reference material",
    Occasion "a task that comes up now and then",
    Deliverable "something to produce",
    Repeat "something you repeat",
    Paste "carrying things over by hand",
    Delegate "handing work off",
    Role "a specialist",
    Isolation "a context of its own",
    Bulk "a lot to read",
    Noise "long output",
    Digest "a short report back",
    Audit "an audit",
    Research "research",
    ReadOnly "looking without changing",
    Parallel "work side by side",
    ManyAgents "many agents",
    History "the conversation so far",
    Connect "reaching another system",
    LiveData "data kept elsewhere",
    Blind "something Claude can't see",
    Convention "a convention",
    Code "code",
    FileClass "a class of files",
    Within "a part of the project",
    Project "the project",
    Fact "a fact",
    Architecture "how the project is built",
    Everywhere "every task",
    Must "an obligation",
    Reply "replies",
    Tone "tone",
    Length "length",
    Layout "the shape of a reply",
    Persona "a manner of speaking",
    Language "a language",
    Platitude "general advice",
    Task "a task",
    Now "this one time",
    Question "a question",
    Chat "small talk",
    Personal "your own taste",
    OneRun "one run",
}

impl Concept {
    /// The concept's heading in the lexicon's source.
    pub fn name(self) -> String {
        format!("{self:?}").to_kebab_case()
    }

    /// The concept that has this heading.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|concept| concept.name() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Concepts(u128);

impl Concepts {
    pub const NONE: Self = Self(0);
    pub const GRAMMAR: Self = Self::range(Concept::Idiom, Concept::Notify);
    pub const NAMES: Self = Self::range(Concept::Program, Concept::Technology);
    pub const TOPICS: Self = Self::range(Concept::Check, Concept::OneRun);
    /// Phrases compete only within a layer, so that "don't forget" hides "don't" and no topic ever
    /// does.
    pub const LAYERS: [Self; 5] = [
        Self::GRAMMAR,
        Self::NAMES,
        Self::range(Concept::Effect, Concept::Repair),
        Self::range(Concept::Plain, Concept::Foreign),
        Self::TOPICS,
    ];

    const fn range(first: Concept, last: Concept) -> Self {
        Self((2 << last as u8) - (1 << first as u8))
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn has(self, concept: Concept) -> bool {
        self.0 & (1 << concept as u8) != 0
    }

    pub fn has_any(self, concepts: &[Concept]) -> bool {
        concepts.iter().any(|&concept| self.has(concept))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn within(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Concept> {
        std::iter::from_fn(move || {
            let first = *Concept::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(first)
        })
    }
}

impl FromIterator<Concept> for Concepts {
    fn from_iter<I: IntoIterator<Item = Concept>>(concepts: I) -> Self {
        Self(
            concepts
                .into_iter()
                .fold(0, |bits, concept| bits | (1 << concept as u8)),
        )
    }
}
