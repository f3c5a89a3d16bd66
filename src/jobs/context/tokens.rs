//! Estimating tokens. Claude's tokenizer is not public, so this goes by the kinds of character.

/// Costs are in sevenths of a token, which makes 3.5 characters of English one token.
const SEVENTHS: usize = 7;

pub fn estimate(text: &str) -> usize {
    let cost = |c: char| match c {
        '\r' => 0,
        _ if c.is_ascii() => 2,
        _ if c.is_alphabetic() && c.len_utf8() == 2 => 3,
        _ => SEVENTHS,
    };
    text.chars().map(cost).sum::<usize>().div_ceil(SEVENTHS)
}

/// `12,345`.
pub fn show(number: usize) -> String {
    if number < 1_000 {
        number.to_string()
    } else {
        format!("{},{:03}", show(number / 1_000), number % 1_000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_character_costs_more_than_a_letter_and_a_line_ending_costs_the_same() {
        assert_eq!(
            [
                estimate("fourteen bytes"),
                estimate("畫一張圖"),
                estimate("")
            ],
            [4, 4, 0]
        );
        assert_eq!(estimate(&"a\r\n".repeat(9)), estimate(&"a\n".repeat(9)));
    }

    #[test]
    fn thousands_are_set_apart() {
        assert_eq!([show(999), show(1_002_030)], ["999", "1,002,030"]);
    }
}
