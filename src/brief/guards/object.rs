//! What a ban is about, told by its spelling and by what the project holds.

use super::Project;
use crate::claude::facts::Tool;
use crate::format::glob;
use crate::language::lexicon::{Concept, Concepts, LEXICON};
use crate::language::phrases::guard::{FileType, Noun, Snippet, Term};
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

#[derive(Clone, Debug, PartialEq)]
pub enum Object {
    Command(String),
    /// A flag, perhaps with its value, or a variable such as `HUSKY=0`.
    Flag(String),
    Path(String),
    Code(String),
    Domain(String),
    Tool(String),
    Branch(String),
    /// A word that only its verb can give a meaning: a task, a package, a program.
    Name(String),
    Noun(Noun),
    /// With its words as typed.
    Snippet(Snippet, String),
    Type(FileType),
    /// It stands for something said earlier.
    Pronoun,
}

const TOP_LEVEL_DOMAINS: &str = "com org net io dev ai co cn app edu gov me internal cloud jp de";

/// What stands for any name in an example such as `foo.bak`.
const PLACEHOLDERS: &str = "foo bar xxx xx filename whatever";

/// Code that is spelt like a file's name.
const DOTTED_CODE: &str = ".only .skip .then .unwrap .expect console.* it.* test.only test.skip";

impl Object {
    /// Reads what stands in quotes.
    pub fn quoted(text: &str, project: &Project<'_>) -> Self {
        let text = text.trim();
        let (first, arguments) = text.split_once(' ').unwrap_or((text, ""));
        match Term::of(text) {
            Some(Term::Noun(Noun::Stamp)) => return Self::Noun(Noun::Header),
            Some(Term::Noun(noun @ (Noun::CoAuthor | Noun::Attribution))) => {
                return Self::Noun(noun);
            }
            Some(Term::Noun(Noun::Trunk)) => return Self::Branch(text.to_owned()),
            Some(Term::Snippet(snippet @ (Snippet::Function | Snippet::AnyType))) => {
                return Self::Snippet(snippet, text.to_owned());
            }
            _ if text == "any" => return Self::Snippet(Snippet::AnyType, text.to_owned()),
            _ => {}
        }
        let is_script = first.starts_with("./") || first.ends_with(".sh") || is_assignment(first);
        let is_sql = listed(SQL_VERBS, first);
        let is_code = text.contains("();") || text.starts_with("export default");
        if (is_program(first) || is_sql || (is_script && !arguments.is_empty())) && !is_code {
            return Self::Command(text.to_owned());
        }
        if arguments.is_empty() || text.starts_with('-') {
            return match Self::spelt(text, project) {
                Self::Name(name) => Self::Code(name),
                object => object,
            };
        }
        let subcommand = arguments.split(' ').next().unwrap_or_default();
        let is_call = subcommand.starts_with('-') || is_subcommand(subcommand);
        if is_call && is_name(first) {
            Self::Command(text.to_owned())
        } else if project.has(text) {
            Self::Path(project.locate(text))
        } else {
            Self::Code(text.to_owned())
        }
    }

    /// Reads a run of characters without spaces.
    pub fn spelt(text: &str, project: &Project<'_>) -> Self {
        let owned = text.to_owned();
        if text.starts_with("mcp__") || is_tool(text) {
            Self::Tool(owned)
        } else if is_assignment(text) && text.ends_with('=') {
            Self::Flag(owned + "*")
        } else if text.starts_with('-') || is_assignment(text) {
            Self::Flag(owned)
        } else if text == "@generated" {
            Self::Noun(Noun::Header)
        } else if let Some(host) = host(text).filter(|_| !project.has(text)) {
            Self::Domain(host.to_owned())
        } else if let Some(path) = path(text, project) {
            Self::Path(path)
        } else if is_name(text) {
            Self::Name(owned)
        } else {
            Self::Code(owned)
        }
    }

    /// Its spelling, if it was given as one.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Command(text)
            | Self::Flag(text)
            | Self::Path(text)
            | Self::Code(text)
            | Self::Domain(text)
            | Self::Tool(text)
            | Self::Branch(text)
            | Self::Name(text) => Some(text),
            Self::Noun(_) | Self::Snippet(..) | Self::Type(_) | Self::Pronoun => None,
        }
    }

    pub fn is(&self, noun: Noun) -> bool {
        *self == Self::Noun(noun)
    }
}

/// What the lexicon knows of a name, which may have hyphens.
pub fn concepts(name: &str) -> Concepts {
    LEXICON.word(name).union(LEXICON.phrase(name.split('-')))
}

pub fn is_program(word: &str) -> bool {
    let concepts = concepts(word);
    concepts.has_any(&[Concept::Program, Concept::WordProgram])
}

pub fn is_subcommand(word: &str) -> bool {
    concepts(word).has(Concept::Subcommand)
}

/// A lower-case word, as packages and programs are named.
pub fn is_name(text: &str) -> bool {
    let is_inside = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.chars().all(is_inside)
}

/// The others are spelt like ordinary words.
fn is_tool(text: &str) -> bool {
    Tool::find(text).is_some() && text.matches(char::is_uppercase).count() > 1
}

fn is_assignment(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let parts = text.split_once('=');
    parts.is_some_and(|(name, _)| !name.is_empty() && name.chars().all(is_in_name))
}

/// The host of an address that names no page on it.
fn host(text: &str) -> Option<&str> {
    let after_scheme = text.split_once("://").map(|(_, rest)| rest);
    let host = after_scheme.unwrap_or(text).trim_end_matches('/');
    let host = host.trim_start_matches("*.");
    let (_, last) = host.rsplit_once('.')?;
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c);
    let is_host = after_scheme.is_some() || listed(TOP_LEVEL_DOMAINS, last);
    (is_host && !host.starts_with('.') && host.chars().all(is_plain)).then_some(host)
}

fn path(text: &str, project: &Project<'_>) -> Option<String> {
    let is_marked = |c: char| "(<=!#\"'@;:".contains(c);
    if project.has(text.trim_end_matches('/')) && !text.starts_with('/') {
        return Some(project.locate(text));
    }
    if let Some(end) = text.find(['.', '_', '-']).filter(|_| text.contains('.'))
        && listed(PLACEHOLDERS, &text[..end])
    {
        return Some(format!("*{}", &text[end..]));
    }
    if text.contains(is_marked) || listed(DOTTED_CODE, text) || text.starts_with("//") {
        return None;
    }
    if LEXICON.word(text).has(Concept::Technology) {
        return None;
    }
    let extension = text.rfind('.').map(|dot| &text[dot..]);
    let has_extension = extension.is_some_and(|it| LEXICON.word(it).has(Concept::Extension));
    let is_dotfile = text.starts_with(".env") || text.contains("rc.");
    let is_ending = text.starts_with(['.', '_']) && has_extension && !is_dotfile;
    if is_ending && !text.contains(['/', '*']) {
        return Some(format!("*{text}"));
    }
    let is_path = text.contains('/')
        || glob::has_wildcard(text)
        || text.starts_with(['.', '~'])
        || has_extension
        || LEXICON.word(text).has(Concept::FileName);
    is_path.then(|| project.locate(text))
}
