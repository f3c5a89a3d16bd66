//! Finding the bans in a file that a guard could enforce.

use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use super::{Destination, Doubt, Proposal, Source, assemble, outline};
use crate::brief::{Action, Slots, Stance};
use crate::claude::client::calls;
use crate::claude::client::hook_io::{Decision, ToolCall};
use crate::claude::client::hooks::{self, Launch};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::{Span, lines};
use crate::language::words;
use crate::runtime::guard::{BanKind, Target};

/// A longer sentence says more than one thing.
const MAX_BYTES: usize = 200;
/// How many bytes may stand between a ban's word and its target.
const REACH: usize = 48;

/// The words that make a sentence an order not to, rather than a report that something doesn't happen.
#[rustfmt::skip]
const FORBIDDING: &[&str] = &[
    "never ", "do not ", "don't ", "don’t ", "must not ", "ask before ", "confirm before ", "nunca ", "jamais ", "niemals ",
    "не ", "никогда ",
];
/// The same in languages where the target may come first.
#[rustfmt::skip]
const FORBIDDING_ANYWHERE: &[&str] = &[
    "不要", "禁止", "严禁", "嚴禁", "不得", "切勿", "请勿", "請勿", "ないで", "ないこと", "금지", "지 마", "off limits", "off-limits",
    "forbidden", "must never ", "must not be ", "should never be ",
];
/// A ban that holds only sometimes is beyond a guard.
const CONDITIONS: [&str; 5] = ["if ", "when ", "while ", "until ", "before "];

/// One sentence that forbids something.
pub struct Ban {
    pub span: Span,
    /// Each with the flag of `new hook` that enforces it.
    pub targets: Vec<(&'static str, Action, String)>,
    exceptions: Vec<String>,
}

pub fn find(text: &str) -> Vec<Ban> {
    let sentences = |statement: Span| {
        // Line breaks would end a sentence, and spaces in their place keep every offset.
        let joined = text[statement.clone()].replace(['\r', '\n'], " ");
        let spans = joined
            .split_sentence_bound_indices()
            .map(|(at, it)| at..at + it.trim_end().len());
        spans
            .map(|span| statement.start + span.start..statement.start + span.end)
            .collect::<Vec<_>>()
    };
    let spans = outline::statements(text)
        .into_iter()
        .flat_map(sentences)
        .filter(|span| span.len() <= MAX_BYTES);
    spans
        .filter_map(|span| read(&text[span.clone()], span))
        .collect()
}

/// Whether a lower-case text may forbid something, even what no guard could enforce.
pub fn has_forbidding_word(lower: &str) -> bool {
    FORBIDDING
        .iter()
        .chain(FORBIDDING_ANYWHERE)
        .any(|word| lower.contains(word))
}

fn read(sentence: &str, span: Span) -> Option<Ban> {
    let lower = outline::plain(sentence).to_lowercase();
    let opens_clause = |at: usize| {
        !lower[..at]
            .trim_end()
            .trim_end_matches("always")
            .trim_end()
            .ends_with(|c: char| c.is_ascii_alphanumeric())
    };
    let orders = FORBIDDING
        .iter()
        .flat_map(|word| lower.match_indices(word))
        .filter(|(at, _)| opens_clause(*at));
    let forbidden: Vec<_> = orders.map(|(at, word)| &lower[at + word.len()..]).collect();
    let is_all_forbidden = FORBIDDING_ANYWHERE.iter().any(|word| lower.contains(word));
    if (forbidden.is_empty() && !is_all_forbidden)
        || sentence.starts_with('|')
        || CONDITIONS.iter().any(|word| lower.starts_with(word))
    {
        return None;
    }
    let is_meant = |action: Action, target: &str| {
        let (name, is_code) = (
            target.to_lowercase(),
            sentence.contains(&format!("`{target}")),
        );
        let is_near = |rest: &&str| {
            rest.find(name.trim_matches(['*', '/']))
                .is_some_and(|at| at <= REACH)
        };
        // A command may be named by its verb alone, as in "never commit".
        let is_verb = |rest: &&str| {
            let verb = words::words(rest).next().map_or("", |word| word.text);
            words::words(&name).any(|word| word.text == verb) && name.contains(' ')
        };
        let is_named = action != Action::Run
            || is_code
            || ["run", "use"]
                .iter()
                .any(|it| lower.contains(&format!("{it} {name}")));
        is_all_forbidden
            || forbidden
                .iter()
                .any(|rest| is_verb(rest) || (is_named && is_near(rest)))
    };
    let slots = Slots::of(&lines::flatten(sentence));
    let policies = slots
        .policies
        .iter()
        .filter_map(|policy| Some((flag(policy.stance, policy.action)?, policy)));
    let targets = policies.flat_map(|(flag, it)| {
        it.targets
            .iter()
            .map(move |to| (flag, it.action, to.clone()))
    });
    let targets: Vec<_> = targets
        .filter(|(_, action, target)| is_meant(*action, target))
        .collect();
    (!targets.is_empty()).then_some(Ban {
        span,
        targets,
        exceptions: slots.exceptions,
    })
}

pub fn propose<'a>(setup: &Setup, source: &'a Source) -> Vec<Proposal<'a>> {
    let mut offered = FxHashSet::default();
    let propose = |Ban {
                       span,
                       targets,
                       exceptions,
                   }| {
        let open = targets
            .into_iter()
            .filter(|(_, action, target)| !is_enforced(setup, *action, target));
        let bans: Vec<_> = open
            .map(|(flag, _, target)| (flag, target))
            .filter(|ban| offered.insert(ban.clone()))
            .collect();
        let (flag, target) = bans.first()?;
        let proposal = Proposal {
            source,
            title: outline::plain(&source.text[Span::clone(&span)]),
            span,
            name: Name::joined(flag, &target.to_lowercase()),
            destination: Destination::Guard { bans, exceptions },
            saves: 0,
            doubts: vec![Doubt::Guard],
        };
        assemble::guard(&proposal, setup)
            .is_ok()
            .then_some(proposal)
    };
    find(&source.text).into_iter().filter_map(propose).collect()
}

fn flag(stance: Stance, action: Action) -> Option<&'static str> {
    BanKind::of(stance, action).map(BanKind::name)
}

/// Whether a permission rule or a guard stops it already.
fn is_enforced(setup: &Setup, action: Action, target: &str) -> bool {
    let file = || {
        Some(
            setup
                .places
                .root
                .join(Target::all(target).ok()?.first()?.sample())
                .display()
                .to_string(),
        )
    };
    let (name, key, value) = match action {
        Action::Run => ("Bash", "command", Some(target.to_owned())),
        Action::Edit => ("Edit", "file_path", file()),
        Action::Read => ("Read", "file_path", file()),
    };
    let input = serde_json::Map::from_iter([(key.to_owned(), value.into())]);
    let guards_it = |launch: Launch<'_>| {
        launch
            .claudegen_arguments()
            .is_some_and(|all| all[0] == "guard" && all.contains(&target))
    };
    let mut hooks = setup
        .settings()
        .iter()
        .flat_map(|file| hooks::Source::Settings(file).hooks());
    calls::deciding_rule(
        setup,
        ToolCall {
            name,
            input: &input,
        },
    )
    .is_some_and(|rule| rule.decision != Decision::Allow)
        || hooks.any(|hook| hook.launch().is_some_and(guards_it))
}
