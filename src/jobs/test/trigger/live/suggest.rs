//! Having Claude propose prompts for a suite: realistic ones, and near misses.

use super::{Client, LiveError};
use crate::claude::client::listing::{Entry, Listing};
use crate::format::terminal;
use crate::trigger::cases::{self, Case};

const OF_EACH_LABEL: usize = 8;
/// How much of the instructions, and how many siblings and known prompts, go into a question.
const BODY_COLUMNS: usize = 4_000;
const SIBLINGS: usize = 40;
const KNOWN_PROMPTS: usize = 60;

/// New cases, none of which is among the `known`.
pub fn suggest(
    client: &Client<'_>,
    listing: &Listing<'_>,
    entry: &Entry<'_>,
    known: &[Case],
) -> Result<Vec<Case>, LiveError> {
    let reply = client.ask(&format!(
        "Write test prompts for the Claude Code {kind} below.\n\n{subject}\n\n\
         These prompts are tested already:\n{tested}\n\
         Write {OF_EACH_LABEL} new prompts that should trigger it, as people really type them: \
         with concrete details, some terse, some long, in the languages that its users would \
         write, and never copied from its description. \
         Then write {OF_EACH_LABEL} near misses: prompts that share its words or its subject \
         but need something else.\n\n\
         Reply with only a JSON list of {{\"query\": \"...\", \"should_trigger\": true or false}}.",
        kind = entry.kind,
        subject = introduce(listing, entry),
        tested = cases::render(&known[..known.len().min(KNOWN_PROMPTS)]),
    ))?;
    // Models wrap JSON in a fence or a sentence, whatever they are told.
    let list = reply
        .find('[')
        .zip(reply.rfind(']'))
        .and_then(|(start, end)| reply.get(start..=end));
    let Some(Ok(proposed)) = list.map(cases::parse) else {
        return Err(LiveError::Failed(format!(
            "its reply is no list of prompts: {}",
            terminal::excerpt(&reply, 120)
        )));
    };
    let mut new: Vec<Case> = Vec::new();
    for case in proposed.cases {
        if !known
            .iter()
            .chain(&new)
            .any(|other| other.query == case.query)
        {
            new.push(case);
        }
    }
    Ok(new)
}

/// What a writer needs to know of an entry: its line, its instructions and its neighbours.
pub(super) fn introduce(listing: &Listing<'_>, entry: &Entry<'_>) -> String {
    let others = listing
        .entries()
        .filter(|other| other.document.path != entry.document.path);
    let others: Vec<_> = others
        .filter_map(Entry::line)
        .take(SIBLINGS)
        .map(|line| terminal::excerpt(&line, 200))
        .collect();
    format!(
        "Claude chooses it by this line alone:\n{}\n\nIts instructions begin:\n{}\n\n\
         It is listed beside:\n{}",
        entry.full_line(),
        terminal::excerpt(entry.document.body(), BODY_COLUMNS),
        if others.is_empty() {
            "nothing".to_owned()
        } else {
            others.join("\n")
        },
    )
}
