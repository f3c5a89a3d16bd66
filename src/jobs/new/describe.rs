//! Deriving a title and a description from what a person typed.

use pulldown_cmark::{CodeBlockKind, Event, Tag};
use unicode_segmentation::UnicodeSegmentation;

use super::Job;
use super::fields::DESCRIPTION;
use crate::format::name::Name;
use crate::format::{lines, markdown, terminal};
use crate::language::lead_in;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Signal;

const DESCRIPTION_COLUMNS: usize = 240;
const STEP_COLUMNS: usize = 70;
const STEPS_NAMED: usize = 5;

pub(super) fn title(name: &Name) -> String {
    capitalised(&name.as_str().replace('-', " "))
}

/// The description that the person or the blueprint gave, or one that leads with the task.
pub(super) fn description(job: &Job<'_>) -> String {
    match job.request.description().or(job.fields.text(DESCRIPTION)) {
        Some(given) => given.to_owned(),
        None if !job.brief.description.is_empty() => job.brief.description.clone(),
        None => summary(job.request.said(), &job.slots.steps, &job.name),
    }
}

/// The text without code blocks, frontmatter and a title such as "Steps:".
pub(super) fn prose(text: &str) -> String {
    let mut prose = String::new();
    let mut copied = 0;
    for (event, span) in markdown::events(text) {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)) | Tag::MetadataBlock(_)) =
            event
        {
            prose.push_str(&text[copied..span.start]);
            copied = span.end;
        }
    }
    let prose = (prose + &text[copied..]).replace(" $ARGUMENTS", "");
    let (opening, rest) = prose.trim().split_once('\n').unwrap_or_default();
    let is_empty_title = Signal::EmptyTitle.is(opening);
    if is_empty_title { rest } else { &prose }.trim().to_owned()
}

fn summary(text: &str, steps: &[String], name: &Name) -> String {
    let text = prose(text);
    let opening = text.lines().next().unwrap_or_default();
    let opens_with_step = steps
        .first()
        .is_some_and(|step| opening.contains(step.lines().next().unwrap_or_default()));
    let summary = match steps {
        [_, _, ..] if !opens_with_step => format!("{}: {}", task(opening), listed(steps)),
        [first, _, ..] if text.contains('\n') && is_named_after(first, name) => {
            capitalised(&listed(steps))
        }
        [_, _, ..] if text.contains('\n') => format!("{}: {}", title(name), listed(steps)),
        _ => introduction(&text),
    };
    let summary = if summary.is_empty() {
        title(name)
    } else {
        whole_sentences(&summary)
    };
    if summary.ends_with(|c: char| c.is_ascii_alphanumeric()) {
        summary + "."
    } else {
        summary
    }
}

fn listed(steps: &[String]) -> String {
    let brief = |step: &String| terminal::excerpt(&plain(first_sentence(step)), STEP_COLUMNS);
    steps
        .iter()
        .take(STEPS_NAMED)
        .map(brief)
        .collect::<Vec<_>>()
        .join("; ")
}

fn is_named_after(step: &str, name: &Name) -> bool {
    let step = step.to_lowercase();
    name.as_str().split('-').all(|word| step.contains(word))
}

/// The first paragraph, after the heading if there is one.
fn introduction(text: &str) -> String {
    let (heading, rest) = match text.split_once('\n') {
        Some((heading, rest)) if heading.starts_with('#') => {
            (Some(task(heading)), rest.trim_start())
        }
        _ => (None, text),
    };
    let paragraph = rest.split("\n\n").next().unwrap_or_default();
    match heading {
        Some(heading) if paragraph.starts_with(['#', '|']) => heading,
        Some(heading) => format!("{heading}: {}", plain(paragraph)),
        None => task(paragraph),
    }
}

fn task(line: &str) -> String {
    capitalised(lead_in::task(&plain(line)))
}

fn plain(text: &str) -> String {
    let text = lines::flatten(&text.replace("**", ""));
    text.trim_start_matches(['#', '-', '*', ' '])
        .trim_end_matches([':', '：', '.', '。', ' '])
        .to_owned()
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
    if fitting.is_empty() {
        terminal::excerpt(text, DESCRIPTION_COLUMNS)
    } else {
        fitting.trim_end().to_owned()
    }
}

/// Only an ordinary word gets a capital: `src/api` and `iOS` stay as they are.
pub(super) fn capitalised(text: &str) -> String {
    let is_word = text
        .split([' ', ',', ':'])
        .next()
        .is_some_and(|word| word.chars().all(|c| c.is_lowercase() || c == '-'));
    let mut chars = text.chars();
    match chars.next() {
        Some(first) if is_word => first.to_uppercase().chain(chars).collect(),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_leads_with_the_task() {
        let steps = ["Run the tests.".to_owned(), "Tag it".to_owned()];
        for (text, steps, expected) in [
            (
                "please audit src, never edit",
                &[][..],
                "Audit src, never edit.",
            ),
            (
                "I keep pasting our release checklist",
                &steps,
                "Release checklist: Run the tests; Tag it.",
            ),
            (
                "1. Run the tests.\n2. Tag it",
                &steps,
                "Cut version: Run the tests; Tag it.",
            ),
            (
                "# Tax codes\n\nWhich code each country uses.\n\nMore.",
                &[],
                "Tax codes: Which code each country uses.",
            ),
            ("請幫我畫一張圖", &[], "畫一張圖"),
            (
                "Steps:\n1. Run the tests.\n2. Tag it",
                &steps,
                "Cut version: Run the tests; Tag it.",
            ),
            (
                "```sh\nmake\n```\nFix issue $ARGUMENTS now",
                &[],
                "Fix issue now.",
            ),
            (
                "In Python files, paste no secrets",
                &[],
                "In Python files, paste no secrets.",
            ),
        ] {
            assert_eq!(
                summary(text, steps, &"cut-version".parse().unwrap()),
                expected
            );
        }
    }
}
