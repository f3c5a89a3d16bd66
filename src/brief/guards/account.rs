//! Giving each clause of a marked sentence its due: a guard, a chore, a reason, or left over.

use std::collections::BTreeSet;

use super::deed::{self, Deed, Detail};
use super::sentence::Sentence;
use super::{Call, Guard, Hooks, Project, asides, breadth, chores, demands, leeway, rules};
use crate::brief::policy::{Ban, Policy};
use crate::language::bans::Part;
use crate::language::phrases::Phrases;
use crate::language::phrases::guard::{Marker, Term};

struct Account<'a> {
    sentence: &'a Sentence<'a>,
    project: &'a Project<'a>,
    guards: Vec<Guard>,
    /// The clauses that nothing enforces.
    left_over: BTreeSet<usize>,
    /// Those that were marked as chores, and only stand beside a guard.
    remarks: BTreeSet<usize>,
}

pub fn of(sentence: &Sentence<'_>, project: &Project<'_>) -> Hooks {
    let mut account = Account {
        sentence,
        project,
        guards: Vec::new(),
        left_over: BTreeSet::new(),
        remarks: BTreeSet::new(),
    };
    let (deeds, mut unattached) = deed::of(sentence, project);
    account.leave_the_rest(&deeds);
    let demands = demands::of(sentence, &mut unattached, project);
    let chores = chores::of(sentence);
    // A chore's own words say which files it is about.
    let is_in_chore = |clause: usize| {
        chores
            .iter()
            .any(|(own, it)| *own == clause && it.is_some())
    };
    let idle = unattached
        .iter()
        .filter(|it| it.narrows() && !is_in_chore(it.clause));
    account.left_over.extend(idle.map(|it| it.clause));
    account.enforce(&deeds);
    for (clause, policy) in demands {
        match policy {
            Some(policy) => account.add(policy, &[]),
            None => account.leave(clause),
        }
    }
    let mut orders = Vec::new();
    for (clause, order) in chores {
        let has_moment = order.is_some() && asides::names_moment(sentence, clause);
        if account.is_remark(clause) && !has_moment {
            account.remarks.insert(clause);
        } else if let Some(order) = order {
            orders.push(order);
        } else {
            account.leave(clause);
        }
    }
    account.finish(orders)
}

impl Account<'_> {
    fn leave(&mut self, clause: usize) {
        self.left_over.insert(clause);
    }

    /// Whether a chore may only stand beside a guard: "Tell me when you finish".
    fn is_remark(&self, clause: usize) -> bool {
        let marks = self
            .sentence
            .marks_in(self.sentence.clauses[clause].tokens.clone());
        let is_chore = marks.map(|it| it.part).eq([Part::Chore]);
        let tokens = self.sentence.tokens_of(clause);
        is_chore
            && !self.guards.is_empty()
            && !asides::is_added(self.sentence, clause)
            && !tokens.iter().any(|it| it.forbids())
    }

    /// A condition that no program can detect takes the bans of its sentence with it.
    fn leave_the_rest(&mut self, deeds: &[Deed<'_>]) {
        let sentence = self.sentence;
        for clause in 0..sentence.clauses.len() {
            if sentence.is_unmarked(clause)
                && asides::is_added(self.sentence, clause)
                && !deeds.is_empty()
            {
                self.leave(clause);
            }
        }
        let conditions = [Marker::When, Marker::Unless, Marker::Except, Marker::Then];
        for mark in sentence.marked(Part::Rest) {
            let clause = sentence.clause_of(mark);
            if asides::is_advice(self.sentence, clause) {
                continue;
            }
            self.leave(clause);
            let tokens = sentence.tokens_of(clause);
            let ends = [tokens.first(), tokens.last()];
            if ends.into_iter().flatten().any(|it| it.is_any(&conditions)) {
                let stops = sentence.clauses[clause].stops;
                let clauses = deeds.iter().map(|it| it.clause);
                let bound = clauses.filter(|it| sentence.clauses[*it].stops == stops);
                self.left_over.extend(bound);
            }
        }
    }

    fn enforce(&mut self, deeds: &[Deed<'_>]) {
        let mut found = Vec::new();
        let mut honoured = Vec::new();
        for deed in deeds {
            if breadth::is_narrowed_by_next(self.sentence, deed, deeds) {
                continue;
            }
            if breadth::has_unread_limit(self.sentence, deed) {
                self.leave(deed.clause);
            }
            let policies = rules::policies(deed, self.project);
            let is_total = |it: &Policy| {
                it.bans.iter().any(|ban| ban.target == "*") && deed.details.is_empty()
            };
            if policies.as_ref().is_none_or(|it| it.iter().any(is_total))
                && breadth::is_spelt_out(self.sentence, deed, deeds)
            {
                continue;
            }
            let Some(mut policies) = policies else {
                self.leave(deed.clause);
                continue;
            };
            let mut passes = Vec::new();
            for detail in &deed.details {
                let calls = leeway::make_room(&mut policies, detail, self.project);
                if let Some(calls) = calls {
                    honoured.push(detail.phrase.typed);
                    passes.extend(calls);
                }
            }
            found.push((deed, policies, passes));
        }
        for (deed, policies, _) in &found {
            let is_ignored = |it: &&Detail<'_>| {
                it.part == Part::Except && it.narrows() && !honoured.contains(&it.phrase.typed)
            };
            if let Some(exception) = deed.details.iter().find(is_ignored) {
                self.left_over.extend([deed.clause, exception.clause]);
            }
            if !policies.iter().all(|it| rules::is_sound(it, deed)) {
                self.leave(deed.clause);
            }
        }
        for (deed, policies, passes) in found {
            if self.left_over.contains(&deed.clause) {
                continue;
            }
            for mut policy in policies {
                for ban in &mut policy.bans {
                    ban.ask = deed.has(Part::Ask);
                }
                policy.name = title(&policy, deed);
                self.add(policy, &passes);
            }
        }
    }

    /// Bans with the same limits share a guard.
    fn add(&mut self, policy: Policy, passes: &[Call]) {
        let is_alike = |other: &Policy| {
            (&other.limits, &other.spared, &other.exceptions)
                == (&policy.limits, &policy.spared, &policy.exceptions)
        };
        let Some(guard) = self.guards.iter_mut().find(|it| is_alike(&it.policy)) else {
            let passes = passes.to_vec();
            return self.guards.push(Guard { policy, passes });
        };
        rules::add(&mut guard.policy.bans, policy.bans);
        rules::add(&mut guard.passes, passes.iter().cloned());
    }

    /// Whether the clause gives a reason, an alternative or a permission, which Claude is told.
    fn is_told(&self, clause: usize) -> bool {
        let tokens = self.sentence.tokens_of(clause);
        let marks = self
            .sentence
            .marks_in(self.sentence.clauses[clause].tokens.clone());
        let parts: Vec<_> = marks.map(|it| it.part).collect();
        let is_offer = |part: &Part| matches!(part, Part::Offer | Part::Except | Part::Existing);
        let forbids = tokens.iter().any(|it| it.forbids());
        let words = tokens
            .iter()
            .filter(|it| !it.is(Marker::Filler) && !it.continues);
        if self.left_over.contains(&clause) {
            false
        } else if (asides::is_advice(self.sentence, clause) && parts.contains(&Part::Rest))
            || self.remarks.contains(&clause)
        {
            true
        } else if parts.is_empty() {
            words.count() > if forbids { 3 } else { 1 }
        } else {
            let describes = tokens.iter().any(|it| it.is(Marker::Copula));
            let is_ban = |part: &Part| *part == Part::Ban;
            !forbids && (parts.iter().all(is_offer) || (describes && parts.iter().all(is_ban)))
        }
    }

    fn finish(mut self, chores: Vec<String>) -> Hooks {
        let told = self.sentence.quote_runs(|clause| self.is_told(clause));
        for guard in &mut self.guards {
            guard.policy.reason = (!told.is_empty()).then(|| told.join("; "));
        }
        Hooks {
            left_over: self.sentence.quote_runs(|it| self.left_over.contains(&it)),
            guards: self.guards,
            chores,
        }
    }
}

/// The words for a guard's name, where its bans are too many or too cryptic to spell one.
fn title(policy: &Policy, deed: &Deed<'_>) -> Option<String> {
    const MOST_BANS: usize = 3;
    let is_cryptic = |ban: &Ban| ban.target.starts_with("regex:") || ban.target == "*";
    let is_plain = policy.bans.len() <= MOST_BANS && !policy.bans.iter().any(is_cryptic);
    if is_plain && policy.limits.branches.is_empty() {
        return None;
    }
    let mut words = vec![policy.bans.first()?.kind().name().to_owned()];
    let limits = [Part::On, Part::In, Part::With].into_iter();
    for phrase in [&deed.what]
        .into_iter()
        .chain(limits.flat_map(|it| deed.all(it)))
    {
        if phrase.is_literal {
            words.push(phrase.typed.to_lowercase());
            continue;
        }
        words.extend(phrase.terms.iter().filter_map(|term| match term {
            Term::Verb(verb) if rules::is_a_command(*verb) => Some(verb.name()),
            Term::Noun(noun) => Some(noun.name()),
            Term::Snippet(snippet) => Some(snippet.name()),
            Term::FileType(file_type) => Some(file_type.name()),
            Term::Verb(_) | Term::Marker(_) => None,
        }));
    }
    (words.len() > 1).then(|| words.join(" "))
}
