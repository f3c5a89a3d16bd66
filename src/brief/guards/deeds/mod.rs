//! What a clause says is done, to what, and where.
//!
//! A clause is cut into stretches at its verbs, prepositions and conjunctions. An unknown word may
//! describe a path or a command that is spelt out beside it. Anywhere else it could narrow the ban,
//! so the deed is marked as unclear.

mod markers;
mod stretch;

use crate::brief::guards::chunks::Pause;
use crate::brief::guards::object::Object;
use crate::brief::guards::tokens::{Item, Token};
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
}

/// How many tokens there are up to the end of an aside, which may stand before the ban itself.
fn skipped(later: &[Token]) -> usize {
    let ends = |token: &Token| {
        matches!(token.item, Item::Pause(_))
            || token.is_any(&[Marker::Not, Marker::Except, Marker::Unless, Marker::Ask])
    };
    later.iter().position(ends).unwrap_or(later.len())
}
