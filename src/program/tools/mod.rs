//! What ordinary programs do with the files in their arguments.

mod table;

use table::{TOOLS, UNLISTED};

use super::options::{Options, row_for};

/// Each field but `role` is a list of names or flags.
pub struct Tool {
    /// A name with a colon, such as `ruff:format`, includes its subcommand.
    names: &'static str,
    pub role: Role,
    /// The flags that take a value, besides `inputs` and `outputs`.
    pub valued: &'static str,
    /// Unless one of these is given, the first operand is a script and not a file.
    pub script: Option<&'static str>,
    /// With one of these, it rewrites its operands.
    pub in_place: &'static str,
    /// With one of these, it doesn't.
    pub dry: &'static str,
    /// The flags whose value it reads.
    pub inputs: &'static str,
    /// The flags whose value it writes.
    pub outputs: &'static str,
    /// The extensions that it looks for in a folder. It expands globs itself.
    pub formats: &'static str,
    /// Unless one of these is given, it doesn't look below a folder's own files.
    pub recursive: Option<&'static str>,
    /// The flags whose value is the folder to work in.
    pub folder: &'static str,
    /// Whether its long flags may have one dash, as in Go. They are listed with two.
    has_one_dash: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Its operands are not files, or it doesn't open them.
    Names,
    Reads,
    /// It prints only a number for each file.
    Counts,
    /// It prints the lines that it reads, in some order.
    Reorders,
    /// It reads its first operand and writes its second.
    Converts,
    Rewrites,
    Overwrites,
    /// It rewrites its first operand if the rest, or its input, is SQL that changes something.
    Queries,
    /// Nothing is known of it, so only a file that exists is taken for one that it reads.
    Unknown,
}

impl Tool {
    /// The row for the program that [`family`](super::spellings::family) names so, and its
    /// arguments sorted by that row.
    pub fn read(name: &str, arguments: &[String]) -> (&'static Self, Options) {
        let find = |arguments| row_for(TOOLS, |row| row.names, Self::all_valued, name, arguments);
        let doubled: Vec<_> = arguments.iter().map(|word| with_two_dashes(word)).collect();
        let found = find(&doubled).filter(|found| found.row.has_one_dash);
        let Some(found) = found.or_else(|| find(arguments)) else {
            return (&UNLISTED, Options::parse(arguments, &UNLISTED.all_valued()));
        };
        let tool = found.row;
        let mut options = Options::parse(found.arguments, &tool.all_valued());
        options.flags.splice(..0, found.global);
        // BSD sed takes `-i ''`.
        options.operands.retain(|operand| !operand.is_empty());
        (tool, options)
    }

    fn all_valued(&self) -> String {
        [self.valued, self.inputs, self.outputs, self.folder].join(" ")
    }
}

fn with_two_dashes(word: &str) -> String {
    match word.strip_prefix('-') {
        Some(name) if name.starts_with(char::is_alphabetic) => format!("--{name}"),
        _ => word.to_owned(),
    }
}
