//! The line before the steps. A skill's are led into, and a subagent is given its task as an order.

use super::Clauses;
use super::items::Item;
use super::render::Renderer;
use crate::claude::facts::Kind;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::tasks;
use crate::language::writing::english::{self, Form};
use crate::language::writing::{self, Lines, Opening, Tongue};

/// `is_alone` says that no steps follow.
pub fn line(
    clauses: &Clauses,
    item: &Item,
    kind: Kind,
    is_alone: bool,
    renderer: &Renderer<'_>,
) -> String {
    let tongue = clauses.tongue;
    let has_lead_in = clauses.list[item.clauses.start].role == Role::Joiner;
    let words = renderer.phrase(item.clauses.start + usize::from(has_lead_in)..item.clauses.end);
    let words = if item.role == Role::Task && clauses.is_in_third_person() {
        english::as_orders(&words)
    } else {
        words
    };
    let words = words.trim_end_matches('?');
    let as_label = || format!("{}{}", writing::capitalised(words), tongue.colon());
    // "Before an upgrade" is not "when".
    let is_beside = has_lead_in && Wording::Beside.is(clauses.typed(item.clauses.start));
    if !matches!(item.role, Role::Task | Role::Occasion) || is_beside {
        let words = renderer.phrase(item.clauses.clone());
        return format!("{}{}", writing::capitalised(&words), tongue.colon());
    }
    if item.role == Role::Occasion {
        let has_own_line = Opening::Situation.wordings(tongue).next().is_some();
        let needs_when = has_lead_in && has_own_line && !Wording::Timing.starts(words);
        return if needs_when {
            Opening::Situation.say(tongue, &[words])
        } else {
            as_label()
        };
    }

    let is_order = kind == Kind::Subagent || is_alone;
    let is_english = tongue == Tongue::English;
    let follows_words = item.clauses.start > 0 || has_lead_in;
    if is_english && let Some(action) = action(words, follows_words || is_order) {
        return if is_order {
            writing::sentence(&action, tongue)
        } else {
            Opening::Action.say(tongue, &[&action])
        };
    }
    if is_english
        && !is_order
        && has_lead_in
        && Wording::Infinitive.is(clauses.typed(item.clauses.start))
    {
        return Opening::Action.say(tongue, &[words]);
    }
    if is_english && Wording::Article.starts(words) && !Wording::Paperwork.is_in(words) {
        let thing = tasks::with_article(&writing::uncapitalised(words));
        return if is_order && Wording::Activity.is_in(words) {
            writing::sentence(&Opening::Order.say(tongue, &[&thing]), tongue)
        } else {
            Opening::Thing.say(tongue, &[&thing])
        };
    }
    if is_order {
        writing::sentence(words, tongue)
    } else {
        as_label()
    }
}

/// The task from its verb's base form on, if it starts with a verb. Many verbs are nouns too, as
/// in "release notes", so one that nothing `expects` must show itself by what follows.
fn action(words: &str, expects: bool) -> Option<String> {
    let verb = english::leading_verb(words)?;
    let shows_itself = Wording::Article.is_in(verb.rest) || Wording::Preposition.starts(verb.rest);
    let next = english::leading_verb(verb.rest.trim_start());
    let is_verb = match verb.form {
        // "load testing"
        _ if next.is_some_and(|it| it.form == Form::Gerund) => false,
        Form::ThirdPerson => return english::without_third_person(words),
        Form::Gerund => true,
        Form::Base => (expects || shows_itself) && !Wording::Paperwork.is(verb.rest),
    };
    is_verb.then(|| format!("{}{}", verb.base, verb.rest))
}
