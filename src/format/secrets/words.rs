//! The words that announce a secret.
//!
//! They are kept with the other human words, in a data file of `language`.
//! No code comes from there.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

const DATA: &str = include_str!("../../language/secrets.txt");

/// Last parts of names that mostly hold no secret.
const VAGUE_NAMES: &[&str] = &["key", "pat", "pass", "pw", "auth", "basic", "cookie"];

pub struct Words {
    password: Vec<&'static str>,
    key: Vec<&'static str>,
    /// The last two bytes of every name, which rule out most other words at once.
    endings: FxHashSet<[u8; 2]>,
    pub login: Vec<&'static str>,
    pub link: Vec<&'static str>,
    pub backlink: Vec<&'static str>,
    pub placeholder: Vec<&'static str>,
    pub stock: Vec<&'static str>,
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let password = list("password:");
    let key = list("key:");
    let names = password.iter().chain(&key).chain(VAGUE_NAMES);
    Words {
        endings: names.map(|name| ending(name)).collect(),
        password,
        key,
        login: list("login:"),
        link: list("link:"),
        backlink: list("backlink:"),
        placeholder: list("placeholder:"),
        stock: list("stock:"),
    }
});

fn ending(word: &str) -> [u8; 2] {
    word.as_bytes().last_chunk().copied().unwrap_or_default()
}

fn list(label: &str) -> Vec<&'static str> {
    let rows = DATA.lines().filter_map(|row| row.strip_prefix(label));
    rows.flat_map(str::split_whitespace).collect()
}

/// What a name says of the value under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announced {
    /// Chosen by a person, so it may look like a word.
    Password,
    /// Made by a machine.
    Key,
    /// A name such as `key` or `auth`, which mostly holds no secret.
    Perhaps,
}

pub fn announced_by(name: &str) -> Option<Announced> {
    if let [.., before, last] = *name.as_bytes()
        && name.is_ascii()
        && [before, last].iter().all(u8::is_ascii_alphanumeric)
        && !WORDS
            .endings
            .contains(&[before, last].map(|it| it.to_ascii_lowercase()))
    {
        return None;
    }
    let mut name = name.to_lowercase();
    let by_last_part = match name.rsplit(['-', '_', '.']).next() {
        Some("pass" | "pw") if name.contains(['-', '_', '.']) => Some(Announced::Password),
        Some(last) if VAGUE_NAMES.contains(&last) => Some(Announced::Perhaps),
        _ => None,
    };
    name.retain(|c| c != '-' && c != '_');
    // Other scripts join a word to its particles, or to the whole clause.
    let is_joined = !name.starts_with(is_latin);
    let mut pairs = name.as_bytes().array_windows();
    if !pairs.any(|pair| WORDS.endings.contains(pair)) {
        return by_last_part;
    }
    let holds = |word: &&str| name.ends_with(word) || (is_joined && name.contains(word));
    if WORDS.password.iter().any(holds) {
        Some(Announced::Password)
    } else if WORDS.key.iter().any(holds) {
        Some(Announced::Key)
    } else {
        by_last_part
    }
}

/// Whether the word is on the list or, in a script without spaces, ends with one that is.
pub fn is_among(list: &[&str], word: &str) -> bool {
    if word.is_ascii() {
        return list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    }
    let word = word.to_lowercase();
    let is_joined = !word.starts_with(is_latin);
    list.iter()
        .any(|listed| word == *listed || (is_joined && word.ends_with(listed)))
}

/// Whether a character is ASCII or one of the accented Latin letters.
pub fn is_latin(c: char) -> bool {
    c.is_ascii() || (c.is_alphabetic() && matches!(c, 'À'..='ɏ' | 'Ḁ'..='ỿ'))
}
