//! A hook's handler and its matcher group: building one, writing it, and knowing claudegen's own.

use serde_json::{Map, Value, json};

use super::facts::{Event, HandlerType};
use crate::format::terminal;

/// The program that claudegen's own handlers start, found on the `PATH`.
const OWN_PROGRAM: &str = "claudegen";

/// The command that tells a teammate without claudegen, once. An exec-form hook would fail in
/// silence. Claude is told as well, since `claude -p` shows no notice at start-up.
const MISSING_NOTICE: &str = concat!(
    r#"command -v claudegen >/dev/null 2>&1 || echo '{"systemMessage": "claudegen guard: "#,
    r#"claudegen is not on your PATH, so its hooks cannot run. Only permission rules hold.", "#,
    r#""hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "#,
    r#""Tell the user once: the hooks here need claudegen installed."}}'"#,
);

/// One handler. Its fields keep their order, and those that claudegen doesn't know are kept too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    fields: Map<String, Value>,
}

impl Handler {
    /// A handler that runs a line in the shell.
    pub fn shell(line: &str) -> Self {
        Self::from_fields(Map::new())
            .with("type", HandlerType::Command.name())
            .with("command", line)
    }

    /// A handler that starts claudegen with these arguments, without a shell.
    pub fn own(arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let arguments: Vec<String> = arguments.into_iter().map(Into::into).collect();
        Self::shell(OWN_PROGRAM).with("args", arguments)
    }

    /// A handler whose fields a person or a file gave. Their shape is not checked.
    pub fn from_fields(fields: Map<String, Value>) -> Self {
        Self { fields }
    }

    pub fn from_json(value: &Value) -> Self {
        Self::from_fields(value.as_object().cloned().unwrap_or_default())
    }

    pub fn with_timeout(self, seconds: u64) -> Self {
        self.with("timeout", seconds)
    }

    pub fn with_status_message(self, text: &str) -> Self {
        self.with("statusMessage", text)
    }

    /// Makes a crash, a timeout or a missing command block as well.
    pub fn failing_closed(self) -> Self {
        self.with("onFailure", "block")
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.to_owned(), value.into());
        self
    }

    /// `None` for the types of handler other than `command`.
    pub fn launch(&self) -> Option<Launch<'_>> {
        let arguments = self.fields.get("args").map(|arguments| {
            let items = arguments.as_array().into_iter().flatten();
            items.filter_map(Value::as_str).collect()
        });
        Launch::read(|key| self.fields.get(key)?.as_str(), arguments)
    }

    pub fn own_call(&self) -> Option<OwnCall<'_>> {
        self.launch()?.own_call()
    }

    pub fn files_call(&self) -> Option<FilesCall<'_>> {
        self.own_call()?.files_call()
    }

    pub fn is_missing_notice(&self) -> bool {
        self.launch().is_some_and(|it| it.is_missing_notice())
    }

    pub fn to_json(&self) -> Value {
        Value::Object(self.fields.clone())
    }
}

/// One `{matcher, hooks}` entry, with the event that it stands under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatcherGroup {
    pub event: Event,
    /// Empty for every occurrence of the event.
    pub matcher: String,
    pub handlers: Vec<Handler>,
}

impl MatcherGroup {
    pub fn new(event: Event, matcher: impl Into<String>, handler: Handler) -> Self {
        Self {
            event,
            matcher: matcher.into(),
            handlers: vec![handler],
        }
    }

    /// The one entry that all hooks which call claudegen share: it tells whoever lacks claudegen.
    pub fn missing_notice() -> Self {
        let handler = Handler::shell(MISSING_NOTICE);
        Self::new(Event::SessionStart, "startup", handler)
    }

    pub fn from_json(event: Event, value: &Value) -> Self {
        let handlers = value["hooks"].as_array().into_iter().flatten();
        Self {
            event,
            matcher: value["matcher"].as_str().unwrap_or_default().to_owned(),
            handlers: handlers.map(Handler::from_json).collect(),
        }
    }

    /// The keys of the list in a settings file that holds it.
    pub fn location(&self) -> [&'static str; 2] {
        ["hooks", self.event.name()]
    }

    pub fn calls_claudegen(&self) -> bool {
        self.handlers.iter().any(|it| it.own_call().is_some())
    }

    pub fn to_json(&self) -> Value {
        let handlers: Vec<_> = self.handlers.iter().map(Handler::to_json).collect();
        if self.matcher.is_empty() {
            json!({"hooks": handlers})
        } else {
            json!({"matcher": self.matcher, "hooks": handlers})
        }
    }
}

/// What a `command` handler starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Launch<'a> {
    /// A line for `/bin/sh`.
    Shell(&'a str),
    PowerShell(&'a str),
    /// A program started without a shell.
    Exec {
        program: &'a str,
        args: Vec<&'a str>,
    },
}

impl<'a> Launch<'a> {
    /// As a person would type it.
    pub fn line(self) -> String {
        match self {
            Self::Shell(line) | Self::PowerShell(line) => line.to_owned(),
            Self::Exec { program, args } => {
                terminal::command_line([program].into_iter().chain(args))
            }
        }
    }

    /// Reads a handler, given a look-up of its string fields, and its `args` if it has any.
    pub(super) fn read(
        text: impl Fn(&str) -> Option<&'a str>,
        args: Option<Vec<&'a str>>,
    ) -> Option<Self> {
        if text("type") != Some(HandlerType::Command.name()) {
            return None;
        }
        let command = text("command")?;
        Some(match (args, text("shell")) {
            (Some(args), _) => Self::Exec {
                program: command,
                args,
            },
            (None, Some("powershell")) => Self::PowerShell(command),
            (None, _) => Self::Shell(command),
        })
    }

    /// The call, if this starts claudegen's own guard or hook runtime.
    pub fn own_call(&self) -> Option<OwnCall<'a>> {
        let Self::Exec {
            program: OWN_PROGRAM,
            args,
        } = self
        else {
            return None;
        };
        match args.as_slice() {
            ["guard", flags @ ..] => Some(OwnCall::Guard {
                flags: flags.to_vec(),
            }),
            ["hook", rest @ ..] => Some(OwnCall::Hook {
                action: rest.first().copied().unwrap_or_default(),
                flags: rest.iter().skip(1).copied().collect(),
            }),
            _ => None,
        }
    }

    /// Whether this is the command of [`MatcherGroup::missing_notice`].
    pub fn is_missing_notice(&self) -> bool {
        *self == Self::Shell(MISSING_NOTICE)
    }
}

/// What one of claudegen's own handlers asks of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnCall<'a> {
    /// `claudegen guard FLAGS`, which spell a policy or name the guards files.
    Guard { flags: Vec<&'a str> },
    /// `claudegen hook ACTION FLAGS`.
    Hook {
        action: &'a str,
        flags: Vec<&'a str>,
    },
}

impl<'a> OwnCall<'a> {
    /// The name that the hook was generated under.
    pub fn name(&self) -> Option<&'a str> {
        let (Self::Guard { flags } | Self::Hook { flags, .. }) = self;
        let position = flags.iter().position(|flag| *flag == "--name")?;
        flags.get(position + 1).copied()
    }

    /// The flags that spell a guard's policy, if it stands in them.
    pub fn guard_flags(&self) -> Option<&[&'a str]> {
        match self {
            Self::Guard { flags } if self.files_call().is_none() => Some(flags),
            _ => None,
        }
    }

    pub fn files_call(&self) -> Option<FilesCall<'a>> {
        match self {
            Self::Guard { flags } => FilesCall::read(flags),
            Self::Hook { .. } => None,
        }
    }
}

/// A call of `claudegen guard` that takes its policies from guards files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilesCall<'a> {
    /// The one file to read. `None` stands for those of every scope, so the handler is the same in
    /// each settings file, and the client runs it once.
    pub file: Option<&'a str>,
    /// Whether a call is denied when the files can't be used at all.
    pub is_strict: bool,
}

impl<'a> FilesCall<'a> {
    const ALL: &'static str = "--from-files";
    const ONE: &'static str = "--from-file";
    const STRICT: &'static str = "--strict";

    /// Reads the arguments that follow `guard`.
    pub fn read(flags: &[&'a str]) -> Option<Self> {
        let (file, rest) = match flags {
            [Self::ALL, rest @ ..] => (None, rest),
            [Self::ONE, file, rest @ ..] => (Some(*file), rest),
            _ => return None,
        };
        let is_strict = rest == [Self::STRICT];
        (is_strict || rest.is_empty()).then_some(Self { file, is_strict })
    }

    /// The arguments of `claudegen`, from `guard` on.
    pub fn arguments(self) -> Vec<&'a str> {
        let mut words = match self.file {
            Some(file) => vec!["guard", Self::ONE, file],
            None => vec!["guard", Self::ALL],
        };
        if self.is_strict {
            words.push(Self::STRICT);
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_is_written_in_the_order_that_it_was_built_and_read_back() {
        let handler = Handler::own(["guard", "--name", "data"])
            .with_timeout(5)
            .failing_closed();
        let group = MatcherGroup::new(Event::PreToolUse, "Bash", handler);
        assert_eq!(
            group.to_json().to_string(),
            concat!(
                r#"{"matcher":"Bash","hooks":[{"type":"command","command":"claudegen","#,
                r#""args":["guard","--name","data"],"timeout":5,"onFailure":"block"}]}"#
            )
        );
        let read = MatcherGroup::from_json(Event::PreToolUse, &group.to_json());
        assert_eq!(read, group);
        assert_eq!(read.handlers[0].own_call().unwrap().name(), Some("data"));
    }

    #[test]
    fn only_the_guard_and_the_hook_actions_are_own_calls() {
        assert_eq!(
            Handler::own(["hook", "approve", "-x"]).own_call(),
            Some(OwnCall::Hook {
                action: "approve",
                flags: vec!["-x"]
            })
        );
        assert_eq!(Handler::own(["check"]).own_call(), None);
        assert_eq!(Handler::shell("claudegen guard").own_call(), None);
        let notice = MatcherGroup::missing_notice();
        assert!(notice.handlers[0].is_missing_notice());
        assert!(!notice.calls_claudegen());
    }
}
