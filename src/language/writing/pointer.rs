lines! {
    /// The line that stays where a section was moved out. `{0}` of a moment is the section's title.
    pub enum Pointer in "pointer.txt" {
        /// A moment, and then a link to the file.
        Read,
        /// A moment, and then a link to the skill.
        UseSkill,
        /// Lists the subheadings.
        Covers,
        /// Lists the first of them.
        CoversSome,
        BeforeTouching,
        /// Where the title says too little, and the subheadings must.
        ForItsTopics,
        BeforeEditing,
        ToLookUp,
        ForTask,
        OnFailure,
        ForHistory,
        ForPlans,
        OnIncident,
        ToRelease,
        ToDeploy,
        ToBackUp,
        ToSetUp,
        ToMigrate,
        BeforeReview,
        ForCi,
        BeforeTests,
        BeforeInterface,
        BeforeDocs,
        /// A task as a person would order it. So are the next two.
        OrderRelease,
        OrderDeploy,
        OrderSetUp,
    }
}
