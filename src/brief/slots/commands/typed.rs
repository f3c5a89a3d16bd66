//! A command that is typed out: which word is a program, and how far its arguments go.

use std::ops::Range;

use super::Command;
use crate::language::endings;
use crate::language::lexicon::{Concept, Concepts};
use crate::language::reading::{Reading, Shape};

/// Words after which the next one is the command's own, whatever it is: a script, a target or
/// another program.
const TAKES_A_NAME: &[&str] = &[
    "run",
    "exec",
    "dlx",
    "npx",
    "bunx",
    "pnpx",
    "uvx",
    "-m",
    "-n",
    "-f",
    "-p",
    "-c",
    "-u",
    "make",
    "just",
    "sudo",
    "artisan",
    "manage.py",
    "origin",
    "upstream",
    "--filter",
    "--env",
    "--profile",
    "--namespace",
    "--context",
];
const SCRIPT_ENDINGS: &[&str] = &[".sh", ".ps1", ".bat", ".cmd", "/gradlew", "/mvnw"];

/// The command whose program is the token at `start`.
pub(super) fn at<'a>(reading: &Reading<'a>, start: usize) -> Option<Command<'a>> {
    let is_latin = matches!(
        reading.tokens[start].shape,
        Shape::Word | Shape::Path | Shape::Identifier
    );
    if !is_latin || (start > 0 && reading.gap_before(start) == "-") {
        return None;
    }
    let program = start..word_end(reading, start);
    if let Some(command) = quoted(reading, &program) {
        return Some(command);
    }
    let known = concepts(reading, &program);
    if !is_program(reading, &program, known) {
        return None;
    }
    let mut last = program;
    let mut has_subcommands = known.has(Concept::Multitool);
    let mut words = 0;
    while let Some(next) = following(reading, last.end)
        && belongs(reading, &last, &next, has_subcommands, words)
    {
        if concepts(reading, &next).has(Concept::Multitool) {
            has_subcommands = true;
            words = 0;
        } else {
            words += 1;
        }
        last = next;
    }
    let is_piped = last.end + 1 < reading.tokens.len() && reading.word(last.end) == "|";
    if is_piped && matches!(reading.word(last.end + 1), "sh" | "bash" | "zsh") {
        last = last.end + 1..last.end + 2;
    }
    let mut span = reading.span(&(start..last.end));
    // "No npm installs" is about `npm install`.
    if let Some(singular) = endings::singular(reading.typed(&last))
        && reading.lexicon.word(singular).has(Concept::Subcommand)
        && !concepts(reading, &last).has(Concept::Subcommand)
        && words == 1
        && last.start == start + 1
        && !TAKES_A_NAME.contains(&reading.word(start))
    {
        span.end = reading.span(&last).start + singular.len();
    }
    span.end += lone_argument(
        &reading.text[span.end..],
        reading.tokens[last.start].shape == Shape::Flag || has_subcommands,
    );
    Some(Command {
        text: &reading.text[span],
        tokens: start..last.end,
        in_words: false,
    })
}

/// The length of a last argument that has no letters, as in `git add .` and `rm -rf /`.
fn lone_argument(rest: &str, is_expected: bool) -> usize {
    let ends =
        |after: &str| !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "./*".contains(c));
    let is_next = |lone: &&str| is_expected && rest.strip_prefix(lone).is_some_and(ends);
    let is_choice = |lone: &str| {
        lone == " /"
            && rest[lone.len()..]
                .trim_start()
                .starts_with(|c: char| c.is_ascii_alphabetic())
    };
    [" -- .", " ./...", " .", " /", " ~", " *"]
        .into_iter()
        .find(is_next)
        .filter(|lone| !is_choice(lone))
        .map_or(0, str::len)
}

/// A command that fills a pair of backticks or quotes, or a line of a code block.
fn quoted<'a>(reading: &Reading<'a>, program: &Range<usize>) -> Option<Command<'a>> {
    let from = reading.tokens[program.start].span.start;
    let in_code = reading.tokens[program.start].in_code;
    let closers: &[char] = match reading.text[..from]
        .trim_end_matches("$ ")
        .chars()
        .next_back()?
    {
        '`' | '\n' if in_code && !reading.text[..from].ends_with("```") => &['`', '\n'],
        '"' | '“' if !in_code => &['"', '”', '\n'],
        '「' => &['」', '\n'],
        _ => return None,
    };
    let (inside, _) = reading.text[from..].split_once(closers)?;
    let text = inside.split(" #").next()?.trim_end();
    let length = reading.tokens[program.start..]
        .iter()
        .take_while(|token| token.span.start < from + text.len())
        .count();
    let tokens = program.start..program.start + length;
    let name = reading.typed(program);
    let has_arguments = text
        .strip_prefix(name)
        .is_some_and(|rest| rest.starts_with(' '));
    let is_known = concepts(reading, program).has_any(&[Concept::Program, Concept::WordProgram]);
    let is_word = reading.tokens[program.start].shape == Shape::Word;
    let has_flag = reading.tokens[tokens.clone()]
        .iter()
        .any(|token| token.shape == Shape::Flag);
    let is_command = if in_code {
        (is_known && (has_arguments || text == name))
            || is_script(name)
            || (has_arguments
                && (has_flag || !is_word && !text.contains(['=', '(']))
                && !name.starts_with(char::is_uppercase))
            || (follows_run(reading, program.start)
                && !name.starts_with(char::is_uppercase)
                && !text.contains('('))
    } else {
        is_known
            && has_arguments
            && text.is_ascii()
            && !tokens
                .clone()
                .any(|index| reading.at(index).has(Concept::Determiner))
    };
    (is_command && length > 0).then_some(Command {
        text,
        tokens,
        in_words: false,
    })
}

fn is_program(reading: &Reading<'_>, program: &Range<usize>, known: Concepts) -> bool {
    let name = reading.typed(program);
    let next = following(reading, program.end);
    let next_shape = next.as_ref().map(|next| reading.tokens[next.start].shape);
    let next_concepts = next
        .as_ref()
        .map_or(Concepts::NONE, |next| concepts(reading, next));
    let is_run = follows_run(reading, program.start);
    if reading.tokens[program.start].shape == Shape::Path {
        let takes_arguments =
            name.starts_with("./") || name.starts_with("bin/") || name.ends_with(".py");
        let is_run = is_run
            || (program.end..program.end + 8).any(|index| {
                reading.at(index).has(Concept::Run)
                    && reading.tokens[index].shape == Shape::Sign
                    && is_script(name)
            });
        return (is_run && !name.contains('*') && !name.ends_with('/'))
            || (takes_arguments
                && (next_shape == Some(Shape::Flag) || next_concepts.has(Concept::Subcommand)))
            || (name.starts_with("./")
                && is_script(name)
                && !follows(reading, program.start, &[Concept::Edit, Concept::Read]));
    }
    if known.has(Concept::Program) {
        let names_a_place = reading
            .at(program.end)
            .has_any(&[Concept::FolderWord, Concept::FileWord]);
        return !names_a_place || next_concepts.has(Concept::Subcommand);
    }
    if known.has(Concept::WordProgram) {
        let is_common = reading.at(program.start).meets(Concepts::GRAMMAR)
            || reading
                .at(program.start)
                .has_any(&[Concept::Plain, Concept::Sequence]);
        let is_used = follows(
            reading,
            program.start,
            &[
                Concept::Use,
                Concept::InsteadOf,
                Concept::Block,
                Concept::Allow,
            ],
        );
        return next_shape == Some(Shape::Flag)
            || (next_shape == Some(Shape::Path)
                && matches!(name, "python" | "node" | "bash" | "sh" | "ruby" | "php"))
            || (next_concepts.has(Concept::Multitool)
                && next_concepts.has(Concept::Program)
                && !is_common)
            || (known.has(Concept::Multitool)
                && next_concepts.has(Concept::Subcommand)
                && (!is_common || is_run))
            || ((is_run || is_used) && !is_common)
            || (is_run && next.is_none())
            || (!is_common && reading.at(program.start).has(Concept::Formatter));
    }
    let is_ordinary = reading.at(program.start).has_any(&[
        Concept::Plain,
        Concept::Subcommand,
        Concept::Git,
        Concept::Check,
    ]) || reading.at(program.start).meets(Concepts::GRAMMAR);
    let looks_like_a_name = next_concepts.has(Concept::Subcommand) || name.ends_with("ctl");
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && (!is_ordinary
            || (program.len() > 1 && is_run && !reading.at(program.end - 1).has(Concept::Check)))
        && (next_shape == Some(Shape::Flag)
            || (is_run
                && (program.len() > 1
                    || looks_like_a_name && !reading.at(program.start).meets(Concepts::TOPICS))))
}

/// Whether the word `next` is still part of the command, of which `words` have come since the
/// program.
fn belongs(
    reading: &Reading<'_>,
    last: &Range<usize>,
    next: &Range<usize>,
    has_subcommands: bool,
    words: usize,
) -> bool {
    let known = concepts(reading, next);
    let around = reading.at(next.start);
    let previous = reading.typed(last);
    match reading.tokens[next.start].shape {
        Shape::Flag | Shape::Path | Shape::Identifier | Shape::Url => true,
        Shape::Number => {
            previous.starts_with('-')
                || matches!(previous, "chmod" | "kill" | "sleep")
                || previous.starts_with("HEAD")
        }
        Shape::Word => {
            let is_prose =
                known.has(Concept::Plain) || (next.len() == 1 && around.meets(Concepts::GRAMMAR));
            let is_last = following(reading, next.end)
                .is_none_or(|after| reading.tokens[after.start].shape == Shape::Flag);
            let ends_phrase = is_last || reading.at(next.end).meets(Concepts::GRAMMAR);
            let before_sign = reading
                .tokens
                .get(next.end)
                .is_some_and(|token| token.shape == Shape::Sign);
            let is_adverb = endings::is_adverb(reading.word(next.start));
            let is_subcommand = known.has(Concept::Subcommand)
                && (!known.has(Concept::Plain) || words == 0 || is_last);
            (has_subcommands
                && is_subcommand
                && words < 4
                && (reading.word(next.start) != "i" || matches!(previous, "npm" | "pnpm" | "bun")))
                || (TAKES_A_NAME.contains(&previous)
                    && !is_prose
                    && !is_adverb
                    && (has_subcommands || !previous.starts_with('-') || ends_phrase))
                || (known.has(Concept::Multitool) && matches!(previous, "php" | "sudo"))
                || (!is_prose
                    && !is_adverb
                    && has_subcommands
                    && words == 0
                    && ends_phrase
                    && !around.has(Concept::FileWord)
                    && reading.typed(next).is_ascii())
                || (!is_prose && before_sign)
                || (previous.starts_with('-')
                    && known.has_any(&[Concept::FileName, Concept::Folder])
                    && ends_phrase)
        }
        Shape::Sign | Shape::Comma | Shape::Stop => false,
    }
}

/// The tokens of the word that starts at `index`, if only spaces part it from the one before.
fn following(reading: &Reading<'_>, index: usize) -> Option<Range<usize>> {
    let token = reading
        .tokens
        .get(index)
        .filter(|token| !token.is_break() && token.shape != Shape::Sign)?;
    let gap = reading.gap_before(index);
    (!gap.is_empty() && gap.trim_matches(' ').is_empty() && token.span.end > token.span.start)
        .then(|| index..word_end(reading, index))
}

/// Where the word at `start` ends, counting `docker-compose` and `HEAD~1` as one.
fn word_end(reading: &Reading<'_>, start: usize) -> usize {
    let is_joined = |&index: &usize| {
        matches!(reading.gap_before(index), "-" | "~") && reading.tokens[index].shape != Shape::Sign
    };
    start
        + 1
        + (start + 1..reading.tokens.len())
            .take_while(is_joined)
            .count()
}

/// What the lexicon says of exactly this word.
fn concepts(reading: &Reading<'_>, word: &Range<usize>) -> Concepts {
    reading
        .lexicon
        .phrase(word.clone().map(|index| reading.word(index)))
}

fn follows(reading: &Reading<'_>, index: usize, concepts: &[Concept]) -> bool {
    index > 0 && reading.at(index - 1).has_any(concepts)
}

fn follows_run(reading: &Reading<'_>, index: usize) -> bool {
    follows(reading, index, &[Concept::Run])
}

fn is_script(name: &str) -> bool {
    SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.contains('*')
}
