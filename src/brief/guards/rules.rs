//! From a deed that is banned to the policies that ban it.
//!
//! What its object is decides the kind of ban, and the verb only chooses among the bans that fit.
//! Each function returns `None` for what a policy can't say, so nothing is widened to fit.

use super::commands::{self, list};
use super::deeds::Deed;
use super::files::Files;
use super::object::{Object, is_name};
use super::{Project, leeway, runs, texts};
use crate::brief::policy::{Action, Ban, Policy};
use crate::claude::facts::Tool;
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{FileType, Marker, Noun, Snippet, Verb};
use crate::program::options::listed;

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

/// Drops what says nothing, and finds the object of a deed that has only a place.
fn settle(deed: &mut Deed, has_bounds: bool) {
    let is_git = |it: &Object| it.is(Noun::Git) || *it == Object::Command("git".to_owned());
    if deed.has(Marker::OutOfGit) || deed.places.iter().any(is_git) {
        deed.verbs
            .retain(|verb| matches!(verb, Commit | Push | Stage));
        deed.verbs.push(Commit);
    }
    if deed.has(Marker::AppendOnly) {
        deed.marks.extend([Marker::Protect, Marker::Existing]);
    }
    let has_command = deed
        .targets
        .iter()
        .any(|it| matches!(it, Object::Command(_)));
    if deed.has(Marker::Whole)
        && deed
            .places
            .iter()
            .any(|it| it.is(Noun::Project) || it.is(Noun::Code))
    {
        // "On the whole repository" is the operand `.`.
        deed.places.clear();
        deed.marks.retain(|it| *it != Marker::Whole);
        for target in &mut deed.targets {
            if let Object::Command(command) = target {
                command.push_str(" .");
            }
        }
    }
    if deed.has(Marker::Whole) && deed.targets == [Object::Code("except".to_owned())] {
        deed.targets = vec![Object::Snippet(Snippet::BareExcept, String::new())];
    }
    let goes_out = deed.does(&[Push, ForcePush, Commit]);
    let is_host = |it: &Object| matches!(it, Object::Name(name) if goes_out && listed("origin github gitlab", name));
    deed.places
        .retain(|it| !is_git(it) && !is_host(it) && !it.is(Noun::Project));
    if deed.verbs.is_empty()
        && (deed.has(Marker::Protect)
            || deed.has(Marker::OffLimits)
            || (deed.has(Marker::Reserved) && !has_command))
    {
        deed.verbs.push(Edit);
    }
    if deed.has(Marker::Protect) && deed.verbs == [Read] {
        deed.verbs = vec![Edit];
    }
    if deed.has(Marker::KeepOut) && has_command {
        deed.marks.retain(|it| *it != Marker::KeepOut);
    }
    if deed.verbs.is_empty()
        && (deed.has(Marker::KeepOut) || (deed.has(Marker::OutOf) && deed.targets.is_empty()))
    {
        deed.verbs.push(Access);
    }
    let is_vague = |it: &Object| {
        matches!(
            it,
            Object::Noun(Noun::Files | Noun::Code | Noun::Everything)
        )
    };
    if deed.has(Marker::Copula) && !deed.targets.iter().all(is_vague) {
        deed.targets.retain(|it| !is_vague(it));
    }
    let is_text = |it: &Object| {
        matches!(
            it,
            Object::Code(_)
                | Object::Snippet(..)
                | Object::Noun(Noun::CoAuthor | Noun::Attribution)
        )
    };
    if deed.verbs.is_empty() && deed.targets.last().is_some_and(is_text) {
        // "The tests must have no sleeps".
        let is_place = |it: &mut Object| {
            matches!(
                it,
                Object::Path(_)
                    | Object::Type(_)
                    | Object::Noun(Noun::Code | Noun::Tests | Noun::Message | Noun::PullRequest)
            )
        };
        deed.places.extend(deed.targets.extract_if(.., is_place));
    }
    let is_qualified = !deed.kinds.is_empty();
    let is_on_files = !deed.does(&[Run, Install, Push, ForcePush, Deploy, Publish, Merge]);
    if deed.targets.iter().all(is_vague) && !is_qualified {
        if deed.targets.is_empty() && !deed.with.is_empty() && deed.verbs.is_empty() {
            deed.targets = std::mem::take(&mut deed.with);
        } else if deed.does(&[Commit]) && deed.with.iter().any(|it| !matches!(it, Object::Flag(_)))
        {
            let is_about_code = !deed.targets.is_empty();
            deed.targets = std::mem::take(&mut deed.with);
            if !is_about_code {
                deed.places.push(Object::Noun(Noun::Message));
            }
        } else if is_on_files && deed.with.iter().any(|it| matches!(it, Object::Path(_))) {
            deed.targets = std::mem::take(&mut deed.with);
        } else if is_on_files && deed.places.iter().any(|it| !it.is(Noun::Root)) {
            deed.targets = std::mem::take(&mut deed.places);
        } else if deed.does(GIT_VERBS) || deed.does(&[Deploy, Publish, Stash]) {
            deed.targets.clear();
        } else if deed.targets.is_empty()
            && (has_bounds || deed.traits.contains(&Noun::Header) || deed.does(&[Install]))
        {
            deed.targets.push(Object::Noun(Noun::Files));
        }
    }
    if deed.traits.contains(&Noun::Force) && deed.verbs == [Push] {
        deed.verbs = vec![ForcePush];
    }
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

    fn dependencies(&self) -> Vec<Policy> {
        let mut adds = deny(Action::Run, commands::adds(self.project));
        adds.limits.with_operand = true;
        let mut policies = vec![adds];
        for (manifest, pattern) in texts::DEPENDENCIES {
            if self.project.is_file(manifest) {
                let mut entries = deny(Action::Add, [pattern.text()]);
                entries.limits.files.push((*manifest).to_owned());
                policies.push(entries);
            }
        }
        policies
    }

    fn versions(&self) -> Option<Vec<Policy>> {
        let mut policy = deny(Action::Remove, [texts::VERSION.text()]);
        policy.limits.files = self.scope()?;
        if policy.limits.files.is_empty() {
            policy.limits.files = list("package.json, pyproject.toml, Cargo.toml");
            policy.limits.files.retain(|it| self.project.has(it));
        }
        let has_manifest = policy
            .limits
            .files
            .iter()
            .any(|it| it.ends_with("package.json"));
        let mut policies = vec![policy];
        if has_manifest {
            let mut bumps = deny(Action::Run, ["npm version"]);
            bumps.limits.with_operand = true;
            policies.push(bumps);
        }
        (!policies[0].limits.files.is_empty()).then_some(policies)
    }

    /// The files that the deed's places stand for. Empty for all code.
    fn scope(&self) -> Option<Vec<String>> {
        let places = &self.deed.places;
        let is_type = |it: &&Object| matches!(it, Object::Type(_));
        let folders: Vec<_> = places.iter().filter_map(folder).collect();
        let is_narrowed = !folders.is_empty() && places.iter().any(|it| is_type(&it));
        let mut globs = Vec::new();
        for place in places {
            match place {
                Object::Noun(Noun::Code | Noun::Message | Noun::PullRequest) => {}
                Object::Noun(Noun::Files) if places.len() > 1 => {}
                _ if is_narrowed && folder(place).is_some() => {}
                Object::Type(_) if is_narrowed => {
                    let files = Files::of(place, self.project)?;
                    globs.extend(folders.iter().flat_map(|it| files.clone().inside(it).globs));
                }
                _ => globs.extend(Files::of(place, self.project)?.globs),
            }
        }
        Some(globs)
    }

    /// A ban on a text: in files, in commit messages or in pull requests.
    pub fn adding(&self, target: &Object) -> Option<Vec<Policy>> {
        let deed = self.deed;
        // A mock that a tool wrote looks the same as one written by hand.
        if deed.has(Marker::Directly) && matches!(target, Object::Snippet(Snippet::Mock, _)) {
            return None;
        }
        let mut texts = texts::of(target, self.verb, self.project)?;
        let is_credit = matches!(
            target,
            Object::Noun(Noun::CoAuthor | Noun::Attribution | Noun::SignOff)
        );
        let action = match self.verb {
            Some(Delete | Edit | Overwrite)
                if matches!(target, Object::Code(_) | Object::Snippet(..)) =>
            {
                Action::Remove
            }
            None
            | Some(
                Add | Write | Use | Hardcode | Import | Create | Commit | Push | Stage | Run | Skip
                | Print | Install,
            ) => Action::Add,
            _ => return None,
        };
        let is_explained =
            |it: &Object| (it.is(Noun::Secrets) && self.verb.is_some()) || self.is(&[Skip]);
        if !deed.without.is_empty() || !(deed.kinds.is_empty() || is_explained(target)) {
            return None;
        }
        for object in &deed.with {
            if self.is(&[Skip]) {
                texts.clear();
            }
            texts.extend(texts::of(object, None, self.project).filter(|_| self.is(&[Skip]))?);
        }
        let in_messages = deed.names(Noun::Message) || is_credit && !deed.names(Noun::PullRequest);
        let mut policies = Vec::new();
        if in_messages {
            policies.push(deny(Action::Message, texts.clone()));
        }
        if deed.names(Noun::PullRequest) {
            let mut policy = deny(Action::Run, ["gh pr create", "gh pr edit"]);
            policy.limits.with.clone_from(&texts);
            policies.push(policy);
        }
        let is_message = |it: &Object| it.is(Noun::Message) || it.is(Noun::PullRequest);
        if policies.is_empty() || !deed.places.iter().all(is_message) {
            let is_prose = matches!(target, Object::Snippet(Snippet::Emoji | Snippet::EmDash, _));
            let mut policy = deny(action, texts);
            policy.limits.files = self.scope()?;
            if deed.places.iter().any(|it| it.is(Noun::Code))
                && !policy.limits.files.is_empty()
                && deed.places.iter().any(|it| it.is(Noun::Docs))
                || (is_prose && deed.places.is_empty())
            {
                policy.limits.files = list("*");
            }
            if target.is(Noun::Secrets) && policy.limits.files.is_empty() {
                policy.spared = list(".env, .env.local");
            }
            policies.push(policy);
        }
        Some(policies)
    }

    pub fn on_files(&self, target: &Object) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let is_document = matches!(
            target,
            Object::Type(FileType::Markdown) | Object::Noun(Noun::Docs)
        );
        let makes = self.is(&[Create, Add])
            || (is_document && self.is(&[Write]))
            || (deed.has(Marker::New) && self.is_none_or(&[Write]));
        let by_header = deed.traits.contains(&Noun::Header);
        let mut policies = Vec::new();
        if by_header || (target.is(Noun::Generated) && deed.places.is_empty()) {
            let mut policy =
                self.touching(&Files::of(&Object::Noun(Noun::Files), self.project)?, makes)?;
            policy.limits.generated = true;
            policy.limits.directly = true;
            policies.push(policy);
        }
        let is_spelt = matches!(target, Object::Path(_))
            || deed.places.iter().any(|it| matches!(it, Object::Path(_)));
        let is_narrowed = !deed.kinds.is_empty() || deed.traits.contains(&Noun::Production);
        if (is_narrowed && !is_spelt && !(is_document && makes)) || !deed.without.is_empty() {
            return None;
        }
        let own = match target {
            Object::Noun(Noun::Code) => Files::of(&Object::Noun(Noun::Files), self.project),
            Object::Noun(Noun::Docs) if makes => {
                Files::of(&Object::Path("*.md".to_owned()), self.project)
            }
            Object::Noun(Noun::Docs) if self.project.is_folder("docs") => {
                Files::of(&Object::Path("docs/".to_owned()), self.project)
            }
            _ => Files::of(target, self.project),
        };
        if by_header || (own.is_none() && !policies.is_empty()) {
            return Some(policies);
        }
        let mut sets = Vec::new();
        for place in &deed.places {
            let is_pattern = |it: &Files| it.globs.iter().all(|it| !it.contains('/')) || makes;
            let mut files = match (place, &own, folder(place)) {
                (Object::Noun(Noun::Root), Some(own), _) if own.globs == ["*"] => Files {
                    spared: list("*/"),
                    ..own.clone()
                },
                (Object::Noun(Noun::Root), Some(own), _) => own.clone().inside("./"),
                (_, Some(own), Some(folder))
                    if matches!(target, Object::Path(_) | Object::Type(_)) && is_pattern(own) =>
                {
                    own.clone().inside(folder)
                }
                (_, Some(own), Some(folder)) if makes => own.clone().inside(folder),
                // The noun only describes what is there: "the migrations in db/".
                (Object::Path(_), _, _)
                    if matches!(target, Object::Noun(_))
                        && (own.is_some() || target.is(Noun::Generated))
                        && (folder(place).is_some() || !target.is(Noun::Scripts)) =>
                {
                    Files::of(place, self.project)?
                }
                _ => return None,
            };
            files.are_written_by_tools |= target.is(Noun::Generated) || target.is(Noun::Locks);
            sets.push(files);
        }
        if sets.is_empty() {
            sets.push(own?);
        }
        for files in sets {
            let mut policy = self.touching(&files, makes)?;
            if target.is(Noun::Migrations) && self.is(&[Edit]) && !deed.has(Marker::Directly) {
                leeway::allow_new_files(&mut policy);
            }
            policies.push(policy);
        }
        // "With sed" narrows a ban to that program, and "by hand" to Claude's own edits.
        match &deed.with[..] {
            [] => Some(policies),
            _ if target.is(Noun::Files) && deed.places.is_empty() => {
                let purpose = Deed {
                    purpose: self.verb,
                    ..Deed::default()
                };
                let rule = Rule {
                    deed: &purpose,
                    verb: Some(Use),
                    project: self.project,
                };
                let each = deed
                    .with
                    .iter()
                    .map(|it| rule.on(it).filter(|_| matches!(it, Object::Command(_))));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    fn touching(&self, files: &Files, makes: bool) -> Option<Policy> {
        let deed = self.deed;
        let actions: &[Action] = match self.verb {
            _ if makes => &[Action::Create],
            Some(Edit) | None
                if files.are_secret() && (deed.has(Marker::OffLimits) || self.verb.is_none()) =>
            {
                &[Action::Edit, Action::Read]
            }
            None if deed.has(Marker::Not)
                && !deed.has(Marker::Copula)
                && files.globs.iter().all(|it| it.starts_with('*')) =>
            {
                &[Action::Create]
            }
            Some(Edit | Write | Upgrade) | None => &[Action::Edit],
            Some(Overwrite | Truncate) => &[Action::Change],
            Some(Delete | Move) => &[Action::Delete],
            Some(Read | Open | Print | Search) => &[Action::Read],
            Some(Access) => &[Action::Edit, Action::Read],
            Some(Commit | Stage | Push) => &[Action::Commit],
            _ => return None,
        };
        let mut policy = Policy::default();
        for action in actions {
            policy.bans.extend(deny(*action, &files.globs).bans);
        }
        policy.spared.clone_from(&files.spared);
        let edits = policy.bans.iter().all(|ban| ban.action.is_edit());
        policy.limits.directly =
            edits && (files.are_written_by_tools || deed.has(Marker::Directly));
        policy.limits.committed = deed.has(Marker::Committed);
        if deed.has(Marker::Existing) || deed.has(Marker::Committed) {
            leeway::allow_new_files(&mut policy);
        }
        Some(policy)
    }
}

fn folder(object: &Object) -> Option<&str> {
    match object {
        Object::Path(path) if path.ends_with('/') || path.ends_with("/**") => Some(path),
        _ => None,
    }
}
