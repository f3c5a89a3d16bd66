//! The markup of the annotated corpus, which tests/corpus/roles/README.md describes.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use claudegen::internals::roles::Role;

/// The letter of each of [`Role::ALL`].
const LETTERS: &str = "FZJTOPWGSKNDUIXAR";

/// A text without its markup, and what the markup said.
#[derive(Default)]
pub struct Annotated {
    pub text: String,
    /// Where each stretch starts.
    pub stretches: Vec<(usize, Role)>,
    pub code: Vec<Range<usize>>,
    pub values: Vec<Range<usize>>,
}

pub fn letter(role: Role) -> char {
    char::from(LETTERS.as_bytes()[role as usize])
}

pub fn parse(marked: &str) -> Result<Annotated> {
    let mut annotated = Annotated::default();
    let mut code_start = None;
    let mut value_start = None;
    let mut rest = marked;
    while let Some(sign) = rest.chars().next() {
        let at = annotated.text.len();
        if let Some(role) = role_at_start(rest) {
            annotated.stretches.push((at, role));
            rest = &rest["{S}".len()..];
            continue;
        }
        match sign {
            '«' => code_start = Some(at),
            '‹' => value_start = Some(at),
            '»' => annotated
                .code
                .push(code_start.take().context("a » has no «")?..at),
            '›' => annotated
                .values
                .push(value_start.take().context("a › has no ‹")?..at),
            _ => annotated.text.push(sign),
        }
        rest = &rest[sign.len_utf8()..];
    }
    ensure!(role_at_start(marked).is_some(), "it starts with no role");
    Ok(annotated)
}

fn role_at_start(text: &str) -> Option<Role> {
    let [b'{', letter, b'}', ..] = text.as_bytes() else {
        return None;
    };
    Some(Role::ALL[LETTERS.find(char::from(*letter))?])
}
