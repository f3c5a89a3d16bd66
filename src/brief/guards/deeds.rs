//! What a clause says is done, to what, and where.
//!
//! A clause is cut into stretches at its verbs, prepositions and conjunctions. An unknown word may
//! describe a path or a command that is spelt out beside it. Anywhere else it could narrow the ban,
//! so the deed is marked as unclear.

use super::chunks::Pause;
use super::object::{Object, concepts, is_name};
use super::tokens::{Item, Token};
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Verb};
use crate::language::words::is_sign;

#[derive(Clone, Debug, Default)]
pub struct Deed {
    pub verbs: Vec<Verb>,
    pub targets: Vec<Object>,
    /// Where it is done, or where to.
    pub places: Vec<Object>,
    pub with: Vec<Object>,
    pub without: Vec<Object>,
    pub except: Vec<Object>,
    pub outside: Vec<Object>,
    /// What it is done for: the editing of "use sed to edit files".
    pub purpose: Option<Verb>,
    pub number: Option<usize>,
    pub marks: Vec<Marker>,
    /// The nouns that only qualify another: "production", "force".
    pub traits: Vec<Noun>,
    /// Unknown words before a noun: "the *acceptance* tests".
    pub kinds: Vec<String>,
    /// Unknown words that stand by themselves, in no list and after no preposition.
    pub strays: usize,
    pub is_unclear: bool,
}

impl Deed {
    pub fn has(&self, marker: Marker) -> bool {
        self.marks.contains(&marker)
    }

    pub fn does(&self, verbs: &[Verb]) -> bool {
        self.verbs.iter().any(|verb| verbs.contains(verb))
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> + Clone {
        self.targets.iter().chain(&self.places).chain(&self.with)
    }

    pub fn names(&self, noun: Noun) -> bool {
        self.traits.contains(&noun) || self.objects().any(|object| object.is(noun))
    }

    /// Beside an object that is spelt out they are a verb, a subject or chatter.
    fn judge_strays(&mut self) {
        let is_spelt = |it: &Object| {
            matches!(
                it,
                Object::Snippet(..) | Object::Noun(Noun::CoAuthor | Noun::Attribution)
            ) || (it.text().is_some() && !matches!(it, Object::Name(_)))
        };
        let has_verb = !self.verbs.is_empty()
            || self.has(Marker::Protect)
            || self.has(Marker::OffLimits)
            || self.has(Marker::KeepOut);
        let is_anchor = |it: &Object| is_spelt(it) && (has_verb || !matches!(it, Object::Path(_)));
        let is_anchored = self.targets.iter().any(is_anchor)
            || (self.targets.is_empty() && self.with.iter().any(is_anchor))
            || (has_verb
                && self.targets.iter().any(|it| it.is(Noun::Files))
                && self.places.iter().any(is_spelt));
        self.is_unclear |= self.strays > 0 && !is_anchored;
    }

    fn slot(&mut self, slot: Slot) -> &mut Vec<Object> {
        match slot {
            Slot::Target => &mut self.targets,
            Slot::Place => &mut self.places,
            Slot::With => &mut self.with,
            Slot::Without => &mut self.without,
            Slot::Except => &mut self.except,
            Slot::Outside => &mut self.outside,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Slot {
    #[default]
    Target,
    Place,
    With,
    Without,
    Except,
    Outside,
}

/// Verbs that say no more than the one after them: "run a force push".
const LIGHT: &[Verb] = &[Verb::Run, Verb::Use, Verb::Create, Verb::Add, Verb::Write];

const TRAITS: &[Noun] = &[
    Noun::Production,
    Noun::Force,
    Noun::Recursive,
    Noun::Interactive,
    Noun::Watch,
    Noun::Draft,
    Noun::Header,
    Noun::Superuser,
    Noun::Length,
];

#[derive(Default)]
struct Parser {
    deeds: Vec<Deed>,
    deed: Deed,
    slot: Slot,
    /// The objects and the unknown words of the open stretch.
    objects: Vec<Object>,
    words: Vec<String>,
    has_word_after_object: bool,
    is_code: bool,
    /// How many objects the list that ends here has put into its slot.
    listed: usize,
    follows_conjunction: bool,
    /// Whether the objects came before the verb, as in "the docs must not be edited or moved".
    is_passive: bool,
    /// Whether no object comes after the open stretch.
    is_last: bool,
}

pub fn of(text: &str, tokens: &[Token]) -> Vec<Deed> {
    let mut parser = Parser::default();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let is_postposition = text[token.span.clone()].starts_with(is_sign);
        parser.is_last = tokens[at..].iter().all(|it| it.object().is_none());
        at += 1 + parser.take(token, &tokens[at + 1..], is_postposition);
    }
    parser.is_last = true;
    parser.close();
    parser.deeds.push(parser.deed);
    for deed in &mut parser.deeds {
        deed.judge_strays();
    }
    share(&mut parser.deeds);
    parser.deeds
}

/// "Don't commit secrets or push to main by hand": what is said last of a list may hold for all.
fn share(deeds: &mut [Deed]) {
    let is_direct = deeds.iter().any(|deed| deed.has(Marker::Directly));
    let branches: Vec<_> = deeds
        .iter()
        .flat_map(|deed| &deed.places)
        .filter(|it| matches!(it, Object::Branch(_)))
        .cloned()
        .collect();
    for deed in deeds {
        if is_direct {
            deed.marks.push(Marker::Directly);
        }
        let is_bare = deed
            .targets
            .iter()
            .all(|it| it.is(Noun::Files) || it.is(Noun::Code));
        if is_bare && deed.places.is_empty() {
            deed.places.clone_from(&branches);
        }
    }
}

impl Parser {
    /// Returns how many of the later tokens it has dealt with too.
    fn take(&mut self, token: &Token, later: &[Token], is_signs: bool) -> usize {
        match &token.item {
            // "Unless I approve it".
            Item::Object(Object::Pronoun)
                if self.deed.has(Marker::Ask) && self.deed.objects().next().is_some() => {}
            Item::Object(object) => {
                // "Don't rebase or git pull --rebase" are two deeds.
                let is_own_deed = matches!(object, Object::Command(_))
                    && self.follows_conjunction
                    && self.slot == Slot::Target;
                if is_own_deed
                    && self.objects.is_empty()
                    && !self.deed.verbs.iter().all(|it| {
                        LIGHT.contains(it)
                            || matches!(it, Verb::Pipe | Verb::Import | Verb::Install)
                    })
                {
                    self.deeds.push(std::mem::take(&mut self.deed));
                }
                self.objects.push(object.clone());
            }
            Item::Word(word) => {
                self.deed.number = self.deed.number.or(word.parse().ok());
                self.has_word_after_object |= !self.objects.is_empty();
                match self.words.last_mut() {
                    Some(last) if is_signs && last.ends_with(is_sign) => last.push_str(word),
                    _ => self.words.push(word.clone()),
                }
            }
            Item::Verb(verb) => return self.verb(*verb, later),
            Item::Pause(Pause::Comma) => self.open(Slot::Target),
            Item::Pause(_) => self.spell_out(later),
            Item::Marker(marker) => return self.marker(*marker, later, is_signs),
        }
        0
    }

    fn verb(&mut self, verb: Verb, later: &[Token]) -> usize {
        let was_listing =
            self.follows_conjunction && self.objects.is_empty() && self.words.is_empty();
        let has_verb = !self.deed.verbs.is_empty();
        // "In commits" names their messages.
        if verb == Verb::Commit
            && self.slot == Slot::Place
            && self.objects.is_empty()
            && (has_verb
                || !self.deed.targets.is_empty()
                || later.iter().any(|it| it.is(Marker::Not)))
            && (!was_listing || self.deed.names(Noun::PullRequest))
            && self.words.is_empty()
        {
            self.objects.push(Object::Noun(Noun::Message));
            return 0;
        }
        // "Use sed to edit" in Chinese, and "stop editing committed files".
        let is_second = has_verb && !was_listing;
        let has_target = !self.objects.is_empty() || !self.deed.targets.is_empty();
        if is_second
            && self.deed.does(&[Verb::Use, Verb::Run])
            && matches!(
                self.objects.first(),
                Some(Object::Command(_) | Object::Flag(_) | Object::Code(_) | Object::Snippet(..))
            )
        {
            self.close();
            self.deed.purpose = Some(verb);
            return self.after_purpose(verb, later);
        }
        self.close();
        let has_objects = self.deed.objects().next().is_some();
        if was_listing
            && has_verb
            && has_objects
            && !(self.is_passive && later.iter().all(|it| it.object().is_none()))
        {
            self.deeds.push(std::mem::take(&mut self.deed));
            self.is_passive = false;
        } else if is_second && verb == Verb::Commit && self.deed.does(&[Verb::Edit, Verb::Delete]) {
            self.deed.marks.push(Marker::Committed);
            return 0;
        } else if is_second && verb == Verb::Commit && !self.deed.does(LIGHT) {
            return 0;
        } else if is_second && self.deed.verbs.iter().all(|it| LIGHT.contains(it)) {
            self.deed.verbs.clear();
        } else if is_second
            && !has_target
            && self.deed.verbs == [Verb::Commit]
            && verb != Verb::Edit
        {
            // Chinese sets the scene with a verb: "when committing, add no …".
            self.deed.verbs.clear();
            self.deed.places.push(Object::Noun(Noun::Message));
        } else if is_second && verb == Verb::Edit {
            // "Push changes".
            return 0;
        } else if is_second
            && !self.deed.verbs.contains(&verb)
            && !LIGHT.contains(&verb)
            && has_target
        {
            self.deed.is_unclear = true;
        }
        self.is_passive |= !has_verb && has_objects;
        let takes_text = matches!(
            verb,
            Verb::Import | Verb::Use | Verb::Add | Verb::Write | Verb::Hardcode
        );
        let next = later
            .iter()
            .find(|it| !it.is_any(&[Marker::Filler, Marker::From, Marker::Directly]));
        if !has_verb
            && takes_text
            && !self.deed.has(Marker::Copula)
            && next.is_some_and(|it| matches!(it.item, Item::Object(_) | Item::Word(_)))
        {
            // "The UI must not import the server": the subject is where the ban holds.
            self.deed.places.append(&mut self.deed.targets);
        }
        if !self.deed.verbs.contains(&verb) {
            self.deed.verbs.push(verb);
        }
        self.open(Slot::Target);
        0
    }

    /// What a command is used for matters only where it names the files.
    fn after_purpose(&mut self, verb: Verb, later: &[Token]) -> usize {
        let is_on_files = matches!(verb, Verb::Edit | Verb::Delete | Verb::Read | Verb::Write);
        if is_on_files
            && later
                .iter()
                .any(|it| matches!(it.object(), Some(Object::Path(_))))
        {
            self.open(Slot::Place);
            return 0;
        }
        skipped(later)
    }

    fn marker(&mut self, marker: Marker, later: &[Token], is_signs: bool) -> usize {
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
    fn states_purpose(&self, marker: Marker, later: &[Token]) -> bool {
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
    fn spell_out(&mut self, later: &[Token]) {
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
    fn demote_subject(&mut self, later: &[Token]) {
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

    fn open(&mut self, slot: Slot) {
        self.close();
        self.slot = slot;
    }

    fn close(&mut self) {
        self.close_stretch();
        self.listed = 0;
    }

    /// A postposition says afterwards what the list before it was.
    fn relabel(&mut self, slot: Slot) {
        self.close_stretch();
        let from = self.deed.slot(self.slot);
        let moved = from.split_off(from.len().saturating_sub(self.listed));
        self.deed.slot(slot).extend(moved);
        self.open(Slot::Target);
    }

    fn close_stretch(&mut self) {
        let mut objects = std::mem::take(&mut self.objects);
        let words = std::mem::take(&mut self.words);
        let is_code = std::mem::take(&mut self.is_code);
        let has_word_after = std::mem::take(&mut self.has_word_after_object);
        let is_item = std::mem::take(&mut self.follows_conjunction);
        objects.retain(|object| match object {
            Object::Noun(noun) if TRAITS.contains(noun) => {
                self.deed.traits.push(*noun);
                false
            }
            _ => true,
        });
        if objects.len() > 1 {
            objects.retain(|object| *object != Object::Pronoun);
        }
        let is_spelt = objects.iter().any(|it| it.text().is_some());
        match (&objects[..], &words[..]) {
            // "Comments" and "functions" are no text to look for.
            ([], [])
                if is_code
                    && self.slot == Slot::Target
                    && self.deed.targets.is_empty()
                    && self.is_last =>
            {
                self.deed.is_unclear = true
            }
            ([], [])
                if is_code
                    && self.slot == Slot::Target
                    && !self.deed.verbs.is_empty()
                    && self.deed.targets.is_empty() =>
            {
                self.deed.strays += 1
            }
            (_, []) => {}
            ([], [word]) if is_code && !word.starts_with(is_sign) => {
                objects.push(Object::Code(word.clone()))
            }
            ([], _)
                if self.slot == Slot::Target
                    && !is_item
                    && (words.len() > 1
                        || !is_name(&words[0].to_lowercase())
                        || self.deed.verbs.is_empty() && !self.is_last
                        || !self.deed.targets.is_empty()) =>
            {
                self.deed.strays += 1
            }
            ([], [word]) if is_name(&word.to_lowercase()) => {
                objects.push(Object::Name(word.to_lowercase()))
            }
            ([], _) => self.deed.is_unclear = true,
            // "The scripts section of package.json" is less than the file.
            ([.., Object::Path(it) | Object::Command(it)], _)
                if has_word_after
                    && !it.contains(' ')
                    && !it.ends_with('/')
                    && words.iter().all(|it| it.is_ascii())
                    && self.deed.has(Marker::Not) =>
            {
                self.deed.is_unclear = true
            }
            ([Object::Path(_), ..], _)
                if self.deed.has(Marker::Of) && !words[0].starts_with(is_sign) =>
            {
                self.deed.is_unclear = true
            }
            _ if is_spelt || matches!(objects[..], [Object::Snippet(..)]) => {}
            _ => {
                let is_product = |word: &String| {
                    concepts(word).has_any(&[Concept::Service, Concept::Technology])
                };
                self.deed
                    .kinds
                    .extend(words.into_iter().filter(|it| !is_product(it)));
            }
        }
        if let Some(head) = self.head(objects) {
            self.deed.slot(self.slot).push(head);
            self.listed += 1;
        }
    }

    /// The object that a compound such as "Python test files" is about. A path in it is a place.
    fn head(&mut self, mut objects: Vec<Object>) -> Option<Object> {
        let is_slight = |it: &Object| {
            matches!(
                it,
                Object::Noun(
                    Noun::Files
                        | Noun::Code
                        | Noun::Scripts
                        | Noun::Branch
                        | Noun::Project
                        | Noun::Web
                )
            )
        };
        if let [.., Object::Noun(Noun::Files), path @ Object::Path(_)] = &objects[..] {
            return Some(path.clone());
        }
        if let [Object::Command(program), noun @ Object::Noun(Noun::Branch)] = &objects[..]
            && !program.contains(' ')
        {
            return Some(noun.clone());
        }
        if objects.iter().any(|it| !is_slight(it)) {
            objects.retain(|it| !is_slight(it));
        }
        let last = objects.pop()?;
        let Some(before) = objects.pop() else {
            return Some(last);
        };
        Some(match (before, last) {
            (Object::Command(command), Object::Flag(flag)) => {
                Object::Command(format!("{command} {flag}"))
            }
            (Object::Command(command), other)
                if command.contains(' ') || other.text().is_some() =>
            {
                if other.text().is_some() || other.is(Noun::Root) {
                    self.deed.places.push(other);
                }
                Object::Command(command)
            }
            (path @ Object::Path(_), other) | (other, path @ Object::Path(_)) => {
                if self.slot != Slot::Target {
                    if matches!(other, Object::Type(_)) {
                        self.deed.slot(self.slot).push(other);
                    }
                    return Some(path);
                }
                match other {
                    Object::Path(_) => self.deed.targets.push(path),
                    _ => self.deed.places.push(path),
                }
                other
            }
            (message @ Object::Noun(Noun::Message | Noun::PullRequest), other)
            | (
                other @ (Object::Noun(Noun::Conventional) | Object::Snippet(..)),
                message @ Object::Noun(Noun::Message),
            ) => {
                self.deed.places.push(message);
                other
            }
            (
                spelt @ (Object::Code(_)
                | Object::Flag(_)
                | Object::Snippet(..)
                | Object::Domain(_)
                | Object::Branch(_)
                | Object::Name(_)),
                Object::Noun(_) | Object::Type(_),
            ) => spelt,
            (generated @ Object::Noun(Noun::Generated), Object::Noun(_)) => generated,
            (file_type @ Object::Type(_), Object::Noun(Noun::Docs)) => file_type,
            (file_type @ Object::Type(_), Object::Name(_)) => file_type,
            (_, last) => last,
        })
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

/// How many tokens there are up to the end of an aside, which may stand before the ban itself.
fn skipped(later: &[Token]) -> usize {
    let ends = |token: &Token| {
        matches!(token.item, Item::Pause(_))
            || token.is_any(&[Marker::Not, Marker::Except, Marker::Unless, Marker::Ask])
    };
    later.iter().position(ends).unwrap_or(later.len())
}
