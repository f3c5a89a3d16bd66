use std::sync::LazyLock;

use super::Phrases;
use crate::language::fold::folded;

topic! {
    /// What a hook's message says of the action that the hook was asked about.
    pub enum Message in "message.txt" {
        /// The action goes ahead, or the script itself failed.
        Lenient,
        /// The action was stopped.
        Refuses,
        /// Claude is told not to.
        Forbids,
    }
}

impl Message {
    /// The first list that has a phrase in the text. A phrase may start inside a word, since a
    /// script's source joins it to colour codes and escapes: `\nBLOCKED`.
    pub fn of(text: &str) -> Option<Self> {
        static LISTS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
            let fold = |list: &Message| list.phrases().iter().map(|it| spaced(it)).collect();
            Message::ALL.iter().map(fold).collect()
        });
        let text = spaced(text);

        let position = LISTS
            .iter()
            .position(|list| list.iter().any(|it| holds(&text, it)))?;
        Some(Self::ALL[position])
    }
}

fn holds(text: &str, phrase: &str) -> bool {
    if let Some(start) = phrase.strip_suffix('*') {
        return text.contains(start);
    }
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let mut rests = text.split(phrase).skip(1);
    rests.any(|rest| !(phrase.ends_with(is_letter) && rest.starts_with(is_letter)))
}

fn spaced(text: &str) -> String {
    folded(text).replace('-', " ")
}

#[test]
fn a_message_is_read_through_colour_codes() {
    for (text, expected) in [
        ("$REDBLOCKED: no", Some(Message::Refuses)),
        ("已拒絕", Some(Message::Refuses)),
        ("This would be blocked", Some(Message::Lenient)),
        ("It is read-only", Some(Message::Forbids)),
        ("Nevertheless, do nothing", None),
    ] {
        assert_eq!(Message::of(text), expected, "{text}");
    }
}
