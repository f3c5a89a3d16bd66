//! The name of a generated thing: safe as a file name and as a slash command.

use std::fmt;
use std::str::FromStr;

use heck::ToKebabCase;
use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 64;

/// Lower-case ASCII letters and digits, joined by single hyphens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "{given:?} can't be a name: use up to {MAX_LENGTH} lower-case letters, digits and \
     single hyphens, such as `{}`",
    Name::from_words(given).as_ref().map_or("release-notes", Name::as_str)
)]
pub struct InvalidName {
    given: String,
}

impl Name {
    /// The nearest valid name, if the text has any ASCII letter or digit.
    pub fn from_words(text: &str) -> Option<Self> {
        let mut name = text.replace(|c: char| !c.is_ascii(), " ").to_kebab_case();
        name.truncate(MAX_LENGTH);
        name.trim_end_matches('-').parse().ok()
    }

    /// `first-second`, with anything that a name can't hold left out.
    pub fn joined(first: &str, second: &str) -> Self {
        Self::from_words(&format!("{first} {second}")).unwrap_or_else(|| Self("unnamed".to_owned()))
    }

    /// `name-2`, with the name cut short if the number needs the room.
    pub fn numbered(name: &str, number: usize) -> Self {
        let number = number.to_string();
        Self::joined(
            &name[..name.floor_char_boundary(MAX_LENGTH - 1 - number.len())],
            &number,
        )
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = InvalidName;

    fn try_from(given: String) -> Result<Self, InvalidName> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        };
        if given.len() <= MAX_LENGTH && given.split('-').all(is_word) {
            Ok(Self(given))
        } else {
            Err(InvalidName { given })
        }
    }
}

impl FromStr for Name {
    type Err = InvalidName;

    fn from_str(given: &str) -> Result<Self, InvalidName> {
        given.to_owned().try_into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_name_is_refused_with_its_corrected_spelling() {
        for (given, offered) in [
            ("My Skill", "my-skill"),
            ("../../etc", "etc"),
            ("a--b", "a-b"),
            ("畫圖", "release-notes"),
        ] {
            assert!(
                given
                    .parse::<Name>()
                    .unwrap_err()
                    .to_string()
                    .ends_with(&format!("`{offered}`")),
                "{given}"
            );
        }
    }
}
