//! Each thing that a sentence bans, with all that the sentence says about it.

use super::phrase::{Phrase, is_program, is_subcommand};
use super::sentence::Sentence;
use super::{Project, rules, spelt};
use crate::claude::facts::Tool;
use crate::claude::facts::server::SERVER_PREFIX;
use crate::language::bans::{Banned, Mark, Part};
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};

#[derive(Clone, Debug)]
pub struct Deed<'t> {
    pub banned: Banned,
    pub what: Phrase<'t>,
    pub clause: usize,
    /// Its first token, and the one after its last.
    pub start: usize,
    pub end: usize,
    /// What the unmarked words of its clause mean.
    pub around: Vec<Term>,
    /// What the sentence bans in the same way before it: the `terraform apply` before "or destroy".
    pub siblings: Vec<Phrase<'t>>,
    pub details: Vec<Detail<'t>>,
}

/// A mark that narrows a ban, or says what is left open.
#[derive(Clone, Debug)]
pub struct Detail<'t> {
    pub part: Part,
    pub phrase: Phrase<'t>,
    pub clause: usize,
    /// What the unmarked words of its clause mean.
    pub around: Vec<Term>,
    /// The word that leads into it.
    pub lead: Option<Term>,
}

impl<'t> Deed<'t> {
    pub fn all(&self, part: Part) -> impl Iterator<Item = &Phrase<'t>> + Clone {
        let details = self.details.iter().filter(move |it| it.part == part);
        details.map(|it| &it.phrase)
    }

    pub fn has(&self, part: Part) -> bool {
        self.all(part).next().is_some()
    }

    /// Whether the word stands in the ban or in its clause.
    pub fn says(&self, marker: Marker) -> bool {
        let is_in_ban = !self.what.is_literal && self.what.has(marker);
        is_in_ban || self.around.contains(&Term::Marker(marker))
    }

    /// The verbs of its clause that are not part of a mark.
    pub fn verbs_around(&self) -> impl DoubleEndedIterator<Item = Verb> {
        self.around.iter().filter_map(|term| match term {
            Term::Verb(verb) => Some(*verb),
            _ => None,
        })
    }

    pub fn is_by_hand(&self) -> bool {
        self.has(Part::ByHand)
            || (!self.what.is_literal && self.what.has(Marker::Directly))
            || (self.banned.is_on_files() && self.says(Marker::Directly))
    }

    /// Whether a detail of this kind can be about it.
    fn takes(&self, part: Part) -> bool {
        match part {
            Part::In | Part::Outside => !matches!(self.banned, Banned::Call | Banned::Fetch),
            Part::With | Part::Without | Part::Bare => self.banned == Banned::Run,
            Part::Server => self.banned == Banned::Call,
            _ => true,
        }
    }
}

impl Detail<'_> {
    pub fn does(&self, verbs: &[Verb]) -> bool {
        let is_said = |verb: &Verb| {
            self.around.contains(&Term::Verb(*verb))
                || (!self.phrase.is_literal && self.phrase.does(*verb))
        };
        verbs.iter().any(is_said)
    }

    /// Whether the ban would be wider than what was said if this were ignored.
    pub fn narrows(&self) -> bool {
        let narrowing = [
            Marker::Except,
            Marker::Unless,
            Marker::Outside,
            Marker::Only,
            Marker::In,
            Marker::For,
        ];
        let is_led_in = narrowing
            .iter()
            .any(|it| self.lead == Some(Term::Marker(*it)));
        match self.part {
            Part::Except => is_led_in,
            part => matches!(
                part,
                Part::In | Part::On | Part::With | Part::Without | Part::Outside
            ),
        }
    }
}

/// The sentence's deeds, and the details that are about none of them.
pub fn of<'t>(sentence: &Sentence<'t>, project: &Project<'_>) -> (Vec<Deed<'t>>, Vec<Detail<'t>>) {
    let mut deeds: Vec<Deed<'t>> = Vec::new();
    let mut details = Vec::new();
    for (number, mark) in sentence.marks.iter().enumerate() {
        let clause = sentence.clause_of(mark);
        let around = sentence.terms_around(clause);
        let mut mark = mark.clone();
        if is_flag_of_ban(number, sentence) {
            mark.part = Part::With;
            mark.banned = None;
        }
        let mark = &mark;
        for phrase in sentence.phrase(mark).alternatives(project) {
            if let Some(banned) = banned_by(mark, &phrase, sentence) {
                let alike = deeds.iter().filter(|it| it.banned == banned);
                deeds.push(Deed {
                    banned,
                    what: phrase.clone(),
                    start: mark.tokens.start,
                    end: mark.tokens.end,
                    clause,
                    around: [sentence.terms_about(clause), sentence.terms_trimmed(mark)].concat(),
                    siblings: alike.map(|it| it.what.clone()).collect(),
                    details: Vec::new(),
                });
            }
            if is_detail(mark.part) {
                details.push(Detail {
                    part: mark.part,
                    phrase,
                    clause,
                    around: around.clone(),
                    lead: sentence.lead_of(mark),
                });
            }
        }
    }
    share_nouns(&mut deeds);
    let all = deeds.clone();
    deeds.retain(|it| !is_only_a_verb(it, &all));
    details.retain(|it| !is_in_passing(it, &deeds, sentence) && !is_example(it));
    take_up_branches(&mut deeds, &details);
    let mut unattached = Vec::new();
    for detail in details {
        let owners = owners(&detail, &deeds, sentence);
        for &owner in &owners {
            deeds[owner].details.push(detail.clone());
        }
        if owners.is_empty() {
            unattached.push(detail);
        }
    }
    (deeds, unattached)
}

/// What the mark bans. Some things can be banned in one way only, whatever the tagger made of them.
fn banned_by(mark: &Mark, phrase: &Phrase<'_>, sentence: &Sentence<'_>) -> Option<Banned> {
    let Some(banned) = mark.banned else {
        // A server is itself the ban where the sentence has no other.
        return (mark.part == Part::Server && !sentence.has(Part::Ban)).then_some(Banned::Call);
    };
    let stops = |it: &Mark| sentence.clauses[sentence.clause_of(it)].stops;
    let has_server = sentence
        .marked(Part::Server)
        .any(|it| stops(it) == stops(mark));
    let is_tool =
        Tool::find(phrase.typed).is_some() && phrase.typed.matches(char::is_uppercase).count() > 1;
    let is_credit = [Noun::Attribution, Noun::CoAuthor]
        .map(|it| Some(Term::Noun(it)))
        .contains(&phrase.term());
    let says_nothing = !phrase.is_literal
        && phrase.unknown.is_empty()
        && phrase.terms == [Term::Marker(Marker::Directly)];
    Some(match banned {
        _ if says_nothing => return None,
        _ if phrase.typed == Tool::WebFetch.name() && sentence.has(Part::Except) => Banned::Fetch,
        _ if is_tool || phrase.typed.starts_with(SERVER_PREFIX) => Banned::Call,
        _ if has_server && !phrase.is_literal => Banned::Call,
        _ if is_credit => Banned::Add,
        Banned::Edit if spelt::is_git_setting(phrase.typed) => Banned::Run,
        Banned::Add if phrase.typed == "git add" => Banned::Run,
        _ => banned,
    })
}

/// In "never push with --force" and "no --force with npm install" the flag is no ban of its own.
fn is_flag_of_ban(number: usize, sentence: &Sentence<'_>) -> bool {
    let is_flag = |mark: &Mark| sentence.phrase(mark).typed.starts_with('-');
    let own = &sentence.marks[number];
    let in_clause = sentence.marks_in(sentence.clauses[sentence.clause_of(own)].tokens.clone());
    let mut commands = in_clause.filter(|it| it.banned == Some(Banned::Run) && !is_flag(it));
    let is_linked = |command: &Mark| {
        let between =
            command.tokens.end.min(own.tokens.end)..command.tokens.start.max(own.tokens.start);
        let is_means =
            command.tokens.start < own.tokens.start && sentence.phrase(command).does(Verb::Skip);
        !is_means
            && sentence.tokens[between]
                .iter()
                .any(|it| it.is_any(&[Marker::With, Marker::To, Marker::In]))
    };
    own.banned == Some(Banned::Run) && is_flag(own) && commands.any(is_linked)
}

/// In "drop or truncate tables" both verbs have the noun.
fn share_nouns(deeds: &mut [Deed<'_>]) {
    for at in (1..deeds.len()).rev() {
        let next = deeds[at].clone();
        let deed = &mut deeds[at - 1];
        let is_lone_verb =
            matches!(deed.what.terms[..], [Term::Verb(verb)] if !rules::is_a_command(verb));
        let are_words = !deed.what.is_literal && deed.what.unknown.is_empty();
        if is_lone_verb && are_words && deed.clause == next.clause && deed.banned == next.banned {
            deed.what.terms.extend(next.what.nouns().map(Term::Noun));
        }
    }
}

/// "… and never push to either of them" is about each branch that was named before.
fn take_up_branches<'t>(deeds: &mut [Deed<'t>], details: &[Detail<'t>]) {
    for deed in deeds {
        let points_back = matches!(
            deed.around[..],
            [.., Term::Marker(Marker::To), Term::Marker(Marker::Pronoun)]
                | [.., Term::Marker(Marker::Pronoun), Term::Noun(Noun::Branch)]
        );
        if !deed.what.does(Verb::Push) || !points_back {
            continue;
        }
        let is_branch = |it: &&Detail<'_>| it.part == Part::On || it.phrase.names(Noun::Trunk);
        for detail in details
            .iter()
            .filter(is_branch)
            .filter(|it| it.clause < deed.clause)
        {
            deed.details.push(Detail {
                part: Part::On,
                ..detail.clone()
            });
        }
    }
}

/// Whether it only repeats the verb of another ban: the "edited" of "only en.json may be edited".
fn is_only_a_verb(deed: &Deed<'_>, all: &[Deed<'_>]) -> bool {
    let what = &deed.what;
    let is_slight = |it: &Term| match it {
        Term::Verb(verb) => !rules::is_a_command(*verb) || deed.banned != Banned::Run,
        Term::Marker(Marker::Pronoun | Marker::New) => true,
        _ => false,
    };
    let is_bare =
        what.unknown.is_empty() && what.terms.iter().all(is_slight) && !is_program(what.typed);
    let mut others = all
        .iter()
        .filter(|it| !it.what.unknown.is_empty() || !it.what.terms.iter().all(is_slight));
    match deed.banned {
        Banned::Run
            if matches!(what.typed, "git" | "git add")
                || what.terms == [Term::Verb(Verb::Stage)] =>
        {
            all.iter().any(|it| it.banned == Banned::Stage)
        }
        Banned::Call => false,
        Banned::Run if is_subcommand(what.typed) => false,
        banned if banned.is_on_files() => is_bare && others.any(|it| it.banned.is_on_files()),
        banned => is_bare && others.any(|it| it.banned == banned),
    }
}

/// "No rebasing, and that includes --rebase" narrows nothing.
fn is_example(detail: &Detail<'_>) -> bool {
    let is_limit = matches!(detail.part, Part::With | Part::Without | Part::Except);
    let is_listed = detail.around.contains(&Term::Marker(Marker::Example));
    let excepts = detail.around.iter().any(|it| {
        matches!(
            it,
            Term::Marker(Marker::Except | Marker::Allow | Marker::With | Marker::Without)
        )
    });
    is_limit && is_listed && !excepts && detail.phrase.typed.starts_with('-')
}

/// Whether a place is only spoken of in a clause of its own: "… our code goes in src/".
fn is_in_passing(detail: &Detail<'_>, deeds: &[Deed<'_>], sentence: &Sentence<'_>) -> bool {
    let tokens = sentence.tokens_of(detail.clause);
    let is_apart =
        deeds.iter().all(|it| it.clause != detail.clause) && !tokens.iter().any(|it| it.forbids());

    let is_statement = sentence.clauses[detail.clause].tokens.clone().any(|at| {
        let token = &sentence.tokens[at];
        !sentence.is_marked(at)
            && (token.term.is_none() || token.verb().is_some() || token.is(Marker::Copula))
    });
    let is_taken_up = deeds.iter().any(|it| {
        let points_back = it
            .around
            .iter()
            .any(|it| matches!(it, Term::Marker(Marker::Pronoun | Marker::In)));
        it.clause > detail.clause && (points_back || it.banned == Banned::Add)
    });
    let is_scene = tokens[0].is_any(&[Marker::In, Marker::For, Marker::When, Marker::Only])
        || tokens[tokens.len() - 1].is_any(&[Marker::Within, Marker::Then]);
    // "The other files in locales/ come from elsewhere" is no exception.
    let is_about_the_rest = detail.part == Part::Except
        && detail.around.contains(&Term::Marker(Marker::Else))
        && !detail.around.contains(&Term::Marker(Marker::Allow));
    (detail.part == Part::In || is_about_the_rest)
        && !deeds.is_empty()
        && is_apart
        && is_statement
        && !is_taken_up
        && !is_scene
}

fn is_detail(part: Part) -> bool {
    !matches!(
        part,
        Part::Ban | Part::Only | Part::Need | Part::Check | Part::Gate | Part::Chore | Part::Rest
    )
}

/// The deeds that a detail is about: those of its clause, else of its sentence, else of the text.
fn owners(detail: &Detail<'_>, deeds: &[Deed<'_>], sentence: &Sentence<'_>) -> Vec<usize> {
    let stops = |clause: usize| sentence.clauses[clause].stops;
    let is_in_clause = |deed: &Deed<'_>| deed.clause == detail.clause;
    let is_in_sentence = |deed: &Deed<'_>| stops(deed.clause) == stops(detail.clause);
    // "Ask before A or B" covers B, and "ask before A, and never B" doesn't.
    let is_under_ask = |deed: &Deed<'_>| {
        let has_own_word = sentence
            .tokens_of(deed.clause)
            .iter()
            .any(|it| it.forbids());
        is_in_clause(deed) || (is_in_sentence(deed) && !has_own_word)
    };
    let is_in_text = |_: &Deed<'_>| true;

    let scopes: [&dyn Fn(&Deed<'_>) -> bool; 3] = match detail.part {
        Part::Ask if deeds.iter().any(is_in_clause) => [&is_under_ask; 3],
        Part::Server | Part::Offer => [&is_in_text; 3],
        _ => [&is_in_clause, &is_in_sentence, &is_in_text],
    };
    for is_in_scope in scopes {
        let is_owner = |at: &usize| is_in_scope(&deeds[*at]) && deeds[*at].takes(detail.part);
        let owners: Vec<_> = (0..deeds.len()).filter(is_owner).collect();
        if !owners.is_empty() {
            return owners;
        }
    }
    Vec::new()
}
