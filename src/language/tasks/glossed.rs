//! Reading a task in another language than English, through the glossary.

use super::glossary::{Gloss, as_noun, glosses};
use super::within::before_remark;
use super::{Task, trimmed, verbs, without_ending};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::words::is_unspaced;
use crate::language::writing::Tongue;

/// A longer object is a clause, which fits no frame. In characters.
const LONGEST_OBJECT: usize = 14;
const MOST_THING_WORDS: usize = 5;

pub fn read(text: &str, tongue: Tongue) -> Task {
    let text = without_ending(task_clause(text, tongue), TaskWord::Paperwork);
    let found = glosses(text, tongue);
    let verb = main_verb(text, &found, tongue);
    let mut task = Task {
        phrase: text.to_owned(),
        brief: text.to_owned(),
        does: text.to_owned(),
        verb: verb.map(|verb| verb.english.clone()),
        is_order: is_order(text, verb, tongue),
        starts_with_verb: verb.is_some_and(|it| it.span.start == 0),
        is_clear: is_clear(text, verb, tongue),
        ..Task::default()
    };
    task.action = task
        .verb
        .as_deref()
        .and_then(verbs::meaning)
        .map(|it| it.action);
    for gloss in &found {
        let is_doubtful = gloss.is_verb && is_one_letter(&text[gloss.span.clone()]);
        let is_known = task.object_words.contains(&gloss.english);
        if task.verb.as_ref() != Some(&gloss.english) && !is_doubtful && !is_known {
            task.object_words.push(as_noun(&gloss.english).to_owned());
            if !gloss.is_verb && !is_one_letter(&text[gloss.span.clone()]) {
                task.head = Some(text[gloss.span.clone()].to_owned());
            }
        }
    }
    if let Some(verb) = verb.filter(|verb| verb.span.start == 0 && is_chinese(tongue)) {
        split_chinese(&mut task, text.split_at(verb.span.end), tongue);
    }
    task
}

/// The first clause that has a verb, up to any remark.
fn task_clause(text: &str, tongue: Tongue) -> &str {
    if !tongue.is_unspaced() {
        return text;
    }
    let mut clauses = text.split(['，', '。', '：']);
    let has_verb = |clause: &&str| main_verb(clause, &glosses(clause, tongue), tongue).is_some();
    let clause = before_remark(clauses.find(has_verb).unwrap_or(text).trim());
    without_ending(clause, TaskWord::Trailer)
}

fn is_clear(text: &str, verb: Option<&Gloss>, tongue: Tongue) -> bool {
    if is_order(text, verb, tongue) && (verb.is_some() || !is_chinese(tongue)) {
        return true;
    }
    let is_short = if tongue.is_unspaced() {
        text.matches(is_unspaced).count() <= LONGEST_OBJECT
    } else {
        text.split(' ').count() <= MOST_THING_WORDS
    };
    is_short && !text.is_empty() && !TaskWord::Talking.is_in(text)
}

fn main_verb<'a>(text: &str, found: &'a [Gloss], tongue: Tongue) -> Option<&'a Gloss> {
    let mut verbs = found.iter().filter(|gloss| gloss.is_verb);
    if matches!(tongue, Tongue::Japanese | Tongue::Korean | Tongue::German) {
        return verbs.next_back();
    }
    let is_sure = |verb: &&Gloss| verb.span.start == 0 || !is_one_letter(&text[verb.span.clone()]);
    let before_noun = |verb: &&Gloss| {
        let mut nouns = found.iter().filter(|it| it.span.start >= verb.span.end);
        nouns.any(|noun| text[verb.span.end..noun.span.start].trim().is_empty())
    };
    if TaskWord::Coverb.starts(text) {
        let last = verbs.clone().next_back();
        return verbs
            .rfind(|verb| is_sure(verb) || before_noun(verb))
            .or(last);
    }
    verbs.find(|verb| is_sure(verb) || before_noun(verb))
}

fn is_order(text: &str, verb: Option<&Gloss>, tongue: Tongue) -> bool {
    let first = text.split(' ').next().unwrap_or_default();
    match tongue {
        Tongue::Japanese => text.ends_with(['る', 'く', 'す', 'む', 'う', 'ぶ', 'つ', 'ぐ']),
        Tongue::Spanish | Tongue::Portuguese | Tongue::French => ["ar", "er", "ir", "re"]
            .iter()
            .any(|end| first.ends_with(end)),
        _ if is_chinese(tongue) => verb.is_some() || TaskWord::Coverb.starts(text),
        _ => false,
    }
}

/// Parts the verb from its object, where another verb could take its place.
fn split_chinese(task: &mut Task, (verb, rest): (&str, &str), tongue: Tongue) {
    let Some((action, synonyms)) = verbs::chinese_synonyms(verb, tongue) else {
        return;
    };
    let mut object = trimmed(rest);
    while let Some(span) = TaskWord::Measure.opening(object) {
        object = object[span.end..].trim_start();
    }
    let length: usize = object
        .chars()
        .map(|c| if c.is_ascii() { 1 } else { 2 })
        .sum();
    let is_clause = object.contains([
        '，', ',', '、', '有', '是', '到', '成', '再', '並', '并', '哪',
    ]);
    if is_clause || is_one_letter(object) || object.is_empty() || length > 2 * LONGEST_OBJECT {
        return;
    }
    task.action = Some(action);
    task.object = Some(object.to_owned());
    task.verbs = [vec![verb.to_owned()], synonyms].concat();
}

pub fn is_chinese(tongue: Tongue) -> bool {
    matches!(
        tongue,
        Tongue::SimplifiedChinese | Tongue::TraditionalChinese
    )
}

fn is_one_letter(word: &str) -> bool {
    word.chars().count() == 1
}
