//! Which language to write in.

use serde::{Deserialize, Serialize};

use crate::language::fold::folded;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TellTale;
use crate::language::words::{is_hangul, is_unspaced, words};

/// A Chinese character says about this much less than an English word.
const SIGNS_A_WORD: usize = 2;
/// A text is in a script from this share of its words on. The rest is commands and names.
const SCRIPT_SHARE: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tongue {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans")]
    SimplifiedChinese,
    #[serde(rename = "zh-Hant")]
    TraditionalChinese,
    #[serde(rename = "ja")]
    Japanese,
    #[serde(rename = "ko")]
    Korean,
    #[serde(rename = "es")]
    Spanish,
    #[serde(rename = "pt")]
    Portuguese,
    #[serde(rename = "fr")]
    French,
    #[serde(rename = "de")]
    German,
    #[serde(rename = "ru")]
    Russian,
}

impl Tongue {
    pub const ALL: [Self; 10] = [
        Self::English,
        Self::SimplifiedChinese,
        Self::TraditionalChinese,
        Self::Japanese,
        Self::Korean,
        Self::Spanish,
        Self::Portuguese,
        Self::French,
        Self::German,
        Self::Russian,
    ];

    /// The language of a text. One that we have no lines in counts as English.
    pub fn of(text: &str) -> Self {
        let count = |is_in_script: fn(char) -> bool| text.matches(is_in_script).count();
        let latin = words(text).filter(|word| word.text.is_ascii()).count();
        let is_main = |signs: usize| signs > 0 && signs * SCRIPT_SHARE >= latin * SIGNS_A_WORD;
        if is_main(count(is_hangul)) {
            return Self::Korean;
        }
        if is_main(count(is_unspaced)) {
            return Self::of_unspaced(text);
        }
        let mut votes = [0; TellTale::ALL.len()];
        for (_, list) in TellTale::find_any(text) {
            votes[list.number()] += 1;
        }
        // The first of equals wins, which is English.
        let best = TellTale::ALL
            .iter()
            .rev()
            .max_by_key(|it| votes[it.number()]);
        match best {
            Some(TellTale::Spanish) => Self::Spanish,
            Some(TellTale::Portuguese) => Self::Portuguese,
            Some(TellTale::French) => Self::French,
            Some(TellTale::German) => Self::German,
            Some(TellTale::Russian) => Self::Russian,
            Some(TellTale::English) | None => Self::English,
        }
    }

    fn of_unspaced(text: &str) -> Self {
        let signs: String = text.matches(is_unspaced).collect();
        if signs.contains(|c| ('\u{3041}'..='\u{30fa}').contains(&c)) {
            Self::Japanese
        } else if folded(&signs) == signs {
            Self::SimplifiedChinese
        } else {
            Self::TraditionalChinese
        }
    }

    /// What marks its rows in our files.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::SimplifiedChinese => "zh-Hans",
            Self::TraditionalChinese => "zh-Hant",
            Self::Japanese => "ja",
            Self::Korean => "ko",
            Self::Spanish => "es",
            Self::Portuguese => "pt",
            Self::French => "fr",
            Self::German => "de",
            Self::Russian => "ru",
        }
    }

    /// Whether it is written without spaces, and with wide punctuation.
    pub fn is_unspaced(self) -> bool {
        matches!(
            self,
            Self::SimplifiedChinese | Self::TraditionalChinese | Self::Japanese
        )
    }

    pub fn full_stop(self) -> char {
        if self.is_unspaced() { '。' } else { '.' }
    }

    pub fn comma(self) -> char {
        match self {
            Self::Japanese => '、',
            _ if self.is_unspaced() => '，',
            _ => ',',
        }
    }

    pub fn colon(self) -> char {
        if self.is_unspaced() { '：' } else { ':' }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_quotations_do_not_change_the_language() {
        for (text, tongue) in [
            ("run make test, no emoji", Tongue::English),
            ("make lint", Tongue::English),
            (
                "先跑 npm run test:ci 再 git push",
                Tongue::SimplifiedChinese,
            ),
            ("改完記得跑 pytest -q", Tongue::TraditionalChinese),
            ("最後に flutter analyze を実行する", Tongue::Japanese),
            ("커밋 전에 npm test 실행", Tongue::Korean),
            ("no modificar nunca las facturas", Tongue::Spanish),
            ("die Tests nicht ändern", Tongue::German),
            (
                "when I say 收工 run the tests and then commit all of it",
                Tongue::English,
            ),
        ] {
            assert_eq!(Tongue::of(text), tongue, "{text}");
        }
    }
}
