//! Looking ahead in a script's tokens.

use crate::program::lexer::{Kind, Token};

/// How many tokens ahead anything is looked for. The bound keeps odd code from costing quadratic
/// time.
pub const LONGEST: usize = 400;

/// The tokens between the bracket that these start with and its partner.
pub fn enclosed<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let end = tokens.iter().take(LONGEST).position(|token| {
        if token.kind == Kind::Mark {
            depth += i32::from("([{".contains(token.text)) - i32::from(")]}".contains(token.text));
        }
        depth <= 0
    });
    tokens
        .get(1..end.unwrap_or(tokens.len().min(LONGEST)))
        .unwrap_or_default()
}

/// The tokens after these words and marks, if they start with them.
pub fn after<'t, 'a>(tokens: &'t [Token<'a>], start: &[&str]) -> Option<&'t [Token<'a>]> {
    let (head, tail) = tokens.split_at_checked(start.len())?;
    head.iter()
        .zip(start)
        .all(|(token, text)| token.is(text))
        .then_some(tail)
}
