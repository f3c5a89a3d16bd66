//! Giving each clause its due: it is a guard, a chore, an offer, a reason or left over.

mod chores;
mod reference;
mod rest;

use std::ops::Range;

use crate::brief::decision::Origin;
use crate::brief::guards::chunks::Pause;
use crate::brief::guards::clauses::{self, Clause, Role};
use crate::brief::guards::deeds::{self, Deed};
use crate::brief::guards::object::Object;
use crate::brief::guards::rules::{self};
use crate::brief::guards::tokens::{Item, Token};
use crate::brief::guards::{Call, Guard, Hooks, Project, demands, servers, tokens};
use crate::brief::policy::{Action, Ban, Limits, Policy};
use crate::format::lines;
use crate::language::phrases::Phrases;
use crate::language::phrases::guard::{Marker, Noun, Verb};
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
    let server = servers::named(text, &tokens, project);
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
        let mut deed = Deed {
            targets: self.topic(at, &self.deeds[at][0]),
            ..Deed::default()
        };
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
