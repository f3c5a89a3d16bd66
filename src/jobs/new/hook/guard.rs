//! A guard's three layers: permission rules, the hook that judges each call, and its tripwire.

use std::path::Path;

use super::{
    OWN_FIELDS, Parts, Recipe, allow, explain_strictness, is_in_plugin, is_strict, own_handler,
};
use crate::brief::{self, Slots, Stance};
use crate::claude::client::hook_io::Decision;
use crate::claude::facts::Scope;
use crate::claude::facts::field::Type;
use crate::format::{frontmatter, glob, inert, lines};
use crate::jobs::blueprints::Blueprint;
use crate::jobs::new::{Draft, GenerateError, Job, Question, Request};
use crate::jobs::test::hook::file::{Case, Expect};
use crate::runtime::guard::{Action, Ban, Call, Example, Policy};
use crate::system::disk;

pub(super) const RECIPE: Recipe = Recipe {
    words,
    questions,
    takes,
    parts,
};

/// The heading in CLAUDE.md for the reasons.
pub(super) const HEADING: &str = "Guards";

/// Each flag, the ban that it stands for, and the question that asks for it.
const BANS: [(&str, Action, bool, &str); 6] = [
    (
        "no-edit",
        Action::Edit,
        false,
        "Which files must Claude never change?",
    ),
    (
        "no-read",
        Action::Read,
        false,
        "Which files must Claude never read?",
    ),
    (
        "no-run",
        Action::Run,
        false,
        "Which command must Claude never run?",
    ),
    (
        "ask-edit",
        Action::Edit,
        true,
        "Which files must Claude ask to change?",
    ),
    (
        "ask-read",
        Action::Read,
        true,
        "Which files must Claude ask to read?",
    ),
    (
        "ask-run",
        Action::Run,
        true,
        "Which command must Claude ask to run?",
    ),
];

fn action(action: brief::Action) -> Action {
    match action {
        brief::Action::Edit => Action::Edit,
        brief::Action::Read => Action::Read,
        brief::Action::Run => Action::Run,
    }
}

/// The bans in the text and then those in flags. `--paths` stands in for the paths in the text.
pub(super) fn bans(request: &Request, slots: &Slots) -> Vec<Ban> {
    let paths = |flag| {
        request
            .answers
            .all(flag)
            .iter()
            .flat_map(|it| frontmatter::split_list(it, |c| c == ','))
    };
    let mut said: Vec<_> = slots
        .policies
        .iter()
        .map(|it| (it.stance, it.action, it.targets.clone()))
        .collect();
    if request.answers.has("paths") {
        let is_reading = slots.action == Some(brief::Action::Read);
        let action = if is_reading {
            brief::Action::Read
        } else {
            brief::Action::Edit
        };
        said.retain(|(_, action, _)| *action == brief::Action::Run);
        said.push((
            slots.stance.unwrap_or(Stance::Deny),
            action,
            paths("paths").collect(),
        ));
    }
    let from_text = said
        .into_iter()
        .filter(|(stance, ..)| *stance != Stance::Allow);
    let from_text =
        from_text.map(|(stance, said, targets)| (action(said), stance == Stance::Ask, targets));
    let from_flags = BANS.iter().map(|&(flag, action, ask, _)| match action {
        Action::Run => (action, ask, request.answers.all(flag).to_vec()),
        Action::Edit | Action::Read => (action, ask, paths(flag).collect()),
    });
    let mut bans = Vec::new();
    for (action, ask, targets) in from_text.chain(from_flags) {
        for ban in targets.into_iter().map(|target| Ban {
            action,
            target,
            ask,
        }) {
            bans.extend((!bans.contains(&ban)).then_some(ban));
        }
    }
    bans
}

fn words(request: &Request, slots: &Slots, _: &Blueprint) -> String {
    let bans = bans(request, slots);
    let named = BANS.iter().filter_map(|&(flag, action, ask, _)| {
        let targets: Vec<_> = bans
            .iter()
            .filter(|it| (it.action, it.ask) == (action, ask))
            .map(|it| &*it.target)
            .collect();
        (!targets.is_empty()).then(|| format!("{flag} {}", targets.join(" ").to_lowercase()))
    });
    named.collect::<Vec<_>>().join(" ")
}

fn takes(_: &Job<'_>, flag: &str) -> bool {
    ["except", "reason", "paths", "allow"].contains(&flag)
        || OWN_FIELDS.contains(&flag)
        || BANS.iter().any(|(known, ..)| *known == flag)
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = Vec::new();
    if bans(job.request, &job.slots).is_empty() {
        let (said, asks) = (
            job.slots.action.map(action),
            job.slots.stance == Some(Stance::Ask),
        );
        let open = BANS
            .iter()
            .filter(|(_, action, ask, _)| *ask == asks && said.is_none_or(|said| said == *action));
        let ask = |&(flag, .., ask): &(&str, Action, bool, &str)| Question {
            required: said.is_some(),
            ..Question::line(flag, ask, "", Type::Strings)
        };
        questions.extend(open.map(ask));
    }
    let reason = Question::line(
        "reason",
        "Why, or what should Claude do instead?",
        reason(job).unwrap_or_default(),
        Type::Text,
    );
    questions.push(reason.help("Optional; with a reason Claude stops looking for a way round"));
    let exception = Question::line(
        "except",
        "Is there one command that may do it all the same?",
        "",
        Type::Strings,
    );
    questions.extend(
        job.slots
            .exceptions
            .is_empty()
            .then(|| exception.help("Optional, such as the migration script")),
    );
    questions
}

fn reason(job: &Job<'_>) -> Option<String> {
    job.request
        .answers
        .last("reason")
        .or(job.slots.reason.as_deref())
        .map(lines::flatten)
}

fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    let anchored = |ban: Ban| match ban.action {
        Action::Run => ban,
        Action::Edit | Action::Read => Ban {
            target: in_project(job, &ban.target).unwrap_or(ban.target),
            ..ban
        },
    };
    let bans: Vec<_> = bans(job.request, &job.slots)
        .into_iter()
        .map(anchored)
        .collect();
    let exceptions = job
        .slots
        .exceptions
        .iter()
        .chain(&job.slots.allowed_forms)
        .chain(job.request.answers.all("except"));
    let exceptions = indexmap::IndexSet::<_>::from_iter(exceptions.cloned());
    let (spared, exceptions) = exceptions
        .into_iter()
        .partition(|exception| is_protected_file(exception, &bans));
    let policy = Policy {
        name: Some(job.name.to_string()),
        bans,
        exceptions,
        spared,
        reason: reason(job),
        strict: is_strict(job),
    };
    policy
        .validate()
        .map_err(|error| GenerateError::Unworkable(format!("this guard can't work: {error}")))?;
    let mut parts = Parts {
        cases: with_folders_marked(&policy, job)
            .examples()
            .into_iter()
            .map(case)
            .collect(),
        ..Parts::default()
    };
    for place in policy.registrations() {
        parts.add_handler(
            place.event,
            &place.matcher,
            own_handler(job, place.event, policy.arguments()),
        );
    }
    let covered = policy
        .bans
        .iter()
        .map(Ban::to_string)
        .collect::<Vec<_>>()
        .join("; ");
    draft.decide(
        format!("The guard says: {covered}{}.", except_clause(&policy)),
        "--no-edit, --no-read, --no-run or --ask-run",
    );
    if job.slots.is_conditional {
        draft
            .warn("the text sets a condition that a guard can't test, so this one always applies; --except narrows it");
    }
    if is_in_plugin(job) {
        draft.warn("a plugin can't ship permission rules, so for someone without claudegen nothing enforces this");
    } else {
        let native = policy.native_rules(job.scope);
        draft.warnings.extend(native.losses);
        if !native.rules.is_empty() && job.scope == Scope::Project {
            let step = "Teammates need claudegen too. Without it only the permission rules hold, which miss scripts \
                and most indirect commands.";
            draft.then(step, None);
        }
        (parts.rules, parts.memory_line) = (native.rules, memory_line(&policy));
    }
    explain_strictness(job, draft);
    allow::add(job, draft, &mut parts)?;
    Ok(parts)
}

/// Whether an exception names files under a ban, rather than a command or a script to run.
fn is_protected_file(exception: &str, bans: &[Ban]) -> bool {
    let is_script = [".sh", ".py", ".js", ".ts", ".rb"]
        .iter()
        .any(|extension| exception.ends_with(extension));
    let path = exception.trim_start_matches("./");
    let covers = |ban: &Ban| {
        let pattern = glob::PathPattern::new(
            ban.target
                .trim_start_matches('.')
                .strip_prefix('/')
                .unwrap_or(&ban.target),
            glob::Case::Sensitive,
        );
        ban.action != Action::Run && pattern.is_ok_and(|pattern| pattern.covers(path))
    };
    !is_script && !exception.contains(' ') && bans.iter().any(covers)
}

/// A test has to write inside a folder, and only the disk says that `db/migrations` is one.
fn with_folders_marked(policy: &Policy, job: &Job<'_>) -> Policy {
    let mut marked = policy.clone();
    let is_folder = |ban: &&mut Ban| {
        ban.action != Action::Run
            && !ban.target.ends_with('/')
            && job.setup.places.root.join(&ban.target).is_dir()
    };
    marked
        .bans
        .iter_mut()
        .filter(is_folder)
        .for_each(|ban| ban.target.push('/'));
    marked
}

fn except_clause(policy: &Policy) -> String {
    let clause = |lead, all: &[String]| {
        (!all.is_empty()).then(|| format!(", {lead} `{}`", all.join("` or `")))
    };
    [
        clause("except", &policy.spared),
        clause("except with", &policy.exceptions),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// `/data/*.json` as in a `.gitignore`, and the full path of something in the project, both start from its root.
fn in_project(job: &Job<'_>, target: &str) -> Option<String> {
    let root = &job.setup.places.root;
    if let Ok(inside) = Path::new(target).strip_prefix(root) {
        return (job.scope == Scope::Project).then(|| format!("./{}", disk::slashed(inside)));
    }
    let first = target.strip_prefix('/')?.split('/').next()?;
    (!Path::new("/").join(first).exists() && !glob::has_wildcard(first))
        .then(|| format!(".{target}"))
}

/// A denial by a permission rule carries no reason, so Claude has to know it beforehand.
pub(super) fn memory_line(policy: &Policy) -> Option<String> {
    let bans = policy
        .bans
        .iter()
        .map(Ban::to_string)
        .collect::<Vec<_>>()
        .join("; ");
    let (first, rest) = bans.split_at_checked(1)?;
    let except = except_clause(policy);
    let reason = policy.reason.as_ref()?;
    let stop = if reason.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        "."
    } else {
        ""
    };
    Some(inert::for_memory(&lines::flatten(&format!(
        "- {}{rest}{except}: {reason}{stop}",
        first.to_uppercase()
    ))))
}

fn case(example: Example) -> Case {
    let expect = match example.decision {
        Some(Decision::Deny) => Expect::Block,
        Some(Decision::Ask) => Expect::Ask,
        Some(Decision::Allow) | None => Expect::Pass,
    };
    match example.call {
        Call::Bash(command) => Case::bash(&command, expect),
        Call::Read(path) => Case::call("Read", expect).with("file_path", path),
        Call::Write(path) => Case::call("Write", expect)
            .with("file_path", path)
            .with("content", ""),
    }
}
