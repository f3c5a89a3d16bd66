//! Instructions that the tagger took for chatter. The first law holds for them too.

use crate::brief::outline::Clauses;
use crate::language::phrases::request::PartOfSpeech;
use crate::language::phrases::{Joint, Phrases};
use crate::language::roles::Role;
use crate::language::writing::english::{self, Form};
use crate::language::writing::without_closing_marks;

/// An order has a verb and at least this many more words.
const FEWEST_OBJECT_WORDS: usize = 3;

/// The end of a frame or an aside, if the instruction beside it means something else without it.
pub fn hidden_instruction(clauses: &Clauses, index: usize) -> Option<&str> {
    let typed = without_closing_marks(clauses.typed(index));
    let is_personal = |words: &str| PartOfSpeech::Me.is_in(words);
    let next = clauses.list.get(index + 1);

    // "I shouldn't have to say this but if a test fails | don't change the assertion"
    let leads_to_an_order = next.is_some_and(|it| matches!(it.role, Role::Ban | Role::Step));
    if leads_to_an_order
        && !clauses.ends_sentence(index)
        && let Some(joint) = Joint::Condition.find(typed).last()
    {
        let condition = &typed[joint.start..];
        if !is_personal(condition) && !PartOfSpeech::Claude.is_in(condition) {
            return Some(condition);
        }
    }

    // "don't run it at the root, | it takes forever, cd into the package"
    let follows_a_ban =
        index > 0 && clauses.list[index - 1].role == Role::Ban && !clauses.ends_sentence(index - 1);
    let (_, last) = typed.rsplit_once(", ")?;
    let verb = english::leading_verb(last).is_some_and(|verb| verb.form == Form::Base);
    let is_order = (verb || last.starts_with("cd ")) && !is_personal(last);
    let is_long = last.split_whitespace().count() > FEWEST_OBJECT_WORDS;
    (follows_a_ban && is_order && is_long).then_some(last)
}
