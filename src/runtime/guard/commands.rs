//! Whether a run of a banned command holds the text and the operands that the limits ask for.

use super::pattern::{Invocation, wildcard_fits};
use super::policy::Limits;
use super::policy::Text;
use super::policy::Within;
use super::site::Site;
use super::spelling;
use super::watch::Area;
use crate::program::options::listed;
use crate::program::spellings::family;
use crate::system::disk;

/// Programs whose arguments are text to show or to look for.
const MENTIONING: &str = "echo printf grep egrep fgrep rg ag ack";

/// Programs, and subcommands of git, that put what they are given into a file or a message.
const QUOTING: &str = "cat tee sed awk";
const QUOTING_IN_GIT: &str = "commit tag log grep";

/// `operands` are those beyond the ban's own.
pub fn is_within(
    limits: &Limits,
    target: &str,
    run: &Invocation,
    operands: &[String],
    site: &Site,
) -> bool {
    let is_wanted = |text: &String| !(target == "*" && is_mention(run, text)) && holds(run, text);
    let is_spared = |operand: &String| {
        let path = disk::normalise(&run.cwd.join(operand));
        limits.except_operands.iter().any(|typed| {
            let areas = Area::all(typed, site);
            areas.iter().any(|area| area.covers_folder(&path))
        })
    };
    run.is_in_bounds
        && (limits.with.is_empty() || limits.with.iter().any(is_wanted))
        && !limits.without.iter().any(|text| holds(run, text))
        && match operands {
            [] => !limits.with_operand,
            _ => !limits.without_operand && !operands.iter().all(is_spared),
        }
}

/// Whether the run could only speak of the text, which a ban on any command doesn't mean.
fn is_mention(run: &Invocation, typed: &str) -> bool {
    let program = family(&run.words[0]);
    let subcommand = run.words.get(1).map_or("", String::as_str);
    let quotes =
        listed(QUOTING, program) || (program == "git" && listed(QUOTING_IN_GIT, subcommand));
    match Text::parse(typed) {
        Ok(Text::Regex(source)) if source.starts_with('^') => false,
        Ok(Text::Literal(text)) if text.starts_with('-') || is_assignment(text) => {
            listed(MENTIONING, program)
        }
        _ => listed(MENTIONING, program) || quotes,
    }
}

fn holds(run: &Invocation, typed: &str) -> bool {
    match Text::parse(typed) {
        Ok(Text::Literal(flags)) if flags.starts_with('-') => spelling::has_flags(run, flags),
        Ok(Text::Literal(setting)) if is_assignment(setting) => {
            let mut words = run.environment.iter().chain(&run.words);
            words.any(|word| wildcard_fits(setting, word))
        }
        Ok(text) => {
            let line = [
                run.words.join(" "),
                run.environment.join("\n"),
                run.input.clone(),
            ]
            .join("\n");
            let found = text.find(&line, Within::Words);
            found.is_ok_and(|found| !found.is_empty())
        }
        Err(_) => false,
    }
}

fn is_assignment(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    text.split_once('=')
        .is_some_and(|(name, value)| !value.is_empty() && name.chars().all(is_in_name))
}
