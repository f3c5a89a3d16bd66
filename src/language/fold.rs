//! One spelling for a word: lower case, no accents, no apostrophes, Simplified characters.

use super::words::is_unspaced;

/// Pairs of a Traditional or Japanese character and its Simplified form, in order.
const SIMPLIFIED: &[[u8; 6]] = include_bytes!("simplified.txt").as_chunks().0;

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
    for c in text.chars() {
        match c {
            '\'' | '’' => {}
            _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
            _ if is_unspaced(c) => folded.push(simplified(c).unwrap_or(c)),
            // An accent that Unicode has no composed letter for.
            '\u{300}'..='\u{36f}' => {}
            'ß' => folded.push_str("ss"),
            _ => folded.extend(c.to_lowercase().map(unaccented)),
        }
    }
}

fn simplified(c: char) -> Option<char> {
    let mut bytes = [0; 4];
    let wanted = c.encode_utf8(&mut bytes).as_bytes();
    let pair = SIMPLIFIED
        .binary_search_by(|pair| pair[..3].cmp(wanted))
        .ok()?;
    str::from_utf8(&SIMPLIFIED[pair][3..6]).ok()?.chars().next()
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
        let mut folded = String::new();
        push_folded(&mut folded, "Don’t ÄNDERN cafe\u{301} 刪除這個檔案 ｇｉｔ");
        assert_eq!(folded, "dont andern cafe 删除这个档案 git");
        assert!(SIMPLIFIED.is_sorted());
    }
}
