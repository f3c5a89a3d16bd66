topic! {
    /// The words that show whether a skill's work reaches other people or production.
    pub enum Outgoing in "outgoing.txt" {
        /// An order to deploy, publish or send.
        Sending,
        /// It holds such a word, and sends nothing: "release notes".
        NoSending,
        /// As the name of the whole task, it says that the task goes out.
        Shipping,
        Production,
        /// A task that changes nothing, wherever it is done.
        Studying,
        /// After the name of a program that we don't know, it says that the command sends.
        Subcommand,
        /// The person's own machine.
        Local,
        /// A version that is a different one each time.
        NewVersion,
        /// It writes on an issue or a pull request.
        Commenting,
        /// It closes one.
        Closing,
        Pushing,
    }
}
