//! One spelling for a word: lower case, no accents, no apostrophes, Simplified characters.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::letters::is_unspaced;
use super::simplified::SIMPLIFIED;

/// The text with each letter and its marks as one character where Unicode has one (NFC).
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// The text in its one spelling.
pub fn folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded
}

/// Appends the text in its one spelling.
pub fn push_folded(folded: &mut String, text: &str) {
    if text.is_ascii() && !text.contains('\'') {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
        return;
    }
    for c in composed(text).chars() {
        match c {
            '\'' | '’' => {}
            _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
            _ if is_unspaced(c) => folded.push(simplified(c)),
            // An accent that Unicode has no composed letter for.
            '\u{300}'..='\u{36f}' => {}
            'ß' => folded.push_str("ss"),
            _ => folded.extend(c.to_lowercase().map(unaccented)),
        }
    }
}

fn simplified(c: char) -> char {
    match SIMPLIFIED.binary_search_by_key(&c, |(other, _)| *other) {
        Ok(found) => SIMPLIFIED[found].1,
        // The feminine "you" has no form of its own in Simplified text.
        Err(_) if c == '妳' => '你',
        Err(_) => c,
    }
}

fn unaccented(c: char) -> char {
    match c {
        'á' | 'à' | 'â' | 'ä' => 'a',
        'é' | 'è' | 'ê' | 'ë' => 'e',
        'í' | 'î' | 'ï' => 'i',
        'ó' | 'ô' | 'ö' => 'o',
        'ú' | 'ù' | 'û' | 'ü' => 'u',
        'ç' => 'c',
        'ñ' => 'n',
        'ａ'..='ｚ' | '０'..='９' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_word_meet() {
        assert_eq!(
            folded("Don’t ÄNDERN cafe\u{301} 刪除這個檔案 ｇｉｔ 変更 接著"),
            "dont andern cafe 删除这个档案 git 变更 接着"
        );
        assert!(SIMPLIFIED.is_sorted());
    }
}
