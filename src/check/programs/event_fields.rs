//! Finding the fields that a Python or Node hook reads from its event.

use rustc_hash::FxHashMap;

use super::code::Code;
use super::tokens::{after, enclosed};
use crate::program::Language;
use crate::program::lexer::{Kind, Token};

/// Follows the variable that holds the parsed event, and those that are assigned a part of it.
pub fn read(code: &mut Code, tokens: &[Token]) {
    let is_parse = |tokens: &[Token]| {
        [
            ["json", ".", "load"],
            ["json", ".", "loads"],
            ["JSON", ".", "parse"],
        ]
        .iter()
        .any(|name| after(tokens, name).is_some())
    };
    let is_sole_parse =
        code.reads_stdin && tokens.windows(3).filter(|it| is_parse(it)).count() == 1;
    let mut written = Vec::new();
    let mut paths: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (index, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.kind == Kind::Word)
    {
        let (before, from_here) = tokens.split_at(index);
        let (mut path, rest) = if is_parse(from_here) {
            let source = enclosed(&from_here[3..]);
            let is_stdin = |it: &Token| {
                it.text.ends_with("stdin")
                    || (it.is("0") && source.iter().any(|it| it.is("readFileSync")))
            };
            let is_variable = !source
                .iter()
                .any(|it| ["open", "read_text", "readFileSync", "stdout"].contains(&it.text));
            let is_event = source.iter().any(is_stdin)
                || (is_sole_parse && is_variable && !from_here[2].is("load"));
            if !is_event {
                continue;
            }
            (
                Vec::new(),
                from_here.get(source.len() + 5..).unwrap_or_default(),
            )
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
        for key in keys(code.language, rest).take(2_usize.saturating_sub(path.len())) {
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
        match before {
            [.., name, sign] if sign.is("=") && name.kind == Kind::Word => {
                paths.insert(name.text, path);
            }
            [pattern @ .., brace, sign] if sign.is("=") && brace.is("}") => {
                let names = pattern
                    .rsplit(|it| it.is("{") || it.is("}"))
                    .next()
                    .unwrap_or_default();
                for name in names
                    .split(|it| it.is(","))
                    .filter_map(|entry| entry.first())
                {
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

/// The keys of a chain such as `["a"].get("b", {})` or `?.a.b`.
fn keys<'t, 'a>(
    language: Language,
    mut rest: &'t [Token<'a>],
) -> impl Iterator<Item = &'t Token<'a>> {
    std::iter::from_fn(move || {
        rest = after(rest, &["?"]).unwrap_or(rest);
        let (key, length) = match rest {
            [open, key, close, ..] if open.is("[") && key.kind == Kind::String && close.is("]") => {
                (key, 3)
            }
            [dot, get, call @ ..] if dot.is(".") && get.is("get") => {
                let arguments = enclosed(call);
                (
                    arguments.first().filter(|key| key.kind == Kind::String)?,
                    arguments.len() + 4,
                )
            }
            [dot, key, next @ ..]
                if language == Language::JavaScript
                    && dot.is(".")
                    && after(next, &["("]).is_none() =>
            {
                (key, 2)
            }
            _ => return None,
        };
        rest = rest.get(length..).unwrap_or_default();
        Some(key)
    })
}
