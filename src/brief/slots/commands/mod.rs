//! Finding commands: typed out with their subcommands and flags, or named in words.

mod typed;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::language::lexicon::Concept;
use crate::language::phrases::{CommandName, Phrases};
use crate::language::reading::Reading;

const PUSHES: [&str; 2] = ["git push main", "git push master"];
const STATEMENTS: [(&str, &str); 6] = [
    ("drop", "table"),
    ("drop", "database"),
    ("drop", "schema"),
    ("truncate", "table"),
    ("alter", "table"),
    ("delete", "from"),
];

/// Flags that name their command by themselves.
const LONE_FLAGS: [(&str, CommandName); 2] = [
    ("--no-verify", CommandName::UnverifiedCommit),
    ("--amend", CommandName::Amend),
];

#[derive(Clone, Debug)]
pub struct Command<'a> {
    pub text: &'a str,
    pub tokens: Range<usize>,
    /// Whether the text has only words for it, such as "force push".
    pub in_words: bool,
}

pub fn find<'a>(reading: &Reading<'a>) -> Vec<Command<'a>> {
    let names = names(reading);
    let mut found = Vec::new();
    let mut index = 0;
    while index < reading.tokens.len() {
        let command = sql(reading, index)
            .or_else(|| typed::at(reading, index))
            .or_else(|| in_words(reading, &names, index));
        let Some(command) = command else {
            index += 1;
            continue;
        };
        let command = with_branch(reading, command);
        index = command.tokens.end;
        found.push(command);
    }
    found
}

/// "Never push to main" is about one branch, and leaves other pushes alone.
fn with_branch<'a>(reading: &Reading<'a>, command: Command<'a>) -> Command<'a> {
    if command.text != "git push" {
        return command;
    }
    let Range { start, end } = command.tokens;
    let reach_back = if reading.is_verb_final() { 8 } else { 0 };
    let before = start.saturating_sub(reach_back)..start;
    let after = (end..reading.tokens.len())
        .take(4)
        .take_while(|&index| !reading.tokens[index].is_break());
    for index in before.chain(after) {
        let word = reading.word(index);
        if let Some(text) = PUSHES
            .iter()
            .find(|push| push.rsplit(' ').next() == Some(word))
        {
            return Command {
                text,
                tokens: start..end.max(index + 1),
                in_words: false,
            };
        }
    }
    command
}

/// A statement such as `DROP TABLE`, which a guard looks for in what a database's client is given.
fn sql<'a>(reading: &Reading<'a>, start: usize) -> Option<Command<'a>> {
    let is_pair = |(verb, object): (&str, &str)| {
        reading.word(start) == verb
            && start + 1 < reading.tokens.len()
            && reading.word(start + 1) == object
    };
    let is_alone = reading.typed(&(start..start + 1)) == "TRUNCATE";
    let tokens = if STATEMENTS.into_iter().any(is_pair) {
        start..start + 2
    } else if is_alone {
        start..start + 1
    } else {
        return None;
    };
    let text = reading.typed(&tokens);
    (reading.word(start) != "delete" || text.starts_with("DELETE")).then_some(Command {
        text,
        tokens,
        in_words: false,
    })
}

/// For the first token of each command that is named in words, the end of its tokens and its name.
type Names = FxHashMap<usize, (usize, CommandName)>;

fn names(reading: &Reading<'_>) -> Names {
    let mut names = Names::default();
    for (span, name) in CommandName::find_any(reading.text) {
        let tokens = reading.tokens_in(&span);
        if !tokens.is_empty() && reading.span(&tokens) == span {
            names.insert(tokens.start, (tokens.end, name));
        }
    }
    for index in 0..reading.tokens.len() {
        if let Some((_, name)) = LONE_FLAGS
            .iter()
            .find(|(flag, _)| *flag == reading.word(index))
        {
            names.insert(index, (index + 1, *name));
        }
    }
    names
}

fn spelt_out(name: CommandName) -> &'static str {
    match name {
        CommandName::ForcePush => "git push --force",
        CommandName::HardReset => "git reset --hard",
        CommandName::UnverifiedCommit => "git commit --no-verify",
        CommandName::Amend => "git commit --amend",
        CommandName::Commit => "git commit",
        CommandName::Push => "git push",
        CommandName::Rebase => "git rebase",
        CommandName::PullRequest => "gh pr create",
    }
}

fn in_words<'a>(reading: &Reading<'a>, names: &Names, start: usize) -> Option<Command<'a>> {
    let &(end, name) = names.get(&start)?;
    let text = spelt_out(name);
    let names_a_thing = reading.at(start).has(Concept::Harmless)
        && reading.at(end).has(Concept::Harmless)
        && !reading.at(end).has(Concept::Before)
        && !reading.at(end).has(Concept::After);
    (!names_a_thing).then_some(Command {
        text,
        tokens: start..end,
        in_words: true,
    })
}
