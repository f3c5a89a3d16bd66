topic! {
    /// Words in the name, description or body of a skill or subagent.
    pub enum Skill in "skill.txt" {
        /// The body needs the conversation, or an answer from the person.
        NeedsHistory,
        /// In a name, or first in a description, it says that shipping is the whole job.
        Shipping,
        /// It says so anywhere near the start of a description.
        Ships,
        /// In a name, it makes the skill one about shipping, rather than one that ships.
        AboutShipping,
        /// In a description, it says that what is shipped reaches real users.
        Production,
        /// In a description, it tells Claude when to start the skill.
        Trigger,
        /// Near a path, it says that the file is another skill's.
        Sibling,
        /// A folder of this name holds what skills share, and is no skill.
        Material,
        /// Before a path, it shows that to be an illustration or a file that is yet to be made.
        Illustration,
        /// After `$1`, it makes that a sum of money.
        Amount,
        /// A folder of this name holds skills that were switched off on purpose.
        PutAway,
        /// A folder of this name holds a setup that is to be copied elsewhere.
        Specimen,
        /// The text speaks to Claude, as a prompt does.
        Address,
    }
}
