//! Orders about every reply or every session: the language to answer in, and starting with a plan.
//!
//! An order counts only if each of its words is a known one. Any other word may narrow it, as in
//! "reply to customers in French".

use heck::ToTitleCase;

use super::clauses::{clauses, sentences};
use super::negation::has_negation;
use super::phrases::{Phrases, PreferenceWord as Word, Tongue};

const QUOTES: [char; 5] = ['"', '`', '“', '「', '>'];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Preferences {
    /// The English name of the language for replies.
    pub language: Option<String>,
    pub starts_in_plan_mode: bool,
    /// Whether an order names the speaker, as "answer me" does.
    pub is_personal: bool,
}

impl Preferences {
    pub fn of(text: &str) -> Self {
        let mut found = Self::default();
        let mut tongues = Vec::new();
        let mut is_for_replies = false;
        for order in sentences(text).flat_map(|span| orders(&text[span])) {
            let named: Vec<_> = Tongue::find_any(order).map(|(_, it)| it).collect();
            let sets_language = !named.is_empty() && Word::Reply.is_in(order);
            let sets_mode = Word::PlanMode.is_in(order) && Word::Start.is_in(order);
            is_for_replies |= sets_language;
            found.starts_in_plan_mode |= sets_mode;
            found.is_personal |= (sets_language || sets_mode) && Word::Speaker.is_in(order);
            tongues.extend(named);
        }
        tongues.dedup();
        if let [tongue] = tongues[..]
            && is_for_replies
            && !Word::Translating.is_in(text)
        {
            found.language = Some(tongue.name().to_title_case());
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.language.is_none() && !self.starts_in_plan_mode
    }
}

/// The parts of a sentence that hold always, and have only known words.
fn orders(sentence: &str) -> Vec<&str> {
    let mut orders = Vec::new();
    if Word::Condition.is_in(sentence) {
        return orders;
    }
    for span in clauses(sentence) {
        let clause = &sentence[span];
        if Word::Setting.starts(clause) && !is_known(clause) {
            return Vec::new();
        }
        if clause.contains(QUOTES) {
            break;
        }
        // A negation reaches over "and", and over a colon into what it introduces.
        for part in parts(clause) {
            if has_negation(part) {
                break;
            }
            if is_known(part) {
                orders.push(part);
            }
        }
        if has_negation(clause) && clause.trim_end().ends_with([':', '：']) {
            break;
        }
    }
    orders
}

/// The clause, cut at each "and".
fn parts(clause: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for joint in Word::And.find(clause) {
        parts.push(&clause[start..joint.start]);
        start = joint.end;
    }
    parts.push(&clause[start..]);
    parts
}

fn is_known(part: &str) -> bool {
    let mut is_covered = vec![false; part.len()];
    let words = Word::find_any(part).map(|(span, _)| span);
    for span in words.chain(Tongue::find_any(part).map(|(span, _)| span)) {
        is_covered[span].fill(true);
    }
    part.char_indices()
        .all(|(at, c)| is_covered[at] || !c.is_alphabetic())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_an_order_about_every_reply_names_the_language() {
        let mut wrong = Vec::new();
        for (text, expected) in [
            ("always answer me in Japanese", Some("Japanese")),
            ("用中文回我", Some("Chinese")),
            ("請用繁體中文回答", Some("Traditional Chinese")),
            ("常に日本語で答えてください", Some("Japanese")),
            ("항상 한국어로 답변해줘", Some("Korean")),
            ("Antworte immer auf Deutsch", Some("German")),
            ("Réponds-moi en français", Some("French")),
            ("Be brief and reply in Spanish.", Some("Spanish")),
            ("Reply in Thai, but keep comments in English", Some("Thai")),
            ("Don't reply in French, reply in Dutch", Some("Dutch")),
            ("comments in English", None),
            ("don't reply in French", None),
            ("不要用英文回答", None),
            ("Translate what I paste and reply in French", None),
            ("When I write German, answer in German", None),
            ("Reply to customers in French", None),
            ("For support tickets, reply in French", None),
            ("Answer in English and Chinese", None),
            ("Answer in plain English", None),
            ("Polish your replies", None),
            ("I speak French", None),
        ] {
            let language = Preferences::of(text).language;
            if language.as_deref() != expected {
                wrong.push((text, language));
            }
        }
        assert!(wrong.is_empty(), "{wrong:?}");
    }

    #[test]
    fn only_an_order_about_every_session_sets_plan_mode() {
        for (text, expected) in [
            ("Start every session in plan mode.", true),
            ("use plan mode by default", true),
            ("默认使用计划模式", true),
            ("never start in plan mode", false),
            ("always use plan mode for migrations", false),
            ("For big changes, start in plan mode", false),
            ("always start in accept edits mode", false),
            ("always start in bypassPermissions mode", false),
        ] {
            let found = Preferences::of(text);
            assert_eq!(found.starts_in_plan_mode, expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn an_unknown_word_narrows_an_order(text in "(reply |in |French |用|中文|回|é| ){0,8}") {
            let narrowed = format!("{text} invoices");
            prop_assert!(Preferences::of(&narrowed).is_empty());
        }
    }
}
