topic! {
    /// The words with which people name files and folders without a path.
    pub enum FileWord in "files.txt" {
        /// Before "files" or the like, it names tests. So do the next two for their kinds.
        Test,
        Lock,
        Migration,
        /// By itself, it names lock files. So do the next five for their kinds.
        Lockfiles,
        Migrations,
        Dockerfiles,
        Makefiles,
        Notebooks,
        Stylesheets,
        /// It stands for "files" after a type, as in "shell scripts". In Chinese, its first
        /// character.
        LikeFiles,
        /// A word for files whose type never comes after it.
        AfterType,
        /// An extension that is more often just a word or a letter.
        NoExtension,
        /// Before "folder", it describes the folder and does not name it.
        NoFolderName,
        /// It describes what follows, though the lexicon has it as a ban on editing.
        Protected,
        /// Right after a folder's slash, it starts prose rather than a name: "src/下的文件".
        AfterFolder,
        /// No name of a file has it.
        Possessive,
    }
}
