//! A guard's three layers: permission rules, the hook that judges each call, and its tripwire.

use std::path::Path;

use super::{
    HookError, Parts, allow, explain_strictness, is_own_field, is_strict, replay, split_paths,
    store,
};
use crate::brief::{Action, Slots, Stance, guards};
use crate::claude::facts::Scope;
use crate::format::json::JsonEdit;
use crate::format::{frontmatter, glob, inert, lines};
use crate::jobs::new::{Draft, Flag, GenerateError, Job, Opt, Question, Request};
use crate::runtime::guard::{self, Ban, BanKind, Policy, Takes};
use crate::system::disk;

/// The heading in CLAUDE.md for the reasons.
pub const HEADING: &str = "Guards";

/// The built-in blueprint that makes a guard.
pub(super) const BLUEPRINT: &str = "guard";

/// The bans in the text and then those in flags. `--paths` stands in for the paths in the text.
pub fn bans(request: &Request, slots: &Slots) -> Vec<Ban> {
    let options = &request.options.hook;
    let said = request.guard.iter().flat_map(|guard| &guard.policy.bans);
    let mut bans: Vec<_> = said.cloned().collect();
    let mut add = |kind: Option<BanKind>, targets: &[String]| {
        let Some(kind) = kind else { return };
        for target in targets {
            let ban = Ban::new(kind, target.clone());
            if !bans.contains(&ban) {
                bans.push(ban);
            }
        }
    };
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

/// The words for its name. A table's worth of bans goes by what the text calls them.
pub(super) fn title(request: &Request, bans: &[Ban]) -> String {
    let named = request.guard.as_ref().and_then(|it| it.policy.name.clone());
    named.unwrap_or_else(|| words(bans))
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
                Opt::Ban(_)
                    | Opt::Limit(_)
                    | Opt::Except
                    | Opt::Reason
                    | Opt::Paths
                    | Opt::Allow
                    | Opt::Remember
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
    if said(job).exceptions.is_empty() {
        let ask = "Is there one command that may do it all the same?";
        let exception = Question::line(Opt::Except, ask, "");
        questions.push(exception.help("Optional, such as the migration script"));
    }
    questions
}

/// The policy that was read from the text.
fn said(job: &Job<'_>) -> Policy {
    let guard = job.request.guard.as_ref();
    guard.map(|guard| guard.policy.clone()).unwrap_or_default()
}

fn reason(job: &Job<'_>) -> Option<String> {
    let said = match &job.request.guard {
        Some(guard) => &guard.policy.reason,
        None => &job.slots.reason,
    };
    let given = job.request.options.hook.reason.as_ref();
    given.or(said.as_ref()).map(|reason| lines::flatten(reason))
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
    let mut policy = Policy {
        name: Some(job.name.to_string()),
        bans,
        reason: reason(job),
        strict: is_strict(job),
        ..said(job)
    };
    for exception in &job.request.options.hook.except {
        let list = if is_protected_file(exception, &policy.bans) {
            &mut policy.spared
        } else {
            &mut policy.exceptions
        };
        if !list.contains(exception) {
            list.push(exception.clone());
        }
    }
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

pub(super) fn parts(job: &Job<'_>, draft: &mut Draft) -> Result<Parts, GenerateError> {
    let policy = policy(job)?;
    let offered = job.request.guard.as_ref().map_or(&[][..], |it| &it.passes);
    let mut parts = Parts {
        cases: replay::cases(&policy, offered, job.setup)?,
        ..Parts::default()
    };
    store::keep(job, &policy, &mut parts);
    draft.decide(
        format!("The guard says: {}.", policy.describe()),
        "--no-edit, --no-read, --no-run or --ask-run",
    );
    switch_off_attribution(job, &policy, draft)?;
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

/// Claude Code adds its credit unless a setting says not to, and each commit would be denied once.
fn switch_off_attribution(
    job: &Job<'_>,
    policy: &Policy,
    draft: &mut Draft,
) -> Result<(), GenerateError> {
    let is_credit = |text: &String| guards::is_attribution(text);
    let in_commits = policy
        .bans
        .iter()
        .any(|ban| ban.action == guard::Action::Message && is_credit(&ban.target));
    let in_pull_requests = policy.limits.with.iter().any(is_credit);
    for (key, is_banned) in [("commit", in_commits), ("pr", in_pull_requests)] {
        if is_banned && !job.is_in_plugin() {
            let edit = JsonEdit::insert(&["attribution", key], "");
            draft.plan.edit_json(job.file()?, edit);
            let decision =
                format!("The setting attribution.{key} is emptied, so Claude adds no credit.");
            draft.decide(decision, "--no-message");
        }
    }
    Ok(())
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
