//! Deriving a name, a title and a description from what a person typed.

use unicode_segmentation::UnicodeSegmentation;

use super::{Job, Request};
use crate::blueprint::Blueprint;
use crate::card::Slots;
use crate::spec::{Kind, names};
use crate::system::state;
use crate::text::name::Name;
use crate::text::{lines, terminal};

const DESCRIPTION_COLUMNS: usize = 240;
const STEP_COLUMNS: usize = 70;
const STEPS_NAMED: usize = 5;

/// How people lead up to the task. Each is stripped from the front, as often as one is there.
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "i keep ", "i always ", "i often ", "i'm tired of ", "i have to ", "i need to ", "i want you to ", "we keep ", "we always ",
    "having to ", "have to ", "pasting ", "paste ", "retyping ", "retype ", "typing ", "explaining ", "re-explaining ",
    "telling you ", "telling claude ", "asking you ", "asking claude ", "asking it ", "to ", "in ", "please ", "can you ",
    "could you ", "our ", "my ", "the same ", "here is ", "here's ", "我每次都要", "每次都要", "我一直", "我总是", "我總是",
    "重复", "重複", "粘贴", "貼上", "我们的", "我們的", "请", "請", "帮我", "幫我",
];

pub(super) fn name(request: &Request, slots: &Slots, blueprint: &Blueprint) -> Name {
    let is_preset =
        request.kind == Kind::Mcp && blueprint.manifest.fields.keys().any(|key| key == "url" || key == "command");
    let named = match request.kind {
        Kind::Mcp if is_preset => Name::from_words(&blueprint.name),
        Kind::Mcp => super::mcp::name(request, slots),
        Kind::Hook => super::hook::name(request, slots, blueprint),
        _ if request.text.is_none() && blueprint.is_self_contained() => Name::from_words(&blueprint.name),
        _ => slots.name.clone(),
    };
    // A text with no Latin word still gets the same name every time.
    let fallback = || {
        Name::joined(
            request.kind.as_str(),
            &state::fingerprint(request.text.as_deref().unwrap_or_default().as_bytes())[..6],
        )
    };
    let name = named.unwrap_or_else(fallback);
    let is_taken = request.kind == Kind::Skill
        && (names::BUILT_IN_COMMANDS.contains(&name.as_str()) || name.as_str() == names::SYNCED_SKILLS);
    if is_taken { Name::joined("our", name.as_str()) } else { name }
}

pub(super) fn title(name: &Name) -> String {
    capitalised(&name.as_str().replace('-', " "))
}

/// The description that the person or the blueprint gave, or one that leads with the task in the person's own words.
pub(super) fn description(job: &Job<'_>) -> String {
    let fields = job.fields();
    match job.request.answers.last("description").or_else(|| fields.get("description")?.as_str()) {
        Some(given) => given.to_owned(),
        None => summary(job.request.text.as_deref().unwrap_or_default(), &job.slots.steps, &job.name),
    }
}

fn summary(text: &str, steps: &[String], name: &Name) -> String {
    let opening = text.lines().next().unwrap_or_default();
    let is_step = steps.first().is_some_and(|step| opening.contains(step.lines().next().unwrap_or_default()));
    let is_list = steps.len() > 1 && (text.contains('\n') || !is_step);
    let summary = if is_list {
        let task = if is_step { title(name) } else { task(opening) };
        let steps =
            steps.iter().take(STEPS_NAMED).map(|step| terminal::excerpt(&plain(first_sentence(step)), STEP_COLUMNS));
        let steps = steps.collect::<Vec<_>>().join("; ");
        if steps.to_lowercase().starts_with(&task.to_lowercase()) {
            capitalised(&steps)
        } else {
            format!("{task}: {steps}")
        }
    } else {
        let mut blocks = text.split("\n\n").flat_map(|block| {
            block.split_once('\n').filter(|_| block.starts_with('#')).map_or(vec![block], |(a, b)| vec![a, b])
        });
        let first = task(blocks.next().unwrap_or_default());
        let more = blocks.next().filter(|block| opening.starts_with('#') && !block.starts_with(['#', '`', '|']));
        more.map_or_else(|| first.clone(), |block| format!("{first}: {}", plain(block)))
    };
    let summary = if summary.is_empty() { title(name) } else { whole_sentences(&summary) };
    if summary.ends_with(|c: char| c.is_ascii_alphanumeric()) { summary + "." } else { summary }
}

/// The line without its lead-in and markup.
fn task(line: &str) -> String {
    let line = plain(line);
    let mut task = line.as_str();
    while let Some(rest) = LEAD_INS.iter().find_map(|lead| {
        task.get(..lead.len()).filter(|start| start.eq_ignore_ascii_case(lead)).map(|_| &task[lead.len()..])
    }) {
        task = rest;
    }
    capitalised(task)
}

fn plain(text: &str) -> String {
    let text = lines::flatten(&text.replace("**", ""));
    text.trim_start_matches(['#', '-', '*', ' ']).trim_end_matches([':', '：', '.', '。', ' ']).to_owned()
}

pub(super) fn first_sentence(text: &str) -> &str {
    text.unicode_sentences().next().unwrap_or(text).trim()
}

/// As many whole sentences as fit a description.
fn whole_sentences(text: &str) -> String {
    let mut columns = 0;
    let fits = |sentence: &&str| {
        columns += terminal::width(sentence);
        columns <= DESCRIPTION_COLUMNS
    };
    let fitting: String = text.split_sentence_bounds().take_while(fits).collect();
    if fitting.is_empty() { terminal::excerpt(text, DESCRIPTION_COLUMNS) } else { fitting.trim_end().to_owned() }
}

/// Only an ordinary word gets a capital: `src/api` and `iOS` stay as they are.
fn capitalised(text: &str) -> String {
    let is_word =
        text.split([' ', ',', ':']).next().is_some_and(|word| word.chars().all(|c| c.is_lowercase() || c == '-'));
    let mut chars = text.chars();
    chars
        .next()
        .filter(|_| is_word)
        .map_or_else(|| text.to_owned(), |first| first.to_uppercase().chain(chars).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_leads_with_the_task() {
        let steps = ["Run the tests.".to_owned(), "Tag it".to_owned()];
        for (text, steps, expected) in [
            ("please audit src, never edit", &[][..], "Audit src, never edit."),
            ("I keep pasting our release checklist", &steps, "Release checklist: Run the tests; Tag it."),
            ("1. Run the tests.\n2. Tag it", &steps, "Cut version: Run the tests; Tag it."),
            ("# Tax codes\n\nWhich code each country uses.\n\nMore.", &[], "Tax codes: Which code each country uses."),
            ("請幫我畫一張圖", &[], "畫一張圖"),
        ] {
            assert_eq!(summary(text, steps, &"cut-version".parse().unwrap()), expected);
        }
    }
}
