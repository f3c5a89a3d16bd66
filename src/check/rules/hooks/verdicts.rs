//! Where a hook's code approves and blocks, and how it tests a command line on the way.

use crate::check::programs::{Code, Language, Pair};
use crate::format::{Span, lines};

/// How many lines a function may have that does no more than give a verdict.
const HELPER_LINES: usize = 12;

/// Signs that code takes a command line apart, or looks for what joins its commands.
#[rustfmt::skip]
const SPLITTING: &[&str] = &[
    "split", "shlex", "IFS", "tr ", "sed ", "awk ", "(^|", "(?:^|", ";&", ";|", "&|", "|&", "&;",
    "'&&'", "\"&&\"", "*&&*", "\\&\\&", "cd ", "cd\\s", "segment",
];

/// What may stand between a pattern's `^` and the program's name.
const PADDING: &[&str] = &["\\s*", "[[:space:]]*", " *", "\\b", "(?:", "("];

/// What tests a variable from its start.
const PREFIX_TESTS: &[&str] = &[".startswith(", ".startsWith(", ".start_with?("];

pub fn approvals(code: &Code) -> Vec<Span> {
    let pairs = code.pairs().filter(|pair| pair.approves());
    pairs
        .chain(either_way(code))
        .map(|it| it.span.clone())
        .chain(passed_on(code, "allow"))
        .collect()
}

/// A decision that is `deny` on a condition, and `allow` otherwise.
pub fn either_way(code: &Code) -> Option<&Pair> {
    code.pairs().find(|pair| {
        let value = code
            .value_of(pair)
            .lines()
            .next()
            .unwrap_or_default()
            .replace('\'', "\"");
        let otherwise = value.split_once("\"deny\"").map(|(_, rest)| rest);
        pair.key == "permissionDecision"
            && otherwise
                .is_some_and(|it| it.contains(": \"allow\"") || it.contains("else \"allow\""))
    })
}

pub fn refusals(code: &Code) -> Vec<Span> {
    let pairs = code.pairs().filter(|pair| pair.blocks()).map(|it| &it.span);
    let exits = code.exits.iter().filter(|exit| exit.status == Some(2));
    let spans = pairs.chain(exits.map(|it| &it.span));
    spans.cloned().chain(passed_on(code, "deny")).collect()
}

/// Where a decision is handed to the function that puts it into the reply.
fn passed_on(code: &Code, decision: &str) -> Vec<Span> {
    let mut pairs = code.pairs();
    let computed = pairs.find(|it| it.key == "permissionDecision" && it.value.is_none());
    let Some(name) = computed.and_then(|pair| helper_around(code, pair.span.start)) else {
        return Vec::new();
    };
    let passes = |rest: &str| {
        rest.trim_start_matches(['(', ' ', '"', '\''])
            .starts_with(decision)
    };
    let calls = code.uses(name).filter(|(_, rest)| passes(rest));
    calls.map(|(start, _)| start..start + name.len()).collect()
}

/// The places at which these pieces of code take effect: their own, or for one in a short function
/// the calls of that.
pub fn sites(code: &Code, spans: &[Span]) -> Vec<usize> {
    let mut found = Vec::new();
    for span in spans {
        match helper_around(code, span.start) {
            Some(name) => {
                let calls = code.uses(name).map(|(start, _)| start);
                found.extend(calls.filter(|start| function_name(code.line_at(*start)).is_none()));
            }
            None => found.push(span.start),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The function that holds this place and no condition before it.
fn helper_around(code: &Code, offset: usize) -> Option<&str> {
    let before = code.bare[..offset].lines().rev().take(HELPER_LINES);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut least = indent(code.line_at(offset));
    for line in before {
        if let Some(name) = function_name(line) {
            let is_inside = code.language == Language::Shell || indent(line) < least;
            return (is_inside && name != "main").then_some(name);
        }
        if !line.trim().is_empty() {
            least = least.min(indent(line));
        }
        if is_condition(line) || line == "}" {
            return None;
        }
    }
    None
}

fn function_name(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let declared = line.strip_prefix("def ").or(line.strip_prefix("function "));
    let (name, rest) = declared.unwrap_or(line).split_once('(')?;
    let is_name = name
        .trim_end()
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_');
    (is_name && !name.is_empty() && (declared.is_some() || rest.starts_with(") {")))
        .then_some(name.trim_end())
}

/// Whether a line starts a branch other than the last resort.
pub fn is_condition(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '}']);
    let keywords = [
        "if ", "if(", "elif ", "else if", "case ", "for ", "while ", "except", "catch", "[ ", "[[ ",
    ];
    let is_arm = line.split_once(')').is_some_and(|(pattern, _)| {
        pattern != "*" && !pattern.is_empty() && !pattern.contains(['(', '}', ':'])
    });
    keywords.iter().any(|word| line.starts_with(word))
        || line.contains(" && ")
        || line.contains(" || ")
        || is_arm
        || function_name(line).is_some()
}

/// The first test that sees only how the event's command line starts, in code that never looks for
/// further commands in it.
pub fn test_of_start(code: &Code) -> Option<Span> {
    let (field, read) = code
        .fields
        .iter()
        .find(|(it, _)| it == "tool_input.command")?;
    if SPLITTING.iter().any(|mark| code.text.contains(mark))
        || (code.delegates && !code.imports.is_empty())
    {
        return None;
    }
    let anchored = || {
        code.text.match_indices('^').find_map(|(start, _)| {
            let is_comment = code.line_at(start).trim().is_empty();
            let opens = code.text[..start].ends_with(['"', '\'', '/', ' ']);
            (opens && !is_comment && names_program(&code.text[start + 1..]))
                .then_some(start..start + 1)
        })
    };
    let by_prefix = || {
        let found = code.comparisons(field, read)?;
        let is_prefix = |(literal, span): &&(&str, Span)| {
            let rest = &code.bare[span.end..];
            let line = code.line_at(span.start);
            let is_glob = line.contains('*') || line.trim_end().ends_with(" in");
            names_program(literal)
                && (PREFIX_TESTS
                    .iter()
                    .any(|it| rest.lines().take(1).any(|line| line.contains(it)))
                    || is_glob)
        };
        found
            .tests
            .iter()
            .find(is_prefix)
            .map(|(_, span)| span.clone())
    };
    let in_place = || {
        let rest = &code.bare[read.end..lines::next_line_start(&code.text, read.end).max(read.end)];
        let (start, test) = PREFIX_TESTS
            .iter()
            .find_map(|it| Some((rest.find(it)?, it)))?;
        let literal = rest[start + test.len()..].trim_start_matches(['(', '"', '\'']);
        names_program(literal).then(|| read.clone())
    };
    let by_match = || {
        let (variable, _) = code.holder(read)?;
        let (start, call) = code.bare.match_indices("re.match(").next()?;
        let rest = &code.bare[start + call.len()..lines::next_line_start(&code.text, start)];
        let pattern = rest
            .trim_start_matches([' ', 'r'])
            .strip_prefix(['"', '\''])?;
        (names_program(pattern) && rest.contains(variable)).then_some(start..start + call.len())
    };
    anchored()
        .or_else(by_prefix)
        .or_else(in_place)
        .or_else(by_match)
}

fn names_program(mut pattern: &str) -> bool {
    while let Some(rest) = PADDING.iter().find_map(|it| pattern.strip_prefix(it)) {
        pattern = rest;
    }
    pattern.bytes().take_while(u8::is_ascii_lowercase).count() >= 2
}
