topic! {
    /// The words that tell a correction, which holds from now on, from a task, which is done once.
    pub enum Correcting in "correcting.txt" {
        /// It makes an order hold for every time.
        Standing,
        /// It ties an order to a moment.
        Moment,
        /// It opens an order on how work is done, rather than on what.
        Manner,
        /// It says how, at the end of an order.
        Closing,
        /// After a pause, it sets the wanted way against another.
        Contrast,
        /// It opens a request for work, where we can't tell a verb.
        Request,
    }
}
