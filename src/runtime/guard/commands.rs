//! Whether a run of a banned command holds the text and the operands that the limits ask for.

use super::pattern::{self, Invocation, wildcard_fits};
use super::policy::Limits;
use super::policy::Text;
use super::policy::Within;
use super::site::Site;
use super::watch::Area;
use crate::program::options::listed;
use crate::program::spellings::family;
use crate::system::disk;

/// Programs whose arguments are text to show or to look for.
const MENTIONING: &str = "echo printf grep egrep fgrep rg ag ack";

/// `operands` are those beyond the ban's own.
pub fn is_within(
    limits: &Limits,
    target: &str,
    run: &Invocation,
    operands: &[String],
    site: &Site,
) -> bool {
    let is_mention = target == "*" && listed(MENTIONING, family(&run.words[0]));
    let holds_any = |texts: &[String]| texts.iter().any(|text| holds(run, text));
    let is_spared = |operand: &String| {
        let path = disk::normalise(&run.cwd.join(operand));
        limits.except_operands.iter().any(|typed| {
            let areas = Area::all(typed, site);
            areas.iter().any(|area| area.covers_folder(&path))
        })
    };
    run.is_in_bounds
        && (limits.with.is_empty() || (!is_mention && holds_any(&limits.with)))
        && !holds_any(&limits.without)
        && match operands {
            [] => !limits.with_operand,
            _ => !limits.without_operand && !operands.iter().all(is_spared),
        }
}

fn holds(run: &Invocation, typed: &str) -> bool {
    match Text::parse(typed) {
        Ok(Text::Literal(flags)) if flags.starts_with('-') => pattern::has_flags(run, flags),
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
