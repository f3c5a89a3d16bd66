//! How Ruby, PHP and Perl spell what Python and JavaScript spell alike.

use std::borrow::Cow;

use super::code::Stream;
use crate::program::Language;
use crate::program::lexer::{Kind, Token};

/// The commands that print, with or without brackets.
#[rustfmt::skip]
pub const PRINTS: &[(&[&str], Stream)] = &[
    (&["stderr", ".", "puts"], Stream::Err), (&["STDERR", ".", "puts"], Stream::Err),
    (&["stdout", ".", "puts"], Stream::Out), (&["STDOUT", ".", "puts"], Stream::Out),
    (&["puts"], Stream::Out), (&["print"], Stream::Out), (&["say"], Stream::Out),
    (&["echo"], Stream::Out), (&["warn"], Stream::Err), (&["fwrite"], Stream::Elsewhere),
];

/// The modules that neither exit nor reply for a script.
#[rustfmt::skip]
const PLAIN_MODULES: &[&str] = &[
    "json", "JSON", "strict", "warnings", "utf8", "time", "set", "shellwords", "pathname",
];

pub fn is_one(language: Language) -> bool {
    matches!(language, Language::Ruby | Language::Php | Language::Perl)
}

/// The text at the same length, with its hashes written as `{key: value}`.
pub fn with_plain_objects(language: Language, text: &str) -> Cow<'_, str> {
    if !is_one(language) {
        return text.into();
    }
    let text = text.replace("=>", ": ");
    if language == Language::Php {
        return text.replace('[', "{").replace(']', "}").into();
    }
    text.into()
}

/// Whether the tokens start by loading code of the script's own, or by ending with a status that
/// can't be told.
pub fn hands_over(tokens: &[Token]) -> bool {
    let loaders = [
        "require",
        "require_relative",
        "require_once",
        "include",
        "use",
        "load",
    ];
    match tokens {
        [first, ..] if first.is("die") || first.is("exec") => true,
        [first, module, ..] if first.kind == Kind::Word && first.indent.is_some() => {
            loaders.contains(&first.text) && !PLAIN_MODULES.contains(&module.text)
        }
        _ => false,
    }
}
