//! The hooks of a setup, and which events each one runs on.
//!
//! A malformed hook is listed like any other, with what it lacks left as `None`.

use std::path::Path;

use crate::claude::facts::events::{self, Event};
use crate::claude::facts::{Scope, tools};
pub use crate::claude::handler::Launch;
use crate::claude::handler::OwnCall;
use crate::claude::project::{Document, JsonFile, Setup, Site};
use crate::format::tree::{Member, Node};

/// A longer regular expression counts as broken. Real matchers hold a few tool names.
pub const MAX_REGEX_BYTES: usize = 2_000;

/// The file that declares a hook.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A settings file, or a plugin's `hooks.json`.
    Settings(&'a JsonFile),
    /// A skill or command: its hooks are active once it has been invoked.
    Skill(&'a Document),
    /// A subagent: its hooks are active while it runs.
    Agent(&'a Document),
}

impl<'a> Source<'a> {
    /// Every file that can declare hooks: settings, lowest precedence first, then frontmatter.
    pub fn all(setup: &'a Setup) -> impl Iterator<Item = Self> {
        let skills = setup
            .skills()
            .iter()
            .chain(setup.commands())
            .map(Self::Skill);
        setup
            .settings()
            .iter()
            .map(Self::Settings)
            .chain(skills)
            .chain(setup.agents().iter().map(Self::Agent))
    }

    pub fn path(self) -> &'a Path {
        match self {
            Self::Settings(file) => &file.path,
            Self::Skill(document) | Self::Agent(document) => &document.path,
        }
    }

    /// The text that spans point into. In frontmatter, every span is that of the whole `hooks` value.
    pub fn text(self) -> &'a str {
        match self {
            Self::Settings(file) => &file.text,
            Self::Skill(document) | Self::Agent(document) => &document.text,
        }
    }

    pub fn site(self) -> &'a Site {
        match self {
            Self::Settings(file) => &file.site,
            Self::Skill(document) | Self::Agent(document) => &document.site,
        }
    }

    pub fn scope(self) -> Scope {
        match self {
            Self::Settings(file) => file.scope,
            Self::Skill(document) | Self::Agent(document) => document.site.scope,
        }
    }

    /// The value of its `hooks` key.
    pub fn node(self) -> Option<&'a Node> {
        match self {
            Self::Settings(file) => file.at(&["hooks"]),
            Self::Skill(document) | Self::Agent(document) => {
                document.frontmatter.fields.get("hooks")
            }
        }
    }

    /// Its groups in file order. Of an event given twice, the client reads only the last.
    pub fn groups(self) -> impl Iterator<Item = Group<'a>> {
        let events = self.node().map_or(&[][..], Node::members);
        let read: indexmap::IndexMap<_, _> =
            events.iter().map(|member| (&member.key, member)).collect();
        read.into_values().flat_map(move |member| {
            member.node.items().iter().map(move |node| Group {
                source: self,
                member,
                node,
            })
        })
    }

    pub fn hooks(self) -> impl Iterator<Item = Hook<'a>> {
        self.groups().flat_map(Group::hooks)
    }
}

/// One `{matcher, hooks}` entry of an event.
#[derive(Clone, Copy, Debug)]
pub struct Group<'a> {
    pub source: Source<'a>,
    /// The event's key, and the list that holds this group.
    pub member: &'a Member,
    pub node: &'a Node,
}

impl<'a> Group<'a> {
    /// `None` for a name that the client doesn't know, and skips.
    pub fn event(self) -> Option<&'static Event> {
        events::find(&self.member.key)
    }

    pub fn matcher_text(self) -> &'a str {
        self.node
            .get("matcher")
            .and_then(Node::as_str)
            .unwrap_or_default()
    }

    pub fn matcher(self) -> Matcher<'a> {
        Matcher::parse(self.matcher_text())
    }

    pub fn hooks(self) -> impl Iterator<Item = Hook<'a>> {
        self.node
            .get("hooks")
            .map_or(&[][..], Node::items)
            .iter()
            .map(move |node| Hook { group: self, node })
    }
}

/// One handler.
#[derive(Clone, Copy, Debug)]
pub struct Hook<'a> {
    pub group: Group<'a>,
    pub node: &'a Node,
}

impl<'a> Hook<'a> {
    /// A field that is a string.
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.node.get(key)?.as_str()
    }

    /// `None` for the other types of handler.
    pub fn launch(self) -> Option<Launch<'a>> {
        let args = self.node.get("args");
        let args = args.map(|args| args.items().iter().filter_map(Node::as_str).collect());
        Launch::read(|key| self.text(key), args)
    }

    /// The call, if this is one of claudegen's own handlers.
    pub fn own_call(self) -> Option<OwnCall<'a>> {
        self.launch()?.own_call()
    }

    pub fn is_missing_notice(self) -> bool {
        self.launch().is_some_and(|it| it.is_missing_notice())
    }

    /// The permission rule in its `if`.
    pub fn condition(self) -> Option<&'a str> {
        self.text("if")
    }

    pub fn is_async(self) -> bool {
        ["async", "asyncRewake"]
            .iter()
            .any(|key| self.node.get(key).and_then(Node::as_bool) == Some(true))
    }

    /// Whether it is able to stop what its event announces.
    pub fn can_block(self) -> bool {
        !self.is_async() && self.group.event().is_some_and(|event| event.power.blocks())
    }

    /// Whether a crash, a timeout or a missing command blocks as well.
    pub fn fails_closed(self) -> bool {
        self.text("onFailure") == Some("block")
            && !self.is_async()
            && self.group.event().is_some_and(can_fail_closed)
    }
}

/// Whether `onFailure` has any effect on this event.
pub fn can_fail_closed(event: &Event) -> bool {
    event.power.blocks()
        && !["Stop", "SubagentStop", "TaskCompleted", "TeammateIdle"].contains(&event.name)
}

#[derive(Clone, Debug)]
pub enum Matcher<'a> {
    All,
    /// Exact names, in which case counts.
    Names(Vec<&'a str>),
    /// An unanchored JavaScript regular expression.
    Regex(regress::Regex),
    /// The same, for a pattern on which a backtracking engine could take hours.
    Linear(regex::bytes::Regex),
    /// It matches nothing, for this reason.
    Broken(String),
}

impl<'a> Matcher<'a> {
    pub fn parse(text: &'a str) -> Self {
        if matches!(text, "" | "*") {
            Self::All
        } else if text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_- ,|".contains(c))
        {
            Self::Names(
                text.split([',', '|'])
                    .map(str::trim)
                    .filter(|name| !name.is_empty())
                    .collect(),
            )
        } else if text.len() > MAX_REGEX_BYTES {
            Self::Broken(format!("it is longer than {MAX_REGEX_BYTES} bytes"))
        } else {
            match regress::Regex::new(text) {
                Err(error) => Self::Broken(error.text.to_lowercase()),
                Ok(_) if may_backtrack_for_long(text) => regex::bytes::RegexBuilder::new(text)
                    .unicode(false)
                    .build()
                    .map_or_else(
                        |_| Self::Broken("it is too tangled to test".into()),
                        Self::Linear,
                    ),
                Ok(regex) => Self::Regex(regex),
            }
        }
    }

    pub fn matches(&self, subject: &str) -> bool {
        match self {
            Self::All => true,
            Self::Names(names) => names.contains(&subject),
            Self::Regex(regex) => regex.find(subject).is_some(),
            Self::Linear(regex) => regex.is_match(subject.as_bytes()),
            Self::Broken(_) => false,
        }
    }

    /// Like [`Self::matches`], for a tool, which may answer to a second name.
    pub fn matches_tool(&self, tool: &str) -> bool {
        tools::names_of(tool).any(|name| self.matches(name))
    }
}

/// Whether a group that repeats holds a repeat, or one alternative has a long row of them.
fn may_backtrack_for_long(pattern: &str) -> bool {
    let repeats = |text: &str| text.matches(['*', '+', '{']).count();
    let has_repeated_group = [")*", ")+", "){"].iter().any(|end| pattern.contains(end));
    (has_repeated_group && repeats(pattern) > 1)
        || pattern
            .split('|')
            .any(|alternative| repeats(alternative) > 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::project::{Files, Places};

    #[test]
    fn a_matcher_is_a_list_of_names_or_else_a_regex() {
        for (matcher, tool, matches) in [
            ("*", "Read", true),
            ("Edit, Write", "Write", true),
            ("Edit|Write", "NotebookEdit", false),
            ("Edit.*", "NotebookEdit", true),
            ("write", "Write", false),
            ("((.*)*)*!", "ListMcpResourcesTool", false),
            ("Write(*.txt)", "Write", false),
            ("Bash", "Monitor", true),
            ("Bash", "PowerShell", false),
            ("mcp__db", "mcp__db__query", false),
            ("^mcp__(?!db__)", "mcp__web__get", true),
        ] {
            assert_eq!(
                Matcher::parse(matcher).matches_tool(tool),
                matches,
                "{matcher} {tool}"
            );
        }
    }

    #[test]
    fn hooks_come_from_settings_and_from_frontmatter() {
        let root = tempfile::tempdir().unwrap();
        let settings = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lost"}]}],
            "Stop": [{"hooks": [{"type": "command", "command": "a", "args": ["b"]}]}]}}"#;
        let skill =
            "---\nhooks:\n  Stop:\n    - hooks:\n        - {type: command, command: c}\n---\n";
        let files = [("settings.json", settings), ("skills/s/SKILL.md", skill)]
            .map(|(name, text)| (root.path().join(".claude").join(name), Some(text.into())));
        let mut places = Places::new(root.path().to_owned(), None, None);
        places.root = root.path().to_owned();
        let setup = Setup::discover(&places, Files::overlaid(files));
        let found: Vec<_> = Source::all(&setup)
            .flat_map(Source::hooks)
            .filter_map(Hook::launch)
            .collect();
        assert_eq!(
            found,
            [
                Launch::Exec {
                    program: "a",
                    args: vec!["b"]
                },
                Launch::Shell("c")
            ]
        );
    }
}
