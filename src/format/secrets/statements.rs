//! Passwords that only their place in a command gives away: `IDENTIFIED BY …`, `htpasswd -b …`.

use super::arguments::{Argument, unquoted};
use super::{Found, value};

/// How many words after its first a statement may have its password.
const REACH: usize = 12;

/// A command that takes a password as one of its operands.
struct Command {
    /// The program or subcommand that the operands follow.
    name: &'static str,
    /// The letter of a flag without which it asks for the password instead.
    flag: Option<char>,
    /// How many operands come before the password.
    position: usize,
}

const fn command(name: &'static str, flag: Option<char>, position: usize) -> Command {
    Command {
        name,
        flag,
        position,
    }
}

const COMMANDS: &[Command] = &[
    // With `-n` it prints its result, and takes no file.
    command("htpasswd", Some('n'), 1),
    command("htpasswd", Some('b'), 2),
    command("add_user", None, 1),
    command("change_password", None, 1),
];

pub fn find(line: &[Argument<'_>]) -> Vec<Found> {
    let mut found = Vec::new();
    for (index, first) in line.iter().enumerate() {
        let following = &line[index + 1..line.len().min(index + 1 + REACH)];
        let password = if first.word.eq_ignore_ascii_case("identified") {
            in_sql(first.word, following)
        } else {
            in_command(first.word, following)
        };
        if let Some(argument) = password {
            let (start, password) = unquoted(argument.start, argument.word);
            found.extend(Found::password(start, password));
        }
    }
    found
}

/// The password of `IDENTIFIED BY 'password'` or `IDENTIFIED WITH plugin BY 'password'`.
fn in_sql<'a>(keyword: &str, following: &[Argument<'a>]) -> Option<Argument<'a>> {
    let is = |argument: Argument<'_>, word: &str| argument.word.eq_ignore_ascii_case(word);
    let password = match *following {
        [by, password, ..] if is(by, "by") => password,
        [with, _, by, password, ..] if is(with, "with") && is(by, "by") => password,
        _ => return None,
    };
    // In a sentence, things are "identified by" their names.
    let is_mixed = value::is_mixed(password.word);
    let is_password = if keyword == "IDENTIFIED" {
        password.is_quoted() || is_mixed
    } else {
        password.is_quoted() && (is_mixed || password.word.ends_with(';'))
    };
    is_password.then_some(password)
}

fn in_command<'a>(name: &str, following: &[Argument<'a>]) -> Option<Argument<'a>> {
    let is_flag = |argument: &&Argument<'_>| argument.word.starts_with('-');
    let has_flag = |letter| {
        let mut flags = following.iter().filter(is_flag);
        flags.any(|flag| flag.word.contains(letter))
    };
    let command = COMMANDS
        .iter()
        .find(|command| command.name == name && command.flag.is_none_or(has_flag))?;
    let mut operands = following.iter().filter(|argument| !is_flag(argument));
    let password = *operands.nth(command.position)?;
    // A sentence about the command has words in that place too.
    value::is_mixed(password.word).then_some(password)
}
