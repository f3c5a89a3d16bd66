//! Whether a skill deploys, publishes or sends. A commit or a local step does not.

use super::{Line, lines};
use crate::brief::outline::{Clause, Clauses};
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{Outgoing, Wording};
use crate::language::roles::{Role, Trait};
use crate::program::effect::{self, Outward};

/// From this chance on, the tagger is believed though no listed word sends.
const SURE: f32 = 0.8;

pub fn sends(clauses: &Clauses) -> bool {
    let tasks = lines(clauses, &[Role::Task]);
    let is_local = tasks.iter().any(|task| Outgoing::Local.is_in(task.text));
    let is_study = |task: &Line<'_>| Outgoing::Studying.is_in(task.text);
    let goes_out = |line: &Line<'_>| {
        let is_ordered = line.orders(Outgoing::Sending, Outgoing::NoSending);
        let is_only_named = line.role == Role::Task && is_study(line);
        (is_ordered && !is_local && !is_only_named) || runs_outward(*line, is_local)
    };
    let is_shipping = |task: &Line<'_>| {
        let is_named = task.affirms(Outgoing::Shipping) || task.affirms(Outgoing::Production);
        is_named && !is_local && !is_study(task) && !Outgoing::NoSending.is_in(task.text)
    };
    let orders = lines(clauses, &[Role::Task, Role::Step, Role::Alternative]);
    // A step that the tagger gave another role still starts with its verb.
    let unlike_steps = [
        Role::Convention,
        Role::Fact,
        Role::Report,
        Role::Files,
        Role::Given,
        Role::Aside,
    ];
    let is_step = |line: &Line<'_>| line.text.is_ascii() && goes_out(line);
    (clauses.traits.chance(Trait::Sends) >= SURE && !is_local)
        || orders.iter().any(goes_out)
        || tasks.iter().any(is_shipping)
        || lines(clauses, &unlike_steps).iter().any(is_step)
}

/// The commands for each way of reaching others that the text bans outright.
pub fn banned_commands(clauses: &Clauses) -> Vec<&'static str> {
    const DEEDS: [(Outgoing, &[&str]); 3] = [
        (Outgoing::Commenting, &["gh issue comment", "gh pr comment"]),
        (Outgoing::Closing, &["gh issue close", "gh pr close"]),
        (Outgoing::Pushing, &["git push"]),
    ];
    let has_limits = |it: &Clause| matches!(it.role, Role::Condition | Role::Exception);
    if clauses.list.iter().any(has_limits) {
        return Vec::new();
    }
    // "Don't push or reply on GitHub" bans two things, and "don't push to main" neither.
    let mut banned = Vec::new();
    for ban in clauses.typed_as(Role::Ban) {
        let Some(negation) = negation::negations(ban).into_iter().next() else {
            continue;
        };
        let mut rest = &ban[negation.end..];
        while let Some(joint) = Wording::Closing.find(rest).next() {
            banned.push(&rest[..joint.start]);
            rest = &rest[joint.end..];
        }
        banned.push(rest);
    }
    let orders = lines(clauses, &[Role::Task, Role::Step, Role::Alternative]);
    let mut commands = Vec::new();
    for (deed, own) in DEEDS {
        if banned.iter().any(|it| deed.is(it)) && !orders.iter().any(|line| line.affirms(deed)) {
            commands.extend(own);
        }
    }
    commands
}

/// Whether the steps speak of a version that will be another one next time.
pub fn names_a_version(clauses: &Clauses) -> bool {
    let orders = lines(clauses, &[Role::Task, Role::Step]);
    orders.iter().any(|line| line.affirms(Outgoing::NewVersion))
}

fn runs_outward(line: Line<'_>, is_local: bool) -> bool {
    let is_outward = |command: &str| match effect::outward(command) {
        Some(Outward::Pushes | Outward::Publishes) => true,
        Some(Outward::Deploys) => !is_local,
        Some(Outward::Commits) => false,
        None => !is_local && has_sending_subcommand(command),
    };
    // A path by itself is a file to work on, unless it is written so that it runs.
    let is_runnable = |code: &str| code.contains(' ') || code.starts_with("./");
    let mut code = line.code();
    code.any(|(offset, code)| {
        let mut commands = code.lines().filter(|it| is_runnable(it));
        !line.is_negated(offset) && commands.any(is_outward)
    })
}

/// For a program that the tables lack: `shopify theme push`, `fastlane beta`.
fn has_sending_subcommand(command: &str) -> bool {
    let is_known = command.starts_with("git ") || effect::is_harmless(command);
    let words = command.split(' ').skip(1);
    let leading = words.take_while(|word| word.chars().all(|c| c.is_ascii_lowercase()));
    let ends_in_one = leading
        .last()
        .is_some_and(|it| Outgoing::Subcommand.matches(it));
    ends_in_one && !is_known && !command.contains("--dry-run")
}
