//! What part a character plays in a word.

use unicode_normalization::char::is_combining_mark;

/// Whether the character is Han or kana, which are written without spaces.
#[inline]
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && matches!(c,
        '\u{3041}'..='\u{3096}'
        | '\u{309d}'..='\u{30fa}'
        | '\u{30fc}'
        | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{20000}'..='\u{2ffff}')
}

/// Whether the character is a Korean syllable, or starts a decomposed one.
pub fn is_hangul(c: char) -> bool {
    matches!(c, '\u{ac00}'..='\u{d7a3}' | '\u{1100}'..='\u{115f}')
}

/// Whether a phrase may start or end at the character. Korean has spaces, but joins its endings
/// to every word.
pub fn is_sign(c: char) -> bool {
    is_unspaced(c) || is_hangul(c)
}

/// Whether the character belongs to the one before it: an accent, a vowel sign or a tone mark of
/// any script, or the rest of a decomposed Korean syllable.
pub fn is_mark(c: char) -> bool {
    !c.is_ascii() && (is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11ff}'))
}

/// Whether the character is a comma or a colon, of any width.
pub fn is_pause(c: char) -> bool {
    matches!(c, ',' | ':' | '，' | '：' | '、')
}

/// Whether a folded letter is written in one of the known languages that have an alphabet.
pub fn is_familiar(letter: char) -> bool {
    letter.is_ascii() || matches!(letter, 'œ' | 'µ' | 'ㄱ'..='ㅣ' | '々')
}

/// Where the first letter or digit stands, from an offset on.
#[inline(always)]
pub fn word_start(text: &str, from: usize) -> Option<usize> {
    let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    let bytes = text.as_bytes();
    let start = from + bytes[from..].iter().position(|byte| !is_gap(byte))?;
    if bytes[start].is_ascii() {
        return Some(start);
    }
    Some(start + text[start..].find(char::is_alphanumeric)?)
}

/// The length in bytes of the first character and its marks.
pub fn first_letter_length(text: &str) -> usize {
    let next = text.char_indices().skip(1).find(|(_, c)| !is_mark(*c));
    next.map_or(text.len(), |(start, _)| start)
}
