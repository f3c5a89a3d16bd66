//! The help of `new`: the flags that all kinds share, and those of the kind that was named.
//!
//! The tree that parses keeps every flag in sight, so completions and the manual page have them.

use clap::{Arg, ArgAction, Command};

use super::flags;
use crate::claude::facts::Kind;

pub(super) const NEW: &str = "new";

/// The tree of commands, with only the flags in `new`'s help that this command line is about.
pub fn narrowed(tree: Command) -> Command {
    let kind = named_kind(tree.clone());
    tree.mut_subcommand(NEW, |new| {
        with_help_flag(for_kind(flags::undeferred(new), kind), ArgAction::HelpShort)
    })
}

fn named_kind(tree: Command) -> Option<Kind> {
    let tree = tree.mut_subcommand(NEW, |new| with_help_flag(new, ArgAction::SetTrue));
    let matches = tree.ignore_errors(true).try_get_matches().ok()?;
    matches.subcommand_matches(NEW)?.get_one("kind").copied()
}

fn with_help_flag(new: Command, action: ArgAction) -> Command {
    let flag = Arg::new("help").short('h').long("help").action(action);
    new.disable_help_flag(true)
        .arg(flag.help("Print help").help_heading(None))
}

fn for_kind(mut new: Command, kind: Option<Kind>) -> Command {
    for (flag, uses) in flags::by_flag() {
        let own = uses.into_iter().find(|(user, _)| Some(*user) == kind);
        new = new.mut_arg(flag, |argument| match own {
            Some((kind, field)) => argument
                .help(field.help)
                .help_heading(format!("For `new {kind}`")),
            None => argument.hide(true),
        });
    }
    if kind.is_some() {
        return new;
    }
    new.after_help(
        "Each kind has flags of its own, such as --description, --paths, --tools or --no-edit.\n\
         To see them: claudegen new KIND --help",
    )
}
