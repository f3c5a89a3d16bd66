//! `approve`: what an allow rule does, for a plugin, which can't ship one.

use super::{Occasion, PREFIX};
use crate::claude::client::hook_io::{Decision, Reply};
use crate::claude::client::permissions::Rule;
use crate::claude::facts::Tool;
use crate::program::shell::{self, Command, Part, RedirectKind, Word};

/// Approve a Bash call that holds nothing but the named commands (PreToolUse)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook approve --command \"go vet *\"")]
pub struct Approve {
    /// A command, as in a `Bash(...)` rule; repeatable
    #[arg(long = "command", value_name = "PATTERN", required = true)]
    patterns: Vec<String>,
}

impl Approve {
    pub fn answer(&self, occasion: &Occasion) -> Reply {
        if Tool::find(&occasion.input.tool_name) != Some(Tool::Bash) {
            return Reply::default();
        }
        let line = occasion.input.call().command();
        let script = line
            .and_then(|line| shell::parse(line).ok())
            .unwrap_or_default();
        let mut commands = script
            .steps
            .iter()
            .flat_map(|step| &step.pipeline)
            .peekable();
        if commands.peek().is_some() && commands.all(|command| self.covers(command)) {
            Reply::decide(
                Decision::Allow,
                format!("{PREFIX} this command is approved in advance"),
            )
        } else {
            Reply::default()
        }
    }

    /// An assignment, an expansion or a redirect to a file could make a named command do something
    /// else.
    fn covers(&self, command: &Command) -> bool {
        let Command::Simple(simple) = command else {
            return false;
        };
        let is_descriptor = |word: &Word| match &word.parts[..] {
            [Part::Bare(text)] => text.parse::<u8>().is_ok(),
            _ => false,
        };
        let is_plain = simple.assignments.is_empty()
            && simple.words.iter().all(|word| word.literal().is_some())
            && simple
                .redirects
                .iter()
                .all(|it| it.kind == RedirectKind::Duplicate && is_descriptor(&it.target));
        // As typed, so that a quoted space can't pass for the end of a word.
        let typed = simple
            .words
            .iter()
            .map(|word| word.source.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        is_plain
            && self.patterns.iter().any(|it| {
                Rule {
                    tool: Tool::Bash.name(),
                    specifier: Some(it),
                }
                .covers_command(&typed)
            })
    }
}
