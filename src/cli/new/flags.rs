//! A flag for every field and option of every kind, made from their tables.

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};
use indexmap::IndexMap;

use super::help::NEW;
use crate::claude::facts::Kind;
use crate::claude::facts::field::{Field, Type};
use crate::jobs::new::Flag;

/// Singular spellings, for flags that are given once a value.
const ALIASES: [(&str, &str); 4] = [
    ("headers", "header"),
    ("args", "arg"),
    ("paths", "path"),
    ("skills", "skill"),
];

/// What was typed for each flag. Its meaning depends on the kind, which may not be known yet.
#[derive(Clone, Debug, Default)]
pub struct FieldFlags(pub IndexMap<String, Vec<String>>);

/// Each flag with the kinds that take it, and what it is to each.
pub(super) fn by_flag() -> IndexMap<String, Vec<(Kind, Field)>> {
    let mut flags = IndexMap::<_, Vec<_>>::new();
    for kind in [
        Kind::Skill,
        Kind::Subagent,
        Kind::Rule,
        Kind::Memory,
        Kind::OutputStyle,
        Kind::Mcp,
        Kind::Hook,
        Kind::Workflow,
    ] {
        for flag in Flag::all(kind) {
            flags
                .entry(flag.name())
                .or_default()
                .push((kind, flag.row()));
        }
    }
    flags
}

fn argument(flag: String, uses: &[(Kind, Field)]) -> Arg {
    let meaning = |same: &[(Kind, Field)]| {
        format!(
            "{}: {}",
            same.iter()
                .map(|(kind, _)| kind.as_str())
                .collect::<Vec<_>>()
                .join(", "),
            same[0].1.help
        )
    };
    let (heading, help) = match uses {
        [(kind, field)] => (format!("For `new {kind}`"), field.help.to_owned()),
        _ => (
            "For several kinds".to_owned(),
            uses.chunk_by(|a, b| a.1.help == b.1.help)
                .map(meaning)
                .collect::<Vec<_>>()
                .join("\n"),
        ),
    };
    let argument = Arg::new(flag.clone())
        .aliases(
            ALIASES
                .iter()
                .filter(|(plural, _)| *plural == flag)
                .map(|(_, singular)| singular),
        )
        .long(flag)
        .action(ArgAction::Append)
        .help_heading(heading)
        .help(help);
    match uses[0].1.value_type {
        Type::Bool => argument
            .num_args(0..=1)
            .default_missing_value("true")
            .value_name("BOOL"),
        Type::Choice(choices) if uses.len() == 1 && choices.len() < 4 => {
            argument.value_name(choices.join("|"))
        }
        Type::Integer { .. } => argument.value_name("N"),
        Type::Tools => argument.value_name("TOOLS"),
        Type::Globs => argument.value_name("GLOBS"),
        Type::Names => argument.value_name("NAMES"),
        Type::Pairs => argument.value_name("KEY=VALUE"),
        Type::Tree => argument.value_name("JSON"),
        Type::Text | Type::Strings => argument.value_name("TEXT").allow_hyphen_values(true),
        Type::Choice(_) | Type::ChoiceOrInteger(_) | Type::Model => argument.value_name("VALUE"),
    }
}

fn with_flags(command: Command) -> Command {
    // They fill pages, so only the help of `new` lists them.
    let is_hidden = command.get_name() != NEW;
    let flags = by_flag().into_iter();
    command.args(flags.map(|(flag, uses)| argument(flag, &uses).hide(is_hidden)))
}

/// The command with its field flags added now, so that they can be changed before it is parsed.
pub(super) fn undeferred(command: Command) -> Command {
    with_flags(command.defer(std::convert::identity))
}

impl clap::Args for FieldFlags {
    fn augment_args(command: Command) -> Command {
        // These are most of all flags, and only the command that is run needs them.
        command.defer(with_flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for FieldFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = IndexMap::new();
        for flag in by_flag().into_keys() {
            if let Some(values) = matches.get_many::<String>(&flag) {
                typed.insert(flag, values.cloned().collect());
            }
        }
        Ok(Self(typed))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
