//! Calls that a policy must stop and must let through, for the hook's test file.

use super::policy::Target;
use super::policy::{Action, Ban, Policy};
use crate::claude::client::hook_io::Decision;
use crate::format::terminal::command_line;
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    pub call: Call,
    /// `None` for a call that must be let through.
    pub decision: Option<Decision>,
}

/// A path is from the project's root, from `~/`, or absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Call {
    Bash(String),
    Read(String),
    Write(String),
}

impl Policy {
    pub fn examples(&self) -> Vec<Example> {
        let mut examples = Vec::new();
        let is_plain = |ban: &&Ban| matches!(ban.action, Action::Edit | Action::Read | Action::Run);
        for ban in self.bans.iter().filter(is_plain) {
            let (stopped, passed) = ban.examples();
            examples.extend(stopped.into_iter().map(|call| Example {
                call,
                decision: Some(ban.decision()),
            }));
            examples.push(Example {
                call: passed,
                decision: None,
            });
        }
        let excepted = self
            .exceptions
            .iter()
            .map(|command| Call::Bash(command.clone()));
        examples.extend(excepted.map(|call| Example {
            call,
            decision: None,
        }));
        examples
    }
}

impl Ban {
    /// The plain breach, some that only a shell parser sees, and a mention.
    fn examples(&self) -> (Vec<Call>, Call) {
        let path = Target::all(&self.target)
            .unwrap_or_default()
            .first()
            .map(Target::sample)
            .unwrap_or_default();
        let word = path.strip_prefix("~/").map_or_else(
            || command_line([&path]),
            |rest| format!("~/{}", command_line([rest])),
        );
        let (plain, hidden) = match self.action {
            Action::Edit => (
                Call::Write(path),
                [
                    format!("sed -i s/a/b/ {word}"),
                    format!("f={word}; echo x > \"$f\""),
                ],
            ),
            Action::Read => (
                Call::Read(path),
                [format!("cat {word}"), format!("f={word}; head \"$f\"")],
            ),
            _ => {
                let command = self.target.replace('*', "example");
                let is_sql = command
                    .split(' ')
                    .next()
                    .is_some_and(|verb| listed(SQL_VERBS, verb));
                let command = if is_sql {
                    command_line(["psql", "-c", &command])
                } else {
                    command
                };
                let hidden = [
                    format!("cd . && env CI=1 {command}"),
                    command_line(["bash", "-c", &command]),
                ];
                (Call::Bash(command), hidden)
            }
        };
        let mention = Call::Bash(command_line(["echo", &format!("about {}", self.target)]));
        (
            [plain].into_iter().chain(hidden.map(Call::Bash)).collect(),
            mention,
        )
    }
}
