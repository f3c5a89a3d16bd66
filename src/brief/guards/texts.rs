//! The text that a phrase stands for, in a file, a message or a command.

use super::Project;
use super::deed::Deed;
use super::phrase::Phrase;
use crate::brief::policy::{Class, Text};
use crate::format::glob::escaped;
use crate::language::bans::Part;

use crate::language::phrases::guard::{Marker, Noun, Snippet, Term, Verb};
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;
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
/// CSS has a function of that name.
const VAR: Pattern = Pattern(r"\bvar\s+[\w${\[]", "var a = 1;");
const KEY_BLOCK: Pattern = Pattern("BEGIN [A-Z ]*PRIVATE KEY", "");
const OLD_PYTHON: Pattern = Pattern(r"^python(?![\w.])", "python app.py");
const OLD_COMPOSE: Pattern = Pattern(r"^docker-compose\b", "docker-compose up");
/// The name of the file CLAUDE.md is no mention.
const MENTION: Pattern = Pattern(
    r"(?i)\b(?:claude(?!\.md|/)|anthropic)\b",
    "Written by Claude",
);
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
pub const SIGN_OFF: &str = "Signed-off-by";
const DEBUGGERS: [&str; 4] = ["debugger", "breakpoint(", "pdb.set_trace", "binding.pry"];
const SUPPRESSIONS: [&str; 6] = [
    "eslint-disable",
    "@ts-ignore",
    "@ts-nocheck",
    "noqa",
    "type: ignore",
    "nolint",
];

/// What a policy looks for. `None` if the phrase describes something that no text shows.
pub fn of(phrase: &Phrase<'_>, project: &Project<'_>) -> Option<Vec<String>> {
    let is_known = matches!(
        phrase.term(),
        Some(Term::Snippet(_) | Term::Noun(Noun::CoAuthor | Noun::Attribution))
    );
    if phrase.is_literal && !is_known {
        return Some(spelt(phrase.typed, project));
    }
    if phrase.typed.eq_ignore_ascii_case("any") {
        return Some(of_snippet(Snippet::AnyType, "", project));
    }
    let skips = phrase.does(Verb::Skip);
    let mut texts = Vec::new();
    for term in &phrase.terms {
        let class = |class| Text::Class(class).to_string();
        match *term {
            Term::Snippet(snippet) => texts.extend(of_snippet(snippet, phrase.typed, project)),
            Term::Noun(Noun::Tests) if skips => {
                texts.extend(of_snippet(Snippet::SkippedTest, "", project));
            }
            Term::Noun(Noun::PrivateKeys) => {
                return Some(vec![class(Class::Secrets), KEY_BLOCK.text()]);
            }
            Term::Noun(Noun::Secrets) => {
                return Some(vec![class(Class::Secrets)]);
            }
            Term::Noun(Noun::Attribution) => texts.push(class(Class::Attribution)),
            Term::Noun(Noun::Mention) => texts.push(MENTION.text()),
            Term::Noun(Noun::CoAuthor) => texts.push(CO_AUTHOR.to_owned()),
            Term::Noun(Noun::SignOff) => texts.push(SIGN_OFF.to_owned()),
            _ => {}
        }
    }
    let is_credit = texts.iter().any(|it| is_credit(it));
    match phrase.name() {
        Some(word) if texts.is_empty() && phrase.has(Marker::CodeWord) => {
            Some(spelt(word, project))
        }
        _ => (!texts.is_empty() && (is_credit || phrase.qualifiers().is_empty())).then_some(texts),
    }
}

/// What code that is spelt out stands for, less what only shows where the rest would go.
fn spelt(typed: &str, project: &Project<'_>) -> Vec<String> {
    let uncommented = ["# ", "// ", "/* "]
        .iter()
        .find_map(|it| typed.strip_prefix(it));
    let mut text = uncommented.unwrap_or(typed);
    for (opening, rest) in [
        ("(", "...)"),
        ("{{", " }}"),
        ("{{", "}}"),
        ("{{", "...}}"),
        (".", "*"),
    ] {
        if text
            .strip_suffix(rest)
            .is_some_and(|it| it.ends_with(opening))
        {
            text = &text[..text.len() - rest.len()];
        }
    }
    text = text.trim_end_matches("...").trim_end();
    if text.starts_with('<') && !text.starts_with("<<") {
        text = text.trim_end_matches(['>', '/', ' ']);
    }
    let is_query = |word: &str| word.eq_ignore_ascii_case("select") || listed(SQL_VERBS, word);
    let pattern = |snippet| of_snippet(snippet, text, project);
    match text.split_once(' ') {
        _ if text.eq_ignore_ascii_case("any") => pattern(Snippet::AnyType),
        _ if text.ends_with("import *") => pattern(Snippet::WildcardImport),
        _ if text == "except" || text == "except:" => pattern(Snippet::BareExcept),
        _ if listed("claude anthropic", &text.to_lowercase()) => vec![MENTION.text()],
        _ if text == "print" => pattern(Snippet::DebugPrint),
        None if text.contains("/*") && text.starts_with(['/', '~']) => {
            let pieces: Vec<_> = text.split('*').map(regex_for).collect();
            vec![Text::Regex(&pieces.join(r"[^/\s]*")).to_string()]
        }
        // The start of a name, such as `ghp_`.
        None if text.len() > 1 && text.ends_with('_') && !text.starts_with('_') => {
            vec![Text::Regex(&format!(r"\b{}", regex_for(text))).to_string()]
        }
        Some((first, _)) if is_query(first) => {
            let words: Vec<_> = text.split_whitespace().map(regex_for).collect();
            vec![Text::Regex(&format!(r"(?i)\b{}", words.join(r"\s+"))).to_string()]
        }
        _ => vec![Text::Literal(text).to_string()],
    }
}

/// An import of a package, or of one of the project's own folders.
pub fn import(name: &str, project: &Project<'_>) -> Option<String> {
    let name = name.trim_end_matches(['/', '*']);
    if !name.contains('/') || !project.has(name) {
        let is_product =
            !name.contains(['/', '_']) && (name.ends_with(".js") || !name.contains('.'));
        let lower = name.to_lowercase();
        let is_package = is_product
            && [Ecosystem::JavaScript, Ecosystem::Jvm]
                .into_iter()
                .any(|it| project.uses(it));
        let module = if is_package {
            lower.trim_end_matches(".js")
        } else {
            name
        };
        return Some(Text::Import(module).to_string());
    }
    let folder = regex_for(name.rsplit('/').next()?);
    let source = format!(r"\b(?:import|from|require)\b.*[/.'\x22 ]{folder}[/.'\x22 ]");
    Some(Text::Regex(&source).to_string())
}

/// A program that the guard takes for the same as the one offered in its place.
pub fn exact_program(deed: &Deed<'_>) -> Option<Pattern> {
    match deed.what.typed {
        "docker-compose" => Some(OLD_COMPOSE),
        "python" if deed.all(Part::Offer).any(|it| it.typed == "python3") => Some(OLD_PYTHON),
        _ => None,
    }
}

pub fn is_call(phrase: &Phrase<'_>) -> bool {
    phrase.typed.ends_with("()") || phrase.term() == Some(Term::Snippet(Snippet::Function))
}

/// Whether it is as likely to stand in a document as in code.
pub fn is_prose(phrase: &Phrase<'_>) -> bool {
    let is_mark = |it: &Term| matches!(it, Term::Snippet(Snippet::Emoji | Snippet::EmDash));
    phrase.terms.iter().any(is_mark)
}

/// Whether it is words, such as a product's name, rather than code.
pub fn is_wording(phrase: &Phrase<'_>) -> bool {
    phrase.term().is_none() && phrase.typed.chars().all(|c| c.is_alphabetic() || c == ' ')
}

/// Whether a text to look for credits someone in a commit message.
pub fn is_credit(typed: &str) -> bool {
    is_attribution(typed) || typed == SIGN_OFF
}

fn of_snippet(snippet: Snippet, typed: &str, project: &Project<'_>) -> Vec<String> {
    let typed = typed
        .split(|c: char| !c.is_ascii_alphanumeric())
        .find(|it| Term::of(it) == Some(Term::Snippet(snippet)))
        .unwrap_or(typed);
    let word = typed.to_lowercase();

    let all = |texts: &[&str]| texts.iter().map(|it| (*it).to_owned()).collect();
    let singular = word.trim_end_matches('s');
    match snippet {
        Snippet::DebugPrint if word == "print" => all(&["print("]),
        Snippet::DebugPrint => all(&project.rows(PRINTS)),
        Snippet::Debugger => all(&DEBUGGERS),
        Snippet::Suppression => all(&SUPPRESSIONS),
        Snippet::Keyword if word == "var" => vec![VAR.text()],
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
    text == Ok(Text::Class(Class::Attribution))
        || typed.to_lowercase().starts_with(&CO_AUTHOR.to_lowercase())
        || typed == MENTION.text()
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
            let named = [
                PRODUCTION,
                VAR,
                MENTION,
                ISSUE,
                TICKET,
                LEADING_TICKET,
                OLD_COMPOSE,
                OLD_PYTHON,
            ];
            let mut all = PATTERNS.iter().map(|(_, it)| *it).chain(named);
            all.find(|pattern| pattern.0 == source)?.1
        }
    };
    Some(sample.to_owned())
}
