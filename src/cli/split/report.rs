//! What `split` says about each proposal, and about the whole.

use serde_json::{Value, json};

use crate::claude::project::Places;
use crate::cli::output::{self, BOLD, DIM, DOUBT, GOOD, TYPED, paint};
use crate::cli::write::Written;
use crate::format::{secrets, terminal};
use crate::jobs::context::{Addition, tokens};
use crate::jobs::split::{Destination, Proposal};

/// How many lines of a section a person sees before deciding.
const LINES_SHOWN: usize = 8;
const INDENT: &str = "      ";

/// A proposal with what became of it.
pub fn entry(proposal: &Proposal<'_>, is_taken: bool, places: &Places) -> String {
    let verdict = match (is_taken, &proposal.destination) {
        (true, Destination::Guard { .. }) => paint(GOOD, "add  "),
        (true, _) => paint(GOOD, "move "),
        (false, _) => paint(DOUBT, "maybe"),
    };
    let doubts = if is_taken {
        Vec::new()
    } else {
        doubts(proposal)
    };
    format!(
        "{verdict} {}\n",
        [summary(proposal, places), doubts].concat().join("\n")
    )
}

/// A proposal with the start of its text, to decide on.
pub fn offer(proposal: &Proposal<'_>, places: &Places) -> String {
    let text = secrets::mask(proposal.text());
    let is_move = !matches!(proposal.destination, Destination::Guard { .. });
    let lines = text
        .lines()
        .skip(1)
        .filter(|line| is_move && !line.trim().is_empty())
        .take(LINES_SHOWN);
    let quoted = lines.map(|line| {
        paint(
            DIM,
            format!(
                "{INDENT}| {}",
                terminal::excerpt(line, output::columns() - 8)
            ),
        )
    });
    format!(
        "\n{}",
        [
            summary(proposal, places),
            quoted.collect(),
            doubts(proposal)
        ]
        .concat()
        .join("\n")
    )
}

pub fn question(proposal: &Proposal<'_>) -> &'static str {
    match proposal.destination {
        Destination::Skill { .. } => "Move it to a skill?",
        Destination::Rule { .. } => "Move it to a rule?",
        Destination::Guard { .. } => "Add this guard? The sentence stays.",
    }
}

fn summary(proposal: &Proposal<'_>, places: &Places) -> Vec<String> {
    let (first, last) = proposal.lines();
    let (file, name) = (
        places.show(&proposal.source.path),
        paint(TYPED, &proposal.name),
    );
    let moves = |kind| {
        format!(
            "{file}:{first}-{last} to {kind} {name}, saving about {} tokens",
            tokens::show(proposal.saves)
        )
    };
    let (what, detail) = match &proposal.destination {
        Destination::Skill { description } => {
            (moves("skill"), format!("Claude sees: {description}"))
        }
        Destination::Rule { paths } => {
            (moves("rule"), format!("It loads with {}", paths.join(", ")))
        }
        Destination::Guard { bans, .. } => {
            let flags = bans
                .iter()
                .flat_map(|(flag, target)| [format!("--{flag}"), target.clone()]);
            (
                format!("{file}:{first} as guard {name}"),
                format!("It enforces {}", terminal::command_line(flags)),
            )
        }
    };
    let title = terminal::excerpt(
        &secrets::mask(&proposal.title),
        output::columns() - INDENT.len(),
    );
    vec![
        paint(BOLD, title),
        indented(&what),
        indented(&paint(DIM, detail)),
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
    pub accepted: &'a [&'a Proposal<'a>],
    /// The tokens that every session started with.
    pub before: usize,
    pub change: Addition,
    pub written: Written,
}

impl Outcome<'_> {
    fn after(&self) -> usize {
        self.before.saturating_add_signed(self.change.always)
    }

    fn is_accepted(&self, proposal: &Proposal<'_>) -> bool {
        self.accepted
            .iter()
            .any(|accepted| accepted.name == proposal.name)
    }

    pub fn print(&self) {
        let say = |text: &str| output::result(output::wrap(text, "", ""));
        if self.proposals.is_empty() {
            return say(
                "Nothing to move: no section is plainly for one task or for some files only.",
            );
        }
        if self.accepted.is_empty() {
            say("Nothing was moved.");
        } else {
            let (before, after) = (tokens::show(self.before), tokens::show(self.after()));
            say(&format!("\n{}", terminal::clean(&self.change.to_string())));
            say(&format!(
                "Always loaded: {before} tokens before, {after} after (estimates)."
            ));
        }
        if let Some(left) = self
            .proposals
            .iter()
            .find(|proposal| !self.is_accepted(proposal))
        {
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
        let proposal = |proposal: &Proposal<'_>| {
            let (first, last) = proposal.lines();
            let mut entry = json!({
                "name": proposal.name,
                "kind": proposal.destination.kind(),
                "title": secrets::mask(&proposal.title),
                "file": places.show(&proposal.source.path),
                "line": first,
                "end_line": last,
                "tokens_saved": proposal.saves,
                "confident": proposal.is_confident(),
                "accepted": self.is_accepted(proposal),
                "doubts": proposal.doubts.iter().map(ToString::to_string).collect::<Value>(),
            });
            match &proposal.destination {
                Destination::Skill { description } => entry["description"] = json!(description),
                Destination::Rule { paths } => entry["paths"] = json!(paths),
                Destination::Guard { bans, .. } => {
                    entry["bans"] = bans
                        .iter()
                        .map(|(flag, target)| json!({"ban": flag, "target": target}))
                        .collect();
                }
            }
            entry
        };
        json!({
            "proposals": self.proposals.iter().map(proposal).collect::<Value>(),
            "tokens": {"estimated": true, "before": self.before, "after": self.after()},
            "written": self.written.written,
            "files": self.written.files,
        })
    }
}
