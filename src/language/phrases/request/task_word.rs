topic! {
    /// The small words of a phrase that names a task.
    pub enum TaskWord in "task_word.txt" {
        /// What comes before the task itself: "how we".
        LeadIn,
        /// What comes after it: "like this".
        Trailer,
        /// A word for the instructions rather than for their subject: "checklist".
        Paperwork,
        Indefinite,
        Definite,
        Possessive,
        New,
        /// What belongs to the verb before it: "up".
        Particle,
        Preposition,
        /// What starts a clause about the object.
        Relative,
        /// What stands after a verb in place of an object with a name.
        Question,
        Speaker,
        /// An object that names nothing.
        Pronoun,
        /// What starts a clause that is no part of the task.
        Afterthought,
        Conjunction,
        /// A word that says too little for a name.
        Light,
        /// Where any search takes place: "the repo".
        Everywhere,
        /// A verb that says too little for a name.
        PlainVerb,
        /// A verb that often starts a compound noun: "design review".
        AlsoNoun,
        /// A thing that is run.
        Activity,
        /// A thing that is written.
        Writing,
        /// A sign that something has gone wrong.
        Trouble,
        /// What opens a Chinese phrase whose verb comes later.
        Coverb,
        /// What stands between a Chinese verb and its noun.
        Measure,
        Negation,
        /// A verb that makes a sentence of a task: "a release has five parts".
        Predicate,
        /// What a task can't end with.
        Dangling,
        /// A word about telling Claude, rather than about the work.
        Talking,
        /// Where a Chinese or Japanese task goes on to a remark.
        Remark,
        /// A Spanish, Portuguese or French article.
        Article,
        /// A name that is too common for its rarity to give it away.
        ProperName,
        /// A word that only ends like a trailer.
        NoTrailer,
        /// What leads from a task to where it looks, or what for.
        Aim,
        /// What opens the question that a check answers.
        Whether,
        Each,
    }
}
