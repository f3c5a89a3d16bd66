//! Telling a credential from a placeholder, a stock example or a name in a program.

use super::runs;
use super::words::WORDS;

/// Names whose digits are no sign of a secret.
#[rustfmt::skip]
const TECHNICAL: &[&str] = &[
    "oauth2", "oauth1", "auth0", "base64", "base32", "base58", "sha256", "sha512", "sha384", "sha1",
    "sha-256", "sha-512", "sha-1", "md5", "utf8", "utf-8", "utf16", "argon2", "pbkdf2", "aes256",
    "aes-256", "hs256", "rs256", "es256", "ed25519", "x509", "k8s", "i18n", "1password", "2fa",
    "uint8", "int32", "int64", "uint256", "bytes32", "erc20", "erc721", "boto3", "ec2", "e2e",
];
/// How a reference to a variable, a file or a template's slot begins.
const REFERENCE_STARTS: [char; 9] = ['%', '<', '{', '[', '(', '/', '.', '~', '-'];
const REFERENCE_MARKS: &[&str] = &["${", "$(", "{{", "...", "…", "***", "env.", "env:", "://"];

/// Whether the value only stands for a secret, as `$TOKEN`, `<password>` and `YOUR_KEY` do.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.len() == 1 || name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    });
    let is_constant = value.contains('_') && !value.contains(char::is_lowercase) && is_wordy(value);
    is_variable
        || is_constant
        || value.starts_with(REFERENCE_STARTS)
        || REFERENCE_MARKS.iter().any(|mark| value.contains(mark))
        || !value.contains(char::is_alphanumeric)
        || asks_to_be_replaced(value)
}

pub fn asks_to_be_replaced(value: &str) -> bool {
    let lower = value.to_lowercase();
    // A long random key holds any three letters now and then.
    let is_chance = |word: &str| word.len() <= 4 && value.len() >= 32 && digit_changes(value) >= 8;
    lower.contains("xxxxx")
        || (WORDS.placeholder.iter()).any(|word| lower.contains(word) && !is_chance(word))
}

/// Whether the value is stock words and counting digits alone, as `postgres` and `testPass123` are.
pub fn is_stock(value: &str) -> bool {
    let mut numbers = runs(value, |c| c.is_ascii_digit());
    let mut words = runs(value, char::is_alphabetic);
    numbers.all(|span| "01234567890".contains(&value[span]))
        && words.all(|span| is_stock_compound(&value[span].to_lowercase()))
}

fn is_stock_compound(letters: &str) -> bool {
    // Whether the letters up to each offset are a row of stock words.
    let mut is_reached = vec![false; letters.len() + 1];
    is_reached[0] = true;
    for (start, _) in letters.char_indices() {
        for word in &WORDS.stock {
            if is_reached[start] && letters[start..].starts_with(word) {
                is_reached[start + word.len()] = true;
            }
        }
    }
    is_reached[letters.len()]
}

/// Whether the value has both letters and digits, apart from the digits of a name like `oauth2`.
pub fn is_mixed(value: &str) -> bool {
    let mut rest = value.to_lowercase();
    for name in TECHNICAL {
        rest = rest.replace(name, "");
    }
    rest.contains(|c: char| c.is_ascii_digit())
        && !is_dated(value)
        && rest.contains(char::is_alphabetic)
}

/// Whether the value ends with a date, as the name of a release does: `files-2025-04-14`.
fn is_dated(value: &str) -> bool {
    let is_number = |part: &str| part.chars().all(|c| c.is_ascii_digit());
    let numbers = value.rsplit('-').take(3).filter(|part| is_number(part));
    numbers.map(str::len).eq([2, 2, 4])
}

/// Whether the value reads as words and numbers, rather than as random characters.
fn is_wordy(value: &str) -> bool {
    let parts = parts(value);
    let in_words: usize = (parts.iter())
        .filter(|part| is_word(part))
        .map(|part| part.len())
        .sum();
    let all: usize = parts.iter().map(|part| part.len()).sum();
    in_words * 10 >= all * 7
}

fn is_word(part: &str) -> bool {
    let vowels = part.matches(|c| "aeiouyAEIOUY".contains(c)).count();
    (3..=16).contains(&part.len()) && vowels * 7 >= part.len()
}

/// Whether the value looks made by a machine, and is at least this long.
pub fn is_random(value: &str, shortest: usize) -> bool {
    let has_both_cases = value.contains(char::is_lowercase) && value.contains(char::is_uppercase);
    value.len() >= shortest && (is_mixed(value) || has_both_cases) && !is_wordy(value)
}

/// Whether the value is written as programs write names: `s3Client`, `user2_hash`, `config.v2`.
pub fn is_identifier(value: &str) -> bool {
    let is_name_character = |c: char| c.is_ascii_alphanumeric() || "_.-/".contains(c);
    let parts = parts(value);
    let words = parts
        .iter()
        .filter(|part| part.starts_with(char::is_alphabetic));
    value.starts_with(char::is_lowercase)
        && value.chars().all(is_name_character)
        && words.count() >= 2
        && digit_changes(value) <= 2
        && is_wordy(value)
}

/// Whether one of the value's parts is a word that programs use for such things.
pub fn has_stock_word(value: &str) -> bool {
    let is_listed = |part: &&str| WORDS.stock.contains(&part.to_lowercase().as_str());
    parts(value).iter().any(is_listed)
}

/// How often a digit follows something else, or something else a digit.
pub fn digit_changes(value: &str) -> usize {
    let pairs = value.as_bytes().windows(2);
    pairs
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
}

/// The words and numbers of a value: `oauth2Client` has `oauth`, `2` and `Client`.
fn parts(value: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for run in value.split(|c: char| !c.is_ascii_alphanumeric()) {
        let mut start = 0;
        for (index, pair) in run.as_bytes().windows(2).enumerate() {
            let is_hump = pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
            if is_hump || pair[0].is_ascii_digit() != pair[1].is_ascii_digit() {
                parts.push(&run[start..=index]);
                start = index + 1;
            }
        }
        parts.push(&run[start..]);
    }
    parts
}
