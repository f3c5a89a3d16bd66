//! The programs that run scripts, and the languages of those scripts.

use super::options::listed;
use super::spellings::family;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    Shell,
    PowerShell,
    Python,
    JavaScript,
    Perl,
    Ruby,
    Php,
    Awk,
    #[default]
    Other,
}

/// Each text is a list of names or flags.
pub struct Interpreter {
    /// As [`family`] gives them.
    names: &'static str,
    pub language: Language,
    /// Those of its scripts.
    extensions: &'static str,
    /// The flags whose value is the program.
    pub inline: &'static str,
    /// The other flags that take a value.
    pub valued: &'static str,
    /// With one of these, it only checks the syntax.
    pub checks: &'static str,
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        names: "sh",
        language: Language::Shell,
        extensions: "sh bash zsh",
        inline: "",
        valued: "-o -O --rcfile --init-file",
        checks: "-n",
    },
    Interpreter {
        names: "pwsh",
        language: Language::PowerShell,
        extensions: "ps1",
        inline: "-c",
        valued: "",
        checks: "",
    },
    Interpreter {
        names: "python pypy py",
        language: Language::Python,
        extensions: "py",
        inline: "-c",
        valued: "-m -W -X --check-hash-based-pycs",
        checks: "",
    },
    Interpreter {
        names: "node tsx ts-node bun deno zx",
        language: Language::JavaScript,
        extensions: "js mjs cjs ts mts",
        inline: "-e --eval -p --print -pe",
        valued: "-r --require --import --input-type --env-file --run --loader \
            --experimental-loader -C --conditions --tsconfig -P --project",
        checks: "-c --check",
    },
    Interpreter {
        names: "perl",
        language: Language::Perl,
        extensions: "pl",
        inline: "-e -E",
        valued: "-i= -I= -M= -m= -F=",
        checks: "-c",
    },
    Interpreter {
        names: "ruby",
        language: Language::Ruby,
        extensions: "rb",
        inline: "-e",
        valued: "-i= -I -r -F= -C -E",
        checks: "-c",
    },
    Interpreter {
        names: "php",
        language: Language::Php,
        extensions: "php",
        inline: "-r",
        valued: "-d -c",
        checks: "-l",
    },
];

impl Interpreter {
    /// The interpreter that a word starts, in any spelling: `/usr/bin/python3.12`, `node.exe`.
    pub fn find(program: &str) -> Option<&'static Self> {
        let name = family(program);
        INTERPRETERS.iter().find(|row| listed(row.names, name))
    }
}

impl Language {
    pub fn of_interpreter(program: &str) -> Option<Self> {
        Interpreter::find(program).map(|row| row.language)
    }

    pub fn of_file(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let row = INTERPRETERS
            .iter()
            .find(|row| listed(row.extensions, extension))?;
        Some(row.language)
    }
}
