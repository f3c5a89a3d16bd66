//! The description: what a skill or subagent does and when to use it, or an output style's label.

use super::naming::{Topic, task_frames};
use crate::claude::facts::Kind;
use crate::language::tasks::{self, Frames, Gaps, Side};
use crate::language::words::{overlap_with, terms};
use crate::language::writing::{self, Rewrite, Tongue};

/// In characters. Every description is in Claude's context all the time.
pub const LONGEST: usize = 300;
const LONGEST_SENTENCE: usize = 140;
const LONGEST_LABEL: usize = 60;
/// From this share of words on, one clause repeats another.
const SAID_ALREADY: f32 = 0.35;
const MOST_KEY_WORDS: usize = 2;
const MOST_MANNERS: usize = 3;

/// Empty for a kind that has no description, and for a text without words.
pub fn describe(topic: &Topic) -> String {
    match topic.kind {
        Kind::Skill | Kind::Subagent => what_and_when(topic),
        Kind::OutputStyle => label(topic),
        _ => String::new(),
    }
}

fn what_and_when(topic: &Topic) -> String {
    let mut what = what(topic).unwrap_or_default();
    if !topic.tongue.is_unspaced() {
        what = writing::capitalised(&what);
    }
    let gaps = Gaps::default().with("when", when(topic).unwrap_or_default());
    let when = Frames::Use
        .first(Side::Does, topic.tongue, &gaps)
        .unwrap_or_default();
    let what = shortened(&what, LONGEST_SENTENCE, topic.tongue);
    let description = shortened(&writing::joined(&what, &when), LONGEST - 1, topic.tongue);
    let said = terms(&description);
    let mut missing = Vec::new();
    for word in topic.likely_nouns() {
        let is_said = terms(&word.typed).iter().all(|it| said.contains(it));
        if !is_said && missing.len() < MOST_KEY_WORDS {
            missing.push(word.typed.clone());
        }
    }
    mentioning(&description, &missing, topic.tongue).unwrap_or(description)
}

/// The description with these words added, if there are any and there is room.
pub(super) fn mentioning(description: &str, words: &[String], tongue: Tongue) -> Option<String> {
    let gaps = Gaps::default()
        .with("description", writing::without_closing_marks(description))
        .with("words", tasks::either(words, tongue));
    let longer = Frames::Also.all(Side::Does, tongue, &gaps).pop()?;
    (longer.chars().count() < LONGEST).then_some(longer)
}

fn what(topic: &Topic) -> Option<String> {
    let tongue = topic.tongue;
    let known = of_subject(topic, Side::Does).map(|it| writing::sentence(&it, tongue));
    if let Some(task) = &topic.task {
        // The person's own words come first, unless the subject says all that they do.
        let mut words = task.object_words.iter().chain(&task.other_words);
        let adds_nothing = topic
            .subject
            .is_some_and(|it| words.all(|word| it.implies(word)));
        let is_thin = !task.is_order || task.is_verb_implied || task.has_plain_verb();
        if known.is_some() && adds_nothing && is_thin && !task.has_purpose {
            return known;
        }
        let (frames, gaps) = task_frames(task, tongue);
        return frames.first(Side::Does, tongue, &gaps.impersonal());
    }
    known.or_else(|| {
        let occasion = topic.occasion_frames();
        let occasion = occasion.map(|(frames, gaps)| (frames, gaps.impersonal()));
        let (frames, gaps) = occasion.or_else(|| topic.phrase_frames())?;
        frames.first(Side::Does, tongue, &gaps)
    })
}

fn when(topic: &Topic) -> Option<String> {
    let tongue = topic.tongue;
    let say = |(frames, gaps): (Frames, Gaps)| frames.first(Side::When, tongue, &gaps);
    let known = of_subject(topic, Side::When);
    let is_occasion_said = topic.task.is_none() && known.is_none();
    let asked = known.or_else(|| {
        let (frames, gaps) = task_frames(topic.task.as_ref()?, tongue);
        say((frames, gaps.impersonal()))
    });
    let occasion = if is_occasion_said {
        topic.occasion_frames().and_then(say)
    } else {
        let overlap = overlap_with(asked.as_deref().unwrap_or_default());
        let occasion = topic
            .occasion
            .as_deref()
            .filter(|it| overlap(it) < SAID_ALREADY);
        occasion.map(tasks::impersonal)
    };
    let clauses = [topic.phrase_frames().and_then(say), occasion, asked];
    let clauses = clauses.into_iter().flatten();
    clauses.reduce(|first, second| tasks::either_clause(&first, &second, tongue))
}

fn of_subject(topic: &Topic, side: Side) -> Option<String> {
    topic
        .subject?
        .wordings(side, topic.tongue)
        .into_iter()
        .next()
}

fn label(topic: &Topic) -> String {
    let tongue = topic.tongue;
    let labels = topic.manners.iter().filter_map(|it| it.label(tongue));
    let listed = labels
        .take(MOST_MANNERS)
        .reduce(|all, next| writing::joined(&format!("{all}{}", tongue.comma()), &next));
    let first = Rewrite::Spelling.apply(&topic.first_instruction);
    let label = listed.unwrap_or_else(|| shortened(&first, LONGEST_LABEL, tongue));
    writing::capitalised(writing::without_closing_marks(&label))
}

/// The text, or as much of it as fits, up to a comma or else a space.
fn shortened(text: &str, limit: usize, tongue: Tongue) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else {
        return text.to_owned();
    };
    let fitting = &text[..text.floor_char_boundary(end - 1)];
    let comma = fitting.rfind([',', '，', '、']).filter(|at| *at > end / 2);
    let cut = comma.or(fitting.rfind(' ')).unwrap_or(fitting.len());
    writing::sentence(&fitting[..cut], tongue)
}
