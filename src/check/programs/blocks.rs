//! Which statements of a script run together, told by keywords and indentation.

use super::tokens::LONGEST;
use crate::program::lexer::{Kind, Token};

/// Statements that run together, told by their indentation.
#[derive(Clone, Copy, Default)]
pub struct Block<'a> {
    pub id: usize,
    pub indent: usize,
    pub is_conditional: bool,
    pub is_on_error: bool,
    /// Whether a bare `except:` follows, which catches an exit as well.
    pub is_trapped: bool,
    pub function: &'a str,
}

/// The block of each token. A keyword opens one for the rest of its line, and for the deeper lines
/// after it.
pub fn blocks<'a>(tokens: &[Token<'a>]) -> Vec<Block<'a>> {
    let mut open = vec![Block::default()];
    let mut current = Block::default();
    let block_of = |(index, token): (usize, &Token<'a>)| {
        if let Some(indent) = token.indent {
            open.truncate(open.partition_point(|block| block.indent <= indent).max(1));
            if open.last().is_some_and(|block| block.indent < indent) {
                open.push(Block { indent, ..current });
            }
            current = open.last().copied().unwrap_or_default();
        }
        match token.text {
            _ if token.kind == Kind::String => {}
            "if" | "elif" | "elsif" | "elseif" | "unless" | "else" | "for" | "while" | "case" => {
                current = Block {
                    id: index + 1,
                    is_conditional: true,
                    ..current
                }
            }
            "except" | "catch" | "rescue" => {
                current = Block {
                    id: index + 1,
                    is_conditional: true,
                    is_on_error: true,
                    ..current
                }
            }
            "try" => current.is_trapped |= catches_everything(&tokens[index..]),
            "def" | "function" => {
                let function = tokens.get(index + 1).map_or("", |name| name.text);
                current = Block {
                    id: index + 1,
                    function,
                    is_conditional: !matches!(function, "main" | "("),
                    ..current
                };
            }
            _ => {}
        }
        current
    };
    tokens.iter().enumerate().map(block_of).collect()
}

/// Whether the first handler of the `try` that the tokens start with is a bare `except:` that
/// doesn't raise again.
fn catches_everything(tokens: &[Token]) -> bool {
    let mut handler = tokens.iter().take(LONGEST).skip(1).skip_while(|it| {
        it.indent
            .is_none_or(|indent| Some(indent) > tokens[0].indent)
    });
    let is_bare = handler.next().is_some_and(|it| it.is("except"))
        && handler
            .next()
            .is_some_and(|it| it.is(":") || it.is("BaseException"));
    is_bare
        && handler
            .take_while(|it| it.indent.is_none() || it.indent > tokens[0].indent)
            .all(|it| !it.is("raise") && !it.is("2"))
}
