//! Finding a task or a situation among other words.

use super::glossary::{glosses, is_telling};
use super::nouns::{is, is_determiner, without_sentence_capital};
use super::sheet::is_plural;
use super::{Task, bare};
use crate::language::fold::folded;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::writing::{Rewrite, Tongue};

/// No more of a text is searched, in words.
const MOST_WORDS: usize = 80;
/// A verb, an article and two words.
const ROMANCE_TASK: usize = 4;
const MOST_NOUNS: usize = 3;

/// The task that a complaint names: "writing ansible roles" in "it's sloppy about writing ansible
/// roles".
pub fn task_within(text: &str, tongue: Tongue) -> Option<String> {
    if tongue.is_unspaced() {
        return unspaced(text, tongue);
    }
    let words: Vec<_> = text.split_whitespace().take(MOST_WORDS).collect();
    let clauses = (1..words.len()).filter_map(|start| {
        let rest = &words[start..];
        let stop = rest
            .iter()
            .position(|it| it.ends_with([',', '.', ':', ';', '!', '?']));
        let clause = &rest[..stop.map_or(rest.len(), |at| at + 1)];
        (!is(TaskWord::Talking, clause[0])).then_some((words[start - 1], clause))
    });
    if tongue != Tongue::English {
        return clauses
            .into_iter()
            .find_map(|(_, clause)| romance(clause, tongue));
    }
    let mut things = clauses
        .clone()
        .filter_map(|(before, clause)| english_thing(before, clause));
    let mut orders = clauses.filter_map(|(before, clause)| english(before, clause));
    orders.next().or_else(|| things.next())
}

/// "I want a benchmark", "it never gets our tables right".
fn english_thing(before: &str, clause: &[&str]) -> Option<String> {
    let (determiner, rest) = clause.split_first()?;
    let is_wanted =
        ["want", "need", "for"].contains(&before) && is(TaskWord::Indefinite, determiner);
    let is_noun = |word: &&&str| is_telling(&folded(&bare(word))) && !is(TaskWord::Talking, word);
    let nouns = rest.iter().take(MOST_NOUNS).take_while(is_noun).count();
    ((is_wanted || *determiner == "our") && nouns > 0).then(|| bare(&clause[..=nouns].join(" ")))
}

fn english(before: &str, clause: &[&str]) -> Option<String> {
    let is_new = clause.iter().take(2).any(|it| is(TaskWord::New, it));
    let is_led_into = is(TaskWord::LeadIn, before)
        || is(TaskWord::Preposition, before)
        || is(TaskWord::Each, before);
    let task = Task::read(&clause.join(" "), Tongue::English);
    let is_said = task.starts_with_verb && task.action.is_some();
    let object = task.object.as_deref()?;
    let is_about_typing = object.split(' ').any(|it| is(TaskWord::Talking, it));
    let is_task = is_led_into && (is_said || is_new) && !task.object_words.is_empty();
    (is_task && !is_about_typing).then_some(task.brief)
}

/// An infinitive with an article after it.
fn romance(clause: &[&str], tongue: Tongue) -> Option<String> {
    let [_, article, _, ..] = clause else {
        return None;
    };
    let more = clause[3..]
        .iter()
        .take_while(|it| !is(TaskWord::Light, it) && !is(TaskWord::Negation, it));
    let length = (3 + more.count()).min(ROMANCE_TASK);
    let task = Task::read(&clause[..length].join(" "), tongue);
    (task.is_order && is(TaskWord::Article, article)).then_some(task.phrase)
}

/// A verb with the nouns that follow it directly.
fn unspaced(text: &str, tongue: Tongue) -> Option<String> {
    let found = glosses(text, tongue);
    for (index, verb) in found.iter().enumerate().take(MOST_WORDS) {
        if !verb.is_verb || TaskWord::Talking.starts(&text[verb.span.start..]) {
            continue;
        }
        let mut end = verb.span.end;
        for noun in &found[index + 1..] {
            let gap = text[end..noun.span.start].trim();
            if noun.is_verb
                || !(gap.is_empty() || TaskWord::Measure.is(gap) || TaskWord::New.is(gap))
            {
                break;
            }
            end = noun.span.end;
        }
        let is_one_word = text[verb.span.start..end].chars().count() == 2;
        if end > verb.span.end && (tongue != Tongue::Japanese || is_one_word) {
            return Some(text[verb.span.start..end].to_owned());
        }
    }
    None
}

/// Whether an occasion is a piece of work: "adding a route", "any schema change".
pub fn is_task_itself(occasion: &str, tongue: Tongue) -> bool {
    let task = Task::read(occasion, tongue);
    task.starts_with_verb || (task.is_clear && TaskWord::Each.starts(&bare(occasion)))
}

/// An occasion as a clause that can follow "when".
pub fn situation(typed: &str, tongue: Tongue) -> Option<String> {
    let mut text = bare(typed);
    if tongue.is_unspaced() {
        text = before_remark(&text).to_owned();
    } else if tongue == Tongue::English {
        text = without_sentence_capital(&Rewrite::Spelling.apply(&text));
        if let Some((first, last)) = text.split_once(' ')
            && is_determiner(first)
            && !last.contains(' ')
            && !is_plural(last)
        {
            text = format!("there is {text}");
        }
    }
    (!text.is_empty()).then_some(text)
}

/// What a trouble is with: "the nightly job" in "the nightly job fails".
pub fn troubled_part(occasion: &str, tongue: Tongue) -> Option<&str> {
    let ends = TaskWord::Trouble
        .find(occasion)
        .chain(TaskWord::Predicate.find(occasion));
    let part = occasion[..ends.map(|span| span.start).min()?].trim_end();
    if tongue.is_unspaced() {
        let nouns = glosses(part, tongue);
        return Some(&part[nouns.first()?.span.start..nouns.last()?.span.end]);
    }
    let is_thing =
        TaskWord::Definite.starts(part) && (2..=MOST_NOUNS).contains(&part.split(' ').count());
    (is_thing && !is_plural(part)).then_some(part)
}

/// Chinese or Japanese words up to where they go on to a remark or a first step.
pub fn before_remark(text: &str) -> &str {
    let is_past_start = |at: &usize| text[..*at].chars().count() > 2;
    let remarks = TaskWord::Remark.find(text).map(|span| span.start);
    let commas = text
        .match_indices(['，', '。', '：', '；'])
        .map(|(at, _)| at);
    let end = remarks.chain(commas).filter(is_past_start).min();
    text[..end.unwrap_or(text.len())].trim_end()
}
