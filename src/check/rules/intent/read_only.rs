//! Whether a skill or subagent says of itself that it changes nothing.

use super::phrases;
use crate::check::subject::Subject;
use crate::format::Span;

pub(super) struct Claim {
    pub words: String,
    pub is_in_description: bool,
}

const READ_ONLY: &[&str] = &[
    "read-only",
    "read only",
    "readonly",
    "唯讀",
    "只读",
    "読み取り専用",
];
/// What stands just before or just after "read-only" when it is the file's own job that is meant.
const SELF_BEFORE: &[&str] = &[
    "you are",
    "you are a",
    "you are an",
    "you're",
    "you're a",
    "strictly",
    "agent is",
    "skill is",
    "command is",
    "this is a",
    "you have",
    "stay",
];
const SELF_AFTER: &[&str] = &[
    "agent",
    "subagent",
    "review",
    "audit",
    "analy",
    "research",
    "explor",
    "investigat",
    "code review",
    "security",
];
const DENIALS: &[&str] = &[
    "never", "do not", "don't", "must not", "cannot", "can't", "does not", "doesn't", "without",
];
const CHANGES: &[&str] = &[
    "modif", "edit", "chang", "writ", "mak", "creat", "delet", "alter", "touch",
];
const FILLERS: &[&str] = &["or", "and", "any", "to", "the"];
const OBJECTS: &[&str] = &["files", "file", "anything", "changes", "edits", "code"];
const TOOL_LIMITS: &[&str] = &[
    "only these tools",
    "only use these tools",
    "no other tools",
    "restricted to these tools",
    "only the tools listed",
    "cannot run commands",
];

pub(super) fn claim(subject: Subject) -> Option<Claim> {
    in_prose(subject, |text, is_description| {
        let mut labels = phrases::find(text, READ_ONLY)
            .filter(|span| is_about_itself(text, span, is_description));
        labels.next().or_else(|| {
            // In a body, "without editing files" describes one step rather than the whole job.
            let mut denials = phrases::find(text, DENIALS).filter(|span| {
                is_description || !text[span.clone()].eq_ignore_ascii_case("without")
            });
            denials.find_map(|span| denial(text, &span))
        })
    })
}

/// A statement that only the listed tools can be used.
pub(super) fn tool_limit(subject: Subject) -> Option<Claim> {
    in_prose(subject, |text, _| phrases::find(text, TOOL_LIMITS).next())
}

fn in_prose(subject: Subject, find: impl Fn(&str, bool) -> Option<Span>) -> Option<Claim> {
    let description = subject.frontmatter.text("description").unwrap_or_default();
    let search = |(text, is_in_description): (&str, bool)| {
        Some(Claim {
            words: text[find(text, is_in_description)?].to_owned(),
            is_in_description,
        })
    };
    [(&*description, true), (subject.body(), false)]
        .into_iter()
        .find_map(search)
}

fn is_about_itself(text: &str, span: &Span, is_description: bool) -> bool {
    let lead_in = phrases::lead_in(text, span);
    let before = lead_in.trim_end_matches([' ', '*', '(', '-', '—', ',']);
    let after = text[span.end..]
        .trim_start_matches([' ', '*', ','])
        .chars()
        .take(16)
        .collect::<String>()
        .to_lowercase();
    let is_label = before.is_empty()
        || lead_in.ends_with('(')
        || !text[span.clone()].is_ascii()
        || SELF_AFTER.iter().any(|word| after.starts_with(word));
    !phrases::is_negated(text, span)
        && (SELF_BEFORE.iter().any(|words| before.ends_with(words)) || (is_description && is_label))
}

/// The whole of "never modify or create any files", unless a condition narrows it.
fn denial(text: &str, start: &Span) -> Option<Span> {
    let rest = &text[start.end..text.floor_char_boundary(start.end + phrases::SENTENCE_BYTES)];
    let sentence = &rest[..rest
        .find(['.', '\n', ';', '!', '—', ':'])
        .unwrap_or(rest.len())];
    let words: Vec<_> = crate::language::words::words(sentence)
        .map(|word| word.text.to_lowercase())
        .collect();
    let (object, verbs) = words.split_last()?;
    let is_change = |word: &String| CHANGES.iter().any(|stem| word.starts_with(stem));
    let is_whole = OBJECTS.contains(&&**object)
        && verbs.first().is_some_and(is_change)
        && verbs
            .iter()
            .all(|word| is_change(word) || FILLERS.contains(&&**word))
        && !(object == "file" && verbs.last().is_some_and(|word| word == "the"))
        && !(object == "code" && verbs.iter().any(|word| word.starts_with("writ")));
    let lead_in = phrases::lead_in(text, start);
    let is_conditional = ["if ", "when ", "until ", "unless ", "in ", "for "]
        .iter()
        .any(|word| {
            lead_in
                .trim_start_matches(['-', '*', ' '])
                .starts_with(word)
        });
    (is_whole && !is_conditional)
        .then(|| start.start..start.end + sentence.trim_end_matches(['*', ' ', ')']).len())
}
