//! Calls that a policy must stop and must let through, for the hook's test file.

use super::policy::Target;
use super::policy::{Action, Ban, Policy, Text};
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
        for ban in &self.bans {
            let passed = Call::Bash(command_line(["echo", &format!("about {}", ban.target)]));
            let stopped = self.breaches(ban);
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

    /// Calls that break the ban whatever state the project is in. A ban with a condition has none.
    fn breaches(&self, ban: &Ban) -> Vec<Call> {
        let mut plain = self.clone();
        let files = std::mem::take(&mut plain.limits.files);
        plain.limits.directly = false;
        if plain.is_conditional(ban.action) {
            return Vec::new();
        }
        let line = match (ban.action, Text::parse(&ban.target)) {
            (Action::Edit | Action::Read | Action::Run, _) => return ban.examples(),
            _ if !self.spared.is_empty() => return Vec::new(),
            (Action::Delete, _) => format!("rm -r {}", word(&sample(&ban.target))),
            (Action::Commit, _) => format!("git add -f {}", word(&sample(&ban.target))),
            (Action::Add, Ok(Text::Literal(text))) => {
                let file = sample(files.first().map_or("example", String::as_str));
                format!("{} >> {}", command_line(["echo", "", text]), word(&file))
            }
            (Action::Message, Ok(Text::Literal(text))) => {
                command_line(["git", "commit", "-m", text])
            }
            (Action::Fetch, _) => format!("curl https://{}", ban.target.replace('*', "example")),
            _ => return Vec::new(),
        };
        vec![Call::Bash(line)]
    }
}

/// A path that the pattern covers.
fn sample(pattern: &str) -> String {
    let targets = Target::all(pattern).unwrap_or_default();
    targets.first().map(Target::sample).unwrap_or_default()
}

/// The path as a shell word.
fn word(path: &str) -> String {
    match path.strip_prefix("~/") {
        Some(rest) => format!("~/{}", command_line([rest])),
        None => command_line([path]),
    }
}

impl Ban {
    /// The plain breach of a ban on editing, reading or running, and some that only a shell parser
    /// sees.
    fn examples(&self) -> Vec<Call> {
        let path = sample(&self.target);
        let word = word(&path);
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
        [plain].into_iter().chain(hidden.map(Call::Bash)).collect()
    }
}
