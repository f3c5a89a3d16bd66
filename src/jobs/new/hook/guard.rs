//! A guard's three layers: permission rules, the hook that judges each call, and its tripwire.

use std::path::Path;

use indexmap::IndexSet;

use super::{
    HookError, Parts, allow, explain_strictness, is_own_field, is_strict, split_paths, store,
};
use crate::brief::{Action, Slots, Stance};
use crate::claude::client::hook_io::Decision;
use crate::claude::facts::{Scope, Tool};
use crate::format::{frontmatter, glob, inert, lines};
use crate::jobs::new::{Draft, Flag, Job, Opt, Question, Request};
use crate::jobs::test::hook::file::{Case, Expect};
use crate::runtime::guard::{Ban, BanKind, Call, Example, Policy, Takes};
use crate::system::disk;

/// The heading in CLAUDE.md for the reasons.
pub const HEADING: &str = "Guards";

/// The bans in the text and then those in flags. `--paths` stands in for the paths in the text.
pub fn bans(request: &Request, slots: &Slots) -> Vec<Ban> {
    let options = &request.options.hook;
    let mut bans = Vec::new();
    let mut add = |kind: Option<BanKind>, targets: &[String]| {
        let Some(kind) = kind else { return };
        for target in targets {
            let ban = Ban::new(kind, target.clone());
            if !bans.contains(&ban) {
                bans.push(ban);
            }
        }
    };
    for policy in &slots.policies {
        if options.paths.is_empty() || policy.action == Action::Run {
            add(BanKind::of(policy.stance, policy.action), &policy.targets);
        }
    }
    let action = match slots.action {
        Some(Action::Read) => Action::Read,
        _ => Action::Edit,
    };
    let stance = slots.stance.unwrap_or(Stance::Deny);
    add(BanKind::of(stance, action), &split_paths(&options.paths));
    for kind in BanKind::all() {
        match options.bans.get(&kind) {
            Some(commands) if kind.action().takes() != Takes::Path => add(Some(kind), commands),
            Some(paths) => add(Some(kind), &split_paths(paths)),
            None => {}
        }
    }
    bans
}

pub(super) fn words(bans: &[Ban]) -> String {
    let mut words = Vec::new();
    for kind in BanKind::all() {
        let of_kind = bans.iter().filter(|ban| ban.kind() == kind);
        let targets: Vec<_> = of_kind.map(|ban| ban.target.to_lowercase()).collect();
        if !targets.is_empty() {
            words.push(kind.name().to_owned());
            words.extend(targets);
        }
    }
    words.join(" ")
}

pub(super) fn takes(flag: Flag) -> bool {
    is_own_field(flag)
        || matches!(
            flag,
            Flag::Option(
                Opt::Ban(_) | Opt::Limit(_) | Opt::Except | Opt::Reason | Opt::Paths | Opt::Allow
            )
        )
}

pub(super) fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = Vec::new();
    if job.bans.is_empty() {
        let stance = match job.slots.stance {
            Some(Stance::Ask) => Stance::Ask,
            _ => Stance::Deny,
        };
        let said = job.slots.action;
        for kind in BanKind::all() {
            if let Some(ask) = kind.question()
                && kind.stance() == stance
                && said.is_none_or(|said| kind.action() == said.into())
            {
                let mut question = Question::line(Opt::Ban(kind), ask, "");
                question.required = said.is_some();
                questions.push(question);
            }
        }
    }
    let ask = "Why, or what should Claude do instead?";
    let reason = Question::line(Opt::Reason, ask, reason(job).unwrap_or_default());
    questions.push(reason.help("Optional; with a reason Claude stops looking for a way round"));
    if job.slots.exceptions.is_empty() {
        let ask = "Is there one command that may do it all the same?";
        let exception = Question::line(Opt::Except, ask, "");
        questions.push(exception.help("Optional, such as the migration script"));
    }
    questions
}

fn reason(job: &Job<'_>) -> Option<String> {
    let given = job.request.options.hook.reason.as_deref();
    given.or(job.slots.reason.as_deref()).map(lines::flatten)
}

fn policy(job: &Job<'_>) -> Result<Policy, HookError> {
    let mut bans = job.bans.clone();
    for ban in &mut bans {
        if ban.action.takes() == Takes::Path
            && let Some(anchored) = in_project(&job.setup.places.root, job.scope, &ban.target)
        {
            ban.target = anchored;
        }
    }
    let said = job.slots.exceptions.iter().chain(&job.slots.allowed_forms);
    let all: IndexSet<_> = said
        .chain(&job.request.options.hook.except)
        .cloned()
        .collect();
    let (spared, exceptions) = all
        .into_iter()
        .partition(|exception| is_protected_file(exception, &bans));
    let mut policy = Policy {
        name: Some(job.name.to_string()),
        bans,
        exceptions,
        spared,
        reason: reason(job),
        strict: is_strict(job),
        ..Policy::default()
    };
    for (flag, values) in &job.request.options.hook.limits {
        for value in values {
            if flag.takes() != Takes::Nothing || frontmatter::parse_bool(value) == Some(true) {
                policy.set(*flag, value);
            }
        }
    }
    policy.validate().map_err(HookError::Policy)?;
    Ok(policy)
}

pub(super) fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, HookError> {
    let policy = policy(job)?;
    let examples = with_folders_marked(&policy, job).examples();
    let mut parts = Parts {
        cases: examples.into_iter().map(case).collect(),
        ..Parts::default()
    };
    store::keep(job, &policy, &mut parts);
    draft.decide(
        format!("The guard says: {}.", policy.describe()),
        "--no-edit, --no-read, --no-run or --ask-run",
    );
    if job.slots.is_conditional {
        draft.warn(
            "the text sets a condition that a guard can't test, so this one always applies; \
             --except narrows it",
        );
    }
    if job.is_in_plugin() {
        draft.warn(
            "a plugin can't ship permission rules, so for someone without claudegen nothing \
             enforces this",
        );
    } else {
        let native = policy.native_rules(job.scope);
        draft.warnings.extend(native.losses);
        if !native.rules.is_empty() && job.scope == Scope::Project {
            let step = "Teammates need claudegen too. Without it only the permission rules hold, \
                which miss scripts and most indirect commands.";
            draft.then(step, None);
        }
        parts.rules = native.rules;
        parts.memory_line = memory_line(&policy);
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
        ban.action.takes() == Takes::Path && pattern.is_ok_and(|pattern| pattern.covers(path))
    };
    !is_script && !exception.contains(' ') && bans.iter().any(covers)
}

/// A test has to write inside a folder, and only the disk says that `db/migrations` is one.
fn with_folders_marked(policy: &Policy, job: &Job<'_>) -> Policy {
    let mut marked = policy.clone();
    for ban in &mut marked.bans {
        let is_unmarked = ban.action.takes() == Takes::Path && !ban.target.ends_with('/');
        if is_unmarked && job.setup.places.root.join(&ban.target).is_dir() {
            ban.target.push('/');
        }
    }
    marked
}

/// `/data/*.json` as in a `.gitignore`, and a full path into the project, start from its root.
pub fn in_project(root: &Path, scope: Scope, target: &str) -> Option<String> {
    if let Ok(inside) = Path::new(target).strip_prefix(root) {
        return (scope == Scope::Project).then(|| format!("./{}", disk::slashed(inside)));
    }
    let first = target.strip_prefix('/')?.split('/').next()?;
    (!Path::new("/").join(first).exists() && !glob::has_wildcard(first))
        .then(|| format!(".{target}"))
}

/// A denial by a permission rule carries no reason, so Claude has to know it beforehand.
pub fn memory_line(policy: &Policy) -> Option<String> {
    let words = policy.describe();
    let (first, rest) = words.split_at_checked(1)?;
    let reason = policy.reason.as_ref()?;
    let stop = if reason.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        "."
    } else {
        ""
    };
    Some(inert::for_memory(&lines::flatten(&format!(
        "- {}{rest}: {reason}{stop}",
        first.to_uppercase()
    ))))
}

pub fn case(example: Example) -> Case {
    let expect = match example.decision {
        Some(Decision::Deny) => Expect::Block,
        Some(Decision::Ask) => Expect::Ask,
        Some(Decision::Allow) | None => Expect::Pass,
    };
    match example.call {
        Call::Bash(command) => Case::bash(&command, expect),
        Call::Read(path) => Case::call(Tool::Read.name(), expect).with("file_path", path),
        Call::Write(path) => Case::call(Tool::Write.name(), expect)
            .with("file_path", path)
            .with("content", ""),
    }
}
