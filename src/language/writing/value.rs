lines! {
    /// What an argument is called when the text has no noun for it.
    pub enum Value in "value.txt" {
        Version,
        Ticket,
        Period,
        Input,
        Name,
        Target,
    }
}
