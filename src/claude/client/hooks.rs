//! The hooks of a setup, and which events each one runs on.
//!
//! A malformed hook is listed like any other, with what it lacks left as `None`.

use std::path::Path;

pub use super::matcher::Matcher;
use crate::claude::facts::{Event, HandlerType, Scope};
use crate::claude::handler::Launch;
use crate::claude::handler::{FilesCall, OwnCall};
use crate::claude::project::{Document, JsonFile, Setup, Site};
use crate::format::tree::{Member, Node};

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
        let settings = setup.settings().iter().map(Self::Settings);
        let skills = setup.skills().iter().chain(setup.commands());
        let agents = setup.agents().iter().map(Self::Agent);
        settings.chain(skills.map(Self::Skill)).chain(agents)
    }

    pub fn path(self) -> &'a Path {
        match self {
            Self::Settings(file) => &file.path,
            Self::Skill(document) | Self::Agent(document) => &document.path,
        }
    }

    /// The text that spans point into. In frontmatter, every span is that of the whole `hooks`
    /// value.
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
    pub fn known_event(self) -> Option<Event> {
        Event::find(&self.member.key)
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

    pub fn handler_type(self) -> Option<HandlerType> {
        HandlerType::find(self.text("type")?)
    }

    /// `None` for the types of handler other than `command`.
    pub fn launch(self) -> Option<Launch<'a>> {
        let args = self.node.get("args");
        let args = args.map(|args| args.items().iter().filter_map(Node::as_str).collect());
        Launch::read(|key| self.text(key), args)
    }

    /// The call, if this is one of claudegen's own handlers.
    pub fn own_call(self) -> Option<OwnCall<'a>> {
        self.launch()?.own_call()
    }

    /// The call, if this handler enforces the guards files.
    pub fn files_call(self) -> Option<FilesCall<'a>> {
        self.own_call()?.files_call()
    }

    pub fn is_missing_notice(self) -> bool {
        self.launch().is_some_and(|it| it.is_missing_notice())
    }

    /// The permission rule in its `if`.
    pub fn condition(self) -> Option<&'a str> {
        self.text("if")
    }

    pub fn is_async(self) -> bool {
        self.is_on("async") || self.wakes_claude()
    }

    /// Whether it runs in the background, and wakes the model when it exits 2.
    pub fn wakes_claude(self) -> bool {
        self.is_on("asyncRewake")
    }

    fn is_on(self, key: &str) -> bool {
        self.node.get(key).and_then(Node::as_bool) == Some(true)
    }

    /// Whether it is able to stop what its event announces.
    pub fn can_block(self) -> bool {
        !self.is_async()
            && self
                .group
                .known_event()
                .is_some_and(|event| event.power().blocks())
    }

    /// Whether a crash, a timeout or a missing command blocks as well.
    pub fn fails_closed(self) -> bool {
        self.text("onFailure") == Some("block")
            && !self.is_async()
            && self.group.known_event().is_some_and(Event::can_fail_closed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claude::project::{Files, Places};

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
