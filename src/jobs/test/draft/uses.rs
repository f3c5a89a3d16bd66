//! Reading a description as a list of what it is for, and what it is not for.

use crate::format::lines;
use crate::language::clauses::sentences;
use crate::language::phrases::request::TaskWord;
use crate::language::phrases::{Framing, Phrases};
use crate::language::tasks::{self, Frames, Gaps, Side, Subject, Task};
use crate::language::words;
use crate::language::writing::Tongue;
use crate::language::writing::english::{Form, leading_verb};
use crate::trigger::Clauses;

/// With fewer terms a use means nothing out of its sentence, and with more nobody would type it.
const TERMS: std::ops::RangeInclusive<usize> = 2..=14;
const MARKS: [char; 9] = [',', ';', ':', '—', '–', '，', '；', '：', '、'];
const QUOTES: [(char, char); 3] = [('"', '"'), ('“', '”'), ('「', '」')];

/// One thing that a description names.
#[derive(Clone, Debug)]
pub struct Use {
    task: Task,
    tongue: Tongue,
    frames: Frames,
}

#[derive(Debug, Default)]
pub struct Uses {
    /// What the description opens with comes first.
    pub wanted: Vec<Use>,
    pub refused: Vec<Use>,
}

impl Uses {
    pub fn of(description: &str) -> Self {
        let tongue = Tongue::of(description);
        let (prose, spoken) = without_conversations(description);
        let clauses = Clauses::of(prose);
        let mut uses = Self::default();
        for (number, sentence) in clauses.wanted.iter().enumerate() {
            let cue = Framing::Uses.find(sentence).next();
            let quoted = quotations(sentence);
            if number == 0 || uses.wanted.is_empty() {
                let opening = &sentence[..cue.as_ref().map_or(sentence.len(), |it| it.start)];
                let first = items(opening).into_iter().next();
                let read = first.and_then(|it| Use::opening(&it, tongue));
                // A later sentence names a use only as "Reviews the diff" does.
                let is_third_person = is_third_person(opening.trim_start());
                uses.wanted
                    .extend(read.filter(|it| number == 0 || (it.is_order() && is_third_person)));
            }
            if !quoted.is_empty() {
                uses.wanted.extend(quoted.into_iter().filter_map(Use::said));
            } else if let Some(cue) = cue {
                uses.wanted.extend(listed(&sentence[cue.end..], tongue));
            }
        }
        uses.wanted
            .extend(spoken.into_iter().filter_map(Use::verbatim));
        for clause in clauses.unwanted {
            if let Some(cue) = Framing::Refused.find(clause).next() {
                uses.refused.extend(listed(&clause[cue.end..], tongue));
            }
        }
        uses
    }

    /// The use that a name such as `writing-plans` spells, if it does.
    pub fn of_name(name: &str) -> Self {
        let words = name
            .rsplit(':')
            .next()
            .unwrap_or(name)
            .replace(['-', '_'], " ");
        Self {
            wanted: Vec::from_iter(Use::read(&words, Tongue::of(&words))),
            refused: Vec::new(),
        }
    }
}

/// The text before its sample conversations, and what the person says in those.
fn without_conversations(description: &str) -> (&str, Vec<&str>) {
    let mut turns = Framing::Speaker.find(description).peekable();
    let Some(first) = turns.peek() else {
        return (description, Vec::new());
    };
    let before = &description[..first.start];
    let prose = before.split("<example").next().unwrap_or(before);
    let mut spoken = Vec::new();
    for turn in turns {
        let rest = description[turn.end..].trim_start_matches([':', ' ', '\\']);
        if rest.starts_with(['"', '“', '「']) {
            let first = quotations(rest).into_iter().next();
            spoken.extend(first.map(|it| it.trim_end_matches('\\')));
        }
    }
    (prose, spoken)
}

impl Use {
    /// What a sentence opens with. "Propagates units" names no thing, though its verb is unknown.
    fn opening(item: &str, tongue: Tongue) -> Option<Self> {
        let it = Self::read(item, tongue)?;
        let first = item.split(' ').next().unwrap_or_default();
        let may_be_verb = first.ends_with('s')
            && !["ss", "us", "is"].iter().any(|end| first.ends_with(end))
            && first.chars().skip(1).all(|c| c.is_ascii_lowercase());
        let is_doubtful = may_be_verb && !it.is_order() && it.words().starts_with(first);
        (!is_doubtful).then_some(it)
    }

    fn read(item: &str, tongue: Tongue) -> Option<Self> {
        let examples = Framing::Examples.find(item).next();
        let item = without_label(&item[..examples.map_or(item.len(), |it| it.start)]);
        let mut item = without_title_case(&without_praise(item));
        if !TERMS.contains(&words::terms(&item).len()) || Framing::Outsider.is_in(&item) {
            return None;
        }
        if is_third_person(&item) {
            item.truncate(before_next_verb(&item).len());
        }
        let mut task = Task::read(&item, tongue);
        let frames = if task.is_order && !task.is_verb_implied {
            Frames::Verb
        } else if let Some(verb) = leading_verb(&item)
            && verb.form == Form::ThirdPerson
            && !TaskWord::Preposition.starts(verb.rest)
            && !Framing::Or.starts(verb.rest)
        {
            // In a description, "Builds sales charts" is no compound noun.
            task = Task {
                phrase: tasks::bare(&format!("{}{}", verb.base, verb.rest)),
                ..Task::default()
            };
            Frames::Verb
        } else if task.is_clear
            && !is_sentence(&item, &task)
            && !TaskWord::Preposition.starts(&item)
        {
            // A verb that was guessed may be the wrong one.
            task = Task {
                phrase: without_capital(&tasks::bare(&item)),
                head: task.head,
                ..Task::default()
            };
            Frames::Thing
        } else {
            return None;
        };
        // A shorter form would lose what sets this use apart from a sibling's.
        task.brief.clone_from(&task.phrase);
        task.verbs.truncate(1);
        let is_whole = words::terms(&task.phrase).len() >= *TERMS.start();
        is_whole.then_some(Self {
            task,
            tongue,
            frames,
        })
    }

    /// Words that the description quotes from the person.
    fn said(phrase: &str) -> Option<Self> {
        Self::verbatim(&tasks::bare(phrase))
    }

    /// A whole prompt, which keeps its subject.
    fn verbatim(prompt: &str) -> Option<Self> {
        let phrase = lines::flatten(prompt.trim_end_matches(['.', '?', '!']));
        let is_typable = words::words(&phrase).nth(1).is_some() || !phrase.is_ascii();
        let has_gap = words::words(&phrase).any(|it| it.text == "X") || phrase.contains(['[', '<']);
        (is_typable && !has_gap).then(|| Self {
            tongue: Tongue::of(&phrase),
            task: Task {
                phrase,
                ..Task::default()
            },
            frames: Frames::Phrase,
        })
    }

    pub fn words(&self) -> &str {
        &self.task.phrase
    }

    pub fn is_order(&self) -> bool {
        self.frames == Frames::Verb
    }

    pub fn is_quotation(&self) -> bool {
        self.frames == Frames::Phrase
    }

    pub fn requests(&self) -> Vec<String> {
        let gaps = Gaps::of(&self.task, self.tongue).with("phrase", self.words());
        self.frames.all(Side::Request, self.tongue, &gaps)
    }

    /// How people ask for a common job, in words that are not the description's.
    pub fn rewordings(&self) -> Vec<String> {
        let subject = Subject::of(&self.task);
        subject.map_or_else(Vec::new, |it| it.wordings(Side::Request, self.tongue))
    }

    /// Prompts with its words that ask for something else.
    pub fn near_misses(&self) -> Vec<String> {
        let gaps = Gaps::of(&self.task, self.tongue);
        self.frames.all(Side::NearMiss, self.tongue, &gaps)
    }
}

/// Whether words that are no order still have a verb, and so name no thing.
fn is_sentence(item: &str, task: &Task) -> bool {
    task.phrase.split(' ').count() < tasks::bare(item).split(' ').count() && !task.is_verb_implied
}

/// "Rust" for "A short guide to Rust". An order such as "write a guide to Rust" stays whole.
fn without_label(item: &str) -> &str {
    let is_order = leading_verb(item).is_some() && !Framing::Label.starts(item);
    match Framing::Label.find(item).next() {
        Some(label) if !is_order => item[label.end..].trim_start(),
        _ => item,
    }
}

/// The capitals of a heading such as "List All Tools" mark no names.
fn without_title_case(item: &str) -> String {
    let is_capitalised = |word: &str| {
        word.starts_with(char::is_uppercase) && !word.chars().skip(1).any(char::is_uppercase)
    };
    if item.split(' ').count() > 2 && item.split(' ').all(is_capitalised) {
        return item.to_lowercase();
    }
    item.to_owned()
}

/// A capital that only starts the sentence goes, and that of a name stays.
fn without_capital(phrase: &str) -> String {
    let first = phrase.split(' ').next().unwrap_or_default();
    let lower = first.to_lowercase();
    let is_common = words::is_stop_word(&lower) || Framing::Modifier.matches(first);
    if is_common || leading_verb(first).is_some() {
        phrase.replacen(first, &lower, 1)
    } else {
        phrase.to_owned()
    }
}

/// The uses of a list. In a list of orders, an item without a verb is the rest of the one before.
fn listed(list: &str, tongue: Tongue) -> Vec<Use> {
    let items = items(list);
    let is_of_orders = items.first().is_some_and(|it| starts_with_gerund(it));
    let mut uses = Vec::new();
    for item in &items {
        // After "hitting a bug", "test failure" is a thing that is hit.
        let is_short_object = !starts_with_gerund(item) && item.split(' ').count() <= 2;
        if let Some(it) = Use::read(item, tongue)
            && (!is_of_orders || (it.is_order() && !is_short_object))
        {
            uses.push(it);
        }
    }
    uses
}

/// The items of the first sentence up to any remark, without their frames and brackets.
fn items(list: &str) -> Vec<String> {
    let sentence = sentences(list).next().map_or("", |span| &list[span]);
    let plain = without_adjective_commas(&without_brackets(sentence));
    let mut items = Vec::new();
    for piece in plain.split(MARKS).flat_map(|it| it.split(" - ")) {
        if Framing::Remark.starts(piece) {
            break;
        }
        let mut rest = piece;
        // "creating or editing a chart" is one use, and "editing a chart or plotting data" is two.
        let mut joints = Framing::Or.find(piece);
        let joint = joints.find(|it| {
            let after = piece[it.end..].trim_start();
            let is_new = starts_with_gerund(after) || Framing::Asking.starts(after);
            is_new && unframed(&piece[..it.start]).contains(' ')
        });
        if let Some(joint) = joint {
            items.push(unframed(&piece[..joint.start]).to_owned());
            rest = &piece[joint.end..];
        }
        items.push(unframed(rest).to_owned());
    }
    items.retain(|item| !item.is_empty());
    items
}

fn is_third_person(text: &str) -> bool {
    leading_verb(text).is_some_and(|verb| verb.form == Form::ThirdPerson)
}

/// "Runs a task" of "Runs a task and writes a report". "Reads and writes files" stays whole.
fn before_next_verb(item: &str) -> &str {
    let mut joints = Framing::Or.find(item);
    let joint = joints.find(|it| {
        let after = item[it.end..].trim_start();
        item[..it.start].trim().contains(' ') && is_third_person(after) && after.contains(' ')
    });
    joint.map_or(item, |it| item[..it.start].trim_end())
}

fn starts_with_gerund(text: &str) -> bool {
    leading_verb(text).is_some_and(|verb| verb.form == Form::Gerund)
}

fn unframed(item: &str) -> &str {
    let mut item = item.trim().trim_end_matches(['.', '。']);
    while let Some(rest) = Framing::Asking.after(item) {
        item = rest;
    }
    if Framing::Closing.ends(item)
        && let Some(closing) = Framing::Closing.find(item).last()
    {
        item = item[..closing.start].trim_end();
    }
    item
}

fn without_brackets(text: &str) -> String {
    let mut pieces = text.split(['(', '（']);
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain += piece.split_once([')', '）']).map_or("", |(_, after)| after);
    }
    plain
}

fn without_adjective_commas(text: &str) -> String {
    let words = text.split(' ').map(|word| match word.strip_suffix(',') {
        Some(bare) if Framing::Modifier.matches(bare) || Framing::Praise.matches(bare) => bare,
        _ => word,
    });
    Vec::from_iter(words).join(" ")
}

fn without_praise(item: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for word in item.split_whitespace() {
        // After an article, the next word might need the other one.
        let follows_article = kept.last().is_some_and(|last| last.len() <= 2);
        if follows_article || !Framing::Praise.matches(word) {
            kept.push(word);
        }
    }
    kept.join(" ")
}

fn quotations(sentence: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (open, close) in QUOTES {
        let mut rest = sentence;
        while let Some((_, after)) = rest.split_once(open)
            && let Some((quoted, after)) = after.split_once(close)
        {
            found.push(quoted.trim_end_matches(','));
            rest = after;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_description_lists_its_uses_and_what_it_is_not_for() {
        let uses = Uses::of(
            "Builds comprehensive sales charts. Use when the user asks to plot revenue, or when \
             comparing quarterly figures (any region). Do not use for drawing street maps.",
        );
        let wanted: Vec<_> = uses.wanted.iter().map(Use::words).collect();
        let expected = [
            "build sales charts",
            "plot revenue",
            "compare quarterly figures",
        ];
        assert_eq!(wanted, expected);
        assert_eq!(uses.refused[0].words(), "draw street maps");
    }

    #[test]
    fn only_what_a_person_would_ask_for_is_a_use() {
        for (description, expected) in [
            (
                "Fixes broken routes. <example>user: \"my login route is a 404\"\n\
                 assistant: \"I'll use the router agent\"</example>",
                &["fix broken routes", "my login route is a 404"][..],
            ),
            (
                "Generates a new, small config file",
                &["generate a new small config file"],
            ),
            (
                "Guidance for Postgres schema design",
                &["Postgres schema design"],
            ),
            ("Runs one task and writes a report", &["run one task"]),
            ("Frobnicates unit annotations", &[]),
            ("List All Tools", &["list all tools"]),
        ] {
            let uses = Uses::of(description);
            assert_eq!(Vec::from_iter(uses.wanted.iter().map(Use::words)), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_description_gives_requests_of_one_line(
            text in "(use when |not for |plotting |or |用于|畫圖|时使用|[\"「」(),.\n]){0,16}"
        ) {
            for request in Uses::of(&text).wanted.iter().flat_map(Use::requests) {
                prop_assert_eq!(request.lines().count(), 1);
            }
        }
    }
}
