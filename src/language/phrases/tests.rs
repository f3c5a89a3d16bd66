use proptest::prelude::*;

use super::request::LeadIn;
use super::*;

/// Every heading is a list, every list has phrases, and every phrase finds itself.
pub fn assert_sound<T: Phrases>() {
    assert!(T::ALL.len() <= 64);
    let names: Vec<_> = T::ALL.iter().map(|list| list.name()).collect();
    for line in source::lines(T::SOURCE) {
        for name in line.heading.split(' ') {
            assert!(
                names.iter().any(|own| own == name),
                "no list is called [{name}]"
            );
        }
    }
    for list in T::ALL {
        assert!(!list.phrases().is_empty(), "[{}] is empty", list.name());
        for phrase in list.phrases() {
            let bare = phrase.trim_end_matches(['*', ':']);
            assert!(
                !bare.contains(['{', '}', ',', '*']),
                "`{phrase}` has a stray mark"
            );
            assert!(
                bare.starts_with(char::is_alphanumeric),
                "`{phrase}` must start with a word"
            );
            assert!(list.is(&phrase), "`{phrase}` does not find itself");
        }
    }
}

#[test]
fn a_phrase_matches_whole_folded_words() {
    for (text, phrase, is_held) in [
        ("It is **READ-only** now", "read only", true),
        ("Don’t", "dont", true),
        ("dont", "don't", true),
        ("I can't", "can", false),
        ("knot notes", "not", false),
        ("set no_cache", "no", false),
        ("read. Only then", "read only", false),
        ("圖不要not", "not", true),
        ("請幫我看", "帮我", true),
        ("De\u{301}ploiement", "déploie*", true),
        ("latest", "test*", false),
        ("テ\u{3099}フ\u{309a}ロイする", "デプロイ", true),
        ("git을 쓰지 마세요", "지 마", true),
        ("Claude, go", "claude:", true),
        ("Claude goes", "claude:", false),
        ("maps, e.g. roads", "e.g", true),
    ] {
        assert_eq!(holds(text, phrase), is_held, "{phrase} in {text}");
    }
}

#[test]
fn the_longest_phrase_comes_off_where_it_stands_apart() {
    assert_eq!(
        LeadIn::Habit.after("I keep having to say it"),
        Some("say it")
    );
    assert_eq!(LeadIn::Link.after("to-do is slow"), None);
    assert_eq!(LeadIn::Link.after("`to` is a keyword"), None);
    assert_eq!(LeadIn::Opener.after("please"), None);
    assert!(LeadIn::Opener.starts("- **Please** go") && LeadIn::Opener.ends("go, please!"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn what_is_found_is_in_order_and_is_a_phrase(
        text in "(please|can|you|請|你|幫我|e\u{301}|[ ,'_*\n-]){0,16}"
    ) {
        let mut end = 0;
        for span in LeadIn::Opener.find(&text) {
            prop_assert!(end <= span.start && LeadIn::Opener.is(&text[span.clone()]));
            end = span.end;
        }
    }
}
