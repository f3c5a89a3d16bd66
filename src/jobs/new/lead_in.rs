//! Taking off the words with which people lead up to an instruction.

use crate::language::words;

/// What may go before any instruction and adds nothing to it. Of two that start alike, the longer comes first.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "hey claude", "hi claude", "ok claude", "claude,", "hey,", "hi,", "please", "can you", "could you", "would you",
    "i want you to", "i need you to", "i'd like you to", "again,", "again:", "once again", "as i said", "as always",
    "remember that", "remember to", "remember,", "remember:", "don't forget that", "don't forget to", "don't forget,",
    "don't forget:", "for the last time", "for the nth time", "for the third time", "for the tenth time",
    "for the hundredth time", "how many times do i have to tell you", "por favor", "bitte", "peux-tu", "пожалуйста",
    "请你", "請你", "请帮我", "請幫我", "帮我", "幫我", "记住", "記住", "再说一次", "再說一次",
];

/// A habit leads in only with a way of saying after it: "I keep secrets in Vault" is an instruction.
#[rustfmt::skip]
const HABITS: &[&str] = &[
    "i keep having to", "i keep", "we keep", "i always have to", "i always", "i often", "i have to", "i'm tired of",
    "i am tired of", "i'm always", "我每次都要", "每次都要", "我一直", "我总是", "我總是",
];

#[rustfmt::skip]
const SAYINGS: &[&str] = &[
    "telling you", "telling claude", "telling it", "tell you", "tell claude", "reminding you", "reminding claude",
    "remind you", "asking you", "asking claude", "asking it", "asking for", "ask you", "ask claude", "saying", "repeating",
    "pasting in", "pasting", "paste in", "paste", "retyping", "retype", "typing", "explaining", "re-explaining", "explain",
    "重复", "重複", "粘贴", "貼上", "提醒你",
];

/// What joins a way of saying to the thing said.
const JOINTS: &[&str] = &["that", "to"];

/// What a task can do without in a description or a name, though not in the text itself.
#[rustfmt::skip]
const FRAMES: &[&str] = &[
    "to", "our", "my", "the same", "here is", "here's", "you are an", "you are a", "you're an", "you're a", "act as an",
    "act as a", "我们的", "我們的", "请", "請",
];

/// The instruction without the greeting or complaint before it.
pub(super) fn instruction(text: &str) -> &str {
    let complaint = |text| {
        let said = after(after(text, HABITS)?, SAYINGS)?;
        Some(after(said, JOINTS).unwrap_or(said))
    };
    repeatedly(text, |text| {
        after(text, OPENERS).or_else(|| complaint(text))
    })
}

/// The task itself, without what frames it either.
pub(super) fn task(text: &str) -> &str {
    repeatedly(instruction(text), |text| {
        after(text, FRAMES).map(instruction)
    })
}

fn repeatedly<'a>(text: &'a str, strip: impl Fn(&'a str) -> Option<&'a str>) -> &'a str {
    std::iter::successors(Some(text), |text| strip(text))
        .last()
        .unwrap_or(text)
}

/// What follows the first of the phrases that the text starts with, if anything does.
pub(super) fn after<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    phrases.iter().find_map(|phrase| {
        let (start, rest) = text.split_at_checked(phrase.len())?;
        let is_mark = |c: char| c.is_whitespace() || ",:，：".contains(c);
        let ends_word =
            rest.starts_with(is_mark) || phrase.ends_with(|c| is_mark(c) || words::is_unspaced(c));
        let rest = rest.trim_start_matches(is_mark);
        (ends_word && !rest.is_empty() && start.to_lowercase() == *phrase).then_some(rest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_goes_and_an_instruction_that_sounds_like_one_stays() {
        for (text, expected) in [
            ("I keep telling you that we use pnpm", "we use pnpm"),
            ("Hey Claude, could you please lint first", "lint first"),
            ("記住：金額以分為單位", "金額以分為單位"),
        ] {
            assert_eq!(instruction(text), expected);
        }
        for text in [
            "I keep secrets in Vault",
            "Paste the output into Slack",
            "Remember the last tab",
            "to-do lists",
        ] {
            assert_eq!(task(text), text);
        }
    }
}
