//! A text that a policy looks for: in a file, a commit message or a command.

use std::fmt;

use super::PolicyError;
use super::finder::Within;

/// Its `Display` is its spelling in a policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text<'a> {
    /// `console.log`, which is not found inside a longer word. `text:` may stand before it.
    Literal(&'a str),
    /// `regex:^[A-Z]+-\d+`, in JavaScript's syntax, like a hook's matcher.
    Regex(&'a str),
    /// `import:lodash`: an import of the module or of a part of it, in any common language.
    Import(&'a str),
    /// `class:secrets`.
    Class(Class),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Secrets,
    Emoji,
    /// A first line such as `fix(auth): handle expiry`.
    ConventionalCommit,
    /// A trailer or a line that credits Claude.
    Attribution,
}

impl Class {
    pub const ALL: [Self; 4] = [
        Self::Secrets,
        Self::Emoji,
        Self::ConventionalCommit,
        Self::Attribution,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Secrets => "secrets",
            Self::Emoji => "emoji",
            Self::ConventionalCommit => "conventional-commit",
            Self::Attribution => "attribution",
        }
    }
}

impl<'a> Text<'a> {
    pub fn parse(typed: &'a str) -> Result<Self, PolicyError> {
        Ok(match typed.split_once(':') {
            Some((_, "")) | None => Self::Literal(typed),
            Some(("text", text)) => Self::Literal(text),
            Some(("regex", source)) => Self::Regex(source),
            Some(("import", module)) => Self::Import(module),
            Some(("class", name)) => {
                let class = Class::ALL.into_iter().find(|class| class.name() == name);
                Self::Class(class.ok_or_else(|| PolicyError::Class(name.to_owned()))?)
            }
            Some(_) => Self::Literal(typed),
        })
    }

    pub fn validate(typed: &str) -> Result<(), PolicyError> {
        Text::parse(typed)?.find("", Within::Code).map(drop)
    }

    /// As it stands in a sentence.
    pub fn in_words(self) -> String {
        match self {
            Self::Literal(text) => format!("`{text}`"),
            Self::Regex(source) => format!("text that matches `{source}`"),
            Self::Import(module) => format!("an import of `{module}`"),
            Self::Class(Class::Secrets) => "a secret".to_owned(),
            Self::Class(Class::Emoji) => "an emoji".to_owned(),
            Self::Class(Class::ConventionalCommit) => {
                "a Conventional Commits subject such as `fix(scope): summary`".to_owned()
            }
            Self::Class(Class::Attribution) => "a line that credits Claude".to_owned(),
        }
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Literal(text) if Text::parse(text) == Ok(*self) => f.write_str(text),
            Self::Literal(text) => write!(f, "text:{text}"),
            Self::Regex(source) => write!(f, "regex:{source}"),
            Self::Import(module) => write!(f, "import:{module}"),
            Self::Class(class) => write!(f, "class:{}", class.name()),
        }
    }
}
