//! The sentences of a memory file that forbid something which a guard could enforce.

use unicode_segmentation::UnicodeSegmentation;

use super::{Action, Slots, Stance};
use crate::format::{Span, lines, markdown};
use crate::language::negation;
use crate::language::phrases::document::Statement;
use crate::language::phrases::{Joint, Phrases};
use crate::language::words::words;

/// A longer sentence says more than one thing.
const MAX_BYTES: usize = 200;
/// How many bytes may stand between a ban's words and its target.
const REACH: usize = 48;

#[derive(Clone, Debug)]
pub struct WrittenBan {
    /// The sentence.
    pub span: Span,
    /// Never empty.
    pub targets: Vec<Forbidden>,
    /// Commands that it lets through.
    pub exceptions: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Forbidden {
    /// Never [`Stance::Allow`].
    pub stance: Stance,
    pub action: Action,
    /// A path pattern or a command.
    pub target: String,
}

/// The bans in a Markdown text, in order.
pub fn written_bans(text: &str) -> impl Iterator<Item = WrittenBan> {
    markdown::statements(text)
        .into_iter()
        .filter(|statement| may_forbid(&text[statement.clone()]))
        .flat_map(|statement| sentences(text, &statement))
        .filter_map(|span| read(text, span))
}

/// Whether the text has the words of a ban, even of one that no guard could enforce.
pub fn may_forbid(text: &str) -> bool {
    negation::has_ban(text) || Statement::AskFirst.is_in(text)
}

fn sentences(text: &str, statement: &Span) -> Vec<Span> {
    // Line breaks would end a sentence, and spaces in their place keep every offset.
    let joined = text[statement.clone()].replace(['\r', '\n'], " ");
    let mut spans = Vec::new();
    for (offset, sentence) in joined.split_sentence_bound_indices() {
        let start = statement.start + offset;
        spans.push(start..start + sentence.trim_end().len());
    }
    spans
}

fn read(text: &str, span: Span) -> Option<WrittenBan> {
    let sentence = &text[span.clone()];
    let is_table_row = sentence.starts_with('|');
    if sentence.len() > MAX_BYTES || is_table_row {
        return None;
    }
    let plain = markdown::plain(sentence).to_lowercase();
    // A ban that holds only sometimes is beyond a guard.
    if Joint::Condition.starts(&plain) {
        return None;
    }
    let wording = Wording::of(sentence, &plain)?;

    let slots = Slots::of(&lines::flatten(sentence));
    let mut targets = Vec::new();
    for policy in slots.policies {
        for target in policy.targets {
            if policy.stance != Stance::Allow && wording.forbids(policy.action, &target) {
                targets.push(Forbidden {
                    stance: policy.stance,
                    action: policy.action,
                    target,
                });
            }
        }
    }
    (!targets.is_empty()).then_some(WrittenBan {
        span,
        targets,
        exceptions: slots.exceptions,
    })
}

/// Where a sentence gives an order not to, as against a report that something doesn't happen.
struct Wording<'a> {
    sentence: &'a str,
    /// The sentence in lower case, without markup.
    plain: &'a str,
    /// What follows each ban that opens a clause.
    ordered: Vec<&'a str>,
    /// Whether it has a ban whose target may stand on either side.
    covers_all: bool,
}

impl<'a> Wording<'a> {
    fn of(sentence: &'a str, plain: &'a str) -> Option<Self> {
        let mut leading: Vec<Span> = Statement::AskFirst.find(plain).collect();
        let mut covers_all = false;
        for ban in negation::bans(plain) {
            if ban.leads {
                leading.push(ban.span);
            } else {
                covers_all = true;
            }
        }
        let ordered: Vec<_> = leading
            .into_iter()
            .filter(|span| opens_clause(&plain[..span.start]))
            .map(|span| plain[span.end..].trim_start())
            .collect();
        (covers_all || !ordered.is_empty()).then_some(Self {
            sentence,
            plain,
            ordered,
            covers_all,
        })
    }

    fn forbids(&self, action: Action, target: &str) -> bool {
        if self.covers_all {
            return true;
        }
        let name = target.to_lowercase();
        let is_named = action != Action::Run || self.names_command(target, &name);
        self.ordered.iter().any(|rest| {
            let distance = rest.find(name.trim_matches(['*', '/']));
            let is_near = distance.is_some_and(|bytes| bytes <= REACH);
            (is_named && is_near) || starts_with_its_verb(rest, &name)
        })
    }

    /// Whether the command stands as code, or after a word such as "run".
    fn names_command(&self, command: &str, lower: &str) -> bool {
        let mut verbs = Statement::Running.find(self.plain);
        self.sentence.contains(&format!("`{command}"))
            || verbs.any(|verb| self.plain[verb.end..].trim_start().starts_with(lower))
    }
}

/// Whether a new clause starts after this text.
fn opens_clause(before: &str) -> bool {
    let before = before.trim_end();
    let emphasis = Statement::Emphasis.find(before).last();
    let before = match emphasis {
        Some(span) if span.end == before.len() => before[..span.start].trim_end(),
        _ => before,
    };
    !before.ends_with(|c: char| c.is_ascii_alphanumeric())
}

/// A command may be named by its verb alone, as `git commit` is in "never commit".
fn starts_with_its_verb(text: &str, command: &str) -> bool {
    let Some(verb) = words(text).next() else {
        return false;
    };
    command.contains(' ') && words(command).any(|word| word.text == verb.text)
}
