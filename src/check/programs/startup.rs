//! Faults in Python and JavaScript that show in the tokens alone, and keep the code from running.

use super::tokens::LONGEST;
use crate::format::Span;
use crate::program::Language;
use crate::program::lexer::{Kind, Token};

/// The Python statements that open a block.
const HEADERS: &[&str] = &[
    "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with",
];

/// The modules that hooks use most.
const MODULES: &[&str] = &["sys", "json", "os", "re", "subprocess", "shlex"];

const JSON_WORDS: &[&str] = &["true", "false", "null"];

pub fn syntax_error(language: Language, text: &str, tokens: &[Token]) -> Option<(String, Span)> {
    let is_marker = |token: &&Token| {
        token.indent == Some(0) && text[token.span.start..].starts_with("<<<<<<< ")
    };
    let (problem, token) = if let Some(token) = tokens.iter().find(is_marker) {
        ("a merge conflict is left in it", token)
    } else if !is_read_exactly(language, text, tokens) {
        return None;
    } else if let Some(token) = tokens.iter().find(|it| is_unclosed(text, it)) {
        ("a quote is not closed", token)
    } else if let Some(token) = unpaired_bracket(tokens) {
        ("a bracket has no partner", token)
    } else if language == Language::Python {
        python_statements(text, tokens)?
    } else {
        return None;
    };
    Some((problem.to_owned(), token.span.clone()))
}

/// The lexer doesn't follow code inside a string, and can mistake where a JavaScript regular
/// expression ends.
fn is_read_exactly(language: Language, text: &str, tokens: &[Token]) -> bool {
    let is_cut_in_code = |token: &Token| {
        let opener = if language == Language::Python {
            "{"
        } else {
            "${"
        };
        let last = token.text.rfind(opener).map(|start| &token.text[start..]);
        let is_template =
            language != Language::Python || text[..token.span.start].ends_with(['f', 'r']);
        token.kind == Kind::String && is_template && last.is_some_and(|it| !it.contains('}'))
    };
    let has_slash_in_class = |line: &str| {
        let mut classes = line.split('[').skip(1);
        classes.any(|it| it.split(']').next().is_some_and(|it| it.contains('/')))
    };
    let may_be_misread = language == Language::JavaScript
        && (tokens.iter().any(|it| it.is("/") || it.is("\\"))
            || text.lines().any(has_slash_in_class));
    !may_be_misread && !tokens.iter().any(is_cut_in_code)
}

fn is_unclosed(text: &str, token: &Token) -> bool {
    let written = &text[token.span.clone()];
    token.kind == Kind::String && written.len() == token.text.len() + 1
}

fn unpaired_bracket<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let mut open = Vec::new();
    for token in tokens.iter().filter(|token| token.kind == Kind::Mark) {
        let opener = match token.text {
            "(" | "[" | "{" => {
                open.push(token);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        if !open.pop().is_some_and(|last| last.is(opener)) {
            return Some(token);
        }
    }
    open.pop()
}

/// The first statement that is laid out in a way that Python refuses.
fn python_statements<'t, 'a>(
    text: &str,
    tokens: &'t [Token<'a>],
) -> Option<(&'static str, &'t Token<'a>)> {
    let mut depth = 0;
    let mut header = None;
    let mut indent = 0;
    for (index, token) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map(|it| &tokens[it]);
        if let Some(own) = token.indent
            && depth == 0
            && !previous.is_some_and(|it| it.is("\\"))
        {
            if let Some(header) = header {
                return Some(("a colon is missing", header));
            }
            // A docstring is not among the tokens, and may be a whole block.
            let gap = &text[previous.map_or(0, |it| it.span.end)..token.span.start];
            let opens = previous.is_some_and(|it| it.is(":"));
            if opens != (own > indent) && !gap.contains(['"', '\'', '\t']) && index > 0 {
                return Some(("this line is indented wrongly", token));
            }
            if token.is("print")
                && tokens
                    .get(index + 1)
                    .is_some_and(|it| it.kind == Kind::String && it.indent.is_none())
            {
                return Some(("`print` needs brackets", token));
            }
            indent = own;
            header = HEADERS.iter().any(|it| token.is(it)).then_some(token);
        }
        match token.text {
            _ if token.kind != Kind::Mark => {}
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            ":" if depth == 0 => header = None,
            _ => {}
        }
    }
    Some(("a colon is missing", header?))
}

/// A usual module that is only ever used, or one of JSON's words for Python's.
pub fn undefined_name(tokens: &[Token]) -> Option<Span> {
    if tokens
        .windows(2)
        .any(|it| it[0].is("import") && it[1].is("*"))
    {
        return None;
    }
    let mut places: Vec<(&str, Vec<usize>)> = MODULES
        .iter()
        .chain(JSON_WORDS)
        .map(|name| (*name, Vec::new()))
        .collect();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        if token.kind == Kind::Word
            && !tokens[index - 1].is(".")
            && let Some((_, found)) = places.iter_mut().find(|(name, _)| *name == token.text)
        {
            found.push(index);
        }
    }
    let is_use = |index: &usize| {
        let before = &tokens[index - 1];
        let after = tokens.get(index + 1);
        if MODULES.contains(&tokens[*index].text) {
            after.is_some_and(|it| it.is(".")) && !is_in_import(&tokens[..*index])
        } else {
            (before.is(":") || before.is("=")) && !after.is_some_and(|it| it.is("="))
        }
    };
    let (_, found) = places
        .iter()
        .find(|(_, found)| !found.is_empty() && found.iter().all(is_use))?;
    Some(tokens[found[0]].span.clone())
}

/// Whether the statement that these tokens end in is an import.
fn is_in_import(before: &[Token]) -> bool {
    let mut statement = before.iter().rev().take(LONGEST);
    let first = statement.find(|it| it.indent.is_some() || it.is("import") || it.is(";"));
    first.is_some_and(|it| it.is("import"))
}
