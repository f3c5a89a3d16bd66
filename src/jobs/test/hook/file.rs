//! The hook test file, `.claude/evals/hooks/NAME.json`.
//! People keep these, so its shape is a released format.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::claude::facts::{Event, Subject, Tool, UnknownEvent, tools};
use crate::format::json::{self, SyntaxError};
use crate::format::lines::Position;
use crate::format::{secrets, spelling, terminal};
use crate::runtime::hook::Rehearsal;
use crate::system::disk::ReadError;

const DEFAULT_EVENT: Event = Event::PreToolUse;
/// The fields of an input that say the most about it.
const MAIN_KEYS: &[&str] = &["command", "file_path", "notebook_path", "url", "prompt"];

/// What the client ends up doing about an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expect {
    Block,
    Ask,
    /// It goes ahead without a question.
    Approve,
    /// Claude is told something, and nothing is stopped.
    Tell,
    /// Nothing is decided and nothing said.
    Silent,
    /// Anything but `block` and `ask`.
    Pass,
    /// Some hook is set to run, whatever it answers.
    Run,
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(default = "default_event", skip_serializing_if = "is_default_event")]
    pub event: Event,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The tool's input, or without a tool the event's own fields.
    /// File paths start from the project's root.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub input: Map<String, Value>,
    /// How the command that a `claudegen hook` would run is taken to end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<Rehearsal>,
    /// Any of these will do. One may stand without a list.
    #[serde(with = "one_or_many")]
    pub expect: Vec<Expect>,
    /// Text that the reason or the context has to hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
}

fn default_event() -> Event {
    DEFAULT_EVENT
}

fn is_default_event(event: &Event) -> bool {
    *event == DEFAULT_EVENT
}

mod one_or_many {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use serde_json::Value;

    use super::Expect;

    pub fn serialize<S: Serializer>(all: &[Expect], serializer: S) -> Result<S::Ok, S::Error> {
        if let [one] = all {
            one.serialize(serializer)
        } else {
            all.serialize(serializer)
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<Expect>, D::Error> {
        let given = Value::deserialize(deserializer)?;
        let all = given
            .as_array()
            .filter(|all| !all.is_empty())
            .map_or(std::slice::from_ref(&given), Vec::as_slice);
        all.iter()
            .map(|one| Expect::deserialize(one).map_err(D::Error::custom))
            .collect()
    }
}

impl Case {
    pub fn at(event: Event, expect: Expect) -> Self {
        Self {
            event,
            tool: None,
            input: Map::new(),
            given: None,
            expect: vec![expect],
            says: None,
        }
    }

    /// A call of `tool` that is about to be made.
    pub fn call(tool: &str, expect: Expect) -> Self {
        Self {
            tool: Some(tool.to_owned()),
            ..Self::at(DEFAULT_EVENT, expect)
        }
    }

    pub fn bash(command: &str, expect: Expect) -> Self {
        Self::call(Tool::Bash.name(), expect).with("command", command)
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.input.insert(key.to_owned(), value.into());
        self
    }

    pub fn accepts(&self, outcome: Expect) -> bool {
        let is_pass = !matches!(outcome, Expect::Block | Expect::Ask);
        self.expect.contains(&outcome) || (is_pass && self.expect.contains(&Expect::Pass))
    }

    /// Whether it would hold with no hook at all.
    pub fn wants_quiet(&self) -> bool {
        self.accepts(Expect::Silent)
    }

    /// The case in a line, such as `Bash: git push`.
    pub fn title(&self) -> String {
        let event = (self.event != DEFAULT_EVENT).then_some(self.event.name());
        let mut title = event
            .into_iter()
            .chain(self.tool.as_deref())
            .collect::<Vec<_>>()
            .join(" ");
        if let Some((key, value)) = self
            .input
            .iter()
            .min_by_key(|(key, _)| !MAIN_KEYS.contains(&key.as_str()))
        {
            title += &value
                .as_str()
                .map_or_else(|| format!(": {key} {value}"), |text| format!(": {text}"));
        }
        title += match self.given {
            Some(Rehearsal::Fails) => " (its command fails)",
            Some(Rehearsal::Passes) => " (its command passes)",
            None => "",
        };
        terminal::excerpt(&secrets::mask(&title), 200)
    }

    fn read(value: Value) -> Result<Self, CaseError> {
        // Read first, for the message that suggests a spelling.
        if let Some(name) = value["event"].as_str() {
            name.parse::<Event>()?;
        }
        let case = Self::deserialize(value)?;
        // A case for a misspelt tool meets no hook, and would pass for that reason alone.
        if let Some(tool) = &case.tool
            && !tools::is_known(tool)
            && let Some(meant) = spelling::nearest(tool, Tool::names())
        {
            return Err(CaseError::MisspeltTool {
                tool: tool.clone(),
                meant,
            });
        }
        match (case.event.subject() == Subject::Tool, &case.tool) {
            (true, None) => Err(CaseError::NeedsTool(case.event)),
            (false, Some(_)) => Err(CaseError::TakesNoTool(case.event)),
            _ => Ok(case),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CaseError {
    #[error(transparent)]
    Shape(#[from] serde_json::Error),
    #[error(transparent)]
    Event(#[from] UnknownEvent),
    #[error("Claude Code has no tool {tool:?}; did you mean `{meant}`?")]
    MisspeltTool { tool: String, meant: &'static str },
    #[error("a {0} case needs a `tool`")]
    NeedsTool(Event),
    #[error("{0} is not about a tool; leave `tool` out")]
    TakesNoTool(Event),
}

const EXAMPLE: &str = r#"[{"tool": "Bash", "input": {"command": "ls"}, "expect": "pass"}]"#;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is a link that leads out of the repository")]
    Outside,
    #[error("it holds no cases; it should be a list such as {EXAMPLE}")]
    NoCases,
    #[error("{position}: {problem}")]
    Case {
        position: Position,
        problem: CaseError,
    },
}

pub fn parse(text: &str) -> Result<Vec<Case>, FileError> {
    let root = json::parse(text)?;
    if root.items().is_empty() {
        return Err(FileError::NoCases);
    }
    let read = root.items().iter().map(|node| {
        Case::read(node.to_json()).map_err(|problem| FileError::Case {
            position: Position::of(text, node.span.start),
            problem,
        })
    });
    read.collect()
}

/// The text of a test file, a case a line.
pub fn render(cases: &[Case]) -> String {
    let line = |case| format!("  {}", serde_json::to_string(case).unwrap_or_default());
    format!(
        "[\n{}\n]\n",
        cases.iter().map(line).collect::<Vec<_>>().join(",\n")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As the first release wrote it. Every later one has to read this.
    const FIRST_RELEASE: &str = concat!(
        "[\n",
        r#"  {"tool":"Bash","input":{"command":"git commit"},"given":"fails","#,
        r#""expect":"block","says":"npm test"},"#,
        "\n",
        r#"  {"event":"Stop","input":{"stop_hook_active":true},"given":"passes","#,
        r#""expect":["ask","approve","tell","silent","pass","run"]}"#,
        "\n]\n",
    );

    #[test]
    fn the_released_format_reads_and_writes_back() {
        let cases: Vec<_> = parse(FIRST_RELEASE).unwrap();
        assert_eq!(render(&cases), FIRST_RELEASE);
    }

    #[test]
    fn a_slip_is_refused_with_its_place() {
        let fault = |case| parse(&format!("[\n{case}]")).unwrap_err().to_string();
        assert!(fault(r#"{"tool": "Bash", "expect": "deny"}"#).contains("expected one of `block`"));
        assert!(fault(r#"{"tool": "bash", "expect": "pass"}"#).contains("did you mean `Bash`?"));
        assert!(fault(r#"{"event": "stop", "expect": "pass"}"#).contains("did you mean `Stop`?"));
        assert!(fault(r#"{"tool": "Bash", "inputs": {}, "expect": "pass"}"#).starts_with("line 2"));
    }
}
