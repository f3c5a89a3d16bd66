//! Making other people's text safe and short enough for a terminal.

use std::borrow::Cow;

use super::lines;

/// Spells out the characters that would move the cursor, recolour the screen or reorder the line.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_active(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// The text on one clean line of at most `columns`, ending in `…` if it was cut.
pub fn excerpt(text: &str, columns: usize) -> String {
    let line = clean(&lines::flatten(text)).into_owned();
    if width(&line) <= columns {
        return line;
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += width(c.encode_utf8(&mut [0; 4]));
        used < columns
    };
    line.chars().take_while(fits).chain(['…']).collect()
}

/// The columns that the text takes up.
pub fn width(text: &str) -> usize {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.len();
    }
    textwrap::core::display_width(text)
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A command line that a POSIX shell reads back as exactly these words.
pub fn command_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: &str| {
        let is_bare = |c: char| c.is_ascii_alphanumeric() || "-_./:=@,+".contains(c);
        if !word.is_empty() && word.chars().all(is_bare) {
            word.to_owned()
        } else if word.contains('\'') && !word.contains(['"', '$', '`', '\\', '!']) {
            format!("\"{word}\"")
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words
        .into_iter()
        .map(|word| quote(word.as_ref()))
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn escapes_are_spelt_out_and_wide_text_is_cut_by_columns() {
        assert_eq!(clean("a\x1b[2Jb\n"), "a\\u{1b}[2Jb\n");
        assert_eq!(excerpt("畫一張\n圖表", 6), "畫一…");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_command_line_splits_back_into_its_words(
            words in prop::collection::vec("[a'\"$`\\\\ *#\n畫]{0,6}", 1..4),
        ) {
            prop_assert_eq!(shlex::split(&command_line(&words)), Some(words));
        }
    }
}
