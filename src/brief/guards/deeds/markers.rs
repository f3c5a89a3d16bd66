//! What each preposition and conjunction does to a deed.

use super::{Parser, Slot, skipped};
use crate::brief::guards::object::Object;
use crate::brief::guards::tokens::{Item, Token};
use crate::language::phrases::guard::{Marker, Noun, Verb};

impl Parser {
    pub(super) fn marker(&mut self, marker: Marker, later: &[Token], is_signs: bool) -> usize {
        let has_said_something = !self.deed.verbs.is_empty()
            || !self.objects.is_empty()
            || self.deed.objects().next().is_some();
        let next = later.iter().find(|it| !it.is(Marker::Filler));
        let next_verb = next.and_then(Token::verb);
        match marker {
            Marker::Not
                if !self.deed.verbs.is_empty()
                    && self.deed.has(Marker::Not)
                    && next_verb.is_some() =>
            {
                self.close();
                self.follows_conjunction = true;
            }
            // "If an edit adds a key, block it": the condition is what is banned.
            Marker::When if !has_said_something && ends_in_bare_ban(later) => {}
            Marker::Not
                if later
                    .iter()
                    .all(|it| it.is(Marker::Filler) || it.object() == Some(&Object::Pronoun))
                    && has_said_something =>
            {
                self.deed.marks.push(marker);
                return later.len();
            }
            Marker::Not
                if has_said_something && self.deed.verbs.is_empty() && has_own_object(later) =>
            {
                self.deed.marks.push(marker);
                self.demote_subject(later);
            }
            Marker::When
                if later
                    .iter()
                    .find(|it| !it.is_any(&[Marker::Filler, Marker::Subject, Marker::Copula]))
                    .is_some_and(|it| it.is(Marker::In)) =>
            {
                self.close();
                return later.iter().take_while(|it| !it.is(Marker::In)).count();
            }
            Marker::And | Marker::Or => {
                self.follows_conjunction = true;
                self.close_stretch();
                self.follows_conjunction = true;
            }
            Marker::To | Marker::For | Marker::Via
                if next_verb.is_some_and(|it| {
                    it != Verb::Commit || later[0].verb().is_some() && self.deed.verbs.is_empty()
                }) =>
            {
                let has_target = !self.objects.is_empty() || !self.deed.targets.is_empty();
                if marker == Marker::Via {
                    self.open(Slot::With);
                    self.deed.marks.push(Marker::Via);
                    return later.iter().take_while(|it| it.verb().is_none()).count() + 1;
                }
                if has_target && (!self.deed.verbs.is_empty() || marker == Marker::For) && !is_signs
                {
                    self.close();
                    self.deed.purpose = next_verb;
                    return self.after_purpose(next_verb.unwrap_or(Verb::Use), &later[1..]) + 1;
                }
            }
            Marker::To | Marker::For if !is_signs && self.states_purpose(marker, later) => {
                self.close();
                return skipped(later);
            }
            Marker::To if !has_said_something && !is_signs => {}
            Marker::From if self.deed.does(&[Verb::Import]) || next_verb.is_some() => {
                self.open(Slot::Target)
            }
            Marker::In | Marker::To | Marker::For | Marker::From => self.open(Slot::Place),
            Marker::OutOf => self.open(Slot::Place),
            Marker::With | Marker::Via | Marker::Starting
                if !is_signs || marker != Marker::Starting =>
            {
                self.deed.marks.push(marker);
                self.open(Slot::With);
            }
            Marker::Without if next.is_some_and(|it| it.is(Marker::Ask)) => self.close(),
            Marker::Without => self.open(Slot::Without),
            Marker::Except | Marker::But | Marker::Unless
                if has_said_something || marker != Marker::But =>
            {
                if next.is_some_and(|it| it.is(Marker::Ask))
                    || (is_signs && marker == Marker::Unless && self.deed.has(Marker::Ask))
                {
                    self.close();
                } else {
                    self.open(Slot::Except);
                    return later
                        .iter()
                        .take_while(|it| {
                            it.is_any(&[
                                Marker::In,
                                Marker::For,
                                Marker::Via,
                                Marker::With,
                                Marker::Subject,
                                Marker::Copula,
                                Marker::Filler,
                            ]) || matches!(it.verb(), Some(Verb::Run | Verb::Use))
                        })
                        .count();
                }
            }
            Marker::Outside if is_signs && self.slot == Slot::Except => self.open(Slot::Target),
            Marker::Outside if is_signs => self.relabel(Slot::Outside),
            Marker::Outside => {
                self.open(Slot::Outside);
                self.deed.marks.push(marker);
            }
            Marker::Within if self.slot == Slot::Except => {}
            Marker::Within => self.relabel(Slot::Place),
            Marker::When | Marker::After | Marker::Before
                if next.is_some_and(|it| it.is(Marker::Done)) => {}
            Marker::When if next.is_some_and(|it| it.is_any(&[Marker::In, Marker::Copula])) => {
                self.close()
            }
            Marker::When if next_verb == Some(Verb::Commit) => {
                self.close();
                self.deed.marks.push(Marker::Then);
                return later.iter().take_while(|it| it.verb().is_none()).count() + 1;
            }
            Marker::When if next_verb == Some(Verb::Write) => {
                self.open(Slot::Place);
                return later.iter().take_while(|it| it.verb().is_none()).count() + 1;
            }
            Marker::When
                if is_signs
                    || self.deed.has(Marker::Ask)
                    || later.iter().any(|it| it.is(Marker::Ask)) => {}
            Marker::Then => {
                // "When writing tests" names a place, and "when committing" only sets the scene.
                self.relabel(Slot::Place);
                self.deed.is_unclear |= !self.deed.does(&[Verb::Commit, Verb::Write, Verb::Create])
                    && !self.deed.has(Marker::Done);
                self.deed
                    .places
                    .retain(|it| !it.is(Noun::Code) && !it.is(Noun::Files));
                self.deed.verbs.clear();
                self.deed.marks.push(marker);
            }
            Marker::Before | Marker::After
                if self.deed.has(Marker::Ask)
                    || self.deed.has(Marker::Done)
                    || later.iter().any(|it| it.is(Marker::Ask)) =>
            {
                self.close()
            }
            Marker::When | Marker::Before | Marker::After | Marker::Outcome | Marker::Report => {
                self.deed.is_unclear = true
            }
            Marker::Subject if has_said_something && !self.deed.has(Marker::Ask) && !is_signs => {
                self.deed.is_unclear = true
            }
            Marker::Even => {
                self.close();
                return skipped(later);
            }
            Marker::Example => {
                self.spell_out(later);
                self.follows_conjunction = true;
            }
            Marker::CodeWord => self.is_code = true,
            Marker::Not
            | Marker::Protect
            | Marker::OffLimits
            | Marker::AppendOnly
            | Marker::Reserved
            | Marker::Fault
            | Marker::Ask
            | Marker::Copula
            | Marker::Allow
            | Marker::Only
            | Marker::Must => {
                self.deed.marks.push(marker);
                if self.slot != Slot::Target
                    && self.objects.is_empty()
                    && self.listed == 0
                    && marker == Marker::Copula
                {
                    return 0;
                }
                self.open(Slot::Target);
            }
            _ => self.deed.marks.push(marker),
        }
        0
    }

    /// "To make them pass", "for debugging": an unknown verb, and no place.
    pub(super) fn states_purpose(&self, marker: Marker, later: &[Token]) -> bool {
        let has_target = !self.objects.is_empty() || !self.deed.targets.is_empty();
        let goes_somewhere = self.deed.does(&[
            Verb::Push,
            Verb::ForcePush,
            Verb::Merge,
            Verb::Deploy,
            Verb::Publish,
            Verb::Commit,
            Verb::Send,
            Verb::Open,
            Verb::Create,
        ]) || self.objects.iter().any(|it| {
            it.is(Noun::PullRequest) || matches!(it, Object::Command(it) if it.starts_with("git "))
        });
        let is_verb = match later.first().map(|it| &it.item) {
            Some(Item::Word(word)) if marker == Marker::For => word.ends_with("ing"),
            Some(Item::Word(word)) => later.len() > 1 && word.chars().all(char::is_alphabetic),
            Some(Item::Marker(Marker::Copula)) => !self.deed.verbs.is_empty(),
            _ => false,
        };
        has_target && !goes_somewhere && is_verb
    }

    /// What follows a colon or "such as" spells out the words before it.
    pub(super) fn spell_out(&mut self, later: &[Token]) {
        let is_spelt = later
            .iter()
            .filter_map(Token::object)
            .any(|it| it.text().is_some());
        let slot = self.slot;
        if is_spelt && self.objects.iter().all(|it| it.text().is_none()) {
            if self
                .objects
                .iter()
                .any(|it| it.is(Noun::Generated) || it.is(Noun::Locks))
            {
                self.deed.marks.push(Marker::Directly);
            }
            self.objects.clear();
            self.words.clear();
        }
        self.open(slot);
    }

    /// "The specs in e2e/ can't use sleep": the subject says only where the ban holds.
    pub(super) fn demote_subject(&mut self, later: &[Token]) {
        self.open(Slot::Target);
        let takes_flag = later
            .iter()
            .any(|it| matches!(it.object(), Some(Object::Flag(_))));
        let has_path = self.deed.objects().any(|it| matches!(it, Object::Path(_)));
        let is_place = |it: &Object| match it {
            Object::Path(_)
            | Object::Type(_)
            | Object::Branch(_)
            | Object::Noun(Noun::Message | Noun::PullRequest | Noun::Code) => true,
            Object::Noun(
                Noun::Tests
                | Noun::Docs
                | Noun::Scripts
                | Noun::Migrations
                | Noun::Workflows
                | Noun::Root
                | Noun::DefaultBranch,
            ) => !has_path,
            Object::Command(_) => takes_flag,
            _ => false,
        };
        self.deed.places.append(&mut self.deed.targets);
        let had_subject = self.deed.places.iter().any(|it| {
            !it.is(Noun::Project)
                && !matches!(
                    it,
                    Object::Name(_)
                        | Object::Command(_)
                        | Object::Pronoun
                        | Object::Noun(Noun::Files)
                )
        });
        self.deed.places.retain(is_place);
        self.deed.kinds.clear();
        if !self.deed.places.is_empty() {
            self.deed.is_unclear = false;
        }
        self.deed.is_unclear |= had_subject && self.deed.places.is_empty();
    }
}

/// Whether the first thing that the tokens name is spelt out, and follows no preposition.
fn has_own_object(tokens: &[Token]) -> bool {
    let is_slight = |it: &&Token| {
        matches!(it.item, Item::Verb(_) | Item::Word(_))
            || it.is_any(&[
                Marker::Filler,
                Marker::Directly,
                Marker::CodeWord,
                Marker::With,
                Marker::Must,
            ])
    };
    let first = tokens
        .iter()
        .find(|it| !is_slight(it))
        .and_then(Token::object);
    matches!(
        first,
        Some(Object::Code(_) | Object::Snippet(..) | Object::Command(_) | Object::Flag(_))
    )
}

fn ends_in_bare_ban(tokens: &[Token]) -> bool {
    let is_slight = |it: &&Token| it.is(Marker::Filler) || it.object() == Some(&Object::Pronoun);
    let is_checked = tokens.iter().any(|it| it.is(Marker::Outcome));
    !is_checked
        && tokens
            .iter()
            .rfind(|it| !is_slight(it))
            .is_some_and(|it| it.is(Marker::Not))
}
