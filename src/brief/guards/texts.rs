//! The text that an object stands for, in a file, a message or a command.

use super::Project;
use super::object::{Object, is_name};
use crate::brief::policy::{Class, Text};
use crate::format::glob::escaped;
use crate::language::lexicon::{Concept, LEXICON};
use crate::language::phrases::guard::{Noun, Snippet, Verb};
use crate::program::options::listed;
use crate::survey::Ecosystem;

/// A regular expression, and a text that it finds.
#[derive(Clone, Copy)]
pub struct Pattern(&'static str, &'static str);

impl Pattern {
    pub fn text(self) -> String {
        Text::Regex(self.0).to_string()
    }
}

pub const PRODUCTION: Pattern = Pattern(r"(?<![a-z])prod(?:uction)?(?![a-z])", "prod");
pub const TICKET: Pattern = Pattern(r"\b[A-Z][A-Z0-9]+-\d+", "ABC-123 fix the login");
pub const LEADING_TICKET: Pattern = Pattern(r"^\[?[A-Z][A-Z0-9]+-\d+", "ABC-123 fix the login");
pub const ISSUE: Pattern = Pattern(r"#\d+", "Fix the login (#42)");
pub const OLD_COMPOSE: Pattern = Pattern(r"^docker-compose\b", "docker-compose up");
pub const VERSION: Pattern = Pattern(r#"\bversion"?\s*[:=]\s*"[^"]*""#, "");

/// A manifest, and what a dependency looks like in it.
#[rustfmt::skip]
pub const DEPENDENCIES: &[(&str, Pattern)] = &[
    ("package.json", Pattern(r#""(?!version")[^"]+"\s*:\s*"[~^]?\d+\.\d"#, "")),
    ("pyproject.toml", Pattern(r#""[\w.\[\]-]+\s*[><=~]=\s*\d"#, "")),
    ("requirements.txt", Pattern(r"(?:^|\n)[A-Za-z]", "")),
    ("Cargo.toml", Pattern(r#"\n(?!version|edition|resolver)[\w-]+\s*=\s*(?:"\d|\{)"#, "")),
    ("go.mod", Pattern(r"\sv\d+\.\d+", "")),
];

#[rustfmt::skip]
const PATTERNS: &[(Snippet, Pattern)] = &[
    (Snippet::AnyType, Pattern(r"(?::|\bas|[<,|=])\s*any\b(?!\s+[a-z(])", "let a: any;")),
    (Snippet::Han, Pattern(r"[\u4e00-\u9fff]", "\u{4e2d}")),
    (Snippet::Tabs, Pattern(r"\t", "\tx")),
    (Snippet::TrailingSpace, Pattern(r"[ \t]+\r?\n", "x \n")),
    (Snippet::SkippedTest, Pattern(
        r"\b(?:it|test|describe)\.skip\b|\bx(?:it|describe)\(|mark\.skip|unittest\.skip",
        "it.skip('a', () => {});")),
    (Snippet::SkippedTest, Pattern(r"#\[ignore|\bt\.Skip|@Disabled\b", "#[ignore]")),
    (Snippet::FocusedTest, Pattern(r"\b(?:it|test|describe)\.only\b", "it.only('a', () => {});")),
    (Snippet::InlineStyle, Pattern(r#"\sstyle=["{]"#, "<p style={{ top: 0 }} />")),
    (Snippet::HexColour, Pattern(r"#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3})\b", "color: #ff0000;")),
    (Snippet::DefaultExport, Pattern(r"\bexport\s+default\b", "export default a;")),
    (Snippet::WildcardImport, Pattern(r"\bimport\s+(?:[\w.]+\.)?\*", "from a import *")),
    (Snippet::RelativeImport, Pattern(r#"\bfrom\s+['"]?\."#, "import a from '../a';")),
    (Snippet::BareExcept, Pattern(r"\bexcept\s*:", "except:")),
    (Snippet::EmptyCatch, Pattern(r"\bcatch\s*(?:\([^)]*\))?\s*\{\s*\}", "catch (e) {}")),
    (Snippet::NonNull, Pattern(r"[\w)\]]!(?=[.;,)\[])", "a!.b")),
    (Snippet::ClassComponent, Pattern(
        r"\bextends\s+(?:React\.)?(?:Pure)?Component\b", "class A extends Component {}")),
    (Snippet::Mock, Pattern(r"\b(?:jest|vi|unittest)\.mock\b|\b(?:Magic)?Mock\(", "vi.mock('a');")),
    (Snippet::HomePath, Pattern(r"/(?:Users|home)/\w|\b[A-Z]:\\", "/home/me/data")),
    (Snippet::Address, Pattern(r"\b\d{1,3}(?:\.\d{1,3}){3}\b", "192.0.2.1")),
    (Snippet::ConflictMarker, Pattern(r"<{7} ", "<<<<<<< HEAD")),
];

#[rustfmt::skip]
const PRINTS: &[(Ecosystem, &str)] = &[
    (Ecosystem::JavaScript, "console.log"), (Ecosystem::Python, "print("),
    (Ecosystem::Rust, "dbg!"), (Ecosystem::Rust, "println!"), (Ecosystem::Go, "fmt.Println"),
    (Ecosystem::Jvm, "System.out.println"), (Ecosystem::Php, "var_dump("),
    (Ecosystem::Ruby, "puts"), (Ecosystem::DotNet, "Console.WriteLine"),
];

const CO_AUTHOR: &str = "Co-Authored-By";
const DEBUGGERS: [&str; 4] = ["debugger", "breakpoint(", "pdb.set_trace", "binding.pry"];
const SUPPRESSIONS: [&str; 6] = [
    "eslint-disable",
    "@ts-ignore",
    "@ts-nocheck",
    "noqa",
    "type: ignore",
    "nolint",
];

/// Libraries that get banned where they are not installed, and that the lexicon lacks.
const LIBRARIES: &str = "moment underscore requests enzyme pickle unittest subprocess urllib \
    styled-components ramda dayjs log4j fastjson chai sinon";

/// What a policy looks for. `None` if the object is no text.
pub fn of(object: &Object, verb: Option<Verb>, project: &Project<'_>) -> Option<Vec<String>> {
    let literal = |text: &str| Text::Literal(text).to_string();
    let class = |class| Text::Class(class).to_string();
    let imports = verb == Some(Verb::Import);
    Some(vec![match object {
        Object::Path(path) if imports && project.has(path.trim_end_matches('/')) => {
            let name = regex_for(path.trim_end_matches('/').rsplit('/').next()?);
            Text::Regex(&format!(
                r"\b(?:import|from|require)\b.*[/.'\x22 ]{name}[/.'\x22 ]"
            ))
            .to_string()
        }
        Object::Code(name) | Object::Name(name) | Object::Path(name) | Object::Command(name)
            if imports || is_library(name, project) =>
        {
            Text::Import(name.trim_end_matches(['/', '*']).trim_end_matches(".js")).to_string()
        }
        Object::Code(text) if text.ends_with(".*") => literal(text.trim_end_matches('*')),
        Object::Path(text) if text.contains('*') => return None,
        Object::Name(name) if name.contains('-') => literal(name),
        Object::Path(text) if text.starts_with('/') || verb == Some(Verb::Hardcode) => {
            literal(text)
        }
        Object::Code(text) | Object::Domain(text) | Object::Flag(text) => literal(text),
        Object::Noun(Noun::Secrets | Noun::PrivateKeys) => class(Class::Secrets),
        Object::Noun(Noun::Attribution) => class(Class::Attribution),
        Object::Noun(Noun::CoAuthor) => literal(CO_AUTHOR),
        Object::Noun(Noun::SignOff) => literal("Signed-off-by"),
        Object::Snippet(snippet, typed) => return Some(of_snippet(*snippet, typed, project)),
        _ => return None,
    }])
}

pub fn of_snippet(snippet: Snippet, typed: &str, project: &Project<'_>) -> Vec<String> {
    let word = typed.to_lowercase();
    let all = |texts: &[&str]| texts.iter().map(|it| (*it).to_owned()).collect();
    let singular = word.trim_end_matches('s');
    match snippet {
        Snippet::DebugPrint if word == "print" => all(&["print("]),
        Snippet::DebugPrint => all(&project.rows(PRINTS)),
        Snippet::Debugger => all(&DEBUGGERS),
        Snippet::Suppression => all(&SUPPRESSIONS),
        Snippet::Keyword if word.starts_with("lorem") => all(&[&word, "Lorem ipsum"]),
        Snippet::Keyword => all(&[typed
            .split(' ')
            .next()
            .unwrap_or(typed)
            .trim_end_matches('s')]),
        Snippet::Function if word == "puts" => all(&["puts"]),
        Snippet::Function if listed("panic println", singular) => {
            vec![format!("{singular}!"), format!("{singular}(")]
        }
        Snippet::Function => vec![format!("{}(", typed.trim_end_matches('s'))],
        Snippet::Note => vec![singular.to_uppercase()],
        Snippet::Emoji => vec![Text::Class(Class::Emoji).to_string()],
        Snippet::EmDash => all(&["—"]),
        _ => {
            let rows = PATTERNS.iter().filter(|(known, _)| *known == snippet);
            rows.map(|(_, pattern)| pattern.text()).collect()
        }
    }
}

/// Whether a text to look for is the credit that Claude Code adds by itself.
pub fn is_attribution(typed: &str) -> bool {
    let text = Text::parse(typed);
    text == Ok(Text::Class(Class::Attribution)) || typed.starts_with(CO_AUTHOR)
}

pub fn is_library(name: &str, project: &Project<'_>) -> bool {
    let package = name
        .split('/')
        .next()
        .unwrap_or(name)
        .trim_end_matches(".js");
    let is_known = LEXICON.word(package).has(Concept::Technology) || listed(LIBRARIES, package);
    project.depends_on(name) || (is_name(package) && (is_known || project.depends_on(package)))
}

pub fn regex_for(text: &str) -> String {
    escaped(text, r"\.+*?()|[]{}^$")
}

/// Something in which a policy would find the text.
pub fn sample(typed: &str) -> Option<String> {
    let sample = match Text::parse(typed).ok()? {
        Text::Literal(text) if text.ends_with('(') => return Some(format!("{text}x)")),
        Text::Literal(text) => text,
        Text::Import(module) => return Some(format!("import x from '{module}';")),
        // A test file must not hold what looks like a key.
        Text::Class(Class::Secrets) => return None,
        Text::Class(Class::Emoji) => "done \u{2705}",
        Text::Class(Class::ConventionalCommit) => "fix(auth): handle expiry",
        Text::Class(Class::Attribution) => "Co-Authored-By: Claude <noreply@anthropic.com>",
        Text::Regex(source) => {
            let named = [PRODUCTION, ISSUE, TICKET, LEADING_TICKET, OLD_COMPOSE];
            let mut all = PATTERNS.iter().map(|(_, it)| *it).chain(named);
            all.find(|pattern| pattern.0 == source)?.1
        }
    };
    Some(sample.to_owned())
}
