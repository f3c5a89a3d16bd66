//! Giving each clause its due: a guard, a chore, an offer, a reason, or a place among the left over.

use std::ops::Range;

use indexmap::IndexSet;

use super::chunks::Pause;
use super::clauses::{self, Clause, Role};
use super::deeds::{self, Deed};
use super::object::Object;
use super::rules::{self, branches_of};
use super::tokens::{Item, Token};
use super::{Call, Guard, Hooks, Project, demands, leeway, servers, tokens};
use crate::brief::decision::Origin;
use crate::brief::policy::{Action, Ban, Limits, Policy};
use crate::brief::{Moment, Slots};
use crate::format::lines;
use crate::language::phrases::Phrases;
use crate::language::phrases::guard::{Marker, Noun, Term, Verb, order_of_checks};
use crate::language::phrases::request::Chore;
use crate::survey::Manager;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fate {
    Open,
    Enforced,
    Chore,
    /// A reason, an alternative or a permission, which Claude is told.
    Told,
    LeftOver,
}

struct Account<'a> {
    text: &'a str,
    project: &'a Project<'a>,
    origin: Origin,
    clauses: Vec<Clause>,
    deeds: Vec<Vec<Deed>>,
    fates: Vec<Fate>,
    server: Option<String>,
    policies: Vec<Policy>,
    /// The clause that each policy comes from.
    sources: Vec<usize>,
    passes: Vec<Call>,
    chores: Vec<String>,
}

pub fn of(text: &str, origin: Origin, project: &Project<'_>) -> Hooks {
    let tokens = tokens::of(text, project);
    let server = servers::named(text, &tokens, project).map(|(name, _)| name);
    let clauses = clauses::of(tokens);
    let mut account = Account {
        text,
        project,
        origin,
        deeds: clauses
            .iter()
            .map(|it| deeds::of(text, &it.tokens))
            .collect(),
        fates: vec![Fate::Open; clauses.len()],
        clauses,
        server,
        policies: Vec::new(),
        sources: Vec::new(),
        passes: Vec::new(),
        chores: Vec::new(),
    };
    account.find_chores();
    for step in [
        Account::ban,
        Account::implied,
        Account::demand,
        Account::settle,
    ] {
        for at in 0..account.clauses.len() {
            if account.fates[at] == Fate::Open {
                step(&mut account, at);
            }
        }
    }
    account.finish()
}

impl Account<'_> {
    fn role(&self, at: usize) -> Role {
        self.clauses[at].role()
    }

    fn forbids(&self, at: usize) -> bool {
        matches!(self.role(at), Role::Ban | Role::Ask)
    }

    /// The clauses as typed, with the quotes around their first and last words.
    fn typed(&self, clauses: Range<usize>) -> String {
        let quotes = ['`', '"', '\'', '“', '”', '「', '」'];
        let first = &self.clauses[clauses.start];
        let joints = [Marker::And, Marker::But, Marker::Also, Marker::Because];
        let opening = first.tokens.iter().find(|it| !it.is_any(&joints));
        let start = opening.map_or(first.span().start, |token| token.span.start);
        let end = self.clauses[clauses.end - 1].span().end;
        let start = self.text[..start]
            .strip_suffix(quotes)
            .map_or(start, str::len);
        let after = self.text[end..]
            .strip_prefix(quotes)
            .unwrap_or(&self.text[end..]);
        let typed = lines::flatten(&self.text[start..self.text.len() - after.len()]);
        let is_open = typed.matches('(').count() > typed.matches(')').count();
        if is_open { typed + ")" } else { typed }
    }

    /// Marks each run of clauses that orders work at some moment.
    fn find_chores(&mut self) {
        let has_moment = |it: &Clause| it.has(Marker::Before) || it.has(Marker::After);
        let ends_gate = |at: usize| {
            let clause = &self.clauses[at];
            let is_spelt = clause
                .objects()
                .any(|it| matches!(it, Object::Flag(_) | Object::Path(_) | Object::Code(_)));
            at > 0 && clause.has(Marker::Outcome) && !is_spelt && has_moment(&self.clauses[at - 1])
        };
        let may_be_chore = |at| matches!(self.role(at), Role::Order | Role::Gate) || ends_gate(at);
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, clause) in self
            .clauses
            .iter()
            .enumerate()
            .filter(|(at, _)| may_be_chore(*at))
        {
            match runs.last_mut() {
                Some(run)
                    if run.end == at
                        && (clause.pause != Some(Pause::Stop)
                            || clause.role() == Role::Gate
                            || clause.opens_with(&[Marker::When]))
                        && !(has_moment(clause)
                            && self.clauses[run.clone()].iter().any(has_moment)) =>
                {
                    run.end += 1
                }
                _ => runs.push(at..at + 1),
            }
        }
        for run in runs {
            let clauses = &self.clauses[run.clone()];
            let orders = self.gates(clauses).unwrap_or_else(|| {
                // "… and stop if it fails" is what the hook does anyway.
                let is_tail = clauses.len() > 1
                    && has_moment(&clauses[0])
                    && self.role(run.end - 1) != Role::Order;
                vec![self.typed(run.start..run.end - usize::from(is_tail))]
            });
            let is_chore = match Slots::of(&orders[0]).moment {
                _ if clauses[0].opens_with(&[Marker::Instead]) => false,
                Some(Moment::AfterEdit) => {
                    run.start == 0
                        || clauses.iter().any(has_moment)
                        || clauses[0].opens_with(&[Marker::Also])
                        || clauses[0].tokens[0].is(Marker::And)
                }
                Some(Moment::BeforeCommand) => {
                    clauses.iter().any(|it| {
                        has_moment(it)
                            || it.role() == Role::Gate
                            || it.has(Marker::Unless)
                            || it.has(Marker::Must)
                    }) || clauses.len() == self.clauses.len()
                }
                moment => moment.is_some(),
            };
            if is_chore {
                self.chores.extend(orders);
                self.fates[run].fill(Fate::Chore);
            }
        }
    }

    /// "Never commit or push with failing tests" as an order for each, if it names all plainly.
    fn gates(&self, clauses: &[Clause]) -> Option<Vec<String>> {
        let mut gated = IndexSet::new();
        let mut checks = IndexSet::new();
        for token in clauses.iter().flat_map(|it| &it.tokens) {
            let typed = &self.text[token.span.clone()];
            match &token.item {
                Item::Verb(Verb::Commit) => gated.insert("git commit"),
                Item::Verb(Verb::Push) => gated.insert("git push"),
                Item::Object(Object::Command(it)) if it == "git commit" || it == "git push" => {
                    gated.insert(it)
                }
                Item::Object(Object::Command(it) | Object::Path(it)) => {
                    checks.insert(format!("`{it}`"))
                }
                Item::Object(Object::Noun(Noun::Code | Noun::Files) | Object::Pronoun) => continue,
                Item::Object(_) | Item::Word(_) => {
                    checks.insert(Chore::find_any(typed).next()?.1.name())
                }
                Item::Verb(Verb::Skip)
                | Item::Marker(Marker::Needless | Marker::After | Marker::Reserved) => return None,
                _ => continue,
            };
        }
        let has_gate = clauses.iter().any(|it| it.role() == Role::Gate);
        let is_plain = clauses
            .iter()
            .all(|it| it.role() == Role::Gate || it.has(Marker::Before) || it.has(Marker::Outcome));
        let is_wanted = has_gate || (gated.len() > 1 && clauses[0].has(Marker::Before));
        if !is_wanted || !is_plain || checks.is_empty() || gated.is_empty() {
            return None;
        }
        let checks: Vec<_> = checks.into_iter().collect();
        Some(
            gated
                .iter()
                .map(|it| order_of_checks(&checks, it))
                .collect(),
        )
    }

    /// The words for a guard's name, where its bans are too many or too cryptic to spell one.
    fn title(&self, policy: &Policy, source: usize) -> Option<String> {
        const MOST_BANS: usize = 3;
        let is_cryptic = |ban: &Ban| ban.target.starts_with("regex:") || ban.target == "*";
        if policy.bans.len() <= MOST_BANS
            && !policy.bans.iter().any(is_cryptic)
            && policy.limits.branches.is_empty()
        {
            return None;
        }
        let mut words = vec![policy.bans.first()?.kind().name().to_owned()];
        for token in &self.clauses[source].tokens {
            words.push(match &token.item {
                Item::Verb(verb)
                    if policy.covers(Action::Run) && *verb != Verb::Run && *verb != Verb::Use =>
                {
                    verb.name()
                }
                Item::Object(Object::Noun(noun)) => noun.name(),
                Item::Object(Object::Snippet(snippet, _)) => snippet.name(),
                Item::Object(Object::Type(file_type)) => file_type.name(),
                Item::Object(object) => object.text().unwrap_or_default().to_lowercase(),
                _ => continue,
            });
        }
        (words.len() > 1).then(|| words.join(" "))
    }

    fn enforce(&mut self, at: usize, policies: Vec<Policy>) {
        self.fates[at] = Fate::Enforced;
        for mut policy in policies {
            for ban in &mut policy.bans {
                ban.ask = self.role(at) == Role::Ask;
            }
            self.policies.push(policy);
            self.sources.push(at);
        }
    }

    fn ban(&mut self, at: usize) {
        if !self.forbids(at) || (self.origin == Origin::MemoryFile && !self.is_outright(at)) {
            return;
        }
        if let Some(server) = &self.server {
            let clause = &self.clauses[at];
            if clause.role() == Role::Ask && self.is_bare(at) {
                return;
            }
            if let Some(tools) = servers::tools(self.text, clause, server) {
                self.enforce(at, vec![servers::policy(tools, server)]);
                return;
            }
        }
        let each = self.deeds[at].iter().map(|deed| {
            let deed = self.completed(at, deed)?;
            let demands = (!deed.without.is_empty() && deed.does(&[Verb::Commit]))
                || deed.names(Noun::Length);
            rules::policies(&deed, self.project)
                .or_else(|| demands::of_git(&deed, self.project).filter(|_| demands))
        });
        if let Some(policies) = each.collect::<Option<Vec<_>>>() {
            let policies = policies.concat();
            // A ban on every file is more often a misreading than a wish.
            let is_total = |it: &Policy| {
                it.bans.iter().any(|ban| {
                    ban.target == "*" && matches!(ban.action, Action::Edit | Action::Read)
                }) && it.limits == Limits::default()
                    && it.spared.is_empty()
            };
            if self.clauses.len() == 1
                || self.role(at) == Role::Ask
                || !policies.iter().any(is_total)
            {
                self.enforce(at, policies);
            }
        }
    }

    /// Nobody asked for a hook from a document's sentence, so it must be an order in known words.
    fn is_outright(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        let is_unknown = |it: &&Token| matches!(it.item, Item::Word(_));
        let deeds = &self.deeds[at];
        let is_name = |it: &&Object| matches!(it, Object::Name(_));
        let names = deeds.iter().flat_map(Deed::objects).filter(is_name).count();
        let has_verb = clause
            .tokens
            .iter()
            .any(|it| it.verb().is_some() || it.is(Marker::CodeWord));
        let has_command = clause
            .objects()
            .any(|it| matches!(it, Object::Command(_) | Object::Snippet(..)));
        let is_in_passing = clause.pause == Some(Pause::Parenthesis) || clause.has_subject();
        clause.tokens.iter().filter(is_unknown).count() == names
            && (has_verb || (has_command && clause.opens_with(&[Marker::Not])))
            && !self.is_bare(at)
            && !is_in_passing
    }

    /// Whether the clause names nothing of its own, as "ask me first" doesn't.
    fn is_bare(&self, at: usize) -> bool {
        let is_vague = |it: &Object| matches!(it, Object::Pronoun | Object::Noun(Noun::Files));
        let is_bare = |deed: &Deed| {
            deed.objects().all(is_vague)
                && deed.traits.is_empty()
                && deed
                    .verbs
                    .iter()
                    .all(|it| matches!(it, Verb::Run | Verb::Use | Verb::Edit))
        };
        self.deeds[at].iter().all(is_bare)
    }

    /// The deed with what it takes over from the clauses before it. `None` if it only repeats them.
    fn completed(&self, at: usize, deed: &Deed) -> Option<Deed> {
        let mut deed = deed.clone();
        let is_named = |it: &&Object| **it != Object::Pronoun;
        if deed.has(Marker::Else)
            && deed.objects().all(|it| matches!(it, Object::Noun(_)))
            && deed.except.is_empty()
            && deed.outside.is_empty()
        {
            return None;
        }
        if deed.places.contains(&Object::Pronoun)
            && deed.does(&[Verb::Push, Verb::Commit, Verb::Merge, Verb::ForcePush])
        {
            let earlier = self.clauses[..at].iter().flat_map(Clause::objects);
            deed.places = earlier
                .filter(|it| branches_of(it, false, self.project).is_some())
                .cloned()
                .collect();
            deed.places.first()?;
        }
        if deed.has(Marker::Else)
            && deed.except.is_empty()
            && deed.outside.is_empty()
            && deed.places.is_empty()
        {
            // "Tests go in tests/, never anywhere else".
            deed.except
                .clone_from(&self.deeds[at.checked_sub(1)?].last()?.places);
            deed.except.first()?;
        }
        let topic = (0..at).rev().find_map(|earlier| {
            let deed = self.deeds[earlier]
                .iter()
                .find(|it| it.objects().any(|it| is_named(&it)))?;
            Some((earlier, deed))
        });
        let Some((earlier, topic)) = topic else {
            return Some(deed);
        };
        let named = self.topic(earlier, topic);
        let has_pronoun = deed.targets.contains(&Object::Pronoun);
        let is_on_branch = |it: &Object| branches_of(it, false, self.project).is_some();
        let stands_alone = deed
            .verbs
            .iter()
            .any(|verb| super::commands::of_verb(*verb, self.project).is_some())
            && !(deed.does(&[Verb::Commit])
                && self.role(earlier) == Role::Statement
                && matches!(named[..], [Object::Path(_), ..]));
        let is_about_files = named
            .iter()
            .all(|it| matches!(it, Object::Path(_) | Object::Noun(_) | Object::Type(_)));
        if deed.places.contains(&Object::Pronoun) {
            deed.places.clone_from(&named);
        } else if !deed.targets.is_empty()
            && deed.targets.iter().all(is_on_branch)
            && deed.verbs.is_empty()
        {
            deed.places = std::mem::replace(&mut deed.targets, named);
        } else if deed.verbs.is_empty()
            && matches!(named[..], [Object::Command(_)])
            && self.role(earlier) == Role::Allow
            && self.clauses[at].has(Marker::To)
        {
            // "You may ssh to one host but never to the other".
            deed.places.append(&mut deed.targets);
            deed.targets = named;
        } else if has_pronoun && stands_alone && (!is_about_files || self.forbids(earlier)) {
            deed.targets.retain(|it| *it != Object::Pronoun);
        } else if has_pronoun
            || (deed.targets.is_empty()
                && !stands_alone
                && deed.traits.is_empty()
                && (deed.places.is_empty()
                    || deed.verbs.is_empty()
                    || deed.places.iter().all(|it| it.is(Noun::Root))))
        {
            if self.fates[earlier] == Fate::Enforced
                && self.is_bare(at)
                && (deed.verbs.is_empty() || self.role(at) == Role::Ask)
            {
                return None;
            }
            deed.targets.retain(|it| *it != Object::Pronoun);
            deed.targets.extend(named);
            deed.marks.extend(
                topic
                    .marks
                    .iter()
                    .filter(|it| matches!(it, Marker::Existing | Marker::Committed | Marker::New)),
            );
            if self.clauses[earlier]
                .objects()
                .any(|it| it.is(Noun::Generated))
            {
                deed.marks.push(Marker::Directly);
            }
            if deed.places.is_empty()
                && self.clauses[earlier].has(Marker::Subject)
                && deed.verbs.is_empty()
            {
                deed.places.clone_from(&topic.places);
            }
        }
        let is_contrast = deed.verbs.is_empty() && !deed.has(Marker::Protect) && earlier + 1 == at;
        if is_contrast && self.clauses[at].pause != Some(Pause::Stop) && !self.forbids(earlier)
            || is_contrast && self.is_bare(at)
        {
            let is_spelt_command = deed
                .targets
                .iter()
                .any(|it| matches!(it, Object::Command(_) | Object::Flag(_)));
            if !is_spelt_command {
                deed.verbs = topic.verbs.iter().take(1).copied().collect();
            }
        }
        Some(deed)
    }

    /// What "it" can mean after a clause: its subject, or else what it spells out.
    fn topic(&self, at: usize, deed: &Deed) -> Vec<Object> {
        let is_spelt = |it: &Object| {
            matches!(it, Object::Snippet(..))
                || (it.text().is_some() && !matches!(it, Object::Name(_) | Object::Branch(_)))
        };
        let clause = &self.clauses[at];
        let subjects = clause.subjects();
        let all: Vec<_> = clause.objects().cloned().collect();
        for objects in [&subjects, &deed.targets, &all] {
            let spelt: Vec<_> = objects.iter().filter(|it| is_spelt(it)).cloned().collect();
            let is_only_place = matches!(spelt[..], [Object::Path(_)])
                && deed
                    .targets
                    .iter()
                    .any(|it| matches!(it, Object::Noun(noun) if *noun != Noun::Files))
                && !deed.verbs.is_empty()
                && deed.places == spelt;
            if !spelt.is_empty() && !is_only_place {
                return spelt;
            }
        }
        let mut named = deed.targets.clone();
        named.retain(|it| *it != Object::Pronoun);
        if !subjects.is_empty() && self.role(at) == Role::Statement {
            named.truncate(1);
        }
        named
    }

    /// Where nothing is forbidden in so many words, to find fault with a thing is to ban it.
    fn implied(&mut self, at: usize) {
        let clause = &self.clauses[at];
        if self.origin == Origin::MemoryFile
            || !self.sources.is_empty()
            || !self.chores.is_empty()
            || (0..self.clauses.len()).any(|it| self.forbids(it))
        {
            return;
        }
        let mut deed = Deed::default();
        deed.targets = self.topic(at, &self.deeds[at][0]);
        let is_generated =
            clause.objects().any(|it| it.is(Noun::Generated)) && clause.has(Marker::Copula);
        let policies = match &deed.targets[..] {
            [Object::Path(_), ..] if is_generated || clause.has(Marker::Fault) => {
                deed.verbs.push(Verb::Edit);
                if is_generated {
                    deed.marks.push(Marker::Directly);
                }
                rules::policies(&deed, self.project)
            }
            [
                Object::Command(_) | Object::Code(_) | Object::Flag(_) | Object::Snippet(..),
                ..,
            ] if clause.has(Marker::Fault) => rules::policies(&deed, self.project),
            _ => None,
        };
        if let Some(policies) = policies {
            self.enforce(at, policies);
        }
    }

    fn demand(&mut self, at: usize) {
        let role = self.role(at);
        let is_manager =
            |it: &Object| matches!(it, Object::Command(name) if Manager::named(name).is_some());
        let names_manager = role == Role::Statement
            && self.clauses[at].has(Marker::Subject)
            && self.clauses[at].objects().any(is_manager)
            && !self.clauses[at].has(Marker::Report);
        if !(matches!(role, Role::Order | Role::Only) || names_manager)
            || self.clauses[at].has(Marker::Needless)
        {
            return;
        }
        let rules_out_the_rest = (at + 1..self.clauses.len())
            .any(|it| self.forbids(it) && self.clauses[it].has(Marker::Else));
        let is_only = role == Role::Only || names_manager || rules_out_the_rest;
        let is_free = self.sources.iter().all(|it| !self.forbids(*it));
        if let Some(server) = self.server.clone().filter(|_| is_only && is_free) {
            let reads = self.deeds[at]
                .iter()
                .any(|it| it.does(&[Verb::Read, Verb::Search, Verb::Access]));
            let mut policy = servers::policy(Vec::new(), &server);
            match servers::tools(self.text, &self.clauses[at], &server) {
                _ if reads => policy = servers::read_only(&server),
                Some(tools) if !tools.is_empty() => policy.limits.except_tools = tools,
                _ => return,
            }
            return self.enforce(at, vec![policy]);
        }
        let each = self.deeds[at].iter().map(|deed| {
            let others = || demands::of(deed, is_only, self.project).filter(|_| is_free);
            demands::of_git(deed, self.project).or_else(others)
        });
        if let Some(policies) = each.collect::<Option<Vec<_>>>() {
            self.enforce(at, policies.concat());
        }
    }

    /// Deals with a clause that gave no policy of its own.
    fn settle(&mut self, at: usize) {
        let clause = self.clauses[at].clone();
        let is_after_ban = self.sources.iter().any(|it| *it < at);
        let next = self.clauses.get(at + 1);
        let is_heading = next
            .is_some_and(|it| matches!(it.pause, Some(Pause::Colon | Pause::Dash)))
            && self.fates.get(at + 1) == Some(&Fate::Enforced);
        let repeats = self.is_bare(at)
            || (clause.has(Marker::Else) && clause.objects().all(|it| it.text().is_none()));
        let is_added = clause.tokens[0].is_any(&[Marker::And, Marker::Also])
            && clause.objects().all(|it| matches!(it, Object::Noun(_)))
            && !clause.has(Marker::Instead);
        self.fates[at] = match clause.role() {
            Role::Ask
                if is_after_ban
                    && (repeats || clause.opens_with(&[Marker::When, Marker::Instead])) =>
            {
                let last = self.sources.iter().copied().filter(|it| *it < at).max();
                for (policy, _) in self
                    .policies
                    .iter_mut()
                    .zip(&self.sources)
                    .filter(|(_, it)| Some(**it) == last)
                {
                    for ban in &mut policy.bans {
                        ban.ask = true;
                    }
                }
                Fate::Enforced
            }
            Role::Ban | Role::Ask if is_heading => Fate::Told,
            Role::Ban
                if !self.sources.is_empty()
                    && repeats
                    && self.deeds[at].iter().all(|it| !it.is_unclear) =>
            {
                Fate::Enforced
            }
            Role::Ban | Role::Gate if !self.sources.is_empty() && clause.has_subject() => {
                Fate::Told
            }
            Role::Ban if self.is_aside(at) => Fate::Told,
            Role::Ban | Role::Ask | Role::Gate => Fate::LeftOver,
            Role::Statement if is_after_ban && is_added && clause.pause == Some(Pause::Stop) => {
                Fate::LeftOver
            }
            Role::Statement => Fate::Told,
            // The rest of a list, whose items are unknown.
            Role::Order
                if self.origin == Origin::MemoryFile
                    && clause.pause == Some(Pause::Comma)
                    && clause.tokens.iter().all(|it| it.verb().is_none()) =>
            {
                Fate::LeftOver
            }
            Role::Only if self.sources.is_empty() => Fate::LeftOver,
            _ if self.sources.is_empty() => Fate::Told,
            Role::Order
                if clause.tokens[0].is(Marker::Also) || (is_added && clause.has(Marker::Must)) =>
            {
                Fate::LeftOver
            }
            role => self.offer(
                at,
                clause.has(Marker::Allow)
                    || role == Role::Allow
                    || (role == Role::Only && self.is_bare_place(at)),
            ),
        };
    }

    /// Whether a clause with a negation adds no ban to those that are enforced.
    fn is_aside(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        let spelt: Vec<_> = clause
            .objects()
            .filter(|it| !matches!(it, Object::Name(_)))
            .filter_map(Object::text)
            .collect();
        let is_after_ban = self.sources.iter().any(|it| *it < at);
        // "Fix the code, not the expected output".
        let is_contrast = is_after_ban
            && self.fates[at - 1] == Fate::Told
            && self.role(at - 1) == Role::Order
            && clause.tokens[0].is_any(&[Marker::Not, Marker::InsteadOf])
            && clause.pause != Some(Pause::Stop)
            && clause.tokens.get(1).is_some_and(|it| it.verb().is_none());
        // "The bot can't merge those".
        let is_report = is_after_ban
            && spelt.is_empty()
            && clause
                .tokens
                .iter()
                .take_while(|it| !it.is(Marker::Not))
                .any(|it| matches!(it.item, Item::Word(_)))
            && !clause.has(Marker::Must)
            && clause.pause != Some(Pause::Stop);
        let is_said_again = |text: &&str| {
            let later = self
                .policies
                .iter()
                .zip(&self.sources)
                .filter(|(_, it)| **it == at + 1);
            later
                .flat_map(|(policy, _)| &policy.bans)
                .any(|ban| ban.target == *text)
        };
        // "I don't want those values in the chat".
        let opening = self.text[clause.span()]
            .split(' ')
            .next()
            .unwrap_or_default();
        let is_motive = is_after_ban
            && spelt.is_empty()
            && Term::of(opening) == Some(Term::Marker(Marker::Subject))
            && clause.tokens.iter().all(|it| it.verb().is_none());
        is_motive
            || is_contrast
            || is_report
            || (!spelt.is_empty() && spelt.iter().all(is_said_again))
    }

    /// "Only in tests".
    fn is_bare_place(&self, at: usize) -> bool {
        self.deeds[at]
            .iter()
            .all(|it| it.verbs.is_empty() && it.targets.is_empty())
    }

    fn offer(&mut self, at: usize, is_allowed: bool) -> Fate {
        // An offer after a ban is about that ban's sentence, and one before any is about them all.
        let last = self.sources.iter().copied().filter(|it| *it < at).max();
        let start = last.map_or(0, |last| {
            (0..=last)
                .rfind(|it| self.clauses[*it].pause == Some(Pause::Stop))
                .unwrap_or(0)
        });
        let first = self.sources.iter().position(|it| *it >= start).unwrap_or(0);
        for deed in &self.deeds[at] {
            let is_about_ban =
                deed.targets.iter().all(|it| *it == Object::Pronoun) && deed.verbs.is_empty();
            let is_understood =
                !deed.is_unclear && !deed.places.iter().any(|it| matches!(it, Object::Name(_)));
            if is_allowed
                && is_about_ban
                && !is_understood
                && deed.targets.contains(&Object::Pronoun)
            {
                return Fate::LeftOver;
            }
            let policies = &mut self.policies[first..];
            self.passes
                .extend(leeway::make_room(policies, deed, is_allowed, self.project));
        }
        Fate::Told
    }

    /// Each run of clauses with this fate, as typed.
    fn all(&self, fate: Fate) -> Vec<String> {
        let mut runs = Vec::new();
        let mut start = 0;
        for run in self.fates.chunk_by(|left, right| left == right) {
            if run[0] == fate {
                runs.push(self.typed(start..start + run.len()));
            }
            start += run.len();
        }
        runs
    }

    fn finish(self) -> Hooks {
        let told = self.all(Fate::Told);
        let mut guards: Vec<Guard> = Vec::new();
        for (policy, source) in self.policies.iter().zip(&self.sources) {
            let is_alike = |guard: &&mut Guard| {
                let other = &guard.policy;
                (&other.limits, &other.spared, &other.exceptions)
                    == (&policy.limits, &policy.spared, &policy.exceptions)
            };
            let Some(guard) = guards.iter_mut().find(is_alike) else {
                let reason = (!told.is_empty()).then(|| told.join("; "));
                let name = self.title(policy, *source);
                let policy = Policy {
                    name,
                    reason,
                    ..policy.clone()
                };
                guards.push(Guard {
                    policy,
                    passes: self.passes.clone(),
                });
                continue;
            };
            for ban in &policy.bans {
                if !guard.policy.bans.contains(ban) {
                    guard.policy.bans.push(ban.clone());
                }
            }
        }
        Hooks {
            left_over: self.all(Fate::LeftOver),
            guards,
            chores: self.chores,
        }
    }
}
