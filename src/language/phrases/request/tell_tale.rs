topic! {
    /// Common words that give away a language which is written with spaces.
    pub enum TellTale in "tell_tale.txt" {
        English,
        Spanish,
        Portuguese,
        French,
        German,
        Russian,
    }
}
