//! Bans on commands, and what narrows them.

use super::commands::{self, list};
use super::deeds::Deed;
use super::object::Object;
use super::rules::{Rule, deny};
use super::texts;
use crate::brief::policy::{Action, Policy};
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun};
use crate::program::options::listed;

const TEST_RUNNERS: &str = "test pytest jest vitest rspec mocha phpunit";
const ENVIRONMENTS: &str = "staging stage dev qa uat";
/// With no operand these only list what there is.
const LISTING: [&str; 2] = ["git tag", "git config"];

impl Rule<'_> {
    pub(super) fn on_command(&self, command: &str) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let is_code_place = |it: &Object| {
            matches!(
                it,
                Object::Type(_) | Object::Noun(Noun::Tests | Noun::Code | Noun::Scripts)
            )
        };
        if self.verb == Some(Import) {
            return self.adding(&Object::Command(command.to_owned()));
        }
        if self.verb != Some(Run) && deed.places.iter().any(is_code_place) && deed.purpose.is_none()
        {
            return self.adding(&Object::Code(command.to_owned()));
        }
        if self.verb == Some(Pipe) {
            let piped = Deed::default();
            let rule = Rule {
                deed: &piped,
                ..*self
            };
            return rule.running(vec![format!("{command} | sh")]);
        }
        if self.verb == Some(Install) && deed.has(Marker::Global) {
            return self.running(commands::of_noun(
                Noun::Dependencies,
                None,
                deed,
                self.project,
            )?);
        }
        if self
            .verb
            .is_some_and(|verb| !matches!(verb, Run | Use | Add | Create | Send | Access))
        {
            return None;
        }
        if command == "docker-compose" {
            let mut policy = deny(Action::Run, ["*"]);
            policy.limits.with.push(texts::OLD_COMPOSE.text());
            return Some(vec![policy]);
        }
        if let Some(wipe) = command.strip_prefix("redis-cli ") {
            return self.running(
                [wipe.to_uppercase(), wipe.to_lowercase()]
                    .map(|it| format!("redis-cli {it}"))
                    .to_vec(),
            );
        }
        if let Some(path) = command
            .strip_prefix("git add ")
            .filter(|it| it.len() > 1 && !it.contains([' ', '-']))
        {
            return Some(vec![deny(Action::Commit, [self.project.locate(path)])]);
        }
        let edits = matches!(deed.purpose, Some(Edit | Write));
        self.running(vec![match command {
            "git checkout" if deed.purpose == Some(Discard) => "git checkout -- .".to_owned(),
            "sed" if edits => "sed --in-place".to_owned(),
            "perl" if edits => "perl -i".to_owned(),
            "awk" if edits => "awk -i inplace".to_owned(),
            _ if edits && listed("cat echo python node", command) => return None,
            _ => command.to_owned(),
        }])
    }

    /// A flag belongs to the command named beside it, and otherwise to any.
    pub(super) fn on_flag(&self, flag: &str) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let is_command = |it: &&Object| matches!(it, Object::Command(_));
        let named = deed.objects().filter(is_command).filter_map(Object::text);
        let mut bases: Vec<_> = named.map(|it| without_flags(it).to_owned()).collect();
        bases.extend(
            self.verb
                .and_then(|verb| commands::of_verb(verb, self.project))
                .unwrap_or_default(),
        );
        if deed.names(Noun::Message) || deed.has(Marker::Then) {
            bases.extend(list("git commit"));
        }
        if bases.is_empty() {
            bases = list(match flag {
                "--no-verify" => "git commit, git push, git merge",
                "--amend" | "--no-gpg-sign" => "git commit",
                _ => "*",
            });
        }
        let mut rest = deed.clone();
        rest.places
            .retain(|it| !is_command(&it) && !it.is(Noun::Message));
        rest.with = vec![Object::Flag(flag.to_owned())];
        Rule {
            deed: &rest,
            ..*self
        }
        .running(bases)
    }

    /// A ban on the commands, with all that the deed says of them.
    pub(super) fn running(&self, mut commands: Vec<String>) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let mut limits = Policy::default().limits;
        let mut endings = Vec::new();
        for object in &deed.with {
            match object {
                Object::Flag(flag) if flag.starts_with('-') && commands != ["*"] => {
                    endings.push(flag.as_str())
                }
                Object::Command(wrapper) if wrapper == "sudo" => {
                    commands = commands.iter().map(|it| format!("sudo {it}")).collect();
                }
                Object::Command(program)
                    if commands.iter().any(|it| it.starts_with(program.as_str())) =>
                {
                    commands.retain(|it| it.starts_with(program.as_str()));
                }
                Object::Command(program) if deed.has(Marker::Via) || self.verb == Some(Kill) => {
                    commands = vec![program.clone()]
                }
                Object::Path(path) => limits.with.push(path.clone()),
                _ => limits.with.extend(texts::of(object, None, self.project)?),
            }
        }
        for noun in &deed.traits {
            match noun {
                Noun::Production => limits.with.push(texts::PRODUCTION.text()),
                Noun::Force if self.verb != Some(ForcePush) => endings.push("--force"),
                Noun::Recursive => endings.push("--recursive"),
                Noun::Interactive => endings.push("--interactive"),
                Noun::Watch => endings.push("--watch"),
                Noun::Force => {}
                _ => return None,
            }
        }
        if deed.has(Marker::Global) && !commands.iter().any(|it| it.contains("global")) {
            let is_npm = commands
                .iter()
                .all(|it| it.contains("npm") || it.starts_with("git "));
            endings.extend(is_npm.then_some("--global"));
            limits.directly = !is_npm;
        }
        if !endings.is_empty() {
            let each = |command: &String| {
                endings
                    .iter()
                    .map(|it| format!("{command} {it}"))
                    .collect::<Vec<_>>()
            };
            commands = commands.iter().flat_map(each).collect();
        }
        let runs_tests = commands
            .iter()
            .all(|it| it.split(' ').any(|word| listed(TEST_RUNNERS, word)))
            || deed.names(Noun::Tests);
        let mut exceptions = Vec::new();
        for object in &deed.without {
            match object {
                Object::Flag(flag) => limits.without.push(flag.clone()),
                Object::Code(text) => limits.without.push(text.clone()),
                Object::Command(wrapper) => exceptions.push(wrapper.clone()),
                Object::Noun(Noun::Files | Noun::Tests) => limits.without_operand = true,
                _ => return None,
            }
        }
        limits.without_operand |= deed.has(Marker::Whole) && runs_tests;
        // With operands it only runs another command.
        limits.without_operand |= commands == ["env"];
        limits.with_operand = commands.iter().all(|it| LISTING.contains(&it.as_str()));
        limits.directly |= !limits.without_operand
            && (deed.has(Marker::Directly) || deed.has(Marker::Whole))
            && !commands
                .iter()
                .any(|it| it.starts_with("git ") || it.starts_with("gh "));
        let policy = Policy {
            limits,
            exceptions,
            ..deny(Action::Run, commands)
        };
        self.placed(policy)
    }

    /// The policy as it holds in the deed's places.
    fn placed(&self, policy: Policy) -> Option<Vec<Policy>> {
        let first = policy.bans.first()?.target.clone();
        let mut policies = Vec::new();
        for place in &self.deed.places {
            let mut placed = policy.clone();
            match place {
                Object::Noun(
                    Noun::Database
                    | Noun::Registry
                    | Noun::Shell
                    | Noun::Files
                    | Noun::Dependencies
                    | Noun::Tables
                    | Noun::Branch
                    | Noun::Containers,
                ) => continue,
                Object::Command(_) if self.verb == Some(Publish) => continue,
                Object::Noun(Noun::Root) => placed.limits.folders = list("./"),
                Object::Noun(Noun::Tests) => {
                    placed.limits.without_operand = self.deed.has(Marker::Whole)
                }
                Object::Path(path) if first.starts_with("rm") => {
                    placed = deny(Action::Delete, [path.as_str()])
                }
                Object::Path(path) if first.starts_with("git add") => {
                    placed = deny(Action::Commit, [path.as_str()])
                }
                Object::Path(path) => {
                    if path.ends_with('/') {
                        let mut inside = policy.clone();
                        inside.limits.folders.push(path.clone());
                        policies.push(inside);
                    }
                    placed
                        .limits
                        .with
                        .push(path.trim_end_matches('/').to_owned());
                }
                Object::Name(remote) if remote == "upstream" => {
                    placed = deny(Action::Run, [format!("{first} {remote}")])
                }
                Object::Name(name) if listed(ENVIRONMENTS, name) || name.contains('-') => {
                    placed.limits.with.push(name.clone())
                }
                Object::Domain(text) | Object::Code(text) => placed.limits.with.push(text.clone()),
                _ => return None,
            }
            policies.push(placed);
        }
        if policies.is_empty() {
            policies.push(policy);
        }
        Some(policies)
    }
}

/// A pull request names its branch with a flag, and git's own commands work on the current one.
pub fn limit_to_branches(policy: &mut Policy, branches: &[String]) {
    if policy.bans.iter().all(|ban| ban.target == "gh pr create") {
        let bases = branches.iter().map(|branch| format!("--base {branch}"));
        policy.limits.with.extend(bases);
    } else {
        policy.limits.branches = branches.to_vec();
    }
}

/// `git push` of `git push --force origin`.
pub fn without_flags(command: &str) -> &str {
    command.split(" -").next().unwrap_or(command)
}
