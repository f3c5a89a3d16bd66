//! Finding the fields that a hook in a scripting language reads from its event.

use rustc_hash::FxHashMap;

use super::code::Code;
use super::tokens::{LONGEST, after, enclosed};
use crate::program::Language;
use crate::program::lexer::{Kind, Token};

#[rustfmt::skip]
const PARSERS: &[&[&str]] = &[
    &["json", ".", "load"], &["json", ".", "loads"], &["JSON", ".", "parse"], &["json_decode"],
    &["decode_json"], &["Bun", ".", "stdin", ".", "json"],
];

/// Follows the variable that holds the parsed event, and those that are assigned a part of it.
pub fn read(code: &mut Code, tokens: &[Token]) {
    let parses = (0..tokens.len()).filter(|index| parse_call(&tokens[*index..]).is_some());
    let is_sole_parse = code.reads_stdin && parses.count() == 1;
    let mut written = Vec::new();
    let mut paths: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (index, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Word)
    {
        let (before, from_here) = tokens.split_at(index);
        let (mut path, rest) = if let Some(call) = parse_call(from_here) {
            let source = enclosed(call);
            let is_stdin = |it: &Token| {
                it.text.ends_with("stdin")
                    || it.is("STDIN")
                    || it.is("ARGF")
                    || (it.is("0") && source.iter().any(|it| it.is("readFileSync")))
            };
            let is_variable = !source.iter().any(|it| {
                [
                    "open",
                    "read_text",
                    "readFileSync",
                    "stdout",
                    "File",
                    "file_get_contents",
                ]
                .contains(&it.text)
            });
            let is_event = source.iter().any(is_stdin)
                || token.is("Bun")
                || (is_sole_parse
                    && is_variable
                    && after(from_here, &["json", ".", "load"]).is_none());
            if !is_event {
                continue;
            }
            (Vec::new(), call.get(source.len() + 2..).unwrap_or_default())
        } else if after(&from_here[1..], &["="])
            .is_some_and(|value| !value.first().is_some_and(|it| it.is("=")))
        {
            paths.remove(token.text);
            continue;
        } else if !before.last().is_some_and(|it| it.is("."))
            && let Some(path) = paths.get(token.text)
        {
            (path.clone(), &from_here[1..])
        } else {
            continue;
        };
        for key in keys(code.language, rest)
            .into_iter()
            .take(2_usize.saturating_sub(path.len()))
        {
            path.push(key.text);
            let is_written = code.bare[key.span.end..]
                .trim_start_matches(']')
                .starts_with(" = ");
            if is_written {
                written.push(path.join("."));
            } else {
                code.fields.push((path.join("."), key.span.clone()));
            }
        }
        let before = match before {
            [before @ .., last] if last.is("$") || last.is("await") => before,
            _ => before,
        };
        if let Some(name) = annotated(before) {
            paths.insert(name, path);
            continue;
        }
        match before {
            [.., name, sign] if sign.is("=") && name.kind == Kind::Word => {
                paths.insert(name.text, path);
            }
            [pattern @ .., brace, sign] if sign.is("=") && brace.is("}") => {
                for name in destructured(pattern) {
                    let inner = [&path[..], &[name.text]].concat();
                    code.fields.push((inner.join("."), name.span.clone()));
                    paths.insert(name.text, inner);
                }
            }
            _ => {}
        }
    }
    code.fields.retain(|(path, _)| !written.contains(path));
}

/// The name in the `name: Type =` that these tokens end with.
fn annotated<'a>(before: &[Token<'a>]) -> Option<&'a str> {
    if !before.last()?.is("=") {
        return None;
    }
    let length = before
        .iter()
        .rev()
        .take(LONGEST)
        .position(|it| it.indent.is_some())?;
    let statement = &before[before.len() - 1 - length..];
    let declared = ["const", "let"]
        .iter()
        .find_map(|it| after(statement, &[it]));
    match declared.unwrap_or(statement) {
        [name, colon, ..] if colon.is(":") && !["try", "else"].contains(&name.text) => {
            Some(name.text)
        }
        _ => None,
    }
}

/// What follows the name of a call that parses JSON.
fn parse_call<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    PARSERS.iter().find_map(|name| after(tokens, name))
}

/// The keys that a pattern such as `{ a, b = {}, c: { d } }` takes, given all but its last brace.
fn destructured<'t, 'a>(pattern: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let mut found = Vec::new();
    let mut depth = 0;
    for pair in pattern.windows(2).rev().take(LONGEST) {
        let [mark, name] = pair else { break };
        depth += i32::from(name.is("}")) - i32::from(name.is("{"));
        if depth == 0 && (mark.is("{") || mark.is(",")) && name.kind == Kind::Word {
            found.push(name);
        }
        if depth == 0 && mark.is("{") {
            break;
        }
    }
    found.reverse();
    found
}

/// The first keys of a chain such as `["a"].get("b", {})`, `?.a.b`, `.dig("a", "b")` or `->{a}{b}`.
fn keys<'t, 'a>(language: Language, mut rest: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let mut found = Vec::new();
    let is_string = |token: &&Token| token.kind == Kind::String;
    while found.len() < 2 {
        rest = after(rest, &["?"])
            .or(after(rest, &["-", ">"]))
            .unwrap_or(rest);
        let (key, length) = match rest {
            [open, key, close, ..] if open.is("[") && is_string(&key) && close.is("]") => (key, 3),
            [open, key, close, ..]
                if language == Language::Perl && open.is("{") && close.is("}") =>
            {
                (key, 3)
            }
            [dot, dig, call @ ..] if dot.is(".") && dig.is("dig") => {
                found.extend(enclosed(call).iter().filter(is_string));
                break;
            }
            [dot, get, call @ ..] if dot.is(".") && (get.is("get") || get.is("fetch")) => {
                let arguments = enclosed(call);
                let Some(key) = arguments.first().filter(is_string) else {
                    break;
                };
                (key, arguments.len() + 4)
            }
            [dot, key, next @ ..]
                if language == Language::JavaScript
                    && dot.is(".")
                    && after(next, &["("]).is_none() =>
            {
                (key, 2)
            }
            _ => break,
        };
        found.push(key);
        rest = rest.get(length..).unwrap_or_default();
    }
    found
}
