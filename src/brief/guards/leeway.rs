//! What a text allows or recommends beside its bans, which none of them may take in.

use super::commands::OPEN_PULL_REQUEST;
use super::deed::Detail;
use super::files::{Files, covers};
use super::phrase::{Phrase, host, is_flag, is_name, is_program, is_subcommand};
use super::probes::{self, Call};
use super::rules::{add, branches_of};
use super::spelt::{beside, without_flags};
use super::{Project, servers, texts};
use crate::brief::policy::{Action, Ban, Policy, Takes, Text};
use crate::language::bans::Part;
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};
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

/// Makes room for what an exception or an offer names, and returns the calls that show it. `None`
/// if the policies have no place for it.
pub fn make_room(
    policies: &mut [Policy],
    detail: &Detail<'_>,
    project: &Project<'_>,
) -> Option<Vec<Call>> {
    if !matches!(detail.part, Part::Except | Part::Offer) {
        return None;
    }
    let mut calls = None;
    for policy in policies {
        if let Some(own) = make_room_in(policy, detail, project) {
            add(calls.get_or_insert_default(), own);
        }
    }
    calls
}

fn make_room_in(
    policy: &mut Policy,
    detail: &Detail<'_>,
    project: &Project<'_>,
) -> Option<Vec<Call>> {
    let phrase = &detail.phrase;
    let is_exception = detail.part == Part::Except;
    match policy.bans.first()?.action {
        Action::Fetch if is_exception => {
            add(&mut policy.limits.except_domains, [host(phrase.typed)?])
        }
        Action::Tool if is_exception => spare_tools(policy, phrase)?,
        Action::Fetch | Action::Tool => return None,
        Action::Run if phrase.names(Noun::Draft) => {
            policy.limits.without.push("--draft".to_owned())
        }
        _ if is_exception && is_branch(phrase, policy) => spare_branch(policy, phrase, project)?,
        Action::Run => return beside_command(policy, detail, project),
        _ if is_command(detail, project) => {
            return Some(Vec::from_iter(offer_command(policy, phrase.typed)));
        }
        Action::Add | Action::Message if !names_files(phrase, project) => {
            return offer_text(policy, phrase, project);
        }
        _ => return offer_files(policy, detail, project),
    }
    Some(Vec::new())
}

fn is_command(detail: &Detail<'_>, project: &Project<'_>) -> bool {
    let typed = detail.phrase.typed;
    let first = typed.split(' ').next().unwrap_or_default();
    let is_script = first.ends_with(".sh") || (first.contains('/') && project.is_file(first));
    let is_run = detail.does(&[Verb::Run]) || detail.lead == Some(Term::Marker(Marker::Via));
    detail.phrase.is_literal
        && ((is_program(first) && !project.is_folder(typed))
            || (is_run && !typed.contains('('))
            || (is_script && (typed.contains(' ') || first.ends_with(".sh"))))
}

fn names_files(phrase: &Phrase<'_>, project: &Project<'_>) -> bool {
    let typed = phrase.typed;
    let extension = typed.rfind('.').map_or("", |dot| &typed[dot..]);
    let is_path = typed.contains(['/', '*']) || super::phrase::is_extension(extension);
    let is_code = typed.starts_with('@') || typed.contains(['(', ' ']);
    let is_snippet = phrase.terms.iter().any(|it| matches!(it, Term::Snippet(_)));
    if phrase.is_literal {
        project.has(typed) || (is_path && !is_code) || phrase.names(Noun::Tests)
    } else {
        !is_snippet
    }
}

fn is_branch(phrase: &Phrase<'_>, policy: &Policy) -> bool {
    let moves_branch = |ban: &Ban| {
        let subcommand = ban.target.strip_prefix("git ").map(without_flags);
        ban.target == OPEN_PULL_REQUEST
            || subcommand
                .is_some_and(|it| matches!(it, "commit" | "push" | "merge" | "rebase" | "reset"))
    };
    let typed = phrase.typed;
    let is_spelt = phrase.is_literal && !typed.contains(' ') && !is_flag(typed);
    let is_other =
        matches!(typed, "origin" | "upstream") || (is_subcommand(typed) && typed != "dev");
    let is_named = [
        Noun::Trunk,
        Noun::DefaultBranch,
        Noun::SideBranch,
        Noun::Branch,
    ];
    (is_named.into_iter().any(|it| phrase.names(it)) && (is_spelt || !phrase.is_literal))
        || (is_spelt && !is_other && policy.bans.iter().all(moves_branch))
}

fn spare_branch(policy: &mut Policy, phrase: &Phrase<'_>, project: &Project<'_>) -> Option<()> {
    let limits = &mut policy.limits;
    if policy.bans[0].target == OPEN_PULL_REQUEST {
        let branch = branches_of(phrase, project)?.pop()?;
        // Without a base, a pull request goes to the default branch.
        if project.main_branches() == [branch.clone()] {
            return None;
        }
        limits.with.clear();
        limits.without.push(format!("--base {branch}"));
    } else if !limits.branches.is_empty() {
        // The ban names its own branches.
    } else if let Some(branches) = branches_of(phrase, project) {
        add(&mut limits.except_branches, branches);
    } else {
        limits.branches = project.main_branches();
    }
    Some(())
}

fn spare_tools(policy: &mut Policy, phrase: &Phrase<'_>) -> Option<()> {
    let server = policy.bans[0].target.split("__").nth(1)?;
    let is_whole_server = policy.bans[0].target.ends_with("__*");
    match servers::tools(phrase, server) {
        _ if phrase.typed.starts_with("mcp__") => {
            policy.limits.except_tools.push(phrase.typed.to_owned())
        }
        Some(tools) if is_whole_server || phrase.is_literal => {
            add(&mut policy.limits.except_tools, tools)
        }
        None if is_whole_server => return None,
        _ => {}
    }
    Some(())
}

/// What stands beside a banned command: a flag, another command, or what it may be run on.
fn beside_command(
    policy: &mut Policy,
    detail: &Detail<'_>,
    project: &Project<'_>,
) -> Option<Vec<Call>> {
    let phrase = &detail.phrase;
    let typed = phrase.typed;
    let banned = policy.bans[0].target.clone();
    let is_exception = detail.part == Part::Except;
    let first = typed.split(' ').next()?;
    let is_own_subcommand =
        (is_subcommand(first) || typed == "origin") && (is_exception || !is_program(first));
    let is_environment = !policy.limits.with.is_empty();
    let call = if is_flag(typed) {
        offer_flag(policy, typed)
    } else if is_exception && banned.starts_with("rm") && !is_program(first) {
        add(
            &mut policy.limits.except_operands,
            Files::of(phrase, false, project)?.globs,
        );
        None
    } else if is_environment && !typed.contains(' ') {
        None
    } else if is_own_subcommand && banned != "*" && !is_command(detail, project) {
        offer_command(policy, &beside(&banned, typed))
    } else if phrase.is_literal
        && (is_command(detail, project) || !is_exception || typed.contains(' '))
    {
        offer_command(policy, typed)
    } else if detail.narrows()
        && let Some(name) = phrase.name()
    {
        add(&mut policy.limits.without, [name.to_owned()]);
        None
    } else if phrase.is_literal && is_name(first) {
        offer_command(policy, typed)
    } else {
        return None;
    };
    Some(Vec::from_iter(call))
}

/// Code that is allowed beside a ban on text. One that only goes on from the banned is cut out.
fn offer_text(
    policy: &mut Policy,
    phrase: &Phrase<'_>,
    project: &Project<'_>,
) -> Option<Vec<Call>> {
    let sample = texts::sample(texts::of(phrase, project)?.first()?)?;
    let ban = &mut policy.bans[0];
    if let Ok(Text::Literal(banned)) = Text::parse(&ban.target)
        && let Some(rest) = phrase.typed.strip_prefix(banned)
        && banned.ends_with('.')
    {
        let [banned, rest] = [banned, rest.trim_end_matches("()")].map(texts::regex_for);
        ban.target = Text::Regex(&format!(r"\b{banned}(?!{rest}\b)")).to_string();
    }
    let is_in_files = ban.action == Action::Add;
    Some(Vec::from_iter(is_in_files.then(|| {
        probes::text_in(&policy.limits.files, &sample, project)
    })))
}

/// An offered command is excused, unless that would excuse the ban itself.
fn offer_command(policy: &mut Policy, command: &str) -> Option<Call> {
    let words: Vec<_> = command.split(' ').collect();
    let program = family(words[0]);
    let banned = targets(policy, |action| action == Action::Run);
    if banned.iter().any(|it| it == command) {
        return None;
    }
    let wraps = words.len() > 1 && words.iter().any(|it| WRAPPING.contains(it));
    let is_wrapper_alone = wraps && WRAPPING.contains(&words[words.len() - 1]);
    if is_wrapper_alone || (wraps && banned.iter().any(|it| command.ends_with(it))) {
        // "Bare" is then without the wrapper.
        policy.limits.without_operand = false;
    }
    let is_start_of_ban = banned
        .iter()
        .any(|it| it.starts_with(&format!("{command} ")));
    let extends = |it: &String| {
        command.starts_with(&format!("{} ", without_flags(it)))
            && (!it.contains(" -") || command.contains("--force-with-lease"))
            && policy.limits.with.is_empty()
            && !policy.limits.without_operand
    };
    let names_ban = banned.iter().any(|it| {
        words[1..].contains(&it.as_str())
            || extends(it)
            || (family(it) == program && it != words[0])
    });
    let writes = policy.bans.iter().any(|ban| ban.action.is_edit()) && !policy.limits.directly;
    let is_task = matches!(program, "make" | "just" | "task" | "yarn" | "pnpm") && words.len() > 1;
    let is_runner = wraps || is_task || words[0].contains('/');
    let is_plain_run =
        !banned.is_empty() && !banned.iter().any(|it| it.starts_with("git ") || it == "*");
    let is_excused =
        names_ban || (writes && words.len() > 1) || (is_runner && (is_plain_run || writes));
    if is_excused && !is_start_of_ban {
        add(&mut policy.exceptions, [command.to_owned()]);
    }
    Some(Call::Bash(match banned.first() {
        Some(first) if is_wrapper_alone => format!("{command} {first}"),
        _ => command.to_owned(),
    }))
}

fn offer_flag(policy: &mut Policy, flag: &str) -> Option<Call> {
    let banned = policy.bans[0].target.clone();
    if banned == "*" || !flag.starts_with('-') {
        return None;
    }
    let command = format!("{} {flag}", without_flags(&banned));
    let own_flags = banned[without_flags(&banned).len()..].trim();
    if own_flags.is_empty() {
        add(&mut policy.limits.without, [flag.to_owned()]);
    } else if flag.starts_with(own_flags) || flag.starts_with("--force-") {
        add(&mut policy.exceptions, [command.clone()]);
    }
    Some(Call::Bash(command))
}

fn offer_files(
    policy: &mut Policy,
    detail: &Detail<'_>,
    project: &Project<'_>,
) -> Option<Vec<Call>> {
    let files = Files::of(&detail.phrase, false, project)?;
    let reads = detail.does(&[Verb::Read, Verb::Open]);
    if detail.part == Part::Except
        && policy.bans.len() > 1
        && let Some(folder) = files.folder()
    {
        // "Test files only in tests/".
        policy.bans.retain(|ban| ban.target != folder);
    }
    let banned = targets(policy, |it| it.takes() == Takes::Path);
    let is_whole_ban = banned.iter().any(|it| covers(&files.globs, it)) && banned != ["*"];
    if files.globs == ["*"] || (is_whole_ban && files.folder().is_none()) {
        return None;
    }
    let is_exception = detail.part == Part::Except;
    let is_as_typed = files.globs[0].starts_with(detail.phrase.typed)
        && (banned != ["*"] || files.folder().is_some());
    let is_inside =
        (is_exception || is_as_typed) && files.globs.iter().any(|it| covers(&banned, it));
    // A folder may hold files of a banned pattern, as any file may hold a banned text.
    let is_anywhere = |it: &String| !it.trim_end_matches('/').contains('/');
    let may_overlap = banned.is_empty()
        || (files.folder().is_some() && banned.iter().all(is_anywhere))
        || (files.globs.iter().all(is_anywhere)
            && files.folder().is_none()
            && banned.iter().all(|it| it.ends_with('/')));
    // To let a file be read takes nothing from a ban on editing it.
    let only_reads = reads && !banned.is_empty() && !policy.covers(Action::Read);
    let is_elsewhere = policy.spared == ["*/"] || policy.limits.outside_project && !is_exception;
    if (is_inside || (is_exception && may_overlap)) && !only_reads && !is_whole_ban && !is_elsewhere
    {
        add(&mut policy.spared, files.globs.clone());
    }
    let writes = detail.does(&[Verb::Edit, Verb::Write]) && !detail.phrase.has(Marker::New);
    Some(match probes::existing(&files.globs[0], project) {
        Some(path) if reads && !is_whole_ban => vec![Call::Read(path)],
        Some(path) if writes && !is_whole_ban => vec![Call::write(path)],
        _ => Vec::new(),
    })
}
