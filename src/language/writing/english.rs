//! English verbs: telling one from a noun, and its forms.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Rewrite;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;

static VERBS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let rows = include_str!("verbs.txt").lines();
    let rows = rows.filter(|row| !row.starts_with('#'));
    rows.flat_map(str::split_whitespace).collect()
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// "write"
    Base,
    /// "writes"
    ThirdPerson,
    /// "writing"
    Gerund,
}

/// The verb that a text starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verb<'a> {
    pub base: &'static str,
    pub form: Form,
    /// What follows it, from the space on.
    pub rest: &'a str,
}

/// The first word as a verb, if it can be one. Many such words can be nouns too.
pub fn leading_verb(text: &str) -> Option<Verb<'_>> {
    let end = text.find([' ', ',', ':']).unwrap_or(text.len());
    let (word, rest) = text.split_at(end);
    let word = word.to_ascii_lowercase();
    let mut readings = vec![(word.clone(), Form::Base)];
    if let Some(stem) = word.strip_suffix("ing") {
        let undoubled = &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))];
        let bases = [format!("{stem}e"), stem.to_owned(), undoubled.to_owned()];
        readings.extend(bases.map(|base| (base, Form::Gerund)));
    }
    for (ending, restored) in [("s", ""), ("es", ""), ("ies", "y")] {
        if let Some(stem) = word.strip_suffix(ending) {
            readings.push((format!("{stem}{restored}"), Form::ThirdPerson));
        }
    }
    readings.into_iter().find_map(|(base, form)| {
        let base = VERBS.get(base.as_str())?;
        Some(Verb { base, form, rest })
    })
}

/// "writes" for "write".
pub fn third_person(base: &str) -> String {
    let after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'i', 'o', 'u']);
    if let Some(stem) = base.strip_suffix('y').filter(after_consonant) {
        return format!("{stem}ies");
    }
    let hisses = ["s", "x", "z", "ch", "sh", "o"]
        .iter()
        .any(|end| base.ends_with(end));
    format!("{base}{}", if hisses { "es" } else { "s" })
}

/// "writing" for "write".
pub fn gerund(base: &str) -> String {
    match base.strip_suffix('e') {
        Some(stem) if !stem.ends_with('e') => format!("{stem}ing"),
        _ => format!("{}ing", before_vowel(base)),
    }
}

/// The verb as it stands before an ending such as "er": "swapp" for "swap".
pub fn before_vowel(base: &str) -> String {
    let is_vowel = |letter: &u8| b"aeiou".contains(letter);
    let is_short = base.bytes().filter(is_vowel).count() == 1
        || ["mit", "set", "bug", "mat", "run", "zip", "map"]
            .iter()
            .any(|end| base.ends_with(end));
    match base.as_bytes() {
        [.., vowel, last] if is_short && is_vowel(vowel) && !b"aeiouwxy".contains(last) => {
            format!("{base}{}", char::from(*last))
        }
        _ => base.to_owned(),
    }
}

/// An instruction as an order: "it must never push" becomes "never push".
pub fn imperative(text: &str) -> String {
    let mut order = text.to_owned();
    while let Some((length, lead)) = Rewrite::Order.at_start(&order) {
        let rest = order[length..].trim_start();
        let has_subject = !Wording::Infinitive.is(&order[..length]);
        if rest.is_empty() || (has_subject && Wording::Linking.starts(rest)) {
            break;
        }
        if !lead.is_empty() {
            return format!("{lead} {rest}");
        }
        order = match leading_verb(rest) {
            Some(verb) if verb.form == Form::ThirdPerson && Wording::Doer.starts(&order) => {
                format!("{}{}", verb.base, verb.rest)
            }
            _ => rest.to_owned(),
        };
    }
    order
}

/// "what I see" as "what the user sees". [`Rewrite::ThirdPerson`] does the forms that are listed.
pub fn without_first_person(text: &str) -> String {
    let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
    let mut is_quoted = false;
    for at in 0..words.len() {
        is_quoted ^= words[at].matches(['`', '"']).count() % 2 == 1;
        let verb = (at + 1..words.len()).find(|next| !Wording::Adverb.is(&words[*next]));
        let is_pronoun = words[at] == "I" && !is_quoted;
        let Some(verb) =
            verb.filter(|verb| is_pronoun && words[*verb].starts_with(char::is_lowercase))
        else {
            continue;
        };
        let end = words[verb]
            .trim_end_matches([',', '.', ';', ':', ')'])
            .len();
        let (base, marks) = words[verb].split_at(end);
        if Wording::Preposition.is(base) {
            continue;
        }
        let is_past = base.ends_with("ed") && !base.ends_with("eed");
        if !is_past && !Wording::Uninflected.is(base) {
            words[verb] = third_person(base) + marks;
        }
        words[at] = "the user".to_owned();
    }
    words.join(" ")
}

/// An order from words that say what something does: "checks the logs".
pub fn without_third_person(text: &str) -> Option<String> {
    let verb = leading_verb(text).filter(|verb| verb.form == Form::ThirdPerson)?;
    let has_object = verb.rest.starts_with(' ')
        && !Wording::Predicate.starts(verb.rest)
        && (Wording::Article.starts(verb.rest) || Wording::Particle.starts(verb.rest));
    has_object.then(|| format!("{}{}", verb.base, verb.rest))
}

/// The same for words that are known to be such a description, and for each verb in them: "never
/// edits the logs and tells me why".
pub fn as_orders(text: &str) -> String {
    if let Some(rest) = text.strip_prefix("doesn't ")
        && !Wording::Predicate.starts(rest)
    {
        return format!("don't {rest}");
    }
    let mut orders = String::new();
    let mut rest = text;
    while !rest.is_empty() {
        let is_first = orders.is_empty() || Wording::Adverb.is(&orders);
        let is_next = orders.ends_with(", ") || Wording::Sequencing.ends(&orders);
        let order = match leading_verb(rest) {
            Some(verb) if is_first && verb.form == Form::ThirdPerson => {
                let is_subject = Wording::Predicate.starts(verb.rest) || verb.rest.is_empty();
                (!is_subject).then(|| format!("{}{}", verb.base, verb.rest))
            }
            _ if is_next => without_third_person(rest),
            _ => None,
        };
        let end = |text: &str| text.find(' ').map_or(text.len(), |space| space + 1);
        let written = order.as_deref().unwrap_or(rest);
        orders += &written[..end(written)];
        rest = &rest[end(rest)..];
    }
    orders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_finds_its_verb() {
        for (text, base, form) in [
            ("Writing a test", "write", Form::Gerund),
            ("running it", "run", Form::Gerund),
            ("copies it", "copy", Form::ThirdPerson),
            ("fix", "fix", Form::Base),
        ] {
            let verb = leading_verb(text).unwrap();
            assert_eq!((verb.base, verb.form), (base, form));
        }
        assert_eq!(leading_verb("a new endpoint"), None);
        assert_eq!(
            ["write", "swap", "edit", "submit", "clean"].map(gerund),
            ["writing", "swapping", "editing", "submitting", "cleaning"]
        );
        assert_eq!(
            as_orders("never edits logs or tests, and tells me why"),
            "never edit logs or tests, and tell me why"
        );
        assert_eq!(
            ["copy", "fix", "deploy"].map(third_person),
            ["copies", "fixes", "deploys"]
        );
    }

    #[test]
    fn the_first_person_becomes_the_user() {
        let typed = "what I usually see, what I wrote, `if I go` and part I of it";
        let written = "what the user usually sees, what the user wrote, `if I go` and part I of it";
        assert_eq!(without_first_person(typed), written);
    }

    #[test]
    fn an_order_loses_its_subject_and_keeps_its_negation() {
        for (typed, order) in [
            ("it must never push", "never push"),
            ("they shouldn't log", "don't log"),
            ("it writes an ADR", "write an ADR"),
            ("just tests, please", "tests, please"),
            ("not to use npm", "don't use npm"),
            ("they should be short", "they should be short"),
        ] {
            assert_eq!(imperative(typed), order);
        }
    }
}
