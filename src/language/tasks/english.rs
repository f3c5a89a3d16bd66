//! Reading an English task: its verb, its object and what follows.

use super::glossary::{english_words, is_telling};
use super::nouns::{article, impersonal, is, is_determiner, without_sentence_capital};
use super::sheet::is_plural;
use super::{Task, verbs, without_ending};
use crate::language::fold::folded;
use crate::language::phrases::request::TaskWord;
use crate::language::writing::english::{Form, leading_verb, third_person};
use crate::language::writing::{Rewrite, Tongue, uncapitalised};

/// A longer object is a clause that we have misread.
const MOST_OBJECT_WORDS: usize = 6;
/// "How I" and "what files I" open a clause that belongs to the task.
const MOST_BEFORE_SPEAKER: usize = 3;
const MOST_THING_WORDS: usize = 9;

pub fn read(text: &str) -> Task {
    let text = Rewrite::Task.apply(&Rewrite::Spelling.apply(text));
    let all: Vec<_> = text.split(' ').filter(|word| !word.is_empty()).collect();
    let (first, rest) = all.split_at(main_clause(&all));
    let mut task = clause(first);
    if let [and, second @ ..] = rest
        && is(TaskWord::Conjunction, and)
    {
        let second = clause(&second[..main_clause(second)]);
        task.does = task.followed_by(&second, Tongue::English);
    }
    task
}

fn clause(mut words: &[&str]) -> Task {
    while let [rest @ .., last] = words
        && rest.len() > 1
        && (is(TaskWord::Dangling, last) || !last.contains(char::is_alphanumeric))
    {
        words = rest;
    }
    let text = words.join(" ");
    let words: Vec<_> = without_ending(&text, TaskWord::Paperwork)
        .split(' ')
        .collect();
    match words.as_slice() {
        // "I want a checker to go through the timetables"
        ["want" | "need", _, _, "to", rest @ ..] => read(&rest.join(" ")),
        [first, ..] if ["which", "who"].contains(&folded(first).as_str()) => {
            let question = uncapitalised(&words.join(" "));
            order("find out", &question.split(' ').collect::<Vec<_>>())
        }
        words => phrase(words),
    }
}

fn phrase(words: &[&str]) -> Task {
    let Some((verb, length)) = verb_of(words) else {
        return thing(words);
    };
    match &words[length..] {
        // "Notarise and ship the app"
        [and, rest @ ..] if is(TaskWord::Conjunction, and) && verb_of(rest).is_some() => {
            let mut task = read(&rest.join(" "));
            task.phrase = format!("{verb} {and} {}", task.phrase);
            task.does = format!("{} {and} {}", conjugated(&verb), task.does);
            task
        }
        rest => Task {
            starts_with_verb: true,
            ..order(&verb, rest)
        },
    }
}

/// How many words there are before an afterthought or a second order.
fn main_clause(words: &[&str]) -> usize {
    let mut ends = (1..words.len()).filter(|at| starts_another(&words[..*at], &words[*at..]));
    ends.next().unwrap_or(words.len())
}

fn starts_another(before: &[&str], rest: &[&str]) -> bool {
    let has_form = |word: &str, form| leading_verb(word).is_some_and(|it| it.form == form);
    let opens_clause = |word: &&str| is(TaskWord::Question, word) || is(TaskWord::Relative, word);
    let is_inside_clause = before.iter().any(opens_clause);
    match rest {
        _ if before.last().is_some_and(|it| it.ends_with([':', ';'])) => true,
        ["-" | "–" | "—" | "=" | "->", ..] => true,
        [word, ..] if is(TaskWord::Afterthought, word) => true,
        [word, ..] if is(TaskWord::Predicate, word) => !is_inside_clause,
        ["it", verb, ..] => {
            !is_inside_clause && before.len() > 2 && has_form(verb, Form::ThirdPerson)
        }
        [and, verb, next, ..] if is(TaskWord::Conjunction, and) => {
            let has_object =
                is_determiner(next) || opens_clause(next) || is(TaskWord::Particle, next);
            let is_late = before.len() > 3 && verbs::is_verb(verb) && !is(TaskWord::AlsoNoun, verb);
            before.len() > 1 && has_form(verb, Form::Base) && (has_object || is_late)
        }
        _ => false,
    }
}

/// The verb that the words start with, in its base form, and how many words it takes.
fn verb_of(words: &[&str]) -> Option<(String, usize)> {
    let first = words.first()?.to_lowercase();
    let next = words.get(1).map(|word| word.to_lowercase());
    let known = leading_verb(&first).map(|verb| (verb.base.to_owned(), verb.form));
    let leads_an_object = next
        .as_deref()
        .is_some_and(|it| is_determiner(it) && it != "that");
    let (base, form) = match known {
        Some(known) => known,
        None if is_determiner(&first) || is(TaskWord::New, &first) => return None,
        None if first.ends_with("ing") || is_plural(&first) => return None,
        None => {
            let pair = format!("{first} {}", next.as_deref().unwrap_or_default());
            let is_listed = verbs::meaning(&first).or(verbs::meaning(&pair)).is_some();
            let is_word = first.chars().all(|c| c.is_ascii_lowercase() || c == '-');
            if !(is_listed || (leads_an_object && is_word && is_telling(&first))) {
                return None;
            }
            (first, Form::Base)
        }
    };
    let next = next?;
    let pair = format!("{base} {next}");
    if verbs::meaning(&pair).is_some() || is(TaskWord::Particle, &next) {
        return (words.len() > 2).then_some((pair, 2));
    }
    let head = words[..object_length(words)]
        .last()
        .copied()
        .unwrap_or_default();
    let is_unlisted = form == Form::Base && !verbs::is_verb(&base);
    let names_a_thing = is_unlisted || is(TaskWord::Activity, head) || is(TaskWord::Writing, head);
    let is_compound = match form {
        _ if leads_an_object => false,
        Form::ThirdPerson => is(TaskWord::AlsoNoun, &base) || is(TaskWord::Preposition, &next),
        _ => is(TaskWord::AlsoNoun, &base) && names_a_thing && !is(TaskWord::Preposition, &next),
    };
    (!is_compound).then_some((base, 1))
}

fn order(verb: &str, rest: &[&str]) -> Task {
    let mut task = with_object(rest);
    let target = task.phrase.clone();
    let action = verbs::meaning(verb).map(|it| it.action);
    let is_search = seeks(verb, action) && !task.sought_words.is_empty();
    task.brief = match &task.object {
        Some(object) if !needs_more(verb, rest) && !is_search => format!("{verb} {object}"),
        _ => format!("{verb} {}", target.split(", ").next().unwrap_or_default()),
    };
    task.verbs = vec![verb.to_owned()];
    if let Some(meaning) = verbs::meaning(verb) {
        task.action = Some(meaning.action);
        task.verbs.extend(meaning.synonyms);
    }
    if needs_more(verb, rest) {
        task.object = None;
        if !matches!(task.action, Some("convert" | "review" | "read" | "find")) {
            task.verbs.truncate(1);
        }
    }
    task.phrase = format!("{verb} {target}");
    task.does = format!("{} {}", conjugated(verb), task.does);
    task.verb = Some(verb.to_owned());
    task.is_order = true;
    task.is_clear = true;
    if !seeks(verb, task.action) {
        task.sought_words.clear();
    }
    task.target = Some(target);
    task
}

/// Whether "for" after its object says what is looked for.
fn seeks(verb: &str, action: Option<&str>) -> bool {
    matches!(action, Some("review" | "read"))
        || ["search", "survey", "sample", "walk", "grep"].contains(&verb)
}

/// Whether the verb and the object say nothing without the rest: "turn a ticket (into an article)".
fn needs_more(verb: &str, rest: &[&str]) -> bool {
    let link = rest.get(object_length(rest)).copied().unwrap_or_default();
    let is_plain = verbs::meaning(verb).is_none() || ["add", "make"].contains(&verb);
    let is_indefinite = rest.first().is_some_and(|it| is(TaskWord::Indefinite, it));
    ["into", "against"].contains(&link)
        || is(TaskWord::Particle, link)
        || (is_plain && !link.is_empty() && !is_indefinite)
        || (is(TaskWord::PlainVerb, verb) && !link.is_empty() && link != "for" && !is_indefinite)
        || (is(TaskWord::Relative, link) && !is(TaskWord::Speaker, link))
        || (verb == "make" && !is_indefinite && rest.len() > 3)
        || ["convert", "port", "migrate", "compare"].contains(&verb)
}

/// A phrase without a verb gets the one that its noun suggests, if any.
fn thing(words: &[&str]) -> Task {
    let first = without_sentence_capital(words.first().copied().unwrap_or_default());
    let mut words = [&[first.as_str()], words.get(1..).unwrap_or_default()].concat();
    let head = words[..object_length(&words)]
        .last()
        .copied()
        .unwrap_or_default();
    let is_new = words.iter().take(2).any(|it| is(TaskWord::New, it));
    let is_sentence = words
        .iter()
        .take(3)
        .any(|it| is(TaskWord::Relative, it) || is(TaskWord::Talking, it));
    if is_sentence || words.len() > MOST_THING_WORDS {
        return with_object(&words);
    }
    let verb = match head {
        _ if is_new => "add",
        _ if is(TaskWord::Writing, head) => "write",
        _ if is(TaskWord::Activity, head) => "run",
        "change" | "update" | "fix" => "make",
        "release" | "upgrade" | "rollout" => "prepare",
        "rollback" | "backfill" | "cleanup" | "restore" => "run",
        _ if is(TaskWord::Indefinite, &first) => "create",
        _ => {
            return Task {
                is_clear: !first.is_empty(),
                ..with_object(&words)
            };
        }
    };
    if !is_determiner(&first) && !is_plural(head) {
        words.insert(0, article(&first));
    }
    let mut task = order(verb, &words);
    task.is_verb_implied = true;
    if ["make", "prepare", "run"].contains(&verb) {
        // No synonym of theirs suits every such noun.
        task.verbs.truncate(1);
        task.action = None;
    }
    task
}

/// Reads the words after a verb.
fn with_object(words: &[&str]) -> Task {
    // "The chapter I name" is one chapter, given later.
    let said = words.iter().position(|it| is(TaskWord::Speaker, it));
    let is_clause = words[..said.unwrap_or(0)]
        .iter()
        .rev()
        .take(MOST_BEFORE_SPEAKER)
        .any(|it| is(TaskWord::Question, it));
    let mut words = &words[..said
        .filter(|at| *at > 0 && !is_clause)
        .unwrap_or(words.len())];
    while let [rest @ .., last] = words
        && ["that", "which"].contains(last)
    {
        words = rest;
    }
    if let [rest @ .., link, "whatever" | "whichever", _] = words
        && is(TaskWord::Preposition, link)
    {
        words = rest;
    }
    let (object, tail) = words.split_at(object_length(words));
    let phrase = joined(words);
    let has_name = object
        .iter()
        .any(|it| is_telling(&folded(it)) || is(TaskWord::Light, it));
    let is_object = has_name && object.len() <= MOST_OBJECT_WORDS;
    let head = object.split(|it| *it == "of").next().unwrap_or_default();
    let sought = tail.split(|it| *it == "for").nth(1).unwrap_or_default();
    let is_list = sought
        .iter()
        .any(|it| it.ends_with(',') || is(TaskWord::Conjunction, it));
    let noun = head.last().map(|it| joined(&[it]));
    // A lone word such as "mypy" takes no article.
    let is_counted = head.len() > 1 || noun.as_deref().is_some_and(is_plural);
    let capitalised: Vec<_> = tail
        .iter()
        .copied()
        .filter(|it| it.starts_with(char::is_uppercase))
        .collect();
    let sought = if is_list {
        &[]
    } else {
        &sought[..object_length(sought)]
    };
    Task {
        does: impersonal(&phrase),
        brief: phrase.clone(),
        phrase,
        object: is_object.then(|| joined(object)),
        head: noun.filter(|it| is_object && is_counted && is_telling(&folded(it))),
        object_words: telling(head),
        other_words: telling(&words[head.len()..]),
        sought_words: telling(sought),
        proper_name: telling(&capitalised).pop(),
        ..Task::default()
    }
}

fn object_length(words: &[&str]) -> usize {
    if words.first().is_some_and(|it| is(TaskWord::Question, it)) {
        return 0;
    }
    for (index, word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied().unwrap_or_default();
        let is_adverb =
            word.ends_with("ly") && (next.is_empty() || is(TaskWord::Preposition, next));
        let is_participle = word.ends_with("ing") && (is_determiner(next) || next.ends_with("ing"));
        let is_relative = index > 0
            && (is(TaskWord::Relative, word) || (index > 1 && (is_participle || is_adverb)));
        if is_relative || is(TaskWord::Preposition, word) {
            return index;
        }
        if word.ends_with([',', ':']) {
            return index + 1;
        }
    }
    words.len()
}

/// A path stands for its last name.
fn telling(words: &[&str]) -> Vec<String> {
    let mut telling = Vec::new();
    for word in words.iter().filter(|it| !it.contains(['\'', '’'])) {
        let last = word
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .unwrap_or(word);
        let stem = last.split('.').find(|it| !it.is_empty()).unwrap_or(last);
        match folded(stem).as_str() {
            "n+1" => telling.push("n1".to_owned()),
            // "Third-party" stays together.
            _ => telling.push(english_words(stem, Tongue::English).join(" ")),
        }
    }
    telling.retain(|it| !it.is_empty());
    telling
}

fn conjugated(verb: &str) -> String {
    match verb.split_once(' ') {
        Some((word, rest)) if leading_verb(rest).is_some() && !is(TaskWord::Particle, rest) => {
            format!("{word}-{}", third_person(rest))
        }
        Some((word, rest)) => format!("{} {rest}", third_person(word)),
        None => third_person(verb),
    }
}

fn joined(words: &[&str]) -> String {
    super::trimmed(&words.join(" ")).to_owned()
}
