//! A decision for a person to read.

use crate::brief::{self, Action, Brief, Decision, Moment, Slots, Stance};
use crate::claude::facts::{Kind, Scope};
use crate::cli::output::{self, BOLD, DIM, DOUBT, GOOD, TYPED, paint};
use crate::format::terminal;

const LABEL_COLUMNS: usize = 10;
/// A longer text is left out of the printed command, which then asks for it.
const LONGEST_QUOTED: usize = 2000;

/// Everything that `claudegen classify` says. The brief is asked for only if it is shown.
pub fn answer(text: &str, decision: &Decision, brief: impl FnOnce() -> Option<Brief>) -> String {
    if decision.parts.is_empty() {
        return single(text, decision, brief);
    }
    let part = |(number, part): (usize, &brief::Part)| {
        let quoted = terminal::excerpt(&part.text, output::columns() - 4);
        format!(
            "{}\n{}",
            paint(BOLD, format!("{number}. {quoted}")),
            single(&part.text, &part.decision, || None)
        )
    };
    let parts: Vec<_> = (1..).zip(&decision.parts).map(part).collect();
    format!(
        "This holds {} instructions.\n\n{}",
        parts.len(),
        parts.join("\n\n")
    )
}

fn single(text: &str, decision: &Decision, brief: impl FnOnce() -> Option<Brief>) -> String {
    if !decision.confident {
        return unsure(text, decision);
    }
    let create = |kind| {
        format!(
            "\n\nTo create it:\n  {}",
            paint(TYPED, command(text, kind, decision))
        )
    };
    let mut rows = vec![explain(decision, decision.kind)];
    // A hook or a server has no instructions.
    if !matches!(decision.kind, Some(Kind::Hook | Kind::Mcp))
        && let Some(brief) = brief()
    {
        rows.extend(reading(&brief));
    }
    rows.join("\n") + &decision.kind.map(create).unwrap_or_default()
}

/// What a text was read into, unless it stays as it was typed.
fn reading(brief: &Brief) -> Vec<String> {
    let mut rows = labelled("For", &brief.paths);
    if brief.body.is_none() {
        let instructions = brief.instructions();
        let lines: Vec<_> = instructions.lines().filter(|it| !it.is_empty()).collect();
        rows.extend(labelled("Reads as", &lines));
        rows.extend(labelled("Left out", &brief.left_out));
    }
    rows
}

/// What `kind` is for and what it costs. If it is the classifier's own verdict, also why, and what
/// goes well with it.
pub fn explain(decision: &Decision, kind: Option<Kind>) -> String {
    let facts = brief::facts(kind);
    let is_own = kind == decision.kind;
    let mut rows = vec![output::wrap(
        &format!(
            "{}: {}",
            paint(GOOD.bold(), brief::label(kind)),
            facts.purpose
        ),
        "",
        "  ",
    )];
    if is_own {
        rows.extend(labelled("Why", &decision.reasons));
    }
    rows.extend(labelled("Reads as", &understood(kind, &decision.slots)));
    if kind.is_some() {
        rows.extend(labelled("Loaded", &[facts.loaded]));
        rows.extend(labelled("Enforced", &[facts.enforced]));
    }
    match decision.scope() {
        _ if !is_own || kind.is_none() => rows.extend(labelled("Goes to", &[facts.goes_to])),
        Scope::Project => rows.extend(labelled(
            "Scope",
            &[format!("project: everyone here, through {}", facts.goes_to)],
        )),
        Scope::Local => rows.extend(labelled("Scope", &["local: only you, in this project"])),
        Scope::User => rows.extend(labelled("Scope", &["user: only you, in every project"])),
    }
    if is_own {
        rows.extend(labelled("Also", &decision.pairings()));
    }
    rows.join("\n")
}

/// The two likeliest verdicts, and the question that separates them.
fn unsure(text: &str, decision: &Decision) -> String {
    let share = |candidate: &brief::Candidate| {
        format!(
            "{} ({:.0}%)",
            brief::label(candidate.kind),
            candidate.score * 100.0
        )
    };
    let likeliest: Vec<_> = decision.candidates.iter().take(2).map(share).collect();
    let mut rows = vec![format!(
        "{}: {}",
        paint(DOUBT.bold(), "unsure"),
        likeliest.join(" or ")
    )];
    rows.extend(labelled("Why", &decision.reasons));
    rows.extend(labelled("Also", &decision.pairings()));
    let question = decision.question();
    rows.push(format!(
        "\n{}",
        output::wrap(&paint(BOLD, question.text), "", "")
    ));
    for (reply, kind) in [("Yes", question.yes), ("No", question.no)] {
        let facts = brief::facts(kind);
        let mut lines = vec![format!("{}: {}", brief::label(kind), facts.purpose)];
        if kind.is_some() {
            lines.push(format!(
                "loaded {}; enforced: {}",
                facts.loaded, facts.enforced
            ));
        }
        rows.extend(labelled(reply, &lines));
        if let Some(kind) = kind {
            let command = paint(TYPED, command(text, kind, decision));
            rows.push(format!("  {:LABEL_COLUMNS$}{command}", ""));
        }
    }
    rows.join("\n")
}

/// Lines in a column, the first with a label before it.
fn labelled(label: &str, lines: &[impl AsRef<str>]) -> Vec<String> {
    let blank = " ".repeat(2 + LABEL_COLUMNS);
    let first = format!("  {}", paint(DIM, format!("{label:LABEL_COLUMNS$}")));
    let indents = [&first].into_iter().chain(std::iter::repeat(&blank));
    lines
        .iter()
        .zip(indents)
        .map(|(line, indent)| output::wrap(&terminal::clean(line.as_ref()), indent, &blank))
        .collect()
}

/// The slots that this kind would use, so that a misreading shows before anything is written.
fn understood(kind: Option<Kind>, slots: &Slots) -> Vec<String> {
    let quoted = |targets: &[String]| {
        targets
            .iter()
            .map(|target| format!("`{target}`"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let policy = |policy: &brief::Policy| {
        let stance = match policy.stance {
            Stance::Deny => "never",
            Stance::Ask => "ask for permission to",
            Stance::Allow => "always free to",
        };
        let action = match policy.action {
            Action::Edit => "edit",
            Action::Read => "read",
            Action::Run => "run",
        };
        format!("{stance} {action} {}", quoted(&policy.targets))
    };
    let moment = |moment| {
        let when = match moment {
            Moment::AfterEdit => "after each edit".to_owned(),
            Moment::BeforeCommand => format!("before {}", quoted(slots.gated_command.as_slice())),
            Moment::BeforeStop => "before Claude stops".to_owned(),
            Moment::SessionStart => "when a session starts".to_owned(),
            Moment::EachPrompt => "with each prompt".to_owned(),
            Moment::Waiting => "when Claude waits for you".to_owned(),
            Moment::BeforeCompaction => "before compaction".to_owned(),
        };
        format!("{} {when}", quoted(&slots.commands))
            .trim_start()
            .to_owned()
    };
    let listed = |lead: &str, items: &[String]| {
        (!items.is_empty()).then(|| format!("{lead} {}", quoted(items)))
    };
    match kind {
        Some(Kind::Hook) => slots
            .policies
            .iter()
            .map(policy)
            .chain(listed("except", &slots.exceptions))
            .chain(slots.moment.map(moment))
            .collect(),
        Some(Kind::Mcp) => listed("a server for", slots.service.as_slice())
            .into_iter()
            .collect(),
        _ => Vec::new(),
    }
}

/// The command line that creates a `kind` from the text.
pub fn command(text: &str, kind: Kind, decision: &Decision) -> String {
    let mut words = vec!["claudegen", "new", kind.as_str()];
    let scope = decision.scope().to_string();
    if decision.kind == Some(kind) && decision.scope() != Scope::default() {
        words.extend(["--scope", &scope]);
    }
    // Standing alone, a text that starts with a dash would be taken for a flag.
    let joined = text.starts_with('-').then(|| format!("--from={text}"));
    if text.len() <= LONGEST_QUOTED && terminal::clean(text) == text {
        words.extend(
            joined
                .as_deref()
                .map_or(vec!["--from", text], |joined| vec![joined]),
        );
    }
    terminal::command_line(words)
}
