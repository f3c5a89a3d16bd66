//! Telling a clause that can stand as a line from one that only carries on the line before.

use super::Clauses;
use super::items::Item;
use crate::claude::facts::Kind;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::roles::Role;
use crate::language::writing::english::{self, Form};
use crate::language::writing::{Tongue, without_closing_marks};

/// From this chance on, words that are no order can be a line of their own.
const APART: f32 = 0.75;
/// And from this one, any words can, though no punctuation comes before them.
const SURELY_APART: f32 = 0.93;

/// Whether the clause at `index` needs the item before it, as the rest of a list of things does.
pub fn is_fragment(clauses: &Clauses, item: &Item, index: usize, kind: Kind) -> bool {
    let typed = clauses.typed(index);
    let last = item.clauses.end - 1;
    let runs_on = index == last + 1 && clauses.runs_on(last);
    let apartness = clauses.list[index].apartness;
    let is_relative = Wording::Dependent.starts(typed) && Wording::Relative.starts(typed);
    if is_relative || is_cut_short(clauses, item, index) {
        return true;
    }
    if is_order(typed) {
        return false;
    }
    let is_led_into = (last + 1..index).any(|at| {
        let typed = clauses.typed(at);
        clauses.list[at].role != Role::Joiner
            || Wording::Ordinal.starts(typed)
            || (kind == Kind::Skill && Wording::Sequel.starts(typed))
    });
    let is_unsure = apartness < APART && !is_led_into && !starts_with_code(clauses, index);
    if is_unsure {
        return true;
    }
    let is_one_word = typed.split_whitespace().count() == 1 && !starts_with_code(clauses, index);
    if clauses.tongue.is_unspaced() {
        return clauses.marks_after(last) == "、"
            && !starts_with_code(clauses, index)
            && clauses.tongue != Tongue::Japanese;
    }
    if clauses.tongue != Tongue::English {
        return is_one_word;
    }
    let is_next_step = clauses.list[index].role == Role::Step
        && kind == Kind::Skill
        && Wording::Sequel.starts(clauses.typed(index - 1));
    if is_next_step || has_other_verb(clauses, index) {
        return false;
    }
    if hangs_on(clauses, index, runs_on) {
        return true;
    }
    let is_statement = PartOfSpeech::Auxiliary.is_in(typed) && !Wording::Relative.is_in(typed);
    if is_statement || starts_with_code(clauses, index) {
        return false;
    }
    let role = clauses.list[index].role;
    match item.role {
        Role::Report => kind == Kind::Subagent || role == Role::Report,
        _ if role == Role::Report => false,
        Role::Task => kind == Kind::Subagent,
        Role::Occasion => follows_conjunction(clauses, index),
        Role::Ban => is_one_word,
        _ if kind == Kind::Subagent && role == Role::Step => true,
        _ => is_one_word || is_in_series(clauses, index),
    }
}

/// Whether nothing parts the clause from the one before, in a text that has punctuation elsewhere:
/// "turn off cron so people | don't get mail". The same goes for one word after a colon, and for
/// what follows a keyword such as "SAFETY:".
pub fn is_cut_short(clauses: &Clauses, item: &Item, index: usize) -> bool {
    let last = item.clauses.end - 1;
    let apartness = clauses.list[index].apartness;
    if index != last + 1 {
        return false;
    }
    if clauses.marks_after(last).trim() == ":" && item.role.instructs() {
        let is_keyword = without_closing_marks(clauses.typed(last)).ends_with(char::is_uppercase);
        let is_one_word = !clauses.typed(index).trim().contains(' ');
        return is_keyword || (is_one_word && apartness < SURELY_APART);
    }
    clauses.runs_on(last)
        && apartness < SURELY_APART
        && (apartness < APART || clauses.is_punctuated())
        && !starts_afresh(clauses, item, index)
}

pub fn is_predicate(text: &str) -> bool {
    Wording::Predicate.starts(text)
}

/// Whether the words start with a verb or a negation, as an order does.
pub fn is_order(text: &str) -> bool {
    let order = english::imperative(text.trim());
    let verb = english::leading_verb(without_closing_marks(&order));
    verb.is_some_and(|verb| verb.form == Form::Base)
        || PartOfSpeech::Verb.starts(text)
        || negation::starts_with_negation(&order)
}

fn starts_with_code(clauses: &Clauses, index: usize) -> bool {
    let start = clauses.list[index].span.start;
    clauses.code.iter().any(|code| code.start == start)
}

pub fn follows_conjunction(clauses: &Clauses, index: usize) -> bool {
    PartOfSpeech::Conjunction.starts(clauses.typed(index - 1))
}

/// Whether a clause plainly starts a line, though no punctuation comes before it.
fn starts_afresh(clauses: &Clauses, item: &Item, index: usize) -> bool {
    let typed = clauses.typed(index);
    let has_object = english::leading_verb(typed).is_some_and(|verb| {
        Wording::Article.starts(verb.rest) || Wording::Particle.starts(verb.rest)
    });
    let follows_task = item.role == Role::Task && Wording::Sequencing.starts(typed);
    has_object || follows_task || item.role == Role::Occasion || starts_with_code(clauses, index)
}

/// Whether the clause starts with a verb in the third person, or with one that our list lacks.
fn has_other_verb(clauses: &Clauses, index: usize) -> bool {
    let typed = clauses.typed(index);
    if clauses.is_in_third_person() && english::without_third_person(typed).is_some() {
        return true;
    }
    let (first, rest) = typed.split_once(' ').unwrap_or_default();
    let has_object = Wording::Article.starts(rest)
        || Wording::Particle.starts(rest)
        || Wording::Infinitive.starts(rest)
        || rest.starts_with(|c: char| c.is_ascii_digit());
    clauses.list[index].role == Role::Step
        && has_object
        && PartOfSpeech::find_any(first).next().is_none()
        && !first.ends_with(['s', 'g', ','])
}

/// Whether its first words tie the clause to the one before: "like a colleague", "then the fix".
fn hangs_on(clauses: &Clauses, index: usize, runs_on: bool) -> bool {
    let typed = clauses.typed(index);
    let next = clauses.list.get(index + 1);
    let leads_on = next.is_some_and(|next| !next.role.is_left_out()) && clauses.runs_on(index);
    let sequel = Wording::Sequel.after(typed);
    let is_sequel = (sequel.is_some() || Wording::Sequel.starts(clauses.typed(index - 1)))
        && Wording::Article.starts(sequel.unwrap_or(typed))
        && !PartOfSpeech::Auxiliary.is_in(typed);
    let is_bare_step = clauses.list[index].role == Role::Step
        && Wording::Preposition.starts(typed)
        && !PartOfSpeech::Conjunction.starts(typed)
        && !leads_on
        && !PartOfSpeech::Auxiliary.is_in(typed);
    let is_manner =
        Wording::Manner.starts(typed) && !follows_conjunction(clauses, index) && !leads_on;
    Wording::Dependent.starts(typed)
        || Wording::Linking.starts(typed)
        || is_sequel
        || is_manner
        || is_bare_step
        || (runs_on && (is_predicate(typed) || Wording::Preposition.starts(typed)))
}

/// Whether the clause is a bare thing in a list that an "and" or an "or" closes.
fn is_in_series(clauses: &Clauses, index: usize) -> bool {
    let typed = clauses.typed(index);
    if Wording::Closing.starts(typed) && Wording::Timing.is_in(typed) {
        return false;
    }
    let is_bare = !PartOfSpeech::Preposition.is_in(typed);
    let next = &clauses.text[clauses.list[index].span.end..];
    let goes_on = !clauses.ends_sentence(index) && Wording::Dependent.starts(next);
    goes_on
        || (is_bare
            && clauses.list[index].role == Role::Step
            && (Wording::Closing.is_in(typed) || follows_conjunction(clauses, index)))
}
