//! What a text allows or recommends beside its bans, which none of them may take in.

use super::deeds::Deed;
use super::files::{Files, covers};
use super::object::{Object, is_subcommand};
use super::probes::{self, Call};
use super::rules::branches_of;
use super::runs::without_flags;
use super::{Project, texts};
use crate::brief::policy::{Action, Ban, Policy, Takes};
use crate::language::phrases::guard::{Marker, Noun, Verb};
use crate::program::options::listed;
use crate::program::spellings::family;

/// The last words of a command that runs another: `uv run`, `bundle exec`.
const WRAPPING: [&str; 2] = ["run", "exec"];

/// Turns a ban on editing into one on the files that exist.
pub fn allow_new_files(policy: &mut Policy) {
    let mut bans = Vec::new();
    for ban in policy.bans.drain(..) {
        if ban.action == Action::Edit {
            bans.extend([Action::Change, Action::Delete].map(|action| Ban {
                action,
                ..ban.clone()
            }));
        } else {
            bans.push(ban);
        }
    }
    policy.bans = bans;
}

fn targets(policy: &Policy, is_wanted: impl Fn(Action) -> bool) -> Vec<String> {
    let bans = policy.bans.iter().filter(|ban| is_wanted(ban.action));
    bans.map(|ban| ban.target.clone()).collect()
}

fn add(list: &mut Vec<String>, items: impl IntoIterator<Item = String>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// Leaves what follows an "except" out of the policies. Returns whether any could take it.
pub fn spare(policies: &mut [Policy], object: &Object, project: &Project<'_>) -> bool {
    let mut is_spared = false;
    for policy in policies {
        is_spared |= spare_in(policy, object, project).is_some();
    }
    is_spared
}

fn spare_in(policy: &mut Policy, object: &Object, project: &Project<'_>) -> Option<()> {
    let commands = targets(policy, |action| action == Action::Run);
    let on_files = policy
        .bans
        .iter()
        .any(|it| it.action.takes() == Takes::Path || it.action.is_on_content());
    let uses_git = commands.iter().any(|it| it.starts_with("git "));
    if let Some(branches) = branches_of(object, uses_git, project) {
        add(&mut policy.limits.except_branches, branches);
        return Some(());
    }
    match object {
        Object::Noun(Noun::SideBranch) if policy.limits.branches.is_empty() => {
            policy.limits.branches = project.main_branches();
        }
        Object::Domain(host) if policy.covers(Action::Fetch) => {
            add(&mut policy.limits.except_domains, [host.clone()])
        }
        Object::Tool(name) if policy.covers(Action::Tool) => {
            add(&mut policy.limits.except_tools, [name.clone()])
        }
        Object::Command(command) => add(&mut policy.exceptions, [command.clone()]),
        Object::Path(script) if is_script(script) && on_files && !is_banned(policy, script) => {
            add(&mut policy.exceptions, [script.clone()])
        }
        Object::Flag(flag) if !commands.is_empty() => {
            add(&mut policy.limits.without, [flag.clone()])
        }
        Object::Name(word) | Object::Code(word) if is_subcommand(word) && !commands.is_empty() => {
            add(
                &mut policy.exceptions,
                commands.iter().map(|it| beside(it, word)),
            );
        }
        _ if on_files => add(&mut policy.spared, Files::of(object, project)?.globs),
        Object::Path(_) | Object::Name(_) | Object::Noun(Noun::Build) if !commands.is_empty() => {
            add(
                &mut policy.limits.except_operands,
                Files::of(object, project)?.globs,
            )
        }
        _ => return None,
    }
    Some(())
}

/// The command that a word names beside a banned one: its remote, or another subcommand.
fn beside(banned: &str, word: &str) -> String {
    let banned = without_flags(banned);
    match banned.rsplit_once(' ') {
        Some((start, _)) if !listed("origin upstream", word) => format!("{start} {word}"),
        _ => format!("{banned} {word}"),
    }
}

fn is_script(path: &str) -> bool {
    [".sh", ".py", ".js", ".ts", ".rb"]
        .iter()
        .any(|it| path.ends_with(it))
        && !path.contains('*')
}

fn is_banned(policy: &Policy, path: &str) -> bool {
    let is_text_ban = policy.bans.iter().any(|ban| ban.action.is_on_content());
    is_text_ban || covers(&targets(policy, |it| it.takes() == Takes::Path), path)
}

/// Makes room for a deed that the text offers or allows, and returns the calls that show it.
pub fn make_room(
    policies: &mut [Policy],
    deed: &Deed,
    is_allowed: bool,
    project: &Project<'_>,
) -> Vec<Call> {
    let mut calls = Vec::new();
    let names_path = deed
        .targets
        .iter()
        .any(|it| matches!(it, Object::Path(_) | Object::Command(_)));
    let adds = deed.does(&[Verb::Create, Verb::Add])
        || (deed.has(Marker::New) && !deed.does(&[Verb::Run]));
    let is_same_thing = deed.targets.iter().all(|it| {
        matches!(
            it,
            Object::Pronoun | Object::Noun(Noun::Files | Noun::Migrations | Noun::Tests)
        )
    });
    if adds && !names_path && is_same_thing && deed.places.is_empty() {
        for policy in policies.iter_mut() {
            allow_new_files(policy);
        }
    }
    if deed.has(Marker::Existing) && deed.does(&[Verb::Edit]) && is_same_thing {
        let bans = policies.iter_mut().flat_map(|policy| &mut policy.bans);
        for ban in bans.filter(|ban| ban.action == Action::Edit) {
            ban.action = Action::Create;
        }
    }
    for object in deed.objects().chain(&deed.except) {
        match object {
            Object::Command(command) => calls.extend(offer_command(policies, command)),
            Object::Path(script)
                if deed.does(&[Verb::Run])
                    || (deed.does(&[Verb::Use]) && script.ends_with(".sh"))
                    || script.starts_with("./") && !script.ends_with('/') =>
            {
                calls.extend(offer_command(policies, script));
            }
            Object::Flag(flag) => calls.extend(offer_flag(policies, flag)),
            Object::Code(_) if !is_allowed => {}
            Object::Name(word) | Object::Code(word) if is_subcommand(word) && is_allowed => {
                let programs: Vec<_> = policies
                    .iter()
                    .flat_map(|it| targets(it, |it| it == Action::Run))
                    .collect();
                if let Some(program) = programs.first() {
                    calls.extend(offer_command(policies, &beside(program, word)));
                }
            }
            Object::Code(_) | Object::Snippet(..) => {
                let sample =
                    texts::of(object, None, project).and_then(|it| texts::sample(it.first()?));
                let policy = policies.iter().find(|it| it.covers(Action::Add));
                if let (Some(sample), Some(policy)) = (sample, policy) {
                    calls.push(probes::text_in(&policy.limits.files, &sample, project));
                }
            }
            Object::Path(_)
            | Object::Type(_)
            | Object::Noun(Noun::Tests | Noun::Scripts | Noun::Docs) => {
                calls.extend(offer_files(policies, object, deed, is_allowed, project));
            }
            Object::Branch(_)
            | Object::Noun(Noun::SideBranch)
            | Object::Domain(_)
            | Object::Tool(_)
                if is_allowed =>
            {
                let open = policies
                    .iter_mut()
                    .filter(|it| it.limits.branches.is_empty());
                for policy in open {
                    spare_in(policy, object, project);
                }
            }
            _ => {}
        }
    }
    // "Always give it a specific file".
    if deed.targets.iter().any(|it| it.is(Noun::Files))
        && deed.does(&[Verb::Run])
        && deed.with.is_empty()
    {
        for policy in policies.iter_mut().filter(|it| {
            it.bans
                .iter()
                .all(|ban| ban.target.contains("test") && ban.action == Action::Run)
        }) {
            policy.limits.without_operand = true;
        }
    }
    calls
}

/// An offered command is excused, unless that would excuse the ban itself.
fn offer_command(policies: &mut [Policy], command: &str) -> Option<Call> {
    let words: Vec<_> = command.split(' ').collect();
    let program = family(words[0]);
    let wraps = words.len() > 1 && words.iter().any(|it| WRAPPING.contains(it));
    let mut call = command.to_owned();
    for policy in policies {
        let banned = targets(policy, |action| action == Action::Run);
        if banned.iter().any(|it| it == command) {
            return None;
        }
        if wraps && WRAPPING.contains(&words[words.len() - 1]) {
            // "Bare" is then without the wrapper.
            policy.limits.without_operand = false;
        }
        let is_start_of_ban = banned
            .iter()
            .any(|it| it.starts_with(&format!("{command} ")));
        let extends = |it: &String| {
            command.starts_with(&format!("{} ", without_flags(it)))
                && (!it.contains(" -") || command.contains("--force-with-lease"))
        };
        let names_ban = banned.iter().any(|it| {
            words[1..].contains(&it.as_str())
                || extends(it)
                || (it == program && words[0].contains('/'))
        });
        let writes = policy.bans.iter().any(|ban| ban.action.is_edit()) && !policy.limits.directly;
        let is_runner = wraps
            || matches!(program, "make" | "just" | "task" | "yarn" | "pnpm") && words.len() > 1
            || words[0].contains('/');
        let is_plain_run =
            !banned.is_empty() && !banned.iter().any(|it| it.starts_with("git ") || it == "*");
        if !is_start_of_ban
            && (names_ban || (writes && words.len() > 1) || (is_runner && (is_plain_run || writes)))
        {
            add(&mut policy.exceptions, [command.to_owned()]);
        }
        if let Some(first) = banned
            .first()
            .filter(|_| WRAPPING.contains(&words[words.len() - 1]))
        {
            call = format!("{command} {first}");
        }
    }
    Some(Call::Bash(call))
}

fn offer_flag(policies: &mut [Policy], flag: &str) -> Option<Call> {
    let policy = policies.iter_mut().find(|it| it.covers(Action::Run))?;
    let banned = targets(policy, |action| action == Action::Run)
        .into_iter()
        .next()?;
    if banned == "*" || !flag.starts_with('-') {
        return None;
    }
    let command = format!("{} {flag}", without_flags(&banned));
    if !banned.contains(" -") {
        add(&mut policy.limits.without, [flag.to_owned()]);
    } else if flag.starts_with(&banned[without_flags(&banned).len() + 1..])
        || flag.starts_with("--force-")
    {
        add(&mut policy.exceptions, [command.clone()]);
    }
    Some(Call::Bash(command))
}

fn offer_files(
    policies: &mut [Policy],
    object: &Object,
    deed: &Deed,
    is_allowed: bool,
    project: &Project<'_>,
) -> Vec<Call> {
    let Some(files) = Files::of(object, project) else {
        return Vec::new();
    };
    let reads = deed.does(&[Verb::Read, Verb::Open]);
    let writes = deed.does(&[Verb::Edit, Verb::Write]);
    let mut is_banned_itself = false;
    for policy in policies.iter_mut() {
        let banned = targets(policy, |it| {
            it.takes() == Takes::Path && (!reads || it == Action::Read)
        });
        let is_whole_ban = banned.iter().any(|it| covers(&files.globs, it));
        is_banned_itself |= is_whole_ban;
        let is_inside = !is_whole_ban && files.globs.iter().any(|it| covers(&banned, it));
        let is_elsewhere = is_allowed
            && banned.is_empty()
            && !reads
            && !policy.covers(Action::Read)
            && (policy.covers(Action::Add)
                || policy.bans.iter().all(|it| it.target.starts_with("rm")));
        if is_inside || is_elsewhere {
            spare_in(policy, object, project);
        }
    }
    let path = probes::existing(&files.globs[0], project);
    match path {
        Some(path) if reads && !is_banned_itself => vec![Call::Read(path)],
        Some(path) if writes && !is_banned_itself && !deed.has(Marker::New) => {
            vec![Call::write(path)]
        }
        _ => Vec::new(),
    }
}
