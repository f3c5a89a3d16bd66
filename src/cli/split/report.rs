//! What `split` says about each proposal, and about the whole.

use serde_json::{Value, json};

use super::claude::Asked;
use crate::claude::project::Places;
use crate::cli::output::{self, BOLD, DIM, DOUBT, GOOD, TYPED, paint};
use crate::cli::write::Written;
use crate::format::{secrets, terminal};
use crate::jobs::context::{Addition, tokens};
use crate::jobs::split::{Destination, Proposal};

/// How many lines of a section a person sees before deciding.
const LINES_SHOWN: usize = 8;
const INDENT: &str = "      ";
const QUOTE: &str = "      | ";

/// A proposal with what became of it.
pub fn entry(proposal: &Proposal<'_>, is_taken: bool, places: &Places) -> String {
    let verdict = match (is_taken, &proposal.destination) {
        (true, Destination::Guard(_)) => paint(GOOD, "add  "),
        (true, _) => paint(GOOD, "move "),
        (false, _) => paint(DOUBT, "maybe"),
    };
    let mut lines = summary(proposal, places);
    if !is_taken {
        lines.extend(doubts(proposal));
    }
    format!("{verdict} {}\n", lines.join("\n"))
}

/// A proposal with the start of its text, to decide on.
pub fn offer(proposal: &Proposal<'_>, places: &Places) -> String {
    let mut lines = summary(proposal, places);
    if !matches!(proposal.destination, Destination::Guard(_)) {
        let text = secrets::mask(proposal.text());
        let body = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        for line in body.take(LINES_SHOWN) {
            let line = terminal::excerpt(line, output::columns() - QUOTE.len());
            lines.push(paint(DIM, format!("{QUOTE}{line}")));
        }
    }
    if !proposal.evidence.is_empty() {
        let evidence = format!("Going by {}.", proposal.evidence.join(", "));
        lines.push(indented(&paint(DIM, evidence)));
    }
    lines.extend(doubts(proposal));
    format!("\n{}", lines.join("\n"))
}

pub fn question(proposal: &Proposal<'_>) -> &'static str {
    match proposal.destination {
        Destination::Skill { .. } => "Move it to a skill?",
        Destination::Rule { .. } => "Move it to a rule?",
        Destination::Reference { .. } => "Move it to a linked file?",
        Destination::Guard(_) => "Add this guard? The sentence stays.",
    }
}

fn summary(proposal: &Proposal<'_>, places: &Places) -> Vec<String> {
    let (first, last) = proposal.lines();
    let file = places.show(&proposal.source.path);
    let name = paint(TYPED, &proposal.name);
    let title = terminal::excerpt(
        &secrets::mask(&proposal.title),
        output::columns() - INDENT.len(),
    );
    let saves = tokens::show(proposal.saves);
    let moves = |to| format!("{file}:{first}-{last} to {to}, saving about {saves} tokens");
    let (what, detail) = match &proposal.destination {
        Destination::Skill { brief, .. } => (
            moves(format!("skill {name}")),
            format!("Claude sees: {}", brief.description),
        ),
        Destination::Rule { paths, .. } => (
            moves(format!("rule {name}")),
            format!("It loads with {}", paths.join(", ")),
        ),
        Destination::Reference { .. } => (
            moves(format!("linked file {name}")),
            format!("What stays: {}", secrets::mask(&proposal.pointer)),
        ),
        Destination::Guard(policy) => {
            let bans = policy.bans.iter();
            let flags =
                bans.flat_map(|ban| [format!("--{}", ban.kind().name()), ban.target.clone()]);
            (
                format!("{file}:{first} as guard {name}"),
                format!("It enforces {}", terminal::command_line(flags)),
            )
        }
    };
    vec![
        paint(BOLD, title),
        indented(&what),
        indented(&paint(DIM, terminal::clean(&detail))),
    ]
}

fn doubts(proposal: &Proposal<'_>) -> Vec<String> {
    proposal
        .doubts
        .iter()
        .map(|doubt| indented(&paint(DOUBT, format!("But {doubt}."))))
        .collect()
}

fn indented(text: &str) -> String {
    output::wrap(text, INDENT, INDENT)
}

pub struct Outcome<'a> {
    pub proposals: &'a [Proposal<'a>],
    /// For each proposal, whether it was taken.
    pub accepted: &'a [bool],
    /// The tokens that every session started with.
    pub before: usize,
    pub change: Addition,
    pub written: Written,
    pub asked: Option<Asked>,
}

impl Outcome<'_> {
    fn after(&self) -> usize {
        self.before.saturating_add_signed(self.change.always)
    }

    fn decided(&self) -> impl Iterator<Item = (&Proposal<'_>, bool)> {
        self.proposals.iter().zip(self.accepted.iter().copied())
    }

    pub fn print(&self) {
        let say = |text: &str| output::result(output::wrap(text, "", ""));
        if self.proposals.is_empty() {
            return say(
                "Nothing to move: no section is plainly for one task or for some files only.",
            );
        }
        if !self.accepted.contains(&true) {
            say("Nothing was moved.");
        } else {
            let before = tokens::show(self.before);
            let after = tokens::show(self.after());
            say(&format!("\n{}", terminal::clean(&self.change.to_string())));
            say(&format!(
                "Always loaded: {before} tokens before, {after} after (estimates)."
            ));
        }
        if let Some((left, _)) = self.decided().find(|(_, is_taken)| !is_taken) {
            say(&format!(
                "To take one that was left, add {}.",
                paint(TYPED, format!("--accept {}", left.name))
            ));
        }
        if self.written.written {
            say(&format!(
                "To take it all back: {}",
                paint(TYPED, "claudegen undo")
            ));
        }
    }

    pub fn json(&self, places: &Places) -> Value {
        let proposal = |(proposal, is_taken): (&Proposal<'_>, bool)| {
            let (first, last) = proposal.lines();
            let mut entry = json!({
                "name": proposal.name,
                "kind": proposal.destination.label(),
                "title": secrets::mask(&proposal.title),
                "file": places.show(&proposal.source.path),
                "line": first,
                "end_line": last,
                "tokens_saved": proposal.saves,
                "evidence": proposal.evidence,
                "confident": proposal.is_confident(),
                "accepted": is_taken,
                "doubts": proposal.doubts.iter().map(ToString::to_string).collect::<Value>(),
            });
            if let Some(file) = proposal.destination.file() {
                entry["to"] = json!(places.show(file));
                entry["pointer"] = json!(secrets::mask(&proposal.pointer));
            }
            match &proposal.destination {
                Destination::Skill { brief, .. } => entry["description"] = json!(brief.description),
                Destination::Rule { paths, .. } => entry["paths"] = json!(paths),
                Destination::Reference { .. } => {}
                Destination::Guard(policy) => {
                    entry["bans"] = policy
                        .bans
                        .iter()
                        .map(|ban| json!({"ban": ban.kind().name(), "target": ban.target}))
                        .collect();
                }
            }
            entry
        };
        let mut report = json!({
            "proposals": self.decided().map(proposal).collect::<Value>(),
            "tokens": {"estimated": true, "before": self.before, "after": self.after()},
            "written": self.written.written,
            "files": self.written.files,
        });
        if let Some(asked) = &self.asked {
            report["claude"] = json!(asked);
        }
        report
    }
}
