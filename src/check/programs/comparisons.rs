//! Following a field of the event to the literals that it is compared with.

use super::{Code, Language};
use crate::format::{Span, lines};

/// What may follow a variable that is tested from its start against a literal.
const SHELL_TESTS: &[&str] = &[" == ", " = ", " != ", " =~ ^", " in"];
#[rustfmt::skip]
const OTHER_TESTS: &[&str] = &[
    " === ", " == ", " !== ", " != ", ".startswith(", ".startsWith(", " in ", " not in ",
];
const TRIMS: &[&str] = &[".strip()", ".lstrip()", ".trim()", ".strip"];
/// What closes the look-up of a key.
const KEY_ENDINGS: &[&str] = &["]", ")", ", \"\")", ", '')"];

/// Signs that an assignment does more than copy the field.
#[rustfmt::skip]
const CONVERSIONS: &[&str] = &[
    "rel", "name(", "basename", ".name", "replace", "sed ", "trimstr", "sub(", "split", "ower",
    "case", "| tr",
];

pub struct Comparisons<'a> {
    /// The variable that holds the field, or the field's own name.
    pub variable: &'a str,
    /// What the variable is assigned. `None` if the field is tested where it is read.
    pub assignment: Option<&'a str>,
    /// Each literal, and where the variable stands in its test.
    pub tests: Vec<(&'a str, Span)>,
}

impl Code {
    /// The tests on the field that is read at `read`.
    pub fn comparisons<'a>(&'a self, field: &'a str, read: &Span) -> Option<Comparisons<'a>> {
        if let Some(literal) = test_in_place(self, read) {
            return Some(Comparisons {
                variable: field.rsplit('.').next()?,
                assignment: None,
                tests: vec![(literal, read.clone())],
            });
        }
        let (variable, assignment) = self.holder(read)?;
        Some(Comparisons {
            variable,
            assignment: Some(assignment),
            tests: tests_of(self, variable),
        })
    }

    /// The variable that is assigned the field as it is, and nothing else; and that assignment.
    pub fn holder(&self, read: &Span) -> Option<(&str, &str)> {
        let (left, value) = self.line_at(read.start).split_once('=')?;
        let is_name =
            |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if left.trim_end().ends_with('}') {
            let name = self.bare.get(read.clone()).filter(is_name)?;
            return left.contains(name).then_some((name, value));
        }
        let variable = left.split_whitespace().next_back().filter(is_name)?;
        let is_assigned =
            |rest: &str| rest.trim_start().starts_with('=') && !rest.trim_start().starts_with("==");
        let assignments = self
            .uses(variable)
            .filter(|(start, rest)| is_assigned(rest) && !self.bare[..*start].ends_with('$'))
            .count();
        let value = value.split(';').next()?;
        (assignments == 1 && !CONVERSIONS.iter().any(|mark| value.contains(mark)))
            .then_some((variable, value))
    }

    /// The line around an offset, without its comments.
    pub fn line_at(&self, offset: usize) -> &str {
        let line =
            lines::line_start(&self.text, offset)..lines::next_line_start(&self.text, offset);
        self.bare.get(line).unwrap_or_default()
    }
}

/// The literal that a value is tested against from its start, given the text that follows the
/// value.
fn tested_against(language: Language, rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['"', '}']);
    let rest = TRIMS
        .iter()
        .find_map(|it| rest.strip_prefix(it))
        .unwrap_or(rest);
    let is_shell = language == Language::Shell;
    let operators = if is_shell { SHELL_TESTS } else { OTHER_TESTS };
    let operand = match operators.iter().find_map(|test| rest.strip_prefix(test)) {
        Some(operand) => operand.trim_start(),
        None if is_shell => return anchored_grep(rest),
        None => return None,
    };
    let operand = operand.trim_start_matches(|c| c == '(' || (!is_shell && "[{".contains(c)));
    let literal = operand
        .trim_start_matches(['"', '\''])
        .split(ends_literal)
        .next()?;
    ((is_shell || operand.starts_with(['"', '\''])) && !["", "null", "None"].contains(&literal))
        .then_some(literal)
}

/// The `secrets/` of `| grep -q '^secrets/'`.
fn anchored_grep(rest: &str) -> Option<&str> {
    let pattern = rest
        .strip_prefix(" | grep ")?
        .split(' ')
        .find(|word| !word.starts_with('-'))?;
    let anchored = pattern
        .trim_start_matches(['"', '\''])
        .strip_prefix('^')
        .filter(|it| !it.contains('|'))?;
    anchored.trim_start_matches('\\').split(ends_literal).next()
}

fn ends_literal(c: char) -> bool {
    c.is_whitespace() || "\"')|;".contains(c)
}

fn tests_of<'a>(code: &'a Code, variable: &'a str) -> Vec<(&'a str, Span)> {
    let is_read =
        |start: usize| code.language != Language::Shell || code.bare[..start].ends_with(['$', '{']);
    let test = |(start, rest)| {
        Some((
            tested_against(code.language, rest)?,
            start..start + variable.len(),
        ))
    };
    code.uses(variable)
        .filter(|(start, _)| is_read(*start))
        .filter_map(test)
        .collect()
}

/// A test of the field right where it is read, as in `event["tool_name"] == "bash"`.
fn test_in_place<'a>(code: &'a Code, read: &Span) -> Option<&'a str> {
    let rest = code.bare.get(read.end..)?;
    let is_key = code.bare[read.clone()].ends_with(['"', '\'']);
    let rest = if code.language == Language::Shell {
        let after_substitution = rest.trim_start_matches('\'').strip_prefix(')');
        after_substitution.or_else(|| rest.starts_with(" == \"").then_some(rest))?
    } else if is_key {
        KEY_ENDINGS
            .iter()
            .find_map(|ending| rest.strip_prefix(ending))?
    } else {
        rest
    };
    tested_against(code.language, rest)
}
