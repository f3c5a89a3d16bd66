//! From a deed that is banned to the policies that ban it.
//!
//! What its object is decides the kind of ban, and the verb only chooses among the bans that fit.
//! Each function returns `None` for what a policy can't say, so nothing is widened to fit.

mod content;
mod paths;
mod settle;

use crate::brief::guards::commands::{self, list};
use crate::brief::guards::deeds::Deed;
use crate::brief::guards::files::Files;
use crate::brief::guards::object::{Object, is_name};
use crate::brief::guards::{Project, leeway, runs, texts};
use crate::brief::policy::{Action, Ban, Policy};
use crate::claude::facts::Tool;
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun, Snippet, Verb};
use crate::program::options::listed;
use settle::settle;

/// The names that branches and environments usually have.
const STAGES: &str = "dev development staging stage next stable qa uat canary beta gh-pages";
const GIT_VERBS: &[Verb] = &[
    Commit, Push, ForcePush, Merge, Rebase, Pull, Amend, Reset, HardReset,
];
const SKIPS_OF_HOOKS: [&str; 3] = ["HUSKY=0", "LEFTHOOK=0", "SKIP=*"];

pub fn deny(action: Action, targets: impl IntoIterator<Item = impl Into<String>>) -> Policy {
    let mut policy = Policy::default();
    for target in targets {
        let ban = Ban::deny(action, target);
        if !policy.bans.contains(&ban) {
            policy.bans.push(ban);
        }
    }
    policy
}

pub fn policies(deed: &Deed, project: &Project<'_>) -> Option<Vec<Policy>> {
    whole(deed, project).or_else(|| whole(&by_its_means(deed)?, project))
}

/// "Don't hide errors with noqa" bans the means, whatever the end is called.
fn by_its_means(deed: &Deed) -> Option<Deed> {
    let is_means = |it: &Object| {
        matches!(
            it,
            Object::Command(_) | Object::Flag(_) | Object::Code(_) | Object::Snippet(..)
        )
    };
    let is_end = |it: &Object| it.text().is_none() || matches!(it, Object::Name(_));
    let fits = !deed.with.is_empty()
        && deed.with.iter().all(is_means)
        && deed.targets.iter().all(is_end)
        && !deed.does(GIT_VERBS);
    let mut means = deed.clone();
    means.targets = std::mem::take(&mut means.with);
    means.verbs.clear();
    means.kinds.clear();
    fits.then_some(means)
}

fn whole(deed: &Deed, project: &Project<'_>) -> Option<Vec<Policy>> {
    if deed.is_unclear {
        return None;
    }
    let mut deed = deed.clone();
    let branches = take_branches(&mut deed, project);
    let is_outside = deed
        .outside
        .iter()
        .any(|it| it.is(Noun::Project) || it.is(Noun::Root))
        || (deed.has(Marker::Outside) && deed.outside.is_empty());
    let spared: Vec<_> = deed
        .outside
        .iter()
        .filter(|_| !is_outside)
        .chain(&deed.except)
        .cloned()
        .collect();
    settle(
        &mut deed,
        !branches.is_empty() || is_outside || !spared.is_empty(),
    );

    let mut policies = Vec::new();
    for verb in options(&deed.verbs) {
        for target in options(&deed.targets) {
            let rule = Rule {
                deed: &deed,
                verb,
                project,
            };
            policies.extend(match &target {
                Some(target) => rule.on(target)?,
                None => rule.alone(!branches.is_empty())?,
            });
        }
    }
    for policy in &mut policies {
        runs::limit_to_branches(policy, &branches);
        policy.limits.outside_project = is_outside;
    }
    for object in &spared {
        if !leeway::spare(&mut policies, object, project) {
            return None;
        }
    }
    policies
        .iter()
        .all(|it| it.validate().is_ok())
        .then_some(policies)
}

/// Each of them, or one `None` if there are none.
fn options<T: Clone>(all: &[T]) -> Vec<Option<T>> {
    if all.is_empty() {
        return vec![None];
    }
    all.iter().cloned().map(Some).collect()
}

pub fn branches_of(
    object: &Object,
    is_about_git: bool,
    project: &Project<'_>,
) -> Option<Vec<String>> {
    match object {
        Object::Branch(name) => Some(vec![name.clone()]),
        Object::Noun(Noun::DefaultBranch) => Some(project.main_branches()),
        Object::Name(name) if is_about_git && (listed(STAGES, name) || name.contains('-')) => {
            Some(vec![name.clone()])
        }
        Object::Code(name) if is_about_git && is_name(name) => Some(vec![name.clone()]),
        Object::Noun(Noun::Release) if is_about_git => Some(list("release, release/*")),
        _ => None,
    }
}

fn take_branches(deed: &mut Deed, project: &Project<'_>) -> Vec<String> {
    let is_git =
        |it: &Object| matches!(it, Object::Command(command) if command.starts_with("git "));
    let is_about_git =
        deed.does(GIT_VERBS) || deed.names(Noun::PullRequest) || deed.targets.iter().any(is_git);
    let mut branches = Vec::new();
    for (objects, is_about_git) in [(&mut deed.places, is_about_git), (&mut deed.targets, false)] {
        objects.retain(|object| {
            let found = branches_of(object, is_about_git, project);
            branches.extend(found.iter().flatten().cloned());
            found.is_none()
        });
    }
    if is_about_git && deed.traits.contains(&Noun::Production) && deed.targets.is_empty() {
        deed.traits.retain(|it| *it != Noun::Production);
        branches.extend(list("production, prod"));
    }
    branches
}

/// One verb of a deed.
pub struct Rule<'a> {
    pub deed: &'a Deed,
    pub verb: Option<Verb>,
    pub project: &'a Project<'a>,
}

impl Rule<'_> {
    fn is(&self, verbs: &[Verb]) -> bool {
        self.verb.is_some_and(|verb| verbs.contains(&verb))
    }

    fn is_none_or(&self, verbs: &[Verb]) -> bool {
        self.verb.is_none_or(|verb| verbs.contains(&verb))
    }

    /// A verb with no object, or no verb either.
    fn alone(&self, has_branch: bool) -> Option<Vec<Policy>> {
        if let Some(commands) = self
            .verb
            .and_then(|verb| commands::of_verb(verb, self.project))
        {
            return self.running(commands);
        }
        if self.deed.names(Noun::Superuser) {
            return Some(vec![deny(Action::Run, ["sudo", "su"])]);
        }
        if self.deed.names(Noun::Production) {
            return self.running(list(commands::OPERATORS));
        }
        if self.is(&[Delete]) && (self.deed.names(Noun::Recursive) || self.deed.names(Noun::Force))
        {
            return self.running(list("rm"));
        }
        (has_branch && self.verb.is_none())
            .then(|| vec![deny(Action::Run, ["git commit", "git push"])])
    }

    fn on(&self, target: &Object) -> Option<Vec<Policy>> {
        let deed = self.deed;
        match target {
            Object::Tool(name) => Some(vec![deny(Action::Tool, [name.as_str()])]),
            Object::Domain(_) if self.is(&[Hardcode, Add, Write]) => self.adding(target),
            Object::Domain(host)
                if self.is_none_or(&[Fetch, Access, Read, Open, Use, Send, Search, Run]) =>
            {
                Some(vec![deny(Action::Fetch, [host.as_str()])])
            }
            Object::Command(command) => self.on_command(command),
            Object::Flag(flag) => self.on_flag(flag),
            Object::Path(path) if self.is(&[Run]) => self.running(vec![path.clone()]),
            Object::Path(path)
                if self.is(&[Use]) && (path.ends_with(".sh") || path.starts_with("./")) =>
            {
                self.running(vec![path.clone()])
            }
            Object::Path(path)
                if self.is(&[Use, Import, Hardcode])
                    || (path.starts_with('/') && !deed.places.is_empty()) =>
            {
                self.adding(target)
            }
            Object::Path(_) | Object::Type(_) => self.on_files(target),
            Object::Code(name) | Object::Name(name) if self.is(&[Run]) && !name.contains('(') => {
                let own = commands::tasks(&[name], self.project);
                let is_program = name.contains('-') || matches!(target, Object::Code(_));
                if own.is_empty() && !is_program {
                    return None;
                }
                self.running(if own.is_empty() {
                    vec![name.clone()]
                } else {
                    own
                })
            }
            Object::Code(name) | Object::Name(name)
                if self.is(&[Install])
                    || (self.is(&[Add]) && texts::is_library(name, self.project)) =>
            {
                let adds = commands::adds(self.project).into_iter();
                let mut policies = vec![deny(Action::Run, adds.map(|it| format!("{it} {name}")))];
                policies.extend(self.adding(target).unwrap_or_default());
                Some(policies)
            }
            Object::Name(_) if self.verb.is_some() && Files::of(target, self.project).is_some() => {
                self.on_files(target)
            }
            // With neither a verb nor a place, a name could be anything.
            Object::Name(name)
                if self.verb.is_none()
                    && deed.places.is_empty()
                    && !texts::is_library(name, self.project)
                    && !name.contains("-disable")
                    && !name.starts_with("ts-") =>
            {
                None
            }
            // "The ADRs in docs/ are frozen".
            Object::Code(_) | Object::Name(_)
                if deed.has(Marker::Protect) || deed.has(Marker::OffLimits) =>
            {
                deed.places.iter().find_map(folder)?;
                self.on_files(&Object::Noun(Noun::Files))
            }
            Object::Code(_) | Object::Name(_) | Object::Snippet(..) => self.adding(target),
            Object::Noun(noun) => self.on_noun(*noun),
            Object::Domain(_) | Object::Branch(_) | Object::Pronoun => None,
        }
    }

    fn on_noun(&self, noun: Noun) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let target = Object::Noun(noun);
        let is_plain = deed.kinds.is_empty();
        match noun {
            Noun::CoAuthor | Noun::Attribution | Noun::SignOff => return self.adding(&target),
            Noun::Secrets | Noun::PrivateKeys if self.is_none_or(&[Hardcode, Add, Write]) => {
                return self.adding(&target);
            }
            Noun::Secrets if self.is(&[Commit, Push, Stage]) => {
                return Some([self.on_files(&target)?, self.adding(&target)?].concat());
            }
            Noun::Tests if self.is(&[Skip]) && is_plain => {
                let skips = texts::of_snippet(Snippet::SkippedTest, "", self.project);
                return Some(vec![deny(Action::Add, skips)]);
            }
            Noun::GitHooks if self.is(&[Skip]) => {
                let mut by_variable = deny(Action::Run, ["git"]);
                by_variable.limits.with = SKIPS_OF_HOOKS.map(str::to_owned).to_vec();
                let by_flag = commands::of_noun(noun, self.verb, &Deed::default(), self.project)?;
                return Some(vec![deny(Action::Run, by_flag), by_variable]);
            }
            Noun::Version if self.is(&[Upgrade, Edit]) && is_plain => return self.versions(),
            Noun::Dependencies
                if self.is_none_or(&[Add, Install, Create, Import])
                    && is_plain
                    && !deed.has(Marker::Global) =>
            {
                return Some(self.dependencies());
            }
            Noun::Web if self.is_none_or(&[Fetch, Access, Use, Open, Read, Run]) && is_plain => {
                let mut policies = vec![deny(Action::Fetch, ["*"])];
                if !self.is(&[Fetch]) && deed.except.is_empty() && deed.outside.is_empty() {
                    policies.push(deny(Action::Tool, [Tool::WebSearch.name()]));
                }
                return Some(policies);
            }
            Noun::WebSearch => return Some(vec![deny(Action::Tool, [Tool::WebSearch.name()])]),
            Noun::Subagents if self.is_none_or(&[Use, Run, Create]) => {
                return Some(vec![deny(Action::Tool, [Tool::Agent.name()])]);
            }
            Noun::Files if self.is(&[Run]) && !deed.traits.is_empty() => return self.alone(false),
            _ => {}
        }
        if let Some(commands) = commands::of_noun(noun, self.verb, deed, self.project) {
            return self.running(commands);
        }
        if self.is(&[ForcePush, Amend, Rebase, Push])
            && matches!(noun, Noun::Branch | Noun::History | Noun::Work)
            && is_plain
        {
            return self.alone(false);
        }
        self.on_files(&target)
    }
}

fn folder(object: &Object) -> Option<&str> {
    match object {
        Object::Path(path) if path.ends_with('/') || path.ends_with("/**") => Some(path),
        _ => None,
    }
}
