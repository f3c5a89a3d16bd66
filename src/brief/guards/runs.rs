//! Bans on commands, and what narrows them.

use super::commands::{self, list};
use super::deed::Deed;
use super::files::Files;
use super::phrase::{Phrase, concepts, is_flag, is_program, is_subcommand};
use super::rules::{add, deny, is_a_command};
use super::{Project, content, spelt, texts};
use crate::brief::policy::{Action, Limits, Policy};
use crate::language::bans::{Banned, Part};
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

const TEST_RUNNERS: &str = "test pytest jest vitest rspec mocha phpunit";
/// With no operand these only list what there is.
const LISTING: [&str; 2] = ["git tag", "git config"];
const SKIPS_OF_HOOKS: [&str; 4] = ["HUSKY=0", "LEFTHOOK=0", "SKIP=*", "core.hooksPath"];
/// With one of these, `git branch` makes no branch.
const OTHER_BRANCH_WORK: &str = "--delete, --move, --list, --all, -r, --contains, --merged, \
    --no-merged, -u, --set-upstream-to";

/// The nouns that only qualify a command, with the flag that each stands for.
const FLAGS: [(Noun, &str); 5] = [
    (Noun::Force, "--force"),
    (Noun::Recursive, "--recursive"),
    (Noun::Interactive, "--interactive"),
    (Noun::Watch, "--watch"),
    (Noun::Draft, "--draft"),
];

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    // The "destroy" of "terraform apply or destroy".
    let is_sibling = is_subcommand(what.typed)
        && !what.verbs().any(is_a_command)
        && deed.siblings.last().is_some_and(|it| it.is_literal);
    if is_sibling || is_spelt(what, project) {
        return spelt::policies(deed, project);
    }
    let mut deed = deed.clone();
    deed.what.is_literal = false;
    in_words(&deed, project)
}

/// Whether it is a command line, which "npm installs" and "interactive rebase" are not.
fn is_spelt(what: &Phrase<'_>, project: &Project<'_>) -> bool {
    let mut words = what.typed.split(' ');
    let first = words.next().unwrap_or_default();
    let starts_like_one = is_program(&first.to_lowercase()) || listed(SQL_VERBS, first);
    let is_english = |word: &str| {
        let is_inflected = word.ends_with('s') || word.ends_with("ing") || word.ends_with("ly");
        is_inflected && Term::of(word).is_some() && !is_subcommand(word) && !project.has_task(word)
    };
    if what.typed.contains(" -") || what.typed.contains(" run ") {
        true
    } else if words.clone().any(is_english) && !listed(SQL_VERBS, first) {
        false
    } else if starts_like_one {
        what.is_literal || what.terms.is_empty() || words.all(is_subcommand)
    } else {
        what.is_literal && !matches!(Term::of(first), Some(Term::Verb(_) | Term::Noun(_)))
    }
}

/// A ban on the commands that the words describe: "force push", "start the dev server".
pub fn in_words(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    if what.is_literal && deed.banned != Banned::Run {
        return None;
    }
    let mut policies = Vec::new();
    for verb in verbs(deed) {
        for noun in nouns(what) {
            policies.extend(described(deed, verb, noun, project)?);
        }
    }
    Some(policies)
}

/// The phrase's verbs, or else the one that its mark or its clause gives. "Run a force push" and
/// "amend commits" have one each.
fn verbs(deed: &Deed<'_>) -> Vec<Option<Verb>> {
    const LIGHT: [Verb; 5] = [Verb::Run, Verb::Use, Verb::Create, Verb::Add, Verb::Write];
    let is_joint = |it: &Term| matches!(it, Term::Marker(Marker::Or | Marker::And));
    let mut verbs = Vec::new();
    for item in deed.what.terms.split(is_joint) {
        let own = item.iter().filter_map(|term| match term {
            Term::Verb(verb) => Some(*verb),
            _ => None,
        });
        let weighty = own.clone().find(|it| !LIGHT.contains(it));
        add(&mut verbs, weighty.or(own.clone().next_back()).map(Some));
    }
    if verbs.is_empty() {
        verbs.push(match deed.banned {
            // The "PRs" of "closing issues or PRs".
            Banned::Run => listed_verb(deed).or(deed.verbs_around().next_back()),
            Banned::Create => Some(Verb::Create),
            Banned::Delete => Some(Verb::Delete),
            Banned::Read | Banned::Access => Some(Verb::Access),
            _ => Some(Verb::Edit),
        });
    }
    verbs
}

fn listed_verb(deed: &Deed<'_>) -> Option<Verb> {
    let before = deed
        .siblings
        .last()
        .filter(|it| !it.is_literal && it.nouns().next().is_some())?;
    let is_listed = deed.around.contains(&Term::Marker(Marker::Or));
    if is_listed {
        before.verbs().next()
    } else {
        None
    }
}

/// The head of each item: the "tables" of "database tables".
fn nouns(what: &Phrase<'_>) -> Vec<Option<Noun>> {
    let says_little = |noun: &Noun| {
        FLAGS.iter().any(|(known, _)| known == noun)
            || matches!(
                noun,
                Noun::Files | Noun::Code | Noun::Project | Noun::Scripts
            )
            || matches!(noun, Noun::Production | Noun::Superuser)
    };
    let is_joint = |it: &Term| matches!(it, Term::Marker(Marker::Or | Marker::And));
    let mut heads = Vec::new();
    for item in what.terms.split(is_joint) {
        let head = item.iter().rev().find_map(|term| match term {
            Term::Noun(noun) if !says_little(noun) => Some(*noun),
            _ => None,
        });
        add(&mut heads, head.map(Some));
    }
    if heads.is_empty() {
        heads.push(None);
    }
    heads
}

fn described(
    deed: &Deed<'_>,
    verb: Option<Verb>,
    noun: Option<Noun>,
    project: &Project<'_>,
) -> Option<Vec<Policy>> {
    let is_plain = deed.what.qualifiers().is_empty();
    let adds = matches!(
        verb,
        None | Some(Verb::Add | Verb::Install | Verb::Create | Verb::Import)
    );
    match (noun, verb) {
        (Some(Noun::Dependencies), _) if adds && is_plain && !is_global(deed) => {
            let is_narrowed = deed.has(Part::With) || deed.has(Part::Without);
            if !is_narrowed {
                return Some(content::new_dependencies(project));
            }
        }
        (Some(Noun::Version), Some(Verb::Upgrade | Verb::Edit)) if is_plain => {
            return content::versions(Vec::new(), project);
        }
        (Some(Noun::Tests), Some(Verb::Skip)) => return content::policies(deed, project),
        (Some(Noun::GitHooks), None | Some(Verb::Skip)) => {
            let mut by_setting = deny(Action::Run, ["git"]);
            by_setting.limits.with = SKIPS_OF_HOOKS.map(str::to_owned).to_vec();
            return Some(vec![
                deny(Action::Run, list(commands::UNVERIFIED)),
                by_setting,
            ]);
        }
        _ => {}
    }
    let commands = commands::described(deed, verb, noun, project)?;
    let makes_branch = commands.iter().any(|it| it == "git switch -c");
    let mut policies = running(deed, commands, project)?;
    if makes_branch {
        let mut by_name = deny(Action::Run, ["git branch"]);
        by_name.limits.with_operand = true;
        by_name.limits.without = list(OTHER_BRANCH_WORK);
        policies.push(by_name);
    }
    Some(policies)
}

pub fn is_global(deed: &Deed<'_>) -> bool {
    deed.says(Marker::Global)
        || deed
            .all(Part::With)
            .any(|it| !it.is_literal && it.has(Marker::Global))
}

/// A ban on the commands, with all that the deed says of them.
pub fn running(
    deed: &Deed<'_>,
    commands: Vec<String>,
    project: &Project<'_>,
) -> Option<Vec<Policy>> {
    let mut limits = Limits::default();
    let commands = narrowed(deed, commands, &mut limits)?;
    let mut exceptions = Vec::new();
    for phrase in deed.all(Part::Without) {
        if phrase.is_literal && is_spelt_line(phrase.typed) {
            exceptions.push(phrase.typed.to_owned());
        } else if phrase.is_literal {
            limits.without.push(phrase.typed.to_owned());
        } else if let Some(flag) = flags_in(phrase).next() {
            limits.without.push(flag.to_owned());
        } else if phrase.names(Noun::Files) || phrase.names(Noun::Tests) {
            limits.without_operand = true;
        } else {
            return None;
        }
    }
    let is_bare = deed.has(Part::Bare) || deed.says(Marker::Whole);
    let has_word = |command: &String, words| command.split(' ').any(|it| listed(words, it));
    let runs_tests =
        commands.iter().all(|it| has_word(it, TEST_RUNNERS)) || deed.what.names(Noun::Tests);
    let has_no_operand = deed
        .all(Part::Bare)
        .any(|it| !it.has(Marker::Whole) || it.typed.contains(' '));
    // With operands, `env` only runs another command.
    limits.without_operand |= (is_bare && (runs_tests || has_no_operand)) || commands == ["env"];
    limits.with_operand = commands.iter().all(|it| LISTING.contains(&it.as_str()));
    let uses_git = commands
        .iter()
        .any(|it| it.starts_with("git ") || it.starts_with("gh "));
    limits.directly |= (deed.is_by_hand() || is_bare) && !limits.without_operand && !uses_git;
    let policy = Policy {
        limits,
        exceptions,
        ..deny(Action::Run, commands)
    };
    placed(deed, policy, project)
}

fn is_spelt_line(typed: &str) -> bool {
    typed.split(' ').next().is_some_and(is_program)
}

fn flags_in<'a>(phrase: &Phrase<'_>) -> impl Iterator<Item = &'a str> {
    let named = FLAGS
        .into_iter()
        .filter(|(noun, _)| !phrase.is_literal && phrase.names(*noun));
    named.map(|(_, flag)| flag)
}

/// The commands with the flags that make them banned. Any other text goes into the limits.
fn narrowed(
    deed: &Deed<'_>,
    mut commands: Vec<String>,
    limits: &mut Limits,
) -> Option<Vec<String>> {
    let mut endings: Vec<_> = flags_in(&deed.what).collect();
    if deed.what.is_literal && !deed.what.typed.contains(" -") && !deed.has(Part::With) {
        // "A recursive rm", "jest in watch mode".
        let around = FLAGS
            .iter()
            .filter(|(noun, _)| deed.around.contains(&Term::Noun(*noun)));
        endings.extend(around.map(|(_, flag)| *flag));
    }
    for phrase in deed.all(Part::With) {
        let is_push = commands.iter().all(|it| it.starts_with("git push"));
        match phrase.name() {
            _ if phrase.names(Noun::Production)
                && phrase.unknown.len() <= usize::from(!phrase.is_literal) =>
            {
                add(&mut limits.with, [texts::PRODUCTION.text()]);
            }
            _ if phrase.names(Noun::Superuser) || phrase.typed == "sudo" => {
                commands = commands.iter().map(|it| format!("sudo {it}")).collect();
            }
            Some(_) if commands[0].contains('|') => {}
            Some(line) if !deed.what.is_literal && line.contains(' ') && is_spelt_line(line) => {
                commands = vec![line.to_owned()]
            }
            Some(flag) if flag.starts_with('-') && commands != ["*"] => endings.push(flag),
            Some(remote) if is_push && !is_flag(remote) => endings.push(remote),
            Some(program)
                if commands
                    .iter()
                    .any(|it| it.split(' ').next() == Some(program)) =>
            {
                commands.retain(|it| it.starts_with(program));
            }
            // "Open no pull requests with glab" is about a program that has no table here.
            Some(program) if !deed.what.is_literal && concepts(program).has(Concept::Program) => {
                return None;
            }
            Some(text) => limits.with.push(spelt::setting(text)),
            None if flags_in(phrase).next().is_some() => endings.extend(flags_in(phrase)),
            None if phrase.has(Marker::Global) || phrase.terms == [Term::Noun(Noun::Database)] => {}
            None => return None,
        }
    }
    if !deed.what.is_literal && deed.what.names(Noun::Production) && limits.with.is_empty() {
        limits.with.push(texts::PRODUCTION.text());
    }
    if is_global(deed)
        && !commands
            .iter()
            .any(|it| it.contains("global") || it.ends_with(" -g"))
    {
        if commands
            .iter()
            .all(|it| it.contains("npm") || it.starts_with("git "))
        {
            endings.push("--global");
        } else {
            limits.directly = true;
        }
    }
    let mut ended = Vec::new();
    for command in &commands {
        let lacking = endings.iter().filter(|it| !command.ends_with(**it));
        let count = ended.len();
        ended.extend(lacking.map(|it| format!("{command} {it}")));
        if ended.len() == count {
            ended.push(command.clone());
        }
    }
    Some(ended)
}

/// The policy as it holds in the deed's places.
fn placed(deed: &Deed<'_>, policy: Policy, project: &Project<'_>) -> Option<Vec<Policy>> {
    let first = policy.bans.first()?.target.clone();
    let mut policies = Vec::new();
    for place in deed.all(Part::In) {
        let mut placed = policy.clone();
        if place.names(Noun::Root) && !project.has(place.typed) {
            placed.limits.folders = list("./");
            policies.push(placed);
            continue;
        }
        if !place.is_literal && (place.names(Noun::Project) || place.names(Noun::Shell)) {
            continue;
        }
        let files = Files::of(place, false, project)?;
        if first.starts_with("rm") {
            placed = deny(Action::Delete, files.globs);
        } else if first.starts_with("git add") {
            placed = deny(Action::Commit, files.globs);
        } else if !place.is_literal {
            // "No sleep in tests" is about their text.
            return content::adding(deed, texts::of(&deed.what, project)?, project);
        } else {
            if let Some(folder) = files.folder() {
                let mut inside = policy.clone();
                inside.limits.folders.push(folder);
                policies.push(inside);
            }
            placed
                .limits
                .with
                .push(place.typed.trim_end_matches('/').to_owned());
        }
        policies.push(placed);
    }
    if policies.is_empty() {
        policies.push(policy);
    }
    Some(policies)
}
