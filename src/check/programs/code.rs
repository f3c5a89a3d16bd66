//! The facts that are read from a piece of code, whatever its language.

use std::path::PathBuf;

use super::objects::{Object, Pair};
use super::{Import, Start, scripting, shell_code};
use crate::claude::project::Setup;
use crate::format::{Span, lines};
use crate::language::phrases::Message;
use crate::program::{Language, shell};

/// How many object literals, and how many reads of the event, are looked at in one script.
pub const MAX_FACTS: usize = 256;

#[derive(Debug, Default)]
pub struct Code {
    /// `None` for code that stands in the hook's own command.
    pub file: Option<PathBuf>,
    pub text: String,
    /// `Other` unless it is one that is read: shell, Python, JavaScript, Ruby, PHP or Perl.
    pub language: Language,
    /// The text with its comments blanked out.
    pub bare: String,
    /// Empty unless it is shell code.
    pub script: shell::Script,
    /// The modules that it loads, and the files that it sources.
    pub imports: Vec<Import>,
    pub prints: Vec<Print>,
    /// A command, such as a test run, that writes its own report to stdout.
    pub report: Option<Span>,
    pub exits: Vec<Exit>,
    /// The literals that may be its reply.
    pub objects: Vec<Object>,
    /// The environment variables that it reads and doesn't set.
    pub variables: Vec<Variable>,
    /// The fields that it reads from the event, each with its path joined by dots.
    pub fields: Vec<(String, Span)>,
    pub reads_stdin: bool,
    /// Where it reads stdin to the end for a second time.
    pub second_read: Option<Span>,
    /// Where it starts a program that wants the event on stdin, and puts that program's code there
    /// instead.
    pub displaced_read: Option<Span>,
    /// A test whose failure ends it with status 1.
    pub verdict: Option<Span>,
    /// Where it reads an argument of its own.
    pub argument: Option<Span>,
    /// Whether it hands over to code that isn't read here.
    pub delegates: bool,
    /// The first thing in it that bash has and POSIX `sh` lacks.
    pub bashism: Option<(&'static str, Span)>,
    pub syntax_error: Option<(String, Span)>,
    /// A name that Python code uses and never defines or imports.
    pub undefined: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
    /// A file, a pipe or a variable.
    Elsewhere,
}

#[derive(Debug)]
pub struct Print {
    /// Its literal parts.
    pub text: String,
    pub span: Span,
    pub stream: Stream,
    pub is_json: bool,
    /// Whether it prints an object in a form that is not JSON.
    pub is_malformed: bool,
    /// What shares a block runs together.
    pub block: usize,
    pub is_conditional: bool,
}

#[derive(Debug)]
pub struct Exit {
    /// `None` if it is computed.
    pub status: Option<u8>,
    /// The status as it is written.
    pub span: Span,
    pub block: usize,
    pub is_conditional: bool,
    /// Whether it answers a failure of the script itself, such as a missing program.
    pub is_on_error: bool,
    /// What keeps it from ending the hook: a subshell, or a handler that catches everything.
    pub trap: Option<&'static str>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub has_default: bool,
}

/// What a message says about the action that the hook was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// It says that the action goes ahead, or that the script itself failed.
    Lenient,
    Neutral,
    /// It tells Claude not to.
    Forbids,
    /// It says that the action was stopped.
    Refuses,
}

impl Print {
    pub fn tone(&self) -> Tone {
        // A file's name says nothing, and `package-lock.json` would read as a parse failure.
        let text = self.text.to_lowercase().replace(".json", "");
        match Message::of(&text) {
            Some(Message::Lenient) => Tone::Lenient,
            Some(Message::Refuses) => Tone::Refuses,
            Some(Message::Forbids) => Tone::Forbids,
            None => Tone::Neutral,
        }
    }
}

impl Code {
    pub fn read(language: Language, text: &str) -> Self {
        match language {
            Language::Shell => shell_code::read(text, shell::parse(&text.replace('\r', " "))),
            Language::Python
            | Language::JavaScript
            | Language::Ruby
            | Language::Php
            | Language::Perl => scripting::read(language, text),
            _ => Self {
                text: text.to_owned(),
                delegates: true,
                ..Self::default()
            },
        }
    }

    /// `None` for what is no text file, or is too long to be anything but a bundle.
    pub fn load(setup: &Setup, start: &Start) -> Option<Self> {
        if start
            .path
            .metadata()
            .is_ok_and(|file| file.len() > shell::MAX_BYTES as u64)
        {
            return None;
        }
        let text = setup
            .files
            .read_text(&start.path)
            .ok()?
            .filter(|text| !text.contains('\0'))?;
        let language =
            shebang(&text).and_then(|line| line.split(' ').find_map(Language::of_interpreter));
        let language = language
            .or_else(|| Language::of_file(&start.word))
            .unwrap_or_default();
        Some(Self {
            file: Some(start.path.clone()),
            ..Self::read(language, &text)
        })
    }

    pub fn shebang(&self) -> Option<&str> {
        shebang(&self.text)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.bare.contains(word)
    }

    /// Where this text first stands, or else the start.
    pub fn span_of(&self, text: &str) -> Span {
        let line = text.lines().next().unwrap_or_default();
        let start = self.bare.find(line);
        start.map_or(0..0, |start| start..start + line.len())
    }

    /// What follows the colon of a pair, to the end of the code.
    pub fn value_of(&self, pair: &Pair) -> &str {
        let rest = self.bare[pair.span.end..].split_once([':', '>']);
        rest.map_or("", |(_, value)| value.trim_start())
    }

    /// The script's own tree and those of all its branches, loops and functions.
    pub fn sequences(&self) -> Vec<&shell::Script> {
        let mut found = vec![&self.script];
        let mut next = 0;
        while let Some(&script) = found.get(next) {
            for command in script.steps.iter().flat_map(|step| &step.pipeline) {
                match command {
                    shell::Command::Compound(compound, _) => found.extend(compound.children().1),
                    shell::Command::Function { body, .. } => found.push(body),
                    shell::Command::Simple(_) => {}
                }
            }
            next += 1;
        }
        found
    }

    /// Whether its file's name says that it stops things, as `block-rm.sh` does.
    pub fn is_named_as_guard(&self) -> bool {
        let stem = self
            .file
            .as_ref()
            .and_then(|path| path.file_stem()?.to_str())
            .unwrap_or_default();
        ["block", "deny", "protect", "prevent", "forbid"]
            .contains(&stem.split(['-', '_']).next().unwrap_or_default())
    }

    /// Each place where the name stands as a whole word, and the text after it.
    pub fn uses<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        let text = &self.bare;
        let is_name = |c: char| c.is_alphanumeric() || c == '_';
        let found = text
            .match_indices(name)
            .map(move |(start, _)| (start, &text[start + name.len()..]));
        found.filter(move |(start, rest)| {
            !text[..*start].ends_with(|c| is_name(c) || c == '.') && !rest.starts_with(is_name)
        })
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.objects.iter().flat_map(|object| &object.pairs)
    }

    pub fn exit_2(&self) -> Option<&Exit> {
        self.exits.iter().find(|exit| exit.status == Some(2))
    }

    /// Where it plainly means to block, by exit status or by reply.
    pub fn block(&self) -> Option<&Span> {
        let by_reply = || {
            self.pairs()
                .find(|pair| pair.blocks())
                .map(|pair| &pair.span)
        };
        self.exit_2().map(|exit| &exit.span).or_else(by_reply)
    }

    pub fn may_exit_2(&self) -> bool {
        self.delegates
            || self
                .exits
                .iter()
                .any(|exit| matches!(exit.status, Some(2) | None))
    }

    /// Whether it has any means to block. Faults in a reply are not weighed here.
    pub fn may_block(&self) -> bool {
        self.may_exit_2()
            || self.mentions("ecision")
            || self
                .pairs()
                .any(|pair| pair.is("continue", "false") || pair.key == "updatedInput")
    }

    /// The exit that follows a print in its own block.
    pub fn exit_after(&self, print: &Print) -> Option<&Exit> {
        self.exits
            .iter()
            .find(|exit| exit.block == print.block && exit.span.start >= print.span.start)
    }

    /// The prints that lead up to an exit in its own block.
    pub fn prints_before(&self, exit: &Exit) -> impl Iterator<Item = &Print> {
        self.prints
            .iter()
            .filter(move |print| print.block == exit.block && print.span.start <= exit.span.start)
    }
}

fn shebang(text: &str) -> Option<&str> {
    Some(
        lines::without_bom(text)
            .trim_start()
            .strip_prefix("#!")?
            .lines()
            .next()?
            .trim(),
    )
}
